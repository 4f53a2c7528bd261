"""Painting points: markers while they can be told apart, and one image when there are more."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPen, QPolygonF

from .frame import Frame, stencil
from .marks import FILLED_SHAPES, NEW_SAMPLE, UNKNOWN, Points

MOST_MARKERS, MOST_PRINTED_MARKERS = 2500, 10_000
FADED = 0.16
COLOUR_BITS = 12


def paint_points(painter: QPainter, points: Points, frame: Frame) -> None:
    chosen, most = (
        frame.chosen(points.of, points.ids),
        MOST_PRINTED_MARKERS if frame.for_print else MOST_MARKERS,
    )
    if points.size == 0:
        if chosen is not None:
            paint_points(
                painter, Points(points.x[chosen], points.y[chosen], points.palette, size=5), frame
            )
        return
    # A look at some of the points tells whether most of them are out of view.
    stride = len(points.x) // 5000 + 1
    count = int(frame.within(points.x[::stride], points.y[::stride]).sum()) * stride
    if count > most and not points.outlined:
        painter.drawImage(frame.inner, _cloud(points, chosen, frame, count))
        return
    shown = np.flatnonzero(frame.within(points.x, points.y))
    order = (_lots(len(points.x)) if points.depth is None else points.depth)[shown] + (
        0 if chosen is None else chosen[shown] * 2.0**32
    )
    shown = shown[np.argsort(order)][-2 * most :]
    size = points.size or float(np.interp(np.log10(count + 1), (2, 3, 3.7), (6.5, 4.6, 3.2)))
    size *= points.enlarged
    colours = np.zeros(len(shown), int) if points.colours is None else points.colours[shown]
    shapes = np.broadcast_to(points.shapes, points.x.shape)[shown]
    states = (
        np.full(len(shown), 2 * points.outlined)
        if chosen is None
        else np.where(chosen[shown], 2, 1)
    )
    shades = [frame.theme.get(name, name) for name in points.palette]
    rims = (frame.theme["paper"] if size > 4.5 else "", "", frame.theme["ink"])
    places = zip(frame.across(points.x[shown]).tolist(), frame.down(points.y[shown]).tolist())
    for (x, y), colour, shape, state in zip(
        places, colours.tolist(), shapes.tolist(), states.tolist()
    ):
        look = (shape, size, shades[colour], rims[state], (points.opacity, FADED, 1)[state])
        if frame.for_print:
            paint_marker(painter, QPointF(x, y), *look)
        else:
            painter.drawImage(QPointF(x - size, y - size), _sprite(*look, frame.density))


def paint_marker(
    painter: QPainter,
    at: QPointF,
    shape: int,
    size: float,
    shade: str,
    rim: str = "",
    opacity: float = 1,
) -> None:
    fill = QColor(shade)
    fill.setAlphaF(opacity)
    if shape == UNKNOWN or len(FILLED_SHAPES) <= shape < NEW_SAMPLE:
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(QPen(fill, size / 5.5))
        size *= 0.85
    else:
        painter.setBrush(fill)
        painter.setPen(
            QPen(QColor(rim), 0.9 if opacity == 1 else 0.5) if rim else Qt.PenStyle.NoPen
        )
    shape = shape % len(FILLED_SHAPES) if shape < NEW_SAMPLE else shape
    if shape == UNKNOWN:
        for arm in (QPointF(size, size) / 2, QPointF(size, -size) / 2):
            painter.drawLine(at - arm, at + arm)
    elif shape:
        painter.drawPath(_outline(shape, size).translated(at))
    else:
        painter.drawEllipse(at, size / 2, size / 2)


@lru_cache(64)
def _outline(shape: int, size: float) -> QPainterPath:
    """Regular figures of about the circle's area."""
    corners, turn, reach = {
        1: (3, 0, 0.72),
        2: (4, 45, 0.63),
        3: (4, 0, 0.66),
        4: (3, 60, 0.72),
        NEW_SAMPLE: (10, 0, 0.85),
    }[shape]
    angles = np.radians(turn + 360 * np.arange(corners) / corners)
    radii = size * reach * np.where((np.arange(corners) % 2 == 1) & (shape == NEW_SAMPLE), 0.45, 1)
    path = QPainterPath()
    path.addPolygon(
        QPolygonF([QPointF(x, y) for x, y in zip(radii * np.sin(angles), -radii * np.cos(angles))])
    )
    path.closeSubpath()
    return path


