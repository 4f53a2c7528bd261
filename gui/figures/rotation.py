"""The sorted matrix of loadings, rotated or not, and how the components correlate."""

import math
from dataclasses import dataclass, replace

import numpy as np

from engine.base.colouring import signed_pixels
from engine.base.errors import DataError, Progress
from engine.data.dataset import picked
from engine.measures import rotation as rotating
from engine.measures.adequacy import NOT_DEFINED, adequacy
from engine.measures.variables import strongest
from engine.project import requests
from engine.project.project import Analysis

from ..plotting.marks import Figure
from .kind import FigureKind
from .look import Look
from .options import Options, option
from .parts import heatmap
from .scene import Scene

FEWEST_VARIABLES, MOST_ROWS, ROWS_A_COLUMN, MOST_COLUMNS = 6, 60, 30, 12
PALE = 1.6  # the colour scale's reach, which keeps the numbers legible


@dataclass(frozen=True)
class RotationOptions(Options):
    id = requests.ID
    rotate: bool = option(
        False,
        "Rotate",
        "Turn the kept components so that each variable belongs to few. Every plot follows.",
        prominent=True,
    )
    method: str = option(
        "varimax",
        "Kind of rotation",
        "Varimax keeps the components uncorrelated; promax and oblimin let them correlate.",
        prominent=True,
        choices={method: method.capitalize() for method in rotating.METHODS},
    )


@dataclass(frozen=True)
class MatrixOptions(Options):
    id = "loading_matrix"
    hide_below: float = option(
        0.3,
        "Hide loadings below",
        choices={size: f"{size:g}" for size in (0.0, 0.2, 0.3, 0.4, 0.5)},
    )


def loading_matrix(scene: Scene, progress: Progress) -> Figure:
    result, k, asked = scene.result, scene.k, scene.options(RotationOptions)
    if asked.rotate and (why := rotating.why_not_rotated(k)):
        raise DataError(why)
    method, least = scene.requests.rotation, scene.options(MatrixOptions).hide_below
    loadings = rotating.standardised_pattern(result, k, method, progress)[:, :MOST_COLUMNS]
    shown = strongest(loadings, MOST_ROWS)
    shown = shown[rotating.simple_order(loadings[shown])]
    held, charts = rotating.communalities(result, k), []
    across = [result.name(index) for index in range(loadings.shape[1])]
    renamed = dict(scene.options(Look).variable_names)  # the user's own come before the file's
    wordings = dict(result.dataset.wordings)
    for rows in np.array_split(shown, math.ceil(len(shown) / ROWS_A_COLUMN)):
        large = np.abs(loadings[rows]) >= least
        texts = [
            [
                *(f"{x:.2f}" if show else "" for x, show in zip(loadings[row], own)),
                f"{held[row]:.2f}",
            ]
            for row, own in zip(rows, large)
        ]
        shades = np.column_stack([loadings[rows] * large, np.zeros(len(rows))])
        names = picked(result.variable_names, result.columns[rows])
        names = [name if name in renamed else wordings.get(name, name) for name in names]
        charts.append(heatmap(signed_pixels(shades, PALE), texts, [*across, "h²"], names))
    found = adequacy(result, progress)
    remarks = [found.sentence() if found else NOT_DEFINED]
    if not method:
        remarks.append("Not rotated.")
    if least:
        remarks.append(f"Loadings below {least:g} are hidden.")
    if len(shown) < len(loadings):
        remarks.append(f"The {len(shown)} strongest of {len(loadings):,} variables.")
    if k > MOST_COLUMNS:
        remarks.append(f"The first {MOST_COLUMNS} of {k} components.")
    how = f"after {rotating.METHODS[method]}" if method else "unrotated"
    return Figure(
        [charts],
        " ".join([*remarks, "h² is the communality."]),
        description=f"Loadings in units of each variable's standard deviation, {how}.",
    )


def component_correlations(scene: Scene, progress: Progress) -> Figure:
    result, method = scene.result, scene.requests.rotation
    table = rotating.rotation(result, scene.k, method, progress).correlations
    names = [result.name(index) for index in range(scene.k)]
    texts = [[f"{r:.2f}" for r in row] for row in table]
    chart = heatmap(signed_pixels(table, PALE), texts, names, names)
    return Figure(
        [[replace(chart, equal=True)]], description="Correlations of the rotated components."
    )


def _asked(analysis: Analysis) -> bool:
    return analysis.requests.rotate


def _worth_offering(analysis: Analysis) -> bool:
    many = len(analysis.result.columns) >= FEWEST_VARIABLES and not analysis.dataset.image_shape
    return _asked(analysis) or (many and analysis.result.count > 1)


def _oblique(analysis: Analysis) -> bool:
    return analysis.requests.rotation in ("promax", "oblimin") and not rotating.why_not_rotated(
        analysis.k
    )


LOADING_MATRIX = FigureKind(
    "loading_matrix",
    "Loading matrix",
    "Which variables belong to which of the kept components.",
    loading_matrix,
    _worth_offering,
    (RotationOptions, MatrixOptions),
    slow=True,
    width=2,
    published=_asked,
)
COMPONENT_CORRELATIONS = FigureKind(
    "component_correlations",
    "Component correlations",
    "How the scores of the rotated components correlate.",
    component_correlations,
    _oblique,
    slow=True,
)
