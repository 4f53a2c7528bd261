"""A fitted PCA, as plain arrays."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np


class Moments(NamedTuple):
    mean: np.ndarray
    weights: np.ndarray
    variances: np.ndarray  # after weighting


@dataclass(frozen=True, eq=False)
class Model:
    mean: np.ndarray
    weights: np.ndarray  # one over each variable's divisor; 0 for a constant variable
    variances: np.ndarray  # of each variable, after weighting
    eigenvalues: np.ndarray
    components: np.ndarray  # unit eigenvectors, one a row
    solver: str
    complete: bool  # whether these are all the components that have any variance
    scores: np.ndarray | None = None  # of the fitted samples, where the solver had them anyway
    squares: np.ndarray | None = None  # likewise their squared distances from the centre
    early: bool = False  # it has only the first few, for a first picture, and more are to come

    @property
    def total_variance(self) -> float:
        return float(self.variances.sum())

    @property
    def divisors(self) -> np.ndarray:
        return np.divide(1, self.weights, out=np.ones_like(self.weights), where=self.weights > 0)

    def standardise(self, prepared: np.ndarray) -> np.ndarray:
        centred = np.subtract(prepared, self.mean, dtype=np.float64)
        centred *= self.weights
        return centred

    def unstandardise(self, standardised: np.ndarray) -> np.ndarray:
        return standardised * self.divisors + self.mean


def near_origin(mean: np.ndarray, weights: np.ndarray, variances: np.ndarray) -> bool:
    """Whether centring after a product, which saves a pass, costs no more than three digits."""
    return bool(np.square(mean * weights).sum() <= 1e6 * variances.sum())
