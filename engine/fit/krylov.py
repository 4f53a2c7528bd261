"""The leading eigenvectors of ZᵀZ by block Krylov iteration, when both sides of Z are large."""

from collections.abc import Callable

import numpy as np

from ..base import memory
from ..base.blocks import each_block, spans
from ..base.errors import Progress

TOLERANCE = 1e-6  # on the estimated relative error of every eigenvalue
MOST_PASSES = 40
SINGLE_PRECISION_RANGE = 1e4  # float32 products serve while the eigenvalues span less than this

Lines = Callable[[slice, type], np.ndarray]


def leading_eigenvectors(
    lines: Lines, shape: tuple[int, int], count: int, progress: Progress, dtype: type = np.float32
) -> tuple[np.ndarray, np.ndarray] | None:
    """Eigenvalues and eigenvectors (columns), or None if they do not converge.

    `lines` hands out rows of Z. Fewer than `count` come back if Z has no more.
    """
    length, side = shape
    width = count + max(14, count // 5)
    parts = spans(length, side, 256)
    keep = memory.comfortable(length * side * np.dtype(dtype).itemsize)
    kept: dict[int, np.ndarray] = {}

    def times(vectors: np.ndarray, doing: str) -> np.ndarray:
        factor: np.ndarray = vectors.astype(dtype)

        def product(part: slice) -> np.ndarray:
            block = kept[part.start] if part.start in kept else lines(part, dtype)
            if keep:
                kept[part.start] = block
            return (block @ factor).T @ block

        total = np.zeros(vectors.shape[::-1])
        for piece in each_block(product, parts, progress, doing):
            total += piece
        return total.T

    basis = images = np.empty((side, 0))
    projected = np.empty((0, 0))
    fresh = np.random.default_rng(0).standard_normal((side, width))
    for number in range(1, MOST_PASSES + 1):
        if basis.shape[1] + width > side // 2 or not memory.comfortable(basis.nbytes):
            break
        fresh = _orthonormal(fresh, basis)
        image = times(fresh, f"Finding the components, pass {number}")
        basis, images = np.hstack([basis, fresh]), np.hstack([images, image])
        projected = np.pad(projected, (0, width))
        projected[-width:] = image.T @ basis
        values, turn = np.linalg.eigh(projected)  # reads the lower triangle only
        values, turn = values[::-1], np.ascontiguousarray(turn[:, : -count - 1 : -1])
        fresh = image
        if number == 1:
            continue
        if dtype is np.float32 and values[count - 1] * SINGLE_PRECISION_RANGE < values[0]:
            kept.clear()
            return leading_eigenvectors(lines, shape, count, progress, np.float64)
        real = int((values[:count] > 1e-13 * values[0]).sum())
        top, vectors = values[:real], basis @ turn[:, :real]
        residual = np.square(images @ turn[:, :real] - vectors * top).sum(axis=0)
        # An eigenvalue is off by about residual² over its gap to what the block leaves out.
        gap = np.maximum(top - values[width], 0.02 * top)
        if (residual <= TOLERANCE * gap * top).all():
            return top, vectors
    return None


def _orthonormal(vectors: np.ndarray, basis: np.ndarray) -> np.ndarray:
    """Through small eigenproblems, as a large `qr` holds the GIL. Repeating cures rounding."""
    # A trace of noise gives new directions when the data's own have run out.
    noise = np.random.default_rng(basis.shape[1]).random(vectors.shape) - 0.5
    vectors = vectors + 1e-14 * np.abs(vectors).max() * noise
    for _ in range(5):
        before = np.square(vectors).sum(axis=0).max()
        vectors = vectors - basis @ (basis.T @ vectors)
        squares, turn = np.linalg.eigh(vectors.T @ vectors)
        vectors = vectors @ (turn / np.sqrt(np.maximum(squares, 1e-15 * squares[-1])))
        if squares[0] > 0.1 * before:
            break
    return vectors
