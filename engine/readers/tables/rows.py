"""Sorting a table's rows into data and the rest: units, comments, totals and footers."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ...base.errors import DataError
from ...base.notes import Note
from ...base.phrases import counted, listed
from .cells import GAP, NUMBER, TEXT
from .grid import Grid
from .layout import Layout
from .vocabulary import COMMENT, LIMIT, SUMMARY, TOTAL, is_units

MOST_EXAMINED = 200  # odd rows that are looked at one by one


@dataclass(frozen=True)
class Rows:
    data: np.ndarray
    worded: list[int]  # full rows of words: annotations, if the samples are in columns
    skipped: list[int]  # all rows that hold anything and are neither data nor the header
    notes: list[Note]


class Tally:
    """What each row holds: in the numeric columns, and beside them."""

    def __init__(self, grid: Grid, layout: Layout) -> None:
        self.grid, every = grid, np.arange(grid.height)
        self.numeric, others = np.flatnonzero(layout.numeric), np.flatnonzero(~layout.numeric)
        self.numbers = grid.count_numbers(every, layout.numeric)[0]
        self.words, self.gaps = (
            grid.count_words(kind, every, self.numeric, "row") for kind in (TEXT, GAP)
        )
        self.beside = grid.count_numbers(every, ~layout.numeric)[0]
        self.beside += sum(grid.count_words(kind, every, others, "row") for kind in (GAP, TEXT))
        measured = self.numbers + self.gaps
        self.filled = measured + self.words + self.beside
        self.thin = 2 * measured <= len(self.numeric)
        self.heading = (
            (self.words > measured) & (2 * self.words >= len(self.numeric)) & (self.filled > 1)
        )
        self._words = grid.words.filter(pl.col("kind") != NUMBER)
        texts = self._words.filter((pl.col("kind") == TEXT) | (pl.col("column") == 0))
        self._first_words = texts.filter(pl.col("column") == pl.col("column").min().over("row"))

    def spelled(self, row: int) -> list[str]:
        return self.grid.spelled("row", row, np.arange(self.grid.width))

    def labelled(self, pattern: str, once: bool = False) -> np.ndarray:
        """The rows whose first word is this. A word that repeats is not `once`: it is a class."""
        first = self._first_words.filter(
            pl.col("text").str.contains(rf"(?i)^(?:{pattern})\s*(\(.*\))?\s*:?$")
        )
        found = np.zeros(self.grid.height, bool)
        found[first.filter(pl.col("text").is_unique() | (not once))["row"].to_numpy()] = True
        return found

    def rows_with(self, test: pl.Expr) -> np.ndarray:
        found = np.zeros(self.grid.height, bool)
        found[self._words.filter(test)["row"].to_numpy()] = True
        return found


def sort_rows(grid: Grid, layout: Layout, line: str) -> Rows:
    tally = Tally(grid, layout)
    body = (np.arange(grid.height) >= layout.start) & (tally.filled > 0)
    comment = tally.rows_with(
        (pl.col("column") == 0) & pl.col("text").str.contains(f"^(?:{COMMENT.pattern})")
    )
    # A sample with no measurement at all is still a sample; the fit will name it.
    unmeasured = (tally.words == 0) & (grid.lengths >= grid.width) & (tally.gaps + tally.beside > 1)
    data = body & ~tally.heading & ~(comment & tally.thin) & ((tally.numbers > 0) | unmeasured)
    for row in np.flatnonzero(body)[:1]:
        data[row] &= tally.numbers[row] > 0 or not is_units(tally.spelled(row))
    header = [] if layout.header is None else tally.spelled(layout.header)
    if layout.header is not None and tally.numbers[layout.header]:
        _drop_repeats(tally, data, layout.header)
    worded, notes = [], []
    for row in np.flatnonzero(body & tally.heading & ~comment)[:MOST_EXAMINED].tolist():
        if [*map(str.casefold, tally.spelled(row))] == [*map(str.casefold, header)]:
            continue  # files were joined end to end
        before = np.flatnonzero(data[:row])
        if not len(before) or tally.filled[before[-1] : row].all():
            worded.append(row)
            continue
        if more := int(data[row:].sum()):
            text = (
                f"{line} {row + 1} starts another table, of {counted(more, 'row')}; it is left out."
            )
            notes.append(Note(text, "warning"))
        data[row:] = False
        break
    _drop_summaries(tally, data)
    _drop_footer(tally, data)
    _refuse_ragged(tally, data, line)
    skipped = [
        row for row in np.flatnonzero((tally.filled > 0) & ~data).tolist() if row != layout.header
    ]
    return Rows(np.flatnonzero(data), worded, skipped, notes)


def _drop_repeats(tally: Tally, data: np.ndarray, header: int) -> None:
    """A header of numbers looks like data where it comes again."""
    numbers = tally.grid.row(header)
    column = np.flatnonzero(np.isfinite(numbers))[-1]
    same = tally.grid.column(column, np.arange(len(data))) == numbers[column]
    for row in np.flatnonzero(data & same)[:MOST_EXAMINED]:
        data[row] = tally.spelled(row) != tally.spelled(header)


def _drop_summaries(tally: Tally, data: np.ndarray) -> None:
    """Detection limits, and totals or means that the numbers above them bear out."""
    data &= ~tally.labelled(LIMIT)
    rows, statistic = np.flatnonzero(data), tally.labelled(SUMMARY)
    suspect = tally.labelled(TOTAL)
    if len(rows) > 3 and tally.beside[rows[0]] and not tally.beside[rows[-1]]:
        suspect[rows[-1]] = True  # it alone has no name
    if not (suspects := np.flatnonzero(suspect[rows])[:MOST_EXAMINED]).size:
        return
    values, start = np.column_stack([tally.grid.column(c, rows) for c in tally.numeric[-6:]]), 0
    for place in suspects:
        blocks = (values[:place][data[rows[:place]]], values[start:place])
        if any(_sums_up(values[place], block) for block in blocks):
            data[rows[place]], start = False, place + 1
            while start < len(rows) and statistic[rows[start]]:
                data[rows[start]], start = False, start + 1


def _sums_up(row: np.ndarray, block: np.ndarray) -> bool:
    known = ~np.isnan(row) & (np.isfinite(block).sum(axis=0) > 1)
    if not known.any():
        return False
    row, block = row[known], block[:, known]
    slack = 0.06 * np.nanstd(block, axis=0)  # for rounding
    return any((np.abs(row - of(block, axis=0)) <= slack).all() for of in (np.nansum, np.nanmean))


def _drop_footer(tally: Tally, data: np.ndarray) -> None:
    rows, grid, statistic = np.flatnonzero(data), tally.grid, tally.labelled(SUMMARY, once=True)
    total, footer = tally.labelled(TOTAL), []
    for row, previous in zip(rows[:-MOST_EXAMINED:-1], rows[-2::-1]):
        detached = not tally.filled[previous:row].all()
        remark = tally.thin[row] and (
            detached or tally.words[row] or tally.spelled(row)[0].endswith(":")
        )
        remark = remark and tally.filled[row] < grid.width
        if not statistic[row] and not remark:
            return
        footer.append(row)
        # A last row called SD or Max may be a sample, unless more than its name says otherwise.
        if remark or detached or total[row] or len(footer) > 1:
            data[footer] = False


def _refuse_ragged(tally: Tally, data: np.ndarray, line: str) -> None:
    """Rows may leave off trailing annotations, as long as nothing is out of place."""
    grid, rows = tally.grid, np.flatnonzero(data)
    short = data & (grid.lengths < grid.width)
    only_last = len(rows) > 2 and short.sum() == 1 and short[rows[-1]]
    broken = short & ((grid.lengths <= tally.numeric[-1]) | (tally.words > 0) | only_last)
    for row in np.flatnonzero(broken | (data & (grid.lengths > grid.width)))[:1]:
        remedy = "Correct it, or check the separator; a name that contains one needs quotes."
        if short[row] and row == rows[-1]:
            remedy = "The file seems to be cut short: copy it again, or delete that line."
        raise DataError(
            f"{line} {row + 1} has {counted(grid.lengths[row], 'cell')}, but the table has "
            f"{counted(grid.width, 'column')}. {remedy}"
        )


def skipped_note(grid: Grid, rows: list[int], layout: Layout, line: str) -> list[Note]:
    """Says which rows were not used, quoting their beginnings."""
    quoted = []
    for row in rows[:4]:
        texts = [text for text in grid.spelled("row", row, np.arange(min(grid.width, 50))) if text]
        start = " ".join(texts)
        start = f"“{start[:24]}{'…' * (len(start) > 24)}”"
        quoted.append(
            f"{row + 1} ({'units' if row == layout.start and is_units(texts) else start})"
        )
    return [Note(f"{line}{'s' * (len(rows) > 1)} skipped: {listed(quoted, 4, len(rows))}.")] * bool(
        rows
    )
