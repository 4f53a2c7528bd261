"""Painting a chart. The screen and every exported format go through these same functions."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPolygonF

from engine.base.colouring import LUMA

from .frame import Align, Frame, image_of, text_width
from .legend import paint_legend
from .marks import Arrows, Bars, Chart, Flags, Heatmap, Labels, Line, Points, Rule, Tiles
from .points import paint_points
from .theme import TEXT

LINE_HEIGHT, GAP = 16, 6
MOST_LABELS = 150
FAR = 1e5  # pixels; Qt's rasteriser slows down and fails on coordinates far beyond the page


def paint_chart(painter: QPainter, chart: Chart, frame: Frame) -> None:
    inner, outer = frame.inner, frame.outer
    if inner.width() < 4 or inner.height() < 4:
        return
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    for mark in chart.marks:
        painter.save()
        if not isinstance(mark, Points):  # those out of view are not painted in the first place
            painter.setClipRect(inner.adjusted(-1, -1, 1, 1))
        PAINTERS[type(mark)](painter, mark, frame)
        painter.restore()
    above = QRectF(inner.left(), outer.top(), inner.width(), LINE_HEIGHT)
    frame.write(painter, above, chart.title, size=TEXT, bold=True)
    if chart.x:
        below = QRectF(inner.left(), outer.bottom() - LINE_HEIGHT, inner.width(), LINE_HEIGHT)
        frame.write(painter, below, chart.x.title, size=TEXT)
    for axis, edge in ((chart.y, outer.left()), (chart.right, outer.right() - LINE_HEIGHT)):
        if axis and axis.title:
            painter.save()
            painter.translate(edge, inner.center().y())
            painter.rotate(-90)
            length = 2 * min(inner.center().y() - outer.top(), outer.bottom() - inner.center().y())
            shade = "warm" if axis is chart.right else "ink"
            frame.write(
                painter,
                QRectF(-length / 2, 0, length, LINE_HEIGHT),
                axis.title,
                shade=shade,
                size=TEXT,
            )
            painter.restore()
    if chart.legend:
        paint_legend(painter, chart, frame)


def _line(painter: QPainter, line: Line, frame: Frame) -> None:
    x, y = frame.across(line.x).clip(-FAR, FAR), frame.down(line.y).clip(-FAR, FAR)
    columns = int(frame.inner.width() * min(frame.density, 3))
    if len(x) > 2 * columns:
        x, y = _envelope(x, y, frame.inner, columns)
    painter.setBrush(frame.colour(line.colour, 0.08) if line.filled else Qt.BrushStyle.NoBrush)
    pen = frame.pen(line.colour, line.width, line.dashed)
    # Stroking a long, noisy line with a wide pen takes seconds: use a thin pen, or short pieces.
    noisy = not line.filled and np.nansum(np.abs(np.diff(y))) > 4000
    if noisy:
        pen.setWidthF(0.6 if frame.for_print else 0.99 / frame.density)
    painter.setPen(pen)
    step = 40 if noisy and frame.for_print else len(x)
    for start in range(0, len(x) - 1, step):
        piece = slice(start, start + step + 1)
        painter.drawPath(pg.arrayToQPath(x[piece], y[piece], connect="finite"))


def _envelope(
    x: np.ndarray, y: np.ndarray, area: QRectF, columns: int
) -> tuple[np.ndarray, np.ndarray]:
    """The highest and lowest value in each column of pixels, which looks like all of them."""
    column = ((x - area.left()) * (columns / area.width())).clip(-9, columns + 9).astype(int)
    starts = np.flatnonzero(np.diff(column, prepend=column[0] - 1))
    extremes = np.column_stack([np.fmin.reduceat(y, starts), np.fmax.reduceat(y, starts)])
    return np.repeat(x[starts], 2), extremes.ravel()


def _bars(painter: QPainter, bars: Bars, frame: Frame) -> None:
    along, out = (frame.down, frame.across) if bars.sideways else (frame.across, frame.down)
    half, base = abs(float(along(bars.thickness) - along(0))) / 2, float(out(bars.base))
    places, ends = along(bars.places), out(bars.values).clip(-FAR, FAR)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(frame.colour(bars.colour))
    if half < 1 and len(places) > 1 and not bars.sideways:  # too thin to tell apart
        x, y = np.r_[places[0], places, places[-1]], np.r_[base, ends, base]
        painter.drawPath(pg.arrayToQPath(x.clip(-FAR, FAR), y))
        return
    half, chosen = min(half, 14 if bars.sideways else 40), frame.chosen("variables", bars.ids)
    for index, (place, end) in enumerate(zip(places.tolist(), ends.tolist())):
        if chosen is not None:
            painter.setBrush(frame.colour(bars.colour, 1 if chosen[index] else 0.25))
        low, length = min(base, end), abs(end - base)
        painter.drawRect(
            QRectF(low, place - half, length, 2 * half)
            if bars.sideways
            else QRectF(place - half, low, 2 * half, length)
        )
        if bars.ids is not None and bars.sideways:
            row = QRectF(frame.outer.left(), place - half, frame.outer.width(), 2 * half)
            frame.hotspots.append((row, ("variables", int(bars.ids[index]))))


def _rule(painter: QPainter, rule: Rule, frame: Frame) -> None:
    inner, width = frame.inner, text_width(rule.label, bold=rule.grip) + 2
    at = float(np.clip(frame.across(rule.at) if rule.upright else frame.down(rule.at), -FAR, FAR))
    painter.setPen(frame.pen(rule.colour, 1.4 if rule.grip else 1, rule.dashed))
    if rule.upright:
        painter.drawLine(QLineF(at, inner.top(), at, inner.bottom()))
        left = at + GAP if at + GAP + width < inner.right() else at - GAP - width
        top = inner.top() + (0.3 * inner.height() if rule.grip else 0)
        box = QRectF(left, top, width, LINE_HEIGHT)
    else:
        painter.drawLine(QLineF(inner.left(), at, inner.right(), at))
        box = QRectF(inner.right() - width, at - LINE_HEIGHT, width, LINE_HEIGHT)
    if rule.grip and not frame.for_print:
        painter.setBrush(frame.colour("paper"))
        painter.drawRoundedRect(QRectF(at - 3, box.top() - 2, 6, LINE_HEIGHT + 4), 3, 3)
    if rule.label:
        frame.write(painter, box, rule.label, shade=rule.colour, bold=rule.grip)
        frame.taken.append(box)


def _arrows(painter: QPainter, arrows: Arrows, frame: Frame) -> None:
    origin = QPointF(float(frame.across(0)), float(frame.down(0)))
    painter.setBrush(frame.colour(arrows.colour))
    for x, y in zip(frame.across(arrows.x).clip(-FAR, FAR), frame.down(arrows.y).clip(-FAR, FAR)):
        shaft = QLineF(QPointF(x, y), origin)
        painter.setPen(frame.pen(arrows.colour, 1.1, arrows.dashed))
        painter.drawLine(shaft)
        if shaft.length() > 8:
            barbs = [
                shaft.p1() + QLineF.fromPolar(8, shaft.angle() + turn).p2() for turn in (-20, 20)
            ]
            painter.setPen(Qt.PenStyle.NoPen)
            painter.drawPolygon(QPolygonF([shaft.p1(), *barbs]))


def _labels(painter: QPainter, labels: Labels, frame: Frame) -> None:
    x, y = np.asarray(labels.x), np.asarray(labels.y)
    shown = np.flatnonzero(frame.within(x, y))[:MOST_LABELS]
    for index, across, down in zip(shown.tolist(), frame.across(x[shown]), frame.down(y[shown])):
        text = labels.texts[index if labels.ids is None else int(labels.ids[index])]
        width = min(text_width(text) + 2, 150)
        # Only on the side away from the origin: elsewhere it would seem to name another arrow.
        beside = across + 6 if x[index] >= 0 else across - 6 - width
        centred = min(max(across - width / 2, frame.inner.left()), frame.inner.right() - width)
        level, outwards = down - 6, down - 6 + (-12 if y[index] >= 0 else 12)
        for left, top in ((beside, level), (beside, outwards), (centred, outwards)):
            box = QRectF(left, top, width, 12)
            if frame.inner.contains(box) and not any(map(box.intersects, frame.taken)):
                painter.fillRect(box, frame.colour("paper", 0.6))
                frame.write(painter, box, text, shade=labels.colour)
                frame.taken.append(box)
                break


def _flags(painter: QPainter, flags: Flags, frame: Frame) -> None:
    inner = frame.inner
    for level, (name, place) in enumerate(sorted(flags.places.items(), key=lambda flag: -flag[1])):
        text, at = f"{name}: {place}", float(frame.across(max(place, 0.5)))
        if not inner.left() <= at <= inner.right():
            continue
        width, top = text_width(text) + 10, inner.top() + 0.3 * inner.height() + 24 + 18 * level
        # Off to the right, where the bars are low.
        left = min(max(at + 8, inner.left() + 0.52 * inner.width()), inner.right() - width - 2)
        box, middle = QRectF(left, top, width, LINE_HEIGHT), top + LINE_HEIGHT / 2
        painter.setPen(frame.pen("faint", 0.8))
        if flags.poles:
            painter.drawPolyline(
                [QPointF(left, middle), QPointF(at, middle), QPointF(at, inner.bottom())]
            )
            continue
        painter.setBrush(frame.colour("paper"))
        painter.drawRect(box)
        frame.write(painter, box, text, shade="muted")
        frame.hotspots.append((box, ("k", max(place, 1))))


def _picture(painter: QPainter, box: QRectF, pixels: np.ndarray, frame: Frame) -> None:
    image, target = image_of(pixels), (box.size() * frame.density).toSize()
    enlarged = target.width() >= image.width() and target.height() >= image.height()
    if frame.for_print and enlarged:
        image = image.scaled(target)  # viewers would blur a small image when they enlarge it
    elif not enlarged and not target.isEmpty():
        image = image.scaled(target, mode=Qt.TransformationMode.SmoothTransformation)
    painter.drawImage(box, image)


def _heatmap(painter: QPainter, heatmap: Heatmap, frame: Frame) -> None:
    rows, columns, _ = heatmap.pixels.shape
    (left, right), (top, bottom) = (
        frame.across([-0.5, columns - 0.5]),
        frame.down([-0.5, rows - 0.5]),
    )
    _picture(painter, QRectF(left, top, right - left, bottom - top), heatmap.pixels, frame)
    width, height = (right - left) / columns, (bottom - top) / rows
    if (
        not heatmap.texts
        or height < 12
        or text_width(max((t for row in heatmap.texts for t in row), key=len)) > width
    ):
        return
    for row, texts in enumerate(heatmap.texts):
        for column, text in enumerate(texts):
            dark = heatmap.pixels[row, column] @ LUMA < 140
            cell = QRectF(left + column * width, top + row * height, width, height)
            frame.write(painter, cell, text, shade="#ffffff" if dark else "#1d2430")


def _tiles(painter: QPainter, tiles: Tiles, frame: Frame) -> None:
    area, count = frame.inner, len(tiles.images)
    height, width, _ = tiles.images[0].shape

    def zoom_with(columns: int) -> float:
        rows = tiles.rows or math.ceil(count / columns)
        return min(
            (area.width() / columns - GAP) / width,
            (area.height() / rows - LINE_HEIGHT - 2) / height,
        )

    columns = tiles.columns or max(range(1, count + 1), key=zoom_with)
    zoom, rows = zoom_with(columns), tiles.rows or math.ceil(count / columns)
    if zoom <= 0:
        return
    step_x = min(area.width() / columns, max(zoom * width + 3 * GAP, 110))
    step_y = zoom * height + LINE_HEIGHT + 2
    corner = area.center() - QPointF(step_x * columns, step_y * rows) / 2
    for index, (pixels, caption) in enumerate(zip(tiles.images, tiles.captions)):
        cell = QRectF(
            corner.x() + index % columns * step_x,
            corner.y() + index // columns * step_y,
            step_x,
            step_y,
        )
        box = QRectF(
            round(cell.center().x() - zoom * width / 2),
            round(cell.top()),
            round(zoom * width),
            round(zoom * height),
        )
        faded = bool(tiles.faded and tiles.faded[index])
        painter.setOpacity(0.45 if faded else 1)
        _picture(painter, box, pixels, frame)
        painter.setOpacity(1)
        under = QRectF(cell.left(), box.bottom(), step_x, LINE_HEIGHT)
        frame.write(painter, under, caption, Align.AlignHCenter, "faint" if faded else "ink")
        if tiles.actions and tiles.actions[index]:
            frame.hotspots.append((cell, tiles.actions[index]))


PAINTERS: dict[type, Callable[[QPainter, Any, Frame], None]] = {
    Points: paint_points,
    Line: _line,
    Bars: _bars,
    Rule: _rule,
    Arrows: _arrows,
    Labels: _labels,
    Flags: _flags,
    Heatmap: _heatmap,
    Tiles: _tiles,
}
