"""The tables that judge the model and its samples."""

import numpy as np

from ...base.errors import Progress
from ...fit.result import Result
from ...measures import groups
from ...measures.accuracy import METHODS, accuracy, why_no_accuracy
from ...measures.outliers import Outliers, outliers, outliers_among
from ...measures.retention import rules_of_thumb
from ...project.project import Analysis
from .table import Part, Table, TableKind, by_sample, component_names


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
    return by_sample(result, list(columns), lambda rows: [c[rows] for c in columns.values()])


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
    columns = zip(component_names(analysis.result.count), np.array(list(shares.values())).T)
    return Table.of({"annotation": list(shares), **dict(columns)})


def _has_classes(analysis: Analysis) -> bool:
    return not why_no_accuracy(analysis.result, analysis.dataset.classes)


JUDGEMENTS = (
    TableKind("outliers", "Outliers", outlier_table),
    TableKind(
        "new_outliers",
        "Outliers among the new samples",
        new_outliers,
        lambda analysis: bool(analysis.new),
        written_with="outliers",
    ),
    TableKind("accuracy", "Accuracy", accuracy_table, _has_classes),
    TableKind("rules_of_thumb", "Components by each rule of thumb", rules),
    TableKind("associations", "What each component follows (adjusted R²)", associations),
)
