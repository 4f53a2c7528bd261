"""Choosing a figure's size, format, titles and colours, with a preview."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QColor, QIcon, QImage, QPixmap
from PySide6.QtWidgets import QColorDialog, QDialog, QFormLayout, QLineEdit, QWidget

from engine.project.project import Analysis

from ..figures.titles import editable_titles
from ..panels.figure_panel import FigurePanel
from ..plotting.export import FORMATS, PRESETS, Page, Paper, as_image, lay_out
from ..state.worker import Worker
from ..widgets.controls import button, choice, column, described, label, number, row, silently

PREVIEW = (560, 440)


def page_of(panel: FigurePanel, analysis: Analysis, paper: Paper) -> Page:
    return lay_out(panel.canvas.figure, paper, panel.canvas)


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
        for place, (key, usual) in editable_titles(panel.canvas.figure, panel.kind.id).items():
            self.titles[place] = edit = described(
                QLineEdit(own.get(key, "")), place, "Leave it empty to keep the usual one"
            )
            edit.setPlaceholderText(usual or "None")
            edit.textEdited.connect(partial(self._retitle, key))
            layout.addRow(place, edit)
        self.groups = choice(
            "Group colour", "Choose a group to change its colour", {}, self._recolour
        )
        layout.addRow("Colours", self.groups)
        layout.setRowVisible(self.groups, self._fill_groups())
        self.preview = label()
        self.preview.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.preview.setFixedSize(*PREVIEW)
        save = button("Save…", "Choose where to save the figure", self.accept, "primary")
        save.setDefault(True)
        side = column(layout, None, row(None, button("Cancel", "Save nothing", self.reject), save))
        self.setLayout(row(self.preview, side, gap=16, margins=[16]))
        self._use_preset(next(iter(PRESETS)))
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
        paper, boxes = PRESETS[name], (self.width_mm, self.height_mm, self.dpi, self.points)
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

    def _fill_groups(self) -> bool:
        self.groups.clear()
        self.groups.addItem("Change a group's…")
        legends = [chart.legend for chart in self.panel.canvas.figure.charts if chart.legend]
        for entry in [entry for legend in legends for entry in legend.entries if entry.group][:200]:
            swatch = QPixmap(12, 12)
            swatch.fill(QColor(entry.colour))
            self.groups.addItem(QIcon(swatch), entry.text, (entry.text, entry.colour))
        return self.groups.count() > 1

    def _recolour(self, group: tuple[str, str] | None) -> None:
        if group and (chosen := QColorDialog.getColor(QColor(group[1]), self)).isValid():
            colours = dict(self.workspace.current.view.group_colours) | {group[0]: chosen.name()}
            self.workspace.look("group colours", group_colours=tuple(colours.items()))

    def _draw(self) -> None:
        if not self.panel.drawn:
            return
        self._fill_groups()
        paper, density = self.paper, self.devicePixelRatioF()
        dpi = int(25.4 * density * min(PREVIEW[0] / paper.width, PREVIEW[1] / paper.height))
        page = page_of(self.panel, self.workspace.current, replace(paper, dpi=dpi))

        def show(image: QImage) -> None:
            image.setDevicePixelRatio(density)
            self.preview.setPixmap(QPixmap.fromImage(image))

        self.worker.submit(lambda _: as_image(page), show, lambda _: None, quiet=True)
