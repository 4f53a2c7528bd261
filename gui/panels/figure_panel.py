"""A panel that shows a figure, and passes what is done in it to the workspace."""

from functools import partial
from typing import Any

from PySide6.QtCore import QPoint, Signal
from PySide6.QtWidgets import QMenu

from ..figures.kind import Kind
from ..figures.options import Control, Options
from ..figures.scene import Scene
from ..plotting.canvas import Canvas
from ..plotting.marks import Figure
from ..state.workspace import Workspace
from ..widgets.controls import tool
from .hint import show_hint
from .option_controls import Widget, add_entry, empty, show_value, widget_for
from .panel import Panel, select


class FigurePanel(Panel):
    exporting = Signal(object)
    copying = Signal(object)

    def __init__(self, workspace: Workspace, kind: Kind) -> None:
        self.canvas = Canvas()
        super().__init__(workspace, kind, self.canvas)
        self._controls = [
            (options, name, control)
            for options in kind.options
            for name, control in options.controls().items()
        ]
        self._widgets: dict[tuple[type[Options], str], Widget] = {
            (options, name): widget_for(control, partial(self._set, options, name, control))
            for options, name, control in self._controls
            if control.prominent
        }
        self.add_tools(*self._widgets.values())
        self.add_controls()
        self.menu = QMenu(self, toolTipsVisible=True)
        self.menu.aboutToShow.connect(self._refill_menu)
        if len(self._widgets) < len(self._controls):
            opener = tool(
                "options",
                f"{self.title} options",
                lambda: self.menu.popup(opener.mapToGlobal(opener.rect().bottomLeft())),
            )
            self.buttons.addWidget(opener)
        self.buttons.addWidget(
            tool(
                "copy",
                f"Copy {self.title}",
                lambda: self.copying.emit(self),
                "Copy this figure, to paste into a document",
            )
        )
        self.buttons.addWidget(
            tool(
                "export",
                f"Export {self.title}",
                lambda: self.exporting.emit(self),
                "Save this figure as PDF, SVG, PNG or TIFF",
            )
        )
        self.canvas.picked.connect(self._picked)
        self.canvas.clicked.connect(self._clicked)
        self.canvas.gripped.connect(self._gripped)
        self.canvas.hovered.connect(self._hovered)
        workspace.changed.connect(self._take_tool)
        self._take_tool()

    def add_controls(self) -> None:
        """Those that do not derive from the options."""

    def sync(self, scene: Scene) -> None:
        for options, name, control in self._controls:
            if widget := self._widgets.get((options, name)):
                show_value(widget, control, getattr(scene.options(options), name), scene)

    def fill_menu(self, scene: Scene) -> None:
        for options, name, control in self._controls:
            if not control.prominent:
                value = getattr(scene.options(options), name)
                add_entry(
                    self.menu, control, value, scene, partial(self._set, options, name, control)
                )

    def _refill_menu(self) -> None:
        empty(self.menu)
        self.fill_menu(Scene.around(self.workspace.current))

    def _set(self, options: type[Options], name: str, control: Control, value: Any) -> None:
        in_steps = bool(control.limits or control.component)
        self.choose(control.title.lower(), options, in_steps, **{name: value})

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
        if grip in ("cut", "log cut"):
            self.workspace.keep(round(x - 0.25 if grip == "cut" else 10 ** min(x, 9)))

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
