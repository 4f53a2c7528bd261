"""Turning the kept components so that each variable belongs to few of them."""

from dataclasses import dataclass, fields
from functools import cached_property
from itertools import combinations
from typing import Any, Literal, NamedTuple

import numpy as np

from ..base.errors import DataError, Progress, quietly
from ..fit.result import Positions, Result

Method = Literal["varimax", "promax", "oblimin"]
METHODS: dict[Method, str] = {
    "varimax": "varimax (Kaiser normalisation)",
    "promax": "promax (power 4, Kaiser normalisation)",
    "oblimin": "direct oblimin (γ = 0, Kaiser normalisation)",
}
MOST_ROTATED = 50
PROMAX_POWER = 4
MOST_STEPS, SETTLED = 5000, 1e-10
DOING = "Rotating"


class Rotation(NamedTuple):
    pattern: np.ndarray  # variables × k; the standardised data are about scores @ pattern.T
    to_scores: np.ndarray  # k × k; turns whitened scores into rotated ones, of variance 1

    @property
    def correlations(self) -> np.ndarray:
        return self.to_scores.T @ self.to_scores

    @property
    def structure(self) -> np.ndarray:
        """Each variable's covariance with each component."""
        return self.pattern @ self.correlations

    @property
    def variances(self) -> np.ndarray:
        """They add up to the kept eigenvalues, also where the components correlate."""
        return np.einsum("ij,ij->j", self.pattern, self.structure)


def rotation(result: Result, k: int, method: Method | None, progress: Progress) -> Rotation:
    """Largest first, and each with its largest loading positive unless it has been flipped."""
    loadings = result.model.components[:k].T * np.sqrt(result.eigenvalues[:k])
    found = Rotation(loadings, np.eye(k))
    if method:
        found = result.remember(
            ("rotation", k, method), lambda: _rotated(loadings, method, progress), progress
        )
    return Rotation(found.pattern * result.signs[:k], found.to_scores * result.signs[:k])


def _rotated(loadings: np.ndarray, method: Method, progress: Progress) -> Rotation:
    lengths = np.linalg.norm(loadings, axis=1)
    live = lengths > 1e-12 * lengths.max()
    unit = loadings[live] / lengths[live, None]
    turn = _varimax(unit, progress)
    if method != "varimax":
        upright = unit @ turn
        turn = turn @ (_promax(upright) if method == "promax" else _oblimin(upright, progress))
    found = Rotation(loadings @ turn, np.linalg.inv(turn).T)
    order = np.argsort(-np.square(found.pattern).sum(axis=0), kind="stable")
    signs = np.sign(found.pattern[np.abs(found.pattern).argmax(axis=0)[order], order])
    return Rotation(found.pattern[:, order] * signs, found.to_scores[:, order] * signs)


def _varimax(loadings: np.ndarray, progress: Progress) -> np.ndarray:
    """Kaiser's turns of one pair at a time, which do not stall on symmetric loadings."""
    p, k = loadings.shape
    columns, turn = loadings.T.copy(), np.eye(k)
    for sweep in range(MOST_STEPS):
        largest = 0.0
        for pair in map(list, combinations(range(k), 2)):
            progress(DOING, sweep / (sweep + 20))
            squares = np.square(columns[pair[0]] + 1j * columns[pair[1]])
            pull = squares @ squares - squares.sum() ** 2 / p
            angle = float(np.angle(pull)) / 4 if abs(pull) > 1e-12 * p else 0
            plane = np.array([[np.cos(angle), np.sin(angle)], [-np.sin(angle), np.cos(angle)]])
            columns[pair], turn[pair] = plane @ columns[pair], plane @ turn[pair]
            largest = max(largest, abs(angle))
        if largest < SETTLED:
            break
    return turn.T


def _promax(upright: np.ndarray) -> np.ndarray:
    target = upright * np.abs(upright) ** (PROMAX_POWER - 1)
    turn = np.linalg.lstsq(upright, target)[0]
    return turn * np.linalg.norm(np.linalg.pinv(turn), axis=1)


def _oblimin(upright: np.ndarray, progress: Progress) -> np.ndarray:
    """By gradient projection (Jennrich, 2002), with steps of Barzilai and Borwein's length."""

    def judged(axes: np.ndarray) -> tuple[float, np.ndarray]:
        inverse = np.linalg.inv(axes)
        pattern = upright @ inverse.T
        squares = np.square(pattern)
        others = (squares.sum(axis=1, keepdims=True) - squares) / len(pattern)
        slope = -(pattern.T @ (pattern * others) @ inverse).T
        return (squares * others).sum() / 4, slope - axes * (axes * slope).sum(axis=0)

    axes, length = np.eye(upright.shape[1]), 1.0
    value, slope = judged(axes)
    for done in range(MOST_STEPS):
        progress(DOING, done / (done + 100))
        if np.linalg.norm(slope) < SETTLED:
            break
        for _ in range(40):
            moved = axes - length * slope
            moved /= np.linalg.norm(moved, axis=0)
            new_value, new_slope = judged(moved)
            if new_value <= value * (1 + 1e-14):
                break
            length /= 2
        curvature = np.vdot(moved - axes, new_slope - slope)
        length = np.square(moved - axes).sum() / curvature if curvature > 0 else 1
        axes, value, slope = moved, new_value, new_slope
    return np.linalg.inv(axes).T


