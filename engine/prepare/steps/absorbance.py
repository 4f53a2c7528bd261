"""From transmittance or reflectance to absorbance."""

from dataclasses import dataclass

import numpy as np

from ..columns import extremes
from ..stage import Learned, Samples, Stage
from ..step import SpectralStep

LARGEST_FRACTION = 2  # noise takes a fraction somewhat past 1, but only a percentage past this
DARKEST = 1e-5  # nothing measurable gets through below this share


@dataclass(frozen=True, eq=False)
class Absorbances(Learned):
    full: float  # the value when nothing is absorbed

    def apply(self, block: np.ndarray, samples: Samples) -> np.ndarray:
        return -np.log10(np.maximum(block / self.full, DARKEST))

    def invert(self, block: np.ndarray, before: np.ndarray, samples: Samples) -> np.ndarray:
        return self.full * 10 ** -np.maximum(block, -300)

    def sentence(self) -> str:
        share = "T" if self.full == 1 else f"T / {self.full:g}"
        return (
            f"Transmittance T was turned into absorbance, −log₁₀({share}), "
            f"up to {-np.log10(DARKEST):g}."
        )


@dataclass(frozen=True)
class Absorbance(SpectralStep):
    """Absorbance, unlike transmittance or reflectance, is proportional to concentration."""

    id, title = "absorbance", "To absorbance"
    outlasts_presets = True

    def learn(self, stage: Stage) -> Absorbances:
        highest = np.fmax.reduce(extremes(stage.x, stage.progress)[1])
        return Absorbances(100.0 if highest > LARGEST_FRACTION else 1.0)
