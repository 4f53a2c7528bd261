"""A variance-stabilising transform for counts (Anders and Huber, 2010)."""

from dataclasses import dataclass

import numpy as np

from ...base.errors import DataError
from ..stage import Learned, Samples, Stage
from ..step import Step, TableStep
from .logarithm import Log

WELL_COUNTED = 5  # the mean count from which a gene's dispersion is worth estimating
FEWEST_FITTED = 200  # genes; the best counted make up this number if need be
TREND_BAND = (1e-4, 15)  # a gene's dispersion over the trend; those outside do not shape it
LEAST_DISPERSION = 1e-4


@dataclass(frozen=True, eq=False)
class Stabilised(Learned):
    """For counts q whose variance is (1 + extra) q + dispersion q². Large ones end up as log₂ q."""

    cellwise = True
    dispersion: float
    extra: float

    def apply(self, block: np.ndarray, samples: Samples) -> np.ndarray:
        if (block < 0).any():
            raise DataError(f"The value {block.min():g} is not a count.")
        scaled = self.dispersion * block
        roots = np.sqrt(scaled + (1 + self.extra))
        roots += np.sqrt(scaled, out=scaled)
        return 2 * np.log2(roots, out=roots) - self._level

    def invert(self, block: np.ndarray, before: np.ndarray, samples: Samples) -> np.ndarray:
        roots = np.maximum(
            np.exp2(np.minimum(block + self._level, 600) / 2), np.sqrt(1 + self.extra)
        )
        return np.square((roots - (1 + self.extra) / roots) / 2) / self.dispersion

    @property
    def _level(self) -> float:
        return float(np.log2(4 * self.dispersion))

    def sentence(self) -> str:
        return (
            "A variance-stabilising transform for negative binomial counts was applied, with the "
            f"dispersion trend {self.dispersion:.3g} + {round(self.extra, 4):.3g} / mean "
            "fitted to the data."
        )


@dataclass(frozen=True)
class Stabilise(TableStep):
    """Like log₂ for large counts, but without blowing up the noise of small ones."""

    id, title = "vst", "Even variance"

    @property
    def scale_for_gaps(self) -> Step:
        return Log(offset=1)

    def learn(self, stage: Stage) -> Stabilised:
        stage.refuse_negatives("variance-stabilising transform")
        mean, variance = stage.moments()
        least = min(WELL_COUNTED, np.sort(mean)[-FEWEST_FITTED:][0])
        fitted = (mean >= least) & (variance > mean) & (mean > 0)
        mean, dispersions = mean[fitted], (variance - mean)[fitted] / mean[fitted] ** 2
        return Stabilised(*_trend(mean, dispersions))


def _trend(mean: np.ndarray, dispersions: np.ndarray) -> tuple[float, float]:
    """a and b of dispersion = a + b / mean, by a gamma regression that drops wild genes."""
    terms, trend = np.column_stack([np.ones(len(mean)), 1 / mean]), np.array([0.1, 1.0])
    for _ in range(30):
        weighted = terms / (expected := terms @ trend)[:, None]
        ratios = dispersions / expected
        tame = (TREND_BAND[0] < ratios) & (ratios < TREND_BAND[1])
        if tame.sum() < 3:
            break
        found = np.linalg.lstsq(weighted[tame], ratios[tame])[0]
        trend = (trend + np.maximum(found, [LEAST_DISPERSION, 0])) / 2  # damped, or it may swing
    return float(trend[0]), float(trend[1])
