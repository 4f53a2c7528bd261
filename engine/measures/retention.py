"""Rules of thumb for how many components to keep."""

import numpy as np

from ..base.blocks import in_parallel, spread_out
from ..base.errors import Progress, quietly
from ..fit.result import Result

MOST_CELLS, LONGEST_SHORT_SIDE = 5_000_000, 800
WORK_FOR_SHUFFLES = 2e9


def rules_of_thumb(result: Result, progress: Progress = quietly) -> dict[str, int]:
    parallel = result.remember(("parallel",), lambda: parallel_analysis(result, progress), progress)
    whole = excerpt_shape(result) == (len(result.rows), np.count_nonzero(result.model.weights))
    return quick_rules(result) | {"Parallel analysis" + " (excerpt)" * (not whole): parallel}


def quick_rules(result: Result) -> dict[str, int]:
    rules = {"Elbow": elbow(result.eigenvalues)} if result.count > 2 else {}
    sticks = min(len(result.rows) - 1, int(np.count_nonzero(result.model.weights)))
    rules["Broken stick"] = _leading(result.ratios > broken_stick(sticks)[: result.count])
    if result.scale == "standard":
        rules["Kaiser"] = _leading(result.eigenvalues > 1 + 1e-12)
    return rules


def elbow(eigenvalues: np.ndarray) -> int:
    """The components before the point that lies furthest below the scree's chord."""
    chord = np.linspace(eigenvalues[0], eigenvalues[-1], len(eigenvalues))
    return max(int((chord - eigenvalues).argmax()), 1)


def broken_stick(pieces: int) -> np.ndarray:
    """The expected lengths, longest first, of a unit stick broken at random."""
    return np.cumsum(1 / np.arange(pieces, 0, -1))[::-1] / pieces


def excerpt_shape(result: Result) -> tuple[int, int]:
    """How many samples and variables parallel analysis works on."""
    n, p = len(result.rows), int(np.count_nonzero(result.model.weights))
    short = min(n, p, LONGEST_SHORT_SIDE)
    long = min(max(n, p), MOST_CELLS // short)
    return (long, short) if n >= p else (short, long)


def parallel_analysis(result: Result, progress: Progress = quietly) -> int:
    """The components that beat 95% of those from data with each variable shuffled on its own."""
    n, p = excerpt_shape(result)
    live = np.flatnonzero(result.model.weights)
    rows, columns = spread_out(len(result.rows), n), live[spread_out(len(live), p)]
    pieces = np.array_split(rows, min(n * len(result.columns) // MOST_CELLS + 1, n))
    z = np.vstack([result.standardised(piece)[:, columns] for piece in pieces])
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
