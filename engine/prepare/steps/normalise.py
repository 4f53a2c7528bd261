"""Dividing each sample by a measure of its overall size."""

from dataclasses import dataclass, replace

import numpy as np

from ...base.blocks import Matrix, each_block, spans, sparse_spans
from ...base.errors import DataError, Progress
from ...base.phrases import counted
from ...base.sparse import Sparse
from ..stage import DOING, Learned, Samples, Stage
from ..step import Step, parameter

SIZES = {
    "total": "Total",
    "median": "Median",
    "quotient": "Probabilistic quotient",
    "ratios": "Median of ratios (counts)",
    "length": "Vector length",
}
# Variables without a zero, as a number and as a share, for a median of ratios to mean anything.
FEWEST_SHARED, LEAST_SHARED = 20, 0.05


@dataclass(frozen=True, eq=False)
class Normalised(Learned):
    by: str
    level: float = 1.0  # the size that every sample is brought to
    reference: np.ndarray | None = None  # the typical sample; NaN for a variable that is not used
    columns: np.ndarray | None = None  # where to look up which cells were really measured

    @property
    def keeps_units(self) -> bool:
        return self.by != "length"

    def sizes(self, block: np.ndarray, samples: Samples) -> np.ndarray:
        if self.by == "total":
            return block.sum(axis=1, keepdims=True)
        if self.by == "length":
            return np.sqrt(np.square(block).sum(axis=1, keepdims=True))
        if self.reference is None:
            return np.median(block, axis=1, keepdims=True)
        ratios = _measured(block, samples, self.columns) / self.reference
        return np.exp(known_medians(np.log(ratios), axis=1))[:, None]

    def apply(self, block: np.ndarray, samples: Samples) -> np.ndarray:
        sizes = self.sizes(block, samples)
        if self.by == "length":
            sizes[sizes == 0] = 1
        return block * (self.level / sizes)

    def all_sizes(self, x: Matrix, samples: Samples, progress: Progress) -> np.ndarray:
        if isinstance(x, Sparse) and self._skips_zeros(x):
            parts = each_block(x.row_totals, sparse_spans(x), progress, DOING)
            return np.concatenate([*parts])

        def measure(rows: slice) -> np.ndarray:
            return self.sizes(np.asarray(x[rows], float), samples.part(rows))[:, 0]

        return np.concatenate([*each_block(measure, spans(*x.shape), progress, DOING)])

    def _skips_zeros(self, x: Sparse) -> bool:
        return self.by == "total" and x.is_as_stored

    def applied_to_sparse(self, x: Sparse, samples: Samples, progress: Progress) -> Sparse | None:
        if not self._skips_zeros(x):
            return None
        return replace(x, factors=self.level / self.all_sizes(x, samples, progress))

    def invert(self, block: np.ndarray, before: np.ndarray, samples: Samples) -> np.ndarray:
        return block * self.sizes(before, samples) / self.level

    def sentence(self) -> str:
        if self.reference is None:
            size = "vector length" if self.by == "length" else self.by
            return f"Each sample was scaled to a {size} of {self.level:.6g}."
        if self.by == "quotient":
            return (
                "Each sample was divided by the median ratio of its measured values to the "
                "variables' medians (probabilistic quotient normalisation)."
            )
        used = counted(int(np.isfinite(self.reference).sum()), "variable")
        return (
            "Each sample was divided by its size factor: the median of its ratios to the "
            f"geometric means, over the {used} without a zero."
        )


@dataclass(frozen=True)
class Normalise(Step):
    """Remove differences in the overall size of samples, such as dilution or sequencing depth."""

    id, title = "normalise", "Normalise"
    by: str = parameter("total", "By", "The measure of a sample's size", choices=SIZES)

    def learn(self, stage: Stage) -> Normalised:
        learned = self._reference(stage)
        if self.by == "length":  # a sample of zeros has none, and stays as it is
            return learned
        sizes = learned.all_sizes(stage.x, stage.samples, stage.progress)
        if (unusable := ~(sizes > 0)).any():
            raise DataError(
                f"The {SIZES[learned.by].lower()} is zero or negative in "
                f"{stage.samples.named(unusable)}, so it cannot be divided by. Exclude these "
                "samples or choose another normalisation."
            )
        return Normalised(learned.by, float(sizes.mean())) if learned.reference is None else learned

    def _reference(self, stage: Stage) -> Normalised:
        if self.by == "quotient":
            columns = stage.variables.columns
            return Normalised(
                self.by, 1, known_medians(_measured(*stage.excerpt(), columns), 0), columns
            )
        if self.by != "ratios":
            return Normalised(self.by)
        p = stage.shape[1]
        reference, fewest = np.full(p, np.nan), min(max(FEWEST_SHARED, LEAST_SHARED * p), p)
        candidates = np.flatnonzero((stage.excerpt()[0] > 0).all(axis=0))
        if len(candidates) >= fewest:

            def logs(block: np.ndarray, _: slice) -> np.ndarray:
                some = block[:, candidates]
                return np.log(np.where(some > 0, some, np.nan)).sum(axis=0)

            reference[candidates] = np.exp(np.asarray(sum(stage.each(logs))) / stage.shape[0])
        if np.isfinite(reference).sum() < fewest:
            return Normalised("total")  # as in single cells, where nearly every gene has zeros
        return Normalised(self.by, 1, reference)


def _measured(block: np.ndarray, samples: Samples, columns: np.ndarray | None) -> np.ndarray:
    """With NaN for what is not positive and, given the columns, for what was filled in."""
    usable = block > 0
    if columns is not None and samples.rows is not None:
        usable &= samples.dataset.values[np.ix_(samples.rows, columns)] > 0
    return np.where(usable, block, np.nan)


def known_medians(values: np.ndarray, axis: int) -> np.ndarray:
    """As `nanmedian`, but quick for many short lines, and quiet about empty ones."""
    ordered, count = np.sort(values, axis), np.isfinite(values).sum(axis, keepdims=True)
    lower, upper = (np.take_along_axis(ordered, i, axis) for i in ((count - 1) // 2, count // 2))
    return ((lower + upper) / 2).squeeze(axis)
