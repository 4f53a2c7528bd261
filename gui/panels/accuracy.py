"""The panels of the Accuracy tab."""

from functools import partial
from typing import Any

from engine.measures.accuracy import METHODS
from engine.project.project import Analysis

from ..figures.accuracy import accuracy_curve, confusion, measured
from ..state.workspace import Workspace
from ..widgets.controls import choice
from .figure_panel import FigurePanel
from .panel import Work


class AccuracyPanel(FigurePanel):
    title = "Accuracy"
    tip = (
        "How often unseen samples are put in the right class from their first k scores. File › "
        "Test set chooses other samples."
    )
    follows, weight = ("k",), 1.25

    def work(self, analysis: Analysis) -> Work:
        return partial(accuracy_curve, analysis)


class ConfusionPanel(FigurePanel):
    title = "Confusion"
    tip = "Which classes are taken for which, with the components kept."
    follows, slow = ("k",), True

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.method = choice(
            "Classifier",
            "How a sample's class is decided",
            dict(reversed(METHODS.items())),
            self.refresh,
            15,
        )
        self.add_tools(self.method)

    def choices(self) -> tuple[Any, ...]:
        return (self.method.currentData(),)

    def work(self, analysis: Analysis) -> Work:
        return partial(confusion, analysis, method=self.method.currentData())

    def gripped(self, grip: str, x: float, y: float) -> None:
        if not self.drawn or self.worker.busy:
            return
        found = measured(self.drawn)
        rows = found.taken_for(round(y), round(x), self.drawn.k, self.method.currentData())
        if found.test:  # these are not samples of the dataset, so they are shown beside them
            self.workspace.spotlight_on(found.test.only(rows) if len(rows) else None)
        else:
            self.workspace.select("samples", rows)
