"""What happens to the values before centring: learned once, then applied to any sample."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..base.blocks import Matrix
from ..base.errors import Progress
from ..data.dataset import Dataset
from .filling import Estimated, learn_estimates
from .gaps import Usable
from .low_filling import FilledLow, learn_low_filling
from .settings import Settings
from .stage import Learned, Samples, Stage, Variables
from .step import Step
from .steps import Categories
from .steps.logarithm import Logarithms
from .steps.square_root import Sqrt


@dataclass(frozen=True, eq=False)
class Preparation:
    inputs: np.ndarray  # the dataset's columns that go in
    filling: Estimated | FilledLow | None = None
    steps: tuple[Step, ...] = ()
    learned: tuple[Learned, ...] = ()  # one for each step

    @cached_property
    def variables(self) -> Variables:
        """Those that come out."""
        variables = Variables(self.inputs)
        for learned in self.learned:
            variables = learned.outgoing(variables)
        return variables

    @property
    def invertible(self) -> bool:
        return all(learned.invertible for learned in self.learned)

    def apply_to_all(self, dataset: Dataset, rows: np.ndarray, progress: Progress) -> Matrix:
        stage = Stage.of(dataset, rows, self.inputs, progress)
        for learned in filter(None, (self.filling, *self.learned)):
            stage = stage.then(learned)
        return stage.finished()

    def complete(self, block: np.ndarray, samples: Samples) -> np.ndarray:
        """A float copy of the inputs, with the gaps filled."""
        block = np.array(block, dtype=float, order="C")
        return self.filling.apply(block, samples) if self.filling else block

    def in_file_units(self, completed: np.ndarray, prepared: np.ndarray) -> np.ndarray:
        """The outgoing variables: the file's own from `completed`, and added ones as prepared."""
        columns = self.variables.columns
        if columns is self.inputs:
            return completed
        own = np.searchsorted(self.inputs, columns[np.isin(columns, self.inputs)])
        return np.hstack([completed[:, own], prepared[:, len(own) :]])

    def invert(self, prepared: np.ndarray, completed: np.ndarray, samples: Samples) -> np.ndarray:
        """Back to the file's units. The completed inputs give what was taken out of each sample."""
        befores, block = [completed], prepared
        for learned in self.learned[:-1]:
            befores.append(learned.apply(befores[-1], samples))
        for learned, before in reversed([*zip(self.learned, befores)]):
            block = learned.invert(block, before, samples)
        return self.in_file_units(block, prepared)


def steps_for(dataset: Dataset, settings: Settings) -> tuple[Step, ...]:
    steps = tuple(step for step in settings.steps if step.on and not isinstance(step, Categories))
    return (*steps, Categories()) if dataset.categorical else steps


def learn_preparation(
    dataset: Dataset, settings: Settings, usable: Usable, progress: Progress
) -> tuple[Preparation, Matrix]:
    """Also gives the prepared values. Nothing in the settings may still be automatic."""
    stage = Stage.of(dataset, usable.rows, usable.columns, progress)
    stage = replace(stage, excluded=settings.excluded_variables)
    filling, steps, learned = None, steps_for(dataset, settings), []
    if usable.to_fill:
        filling = learn_filling(stage, settings, usable.censored > 0)
        stage = replace(stage.then(filling), zeros_reach_it=settings.missing != "low")
    for step in steps:
        learned.append(step.learn(stage))
        stage = stage.then(learned[-1])
    return Preparation(usable.columns, filling, steps, tuple(learned)), stage.finished()


def learn_filling(stage: Stage, settings: Settings, censored: bool) -> Estimated | FilledLow:
    if settings.missing == "low":
        stage.refuse_negatives("meaning as intensities")
        return learn_low_filling(stage)
    standardise = settings.scale not in ("none", "pixel", "area")
    return learn_estimates(
        stage, _scale_for_gaps(stage, settings), settings.missing != "mean", standardise, censored
    )


def _scale_for_gaps(stage: Stage, settings: Settings) -> Logarithms | Sqrt | None:
    scales = [step.scale_for_gaps for step in settings.steps if step.on and step.scale_for_gaps]
    if not scales:
        return None
    # Negative values may be for an earlier step to deal with, unless an offset does.
    if stage.negative()[1] and getattr(scales[0], "offset", None) is None:
        return None
    scale = scales[0].learn(stage)
    assert isinstance(scale, Logarithms | Sqrt)
    return scale
