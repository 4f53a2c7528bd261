"""The range of each variable."""

import numpy as np

from ..base.blocks import Matrix, each_block, spans
from ..base.errors import Progress


def extremes(x: Matrix, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
    """The smallest and largest known value of each variable."""

    def bounds(rows: slice) -> tuple[np.ndarray, np.ndarray]:
        block = x[rows]
        return np.fmin.reduce(block, axis=0), np.fmax.reduce(block, axis=0)

    low, high = np.full((2, x.shape[1]), np.nan)
    for least, most in each_block(bounds, spans(*x.shape), progress, "Finding the range"):
        low, high = np.fmin(low, least), np.fmax(high, most)
    return low, high
