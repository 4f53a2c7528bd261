"""Sharing out a figure's area among its charts."""

import math
from collections.abc import Iterator, Sequence

from PySide6.QtCore import QMarginsF, QRectF, QSizeF

from .frame import LINE_HEIGHT
from .marks import Figure
from .plot import Plot
from .theme import Theme

GUTTER = 8


def arrange(figure: Figure, plots: Iterator[Plot], area: QRectF, theme: Theme) -> None:
    """Takes one of the plots for each of the figure's charts, in their order."""
    if figure.parts:
        _arrange_parts(figure, plots, area, theme)
        return
    rows = [[(chart, next(plots)) for chart in row] for row in figure.rows]
    heights = figure.heights or [1] * len(rows)
    margins: dict[Plot, QMarginsF] = {}
    for row, share in zip(rows, heights):
        for chart, plot in row:
            # Lined-up charts share one set of labels, which may then be as long as for one chart.
            wide = 1 if figure.aligned else chart.weight / sum(other.weight for other, _ in row)
            size = QSizeF(area.width() * wide, area.height() * share / sum(heights))
            margins[plot] = plot.take(chart, size, theme)
    if figure.aligned:
        for column in zip(*rows):
            for _, plot in column:
                margins[plot].setLeft(max(margins[other].left() for _, other in column))
                margins[plot].setRight(max(margins[other].right() for _, other in column))

    def shares(
        start: float, length: float, weights: Sequence[float], fixed: list[float]
    ) -> Iterator[tuple[float, float]]:
        fixed = fixed if figure.aligned else [0] * len(fixed)
        free = length + GUTTER - sum(fixed) - GUTTER * len(fixed)
        for weight, own in zip(weights, fixed):
            yield start, (size := max(own + free * weight / sum(weights), 1))
            start += size + GUTTER

    tall = [max(margins[plot].top() + margins[plot].bottom() for _, plot in row) for row in rows]
    for row, (top, height) in zip(rows, shares(area.top(), area.height(), heights, tall)):
        broad = [margins[plot].left() + margins[plot].right() for _, plot in row]
        places = shares(area.left(), area.width(), [chart.weight for chart, _ in row], broad)
        for (_, plot), (left, width) in zip(row, places):
            plot.place(QRectF(left, top, width, height), margins[plot])


def _arrange_parts(figure: Figure, plots: Iterator[Plot], area: QRectF, theme: Theme) -> None:
    """In a grid, whose last row is filled by those that are left."""
    count, columns = len(figure.parts), figure.columns
    height = (area.height() + GUTTER) / math.ceil(count / columns)
    for index, part in enumerate(figure.parts):
        row, column = divmod(index, columns)
        width = (area.width() + 2 * GUTTER) / min(columns, count - row * columns)
        cell = QRectF(
            area.left() + column * width,
            area.top() + row * height,
            width - 2 * GUTTER,
            height - GUTTER,
        )
        heading = QRectF(cell.topLeft(), QSizeF(cell.width(), LINE_HEIGHT + 2))
        arrange(Figure([[part.heading]]), plots, heading, theme)
        arrange(part, plots, cell.adjusted(0, heading.height(), 0, 0), theme)
