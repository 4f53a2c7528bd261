"""Estimating missing cells by regularised iterative PCA (Josse and Husson, 2012)."""

from dataclasses import dataclass

import numpy as np

from ..base.algebra import svd
from ..base.blocks import spans, spread_out
from ..base.errors import Progress

RANKS = (1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20, 25, 30)
VALIDATION_CELLS = 200_000
DOING = "Estimating missing values"


@dataclass(frozen=True, eq=False)
class Filler:
    """A small PCA model that predicts a sample's missing cells from its known ones."""

    mean: np.ndarray
    scale: np.ndarray
    vectors: np.ndarray  # variables × rank; with rank 0 the mean is filled in
    shrinkage: np.ndarray  # the share of each component's variance that is not noise

    @property
    def rank(self) -> int:
        return self.vectors.shape[1]

    def estimates(self, rows: np.ndarray) -> np.ndarray:
        """Where the iteration would settle for each row, solved for directly."""
        gaps, offsets = np.isnan(rows), rows - self.mean
        offsets[gaps] = 0
        scores = offsets @ (self.vectors / self.scale[:, None])
        across, ridge = self.vectors.T.copy(), np.diag(1 / self.shrinkage - 1)
        solved = scores @ np.linalg.inv(across @ self.vectors + ridge)
        gappy = np.flatnonzero(gaps.any(axis=1))
        for part in spans(len(gappy), self.vectors.size):
            some = gappy[part]
            known = (~gaps[some, None, :]).astype(float)
            overlap = (across * known).reshape(-1, len(self.mean)) @ self.vectors
            overlap = overlap.reshape(len(some), self.rank, self.rank) + ridge
            solved[some] = np.linalg.solve(overlap, scores[some, :, None])[..., 0]
        estimates = np.matmul(solved, across * self.scale, out=offsets)
        estimates += self.mean
        return estimates


def learn_filler(x: np.ndarray, by_pca: bool, standardise: bool, progress: Progress) -> Filler:
    known = ~np.isnan(x)
    counts = np.maximum(known.sum(axis=0), 1)
    first = np.nan_to_num(np.fmax.reduce(x, axis=0))
    z = np.where(known, x - first, 0)
    rest = z.sum(axis=0) / counts
    z -= rest * known
    deviation = np.sqrt(np.square(z).sum(axis=0) / counts)
    scale = deviation if standardise else np.full(len(rest), deviation.max())
    scale = np.where(scale > 0, scale, 1)
    mean, live = first + rest, np.flatnonzero(deviation)
    if not by_pca or min(len(z), len(live)) < 3:
        return Filler(mean, scale, np.zeros((len(mean), 0)), np.zeros(0))
    # Sorted by content, so that the cells held out do not depend on the order in the file.
    z /= scale
    by_column, by_row = map(np.exp(np.tanh(z)).sum, (0, 1))
    rows, columns = (
        np.argsort(by_row, kind="stable"),
        live[np.argsort(by_column[live], kind="stable")],
    )
    z, gaps = z[np.ix_(rows, columns)], ~known[np.ix_(rows, columns)]
    rank = _best_rank(z, gaps, progress)
    vectors, shrinkage = np.zeros((len(mean), rank)), np.zeros(0)
    if rank:
        centre, vectors[columns], shrinkage = _iterate(z, gaps, rank, 1e-4, progress)
        mean[columns] += centre * scale[columns]
    return Filler(mean, scale, vectors, shrinkage)


def _best_rank(z: np.ndarray, gaps: np.ndarray, progress: Progress) -> int:
    """The rank that best predicts known cells when they are hidden, a tenth at a time."""
    n, p = z.shape
    rows = spread_out(n, max(VALIDATION_CELLS // p, 300))
    excerpt = np.ix_(rows, spread_out(p, VALIDATION_CELLS // len(rows)))
    z, gaps = z[excerpt], gaps[excerpt]
    fold = np.random.default_rng(0).permutation(z.size).reshape(z.shape) % 10
    hidden = [(fold == f) & ~gaps for f in range(int(np.clip(VALIDATION_CELLS // z.size, 1, 10)))]
    trials = [np.where(cells, 0, z) for cells in hidden]
    errors = {0: sum(np.square(z[cells]).sum() for cells in hidden)}
    for rank in (r for r in RANKS if r < min(len(z) - 1, z.shape[1])):
        errors[rank] = 0
        for trial, cells in zip(trials, hidden):
            _iterate(trial, gaps | cells, rank, 2e-3, progress)
            errors[rank] += np.square(trial[cells] - z[cells]).sum()
        if min(list(errors.values())[-3:]) > min(errors.values()):
            break
    # Of ranks that do about equally well, the smallest is the safest.
    return next(rank for rank, error in errors.items() if error <= 1.01 * min(errors.values()))


def _iterate(
    z: np.ndarray, gaps: np.ndarray, rank: int, tolerance: float, progress: Progress
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Refill the gaps of `z`, in place, from its shrunken reconstruction until they settle."""
    n, p = z.shape
    cells, flat = np.flatnonzero(gaps), z.reshape(-1)
    columns, average = cells % p, np.full(n, 1 / n)
    # A few spare directions make the subspace, which moves one step a round, converge sooner.
    scores = z @ np.random.default_rng(0).standard_normal((p, min(rank + 4, n - 1, p)))
    scores -= average @ scores
    rebuilt = np.empty_like(z)  # this and the scores are used again, as fresh memory is slow
    for round_ in range(300):
        progress(DOING, 1 - 0.9**round_)
        centre = average @ z
        vectors = svd((scores.T @ z).T)[0]
        np.matmul(z, vectors, out=scores)
        scores -= centre @ vectors
        squares, turn = np.linalg.eigh(scores.T @ scores)
        squares, turn = squares[: -rank - 1 : -1], turn[:, : -rank - 1 : -1].copy()
        total = flat @ flat - n * centre @ centre
        noise = (total - squares.sum()) / ((n - 1 - rank) * (p - rank)) * max(n, p)
        shrinkage = np.clip(1 - noise / np.maximum(squares, 1e-300 + 1e-15 * total), 1e-9, 1 - 1e-9)
        vectors = vectors @ turn
        if round_ < 2:
            continue
        np.matmul(scores, (turn * shrinkage) @ vectors.T, out=rebuilt)
        estimates = rebuilt.take(cells) + centre[columns]
        change = np.square(estimates - flat[cells]).sum()
        flat[cells] = estimates
        if change <= tolerance**2 * total / z.size * len(cells):
            break
    return centre, vectors, shrinkage
