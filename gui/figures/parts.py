"""Pieces that several figures share: a sample as an image or a curve, and named bars."""

from collections.abc import Sequence

import numpy as np

from engine import Result
from engine.base.colouring import brightness_pixels, signed_pixels
from engine.data.dataset import picked
from engine.measures.reconstruction import brightness_range, in_deviations
from engine.measures.variables import strongest

from ..plotting.marks import (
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
GROUP_COLOURS = (
    "#1b7cc2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00",
    "#8659c4", "#b3b531", "#96603f", "#6b7785",
)  # fmt: skip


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
        count = dataset.values.shape[1]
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
    return dataset.axis, Axis(title, (float(dataset.axis[0]), float(dataset.axis[-1])))


def curves(
    result: Result,
    named: Sequence[tuple[str, np.ndarray, str]],
    y_title: str = "",
    span: tuple[float, float] | None = None,
    peaks: bool = False,
) -> Chart:
    """Curves of (name, values, colour). With `peaks`, variables can be pointed at and selected."""
    x, axis = positions(result)
    span = span or span_of(*(values for _, values, _ in named))
    marks: list[Mark] = [Rule(0, upright=False)] if span[0] < 0 < span[1] else []
    marks += [Line(x, result.in_place(values), colour) for _, values, colour in named]
    if peaks:
        marks += [
            Points(x[result.columns], values, (colour,), size=0, of="variables", ids=result.columns)
            for _, values, colour in named
        ]
    entries = [Entry(name, colour, None) for name, _, colour in named if name]
    return Chart(
        marks, axis, Axis(y_title, span), legend=Legend(entries, above=True) if entries else None
    )


def name_axis(result: Result, shown: np.ndarray) -> Axis:
    names = picked(result.variable_names, result.columns[shown])
    return Axis("", (len(shown) - 0.4, -0.6), dict(enumerate(names)))


def bars(
    result: Result,
    values: np.ndarray,
    shown: np.ndarray,
    title: str,
    span: tuple[float, float] | None = None,
) -> Chart:
    """A named bar for each shown variable: red for positive, blue for negative, as in images."""
    places, values, ids = np.arange(len(shown)), values[shown], result.columns[shown]
    marks: list[Mark] = [Rule(0)]
    for side, colour in ((values >= 0, "#d9694f"), (values < 0, "#4a8cc7")):
        marks.append(Bars(places[side], values[side], colour, sideways=True, ids=ids[side]))
    return Chart(
        marks, Axis(title, span or span_of(values, [0])), name_axis(result, shown), zoom=""
    )


def sorted_strongest(values: np.ndarray, most: int = MOST_BARS) -> np.ndarray:
    shown = strongest(values, most)
    return shown[np.argsort(-values[shown], kind="stable")]


def profile(
    result: Result,
    named: Sequence[tuple[str, np.ndarray, str]],
    span: tuple[float, float] | None = None,
) -> Chart:
    """Samples of a table side by side, with every variable on one axis of standard deviations."""
    shown = np.sort(strongest(result.model.components[:2].T, MOST_BARS))
    places, thickness = np.arange(len(shown)), 0.76 / len(named)
    scaled = [in_deviations(result, values)[shown] for _, values, _ in named]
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
    entries = [Entry(name, colour, 1) for name, _, colour in named if name]
    reach = max(np.ceil(np.abs(scaled).max() * 1.05), 2)
    return Chart(
        marks,
        Axis("Standard deviations from the mean", span or (-reach, reach)),
        name_axis(result, shown),
        legend=Legend(entries, above=True) if entries else None,
        zoom="",
    )


def excerpt_note(result: Result, shown: int) -> str:
    count = len(result.columns)
    return f"The {shown} strongest of {count:,} variables. " if shown < count else ""


def heatmap(
    pixels: np.ndarray, texts: list[list[str]], across: list[str], down: list[str]
) -> Chart:
    rows, columns, _ = pixels.shape
    x = Axis("", (-0.5, columns - 0.5), dict(enumerate(across)))
    return Chart(
        [Heatmap(pixels, texts)], x, Axis("", (rows - 0.5, -0.5), dict(enumerate(down))), zoom=""
    )
