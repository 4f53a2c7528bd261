"""All the spectra together, and their loadings one above the other."""

from dataclasses import dataclass, replace
from hashlib import blake2b

import numpy as np

from engine import Result
from engine.base.density import Window, density
from engine.base.errors import Progress
from engine.base.phrases import counted
from engine.data.dataset import Annotation
from engine.measures import peaks, spectra
from engine.measures.maps import is_map
from engine.measures.spectra import Bundle, State
from engine.prepare.ranging import without_ranges
from engine.project.project import Analysis

from ..plotting.marks import (
    Axis,
    Chart,
    Curves,
    Excerpt,
    Figure,
    Labels,
    Line,
    Mark,
    Points,
    Raster,
    span_of,
)
from .kind import FigureKind
from .options import Options, option
from .parts import GROUP_COLOURS, analysed_axis, curves, positions
from .samples import Style, by_value, style_of, with_guests
from .scene import Scene

STATES = {"prepared": "Prepared", "raw": "As read", "both": "Both"}
MOST_LINES, MOST_LINE_POINTS = 40, 12_000  # beyond either, curves are drawn as one picture
MOST_MEANS, MOST_COLOURING, MOST_STACKED = 12, 6, 8
MOST_NEW, MOST_OBSTACLES = 5, 300
USUAL_SIZE = (800, 400)  # of a picture that no panel has given a size
UNSELECTED = 0.13
LEFT_OUT = np.array([[(128, 134, 145, 60)]], np.uint8)
# A picture is made before the theme is known. These show on either.
ROLES = {"accent": GROUP_COLOURS[0], "muted": GROUP_COLOURS[-1]}


def _colourings(analysis: Analysis) -> dict[int | None, str]:
    result, count = analysis.result, min(analysis.result.count, MOST_COLOURING)
    return {None: "As in the scores"} | {i: f"Score on {result.name(i)}" for i in range(count)}


@dataclass(frozen=True)
class SpectraOptions(Options):
    id = "spectra"
    state: str = option(
        "prepared",
        "Spectra shown",
        "Before or after the preparation",
        prominent=True,
        choices=STATES,
    )
    colour: int | None = option(None, "Colour by", choices=_colourings)
    means: bool = option(True, "Group means", "A bold curve for the mean of each class")


@dataclass(frozen=True)
class StackOptions(Options):
    id = "stacked_loadings"
    count: int = option(
        3, "Loadings stacked", prominent=True, limits=(1, MOST_STACKED), suffix=" PCs"
    )
    first: int = option(0, "First component", component=True)
    peaks: int = option(5, "Peaks labelled", "The strongest bands of each", limits=(0, 15))


def _states(scene: Scene) -> list[State]:
    """One for each chart."""
    if not scene.result.has_steps or (state := scene.options(SpectraOptions).state) == "raw":
        return ["raw"]
    return ["raw", "prepared"] if state == "both" else ["prepared"]


def _style(scene: Scene, progress: Progress) -> Style:
    """Where the scores have no colours, those of the first component tell the curves apart."""
    result, index, usual = scene.result, scene.options(SpectraOptions).colour, style_of(scene)
    if index is None and (usual.colours is not None or scene.view.colour_by == ""):
        return usual
    values = np.full(len(scene.dataset.values), np.nan)
    values[result.rows] = result.score(index or 0, progress)
    return by_value(scene, Annotation(result.name(index or 0), values))._replace(shown=usual.shown)


def _digest(values: np.ndarray) -> bytes:
    return blake2b(values.tobytes()).digest()


def _bundle(result: Result, state: State, some: np.ndarray, progress: Progress) -> Bundle:
    key = ("bundle", state, _digest(some))
    return result.remember(key, lambda: spectra.bundle(result, state, some, progress), progress)


