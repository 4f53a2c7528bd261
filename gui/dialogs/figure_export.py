"""Choosing a figure's size, format, titles and look, with a preview."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QImage, QPixmap
from PySide6.QtWidgets import QDialog, QFormLayout, QLineEdit, QTabWidget, QWidget

from ..figures.look import editable_axes, title_key
from ..panels.figure_panel import FigurePanel
from ..panels.look_forms import NamesForm, StyleForm
from ..plotting.export import FORMATS, PRESETS, Paper, as_image, paper_for
from ..state.worker import Worker
from ..widgets.controls import (
    button,
    choice,
    column,
    described,
    holding,
    label,
    number,
    row,
    silently,
)

PREVIEW = (520, 400)


class FigureDialog(QDialog):
    def __init__(self, parent: QWidget, panel: FigurePanel) -> None:
        super().__init__(parent)
        self.panel, self.workspace, self.worker = panel, panel.workspace, Worker(self)
        self.setWindowTitle(f"Export figure: {panel.title}")
        self._redraw = QTimer(self, singleShot=True, interval=60)
        self._redraw.timeout.connect(self._draw)
        self.preset = choice(
            "Size",
            "Common sizes for journals and talks",
            {name: name for name in PRESETS},
            self._use_preset,
            18,
        )
        self.width_mm, self.height_mm = (
            number(side, f"{side} on the page", 30, 1000, self._soon)
            for side in ("Width", "Height")
        )
        self.dpi = number(
            "Resolution", "For PNG and TIFF, and for images inside PDF and SVG", 72, 1200
        )
        self.points = number("Text size", "Of the smallest text on the page", 5, 40, self._soon)
        for box, unit in (
            (self.width_mm, "mm"),
            (self.height_mm, "mm"),
            (self.dpi, "dpi"),
            (self.points, "pt"),
        ):
            box.setSuffix(f" {unit}")
        self.form = choice("Format", "Vector formats stay sharp at any size", FORMATS)
        layout = QFormLayout()
        layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        for control in (
            self.preset,
            self.width_mm,
            self.height_mm,
            self.points,
            self.dpi,
            self.form,
        ):
            layout.addRow(control.accessibleName(), control)
        own = dict(self.workspace.current.view.titles)
        self.titles = {}
        figure = panel.canvas.figure
        axes = {f"{way} axis": axis.usual_title for way, axis in editable_axes(figure).items()}
        for place, usual in ({"Title": ""} | axes).items():
            key = title_key(panel.kind.id, usual)
            self.titles[place] = edit = described(
                QLineEdit(own.get(key, "")), place, "Leave it empty to keep the usual one"
            )
            edit.setPlaceholderText(usual or "None")
            edit.textEdited.connect(partial(self._retitle, key))
            layout.addRow(place, edit)
        self.forms = QTabWidget()
        described(self.forms.tabBar(), "Parts of the form", "The page, the style and the names")
        self.forms.addTab(holding(layout), "Page")
        self.forms.addTab(StyleForm(panel), "Style")
        self.forms.addTab(NamesForm(panel), "Names")
        self.preview = label()
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.preview.setFixedSize(*PREVIEW)
        save = button("Save…", "Choose where to save the figure", self.accept, "primary")
        save.setDefault(True)
        side = column(
            self.forms,
            row(None, button("Close", "Keep the changes, and save no file", self.reject), save),
        )
        self.setLayout(row(self.preview, side, gap=16, margins=[12]))
        self.preset.setCurrentIndex(1 if figure.columns > 1 else 0)
        self._use_preset(self.preset.currentData())
        panel.presented.connect(self._soon)
        self.finished.connect(self.worker.drop)
        self.finished.connect(self._redraw.stop)

    @property
    def paper(self) -> Paper:
        return Paper(
            self.width_mm.value(), self.height_mm.value(), self.dpi.value(), self.points.value()
        )

    def _soon(self, *_: object) -> None:
        self._redraw.start()

    def _use_preset(self, name: str) -> None:
        paper = paper_for(self.panel.canvas.figure, PRESETS[name])
        boxes = (self.width_mm, self.height_mm, self.dpi, self.points)
        with silently(*boxes):
            for box, value in zip(boxes, (paper.width, paper.height, paper.dpi, paper.points)):
                box.setValue(int(value))
        self._soon()

    def _retitle(self, key: str, text: str) -> None:
        titles = dict(self.workspace.current.view.titles) | {key: text}
        self.workspace.look(
            "figure titles", True, titles=tuple(item for item in titles.items() if item[1])
        )
        self._soon()

    def _draw(self) -> None:
        if not self.panel.drawn:
            return
        paper, density = self.paper, self.devicePixelRatioF()
        dpi = int(25.4 * density * min(PREVIEW[0] / paper.width, PREVIEW[1] / paper.height))
        page = self.panel.page(replace(paper, dpi=dpi))

        def show(image: QImage) -> None:
            image.setDevicePixelRatio(density)
            self.preview.setPixmap(QPixmap.fromImage(image))

        self.worker.submit(lambda _: as_image(page), show, lambda _: None, quiet=True)
