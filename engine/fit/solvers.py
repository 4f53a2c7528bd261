"""The exact decompositions, and the choice between them and the iterative one.

Only numpy.linalg is used: SciPy's LAPACK wrappers hold the GIL and would freeze the window.
"""

from contextlib import suppress
from dataclasses import replace

import numpy as np

from ..base import memory
from ..base.algebra import svd
from ..base.blocks import (
    WORKERS,
    Matrix,
    column_spans,
    each_block,
    in_memory,
    spans,
    unless_cancelled,
)
from ..base.errors import DataError, Progress
from ..base.sparse import Sparse
from ..base.threads import blas
from ..prepare.columns import FAR_FROM_ZERO, typical
from ..prepare.columns import moments as moments_of
from ..prepare.scaling import EPSILON, Scaling
from .krylov import TOLERANCE, leading_of
from .leading import DOING, leading
from .model import Model, Moments, near_origin

SMALL = 2e7  # n·p·min(n, p) up to which the SVD is as good as instant
LARGEST_EXACT_SIDE = 4096
SHORTEST_ITERATED_SIDE, SHORTEST_SPARSE_SIDE = 2000, 500
USUAL_PARTIAL_COUNT = 100
ITERATION_PAYS = 25  # when the shorter side is this many times the components asked for
# Bytes less 128 have products up to 2^14, so sums of 2^10 of them are exact in float32.
EXACT_BYTE_LINES = 1024
SINGLE_ROUNDING = 4e-7  # of a sum of 2,048 products, and a little more
SLOW = 1e11  # operations, beyond which a first picture is worth making
LONG_EIGENPROBLEM = 500  # rows
FEW_OF_A_MATRIX = 12  # times their number is its size, from which they are iterated for


class NotFinite(Exception):
    """The matrix has gaps or infinities. The solvers see that for free, which saves a pass."""


def decompose(
    x: Matrix, scaling: Scaling, most: int | None, progress: Progress, early: bool = False
) -> Model:
    """With `early`, a fit that would take long may give just its first components."""
    (n, p), side = x.shape, min(x.shape)
    if n * p * side <= SMALL:
        return by_svd(x, scaling, most, progress)
    with blas.during("fit"):
        slow = side > 1000 and n * p * side + 10 * side**3 > SLOW and (most or side) > 20
        # Iterating reads data that are beyond memory more often than an exact fit does.
        quicker = in_memory(x) or isinstance(x, Sparse) or side > LARGEST_EXACT_SIDE
        first = early and slow and quicker
        if first and (model := by_krylov(x, scaling, most or side, progress, first=True)):
            return model
        return _decompose_large(x, scaling, most, progress)


def _decompose_large(x: Matrix, scaling: Scaling, most: int | None, progress: Progress) -> Model:
    (n, p), side = x.shape, min(x.shape)
    wanted = most or USUAL_PARTIAL_COUNT
    exact_size = 8 * side**2 * (WORKERS + 6)
    shortest = SHORTEST_SPARSE_SIDE if isinstance(x, Sparse) else SHORTEST_ITERATED_SIDE
    worthwhile = side > (max(shortest, ITERATION_PAYS * most) if most else LARGEST_EXACT_SIDE)
    if worthwhile or (side > 8 * wanted and exact_size > memory.available()):
        model = by_krylov(x, scaling, wanted, progress)
        if model:  # otherwise the spectrum was too flat for it to converge
            return model
    memory.require(exact_size, f"Decomposing {n:,} × {p:,} values", "Ask for fewer components.")
    if x.dtype == np.float32 and most and n >= p > ITERATION_PAYS * most:
        with suppress(NotFinite):  # its squares may overflow where doubles do not
            if _fine_in_single(model := by_covariance(x, scaling, most, progress, np.float32)):
                return replace(model, solver="single")
    return (by_covariance if n >= p else by_gram)(x, scaling, most, progress)


def _fine_in_single(model: Model) -> bool:
    """Rounding moves an eigenvalue by a share of the variances of the variables that make it up."""
    errors = SINGLE_ROUNDING * (np.square(model.components) @ model.variances)
    return bool((errors < TOLERANCE * model.eigenvalues).all())


def by_svd(x: Matrix, scaling: Scaling, most: int | None, progress: Progress) -> Model:
    progress(DOING, 0)
    z, moments = _standardised(x[:], scaling, slice(None))
    live = _live(moments)
    _, singular, vectors = svd(z[:, live])
    rank = min(len(z) - 1, int((singular > singular[0] * EPSILON * max(z.shape)).sum()))
    components = np.zeros((rank, x.shape[1]))
    components[:, live] = vectors[:rank]
    return _model(moments, singular[:rank] ** 2 / (len(z) - 1), components[:most], "svd")


