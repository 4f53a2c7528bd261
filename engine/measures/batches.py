"""An annotation that outweighs the classes in the first components, and so may be a batch."""

from typing import NamedTuple

from ..base.errors import Progress, quietly
from ..fit.result import Result
from ..prepare.steps import RemoveBatch
from ..prepare.steps.remove_batch import separable_batches
from .groups import STANDS_OUT, link

LOOKED_AT = 2  # components
PRONE_TO_BATCHES = ("counts", "intensities")  # presets


class Suspect(NamedTuple):
    step: RemoveBatch
    component: int
    share: float  # adjusted R²


def suspected_batch(result: Result, progress: Progress = quietly) -> Suspect | None:
    """Elsewhere than in omics, only an annotation whose name says that it is technical."""
    if any(isinstance(step, RemoveBatch) for step in result.used.steps):
        return None
    steps = separable_batches(result.dataset, result.preset not in PRONE_TO_BATCHES)
    for index in range(min(LOOKED_AT, result.count)):
        for step in steps:
            whole = result.dataset.annotation(step.by)
            assert whole
            batches = whole.of(result.rows).as_groups()
            share = link(batches, result.score(index, progress)).adjusted
            if share >= STANDS_OUT and (batches.values >= 0).all():
                return Suspect(step, index, share)
    return None
