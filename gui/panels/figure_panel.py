"""A panel that shows a figure, and passes what is done in it to the workspace."""

from collections.abc import Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, Signal
from PySide6.QtWidgets import QMenu

from ..figures.composition import CompositionOptions
from ..figures.kind import FigureKind, Kind
from ..figures.look import Framing, plane_of
from ..figures.options import Options
from ..figures.scene import Scene
from ..figures.scree import kept_at
from ..figures.space import SpaceOptions, spun
from ..plotting.export import Page, Paper, lay_out
from ..plotting.marks import Chart, Figure
from ..state.workspace import Workspace
from ..widgets.controls import open_under, tool
from .hint import show_hint
from .option_controls import (
    Widget,
    add_entry,
    add_selection_switch,
    add_switch,
    empty,
    show_value,
    widget_for,
)
from .panel import Panel, select


class FigurePanel(Panel):
    exporting = Signal(object)
    copying = Signal(object)
    copy_tip = "Copy this figure, to paste into a document"

    def __init__(self, workspace: Workspace, kind: Kind) -> None:
        from ..plotting.canvas import Canvas  # it loads pyqtgraph

        self.canvas = Canvas()
        super().__init__(workspace, kind, self.canvas)
        self._controls = [
            (options, name, control)
            for options in kind.options
            for name, control in options.controls().items()
        ]
        self._widgets: dict[tuple[type[Options], str], Widget] = {
            (options, name): widget_for(control, partial(self.set_option, options, name))
            for options, name, control in self._controls
            if control.prominent
        }
        self.add_tools(*self._widgets.values())
        self.add_controls()
        self.menu = QMenu(self, toolTipsVisible=True)
        self.menu.aboutToShow.connect(self._refill_menu)
        self._add_buttons()
        self.canvas.picked.connect(self._picked)
        self.canvas.clicked.connect(self._clicked)
        self.canvas.gripped.connect(self._gripped)
        self.canvas.hovered.connect(self._hovered)
        self.canvas.spun.connect(self.spin)
        self.canvas.label_moved.connect(self._move_label)
        self.canvas.asked_for_menu.connect(self.menu.popup)
        workspace.changed.connect(self._take_tool)
        self._take_tool()

    def _add_buttons(self) -> None:
        self.opener = tool(
            "options",
            f"{self.title} options",
            lambda: open_under(self.menu, self.opener),
        )
        self.buttons.addWidget(self.opener)
        if self.kind.brief:
            return
        if len(self._widgets) == len(self._controls):  # the menu is then left to a right click
            self.opener.hide()
        self.buttons.addWidget(tool("copy", f"Copy {self.title}", self.copy, self.copy_tip))
        tip = "Save this figure as PDF, SVG, PNG or TIFF"
        self.buttons.addWidget(
            tool("export", f"Export {self.title}", lambda: self.exporting.emit(self), tip)
        )

    def add_controls(self) -> None:
        """Those that do not derive from the options."""

    def copy(self) -> None:
        self.copying.emit(self)

    def sync(self, scene: Scene) -> None:
        for options, name, control in self._controls:
            if widget := self._widgets.get((options, name)):
                show_value(widget, control, getattr(scene.options(options), name), scene)

    def fill_menu(self, scene: Scene) -> None:
        for options, name, control in self._controls:
            value, changed = (
                getattr(scene.options(options), name),
                partial(self.set_option, options, name),
            )
            if control.selection:
                add_selection_switch(self.menu, control, value, self.workspace, changed)
            elif not control.prominent:
                add_entry(self.menu, control, value, scene, changed)

    def _refill_menu(self) -> None:
        empty(self.menu)
        scene, own = Scene.around(self.workspace.current), self.kind.id
        self.fill_menu(scene)
        self.menu.addSeparator()
        if scene.options(Framing, own).labels:
            self.menu.addAction(
                "Put the labels back", partial(self.set_option, Framing, "labels", (), own)
            )
        self.menu.addAction("Copy", self.copy)
        self.menu.addAction("Style, names and export…", lambda: self.exporting.emit(self))
        if isinstance(self.kind, FigureKind) and self.kind.composable:
            parts = scene.options(CompositionOptions).figures
            toggled = [name for name in parts if name != own] if own in parts else [*parts, own]
            add_switch(
                self.menu, "In the multi-panel figure", own in parts, partial(self.compose, toggled)
            )

    def set_option(self, options: type[Options], name: str, value: Any, owner: str = "") -> None:
        control = options.controls().get(name)
        in_steps = name == "limits" or bool(control and (control.limits or control.component))
        stored = options.changed(self.workspace.current.view.options, owner, **{name: value})
        self.workspace.look(control.title.lower() if control else name, in_steps, options=stored)

    def compose(self, figures: Sequence[str]) -> None:
        self.choose("multi-panel figure", CompositionOptions, figures=tuple(figures))

    def spin(self, across: float, down: float) -> None:
        box = Scene.around(self.workspace.current).options(SpaceOptions)
        self.choose("turning", SpaceOptions, True, **spun(box.turn, box.tilt, across, down))

    def _move_label(self, chart: Chart, text: str, across: float, up: float) -> None:
        labels, key = (
            Scene.around(self.workspace.current).options(Framing, chart.owner).labels,
            (plane_of(chart), text),
        )
        others = [label for label in labels if label[:2] != key]
        self.set_option(Framing, "labels", (*others, (*key, across, up)), chart.owner)

    def page(self, paper: Paper) -> Page:
        """What is on show, with its zoom and selection, laid out for export."""
        return lay_out(self.canvas.figure, paper, self.canvas)

    def present(self, figure: Figure) -> None:
        self.canvas.show_selection(self.workspace.selection, redraw=False)
        self.canvas.show_figure(figure, self.workspace.theme)

    def clear(self) -> None:
        self.canvas.show_figure(Figure([]), self.workspace.theme)

    def show_selection(self) -> None:
        self.canvas.show_selection(self.workspace.selection)

    def clicked(self, kind: str, value: Any) -> None:
        workspace, view = self.workspace, self.workspace.current.view
        if kind in ("samples", "new"):
            workspace.look_at(value, new=kind == "new")
        elif kind == "k":
            workspace.keep(value)
        elif kind == "axes":
            workspace.look("plotted components", axes=value)
        elif kind == "component":
            other = next(index for index in (*view.axes, value + 1) if index != value)
            workspace.look("plotted components", axes=(other, value))
        elif kind == "group":
            workspace.look(
                "groups shown", hidden_groups=tuple(sorted(set(view.hidden_groups) ^ {value}))
            )

    def gripped(self, grip: str, x: float, y: float) -> None:
        if grip == "cut":
            self.workspace.keep(kept_at(Scene.around(self.workspace.current), x))
        elif grip == "log cut":
            self.workspace.keep(round(10 ** min(x, 9)))

    @property
    def up_to_date(self) -> bool:
        """Whether what the mouse points at still means the same in the workspace."""
        return bool(self.drawn and self.drawn.fits(self.workspace.current.project))

    def _take_tool(self) -> None:
        self.canvas.tool = self.workspace.tool

    def _picked(self, of: str, ids: Any, mode: str) -> None:
        if self.up_to_date:
            select(self.workspace, of, ids, mode)

    def _clicked(self, kind: str, value: Any) -> None:
        if self.up_to_date:
            self.clicked(kind, value)

    def _gripped(self, grip: str, x: float, y: float) -> None:
        if self.up_to_date:
            self.gripped(grip, x, y)

    def _hovered(self, kind: str, index: int, place: QPoint) -> None:
        show_hint(self.window(), self.drawn, kind, index, place)
