"""Which annotation each component follows."""

from dataclasses import replace

import numpy as np

from engine.base.colouring import BLUES, mapped
from engine.base.errors import DataError, Progress
from engine.measures import groups
from engine.project.project import Analysis

from ..plotting.marks import Figure
from .kind import FigureKind
from .parts import heatmap
from .scene import Scene

MOST_ANNOTATIONS, MOST_FINDINGS = 12, 3


def associations(scene: Scene, progress: Progress) -> Figure:
    found = groups.associations(scene.result, progress)
    if not (shares := found.shares):
        raise DataError("No annotation has enough samples in each of two or more groups.")
    names = sorted(shares, key=lambda name: -np.nanmax(shares[name]))[:MOST_ANNOTATIONS]
    table = np.array([shares[name] for name in names])
    texts = [["" if np.isnan(share) else f"{share:.2f}" for share in row] for row in table]
    chart = heatmap(mapped(table, 0, 1, BLUES), texts, found.components, names)
    said = found.findings[:MOST_FINDINGS] or ["No component clearly follows an annotation."]
    return Figure(
        [[replace(chart, note="Adjusted R²")]],
        " ".join(said + found.confounded[:MOST_FINDINGS]),
        description="The share of each component's variance that an annotation of the samples "
        "explains (adjusted R²).",
    )


def _annotated(analysis: Analysis) -> bool:
    """Not by identifiers alone, which have about as many levels as there are samples.

    Every sample also has its total and its share of gaps.
    """
    result = analysis.result
    amounts = len(result.preparation.inputs) >= groups.FEWEST_FOR_A_TOTAL
    if result.missing or (amounts and not analysis.dataset.image_shape):
        return True
    most = len(analysis.dataset.values) / 2
    return any(a.levels is None or 1 < len(a.levels) <= most for a in analysis.dataset.annotations)


ASSOCIATIONS = FigureKind(
    "what_each_component_follows",
    "What each component follows",
    "The share of each component's variance that an annotation explains (adjusted R²).",
    associations,
    _annotated,
    brief=True,
)
