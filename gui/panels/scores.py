"""The score plot and its controls."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QMenu, QToolButton

from engine.data.dataset import find_name
from engine.project.project import Analysis

from ..figures.scores import colouring, scores
from ..state.workspace import Workspace
from ..widgets.controls import (
    name_picker,
    number,
    offer,
    show_name,
    silently,
    tool,
    without_shortcuts,
)
from .figure_panel import STYLE, FigurePanel
from .panel import Work

NO_COLOUR, MOST_LISTED = "No colour", 200
SWITCHES = {"names": "Sample names", "ellipses": "95% ellipses", "equal_axes": "Equal axes"}


class ScoresPanel(FigurePanel):
    title = "Scores"
    tip = (
        "Each point is a sample. Drag to pan, scroll to zoom, double-click to see all; click "
        "the legend to hide a group."
    )
    follows = (*STYLE, "axes", *SWITCHES)

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.axes = [
            number(
                f"Component {way}",
                f"The component plotted {way}",
                1,
                1,
                partial(self._plot, index),
                "PC",
            )
            for index, way in enumerate(("across", "upwards"))
        ]
        self.colour = name_picker("Colour by", "What the colours show.", self._colour_by)
        self.options = tool(
            "options",
            "Score plot options",
            tip="Names, ellipses, marker shapes, equal axes and flipping",
        )
        self.options.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        self.menu = QMenu(self)
        self.shapes = QMenu("Marker shape by", self)
        self.menu.aboutToShow.connect(self.fill_menu)
        self.options.setMenu(self.menu)
        self.add_tools(*self.axes, self.colour, self.options)

    def sync(self, analysis: Analysis) -> None:
        dataset, by = analysis.dataset, analysis.view.colour_by
        with silently(*self.axes):
            for box, index in zip(self.axes, analysis.axes):
                box.setMaximum(analysis.result.count)
                box.setValue(index + 1)
        names = [a.name for a in dataset.annotations] + list(dataset.variable_names[:MOST_LISTED])
        offer(self.colour, {"": NO_COLOUR} | {name: name for name in names})
        by = by if by in names else getattr(colouring(analysis), "name", "")
        show_name(self.colour, by or NO_COLOUR)

    def choices(self) -> tuple[Any, ...]:
        return (self.workspace.spotlight,)

    def work(self, analysis: Analysis) -> Work:
        return partial(scores, analysis, spotlight=self.workspace.spotlight)

    def fill_menu(self) -> None:
        analysis, look = self.workspace.current, self.workspace.look
        view = analysis.view

        def add(menu: QMenu, text: str, on: bool, edit: str, **changes: Any) -> None:
            action = menu.addAction(without_shortcuts(text[:60]))
            action.setCheckable(True)
            action.setChecked(on)
            action.triggered.connect(lambda: look(edit, **changes))

        self.menu.clear()
        self.shapes.clear()
        for field, text in SWITCHES.items():
            add(
                self.menu,
                text,
                getattr(view, field),
                text.lower(),
                **{field: not getattr(view, field)},
            )
        self.menu.addMenu(self.shapes)
        for name in ["", *(a.name for a in analysis.dataset.annotations if a.levels is not None)]:
            add(
                self.shapes, name or "Nothing", view.shape_by == name, "marker shape", shape_by=name
            )
        self.menu.addSeparator()
        for index in sorted(set(analysis.axes)):
            flipped = tuple(sorted(set(view.flipped) ^ {index}))
            add(self.menu, f"Flip PC{index + 1}", index in view.flipped, "flip", flipped=flipped)
        if view.hidden_groups:
            self.menu.addAction("Show all groups", lambda: look("groups shown", hidden_groups=()))

    def _plot(self, which: int, value: int) -> None:
        axes = list(self.workspace.current.axes)
        if axes[1 - which] == value - 1:  # asking for the other axis's component swaps them
            axes[1 - which] = axes[which]
        axes[which] = value - 1
        self.workspace.look("plotted components", True, axes=(axes[0], axes[1]))

    def _colour_by(self, typed: str) -> None:
        dataset = self.workspace.current.dataset
        for names in ([""], [a.name for a in dataset.annotations], dataset.variable_names):
            if (index := find_name(typed, names)) is not None:
                self.workspace.look("colours", colour_by=names[index], hidden_groups=())
                break
        self.refresh()
