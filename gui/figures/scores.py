"""The samples in the plane of two components, and the other figures that are made of scores."""

from dataclasses import dataclass

import numpy as np

from engine import Result
from engine.base.errors import Progress
from engine.base.phrases import counted
from engine.measures.rotation import shown_like

from ..plotting.marks import (
    Axis,
    Chart,
    Figure,
    Labels,
    Line,
    Mark,
    span_of,
)
from .kind import FigureKind, never
from .options import Options, option
from .outlines import outlines_of
from .parts import CROSS
from .samples import SampleOptions, encoding, names_of, stars, style_of, with_guests
from .scene import Scene

MOST_PAIRED = 4


@dataclass(frozen=True)
class ScoreOptions(Options):
    id = "scores"
    equal_axes: bool = option(False, "Equal axes", "One unit is as long across as upwards")


def places(
    result: Result, axes: tuple[int, int], progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """With only one component, the samples are spread out by their order."""
    across, up = axes
    y = result.rows + 1.0 if across == up else result.score(up, progress)
    return result.score(across, progress), y


def score_figure(
    scene: Scene,
    progress: Progress,
    spotlight: Result | None = None,
    units: tuple[float, float] = (1, 1),
) -> Figure:
    """Scores are counted in `units`."""
    result, style, (across, up) = scene.result, style_of(scene), scene.axes

    def placed(samples: Result) -> tuple[np.ndarray, np.ndarray]:
        x, y = places(samples, scene.axes, progress)
        return (x, y) if units == (1, 1) else (x / units[0], y / units[1])

    extent = [placed(result)]
    points = style.points(result, *extent[0])
    lines, centroids, key = outlines_of(scene, style, points) if across != up else ([], [], "")
    extent += [(np.asarray(line.x), np.asarray(line.y)) for line in lines]
    marks: list[Mark] = [*CROSS]
    names, guests = names_of(scene, points), []
    marks += [points, *lines, *centroids]
    for name, guest, colour in (("New", scene.new, "warm"), ("Test", spotlight, "#ffd23f")):
        if guest:
            extent.append(at := placed(shown_like(guest, result)))
            ids = guest.rows if guest is scene.new else None
            marks.append(stars(*at, ids, colour))
            guests.append((name, colour))
            if ids is not None and scene.options(SampleOptions).names:
                names.append(Labels(*at, guest.dataset.sample_names, colour, ids, "new"))
    (all_x, all_y), air = zip(*extent), 0.13 if names else 0.06
    y_title = "Sample number" if across == up else result.title(up)
    chart = Chart(
        [*marks, *names],
        Axis(result.title(across), span_of(*all_x, margin=air)),
        Axis(y_title, span_of(*all_y, margin=air)),
        legend=with_guests(style.legend, guests),
        equal=scene.options(ScoreOptions).equal_axes and across != up,
    )
    where = " and ".join(result.title(index) for index in dict.fromkeys(scene.axes))
    description = f"Scores of {counted(len(points.x), 'sample')} on {where}{encoding(style)}"
    if scene.new:
        description += " Stars are new samples, which took no part in the fit."
    return Figure([[chart]], key, description=description)


def score_chart(scene: Scene, progress: Progress) -> Chart:
    return score_figure(scene, progress).charts[0]


def scores(scene: Scene, progress: Progress) -> Figure:
    return score_figure(scene, progress, scene.glance.spotlight)


def pairs(scene: Scene, progress: Progress) -> Figure:
    result, style = scene.result, style_of(scene)
    count = min(result.count, MOST_PAIRED)
    values = [result.score(index, progress) for index in range(count)]

    def cell(across: int, up: int) -> Chart:
        if across >= up:
            return Chart([])
        x = Axis(result.name(across) if up == count - 1 else "", span_of(values[across]), {})
        y = Axis(result.name(up) if across == 0 else "", span_of(values[up]), {})
        marks: list[Mark] = [style.points(result, values[across], values[up], 3.5)]
        if {across, up} == set(scene.axes):
            (left, right), (low, high) = x.span, y.span
            marks.append(
                Line([left, right, right, left, left], [low, low, high, high, low], "accent", 3)
            )
        return Chart(marks, x, y, zoom="", action=("axes", (across, up)))

    rows = [[cell(across, up) for across in range(count - 1)] for up in range(1, count)]
    return Figure(
        rows,
        hint="Click a pair to use it in the other plots.",
        description=f"The first {count} components against each other{encoding(style)}",
        aligned=True,
    )


SCORES = FigureKind(
    "scores",
    "Scores",
    "Each point is a sample. Drag to pan, scroll to zoom, double-click to see all; click "
    "the legend to hide a group.",
    scores,
    options=(SampleOptions, ScoreOptions),
)
PAIRS = FigureKind(
    "pairs",
    "Pairs",
    "The first components against each other.",
    pairs,
    lambda analysis: analysis.result.count > 2,
    brief=True,
    published=never,
)
