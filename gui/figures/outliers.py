"""T² against Q, and what makes one sample odd."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from engine import Result
from engine.base.errors import Progress, quietly
from engine.base.numerals import readable
from engine.base.phrases import counted
from engine.data.dataset import named
from engine.measures.outliers import LEVEL, Distances, new_outliers, outliers, reasons
from engine.measures.verdicts import TOO_FEW

from ..plotting.marks import (
    Axis,
    Chart,
    Excerpt,
    Figure,
    Labels,
    Mark,
    Rule,
    Tiles,
)
from .kind import FigureKind, never
from .options import Options, option
from .parts import bars, curves, is_curve, picture, signed_picture, sorted_strongest
from .reconstruction import sample_title
from .samples import stars, style_of, with_guests
from .scene import Scene


@dataclass(frozen=True)
class OutlierOptions(Options):
    id = "outliers"
    fit: Literal["robust", "classical"] = option(
        "robust",
        "Kind of fit",
        "A group of outliers can pull a classical fit towards itself and so hide. A robust "
        "fit resists that.",
        prominent=True,
        choices={"robust": "Robust fit", "classical": "Classical fit"},
    )


def _is_robust(scene: Scene) -> bool:
    return scene.options(OutlierOptions).fit == "robust"


def distances(scene: Scene, progress: Progress = quietly) -> Distances:
    found = outliers(scene.result, scene.k, progress)
    return found.robust if _is_robust(scene) else found.classical


def new_distances(scene: Scene, new: Result, progress: Progress) -> Distances:
    found = new_outliers(new, scene.result, scene.k, progress)
    return found.robust if _is_robust(scene) else found.classical


def _root_axis(title: str, largest: float) -> Axis:
    """On a square-root scale, so that one extreme sample does not flatten the rest."""
    ticks, top = {0.0: "0"}, int(np.log10(largest) // 1)
    for value in (step * 10.0**power for power in range(top - 2, top + 1) for step in (1, 2, 5)):
        if value <= 1.1 * largest and value**0.5 - max(ticks) > 0.09 * largest**0.5:
            ticks[value**0.5] = f"{value:g}"
    return Axis(title, (-0.02 * largest**0.5, 1.08 * largest**0.5), ticks)


def outlier_map(scene: Scene, progress: Progress) -> Figure:
    result, robust, style = scene.result, _is_robust(scene), style_of(scene)
    found = distances(scene, progress)
    limits = found.limits
    marks: list[Mark] = [
        Rule(limit**0.5, upright, "warm", f"{name} limit", dashed=True)
        for limit, upright, name in zip(limits, (True, False), ("T²", "Q"))
        if np.isfinite(limit)
    ]
    x, y = np.sqrt(found.t2), np.sqrt(found.q)
    marks.append(points := style.points(result, x, y))
    flagged = np.flatnonzero(found.flagged)
    flagged = flagged[np.argsort(-found.oddness[flagged])]
    caption = (
        _verdict(result, flagged, robust, len(found.subspace.variances))
        if found.judged
        else TOO_FEW
    )
    seen = [found]
    if scene.new:
        seen.append(new := new_distances(scene, scene.new, progress))
        if not robust and np.isfinite(new.limits.q):
            marks.append(Rule(new.limits.q**0.5, False, "muted", "Q limit if new", dashed=True))
        marks.append(stars(np.sqrt(new.t2), np.sqrt(new.q), scene.new.rows))
        odd = np.flatnonzero(new.flagged)
        names, rows = scene.new.dataset.sample_names, scene.new.rows[odd]
        marks.append(Labels(np.sqrt(new.t2[odd]), np.sqrt(new.q[odd]), names, "warm", rows))
        caption += f" It flags {len(odd):,} of {counted(len(new.q), 'new sample')}"
        caption += f": {named(names, rows)}." if len(odd) else "."
    names, furthest = result.dataset.sample_names, Excerpt(40, 20, "furthest")
    shown = flagged[np.isin(result.rows[flagged], np.asarray(points.ids))]
    marks.append(
        Labels(x[shown], y[shown], names, "ink", result.rows[shown], "samples", excerpt=furthest)
    )
    reaches = np.array(
        [(each.t2.max(), each.q.max()) for each in seen] + [each.limits for each in seen]
    )
    top_t2, top_q = (float(top) or 1 for top in np.nan_to_num(reaches, posinf=0).max(axis=0))
    kind = "Robust " if robust else ""
    chart = Chart(
        marks,
        _root_axis(f"{kind or 'Hotelling’s '}T²: distance within the components", top_t2),
        _root_axis(f"{kind}Q: distance from the components", top_q),
        legend=with_guests(style.legend, [("New", "warm")] * bool(scene.new)),
    )
    return Figure(
        [[chart]],
        caption,
        description="Each sample's distance within the kept components (T²) and from them (Q).",
        hint="Nothing is removed unless you exclude it.",
    )


def _verdict(result: Result, flagged: np.ndarray, robust: bool, k: int) -> str:
    names = (
        f": {named(result.dataset.sample_names, np.sort(result.rows[flagged]))}"
        if 0 < len(flagged) <= 8
        else ""
    )
    fit = f"{'robust' if robust else 'classical'} fit of {counted(k, 'component')}"
    level = (
        f"{LEVEL:.0%} of ordinary samples exceed {'these limits' if robust else 'each limit'} by "
        "chance"
    )
    many = (
        " So many means that the samples are not one normal cloud."
        if len(flagged) > max(0.2 * len(result.rows), 10)
        else ""
    )
    return f"The {fit} flags {len(flagged):,} of {len(result.rows):,}{names}. About {level}.{many}"


def why_odd(scene: Scene, progress: Progress) -> Figure:
    new_row = scene.glance.new_row
    result, row, found = scene.result, scene.view.sample, distances(scene, progress)
    if row is None:  # none has been chosen yet
        row = int(result.rows[found.oddness.argmax()])
        if scene.new and new_row is None:
            new = new_distances(scene, scene.new, progress)
            if new.flagged.any():
                new_row = int(scene.new.rows[np.where(new.flagged, new.oddness, -1).argmax()])
    if scene.new and new_row is not None:
        result, row, found = scene.new, new_row, new_distances(scene, scene.new, progress)
    position = result.position_of(row)
    t2_parts, residuals = reasons(result, found, position)
    caption = (
        f"{sample_title(result, position)}: T² = {readable(found.t2[position])}, Q = "
        f"{readable(found.q[position])}. "
    )
    parts = {"Residual (its squares make Q)": residuals, "Part of T²": t2_parts}
    if result.dataset.image_shape:
        images = [
            picture(result, result.original([position])[0]),
            *(signed_picture(result, v) for v in parts.values()),
        ]
        return Figure([[Chart([Tiles(images, ["Sample", *parts])])]], caption)
    if is_curve(result):
        charts = [
            curves(result, [("", values, "warm")], title, peaks=True)
            for title, values in parts.items()
        ]
    else:
        charts = [
            bars(result, values, sorted_strongest(values, 10), title)
            for title, values in parts.items()
        ]
    return Figure([[chart] for chart in charts], caption, aligned=True)


OUTLIERS = FigureKind(
    "outliers",
    "Outliers",
    "To the right: extreme, but of the usual kind. At the top: of a kind that the "
    "components do not describe.",
    outlier_map,
    options=(OutlierOptions,),
    slow=True,
    width=1.45,
)
WHY_ODD = FigureKind(
    "what_makes_it_odd",
    "What makes it odd",
    "Click a sample in the outlier plot to see which variables set it apart.",
    why_odd,
    slow=True,
    published=never,
)
