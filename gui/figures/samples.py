"""How samples are drawn: their colours, shapes and names."""

from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from engine import Result
from engine.base.colouring import SEQUENTIAL, levels_of, ramp
from engine.data.dataset import Annotation, find_name
from engine.project.project import Analysis

from ..plotting.marks import (
    NEW_SAMPLE,
    SHAPES,
    UNKNOWN,
    Entry,
    Excerpt,
    Labels,
    Legend,
    Mark,
    Points,
    Scale,
    span_of,
)
from .greyscale import GRADIENT, TONES
from .look import Look
from .options import Options, option
from .parts import GROUP_COLOURS, colour_names, positions_named
from .scene import Scene

MOST_GROUPS, GRADIENT_STEPS = 4000, 64
OUTERMOST = Excerpt(40, 20, "outermost")
NOT_KNOWN = "unknown"


@dataclass(frozen=True)
class SampleOptions(Options):
    """Shared by all plots of the score plane."""

    id = "samples"
    names: bool = option(False, "Sample names")
    named: tuple[str, ...] = option((), "Name only the selected samples", selection="samples")
    ellipses: bool = option(False, "95% ellipses", "Each holds 95% of a population like its group")
    mean_ellipses: bool = option(
        False, "Ellipses of the means", "The 95% confidence region of each group's mean"
    )
    hulls: bool = option(False, "Convex hulls")
    centroids: bool = option(False, "Centroids", "Mark the mean of each group")


class Style(NamedTuple):
    """How each analysed sample is drawn."""

    palette: list[str]  # the last is for unknown values
    colours: np.ndarray | None
    shapes: np.ndarray | int
    shown: np.ndarray | slice
    legend: Legend
    grouped: bool = False

    def points(
        self, result: Result, x: np.ndarray, y: np.ndarray, size: float | None = None
    ) -> Points:
        def kept(values: np.ndarray) -> np.ndarray:
            return np.ascontiguousarray(values[self.shown])

        colours = None if self.colours is None else kept(self.colours)
        shapes = kept(self.shapes) if isinstance(self.shapes, np.ndarray) else self.shapes
        return Points(
            kept(x), kept(y), self.palette, colours, shapes, size, "samples", kept(result.rows)
        )


def colouring(analysis: Analysis) -> Annotation | None:
    dataset, name = analysis.dataset, analysis.view.colour_by
    if name is None and not dataset.label and dataset.kind == "spectra" and not dataset.map_shape:
        return next((a for a in dataset.annotations if a.levels is None), None)  # a response
    if name is None or name == dataset.label:
        return dataset.classes
    if not name or (found := dataset.annotation(name)):
        return found if name else None
    if (index := find_name(name, dataset.variable_names)) is None:
        return dataset.classes
    return Annotation(name, np.array(dataset.values[:, index], float))


def style_of(scene: Scene) -> Style:
    by, shaping = colouring(scene), scene.dataset.annotation(scene.view.shape_by)
    shaping = shaping and shaping.as_groups()
    if by is None:
        style = Style(["accent"], None, 0, slice(None), Legend())
    elif by.levels is None:
        style = by_value(scene, by)
    elif shaping and shaping.name == by.name:  # one legend then tells both
        return _by_group(scene, by, np.arange(len(by.levels)))
    else:
        codes = np.arange(len(by.levels))
        # Shapes take over where colours run out, or cannot be used.
        shapes = codes if scene.options(Look).grey else codes // len(GROUP_COLOURS)
        style = _by_group(scene, by, 0 * codes if shaping else shapes)
    return _shaped(style, shaping, scene.result.rows) if shaping else style


def by_value(scene: Scene, by: Annotation) -> Style:
    values, colours = (
        by.values[scene.result.rows],
        GRADIENT if scene.options(Look).grey else SEQUENTIAL,
    )
    (low, high), unknown = span_of(values, margin=0), np.isnan(values)
    palette = colour_names(ramp(colours, GRADIENT_STEPS))
    entries = [Entry(NOT_KNOWN, "muted", UNKNOWN)] if unknown.any() else []
    return Style(
        [*palette, "muted"],
        levels_of(values, low, high, GRADIENT_STEPS),
        np.where(unknown, UNKNOWN, 0) if unknown.any() else 0,
        slice(None),
        Legend(entries, by.name, Scale(colours, low, high)),
    )


