"""The tables that judge the model and its samples."""

import numpy as np

from ...base.errors import Progress
from ...fit.result import Result
from ...measures import groups
from ...measures.accuracy import METHODS, accuracy, why_no_accuracy
from ...measures.group_test import group_test
from ...measures.outliers import Outliers, new_outliers, outliers
from ...measures.retention import q_squared, rules_of_thumb
from ...measures.stability import intervals
from ...measures.verdicts import verdicts
from ...project.project import Analysis
from .table import Part, Table, TableKind, by_sample, by_variable, component_names


def _outlier_table(result: Result, found: Outliers) -> Table:
    classical, robust = found
    columns = {
        "t2": classical.t2,
        "q": classical.q,
        "beyond_t2": classical.beyond_t2.astype(int),
        "beyond_q": classical.beyond_q.astype(int),
        "robust_outlier": robust.flagged.astype(int),
        "t2_limit": np.full(len(result.rows), classical.limits.t2),
        "q_limit": np.full(len(result.rows), np.nan_to_num(classical.limits.q, posinf=np.nan)),
    }
    return by_sample(result, list(columns), lambda rows: [c[rows] for c in columns.values()])


def outlier_table(analysis: Analysis, progress: Progress) -> Table:
    return _outlier_table(analysis.result, outliers(analysis.result, analysis.k, progress))


def new_outlier_table(analysis: Analysis, progress: Progress) -> Table:
    assert analysis.new
    return _outlier_table(
        analysis.new, new_outliers(analysis.new, analysis.result, analysis.k, progress)
    )


def accuracy_table(analysis: Analysis, progress: Progress) -> Table:
    found = accuracy(analysis.result, analysis.test, 0, progress, analysis.requests.replicates)
    columns: dict[str, Part] = {"components": np.array(found.counts)}
    columns |= {method: found.curve(method) for method in METHODS}
    if not found.test:
        columns |= {f"{method}_standard_error": found.errors(method) for method in METHODS}
    return Table.of(columns)


def rules(analysis: Analysis, progress: Progress) -> Table:
    found = rules_of_thumb(analysis.result, progress)
    return Table.of({"rule": list(found), "components": np.array(list(found.values()))})


def associations(analysis: Analysis, progress: Progress) -> Table:
    found = groups.associations(analysis.shown.result, progress)
    columns = zip(found.components, np.array(list(found.shares.values())).T)
    return Table.of({"annotation": list(found.shares), **dict(columns)})


def verdict_table(analysis: Analysis, progress: Progress) -> Table:
    assert analysis.new
    found = verdicts(analysis.new, analysis.result, analysis.k, progress)
    header = ["verdict_95", "verdict_99", "nearest_class", "variables_responsible"]
    return by_sample(analysis.new, header, lambda rows: [column[rows] for column in found])


def cross_validation(analysis: Analysis, progress: Progress) -> Table:
    q2 = q_squared(analysis.result, progress)
    return Table.of({"components": np.arange(1, len(q2) + 1), "q2": q2})


def group_pairs(analysis: Analysis, progress: Progress) -> Table:
    test = group_test(analysis.result, analysis.requests.groups, progress)
    rows = [(*test.outcome[:3], np.nan), *((*p.outcome[:3], p.adjusted) for p in test.pairs)]
    names = {
        "first": ["(all groups)", *(pair.first for pair in test.pairs)],
        "second": ["", *(pair.second for pair in test.pairs)],
    }
    return Table.of({**names, **dict(zip(("r2", "f", "p", "p_holm"), np.array(rows).T))})


def share_intervals(analysis: Analysis, progress: Progress) -> Table:
    shares = intervals(analysis.result, analysis.k, progress).shares
    columns = dict(zip(("ratio", "low", "high"), shares))
    return Table.of({"component": component_names(len(shares.values)), **columns})


def loading_intervals(analysis: Analysis, progress: Progress) -> Table:
    found = intervals(analysis.result, analysis.k, progress).loadings
    header = [
        name + end for name in component_names(len(found.values)) for end in ("", " low", " high")
    ]
    return by_variable(analysis.result, header, np.stack(found, axis=1).reshape(len(header), -1).T)


def _has_classes(analysis: Analysis) -> bool:
    return not why_no_accuracy(analysis.result, analysis.dataset.classes)


JUDGEMENTS = (
    TableKind("outliers", "Outliers", outlier_table),
    TableKind(
        "new_outliers",
        "Outliers among the new samples",
        new_outlier_table,
        lambda analysis: bool(analysis.new),
        written_with="outliers",
    ),
    TableKind(
        "verdicts",
        "Verdicts on the new samples",
        verdict_table,
        lambda analysis: bool(analysis.new),
        written_with="outliers",
    ),
    TableKind("cross_validation", "Cross-validated Q²", cross_validation),
    TableKind(
        "group_test",
        "Whether the groups differ",
        group_pairs,
        lambda analysis: bool(analysis.requests.groups),
        standard=True,
        ticked=True,
    ),
    TableKind(
        "share_intervals",
        "Bootstrap intervals of the shares",
        share_intervals,
        lambda analysis: analysis.requests.intervals,
        standard=True,
        ticked=True,
    ),
    TableKind(
        "loading_intervals",
        "Bootstrap intervals of the loadings",
        loading_intervals,
        lambda analysis: analysis.requests.intervals,
        standard=True,
        ticked=True,
    ),
    TableKind("accuracy", "Accuracy", accuracy_table, _has_classes),
    TableKind("rules_of_thumb", "Components by each rule of thumb", rules),
    TableKind("associations", "What each component follows (adjusted R²)", associations),
)
