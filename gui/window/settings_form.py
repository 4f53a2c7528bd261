"""The settings that change the numbers. Scaling is in view, and the rest is folded away."""

import math
from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QButtonGroup, QFormLayout, QLineEdit, QWidget

from engine.prepare.preparation import LOG_BASES
from engine.prepare.settings import CHOICES, SCALES

from ..state.workspace import Workspace
from ..widgets.controls import (
    button,
    choice,
    column,
    described,
    holding,
    icon,
    label,
    number,
    row,
    show_choice,
    silently,
    tool,
)

SCALE_TIPS = {
    "none": "Take off each variable's mean. Right when all variables share a unit, as in spectra.",
    "standard": "Give every variable the same variance. Right when units differ.",
    "pixel": "Bring pixel values to the range 0 to 1, and centre them.",
}
FIELDS = {
    "missing": ("Gaps", "What to do about missing values"),
    "normalise": ("Normalise", "Remove differences in the overall size of samples"),
    "transform": ("Transform", "For values that span orders of magnitude"),
    "filter": ("Derivative", "Savitzky–Golay smoothing or derivatives, for spectra"),
    "scale": ("All scalings", "What each centred variable is divided by"),
}


class SettingsForm(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.scales = {}
        self._group = QButtonGroup(self)
        for scale, tip in SCALE_TIPS.items():
            self.scales[scale] = made = button(
                SCALES[scale], tip, partial(self._set, "scale", scale), "choice"
            )
            made.setCheckable(True)
            self._group.addButton(made)
        self.choices = {
            name: choice(*FIELDS[name], CHOICES[name], partial(self._set, name)) for name in FIELDS
        }
        self.offset = described(
            QLineEdit(),
            "Offset",
            "Added before the logarithm. Leave it empty to have zeros dealt with for you.",
        )
        self.offset.editingFinished.connect(self._set_offset)
        self.points = number(
            "Window",
            "Points in the filter's window; an odd number",
            3,
            999,
            lambda n: self._set("window", n | 1),
        )
        self.points.setSingleStep(2)
        self.degree = number(
            "Degree",
            "Of the polynomial that is fitted in each window",
            0,
            6,
            partial(self._set, "degree"),
        )
        self.most = number(
            "Components",
            "The most components to compute. Only very large data need this.",
            0,
            100_000,
            lambda n: self._set("max_components", n or None),
        )
        self.most.setSpecialValueText("All, if feasible")
        self._form = form = QFormLayout()
        form.setContentsMargins(0, 0, 0, 0)
        form.setVerticalSpacing(5)
        form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
        first, second, third, fourth, last = self.choices.values()
        for control in (
            first,
            second,
            third,
            self.offset,
            fourth,
            self.points,
            self.degree,
            last,
            self.most,
        ):
            form.addRow(control.accessibleName(), control)
        self.folded = holding(form)
        self.folded.hide()
        self.fold = tool(
            "right",
            "Preparation",
            tip="Missing values, normalisation, logarithms, derivatives and more scalings",
        )
        self.fold.setText("Preparation")
        self.fold.setObjectName("fold")
        self.fold.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self.fold.clicked.connect(self._unfold)
        self.automatic = label(style="caption")
        heading = row(label("Scaling", "heading"), None, self.automatic)
        self.setLayout(
            column(heading, row(*reversed(self.scales.values()), gap=4), 4, self.fold, self.folded)
        )
        self._shown: object = None
        workspace.changed.connect(self._sync)
        workspace.settled.connect(self._settle)

    def _unfold(self) -> None:
        self.folded.setVisible(self.folded.isHidden())
        self.fold.setIcon(icon("right" if self.folded.isHidden() else "down"))

    def _set(self, name: str, value: Any) -> None:
        self.workspace.set(
            FIELDS[name][0].lower() if name in FIELDS else "preparation", **{name: value}
        )
        self._settle()

    def _set_offset(self) -> None:
        try:
            offset = float(self.offset.text().replace(",", "."))
        except ValueError:
            offset = math.nan
        self._set("log_offset", offset if math.isfinite(offset) else None)

    def _settle(self) -> None:
        self._shown = None
        self._sync()

    def _sync(self) -> None:
        analysis = self.workspace.analysis
        if not analysis or analysis.result.model is self._shown:
            return
        self._shown, settings, dataset = (
            analysis.result.model,
            self.workspace.settings,
            analysis.dataset,
        )
        scale = analysis.result.scale if settings.scale == "auto" else settings.scale
        pixels = scale == "pixel" or (
            dataset.kind == "images" and dataset.values.dtype.kind != "f" and scale != "none"
        )
        self._group.setExclusive(False)
        for name, control in self.scales.items():
            control.setChecked(name == scale)
        self._group.setExclusive(True)
        self.scales["pixel"].setVisible(pixels)
        self.scales["none"].setVisible(not pixels)
        kinds = {"array": "plain arrays", "table": "tables"}.get(dataset.kind, dataset.kind)
        has_button = scale in self.scales and not self.scales[scale].isHidden()
        chosen = "" if has_button else SCALES[scale]
        self.automatic.setText(f"usual for {kinds}" if settings.scale == "auto" else chosen)
        for name, box in self.choices.items():
            show_choice(box, getattr(settings, name))
        with silently(self.offset, self.points, self.degree, self.most):
            self.offset.setText(
                "" if settings.log_offset is None else f"{settings.log_offset:.12g}"
            )
            self.offset.setPlaceholderText(f"Automatic ({analysis.result.preparation.offset:g})")
            self.points.setValue(settings.window)
            self.degree.setValue(settings.degree)
            self.most.setValue(settings.max_components or 0)
        self._form.setRowVisible(
            self.offset, settings.transform in LOG_BASES or self.offset.text() != ""
        )
        self._form.setRowVisible(
            self.choices["filter"], dataset.kind != "images" or settings.filter != "none"
        )
        for part in (self.points, self.degree):
            self._form.setRowVisible(part, settings.filter != "none")
