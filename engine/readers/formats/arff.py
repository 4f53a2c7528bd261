"""Weka's ARFF: a list of attributes, and then rows that are dense or sparse.

SciPy's reader knows neither text attributes nor sparse rows.
"""

import re
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import polars as pl

from ...base import memory
from ...base.errors import DataError
from ...base.notes import Note
from ...base.phrases import made_unique
from ...data.options import ReadOptions
from ..tables.frames import sheet_from_frame
from ..tables.grid import Sheet
from .delimited import all_text

QUOTED = r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*\""""
WORD = re.compile(rf"{QUOTED}|%.*|[^\s,{{}}]+")
ATTRIBUTE = re.compile(rf"^\s*@attribute\s+({QUOTED}|[^\s{{]+)\s*(\{{[^}}]*|\S+)", re.I | re.M)
BYTES_A_CELL = 80


class Attribute(NamedTuple):
    name: str
    numeric: bool
    levels: list[str]  # of a nominal one

    @property
    def zero(self) -> str:
        """What a sparse row leaves out."""
        return self.levels[0] if self.levels else "0"


def open_sheet(path: Path, options: ReadOptions) -> Sheet:
    header, *body = re.split(r"(?im)^\s*@data\b", all_text(path, options), maxsplit=1)
    attributes = [_attribute(*found) for found in ATTRIBUTE.findall(header)]
    lines = [line for line in map(str.strip, "".join(body).split("\n")) if line[:1] not in "%"]
    if not attributes or not lines:
        raise DataError("It is an ARFF file without attributes, or without rows after @data.")
    memory.require(BYTES_A_CELL * len(lines) * len(attributes), "Reading it", "Export it as CSV.")
    rows = [_row(line, number, attributes) for number, line in enumerate(lines, 1)]
    names = made_unique(attribute.name for attribute in attributes)
    columns = map(_column, names, zip(*rows), attributes)
    nominal = [name for name, own in zip(names, attributes) if own.levels]
    named = [name for name in nominal if name.casefold() == "class"]
    label = named[:1] or [name for name in names[-1:] if name in nominal]  # as Weka takes it
    label = label or (nominal if len(nominal) == 1 else [])
    # Groups that are spelled as numbers would pass for measurements.
    coded = [
        name
        for name, own in zip(names, attributes)
        if name not in label
        and own.levels
        and all(re.fullmatch(r"-?[\d.]+", x) for x in own.levels)
    ]
    notes: tuple[Note, ...] = ()
    if len(coded) > sum(attribute.numeric for attribute in attributes):
        notes, coded = (Note("Nominal attributes with numbers as values are used as numbers."),), []
    roles = [*((name, "class") for name in label), *((name, "annotation") for name in coded)]
    sheet = sheet_from_frame(pl.DataFrame(list(columns)), notes)
    return replace(sheet, samples_in="rows", roles=tuple(roles))


def _attribute(name: str, kind: str) -> Attribute:
    if kind.lower() == "relational":
        raise DataError(f"The attribute {name} holds a table in each cell. Flatten it in Weka.")
    numeric = kind.lower().startswith(("numeric", "real", "integer"))
    return Attribute(_unquoted(name), numeric, _words(kind) if kind.startswith("{") else [])


def _words(line: str) -> list[str]:
    if not re.search(r"""['"%{\s]""", line):
        return [word for word in line.split(",") if word]  # as in Weka, two commas are one
    return [_unquoted(word) for word in WORD.findall(line) if not word.startswith("%")]


def _unquoted(word: str) -> str:
    return re.sub(r"\\(.)", r"\1", word[1:-1]) if word[0] in "'\"" else word


def _row(line: str, number: int, attributes: list[Attribute]) -> list[str]:
    words = _words(re.sub(r",\s*\{[\d.]+\}$", "", line))  # a row may end in its weight
    if line.startswith("{"):
        given = dict(zip(words[::2], words[1::2]))
        words = [given.pop(str(index), own.zero) for index, own in enumerate(attributes)]
        words += given.values()
    if len(words) != len(attributes):
        raise DataError(
            f"Row {number:,} after @data has {len(words):,} values, and there are "
            f"{len(attributes):,} attributes."
        )
    return words


def _column(name: str, cells: tuple[str, ...], attribute: Attribute) -> pl.Series:
    texts = pl.Series(name, cells, pl.String).replace("?", None)
    numbers = texts.cast(pl.Float64, strict=False)
    return numbers if attribute.numeric and numbers.null_count() == texts.null_count() else texts
