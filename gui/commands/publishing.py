"""The standard set of figures, as files or inside the report."""

from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPageLayout, QPageSize, QPainter, QPdfWriter, QTextDocument, QTransform

from engine.base.errors import DataError, Progress, quietly
from engine.output.report import report_html
from engine.project.project import Analysis

from ..figures.accuracy import accuracy_curve, confusion
from ..figures.components import components
from ..figures.outliers import outlier_map
from ..figures.reconstruction import reconstruction
from ..figures.scores import associations, score_maps, scores
from ..figures.scree import scree
from ..figures.titles import retitled
from ..figures.variables import biplot, correlation_circle, sorted_loadings
from ..plotting.export import PAGE_WIDE, Page, encoded, lay_out, paint_page
from ..plotting.marks import Figure
from ..plotting.theme import figure_font

Builder = Callable[[Analysis, Progress], Figure]
# Named as their panels are, which is how a user's own titles find them.
STANDARD: dict[str, Builder] = {
    "Scree": scree,
    "Scores": scores,
    "Components": components,
    "Reconstruction": reconstruction,
    "Score maps": score_maps,
    "Sorted loadings": sorted_loadings,
    "Biplot": biplot,
    "Correlation circle": correlation_circle,
    "What each component follows": associations,
    "Outliers": outlier_map,
}
ACCURACY: dict[str, Builder] = {"Accuracy": accuracy_curve, "Confusion": confusion}
NOT_FOR_IMAGES = ("Sorted loadings", "Biplot", "Correlation circle")
IN_REPORT = replace(PAGE_WIDE, dpi=220)
DOTS_AN_INCH = 96  # which is what the sizes in HTML assume


def standard_figures(
    analysis: Analysis, with_accuracy: bool, progress: Progress
) -> dict[str, Figure]:
    """Those that apply to these data."""
    figures = {}
    for name, build in (STANDARD | ACCURACY if with_accuracy else STANDARD).items():
        if analysis.dataset.image_shape and name in NOT_FOR_IMAGES:
            continue
        try:
            figures[name] = retitled(build(analysis, progress), name, analysis.view)
        except DataError:
            continue
    return figures


def report_pages(figures: dict[str, Figure]) -> dict[str, Page]:
    return {
        f"{name}. {figure.caption}".strip(): lay_out(figure, IN_REPORT)
        for name, figure in figures.items()
    }


def html_report(analysis: Analysis, pages: dict[str, Page], progress: Progress) -> bytes:
    pictures: dict[str, bytes] = {}
    for caption, page in pages.items():
        progress("Drawing the figures", len(pictures) / len(pages))
        pictures[caption] = encoded(page, "png")
    return report_html(analysis, pictures, progress).encode()


def pdf_report(analysis: Analysis, pages: dict[str, Page], progress: Progress) -> bytes:
    """The report's text, and then its figures as vectors, two to a page."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(25, 20, 25, 20), QPageLayout.Unit.Millimeter)
    writer.setResolution(DOTS_AN_INCH)
    writer.setCreator("Screeline")
    document, size = QTextDocument(), QSizeF(writer.width(), writer.height())
    document.setDefaultFont(figure_font(13))
    document.setUseDesignMetrics(True)
    document.setPageSize(size)
    document.setHtml(report_html(analysis, {}, progress))
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for number in range(document.pageCount()):
            if number:
                writer.newPage()
                painter.translate(0, -size.height())
            document.drawContents(painter, QRectF(QPointF(0, number * size.height()), size))
        for number, (caption, page) in enumerate(pages.items()):
            progress("Drawing the figures", number / len(pages))
            if number % 2 == 0:
                writer.newPage()
            painter.setTransform(QTransform.fromTranslate(0, number % 2 * size.height() / 2))
            painter.setFont(figure_font(12))
            below = QRectF(0, page.paper.size(DOTS_AN_INCH).height() + 6, size.width(), 80)
            painter.drawText(below, Qt.TextFlag.TextWordWrap, f"Figure {number + 1}. {caption}")
            paint_page(painter, page, DOTS_AN_INCH)
    return bytes(buffer.data().data())


REPORTS = {"html": html_report, "pdf": pdf_report}


def draw_for_batch(analysis: Analysis, folder: Path, request: Namespace) -> None:
    figures = standard_figures(analysis, bool(request.accuracy or request.test), quietly)
    if form := request.figures:
        for name, figure in figures.items():
            (folder / f"{name.lower().replace(' ', '_')}.{form}").write_bytes(
                encoded(lay_out(figure, PAGE_WIDE), form)
            )
    if request.report:
        pages = report_pages(figures)
        for form, make in REPORTS.items():
            (folder / f"report.{form}").write_bytes(make(analysis, pages, quietly))
