"""The spectra: selecting those that pass through a region, and choosing the range to analyse."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QPolygonF
from PySide6.QtWidgets import QComboBox, QLineEdit

from engine.base.errors import DataError
from engine.measures.peaks import place_in_words
from engine.prepare.ranging import range_from, with_range, without_ranges
from engine.prepare.step import Step
from engine.project.step_edits import own_steps, steps_on_show

from ..figures.parts import positions
from ..figures.scene import Glance, Scene
from ..figures.spectra import caught
from ..plotting.marks import Curves, Figure
from ..plotting.plot import Plot
from ..plotting.rasters import window_of
from ..plotting.regions import Stretch
from ..state.worker import Worker
from ..widgets.controls import button, described, holding, label, row
from .figure_panel import FigurePanel

BOX_PADDING = 26


class SpectraPanel(FigurePanel):
    def add_controls(self) -> None:
        self._finder, self._watched = Worker(self), 0
        self.stretch = Stretch(self.canvas)
        self.stretch.dragged.connect(self._dragged)
        self.canvas.outlined.connect(self._outlined)
        tip = "Drag across the spectra, or type, the range to keep or to cut out"
        self.ranging = button("Range", tip, self._toggle, "choice")
        self.ranging.setCheckable(True)
        self.add_tools(self.ranging)
        self.ends = [
            described(QLineEdit(placeholderText=way), f"Range {way}", tip) for way in ("from", "to")
        ]
        for end in self.ends:
            end.setFixedWidth(end.fontMetrics().horizontalAdvance("00000.0") + BOX_PADDING)
            end.textEdited.connect(self._typed)
        self.bar = holding(
            row(
                label("Drag or type", "caption"),
                *self.ends,
                button("Keep", "Analyse only this range", partial(self._apply, "keep")),
                button("Cut", "Leave this range out", partial(self._apply, "cut")),
                button("Reset", "Analyse the whole spectrum again", self._reset, "link"),
                None,
                gap=4,
            )
        )
        self.bar.hide()
        self.rows.insertWidget(1, self.bar)
        self._dataset: object = None

    def sync(self, scene: Scene) -> None:
        super().sync(scene)
        for states in self.findChildren(QComboBox):
            states.setVisible(scene.result.has_steps)
        if self._dataset is not scene.dataset.values:
            self._dataset = scene.dataset.values
            self._show_bar(False)

    def glancing(self) -> Glance:
        mask = self.workspace.selection["samples"]
        density = self.devicePixelRatioF() * self.canvas.transform().m11()
        return replace(
            super().glancing(),
            samples=mask.tobytes() if mask.any() else b"",
            windows=tuple(window_of(plot.frame(density)) for plot in self.canvas.shown),
            ranging=self.stretch.active,
        )

    def present(self, figure: Figure) -> None:
        super().present(figure)
        for plot in self.canvas.plots[self._watched :]:  # the picture is made anew for each view
            for signal in (plot.box.sigRangeChanged, plot.box.sigResized):
                signal.connect(self.refresh, Qt.ConnectionType.QueuedConnection)
        self._watched = len(self.canvas.plots)
        self.stretch.show(self.stretch.ends)

    def _outlined(self, plot: Plot, outline: QPolygonF, mode: str) -> None:
        has_curves = any(isinstance(mark, Curves) for mark in plot.chart.marks)
        if not (scene := self.drawn) or not self.up_to_date or not has_curves:
            return

        def done(rows: np.ndarray) -> None:
            if scene.fits(self.workspace.current.project):
                self.workspace.select("samples", rows, mode)

        corners = [plot.box.mapFromItemToView(plot, at).toTuple() for at in outline.toList()]
        work = partial(caught, scene, self.canvas.shown.index(plot), np.array(corners))
        self._finder.submit(work, done, self.workspace.report)

    def _toggle(self) -> None:
        self._show_bar(self.ranging.isChecked())
        self.refresh()

    def _show_bar(self, shown: bool) -> None:
        self.ranging.setChecked(shown)
        self.bar.setVisible(shown)
        self.stretch.active = shown
        self._empty()

    def _empty(self) -> None:
        self.stretch.show(None)
        for end in self.ends:
            end.clear()

    def _dragged(self, low: float, high: float) -> None:
        x = positions(self.workspace.current.result)[0]
        for end, place in zip(self.ends, (low, high)):
            end.setText(place_in_words(x, place))
            end.setCursorPosition(0)  # a long number shows its first digits
        self._typed()

    def _typed(self) -> None:
        x = positions(self.workspace.current.result)[0]
        try:
            typed = range_from(self.ends[0].text(), self.ends[1].text(), "keep", x)
        except DataError:
            self.stretch.show(None)
        else:
            low, high = np.clip(typed.ends, x.min(), x.max())
            self.stretch.show((low, high))

    def _apply(self, action: str) -> None:
        x = positions(self.workspace.current.result)[0]
        try:
            typed = range_from(self.ends[0].text(), self.ends[1].text(), action, x)
        except DataError as error:
            self.workspace.report(error)
        else:
            self._set_steps(with_range(self._steps(), typed))
            self._show_bar(action == "cut")  # one cut is often followed by another

    def _reset(self) -> None:
        if (steps := without_ranges(self._steps())) != self._steps():
            self._set_steps(steps)

    def _steps(self) -> tuple[Step, ...]:
        return steps_on_show(self.workspace.settings, self.workspace.current.result)

    def _set_steps(self, steps: tuple[Step, ...]) -> None:
        workspace = self.workspace
        workspace.set(
            "spectral range", **own_steps(workspace.settings, workspace.current.result, steps)
        )
        self._empty()
