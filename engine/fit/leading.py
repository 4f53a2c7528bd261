"""The leading components of data that are large on both sides.

The iteration runs in single precision: on the data while few passes will do, and else on their
cross-products, formed once. One pass in double precision then refines and checks what it found.
"""

from typing import NamedTuple

import numpy as np

from ..base import memory
from ..base.blocks import (
    STRIP_CELLS,
    WORKERS,
    Matrix,
    column_spans,
    each_block,
    spans,
    sparse_spans,
    stacked,
)
from ..base.errors import Progress
from ..base.sparse import Sparse
from .krylov import TOLERANCE, Estimate, estimates, may_repeat_more
from .model import Moments, near_origin

DOING = "Finding the components"
WIDTH = 24  # vectors in a pass; fewer would wait on memory, and more on arithmetic
FIRST_PICTURE = 10  # components at most
FEWEST_PASSES = 4  # that the iteration ever needs
# What forming the cross-products costs in passes is the shorter side over this.
SIDE_OF_A_PASS = 130
SPARSE_SLOWNESS = 25  # of a stored cell in a pass, against a dense one
FLAT = 1.5  # eigenvalues that fall by less than this over half a block converge slowly
SINGLE_RANGE = 3e2  # a variable's variance over the last eigenvalue, up to which float32 serves
FLAT_SLOWNESS = 6  # times the usual passes
SET_APART = 1e4  # the first eigenvalue over the block's last, beyond which it starts afresh
SHORT_BLOCK, LONG_BLOCK, CROSS_LINES = 256, 1024, 2048  # lines


class Found(NamedTuple):
    eigenvalues: np.ndarray
    components: np.ndarray
    scores: np.ndarray | None


