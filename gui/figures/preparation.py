"""The data before and after their preparation, and the scores beside those of a pinned one."""

from dataclasses import replace

import numpy as np

from engine.base.errors import Progress
from engine.data.dataset import picked
from engine.measures import before_after
from engine.project.project import Analysis

from ..plotting.marks import Axis, Chart, Figure, Line, Mark, Points, span_of
from .kind import FigureKind
from .parts import is_curve, positions
from .samples import style_of, with_guests
from .scene import Scene
from .scores import score_chart

MOST_NAMED = 16
BOX_WIDTH = 0.64


def before_and_after(scene: Scene, progress: Progress) -> Figure:
    result, style = scene.result, style_of(scene)
    shown, before, after = before_after.excerpt(result)
    codes = np.zeros(len(shown), int) if style.colours is None else style.colours[shown]
    colours = [style.palette[code] for code in codes]
    if is_curve(result):
        charts = [
            _spectra(scene, before, result.preparation.inputs, colours),
            _spectra(scene, after, result.columns, colours),
        ]
        said = "Each curve is a sample."
    else:
        charts = [_boxes(scene, values, result.rows[shown], colours) for values in (before, after)]
        said = "Each box holds the middle half of a sample's values, and its line 90% of them."
    if len(shown) < len(result.rows):
        said += f" {len(shown)} of {len(result.rows):,} samples are shown."
    legend = with_guests(style.legend, [])
    first, second = charts
    return Figure(
        [
            [
                replace(first, title="As read"),
                replace(second, title="Prepared", legend=legend, weight=1.15),
            ]
        ],
        said,
        description="The data as read, and after the preparation steps but before centring.",
    )


def _spectra(scene: Scene, values: np.ndarray, columns: np.ndarray, colours: list[str]) -> Chart:
    x, axis = positions(scene.result)
    whole = np.full((len(values), len(scene.result.variable_names)), np.nan)
    whole[:, columns] = values
    curves = whole[:, : len(x)]
    marks = [Line(x, curve, colour, 0.8) for curve, colour in zip(curves, colours)]
    return Chart(marks, axis, Axis("", span_of(curves)))


def _boxes(scene: Scene, values: np.ndarray, rows: np.ndarray, colours: list[str]) -> Chart:
    (lowest, low, middle, high, highest), logged = before_after.boxes(values)
    places, marks = np.arange(len(rows)), list[Mark]()
    for at, colour in enumerate(colours):
        left, right = at - BOX_WIDTH / 2, at + BOX_WIDTH / 2
        whiskers = [lowest[at], low[at], np.nan, high[at], highest[at]]
        box = [low[at], low[at], high[at], high[at], low[at]]
        marks += [
            Line([at] * 5, whiskers, colour, 1),
            Line([left, right, right, left, left], box, colour, 1, filled=True),
            Line([left, right], [middle[at]] * 2, colour, 2),
        ]
    marks.append(Points(places, middle, size=0, of="samples", ids=rows))
    named = len(rows) <= MOST_NAMED
    names = picked(scene.dataset.sample_names, rows) if named else []
    return Chart(
        marks,
        Axis(
            "" if named else "Samples", (-0.7, len(rows) - 0.3), dict(enumerate(names)), named=True
        ),
        Axis("Log₁₀ value" if logged else "Value", span_of(lowest, highest)),
        zoom="",
    )


def comparison(scene: Scene, progress: Progress) -> Figure:
    assert scene.project.pinned
    fit, agreement = before_after.refitted(
        scene.result.unrotated, scene.project.pinned, scene.axes, progress
    )
    other = Scene.around(Analysis(scene.project, fit), scene.looking, scene.read)
    pinned, present = (score_chart(each, progress) for each in (other, scene))
    charts = [
        replace(pinned, title=f"Pinned: {before_after.preparation_in_short(fit)}", legend=None),
        replace(
            present, title=f"Now: {before_after.preparation_in_short(scene.result)}", weight=1.15
        ),
    ]
    alike = ", ".join(f"PC{axis + 1} {r:.2f}" for axis, r in zip(scene.axes, agreement))
    return Figure(
        [charts],
        f"Correlation between the two sets of scores: {alike}." if alike else "",
        description="The scores under two preparations.",
    )


BEFORE_AND_AFTER = FigureKind(
    "before_and_after",
    "Before and after",
    "What the preparation steps did to the samples.",
    before_and_after,
    lambda analysis: analysis.result.has_steps,
)
COMPARISON = FigureKind(
    "comparison",
    "Comparison",
    "The scores of the pinned preparation beside the present ones.",
    comparison,
    lambda analysis: analysis.project.pinned is not None,
    slow=True,
)
