"""Which samples do not belong: far out along the components (T²), or far off them (Q)."""

from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from ..base.blocks import row_spans, spread_out, stacked
from ..base.errors import Progress, quietly
from ..fit.result import Result

LEVEL = 0.05  # of each classical limit, and of the two robust limits together
SPARE_COMPONENTS = 30  # the robust subspace is sought among this many components beyond k
SAMPLES_A_COMPONENT = 8
MOST_TO_LEARN_FROM = 20_000
MAD_TO_DEVIATION = 1.482602218505602


@dataclass(frozen=True, eq=False)
class Subspace:
    """k directions through a centre, in the space of the model's leading scores."""

    centre: np.ndarray
    basis: np.ndarray  # scores × k
    variances: np.ndarray
    t2_limit: float = np.inf
    q_limit: float = np.inf

    def distances(self, scores: np.ndarray, rest: np.ndarray) -> np.ndarray:
        """T² and Q, as two rows. `rest` is each sample's squared length beyond these scores."""
        offsets = scores - self.centre
        inside = offsets @ self.basis
        q = rest + np.square(offsets - inside @ self.basis.T).sum(axis=1)
        q[q < 1e-20 * self.variances[0]] = 0
        return np.array([np.square(inside) @ (1 / self.variances), q])


class Distances(NamedTuple):
    t2: np.ndarray
    q: np.ndarray
    subspace: Subspace

    @property
    def beyond_t2(self) -> np.ndarray:
        return self.t2 > self.subspace.t2_limit

    @property
    def beyond_q(self) -> np.ndarray:
        return self.q > self.subspace.q_limit

    @property
    def flagged(self) -> np.ndarray:
        return self.beyond_t2 | self.beyond_q

    @property
    def oddness(self) -> np.ndarray:
        """The larger of the two distances, as a multiple of its limit."""
        return np.maximum(self.t2 / self.subspace.t2_limit, self.q / (self.subspace.q_limit or 1))


class Outliers(NamedTuple):
    classical: Distances
    robust: Distances


def outliers(result: Result, k: int, progress: Progress = quietly) -> Outliers:
    return result.remember(("outliers", k), partial(_outliers, result, k, progress), progress)


def outliers_among(
    new: Result, known: Outliers, trained_on: int, progress: Progress = quietly
) -> Outliers:
    """New samples against the known limits. A new sample's T² limit is slightly wider."""
    wider = known.classical.subspace.t2_limit * (trained_on + 1) / trained_on
    return _measured(
        new, replace(known.classical.subspace, t2_limit=wider), known.robust.subspace, progress
    )


def reasons(result: Result, subspace: Subspace, position: int) -> tuple[np.ndarray, np.ndarray]:
    """One sample's part of T² for each variable, and its residuals, whose squares sum to Q."""
    vectors = result.model.components[: len(subspace.centre)]
    offset = result.standardised([position])[0] - subspace.centre @ vectors
    inside = vectors @ offset @ subspace.basis
    pull = subspace.basis @ (inside / subspace.variances) @ vectors
    return offset * pull, offset - subspace.basis @ inside @ vectors


