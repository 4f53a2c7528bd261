"""The ways of sharing the components' spread between the samples and the arrows."""

from typing import Literal

import numpy as np

from ..fit.result import Result

Scaling = Literal["samples", "variables", "symmetric"]
POWERS: dict[Scaling, float] = {"samples": 0, "variables": 1, "symmetric": 0.5}
REACH = 0.85  # of the cloud, by the longest arrow


def spreads(result: Result, axes: tuple[int, int], scaling: Scaling) -> np.ndarray:
    """Scores are divided by these and loadings multiplied, so their products stay the same."""
    return result.deviations[list(axes)] ** POWERS[scaling]


def supplementary_tips(
    result: Result, axes: tuple[int, int], correlations: np.ndarray
) -> np.ndarray:
    """The loadings that they would have if they varied as much as the most variable in the fit.

    They are shortened together if they would reach beyond the longest real loadings.
    """
    tips = correlations * np.sqrt(result.model.variances.max()) / result.deviations[list(axes)]
    longest = np.linalg.norm(result.loadings(list(axes)), axis=0).max()
    return tips / max(np.linalg.norm(tips, axis=1).max() / longest, 1)


def stretch(tips: np.ndarray, spans: list[tuple[float, float]]) -> float:
    """A round factor that makes the arrows about as long as the cloud is wide."""
    reaches = np.abs(spans).max(axis=1) / np.abs(tips).max(axis=0)
    return float(f"{REACH * reaches.min():.2g}")
