"""What the values of one column are like, and the order in which they come."""

import math
from functools import cached_property

import numpy as np

STRETCHES, STRETCH = 10, 2000  # of a longer column, so many stretches of so many rows are examined
SURPRISE = 6  # a pattern counts if chance would give it less often than e to the minus this
NEARLY_ALL = 0.9
LONG_RUN = 200  # of equal entries, such as no measurement has
MOST_CODES = 10
RARE = 0.2  # of the commonest value


def examined(count: int, stretch: int = STRETCH) -> np.ndarray:
    """Stretches, which show the order, from all along the column, which shows its range."""
    if count <= STRETCHES * stretch:
        return np.arange(count)
    starts = np.linspace(0, count - stretch, STRETCHES).astype(int)
    return (starts[:, None] + np.arange(stretch)).ravel()


def some_of(places: np.ndarray, most: int) -> np.ndarray:
    return places[np.unique(np.linspace(0, len(places) - 1, min(most, len(places))).astype(int))]


def ranked(numbers: np.ndarray) -> np.ndarray:
    """Each cell's rank among all of them, which no outlier upsets. Gaps rank in the middle."""
    known, ranks = ~np.isnan(numbers), np.empty(numbers.shape)
    _, codes, counts = np.unique(numbers[known], return_inverse=True, return_counts=True)
    ranks[known], ranks[~known] = (np.cumsum(counts) - (counts - 1) / 2)[codes], len(codes) / 2
    return ranks


class Profile:
    def __init__(self, values: np.ndarray) -> None:
        gaps = np.isnan(values)
        self.values, self.known = values, values[~gaps] if gaps.any() else values
        self.distinct, self.counts = np.unique(self.known, return_counts=True)
        self.n, self.levels = len(self.known), len(self.distinct)
        self.low: float
        self.high: float
        self.low, self.high = self.distinct[[0, -1]].tolist() if self.n else (math.nan, math.nan)
        self.whole = bool(self.n) and np.array_equal(self.distinct, np.floor(self.distinct))
        self.unique, self.few = self.levels == self.n, self.levels <= self.n / 2
        self.nearly_unique, self.binary = self.levels >= NEARLY_ALL * self.n, self.levels == 2
        self.zeros = float((self.known == 0).sum() / max(self.n, 1))  # their share
        # 1, 2, 3 and so on, or from 0, with hardly any left out.
        self.numbered = self.whole and self.low in (0, 1) and self.low < self.high <= self.levels

    @property
    def steps(self) -> np.ndarray:
        """Not kept, as hundreds of profiles may be."""
        return np.diff(self.known)

    @property
    def matters(self) -> bool:
        """What is constant or mostly missing has no part in the result."""
        return self.levels > 1 and 2 * self.n >= len(self.values)

    def within(self, low: float, high: float) -> bool:
        return bool(low <= self.low and self.high <= high)

    @cached_property
    def rising(self) -> bool:
        return self.n > 2 and bool((self.steps > 0).all())

    @cached_property
    def falling(self) -> bool:
        return bool((self.steps <= 0).all())

    @cached_property
    def ordered(self) -> bool:
        """It rises or falls throughout, or does so again and again."""
        moves = self.steps[self.steps != 0]
        return len(moves) > 3 and max((moves > 0).mean(), (moves < 0).mean()) >= NEARLY_ALL

    @cached_property
    def evenly_spaced(self) -> bool:
        if self.n < 8 or not (step := np.median(self.steps)):
            return False
        return bool((np.abs(self.steps - step) <= 0.02 * abs(step)).mean() >= NEARLY_ALL)

    @cached_property
    def like_codes(self) -> bool:
        """A few small whole numbers."""
        few = 1 < self.levels <= min(self.n // 3, MOST_CODES)
        return self.whole and few and self.high - self.low < 2 * self.levels

    @cached_property
    def like_counts(self) -> bool:
        """From zero upwards, with a tail that thins out."""
        if not (self.whole and self.low == 0 and self.levels > 2):
            return False
        thins = bool(self.counts[-1] < RARE * self.counts.max())
        return thins or (self.zeros > 1 / 2 and self.levels > 3)

    @cached_property
    def round(self) -> bool:
        """As people choose them: 0.5, 20 or 125, but not 22.6."""
        sizes = np.abs(self.distinct[self.distinct != 0])
        digits = sizes / 10 ** np.floor(np.log10(sizes)) * 20
        return bool(np.allclose(digits, np.rint(digits)))

    @property
    def avoids_repeats(self) -> bool:
        """Whole numbers that all differ, though they crowd so that chance would repeat some."""
        return self.whole and self.unique and self.n**2 > 4 * SURPRISE * (self.high - self.low + 1)

    @property
    def in_turn(self) -> bool:
        return self.regular or self.grouped

    @cached_property
    def _runs(self) -> tuple[np.ndarray, np.ndarray]:
        """The value and the length of each run of equal entries. A gap is a value too."""
        codes = np.unique(self.values, return_inverse=True)[1]
        starts = np.flatnonzero(np.diff(codes, prepend=-1))
        return codes[starts], np.diff(starts, append=len(codes))

    @cached_property
    def _repeats_telling(self) -> bool:
        """Whether any order in its repeats would be more than chance: not in a column of zeros."""
        entropy = -(self.counts * np.log(self.counts / max(self.n, 1))).sum()
        return self.few and entropy > SURPRISE and self.counts.max() <= NEARLY_ALL * self.n

    @cached_property
    def grouped(self) -> bool:
        """Equal entries stand together."""
        values, _ = self._runs
        return self._repeats_telling and len(values) == values.max() + 1

    @cached_property
    def regular(self) -> bool:
        """It repeats as a design does: equally often, in long or equal runs, or in a cycle."""
        if not self._repeats_telling:
            return False
        spread = math.log(2 * math.pi * self.n / self.levels) / 2  # of one count, by chance
        if (
            np.ptp(self.counts) == 0
            and self.counts[0] > 3
            and (self.levels - 1) * spread > SURPRISE
        ):
            return True
        values, lengths = self._runs
        usual, kinds = np.bincount(lengths).argmax(), values.max() + 1
        if lengths.mean() >= LONG_RUN and self.counts.max() <= 0.6 * self.n:
            return True
        if (usual > 1 or kinds == 2) and (lengths == usual).mean() >= NEARLY_ALL:
            return True
        if len(values) < 2 * kinds or np.bincount(values).max() > 0.4 * len(values):
            return False
        # In a cycle, each value has its one successor.
        pairs, counts = np.unique(values[:-1] * kinds + values[1:], return_counts=True)
        commonest = np.zeros(kinds)
        np.maximum.at(commonest, pairs // kinds, counts)
        return bool(commonest.sum() - kinds >= NEARLY_ALL * (len(values) - 1 - kinds))


def determines(first: np.ndarray, second: np.ndarray) -> bool:
    """Whether equal entries of the first always go with equal entries of the second."""
    _, leader, codes = np.unique(first, return_index=True, return_inverse=True)
    return np.array_equal(second[leader][codes], second, equal_nan=True)
