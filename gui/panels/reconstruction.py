"""One sample, rebuilt from the kept components."""

from ..figures.scene import Scene
from ..widgets.controls import number, silently
from .figure_panel import FigurePanel


class ReconstructionPanel(FigurePanel):
    def add_controls(self) -> None:
        self.sample = number(
            "Sample to rebuild", "The sample's place in the file", 1, 1, self._step, "No. "
        )
        self.sample.setFixedWidth(100)
        self.add_tools(self.sample)

    def sync(self, scene: Scene) -> None:
        result = scene.result
        self._row = int(result.rows[result.position_of(scene.view.sample)])
        with silently(self.sample):
            self.sample.setRange(int(result.rows[0]) + 1, int(result.rows[-1]) + 1)
            self.sample.setValue(self._row + 1)

    def _step(self, value: int) -> None:
        result, row = self.workspace.current.result, value - 1
        position = result.position_of(row)
        if row < self._row and result.rows[position] > row:  # stepping back over an excluded one
            position -= 1
        self.workspace.look_at(int(result.rows[position]))
