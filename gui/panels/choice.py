"""Which class of panel shows a kind of figure or table."""

from ..figures.kind import Kind
from ..state.workspace import Workspace
from .accuracy import AccuracyPanel, ConfusionPanel
from .arrows import ArrowsPanel
from .components import ComponentsPanel
from .composition import CompositionPanel
from .figure_panel import FigurePanel
from .maps import MapPanel, PhotographPanel
from .outliers import OutliersPanel
from .panel import Panel
from .probe import ProbePanel
from .reconstruction import ReconstructionPanel
from .rotation import LoadingMatrixPanel
from .scores import ScoresPanel
from .scree import ScreePanel
from .spectra import SpectraPanel
from .steps import StepsPanel
from .tables import DataPanel, VariablesPanel

# Only for gestures and controls that do not derive from a figure's options.
SPECIAL: dict[str, type[FigurePanel | DataPanel | VariablesPanel]] = {
    "scree": ScreePanel,
    "scores": ScoresPanel,
    "components": ComponentsPanel,
    "reconstruction": ReconstructionPanel,
    "map": MapPanel,
    "photograph": PhotographPanel,
    "spectra": SpectraPanel,
    "probe": ProbePanel,
    "biplot": ArrowsPanel,
    "correlation_circle": ArrowsPanel,
    "outliers": OutliersPanel,
    "accuracy": AccuracyPanel,
    "confusion": ConfusionPanel,
    "loading_matrix": LoadingMatrixPanel,
    "steps": StepsPanel,
    "multi_panel": CompositionPanel,
    "data": DataPanel,
    "verdicts": DataPanel,
    "all_variables": VariablesPanel,
}


def panel_for(kind: Kind, workspace: Workspace) -> Panel:
    return SPECIAL.get(kind.id, FigurePanel)(workspace, kind)
