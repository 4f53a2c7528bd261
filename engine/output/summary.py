"""The facts of an analysis, for scripts."""

from typing import Any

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
        "notes": analysis.notes + warnings,
        "doubts": [question.text for question in analysis.questions],
        "methods": methods_paragraph(analysis),
        "version": __version__,
    }
