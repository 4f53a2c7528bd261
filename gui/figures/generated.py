"""Samples that the model makes up: at a place in the score plane, or along one component."""

from dataclasses import dataclass, replace

import numpy as np

from engine.base.errors import Progress
from engine.base.numerals import readable
from engine.measures import profiles
from engine.project.project import Analysis

from ..plotting.marks import Chart, Figure, Labels, Points, Tiles, span_of
from .kind import FigureKind, never
from .options import Options, option
from .parts import NEGATIVE, POSITIVE, curves, is_curve, picture, profile, value_title
from .scene import Scene
from .scores import score_chart

PROBE_STEP = 0.25  # standard deviations, for one press of a key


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
    (across, up), deviations = analysis.axes, analysis.result.deviations
    return tuple((i, float(score / deviations[i])) for i, score in {up: y, across: x}.items())


def probe_moved(scene: Scene, across: float, up: float) -> tuple[tuple[int, float], ...]:
    """The option's value after so many steps."""
    held, steps = dict(scene.options(ProbeOptions).at), dict(zip(scene.axes[::-1], (up, across)))
    return tuple((i, held.get(i, 0) + count * PROBE_STEP) for i, count in steps.items())


def probe(scene: Scene, progress: Progress) -> Figure:
    result, (across, up) = scene.result, scene.axes
    held = dict(scene.options(ProbeOptions).at)
    at = [held.get(index, 0) * result.deviations[index] for index in scene.axes]
    at[1] = at[1] if across != up else 0
    plane = score_chart(scene, progress)
    marks = [
        replace(mark, of="", ids=None) if isinstance(mark, Points) else mark
        for mark in plane.marks
        if not isinstance(mark, Labels)
    ]
    marks.append(Points(np.array([at[0]]), np.array([at[1]]), ("paper",), size=13, outlined=True))
    scores = {up: at[1], across: at[0]}
    if result.dataset.image_shape:
        shown = Chart(
            [Tiles([picture(result, result.generate(scores))], ["Generated"])], weight=0.6
        )
    elif is_curve(result):
        mean, made = result.generate({0: 0}), result.generate(scores)
        shown = curves(result, [("Mean", mean, "faint"), ("Generated", made, "accent")])
    else:
        shown = profile(
            result, [("", profiles.of_scores(result, scores), "accent")], list(scores), (-4, 4)
        )
    place = ", ".join(
        f"{result.name(index)} = {readable(scores[index])}" for index in dict.fromkeys(scene.axes)
    )
    return Figure(
        [[replace(plane, marks=marks, legend=None, grip="probe"), shown]],
        f"The probe is at {place}.",
        hint="Drag it, or use the arrow keys.",
        description="The sample that the model puts at the probe.",
    )


def one_component(scene: Scene, progress: Progress) -> Figure:
    result, options = scene.result, scene.options(AlongOptions)
    index, deviations = options.component, options.deviations
    spread = float(result.deviations[index])
    places = [{index: step * spread} for step in (-3, deviations, 3)]
    names = ["−3 SD", f"{deviations:+.1f} SD".replace("-", "−") if deviations else "Mean", "+3 SD"]
    colours = (NEGATIVE, "ink", POSITIVE)
    if result.dataset.image_shape:
        chart = Chart([Tiles([picture(result, result.generate(at)) for at in places], names, 3)])
    elif is_curve(result):
        made = [result.generate(at) for at in places]
        chart = curves(result, [*zip(names, made, colours)], value_title(result), span_of(*made))
    else:
        made = [profiles.of_scores(result, at) for at in places]
        chart = profile(result, [*zip(names, made, colours)], [index])
    return Figure([[chart]], f"The mean sample, moved along {result.title(index)}.")


PROBE = FigureKind(
    "probe",
    "Probe",
    "Drag the probe to see the sample that the model puts at that place.",
    probe,
    width=1.5,
    brief=True,
    published=never,
)
ALONG = FigureKind(
    "along_a_component",
    "Along a component",
    "The mean sample, plus or minus up to three standard deviations of one component.",
    one_component,
    options=(AlongOptions,),
    brief=True,
    published=never,
)
