"""The tables that hold the model and the data as it sees them."""

import numpy as np

from ...base.errors import Progress
from ...base.phrases import made_unique
from ...data.dataset import picked
from ...fit.result import Result
from ...measures import variables
from ...measures.reconstruction import units
from ...project.project import Analysis
from .table import Part, Table, TableKind, by_sample, by_variable, component_names


def _variable_names(result: Result) -> list[str]:
    return picked(result.variable_names, result.columns)


def variance(analysis: Analysis, progress: Progress) -> Table:
    result = analysis.result
    return Table.of(
        {
            "component": component_names(result.count),
            "eigenvalue": result.eigenvalues,
            "ratio": result.ratios,
            "cumulative": result.cumulative,
        }
    )


def score_table(
    result: Result, k: int, progress: Progress, divisor: np.ndarray | float = 1
) -> Table:
    scores, annotations = result.scores(k, progress), result.dataset.annotations

    def parts(rows: slice) -> list[Part]:
        own = result.rows[rows]
        return [
            scores[rows] / divisor,
            *(a.spelled(own) if a.levels is not None else a.values[own] for a in annotations),
        ]

    return by_sample(
        result,
        made_unique([result.name(i) for i in range(k)] + [a.name for a in annotations]),
        parts,
    )


def scores(analysis: Analysis, progress: Progress) -> Table:
    return score_table(analysis.result, analysis.k, progress)


def whitened_scores(analysis: Analysis, progress: Progress) -> Table:
    # Safe to divide by: the solvers do not report eigenvalues at rounding level.
    return score_table(
        analysis.result, analysis.k, progress, np.sqrt(analysis.result.eigenvalues[: analysis.k])
    )


def new_scores(analysis: Analysis, progress: Progress) -> Table:
    assert analysis.new
    return score_table(analysis.new, analysis.k, progress)


def loadings(analysis: Analysis, progress: Progress) -> Table:
    result, k = analysis.result, analysis.k
    return by_variable(result, component_names(k), variables.eigenvectors(result, slice(k)))


def variable_statistics(analysis: Analysis, progress: Progress) -> Table:
    result, k, quantities = analysis.result, analysis.k, list(variables.QUANTITIES.items())[1:]
    header = [f"{component} {name}" for name, _ in quantities for component in component_names(k)]
    return by_variable(result, header, np.hstack([of(result, slice(k)) for _, of in quantities]))


def means_and_scales(analysis: Analysis, progress: Progress) -> Table:
    model = analysis.result.model
    return by_variable(
        analysis.result, ["mean", "scale"], np.column_stack([model.mean, model.divisors])
    )


def rebuilt(analysis: Analysis, progress: Progress) -> Table:
    result = analysis.result
    return by_sample(
        result, _variable_names(result), lambda rows: [result.reconstruct(analysis.k, rows)]
    )


def prepared(analysis: Analysis, progress: Progress) -> Table:
    result = analysis.result
    return by_sample(
        result, _variable_names(result), lambda rows: [np.asarray(result.prepared[rows], float)]
    )


def completed(analysis: Analysis, progress: Progress) -> Table:
    result = analysis.result
    return by_sample(result, _variable_names(result), lambda rows: [result.completed(rows)])


def notes(analysis: Analysis, progress: Progress) -> Table:
    last = f"Components kept: {analysis.k}. Rebuilt data are in {units(analysis.result)}."
    return Table.of({"note": [*analysis.notes, last]})


MODEL = (
    TableKind("variance", "Variance of each component", variance, standard=True, ticked=True),
    TableKind("scores", "Scores, with names and annotations", scores, standard=True, ticked=True),
    TableKind("loadings", "Loadings (unit eigenvectors)", loadings, standard=True, ticked=True),
    TableKind(
        "new_scores",
        "Scores of the new samples",
        new_scores,
        lambda analysis: bool(analysis.new),
        standard=True,
        ticked=True,
    ),
    TableKind("means_and_scales", "Means and scales", means_and_scales, ticked=True),
    TableKind("variables", "Correlations, cos² and contributions", variable_statistics),
    TableKind("whitened_scores", "Whitened scores", whitened_scores),
    TableKind(
        "prepared",
        "Data after the preparation steps",
        prepared,
        lambda analysis: analysis.result.has_steps,
    ),
    TableKind("rebuilt", "Data rebuilt from the kept components", rebuilt),
    TableKind("completed", "Data with the missing cells filled in", completed),
)
NOTES = TableKind("notes", "Notes on what was done", notes, ticked=True)
