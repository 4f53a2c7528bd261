"""The range, mean and variance of each variable, found a block at a time."""

import numpy as np

from ..base.blocks import Matrix, each_block, row_spans, spans, sparse_spans, spread_out
from ..base.errors import Progress
from ..base.sparse import Sparse

FAR_FROM_ZERO = 10  # usual distances; beyond this, sums about zero would lose digits


def extremes(x: Matrix, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
    """The smallest and largest known value of each variable."""

    def bounds(rows: slice) -> tuple[np.ndarray, np.ndarray]:
        block = x[rows]
        return np.fmin.reduce(block, axis=0), np.fmax.reduce(block, axis=0)

    low, high = np.full((2, x.shape[1]), np.nan)
    for least, most in each_block(bounds, spans(*x.shape), progress, "Finding the range"):
        low, high = np.fmin(low, least), np.fmax(high, most)
    return low, high


@np.errstate(invalid="ignore", over="ignore")
def typical(x: Matrix) -> tuple[np.ndarray, np.ndarray]:
    """A value from the middle of each column, and the usual distance from it."""
    some = np.asarray(x[spread_out(len(x), min(max(2**22 // x.shape[1], 15), 127))], float)
    middle = np.partition(some, len(some) // 2, axis=0)[len(some) // 2]
    return middle, np.abs(some - middle).mean(axis=0)


@np.errstate(invalid="ignore", over="ignore")
def moments(x: Matrix, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
    """The mean and variance, from sums about a typical value so that offsets do not cancel."""
    n, (shift, spread) = len(x), typical(x)

    @np.errstate(invalid="ignore", over="ignore")
    def dense_sums(rows: slice) -> np.ndarray:
        block = np.subtract(x[rows], shift, dtype=float)
        return np.stack([np.ones(len(block)) @ block, np.einsum("ij,ij->j", block, block)])

    @np.errstate(invalid="ignore", over="ignore")
    def sparse_sums(rows: slice) -> np.ndarray:
        assert isinstance(x, Sparse)
        sums = x.column_sums(rows)
        if len(full):  # columns that are mostly not zero may lie far from it
            block = x[rows, full] - shift[full]
            sums[:, full] = block.sum(axis=0), np.square(block).sum(axis=0)
        return sums

    if isinstance(x, Sparse):
        full = np.flatnonzero(np.abs(shift - x.fill) > FAR_FROM_ZERO * spread)
        shift = np.where(np.isin(np.arange(len(shift)), full), shift, x.fill)
        parts = each_block(sparse_sums, sparse_spans(x), progress, "Centring")
    else:
        parts = each_block(dense_sums, row_spans(*x.shape), progress, "Centring")
    total, squares = np.asarray(sum(parts))
    return shift + total / n, (squares - total**2 / n) / (n - 1)
