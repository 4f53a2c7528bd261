"""Multiplicative scatter correction (Geladi, MacDougall and Martens, 1985)."""

from dataclasses import dataclass

import numpy as np

from ...base.errors import DataError
from ..stage import Learned, Samples, Stage
from ..step import SpectralStep


@dataclass(frozen=True, eq=False)
class ScatterCorrected(Learned):
    reference: np.ndarray  # the mean spectrum

    def _lines(self, block: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The intercept and slope of each spectrum against the reference."""
        shape = self.reference - self.reference.mean()
        slope = (block @ shape / (shape @ shape))[:, None]
        intercept = block.mean(axis=1, keepdims=True) - slope * self.reference.mean()
        return intercept, np.where(np.ptp(block, axis=1, keepdims=True) > 0, slope, 1)

    def apply(self, block: np.ndarray, samples: Samples) -> np.ndarray:
        intercept, slope = self._lines(block)
        return (block - intercept) / slope

    def invert(self, block: np.ndarray, before: np.ndarray, samples: Samples) -> np.ndarray:
        intercept, slope = self._lines(before)
        return block * slope + intercept

    def sentence(self) -> str:
        return (
            "Each spectrum x was regressed on the mean spectrum m, as x = a + b m, and replaced "
            "by (x − a) / b (multiplicative scatter correction)."
        )


@dataclass(frozen=True)
class Msc(SpectralStep):
    """Remove differences in scattering by fitting each spectrum to the mean one."""

    id, title = "msc", "Scatter (MSC)"

    def learn(self, stage: Stage) -> ScatterCorrected:
        mean = stage.moments()[0]
        if not np.ptp(mean):
            raise DataError("The mean spectrum is flat, so there is nothing to correct towards.")
        return ScatterCorrected(mean)
