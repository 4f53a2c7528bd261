"""The lesson's first part: what PCA does to a cloud of two or three of the user's variables."""

from dataclasses import dataclass, replace

import numpy as np

from engine.base.colouring import reach_of
from engine.base.errors import DataError, Progress
from engine.base.numerals import readable
from engine.data.dataset import picked
from engine.measures import lesson
from engine.measures.lesson import Cloud, direction

from ..plotting.marks import (
    Arrows,
    Axis,
    Bars,
    Chart,
    Figure,
    Labels,
    Legend,
    Line,
    Mark,
    Points,
    Rule,
    Segments,
    Text,
    span_of,
)
from .look import Look
from .options import Options, option
from .parts import CROSS, positions_named
from .samples import style_of, with_guests
from .scene import Scene
from .space import Box

CLOSE_ENOUGH = 1  # degrees from the best line


@dataclass(frozen=True)
class LessonOptions(Options):
    id = "steps"
    variables: tuple[str, ...] = ()  # of the cloud, by name
    projector: bool = option(False, "Large text", "For a projector", prominent=True)


def cloud_variables(scene: Scene) -> list[int]:
    """Up to three different positions among the analysed variables."""
    result, own = scene.result, []
    for name in scene.options(LessonOptions).variables:
        found = positions_named(result.variable_names, [name])
        own += np.flatnonzero(np.isin(result.columns, found))[:1].tolist()
    return list(dict.fromkeys([*own, *lesson.telling_variables(result)]))[:3]


def _cloud(scene: Scene, count: int = 2) -> tuple[Cloud, list[str]]:
    result, columns = scene.result, cloud_variables(scene)[:count]
    cloud, own = lesson.cloud(result, columns), dict(scene.options(Look).variable_names)
    names = [own.get(name, name) for name in picked(result.variable_names, result.columns[columns])]
    if not cloud.total:
        raise DataError(f"{' and '.join(names)} never vary. Choose others.")
    return cloud, names


def _points(scene: Scene, cloud: Cloud, places: np.ndarray) -> Points:
    """In the colours of the score plot, so that the same samples are known again there."""
    style, some = style_of(scene), cloud.positions
    colours = None if style.colours is None else style.colours[some]
    shapes = style.shapes[some] if isinstance(style.shapes, np.ndarray) else style.shapes
    return Points(
        places[0],
        places[1],
        style.palette,
        colours,
        shapes,
        None,
        "samples",
        scene.result.rows[some],
    )


def _excerpt(scene: Scene, cloud: Cloud) -> str:
    shown, count = len(cloud.positions), len(scene.result.rows)
    return f"{shown:,} of {count:,} samples" if shown < count else ""


def _legend(scene: Scene) -> Legend | None:
    """The lesson shows every group, so a click hides none."""
    legend = style_of(scene).legend
    entries = [replace(entry, hidden=None) for entry in legend.entries]
    return with_guests(replace(legend, entries=entries), [])


def _round_origin(
    scene: Scene, cloud: Cloud, marks: list[Mark], titles: list[str], room: float = 1.06
) -> Chart:
    """As wide as it is high, with room for the cloud whichever way it is turned."""
    reach = room * reach_of(np.hypot(*cloud.points))
    x, y = (Axis(title, (-reach, reach)) for title in titles)
    return Chart(
        [*CROSS, *marks],
        x,
        y,
        equal=True,
        zoom="",
        legend=_legend(scene),
        note=_excerpt(scene, cloud),
    )


def _centred(scene: Scene, names: list[str]) -> list[str]:
    return [f"{name}, {'centred' if scene.result.scale == 'none' else 'scaled'}" for name in names]


def _through_origin(cloud: Cloud, degrees: float, colour: str, dashed: int = 0) -> Line:
    x, y = 2 * reach_of(cloud.points) * direction(degrees)
    return Line([-x, x], [-y, y], colour, 1.8, dashed)


