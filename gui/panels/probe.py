"""The probe, which is dragged about the score plane."""

from ..figures.generated import ProbeOptions, probe_at
from .figure_panel import FigurePanel


class ProbePanel(FigurePanel):
    def gripped(self, grip: str, x: float, y: float) -> None:
        self.choose("probe", ProbeOptions, True, at=probe_at(self.workspace.current.shown, x, y))
