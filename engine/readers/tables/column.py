"""One column as the rules see it: its heading, its values, and the company that it keeps."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .fields import Fields
from .profile import Profile
from .verdict import Verdict
from .vocabulary import stem_of, words_of

MOST_PEERS = 16
MOST, FEW = 2 / 3, 1 / 3  # shares of the other columns
SERIES = 3  # so many further columns, numbered alike, make a series

Test = Callable[[Profile], bool]


@dataclass(frozen=True)
class Codes(Verdict):
    """A column that sorts the samples into groups, and so may be their class."""


@dataclass(frozen=True)
class Column:
    fields: Fields
    index: int
    leading: bool  # no measurement stands to its left
    trailing: bool = False  # nor to its right

    @property
    def values(self) -> Profile:
        return self.fields.profile(self.index)

    @property
    def heading(self) -> str:
        return self.fields.headings[self.index]

    @property
    def hint(self) -> str | None:
        return self.fields.hint(self.index)

    @cached_property
    def words(self) -> list[str]:
        return words_of(self.heading)

    @property
    def first(self) -> bool:
        """Not counting the row numbers that R and pandas put in front."""
        start = self.fields.first
        if self.index == start + 1 and self.fields.hint(start) in ("untitled", "counter"):
            return bool(self.fields.numeric[start]) and self.fields.profile(start).rising
        return self.index == start

    @property
    def last(self) -> bool:
        return bool(self.fields.empty[self.index + 1 :].all())

    @property
    def outer(self) -> bool:
        return self.leading or self.trailing

    @cached_property
    def peers(self) -> list[Profile]:
        """Some of the other numeric columns."""
        others = np.flatnonzero(self.fields.numeric & ~self.fields.empty)
        others = others[others != self.index]
        return [self.fields.profile(i) for i in others[:: len(others) // MOST_PEERS + 1].tolist()]

    def share(self, test: Test) -> float:
        return sum(map(test, self.peers)) / max(len(self.peers), 1)

    def most(self, test: Test) -> bool:
        return self.share(test) > MOST

    def half(self, test: Test) -> bool:
        return self.share(test) > 1 / 2

    def few(self, test: Test) -> bool:
        return self.share(test) < FEW

    @property
    def rated_alike(self) -> bool:
        """Most of the others are whole numbers on its scale."""
        return self.most(lambda p: p.whole and abs(p.high - self.values.high) <= 1)

    @property
    def texts_before(self) -> list[int]:
        return [index for index in self.fields.worded if index < self.index][:MOST_PEERS]

    @property
    def before_text(self) -> bool:
        """It stands among the columns that describe the samples, ahead of the measurements."""
        later = [i for i in self.fields.worded if i > self.index]
        return self.leading and bool(later) and self.fields.numeric[later[0] :].sum() > 1

    @property
    def in_a_series(self) -> bool:
        """Like Sp1 before Sp2, Sp3 and Sp4, with whole numbers of the same size."""
        stem, fields = stem_of(self.heading), self.fields
        near = range(max(self.index - SERIES, 0), min(self.index + SERIES + 1, len(fields.names)))
        siblings = [
            fields.profile(index)
            for index in near
            if stem and fields.numeric[index] and stem_of(fields.headings[index]) == stem
        ]
        alike = [own for own in siblings if own.whole and own.high <= 3 * self.values.high]
        return len(alike) > SERIES


Rule = Callable[[Column], Verdict | None]
