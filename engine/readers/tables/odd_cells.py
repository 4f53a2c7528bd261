"""Cells that are not plain numbers: quantities with units, gaps, and what must be refused."""

import numpy as np
import polars as pl

from ...base.errors import Ambiguous, DataError
from ...base.notes import Note, Remedy
from ...base.phrases import counted, listed
from .cells import GAP, INFINITE_PATTERN, NUMBER, TEXT, parse_numbers
from .grid import Grid, Sheet
from .vocabulary import UNIT, meaning

QUANTITY = rf"^([+\-−]?[\d.,]+) ?({UNIT})$"


def read_quantities(grid: Grid, rows: np.ndarray, names: list[str], decimal: str) -> list[Note]:
    """Turn columns like "5.1 cm" into numbers. A few values, like "24 h", are left as groups."""
    words = grid.words_in(rows, np.arange(grid.width)).filter(pl.col("kind") == TEXT)
    found = words.filter(pl.col("text").str.contains(QUANTITY))
    notes = []
    for (column,), cells in found.group_by("column", maintain_order=True):
        digits, unit = (cells["text"].str.extract(QUANTITY, part) for part in (1, 2))
        numbers, varied = (
            parse_numbers(digits, decimal),
            digits.n_unique() > min(len(cells) / 2, 12),
        )
        if (
            unit.n_unique() == 1
            and varied
            and not meaning(names[column])
            and not np.isnan(numbers).any()
        ):
            grid.put(column, cells["row"].to_numpy(), numbers)
            notes.append(Note(f"The unit {unit[0]} was taken off the cells of {names[column]}."))
    return notes


def refuse_other_mark(
    sheet: Sheet, words: pl.DataFrame, names: list[str], least: np.ndarray
) -> None:
    """Numbers with the other decimal mark: at least `least` of them in a column are an error."""
    words = words.filter(pl.col("kind") == TEXT)
    words = words.filter(
        ~np.isnan(parse_numbers(words["text"], "," if sheet.decimal == "." else "."))
    )
    columns = words["column"].to_numpy()
    telling = (np.bincount(columns, minlength=len(names)) >= least)[columns]
    for row, column, text, _ in words.filter(telling).head(1).rows():
        raise Ambiguous(
            f"{sheet.line} {row + 1} has {text} under {names[column]}, but other cells use "
            f"'{sheet.decimal}' as the decimal mark. Correct it, or choose the mark in the "
            "import options (--decimal)."
        )


def missing_notes(
    sheet: Sheet, grid: Grid, rows: np.ndarray, columns: np.ndarray, names: list[str]
) -> list[Note]:
    """Count the missing cells by kind. An infinity is not a gap, and is refused."""
    words = grid.words_in(rows, columns).filter(pl.col("kind") != NUMBER)
    spellings = words.group_by("text").len().sort(["len", "text"], descending=[True, False])
    for text in spellings["text"].filter(spellings["text"].str.contains(INFINITE_PATTERN))[:1]:
        row, column, *_ = words.filter(pl.col("text") == text).row(0)
        raise DataError(
            f"{sheet.line} {row + 1} has an infinite value ({text}) under {names[column]}. "
            "Correct the cell, or empty it so that it counts as missing."
        )
    present = grid.count_numbers(rows, np.isin(np.arange(grid.width), columns))[0].sum()
    if not (missing := len(rows) * len(columns) - int(present)):
        return []
    blank = [f"{missing - len(words):,} empty" if len(words) else "all of them empty"] * (
        missing > len(words)
    )
    kinds = blank + [f"{count:,} × “{text[:20]}”" for text, count in spellings.head(8).rows()]
    notes = [
        Note(
            f"{counted(missing, 'missing cell')}: {listed(kinds, 8, len(blank) + len(spellings))}."
        )
    ]
    if spellings["text"].str.contains("^[<>≤≥]").any():
        notes.append(
            Note("A value beyond a detection limit counts as a gap; the limit is not used.")
        )
    for row, column, text, _ in words.filter(pl.col("kind") != GAP).head(1).rows():
        place = f"“{text[:20]}” under {names[column]} ({sheet.line.lower()} {row + 1})"
        change = {"roles": ((names[column], "annotation"),)}
        notes.append(
            Note(
                f"Text among numbers counts as missing, such as {place}.",
                "warning",
                (Remedy("Leave that column out", change),),
            )
        )
    return notes
