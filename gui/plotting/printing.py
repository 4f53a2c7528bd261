"""The report on A4 pages: its text, and then its figures as vectors."""

from PySide6.QtCore import QBuffer, QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import (
    QPageLayout,
    QPageSize,
    QPainter,
    QPdfWriter,
    QTextBlock,
    QTextCursor,
    QTextDocument,
    QTextFormat,
    QTransform,
)

from engine.base.errors import Progress

from .export import Page, paint_page
from .theme import figure_font

DOTS_AN_INCH = 96  # which is what the sizes in HTML assume
UNDER_A_FIGURE, BETWEEN_FIGURES = 6, 18


def paginated(html: str, size: QSizeF) -> QTextDocument:
    """No table is split between pages, and no heading is parted from what follows it."""
    document = QTextDocument()
    document.setDefaultFont(figure_font(13))
    document.setUseDesignMetrics(True)
    document.setDocumentMargin(0)
    document.setPageSize(size)
    document.setHtml(html)
    layout, before = document.documentLayout(), QTextFormat.PageBreakFlag.PageBreak_AlwaysBefore

    def page_of(block: QTextBlock) -> int:
        return int(layout.blockBoundingRect(block).top() // size.height())

    block = document.begin()
    while block.isValid():
        following = block.next()
        table = QTextCursor(following).currentTable() if following.isValid() else None
        if (
            table and not QTextCursor(block).currentTable()
        ):  # a heading, or a gap, leads every table
            following = table.lastCursorPosition().block()
        elif not block.blockFormat().headingLevel():
            following = block
        if following.isValid() and page_of(following) != page_of(block):
            style = block.blockFormat()
            style.setPageBreakPolicy(before)
            QTextCursor(block).setBlockFormat(style)
        block = block.next()
    return document


def printed(html: str, figures: dict[str, Page], progress: Progress) -> bytes:
    """`figures` are by caption."""
    buffer = QBuffer()
    buffer.open(QBuffer.OpenModeFlag.WriteOnly)
    writer = QPdfWriter(buffer)
    writer.setPageSize(QPageSize(QPageSize.PageSizeId.A4))
    writer.setPageMargins(QMarginsF(25, 18, 25, 18), QPageLayout.Unit.Millimeter)
    writer.setResolution(DOTS_AN_INCH)
    writer.setCreator("Screeline")
    size = QSizeF(writer.width(), writer.height())
    document = paginated(html, size)
    with QPainter(writer) as painter:
        painter.setRenderHint(QPainter.RenderHint.LosslessImageRendering)
        for number in range(document.pageCount()):
            if number:
                writer.newPage()
                painter.translate(0, -size.height())
            document.drawContents(painter, QRectF(QPointF(0, number * size.height()), size))
        top = size.height()
        for number, (caption, page) in enumerate(figures.items()):
            progress("Drawing the figures", number / len(figures))
            painter.resetTransform()
            painter.setFont(figure_font(12))
            painter.setPen(Qt.GlobalColor.black)
            text, wraps = f"Figure {number + 1}. {caption}", Qt.TextFlag.TextWordWrap
            below = QRectF(
                QPointF(0, page.paper.size(DOTS_AN_INCH).height() + UNDER_A_FIGURE), size
            )
            height = painter.boundingRect(below, wraps, text).bottom()
            if top + height > size.height():
                writer.newPage()
                top = 0
            painter.setTransform(QTransform.fromTranslate(0, top))
            painter.drawText(below, wraps, text)
            paint_page(painter, page, DOTS_AN_INCH)
            top += height + BETWEEN_FIGURES
    return bytes(buffer.data().data())
