"""The leading eigenvectors of a symmetric matrix, by block Lanczos iteration."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from ..base import memory
from ..base.blocks import unless_cancelled
from ..base.errors import Progress

TOLERANCE = 1e-6  # on the estimated relative error of every eigenvalue
SAFETY = 0.3  # as the estimate is itself rough
# Of the basis between two looks at it, which each cost an eigenproblem: far from the end, and near.
FAR_GROWTH, NEAR_GROWTH = 1.4, 1.15
CHEAP_BASIS = 200  # up to this size it is looked at after every pass
LEAST_GAP = 0.02
NEGLIGIBLE = 1e-13  # an eigenvalue, as a share of the largest
NARROW = 12  # vectors in a block, where the matrix is at hand
EXACT, STEEPEST = 1e-16, 1e-5  # an error, and the last eigenvalue over the first

Product = Callable[[np.ndarray], np.ndarray]  # of the matrix with vectors, which are rows


class Estimate(NamedTuple):
    values: np.ndarray  # all that the basis gives, largest first
    turn: np.ndarray  # their eigenvectors, as columns of weights on the basis
    basis: np.ndarray
    errors: np.ndarray  # relative, of the leading values

    @property
    def converged(self) -> int:
        return int(np.argmin(np.append(self.errors <= SAFETY * TOLERANCE, False)))

    @property
    def done(self) -> bool:
        return self.converged == len(self.errors)

    def vectors(self, count: int) -> np.ndarray:
        return self.turn[:, :count].T @ self.basis


def estimates(
    times: Product, start: np.ndarray, count: int, progress: Progress
) -> Iterator[Estimate]:
    """Ever better ones, until the basis is so large that an exact solver would do better.

    They have errors for fewer than `count` values if the matrix has no more.
    """
    width, side = start.shape
    most = min(side // 2, int(memory.available() / 4 / (8 * side)))
    basis, projected = np.empty((most, side)), np.zeros((most, most))  # untouched pages are free
    fresh, due = _orthonormal(start, basis[:0]), 2 * width
    for size in range(width, most + 1, width):
        basis[size - width : size] = fresh
        image = times(fresh)
        projected[size - width : size, :size] = overlap = image @ basis[:size].T
        rest = image - overlap @ basis[:size]
        if size >= due or (size > width and size + width > most):
            yield (found := _estimate(projected[:size, :size], basis[:size], rest, count, progress))
            growth = NEAR_GROWTH if 3 * found.converged > count else FAR_GROWTH
            due = size if size < CHEAP_BASIS else int(growth * size)
        fresh = _orthonormal(rest, basis[:size])


def leading_of(
    matrix: np.ndarray, count: int, progress: Progress
) -> tuple[np.ndarray, np.ndarray] | None:
    """One more eigenvalue than `count`, and `count` vectors as columns, as good as a full solver's.

    None where that would be as quick, or safer: for a flat spectrum or a very steep one.
    """
    start = np.random.default_rng(0).standard_normal((NARROW, len(matrix)))
    unit = matrix.diagonal().max()  # so that squares of tiny products do not vanish
    for found in estimates(lambda vectors: vectors @ matrix / unit, start, count, progress):
        values = found.values[: count + 1]
        if len(found.errors) < count or len(found.values) > len(matrix) / 3 + NARROW:
            break
        if found.errors.max() < EXACT:
            safe = values[-1] > STEEPEST * values[0] and not may_repeat_more(values, NARROW)
            return (values * unit, found.vectors(count).T) if safe else None
    return None


def may_repeat_more(values: np.ndarray, width: int) -> bool:
    """A block cannot find more copies of one eigenvalue than it has vectors."""
    later = values[width - 1 :]
    return bool((later > (1 - 100 * TOLERANCE) * values[: len(later)]).any())


def _estimate(
    projected: np.ndarray, basis: np.ndarray, rest: np.ndarray, count: int, progress: Progress
) -> Estimate:
    """`rest` is the part of the last product that lies outside the basis."""
    # It reads the lower triangle only.
    values, turn = unless_cancelled(lambda: np.linalg.eigh(projected), progress, "Converging")
    values, turn = values[::-1], turn[:, ::-1]
    if len(values) < count + len(rest) // 2:  # too early to judge
        return Estimate(values, np.ascontiguousarray(turn), basis, np.full(count, np.inf))
    top = values[: (values[:count] > NEGLIGIBLE * values[0]).sum()]
    last = turn[-len(rest) :, : len(top)]
    residuals = np.einsum("ij,ij->j", last, rest @ rest.T @ last)
    # An eigenvalue is off by about residual² over its gap to what the basis leaves out.
    gaps = np.maximum(top - values[min(count + len(rest) // 2, len(values) - 1)], LEAST_GAP * top)
    return Estimate(values, np.ascontiguousarray(turn), basis, residuals / (gaps * top))


def _orthonormal(vectors: np.ndarray, basis: np.ndarray) -> np.ndarray:
    """Through small eigenproblems, as a large `qr` holds the GIL. Repeating cures rounding."""
    # A trace of noise gives new directions when the data's own have run out.
    noise = np.random.default_rng(len(basis)).random(vectors.shape) - 0.5
    vectors = vectors + 1e-14 * (np.abs(vectors).max() or 1) * noise
    for _ in range(5):
        squares, turn = np.linalg.eigh(vectors @ vectors.T)
        vectors = (turn / np.sqrt(np.maximum(squares, 1e-15 * squares[-1]))).T @ vectors
        overlap = vectors @ basis.T
        vectors -= overlap @ basis
        if squares[0] > 1e-4 * squares[-1] and np.square(overlap).sum() < 1e-13:
            break
    return vectors
