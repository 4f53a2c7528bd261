"""The loading matrix, which is copied as a table as well as a picture."""

from typing import Any

from PySide6.QtCore import QMimeData, QStringListModel
from PySide6.QtGui import QImage
from PySide6.QtWidgets import QApplication

from engine.base.errors import Progress
from engine.output.tables.manuscript import loading_table

from ..figures.options import Options
from ..figures.rotation import MatrixOptions, RotationOptions
from ..plotting.export import PAGE_WIDE, as_image
from ..state.worker import Worker
from .figure_panel import FigurePanel


class LoadingMatrixPanel(FigurePanel):
    copy_tip = "Copy this table, to paste into a manuscript or a spreadsheet"

    def add_controls(self) -> None:
        self._copier = Worker(self)

    def set_option(self, options: type[Options], name: str, value: Any, owner: str = "") -> None:
        if (options, name) == (RotationOptions, "method"):  # choosing one is asking for it
            self.choose("rotation", options, rotate=True, method=value)
        else:
            super().set_option(options, name, value, owner)

    def copy(self) -> None:
        if not (scene := self.drawn):
            return
        page, least = self.page(PAGE_WIDE), scene.options(MatrixOptions).hide_below

        def work(progress: Progress) -> tuple[str, str, QImage]:
            table = loading_table(scene, least, progress)
            return table.as_html(), table.as_text(), as_image(page)

        def done(forms: tuple[str, str, QImage]) -> None:
            _to_clipboard(forms)
            self.workspace.said.emit(f"Copied the table: {self.title}")

        self._copier.submit(work, done, self.workspace.report)


def _empty_mime_data() -> QMimeData:
    """Made by Qt: one made in Python crashes the exit if the clipboard outlives the interpreter."""
    model = QStringListModel([""])
    data = model.mimeData([model.index(0)])
    data.clear()
    return data


def _to_clipboard(forms: tuple[str, str, QImage]) -> None:
    (html, text, image), data = forms, _empty_mime_data()
    data.setHtml(html)
    data.setText(text)
    data.setImageData(image)
    QApplication.clipboard().setMimeData(data)
