"""Signs of orientation in the numbers themselves."""

import re

import numpy as np

from ..spectra import monotonic
from .families import LONGEST_SCALE
from .name_signs import (
    LONG,
    SHORT,
    SOME,
    coded_headings,
    descriptions_of_features,
    headings_of_samples,
    names_of_features,
)
from .profile import NEARLY_ALL, ranked, some_of
from .sample_columns import is_descriptor
from .sides import DECISIVE, FAIR, GOOD, HINT, MOST_ROWS, STRONG, Sides, Sign

MOST_SUMMED = 1_000_000  # cells
SHORT_AXIS, LONG_AXIS = 20, 100  # points
CURVE = 30  # columns in which a row's smoothness is judged
FEWEST_ALIKE = 4
WIDE_RANGE = 20  # between the small and the large ones, as of genes or peaks
# Shares of the variance of the cells' ranks that lie between the rows, or between the columns.
HARDLY, LITTLE, MUCH, MOSTLY = 0.05, 0.12, 0.27, 0.7
TIME_AMONG, SMALLEST_PLATE = 2, 24  # columns
_TIME, _WELL = re.compile(r"(time|zeit)\b", re.I), re.compile(r"[A-H][01]?\d", re.I)


def axis_down_the_rows(sides: Sides) -> Sign | None:
    columns, first = sides.columns, sides.naming
    if not columns.numeric[first] or not monotonic((values := columns.profile(first)).known):
        return None
    if columns.hint(first) == "axis":
        return Sign(DECISIVE, f"{columns.headings[first]} runs down the rows")
    if values.numbered or values.n < SHORT_AXIS:
        return None
    if values.n >= LONG and not values.whole and is_descriptor(columns.headings[first]):
        return Sign(STRONG, f"{columns.headings[first]} runs down the rows")
    has_third = first + 2 < len(columns.names) and columns.numeric[first + 2]
    if has_third and np.array_equal(values.values, columns.profile(first + 2).values):
        return Sign(DECISIVE, "one axis is repeated before each of them")
    unnamed = columns.hint(first) in (None, "untitled") and len(columns.headings[first]) <= SHORT
    if values.n < LONG_AXIS or not unnamed or columns.worded:
        return None
    smooth = _smooth_columns(sides) > NEARLY_ALL
    return Sign(GOOD, "each is a smooth curve over the first column") if smooth else None


def _smooth_columns(sides: Sides) -> float:
    """Their share."""
    top = sides.grid.part(sides.rows.data[:MOST_ROWS], sides.measured)
    steps, spread = (np.nansum(np.abs(x), axis=0) for x in (np.diff(top, axis=0), top - top[0]))
    return float(np.mean(steps < spread / 5))


def curves_over_time(sides: Sides) -> Sign | None:
    """Growth in wells, or the course of many trials. A logger's channels have plainer names."""
    columns, headings = sides.columns, sides.headings
    timed = any(_TIME.match(heading) for heading in columns.headings[:TIME_AMONG])
    if not timed or len(headings) < SMALLEST_PLATE or columns.count < SHORT_AXIS:
        return None
    wells = all(map(_WELL.fullmatch, headings[-SOME:])) and len({h[0] for h in headings}) > 1
    alike = wells or headings_of_samples(sides)
    if alike and _smooth_columns(sides) > 1 / 2:
        return Sign(2 * STRONG, "each is a curve over time")
    return None


