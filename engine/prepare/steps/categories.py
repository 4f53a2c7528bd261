"""Categorical variables, coded as in factor analysis of mixed data (Pagès, 2004)."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from ...base.errors import DataError
from ...base.phrases import counted, listed
from ...data.dataset import Annotation, Dataset
from ..stage import Learned, Samples, Stage, Variables
from ..step import Step

MOST_LEVELS = 200


@dataclass(frozen=True, eq=False)
class Category:
    name: str
    levels: tuple[str, ...]
    shares: np.ndarray  # of the samples at each level


@dataclass(frozen=True, eq=False)
class Coded(Learned):
    categories: tuple[Category, ...]
    first: int  # the number of the first added variable
    used: np.ndarray  # the levels, counted through all categories, that occur and are not excluded
    correction: float  # makes up for the divisor n − 1 of the numbers beside them

    def outgoing(self, variables: Variables) -> Variables:
        names = (f"{c.name}: {level}" for c in self.categories for level in c.levels)
        return Variables(np.append(variables.columns, self.first + self.used), tuple(names))

    def apply(self, block: np.ndarray, samples: Samples) -> np.ndarray:
        indicators = []
        for category in self.categories:
            # The last row, for a sample whose level is not known, is the average.
            table = np.vstack([np.eye(len(category.levels)), category.shares])
            indicators.append(table[samples.codes(category.name, category.levels)])
        shares = np.concatenate([category.shares for category in self.categories])[self.used]
        return np.hstack(
            [block, np.hstack(indicators)[:, self.used] * self.correction / np.sqrt(shares)]
        )

    def invert(self, block: np.ndarray, before: np.ndarray, samples: Samples) -> np.ndarray:
        return block[:, : before.shape[1]]

    def sentence(self) -> str:
        return (
            f"{listed([category.name for category in self.categories], 20)} entered as "
            f"{counted(len(self.used), 'indicator variable')}, each divided by the square root of "
            "its level's share, as in factor analysis of mixed data."
        )

    def caveat(self, samples: Samples) -> str:
        unknown = [c.name for c in self.categories if (samples.codes(c.name, c.levels) < 0).any()]
        return (
            f"Taken as average where not known to the model: {listed(unknown)}." if unknown else ""
        )


@dataclass(frozen=True)
class Categories(Step):
    """Bring in the columns of text that have the role of variable. It always comes last."""

    id, title = "categories", "Code the categories"

    @classmethod
    def offered(cls, dataset: Dataset) -> Self | None:
        return None

    def learn(self, stage: Stage) -> Coded:
        categories = tuple(_category(stage.annotation(name)) for name in stage.dataset.categorical)
        if not categories:
            raise DataError("No column of text has the role of variable.")
        n, first = stage.shape[0], len(stage.dataset.variable_names)
        occurring = np.flatnonzero(np.concatenate([category.shares for category in categories]))
        used = occurring[~np.isin(first + occurring, stage.excluded)]
        return Coded(categories, first, used, float(np.sqrt((n - 1) / n)))


def _category(annotation: Annotation) -> Category:
    groups = annotation.as_groups()
    levels, known = groups.levels or (), groups.values[groups.values >= 0]
    if len(levels) > MOST_LEVELS:
        raise DataError(
            f"{groups.name} has {len(levels):,} different values, and a categorical variable may "
            f"have {MOST_LEVELS}. Make it an annotation."
        )
    return Category(
        groups.name, levels, np.bincount(known, minlength=len(levels)) / max(len(known), 1)
    )
