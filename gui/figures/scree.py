"""Each component's share of the variance, and their running total."""

from dataclasses import dataclass

import numpy as np

from engine.base.errors import Progress
from engine.base.numerals import readable
from engine.base.phrases import counted
from engine.measures.retention import rules_of_thumb

from ..plotting.marks import Axis, Bars, Chart, Figure, Flag, Flags, Line, Mark, Points, Rule
from .kind import FigureKind
from .options import Options, option
from .scene import Scene

MOST_EVEN = 30  # with more components, those after the leading ones are squeezed together
LEADING, EASE = 12, 2.0  # the squeeze is logarithmic, and sets in over about so many components


@dataclass(frozen=True)
class ScreeOptions(Options):
    id = "scree"
    rules: bool = option(
        True, "Rules of thumb", "Mark how many components the usual rules would keep"
    )
    log: bool = option(False, "Log scale", "Show the small components too")
    eigenvalues: bool = option(False, "Eigenvalues", "In place of their shares of the variance")
    even: bool = option(
        False, "Space all components evenly", "Do not squeeze the later ones together"
    )


@dataclass(frozen=True)
class Spacing:
    """Where component numbers lie along the scree plot, and along the slider."""

    count: int
    even: bool = False

    @property
    def leading(self) -> int:
        return self.count if self.even or self.count <= MOST_EVEN else LEADING

    def place(self, number: np.ndarray | float) -> np.ndarray:
        start = self.leading + 0.5
        return np.minimum(number, start) + EASE * np.log1p(np.maximum(number - start, 0) / EASE)

    def number(self, place: float) -> float:
        start, place = self.leading + 0.5, min(place, float(self.place(self.count + 1)))
        return min(place, start) + EASE * float(np.expm1(max(place - start, 0) / EASE))

    def axis(self) -> Axis:
        span = (0.35, float(self.place(self.count + 0.5)) + 0.15 + 0.004 * self.leading)
        if self.leading == self.count:
            return Axis("Component", span, whole=True)
        later = [n for n in (20, 100, 500, 2000) if self.place(n) < self.place(self.count) - 2.6]
        ticks = {float(self.place(n)): str(n) for n in (1, 3, 5, 7, 10, *later, self.count)}
        return Axis(f"Component (log scale after {LEADING})", span, ticks)


def flags_for(rules: dict[str, int], spacing: Spacing) -> list[Flag]:
    """Rules that agree share one."""
    agreeing: dict[int, list[str]] = {}
    for name, k in rules.items():
        agreeing.setdefault(k, []).append(name)
    return [
        Flag(
            f"{', '.join(names)}:\N{NO-BREAK SPACE}{k}",
            float(spacing.place(max(k, 0.5))),
            ("k", max(k, 1)),
        )
        for k, names in agreeing.items()
    ]


def _bars(spacing: Spacing, heights: np.ndarray, k: int, base: float) -> list[Mark]:
    numbers, marks = np.arange(1, spacing.count + 1), list[Mark]()
    leading = numbers <= spacing.leading
    for kept, colour in ((numbers <= k, "accent"), (numbers > k, "faint")):
        marks.append(Bars(numbers[kept & leading], heights[kept & leading], colour, base=base))
        if (tail := kept & ~leading).any():
            edges = spacing.place((numbers[tail, None] + [-0.5, 0.5]).ravel())
            marks.append(Bars(edges, heights[tail].repeat(2), colour, base=base, thickness=0))
    return marks


def scree(scene: Scene, progress: Progress) -> Figure:
    result, k, options = scene.result, scene.k, scene.options(ScreeOptions)
    rules = rules_of_thumb(result, progress) if options.rules and scene.glance.ruled else {}
    spacing, heights, title, unit = (
        Spacing(result.count, options.even),
        100 * result.ratios,
        "Share of variance",
        "%",
    )
    if options.eigenvalues:
        heights, title, unit = result.eigenvalues, "Eigenvalue", ""
    if options.log:
        heights = np.log10(heights)
        low, high = float(np.floor(heights[-1] - 0.1)), float(heights[0] + 0.25)
        decades = range(int(np.floor(high)), int(low) - 1, -int((high - low) // 6 + 1))
        y = Axis(title, (low, high), {d: readable(10.0**d) + unit for d in decades})
    else:
        low, high = 0, 1.08 * float(heights[0])
        y = Axis(title, (low, high), suffix=unit)

    def on_right(share: np.ndarray | float) -> np.ndarray:
        return np.asarray(low + share * (high - low) / 1.04)

    places, total = spacing.place(np.arange(1, result.count + 1)), on_right(result.cumulative)
    flags, kept = flags_for(rules, spacing), f"{result.cumulative[k - 1]:.1%}"
    marks = [
        Flags(flags, poles=True),
        *_bars(spacing, heights, k, low),
        Line(places, total, "warm"),
    ]
    if spacing.leading <= MOST_EVEN:
        marks.append(
            Points(places[: spacing.leading], total[: spacing.leading], ("warm",), size=5.5)
        )
    cut = Rule(float(spacing.place(k + 0.5)), colour="ink", label=f"{k} kept: {kept}", grip=True)
    quarters = {float(on_right(q / 4)): f"{25 * q}%" for q in range(5)}
    right = Axis("Cumulative", y.span, quarters, colour="warm")
    chart = Chart([*marks, cut, Flags(flags)], spacing.axis(), y, right, zoom="x", grip="cut")
    description = (
        f"Each component's {title.lower()} (bars), and the running share of the total "
        f"(line). The upright line marks the {counted(k, 'component')} kept, with {kept}."
    )
    if flags:
        description += " Flags show how many the rules of thumb would keep."
    rule = f"{k} kept: {scene.rule}." if scene.rule else ""
    return Figure([[chart]], rule, description=description)


def kept_at(scene: Scene, place: float) -> int:
    """The number of components that a click or a drag at this place keeps."""
    return round(Spacing(scene.result.count, scene.options(ScreeOptions).even).number(place) - 0.25)


SCREE = FigureKind(
    "scree",
    "Scree",
    "How much of the variance each component holds. Drag the line, or click a rule of "
    "thumb, to choose how many to keep.",
    scree,
    options=(ScreeOptions,),
)
