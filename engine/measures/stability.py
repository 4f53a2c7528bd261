"""How sure are the axes? Bootstrap intervals, and components too close to tell apart."""

from typing import NamedTuple

import numpy as np

from ..base.blocks import spread_out
from ..base.errors import DataError, Progress, quietly
from ..fit.result import Result
from .resampling import MOST_CELLS, Cloud, cost_of_a_fit, held_out_scores
from .rotation import Rotated

MOST_COMPONENTS, FEWEST_SAMPLES, MOST_SAMPLES = 10, 8, 20_000
FEWEST_REPEATS, MOST_REPEATS = 50, 200
WORK = 4e11  # multiplications, for all repeats together
SHRUNKEN = 0.9  # of the fitted scores
NORMAL_95 = 1.959963984540054
EQUAL_EIGENVALUES = -2 * np.log(0.05)  # χ² with two degrees of freedom, at 95%
METHOD = (
    "95% intervals are ± 1.96 standard errors from bootstrap resamples of the samples, each "
    "centred and scaled anew."
)


class Estimates(NamedTuple):
    values: np.ndarray
    low: np.ndarray
    high: np.ndarray


class Intervals(NamedTuple):
    shares: Estimates
    loadings: Estimates  # components × variables
    repeats: int


def intervals(result: Result, k: int, progress: Progress = quietly) -> Intervals:
    """For the unrotated components."""
    result, count = result.unrotated, min(k, MOST_COMPONENTS)
    share_errors, loading_errors, repeats = result.remember(
        ("bootstrap", count), lambda: _standard_errors(result, count, progress), progress
    )

    def around(values: np.ndarray, errors: np.ndarray, lowest: float) -> Estimates:
        low, high = (values + side * NORMAL_95 * errors for side in (-1, 1))
        return Estimates(values, low.clip(lowest), high.clip(max=1))

    return Intervals(
        around(result.ratios[:count], share_errors, 0),
        around(result.loadings(slice(count)), loading_errors, -1),
        repeats,
    )


def _standard_errors(
    result: Result, count: int, progress: Progress
) -> tuple[np.ndarray, np.ndarray, int]:
    n, p = result.prepared.shape
    if n < FEWEST_SAMPLES:
        raise DataError(f"Bootstrap intervals need at least {FEWEST_SAMPLES} samples.")
    size = min(n, MOST_SAMPLES)
    repeats = min(int(WORK / cost_of_a_fit(size, p)), MOST_REPEATS)
    if repeats < FEWEST_REPEATS or size * p > MOST_CELLS:
        raise DataError(
            f"{n:,} × {p:,} values are too many to fit {FEWEST_REPEATS} times for intervals."
        )
    cloud = Cloud(result.standardised(spread_out(n, size)), result.scale)
    own, random = result.model.components[:count], np.random.default_rng(0)
    shares, sums, squares = [], np.zeros_like(own), np.zeros_like(own)
    resamples = (random.integers(size, size=size) for _ in range(repeats))
    for done, fit in enumerate(cloud.fits(resamples, count)):
        progress("Bootstrapping", done / repeats)
        shares.append(fit.variances / (fit.total or 1))
        # Only signs are matched: components that swap or mix are not sure, and must not look it.
        vectors = fit.basis.T * np.where((fit.basis.T * own).sum(axis=1) < 0, -1, 1)[:, None]
        sums += vectors
        squares += np.square(vectors)
    variances = (squares - sums**2 / repeats).clip(0) / (repeats - 1)
    for_all = np.sqrt(size / n)
    return np.std(shares, axis=0, ddof=1) * for_all, np.sqrt(variances) * for_all, repeats


def too_close(result: Result, plotted: tuple[int, int]) -> list[int]:
    """Components that cannot be told from the next (Anderson, 1963), if either one is plotted."""
    close: list[int] = []
    if isinstance(result, Rotated):  # mixing close components is what a rotation is for
        return close
    for index in sorted({first for axis in plotted for first in (axis - 1, axis)}):
        if 0 <= index < result.count - 1:
            a, b = result.ratios[index : index + 2]
            if (len(result.rows) - 1) * np.log((a + b) ** 2 / (4 * a * b)) < EQUAL_EIGENVALUES:
                close.append(index)
    return close


def shrunken_scores(
    result: Result, plotted: tuple[int, int], progress: Progress
) -> np.ndarray | None:
    """The plotted scores as they would be for new samples, if those lie nearer the centre.

    Among many variables a component leans towards the very samples that it was fitted to.
    """
    axes, count = list(plotted), max(plotted) + 1
    if isinstance(result, Rotated):
        count = max(count, result.k)
    if axes[0] == axes[1] or (held := held_out_scores(result.unrotated, count, progress)) is None:
        return None
    held = (
        result.turned(held, progress)
        if isinstance(result, Rotated)
        else held * result.signs[:count]
    )
    shrunken = held[:, axes].std(axis=0, ddof=1) < SHRUNKEN * result.deviations[axes]
    return held[:, axes].T.copy() if shrunken.any() else None
