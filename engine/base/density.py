"""Thousands of curves as one picture, in a time that does not depend on how jagged they are."""

from typing import NamedTuple

import numpy as np

from .blocks import spans
from .errors import Progress, quietly

FAINTEST = 0.3  # the opacity of a lone curve among very many


class Window(NamedTuple):
    """The part of a plot that is in view, and its size in pixels."""

    x: tuple[float, float]  # at the left and right edges
    y: tuple[float, float]  # at the top and bottom
    width: int
    height: int


def density(
    x: np.ndarray,
    curves: np.ndarray,
    colours: np.ndarray,
    window: Window,
    thickness: int = 1,
    progress: Progress = quietly,
) -> np.ndarray:
    """Red, green, blue and opacity. A pixel has the mean colour of the curves that cross it."""
    width, height = window.width, window.height
    across = (x - window.x[0]) * (width / (window.x[1] - window.x[0]))
    order = np.argsort(across)
    across = across[order]
    # Each column of pixels is filled between a curve's extremes at its two edges and within it.
    edges = np.arange(width + 1.0)
    places = np.union1d(edges, across[(across > 0) & (across < width)])
    starts, between = np.searchsorted(places, edges), np.interp(places, across, np.arange(len(x)))
    before, after = order[np.floor(between).astype(int)], order[np.ceil(between).astype(int)]
    share = np.where((places < across[0]) | (places > across[-1]), np.nan, between % 1)
    inks = np.vstack([colours.T, np.ones(len(curves))]).astype(np.float32)
    # Curves enter a column at one row and leave it at another; summing downwards fills it in.
    changes = np.zeros((4, width * (height + 1)), np.float32)
    for part in spans(len(curves), len(places)):
        progress("Drawing", part.start / len(curves))
        block = (curves[part].T - window.y[0]) * (height / (window.y[1] - window.y[0]))
        down = block[before] + (block[after] - block[before]) * share[:, None]
        top, bottom = _extremes(down, starts)
        top, bottom = top - (thickness - 1) / 2, bottom + (thickness + 1) / 2
        column, curve = np.nonzero((bottom >= 1) & (top < height))
        weights = inks[:, part].take(curve, axis=1)
        for ends, change in ((top, np.add), (bottom, np.subtract)):
            at = column * (height + 1) + ends[column, curve].clip(0, height).astype(np.intp)
            for channel, weight in zip(changes, weights):
                change.at(channel, at, weight)
    sums = changes.reshape(4, width, height + 1).cumsum(axis=2)[:, :, :height]
    counts, pixels = sums[3].clip(1), np.empty((height, width, 4), np.uint8)
    pixels[..., :3] = (sums[:3] / counts).round().T
    alone = np.interp(np.log10(len(curves)), (1.5, 3), (0.9, FAINTEST))
    crowding = np.log(counts) / np.log(max(counts.max(), 2))
    pixels[..., 3] = np.where(sums[3] > 0, 255 * (alone + (1 - alone) * crowding), 0).T
    return pixels


def _extremes(down: np.ndarray, starts: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Of the rows from each start up to and including the next."""
    top, bottom = down[starts[1:]], down[starts[1:]]
    for step in range(int(np.diff(starts).max())):
        some = down[np.minimum(starts[:-1] + step, starts[1:])]
        np.fmin(top, some, out=top)
        np.fmax(bottom, some, out=bottom)
    return top, bottom
