"""The report: one HTML page with nothing outside it."""

import base64
from collections.abc import Sequence
from datetime import date
from pathlib import Path

import numpy as np

from ..base.errors import Progress
from ..data.dataset import named, picked
from ..measures import groups, variables
from ..measures.outliers import LEVEL, outliers
from ..project.project import Analysis
from ..readers.source import source_checksum
from ..version import __version__
from .methods import methods_paragraph

MOST_ROWS, MOST_COLUMNS = 20, 5


def report_html(
    analysis: Analysis, figures: dict[str, bytes], progress: Progress, undrawn: Sequence[str] = ()
) -> str:
    """`figures` are PNG images by caption; `undrawn` says why any others are missing."""
    from jinja2 import Template

    result, dataset, k = analysis.result, analysis.dataset, analysis.k
    loadings = variables.eigenvectors(result, slice(min(k, MOST_COLUMNS)))
    shown = np.sort(variables.strongest(loadings, MOST_ROWS))
    flagged = result.rows[outliers(result, k, progress).robust.flagged]
    page = Path(__file__).with_name("report.html").read_text(encoding="utf-8")
    return Template(page, autoescape=True).render(
        name=dataset.name,
        version=__version__,
        date=date.today().isoformat(),
        checksum=source_checksum(dataset, progress),
        samples=len(result.rows),
        variables=len(result.columns),
        k=k,
        kept=result.cumulative[k - 1],
        methods=methods_paragraph(analysis),
        notes=analysis.notes,
        findings=groups.findings(groups.associations(result)),
        flagged=len(flagged),
        flagged_names=named(dataset.sample_names, flagged, MOST_ROWS),
        level=LEVEL,
        undrawn=undrawn,
        variance=[*zip(result.eigenvalues, result.ratios, result.cumulative)][:MOST_ROWS],
        count=result.count,
        loadings=[*zip(picked(result.variable_names, result.columns[shown]), loadings[shown])],
        figures={caption: base64.b64encode(png).decode() for caption, png in figures.items()},
    )
