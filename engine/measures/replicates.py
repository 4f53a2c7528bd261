"""Samples that are repeats of one another, and must not be tested against each other."""

import numpy as np

from ..base.blocks import spans
from ..base.errors import Progress
from ..fit.result import Result

MOST_SEARCHED, MOST_DIMENSIONS, LARGEST_SET = 5_000, 200, 12
# A set is this much closer together than to any other sample, in this share of the samples.
EVIDENCE = ((0.7, 0.6), (0.5, 0.4), (0.1, 0.05))


def near_duplicates(result: Result, progress: Progress) -> np.ndarray | None:
    """For each sample, the position of the first of its set. None if there are no such sets.

    Among few variables, close pairs also arise by chance, so a loose set counts only where most
    samples are in one.
    """
    n = len(result.rows)
    if not 4 <= n <= MOST_SEARCHED:
        return None
    x, reach = result.scores(MOST_DIMENSIONS, progress), min(LARGEST_SET, n // 2)
    lengths = np.square(x).sum(axis=1)
    neighbours, distances = np.empty((n, reach + 1), int), np.empty((n, reach + 1))
    for rows in spans(n, n):
        progress("Looking for replicates", rows.start / n)
        squares = (lengths[rows, None] + lengths - 2 * x[rows] @ x.T).clip(1e-12 * lengths.mean())
        squares[np.arange(len(squares)), np.arange(n)[rows]] = 0
        nearest = np.argpartition(squares, np.arange(reach + 1), axis=1)[:, : reach + 1]
        neighbours[rows], distances[rows] = nearest, np.take_along_axis(squares, nearest, 1) ** 0.5
    gaps = distances[:, 1:-1] / distances[:, 2:]
    sizes = gaps.argmin(axis=1) + 2
    sets = [frozenset(near[:size].tolist()) for near, size in zip(neighbours, sizes)]
    gap = gaps.min(axis=1)
    widest = np.array([max(gap[i] if sets[i] == own else 1 for i in own) for own in sets])
    for closeness, share in EVIDENCE:
        # On a line, even most samples can pair up loosely.
        if np.mean(close := widest < closeness) >= share and x.shape[1] > 1:
            return np.where(close, [min(own) for own in sets], np.arange(n))
    return None
