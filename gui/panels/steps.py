"""The walk through the method."""

from functools import partial
from typing import Any

from PySide6.QtWidgets import QButtonGroup

from engine.data.dataset import find_name, picked
from engine.measures.steps import angle_of, telling_pair
from engine.project.project import Analysis

from ..figures.steps import STEPS, by_hand
from ..state.workspace import Workspace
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
from .figure_panel import STYLE, FigurePanel
from .panel import Work


class StepsPanel(FigurePanel):
    title = "Steps"
    tip = "What PCA did to your data, one step at a time."
    follows = (*STYLE, "k", "axes", "sample", "log_scree")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.steps = QButtonGroup(self)
        for index, name in enumerate(STEPS):
            step = button(f"{index + 1} {name}", f"Go to step {index + 1}", self.refresh, "choice")
            step.setCheckable(True)
            step.setChecked(not index)
            self.steps.addButton(step, index)
        self.next = button("Next", "Go to the next step", self._advance, "primary")
        self.add_tools(self.next)
        self.caption.setObjectName("lesson")
        self.columns = [0, 0]
        self.pickers = [
            name_picker(f"{which} variable", "A variable of the cloud.", partial(self._pick, index))
            for index, which in enumerate(("First", "Second"))
        ]
        for picker in self.pickers:
            picker.setMinimumContentsLength(18)
        self.angle = number("Angle of the axis", "Turn the axis", 0, 179, self.refresh)
        self.angle.setSuffix("°")
        self.angle.setWrapping(True)
        self._pair_row = holding(
            row(label("Variables"), *self.pickers, 12, label("Angle"), self.angle, None)
        )
        self.rows.insertLayout(1, row(*self.steps.buttons(), None, gap=4))
        self.rows.insertWidget(2, self._pair_row)
        self._model: object = None

    @property
    def step(self) -> str:
        return list(STEPS)[self.steps.checkedId()]

    def sync(self, analysis: Analysis) -> None:
        result, last = analysis.result, STEPS[self.step] is by_hand
        self.next.setEnabled(not last)
        self._pair_row.setVisible(last)
        if self._model is not result.model:
            self._model, self.columns = result.model, telling_pair(result)
        if last:
            names = analysis.dataset.variable_names
            for picker, position in zip(self.pickers, self.columns):
                offer(picker, {name: name for name in picked(names, result.columns[:200])})
                show_name(picker, names[result.columns[position]])

    def choices(self) -> tuple[Any, ...]:
        return self.step, *self.columns, self.angle.value()

    def work(self, analysis: Analysis) -> Work:
        if STEPS[self.step] is by_hand:
            return partial(
                by_hand,
                analysis,
                columns=(self.columns[0], self.columns[1]),
                angle=self.angle.value(),
            )
        return partial(STEPS[self.step], analysis)

    def gripped(self, grip: str, x: float, y: float) -> None:
        if grip in ("turn", "angle"):
            with silently(self.angle):
                self.angle.setValue(round(angle_of(x, y) if grip == "turn" else x))
            self.refresh()
        super().gripped(grip, x, y)

    def _advance(self) -> None:
        self.steps.button(self.steps.checkedId() + 1).click()

    def _pick(self, which: int, typed: str) -> None:
        result = self.workspace.current.result
        found = find_name(typed, picked(result.variable_names, result.columns))
        self.columns[which] = self.columns[which] if found is None else found
        self.refresh()
