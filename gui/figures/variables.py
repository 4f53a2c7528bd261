"""How the variables relate to the plotted components."""

from dataclasses import dataclass, replace

import numpy as np

from engine.base.errors import Progress
from engine.measures import variables
from engine.measures.steps import direction
from engine.project.project import Analysis

from ..plotting.marks import Arrows, Axis, Chart, Figure, Labels, Line, Mark, Points, Rule, span_of
from .kind import FigureKind
from .options import Options, option
from .parts import bars, excerpt_note, sorted_strongest
from .scene import Scene
from .scores import score_chart

MOST_ARROWS = 15


@dataclass(frozen=True)
class LoadingOptions(Options):
    id = "sorted_loadings"
    component: int = option(0, "Component whose loadings are shown", prominent=True, component=True)


def sorted_loadings(scene: Scene, progress: Progress) -> Figure:
    result, index = scene.result, scene.options(LoadingOptions).component
    values = result.loadings([index])[0]
    shown = sorted_strongest(values)
    chart = bars(result, values, shown, f"Loading on {result.title(index)}")
    return Figure([[chart]], excerpt_note(result, len(shown)))


def _arrows(scene: Scene, tips: np.ndarray, colour: str) -> tuple[list[Mark], int]:
    """For the strongest variables and the wanted ones."""
    result = scene.result
    most = 8 if result.dataset.kind in ("images", "spectra") else MOST_ARROWS
    shown = variables.strongest(tips, most)
    extra = np.flatnonzero(np.isin(result.columns, scene.glance.variables))[:MOST_ARROWS]
    chosen = np.concatenate([extra, shown[~np.isin(shown, extra)]])
    (x, y), ids = tips[chosen].T, result.columns[chosen]
    return [
        Arrows(x, y, colour),
        Points(x, y, (colour,), size=0, of="variables", ids=ids),
        Labels(x, y, result.variable_names, colour, ids),
    ], len(shown)


def biplot(scene: Scene, progress: Progress) -> Figure:
    result, axes = scene.result, list(scene.axes)
    chart = score_chart(scene, progress)
    assert chart.x and chart.y
    loadings = variables.eigenvectors(result, axes)
    stretch = (
        0.8 * min(max(map(abs, axis.span)) for axis in (chart.x, chart.y)) / np.abs(loadings).max()
    )
    stretch = float(f"{stretch:.2g}")
    tips = loadings * stretch
    marks, shown = _arrows(scene, tips, "ink")
    x, y = (
        replace(axis, span=span_of(axis.span, 1.1 * own, margin=0.01))
        for axis, own in zip((chart.x, chart.y), tips.T)
    )
    caption = f"{excerpt_note(result, shown)}Arrows are loadings × {stretch:g}."
    return Figure([[replace(chart, marks=[*chart.marks, *marks], x=x, y=y, equal=True)]], caption)


def correlation_circle(scene: Scene, progress: Progress) -> Figure:
    result, axes = scene.result, list(scene.axes)
    tips = variables.correlations(result, axes)
    arrows, shown = _arrows(scene, tips, "accent")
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


def _has_a_plane(analysis: Analysis) -> bool:
    return analysis.result.count > 1


def _not_pixels(analysis: Analysis) -> bool:
    return not analysis.dataset.image_shape


SORTED_LOADINGS = FigureKind(
    "sorted_loadings",
    "Sorted loadings",
    "The variables that make up one component: the entries of its unit eigenvector.",
    sorted_loadings,
    options=(LoadingOptions,),
    width=0.98,
    height=1.65,
    published=_not_pixels,
)
BIPLOT = FigureKind(
    "biplot",
    "Biplot",
    "Samples and variables together. A sample far along an arrow is high in that variable.",
    biplot,
    _has_a_plane,
    width=1.3,
    published=_not_pixels,
)
CIRCLE = FigureKind(
    "correlation_circle",
    "Correlation circle",
    "How each variable correlates with the two components. Near the circle, they describe it well.",
    correlation_circle,
    _has_a_plane,
    width=0.95,
    published=_not_pixels,
)
