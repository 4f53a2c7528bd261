"""Boosted decision trees, learned from labelled tables by `tests/reading/learn.py`."""

from functools import cache
from pathlib import Path

import numpy as np

STORED = Path(__file__).parents[3] / "resources/reading"
DIGITS = 4  # so that no verdict hangs on rounding

Traits = dict[str, np.ndarray]  # each with a number for every candidate


def as_matrix(traits: Traits, names: list[str]) -> np.ndarray:
    """Candidates × traits. What could not be worked out is 0."""
    matrix = np.array([traits[name] for name in names], float).T
    return np.where(np.isfinite(matrix), matrix, 0).round(DIGITS).astype(np.float32)


@cache
def _trees(question: str) -> dict[str, np.ndarray]:
    with np.load(STORED / f"{question}.npz") as stored:
        return dict(stored)


def log_odds(question: str, traits: Traits) -> np.ndarray:
    """That the answer is yes, for each candidate. A leaf leads on to itself."""
    trees = _trees(question)
    x = as_matrix(traits, trees["names"].tolist())
    nodes = np.tile(trees["roots"], (len(x), 1))
    for _ in range(trees["depth"]):
        lower = np.take_along_axis(x, trees["trait"][nodes], axis=1) <= trees["threshold"][nodes]
        nodes = np.where(lower, trees["left"][nodes], trees["right"][nodes])
    return trees["start"] + trees["value"][nodes].sum(axis=1)
