"""Sorting a table's rows into data and the rest: units, comments, totals and footers."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ...dataset import Note
from ...errors import DataError
from ...phrases import counted, listed
from .cells import GAP, NUMBER, TEXT
from .grid import Grid
from .layout import Layout, is_units
from .vocabulary import COMMENT, SUMMARY


@dataclass(frozen=True)
class Rows:
    data: np.ndarray
    worded: list[int]  # full rows of words: annotations, if the samples are in columns
    skipped: list[int]  # all other rows that hold anything
    notes: list[Note]


def sort_rows(grid: Grid, layout: Layout, line: str) -> Rows:
    every, columns = np.arange(grid.height), np.arange(grid.width)
    numeric, others = np.flatnonzero(layout.numeric), np.flatnonzero(~layout.numeric)
    numbers = grid.count_numbers(every, layout.numeric)[0]
    words, gaps = (grid.count_words(kind, every, numeric, "row") for kind in (TEXT, GAP))
    beside = sum(grid.count_words(kind, every, others, "row") for kind in (NUMBER, GAP, TEXT))
    beside = np.maximum(beside, grid.count_numbers(every, ~layout.numeric)[0])
    filled = numbers + words + gaps + beside
    comment, summary = (
        _rows_with(grid, p) for p in (f"^(?:{COMMENT.pattern})", f"(?i)^(?:{SUMMARY.pattern})$")
    )
    thin = 2 * (numbers + gaps) <= len(numeric)
    heading = (words > numbers + gaps) & (2 * words >= len(numeric)) & (filled > 1)
    body = (every >= layout.start) & (filled > 0)
    # A sample with no measurement at all is still a sample; the fit will name it.
    unmeasured = (words == 0) & (grid.lengths >= grid.width) & (gaps + beside > 1)
    data = body & ~heading & ~(comment & thin) & ((numbers > 0) | unmeasured)

    def spelled(row: int) -> list[str]:
        return grid.spelled("row", row, columns)

    header = [] if layout.header is None else spelled(layout.header)
    notes, worded = [], []
    for row in np.flatnonzero(body & heading & ~comment)[:200].tolist():
        if [text.casefold() for text in spelled(row)] == [text.casefold() for text in header]:
            continue
        last = np.flatnonzero(data[:row])[-1:]
        if len(last) and not filled[last[0] : row].all():
            if more := int(data[row:].sum()):
                text = f"{line} {row + 1} starts another table, of {counted(more, 'row')}, which is left out."
                notes.append(Note(text, doubt=True))
            data[row:] = False
            break
        worded.append(row)
    if (
        layout.header is not None
        and not heading[layout.header]
        and np.isfinite(top := grid.row(layout.header)).sum() > 2
    ):
        # A header of numbers, repeated where files were joined.
        probe = int(np.flatnonzero(np.isfinite(top))[-1])
        for row in np.flatnonzero(data & (grid.column(probe, every) == top[probe]))[:200]:
            data[row] = (
                not np.array_equal(grid.row(row), top, equal_nan=True) or spelled(row) != header
            )
    candidates = np.flatnonzero(data)
    for position in range(len(candidates) - 1, max(len(candidates) - 50, 0), -1):
        row = candidates[position]
        detached = not filled[candidates[position - 1] : row].all()
        remark = thin[row] and (detached or words[row] or spelled(row)[0].endswith(":"))
        short = (
            thin[row]
            and grid.lengths[row] <= 2 < grid.width - 1
            and not numbers[row] == filled[row]
        )
        total = summary[row] and summary[candidates].sum() <= max(len(candidates) / 4, 2)
        if not (remark or total or (short and len(numeric) == grid.width)):
            break
        data[row] = False
    _refuse_ragged(grid, data, words, numeric, line)
    skipped = [row for row in np.flatnonzero((filled > 0) & ~data).tolist() if row != layout.header]
    return Rows(np.flatnonzero(data), worded, skipped, notes)


def _rows_with(grid: Grid, pattern: str) -> np.ndarray:
    """Whether each row's first word matches."""
    first = grid.words.filter(pl.col("kind") != NUMBER).sort("column").unique("row", keep="first")
    found = np.zeros(grid.height, bool)
    found[first.filter(pl.col("text").str.contains(pattern))["row"].to_numpy()] = True
    return found


def _refuse_ragged(
    grid: Grid, data: np.ndarray, words: np.ndarray, numeric: np.ndarray, line: str
) -> None:
    """A short row is fine if it only leaves off trailing annotations, with nothing out of place."""
    short = (grid.lengths < grid.width) & ((grid.lengths <= numeric[-1]) | (words > 0))
    for row in np.flatnonzero(data & (short | (grid.lengths > grid.width)))[:1]:
        remedy = "Correct it, or check the separator; a name that contains one needs quotes."
        if short[row] and row == np.flatnonzero(data)[-1]:
            remedy = "The file seems to be cut short: copy it again, or delete that line."
        raise DataError(
            f"{line} {row + 1} has {counted(grid.lengths[row], 'cell')}, but the table has "
            f"{counted(grid.width, 'column')}. {remedy}"
        )


def skipped_note(grid: Grid, rows: list[int], layout: Layout, line: str) -> list[Note]:
    """Says which rows were not used, quoting their beginnings."""
    if not rows:
        return []
    quoted = []
    for row in rows[:4]:
        texts = [text for text in grid.spelled("row", row, np.arange(min(grid.width, 50))) if text]
        start = " ".join(texts)
        kind = (
            "units"
            if row == layout.start and is_units(texts)
            else f"“{start[:24]}{'…' * (len(start) > 24)}”"
        )
        quoted.append(f"{row + 1} ({kind})")
    return [Note(f"{line}{'s' * (len(rows) > 1)} skipped: {listed(quoted, 4, len(rows))}.")]
