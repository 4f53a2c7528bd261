"""Whether the variables correlate enough for components to mean something."""

from typing import NamedTuple

import numpy as np

from ..base.blocks import each_block, spans
from ..base.errors import Progress, quietly
from ..base.phrases import counted
from ..fit.result import Result
from .significance import p_in_words

MOST_VARIABLES = 2000
UNRELATED = 1e-20  # squared correlations that are only rounding
SINGULAR = 1e-12  # of the largest eigenvalue


class Adequacy(NamedTuple):
    kmo: float
    by_variable: np.ndarray  # NaN for a constant one
    chi_squared: float
    freedom: int
    p: float

    def sentence(self) -> str:
        return (
            f"KMO = {self.kmo:.2f}; Bartlett's test of sphericity χ²({self.freedom}) = "
            f"{self.chi_squared:,.1f}, {p_in_words(self.p)}."
        )


NOT_DEFINED = (
    f"KMO and Bartlett's test need 2 to {counted(MOST_VARIABLES, 'variable')}, more samples than "
    "variables, and no variable that follows from the others or is unrelated to all."
)


def adequacy(result: Result, progress: Progress = quietly) -> Adequacy | None:
    return result.remember(("adequacy",), lambda: _adequacy(result, progress), progress)


def _adequacy(result: Result, progress: Progress) -> Adequacy | None:
    from scipy import special  # slow to import

    live = result.model.weights > 0
    n, p = len(result.rows), int(live.sum())
    if not 2 <= p <= min(n - 1, MOST_VARIABLES):
        return None

    def products(rows: slice) -> np.ndarray:
        z = result.standardised(rows)[:, live] / np.sqrt(result.model.variances[live])
        return z.T @ z / (n - 1)

    correlations = np.asarray(sum(each_block(products, spans(n, p, 2048), progress, "Correlating")))
    values, vectors = np.linalg.eigh(correlations)
    if values[0] < SINGULAR * values[-1]:
        return None
    inverse = vectors / values @ vectors.T
    partial = np.square(inverse) / np.outer(inverse.diagonal(), inverse.diagonal())
    plain, own = (np.where(np.eye(p), 0, each).sum(axis=0) for each in (correlations**2, partial))
    if plain.min() < UNRELATED:
        return None
    by_variable = np.full(len(live), np.nan)
    by_variable[live] = plain / (plain + own)
    chi_squared = float(-(n - 1 - (2 * p + 5) / 6) * np.log(values).sum())
    freedom = p * (p - 1) // 2
    kmo = float(plain.sum() / (plain + own).sum())
    return Adequacy(
        kmo, by_variable, chi_squared, freedom, float(special.chdtrc(freedom, chi_squared))
    )
