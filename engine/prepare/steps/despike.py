"""Removing the spikes that cosmic rays leave in spectra."""

from dataclasses import dataclass

import numpy as np

from ...base.errors import DataError
from ..stage import Learned, Samples, Stage
from ..step import SpectralStep, parameter

WINDOW = 7  # points, so spikes up to three wide stand out from the running median
USUAL_QUANTILE = 0.75  # a peak that a quarter of the spectra have is a band, however sharp
BEYOND_USUAL = 4


def _running_median(block: np.ndarray, edges: np.ndarray) -> np.ndarray:
    from scipy.ndimage import median_filter  # slow to import

    half, smooth = WINDOW // 2, np.empty_like(block)
    for start, stop in edges:
        # As one long line, for which SciPy has a far quicker method.
        padded = np.pad(block[:, start:stop], ((0, 0), (half, half)), "reflect")
        medians = median_filter(padded.ravel(), WINDOW).reshape(padded.shape)
        smooth[:, start:stop] = medians[:, half:-half]
    return smooth


@dataclass(frozen=True, eq=False)
class Despiked(Learned):
    keeps_units = True
    threshold: float
    edges: np.ndarray  # the start and stop of each stretch of the axis
    usual: np.ndarray  # how far each point usually rises above its neighbours

    @property
    def effect(self) -> str:
        return "without spikes"

    def apply(self, block: np.ndarray, samples: Samples) -> np.ndarray:
        smooth = _running_median(block, self.edges)
        rise = block - smooth
        # From the median step between neighbours, as if the noise were normal.
        noise = 1.048 * np.median(np.abs(np.diff(block, axis=1)), axis=1, keepdims=True)
        spikes = rise > self.threshold * noise + BEYOND_USUAL * self.usual
        return np.where(spikes, smooth, block)

    def invert(self, block: np.ndarray, before: np.ndarray, samples: Samples) -> np.ndarray:
        return block

    def sentence(self) -> str:
        return (
            f"Spikes were replaced by the {WINDOW}-point running median, where they rose above it "
            f"by {self.threshold:g} times the noise plus {BEYOND_USUAL} times the upper quartile "
            "of all spectra's rises at that point."
        )


@dataclass(frozen=True)
class Despike(SpectralStep):
    """Remove narrow spikes that single spectra have, such as cosmic rays in Raman spectra."""

    id, title = "despike", "Remove spikes"
    threshold: float = parameter(8, "Height", "In multiples of the spectrum's noise", least=1)

    def learn(self, stage: Stage) -> Despiked:
        if stage.shape[1] < WINDOW:
            raise DataError(f"Spikes can only be found in spectra of {WINDOW} points or more.")
        some, edges = stage.excerpt()[0], np.array([(run.start, run.stop) for run in stage.runs])
        rises = some - _running_median(some, edges)
        usual = np.quantile(rises, USUAL_QUANTILE, axis=0, method="lower")
        return Despiked(self.threshold, edges, usual.clip(0))
