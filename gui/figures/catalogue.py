"""Every figure and table, and where it stands. The report follows the same order."""

from .accuracy import ACCURACY, CONFUSION
from .associations import ASSOCIATIONS
from .components import COMPONENTS
from .composition import composition_of
from .generated import ALONG, PROBE
from .group_test import GROUP_TEST
from .kind import FigureKind, Kind
from .lesson import LESSON
from .listings import ALL_VARIABLES
from .maps import MAP, SCORE_MAPS
from .new_samples import DATA, VERDICTS
from .outliers import OUTLIERS, WHY_ODD
from .photograph import PHOTOGRAPH
from .preparation import BEFORE_AND_AFTER, COMPARISON
from .reconstruction import RECONSTRUCTION
from .rotation import COMPONENT_CORRELATIONS, LOADING_MATRIX
from .score_remarks import SCORES
from .scores import PAIRS
from .scree import SCREE
from .space import SCORES_3D
from .spectra import LEADING_SPECTRA, SPECTRA, STACKED_LOADINGS
from .stability import STABILITY
from .trend import TREND
from .variables import BIPLOT, CIRCLE, SORTED_LOADINGS

# Each tab's rows of panels.
TABS: dict[str, list[list[Kind]]] = {
    "Overview": [[MAP, LEADING_SPECTRA, PHOTOGRAPH, SCREE, SCORES], [COMPONENTS, RECONSTRUCTION]],
    "Explore": [[PAIRS, SCORES_3D, SCORE_MAPS, ASSOCIATIONS], [PROBE, ALONG, TREND]],
    "Variables": [[SORTED_LOADINGS, BIPLOT, CIRCLE], [ALL_VARIABLES]],
    "Outliers": [[OUTLIERS, WHY_ODD], [VERDICTS]],
    "Accuracy": [[ACCURACY, CONFUSION]],
    "Steps": [[LESSON]],
    "Data": [[DATA]],
    "Spectra": [[SPECTRA, STACKED_LOADINGS]],
    "Preparation": [[BEFORE_AND_AFTER], [COMPARISON]],
    "Rotation": [[LOADING_MATRIX, COMPONENT_CORRELATIONS]],
    "Tests": [[GROUP_TEST, STABILITY]],
}
FIGURES = {
    kind.id: kind
    for rows in TABS.values()
    for row in rows
    for kind in row
    if isinstance(kind, FigureKind)
}
MULTI_PANEL = composition_of(dict(FIGURES))
TABS["Multi-panel"], FIGURES[MULTI_PANEL.id] = [[MULTI_PANEL]], MULTI_PANEL
