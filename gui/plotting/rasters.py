"""Painting maps, photographs and bundles of curves, and finding the samples in them.

pyqtgraph's `ImageItem` lives only in a scene, and these also have to go into exported files.
"""

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPolygonF, QTransform

from engine.base.density import Window, density

from .frame import Frame, image_of, path_through, stencil
from .marks import Curves, Raster

MOST_RINGED = 12  # so few selected pixels get a ring each, and the map is not veiled
VEIL = np.array([(24, 28, 36, 175), (0, 0, 0, 0)], np.uint8)  # over the others, and the selected
FINEST = 2  # pixels of a raster that are averaged into one of the device, each way
CURVE_WIDTH, REACH = 0.9, 5


def window_of(frame: Frame) -> Window:
    width, height = (max(round(side * frame.density), 1) for side in frame.inner.size().toTuple())
    return Window(frame.x_span, (frame.y_span[1], frame.y_span[0]), width, height)


def _to_page(raster: Raster, frame: Frame) -> QTransform:
    """From columns and rows."""
    (left, right), (top, bottom) = frame.across(raster.x), frame.down(raster.y)
    rows, columns = raster.pixels.shape[:2]
    return QTransform((right - left) / columns, 0, 0, (bottom - top) / rows, left, top)


def paint_raster(painter: QPainter, raster: Raster, frame: Frame) -> None:
    """Only the part in view is touched, and of a very large one only every so many pixels."""
    to_page, (rows, columns, _) = _to_page(raster, frame), raster.pixels.shape
    box = to_page.mapRect(QRectF(0, 0, columns, rows)).intersected(frame.inner)
    size = (box.size() * frame.density).toSize()
    if size.isEmpty():
        return
    finer = FINEST if min(abs(to_page.m11()), abs(to_page.m22())) * frame.density < 0.9 else 1

    def lines(start: float, length: float, count: int, scale: float, last: int) -> np.ndarray:
        places = start + (np.arange(finer * count) + 0.5) * (length / (finer * count))
        return (places / scale).astype(int).clip(0, last - 1)

    down = lines(box.top() - to_page.dy(), box.height(), size.height(), to_page.m22(), rows)
    across = lines(box.left() - to_page.dx(), box.width(), size.width(), to_page.m11(), columns)

    def draw(pixels: np.ndarray) -> None:
        smooth = Qt.TransformationMode.SmoothTransformation
        painter.drawImage(box, image_of(pixels).scaled(size, mode=smooth))

    draw(raster.pixels[down].take(across, axis=1))
    mask = frame.selection.get("samples")
    if raster.ids is None or mask is None or not (count := np.count_nonzero(mask)):
        return
    chosen = np.append(mask, False)  # which is what -1 finds
    if count > MOST_RINGED:
        draw(VEIL.take(chosen.take(raster.ids[down].take(across, axis=1)), axis=0))
        return
    painter.setBrush(Qt.BrushStyle.NoBrush)
    radius = max(0.75 * min(abs(to_page.m11()), abs(to_page.m22())), 5)
    for row, column in np.argwhere(chosen.take(raster.ids)).tolist():
        for shade, width in (("#ffffff", 3.2), ("#000000", 1.3)):
            painter.setPen(frame.pen(shade, width))
            painter.drawEllipse(to_page.map(QPointF(column + 0.5, row + 0.5)), radius, radius)


def paint_curves(painter: QPainter, curves: Curves, frame: Frame) -> None:
    painter.setOpacity(curves.opacity)
    if curves.picture and frame.for_print:
        thickness = max(round(0.6 * frame.density), 1)
        pixels = density(curves.x, curves.values, curves.colours, window_of(frame), thickness)
        painter.drawImage(frame.inner, image_of(pixels))
    elif curves.picture:
        paint_raster(painter, curves.picture, frame)
    else:
        x = frame.across(curves.x)
        for values, colour in zip(curves.values, curves.colours.tolist()):
            # Qt strokes a line quickly only if it is thinner than a pixel.
            width = CURVE_WIDTH if frame.for_print else 0.99 / frame.density
            painter.setPen(frame.pen(QColor(*colour).name(), width))
            painter.drawPath(path_through(x, frame.down(values)))


def sample_at(mark: object, frame: Frame, at: QPointF) -> int | None:
    """The dataset's row whose pixel or curve lies at this place on the page."""
    if isinstance(mark, Raster) and mark.ids is not None:
        column, row = _to_page(mark, frame).inverted()[0].map(at).toTuple()
        if 0 <= row < mark.ids.shape[0] and 0 <= column < mark.ids.shape[1]:
            return found if (found := int(mark.ids[int(row), int(column)])) >= 0 else None
    if isinstance(mark, Curves):
        x = frame.across(mark.x)
        near = np.flatnonzero(np.diff(x < at.x()))[:1]  # the point before the place
        for first in near.tolist():
            share = (at.x() - x[first]) / (x[first + 1] - x[first])
            heights = frame.down(mark.values[:, first : first + 2] @ [1 - share, share])
            distances = np.nan_to_num(np.abs(heights - at.y()), nan=np.inf)
            if distances.min() < REACH:
                return int(mark.ids[distances.argmin()])
    return None


def samples_within(raster: Raster, frame: Frame, outline: QPolygonF) -> np.ndarray:
    """The rows whose pixels have their middle inside an outline on the page."""
    assert raster.ids is not None
    from_page = _to_page(raster, frame).inverted()[0]
    in_view = QRectF(from_page.mapRect(frame.inner).toAlignedRect())
    filled = stencil(raster.ids.shape, from_page.map(outline), in_view)
    return raster.ids[filled & (raster.ids >= 0)]
