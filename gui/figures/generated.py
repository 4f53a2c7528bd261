"""Samples that the model makes up: at a place in the score plane, or along one component."""

from dataclasses import dataclass, replace

import numpy as np

from engine.base.errors import Progress
from engine.measures.reconstruction import along
from engine.project.project import Analysis

from ..plotting.marks import Chart, Figure, Points, Tiles, span_of
from .kind import FigureKind, never
from .options import Options, option
from .parts import curves, is_curve, picture, profile
from .scene import Scene
from .scores import score_chart


@dataclass(frozen=True)
class ProbeOptions(Options):
    id = "probe"
    # By component and in standard deviations, so that it stays among the samples after a refit.
    at: tuple[tuple[int, float], ...] = ()


@dataclass(frozen=True)
class AlongOptions(Options):
    id = "along"
    component: int = option(0, "Component to move along", prominent=True, component=True)
    deviations: float = option(
        0.0,
        "Standard deviations",
        "From −3 to +3 standard deviations",
        prominent=True,
        limits=(-3, 3),
        step=0.1,
        slider=True,
    )


def probe_at(analysis: Analysis, x: float, y: float) -> tuple[tuple[int, float], ...]:
    """The option's value for a place in the score plane."""
    (across, up), deviations = analysis.axes, np.sqrt(analysis.result.eigenvalues)
    return tuple((i, float(score / deviations[i])) for i, score in {up: y, across: x}.items())


def probe(scene: Scene, progress: Progress) -> Figure:
    result, (across, up) = scene.result, scene.axes
    held = dict(scene.options(ProbeOptions).at)
    at = [held.get(index, 0) * result.eigenvalues[index] ** 0.5 for index in scene.axes]
    at[1] = at[1] if across != up else 0
    plane = score_chart(scene, progress)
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


def one_component(scene: Scene, progress: Progress) -> Figure:
    result, options = scene.result, scene.options(AlongOptions)
    index, deviations = options.component, options.deviations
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


PROBE = FigureKind(
    "probe",
    "Probe",
    "Drag the probe to see the sample that the model puts at that place.",
    probe,
    width=1.5,
    published=never,
)
ALONG = FigureKind(
    "along_a_component",
    "Along a component",
    "The mean sample, plus or minus up to three standard deviations of one component.",
    one_component,
    options=(AlongOptions,),
    published=never,
)
