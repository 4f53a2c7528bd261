"""A panel that shows a figure, and passes what is done in it to the workspace."""

from typing import Any

from PySide6.QtCore import QPoint, Signal

from ..plotting.canvas import Canvas
from ..plotting.marks import Figure
from ..state.workspace import Workspace
from ..widgets.controls import tool
from .hint import show_hint
from .panel import Panel

STYLE = ("colour_by", "shape_by", "hidden_groups", "group_colours")  # how samples are drawn


class FigurePanel(Panel):
    exporting = Signal(object)
    copying = Signal(object)

    def __init__(self, workspace: Workspace) -> None:
        self.canvas = Canvas()
        super().__init__(workspace, self.canvas)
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
            self.workspace.select(of, ids, mode)

    def _clicked(self, kind: str, value: Any) -> None:
        if self.up_to_date:
            self.clicked(kind, value)

    def _gripped(self, grip: str, x: float, y: float) -> None:
        if self.up_to_date:
            self.gripped(grip, x, y)

    def _hovered(self, kind: str, index: int, place: QPoint) -> None:
        show_hint(self.window(), self.drawn, kind, index, place)
