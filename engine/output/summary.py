"""The facts of an analysis, for scripts."""

from typing import Any

from ..measures.adequacy import adequacy
from ..measures.group_test import group_test
from ..measures.groups import associations
from ..project.project import Analysis
from ..version import __version__
from .methods import methods_paragraph


def summary(analysis: Analysis, warnings: list[str]) -> dict[str, Any]:
    result, dataset = analysis.result, analysis.dataset
    return {
        "samples": len(result.rows),
        "variables": len(result.columns),
        "image_shape": dataset.image_shape,
        "label": dataset.label,
        "missing": result.missing,
        "preset": result.preset,
        "steps": [str(step) for step in result.preparation.steps],
        "scale": result.scale,
        "total_variance": result.total_variance,
        "eigenvalues": result.eigenvalues.tolist(),
        "ratios": result.ratios.tolist(),
        "components": analysis.k,
        "components_rule": analysis.rule,
        **_statistics(analysis),
        "notes": analysis.notes + warnings,
        "doubts": [question.text for question in analysis.questions],
        "methods": methods_paragraph(analysis),
        "version": __version__,
    }


def _statistics(analysis: Analysis) -> dict[str, Any]:
    """Only those that were asked for, so that a plain run stays quick."""
    result, requests = analysis.result, analysis.requests
    facts: dict[str, Any] = {}
    if requests.rotation:
        found = adequacy(result)
        facts["rotation"] = requests.rotation
        facts["kmo"] = found and found.kmo
        facts["bartlett"] = found and {
            "chi_squared": found.chi_squared,
            "df": found.freedom,
            "p": found.p,
        }
    if requests.groups:
        test = group_test(result, requests.groups)
        facts["group_test"] = {
            "annotation": test.name,
            **test.outcome._asdict(),
            "dispersion_f": test.spread_f,
            "dispersion_p": test.spread_p,
        }
    if result.remember.knows("totals"):
        followed = associations(analysis.shown.result)
        facts["findings"] = followed.findings + followed.confounded
    return facts
