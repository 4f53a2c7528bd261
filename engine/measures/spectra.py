"""Many spectra at once: their extremes and means, and those that pass through a region."""

from typing import Literal, NamedTuple

import numpy as np

from ..base.blocks import Matrix, each_block, spans, spread_out
from ..base.errors import Progress
from ..fit.result import Result

State = Literal["raw", "prepared"]

MOST_DRAWN, MOST_DRAWN_VALUES = 2000, 4_000_000


class Spectra(NamedTuple):
    values: Matrix  # one row for each analysed sample
    columns: np.ndarray


class Bundle(NamedTuple):
    """Curves over all the variables, with NaN at those that are left out."""

    state: State
    positions: np.ndarray  # of the samples that are drawn one by one
    curves: np.ndarray
    lowest: np.ndarray  # of all the samples, drawn or not
    highest: np.ndarray
    total: int


def spectra_of(result: Result, state: State) -> Spectra:
    if state == "raw":
        return Spectra(result.inputs, result.preparation.inputs)
    return Spectra(result.prepared, result.columns)


def _laid_out(result: Result, values: np.ndarray, columns: np.ndarray) -> np.ndarray:
    whole = np.full((len(values), len(result.variable_names)), np.nan)
    whole[:, columns] = values
    return whole[:, : result.dataset.values.shape[1]]


def bundle(result: Result, state: State, positions: np.ndarray, progress: Progress) -> Bundle:
    values, columns = spectra_of(result, state)
    most = min(MOST_DRAWN, max(MOST_DRAWN_VALUES // len(columns), 1))
    drawn = positions[spread_out(len(positions), most)]

    def extremes(part: slice) -> np.ndarray:
        block = values[positions[part]]
        return np.array([np.fmin.reduce(block), np.fmax.reduce(block)], float)

    lowest = highest = np.full(len(columns), np.nan)
    for low, high in each_block(extremes, spans(len(positions), len(columns)), progress, "Drawing"):
        lowest, highest = np.fmin(lowest, low), np.fmax(highest, high)
    lowest, highest = _laid_out(result, np.array([lowest, highest]), columns)
    return Bundle(
        state, drawn, _laid_out(result, values[drawn], columns), lowest, highest, len(positions)
    )


def group_means(
    result: Result, state: State, codes: np.ndarray, wanted: np.ndarray, progress: Progress
) -> np.ndarray:
    """The mean spectrum of the samples with each wanted code. Gaps are passed over."""
    values, columns = spectra_of(result, state)

    def add_up(part: slice) -> np.ndarray:
        block, members = np.asarray(values[part], float), 1.0 * (codes[part] == wanted[:, None])
        known = np.isfinite(block)
        return np.array([members @ np.where(known, block, 0), members @ known])

    totals = np.zeros((2, len(wanted), len(columns)))
    for part in each_block(add_up, spans(*values.shape), progress, "Averaging"):
        totals += part
    return _laid_out(result, totals[0] / np.where(totals[1], totals[1], np.nan), columns)


def passing_through(
    result: Result, state: State, axis: np.ndarray, outline: np.ndarray, progress: Progress
) -> np.ndarray:
    """The dataset's rows whose curves touch a region, which is given as its corners' (x, y).

    At each place along the axis, the region reaches from its lowest edge to its highest.
    """
    values, columns = spectra_of(result, state)
    own = np.flatnonzero(columns < len(axis))
    own = own[np.argsort(axis[columns[own]])]
    x, (left, right) = axis[columns[own]], (outline[:, 0].min(), outline[:, 0].max())
    # The region's own ends count too, so that one between two points still catches the curves.
    places = np.unique(np.append(x, [left, right]))
    places = places[(places >= max(left, x[0])) & (places <= min(right, x[-1]))]
    between = np.interp(places, x, np.arange(len(x)))
    before, after = own[np.floor(between).astype(int)], own[np.ceil(between).astype(int)]
    joined = np.abs(columns[after] - columns[before]) <= 1
    if not joined.any():
        return result.rows[:0]
    places, before, after, share = (a[joined] for a in (places, before, after, between % 1))
    (low, high), unbroken = _edges(outline, places), np.abs(np.diff(columns[before])) <= 1

    def touches(part: slice) -> np.ndarray:
        block = values[part]
        heights = block[:, before] * (1 - share) + block[:, after] * share
        under, over = heights < low, heights > high
        crosses = (under[:, 1:] & over[:, :-1]) | (over[:, 1:] & under[:, :-1])
        return ((heights >= low) & (heights <= high)).any(axis=1) | (crosses & unbroken).any(axis=1)

    found = each_block(touches, spans(*values.shape), progress, "Selecting")
    return result.rows[np.concatenate([*found])]


def _edges(outline: np.ndarray, places: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    low, high = np.full(len(places), np.inf), np.full(len(places), -np.inf)
    for ends in zip(outline.tolist(), np.roll(outline, 1, axis=0).tolist()):
        x, y = zip(*sorted(ends))
        heights = np.interp(places, x, y, left=np.nan, right=np.nan)
        low, high = np.fmin(low, heights), np.fmax(high, heights)
    return low, high