def _is_best(cloud: Cloud, degrees: float) -> bool:
    return abs(cloud.turn_from(degrees)) <= CLOSE_ENOUGH


def the_cloud(scene: Scene, progress: Progress) -> Figure:
    cloud, names = _cloud(scene)

    def mean(x: float, y: float) -> Points:
        return Points(np.array([x]), np.array([y]), ("ink",), shapes=3, size=12, outlined=True)

    x, y = (Axis(name, span_of(values, [0])) for name, values in zip(names, cloud.measured))
    measured = Chart([*CROSS, _points(scene, cloud, cloud.measured), mean(*cloud.mean)], x, y)
    centred = _round_origin(
        scene, cloud, [_points(scene, cloud, cloud.points), mean(0, 0)], _centred(scene, names)
    )
    text = (
        "Two of your variables make a cloud, with a point for each sample. PCA is about the "
        "cloud's shape, not its place, so it first moves the mean (◆) to the origin."
    )
    if scene.result.scale in ("standard", "range"):
        text += " Each axis is also rescaled, so that units do not matter."
    before = "As prepared" if scene.result.has_steps else "As measured"
    return Figure(
        [[replace(measured, title=before, zoom=""), replace(centred, title="Centred")]], text
    )


def the_line(scene: Scene, progress: Progress) -> Figure:
    (cloud, names), angle = _cloud(scene), scene.glance.angle
    shadows, share = (
        cloud.shadows(direction(angle)),
        float(cloud.variance_along(angle)) / cloud.total,
    )
    marks: list[Mark] = [
        Segments(cloud.points, shadows),
        _through_origin(cloud, angle, "warm"),
        _points(scene, cloud, cloud.points),
        Points(shadows[0], shadows[1], ("warm",), size=3.5),
    ]
    plot = _round_origin(scene, cloud, marks, _centred(scene, names))
    shares, bars = [100 * share, 100 * max(1 - share, 0)], list[Mark]()
    for place, (value, colour) in enumerate(zip(shares, ("warm", "faint"))):
        bars += [
            Bars(np.array([place]), np.array([value]), colour),
            Text(place, value + 5, f"{value:.1f}%"),
        ]
    bars.append(Rule(100 * cloud.roots[0] / cloud.total, False, "muted", "Best", True))
    trade = Chart(
        bars,
        Axis("", (-0.6, 1.6), {0: "Kept", 1: "Lost"}),
        Axis("Share of variance", (0, 112), {q: f"{q}%" for q in range(0, 101, 25)}),
        title="This line is PC1" if _is_best(cloud, angle) else f"At {angle:.0f}°",
        zoom="",
        weight=0.55,
    )
    text = (
        "Each point drops on to the line. The spread along the line is kept, and the drops are "
        "lost. The two always add up to the same, so the line that keeps most also loses least: "
        "that is PC1."
    )
    (a, _), (_, d) = cloud.covariance
    if scene.result.scale == "standard" and a and d:
        text += (
            " Two standardised variables always give 45° (135° if one falls as the other rises): "
            "their spreads are equal, so neither can pull the line its way."
        )
    return Figure([[replace(plot, title="Drag to turn the line", grip="turn"), trade]], text)


def the_turn(scene: Scene, progress: Progress) -> Figure:
    (cloud, names), share = _cloud(scene), scene.glance.turned
    whole = cloud.turn_from(0)
    left, reach = whole * (1 - share), 1.14 * reach_of(np.hypot(*cloud.points))
    marks: list[Mark] = [
        _through_origin(cloud, left, "warm"),
        _through_origin(cloud, left + 90, "muted", dashed=1),
        _points(scene, cloud, lesson.turned(cloud.points, whole * share)),
    ]
    for name, degrees, colour in (("PC1", left + 7, "warm"), ("PC2", left + 81, "muted")):
        x, y = reach * direction(degrees)
        marks.append(Text(x, y, name, colour))
    titles = {0.0: _centred(scene, names), 1.0: ["Score on PC1", "Score on PC2"]}
    text = (
        "Move the slider to turn the whole cloud until the best line lies flat. No distance "
        "changes. The points' new coordinates are their scores, and these are uncorrelated: PC1 "
        f"has {cloud.roots[0] / cloud.total:.1%} of these two variables' variance, and PC2 the "
        "rest."
    )
    return Figure(
        [[_round_origin(scene, cloud, marks, titles.get(share, [" ", " "]), room=1.3)]], text
    )


