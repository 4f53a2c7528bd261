"""Which samples do not belong: far out along the components (T²), or far off them (Q)."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ..base.blocks import row_spans, spread_out, stacked
from ..base.errors import Progress, quietly
from ..fit.result import Result
from . import limits
from .limits import MAD_TO_DEVIATION, Limits, gross_limits, joint_limits
from .resampling import Cloud, Subspace, affordable_folds, coordinates, dealt

LEVEL, STRICT_LEVEL = 0.05, 0.01  # of each classical limit, and of the two robust limits together
FEWEST_TO_JUDGE = 10
SPARE_COMPONENTS = 30  # the robust subspace is sought among this many components beyond k
SAMPLES_A_COMPONENT = 4
MOST_TO_LEARN_FROM = 20_000
NO_LIMITS = Limits()


@dataclass(frozen=True, eq=False)
class Distances:
    t2: np.ndarray
    q: np.ndarray
    subspace: Subspace
    limits: Limits = NO_LIMITS
    strict: Limits = NO_LIMITS
    folds: Sequence[np.ndarray] = ()  # the samples of each were measured by a fit of the others
    novel: np.ndarray | bool = False  # differs in a variable that was constant for the model

    @property
    def beyond_t2(self) -> np.ndarray:
        return self.t2 > self.limits.t2

    @property
    def beyond_q(self) -> np.ndarray:
        return self.q > self.limits.q

    @property
    def flagged(self) -> np.ndarray:
        return self.limits.exceeded(self.t2, self.q) | self.novel

    @property
    def strictly_flagged(self) -> np.ndarray:
        return self.strict.exceeded(self.t2, self.q) | self.novel

    @property
    def judged(self) -> bool:
        return bool(np.isfinite(self.limits.t2))

    @property
    def oddness(self) -> np.ndarray:
        """The larger of the two distances, as a multiple of its limit."""
        if not self.judged:
            return self.t2
        return np.maximum(self.t2 / self.limits.t2, self.q / (self.limits.q or 1))


class Outliers(NamedTuple):
    classical: Distances
    robust: Distances


def outliers(result: Result, k: int, progress: Progress = quietly) -> Outliers:
    return result.remember(("outliers", k), partial(_outliers, result, k, progress), progress)


def new_outliers(new: Result, result: Result, k: int, progress: Progress = quietly) -> Outliers:
    """Samples that `result` was not fitted to, against limits that hold for such samples."""

    def work() -> Outliers:
        known, n = outliers(result, k, progress), len(result.rows)
        measured = _measured(new, known.classical.subspace, known.robust.subspace, progress)
        novel = np.concatenate(
            [novelties(new, rows).any(axis=1) for rows in row_spans(*new.prepared.shape)]
        )
        q = _held_out_q(result, known.classical, progress)
        usual, strict = (
            Limits(
                limits.hotelling(n, k, level) * (n + 1) / n,
                limits.predicted(q, level) if q.any() else np.inf,
            )
            for level in (LEVEL, STRICT_LEVEL)
        )
        return Outliers(
            Distances(
                measured[0], measured[1], known.classical.subspace, usual, strict, novel=novel
            ),
            replace(known.robust, t2=measured[2], q=measured[3], folds=(), novel=novel),
        )

    return new.remember(("outliers", k), work, progress)


def novelties(new: Result, samples: slice | list[int]) -> np.ndarray:
    """Samples × the model's constant variables: whether the value is another."""
    constant = new.model.weights == 0
    values, usual = new.prepared[samples][:, constant], new.model.mean[constant]
    return ~np.isclose(values, usual, rtol=1e-6, atol=0)


def reasons(result: Result, found: Distances, position: int) -> tuple[np.ndarray, np.ndarray]:
    """One sample's part of T² for each variable, and its residuals, whose squares sum to Q."""
    subspace, z = found.subspace, result.standardised([position])[0]
    if others := [fold for fold in found.folds if position not in fold]:
        subspace = Cloud.of(result).fit(np.concatenate(others), len(subspace.variances))
    if subspace.among_scores:
        vectors = result.model.components[: subspace.width]
        offset, basis = z - subspace.centre @ vectors, vectors.T @ subspace.basis
    else:
        offset, basis = subspace.offsets(z), subspace.basis
    inside = offset @ basis
    residuals = offset - basis @ inside
    if size := residuals @ residuals:
        residuals *= np.sqrt(found.q[position] / size)  # large data's allowance for leverage
    return offset * (basis @ (inside / subspace.variances)), residuals


