"""Finding the missing cells, and the samples and variables that have too many."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ..base.blocks import each_block, spans, subset
from ..base.errors import DataError, Progress
from ..base.notes import Note
from ..base.phrases import counted
from ..base.sparse import Sparse
from ..data.dataset import Dataset, named
from .censoring import censored_cells

FEWEST_DETECTED = 2
KEEP_ALL = ("low", "all")  # the ways of filling that know no limit of one half
HALF_MISSING = "more than half missing"


class Usable(NamedTuple):
    rows: np.ndarray
    columns: np.ndarray
    missing: int = 0  # cells, counted before anything was left out
    to_fill: int = 0
    censored: int = 0  # of those to fill
    notes: tuple[Note, ...] = ()


def count_gaps(
    dataset: Dataset, rows: np.ndarray, columns: np.ndarray, progress: Progress, zeros: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """Missing cells, with or without zeros, by row and by column. Infinities are refused."""
    by_row, by_column = np.zeros(len(rows), int), np.zeros(len(columns), int)
    if (dataset.values.dtype.kind != "f" and not zeros) or not len(columns):
        return by_row, by_column
    x = subset(dataset.values, rows, columns)
    if isinstance(x, Sparse) and not zeros and np.isfinite(x.data.sum(dtype=float)):
        return by_row, by_column

    def count(part: slice) -> np.ndarray | int:
        block = x[part]
        if not zeros and np.isfinite(block).all():
            return 0
        for row, column in np.argwhere(np.isinf(block))[:1]:
            raise DataError(
                f"Sample {dataset.sample_names[rows[part][row]]} has an infinite value in "
                f"{dataset.variable_names[columns[column]]}. Correct the cell, or empty it so "
                "that it counts as missing."
            )
        gaps = np.isnan(block) | (block == 0) if zeros else np.isnan(block)
        by_row[part] = gaps.sum(axis=1)
        return gaps.sum(axis=0)

    by_column += sum(each_block(count, spans(*x.shape), progress, "Looking for missing values"))
    return by_row, by_column


def unknown_by_row(
    dataset: Dataset, rows: np.ndarray, columns: np.ndarray, gaps: np.ndarray
) -> np.ndarray:
    """The gaps of each row, less the censored cells, of which something is known."""
    return gaps - np.bincount(censored_cells(dataset, rows, columns).rows, minlength=len(rows))


def most_gaps(filling: str, variables: int) -> int:
    """In a sample that can still be filled in."""
    return variables - 1 if filling in KEEP_ALL else variables // 2


def usable_part(
    dataset: Dataset, rows: np.ndarray, columns: np.ndarray, filling: str, progress: Progress
) -> Usable:
    low = filling == "low"
    by_row, by_column = count_gaps(dataset, rows, columns, progress, zeros=low)
    missing, notes = int(by_row.sum()), []
    censored = np.bincount(censored_cells(dataset, rows, columns).columns, minlength=len(columns))
    # Wholly empty samples say nothing about whether a variable was measured.
    empty = int((unknown_by_row(dataset, rows, columns, by_row) == len(columns)).sum())
    sparse = 2 * (by_column - censored - empty) > len(rows) - empty
    unseen = (len(rows) - by_column < FEWEST_DETECTED) & ((filling in KEEP_ALL) | (censored > 0))
    if filling in KEEP_ALL:
        sparse[:] = False
    for chosen, why in (
        (sparse, HALF_MISSING),
        (unseen & ~sparse, "measured in fewer than two samples"),
    ):
        if chosen.any():
            notes.append(_left_out(dataset.variable_names, columns[chosen], "variable", why, low))
    if (sparse | unseen).any():
        columns = columns[~(sparse | unseen)]
        by_row, _ = count_gaps(dataset, rows, columns, progress, zeros=low)
    unknown = unknown_by_row(dataset, rows, columns, by_row)
    most = most_gaps(filling, len(columns))
    why = "incomplete" if filling == "drop" else "empty" if filling in KEEP_ALL else HALF_MISSING
    most = 0 if filling == "drop" else most
    if (sparse := unknown > most).any():
        notes.append(_left_out(dataset.sample_names, rows[sparse], "sample", why, False))
    to_fill, gaps = int(by_row[~sparse].sum()), int(unknown[~sparse].sum())
    return Usable(rows[~sparse], columns, missing, to_fill, to_fill - gaps, tuple(notes))


def _left_out(names: Sequence[str], chosen: np.ndarray, noun: str, why: str, usual: bool) -> Note:
    count = counted(len(chosen), noun)
    return Note(
        f"{count} left out as {why}: {named(names, chosen, 4 if usual else 20)}.",
        "done" if usual else "warning",
        method=f"We left out {count} as {why}.",
    )
