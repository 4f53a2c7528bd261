"""Tables as CSV files or one workbook, at full precision and with text kept as text."""

import codecs
import io
import math
import re
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from ..base.blocks import each_block, spans
from ..base.errors import DataError, Progress
from ..base.phrases import counted
from .tables.table import Part, Table

EXCEL_ROWS, EXCEL_COLUMNS = 1_048_576, 16_384
EXCEL_LETTERS = 32_767  # in one cell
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
            texts = pl.Series(part, dtype=pl.String)
            plain = texts.str.contains("^[0-9A-Za-z][0-9A-Za-z_. -]*$").all()  # a quick look
            return texts if plain else pl.Series([*map(guarded, part)], dtype=pl.String)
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


def _write_text(sheet: Any, row: int, column: int, text: str, *look: Any) -> bool:
    """Whether it had to be cut."""
    if text.startswith("<r>") and text.endswith("</r>"):  # XlsxWriter would take it for its own XML
        text += " "
    sheet.write_string(row, column, text[:EXCEL_LETTERS], *look)
    return len(text) > EXCEL_LETTERS


def _write_sheet(book: Any, name: str, table: Table, progress: Progress) -> int:
    """Returns how many texts were cut."""
    sheet, bold = book.add_worksheet(name), book.add_format({"bold": True})
    sheet.freeze_panes(1, 1)
    sheet.set_column(0, len(table.header) - 1, 15)
    cut = sum(_write_text(sheet, 0, column, text, bold) for column, text in enumerate(table.header))
    for rows in spans(table.height, 16 * len(table.header)):
        progress(f"Writing {name}", rows.start / table.height)
        parts = [np.asarray(p, object).reshape(len(p), -1) for p in table.block(rows)]
        for row, cells in enumerate(np.hstack(parts).tolist(), rows.start + 1):
            for column, cell in enumerate(cells):
                if isinstance(cell, str):
                    cut += _write_text(sheet, row, column, cell)
                elif math.isfinite(cell):
                    sheet.write_number(row, column, _Exact(cell))
    return cut


def write_workbook(tables: Mapping[str, Table], path: Path, progress: Progress) -> list[str]:
    """Returns warnings for the user."""
    import xlsxwriter

    for name, table in tables.items():
        if problem := too_large_for_excel(name, table):
            raise DataError(f"{problem} Export it as CSV, or leave it out.")
    # Packed in memory: after a failed write, XlsxWriter leaves its archive open on the file.
    packed = io.BytesIO()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        book = xlsxwriter.Workbook(packed, {"constant_memory": True, "tmpdir": scratch})
        cut = {name: _write_sheet(book, name, table, progress) for name, table in tables.items()}
        try:
            book.close()
        except xlsxwriter.exceptions.XlsxWriterException as error:
            raise OSError(str(error)) from error
    path.write_bytes(packed.getbuffer())
    return [
        f"In the sheet '{name}', {counted(count, 'text was', 'texts were')} cut to the "
        f"{EXCEL_LETTERS:,} characters that an Excel cell holds. CSV files keep it all."
        for name, count in cut.items()
        if count
    ]
