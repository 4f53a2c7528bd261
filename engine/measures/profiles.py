"""Samples in standard deviations of the prepared variables, so that any units share one axis."""

import numpy as np

from ..fit.result import Result


def _in_deviations(result: Result, standardised: np.ndarray) -> np.ndarray:
    deviations = np.sqrt(result.model.variances)
    return np.divide(standardised, deviations, out=np.zeros(len(deviations)), where=deviations > 0)


def of_scores(result: Result, scores: dict[int, float]) -> np.ndarray:
    """The sample that has these scores and is average in every other way."""
    return _in_deviations(result, np.array([*scores.values()]) @ result.loadings(list(scores)))


def of_sample(result: Result, position: int, k: int) -> tuple[np.ndarray, np.ndarray]:
    """As it is, and as k components rebuild it."""
    sample, vectors = result.standardised([position])[0], result.model.components[:k]
    return _in_deviations(result, sample), _in_deviations(result, vectors @ sample @ vectors)
