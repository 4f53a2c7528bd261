"""The preparation steps: a list to add to, reorder and switch off. A row comes from its fields."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFormLayout, QFrame, QLineEdit, QMenu, QSizePolicy, QWidget

from engine import DataError, Dataset
from engine.prepare.step import Parameter, Step
from engine.prepare.steps import KINDS, inserted

from ..widgets.controls import (
    button,
    choice,
    column,
    described,
    emptied,
    holding,
    name_picker,
    offer,
    open_under,
    row,
    show_choice,
    show_name,
    tool,
)

MOST_LISTED = 300


def form_layout() -> QFormLayout:
    form = QFormLayout()
    form.setContentsMargins(0, 0, 0, 0)
    form.setVerticalSpacing(4)
    form.setHorizontalSpacing(8)
    form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    return form


class StepList(QWidget):
    edited = Signal(str, object)  # what to call it in the history, and the new steps
    refused = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self.steps: tuple[Step, ...] = ()
        self.dataset: Dataset | None = None
        self.cards = column(gap=4)
        self.menu = QMenu(self)
        self.menu.setToolTipsVisible(True)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.add = button("Add a step…", "Choose a further step", self._open_menu, "link")
        self.setLayout(column(self.cards, self.add, gap=4))

    def show_steps(self, steps: tuple[Step, ...], dataset: Dataset, afresh: bool = False) -> None:
        if steps == self.steps and dataset is self.dataset and not afresh:
            return
        self.steps, self.dataset = steps, dataset
        emptied(self.cards)
        for index in range(len(steps)):
            self.cards.addWidget(self._card(index))

    def _open_menu(self) -> None:
        open_under(self.menu, self.add)

    def _fill_menu(self) -> None:
        self.menu.clear()
        for kind in KINDS:
            if self.dataset and (step := kind.offered(self.dataset)):
                action = self.menu.addAction(kind.title)
                action.setToolTip(kind.__doc__ or "")
                action.triggered.connect(partial(self._add, step))

    def _add(self, step: Step, *_: object) -> None:
        self.edited.emit(step.title.lower(), inserted(self.steps, step))

    def _card(self, index: int) -> QWidget:
        step = self.steps[index]
        switch = described(QCheckBox(step.title), step.title, type(step).__doc__ or "")
        switch.setChecked(step.on)
        switch.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        switch.toggled.connect(lambda on: self._change(index, "on", on))
        earlier = tool("up", f"Do {step.title} earlier", partial(self._swap, index - 1))
        later = tool("down", f"Do {step.title} later", partial(self._swap, index))
        earlier.setEnabled(index > 0)
        later.setEnabled(index < len(self.steps) - 1)
        remove = tool("close", f"Remove {step.title}", partial(self._remove, index))
        for small in (earlier, later, remove):
            small.setFixedWidth(22)
        heading = row(switch, earlier, later, remove, gap=0)
        heading.setStretch(0, 1)
        form = form_layout()
        for each in step.parameters() if step.on else ():
            change = partial(self._change, index, each.name)
            form.addRow(each.title, self._control(each, getattr(step, each.name), change))
        return holding(column(heading, form, gap=2, margins=[8, 3, 4, 5]), QFrame(), "card")

    def _control(self, each: Parameter, value: Any, change: Callable[[Any], object]) -> QWidget:
        assert self.dataset
        annotations = self.dataset.annotations
        if each.among == "numbers":
            names = [a.name for a in annotations if a.levels is None]
            picker = name_picker(each.title, each.tip, change)
            offer(
                picker,
                {name: name for name in [*names, *self.dataset.variable_names[:MOST_LISTED]]},
            )
            show_name(picker, value)
            return picker
        if each.among or each.choices:
            options: dict[Any, str] = {None: "Nothing"} if each.optional else {}
            options |= each.choices or {a.name: a.name for a in annotations}
            box = choice(each.title, each.tip, options, change)
            show_choice(box, value)
            return box
        edit = described(QLineEdit("" if value is None else f"{value:.12g}"), each.title, each.tip)
        edit.setPlaceholderText("Automatic" if each.optional else "")
        edit.editingFinished.connect(lambda: change(_typed(edit.text(), each.kind)))
        return edit

    def _change(self, index: int, name: str, value: Any) -> None:
        if index >= len(self.steps) or getattr(self.steps[index], name, value) == value:
            return  # a box that loses the focus reports too, even as its card is taken away
        steps = list(self.steps)
        try:
            steps[index] = replace(steps[index], **{name: value})
        except DataError as error:
            self.refused.emit(error)
        else:
            self.edited.emit(steps[index].title.lower(), tuple(steps))

    def _swap(self, first: int) -> None:
        steps = list(self.steps)
        steps[first], steps[first + 1] = steps[first + 1], steps[first]
        self.edited.emit("order of the steps", tuple(steps))

    def _remove(self, index: int) -> None:
        self.edited.emit("removal of a step", self.steps[:index] + self.steps[index + 1 :])


def _typed(text: str, kind: type) -> float | None:
    """NaN, which no step allows, if it is not a number of this kind."""
    try:
        return kind(text.replace(",", ".").replace("−", "-")) if text.strip() else None
    except ValueError:
        return math.nan
