"""The tables that can be exported. Each hands out its rows in blocks, so none is held whole."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ..base.errors import Progress
from ..base.phrases import made_unique
from ..data.dataset import picked
from ..fit.result import Result
from ..measures import groups, variables
from ..measures.accuracy import METHODS, accuracy
from ..measures.outliers import Outliers, outliers, outliers_among
from ..measures.reconstruction import units
from ..measures.retention import rules_of_thumb
from ..project.project import Analysis

Part = list[str] | np.ndarray  # a column of text, or one or more columns of numbers


@dataclass(frozen=True)
class Table:
    header: Sequence[str]
    height: int
    block: Callable[[slice], list[Part]]

    @classmethod
    def of(cls, columns: dict[str, Part]) -> "Table":
        parts = list(columns.values())
        return cls(list(columns), len(parts[0]), lambda rows: [part[rows] for part in parts])


def _components(k: int) -> list[str]:
    return [f"PC{index + 1}" for index in range(k)]


def _by_sample(result: Result, header: list[str], parts: Callable[[slice], list[Part]]) -> Table:
    names = result.dataset.sample_names
    return Table(
        made_unique([*header, "sample"])[-1:] + header,
        len(result.rows),
        lambda rows: [picked(names, result.rows[rows]), *parts(rows)],
    )


def _by_variable(result: Result, header: list[str], numbers: np.ndarray) -> Table:
    names = result.dataset.variable_names
    return Table(
        ["variable", *header],
        len(numbers),
        lambda rows: [picked(names, result.columns[rows]), numbers[rows]],
    )


def _variable_names(result: Result) -> list[str]:
    return picked(result.dataset.variable_names, result.columns)


def variance(analysis: Analysis, progress: Progress) -> Table:
    result = analysis.result
    return Table.of(
        {
            "component": _components(result.count),
            "eigenvalue": result.eigenvalues,
            "ratio": result.ratios,
            "cumulative": result.cumulative,
        }
    )


def _scores(result: Result, k: int, progress: Progress, divisor: np.ndarray | float = 1) -> Table:
    scores, annotations = result.scores(k, progress), result.dataset.annotations

    def parts(rows: slice) -> list[Part]:
        own = result.rows[rows]
        return [
            scores[rows] / divisor,
            *(a.spelled(own) if a.levels is not None else a.values[own] for a in annotations),
        ]

    return _by_sample(result, made_unique(_components(k) + [a.name for a in annotations]), parts)


def scores(analysis: Analysis, progress: Progress) -> Table:
    return _scores(analysis.result, analysis.k, progress)


def whitened_scores(analysis: Analysis, progress: Progress) -> Table:
    # Safe to divide by: the solvers do not report eigenvalues at rounding level.
    return _scores(
        analysis.result, analysis.k, progress, np.sqrt(analysis.result.eigenvalues[: analysis.k])
    )


def new_scores(analysis: Analysis, progress: Progress) -> Table:
    assert analysis.new
    return _scores(analysis.new, analysis.k, progress)


def loadings(analysis: Analysis, progress: Progress) -> Table:
    result, k = analysis.result, analysis.k
    return _by_variable(result, _components(k), variables.eigenvectors(result, slice(k)))


def variable_statistics(analysis: Analysis, progress: Progress) -> Table:
    result, k, quantities = analysis.result, analysis.k, list(variables.QUANTITIES.items())[1:]
    header = [f"{component} {name}" for name, _ in quantities for component in _components(k)]
    return _by_variable(result, header, np.hstack([of(result, slice(k)) for _, of in quantities]))


def means_and_scales(analysis: Analysis, progress: Progress) -> Table:
    model = analysis.result.model
    return _by_variable(
        analysis.result, ["mean", "scale"], np.column_stack([model.mean, model.divisors])
    )


def _outlier_table(result: Result, found: Outliers) -> Table:
    classical, robust = found
    columns = {
        "t2": classical.t2,
        "q": classical.q,
        "beyond_t2": classical.beyond_t2.astype(int),
        "beyond_q": classical.beyond_q.astype(int),
        "robust_outlier": robust.flagged.astype(int),
        "t2_limit": np.full(len(result.rows), classical.subspace.t2_limit),
        "q_limit": np.full(
            len(result.rows), np.nan_to_num(classical.subspace.q_limit, posinf=np.nan)
        ),
    }
    return _by_sample(result, list(columns), lambda rows: [c[rows] for c in columns.values()])


def outlier_table(analysis: Analysis, progress: Progress) -> Table:
    return _outlier_table(analysis.result, outliers(analysis.result, analysis.k, progress))


def new_outliers(analysis: Analysis, progress: Progress) -> Table:
    assert analysis.new
    known = outliers(analysis.result, analysis.k, progress)
    return _outlier_table(
        analysis.new, outliers_among(analysis.new, known, len(analysis.result.rows), progress)
    )


def accuracy_table(analysis: Analysis, progress: Progress) -> Table:
    found = accuracy(analysis.result, analysis.test, progress=progress)
    columns: dict[str, Part] = {"components": np.array(found.counts)}
    columns |= {method: found.curve(method) for method in METHODS}
    if not found.test:
        columns |= {f"{method}_standard_error": found.errors(method) for method in METHODS}
    return Table.of(columns)


def rules(analysis: Analysis, progress: Progress) -> Table:
    found = rules_of_thumb(analysis.result, progress)
    return Table.of({"rule": list(found), "components": np.array(list(found.values()))})


def associations(analysis: Analysis, progress: Progress) -> Table:
    shares = groups.associations(analysis.result)
    columns = zip(_components(analysis.result.count), np.array(list(shares.values())).T)
    return Table.of({"annotation": list(shares), **dict(columns)})


def rebuilt(analysis: Analysis, progress: Progress) -> Table:
    result = analysis.result
    return _by_sample(
        result, _variable_names(result), lambda rows: [result.reconstruct(analysis.k, rows)]
    )


def completed(analysis: Analysis, progress: Progress) -> Table:
    result, values = analysis.result, analysis.result.values
    return _by_sample(
        result, _variable_names(result), lambda rows: [result.preparation.complete(values[rows])]
    )


def notes(analysis: Analysis, progress: Progress) -> Table:
    last = f"Components kept: {analysis.k}. Rebuilt data are in {units(analysis.result)}."
    return Table.of({"note": [*analysis.notes, last]})


# File or sheet name: what the window calls it, and what makes it.
TABLES: dict[str, tuple[str, Callable[[Analysis, Progress], Table]]] = {
    "variance": ("Variance of each component", variance),
    "scores": ("Scores, with names and annotations", scores),
    "loadings": ("Loadings (unit eigenvectors)", loadings),
    "means_and_scales": ("Means and scales", means_and_scales),
    "variables": ("Correlations, cos² and contributions", variable_statistics),
    "whitened_scores": ("Whitened scores", whitened_scores),
    "outliers": ("Outliers", outlier_table),
    "accuracy": ("Accuracy", accuracy_table),
    "rules_of_thumb": ("Components by each rule of thumb", rules),
    "associations": ("What each component follows (adjusted R²)", associations),
    "rebuilt": ("Data rebuilt from the kept components", rebuilt),
    "completed": ("Data with the missing cells filled in", completed),
    "new_scores": ("Scores of the new samples", new_scores),
    "new_outliers": ("Outliers among the new samples", new_outliers),
    "notes": ("Notes on what was done", notes),
}
