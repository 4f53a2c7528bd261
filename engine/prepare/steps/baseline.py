"""Baseline correction by asymmetric least squares (Eilers and Boelens, 2005) on a spline."""

from dataclasses import dataclass

import numpy as np

from ..stage import Learned, Samples, Stage
from ..step import SpectralStep, parameter

ABOVE = 0.01  # the weight of a point above the baseline, where one below it has 1
ROUNDS = 8
POINTS_A_PIECE = 12  # at least, or the baseline would follow the bands
RIDGE = 1e-9


def _splines(axis: np.ndarray, pieces: int) -> np.ndarray:
    """Cubic B-splines on even pieces of the axis: points × (pieces + 3)."""
    places = (axis - axis.min()) / (np.ptp(axis) or 1) * pieces
    distance = np.abs(places[:, None] - np.arange(-1, pieces + 2))
    return ((2 - distance).clip(0) ** 3 - 4 * (1 - distance).clip(0) ** 3) / 6


def _baselines(spectra: np.ndarray, splines: np.ndarray) -> np.ndarray:
    """All spectra at once: their normal equations are one matrix product."""
    count = splines.shape[1]
    first, second = np.nonzero(np.abs(np.subtract.outer(range(count), range(count))) <= 3)
    products, weights = splines[:, first] * splines[:, second], np.ones_like(spectra)
    level = spectra.mean(axis=1, keepdims=True)
    spectra, normal = spectra - level, np.zeros((len(spectra), count, count))
    for _ in range(ROUNDS):
        normal[:, first, second] = weights @ products + RIDGE * (first == second)
        amounts = np.linalg.solve(normal, ((weights * spectra) @ splines)[..., None])[..., 0]
        fitted = amounts @ splines.T
        weights = np.where(spectra > fitted, ABOVE, 1.0)
    return fitted + level


@dataclass(frozen=True, eq=False)
class BaselineRemoved(Learned):
    pieces: int
    axis: np.ndarray
    edges: np.ndarray  # the start and stop of each stretch of the axis

    def _under(self, block: np.ndarray) -> np.ndarray:
        found = np.empty_like(block)
        for start, stop in self.edges:
            axis = self.axis[start:stop]
            share = np.ptp(axis) / (np.ptp(self.axis) or 1)
            pieces = min(round(self.pieces * share), len(axis) // POINTS_A_PIECE)
            found[:, start:stop] = _baselines(block[:, start:stop], _splines(axis, max(pieces, 1)))
        return found

    def apply(self, block: np.ndarray, samples: Samples) -> np.ndarray:
        return block - self._under(block)

    def invert(self, block: np.ndarray, before: np.ndarray, samples: Samples) -> np.ndarray:
        return block + self._under(before)

    def sentence(self) -> str:
        apart = ", to each stretch of the axis by itself" if len(self.edges) > 1 else ""
        curve = f"spline of up to {self.pieces} even pieces" if self.pieces > 1 else "polynomial"
        return (
            f"A baseline was subtracted from each spectrum: a cubic {curve}, fitted by asymmetric "
            f"least squares (weight {ABOVE:g} above it, {ROUNDS} rounds){apart}."
        )


@dataclass(frozen=True)
class Baseline(SpectralStep):
    """Subtract the broad background under the bands, such as fluorescence."""

    id, title = "baseline", "Baseline"
    pieces: int = parameter(
        10, "Flexibility", "Pieces of the curve. More follow narrower humps", least=1, most=60
    )

    def learn(self, stage: Stage) -> BaselineRemoved:
        edges = np.array([(run.start, run.stop) for run in stage.runs])
        return BaselineRemoved(self.pieces, stage.axis, edges)