class Lines:
    """The centred and weighted data along their longer side, with a total sum of squares of 1."""

    def __init__(self, x: Matrix, moments: Moments, progress: Progress) -> None:
        self.x, self.progress, self.mean = x, progress, moments.mean
        self.tall, self.length, self.side = len(x) >= x.shape[1], max(x.shape), min(x.shape)
        self.unit = float(np.sqrt(moments.variances.sum() * (len(x) - 1)))
        self.weights = moments.weights / self.unit  # so that float32 cannot overflow
        self.central = near_origin(*moments)
        self.sparse = x if isinstance(x, Sparse) and self.central else None
        # Products run a quarter faster on long blocks, but every core needs several of them.
        longest = min(self.length // (4 * WORKERS) + 1, STRIP_CELLS // self.side, LONG_BLOCK)
        self.parts, self.long_parts = (
            spans(self.length, self.side, size) if self.tall else column_spans(x, size)
            for size in (SHORT_BLOCK, max(longest, SHORT_BLOCK))
        )
        self.passes_before_keeping = 0
        self.use(np.float32)

    def use(self, dtype: type) -> None:
        self.dtype = dtype
        size = self.length * self.side * np.dtype(dtype).itemsize
        self.keeps = not isinstance(self.x, Sparse) and memory.comfortable(size)
        self._kept: dict[int, np.ndarray] = {}
        self.cross: np.ndarray | None = None

    def block(self, part: slice, dtype: type) -> np.ndarray:
        rows, columns = (part, slice(None)) if self.tall else (slice(None), part)
        block = self.x[rows] if self.tall else self.x[rows, columns]
        z = np.subtract(block, self.mean[columns], out=np.empty(block.shape, dtype))
        z *= self.weights[columns].astype(dtype)
        return z if self.tall else z.T

    @property
    def passes_for_cross(self) -> float:
        """Infinite if there is no room for them."""
        if not memory.comfortable(self.side**2 * np.dtype(self.dtype).itemsize * (WORKERS + 3) / 2):
            return np.inf
        slowness = 1.0 if self.keeps else 3.0
        if self.sparse:
            slowness = SPARSE_SLOWNESS * self.sparse.stored_in_a_row / self.sparse.width
        return self.side / SIDE_OF_A_PASS / slowness

    def form_cross(self) -> None:
        def product(part: slice) -> np.ndarray:
            block = self.block(part, self.dtype)
            return block.T @ block

        self._kept.clear()
        # Long enough to outweigh adding up the products; any longer only takes fresh memory.
        longest = min(self.length // (2 * WORKERS) + 1, 2**25 // self.side, 3 * self.side // 2)
        size = max(longest, CROSS_LINES)
        for piece in each_block(product, spans(self.length, self.side, size), self.progress, DOING):
            self.cross = piece if self.cross is None else np.add(self.cross, piece, out=self.cross)

    def times(self, vectors: np.ndarray) -> np.ndarray:
        """Rows of vectors times the cross-products of the lines."""
        if self.cross is not None:
            self.progress(DOING, 1)
            return (vectors.astype(self.dtype) @ self.cross).astype(float)
        if self.sparse:
            first, second = (
                (self._forward, self._back) if self.tall else (self._back, self._forward)
            )
            return second(first(vectors.T)).T
        factor: np.ndarray = vectors.astype(self.dtype)
        keeping = self.keeps and self.passes_before_keeping <= 0
        self.passes_before_keeping -= 1

        def product(part: slice) -> np.ndarray:
            block = self._kept.get(part.start)
            block = self.block(part, self.dtype) if block is None else block
            if keeping:
                self._kept[part.start] = block
            return factor @ block.T @ block

        total = np.zeros(vectors.shape)
        for piece in each_block(product, self.long_parts, self.progress, DOING):
            total += piece
        return total

    def _forward(self, by_variable: np.ndarray) -> np.ndarray:
        """Z times these columns, centring after the product so that the zeros can stay out."""
        x, weighted = self.sparse, np.ascontiguousarray(by_variable * self.weights[:, None])
        assert x
        shape, offset = (len(x), weighted.shape[1]), (self.mean - x.fill) @ weighted
        return stacked(
            lambda rows: x.part(rows) @ weighted - offset,
            shape,
            sparse_spans(x),
            self.progress,
            DOING,
        )

    def _back(self, by_sample: np.ndarray) -> np.ndarray:
        """Zᵀ times these columns."""
        x, by_sample = self.sparse, np.ascontiguousarray(by_sample)
        assert x
        parts = each_block(
            lambda rows: x.part(rows).T @ by_sample[rows], sparse_spans(x), self.progress, DOING
        )
        offset = np.outer(self.mean - x.fill, by_sample.sum(axis=0))
        return (np.asarray(sum(parts)) - offset) * self.weights[:, None]

    def exactly_times(self, vectors: np.ndarray) -> np.ndarray:
        """Each line's product with each vector, in double precision."""
        if self.sparse:
            return (self._forward if self.tall else self._back)(vectors.T)
        factor = np.ascontiguousarray(vectors.T)
        weighted = factor * self.weights[:, None] if self.tall else factor
        offset = self.mean @ weighted if self.tall else 0

        def product(part: slice) -> np.ndarray:
            if self.tall and self.central:
                return np.asarray(self.x[part], float) @ weighted - offset
            return self.block(part, np.float64) @ factor

        return stacked(product, (self.length, len(vectors)), self.parts, self.progress, DOING)


def leading(
    x: Matrix, moments: Moments, count: int, progress: Progress, first: bool = False
) -> Found | None:
    """None if they do not converge. Fewer than `count` come back if the data have no more.

    With `first`, just those that converge soonest, and at least two.
    """
    lines = Lines(x, moments, progress)
    if first:  # for so few passes, converting the blocks again is quicker than fresh memory
        lines.passes_before_keeping = FEWEST_PASSES
    for dtype in (np.float32, np.float64):
        if dtype is not lines.dtype:
            lines.use(dtype)
        estimate = _iterate(lines, min(count, FIRST_PICTURE) if first else count, first)
        if estimate is None and lines.dtype is np.float64:
            return None
        if estimate and (found := _refined(lines, estimate)):
            return found
    return None


def _iterate(lines: Lines, count: int, first: bool) -> Estimate | None:
    allowed, passes, width = (
        lines.passes_for_cross,
        0,
        FIRST_PICTURE if lines.sparse and first else WIDTH,
    )
    expected = FEWEST_PASSES * max(count / WIDTH, 1)
    cross_may_pay = allowed < FLAT_SLOWNESS * expected
    if allowed <= expected:
        lines.form_cross()
    elif not cross_may_pay and not lines.sparse and not lines.keeps:  # each pass reads it all again
        width = max(WIDTH, count + count // 5)
        allowed *= (WIDTH / width) ** 0.5

    def times(vectors: np.ndarray) -> np.ndarray:
        nonlocal passes
        passes += 1
        if passes > allowed and lines.cross is None:
            lines.form_cross()
        return lines.times(vectors)

    start = np.random.default_rng(0).standard_normal((width, lines.side))
    found = estimates(times, start, count, lines.progress)
    estimate = next(found, None)
    if estimate and not first and not estimate.done:
        values = estimate.values  # a first look shows how the spectrum goes on
        if (
            cross_may_pay
            and count > FIRST_PICTURE
            and values[width // 2] < FLAT * values[width - 1]
        ):
            allowed = 0
        last = (1 - values[:width].sum()) / (lines.side - width)
        if lines.dtype is np.float32 and last * SINGLE_RANGE * lines.side < 1 and not allowed:
            return None
        if (
            values[0] > SET_APART * values[width - 1]
        ):  # or their rounding would spoil the small ones
            found = estimates(times, estimate.vectors(width), count, lines.progress)
            estimate = next(found, None)
    while estimate and not estimate.done:
        if first and estimate.converged >= 2:
            return estimate._replace(errors=estimate.errors[: estimate.converged])
        estimate = next(found, None)
    if estimate and may_repeat_more(estimate.values[: len(estimate.errors)], width):
        return None
    return estimate


def _refined(lines: Lines, estimate: Estimate) -> Found | None:
    """None if single precision turns out to have been too coarse."""
    count = len(estimate.errors)
    vectors = estimate.vectors(count)
    images = lines.exactly_times(vectors)
    squares, turn = np.linalg.eigh(images.T @ images)
    squares, turn = squares[::-1], np.ascontiguousarray(turn[:, ::-1])
    if lines.dtype is np.float32:
        # Rounding spread over all directions leaves its square, for each of them, as the error.
        drift = np.abs(estimate.values[:count] - squares) / np.maximum(squares, 1e-300)
        if drift.max() > np.sqrt(TOLERANCE / lines.side):
            return None
    vectors, images = turn.T @ vectors, images @ turn
    eigenvalues = squares * lines.unit**2 / (len(lines.x) - 1)
    if lines.tall:
        return Found(eigenvalues, vectors, images * lines.unit)
    return Found(eigenvalues, np.ascontiguousarray((images / np.sqrt(squares)).T), None)
