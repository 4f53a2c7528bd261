"""What the preparation did: some samples before and after it, and another preparation's fit."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ..base.errors import Progress
from ..fit.analysis import analyse
from ..fit.result import Result
from ..prepare.presets import PRESETS
from ..prepare.settings import SCALES, Settings
from .steps import evenly
from .variables import correlation

MOST_SAMPLES = 48
QUANTILES = (0.05, 0.25, 0.5, 0.75, 0.95)
NEEDS_LOG_AXIS = 50  # the top whisker over the middle of the boxes


class Excerpt(NamedTuple):
    positions: np.ndarray  # among the analysed samples
    before: np.ndarray  # as read, over the variables that go into the preparation
    after: np.ndarray


def excerpt(result: Result) -> Excerpt:
    positions = evenly(len(result.rows), MOST_SAMPLES)
    before, after = (np.asarray(x[positions], float) for x in (result.inputs, result.prepared))
    return Excerpt(positions, before, after)


def boxes(values: np.ndarray) -> tuple[np.ndarray, bool]:
    """Each sample's quantiles, one sample a column, and whether they are of the logarithms.

    Logarithms, to base 10 and without the zeros, are taken where the boxes would be mere lines.
    """
    positive = values[values > 0]
    logged = len(positive) > 0 and not (values < 0).any()
    logged = logged and bool(
        np.quantile(positive, 0.99) > NEEDS_LOG_AXIS * np.quantile(positive, 0.25)
    )
    if logged:
        values = np.log10(np.where(values > 0, values, np.nan))
    known = (row[np.isfinite(row)] for row in values)
    found = [np.quantile(row, QUANTILES) if len(row) else np.full(5, np.nan) for row in known]
    return np.array(found).T, logged


def refitted(
    result: Result, other: Settings, axes: tuple[int, int], progress: Progress
) -> tuple[Result, list[float]]:
    """The same samples and variables with the other preparation, its axes turned the same way.

    Also gives the correlation of the two fits' scores on each axis that both have.
    """
    own = result.settings
    other = replace(
        other, excluded_samples=own.excluded_samples, excluded_variables=own.excluded_variables
    )
    fit = result.with_flips(())
    if other != result.as_chosen:
        fit = result.remember(
            ("pinned", other), lambda: analyse(result.dataset, other, progress), progress
        )
    _, here, there = np.intersect1d(result.rows, fit.rows, True, return_indices=True)
    shared = [index for index in dict.fromkeys(axes) if index < fit.count]
    found = [
        correlation(result.score(i, progress)[here], fit.score(i, progress)[there]) for i in shared
    ]
    return fit.with_flips([i for i, r in zip(shared, found) if r < 0]), [abs(r) for r in found]


def preparation_in_short(result: Result) -> str:
    preset = PRESETS[result.preset]
    own = [step.title for step in result.preparation.steps if step not in preset.steps]
    named = [preset.title] if result.preset != "none" else []
    return ", ".join([*named, *own, SCALES[result.scale]])
