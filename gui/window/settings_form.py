"""The settings that change the numbers. Scaling is in view, and the rest is folded away."""

from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QWidget

from engine.prepare.presets import PRESETS
from engine.prepare.settings import FILLINGS, SCALES, only_preset
from engine.prepare.step import Step
from engine.project.project import Analysis
from engine.project.step_edits import own_steps, steps_on_show

from ..state.workspace import Workspace
from ..widgets.controls import (
    button,
    choice,
    column,
    holding,
    icon,
    label,
    number,
    offer,
    row,
    show_choice,
    silently,
    tool,
)
from .step_list import StepList, form_layout

SCALE_TIPS = {
    "none": "Take off each variable's mean. Right when all variables share a unit, as in spectra.",
    "standard": "Give every variable the same variance. Right when units differ.",
    "pixel": "Bring pixel values to the range 0 to 1, and centre them.",
    "area": "Let each cell of the globe count by its area, so that the poles do not outweigh it.",
}
KINDS_OF_DATA = {
    "array": "plain arrays",
    "table": "tables",
    "images": "images",
    "spectra": "spectra",
}


class SettingsForm(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.scales = {}
        self._group = QButtonGroup(self)
        for scale, tip in SCALE_TIPS.items():
            self.scales[scale] = made = button(
                SCALES[scale], tip, partial(self._scale, scale), "choice"
            )
            made.setCheckable(True)
            self._group.addButton(made)
        self.automatic = label(style="caption")
        self.preset = choice(
            "Kind of data", "Prepare them as their field usually does", {}, self._preset
        )
        self.does = label(style="caption", wraps=True)
        self.steps = StepList()
        self.steps.edited.connect(self._steps)
        self.steps.refused.connect(self._refused)
        self.gaps = choice("Gaps", "What to do about missing values", FILLINGS, self._gaps)
        self.all_scales = choice(
            "All scalings", "What each centred variable is divided by", SCALES, self._scale
        )
        self.most = number(
            "Components",
            "The most components to compute. Only very large data need this.",
            0,
            100_000,
            lambda n: self._set("components computed", max_components=n or None),
        )
        self.most.setSpecialValueText("All, if feasible")
        form = form_layout()
        for control in (self.gaps, self.all_scales, self.most):
            form.addRow(control.accessibleName(), control)
        self.pin = button(
            "Pin this result to compare",
            "Keep it in the Preparation tab, beside whatever you try next",
            self._pin,
            "link",
        )
        self.folded = holding(column(self.steps, form, self.pin))
        self.folded.hide()
        self.fold = tool(
            "right", "Preparation", self._unfold, "Presets, steps, missing values and more scalings"
        )
        self.fold.setText("Preparation")
        self.fold.setObjectName("fold")
        self.fold.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        heading = row(label("Scaling", "heading"), None, self.automatic)
        scales = row(*reversed(self.scales.values()), gap=4)
        self.setLayout(column(heading, scales, 4, self.fold, self.preset, self.does, self.folded))
        self._shown: object = None
        workspace.changed.connect(self._sync)
        workspace.settled.connect(self._settle)

    def _unfold(self) -> None:
        self.folded.setVisible(self.folded.isHidden())
        self.fold.setIcon(icon("right" if self.folded.isHidden() else "down"))
        self._settle()

    def _set(self, text: str, **changes: Any) -> None:
        self.workspace.set(text, **changes)
        self._settle()

    def _scale(self, scale: str) -> None:
        # Named, as a chosen scale would otherwise turn an automatic preset off.
        self._set("scaling", scale=scale, prepare=self.workspace.settings.preset)

    def _gaps(self, missing: str) -> None:
        self._set("gaps", missing=missing)

    def _preset(self, name: str | None) -> None:
        if name:
            self._set("kind of data", **only_preset(name, self.steps.steps))

    def _steps(self, text: str, steps: tuple[Step, ...]) -> None:
        self._set(text, **own_steps(self.workspace.settings, self.workspace.current.result, steps))

    def _refused(self, error: Exception) -> None:
        self.workspace.report(error)
        self.steps.show_steps(self.steps.steps, self.workspace.current.dataset, afresh=True)

    def _pin(self) -> None:
        analysis = self.workspace.current
        pinned = None if analysis.project.pinned else analysis.result.as_chosen
        self.workspace.edit("pin", lambda project, _: replace(project, pinned=pinned))

    def _settle(self) -> None:
        self._shown = None
        self._sync()

    def _sync(self) -> None:
        analysis = self.workspace.analysis
        if (
            not analysis
            or (shown := (analysis.result.model, analysis.project.pinned, analysis.dataset))
            == self._shown
        ):
            return
        self._shown, settings = shown, self.workspace.settings
        self._show_scale(analysis)
        self._show_steps(analysis)
        show_choice(self.gaps, settings.missing)
        show_choice(self.all_scales, settings.scale)
        with silently(self.most):
            self.most.setValue(settings.max_components or 0)
        self.pin.setText("Unpin" if analysis.project.pinned else self.pin.accessibleName())

    def _show_scale(self, analysis: Analysis) -> None:
        settings, dataset, result = self.workspace.settings, analysis.dataset, analysis.result
        scale = result.scale if settings.scale == "auto" else settings.scale
        pixels = scale == "pixel" or (
            dataset.kind == "images" and dataset.values.dtype.kind != "f" and scale != "none"
        )
        on_globe = dataset.row_areas is not None
        self._group.setExclusive(False)
        for name, control in self.scales.items():
            control.setChecked(name == scale)
        self._group.setExclusive(True)
        self.scales["pixel"].setVisible(pixels)
        self.scales["area"].setVisible(on_globe and not pixels)
        self.scales["none"].setVisible(not pixels)
        self.scales["standard"].setVisible(pixels or not on_globe)
        offer(self.all_scales, {key: SCALES[key] for key in SCALES if key != "area" or on_globe})
        if settings.scale == "auto":
            kinds = KINDS_OF_DATA[dataset.kind] if result.preset == "none" else "these data"
            self.automatic.setText(f"usual for {'the globe' if on_globe else kinds}")
        else:
            has_button = scale in self.scales and not self.scales[scale].isHidden()
            self.automatic.setText("" if has_button else SCALES[scale])

    def _show_steps(self, analysis: Analysis) -> None:
        settings, result = self.workspace.settings, analysis.result
        steps = steps_on_show(settings, result)
        self.steps.show_steps(steps, analysis.dataset)
        preset = result.preset if settings.preset == "auto" else settings.preset
        own: dict[str | None, str] = {None: "Your own steps"} if steps and preset == "none" else {}
        offer(self.preset, own | {name: each.title for name, each in PRESETS.items()})
        show_choice(self.preset, None if own else preset)
        self.preset.setVisible(bool(steps) or not self.folded.isHidden())
        self.does.setText(f"With {PRESETS[preset].does}.")
        self.does.setVisible(preset != "none" and self.folded.isHidden())