def by_covariance(
    x: Matrix, scaling: Scaling, most: int | None, progress: Progress, dtype: type = np.float64
) -> Model:
    n, p = x.shape
    mean, covariance = (
        _byte_covariance(x, progress) if _is_byte(x) else _covariance(x, progress, dtype)
    )
    weights = scaling.weights(mean, covariance.diagonal())
    moments = Moments(mean, weights, covariance.diagonal() * weights**2)
    live = _live(moments)
    covariance = covariance[np.ix_(live, live)] * np.outer(weights[live], weights[live])
    eigenvalues, vectors = _eigen(covariance, n - 1, most, progress)
    components = np.zeros((vectors.shape[1], p))
    components[:, live] = vectors.T
    return _model(moments, eigenvalues, components, "covariance")


def by_gram(x: Matrix, scaling: Scaling, most: int | None, progress: Progress) -> Model:
    n, p = x.shape
    exact_bytes = _is_byte(x) and scaling.uniform

    def gram_of(columns: slice) -> tuple[np.ndarray, Moments]:
        if not exact_bytes:
            z, moments = _standardised(x[:, columns], scaling, columns)
            return z @ z.T, moments
        block = _less_128(x[:, columns])
        mean = block.sum(axis=0, dtype=float) / n
        variance = (np.einsum("ij,ij->j", block, block, dtype=float) - n * mean**2) / (n - 1)
        weights = scaling.weights(mean + 128, variance, columns)
        return block @ block.T, Moments(mean + 128, weights, variance * weights**2)

    gram, pieces = np.zeros((n, n)), []
    parts = _byte_spans(p) if exact_bytes else column_spans(x, 1024)
    for product, piece in each_block(gram_of, parts, progress, DOING):
        gram += product
        pieces.append(piece)
    moments = Moments(*map(np.concatenate, zip(*pieces)))
    _live(moments)
    if exact_bytes:
        # Centred in whole numbers first, so that what is left to round is small.
        gram -= gram[0] + gram[:, :1] - gram[0, 0]
        middle = gram.mean(axis=0)
        gram = (gram - middle - middle[:, None] + middle.mean()) * moments.weights.max() ** 2
    affordable = max(int(memory.available() / 4 / (8 * p)), 2)
    eigenvalues, vectors = _eigen(gram / (n - 1), n - 1, min(most or n, affordable), progress)
    components = _from_samples(x, moments, vectors, progress)
    scores = vectors * np.sqrt((n - 1) * eigenvalues[: len(components)])
    model = _model(moments, eigenvalues, components, "gram", scores=scores)
    return replace(model, squares=gram.diagonal().copy())


def by_krylov(
    x: Matrix, scaling: Scaling, count: int, progress: Progress, first: bool = False
) -> Model | None:
    mean, variance = moments_of(x, progress)
    weights = scaling.weights(mean, _finite(variance))
    moments = Moments(mean, weights, variance * weights**2)
    _live(moments)
    if not (found := leading(x, moments, count, progress, first)):
        return None
    eigenvalues, components, scores = found
    components[:, weights == 0] = 0
    exhausted = not first and len(eigenvalues) < count
    return replace(
        _model(moments, eigenvalues, components, "krylov", exhausted, scores), early=first
    )


def _is_byte(x: Matrix) -> bool:
    return x.dtype == np.uint8


def _less_128(block: np.ndarray) -> np.ndarray:
    return (block ^ 128).view(np.int8).astype(np.float32)


def _byte_spans(count: int) -> list[slice]:
    return [slice(start, start + EXACT_BYTE_LINES) for start in range(0, count, EXACT_BYTE_LINES)]


def _finite(sums: np.ndarray) -> np.ndarray:
    if not np.isfinite(sums).all():
        raise NotFinite
    return sums


def _live(moments: Moments) -> np.ndarray:
    live = np.flatnonzero(moments.weights)
    if not len(live):
        raise DataError("Every sample has the same values, so there is no variance to analyse.")
    return live


@np.errstate(invalid="ignore", over="ignore")
def _standardised(
    block: np.ndarray, scaling: Scaling, columns: slice
) -> tuple[np.ndarray, Moments]:
    """Whole columns, centred and weighted. Taking off the first row keeps constants exact."""
    first = block[0].astype(float)
    z = np.subtract(block, first, dtype=float)
    rest = np.ones(len(z)) @ z / len(z)
    z -= rest
    variance = _finite(np.einsum("ij,ij->j", z, z)) / (len(z) - 1)
    weights = scaling.weights(first + rest, variance, columns)
    if (weights != 1).any():
        z *= weights
    return z, Moments(first + rest, weights, variance * weights**2)


def _covariance(x: Matrix, progress: Progress, dtype: type) -> tuple[np.ndarray, np.ndarray]:
    """One pass, about a point near the mean, so that large offsets do not cancel."""
    (n, p), (shift, spread) = x.shape, typical(x)
    near = FAR_FROM_ZERO if dtype is np.float64 else 1
    central = bool((np.abs(shift) <= near * _finite(spread)).all())

    @np.errstate(invalid="ignore", over="ignore")
    def products(rows: slice) -> tuple[np.ndarray, np.ndarray]:
        block: np.ndarray = np.asarray(x[rows], dtype)
        block = block if central else block - shift.astype(dtype)
        return np.ones(len(block), dtype) @ block, block.T @ block

    total, cross = np.zeros(p), np.zeros((p, p))
    for sums, product in each_block(products, spans(n, p, 2048), progress, DOING):
        _finite(product.diagonal())
        total += sums
        cross += product
    return total / n + (0 if central else shift), (cross - np.outer(total, total / n)) / (n - 1)


