"""Scores laid out as the image that the samples came from."""

import math
from dataclasses import dataclass, replace

import numpy as np

from engine import Result
from engine.base.colouring import DIVERGING, NO_VALUE, levels_of, ramp, signed_pixels
from engine.base.errors import Progress
from engine.base.numerals import readable
from engine.measures import maps
from engine.output.cubes import has_maps

from ..plotting.marks import (
    SQUARE,
    Axis,
    Chart,
    Entry,
    Figure,
    Legend,
    Points,
    Raster,
    Scale,
    span_of,
)
from .kind import FigureKind
from .options import Options, option
from .parts import colour_names
from .scene import Scene

MOST_MAPS, MOST_RIMMED = 4, 2500
DOT_SHADE_STEP = 16  # a cloud of points has at most 16³ colours
CHANNELS = {"red": "#e01b1b", "green": "#14b314", "blue": "#2244ee"}


@dataclass(frozen=True)
class MapOptions(Options):
    id = "map"
    component: int = option(
        0, "Component mapped", "Red, in a composite", prominent=True, component=True
    )
    composite: bool = option(
        False, "RGB", "A colour composite: three components as red, green and blue", prominent=True
    )
    contrast: float = option(
        1.0,
        "Contrast",
        "Contrast: up to 20% of the pixels may lie beyond the ends of the colour scale",
        prominent=True,
        limits=(0, 20),
        step=0.5,
        slider=True,
    )
    green: int = option(1, "Green in a composite", component=True)
    blue: int = option(2, "Blue in a composite", component=True)


def _laid_out(result: Result, pixels: np.ndarray, legend: Legend) -> Chart:
    down, across = maps.sides(result.dataset)
    ids = maps.on_map(result, result.rows.astype(np.int32), -1)
    # An image's first row is at the top; a table's Y, such as a northing, rises.
    upwards = down.edges if result.dataset.kind == "table" else (down.edges[1], down.edges[0])
    return Chart(
        [Raster(pixels, across.edges, down.edges, ids, signed=bool(legend.scale))],
        Axis(across.title, across.edges, hidden=across.in_pixels),
        Axis(down.title, upwards, hidden=down.in_pixels),
        legend=legend,
        equal=True,
        limited=True,
    )


def _dotted(result: Result, palette: np.ndarray, codes: np.ndarray, legend: Legend) -> Chart:
    (x, across), (y, up) = (
        (at[result.rows], title) for at, title in maps.scattered(result.dataset)
    )
    names = colour_names(palette)
    # A rim keeps the pale dots in sight. Very many need none, and are drawn faster without.
    rimmed = len(x) <= MOST_RIMMED
    dots = Points(x, y, names, codes, of="samples", ids=result.rows, outlined=rimmed)
    return Chart([dots], Axis(across, span_of(x)), Axis(up, span_of(y)), legend=legend, equal=True)


def _one_score(result: Result, index: int, contrast: float, progress: Progress) -> Chart:
    scores = result.score(index, progress)
    reach = maps.reach(scores, contrast)
    legend = Legend(title=result.name(index), scale=Scale(DIVERGING, -reach, reach))
    if not result.dataset.map_shape:
        return _dotted(result, ramp(DIVERGING), levels_of(scores, -reach, reach), legend)
    return _laid_out(result, signed_pixels(maps.on_map(result, scores), reach), legend)


def _composite(result: Result, indices: list[int], contrast: float, progress: Progress) -> Chart:
    channels, entries = [], []
    for index, colour in zip(indices, CHANNELS.values()):
        scores = result.score(index, progress)
        low, high = maps.limits(scores, contrast)
        channels.append(levels_of(scores, low, high))
        text = f"{result.name(index)}: {readable(low)} to {readable(high)}"
        entries.append(Entry(text, colour, SQUARE))
    legend = Legend(entries, above=True)
    if not result.dataset.map_shape:
        coarse = np.column_stack(channels) // DOT_SHADE_STEP * DOT_SHADE_STEP + DOT_SHADE_STEP // 2
        palette, codes = np.unique(coarse, axis=0, return_inverse=True)
        return _dotted(result, palette, codes, legend)
    layers = [maps.on_map(result, levels, empty) for levels, empty in zip(channels, NO_VALUE)]
    return _laid_out(result, np.dstack(layers), legend)


def _remarks(result: Result, contrast: float) -> str:
    said = f" The most extreme {contrast:g}% lie beyond the colour scale." if contrast else ""
    if len(result.rows) < math.prod(result.dataset.map_shape or ()):
        said += " Grey pixels are not in the fit."
    return said


def score_map(scene: Scene, progress: Progress) -> Figure:
    result, options = scene.result, scene.options(MapOptions)
    if options.composite:
        indices = [options.component, options.green, options.blue]
        chart = _composite(result, indices, options.contrast, progress)
        shows = ", ".join(f"{result.title(i)} as {name}" for i, name in zip(indices, CHANNELS))
    else:
        chart = _one_score(result, options.component, options.contrast, progress)
        shows = result.title(options.component)
    description = f"Each sample's score on {shows}.{_remarks(result, options.contrast)}"
    return Figure([[chart]], description=description)


def score_maps(scene: Scene, progress: Progress) -> Figure:
    result, contrast = scene.result, scene.options(MapOptions).contrast
    indices, charts = sorted({*range(min(result.count, MOST_MAPS)), *scene.axes}), []
    for index in indices:
        chart = _one_score(result, index, contrast, progress)
        x, y = (axis and replace(axis, hidden=True) for axis in (chart.x, chart.y))
        charts.append(replace(chart, x=x, y=y, title=result.title(index), legend=None, zoom=""))
    across = math.ceil(len(charts) / 2) if len(charts) > 2 else len(charts)
    charts += [Chart([])] * (-len(charts) % across)
    return Figure(
        [charts[start : start + across] for start in range(0, len(charts), across)],
        "Red is above zero, blue below.",
        description=f"The scores as maps, each on its own scale.{_remarks(result, contrast)}",
    )


MAP = FigureKind(
    "map",
    "Map",
    "Each pixel is a sample. Click one for its spectrum and reconstruction, or draw round a "
    "region to find it in the scores.",
    score_map,
    lambda analysis: has_maps(analysis) or bool(maps.scattered(analysis.dataset)),
    (MapOptions,),
    width=1.15,
    height=1.55,
    leads=True,
)
SCORE_MAPS = FigureKind(
    "score_maps",
    "Score maps",
    "The first components' scores, laid out as the image that the spectra came from.",
    score_maps,
    has_maps,
    brief=True,
)
