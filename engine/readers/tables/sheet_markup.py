"""What an .xlsx sheet's XML says about its cells, beyond the values that calamine gives."""

import re
import zipfile
from dataclasses import dataclass, field
from xml.etree import ElementTree

from ...base.errors import DataError

# Calamine holds every cell of the rectangle around those in use, however few are filled.
MOST_EMPTY_CELLS = 20_000_000
_CELL = re.compile(rb'<(?:\w+:)?c r="([A-Z]{1,3})(\d+)"[^>]*(?<!/)>')
_HIDDEN = re.compile(rb'hidden="(?:1|true)"')
_BUILT_IN_PERCENT = {"9", "10"}


@dataclass(frozen=True)
class Markup:
    percent: list[tuple[int, int]] = field(default_factory=list)  # row and column, from 0
    hidden_rows: int = 0
    hidden_columns: int = 0


def markup_of(archive: zipfile.ZipFile, sheet: str) -> Markup:
    """Refuses a sheet whose stray cells would take all the memory."""
    if "xl/workbook.xml" not in archive.namelist() or not (member := _member(archive, sheet)):
        return Markup()
    xml = archive.read(member)
    _refuse_strays(xml, sheet)
    percent = []
    if styles := _percent_styles(archive):
        styled = rb'c r="([A-Z]{1,3})(\d+)"[^>]*? s="(?:%b)"' % "|".join(styles).encode()
        percent = [(int(row) - 1, _column(letters)) for letters, row in re.findall(styled, xml)]
    rows = columns = 0
    for found in _HIDDEN.finditer(xml):
        tag = xml[xml.rfind(b"<", 0, found.start()) : xml.find(b">", found.end())]
        if span := re.search(rb'min="(\d+)".*max="(\d+)"', tag):
            unused = int(span[2]) == 16384  # all that lie right of the table
            columns += 0 if unused else int(span[2]) - int(span[1]) + 1
        else:
            rows += bool(re.match(rb"<(\w+:)?row .*[^/]$", tag))
    return Markup(percent, rows, columns)


def _member(archive: zipfile.ZipFile, sheet: str) -> str | None:
    book = ElementTree.fromstring(archive.read("xl/workbook.xml"))
    links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
    entry = next((e for e in book.iterfind(".//{*}sheet") if e.get("name") == sheet), None)
    own = (
        {value for key, value in entry.items() if key.endswith("}id")} if entry is not None else ()
    )
    targets = (link.get("Target", "") for link in links if link.get("Id") in own)
    members = (t.lstrip("/") if t.startswith("/") else f"xl/{t}" for t in targets)
    return next((member for member in members if member in archive.namelist()), None)


def _percent_styles(archive: zipfile.ZipFile) -> list[str]:
    if "xl/styles.xml" not in archive.namelist():
        return []
    styles = ElementTree.fromstring(archive.read("xl/styles.xml"))
    formats = _BUILT_IN_PERCENT | {
        entry.get("numFmtId", "")
        for entry in styles.iterfind("{*}numFmts/{*}numFmt")
        if "%" in re.sub(r'"[^"]*"|\\.', "", entry.get("formatCode", ""))  # not a quoted sign
    }
    used = enumerate(styles.iterfind("{*}cellXfs/{*}xf"))
    return [str(index) for index, style in used if style.get("numFmtId") in formats]


def _column(letters: bytes) -> int:
    number = 0
    for letter in letters:
        number = 26 * number + letter - ord("A") + 1
    return number - 1


def _refuse_strays(xml: bytes, sheet: str) -> None:
    # Rows come in order, so the last one bounds the area before any cell is looked at.
    last = re.match(rb'row r="(\d+)"', xml[(at := xml.rfind(b'row r="')) : at + 20])
    if not last or int(last[1]) * 16384 < MOST_EMPTY_CELLS:
        return
    stated = re.search(rb'dimension ref="\w+:([A-Z]+)\d+"', xml[:4096])
    if stated and int(last[1]) * (_column(stated[1]) + 1) < MOST_EMPTY_CELLS:
        return
    cells = _CELL.findall(xml)
    if not cells:
        return
    widest = max({letters for letters, _ in cells}, key=_column)
    if int(cells[-1][1]) * (_column(widest) + 1) > len(cells) + MOST_EMPTY_CELLS:
        raise DataError(
            f"The sheet {sheet} has {len(cells):,} filled cells, but they reach to row "
            f"{int(cells[-1][1]):,} and column {widest.decode()}. Clear the stray cells far from "
            "the table, or copy the table to a new sheet."
        )
