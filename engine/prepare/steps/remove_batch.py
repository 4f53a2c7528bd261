"""Subtracting batch effects by least squares, as limma's removeBatchEffect does."""

import re
from dataclasses import dataclass
from typing import Self, cast

import numpy as np

from ...base.blocks import spread_out
from ...base.errors import DataError
from ...base.phrases import counted
from ...data.dataset import Annotation, Dataset, picked
from ..stage import Learned, Samples, Stage
from ..step import Step, parameter

MOST_LEVELS = 1000
MOST_CANDIDATES, MOST_LEVELS_TRIED, MOST_SAMPLES_TRIED = 30, 100, 2000
TECHNICAL = re.compile(
    r"batch|plate|library|flow.?cell|instrument|operator|(?<![a-z])(run|lane|lot|chip)(?![a-z])",
    re.I,
)


@dataclass(frozen=True, eq=False)
class BatchRemoved(Learned):
    by: str
    keep: str | None
    levels: tuple[str, ...]
    effects: np.ndarray  # batches × variables, and a last row of zeros for an unknown batch

    def apply(self, block: np.ndarray, samples: Samples) -> np.ndarray:
        return block - self.effects[samples.codes(self.by, self.levels)]

    def invert(self, block: np.ndarray, before: np.ndarray, samples: Samples) -> np.ndarray:
        return block + self.effects[samples.codes(self.by, self.levels)]

    def sentence(self) -> str:
        kept = f", in a model that also held {self.keep}" if self.keep else ""
        return (
            f"The effect of {self.by} ({counted(len(self.levels), 'level')}) on each variable was "
            f"estimated by least squares{kept}, and subtracted."
        )

    def caveat(self, samples: Samples) -> str:
        unknown = samples.codes(self.by, self.levels) < 0
        if not unknown.any():
            return ""
        return (
            f"Not corrected, as the model does not know their {self.by}: {samples.named(unknown)}."
        )


@dataclass(frozen=True)
class RemoveBatch(Step):
    """Subtract the differences between batches, while protecting those that you are studying."""

    id, title = "remove-batch", "Remove batch"
    outlasts_presets = True
    by: str = parameter("", "Batch", "The annotation whose effect is removed", among="groups")
    keep: str | None = parameter(None, "Keep", "The one whose effect must stay", among="groups")

    @classmethod
    def offered(cls, dataset: Dataset) -> Self | None:
        if steps := separable_batches(dataset):
            return cast(Self, steps[0])
        # Adding it then says why the class stands in the way.
        names = sorted((a.name for a in _repeating(dataset)), key=lambda own: own == dataset.label)
        if not names:
            return None
        return cls(names[0], None if dataset.label == names[0] else dataset.label)

    def learn(self, stage: Stage) -> BatchRemoved:
        batches = stage.annotation(self.by).as_groups()
        kept = stage.annotation(self.keep) if self.keep else None
        present, member = _indicators(batches, stage.samples)
        if len(present) < 2:
            raise DataError(f"All samples have the same {batches.name}, so it has no effect.")
        # Effects that sum to zero leave the data at the level of the average batch.
        contrasts = np.vstack([np.eye(len(present) - 1), -np.ones(len(present) - 1)])
        protected = _design(kept, stage.samples) if kept else np.ones((len(member), 1))
        design = np.hstack([protected, member @ contrasts])
        if kept and _rank(design) < _rank(protected) + len(present) - 1:
            raise DataError(
                f"{batches.name} and {kept.name} are confounded: some batches cannot be compared "
                f"within the same {kept.name}, so removing the one would remove the other."
            )
        solution = contrasts @ np.linalg.pinv(design)[protected.shape[1] :]
        effects = sum(stage.each(lambda block, rows: solution[:, rows] @ block))
        return BatchRemoved(
            batches.name,
            kept.name if kept else None,
            tuple(picked(batches.levels or (), present)),
            np.vstack([effects, np.zeros(stage.shape[1])]),
        )


def _repeating(dataset: Dataset, technical: bool = False) -> list[Annotation]:
    """The groupings that could be batches, those with a telling name first."""
    named = sorted(dataset.annotations, key=lambda a: not TECHNICAL.search(a.name))
    named = [a for a in named if TECHNICAL.search(a.name) or not technical]
    groupings = (a.as_groups() for a in named[:MOST_CANDIDATES] if a.is_grouping)
    return [a for a in groupings if 1 < len(a.levels or ()) <= len(a.values) / 2]


def separable_batches(dataset: Dataset, technical: bool = False) -> list[RemoveBatch]:
    """The removals that spare the class, the likeliest first. A class may itself be a batch."""
    if not (candidates := _repeating(dataset, technical)):
        return []
    classes = dataset.classes
    if not classes or TECHNICAL.search(classes.name):
        return [RemoveBatch(a.name) for a in candidates]
    return [RemoveBatch(a.name, classes.name) for a in candidates if _separable(a, classes)]


def _separable(batches: Annotation, classes: Annotation) -> bool:
    known = np.flatnonzero((batches.values >= 0) & (classes.values >= 0))
    some = known[spread_out(len(known), MOST_SAMPLES_TRIED)]
    members = [a.values[some, None] == np.unique(a.values[some]) for a in (batches, classes)]
    levels = sum(each.shape[1] for each in members)
    return 0 < levels <= MOST_LEVELS_TRIED and _rank(np.hstack(members).astype(float)) == levels - 1


def _rank(design: np.ndarray) -> int:
    return int(np.linalg.matrix_rank(design.T @ design, hermitian=True))


def _refuse_unknown(annotation: Annotation, unknown: np.ndarray, samples: Samples) -> None:
    if unknown.any():
        raise DataError(
            f"{annotation.name} is not known for {samples.named(unknown)}. Fill it in, or exclude "
            "these samples."
        )


def _indicators(groups: Annotation, samples: Samples) -> tuple[np.ndarray, np.ndarray]:
    """The levels that occur, and a column of ones and zeros for each."""
    _refuse_unknown(groups, groups.values < 0, samples)
    present = np.unique(groups.values)
    if len(present) > min(MOST_LEVELS, len(groups.values) - 1):
        raise DataError(f"{groups.name} has {len(present):,} values, too many to be groups.")
    return present, (groups.values[:, None] == present).astype(float)


def _design(kept: Annotation, samples: Samples) -> np.ndarray:
    """Groups each get their own mean. Measured numbers get a straight line."""
    values = kept.values
    if kept.levels is not None or (kept.is_grouping and 2 * len(set(values)) <= len(values)):
        return _indicators(kept.as_groups(), samples)[1]
    _refuse_unknown(kept, np.isnan(values), samples)
    return np.column_stack([np.ones(len(values)), (values - values.mean()) / (values.std() or 1)])