def _outliers(result: Result, k: int, progress: Progress) -> Outliers:
    n, width = len(result.rows), min(k + SPARE_COMPONENTS, result.count)
    plain = Subspace(np.zeros(width), np.eye(width, k), result.eigenvalues[:k])
    if n < FEWEST_TO_JUDGE:
        t2, q = _measured(result, plain, plain, progress)[:2]
        return Outliers(_classical(result, t2, q, plain), Distances(t2, q, plain))
    rows, robust_k = spread_out(n, MOST_TO_LEARN_FROM), min(k, n // SAMPLES_A_COMPONENT)

    def learn(part: slice) -> np.ndarray:
        return np.column_stack(coordinates(result, rows[part], width))

    parts = row_spans(len(rows), len(result.columns))
    some = stacked(learn, (len(rows), width + 1), parts, progress, "Looking for outliers")
    scores, rest = some[:, :-1], some[:, -1]
    ordinary = _ordinary(scores, rest, robust_k, progress)
    if affordable_folds(result):
        t2, q = plain.distances(scores, rest)
        robust = _cross_validated(result, ordinary, robust_k, progress)
    else:
        subspace = Cloud(scores, "none", among_scores=True).fit(ordinary, robust_k)
        t2, q, robust_t2, robust_q = _measured(result, plain, subspace, progress)
        inside = rows[ordinary]
        robust_q[inside] = _as_if_new(result, robust_t2[inside], robust_q[inside], len(inside))
        robust = Distances(robust_t2, robust_q, subspace)
    usual, strict = (
        joint_limits(robust.t2[rows], robust.q[rows], level) for level in (LEVEL, STRICT_LEVEL)
    )
    return Outliers(_classical(result, t2, q, plain), replace(robust, limits=usual, strict=strict))


def _classical(result: Result, t2: np.ndarray, q: np.ndarray, subspace: Subspace) -> Distances:
    k = len(subspace.variances)

    def at(level: float) -> Limits:
        q_limit = None
        if result.model.complete and k < result.count:
            q_limit = limits.jackson_mudholkar(result.eigenvalues[k:], level)
        return Limits(limits.hotelling(len(t2), k, level), q_limit or limits.box(q, level))

    return Distances(t2, q, subspace, at(LEVEL), at(STRICT_LEVEL))


def _measured(result: Result, first: Subspace, second: Subspace, progress: Progress) -> np.ndarray:
    """Four rows: T² and Q for each subspace."""

    def measure(rows: slice) -> np.ndarray:
        found = {width: coordinates(result, rows, width) for width in {first.width, second.width}}
        return np.vstack([each.distances(*found[each.width]) for each in (first, second)]).T

    n, p = result.prepared.shape
    return stacked(measure, (n, 4), row_spans(n, p), progress, "Measuring distances").T


def _as_if_new(result: Result, t2: np.ndarray, q: np.ndarray, n: int) -> np.ndarray:
    """Q as a fit without each sample would give it, by the sample's leverage."""
    leverage = np.minimum(1 / n + t2 / (n - 1), 0.5)
    for_scales = (n - 1) / (n - 3) if result.scale == "standard" and n > 3 else 1
    return q * for_scales / np.square(1 - leverage)


def _held_out_q(result: Result, classical: Distances, progress: Progress) -> np.ndarray:
    n, k = len(result.rows), len(classical.subspace.variances)
    if n < 3 or not (folds := affordable_folds(result)):
        return _as_if_new(result, classical.t2, classical.q, n)
    return _held_out(Cloud.of(result), dealt(np.arange(n), folds), k, progress).q


def _held_out(cloud: Cloud, folds: list[np.ndarray], k: int, progress: Progress) -> Distances:
    """No sample has a part in the fit that measures it, so all compare with new samples."""
    subspace = cloud.fit(np.concatenate(folds), k)
    distances = subspace.distances(cloud.x)
    for held, fit in cloud.without_each(folds, k, progress):
        distances[:, held] = fit.distances(cloud.x[held])
    return Distances(distances[0], distances[1], subspace, folds=folds)


def _cross_validated(result: Result, ordinary: np.ndarray, k: int, progress: Progress) -> Distances:
    """The first choice of ordinary samples is rough, and is made once more from fair distances."""
    cloud, folds = Cloud.of(result), affordable_folds(result)
    found = _held_out(cloud, dealt(ordinary, folds), k, progress)
    again = np.flatnonzero(~gross_limits(found.t2, found.q).exceeded(found.t2, found.q))
    if np.array_equal(again, ordinary) or 2 * len(again) <= len(cloud.x):
        return found
    return _held_out(cloud, dealt(again, folds), k, progress)


def _ordinary(scores: np.ndarray, rest: np.ndarray, k: int, progress: Progress) -> np.ndarray:
    """The samples that spherical PCA (Locantore and others, 1999) accepts: at least half."""
    centre = np.median(scores, axis=0)
    floor = 1e-12 * np.square(scores).mean()
    for _ in range(30):  # Weiszfeld's steps towards the spatial median
        progress("Fitting robustly", 0)
        offsets = scores - centre
        nearness = 1 / np.sqrt(np.einsum("ij,ij->i", offsets, offsets) + rest + floor)
        step = nearness @ offsets / nearness.sum()
        centre = centre + step
        if step @ step < 1e-6 / np.median(nearness) ** 2:
            break
    directions = offsets * nearness[:, None]
    basis = np.linalg.eigh(directions.T @ directions)[1][:, : -k - 1 : -1].copy()
    inside = offsets @ basis
    spread = MAD_TO_DEVIATION * np.median(np.abs(inside - np.median(inside, axis=0)), axis=0)
    variances = np.where(spread**2 > floor, spread**2, inside.var(axis=0) + floor)
    subspace = Subspace(centre, basis, variances)
    t2, q = subspace.distances(scores, rest)
    oddness = Distances(t2, q, subspace, gross_limits(t2, q, STRICT_LEVEL / 2)).oddness
    return np.flatnonzero(oddness <= max(np.quantile(oddness, 0.6), 1))
