"""The panels, and where each stands. They know the workspace but not each other."""

from .accuracy import AccuracyPanel, ConfusionPanel
from .components import ComponentsPanel
from .explore import AlongPanel, AssociationsPanel, MapsPanel, PairsPanel, ProbePanel
from .outliers import OutliersPanel, ReasonsPanel
from .reconstruction import ReconstructionPanel
from .scores import ScoresPanel
from .scree import ScreePanel
from .steps import StepsPanel
from .tables import DataPanel, VariablesPanel
from .variables import BiplotPanel, CirclePanel, LoadingsPanel

# Each tab's rows of panels.
PANELS = (
    ("Overview", ((ScreePanel, ScoresPanel), (ComponentsPanel, ReconstructionPanel))),
    ("Explore", ((PairsPanel, MapsPanel, AssociationsPanel), (ProbePanel, AlongPanel))),
    ("Variables", ((LoadingsPanel, BiplotPanel, CirclePanel), (VariablesPanel,))),
    ("Outliers", ((OutliersPanel, ReasonsPanel),)),
    ("Accuracy", ((AccuracyPanel, ConfusionPanel),)),
    ("Steps", ((StepsPanel,),)),
    ("Data", ((DataPanel,),)),
)
