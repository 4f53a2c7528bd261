"""Filling the gaps, which comes before the steps and in the file's own units."""

from dataclasses import dataclass, replace

import numpy as np

from ..base import memory
from ..base.blocks import spread_out
from ..base.phrases import counted
from ..data.dataset import Censored
from .censoring import Limits, mean_within
from .columns import extremes
from .imputation import Filler, learn_filler
from .stage import Learned, Samples, Stage
from .steps.logarithm import Logarithms
from .steps.square_root import Sqrt

MOST_CELLS_TO_LEARN_FROM = 20_000_000
CENSORED_ROUNDS = 8
LEAST_SPREAD = 0.1  # of a variable's own; the model never predicts a censored cell better


@dataclass(frozen=True, eq=False)
class Estimated(Learned):
    """Gaps are predicted from the sample's other cells, and censored ones kept within limits."""

    keeps_units = True
    filler: Filler
    scale: Logarithms | Sqrt | None = None  # on which the filler works
    limits: Limits | None = None
    spread: np.ndarray | None = None  # of each variable about its prediction, on that scale

    def apply(self, block: np.ndarray, samples: Samples) -> np.ndarray:
        gappy = np.flatnonzero(np.isnan(block).any(axis=1))
        if not len(gappy):
            return block
        some, samples, block = block[gappy], samples.part(gappy), block.copy()
        estimates = self.estimates(self.scaled(some, samples), samples)
        if self.scale:
            estimates = self.scale.invert(estimates, some, samples)
            # The offset of a logarithm must not bring in negative values where there are none.
            estimates = np.maximum(estimates, np.fmin(np.fmin.reduce(some, 1), 0)[:, None])
        block[gappy] = np.where(np.isnan(some), estimates, some)
        return block

    def scaled(self, values: np.ndarray, samples: Samples) -> np.ndarray:
        return self.scale.apply(values, samples) if self.scale else values

    def bounds(self, samples: Samples) -> tuple[Censored, np.ndarray, np.ndarray]:
        """On the filler's scale."""
        assert self.limits
        cells, low, high = self.limits.bounds(samples)
        if self.scale:  # which does not reach down for ever
            least = -self.scale.offset if isinstance(self.scale, Logarithms) else 0
            high = self.scaled(np.maximum(high, np.nextafter(least, 1)), samples)
            low = self.scaled(np.maximum(low, np.nextafter(least, 1)), samples)
        return cells, low, high

    def estimates(self, values: np.ndarray, samples: Samples) -> np.ndarray:
        estimates = self.filler.estimates(values)
        if self.spread is None:
            return estimates
        cells, low, high = self.bounds(samples)
        at, values = (cells.rows, cells.columns), values.copy()
        # That a cell is low also tells about the sample's other cells, so this is repeated.
        for _ in range(CENSORED_ROUNDS if len(low) else 0):
            values[at] = mean_within(estimates[at], self.spread[cells.columns], low, high)
            estimates = self.filler.estimates(values)
        estimates[at] = values[at]
        return estimates

    def describe(self, filled: int, censored: int) -> list[str]:
        how = "with each variable's mean"
        if rank := self.filler.rank:
            how = f"by regularised iterative PCA ({counted(rank, 'component')}, cross-validated)"
        said = []
        if gaps := filled - censored:
            said.append(
                f"{counted(gaps, 'missing cell was', 'missing cells were')} filled in {how}."
            )
        if censored:
            said.append(
                f"{counted(censored, 'cell')} beyond a detection limit got the mean of a normal "
                f"distribution cut off at that limit, about a prediction made {how}. An unstated "
                "limit was taken to be the variable's most extreme measurement."
            )
        return said


def learn_estimates(
    stage: Stage, scale: Logarithms | Sqrt | None, by_pca: bool, standardise: bool, censored: bool
) -> Estimated:
    """`censored` says whether it will have to fill censored cells."""
    n, p = stage.shape
    rows = spread_out(n, max(MOST_CELLS_TO_LEARN_FROM // p, 100))
    memory.require(48 * len(rows) * p, "Filling in missing values", "Drop such samples instead.")
    samples, values = stage.samples.part(rows), np.array(stage.source[rows], float)
    values = scale.apply(values, samples) if scale else values
    if not censored:
        return Estimated(learn_filler(values, by_pca, standardise, stage.progress), scale)
    limits = Limits(stage.variables.columns, *extremes(stage.source, stage.progress))
    found = Estimated(learn_filler(values, False, True, stage.progress), scale, limits)
    cells, low, high = found.bounds(samples)
    at, measured, completed = (cells.rows, cells.columns), ~np.isnan(values), values.copy()
    completed[at] = np.where(cells.above, low, high)
    # First with every censored cell at its limit, and then again with what that suggests.
    for _ in range(2 if len(low) else 1):
        filler = learn_filler(completed, by_pca, True, stage.progress)
        errors = np.where(measured, completed - filler.estimates(completed), 0)
        spread = np.sqrt(np.square(errors).sum(axis=0) / np.maximum(measured.sum(axis=0), 1))
        found = replace(
            found, filler=filler, spread=np.maximum(spread, LEAST_SPREAD * filler.scale)
        )
        completed[at] = found.estimates(values, samples)[at]
    return found
