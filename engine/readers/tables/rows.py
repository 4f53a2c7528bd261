"""Sorting a table's rows into data and the rest: units, comments, totals and footers."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from ...base.errors import DataError
from ...base.notes import Note
from ...base.phrases import counted, listed
from ...data.options import ReadOptions
from .cells import GAP, TEXT
from .grid import Grid
from .layout import Layout
from .summaries import summary_rows
from .vocabulary import COMMENT, LIMIT, SUMMARY, is_units

COMMENT_LABEL = f"^(?:{COMMENT.pattern})"
FEWEST_FOR_A_HABIT = 3
SEVERAL = 4  # cells of a kind, that show what a row is
MOST_IN_A_REMARK = 5  # numbers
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
        self.grid, every = grid, np.arange(grid.height, dtype=np.int32)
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
        # Amid the data, a row with several numbers and one word for its gaps is a sample.
        after_blank = np.append(False, self.filled[:-1] == 0)
        amid = np.logical_or.accumulate(~self.heading & ~self.thin) & ~after_blank
        for row in np.flatnonzero(self.heading & amid & (self.numbers >= SEVERAL))[:MOST_EXAMINED]:
            words = grid.words_in(np.array([row]), self.numeric)["text"]
            self.heading[row] = words.n_unique() > len(words) / 2
        # A narrower table may begin after a blank row.
        narrower = np.append(self.thin[1:] & (self.numbers[1:] >= SEVERAL), False)
        self.heading |= after_blank & (measured == 0) & (self.words >= SEVERAL) & narrower
        self.labels = _first_words(grid)

    def spelled(self, row: int) -> list[str]:
        return self.grid.spelled("row", row, np.arange(self.grid.width))

    def labelled(self, pattern: str) -> np.ndarray:
        """The rows whose first word is this."""
        found = np.zeros(self.grid.height, bool)
        found[self.labels.filter(pl.col("text").str.contains(pattern))["row"].to_numpy()] = True
        return found


def _first_words(grid: Grid) -> pl.DataFrame:
    """Each row's first word, where it may mark the row as something other than a sample."""
    marks = f"{COMMENT_LABEL}|{_label(SUMMARY, LIMIT)}"
    if not grid.spellings.str.contains(marks).any():
        return grid.words.clear()
    row, column, kind = (grid.words[name].to_numpy() for name in ("row", "column", "kind"))
    worded = (kind == TEXT) | ((kind == GAP) & (column == 0))
    first = np.full(grid.height, grid.width, np.int32)
    np.minimum.at(first, row[worded], column[worded])
    words = grid.words.filter(worded & (first[row] == column))
    return words.filter(pl.col("text").str.contains(marks))


def _label(*patterns: str) -> str:
    return rf"(?i:^(?:{'|'.join(patterns)})\s*(\(.*\))?\s*:?$)"


def sort_rows(grid: Grid, layout: Layout, line: str, options: ReadOptions) -> Rows:
    tally = Tally(grid, layout)
    body = tally.filled > 0
    body[: layout.start] = False
    comment = tally.labelled(COMMENT_LABEL)
    # A sample with no measurement at all is still a sample; the fit will name it.
    unmeasured = (tally.words == 0) & (grid.lengths >= grid.width) & (tally.gaps + tally.beside > 1)
    data = body & ~tally.heading & ~(comment & tally.thin) & ((tally.numbers > 0) | unmeasured)
    if body[first := int(body.argmax())]:
        cells = tally.spelled(first)  # units, or a setting such as "Transform:" for each column
        is_setting = cells[0].endswith(":") and len(set(cells[1:])) <= len(cells) / 3
        data[first] &= not (is_setting or (not tally.numbers[first] and is_units(cells)))
    header = [] if layout.header is None else tally.spelled(layout.header)
    if layout.header is not None and tally.numbers[layout.header]:
        _drop_repeats(tally, data, layout.header)
    worded, notes = [], []
    for row in np.flatnonzero(body & tally.heading & ~comment)[:MOST_EXAMINED].tolist():
        pairs = zip(tally.spelled(row), header)
        if header and all(own.casefold() == name.casefold() for own, name in pairs if name):
            continue  # files were joined end to end, perhaps before their rows were numbered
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
    data &= ~tally.labelled(_label(LIMIT))
    _drop_remarks(tally, data)
    named = tally.labels.filter(pl.col("text").str.contains(_label(SUMMARY)))
    summaries, said = summary_rows(grid, data, named, tally.numeric, tally.filled, line, options)
    data[summaries] = False
    _drop_remarks(tally, data)
    notes += said + _ragged(tally, data, line)
    unused = (tally.filled > 0) & ~data
    unused[summaries] = False
    skipped = [row for row in np.flatnonzero(unused).tolist() if row != layout.header]
    return Rows(np.flatnonzero(data).astype(np.int32), worded, skipped, notes)