def _drawn(
    result: Result, bundle: Bundle, style: Style, window: Window, progress: Progress
) -> Curves:
    x = positions(result)[0]
    shades = np.array([[*bytes.fromhex(ROLES.get(name, name)[1:])] for name in style.palette])
    codes = 0 * bundle.positions if style.colours is None else style.colours[bundle.positions]
    drawn = Curves(x, bundle.curves, shades[codes], result.rows[bundle.positions])
    if len(codes) <= MOST_LINES and bundle.curves.size <= MOST_LINE_POINTS:
        return drawn
    thickness = 2 if len(codes) <= 3 else 1
    pixels = result.remember(
        ("density", window, bundle.state, _digest(drawn.ids), _digest(drawn.colours)),
        lambda: density(x, drawn.values, drawn.colours, window, thickness, progress),
        progress,
    )
    return replace(drawn, picture=Raster(pixels, window.x, window.y))


def _envelope(x: np.ndarray, bundle: Bundle, colour: str) -> list[Mark]:
    if len(bundle.positions) == bundle.total:
        return []
    return [Line(x, extreme, colour, 0.8) for extreme in (bundle.lowest, bundle.highest)]


def _means(
    scene: Scene, state: State, style: Style, shown: np.ndarray, progress: Progress
) -> list[Mark]:
    if not (scene.options(SpectraOptions).means and style.grouped) or style.colours is None:
        return []
    result, codes = scene.result, style.colours
    counts = np.bincount(codes[shown].astype(int))[: len(style.palette) - 1]  # less the unknown
    if len(wanted := np.flatnonzero(counts)) > MOST_MEANS or counts.max(initial=0) < 2:
        return []
    means = result.remember(
        ("mean spectra", state, _digest(codes), _digest(wanted)),
        lambda: spectra.group_means(result, state, codes, wanted, progress),
        progress,
    )
    x = positions(result)[0]
    rims: list[Mark] = [Line(x, mean, "paper", 3.6) for mean in means]
    return rims + [Line(x, mean, style.palette[code], 2) for code, mean in zip(wanted, means)]


def _new_lines(scene: Scene, state: State, progress: Progress) -> list[Line]:
    """A few new spectra, to compare with those of the model."""
    if not scene.new or len(scene.new.rows) > MOST_NEW:
        return []
    new = _bundle(scene.new, state, np.arange(len(scene.new.rows)), progress)
    return [Line(positions(scene.result)[0], y, "ink", 1.6) for y in new.curves]


def _left_out(result: Result, x: np.ndarray, span: tuple[float, float]) -> list[Mark]:
    unused = np.isin(np.arange(len(x)), result.columns, invert=True)
    starts, ends = np.flatnonzero(np.diff(unused, prepend=False, append=False)).reshape(-1, 2).T
    edges = np.concatenate([x[:1], (x[1:] + x[:-1]) / 2, x[-1:]])
    return [Raster(LEFT_OUT, (edges[a], edges[b]), span) for a, b in zip(starts, ends) if b > a]