@lru_cache(1024)
def _sprite(
    shape: int, size: float, shade: str, rim: str, opacity: float, density: float
) -> QImage:
    side = int(2 * size * density) + 1
    image = QImage(side, side, QImage.Format.Format_ARGB32_Premultiplied)
    image.setDevicePixelRatio(density)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        paint_marker(painter, QPointF(size, size), shape, size, shade, rim, opacity)
    return image


@lru_cache(4)
def _lots(count: int) -> np.ndarray:
    """A fixed random rank for each point. The highest lies on top, so no class is buried."""
    ranks = np.random.default_rng(0).integers(1, 2 ** (31 - COLOUR_BITS), count, np.uint32)
    return ranks << COLOUR_BITS


def _cloud(points: Points, chosen: np.ndarray | None, frame: Frame, count: int) -> QImage:
    """Each pixel takes the highest-ranking point that covers it."""
    width, height = (max(round(side * frame.density), 1) for side in frame.inner.size().toTuple())
    (left, right), (bottom, top) = frame.x_span, frame.y_span
    ranks, cells = _lots(len(points.x)), np.zeros((height + 2) * (width + 2), np.uint32)
    for start in range(0, len(ranks), 2**15):  # pieces that stay in the cache
        part = slice(start, start + 2**15)
        # Points out of view are gathered in a border, which is then cut off.
        x = (
            ((points.x[part] - left) * (width / (right - left)) + 1)
            .clip(0, width + 1)
            .astype(np.int32)
        )
        y = (
            ((points.y[part] - top) * (height / (bottom - top)) + 1)
            .clip(0, height + 1)
            .astype(np.int32)
        )
        keys = (
            ranks[part]
            if points.colours is None
            else ranks[part] | points.colours[part].astype(np.uint32)
        )
        if chosen is not None:
            keys = keys | chosen[part].astype(np.uint32) << 31
        np.maximum.at(cells, (y * (width + 2) + x).astype(np.intp), keys)
    cells = cells.reshape(height + 2, width + 2)[1:-1, 1:-1]
    crowding = count / (frame.inner.width() * frame.inner.height())
    radius = float(np.interp(np.log10(crowding), (-1.7, -0.5, 0.6), (2, 1.3, 0.9)))
    radius *= frame.density * points.enlarged
    # One table holds every look: by colour, by whether it is a dot's soft rim, and by selection.
    shades = np.array([frame.colour(name).rgb() & 0xFFFFFF for name in points.palette], np.uint32)
    alphas = np.array([225, 110] if chosen is None else [38, 18, 255, 140], np.uint32)
    core, looks = _spread(cells, radius - 0.5), (alphas[:, None] << 24 | shades).ravel()
    rim, pixels = core == 0, _spread(cells, radius + 0.2)
    covered = np.flatnonzero(pixels)
    rim = rim.take(covered)
    keys = np.where(rim, pixels.take(covered), core.take(covered))
    look = (keys >> 31 << 1 | rim) * np.uint32(len(shades)) + (keys & (2**COLOUR_BITS - 1))
    pixels.ravel()[covered] = looks.take(look)
    return QImage(pixels.data, width, height, QImage.Format.Format_ARGB32).copy()


def _spread(cells: np.ndarray, radius: float) -> np.ndarray:
    """The maximum over a disc, as runs along each of its rows."""
    result, run, reach = cells.copy(), cells.copy(), 0
    for rise in range(int(radius), -1, -1):
        while (reach + 1) ** 2 + rise**2 <= radius**2:
            reach += 1
            np.maximum(run[:, reach:], cells[:, :-reach], out=run[:, reach:])
            np.maximum(run[:, :-reach], cells[:, reach:], out=run[:, :-reach])
        np.maximum(result[rise:], run[: max(len(run) - rise, 0)], out=result[rise:])
        if rise:
            np.maximum(result[:-rise], run[rise:], out=result[:-rise])
    return result


def nearest_point(points: Points, frame: Frame, at: QPointF, reach: float = 9) -> int | None:
    close = np.flatnonzero(np.abs(frame.across(points.x) - at.x()) < reach)
    distances = np.hypot(
        frame.across(points.x[close]) - at.x(), frame.down(points.y[close]) - at.y()
    )
    return int(close[distances.argmin()]) if len(close) and distances.min() < reach else None


def enclosed(x: np.ndarray, y: np.ndarray, outline: QPolygonF, area: QRectF) -> np.ndarray:
    """Which places on the page lie inside an outline. Filling it once beats testing each edge."""
    width, height = int(area.right()) + 3, int(area.bottom()) + 3
    filled = stencil((height, width), outline, area)
    return filled[y.clip(-1, height - 1).astype(int), x.clip(-1, width - 1).astype(int)]
