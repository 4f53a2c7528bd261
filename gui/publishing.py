"""The standard set of figures, as files or inside the report."""

from argparse import Namespace
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QPageLayout, QPageSize, QPainter, QPdfWriter, QTextDocument

from engine.errors import DataError, Progress, quietly
from engine.output.report import report_html
from engine.project import Analysis

from .figures.accuracy import accuracy_curve, confusion
from .figures.components import components
from .figures.outliers import outlier_map
from .figures.reconstruction import reconstruction
from .figures.scores import associations, score_maps, scores
from .figures.scree import scree
from .figures.titles import retitled
from .figures.variables import biplot, correlation_circle, sorted_loadings
from .plotting.export import PAGE_WIDE, Page, encoded, lay_out
from .plotting.marks import Figure
from .plotting.theme import figure_font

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


def report(analysis: Analysis, pages: dict[str, Page], progress: Progress) -> str:
    pictures: dict[str, bytes] = {}
    for caption, page in pages.items():
        progress("Drawing the figures", len(pictures) / len(pages))
        pictures[caption] = encoded(page, "png")
    return report_html(analysis, pictures, progress)


def as_pdf(html: str, progress: Progress) -> bytes:
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(20, 18, 20, 18), QPageLayout.Unit.Millimeter)
    writer.setResolution(96)
    writer.setCreator("Screeline")
    document, size = QTextDocument(), QSizeF(writer.width(), writer.height())
    document.setDefaultFont(figure_font(13))
    document.setUseDesignMetrics(True)
    document.setPageSize(size)
    document.setHtml(html)
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for page in range(count := document.pageCount()):
            progress("Writing the PDF", page / count)
            if page:
                writer.newPage()
                painter.translate(0, -size.height())
            document.drawContents(painter, QRectF(QPointF(0, page * size.height()), size))
    return bytes(buffer.data().data())


def draw_for_batch(analysis: Analysis, folder: Path, request: Namespace) -> None:
    figures = standard_figures(analysis, bool(request.accuracy or request.test), quietly)
    if form := request.figures:
        for name, figure in figures.items():
            (folder / f"{name.lower().replace(' ', '_')}.{form}").write_bytes(
                encoded(lay_out(figure, PAGE_WIDE), form)
            )
    if request.report:
        html = report(analysis, report_pages(figures), quietly)
        (folder / "report.html").write_text(html, encoding="utf-8")
        (folder / "report.pdf").write_bytes(as_pdf(html, quietly))
