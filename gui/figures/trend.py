"""One component's scores against time, the samples' order or any other number."""

from dataclasses import dataclass

import numpy as np

from engine.base.errors import DataError, Progress
from engine.base.phrases import counted
from engine.measures import trends
from engine.measures.maps import is_map
from engine.project.project import Analysis

from ..plotting.marks import Axis, Chart, Figure, Line, Mark, Rule, span_of
from .kind import FigureKind
from .options import Options, option
from .samples import encoding, style_of, with_guests
from .scene import Scene

ORDER, MOST_OFFERED = "Order in the file", 200
FEW = 5  # variables


def _quantities(analysis: Analysis) -> dict[str, str]:
    return {"": ORDER} | {name: name for name in trends.quantities(analysis.dataset)[:MOST_OFFERED]}


@dataclass(frozen=True)
class TrendOptions(Options):
    id = "trend"
    component: int = option(0, "Component followed", prominent=True, component=True)
    against: str = option("", "Against", "What runs across", prominent=True, choices=_quantities)
    joined: bool = option(False, "Join the points")


def trend(scene: Scene, progress: Progress) -> Figure:
    result, options, style = scene.result, scene.options(TrendOptions), style_of(scene)
    x, title = result.rows + 1.0, ORDER
    if annotation := scene.dataset.annotation(options.against):
        values, title = trends.as_numbers(annotation)
        x = values[result.rows].astype(float)
    shown = np.arange(len(x))[style.shown]
    known = shown[np.isfinite(x[shown])]
    if len(shown) and not len(known):
        raise DataError(f"None of these samples has a value for {options.against}.")
    y = result.score(options.component, progress)
    marks: list[Mark] = [Rule(0, upright=False, colour="line")]
    if options.joined and len(known):
        order = known[np.argsort(x[known], kind="stable")]
        marks.append(Line(x[order], y[order], "faint", 0.9))
    marks.append(style._replace(shown=known).points(result, x, y))
    across = Axis(title, span_of(x, margin=0.03), whole=not annotation)
    up = Axis(result.title(options.component), span_of(y))
    lacking = len(shown) - len(known)
    return Figure(
        [[Chart(marks, across, up, legend=with_guests(style.legend, []))]],
        f"Not shown: {counted(lacking, 'sample')} without a value." if lacking else "",
        description=f"Scores on {up.title} against “{title}”{encoding(style)}",
    )


def _applies(analysis: Analysis) -> bool:
    """In a few measurements of known classes, the order shows only how the file was sorted."""
    dataset = analysis.dataset
    if dataset.photo_shape or is_map(dataset):
        return False
    plain = dataset.label and len(dataset.annotations) == 1 and dataset.values.shape[1] <= FEW
    return not plain or _is_wanted(analysis)


def _is_wanted(analysis: Analysis) -> bool:
    """Spectra often come as a series. For other data, it is published once it has been set up."""
    is_series = analysis.dataset.kind == "spectra" and not is_map(analysis.dataset)
    return is_series or TrendOptions.of(analysis, analysis.view.options) != TrendOptions()


TREND = FigureKind(
    "trend",
    "Trend",
    "A component's scores against time, the order in the file or any numeric annotation. Shows "
    "drift and the course of a reaction.",
    trend,
    _applies,
    (TrendOptions,),
    brief=True,
    published=_is_wanted,
)
