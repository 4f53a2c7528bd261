"""Finding the missing cells, and the samples and variables that have too many."""

from typing import NamedTuple

import numpy as np

from ..base.blocks import each_block, spans, subset
from ..base.errors import DataError, Progress
from ..base.notes import Note
from ..base.phrases import counted, listed
from ..data.dataset import Dataset, picked


class Usable(NamedTuple):
    rows: np.ndarray
    columns: np.ndarray
    missing: int = 0  # cells, counted before anything was left out
    to_fill: int = 0
    notes: tuple[Note, ...] = ()


def count_gaps(
    dataset: Dataset, rows: np.ndarray, columns: np.ndarray, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """Missing cells by row and by column. Infinities are refused."""
    by_row, by_column = np.zeros(len(rows), int), np.zeros(len(columns), int)
    if dataset.values.dtype.kind != "f" or not len(columns):
        return by_row, by_column
    x = subset(dataset.values, rows, columns)

    def count(part: slice) -> np.ndarray | int:
        block = x[part]
        if np.isfinite(block).all():
            return 0
        for row, column in np.argwhere(np.isinf(block))[:1]:
            raise DataError(
                f"Sample {dataset.sample_names[rows[part][row]]} has an infinite value in "
                f"{dataset.variable_names[columns[column]]}. Correct the cell, or empty it so "
                "that it counts as missing."
            )
        by_row[part] = (gaps := np.isnan(block)).sum(axis=1)
        return gaps.sum(axis=0)

    by_column += sum(each_block(count, spans(*x.shape), progress, "Looking for missing values"))
    return by_row, by_column


def usable_part(
    dataset: Dataset, rows: np.ndarray, columns: np.ndarray, drop: bool, progress: Progress
) -> Usable:
    by_row, by_column = count_gaps(dataset, rows, columns, progress)
    missing, notes = int(by_row.sum()), []
    # Wholly empty samples say nothing about whether a variable was measured.
    empty = int((by_row == len(columns)).sum())
    sparse = 2 * (by_column - empty) > len(rows) - empty
    if sparse.any():
        names = picked(dataset.variable_names, columns[sparse])
        notes.append(_left_out(names, "variable", "more than half missing"))
        columns = columns[~sparse]
        by_row, _ = count_gaps(dataset, rows, columns, progress)
    sparse = by_row > (0 if drop else len(columns) / 2)
    if sparse.any():
        names = picked(dataset.sample_names, rows[sparse])
        notes.append(_left_out(names, "sample", "incomplete" if drop else "more than half missing"))
    return Usable(rows[~sparse], columns, missing, int(by_row[~sparse].sum()), tuple(notes))


def _left_out(names: list[str], noun: str, why: str) -> Note:
    return Note(f"{counted(len(names), noun)} left out as {why}: {listed(names, 20)}.", "warning")
