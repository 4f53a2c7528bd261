"""The one control for the number of components kept."""

import math

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QDoubleSpinBox, QFrame

from ..state.workspace import Workspace
from ..widgets.controls import described, label, number, row, silently
from .kept_slider import KeptSlider

ROOMY = 800  # points


class KeptBar(QFrame):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.setObjectName("card")
        tip = "How many components are kept. Every panel follows."
        self.slider = described(KeptSlider(), "Components kept", tip)
        self.slider.valueChanged.connect(workspace.keep)
        self.count = number("Number of components kept", tip, 1, 1, workspace.keep)
        self.total = label(style="muted")
        self.share = described(
            QDoubleSpinBox(),
            "Variance to keep",
            "Type a share, such as 99, to find how many components it takes",
        )
        self.share.setRange(0.01, 100)
        self.share.setSuffix(" %")
        self.share.setKeyboardTracking(False)
        self.share.valueChanged.connect(
            lambda percent: workspace.look(
                "variance kept", True, k=None, share=round(percent / 100, 6)
            )
        )
        self.ending = label("of the variance", "muted")
        parts = (
            label("Components kept", "heading"),
            6,
            self.slider,
            6,
            self.count,
            self.total,
            self.share,
            self.ending,
        )
        self.setLayout(row(*parts, margins=[12, 6]))
        workspace.changed.connect(self._sync)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.ending.setVisible(self.width() >= ROOMY)  # otherwise the slider needs the room

    def _sync(self) -> None:
        if not (analysis := self.workspace.analysis):
            return
        result, k = analysis.result, analysis.k
        kept = 100 * float(result.cumulative[k - 1])
        with silently(self.slider, self.count, self.share):
            for control in (self.slider, self.count):
                control.setRange(1, result.count)
                control.setValue(k)
            self.slider.setPageStep(max(result.count // 20, 1))
            asked = 100 * (analysis.share or 1)
            self.share.setValue(min(asked, math.floor(100 * kept + 1e-6) / 100))
        self.total.setText(
            f"of {result.count:,}{'' if result.model.complete else ' computed'}, for at least"
        )
