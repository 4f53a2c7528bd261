"""Cells of which only a limit is known, and the value to expect within that limit."""

from dataclasses import dataclass, replace

import numpy as np

from ..data.dataset import Censored, Dataset
from .stage import Samples

FAR = 25  # standard deviations; beyond this the normal tail underflows
MARGIN = 1e-6  # of a standard deviation or of the interval, which keeps an estimate off its limit


def censored_cells(dataset: Dataset, rows: np.ndarray, columns: np.ndarray) -> Censored:
    """Those among these rows and columns, counted by position in them."""
    if not (cells := dataset.censored):
        return Censored(np.zeros(0, int), np.zeros(0, int), np.zeros(0), np.zeros(0, bool))
    down, across = (np.full(count, -1) for count in dataset.values.shape)
    down[rows], across[columns] = np.arange(len(rows)), np.arange(len(columns))
    down, across = down[cells.rows], across[cells.columns]
    inside = (down >= 0) & (across >= 0)
    return Censored(down[inside], across[inside], cells.limits[inside], cells.above[inside])


@dataclass(frozen=True, eq=False)
class Limits:
    """For a limit that the file does not state: each variable's lowest and highest measurement."""

    columns: np.ndarray
    lowest: np.ndarray
    highest: np.ndarray

    def bounds(self, samples: Samples) -> tuple[Censored, np.ndarray, np.ndarray]:
        """These samples' censored cells, and the interval that each lies in."""
        rows = np.zeros(0, int) if samples.rows is None else samples.rows
        cells = censored_cells(samples.dataset, rows, self.columns)
        lowest, highest = self.lowest[cells.columns], self.highest[cells.columns]
        limits = np.where(
            np.isnan(cells.limits), np.where(cells.above, highest, lowest), cells.limits
        )
        limits = np.nan_to_num(limits)
        # What is never measured below zero is a concentration, and cannot be estimated below it.
        floor = np.where(~(lowest < 0) & (limits >= 0), 0, -np.inf)
        return cells, np.where(cells.above, limits, floor), np.where(cells.above, np.inf, limits)


def mean_within(
    mean: np.ndarray, spread: np.ndarray, low: np.ndarray, high: np.ndarray
) -> np.ndarray:
    """The mean of a normal distribution that is cut off at both ends."""
    from scipy.special import ndtr  # slow to import

    mean = np.clip(mean, low - FAR * spread, high + FAR * spread)
    start, end = (low - mean) / spread, (high - mean) / spread
    side = np.where(start > -end, -1, 1)  # mirrored into the lower tail, where digits are kept
    start, end = np.minimum(side * start, side * end), np.maximum(side * start, side * end)
    mass = np.maximum(ndtr(end) - ndtr(start), 1e-300)
    shift = (np.exp(-(start**2) / 2) - np.exp(-(end**2) / 2)) / np.sqrt(2 * np.pi) / mass
    margin = MARGIN * np.minimum(spread, high - low)
    return np.clip(mean + side * shift * spread, low + margin, high - margin)


def with_zeros_censored(
    dataset: Dataset, rows: np.ndarray, columns: np.ndarray
) -> tuple[Dataset, int]:
    """Zeros among these cells become values below an unstated limit. Also gives their number."""
    down, across = np.nonzero(dataset.values[np.ix_(rows, columns)] == 0)
    if not len(down):
        return dataset, 0
    values = np.array(dataset.values, float)
    values[rows[down], columns[across]] = np.nan
    unstated, above = np.full(len(down), np.nan), np.zeros(len(down), bool)
    zeros = Censored(rows[down], columns[across], unstated, above)
    cells = dataset.censored.followed_by(zeros) if dataset.censored else zeros
    return replace(dataset, values=values, censored=cells), len(down)
