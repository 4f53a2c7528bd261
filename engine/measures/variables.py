"""How each variable relates to the components. Every table has one row a variable."""

from itertools import islice

import numpy as np

from ..data.dataset import Annotation
from ..fit.result import Positions, Result
from .rotation import Rotated

MOST_SUPPLEMENTARY = 30


def eigenvectors(result: Result, which: Positions) -> np.ndarray:
    return result.loadings(which).T


def correlations(result: Result, which: Positions) -> np.ndarray:
    """Between each variable and the scores. Zero for a constant variable."""
    if isinstance(result, Rotated):
        covariances = result.covariances(which).T
    else:
        covariances = eigenvectors(result, which) * result.deviations[which]
    deviations = np.sqrt(result.model.variances)[:, None]
    return np.divide(covariances, deviations, out=np.zeros_like(covariances), where=deviations > 0)


def cos2(result: Result, which: Positions) -> np.ndarray:
    """The share of each variable's variance that a component explains."""
    return np.square(correlations(result, which))


def contributions(result: Result, which: Positions) -> np.ndarray:
    """The percentage of a component that each variable makes up."""
    squares = np.square(eigenvectors(result, which))
    return 100 * squares / squares.sum(axis=0)


QUANTITIES = {
    "eigenvector": eigenvectors,
    "correlation": correlations,
    "cos²": cos2,
    "contribution (%)": contributions,
}


def quantity_names(result: Result) -> list[str]:
    """Rotated loadings are no eigenvectors."""
    return ["loading", *list(QUANTITIES)[1:]] if isinstance(result, Rotated) else list(QUANTITIES)


def strongest(table: np.ndarray, most: int) -> np.ndarray:
    """The rows furthest from zero, the strongest first."""
    strength = np.square(table).reshape(len(table), -1).sum(axis=1)
    top = np.argpartition(-strength, most)[:most] if len(table) > most else np.arange(len(table))
    return top[np.argsort(-strength[top], kind="stable")]


def _outside_the_fit(result: Result) -> dict[str, Annotation | int]:
    """Numeric annotations, and the columns of a table's excluded variables."""
    dataset, excluded = result.dataset, result.settings.excluded_variables
    extras: dict[str, Annotation | int] = {
        a.name: a for a in dataset.annotations if a.levels is None
    }
    if dataset.kind in ("table", "array") and len(excluded) <= MOST_SUPPLEMENTARY:
        names = dataset.variable_names
        extras |= {names[i]: i for i in excluded if i < len(names)}
    return dict(islice(extras.items(), MOST_SUPPLEMENTARY))


def supplementary_names(result: Result) -> list[str]:
    return list(_outside_the_fit(result))


def supplementary(result: Result, which: list[int]) -> dict[str, np.ndarray]:
    """Correlations with the scores of the numbers that stayed out of the fit."""

    def correlations_of(extra: Annotation | int) -> np.ndarray:
        values = extra.values if isinstance(extra, Annotation) else result.dataset.values[:, extra]
        return np.array([correlation(values[result.rows], result.score(i)) for i in which])

    return {name: correlations_of(extra) for name, extra in _outside_the_fit(result).items()}


def correlation(values: np.ndarray, scores: np.ndarray) -> float:
    """Pearson's r over the samples whose value is known; 0 if there is no spread."""
    known = np.isfinite(values)
    if known.sum() < 2:
        return 0.0
    a, b = (x[known] - x[known].mean(dtype=float) for x in (values, scores))
    spread = np.sqrt(a @ a) * np.sqrt(b @ b)
    return float(a @ b / spread) if spread else 0.0
