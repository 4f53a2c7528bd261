"""One sample, rebuilt from the kept components."""

from functools import partial
from typing import Any

from engine.project.project import Analysis

from ..figures.reconstruction import reconstruction
from ..state.workspace import Workspace
from ..widgets.controls import number, silently
from .figure_panel import FigurePanel
from .panel import Work


class ReconstructionPanel(FigurePanel):
    title = "Reconstruction"
    tip = (
        "What the kept components make of one sample. Move the slider above, or click a point "
        "in the scores."
    )
    follows = ("k", "sample")

    def __init__(self, workspace: Workspace) -> None:
        super().__init__(workspace)
        self.sample = number(
            "Sample to rebuild", "The sample's place in the file", 1, 1, self._step, "Sample "
        )
        self.add_tools(self.sample)

    def sync(self, analysis: Analysis) -> None:
        result = analysis.result
        self._row = int(result.rows[result.position_of(analysis.view.sample)])
        with silently(self.sample):
            self.sample.setRange(int(result.rows[0]) + 1, int(result.rows[-1]) + 1)
            self.sample.setValue(self._row + 1)

    def choices(self) -> tuple[Any, ...]:
        return (self.workspace.new_row,)

    def work(self, analysis: Analysis) -> Work:
        return partial(reconstruction, analysis, new_row=self.workspace.new_row)

    def _step(self, value: int) -> None:
        result, row = self.workspace.current.result, value - 1
        position = result.position_of(row)
        if row < self._row and result.rows[position] > row:  # stepping back over an excluded one
            position -= 1
        self.workspace.look_at(int(result.rows[position]))
