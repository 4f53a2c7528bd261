"""The report: one HTML page with nothing outside it."""

import base64
import math
from collections.abc import Sequence
from datetime import date
from pathlib import Path
from textwrap import shorten
from typing import NamedTuple

import numpy as np

from ..base.errors import Progress
from ..base.numerals import fixed, readable
from ..data.dataset import named, picked
from ..measures import variables
from ..measures.outliers import LEVEL, outliers
from ..measures.peaks import strongest_variables
from ..measures.verdicts import TOO_FEW
from ..project.project import Analysis
from ..readers.source import source_checksum
from ..version import __version__
from .findings import findings
from .methods import methods_paragraph

SMALL_TABLE = 60  # variables, up to which all are listed
ALL_COMPONENTS_UP_TO, MOST_ROWS, MOST_NAMES = 21, 20, 300
PAGE_ROWS, PAGE_COLUMNS = 30, 7  # of one table, so that it fits on a page
LONG_NOTE, FOLDED_NOTE = 180, 110  # letters


class Table(NamedTuple):
    heading: str  # empty where it carries on from the one before
    columns: list[str]
    rows: list[list[str]]
    remark: str = ""


def _pieces(count: int, most: int) -> list[np.ndarray]:
    """Of about one size, so that the last is never a stray row or column."""
    return np.array_split(np.arange(count), math.ceil(count / most))


def _variance(analysis: Analysis) -> Table:
    result, k = analysis.result, analysis.k
    count = result.count if result.count <= PAGE_ROWS else MOST_ROWS
    eigenvalues = result.eigenvalues
    # One number of decimals lines the column up, unless the last would then show as nothing.
    decimals = max(4 - math.floor(math.log10(eigenvalues[0])), 0)

    def spelled(value: float) -> str:
        even = decimals <= 8 and value >= 10.0 ** (1 - decimals) and eigenvalues[0] < 1e12
        return fixed(value, decimals) if even else readable(value)

    rows = [
        [
            f"PC{i + 1}",
            spelled(eigenvalues[i]),
            f"{result.ratios[i]:.2%}",
            f"{result.cumulative[i]:.2%}",
        ]
        for i in sorted({*range(count), k - 1})
    ]
    last = ", and the last that is kept" if k > count else ""
    remark = (
        f"The first {count} of {result.count:,} components{last}." if count < result.count else ""
    )
    return Table("Variance", ["Component", "Eigenvalue", "Share", "Cumulative"], rows, remark)


def _loadings(analysis: Analysis) -> list[Table]:
    result, total = analysis.result, len(analysis.result.columns)
    small = total <= SMALL_TABLE
    count = min(result.count, ALL_COMPONENTS_UP_TO) if small else min(analysis.k, PAGE_COLUMNS)
    loadings = variables.eigenvectors(result, slice(count))
    shown = np.arange(total) if small else np.sort(strongest_variables(result, loadings, MOST_ROWS))
    names = picked(result.variable_names, result.columns[shown])
    tables = [
        Table(
            "",
            ["Variable", *map(result.name, across.tolist())],
            [
                [names[row], *(fixed(value, 3) for value in loadings[shown[row], across])]
                for row in down
            ],
        )
        for across in _pieces(count, PAGE_COLUMNS)
        for down in _pieces(len(shown), PAGE_ROWS)
    ]
    cuts = []
    if len(shown) < total:
        cuts.append(f"The {len(shown)} strongest of {total:,} variables.")
    if count < result.count:
        cuts.append(f"The first {count} of {result.count:,} components.")
    tables[0] = tables[0]._replace(heading="Loadings (unit eigenvectors)")
    tables[-1] = tables[-1]._replace(remark=" ".join(cuts))
    return tables


def report_html(
    analysis: Analysis,
    figures: dict[str, bytes],
    progress: Progress,
    undrawn: Sequence[str] = (),
    on_paper: bool = False,
) -> str:
    """`figures` are PNG images by caption; `undrawn` says why any others are missing."""
    from jinja2 import Template

    result, dataset, k = analysis.result, analysis.dataset, analysis.k
    odd = outliers(result, k, progress).robust
    flagged = result.rows[odd.flagged]
    notes = [*result.notes, *analysis.new_notes]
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
        methods=methods_paragraph(analysis, progress),
        warnings=[*(note.text for note in notes if note.kind != "done"), *undrawn],
        notes=[note.text for note in notes if note.kind == "done"],
        folded=lambda text: (
            shorten(text, FOLDED_NOTE, placeholder="…")
            if len(text) > LONG_NOTE and not on_paper
            else ""
        ),
        findings=findings(analysis, progress),
        flagged=len(flagged),
        flagged_names=named(dataset.sample_names, flagged, MOST_NAMES),
        level=LEVEL,
        unjudged="" if odd.judged else TOO_FEW,
        tables=[_variance(analysis), *_loadings(analysis)],
        figures={caption: base64.b64encode(png).decode() for caption, png in figures.items()},
        on_paper=on_paper,
    )
