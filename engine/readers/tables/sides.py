"""A table as the signs of orientation see it."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from .fields import Fields
from .grid import Grid
from .missing_codes import NINES
from .profile import ranked, some_of
from .rows import Rows
from .sample_columns import is_descriptor, main_run, naming_column

MOST_NAMES, MOST_ROWS, MOST_COLUMNS = 200, 400, 100
MOST_NAMINGS = 4
HINT, FAIR, GOOD, STRONG, DECISIVE = 1, 1.5, 2.5, 4, 20  # the weights of signs


class Sign(NamedTuple):
    weight: float  # for columns as the samples; below zero, for rows
    evidence: str = ""


@dataclass(frozen=True)
class Sides:
    """What the signs look at: the names along both sides, and some of the numbers between."""

    grid: Grid
    rows: Rows
    columns: Fields

    @cached_property
    def naming(self) -> int:
        return naming_column(self.columns)

    @cached_property
    def measured(self) -> np.ndarray:
        """Some of the columns that would be samples."""
        numeric = np.flatnonzero(self.columns.numeric & ~self.columns.empty)
        if 2 * len(together := main_run(self.columns, numeric)) > len(numeric):
            numeric = together
        numeric = some_of(numeric[numeric != self.naming], MOST_COLUMNS)
        return np.array([i for i in numeric if not is_descriptor(self.columns.headings[i])], int)

    @cached_property
    def headings(self) -> list[str]:
        return [self.columns.headings[index] for index in self.measured]

    @cached_property
    def names(self) -> list[str]:
        """Of some rows; none unless they tell the rows apart."""
        if self.columns.numeric[self.naming] or self.columns.profile(self.naming).few:
            return []
        places = some_of(np.arange(self.columns.count), MOST_NAMES)
        return self.columns.texts(self.naming, places).to_list()

    @cached_property
    def descriptions(self) -> list[list[str]]:
        """Likewise from the first few columns of text, as a name often stands beside a code."""
        columns, places = self.columns, some_of(np.arange(self.columns.count), MOST_NAMES)
        apart = (index for index in columns.worded[:MOST_NAMINGS] if not columns.profile(index).few)
        return [columns.texts(index, places).to_list() for index in apart]

    @cached_property
    def numbers(self) -> np.ndarray:
        numbers = self.grid.part(some_of(self.rows.data, MOST_ROWS), self.measured)
        return np.where(np.isin(numbers, -NINES), np.nan, numbers)

    @cached_property
    def ranks(self) -> np.ndarray:
        return ranked(self.numbers)
