"""What the components look like: images, curves or named bars."""

import math
from dataclasses import replace

import numpy as np

from engine import Result
from engine.base.errors import Progress
from engine.project.project import Analysis

from ..plotting.marks import Chart, Figure, Tiles, span_of
from .kind import FigureKind
from .parts import (
    GROUP_COLOURS,
    MOST_BARS,
    bars,
    curves,
    is_curve,
    name_axis,
    picture,
    signed_picture,
    sorted_strongest,
)
from .scene import Scene


def gallery(analysis: Analysis, grid: tuple[int, int]) -> tuple[int, int]:
    """How many rows there are to scroll through, and how many of them are in view."""
    result = analysis.result
    if result.dataset.image_shape:  # the mean is the first tile
        return math.ceil((result.count + 1) / grid[0]), grid[1]
    return result.count, 3 if is_curve(result) or len(result.columns) <= MOST_BARS else 2


def components(scene: Scene, progress: Progress) -> Figure:
    result, first = scene.result, scene.glance.page
    if result.dataset.image_shape:
        columns, rows = scene.glance.grid
        first *= columns
        shown = range(first - 1, min(first - 1 + columns * rows, result.count))
        images = [
            picture(result, result.generate({0: 0}), 256)
            if index < 0
            else signed_picture(result, result.loadings([index])[0], largest=256)
            for index in shown
        ]
        captions = [
            "Mean" if i < 0 else result.title(i).replace("(", "").replace(")", "") for i in shown
        ]
        actions = [("component", index) if index >= 0 else None for index in shown]
        tiles = Tiles(
            images, captions, columns, rows, actions, [index >= scene.k for index in shown]
        )
        description = "The mean image and the first components: red is positive and blue negative."
        return Figure([[Chart([tiles])]], description=description)
    indices = list(range(first, min(first + 3, result.count)))
    loadings = result.loadings(indices)
    if is_curve(result):
        named = [
            (result.title(i), values, colour)
            for i, values, colour in zip(indices, loadings, GROUP_COLOURS)
        ]
        return Figure(
            [[curves(result, named, "Loading", peaks=True)]],
            description=_described(result, indices),
        )
    if len(result.columns) > MOST_BARS:  # each component has its own strongest variables
        charts = [
            replace(
                bars(result, values, sorted_strongest(values), "Loading"), title=result.title(index)
            )
            for index, values in zip(indices[:2], loadings)
        ]
        return Figure([charts], description=_described(result, indices[:2]))
    variables, reach = np.arange(len(result.columns)), span_of(loadings, -loadings)
    charts = [
        replace(bars(result, values, variables, "Loading", reach), title=result.title(index))
        for index, values in zip(indices, loadings)
    ]
    names = name_axis(result, variables, loadings.T)
    charts = [
        replace(chart, y=replace(names, ticks={}) if i else names) for i, chart in enumerate(charts)
    ]
    return Figure([charts], description=_described(result, indices), aligned=True)


def _described(result: Result, indices: list[int]) -> str:
    return f"The loadings (unit eigenvectors) of {', '.join(map(result.title, indices))}."


COMPONENTS = FigureKind(
    "components",
    "Components",
    "The eigenvectors: red is positive and blue negative. Scroll for more; faded ones are "
    "not kept.",
    components,
)
