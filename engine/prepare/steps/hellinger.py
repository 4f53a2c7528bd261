"""The Hellinger transform (Legendre and Gallagher, 2001)."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..stage import Learned, Samples, Stage
from ..step import Step
from .normalise import Normalise, Normalised
from .square_root import Sqrt

SHARES = Normalised("total")


@dataclass(frozen=True)
class Hellinger(Step, Learned):
    """For species abundances: sites are not made alike by the species that both lack."""

    id, title = "hellinger", "Hellinger"

    @property
    def scale_for_gaps(self) -> Step:
        return Sqrt()

    def learn(self, stage: Stage) -> Self:
        stage.refuse_negatives("Hellinger transform")
        Normalise("total").learn(stage)  # refuses empty samples by name
        return self

    def apply(self, block: np.ndarray, samples: Samples) -> np.ndarray:
        return Sqrt().apply(SHARES.apply(block, samples), samples)

    def invert(self, block: np.ndarray, before: np.ndarray, samples: Samples) -> np.ndarray:
        return SHARES.invert(Sqrt().invert(block, before, samples), before, samples)

    def sentence(self) -> str:
        return (
            "Each value was divided by its sample's total, and the square root taken "
            "(Hellinger transform)."
        )