def _byte_covariance(x: Matrix, progress: Progress) -> tuple[np.ndarray, np.ndarray]:
    n, p = x.shape

    def products(rows: slice) -> tuple[np.ndarray, np.ndarray]:
        block = _less_128(x[rows])
        return np.ones(len(block), np.float32) @ block, block.T @ block

    total, cross = np.zeros(p), np.zeros((p, p))
    for sums, product in each_block(products, _byte_spans(n), progress, DOING):
        total += sums
        cross += product
    # Moving the origin to the whole number nearest the mean is still exact.
    whole = np.round(total / n)
    rest = total - n * whole
    cross -= np.outer(total, whole) + np.outer(whole, rest)
    return 128 + total / n, (cross - np.outer(rest, rest / n)) / (n - 1)


def _eigen(
    matrix: np.ndarray, rank: int, most: int | None, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    # BLAS's own threads gain little on these, and would then spin while the next pass works.
    with blas.during("pool"):
        if len(matrix) < LONG_EIGENPROBLEM:
            return _solved(matrix, rank, most)
        few = most and FEW_OF_A_MATRIX * most < min(rank, len(matrix))
        if most and few and (found := leading_of(matrix, most, progress)):
            return found
    return unless_cancelled(lambda: _solved(matrix, rank, most), progress, DOING)


def _solved(matrix: np.ndarray, rank: int, most: int | None) -> tuple[np.ndarray, np.ndarray]:
    """All eigenvalues above rounding level, largest first, and the first `most` vectors."""
    values, vectors = np.linalg.eigh(matrix)
    values, vectors = values[::-1].copy(), vectors[:, ::-1].copy()
    first = 0
    # eigh is accurate relative to the largest value. Where variables differ hugely in size the
    # small values are real, and solving for them again on their own recovers their digits.
    while values[first] > 0:
        first += int((values[first:] > 1e-8 * values[first]).sum())
        if first >= min(rank, len(values), most or rank):
            break
        tail = vectors[:, first:]
        again, turn = np.linalg.eigh(tail.T @ matrix @ tail)
        values[first:], vectors[:, first:] = again[::-1], tail @ turn[:, ::-1]
    reach = np.sqrt(np.abs(matrix.diagonal())) @ np.abs(vectors)
    rounding = 8 * EPSILON * reach**2 + (len(values) * EPSILON) ** 2 * values[0]
    real = np.flatnonzero(values > rounding)[:rank]
    return values[real], vectors[:, real[:most]]


def _from_samples(
    x: Matrix, moments: Moments, vectors: np.ndarray, progress: Progress
) -> np.ndarray:
    """Turn eigenvectors over the samples into eigenvectors over the variables."""
    mix = np.ascontiguousarray((vectors - vectors.mean(axis=0)).T)
    components = np.empty((len(mix), x.shape[1]))
    centre = not near_origin(*moments)  # the mixes sum to zero, so the mean drops out by itself

    def project(columns: slice) -> np.ndarray:
        block = x[:, columns] - moments.mean[columns] if centre else x[:, columns]
        part = np.matmul(mix, np.asarray(block, float), out=components[:, columns])
        part *= moments.weights[columns]
        return np.einsum("ij,ij->i", part, part)

    squares = sum(each_block(project, column_spans(x, 256), progress, "Forming the components"))
    components /= np.sqrt(np.asarray(squares))[:, None]
    return components


def _model(
    moments: Moments,
    eigenvalues: np.ndarray,
    components: np.ndarray,
    solver: str,
    exhausted: bool = True,
    scores: np.ndarray | None = None,
) -> Model:
    # Far from the origin, the rounding of the values themselves would pass for a component.
    grain = 4 * EPSILON * np.abs(moments.mean * moments.weights)
    while len(components) > 1:
        last = len(components) - 1
        if eigenvalues[last] > np.square(components[last] * grain).sum():
            break
        eigenvalues, components = eigenvalues[:last], components[:last]
    signs = np.ones(len(components))
    for index, component in enumerate(components):
        # The largest entry is made positive; of entries equal but for rounding, the first.
        high, low = component.argmax(), component.argmin()
        tied = abs(component[high] + component[low]) < 1e-10 * component[high]
        if low < high if tied else -component[low] > component[high]:
            np.subtract(0, component, out=component)
            signs[index] = -1
    count = len(components)
    scores = None if scores is None else scores[:, :count] * signs
    return Model(
        *moments,
        eigenvalues[:count],
        components,
        solver,
        exhausted and count == len(eigenvalues),
        scores,
    )
