"""Cells that are not plain numbers: quantities with units, gaps, and what must be refused."""

import numpy as np
import polars as pl

from ...base.errors import Ambiguous, DataError
from ...base.notes import Note, Remedy
from ...base.phrases import counted, listed
from .cells import GAP, INFINITE_PATTERN, NUMBER, TEXT, parse_numbers
from .grid import Grid, Sheet
from .verdict import switch
from .vocabulary import UNIT, meaning

QUANTITY = rf"^([+\-−]?[$€£]?[\d.,]+) ?({UNIT}|[kBT]|bn)$"
MARKED = r"^\W*\d[\d ]*([.,]\d+){1,2}([eE][+-]?\d+)?\W*$"  # but no address like 10.0.100.101
MAGNITUDES = {"k": 1e3, "K": 1e3, "M": 1e6, "B": 1e9, "bn": 1e9, "T": 1e12}
BELOW_LIMIT = (
    r"(?i)^(?:[<≤]|n\.? ?d\.?$|b\.?d|b?l?lo[dq]|blq|tr|oor ?<|below|undetected|not det[e.]c)"
)
ABOVE_LIMIT = r"(?i)^(?:[>≥]|oor ?>|over$)"
MOST_GROUPS = 12  # so few quantities, such as "24 h" and "48 h", are levels of a factor


def read_quantities(grid: Grid, rows: np.ndarray, names: list[str], decimal: str) -> list[Note]:
    """Turn columns like "5.1 cm", or "532M" and "1.15B", into numbers."""
    found = grid.words_like(TEXT, QUANTITY)
    if found.is_empty():
        return []
    found = found.filter(np.isin(found["row"].to_numpy(), rows))
    worded = grid.count_words(TEXT, rows, np.arange(grid.width), "column")
    read, values, stripped, scaled = [], [], [], []
    for (column,), cells in found.group_by("column", maintain_order=True):
        if column >= grid.width or meaning(names[column]) or 2 * len(cells) < worded[column]:
            continue
        digits, units = (cells["text"].str.extract(QUANTITY, part) for part in (1, 2))
        numbers, kinds = parse_numbers(digits, decimal), set(units)
        varied = digits.n_unique() > min(len(cells) / 2, MOST_GROUPS)
        stray = len(cells) == 1 and len(rows) > 10  # such as a label among the numbers
        if stray or not varied or np.isnan(numbers).any():
            continue
        # Alone, K is kelvin and M is molar.
        if kinds <= MAGNITUDES.keys() and (len(kinds) > 1 or 2 * len(cells) < len(rows)):
            numbers *= units.replace_strict(MAGNITUDES).to_numpy()
            scaled.append(names[column])
        elif len(kinds) == 1:
            stripped.append(f"{names[column]} ({units[0]})")
        else:
            continue
        read.append(cells)
        values.append(numbers)
    if read:
        grid.put(pl.concat(read), np.concatenate(values))
    said = {
        "The unit was taken off the cells of": stripped,
        "K, M and B were read as thousand, million and billion in": scaled,
    }
    return [Note(f"{start} {listed(columns)}.") for start, columns in said.items() if columns]


def censored_cells(grid: Grid, rows: np.ndarray, columns: np.ndarray, decimal: str) -> pl.DataFrame:
    """Those that say "beyond a limit", by place among these, with the `limit` and if `above` it."""
    cells = grid.words_like(GAP, f"{BELOW_LIMIT}|{ABOVE_LIMIT}")
    if cells.is_empty():
        return cells
    cells = _within(cells, rows, columns)
    stated = cells["text"].str.extract(r"^[<>≤≥]=? ?(-?[\d.,]+(?:[eE]-?\d+)?)").fill_null("")
    other = "," if decimal == "." else "."  # limits are often typed by hand, with either mark
    limits = parse_numbers(stated, decimal)
    limits = np.where(np.isnan(limits), parse_numbers(stated, other), limits)
    return cells.with_columns(
        row=np.searchsorted(rows, cells["row"].to_numpy()),
        column=np.searchsorted(columns, cells["column"].to_numpy()),
        limit=limits,
        above=pl.col("text").str.contains(ABOVE_LIMIT),
    )


def _within(words: pl.DataFrame, rows: np.ndarray, columns: np.ndarray) -> pl.DataFrame:
    return words.filter(
        np.isin(words["row"].to_numpy(), rows) & np.isin(words["column"].to_numpy(), columns)
    )


def refuse_other_mark(
    sheet: Sheet,
    grid: Grid,
    rows: np.ndarray,
    among: np.ndarray,
    names: list[str],
    least: np.ndarray,
) -> None:
    """Numbers with the other decimal mark: at least `least` of them in a column are an error."""
    words = grid.words_like(TEXT, MARKED)
    if words.is_empty():
        return
    words = _within(words, rows, among)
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


def refuse_infinite(sheet: Sheet, words: pl.DataFrame, names: list[str]) -> None:
    """An infinity is not a gap, unless the user says so."""
    spellings = words["text"].unique()
    infinite = words["text"].is_in(
        spellings.filter(spellings.str.contains(INFINITE_PATTERN)).implode()
    )
    for row, column, text, _ in words.filter(infinite & (pl.col("kind") != NUMBER)).head(1).rows():
        raise DataError(
            f"{sheet.line} {row + 1} has an infinite value ({text}) under {names[column]}. "
            "Correct it, or have such cells count as missing (--rule infinite-as-missing=on).",
            switch("Take as missing", "infinite-as-missing", True),
        )


def missing_notes(words: pl.DataFrame, missing: int) -> list[Note]:
    """Count the missing cells by kind."""
    words = words.filter(pl.col("kind") != NUMBER)
    spellings = words.group_by("text").len().sort(["len", "text"], descending=[True, False])
    kinds = [f"{count:,} × “{text[:20]}”" for text, count in spellings.head(8).rows()]
    different = len(spellings)
    if missing > len(words):
        kinds.insert(0, f"{missing - len(words):,} empty" if len(words) else "all of them empty")
        different += 1
    return [Note(f"{counted(missing, 'missing cell')}: {listed(kinds, 8, different)}.")]


def stray_text_notes(
    sheet: Sheet, words: pl.DataFrame, names: list[str], height: int, settled: set[int]
) -> list[Note]:
    """Much of it in a column suggests labels, unless its role is `settled`."""
    words = words.filter(pl.col("kind") == TEXT)
    if words.is_empty():
        return []
    counts = np.bincount(words["column"].to_numpy())
    worst = max(np.flatnonzero(counts).tolist(), key=lambda i: (i not in settled, counts[i]))
    row, _, example, _ = words.filter(pl.col("column") == worst).row(0)
    name = names[worst]
    place = f"“{example[:20]}” under {name} ({sheet.line.lower()} {row + 1})"
    much = counts[worst] > max(2, height / 10) and worst not in settled
    text = f"Text among numbers counts as missing, such as {place}."
    out = Remedy("Leave that column out", {"roles": ((name, "annotation"),)})
    if not much:
        return [Note(text, "warning", (out,))]
    keep = Remedy("Use as a variable", {"roles": ((name, "variable"),)})
    return [Note(f"Is {name} a measurement? {text}", "question", (keep, out))]
