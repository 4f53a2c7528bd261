"""The standard set of figures, as files or inside the report."""

from dataclasses import replace
from pathlib import Path

from engine.base.errors import DataError, Progress, quietly
from engine.output.report import report_html
from engine.project.project import Analysis

from ..figures.catalogue import FIGURES
from ..figures.scene import Glance, Scene
from ..plotting.export import PAGE_WIDE, Page, encoded, lay_out, paper_for
from ..plotting.marks import Figure
from ..plotting.printing import printed

IN_REPORT = replace(PAGE_WIDE, dpi=220)


def standard_figures(
    analysis: Analysis, with_accuracy: bool, progress: Progress
) -> dict[str, Figure]:
    """By id. One that cannot be drawn has no charts, and the reason as its caption."""
    figures = {}
    scene = Scene.around(analysis, Glance(ruled=analysis.result.remember.knows("parallel")))
    for kind in FIGURES.values():
        wanted = with_accuracy if kind.on_request else kind.applies(analysis)
        if wanted and kind.published(analysis):
            try:
                figures[kind.id] = kind.draw(scene, progress)
            except DataError as error:
                figures[kind.id] = Figure([], f"The figure “{kind.title}” was not drawn. {error}")
    return figures


def report_pages(figures: dict[str, Figure]) -> dict[str, Page]:
    """By caption."""
    return {
        _caption(name, figure): lay_out(figure, paper_for(figure, IN_REPORT))
        for name, figure in figures.items()
    }


def _caption(name: str, figure: Figure) -> str:
    if not figure.charts:
        return figure.caption
    return FIGURES[name].legend(figure)


def _undrawn(pages: dict[str, Page]) -> list[str]:
    return [caption for caption, page in pages.items() if not page.charts]


def html_report(analysis: Analysis, pages: dict[str, Page], progress: Progress) -> bytes:
    pictures: dict[str, bytes] = {}
    for caption, page in pages.items():
        progress("Drawing the figures", len(pictures) / len(pages))
        if page.charts:
            pictures[caption] = encoded(page, "png")
    return report_html(analysis, pictures, progress, _undrawn(pages)).encode()


def pdf_report(analysis: Analysis, pages: dict[str, Page], progress: Progress) -> bytes:
    html = report_html(analysis, {}, progress, _undrawn(pages), on_paper=True)
    return printed(
        html, {caption: page for caption, page in pages.items() if page.charts}, progress
    )


REPORTS = {"html": html_report, "pdf": pdf_report}


def draw_for_batch(
    analysis: Analysis,
    folder: Path,
    figures: str | None,
    report: bool,
    with_accuracy: bool,
) -> list[str]:
    """`figures` is a file format. Returns a warning for each figure that could not be drawn."""
    built = standard_figures(analysis, with_accuracy, quietly)
    for name, figure in built.items():
        if figures and figure.charts:
            drawing = encoded(lay_out(figure, paper_for(figure, PAGE_WIDE)), figures)
            (folder / f"{name}.{figures}").write_bytes(drawing)
    if report:
        pages = report_pages(built)
        for form, make in REPORTS.items():
            (folder / f"report.{form}").write_bytes(make(analysis, pages, quietly))
    return [figure.caption for figure in built.values() if not figure.charts]
