"""The scores on three components, in a box that is turned with the mouse."""

import math
from dataclasses import dataclass, replace

import numpy as np

from engine.base.errors import Progress
from engine.base.numerals import readable
from engine.measures.space import camera

from ..plotting.marks import (
    Axis,
    Chart,
    Figure,
    Mark,
    Segments,
    Text,
    round_ticks,
    span_of,
)
from .kind import FigureKind, never
from .options import Options, option
from .samples import encoding, names_of, stars, style_of, with_guests
from .scene import Scene

DEGREES_A_PIXEL = 0.6
LETTERS_AN_EDGE = 18
NUMBERS_AT, TITLES_AT = 0.2, 0.5  # from the edge of a box whose side is 2


@dataclass(frozen=True)
class SpaceOptions(Options):
    id = "scores_3d"
    third: int = option(2, "Third component", "The score plot sets the other two", component=True)
    equal_axes: bool = option(False, "Equal axes", "One unit is as long on each axis")
    turn: float = option(30.0, "Turn", limits=(0, 360), step=5, suffix="°")
    tilt: float = option(20.0, "Tilt", limits=(-90, 90), step=5, suffix="°")


def spun(turn: float, tilt: float, across: float, down: float) -> dict[str, float]:
    """The angles after a drag, such that the near side follows the mouse."""
    return {
        "turn": round((turn + DEGREES_A_PIXEL * across) % 360, 1),
        "tilt": round(min(max(tilt + DEGREES_A_PIXEL * down, -90), 90), 1),
    }


class Box:
    """Three spans as a cube from −1 to 1, seen from some side."""

    def __init__(self, spans: list[tuple[float, float]], turn: float, tilt: float) -> None:
        self.spans, self.camera = np.array(spans), camera(turn, tilt)

    def seen(self, values: np.ndarray) -> np.ndarray:
        """From 3 × points to their places across, up, and towards the viewer."""
        scaled = self.camera * 2 / np.ptp(self.spans, axis=1)
        places = scaled @ values
        places -= scaled @ self.spans.mean(axis=1, keepdims=True)
        return places

    def chart(self, marks: list[Mark], titles: list[str]) -> Chart:
        """The marks, before three ruled walls and their axes."""
        page, far = self.camera[:2], np.where(self.camera[2] > 0, -1.0, 1.0)
        rules, edges, texts = [], [], list[Mark]()
        for axis, title in enumerate(titles):
            others, along = [a for a in range(3) if a != axis], np.eye(3)[axis]
            corner = far * (1 - along)
            # Of the two outer edges that run this way, the lower or the left one is numbered.
            rims = [corner * np.where(np.arange(3) == other, -1, 1) for other in others]
            rim = min(rims, key=lambda rim: (page @ rim)[0 if axis == 2 else 1].round(6))
            edges += [(middle - along, middle + along) for middle in (corner, *rims)]
            (dx, dy), (low, high) = page @ along, self.spans[axis]
            length = math.hypot(dx, dy)
            ticks = round_ticks(low, high, 5 * max(length, 0.6))[1]
            if axis != 2 and sum(len(readable(tick)) + 1 for tick in ticks) > LETTERS_AN_EDGE:
                ticks = ticks[::2]  # they stand side by side
            places = [along * (2 * (tick - low) / (high - low) - 1) for tick in ticks]
            rules += [(corner + at, end + at) for at in places for end in rims]
            if length < 0.2:  # seen end on
                continue
            out = np.array([-dy, dx]) / length
            out *= 1 if out @ page @ rim >= 0 else -1
            for tick, at in zip(ticks, places):
                x, y = page @ (rim + at) + NUMBERS_AT * out
                texts.append(Text(x, y, readable(tick), "muted", small=True))
            x, y = page @ rim + TITLES_AT * out
            angle = 90 - (90 - math.degrees(math.atan2(dy, dx))) % 180
            texts.append(Text(x, y, title, angle=angle))

        def segments(pairs: list[tuple[np.ndarray, np.ndarray]], colour: str) -> Segments:
            return Segments(page @ np.array(pairs)[:, 0].T, page @ np.array(pairs)[:, 1].T, colour)

        # The spans change little as it turns, so that the box keeps its size.
        level, above = abs(self.camera[1, 2]), abs(self.camera[2, 2])
        wide, high = 2**0.5, level + 2**0.5 * above
        return Chart(
            [segments(rules, "line"), segments(edges, "faint"), *texts, *marks],
            Axis(" ".join(titles), (-wide - TITLES_AT - 0.12, wide + 0.3), hidden=True),
            Axis("", (-high - TITLES_AT - 0.12, high + 0.05), hidden=True),
            equal=True,
            grip="spin",
        )


def scores_3d(scene: Scene, progress: Progress) -> Figure:
    result, options, style = scene.result, scene.options(SpaceOptions), style_of(scene)
    third = next(index for index in (options.third, 0, 1, 2) if index not in scene.axes)
    # As in the score plot, the first runs across and the second upwards.
    axes, samples = (
        (scene.axes[0], third, scene.axes[1]),
        [result, scene.new] if scene.new else [result],
    )
    scores = [np.array([some.score(index, progress) for index in axes]) for some in samples]
    spans = [span_of(*(some[axis] for some in scores)) for axis in range(3)]
    if options.equal_axes:
        half = max(high - low for low, high in spans) / 2
        spans = [((low + high) / 2 - half, (low + high) / 2 + half) for low, high in spans]
    box = Box(spans, options.turn, options.tilt)
    x, y, depth = box.seen(scores[0])
    points = replace(style.points(result, x, y), depth=depth[style.shown])
    marks = [points, *names_of(scene, points)]
    if scene.new:
        x, y, _ = box.seen(scores[1])
        marks.append(stars(x, y, scene.new.rows))
    titles = [result.title(index) for index in axes]
    legend = with_guests(style.legend, [("New", "warm")] if scene.new else [])
    return Figure(
        [[replace(box.chart(marks, titles), legend=legend)]],
        hint="Drag to turn it.",
        description=f"The samples on {titles[0]}, {titles[2]} and {titles[1]}{encoding(style)}",
    )


SCORES_3D = FigureKind(
    "scores_3d",
    "3D scores",
    "The samples on three components. Drag, or use the arrow keys, to turn the box; hold Shift to "
    "select.",
    scores_3d,
    lambda analysis: analysis.result.count > 2,
    (SpaceOptions,),
    width=1.15,
    brief=True,
    published=never,
)
