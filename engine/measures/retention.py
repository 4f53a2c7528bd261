"""How many components to keep: the number to start from, and the rules of thumb."""

import math
from typing import NamedTuple

import numpy as np

from ..base.blocks import in_parallel, spread_out
from ..base.errors import Progress, quietly
from ..fit.result import Result
from .resampling import Cloud, dealt

MOST_CELLS, LONGEST_SHORT_SIDE = 5_000_000, 800
WORK_FOR_SHUFFLES = 2e9
FEWEST_AT_START, MOST_ABOVE_NOISE = 2, 8
SHARP_DROP, CLIFF = 2.5, 4  # times the next eigenvalue
SHARED_BY = 2  # variables, in effect
NEAR_EDGE = 0.85
ELBOW_AMONG = 50
Q2_FOLDS, MOST_CROSS_VALIDATED = 7, 50


class Start(NamedTuple):
    k: int
    rule: str  # completes "We kept 3 components, …"


def starting_count(result: Result) -> Start:
    """How many components the data support. It reads the model alone, so it is instant."""
    result = result.unrotated
    count = int((result.eigenvalues > noise_threshold(result)).sum())
    # Among few variables the median is itself half signal, and the threshold too high.
    count = max(count, _last_drop(result, min(_sides(result)[0] // 2, MOST_ABOVE_NOISE), CLIFF))
    rule = "those that stand above the noise (threshold of Gavish and Donoho, 2014)"
    # With many samples, as in questionnaires, weaker components than that are beyond chance.
    chance = _edge(len(result.rows), int(np.count_nonzero(result.model.weights)))
    beyond_chance = int((result.eigenvalues > chance).sum()) if result.scale == "standard" else 0
    before, count = count, max(count, min(beyond_chance, MOST_ABOVE_NOISE))
    if result.dataset.kind != "spectra" or result.scale != "none":
        count = _last_shared(result, count)
    if count > before:
        rule = "those larger than unrelated variables would give (Marchenko and Pastur, 1967)"
    if count > MOST_ABOVE_NOISE:  # as in smooth spectra, whose eigenvalues fade without a floor
        bend, drop = min(elbow(result) or count, count), _last_drop(result, count, SHARP_DROP)
        count, rule = bend, "those before the elbow of the scree"
        if drop > bend:
            count, rule = drop, "those before the last sharp drop in the eigenvalues"
    if count >= min(FEWEST_AT_START, result.count):
        return Start(count, rule)
    supported = "one" if count else "none"
    return Start(
        min(FEWEST_AT_START, result.count),
        f"the fewest that can be plotted (the threshold of Gavish and Donoho gives {supported})",
    )


def _sides(result: Result) -> tuple[int, int]:
    """The most components that such data can have, and their other dimension."""
    sides = len(result.rows) - 1, int(np.count_nonzero(result.model.weights))
    return min(sides), max(sides)


def noise_threshold(result: Result) -> float:
    """Gavish and Donoho's, for eigenvalues. The noise is measured by the median eigenvalue."""
    (short, long), known = _sides(result), result.eigenvalues
    ratio = short / long
    if result.model.complete or 2 * len(known) > short + 1:
        middle = np.median(np.sqrt(np.pad(known, (0, max(short - len(known), 0)))))
        return float(np.polyval([0.56, -0.95, 1.82, 1.43], ratio) * middle) ** 2
    mean = (result.total_variance - known.sum()) / (short - len(known))
    return mean * (2 * (ratio + 1) + 8 * ratio / (ratio + 1 + np.sqrt(ratio**2 + 14 * ratio + 1)))


def _last_drop(result: Result, count: int, factor: float) -> int:
    values = np.append(result.eigenvalues, 0 if result.model.complete else np.inf)[: count + 1]
    return int(np.flatnonzero(np.append(True, values[:-1] > factor * values[1:]))[-1])


def _last_shared(result: Result, count: int) -> int:
    """Variables differ in their noise, and the noisiest would pass for components of their own.

    So a component must correlate with what is left of the variables more than noise can. It must
    also be as large as unrelated variables give, or be spread over several and end in a drop.
    """
    eigenvalues, variances = np.append(result.eigenvalues, 0), result.model.variances
    n, p, left, last = len(result.rows), int(np.count_nonzero(variances)), variances.copy(), 0
    for index, eigenvalue in enumerate(eigenvalues[:count]):
        weights, live = np.square(result.model.components[index]), left > 1e-12 * variances
        correlated = eigenvalue * (weights[live] / left[live]).sum() > min(
            _edge(n - index, p - index) * p / (p - index), 0.9 * p
        )
        large = eigenvalue > NEAR_EDGE * _edge(n, p) * result.total_variance / p
        spread = eigenvalue > SHARED_BY * (weights @ left)
        if correlated and (large or (spread and eigenvalue > SHARP_DROP * eigenvalues[index + 1])):
            last = index + 1
        left -= eigenvalue * weights
    return last


def _edge(n: int, p: int) -> float:
    """About the largest eigenvalue of unrelated standardised variables (Marchenko and Pastur)."""
    return (1 + math.sqrt(p / (n - 1))) ** 2


def rules_of_thumb(result: Result, progress: Progress = quietly) -> dict[str, int]:
    q2 = q_squared(result, progress)
    parallel = result.remember(("parallel",), lambda: parallel_analysis(result, progress), progress)
    whole = excerpt_shape(result) == (len(result.rows), np.count_nonzero(result.model.weights))
    excerpt = "" if whole else " (excerpt)"
    rules = quick_rules(result) | {f"Parallel analysis{excerpt}": parallel}
    if len(q2) and (best := int(np.append(0, q2).argmax())) < MOST_CROSS_VALIDATED:
        rules[f"Q²{excerpt}"] = best
    return rules


def quick_rules(result: Result) -> dict[str, int]:
    rules = {"Elbow": bend} if (bend := elbow(result)) else {}
    sticks = _sides(result)[0]
    rules["Broken stick"] = _leading(result.ratios > broken_stick(sticks)[: result.count])
    # With more variables than samples, even the mean eigenvalue of noise is above 1.
    if result.scale == "standard" and np.count_nonzero(result.model.weights) < len(result.rows):
        rules["Kaiser"] = _leading(result.eigenvalues > 1 + 1e-12)
    return rules


def elbow(result: Result) -> int | None:
    """The components before the point that lies furthest below the scree's chord.

    The chord falls to zero at a fixed place, so the answer is the same however many components
    were computed. None if too few were, to be sure.
    """
    length = min(_sides(result)[0], ELBOW_AMONG)
    if length < 3:
        return None
    chord, known = np.linspace(result.eigenvalues[0], 0, length + 1), result.eigenvalues[:length]
    if result.model.complete:
        known = np.pad(known, (0, length - len(known)))
    depths = chord[: len(known)] - known
    if len(known) < length and depths.max() < chord[len(known)]:
        return None
    return max(int(depths.argmax()), 1)


def broken_stick(pieces: int) -> np.ndarray:
    """The expected lengths, longest first, of a unit stick broken at random."""
    return np.cumsum(1 / np.arange(pieces, 0, -1))[::-1] / pieces


def excerpt_shape(result: Result) -> tuple[int, int]:
    """How many samples and variables parallel analysis works on."""
    n, p = len(result.rows), int(np.count_nonzero(result.model.weights))
    short = min(n, p, LONGEST_SHORT_SIDE)
    long = min(max(n, p), MOST_CELLS // short)
    return (long, short) if n >= p else (short, long)


def _excerpt(result: Result) -> np.ndarray:
    n, p = excerpt_shape(result)
    live = np.flatnonzero(result.model.weights)
    rows, columns = spread_out(len(result.rows), n), live[spread_out(len(live), p)]
    pieces = np.array_split(rows, min(n * len(result.columns) // MOST_CELLS + 1, n))
    z = np.concatenate([result.prepared[piece][:, columns] for piece in pieces], dtype=float)
    z -= result.model.mean[columns]
    z *= result.model.weights[columns]
    return z


def q_squared(result: Result, progress: Progress = quietly) -> np.ndarray:
    """For 1, 2, … components: the share of unseen samples' variance that is predicted.

    Each cell is predicted from the sample's other variables, never from itself.
    """

    def work() -> np.ndarray:
        n, p = excerpt_shape(result)
        most = min(MOST_CROSS_VALIDATED, result.count, p - 1, n - math.ceil(n / Q2_FOLDS) - 1)
        if most < 1:
            return np.empty(0)
        cloud, errors, total = Cloud(_excerpt(result), result.scale), np.zeros(most), 0.0
        for held, fit in cloud.without_each(dealt(np.arange(n), Q2_FOLDS), most, progress):
            residuals, leverages = fit.offsets(cloud.x[held]), np.zeros(p)
            scores, squares = residuals @ fit.basis, np.square(residuals).sum(axis=0)
            total += squares.sum()
            along, products = scores.T @ residuals, scores.T @ scores
            # Each variable's squared residuals are updated without a pass over the samples.
            for k, vector in enumerate(fit.basis.T):
                earlier = fit.basis[:, :k] @ products[k, :k]
                squares += vector * (vector * products[k, k] - 2 * (along[k] - earlier))
                leverages += np.square(vector)
                errors[k] += squares.clip(0) @ np.maximum(1 - leverages, 1e-6) ** -2
        return 1 - errors / total

    return result.remember(("q2",), work, progress)


def parallel_analysis(result: Result, progress: Progress = quietly) -> int:
    """The components that beat 95% of those from data with each variable shuffled on its own."""
    z = _excerpt(result)
    n, p = z.shape
    z = np.ascontiguousarray((z - z.mean(axis=0)).T)

    def spectrum(variables: np.ndarray) -> np.ndarray:
        product = variables @ variables.T if n >= p else variables.T @ variables
        return np.linalg.eigh(product)[0][::-1]  # eigvalsh would hold the GIL

    def shuffled(seed: int) -> np.ndarray:
        order = np.random.default_rng(seed).random(z.shape, np.float32).argsort(axis=1)
        return spectrum(np.take_along_axis(z, order, axis=1))

    # The larger the data, the less the shuffles differ, so fewer of them do.
    repeats = int(np.clip(WORK_FOR_SHUFFLES / (n * p * (min(n, p) + 200)), 6, 100))
    chance: list[np.ndarray] = []
    for values in in_parallel(shuffled, range(repeats)):
        progress("Parallel analysis", len(chance) / repeats)
        chance.append(values)
    return min(_leading(spectrum(z) > np.quantile(chance, 0.95, axis=0) * (1 + 1e-9)), result.count)


def _leading(passes: np.ndarray) -> int:
    return int(np.argmin(np.append(passes, False)))