def _outliers(result: Result, k: int, progress: Progress) -> Outliers:
    from scipy import special  # slow to import

    n, width = len(result.rows), min(k + SPARE_COMPONENTS, result.count)
    t2_limit = k * (n - 1) / (n - k) * special.fdtri(k, n - k, 1 - LEVEL)
    classical = Subspace(np.zeros(width), np.eye(width, k), result.eigenvalues[:k], t2_limit)
    rows = spread_out(n, MOST_TO_LEARN_FROM)

    def learn(part: slice) -> np.ndarray:
        return np.column_stack(_scores_and_rest(result, rows[part], width))

    parts = row_spans(len(rows), len(result.columns))
    some = stacked(learn, (len(rows), width + 1), parts, progress, "Looking for outliers")
    robust = _robust(some[:, :-1], some[:, -1], min(k, max(n // 3, 1)), progress)
    found = _measured(result, classical, robust, progress)
    q = found.classical.q
    if result.model.complete and k < result.count:
        q_limit = _jackson_mudholkar(result.eigenvalues[k:], special.ndtri(1 - LEVEL))
    else:
        q_limit = np.nan
    if np.isnan(q_limit):  # Box's scaled chi-square, matched to the Q values themselves
        freedom = 2 * q.mean() ** 2 / q.var() if q.var() else 0
        q_limit = q.mean() / freedom * special.chdtri(freedom, LEVEL) if freedom else np.inf
    return found._replace(
        classical=found.classical._replace(subspace=replace(classical, q_limit=q_limit))
    )


def _jackson_mudholkar(left_out: np.ndarray, z: float) -> float:
    """NaN where the approximation breaks down."""
    first, second, third = (np.sum((left_out / left_out[0]) ** power) for power in (1, 2, 3))
    h = 1 - 2 * first * third / (3 * second**2)
    if h < 1e-3:
        return np.nan
    base = z * np.sqrt(2 * second) * h / first + 1 + second * h * (h - 1) / first**2
    return float(left_out[0] * first * base ** (1 / h))


def _scores_and_rest(
    result: Result, rows: slice | np.ndarray, width: int
) -> tuple[np.ndarray, np.ndarray]:
    z, model = result.standardised(rows), result.model
    known = model.scores if result.fitted else None
    scores = z @ model.components[:width].T if known is None else known[rows, :width]
    if result.fitted and model.complete and width == result.count:
        return scores, np.zeros(len(z))
    whole = np.einsum("ij,ij->i", z, z)
    rest = whole - np.einsum("ij,ij->i", scores, scores)
    return scores, np.where(rest > 1e-12 * whole, rest, 0)


def _measured(
    result: Result, classical: Subspace, robust: Subspace, progress: Progress
) -> Outliers:
    def measure(rows: slice) -> np.ndarray:
        found = _scores_and_rest(result, rows, len(classical.centre))
        return np.vstack([classical.distances(*found), robust.distances(*found)]).T

    n, p = result.prepared.shape
    t2, q, robust_t2, robust_q = stacked(
        measure, (n, 4), row_spans(n, p), progress, "Measuring distances"
    ).T
    return Outliers(Distances(t2, q, classical), Distances(robust_t2, robust_q, robust))


def _robust(scores: np.ndarray, rest: np.ndarray, k: int, progress: Progress) -> Subspace:
    """Spherical PCA (Locantore and others, 1999), then an ordinary PCA of what it accepts."""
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
    subspace, distances = _limited(Subspace(centre, basis, variances), scores, rest, LEVEL / 5)
    accepted = scores[(distances[0] <= subspace.t2_limit) & (distances[1] <= subspace.q_limit)]
    # With few samples a component, a refit would hug the accepted ones and make all others odd.
    if len(accepted) >= SAMPLES_A_COMPONENT * k:
        variances, basis = np.linalg.eigh(np.atleast_2d(np.cov(accepted.T)))
        subspace = Subspace(
            accepted.mean(axis=0),
            basis[:, : -k - 1 : -1].copy(),
            variances[: -k - 1 : -1].clip(floor),
        )
    return _limited(subspace, scores, rest, LEVEL)[0]


def _limited(
    subspace: Subspace, scores: np.ndarray, rest: np.ndarray, level: float
) -> tuple[Subspace, np.ndarray]:
    """With limits that flag `level` of normal data, set by medians that outliers barely move."""
    from scipy import special

    distances, k = subspace.distances(scores, rest), len(subspace.variances)
    t2, q = distances
    each = 1 - np.sqrt(1 - level) if q.any() else level

    def beyond(squares: np.ndarray) -> float:
        roots = np.cbrt(squares)  # close to normal, by Wilson and Hilferty
        middle = np.median(roots)
        spread = MAD_TO_DEVIATION * np.median(np.abs(roots - middle)) or roots.std()
        return (middle + spread * special.ndtri(1 - each)) ** 3 * (1 + 1e-9)

    # Real samples often vary more in T² than normal ones, and the limit then widens with them.
    t2_limit = max(
        special.chdtri(k, each) * (np.median(t2) / special.chdtri(k, 0.5) or 1), beyond(t2)
    )
    q_limit = beyond(q) if q.any() else np.inf
    return replace(subspace, t2_limit=float(t2_limit), q_limit=float(q_limit)), distances
