"""Dividing each sample by one of its variables or annotations."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ...base.errors import DataError
from ...data.dataset import Dataset, find_name, picked
from ..stage import Learned, Samples, Stage
from ..step import Step, parameter


@dataclass(frozen=True, eq=False)
class Divided(Learned):
    by: str
    position: int | None  # among the variables, unless it is an annotation
    usual: float  # for a made-up sample

    def divisors(self, block: np.ndarray, samples: Samples) -> np.ndarray:
        if self.position is not None:
            values = block[:, self.position]
        elif samples.rows is None:
            values = np.array([self.usual])
        elif (found := samples.annotation(self.by)) and found.levels is None:
            values = found.values
        else:
            raise DataError(f"Dividing needs a column of numbers called {self.by}.")
        if (unusable := ~(values > 0)).any():
            raise DataError(
                f"{self.by} is missing, zero or negative in {samples.named(unusable)}, so it "
                "cannot be divided by. Exclude these samples."
            )
        return values[:, None]

    def apply(self, block: np.ndarray, samples: Samples) -> np.ndarray:
        return block / self.divisors(block, samples)

    def invert(self, block: np.ndarray, before: np.ndarray, samples: Samples) -> np.ndarray:
        return block * self.divisors(before, samples)

    def sentence(self) -> str:
        return f"Each sample was divided by its value of {self.by}."


@dataclass(frozen=True)
class Divide(Step):
    """Divide by an internal standard, a weight or a volume."""

    id, title = "divide", "Divide by"
    outlasts_presets = True
    by: str = parameter("", "By", "A variable, or an annotation of numbers", among="numbers")

    @classmethod
    def offered(cls, dataset: Dataset) -> Self | None:
        numeric = [a.name for a in dataset.annotations if a.levels is None and (a.values > 0).all()]
        return None if dataset.image_shape else cls([*numeric, dataset.variable_names[0]][0])

    def learn(self, stage: Stage) -> Divided:
        names = picked(stage.dataset.variable_names, stage.variables.columns)
        if (position := find_name(self.by, names)) is not None:
            return Divided(names[position], position, 1.0)
        if not (found := stage.samples.annotation(self.by)):
            raise DataError(f"There is no variable or annotation '{self.by}' to divide by.")
        return Divided(found.name, None, float(np.median(found.values)))
