"""Samples that the model makes up: at a place in the score plane, or along one component."""

from dataclasses import replace

import numpy as np

from engine.base.errors import Progress, quietly
from engine.measures.reconstruction import along
from engine.project.project import Analysis

from ..plotting.marks import Chart, Figure, Points, Tiles, span_of
from .parts import curves, is_curve, picture, profile
from .scores import score_chart


def probe(
    analysis: Analysis, progress: Progress = quietly, at: tuple[float, float] = (0, 0)
) -> Figure:
    result, (across, up) = analysis.result, analysis.axes
    plane = score_chart(analysis, progress)
    marks = [
        replace(mark, of="", ids=None) if isinstance(mark, Points) else mark for mark in plane.marks
    ]
    marks.append(Points(np.array([at[0]]), np.array([at[1]]), ("paper",), size=13, outlined=True))
    made, mean = result.generate({up: at[1], across: at[0]}), result.generate({0: 0})
    if result.dataset.image_shape:
        shown = Chart([Tiles([picture(result, made)], ["Generated"])], weight=0.6)
    elif is_curve(result):
        shown = curves(result, [("Mean", mean, "faint"), ("Generated", made, "accent")])
    else:
        shown = profile(result, [("", made, "accent")], (-4, 4))
    caption = (
        f"Drag the probe. It is at PC{across + 1} = {at[0]:.3g}"
        + f", PC{up + 1} = {at[1]:.3g}" * (across != up)
    )
    return Figure([[replace(plane, marks=marks, legend=None, grip="probe"), shown]], caption + ".")


def one_component(
    analysis: Analysis, progress: Progress = quietly, index: int = 0, deviations: float = 0
) -> Figure:
    result = analysis.result
    index = min(index, result.count - 1)
    low, here, high = (along(result, index, step) for step in (-3, deviations, 3))
    names = ["−3 SD", f"{deviations:+.1f} SD".replace("-", "−") if deviations else "Mean", "+3 SD"]
    if result.dataset.image_shape:
        chart = Chart([Tiles([picture(result, values) for values in (low, here, high)], names, 3)])
    else:
        named = list(zip(names, (low, here, high), ("#4a8cc7", "ink", "#d9694f")))
        chart = (
            curves(result, named, "Value", span_of(low, high))
            if is_curve(result)
            else profile(result, named)
        )
    return Figure([[chart]], f"The mean sample, moved along {result.title(index)}.")
