"""Every figure and table, and where it stands. The report follows the same order."""

from .accuracy import ACCURACY, CONFUSION
from .associations import ASSOCIATIONS
from .components import COMPONENTS
from .generated import ALONG, PROBE
from .kind import FigureKind, Kind
from .listings import ALL_VARIABLES, DATA
from .outliers import OUTLIERS, WHY_ODD
from .reconstruction import RECONSTRUCTION
from .scores import PAIRS, SCORE_MAPS, SCORES
from .scree import SCREE
from .steps import LESSON
from .variables import BIPLOT, CIRCLE, SORTED_LOADINGS

# Each tab's rows of panels.
TABS: dict[str, list[list[Kind]]] = {
    "Overview": [[SCREE, SCORES], [COMPONENTS, RECONSTRUCTION]],
    "Explore": [[PAIRS, SCORE_MAPS, ASSOCIATIONS], [PROBE, ALONG]],
    "Variables": [[SORTED_LOADINGS, BIPLOT, CIRCLE], [ALL_VARIABLES]],
    "Outliers": [[OUTLIERS, WHY_ODD]],
    "Accuracy": [[ACCURACY, CONFUSION]],
    "Steps": [[LESSON]],
    "Data": [[DATA]],
}
FIGURES = {
    kind.id: kind
    for rows in TABS.values()
    for row in rows
    for kind in row
    if isinstance(kind, FigureKind)
}