def _drop_repeats(tally: Tally, data: np.ndarray, header: int) -> None:
    """A header of numbers looks like data where it comes again."""
    numbers = tally.grid.row(header)
    column = np.flatnonzero(np.isfinite(numbers))[-1]
    same = tally.grid.column(column, np.arange(len(data))) == numbers[column]
    for row in np.flatnonzero(data & same)[:MOST_EXAMINED]:
        data[row] = tally.spelled(row) != tally.spelled(header)


def _drop_remarks(tally: Tally, data: np.ndarray) -> None:
    """Thin rows at the foot that stand apart, or are worded like a remark."""
    rows = np.flatnonzero(data)[-MOST_EXAMINED:]
    for row, previous in zip(rows[::-1], rows[-2::-1]):
        described = tally.beside[row] >= max(tally.beside[rows[0]] / 2, SEVERAL)
        if not tally.thin[row] or tally.filled[row] >= tally.grid.width or described:
            return
        detached = not tally.filled[previous:row].all()
        worded = tally.words[row] and tally.numbers[row] <= MOST_IN_A_REMARK
        if not (detached or worded or tally.spelled(row)[0].endswith(":")):
            return
        data[row] = False


def _ragged(tally: Tally, data: np.ndarray, line: str) -> list[Note]:
    """Rows may leave off their last cells, if that is the file's habit and nothing is misplaced."""
    grid = tally.grid
    short, long = data & (grid.lengths < grid.width), data & (grid.lengths > grid.width)
    last = len(data) - 1 - int(data[::-1].argmax())
    cut_off = short[last] and short.sum() == 1 and data.sum() > 2
    lacks_numbers = short & (grid.lengths <= tally.numeric[-1])
    habit = lacks_numbers.sum() >= FEWEST_FOR_A_HABIT
    broken = long | (short & ((tally.words > 0) | cut_off | (lacks_numbers & ~habit)))
    for row in np.flatnonzero(broken)[:1]:
        remedy = "Check the separator; a name that contains one needs quotes."
        if short[row] and row == last:
            remedy = "If the file was cut short, copy it again."
        raise DataError(
            f"{line} {row + 1} has {counted(grid.lengths[row], 'cell')}, but the table has "
            f"{counted(grid.width, 'column')}. {remedy}"
        )
    if not habit:
        return []
    text = (
        f"{counted(int(lacks_numbers.sum()), 'row')} end early, such as {line.lower()} "
        f"{lacks_numbers.argmax() + 1}. Their last cells count as missing."
    )
    return [Note(text, "warning")]


def skipped_note(grid: Grid, rows: list[int], layout: Layout, line: str) -> list[Note]:
    """Says which rows were not used, quoting their beginnings."""
    quoted = []
    for row in rows[:4]:
        texts = [text for text in grid.spelled("row", row, np.arange(min(grid.width, 50))) if text]
        start = " ".join(texts)
        start = f"“{start[:24]}…”" if len(start) > 24 else f"“{start}”"
        quoted.append(
            f"{row + 1} ({'units' if row == layout.start and is_units(texts) else start})"
        )
    if not rows:
        return []
    return [Note(f"{line}{'s' if rows[1:] else ''} skipped: {listed(quoted, 4, len(rows))}.")]
