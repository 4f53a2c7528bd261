"""How the variables relate to the plotted components."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from engine.base.errors import Progress
from engine.base.numerals import readable
from engine.data.dataset import picked
from engine.measures import biplots, variables
from engine.measures.lesson import direction
from engine.measures.peaks import strongest_variables
from engine.project.project import Analysis

from ..plotting.marks import (
    Arrows,
    Axis,
    Chart,
    Excerpt,
    Figure,
    Labels,
    Line,
    Mark,
    Points,
    span_of,
)
from .kind import FigureKind
from .options import Options, option
from .parts import CROSS, MOST_BARS, bars, positions_named, sorted_strongest
from .samples import SampleOptions
from .scene import Scene
from .scores import score_figure

ALL_ARROWS_UP_TO, USUAL_ARROWS, ARROWS_ALONG_A_CURVE, MOST_ARROWS = 25, 15, 8, 60
A_LETTER, MOST_ROOM = 0.055, 0.9  # that a name needs beside the circle, in radii
USUAL_SUPPLEMENTARY = 8
SCALINGS = {
    "samples": "Distances between samples",
    "variables": "Correlations between variables",
    "symmetric": "Half of each",
}
ARROW_MEANINGS = {
    "samples": "Arrows are loadings",
    "variables": "Scores are divided by their standard deviation (SD); arrows are loadings × SD",
    "symmetric": "Scores are divided by √SD, the root of their spread; arrows are loadings × √SD",
}


@dataclass(frozen=True)
class ArrowOptions(Options):
    """Shared by the biplot and the correlation circle."""

    id = "arrows"
    count: int | None = option(
        None,
        "Arrows shown",
        choices={None: "Usual number"} | {n: f"The {n} strongest" for n in (3, 5, 10, 15, 25, 40)},
    )
    chosen: tuple[str, ...] = option(
        (), "Arrows only for the selected variables", selection="variables"
    )
    supplementary: tuple[str, ...] | None = None  # those chosen, in place of the strongest


@dataclass(frozen=True)
class BiplotOptions(Options):
    id = "biplot"
    scaling: Literal["samples", "variables", "symmetric"] = option(
        "samples", "Scaled to show", choices=SCALINGS
    )


@dataclass(frozen=True)
class LoadingOptions(Options):
    id = "sorted_loadings"
    component: int = option(0, "Component whose loadings are shown", prominent=True, component=True)


def sorted_loadings(scene: Scene, progress: Progress) -> Figure:
    result, index = scene.result, scene.options(LoadingOptions).component
    values = result.loadings([index])[0]
    bands = strongest_variables(result, values, MOST_BARS)
    shown = bands[sorted_strongest(values[bands])]
    chart = bars(result, values, shown, f"Loading on {result.title(index)}")
    meaning = ": the entries of its unit eigenvector" if result.unrotated is result else ""
    description = f"The loadings of {result.title(index)}{meaning}."
    return Figure([[chart]], description=description)


def _with_arrows(scene: Scene, tips: np.ndarray) -> tuple[np.ndarray, str]:
    """The strongest variables or the user's own, and the selected ones; and a note that says so."""
    result, options = scene.result, scene.options(ArrowOptions)
    most = options.count or (USUAL_ARROWS if len(tips) > ALL_ARROWS_UP_TO else len(tips))
    if not options.count and result.dataset.kind in ("images", "spectra") and most < len(tips):
        most = ARROWS_ALONG_A_CURVE
    own = positions_named(result.variable_names, options.chosen) if options.chosen else []
    shown, which = np.flatnonzero(np.isin(result.columns, own))[:MOST_ARROWS], "chosen"
    if not len(shown):
        shown, which = strongest_variables(result, tips, most), "strongest"
    note = f"{len(shown)} {which} of {len(tips):,} variables" if len(shown) < len(tips) else ""
    selected = np.setdiff1d(np.flatnonzero(np.isin(result.columns, scene.glance.variables)), shown)
    if len(selected):
        note += f", and {len(selected)} selected"
    return np.concatenate([selected, shown]), note


def _arrows(scene: Scene, tips: np.ndarray, shown: np.ndarray, colour: str) -> list[Mark]:
    (x, y), ids, names = tips[shown].T, scene.result.columns[shown], scene.result.variable_names
    return [
        Arrows(x, y, colour),
        Points(x, y, (colour,), size=0, of="variables", ids=ids),
        Labels(x, y, names, colour, ids, "variables", True, Excerpt(len(ids), len(ids), "")),
    ]


def _supplementary(scene: Scene) -> tuple[dict[str, np.ndarray], str]:
    """The correlations of those that get an arrow, and a remark on them."""
    extras = variables.supplementary(scene.result, list(scene.axes))
    options = scene.options(ArrowOptions)
    most, chosen = options.count or USUAL_SUPPLEMENTARY, options.supplementary
    if chosen is not None:
        extras = {name: tip for name, tip in extras.items() if name in chosen}
    if chosen is not None or len(extras) <= most:
        return extras, "Dashed: supplementary, not in the fit." if extras else ""
    names = picked(list(extras), variables.strongest(np.array(list(extras.values())), most))
    remark = f"Dashed: the {most} strongest of {len(extras)} supplementary variables."
    return {name: extras[name] for name in names}, remark


