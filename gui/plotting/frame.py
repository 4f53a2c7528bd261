"""Where a chart lies on its page, and all else that painting it needs."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
from PySide6.QtCore import QLineF, QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QFontMetricsF, QImage, QPainter, QPainterPath, QPen, QPolygonF

from .marks import Numbers, among
from .theme import SMALL_TEXT, TEXT, Theme, colour, figure_font

Align = Qt.AlignmentFlag
UNPRINTABLE = re.compile("[\x00-\x20\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]+")
LINE_HEIGHT, SMALLEST_TEXT = 16, 9
DASHES = (Qt.PenStyle.SolidLine, Qt.PenStyle.DashLine, Qt.PenStyle.DotLine, Qt.PenStyle.DashDotLine)


class PlacedLabel(NamedTuple):
    text: str
    box: QRectF
    anchor: QPointF
    leader: QLineF | None
    thing: tuple[str, int] | None  # the sample or variable that it names
    lines: list[str]
    size: int
    colour: str


@dataclass
class Frame:
    outer: QRectF
    inner: QRectF  # the plotting area
    x_span: tuple[float, float]  # at the left and right edges
    y_span: tuple[float, float]  # at the bottom and top
    theme: Theme
    selection: Mapping[str, np.ndarray]  # a mask for "samples" and one for "variables"
    density: float = 1  # device pixels in one of ours
    for_print: bool = False
    legend: Any = None  # its layout
    carried: list[PlacedLabel] | None = None  # placed before; they only follow their marks
    hotspots: list[tuple[QRectF, Any]] = field(default_factory=list)  # filled while painting
    taken: list[QRectF] = field(default_factory=list)  # by text that labels must keep off
    labels: list[PlacedLabel] = field(default_factory=list)

    def across(self, x: Numbers | float) -> np.ndarray:
        left, right = self.x_span
        return (np.asarray(x, float) - left) * (
            self.inner.width() / (right - left)
        ) + self.inner.left()

    def down(self, y: Numbers | float) -> np.ndarray:
        bottom, top = self.y_span
        return (np.asarray(y, float) - top) * (
            self.inner.height() / (bottom - top)
        ) + self.inner.top()

    def within(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        (left, right), (low, high) = sorted(self.x_span), sorted(self.y_span)
        return (x >= left) & (x <= right) & (y >= low) & (y <= high)

    def colour(self, name: str, opacity: float = 1) -> QColor:
        return colour(self.theme, name, opacity)

    def pen(self, name: str, width: float = 1, dashed: int = 0) -> QPen:
        style = DASHES[dashed % len(DASHES)]
        return QPen(
            self.colour(name), width, style, Qt.PenCapStyle.FlatCap, Qt.PenJoinStyle.RoundJoin
        )

    def chosen(self, of: str, ids: np.ndarray | None) -> np.ndarray | None:
        """Which of these are selected; None while nothing of their kind is."""
        mask = self.selection.get(of)
        return among(mask, ids) if mask is not None and ids is not None and mask.any() else None

    def write(
        self,
        painter: QPainter,
        box: QRectF,
        text: str,
        align: Align = Align.AlignHCenter,
        shade: str = "ink",
        size: int = SMALL_TEXT,
        bold: bool = False,
        shrinks: bool = False,
    ) -> None:
        """One line of plain text. To fit, it gets smaller if it `shrinks`, and then shorter."""
        while shrinks and size > SMALLEST_TEXT and text_width(text, size, bold) > box.width() + 1:
            size -= 1
        font = figure_font(size, bold)
        metrics = QFontMetricsF(font)
        text = shortened(text, box.width(), metrics)
        spare = box.width() - metrics.horizontalAdvance(text)
        left = box.left() + {Align.AlignLeft: 0, Align.AlignRight: spare}.get(align, spare / 2)
        painter.setFont(font)
        painter.setPen(self.colour(shade))
        painter.drawText(QPointF(left, box.center().y() + 0.36 * size), text)

    @staticmethod
    def centred(text: str, middle: float, start: float, end: float, bold: bool = False) -> QRectF:
        """A line for a title: round the middle, as far as the two ends allow."""
        width = min(text_width(text, TEXT, bold) + 2, end - start)
        return QRectF(max(min(middle - width / 2, end - width), start), 0, width, LINE_HEIGHT)

    def write_over(self, painter: QPainter, top: float, text: str, bold: bool = False) -> None:
        """A title above or below the plotting area."""
        outer = self.outer
        box = self.centred(text, self.inner.center().x(), outer.left(), outer.right(), bold)
        self.write(painter, box.translated(0, top), text, size=TEXT, bold=bold, shrinks=True)


def plain(text: str) -> str:
    """On one line, and without the characters that XML, and so SVG, cannot hold."""
    return UNPRINTABLE.sub(" ", text[:300]).strip()


def shortened(text: str, width: float, metrics: QFontMetricsF | None = None) -> str:
    metrics = metrics or QFontMetricsF(figure_font())
    return metrics.elidedText(plain(text), Qt.TextElideMode.ElideMiddle, width + 1)


@lru_cache(4096)
def text_width(text: str, size: int = SMALL_TEXT, bold: bool = False) -> float:
    return QFontMetricsF(figure_font(size, bold)).horizontalAdvance(plain(text))


def wrapped(text: str, width: float, size: int = SMALL_TEXT) -> list[str]:
    """Whole, in lines that break between words where they can."""
    lines = [""]
    for word in re.findall(r"[^ _/-]{1,24}[ _/-]?|.", plain(text)):
        if lines[-1] and text_width(lines[-1] + word.rstrip(), size) > width:
            lines.append("")
        lines[-1] += word
    return [line.strip() for line in lines]


def path_through(x: np.ndarray, y: np.ndarray, connect: str = "finite") -> QPainterPath:
    from pyqtgraph import arrayToQPath  # slow to import, and the start page needs none of it

    return arrayToQPath(x, y, connect=connect)


def image_of(pixels: np.ndarray) -> QImage:
    """From height × width × 3 bytes, or 4 with opacity."""
    pixels = np.ascontiguousarray(pixels)
    height, width, depth = pixels.shape
    form = QImage.Format.Format_RGBA8888 if depth == 4 else QImage.Format.Format_RGB888
    return QImage(pixels.data, width, height, depth * width, form).copy()


def stencil(shape: tuple[int, ...], outline: QPolygonF, area: QRectF) -> np.ndarray:
    """Which pixels lie inside both the outline and the area."""
    height, width = shape
    image = QImage(width, height, QImage.Format.Format_Grayscale8)
    image.fill(0)
    with QPainter(image) as painter:
        painter.setClipRect(area)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(Qt.GlobalColor.white)
        painter.drawPolygon(outline, Qt.FillRule.WindingFill)
    return np.frombuffer(image.constBits(), np.uint8).reshape(height, -1)[:, :width] > 0
