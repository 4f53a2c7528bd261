"""How each kind of mark is painted."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPolygonF

from engine.base.colouring import LUMA, on_dark

from .frame import (
    LINE_HEIGHT,
    SMALLEST_TEXT,
    Align,
    Frame,
    image_of,
    path_through,
    text_width,
    wrapped,
)
from .marks import (
    Arrows,
    Bars,
    Curves,
    Flags,
    Heatmap,
    Line,
    Points,
    Raster,
    Rule,
    Segments,
    Text,
    Tiles,
)
from .points import paint_points
from .rasters import paint_curves, paint_raster
from .theme import SMALL_TEXT, TEXT

GAP, FLAG_LINE = 6, 13
FAR = 1e5  # pixels; Qt's rasteriser slows down and fails on coordinates far beyond the page


def _line(painter: QPainter, line: Line, frame: Frame) -> None:
    x, y = frame.across(line.x).clip(-FAR, FAR), frame.down(line.y).clip(-FAR, FAR)
    columns = int(frame.inner.width() * min(frame.density, 3))
    if len(x) > 2 * columns and not line.filled:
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
        painter.drawPath(path_through(x[piece], y[piece]))


def _segments(painter: QPainter, segments: Segments, frame: Frame) -> None:
    x, y = np.stack([segments.starts, segments.ends], axis=-1).reshape(2, -1)
    painter.setPen(frame.pen(segments.colour, segments.width))
    x, y = frame.across(x).clip(-FAR, FAR), frame.down(y).clip(-FAR, FAR)
    painter.drawLines([QLineF(*ends) for ends in np.column_stack([x, y]).reshape(-1, 4).tolist()])


def _text(painter: QPainter, text: Text, frame: Frame) -> None:
    size, bold = (SMALL_TEXT - 1, False) if text.small else (TEXT + 2 * text.left, text.left)
    width = min(text_width(text.text, size, bold) + 2, frame.outer.width())
    painter.setClipping(False)
    painter.translate(float(frame.across(text.x)), float(frame.down(text.y)))
    painter.rotate(-text.angle)
    box = QRectF(0 if text.left else -width / 2, -LINE_HEIGHT / 2, width, LINE_HEIGHT)
    frame.write(painter, box, text.text, shade=text.colour, size=size, bold=bold, shrinks=True)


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
        painter.drawPath(path_through(x.clip(-FAR, FAR), y, "all"))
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


def _grip_depth(inner: QRectF) -> float:
    """Below the running total where there is room, and always above the flags."""
    return max(min(0.3 * inner.height(), inner.height() - 85), 2)


def _rule(painter: QPainter, rule: Rule, frame: Frame) -> None:
    inner, width = frame.inner, text_width(rule.label, bold=rule.grip) + 2
    at = float(np.clip(frame.across(rule.at) if rule.upright else frame.down(rule.at), -FAR, FAR))
    painter.setPen(frame.pen(rule.colour, 1.2 if rule.grip else 0.9, rule.dashed))
    if rule.upright:
        painter.drawLine(QLineF(at, inner.top(), at, inner.bottom()))
        left = at + GAP if at + GAP + width < inner.right() else max(at - GAP - width, inner.left())
        top = inner.top() + (_grip_depth(inner) if rule.grip else 0)
        box = QRectF(left, top, width, LINE_HEIGHT)
    else:
        painter.drawLine(QLineF(inner.left(), at, inner.right(), at))
        box = QRectF(inner.right() - width, at - LINE_HEIGHT, width, LINE_HEIGHT)
    if rule.grip and not frame.for_print:
        painter.setBrush(frame.colour("paper"))
        painter.drawRoundedRect(QRectF(at - 3, box.top() - 2, 6, LINE_HEIGHT + 4), 3, 3)
    if rule.label:
        painter.fillRect(box.adjusted(0, 2, 0, -2), frame.colour("paper", 0.75))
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
                shaft.p1() + QLineF.fromPolar(7, shaft.angle() + turn).p2() for turn in (-20, 20)
            ]
            painter.setPen(Qt.PenStyle.NoPen)
            painter.drawPolygon(QPolygonF([shaft.p1(), *barbs]))


def _flags(painter: QPainter, flags: Flags, frame: Frame) -> None:
    """Stacked at the right, where the bars are low, and below the label of the cut."""
    inner = frame.inner
    shown = [flag for flag in flags.flags if inner.left() <= frame.across(flag.at) <= inner.right()]
    shown.sort(key=lambda flag: -flag.at)
    texts = [wrapped(flag.text, max(0.55 * inner.width(), 100), SMALL_TEXT - 1) for flag in shown]
    height = sum(FLAG_LINE * len(lines) + 4 for lines in texts)
    top = max(min(inner.top() + _grip_depth(inner) + 22, inner.bottom() - height), inner.top())
    for flag, lines in zip(shown, texts):
        at = float(frame.across(flag.at))
        width = max(text_width(line, SMALL_TEXT - 1) for line in lines) + 8
        left = min(max(at + 8, inner.left() + 0.45 * inner.width()), inner.right() - width - 2)
        box = QRectF(left, top, width, FLAG_LINE * len(lines) + 1)
        top, middle = box.bottom() + 3, box.center().y()
        painter.setPen(frame.pen("faint", 0.8))
        if flags.poles:
            corners = [QPointF(left, middle), QPointF(at, middle), QPointF(at, inner.bottom())]
            painter.drawPolyline(corners)
            continue
        painter.setBrush(frame.colour("paper"))
        painter.drawRect(box)
        for row, line in enumerate(lines):
            words = QRectF(left, box.top() + row * FLAG_LINE, width, FLAG_LINE)
            frame.write(painter, words, line, shade="muted", size=SMALL_TEXT - 1)
        frame.hotspots.append((box, flag.action))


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
    pixels, paper = heatmap.pixels, frame.colour("paper")
    if heatmap.texts and not frame.legend and paper.lightnessF() < 0.5:  # a mere shading
        pixels = on_dark(pixels, (paper.red(), paper.green(), paper.blue()))
    _picture(painter, QRectF(left, top, right - left, bottom - top), pixels, frame)
    width, height = (right - left) / columns, (bottom - top) / rows
    if (
        not heatmap.texts
        or height < SMALLEST_TEXT + 1
        or max(text_width(t, SMALLEST_TEXT) for row in heatmap.texts for t in row) > width
    ):
        return
    for row, texts in enumerate(heatmap.texts):
        for column, text in enumerate(texts):
            dark = pixels[row, column] @ LUMA < 140
            cell = QRectF(left + column * width, top + row * height, width, height)
            frame.write(
                painter,
                cell,
                text,
                shade="#ffffff" if dark else "#1d2430",
                size=min(SMALL_TEXT, int(height) - 1),
                shrinks=True,
            )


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
        frame.write(
            painter, under, caption, Align.AlignHCenter, "faint" if faded else "ink", shrinks=True
        )
        if tiles.actions and tiles.actions[index]:
            frame.hotspots.append((cell, tiles.actions[index]))


PAINTERS: dict[type, Callable[[QPainter, Any, Frame], None]] = {
    Points: paint_points,
    Line: _line,
    Bars: _bars,
    Rule: _rule,
    Arrows: _arrows,
    Segments: _segments,
    Text: _text,
    Flags: _flags,
    Heatmap: _heatmap,
    Tiles: _tiles,
    Raster: paint_raster,
    Curves: paint_curves,
}
