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


def stretch(tips: np.ndarray, spans: list[tuple[float, float]]) -> float:
    """A round factor that makes the arrows about as long as the cloud is wide."""
    reaches = np.abs(spans).max(axis=1) / np.abs(tips).max(axis=0)
    return float(f"{REACH * reaches.min():.2g}")