def the_plane(scene: Scene, progress: Progress) -> Figure:
    cloud, names = _cloud(scene, 3)
    plane, reach = cloud.best_plane, reach_of(cloud.points)
    box, shadows = Box([(-reach, reach)] * 3, *scene.glance.camera), cloud.shadows(plane)
    halves = [0.9 * reach_of(along) for along in plane.T @ cloud.points]
    corners = box.seen(plane * halves @ [[-1, 1, 1, -1, -1], [-1, -1, 1, 1, -1]])
    seen, tips = box.seen(cloud.points), box.seen(plane * halves)
    marks: list[Mark] = [
        Line(corners[0], corners[1], "warm", 1, filled=True),
        Segments(seen[:2], box.seen(shadows)[:2], "muted"),
        replace(_points(scene, cloud, seen), depth=seen[2]),
        Arrows(tips[0], tips[1], "warm"),
        Labels(tips[0], tips[1], ["PC1", "PC2"], of_arrows=True),
    ]
    text = (
        "With three variables the cloud fills a space. PC1 and PC2 span the plane that lies "
        f"closest to the points: it keeps {cloud.roots[:2].sum() / cloud.total:.1%} of their "
        "variance. Drag to see it edge on. With more variables it is the same, though it cannot "
        "be drawn."
    )
    return Figure(
        [[replace(box.chart(marks, names), legend=_legend(scene), note=_excerpt(scene, cloud))]],
        text,
    )


def by_hand(scene: Scene, progress: Progress) -> Figure:
    (cloud, names), angle = _cloud(scene), scene.glance.angle
    shadows, (first, second) = cloud.shadows(direction(angle)), cloud.roots
    marks: list[Mark] = [
        _points(scene, cloud, cloud.points),
        _through_origin(cloud, angle, "warm"),
        Points(shadows[0], shadows[1], ("warm",), size=3.5),
    ]
    plot = _round_origin(scene, cloud, marks, _centred(scene, names))
    degrees, here = np.linspace(0, 180, 181), float(cloud.variance_along(angle))
    title = f"Variance at {angle:.0f}°: {readable(here, 4)}"
    if _is_best(cloud, angle):
        title += " — the first eigenvector"
    curve = Chart(
        [
            Rule(first, False, "muted", "λ₁", True),
            Rule(second, False, "muted", "λ₂", True),
            Line(degrees, cloud.variance_along(degrees), "ink"),
            Points(np.array([angle]), np.array([here]), ("warm",), size=11),
        ],
        Axis("Angle of the line", (0, 180), {step: f"{step}°" for step in range(0, 181, 45)}),
        Axis("Variance along the line", (0, 1.15 * first)),
        title=title,
        zoom="",
        grip="angle",
    )
    a, b, _, d = (readable(value, 4) for value in cloud.covariance.flat)
    text = (
        f"These two have the variances {a} and {d} and the covariance {b}. Their eigenvalues solve "
        f"({a} − λ)({d} − λ) − ({b})² = 0, that is λ² − {readable(cloud.total, 4)} λ + "
        f"{readable(cloud.determinant, 4)} = 0, so λ₁ = {readable(first, 4)} and λ₂ = "
        f"{readable(second, 4)}. The variance peaks at λ₁ when the line points along the first "
        f"eigenvector, at {cloud.best_angle:.0f}°."
    )
    return Figure([[replace(plot, title="Drag to turn the line", grip="turn"), curve]], text)
