"""The tables of a rotation. The unrotated ones are written beside them, unchanged."""

import numpy as np

from ...base.errors import Progress
from ...measures.adequacy import adequacy
from ...measures.rotation import Rotated, communalities, shown_like
from ...project.project import Analysis
from .model import score_table
from .table import Table, TableKind, by_variable


def _rotated(analysis: Analysis) -> tuple[Rotated, list[str]]:
    result = Rotated.of(analysis.result, analysis.requests.method, analysis.k)
    return result, [result.name(index) for index in range(result.k)]


def pattern(analysis: Analysis, progress: Progress) -> Table:
    result, names = _rotated(analysis)
    return by_variable(result, names, result.rotation(progress).pattern)


def structure(analysis: Analysis, progress: Progress) -> Table:
    result, names = _rotated(analysis)
    return by_variable(result, names, result.rotation(progress).structure)


def correlations(analysis: Analysis, progress: Progress) -> Table:
    result, names = _rotated(analysis)
    return Table.of(
        {"component": names, **dict(zip(names, result.rotation(progress).correlations))}
    )


def scores(analysis: Analysis, progress: Progress) -> Table:
    return score_table(_rotated(analysis)[0], analysis.k, progress)


def new_scores(analysis: Analysis, progress: Progress) -> Table:
    assert analysis.new
    return score_table(shown_like(analysis.new, _rotated(analysis)[0]), analysis.k, progress)


def communality_table(analysis: Analysis, progress: Progress) -> Table:
    held, found = communalities(analysis.result, analysis.k), adequacy(analysis.result, progress)
    kmo = found.by_variable if found else np.full(len(held), np.nan)
    return by_variable(analysis.result, ["communality", "kmo"], np.column_stack([held, kmo]))


def adequacy_table(analysis: Analysis, progress: Progress) -> Table:
    found = adequacy(analysis.result, progress)
    values = [found.kmo, found.chi_squared, found.freedom, found.p] if found else [np.nan] * 4
    names = ["kmo", "bartlett_chi_squared", "bartlett_df", "bartlett_p"]
    return Table.of({"measure": names, "value": np.array(values)})


def _asked(analysis: Analysis) -> bool:
    return analysis.requests.rotate


def _oblique(analysis: Analysis) -> bool:
    return analysis.requests.rotation in ("promax", "oblimin")


ROTATED = tuple(
    TableKind(name, title, build, applies, standard=True, ticked=True)
    for name, title, build, applies in (
        ("rotated_loadings", "Rotated loadings", pattern, _asked),
        ("rotated_scores", "Rotated scores", scores, _asked),
        (
            "rotated_new_scores",
            "Rotated scores of the new samples",
            new_scores,
            lambda analysis: _asked(analysis) and bool(analysis.new),
        ),
        ("rotated_structure", "Rotated structure matrix", structure, _oblique),
        (
            "component_correlations",
            "Correlations of the rotated components",
            correlations,
            _oblique,
        ),
        ("communalities", "Communalities and KMO", communality_table, _asked),
        ("adequacy", "Overall KMO and Bartlett's test", adequacy_table, _asked),
    )
)
