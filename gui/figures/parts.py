"""Pieces that several figures share: a sample as an image or a curve, and named bars."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from engine import Result
from engine.base.colouring import brightness_pixels, signed_pixels
from engine.data.dataset import picked
from engine.measures.reconstruction import ORIGINAL_UNITS, brightness_range, units
from engine.measures.variables import strongest

from ..plotting.marks import (
    SQUARE,
    Axis,
    Bars,
    Chart,
    Entry,
    Heatmap,
    Legend,
    Line,
    Mark,
    Points,
    Rule,
    span_of,
)

MOST_BARS = 14
LARGEST_PICTURE = 640  # pixels a side; no panel shows more
# The first six are Okabe and Ito's, which stay apart with any kind of colour blindness.
GROUP_COLOURS: tuple[str, ...] = (
    "#1b7cc2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00",
    "#8659c4", "#b3b531", "#96603f", "#6b7785",
)  # fmt: skip

POSITIVE, NEGATIVE = "#d9694f", "#4a8cc7"
CROSS = (Rule(0, colour="line"), Rule(0, upright=False, colour="line"))  # through the origin


def colour_names(shades: np.ndarray) -> list[str]:
    """From rows of red, green and blue bytes."""
    return [f"#{bytes(shade).hex()}" for shade in shades]


def as_image(result: Result, values: np.ndarray, largest: int = LARGEST_PICTURE) -> np.ndarray:
    image = result.in_place(values).reshape(result.dataset.image_shape or ())
    stride = max(image.shape[:2]) // largest + 1
    return image[::stride, ::stride]


def picture(result: Result, values: np.ndarray, largest: int = LARGEST_PICTURE) -> np.ndarray:
    return brightness_pixels(as_image(result, values, largest), *brightness_range(result))


def signed_picture(
    result: Result, values: np.ndarray, reach: float | None = None, largest: int = LARGEST_PICTURE
) -> np.ndarray:
    return signed_pixels(as_image(result, values, largest), reach)


def is_curve(result: Result) -> bool:
    """Spectra are drawn as curves, and so are long rows of nameless variables."""
    kind = result.dataset.kind
    return kind == "spectra" or (kind == "array" and len(result.columns) > MOST_BARS)


def positions(result: Result) -> tuple[np.ndarray, Axis]:
    dataset = result.dataset
    if dataset.axis is None:
        count = len(result.variable_names)
        return np.arange(1, count + 1), Axis("Variable", (0.5, count + 0.5), whole=True)
    unit = dataset.axis_title
    quantity = (
        "Wavelength"
        if unit.lower() in ("nm", "µm", "μm", "um")
        else "Wavenumber"
        if unit.lower().strip("1/").startswith("cm")
        else ""
    )
    title = f"{quantity} ({unit})" if quantity else unit or "Position along the spectrum"
    first, last = float(dataset.axis[0]), float(dataset.axis[-1])
    # Without a unit, only the file's own order tells what the custom is.
    falls = dataset.axis_falls or (first > last and not dataset.axis_unit)
    span = (max(first, last), min(first, last)) if falls else (min(first, last), max(first, last))
    return dataset.axis, Axis(title, span)


def analysed_axis(result: Result) -> Axis:
    """Without the ends that were cropped off."""
    x, axis = positions(result)
    if result.dataset.axis is None:
        return axis
    ends = span_of(x[result.columns[result.columns < len(x)]], margin=0)
    return replace(axis, span=ends if axis.span[0] < axis.span[1] else (ends[1], ends[0]))


def curves(
    result: Result,
    named: Sequence[tuple[str, np.ndarray, str]],
    y_title: str = "",
    span: tuple[float, float] | None = None,
    peaks: bool = False,
) -> Chart:
    """Curves of (name, values, colour). With `peaks`, variables can be pointed at and selected."""
    x, axis = positions(result)[0], analysed_axis(result)
    span = span or span_of(*(values for _, values, _ in named))
    marks: list[Mark] = [Rule(0, upright=False)] if span[0] < 0 < span[1] else []
    marks += [Line(x, result.in_place(values), colour) for _, values, colour in named]
    if peaks:
        own = x if len(x) == len(result.columns) else x[result.columns]
        marks += [
            Points(own, values, (colour,), size=0, of="variables", ids=result.columns)
            for _, values, colour in named
        ]
    entries = [Entry(name, colour, None) for name, _, colour in named if name]
    return Chart(
        marks, axis, Axis(y_title, span), legend=Legend(entries, above=True) if entries else None
    )


def value_title(result: Result) -> str:
    return (
        result.dataset.value_title if units(result).startswith(ORIGINAL_UNITS) else ""
    ) or "Value"


def positions_named(names: Sequence[str], wanted: Sequence[str]) -> list[int]:
    chosen = set(wanted)
    return [index for index, name in enumerate(names) if name in chosen]


def name_axis(result: Result, shown: np.ndarray, strengths: np.ndarray | None = None) -> Axis:
    """With `strengths`, one for each variable, the weakest give way where room is short."""
    names = picked(result.variable_names, result.columns[shown])
    ranks = [] if strengths is None else strongest(strengths[shown], len(shown)).tolist()
    span, total = (len(shown) - 0.4, -0.6), len(result.columns)
    return Axis("", span, dict(enumerate(names)), named=True, ranks=ranks, total=total)


def bars(
    result: Result,
    values: np.ndarray,
    shown: np.ndarray,
    title: str,
    span: tuple[float, float] | None = None,
) -> Chart:
    """A named bar for each shown variable: red for positive, blue for negative, as in images."""
    names = name_axis(result, shown, values)
    places, values, ids = np.arange(len(shown)), values[shown], result.columns[shown]
    marks: list[Mark] = [Rule(0)]
    for side, colour in ((values >= 0, POSITIVE), (values < 0, NEGATIVE)):
        marks.append(Bars(places[side], values[side], colour, sideways=True, ids=ids[side]))
    return Chart(marks, Axis(title, span or span_of(values, [0])), names, zoom="")


def sorted_strongest(values: np.ndarray, most: int = MOST_BARS) -> np.ndarray:
    shown = strongest(values, most)
    return shown[np.argsort(-values[shown], kind="stable")]


def strongest_on(result: Result, components: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
    """The variables that weigh most in these components, in the data's order, and all weights."""
    weights = result.loadings(list(components)).T
    return np.sort(strongest(weights, MOST_BARS)), weights


