"""The plots of the Variables tab."""

from functools import partial
from typing import Any

from engine.project.project import Analysis

from ..figures.variables import MOST_ARROWS, biplot, correlation_circle, sorted_loadings
from ..state.workspace import Workspace
from ..widgets.controls import number, silently
from .figure_panel import STYLE, FigurePanel
from .panel import Work


class LoadingsPanel(FigurePanel):
    title = "Sorted loadings"
    tip = "The variables that make up one component: the entries of its unit eigenvector."
    weight, tallness = 0.98, 1.65

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.component = number("Component whose loadings are shown", "", 1, 1, self.refresh, "PC")
        self.add_tools(self.component)

    def sync(self, analysis: Analysis) -> None:
        with silently(self.component):
            self.component.setMaximum(analysis.result.count)

    def choices(self) -> tuple[Any, ...]:
        return (self.component.value(),)

    def work(self, analysis: Analysis) -> Work:
        return partial(sorted_loadings, analysis, index=self.component.value() - 1)


class ArrowsPanel(FigurePanel):
    """Selected variables get an arrow, however weak they are."""

    def choices(self) -> tuple[Any, ...]:
        return tuple(self.workspace.selection["variables"].nonzero()[0][:MOST_ARROWS].tolist())

    def show_selection(self) -> None:
        super().show_selection()
        self.refresh()


class BiplotPanel(ArrowsPanel):
    title = "Biplot"
    tip = "Samples and variables together. A sample far along an arrow is high in that variable."
    follows = (*STYLE, "axes", "names", "ellipses")
    weight = 1.3

    def work(self, analysis: Analysis) -> Work:
        return partial(biplot, analysis, wanted=self.choices())


class CirclePanel(ArrowsPanel):
    title = "Correlation circle"
    tip = (
        "How each variable correlates with the two components. Near the circle, they describe "
        "it well."
    )
    follows, weight = ("axes",), 0.95

    def work(self, analysis: Analysis) -> Work:
        return partial(correlation_circle, analysis, wanted=self.choices())
