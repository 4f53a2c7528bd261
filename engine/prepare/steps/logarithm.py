"""Logarithms, with an offset for zeros."""

from dataclasses import dataclass, replace

import numpy as np

from ...base.blocks import each_block, spans
from ...base.errors import DataError
from ...base.sparse import Sparse
from ..stage import DOING, Learned, Samples, Stage
from ..step import Step, Unsuited, parameter

LOGARITHMS = {"2": np.log2, "10": np.log10}
MOST_STRAYS = 3
STRAY_FACTOR = 1000  # a value this far below the next is a rounding residue, not a measurement


@dataclass(frozen=True, eq=False)
class Logarithms(Learned):
    cellwise = True
    base: str
    offset: float

    def apply(self, block: np.ndarray, samples: Samples) -> np.ndarray:
        shifted = block + self.offset
        if (shifted <= 0).any():
            raise DataError(
                f"The value {np.nanmin(block):g} has no logarithm. Choose no transform, or a "
                "logarithm with an offset that makes every value positive."
            )
        return LOGARITHMS[self.base](shifted, out=shifted)

    def invert(self, block: np.ndarray, before: np.ndarray, samples: Samples) -> np.ndarray:
        return float(self.base) ** np.minimum(block, 300) - self.offset

    def sentence(self) -> str:
        added = f" after adding {self.offset:g}" if self.offset else ""
        return f"Logarithms to base {self.base} were taken{added}."

    @property
    def refuses_zeros(self) -> bool:
        return self.offset <= 0


def offset_parameter() -> float | None:
    return parameter(
        None,
        "Offset",
        "Added before the logarithm. Leave it empty to have zeros dealt with for you.",
    )


@dataclass(frozen=True)
class Log(Step):
    """For values that span orders of magnitude."""

    id, title = "log", "Logarithm"
    base: str = parameter("2", "Base", "Of the logarithm", choices={"2": "2", "10": "10"})
    offset: float | None = offset_parameter()

    @property
    def scale_for_gaps(self) -> Step:
        return self

    def learn(self, stage: Stage) -> Logarithms:
        if self.offset is not None:
            return Logarithms(self.base, self.offset)
        lowest, names = stage.negative()
        if names:
            shift = float(f"{np.ceil(1 - lowest):.12g}")
            raise Unsuited(
                f"Negative values have no logarithm, and there are some in {names}. The data may "
                "already be on a log scale; if not, exclude these variables or give the logarithm "
                "an offset.",
                f"Add {shift:g} first",
                self,
                replace(self, offset=shift),
            )
        if lowest > 0 or not stage.zeros_reach_it:
            return Logarithms(self.base, 0.0)
        return Logarithms(self.base, offset_for_zeros(stage))


def offset_for_zeros(stage: Stage) -> float:
    """1 for whole numbers, and otherwise half the smallest positive value."""
    x = stage.readings

    def survey(rows: slice) -> tuple[int, np.ndarray]:
        block = np.asarray(x.part(rows).data if isinstance(x, Sparse) else x[rows], float)
        positive = block[block > 0]
        few = min(MOST_STRAYS + 1, len(positive))
        smallest = np.partition(positive, few - 1)[:few] if few else positive
        return int((positive > np.floor(positive)).sum()), smallest

    fractions, smallest = zip(*each_block(survey, spans(*x.shape), stage.progress, DOING))
    lowest = np.sort(np.concatenate(smallest))[: MOST_STRAYS + 1]
    jumps = np.flatnonzero(lowest[1:] > STRAY_FACTOR * lowest[:-1])
    strays = int(jumps[-1]) + 1 if len(jumps) else 0
    if sum(fractions) <= np.count_nonzero(lowest[:strays] % 1):
        return 1.0
    return float(lowest[strays]) / 2
