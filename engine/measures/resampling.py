"""Fitting again to some of the samples, quickly: the centre, the scales and the components."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from ..base.algebra import svd
from ..base.blocks import BLOCK_CELLS, WORKERS, in_parallel
from ..base.errors import Progress
from ..base.memory import comfortable
from ..fit.result import Result

MOST_CELLS, MOST_SAMPLES = 20_000_000, 2_000
WORK = 1e10  # multiplications, for all folds together
FEWEST_FOLDS, USUAL_FOLDS, MOST_FOLDS = 8, 12, 40
LEARNED_SCALES = ("standard", "pareto", "range")


@dataclass(frozen=True, eq=False)
class Subspace:
    """k directions through a centre, among the model's leading scores or among its variables."""

    centre: np.ndarray
    basis: np.ndarray  # coordinates × k
    variances: np.ndarray
    weights: np.ndarray | float = 1  # relative to the model's own
    among_scores: bool = True
    total: float = math.nan  # the variance in all directions

    @property
    def width(self) -> int | None:
        """How many scores its coordinates are; None if they are the variables."""
        return len(self.centre) if self.among_scores else None

    def offsets(self, x: np.ndarray) -> np.ndarray:
        return (x - self.centre) * self.weights

    def distances(self, x: np.ndarray, rest: np.ndarray | float = 0) -> np.ndarray:
        """T² and Q, as two rows. `rest` is each sample's squared length beyond its coordinates."""
        offsets = self.offsets(x)
        inside = offsets @ self.basis
        q = rest + np.square(offsets - inside @ self.basis.T).sum(axis=1)
        q[q < 1e-20 * self.variances[0]] = 0
        return np.array([np.square(inside) @ (1 / self.variances), q])


def coordinates(
    result: Result, rows: slice | np.ndarray, width: int | None
) -> tuple[np.ndarray, np.ndarray]:
    """The first `width` scores, or the variables, and each sample's squared length beyond them."""
    model = result.model
    if width is None:
        return (z := result.standardised(rows)), np.zeros(len(z))
    known, squares = (model.scores, model.squares) if result.fitted else (None, None)
    if known is not None and squares is not None:
        scores, whole = known[rows, :width], squares[rows]
    else:
        z = result.standardised(rows)
        scores = z @ model.components[:width].T if known is None else known[rows, :width]
        whole = np.einsum("ij,ij->i", z, z)
    if result.fitted and model.complete and width == result.count:
        return scores, np.zeros(len(scores))
    rest = whole - np.einsum("ij,ij->i", scores, scores)
    return scores, np.where(rest > 1e-12 * whole, rest, 0)


def _whole_width(result: Result) -> int | None:
    """Scores are fewer than variables, and lose nothing unless the scales are learned again."""
    return result.count if result.model.complete and result.scale not in LEARNED_SCALES else None


def cost_of_a_fit(n: int, p: int) -> float:
    return min(n, p) * (n * p + 6.0 * min(n, p) ** 2)


def affordable_folds(result: Result) -> int:
    """0 for data too large to cross-validate."""
    n, p = result.prepared.shape
    folds = int(WORK / cost_of_a_fit(n, _whole_width(result) or p))
    if n > MOST_SAMPLES or n * p > MOST_CELLS or folds < FEWEST_FOLDS:
        return 0
    return min(folds, n if n <= MOST_FOLDS else USUAL_FOLDS)


def dealt(positions: np.ndarray, folds: int) -> list[np.ndarray]:
    shuffled = np.random.default_rng(0).permutation(positions)
    return [shuffled[fold::folds] for fold in range(min(folds, len(shuffled)))]


@dataclass(frozen=True, eq=False)
class Cloud:
    """Samples as the model has standardised them, held whole so that parts can be fitted."""

    x: np.ndarray
    scale: str
    among_scores: bool = False

    @classmethod
    def of(cls, result: Result) -> "Cloud":
        width = _whole_width(result)
        return cls(coordinates(result, slice(None), width)[0], result.scale, width is not None)

    def _spreads(self, x: np.ndarray) -> np.ndarray:
        """Of centred samples."""
        if self.scale == "range":
            return np.ptp(x, axis=0)
        return np.sqrt(np.einsum("ij,ij->j", x, x) / (len(x) - 1))

    @cached_property
    def _whole_spreads(self) -> np.ndarray:
        return self._spreads(self.x - self.x.mean(axis=0))

    def fit(self, positions: np.ndarray, k: int) -> Subspace:
        """A variable that is constant among these samples keeps the model's scale."""
        z, weights = self.x[positions], np.ones(self.x.shape[1])
        z -= (centre := z.mean(axis=0))
        if self.scale in LEARNED_SCALES:
            spreads, whole = self._spreads(z), self._whole_spreads
            np.divide(whole, spreads, out=weights, where=spreads > 1e-9 * whole)
            weights = np.sqrt(weights) if self.scale == "pareto" else weights
            z *= weights
        wide = len(z) < z.shape[1]
        squares, vectors = np.linalg.eigh(z @ z.T if wide else z.T @ z)
        total = squares.sum() / (len(z) - 1)
        squares, vectors = squares[: -k - 1 : -1], vectors[:, : -k - 1 : -1].copy()
        squares = squares.clip(1e-14 * squares[0] or 1e-30)
        basis = z.T @ vectors / np.sqrt(squares) if wide else vectors
        return Subspace(centre, basis, squares / (len(z) - 1), weights, self.among_scores, total)

    def fits(self, samples: Iterable[np.ndarray], k: int) -> Iterator[Subspace]:
        """On all cores, if there is room and each is worth handing over."""
        shared = self.x.size > BLOCK_CELLS / 8 and comfortable(4 * WORKERS * self.x.nbytes)
        return (in_parallel if shared else map)(partial(self.fit, k=k), samples)

    def without_each(
        self, folds: list[np.ndarray], k: int, progress: Progress
    ) -> Iterator[tuple[np.ndarray, Subspace]]:
        """Each fold, with the fit of the other folds."""
        everyone = np.concatenate(folds)
        fits = self.fits((np.setdiff1d(everyone, held) for held in folds), k)
        for done, (fit, held) in enumerate(zip(fits, folds)):
            progress("Cross-validating", done / len(folds))
            yield held, fit


def held_out_scores(result: Result, count: int, progress: Progress) -> np.ndarray | None:
    """Where each sample would lie if it were new. None for data too large, or too few."""
    n, folds = len(result.rows), affordable_folds(result)
    if not folds or count > n - math.ceil(n / folds) - 1:
        return None

    def work() -> np.ndarray:
        cloud, scores = Cloud.of(result), np.empty((n, count))
        own = np.eye(count, result.count) if cloud.among_scores else result.model.components[:count]
        for held, fit in cloud.without_each(dealt(np.arange(n), folds), count, progress):
            # A fold's components may be flipped, swapped or mixed, so they are turned to match.
            left, _, right = svd((own @ fit.basis).T)
            scores[held] = fit.offsets(cloud.x[held]) @ fit.basis @ left @ right
        return scores

    return result.remember(("held out", count), work, progress)
