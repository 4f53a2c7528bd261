"""The accuracy curve, and the confusion matrix, whose cells select their samples."""

from ..figures.accuracy import ConfusionOptions, measured
from ..figures.group_test import groupings
from ..figures.look import Look
from ..figures.scene import Scene
from .figure_panel import FigurePanel


class AccuracyPanel(FigurePanel):
    def sync(self, scene: Scene) -> None:
        super().sync(scene)
        self.opener.setVisible(len(groupings(scene)) > 1)  # the class is no choice of replicates


class ConfusionPanel(FigurePanel):
    def add_controls(self) -> None:
        self.canvas.stepped.connect(self._step)
        self.workspace.selection_changed.connect(self._leave_cell)

    def gripped(self, grip: str, x: float, y: float) -> None:
        if not (scene := self.drawn):
            return
        found, method = measured(scene), scene.options(ConfusionOptions).method
        order = scene.options(Look).order_of(found.levels)
        column, row = (min(max(round(place), 0), len(order) - 1) for place in (x, y))
        rows = found.taken_for(order[row], order[column], scene.k, method)
        if found.test:  # these are not samples of the dataset, so they are shown beside them
            self.workspace.spotlight_on(found.test.only(rows) if len(rows) else None)
        else:
            self.workspace.select("samples", rows)
        self.look_at(cell=(column, row))

    def _step(self, across: float, up: float) -> None:
        if self.up_to_date:
            column, row = self.glance.cell or (-across, up)  # the first key goes to the corner
            self.gripped("cell", column + across, row - up)

    def _leave_cell(self) -> None:
        self.look_at(cell=None)
