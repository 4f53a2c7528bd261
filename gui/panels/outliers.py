"""The outlier plot, with its button that selects what is flagged."""

from ..figures.outliers import distances
from ..widgets.controls import button
from .figure_panel import FigurePanel


class OutliersPanel(FigurePanel):
    def add_controls(self) -> None:
        self.add_tools(
            button("Select flagged", "Select the samples beyond a limit", self._select_flagged)
        )

    def _select_flagged(self) -> None:
        if self.drawn and self.up_to_date:
            self.workspace.select("samples", self.drawn.result.rows[distances(self.drawn).flagged])
