"""The manual, from the same pages as docs/."""

from PySide6.QtCore import QUrl
from PySide6.QtGui import QColor, QTextCursor, QTextFrameFormat, QTextTable
from PySide6.QtWidgets import QDialog, QListWidget, QTextBrowser, QWidget

from ..state.places import MANUAL
from ..widgets.controls import described, row

PAGES = (
    "guide",
    "rna-seq",
    "ecology",
    "questionnaires",
    "spectroscopy",
    "imaging",
    "teaching",
    "files",
    "tables",
    "preparation",
    "spectra",
    "methods",
    "statistics",
    "batch",
    "install",
    "project-format",
    "performance",
    "credits",
    "architecture",
)
PICTURE = "\ufffc"  # what stands for an image in a document's text


class Manual(QDialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle("Screeline manual")
        self.pages, self.text = described(QListWidget(), "Pages of the manual"), QTextBrowser()
        self.text.setAccessibleName("The page")
        self.text.setOpenLinks(False)
        self.text.anchorClicked.connect(self._follow)
        self.text.document().setDocumentMargin(20)
        for page in PAGES:
            with (MANUAL / f"{page}.md").open(encoding="utf-8") as file:
                self.pages.addItem(file.readline().strip("# \n"))
        self.pages.setFixedWidth(self.pages.sizeHintForColumn(0) + 24)
        self.pages.currentRowChanged.connect(self._show)
        self.pages.setCurrentRow(0)
        self.setLayout(row(self.pages, self.text, gap=1))
        self.resize(1000, 660)

    def _follow(self, link: QUrl) -> None:
        if (page := link.fileName().removesuffix(".md")) in PAGES:
            self.pages.setCurrentRow(PAGES.index(page))

    def _show(self, index: int) -> None:
        self.text.setSource(QUrl.fromLocalFile(str(MANUAL / f"{PAGES[index]}.md")))
        document = self.text.document()
        # Markdown has no styles of its own, and Qt's are cramped.
        block = document.begin()
        while block.isValid():
            cursor, spacing = QTextCursor(block), block.blockFormat()
            if (
                not cursor.currentTable()
                and not block.textList()
                and not spacing.nonBreakableLines()
            ):
                spacing.setTopMargin(20 if spacing.headingLevel() > 1 else 9)
                spacing.setBottomMargin(9)
                spacing.setLineHeight(115 - 15 * (block.text() == PICTURE), 1)
                cursor.setBlockFormat(spacing)
            if block.text() == PICTURE:
                cursor.movePosition(
                    QTextCursor.MoveOperation.Right, QTextCursor.MoveMode.KeepAnchor
                )
                picture = cursor.charFormat().toImageFormat()
                picture.setWidth(720)
                cursor.setCharFormat(picture)
            block = block.next()
        for table in document.rootFrame().childFrames():
            if isinstance(table, QTextTable):
                look = table.format()
                look.setCellPadding(5)
                look.setBorderCollapse(True)
                look.setBorderBrush(QColor(128, 128, 128, 80))
                look.setBorderStyle(QTextFrameFormat.BorderStyle.BorderStyle_Solid)
                table.setFormat(look)