def why_not_rotated(k: int) -> str:
    if 2 <= k <= MOST_ROTATED:
        return ""
    return f"Rotation needs 2 to {MOST_ROTATED} kept components, not {k:,}."


@dataclass(frozen=True, eq=False, kw_only=True)
class Rotated(Result):
    """A result as it is drawn once rotated: scores of variance 1, and loadings scaled to match.

    The model and its eigenvalues are still the unrotated ones. Nothing is worked out until a
    score or a loading is asked for, which happens on a worker.
    """

    method: Method
    k: int

    @classmethod
    def of(cls, result: Result, method: Method, k: int) -> "Rotated":
        if why := why_not_rotated(k):
            raise DataError(why)
        return cls(**_parts(result), method=method, k=k)

    @cached_property
    def unrotated(self) -> Result:
        return Result(**_parts(self))

    def rotation(self, progress: Progress = quietly) -> Rotation:
        return rotation(self, self.k, self.method, progress)

    def name(self, index: int) -> str:
        return f"RC{index + 1}" if index < self.k else super().name(index)

    def title(self, index: int) -> str:
        if index >= self.k:
            return super().title(index)
        return f"{self.name(index)} ({self.rotation().variances[index] / self.total_variance:.1%})"

    @property
    def deviations(self) -> np.ndarray:
        return np.ones(self.count)

    @property
    def components(self) -> np.ndarray:
        return self.loadings(slice(None))

    def loadings(self, which: Positions) -> np.ndarray:
        return self._with_the_rest(self.rotation().pattern, which)

    def covariances(self, which: Positions) -> np.ndarray:
        return self._with_the_rest(self.rotation().structure, which)

    def _with_the_rest(self, kept: np.ndarray, which: Positions) -> np.ndarray:
        indices = np.arange(self.count)[which]
        rows = super().loadings(indices) * np.sqrt(self.eigenvalues[indices, None])
        rows[indices < self.k] = kept.T[indices[indices < self.k]]
        return rows

    def turned(self, scores: np.ndarray, progress: Progress = quietly) -> np.ndarray:
        """From the first k or more scores, unrotated and with the standard signs."""
        count, k = scores.shape[1], self.k
        whitened = scores / np.sqrt(self.eigenvalues[:count])
        kept = whitened[:, :k] @ self.rotation(progress).to_scores
        return np.hstack([kept, whitened[:, k:] * self.signs[k:count]])

    def score(self, index: int, progress: Progress = quietly) -> np.ndarray:
        if index >= self.k:
            return self.unrotated.score(index, progress) / np.sqrt(self.eigenvalues[index])
        plain = self.unrotated.with_flips(())
        kept = self.remember(
            ("kept scores", self.k), lambda: plain.scores(self.k, progress), progress
        )
        weights = self.rotation(progress).to_scores[:, index]
        return kept @ (weights / np.sqrt(self.eigenvalues[: self.k]))

    def scores(self, k: int | None = None, progress: Progress = quietly) -> np.ndarray:
        return self.scores_of(np.arange(len(self.rows)), k or self.count, progress)

    def scores_of(self, samples: np.ndarray, k: int, progress: Progress = quietly) -> np.ndarray:
        plain = self.unrotated.with_flips(()).scores_of(samples, max(k, self.k), progress)
        return self.turned(plain, progress)[:, :k]


def _parts(result: Result) -> dict[str, Any]:
    return {each.name: getattr(result, each.name) for each in fields(Result)}


def turn_of(result: Result) -> tuple[Method, int] | None:
    """What tells one rotation of a fit from another."""
    return (result.method, result.k) if isinstance(result, Rotated) else None


def shown_like(guest: Result, result: Result) -> Result:
    """Other samples in the same model, on the same axes."""
    guest, turn = guest.unrotated.with_flips(result.flipped), turn_of(result)
    return Rotated.of(guest, *turn) if turn else guest


def communalities(result: Result, k: int) -> np.ndarray:
    """The share of each variable's variance that the kept components hold, however rotated."""
    held, whole = result.eigenvalues[:k] @ result.model.components[:k] ** 2, result.model.variances
    return np.divide(held, whole, out=np.zeros_like(held), where=whole > 0)


def simple_order(loadings: np.ndarray) -> np.ndarray:
    """The variables by the component that they load on most, and then by that loading."""
    sizes = np.abs(loadings)
    return np.lexsort((-sizes.max(axis=1), sizes.argmax(axis=1)))


def standardised_pattern(
    result: Result, k: int, method: Method | None, progress: Progress
) -> np.ndarray:
    """In each variable's standard deviations, so that 0.3 means the same for any scaling."""
    deviations = np.sqrt(result.model.variances)[:, None]
    return rotation(result, k, method, progress).pattern / np.where(deviations > 0, deviations, 1)
