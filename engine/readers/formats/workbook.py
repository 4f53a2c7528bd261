"""Spreadsheets: .xlsx, .xls and .ods."""

import datetime
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import nullcontext
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from ...base import memory
from ...base.errors import DataError, Progress
from ...base.notes import Note, Remedy
from ...base.phrases import counted, listed
from ...data.dataset import find_name
from ...data.options import ReadOptions
from ..failures import decoding
from ..tables.cells import Cells, find_decimal
from ..tables.grid import Block, Sheet, block_from_cells
from ..tables.sheet_markup import Markup, markup_of

HEAD_CELLS, BLOCK_CELLS = 200_000, 100_000
FEWEST_NUMBERS = 60  # in a sheet that holds a table
_NUMBER = re.compile(r"[-+\d.,eE ]*\d ?")
MOST_OFFERED = 3  # other sheets that get a button


class Page:
    """A sheet's cells as its user sees them: percentages as such, and merged labels repeated."""

    def __init__(self, book: CalamineWorkbook, name: str, markup: Markup, merges: bool) -> None:
        self.name, self.markup = name, markup
        self.sheet = book.get_sheet_by_name(name, load_merged_cells=merges)
        self.top, self.left = self.sheet.start or (0, 0)
        self._merged = self.sheet.merged_cell_ranges if merges else []

    def rows(self) -> Iterator[list[Any]]:
        """From the sheet's first row, so that row numbers in messages are the spreadsheet's own."""
        percent, repeated = defaultdict(list), defaultdict(list)
        for row, column in self.markup.percent:
            percent[row].append(column - self.left)
        for (top, left), (bottom, _) in self._merged:
            for row in range(top + 1, min(bottom + 1, self.top + self.sheet.height)):
                repeated[row].append(left - self.left)
        above: list[Any] = []
        for number, cells in enumerate(self.sheet.iter_rows() if self.sheet.start else ()):
            for column in percent.get(number, ()):
                if 0 <= column < len(cells) and isinstance(share := cells[column], int | float):
                    cells[column] = float(f"{100 * share:.15g}")
            for column in repeated.get(number, ()):
                if 0 <= column < min(len(cells), len(above)):
                    cells[column] = above[column]
            yield (above := cells)

    def row_count(self, cells: int) -> int:
        return min(max(cells // max(self.sheet.width, 1), 12), 1000) + self.top

    def numbers(self) -> float:
        """About how many it holds."""
        cells = chain.from_iterable(islice(self.rows(), self.top + 100))
        digits = sum(type(c) is float or bool(_NUMBER.fullmatch(str(c))) for c in cells)
        return digits * max(self.sheet.height / 100, 1)


class Choice(NamedTuple):
    page: Page
    names: list[str]  # of all the sheets
    rivals: list[str]  # the others that hold a table
    passed_one: bool  # one of them comes first


def open_sheet(path: Path, options: ReadOptions) -> Sheet:
    with decoding():
        page, names, rivals, passed_one = _chosen_page(path, options.part)
    head = [*islice(page.rows(), page.row_count(HEAD_CELLS))]
    typed = Cells.from_rows([[c if isinstance(c, str) else "" for c in row] for row in head])
    decimal = options.decimal or find_decimal(typed, None)

    def blocks(width: int, verbatim: list[int], progress: Progress) -> Iterator[Block]:
        rows, done = page.rows(), 0
        while some := [*islice(rows, page.row_count(BLOCK_CELLS))]:
            progress("Reading", done / (page.sheet.total_height + 1))
            done += len(some)
            texts = [["" if type(c) is float else _text(c, decimal) for c in row] for row in some]
            numbers = np.array([c if type(c) is float else np.nan for row in some for c in row])
            yield block_from_cells(Cells.from_rows(texts), decimal, width, verbatim, numbers)

    notes = tuple(_notes(page, names, rivals, passed_one))
    cells = Cells.from_rows([[_text(cell, decimal) for cell in row] for row in head])
    return Sheet(cells, decimal, blocks, "Row", notes, {"part": page.name}, tuple(names))


def _chosen_page(path: Path, wanted: str | None) -> Choice:
    """The first sheet whose numbers are not far fewer than any other's."""
    with zipfile.ZipFile(path) if zipfile.is_zipfile(path) else nullcontext() as archive:
        if archive:
            if not {"[Content_Types].xml", "content.xml"} & set(archive.namelist()):
                raise DataError("This is a zip archive. Unpack it, and open what is inside.")
            unpacked = sum(member.file_size for member in archive.infolist())
            memory.require(2 * unpacked, "The workbook", "Export the sheet as CSV.")
        with path.open("rb") as file:
            book = CalamineWorkbook.from_filelike(file)
        sheets = [s for s in book.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        names = [sheet.name for sheet in sheets]
        shown = [s.name for s in sheets if s.visible == SheetVisibleEnum.Visible] or names
        if wanted:
            if (index := find_name(wanted, names)) is None:
                raise DataError(f"There is no sheet '{wanted}'. It has {listed(names)}.")
            shown = [names[index]]
        merges = not archive or "content.xml" not in archive.namelist()  # calamine has none for ODS
        pages = [
            Page(book, name, markup_of(archive, name) if archive else Markup(), merges)
            for name in shown
        ]
    counts = np.array([page.numbers() for page in pages])
    chosen = int(np.argmax(counts >= counts.max() / 4))
    rivals = np.flatnonzero(counts >= max(counts.max() / 20, FEWEST_NUMBERS)).tolist()
    others = [pages[index].name for index in rivals if index != chosen]
    return Choice(pages[chosen], names, others, min(rivals, default=chosen) < chosen)


def _notes(page: Page, names: list[str], rivals: list[str], passed_one: bool) -> Iterator[Note]:
    offers = tuple(Remedy(f"Read {name}", {"part": name}) for name in rivals[:MOST_OFFERED])
    if passed_one:
        text = f"Is {page.name} the right sheet? {rivals[0]} comes first, but has fewer numbers."
        yield Note(text, "question", (Remedy("Yes", {"part": page.name}), *offers))
    elif others := [name for name in names if name != page.name]:
        yield Note(f"Read the sheet {page.name}; the others are {listed(others)}.", remedies=offers)
    hidden = {"row": page.markup.hidden_rows, "column": page.markup.hidden_columns}
    if which := [counted(count, f"hidden {noun}") for noun, count in hidden.items() if count]:
        yield Note(f"Read with its {' and '.join(which)}.", "warning")


def _text(cell: Any, decimal: str) -> str:
    if isinstance(cell, float):
        return repr(cell).removesuffix(".0").replace(".", decimal)
    return cell.isoformat() if isinstance(cell, datetime.date) else str(cell)
