"""The panels of the Explore tab."""

from functools import partial
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSlider

from engine import Dataset
from engine.project.project import Analysis

from ..figures.generated import one_component, probe
from ..figures.scores import associations, pairs, score_maps
from ..state.workspace import Workspace
from ..widgets.controls import described, number, silently
from .figure_panel import STYLE, FigurePanel
from .panel import Work


class PairsPanel(FigurePanel):
    title = "Pairs"
    tip = "The first components against each other."
    follows = (*STYLE, "axes")

    def work(self, analysis: Analysis) -> Work:
        return partial(pairs, analysis)


class AssociationsPanel(FigurePanel):
    title = "What each component follows"
    tip = "The share of each component's variance that an annotation explains (adjusted R²)."

    def work(self, analysis: Analysis) -> Work:
        return partial(associations, analysis)


class MapsPanel(FigurePanel):
    title = "Score maps"
    tip = "The scores laid out as the image that the spectra came from."
    follows = ("axes",)

    def applies_to(self, dataset: Dataset) -> bool:
        return bool(dataset.map_shape)

    def work(self, analysis: Analysis) -> Work:
        return partial(score_maps, analysis)


class ProbePanel(FigurePanel):
    title = "Probe"
    tip = "Drag the probe to see the sample that the model puts at that place."
    follows, weight = (*STYLE, "axes"), 1.5

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.at = (0.0, 0.0)
        self._plane: object = None

    def sync(self, analysis: Analysis) -> None:
        if (plane := (analysis.result.model, analysis.axes)) != self._plane:
            self._plane, self.at = plane, (0, 0)

    def choices(self) -> tuple[Any, ...]:
        return self.at

    def work(self, analysis: Analysis) -> Work:
        return partial(probe, analysis, at=self.at)

    def gripped(self, grip: str, x: float, y: float) -> None:
        self.at = (x, y)
        self.refresh()


class AlongPanel(FigurePanel):
    title = "Along a component"
    tip = "The mean sample, plus or minus up to three standard deviations of one component."

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.component = number("Component to move along", "", 1, 1, self.refresh, "PC")
        self.slider = described(
            QSlider(Qt.Orientation.Horizontal),
            "Standard deviations",
            "From −3 to +3 standard deviations",
        )
        self.slider.setRange(-30, 30)
        self.slider.valueChanged.connect(self.refresh)
        self.add_tools(self.component, self.slider)
        self.slider.setMinimumWidth(90)

    def sync(self, analysis: Analysis) -> None:
        with silently(self.component):
            self.component.setMaximum(analysis.result.count)

    def choices(self) -> tuple[Any, ...]:
        return self.component.value(), self.slider.value()

    def work(self, analysis: Analysis) -> Work:
        return partial(
            one_component,
            analysis,
            index=self.component.value() - 1,
            deviations=self.slider.value() / 10,
        )
