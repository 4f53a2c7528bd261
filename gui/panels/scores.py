"""The score plot and its controls."""

from functools import partial

from PySide6.QtWidgets import QMenu

from engine.data.dataset import find_name

from ..figures.samples import colouring
from ..figures.scene import Scene
from ..widgets.controls import (
    name_picker,
    number,
    offer,
    show_name,
    silently,
)
from .figure_panel import FigurePanel
from .option_controls import add_switch

NO_COLOUR, MOST_LISTED = "No colour", 200
MOST_GROUPS_LISTED = 40


class ScoresPanel(FigurePanel):
    def add_controls(self) -> None:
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
        self.add_tools(*self.axes, self.colour)

    def sync(self, scene: Scene) -> None:
        super().sync(scene)
        dataset, by = scene.dataset, scene.view.colour_by
        with silently(*self.axes):
            for box, index in zip(self.axes, scene.axes):
                box.setMaximum(scene.result.count)
                box.setValue(index + 1)
        names = [a.name for a in dataset.annotations] + list(dataset.variable_names[:MOST_LISTED])
        offer(self.colour, {"": NO_COLOUR} | {name: name for name in names})
        by = by if by in names else getattr(colouring(scene), "name", "")
        show_name(self.colour, by or NO_COLOUR)

    def fill_menu(self, scene: Scene) -> None:
        super().fill_menu(scene)
        view, look = scene.view, self.workspace.look
        self.menu.addMenu(shapes := QMenu("Marker shape by", self.menu))
        for name in ["", *(a.name for a in scene.dataset.annotations if a.levels is not None)]:
            shape = partial(look, "marker shape", shape_by=name)
            add_switch(shapes, name or "Nothing", view.shape_by == name, shape)
        if (by := colouring(scene)) and by.levels and len(by.levels) <= MOST_GROUPS_LISTED:
            self.menu.addMenu(groups := QMenu("Groups shown", self.menu))
            for level in by.levels:
                toggle = partial(self.clicked, "group", level)
                add_switch(groups, level, level not in view.hidden_groups, toggle)
        self.menu.addSeparator()
        for index in sorted(set(scene.axes)):
            flip = partial(look, "flip", flipped=tuple(sorted(set(view.flipped) ^ {index})))
            add_switch(self.menu, f"Flip {scene.result.name(index)}", index in view.flipped, flip)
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
