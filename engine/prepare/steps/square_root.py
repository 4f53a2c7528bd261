"""Square roots."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ...base.errors import DataError
from ..stage import Learned, Samples, Stage
from ..step import Step


@dataclass(frozen=True)
class Sqrt(Step, Learned):
    """A milder transform than the logarithm, for counts."""

    id, title = "sqrt", "Square root"
    cellwise = True

    @property
    def scale_for_gaps(self) -> Step:
        return self

    def learn(self, stage: Stage) -> Self:
        stage.refuse_negatives("square root")
        return self

    def apply(self, block: np.ndarray, samples: Samples) -> np.ndarray:
        if (block < 0).any():
            raise DataError(f"The value {np.nanmin(block):g} has no square root.")
        return np.sqrt(block)

    def invert(self, block: np.ndarray, before: np.ndarray, samples: Samples) -> np.ndarray:
        return np.square(np.maximum(block, 0))

    def sentence(self) -> str:
        return "Square roots were taken."
