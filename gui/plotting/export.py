"""A figure as a file of a given size. It is laid out on the GUI thread and painted on any."""

import io
import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSize, QSizeF
from PySide6.QtGui import QImage, QPageSize, QPainter, QPdfWriter
from PySide6.QtSvg import QSvgGenerator

from engine.base.errors import DataError
from engine.base.mark import MARK, marked

from .frame import Frame, plain
from .marks import Chart, Figure
from .painting import paint_chart
from .rulers import Strokes, paint_axis
from .theme import LIGHT, SMALL_TEXT, TEXT

if TYPE_CHECKING:
    from .canvas import Canvas

FORMATS = {"pdf": "PDF (vector)", "svg": "SVG (vector)", "png": "PNG", "tiff": "TIFF"}
MOST_PIXELS = 120e6
MOST_EMBEDDED_PIXELS = 1.5e6  # Qt packs an image into a PDF or SVG without letting the window run
MARGIN, TITLE_HEIGHT = 5, 22


@dataclass(frozen=True)
class Paper:
    width: float  # millimetres
    height: float
    dpi: int = 300
    points: float = 7.5  # the size of the smallest text

    @property
    def units_an_inch(self) -> float:
        """Of the units that figures are laid out in, which are the screen's pixels."""
        return 72 * SMALL_TEXT / self.points

    def size(self, an_inch: float) -> QSizeF:
        return QSizeF(self.width, self.height) * (an_inch / 25.4)


PRESETS = {
    "One column (85 mm)": Paper(85, 68, 600, 7),
    "Two columns (175 mm)": Paper(175, 110, 600, 8),
    "Slide (16:9)": Paper(300, 169, 200, 16),
}
PAGE_WIDE = Paper(160, 100, 300, 8.5)


PART_POINTS = 7  # of the text in parts, which are about a journal's column wide
TALLEST, PART_SHAPE = 230, 0.78  # millimetres; the height of a part over its width


def paper_for(figure: Figure, paper: Paper) -> Paper:
    """On an upright page, a figure of several parts gets the height that its rows need."""
    if not figure.parts or paper.width > TALLEST:
        return paper
    rows = math.ceil(len(figure.parts) / figure.columns)
    return replace(
        paper,
        points=PART_POINTS,
        height=round(min(rows * PART_SHAPE * paper.width / figure.columns, TALLEST)),
    )


class Placed(NamedTuple):
    corner: QPointF
    chart: Chart
    frame: Frame
    axes: list[Strokes]


class Page(NamedTuple):
    paper: Paper
    title: str
    charts: list[Placed]


@cache
def _drawing_board() -> "Canvas":
    from .canvas import Canvas  # it loads pyqtgraph

    return Canvas()


def lay_out(figure: Figure, paper: Paper, on_screen: "Canvas | None" = None) -> Page:
    """Always on white. The zoom and the selection are those of `on_screen`."""
    board, size = _drawing_board(), paper.size(paper.units_an_inch)
    area = QRectF(QPointF(), size).adjusted(
        MARGIN, MARGIN + TITLE_HEIGHT * bool(figure.title), -MARGIN, -MARGIN
    )
    board.show_figure(figure, LIGHT, area)
    selection: Mapping[str, np.ndarray] = {}
    for plot, seen in zip(board.shown, on_screen.shown if on_screen else ()):
        selection = seen.selection
        if seen.moved:
            plot.box.setRange(seen.box.viewRect(), padding=0)
    charts = [
        Placed(
            plot.pos(),
            plot.chart,
            replace(
                plot.frame(paper.dpi / paper.units_an_inch, for_print=True), selection=selection
            ),
            plot.axes(),
        )
        for plot in board.shown
    ]
    board.show_figure(Figure([]), LIGHT)
    return Page(paper, figure.title, charts)


def paint_page(painter: QPainter, page: Page, dots_an_inch: float) -> None:
    vector = not isinstance(painter.device(), QImage)
    whole = QRectF(QPointF(), page.paper.size(page.paper.units_an_inch))
    painter.scale(*[dots_an_inch / page.paper.units_an_inch] * 2)
    painter.fillRect(whole, "white")
    for corner, chart, frame, axes in page.charts:
        painter.save()
        painter.translate(corner)
        finest = (MOST_EMBEDDED_PIXELS / (frame.inner.width() * frame.inner.height())) ** 0.5
        density = min(frame.density, finest) if vector else frame.density
        paint_chart(
            painter, chart, replace(frame, density=density, hotspots=[], taken=[], labels=[])
        )
        for strokes in axes:
            paint_axis(painter, strokes, LIGHT)
        painter.restore()
    box = QRectF(MARGIN, MARGIN, whole.width() - 2 * MARGIN, TITLE_HEIGHT - 4)
    page.charts[0].frame.write(painter, box, page.title, size=TEXT + 1, bold=True)


def as_image(page: Page) -> QImage:
    dpi, size = page.paper.dpi, page.paper.size(page.paper.dpi).toSize()
    image = QImage(size, QImage.Format.Format_RGBX8888)
    image.fill("white")
    with QPainter(image) as painter:
        paint_page(painter, page, dpi)
    image.setDotsPerMeterX(round(dpi / 0.0254))
    image.setDotsPerMeterY(round(dpi / 0.0254))
    return image


def encoded(page: Page, form: str) -> bytes:
    paper, size = page.paper, page.paper.size(page.paper.dpi)
    if size.width() * size.height() > MOST_PIXELS:
        raise DataError(
            f"That is over {MOST_PIXELS / 1e6:.0f} million pixels. Lower the size or the dpi."
        )
    if form in ("png", "tiff"):
        from PIL import Image  # unlike Qt's encoders, it lets the window run meanwhile

        image, file = as_image(page), io.BytesIO()
        pixels = Image.frombuffer("RGBX", (image.width(), image.height()), image.constBits())  # type: ignore[arg-type]
        packing = {"compression": "tiff_lzw"} if form == "tiff" else {"compress_level": 3}
        pixels.convert("RGB").save(
            file, form, dpi=(paper.dpi, paper.dpi), **packing, **marked(form)
        )
        return file.getvalue()
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    device: QPdfWriter | QSvgGenerator
    if form == "pdf":
        device = QPdfWriter(buffer)
        exact = QPageSize.SizeMatchPolicy.ExactMatch
        device.setPageSize(
            QPageSize(QSizeF(paper.width, paper.height), QPageSize.Unit.Millimeter, "", exact)
        )
        device.setPageMargins(QMarginsF())
        device.setCreator("Screeline")
    else:
        device = QSvgGenerator(QSvgGenerator.SvgVersion.Svg11)  # version 1.1 has clipping
        device.setOutputDevice(buffer)
        device.setSize(QSize(round(paper.width * 10), round(paper.height * 10)))
        device.setViewBox(QRectF(0, 0, paper.width * 10, paper.height * 10))
        device.setDescription(MARK)
    device.setTitle(plain(page.title) or "Figure")
    device.setResolution(254)  # ten dots a millimetre
    with QPainter(device) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        paint_page(painter, page, 254)
    return bytes(buffer.data().data())