def smooth_rows(sides: Sides) -> Sign | None:
    """Each row is a curve, such as a spectrum: neighbouring cells are closer than distant ones."""
    numeric = np.flatnonzero(sides.columns.numeric)
    if len(numeric) < CURVE:
        return None
    run = numeric[(len(numeric) - CURVE) // 2 :][:CURVE]
    curves = np.nan_to_num(sides.grid.part(some_of(sides.rows.data, MOST_ROWS), run))
    near, far = (np.abs(curves[:, lag:] - curves[:, :-lag]).mean() for lag in (1, CURVE // 2))
    return Sign(-STRONG) if near < 0.4 * far else None


def normalised_side(sides: Sides) -> Sign | None:
    """Each sample may have been made to add up to 100, or each variable to a z-score."""
    numeric = np.flatnonzero(sides.columns.numeric & ~sides.columns.empty)
    if len(numeric) * sides.columns.count > MOST_SUMMED or min(sides.numbers.shape) < FEWEST_ALIKE:
        return None
    if sides.columns.hint(numeric[0]):  # row numbers
        numeric = numeric[1:]
    numbers = np.nan_to_num(sides.grid.part(sides.rows.data, numeric))
    for axis, side in ((0, 1), (1, -1)):
        sums, spreads = numbers.sum(axis), numbers.std(axis)
        usual = np.median(sums) if numbers.min() >= 0 else 0
        rounding = 0.005 if np.isclose(usual, (1, 100, 1e6), 0.005).any() else 1e-6
        if usual and np.isclose(sums, usual, rounding).mean() > NEARLY_ALL:
            return Sign(2 * FAIR * side, "all the columns have the same sum")
        centred = np.abs(numbers.mean(axis)) < 0.03 * spreads
        if centred.mean() > NEARLY_ALL and numbers.shape[axis] < LONG:
            return Sign(-GOOD * side, "each row has been centred")
    return None


def _spans_widely(numbers: np.ndarray) -> bool:
    small, large = np.percentile(np.nan_to_num(np.abs(numbers)).mean(axis=1), [10, 90])
    return bool(large > WIDE_RANGE * small)


def levels_of_values(sides: Sides) -> Sign | None:
    """A variable has its own typical size, while samples are much alike overall."""
    if len(np.unique(sides.numbers)) <= LONGEST_SCALE:
        return Sign(-FAIR)
    ranks = sides.ranks
    by_row, by_column = (ranks.mean(axis).var() / ranks.var() for axis in (1, 0))
    by_row -= (1 - by_row) / (ranks.shape[1] - 1)  # what chance would give
    if by_column > max(by_row, MUCH) and not descriptions_of_features(sides):
        said = headings_of_samples(sides)  # samples may differ in depth
        named = coded_headings(sides) or any(
            s and s.weight > FAIR for s in (said, names_of_features(sides))
        )
        return Sign(-FAIR if named else -STRONG)
    if by_row > MOSTLY and by_column < LITTLE:
        weight = 2 * FAIR if _spans_widely(sides.numbers) and ranks.shape[1] > FEWEST_ALIKE else 2
        return Sign(weight, "the rows differ in size, while the columns are alike")
    if by_row > max(2.5 * by_column, MUCH):
        weight = FAIR if by_column < HARDLY else HINT
        return Sign(weight, "the rows differ in size more than the columns do")
    return Sign(-HINT) if by_column > max(by_row, LITTLE) else None


def one_profile(sides: Sides) -> Sign | None:
    """Whatever their depth, samples agree on which genes or peaks are large, and by far."""
    if len(sides.measured) < FEWEST_ALIKE or sides.columns.count < LONG:
        return None
    depths = np.nan_to_num(np.abs(sides.numbers)).mean(axis=0)
    if depths.max() >= WIDE_RANGE**2 * depths.min() or not _spans_widely(sides.numbers):
        return None
    ranks = np.column_stack([ranked(column) for column in sides.numbers.T])
    agree = ranks.mean(axis=1).var() > MOSTLY * ranks.var()
    return Sign(GOOD, "the same rows are large in every column") if agree else None


def many_rare_rows(sides: Sides) -> Sign | None:
    """Counts with many zeros are of taxa or genes, of which there are more than of samples."""
    numbers, width = np.nan_to_num(sides.numbers), sides.columns.numeric.sum()
    sparse = numbers.min() == 0 and (numbers == 0).mean() > 1 / 3
    coded = 2 < len(np.unique(numbers)) <= LONGEST_SCALE / 2  # as species' traits are
    if sparse and not coded and sides.names and sides.columns.count > 2 * width > 2 * FEWEST_ALIKE:
        return Sign(FAIR, "there are many more rows than columns, with many zeros")
    return None