def _by_group(scene: Scene, by: Annotation, shapes: np.ndarray) -> Style:
    levels, codes, view = by.levels or (), by.values[scene.result.rows], scene.view
    own, usual = dict(view.group_colours), GROUP_COLOURS
    if scene.options(Look).grey:
        own, usual = {}, TONES[:3]
    palette = [own.get(name, usual[i % len(usual)]) for i, name in enumerate(levels[:MOST_GROUPS])]
    shapes = np.append(shapes % len(SHAPES), UNKNOWN)
    hidden = np.array([*map(set(view.hidden_groups).__contains__, levels), False])
    entries = [
        Entry(
            levels[code],
            palette[code % MOST_GROUPS],
            int(shapes[code]),
            levels[code],
            bool(hidden[code]),
        )
        for code in np.flatnonzero(np.bincount(codes[codes >= 0]))[:MOST_GROUPS]
    ]
    if unknown := (codes < 0).any():
        entries.append(Entry(NOT_KNOWN, "muted", UNKNOWN))
    return Style(
        [*palette, "muted"],
        np.where(codes < 0, len(palette), codes % MOST_GROUPS).astype(np.uint32),
        shapes[codes] if unknown or shapes[:-1].any() else 0,
        np.flatnonzero(~hidden[codes]) if hidden.any() else slice(None),
        Legend(entries, by.name),
        grouped=True,
    )


def _shaped(style: Style, by: Annotation, rows: np.ndarray) -> Style:
    """The shapes get a legend of their own, and the colours' legend gives its shapes up."""
    levels, codes = by.levels or (), by.values[rows]
    present = np.flatnonzero(np.bincount(codes[codes >= 0]))[:MOST_GROUPS]
    keys = [Entry(levels[code], "muted", int(code) % len(SHAPES), levels[code]) for code in present]
    if (codes < 0).any():
        keys.append(Entry(NOT_KNOWN, "muted", UNKNOWN))
    legend = Legend(keys, by.name)
    if style.legend.title:
        entries = [replace(entry, shape=0) for entry in style.legend.entries]
        legend = replace(style.legend, entries=entries, more=[legend])
    return style._replace(shapes=np.where(codes < 0, UNKNOWN, codes % len(SHAPES)), legend=legend)


def stars(x: np.ndarray, y: np.ndarray, ids: np.ndarray | None, colour: str = "warm") -> Points:
    """Samples that took no part in the fit."""
    return Points(x, y, (colour,), shapes=NEW_SAMPLE, size=9, of="new", ids=ids, outlined=True)


def with_guests(legend: Legend, guests: list[tuple[str, str]]) -> Legend | None:
    entries = [*legend.entries, *(Entry(name, colour, NEW_SAMPLE) for name, colour in guests)]
    return replace(legend, entries=entries) if entries or legend.scale else None


def encoding(style: Style) -> str:
    """The end of a caption's first sentence."""
    legend, by = style.legend, []
    if style.colours is not None:
        by.append(f"coloured by {legend.title}")
    for section in legend.more if style.colours is not None else [legend]:
        if section.title:
            by.append(f"shaped by {section.title}")
    hidden = [entry.text for entry in legend.entries if entry.hidden]
    left_out = f" Not shown: {', '.join(hidden)}." if hidden else ""
    return (f", {' and '.join(by)}." if by else ".") + left_out


def names_of(scene: Scene, points: Points) -> list[Mark]:
    options, ids = scene.options(SampleOptions), points.ids
    if ids is None or not len(ids) or not (options.names or options.named):
        return []
    across, up = (values / (values.std() or 1) for values in (points.x, points.y))
    order = np.argsort(-np.hypot(across, up))
    if options.named:
        order = order[
            np.isin(ids[order], positions_named(scene.dataset.sample_names, options.named))
        ]
    names = scene.dataset.sample_names
    return [
        Labels(
            points.x[order], points.y[order], names, "ink", ids[order], "samples", excerpt=OUTERMOST
        )
    ]
