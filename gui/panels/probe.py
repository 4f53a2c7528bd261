"""The probe, which is moved about the score plane."""

from ..figures.generated import ProbeOptions, probe_at, probe_moved
from ..figures.scene import Scene
from .figure_panel import FigurePanel


class ProbePanel(FigurePanel):
    def add_controls(self) -> None:
        self.canvas.stepped.connect(self._step)

    def gripped(self, grip: str, x: float, y: float) -> None:
        self.choose("probe", ProbeOptions, True, at=probe_at(self.workspace.current.shown, x, y))

    def _step(self, across: float, up: float) -> None:
        at = probe_moved(Scene.around(self.workspace.current), across, up)
        self.choose("probe", ProbeOptions, True, at=at)
