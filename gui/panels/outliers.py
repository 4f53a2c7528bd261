"""The panels of the Outliers tab."""

from functools import partial
from typing import Any

from engine.project.project import Analysis

from ..figures.outliers import distances, outlier_map, why_odd
from ..state.workspace import Workspace
from ..widgets.controls import button, choice, show_choice
from .figure_panel import STYLE, FigurePanel
from .panel import Work


class OutliersPanel(FigurePanel):
    title = "Outliers"
    tip = (
        "To the right: extreme, but of the usual kind. At the top: of a kind that the "
        "components do not describe."
    )
    follows, slow, weight = (*STYLE, "k", "robust"), True, 1.45

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.fit = choice(
            "Kind of fit",
            "A group of outliers can pull a classical fit towards itself and so hide. A robust "
            "fit resists that.",
            {True: "Robust fit", False: "Classical fit"},
            lambda robust: workspace.look("outlier fit", robust=robust),
        )
        self.add_tools(
            self.fit,
            button("Select flagged", "Select the samples beyond a limit", self._select_flagged),
        )

    def sync(self, analysis: Analysis) -> None:
        show_choice(self.fit, analysis.view.robust)

    def work(self, analysis: Analysis) -> Work:
        return partial(outlier_map, analysis)

    def _select_flagged(self) -> None:
        if self.drawn and self.up_to_date:
            self.workspace.select("samples", self.drawn.result.rows[distances(self.drawn).flagged])


class ReasonsPanel(FigurePanel):
    title = "What makes it odd"
    tip = "Click a sample in the outlier plot to see which variables set it apart."
    follows, slow = ("k", "robust", "sample"), True

    def choices(self) -> tuple[Any, ...]:
        return (self.workspace.new_row,)

    def work(self, analysis: Analysis) -> Work:
        return partial(why_odd, analysis, new_row=self.workspace.new_row)
