"""A sample beside what the kept components make of it."""

from dataclasses import replace

import numpy as np

from engine import Result
from engine.base.errors import Progress
from engine.base.numerals import readable
from engine.measures import profiles
from engine.measures import reconstruction as measures
from engine.measures.maps import is_map, pixels_of

from ..plotting.marks import Chart, Figure, Tiles, span_of
from .kind import FigureKind
from .parts import MOST_BARS, curves, is_curve, picture, profile, signed_picture, value_title
from .scene import Scene


def reconstruction(scene: Scene, progress: Progress) -> Figure:
    """Of the view's sample, or of a row of the new samples."""
    result, k, row = scene.result, scene.k, scene.view.sample
    if scene.new and (new_row := scene.glance.new_row) is not None:
        result, row = scene.new, new_row
    position = result.position_of(row)
    original, rebuilt, residual, error = measures.compare(result, k, position)
    saved = measures.storage_saved(scene.result, k)
    units = measures.units(result)
    facts = [
        sample_title(result, position),
        f"RMS error {readable(error)}",
        f"{result.cumulative[k - 1]:.1%} of variance kept",
        storage_in_words(saved),
    ]
    if units != measures.ORIGINAL_UNITS:
        facts.append(f"in {units}")
    caption, description = (
        " · ".join(facts),
        f"One sample, and what the first {k} components make of it.",
    )
    if result.dataset.image_shape:
        low, high = measures.brightness_range(scene.result)
        shown = [
            picture(result, original),
            picture(result, rebuilt),
            signed_picture(result, residual, (high - low) / 2),
        ]
        counts = measures.ladder(result.count, 8)
        strip = result.remember(
            ("strip", position),
            lambda: [picture(result, result.reconstruct(n, [position])[0], 200) for n in counts],
        )
        main = Tiles(shown, ["Original", f"Rebuilt from {k}", "Residual"], 3)
        ladder = Tiles(
            strip, [f"k = {n}" for n in counts], len(counts), actions=[("k", n) for n in counts]
        )
        return Figure(
            [[Chart([main])], [Chart([ladder])]], caption, (2, 1), description=description
        )
    if is_curve(result):
        upper = curves(
            result,
            [("Original", original, "ink"), (f"Rebuilt from {k}", rebuilt, "accent")],
            value_title(result),
            span_of(original),
        )
        lower = curves(result, [("", residual, "warm")], "Residual")
        upper = replace(upper, x=upper.x and replace(upper.x, title="", ticks={}), zoom="")
        return Figure(
            [[upper], [replace(lower, zoom="")]],
            caption,
            (1.15, 1),
            description=description,
            aligned=True,
        )
    sample, fitted = profiles.of_sample(result, position, k)
    named = [("Original", sample, "faint"), (f"Rebuilt from {k}", fitted, "accent")]
    chart = profile(result, named, range(min(k, 2)))
    if len(result.columns) <= MOST_BARS and chart.y:
        pairs: dict[float, str] = {
            i: f"{readable(a, 4)} → {readable(b, 4)}"
            for i, (a, b) in enumerate(zip(original, np.where(residual, rebuilt, original)))
        }
        chart = replace(chart, right=replace(chart.y, ticks=pairs, named=False))
    return Figure([[chart]], caption, description=description)


def storage_in_words(saved: float) -> str:
    """Something is always stored, so it is never rounded up to 100%."""
    if saved <= 0:
        return "no storage saved"
    return (
        f"{saved:.0%} storage saved" if saved < 0.99 else f"{min(saved, 0.999):.1%} storage saved"
    )


def sample_title(result: Result, position: int) -> str:
    row, dataset = int(result.rows[position]), result.dataset
    name, classes = dataset.sample_names[row], dataset.annotation(dataset.label)
    group = classes.spelled([row])[0] if classes else ""
    title = f"Sample {name}" if name.isdigit() else name[:60]
    if name.isdigit() and is_map(dataset) and not dataset.map_steps:
        down, across = np.unravel_index(pixels_of(dataset, np.array(row)), dataset.map_shape or ())
        title = f"Pixel in row {down + 1}, column {across + 1}"
    title = f"{title} ({group[:30]})" if group else title
    return title if result.fitted else f"New: {title}"


RECONSTRUCTION = FigureKind(
    "reconstruction",
    "Reconstruction",
    "What the kept components make of one sample. Move the slider above, or click a point "
    "in the scores.",
    reconstruction,
)