def _dashed(names: list[str], tips: np.ndarray) -> list[Mark]:
    x, y = tips.T
    return [Arrows(x, y, "warm", dashed=True), Labels(x, y, names, "warm", of_arrows=True)]


def dashed_names(figure: Figure) -> list[str]:
    """The supplementary variables that a figure shows."""
    marks = (mark for chart in figure.charts for mark in chart.marks if isinstance(mark, Labels))
    return [text for mark in marks if mark.of_arrows and not mark.of for text in mark.texts]


def _paler(mark: Mark) -> Mark:
    """Lets the arrows and their names stand out."""
    if isinstance(mark, Points) and mark.of == "samples":
        return replace(mark, opacity=0.7)
    return (
        replace(mark, colour="muted") if isinstance(mark, Labels) and mark.of == "samples" else mark
    )


def biplot(scene: Scene, progress: Progress) -> Figure:
    result, scaling = scene.result, scene.options(BiplotOptions).scaling
    spreads = biplots.spreads(result, scene.axes, scaling)
    samples = score_figure(scene, progress, units=(spreads[0], spreads[1]))
    chart = samples.charts[0]
    assert chart.x and chart.y
    tips = variables.eigenvectors(result, list(scene.axes)) * spreads
    shown, note = _with_arrows(scene, tips)
    stretch = biplots.stretch(tips, [chart.x.span, chart.y.span])
    tips, extra_tips = tips * stretch, np.zeros((0, 2))
    extras, dashed = _supplementary(scene)
    remarks = [f"{ARROW_MEANINGS[scaling]} × {readable(stretch)}.", samples.caption, dashed]
    if extras:
        correlations = np.array(list(extras.values()))
        extra_tips = (
            biplots.supplementary_tips(result, scene.axes, correlations) * spreads * stretch
        )
    x, y = (
        replace(axis, span=span_of(axis.span, 1.2 * own, margin=0.01))
        for axis, own in zip((chart.x, chart.y), np.vstack([tips[shown], extra_tips]).T)
    )
    marks, legend = (
        [*map(_paler, chart.marks)],
        chart.legend and replace(chart.legend, movable=True),
    )
    marks += _arrows(scene, tips, shown, "ink")
    if extras:
        marks += _dashed(list(extras), extra_tips)
    return Figure(
        [[replace(chart, marks=marks, x=x, y=y, legend=legend, equal=True, note=note)]],
        " ".join(filter(None, remarks)),
        description=f"Biplot. {samples.description}",
    )


def correlation_circle(scene: Scene, progress: Progress) -> Figure:
    result, axes = scene.result, list(scene.axes)
    tips = variables.correlations(result, axes)
    (shown, note), circle = _with_arrows(scene, tips), direction(np.linspace(0, 360, 121))
    marks: list[Mark] = [*CROSS, Line(circle[0], circle[1], "faint", 1)]
    if len(shown) < len(tips):
        x, y = tips.T.copy()
        marks.append(Points(x, y, ("faint",), size=3, of="variables", ids=result.columns))
    marks += _arrows(scene, tips, shown, "accent")
    extras, dashed = _supplementary(scene)
    if extras:
        marks += _dashed(list(extras), np.array(list(extras.values())))
    # The axes may run on, as the names need the room; a correlation does not.
    ticks = {tick: readable(tick) for tick in (-1, -0.5, 0, 0.5, 1)}
    names = picked(result.variable_names, result.columns[shown])
    room = np.minimum([A_LETTER * len(name) for name in names], MOST_ROOM)
    span = span_of([-1.15, 1.15], tips[shown, 0] * (1 + room), margin=0)
    x_axis, y_axis = (
        Axis(f"Correlation with {result.title(index)}", own, ticks)
        for index, own in zip(axes, (span, (-1.15, 1.15)))
    )
    return Figure(
        [[Chart(marks, x_axis, y_axis, equal=True, note=note)]],
        dashed,
        description=f"The correlation of each variable with {result.title(axes[0])} and "
        f"{result.title(axes[1])}. The nearer an arrow comes to the circle, the better these two "
        "describe it.",
    )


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
    width=0.85,
    height=1.65,
    published=_not_pixels,
)
BIPLOT = FigureKind(
    "biplot",
    "Biplot",
    "Samples and variables together. A sample far along an arrow is high in that variable.",
    biplot,
    _has_a_plane,
    (BiplotOptions, ArrowOptions, SampleOptions),
    width=1.3,
    published=_not_pixels,
)
CIRCLE = FigureKind(
    "correlation_circle",
    "Correlation circle",
    "How each variable correlates with the two components. Near the circle, they describe it well.",
    correlation_circle,
    _has_a_plane,
    (ArrowOptions,),
    width=1.05,
    published=_not_pixels,
)
