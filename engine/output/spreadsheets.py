"""Tables as CSV files or one workbook, at full precision and with text kept as text."""

import codecs
import math
import re
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ..base.blocks import each_block, spans
from ..base.errors import DataError, Progress
from .tables import Part, Table

EXCEL_ROWS, EXCEL_COLUMNS = 1_048_576, 16_384
FORMULA = re.compile(r"\s*[=+\-@]|[\t\r]")
NEEDS_QUOTES = re.compile(r'[",;\n\r\t]')
PLAIN_NUMBER = re.compile(r"[+-]?\d+([.,]\d+)?([eE][+-]?\d+)?|[+-]")


def too_large_for_excel(name: str, table: Table) -> str:
    if table.height < EXCEL_ROWS and len(table.header) <= EXCEL_COLUMNS:
        return ""
    return (
        f"The table '{name}' has {table.height:,} rows and {len(table.header):,} columns; "
        f"Excel holds at most {EXCEL_ROWS:,} and {EXCEL_COLUMNS:,}."
    )


def guarded(text: str) -> str:
    """As one cell of text for a spreadsheet, which would otherwise split it or run it."""
    if FORMULA.match(text) and not PLAIN_NUMBER.fullmatch(text):
        text = "'" + text
    return '"' + text.replace('"', '""') + '"' if NEEDS_QUOTES.search(text) else text


def write_csv(table: Table, path: Path, progress: Progress, decimal_comma: bool = False) -> None:
    import polars as pl

    separator = ";" if decimal_comma else ","

    def column(part: Part) -> pl.Series:
        if isinstance(part, list):
            return pl.Series([*map(guarded, part)], dtype=pl.String)
        cells = pl.Series(part.ravel(), nan_to_null=True).cast(pl.String).fill_null("")
        cells = cells.str.replace(".", ",", literal=True) if decimal_comma else cells
        return cells if part.ndim == 1 else cells.reshape(part.shape).arr.join(separator)

    def lines(rows: slice) -> bytes:
        frame = pl.DataFrame({str(i): column(part) for i, part in enumerate(table.block(rows))})
        joined = frame.select(pl.concat_str(pl.all(), separator=separator).str.join("\r\n"))
        return joined.item().encode() + b"\r\n"

    header = (separator.join(map(guarded, table.header)) + "\r\n").encode()
    blocks = spans(table.height, max(len(table.header), 32))

    def write(mark: bytes) -> bool:
        with path.open("wb") as file:
            file.write(mark + header)
            for data in each_block(lines, blocks, progress, f"Writing {path.stem}"):
                if not mark and not data.isascii():
                    return False
                file.write(data)
        return True

    # Excel needs a byte-order mark to see UTF-8, but it trips up scripts, so plain ASCII has none.
    if not (header.isascii() and write(b"")):
        write(codecs.BOM_UTF8)


class _Exact(float):
    """XlsxWriter formats to 16 digits, one short of what a float can need."""

    def __format__(self, _: str) -> str:
        return repr(float(self))


def _write_text(sheet: Any, row: int, column: int, text: str, *look: Any) -> None:
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own XML
        text += " "
    sheet.write_string(row, column, text, *look)


def write_workbook(tables: Mapping[str, Table], path: Path, progress: Progress) -> None:
    import xlsxwriter

    for name, table in tables.items():
        if problem := too_large_for_excel(name, table):
            raise DataError(f"{problem} Export it as CSV, or leave it out.")
    with (
        tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch,
        path.open("wb") as file,
    ):
        book = xlsxwriter.Workbook(file, {"constant_memory": True, "tmpdir": scratch})
        bold = book.add_format({"bold": True})
        for name, table in tables.items():
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 1)
            sheet.set_column(0, len(table.header) - 1, 15)
            for column, text in enumerate(table.header):
                _write_text(sheet, 0, column, text, bold)
            for rows in spans(table.height, 16 * len(table.header)):
                progress(f"Writing {name}", rows.start / table.height)
                parts = [np.asarray(p, object).reshape(len(p), -1) for p in table.block(rows)]
                for row, cells in enumerate(np.hstack(parts).tolist(), rows.start + 1):
                    for column, cell in enumerate(cells):
                        if isinstance(cell, str):
                            _write_text(sheet, row, column, cell)
                        elif math.isfinite(cell):
                            sheet.write_number(row, column, _Exact(cell))
        try:
            book.close()
        except xlsxwriter.exceptions.XlsxWriterException as error:
            raise OSError(str(error)) from error
