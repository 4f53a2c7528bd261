"""The walk through the method."""

from functools import partial

from PySide6.QtWidgets import QButtonGroup

from engine.data.dataset import find_name, picked
from engine.measures.steps import angle_of

from ..figures.scene import Scene
from ..figures.steps import STEPS, LessonOptions, by_hand, chosen_pair
from ..widgets.controls import (
    button,
    holding,
    label,
    name_picker,
    number,
    offer,
    row,
    show_name,
    silently,
)
from .figure_panel import FigurePanel


class StepsPanel(FigurePanel):
    def add_controls(self) -> None:
        self.steps = QButtonGroup(self)
        for index, name in enumerate(STEPS):
            step = button(
                f"{index + 1} {name}",
                f"Go to step {index + 1}",
                partial(self.look_at, page=index),
                "choice",
            )
            step.setCheckable(True)
            step.setChecked(not index)
            self.steps.addButton(step, index)
        self.next = button("Next", "Go to the next step", self._advance, "primary")
        self.add_tools(self.next)
        self.caption.setObjectName("lesson")
        self.pickers = [
            name_picker(f"{which} variable", "A variable of the cloud.", partial(self._pick, index))
            for index, which in enumerate(("First", "Second"))
        ]
        for picker in self.pickers:
            picker.setMinimumContentsLength(18)
        self.angle = number(
            "Angle of the axis", "Turn the axis", 0, 179, lambda angle: self.look_at(held=angle)
        )
        self.angle.setSuffix("°")
        self.angle.setWrapping(True)
        self._pair_row = holding(
            row(label("Variables"), *self.pickers, 12, label("Angle"), self.angle, None)
        )
        self.rows.insertLayout(1, row(*self.steps.buttons(), None, gap=4))
        self.rows.insertWidget(2, self._pair_row)

    def sync(self, scene: Scene) -> None:
        result, last = scene.result, list(STEPS.values())[self.glance.page] is by_hand
        self.steps.button(self.glance.page).setChecked(True)
        self.next.setEnabled(not last)
        self._pair_row.setVisible(last)
        with silently(self.angle):
            self.angle.setValue(round(self.glance.held))
        if last:
            names = result.variable_names
            for picker, position in zip(self.pickers, chosen_pair(scene)):
                offer(picker, {name: name for name in picked(names, result.columns[:200])})
                show_name(picker, names[result.columns[position]])

    def gripped(self, grip: str, x: float, y: float) -> None:
        if grip in ("turn", "angle"):
            self.look_at(held=round(angle_of(x, y) if grip == "turn" else min(max(x, 0), 179)))
        super().gripped(grip, x, y)

    def _advance(self) -> None:
        self.look_at(page=self.glance.page + 1)

    def _pick(self, which: int, typed: str) -> None:
        scene = Scene.around(self.workspace.current)
        names = picked(scene.result.variable_names, scene.result.columns)
        pair = picked(names, chosen_pair(scene))
        if (found := find_name(typed, names)) is not None:
            pair[which] = names[found]
        self.choose("variables of the lesson", LessonOptions, variables=tuple(pair))
        self.refresh()
