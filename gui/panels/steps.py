"""The walk through the method."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QSlider

from engine.data.dataset import find_name, picked
from engine.measures.lesson import angle_of

from ..figures.geometry import LessonOptions, cloud_variables
from ..figures.lesson import steps_for
from ..figures.scene import Scene
from ..figures.space import spun
from ..widgets.controls import (
    button,
    choice,
    described,
    holding,
    label,
    name_picker,
    number,
    offer,
    row,
    show_choice,
    show_name,
    silently,
)
from .figure_panel import FigurePanel

MOST_LISTED, SLIDER_STEPS = 200, 50
CAPTION_SIZES = (12, 14, 24)  # pixels: in a low panel, as usual, and for a projector


class StepsPanel(FigurePanel):
    def add_controls(self) -> None:
        self.step = choice("Step", "Go to a step", {}, lambda page: self.look_at(page=page), 15)
        self.back = button("Back", "Go to the step before", partial(self._advance, -1))
        self.next = button("Next", "Go to the next step", partial(self._advance, 1), "primary")
        for key, turner in (("PgUp", self.back), ("PgDown", self.next)):  # as remote controls send
            QShortcut(QKeySequence(key), turner).activated.connect(turner.click)
        self.add_tools(self.back, self.step, self.next)
        self.caption.setObjectName("lesson")
        self.pickers = [
            name_picker(f"{which} variable", "A variable of the cloud.", partial(self._pick, index))
            for index, which in enumerate(("First", "Second", "Third"))
        ]
        for picker in self.pickers:
            picker.setMinimumContentsLength(14)
        self.angle = number(
            "Angle of the line", "Turn the line", 0, 179, lambda angle: self.look_at(angle=angle)
        )
        self.angle.setSuffix("°")
        self.angle.setWrapping(True)
        self.turned = described(QSlider(Qt.Orientation.Horizontal), "Turn the cloud")
        self.turned.setRange(0, SLIDER_STEPS)
        self.turned.setMinimumWidth(160)
        self.turned.valueChanged.connect(lambda step: self.look_at(turned=step / SLIDER_STEPS))
        self._cloud_row = holding(
            row(label("Variables"), *self.pickers, 12, self.angle, self.turned, None)
        )
        self.rows.insertWidget(1, self._cloud_row)
        self._source: Path | None = None

    def sync(self, scene: Scene) -> None:
        super().sync(scene)
        result, steps = scene.result, steps_for(scene)
        page = min(self.glance.page, len(steps) - 1) if self._source == scene.dataset.source else 0
        self._source = scene.dataset.source  # another file starts the lesson again
        self.glance, step = replace(self.glance, page=page), steps[page]
        offer(self.step, {index: f"{index + 1}  {each.title}" for index, each in enumerate(steps)})
        show_choice(self.step, page)
        self.back.setEnabled(page > 0)
        self.next.setEnabled(page < len(steps) - 1)
        self._cloud_row.setVisible(step.variables > 0)
        self.angle.setVisible(step.slider == "angle")
        self.turned.setVisible(step.slider == "turned")
        with silently(self.angle, self.turned):
            self.turned.setValue(round(self.glance.turned * SLIDER_STEPS))
            self.angle.setValue(round(self.glance.angle))
        names, positions = result.variable_names, cloud_variables(scene) if step.variables else []
        for index, picker in enumerate(self.pickers):
            picker.setVisible(index < step.variables)
            if index < step.variables:
                offer(picker, {name: name for name in picked(names, result.columns[:MOST_LISTED])})
                show_name(picker, names[result.columns[positions[index]]])
        low, usual, large = CAPTION_SIZES
        size = large if scene.options(LessonOptions).projector else usual
        style = f"font-size: {max(min(size, self.height() // 26), low)}px"
        if style != self.caption.styleSheet():
            self.caption.setStyleSheet(style)

    def gripped(self, grip: str, x: float, y: float) -> None:
        if grip in ("turn", "angle"):
            self.look_at(
                angle=round(angle_of(x, y)) % 180 if grip == "turn" else round(min(max(x, 0), 179))
            )
        super().gripped(grip, x, y)

    def spin(self, across: float, down: float) -> None:
        self.look_at(camera=tuple(spun(*self.glance.camera, across, down).values()))

    def _advance(self, by: int) -> None:
        self.look_at(page=self.glance.page + by)

    def _pick(self, which: int, typed: str) -> None:
        scene = Scene.around(self.workspace.current)
        names = picked(scene.result.variable_names, scene.result.columns)
        chosen = picked(names, cloud_variables(scene))
        if (found := find_name(typed, names)) is not None:
            # One that is in the cloud already changes places.
            chosen = [chosen[which] if name == names[found] else name for name in chosen]
            chosen[which] = names[found]
            self.choose("variables of the lesson", LessonOptions, variables=tuple(chosen))
        self.refresh()
