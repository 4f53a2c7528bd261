"""Each component's share of the variance, and their running total."""

from dataclasses import dataclass

import numpy as np

from engine.base.errors import Progress
from engine.measures.retention import rules_of_thumb

from ..plotting.marks import Axis, Bars, Chart, Figure, Flags, Line, Mark, Points, Rule
from .kind import FigureKind
from .options import Options, option
from .scene import Scene


@dataclass(frozen=True)
class ScreeOptions(Options):
    id = "scree"
    rules: bool = option(
        True,
        "Rules of thumb",
        "Mark how many components the usual rules would keep",
        prominent=True,
    )
    log: bool = option(False, "Log scale", "Show the small components too", prominent=True)


def scree(scene: Scene, progress: Progress) -> Figure:
    result, k, options = scene.result, scene.k, scene.options(ScreeOptions)
    rules = rules_of_thumb(result, progress) if options.rules and scene.glance.ruled else {}
    numbers, shares = np.arange(1, result.count + 1), 100 * result.ratios
    if options.log:
        shares = np.log10(shares)
        low, high = float(np.floor(shares[-1] - 0.1)), float(shares[0] + 0.25)
        decades = range(int(np.floor(high)), int(low) - 1, -int((high - low) // 6 + 1))
        y = Axis("Share of variance", (low, high), {d: f"{10.0**d:g}%" for d in decades})
    else:
        low, high = 0, 1.08 * float(shares[0])
        y = Axis("Share of variance", (low, high), suffix="%")

    def on_right(share: np.ndarray | float) -> np.ndarray:
        return np.asarray(low + share * (high - low) / 1.04)

    marks: list[Mark] = [
        Flags(rules, poles=True),
        Bars(numbers[:k], shares[:k], "accent", base=low),
        Bars(numbers[k:], shares[k:], "faint", base=low),
        Line(numbers, on_right(result.cumulative), "warm"),
    ]
    if result.count <= 40:
        marks.append(Points(numbers, on_right(result.cumulative), ("warm",), size=6))
    marks += [
        Rule(k + 0.5, colour="ink", label=f"{k} kept: {result.cumulative[k - 1]:.1%}", grip=True),
        Flags(rules),
    ]
    air = 0.01 * result.count
    x = Axis("Component", (0.4 - air, result.count + 0.6 + air), whole=True)
    right = Axis("Cumulative", y.span, {float(on_right(q / 4)): f"{25 * q}%" for q in range(5)})
    return Figure([[Chart(marks, x, y, right, zoom="x", grip="cut")]])


SCREE = FigureKind(
    "scree",
    "Scree",
    "How much of the variance each component holds. Drag the line, or click a rule of "
    "thumb, to choose how many to keep.",
    scree,
    options=(ScreeOptions,),
)
