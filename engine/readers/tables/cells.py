"""Rows of text cells, and which of them are numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain

import numpy as np
import polars as pl

from ...base.errors import Ambiguous

EMPTY, NUMBER, GAP, TEXT = range(4)
MOST_VOTERS = 5000  # cells that decide the decimal mark

# What people and instruments write where a measurement is missing.
GAP_PATTERN = (
    r"(?i)^(?:[<>≤≥]=? ?(?:[\d.,e-]+ ?\S{0,6}|[a-z.]{0,6}>?|[a-z ]*limit)|"
    r"#[a-zäöü/0]+[!?]?|[-–—_?.*/]+|-?nan|n[./ ]?[adrsvq]\.?|n/a\.?|k\.a\.|"
    r"null|none|nil|missing|undetermined|undetected|filtered|err(?:or)?|b\.?d\.?l?\.?|b?l?lo[dq]|"
    r"tr(?:ace)?\.?|blq|oor ?[<>]?|over|(?:not|no|below) [a-z. ]{3,20})$"
)
INFINITE_PATTERN = r"(?i)^[+-]?(?:inf(?:inity)?|∞|[\d.,]+e\+?\d{3,})$"


def _grouped(mark: str) -> str:
    """Digits in groups, as in 1,234,567.8, 12,34,567 or 1 234,5."""
    gap = "[" + ("," if mark == "." else ".") + " \u00a0\u202f\u2009'’]"
    return rf"^[+-]?[1-9]\d{{0,2}}(?:{gap}\d{{2,3}})*{gap}\d{{3}}(?:[{mark}]\d*)?$"


def _either_way(mark: str) -> str:
    return rf"^[+-]?[1-9]\d{{0,2}}[{mark}]\d{{3}}$"


def _cast(texts: pl.Series, decimal: str) -> pl.Series:
    if decimal == ",":
        if texts.str.contains(".", literal=True).any():
            texts = texts.str.replace(".", "!", literal=True)
        texts = texts.str.replace(",", ".", literal=True)
    return texts.cast(pl.Float64, strict=False)


def _bare(texts: pl.Series) -> pl.Series:
    """Without padding or a percent or currency sign, and with plain digits and a plain minus."""
    if (wide := texts.str.contains("[０-９]")).any():
        texts = texts.str.normalize("NFKC").zip_with(wide, texts)
    texts = texts.str.replace(r"(\d) ?(?:(?:±|\+/-) ?[\d.,]+|\*+) *$", "${1}")  # 5.1 ± 0.3, 5.1*
    texts = texts.str.strip_chars(" \t\u00a0\u202f'\"=%$€£").str.replace("^[−–-][$€£]?", "-")
    texts = texts.str.replace(r"^([+-]?[\d.]+)[dD]([+-]\d+)$", "${1}e${2}")  # as Fortran does
    return texts.str.replace(r"^\(([\d.,]+)\)$|^([\d.,]+)-$", "-${1}${2}")  # as accountants do


def parse_numbers(texts: pl.Series, decimal: str) -> np.ndarray:
    """NaN wherever a cell is not a finite number."""
    numbers = _cast(texts, decimal)
    rest = numbers.is_null().arg_true()
    if len(rest) and len(rest := rest.filter(texts.gather(rest).str.contains("[0-9０-９]"))):
        bare = _bare(texts.gather(rest))
        ungrouped = bare.str.replace_all(rf"[^\d{decimal}+-]", "")
        bare = ungrouped.zip_with(bare.str.contains(_grouped(decimal)), bare)
        numbers = numbers.scatter(rest, _cast(bare, decimal))
    values = numbers.to_numpy(writable=True)
    values[np.isinf(values)] = np.nan
    return values


def find_decimal(cells: "Cells", separator: str | None) -> str:
    """The file's decimal mark, from the cells that make sense with only one of the two."""
    commas, points = (cells.texts.str.contains(mark, literal=True) for mark in ",.")
    if separator == "," and not commas.any():
        return "."
    some = cells.texts.filter(commas | points)
    bare = _bare(some.gather_every(len(some) // MOST_VOTERS + 1))
    marked = bare.filter(bare.str.contains(r"^[+-]?[\d ]*[.,][\d.,]*\d(?:[eE][+-]?\d+)?$"))
    point, comma = (~np.isnan(parse_numbers(marked, mark)) for mark in ".,")
    votes = (point & ~comma).sum() - (comma & ~point).sum()
    if votes or not (point & comma).any():
        return "," if votes < 0 or (not len(marked) and separator == ";") else "."
    # Only cells like 1,234 are left. Counts would have numbers in the tens or hundreds among them.
    bare, example = _bare(cells.texts), marked.filter(point & comma)[0]
    mark = "," if "," in example else "."
    columns = cells.columns[bare.str.contains(_either_way(mark)).to_numpy()]
    smaller = cells.columns[bare.str.contains(r"^-?[1-9]\d{1,2}$").to_numpy()]
    if (separator, mark) in ((",", "."), (";", ","), (" ", ".")):
        return mark
    if np.isin(smaller, columns).any() and len(columns) > 2:
        return "." if mark == "," else ","
    if mark == ".":
        return mark
    line = cells.rows[(bare == example).arg_true()[0]] + 1
    raise Ambiguous(
        f"On line {line}, {example} could be a decimal or a number in the thousands. "
        "Choose the decimal mark in the import options (--decimal)."
    )


@dataclass(frozen=True, eq=False)
class Cells:
    """Rows of any lengths, end to end in one column, so that they are parsed in one call."""

    texts: pl.Series
    lengths: np.ndarray

    @classmethod
    def from_rows(cls, rows: Sequence[Sequence[str]]) -> "Cells":
        texts = pl.Series([*chain.from_iterable(rows)], dtype=pl.String)
        return cls(texts, np.array([len(row) for row in rows], int))

    @cached_property
    def starts(self) -> np.ndarray:
        return np.cumsum(self.lengths) - self.lengths

    @cached_property
    def rows(self) -> np.ndarray:
        return np.repeat(np.arange(len(self.lengths)), self.lengths)

    @cached_property
    def columns(self) -> np.ndarray:
        return np.arange(len(self.texts)) - np.repeat(self.starts, self.lengths)

    def row(self, index: int) -> list[str]:
        cells = self.texts.slice(int(self.starts[index]), int(self.lengths[index]))
        return cells.str.strip_chars().to_list()

    def first_cells(self) -> list[str]:
        texts = iter(self.texts.gather(self.starts[self.lengths > 0]).str.strip_chars())
        return [next(texts) if length else "" for length in self.lengths]

    def laid_out(self, flat: np.ndarray, width: int, blank: float) -> np.ndarray:
        """One value a cell, as rows × width."""
        if (self.lengths == width).all():
            return flat.reshape(-1, width)
        table = np.full((len(self.lengths), width), blank, flat.dtype)
        inside = self.columns < width
        table[self.rows[inside], self.columns[inside]] = flat[inside]
        return table

    def numbers(self, decimal: str, width: int) -> np.ndarray:
        return self.laid_out(parse_numbers(self.texts, decimal), width, np.nan)

    def extents(self) -> np.ndarray:
        """For each row, the number of cells up to the last one that holds anything."""
        extents = np.zeros(len(self.lengths), int)
        filled = (self.texts.str.strip_chars() != "").to_numpy()
        np.maximum.at(extents, self.rows[filled], self.columns[filled] + 1)
        return extents


def kinds_of(texts: pl.Series, numbers: np.ndarray) -> np.ndarray:
    kinds = np.full(len(texts), NUMBER, np.uint8)
    rest = np.flatnonzero(np.isnan(numbers))
    words = texts.gather(rest).str.strip_chars()
    if words.is_empty():
        return kinds
    gap = (words.str.contains(GAP_PATTERN) | words.str.contains(INFINITE_PATTERN)).to_numpy()
    kinds[rest] = np.where((words == "").to_numpy(), EMPTY, np.where(gap, GAP, TEXT))
    return kinds