def all_spectra(scene: Scene, progress: Progress) -> Figure:
    result, style, states = scene.result, _style(scene, progress), _states(scene)
    shown = np.arange(len(result.rows))[style.shown]
    mask = np.frombuffer(scene.glance.samples, bool)
    chosen = shown[mask[result.rows[shown]]] if len(mask) else shown[:0]
    x, axis = positions(result)
    if states == ["prepared"] and not scene.glance.ranging:
        axis = analysed_axis(result)
    only_cropped = not without_ranges(result.preparation.steps)
    rows, remarks, windows = [], {}, dict(enumerate(scene.glance.windows))
    for index, state in enumerate(states):
        bundle = _bundle(result, state, shown, progress)
        new = _new_lines(scene, state, progress)
        span = span_of(bundle.lowest, bundle.highest, *(line.y for line in new), margin=0.03)
        window = windows.get(index, Window(axis.span, (span[1], span[0]), *USUAL_SIZE))
        marks = _left_out(result, x, span)
        if marks and axis.span == positions(result)[1].span:
            remarks["Shaded: not in the fit."] = True
        if len(shown):
            faded = UNSELECTED if len(chosen) else 1
            marks += _envelope(x, bundle, "faint")
            marks.append(replace(_drawn(result, bundle, style, window, progress), opacity=faded))
        if len(chosen):
            own = _bundle(result, state, chosen, progress)
            marks += [*_envelope(x, own, "ink"), _drawn(result, own, style, window, progress)]
        elif means := _means(scene, state, style, shown, progress):
            marks += means
        if new:
            marks += new
            remarks["Uncoloured: new, not in the fit."] = True
        if len(bundle.positions) < bundle.total:
            drawn = (
                f"{len(bundle.positions):,} are drawn, between the extremes of all {len(shown):,}."
            )
            remarks[drawn] = True
        as_read = "As read" if result.has_steps else "Value"
        changed = state == "prepared" and not only_cropped
        title = "Prepared" if changed else scene.dataset.value_title or as_read
        across = axis if state == states[-1] else replace(axis, title="")
        legend = None if index else with_guests(style.legend, [])
        rows.append([Chart(marks, across, Axis(title, span), legend=legend)])
    description = counted(len(shown), "spectrum", "spectra")
    description += f", coloured by {style.legend.title}." if style.colours is not None else "."
    if not len(chosen) and means:
        description += " Bold curves are the groups' means."
    return Figure(rows, " ".join(remarks), description=description, aligned=True)


def caught(scene: Scene, chart: int, outline: np.ndarray, progress: Progress) -> np.ndarray:
    """The rows of all the spectra, drawn or not, that touch an outline, less hidden groups."""
    result, state = scene.result, _states(scene)[chart]
    if not len(outline):
        return result.rows[:0]
    rows = spectra.passing_through(result, state, positions(result)[0], outline, progress)
    return rows[np.isin(rows, result.rows[style_of(scene).shown])]


def stacked_loadings(scene: Scene, progress: Progress) -> Figure:
    result, options = scene.result, scene.options(StackOptions)
    indices = range(options.first, min(options.first + options.count, result.count))
    x, axis, rows = positions(result)[0], analysed_axis(result), []
    for index in indices:
        values, colour = result.loadings([index])[0], GROUP_COLOURS[index % len(GROUP_COLOURS)]
        span = span_of(values, [0], margin=0.22 if options.peaks else 0.06)
        chart = curves(result, [("", values, colour)], result.name(index), span, peaks=True)
        tops = peaks.strongest_variables(result, values, options.peaks)
        places, count = x[result.columns[tops]], len(tops)
        texts = [peaks.place_in_words(x, place) for place in places]
        labels = Labels(places, values[tops], texts, excerpt=Excerpt(count, count, ""))
        # Labels keep clear of points, and these lie hidden in the line.
        some = slice(None, None, len(values) // MOST_OBSTACLES + 1)
        obstacles = Points(x[result.columns][some], values[some], (colour,), size=1)
        across = axis if index == indices[-1] else replace(axis, title="", ticks={})
        rows.append([replace(chart, marks=[obstacles, *chart.marks, labels], x=across, zoom="")])
    description = f"The loadings of {', '.join(map(result.title, indices))}."
    if options.peaks:
        description += " Numbers are the positions of the strongest bands."
    return Figure(rows, description=description, aligned=True)


def _has_spectra(analysis: Analysis) -> bool:
    return analysis.dataset.kind == "spectra" and not analysis.result.preparation.variables.added


SPECTRA = FigureKind(
    "spectra",
    "Spectra",
    "Each curve is a sample. Click one, or drag a rectangle, to select those that pass through it.",
    all_spectra,
    _has_spectra,
    (SpectraOptions,),
    width=1.35,
    height=1.15,
)
LEADING_SPECTRA = replace(
    SPECTRA,
    applies=lambda analysis: _has_spectra(analysis) and not is_map(analysis.dataset),
    height=1.3,
    leads=True,
)
STACKED_LOADINGS = FigureKind(
    "stacked_loadings",
    "Stacked loadings",
    "Each component's loadings, with the positions of its strongest bands.",
    stacked_loadings,
    _has_spectra,
    (StackOptions,),
)
