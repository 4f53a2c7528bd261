"""What the components look like: images, curves or named bars."""

from dataclasses import replace

import numpy as np

from engine.base.errors import Progress, quietly
from engine.project.project import Analysis

from ..plotting.marks import Chart, Figure, Tiles, span_of
from .parts import (
    GROUP_COLOURS,
    MOST_BARS,
    bars,
    curves,
    excerpt_note,
    is_curve,
    picture,
    signed_picture,
    sorted_strongest,
)


def components(
    analysis: Analysis, progress: Progress = quietly, first: int = 0, grid: tuple[int, int] = (6, 3)
) -> Figure:
    """From the component `first` on; for images, the mean counts as the first tile."""
    result, (columns, rows) = analysis.result, grid
    if result.dataset.image_shape:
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
            images, captions, columns, rows, actions, [index >= analysis.k for index in shown]
        )
        return Figure([[Chart([tiles])]])
    indices = list(range(first, min(first + 3, result.count)))
    loadings = result.loadings(indices)
    if is_curve(result):
        named = [
            (result.title(i), values, colour)
            for i, values, colour in zip(indices, loadings, GROUP_COLOURS)
        ]
        return Figure([[curves(result, named, "Loading", peaks=True)]])
    if len(result.columns) > MOST_BARS:  # each component has its own strongest variables
        charts = [
            replace(
                bars(result, values, sorted_strongest(values), "Loading"), title=result.title(index)
            )
            for index, values in zip(indices[:2], loadings)
        ]
        return Figure([charts], excerpt_note(result, MOST_BARS))
    variables, reach = np.arange(len(result.columns)), span_of(loadings, -loadings)
    charts = [
        replace(bars(result, values, variables, "Loading", reach), title=result.title(index))
        for index, values in zip(indices, loadings)
    ]
    charts[1:] = [replace(chart, y=chart.y and replace(chart.y, ticks={})) for chart in charts[1:]]
    return Figure([charts], aligned=True)