def profile(
    result: Result,
    named: Sequence[tuple[str, np.ndarray, str]],
    components: Sequence[int],
    span: tuple[float, float] | None = None,
) -> Chart:
    """Samples of a table side by side, in standard deviations of the components' main variables."""
    shown, weights = strongest_on(result, components)
    places, thickness = np.arange(len(shown)), 0.76 / len(named)
    scaled = [values[shown] for _, values, _ in named]
    marks: list[Mark] = [Rule(0)]
    for index, (values, (_, _, colour)) in enumerate(zip(scaled, named)):
        offset = (index - (len(named) - 1) / 2) * thickness
        marks.append(
            Bars(
                places + offset,
                values,
                colour,
                True,
                thickness=thickness,
                ids=result.columns[shown],
            )
        )
    entries = [Entry(name, colour, SQUARE) for name, _, colour in named if name]
    reach = max(np.ceil(np.abs(scaled).max() * 1.05), 2)
    return Chart(
        marks,
        Axis("SD from the mean", span or (-reach, reach)),
        name_axis(result, shown, weights),
        legend=Legend(entries, above=True) if entries else None,
        zoom="",
    )


def heatmap(
    pixels: np.ndarray, texts: list[list[str]], across: list[str], down: list[str]
) -> Chart:
    rows, columns, _ = pixels.shape
    x = Axis("", (-0.5, columns - 0.5), dict(enumerate(across)), named=True)
    return Chart(
        [Heatmap(pixels, texts)],
        x,
        Axis("", (rows - 0.5, -0.5), dict(enumerate(down)), named=True),
        zoom="",
    )
