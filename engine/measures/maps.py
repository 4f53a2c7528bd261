"""Scores laid out on the map that the samples came from, and the map's background."""

import math
from typing import NamedTuple

import numpy as np

from ..base.blocks import each_block, spans
from ..base.errors import DataError, Progress
from ..data.dataset import Dataset
from ..fit.result import Result
from ..readers.maps import coordinate

COORDINATES = (("X", "Y"), ("Easting", "Northing"), ("Longitude", "Latitude"))
MOST_FOR_CONTRAST = 200_000  # pixels that are looked at
LEVELS = 256  # of brightness, among which the background's edge is sought
# Of the variance in brightness, the share between the background and the rest. Cutting a single
# bell curve in two gives 0.64, and an even slope 0.75.
LEAST_SEPARATION = 0.77


class Side(NamedTuple):
    """The map's extent in one direction."""

    title: str
    edges: tuple[float, float]  # before the first pixel and after the last
    in_pixels: bool


def is_map(dataset: Dataset) -> bool:
    return bool(dataset.map_shape) and not dataset.photo_shape


def scattered(dataset: Dataset) -> list[tuple[np.ndarray, str]]:
    """Across and up, each with its title, for samples that have places but form no grid."""
    for names in () if dataset.map_shape else COORDINATES:
        if len(found := [each for name in names if (each := coordinate(dataset, name))]) == 2:
            return [(each.positions, each.name) for each in found]
    return []


def pixels_of(dataset: Dataset, rows: np.ndarray) -> np.ndarray:
    """Where these samples lie, counted row by row."""
    return rows if dataset.map_pixels is None else dataset.map_pixels[rows]


def on_map(result: Result, values: np.ndarray, empty: float = np.nan) -> np.ndarray:
    """One value for each analysed sample, as an image."""
    shape = result.dataset.map_shape or ()
    image = np.full(math.prod(shape), empty, values.dtype)
    image[pixels_of(result.dataset, result.rows)] = values
    return image.reshape(shape)


def sides(dataset: Dataset) -> tuple[Side, Side]:
    """Down and across: in the samples' own coordinates, or else from the first pixel."""
    shape = dataset.map_shape or ()
    places = np.unravel_index(pixels_of(dataset, np.arange(len(dataset.values))), shape)

    def side(way: int, letter: str) -> Side:
        if not dataset.map_steps:
            return Side(f"{letter} (pixel)", (0.5, shape[way] + 0.5), True)
        step, start = dataset.map_steps[way], 0.0
        title = f"{letter} ({dataset.map_unit})" if dataset.map_unit else letter
        if own := coordinate(dataset, letter):
            start = float(np.median(own.positions - step * places[way]))
        return Side(title, (start - step / 2, start + (shape[way] - 0.5) * step), False)

    return side(0, "Y"), side(1, "X")


def limits(scores: np.ndarray, percent: float) -> tuple[float, float]:
    """The values beyond which so many per cent lie, half of them at each end."""
    some = scores[:: len(scores) // MOST_FOR_CONTRAST + 1] if percent else scores
    low, high = np.percentile(some, [percent / 2, 100 - percent / 2])
    return (float(low), float(high)) if low < high else (float(scores.min()), float(scores.max()))


def reach(scores: np.ndarray, percent: float) -> float:
    """The distance from zero that so many per cent exceed."""
    return limits(np.abs(scores), 2 * percent)[1] or 1.0


def background(result: Result, progress: Progress) -> np.ndarray:
    """The dataset's rows that are plainly darker or brighter than the rest, and hold the border."""
    values = result.inputs

    def mean(part: slice) -> np.ndarray:
        return np.nanmean(values[part], axis=1, dtype=float)

    signal = np.concatenate([*each_block(mean, spans(*values.shape), progress, "Measuring")])
    signal = signal.clip(*limits(signal, 0.2))
    # On a dark ground, a sample of uneven brightness stands apart only in the logarithms.
    scales = (signal, np.log(signal - signal.min() + (np.ptp(signal) or 1) / 100))
    separation, dark = max(map(_split, scales), key=lambda found: found[0])
    if separation < LEAST_SEPARATION:
        raise DataError(
            "No background stands out by its brightness. Draw round it in the map or the scores "
            "with the lasso, and press Exclude."
        )
    down, across = np.unravel_index(
        pixels_of(result.dataset, result.rows), result.dataset.map_shape or ()
    )
    border = np.isin(down, [down.min(), down.max()]) | np.isin(across, [across.min(), across.max()])
    return result.rows[dark if dark[border].mean() >= 0.5 else ~dark]


def _split(signal: np.ndarray) -> tuple[float, np.ndarray]:
    """Otsu's threshold: the share of the variance that it explains, and who lies below it."""
    if not np.ptp(signal):
        return 0, np.zeros(len(signal), bool)
    counts, edges = np.histogram(signal, LEVELS)
    shares, levels = counts / len(signal), np.arange(LEVELS)
    centred = levels - shares @ levels
    below, pull = np.cumsum(shares)[:-1], np.cumsum(shares * centred)[:-1]
    between = pull**2 / (below * (1 - below))
    return float(between.max() / (shares @ centred**2)), signal < edges[between.argmax() + 1]
