"""The standard normal variate (Barnes, Dhanoa and Lister, 1989)."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ..stage import Learned, Samples, Stage
from ..step import Step


@dataclass(frozen=True)
class Snv(Step, Learned):
    """Give every spectrum the same level and spread, which removes differences in scattering."""

    id, title = "snv", "SNV"

    def learn(self, stage: Stage) -> Self:
        return self

    def apply(self, block: np.ndarray, samples: Samples) -> np.ndarray:
        centre, spread = _centre_and_spread(block)
        return (block - centre) / spread

    def invert(self, block: np.ndarray, before: np.ndarray, samples: Samples) -> np.ndarray:
        centre, spread = _centre_and_spread(before)
        return block * spread + centre

    def sentence(self) -> str:
        return "Each sample was centred and divided by its own standard deviation (SNV)."


def _centre_and_spread(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    centre = rows.mean(axis=1, keepdims=True)
    squares = np.square(rows - centre).sum(axis=1, keepdims=True)
    spread = np.sqrt(squares / max(rows.shape[1] - 1, 1))
    return centre, np.where(spread > 1e-14 * np.abs(centre), spread, 1)  # a flat sample stays flat
