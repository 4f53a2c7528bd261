"""The data on their way through the steps, and what a step leaves behind to be applied."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import pairwise
from typing import ClassVar, NamedTuple, TypeVar

import numpy as np

from ..base.blocks import Matrix, each_block, spans, sparse_spans, spread_out, stacked, subset
from ..base.errors import DataError, Progress
from ..base.sparse import Sparse
from ..data.dataset import Annotation, Dataset, find_name, named
from .columns import extremes, moments

T = TypeVar("T")
DOING = "Preparing"
HOLE_IN_AXIS = 10  # usual spacings
EXCERPT_CELLS = 4_000_000


class Samples(NamedTuple):
    """Whose values a block holds. Without rows, it is a made-up sample."""

    dataset: Dataset
    rows: np.ndarray | None

    def part(self, positions: slice | np.ndarray | list[int]) -> "Samples":
        return self if self.rows is None else Samples(self.dataset, self.rows[positions])

    def named(self, chosen: np.ndarray) -> str:
        return "" if self.rows is None else named(self.dataset.sample_names, self.rows[chosen], 4)

    def annotation(self, name: str) -> Annotation | None:
        """With a value for each of these samples."""
        whole = self.dataset.annotation_like(name)
        return whole.of(self.rows) if whole and self.rows is not None else None

    def codes(self, name: str, levels: Sequence[str]) -> np.ndarray:
        """Each sample's place among these levels of an annotation, or −1."""
        if not (found := self.annotation(name)):
            return np.full(1 if self.rows is None else len(self.rows), -1)
        groups = found.as_groups()
        places = [find_name(level, levels) for level in groups.levels or ()]
        codes = np.array([-1 if place is None else place for place in [*places, None]])
        return codes[groups.values]


class Variables(NamedTuple):
    columns: np.ndarray  # of the dataset; numbers beyond its own stand for added variables
    added: tuple[str, ...] = ()  # the names of those


@dataclass(frozen=True, eq=False)
class Learned:
    """What a step found out, as a frozen dataclass. A block is samples × variables, of floats."""

    cellwise: ClassVar[bool] = False  # each cell's new value depends on its old one alone

    def apply(self, block: np.ndarray, samples: Samples) -> np.ndarray:
        """Must leave `block` as it is, and treat each sample by itself."""
        raise NotImplementedError

    def invert(self, block: np.ndarray, before: np.ndarray, samples: Samples) -> np.ndarray:
        """`before` is what these samples were as they entered the step."""
        raise NotImplementedError

    def sentence(self) -> str:
        """For the notes and the methods paragraph: enough for a reader to repeat it."""
        raise NotImplementedError

    def applied_to_sparse(self, x: Sparse, samples: Samples, progress: Progress) -> Sparse | None:
        """The same as `apply`, for a step that can leave the zeros out."""
        if not self.cellwise:
            return None
        return replace(x, functions=(*x.functions, partial(self.apply, samples=samples)))

    def outgoing(self, variables: Variables) -> Variables:
        return variables

    def caveat(self, samples: Samples) -> str:
        """What cannot be done for these new samples."""
        return ""

    @property
    def keeps_units(self) -> bool:
        """Whether a 1 afterwards is about a 1 in the file."""
        return False

    @property
    def invertible(self) -> bool:
        return True

    @property
    def refuses_zeros(self) -> bool:
        return False

    @property
    def effect(self) -> str:
        """What a reconstruction does not undo, such as "smoothed"."""
        return ""


@dataclass(frozen=True, eq=False)
class Kept(Learned):
    """Some of the variables, unchanged."""

    keeps_units = True
    positions: np.ndarray
    said: str

    def apply(self, block: np.ndarray, samples: Samples) -> np.ndarray:
        return block.take(self.positions, axis=1)

    def applied_to_sparse(self, x: Sparse, samples: Samples, progress: Progress) -> Sparse:
        return x if len(self.positions) == x.shape[1] else x.choosing(columns=self.positions)

    def invert(self, block: np.ndarray, before: np.ndarray, samples: Samples) -> np.ndarray:
        whole = before.copy()
        whole[:, self.positions] = block
        return whole

    def sentence(self) -> str:
        return self.said

    def outgoing(self, variables: Variables) -> Variables:
        return variables._replace(columns=variables.columns[self.positions])


