"""The centred log-ratio transform (Aitchison, 1982)."""

from dataclasses import dataclass

import numpy as np

from ..stage import Learned, Samples, Stage
from ..step import Step
from .logarithm import Log, Logarithms, offset_parameter

LN_2 = float(np.log(2))


@dataclass(frozen=True, eq=False)
class LogRatios(Learned):
    logs: Logarithms  # to base 2

    def apply(self, block: np.ndarray, samples: Samples) -> np.ndarray:
        logs = self.logs.apply(block, samples)
        return (logs - logs.mean(axis=1, keepdims=True)) * LN_2

    def invert(self, block: np.ndarray, before: np.ndarray, samples: Samples) -> np.ndarray:
        middle = self.logs.apply(before, samples).mean(axis=1, keepdims=True)
        return self.logs.invert(block / LN_2 + middle, before, samples)

    def sentence(self) -> str:
        added = f" after adding {self.logs.offset:g}" if self.logs.offset else ""
        return (
            f"Natural logarithms were taken{added}, and each sample's mean subtracted "
            "(centred log-ratio)."
        )

    @property
    def refuses_zeros(self) -> bool:
        return self.logs.refuses_zeros


@dataclass(frozen=True)
class Clr(Step):
    """For compositions, whose parts add up to a whole, so that only their ratios count."""

    id, title = "clr", "Centred log-ratio"
    offset: float | None = offset_parameter()

    def learn(self, stage: Stage) -> LogRatios:
        stage.refuse_negatives("log-ratio")
        return LogRatios(Log("2", self.offset).learn(stage))

    @property
    def scale_for_gaps(self) -> Step:
        return Log("2", self.offset)
