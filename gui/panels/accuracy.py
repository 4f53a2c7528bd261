"""The confusion matrix, whose cells select their samples."""

from ..figures.accuracy import ConfusionOptions, measured
from .figure_panel import FigurePanel


class ConfusionPanel(FigurePanel):
    def gripped(self, grip: str, x: float, y: float) -> None:
        if not self.drawn or self.worker.busy:
            return
        found, method = measured(self.drawn), self.drawn.options(ConfusionOptions).method
        rows = found.taken_for(round(y), round(x), self.drawn.k, method)
        if found.test:  # these are not samples of the dataset, so they are shown beside them
            self.workspace.spotlight_on(found.test.only(rows) if len(rows) else None)
        else:
            self.workspace.select("samples", rows)