@dataclass(frozen=True, eq=False)
class Stage:
    """What a step learns from. Earlier steps are only carried out if it looks at `x`."""

    samples: Samples
    variables: Variables
    progress: Progress
    source: Matrix
    pending: tuple[Learned, ...] = ()  # still to be applied to `source`
    in_file_units: bool = True
    zeros_reach_it: bool = True  # not if they were filled in as gaps
    excluded: tuple[int, ...] = ()  # variables

    @classmethod
    def of(
        cls, dataset: Dataset, rows: np.ndarray, columns: np.ndarray, progress: Progress
    ) -> "Stage":
        source = subset(dataset.values, rows, columns)
        return cls(Samples(dataset, rows), Variables(columns), progress, source)

    def then(self, learned: Learned) -> "Stage":
        source, pending = (self.x, ()) if "x" in vars(self) else (self.source, self.pending)
        sparse = None
        if isinstance(source, Sparse) and not pending:
            sparse = learned.applied_to_sparse(source, self.samples, self.progress)
        return replace(
            self,
            variables=learned.outgoing(self.variables),
            source=source if sparse is None else sparse,
            pending=(*pending, learned) if sparse is None else (),
            in_file_units=self.in_file_units and learned.keeps_units,
        )

    @cached_property
    def x(self) -> Matrix:
        if not self.pending:
            return self.source
        parts = spans(*self.source.shape)
        return stacked(self._carried_out, self.shape, parts, self.progress, DOING)

    def finished(self) -> Matrix:
        """`x`, in a form that is quick to go through again and again."""
        x = self.x
        if not isinstance(x, Sparse) or x.shape[1] > x.stored_in_a_row:
            return x
        # So few columns are left that they take less room with their zeros than all did without.
        return stacked(x.__getitem__, x.shape, sparse_spans(x), self.progress, DOING)

    def _carried_out(self, rows: slice | np.ndarray) -> np.ndarray:
        block, samples = np.array(self.source[rows], float, order="C"), self.samples.part(rows)
        for learned in self.pending:
            block = learned.apply(block, samples)
        return block

    @property
    def shape(self) -> tuple[int, int]:
        return len(self.source), len(self.variables.columns)

    @property
    def dataset(self) -> Dataset:
        return self.samples.dataset

    @property
    def readings(self) -> Matrix:
        """The cells as they were read, gaps and all, or `x` once a step has changed the units."""
        if not self.in_file_units or self.samples.rows is None:
            return self.x
        return subset(self.dataset.values, self.samples.rows, self.variables.columns)

    @property
    def axis(self) -> np.ndarray:
        """Without a spectral axis, the variables' numbers."""
        columns = self.variables.columns
        return columns + 1.0 if self.dataset.axis is None else self.dataset.axis[columns]

    @property
    def runs(self) -> list[slice]:
        """The stretches of the axis that have nothing cut out of them."""
        spacings = np.abs(np.diff(self.axis))
        usual = np.median(spacings) if len(spacings) else 0
        cuts = (np.diff(self.variables.columns) != 1) | (spacings > HOLE_IN_AXIS * usual)
        edges = [0, *(np.flatnonzero(cuts) + 1).tolist(), self.shape[1]]
        return [slice(start, stop) for start, stop in pairwise(edges)]

    def excerpt(self) -> tuple[np.ndarray, Samples]:
        """All samples, or as many as are quick to work on."""
        rows = spread_out(len(self.source), max(EXCERPT_CELLS // self.source.shape[1], 50))
        return self._carried_out(rows), self.samples.part(rows)

    def each(self, work: Callable[[np.ndarray, slice], T]) -> Iterator[T]:
        """`work` on each block of `x` and its rows."""
        x = self.x
        return each_block(
            lambda rows: work(np.asarray(x[rows], float), rows),
            spans(*x.shape),
            self.progress,
            DOING,
        )

    def moments(self) -> tuple[np.ndarray, np.ndarray]:
        """Each variable's mean and variance."""
        return moments(self.x, self.progress)

    def negative(self) -> tuple[float, str]:
        """The lowest value, and the names of the variables that go below zero."""
        x = self.readings
        if isinstance(x, Sparse) and not x.functions and x.never_negative:
            return 0.0, ""
        lowest = extremes(x, self.progress)[0]
        below = self.variables.columns[lowest < 0]
        return float(np.fmin.reduce(lowest)), named(self.dataset.variable_names, below, 4)

    def refuse_negatives(self, what: str) -> None:
        if names := self.negative()[1]:
            raise DataError(
                f"Negative values have no {what}, and there are some in {names}. The data may "
                "already be on a log scale; if not, exclude these variables."
            )

    def annotation(self, name: str) -> Annotation:
        if not (found := self.samples.annotation(name)):
            raise self.dataset.no_annotation(name)
        return found
