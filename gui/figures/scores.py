"""The samples in the plane of two components, and the other figures that are made of scores."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from engine import Result
from engine.base.colouring import SEQUENTIAL, levels_of, ramp, signed_pixels
from engine.base.errors import Progress
from engine.data.dataset import Annotation, find_name
from engine.measures import groups
from engine.project.project import Analysis

from ..plotting.marks import (
    NEW_SAMPLE,
    SHAPES,
    Axis,
    Chart,
    Entry,
    Figure,
    Labels,
    Legend,
    Line,
    Mark,
    Points,
    Rule,
    Scale,
    Tiles,
    span_of,
)
from .kind import FigureKind, never
from .options import Options, option
from .parts import GROUP_COLOURS
from .scene import Scene

MOST_GROUPS, MOST_ELLIPSES, GRADIENT_STEPS = 4000, 60, 64


@dataclass(frozen=True)
class SampleOptions(Options):
    """Shared by all plots of the score plane."""

    id = "samples"
    names: bool = option(False, "Sample names")
    ellipses: bool = option(False, "95% ellipses")


@dataclass(frozen=True)
class ScoreOptions(Options):
    id = "scores"
    equal_axes: bool = option(False, "Equal axes", "One unit is as long across as upwards")


class Style(NamedTuple):
    """How each analysed sample is drawn."""

    palette: list[str]
    colours: np.ndarray | None
    shapes: np.ndarray | int
    shown: np.ndarray | slice
    legend: Legend
    grouped: bool = False

    def points(
        self, result: Result, x: np.ndarray, y: np.ndarray, size: float | None = None
    ) -> Points:
        def kept(values: np.ndarray) -> np.ndarray:
            return np.ascontiguousarray(values[self.shown])

        colours = None if self.colours is None else kept(self.colours)
        shapes = kept(self.shapes) if isinstance(self.shapes, np.ndarray) else self.shapes
        return Points(
            kept(x), kept(y), self.palette, colours, shapes, size, "samples", kept(result.rows)
        )


def colouring(scene: Analysis) -> Annotation | None:
    dataset, name = scene.dataset, scene.view.colour_by
    if name is None and not dataset.label and dataset.kind == "spectra":  # a response, if any
        return next((a for a in dataset.annotations if a.levels is None), None)
    if name is None or name == dataset.label:
        return dataset.classes
    if not name or (found := dataset.annotation(name)):
        return found if name else None
    if (index := find_name(name, dataset.variable_names)) is None:
        return dataset.classes
    return Annotation(name, np.array(dataset.values[:, index], float))


def group_colours(scene: Scene, levels: tuple[str, ...]) -> list[str]:
    own = dict(scene.view.group_colours)
    return [
        own.get(level, GROUP_COLOURS[i % len(GROUP_COLOURS)])
        for i, level in enumerate(levels[:MOST_GROUPS])
    ]


def style_of(scene: Scene) -> Style:
    rows, view, by = scene.result.rows, scene.view, colouring(scene)
    shaping = scene.dataset.annotation(view.shape_by)
    if by is None:
        style = Style(["accent"], None, 0, slice(None), Legend())
    elif by.levels is None:
        values = by.values[rows]
        low, high = span_of(values, margin=0)
        palette = [f"#{bytes(rgb).hex()}" for rgb in ramp(SEQUENTIAL, GRADIENT_STEPS)]
        legend = Legend(
            [Entry("unknown", "faint")] * bool(np.isnan(values).any()),
            by.name,
            Scale(SEQUENTIAL, low, high),
        )
        style = Style(
            [*palette, "faint"],
            levels_of(values, low, high, GRADIENT_STEPS),
            0,
            slice(None),
            legend,
        )
    else:
        codes, palette = by.values[rows], group_colours(scene, by.levels)
        # When the colours run out, shapes take over.
        shapes = (
            np.arange(len(by.levels) + 1) // len(GROUP_COLOURS) % len(SHAPES) * (shaping is None)
        )
        shapes[-1] = 0
        hidden = np.array([level in view.hidden_groups for level in by.levels] + [False])
        entries = [
            Entry(
                by.levels[code],
                palette[code % MOST_GROUPS],
                int(shapes[code]),
                True,
                bool(hidden[code]),
            )
            for code in np.flatnonzero(np.bincount(codes[codes >= 0]))[:MOST_GROUPS]
        ] + [Entry("unknown", "faint")] * bool((codes < 0).any())
        style = Style(
            [*palette, "faint"],
            np.where(codes < 0, len(palette), codes % MOST_GROUPS).astype(np.uint32),
            shapes[codes] if shapes.any() else 0,
            np.flatnonzero(~hidden[codes]) if hidden.any() else slice(None),
            Legend(entries, by.name),
            grouped=True,
        )
    if shaping:
        second = shaping.as_groups()
        keys = [
            Entry(f"{second.name} {level}", "muted", i % len(SHAPES))
            for i, level in enumerate((second.levels or ())[:20])
        ]
        legend = replace(style.legend, entries=[*style.legend.entries, *keys])
        style = style._replace(shapes=second.values[rows].clip(0) % len(SHAPES), legend=legend)
    return style


def with_guests(legend: Legend, guests: list[tuple[str, str]]) -> Legend | None:
    entries = [Entry(name, colour, NEW_SAMPLE) for name, colour in guests] + list(legend.entries)
    return replace(legend, entries=entries) if entries or legend.scale else None


def plane(
    result: Result, axes: tuple[int, int], progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """With only one component, the samples are spread out by their order."""
    across, up = axes
    return result.score(across, progress), result.rows + 1.0 if across == up else result.score(
        up, progress
    )


def score_chart(scene: Scene, progress: Progress, spotlight: Result | None = None) -> Chart:
    result, style = scene.result, style_of(scene)
    (x, y), (across, up) = plane(result, scene.axes, progress), scene.axes
    points = style.points(result, x, y)
    marks: list[Mark] = [Rule(0, colour="line"), Rule(0, upright=False, colour="line")]
    extent, guests = [(x, y)], []
    options = scene.options(SampleOptions)
    if options.ellipses and across != up:
        codes = (
            points.colours
            if style.grouped and points.colours is not None
            else np.zeros(len(points.x), int)
        )
        for code in np.unique(codes)[:MOST_ELLIPSES]:
            if (
                outline := groups.ellipse(points.x[codes == code], points.y[codes == code])
            ) is not None:
                marks.append(
                    Line(
                        outline[0],
                        outline[1],
                        style.palette[code] if style.grouped else "muted",
                        1.2,
                        filled=True,
                    )
                )
                extent.append((outline[0], outline[1]))
    marks.insert(2, points)
    for name, guest, colour in (("New", scene.new, "warm"), ("Test", spotlight, "#ffd23f")):
        if guest:
            extent.append(plane(guest.with_flips(result.flipped), scene.axes, progress))
            ids = guest.rows if guest is scene.new else None
            marks.append(
                Points(*extent[-1], (colour,), None, NEW_SAMPLE, 9, "new", ids, outlined=True)
            )
            guests.append((name, colour))
    if options.names and points.ids is not None:
        order = np.argsort(-np.hypot(points.x / x.std(), points.y / y.std()))  # the outermost first
        if scene.new:
            marks.append(
                Labels(
                    *plane(scene.new, scene.axes, progress),
                    scene.new.dataset.sample_names,
                    "warm",
                    scene.new.rows,
                )
            )
        marks.append(
            Labels(
                points.x[order],
                points.y[order],
                result.dataset.sample_names,
                "muted",
                points.ids[order],
            )
        )
    all_x, all_y = zip(*extent)
    return Chart(
        marks,
        Axis(result.title(across), span_of(*all_x)),
        Axis("Sample number" if across == up else result.title(up), span_of(*all_y)),
        legend=with_guests(style.legend, guests),
        equal=scene.options(ScoreOptions).equal_axes and across != up,
    )


def scores(scene: Scene, progress: Progress) -> Figure:
    return Figure([[score_chart(scene, progress, scene.glance.spotlight)]])


def pairs(scene: Scene, progress: Progress) -> Figure:
    result, style = scene.result, style_of(scene)
    count = min(result.count, 4)
    values = [result.score(index, progress) for index in range(count)]

    def cell(across: int, up: int) -> Chart:
        if across >= up:
            return Chart([])
        x = Axis(f"PC{across + 1}" * (up == count - 1), span_of(values[across]), {})
        y = Axis(f"PC{up + 1}" * (across == 0), span_of(values[up]), {})
        marks: list[Mark] = [style.points(result, values[across], values[up], 3.5)]
        if {across, up} == set(scene.axes):
            (left, right), (low, high) = x.span, y.span
            marks.append(
                Line([left, right, right, left, left], [low, low, high, high, low], "accent", 3)
            )
        return Chart(marks, x, y, zoom="", action=("axes", (across, up)))

    rows = [[cell(across, up) for across in range(count - 1)] for up in range(1, count)]
    return Figure(rows, hint="Click a pair to use it in the other plots.", aligned=True)


def score_maps(scene: Scene, progress: Progress) -> Figure:
    result, shape = scene.result, scene.dataset.map_shape
    assert shape
    indices, images = sorted({*range(min(result.count, 4)), *scene.axes}), []
    for index in indices:
        values = np.full(len(result.dataset.values), np.nan)
        values[result.rows] = result.score(index, progress)
        images.append(signed_pixels(values.reshape(shape)))
    tiles = Tiles(images, [result.title(index) for index in indices])
    return Figure([[Chart([tiles])]], "Each pixel's score: red above zero, blue below.")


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
    published=never,
)
SCORE_MAPS = FigureKind(
    "score_maps",
    "Score maps",
    "The scores laid out as the image that the spectra came from.",
    score_maps,
    lambda analysis: bool(analysis.dataset.map_shape),
)
