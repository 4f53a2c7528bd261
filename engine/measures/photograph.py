"""One photograph, put together again from its squares or rows."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ..base.blocks import each_block, row_spans
from ..base.colouring import NO_VALUE
from ..base.errors import Progress
from ..fit.result import Result
from .reconstruction import brightness_range


class Rebuilt(NamedTuple):
    pixels: np.ndarray
    error: float  # root mean square, in the units of the pixels


def original(result: Result, progress: Progress) -> np.ndarray:
    return result.remember(
        ("photograph",), lambda: _assembled(result, result.original, progress).pixels, progress
    )


def rebuilt(result: Result, k: int, progress: Progress) -> Rebuilt:
    return _assembled(result, lambda part: result.reconstruct(k, part), progress)


def rows_in_place(result: Result) -> np.ndarray:
    """The dataset's row for each square, or each line of pixels; -1 where it is excluded."""
    rows = np.full(len(result.dataset.values), -1, np.int32)
    rows[result.rows] = result.rows
    return rows.reshape(result.dataset.map_shape or (-1, 1))


def _assembled(result: Result, make: Callable[[slice], np.ndarray], progress: Progress) -> Rebuilt:
    """As red, green and blue bytes. What is excluded is grey."""
    dataset, (low, high) = result.dataset, brightness_range(result)
    levels = np.full(dataset.values.shape, NO_VALUE[0], np.uint8)
    every_column = len(result.columns) == dataset.values.shape[1]  # whole rows copy quickly

    def fill(part: slice) -> float:
        values, rows = make(part), result.rows[part]
        errors = (values - result.original(part)).ravel()
        shades = (values - low).astype(np.float32)
        shades *= 255 / (high - low or 1)
        np.rint(shades.clip(0, 255, out=shades), out=shades)
        levels[rows if every_column else np.ix_(rows, result.columns)] = shades
        return float(errors @ errors)

    n, p = result.prepared.shape
    squares = sum(each_block(fill, row_spans(n, p), progress, "Rebuilding"))
    image = np.atleast_3d(dataset.as_photograph(levels))
    return Rebuilt(np.broadcast_to(image, (*image.shape[:2], 3)), (squares / (n * p)) ** 0.5)
