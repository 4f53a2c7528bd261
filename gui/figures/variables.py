"""How the variables relate to the plotted components."""

from dataclasses import replace

import numpy as np

from engine.base.errors import DataError, Progress, quietly
from engine.measures import variables
from engine.measures.steps import direction
from engine.project.project import Analysis

from ..plotting.marks import Arrows, Axis, Chart, Figure, Labels, Line, Mark, Points, Rule, span_of
from .parts import bars, excerpt_note, sorted_strongest
from .scores import score_chart

MOST_ARROWS = 15


def sorted_loadings(analysis: Analysis, progress: Progress = quietly, index: int = 0) -> Figure:
    result = analysis.result
    index = min(index, result.count - 1)
    values = result.loadings([index])[0]
    shown = sorted_strongest(values)
    chart = bars(result, values, shown, f"Loading on {result.title(index)}")
    return Figure([[chart]], excerpt_note(result, len(shown)))


def _arrows(
    analysis: Analysis, tips: np.ndarray, wanted: tuple[int, ...], colour: str
) -> tuple[list[Mark], int]:
    """For the strongest variables and the wanted ones."""
    result = analysis.result
    most = 8 if result.dataset.kind in ("images", "spectra") else MOST_ARROWS
    shown = variables.strongest(tips, most)
    extra = np.flatnonzero(np.isin(result.columns, wanted))[:MOST_ARROWS]
    chosen = np.concatenate([extra, shown[~np.isin(shown, extra)]])
    (x, y), ids = tips[chosen].T, result.columns[chosen]
    return [
        Arrows(x, y, colour),
        Points(x, y, (colour,), size=0, of="variables", ids=ids),
        Labels(x, y, result.variable_names, colour, ids),
    ], len(shown)


def _two_axes(analysis: Analysis) -> list[int]:
    if analysis.result.count < 2:
        raise DataError("This plot needs two components, and these data have only one.")
    return list(analysis.axes)


def biplot(
    analysis: Analysis, progress: Progress = quietly, wanted: tuple[int, ...] = ()
) -> Figure:
    result, axes = analysis.result, _two_axes(analysis)
    chart = score_chart(analysis, progress)
    assert chart.x and chart.y
    loadings = variables.eigenvectors(result, axes)
    stretch = (
        0.8 * min(max(map(abs, axis.span)) for axis in (chart.x, chart.y)) / np.abs(loadings).max()
    )
    stretch = float(f"{stretch:.2g}")
    tips = loadings * stretch
    marks, shown = _arrows(analysis, tips, wanted, "ink")
    x, y = (
        replace(axis, span=span_of(axis.span, 1.1 * own, margin=0.01))
        for axis, own in zip((chart.x, chart.y), tips.T)
    )
    caption = f"{excerpt_note(result, shown)}Arrows are loadings × {stretch:g}."
    return Figure([[replace(chart, marks=[*chart.marks, *marks], x=x, y=y, equal=True)]], caption)


def correlation_circle(
    analysis: Analysis, progress: Progress = quietly, wanted: tuple[int, ...] = ()
) -> Figure:
    result, axes = analysis.result, _two_axes(analysis)
    tips = variables.correlations(result, axes)
    arrows, shown = _arrows(analysis, tips, wanted, "accent")
    circle = direction(np.linspace(0, 360, 121))
    marks: list[Mark] = [
        Rule(0, colour="line"),
        Rule(0, upright=False, colour="line"),
        Line(circle[0], circle[1], "faint", 1),
    ]
    if shown < len(tips):
        marks.append(
            Points(
                tips[:, 0].copy(),
                tips[:, 1].copy(),
                ("faint",),
                size=3,
                of="variables",
                ids=result.columns,
            )
        )
    marks += arrows
    caption = excerpt_note(result, shown)
    if extras := variables.supplementary(result, axes):
        x, y = np.array(list(extras.values())).T
        marks += [Arrows(x, y, "warm", dashed=True), Labels(x, y, list(extras), "warm")]
        caption += "Dashed: supplementary, not in the fit."
    x_axis, y_axis = (
        Axis(f"Correlation with {result.title(index)}", (-1.2, 1.2)) for index in axes
    )
    return Figure([[Chart(marks, x_axis, y_axis, equal=True, zoom="")]], caption)
