"""Spreadsheets: .xlsx, .xls and .ods."""

import datetime
import re
import zipfile
from collections.abc import Iterator
from functools import partial
from itertools import chain, islice, repeat
from pathlib import Path
from typing import Any

from python_calamine import CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ...base import memory
from ...base.errors import DataError, Progress
from ...base.notes import Note
from ...base.phrases import listed
from ...data.dataset import find_name
from ...data.options import ReadOptions
from ..tables.cells import Cells, find_decimal
from ..tables.grid import Block, Sheet, block_from_cells

HEAD_CELLS, BLOCK_CELLS = 200_000, 100_000


def open_sheet(path: Path, options: ReadOptions) -> Sheet:
    if zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as archive:
            if not {"[Content_Types].xml", "content.xml"} & set(archive.namelist()):
                raise DataError("This is a zip archive. Unpack it, and open what is inside.")
            unpacked = sum(member.file_size for member in archive.infolist())
        memory.require(2 * unpacked, "The workbook", "Export the sheet as CSV.")
    with path.open("rb") as file:
        book = CalamineWorkbook.from_filelike(file)
    load = partial(book.get_sheet_by_name, load_merged_cells=False)
    sheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
    names = [sheet.name for sheet in sheets]
    if options.part:
        if (index := find_name(options.part, names)) is None:
            raise DataError(f"There is no sheet '{options.part}'. It has {listed(names)}.")
        sheet = load(names[index])
    else:
        shown = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible] or names
        sheet = _main_sheet([load(name) for name in shown])
    head = [*islice(_rows(sheet), _row_count(sheet, HEAD_CELLS))]
    typed = Cells.from_rows([[c if isinstance(c, str) else "" for c in row] for row in head])
    decimal = options.decimal or find_decimal(typed, None)

    def cells(rows: list[list[Any]]) -> Cells:
        return Cells.from_rows([[_text(cell, decimal) for cell in row] for row in rows])

    def blocks(width: int, verbatim: list[int], progress: Progress) -> Iterator[Block]:
        rows, done = _rows(sheet), 0
        while some := [*islice(rows, _row_count(sheet, BLOCK_CELLS))]:
            progress("Reading", done / (sheet.total_height + 1))
            done += len(some)
            yield block_from_cells(cells(some), decimal, width, verbatim)

    others = [name for name in names if name != sheet.name]
    notes = (Note(f"Read the sheet {sheet.name}; the others are {listed(others)}."),) * bool(others)
    return Sheet(cells(head), decimal, blocks, "Row", notes, {"part": sheet.name}, tuple(names))


def _main_sheet(sheets: list[CalamineSheet]) -> CalamineSheet:
    """The first sheet that has about as many numbers as any."""

    def numbers(sheet: CalamineSheet) -> float:
        cells = [*chain.from_iterable(islice(_rows(sheet), (sheet.start or (0,))[0] + 100))]
        digits = sum(bool(re.fullmatch(r"[-+\d.,eE ]*\d ?", _text(cell, "."))) for cell in cells)
        return digits * max(sheet.height / 100, 1)

    counts = [numbers(sheet) for sheet in sheets]
    return next(sheet for sheet, count in zip(sheets, counts) if count >= max(counts) / 2)


def _rows(sheet: CalamineSheet) -> Iterator[list[Any]]:
    """From the sheet's first row, so that row numbers in messages are the spreadsheet's own."""
    return sheet.iter_rows() if sheet.start else repeat([], 0)


def _row_count(sheet: CalamineSheet, cells: int) -> int:
    return min(max(cells // max(sheet.width, 1), 12), 1000) + (sheet.start or (0,))[0]


def _text(cell: Any, decimal: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    return cell.isoformat() if isinstance(cell, datetime.date) else str(cell)
