"""Bootstrap intervals for the shares, and for one component's loadings."""

from dataclasses import dataclass, replace

import numpy as np

from engine.base.errors import Progress
from engine.measures.stability import intervals
from engine.project import requests

from ..plotting.marks import Axis, Bars, Chart, Figure, Segments, span_of
from .kind import FigureKind
from .options import Options, option
from .parts import bars, sorted_strongest
from .scene import Scene


@dataclass(frozen=True)
class IntervalOptions(Options):
    id = requests.ID
    intervals: bool = option(
        False,
        "How sure are the axes?",
        "Bootstrap intervals of shares and loadings, in the Tests tab",
    )


@dataclass(frozen=True)
class StabilityOptions(Options):
    id = "stability"
    component: int = option(0, "Component whose loadings are shown", prominent=True, component=True)


def stability(scene: Scene, progress: Progress) -> Figure:
    result = scene.result.unrotated
    shares, loadings, repeats = intervals(result, scene.k, progress)
    places = np.arange(len(shares.values))
    whiskers = Segments(
        np.array([places, 100 * shares.low]), np.array([places, 100 * shares.high]), "ink", 1.4
    )
    left = Chart(
        [Bars(places, 100 * shares.values), whiskers],
        Axis("", (-0.6, len(places) - 0.4), {i: result.name(i) for i in places.tolist()}),
        Axis("Share of variance", (0, 105 * float(shares.high.max())), suffix="%"),
        zoom="",
    )
    index = min(scene.options(StabilityOptions).component, len(places) - 1)
    values, low, high = (each[index] for each in loadings)
    shown = sorted_strongest(values)
    span, rows = span_of(low[shown], high[shown], [0]), np.arange(len(shown))
    right = bars(result, values, shown, f"Loading on {result.name(index)}", span)
    whiskers = Segments(np.array([low[shown], rows]), np.array([high[shown], rows]), "ink", 1.4)
    return Figure(
        [[left, replace(right, marks=[*right.marks, whiskers], weight=1.5)]],
        f"Lines are 95% intervals, from {repeats} bootstrap resamples.",
        description="Shares and loadings of the unrotated components.",
    )


STABILITY = FigureKind(
    "stability",
    "How sure the axes are",
    "How much the shares and loadings would vary with other samples of the same kind.",
    stability,
    lambda analysis: analysis.requests.intervals,
    (StabilityOptions,),
    slow=True,
    width=1.3,
)
