"""Recognising images that were saved as rows of pixels."""

import math
from dataclasses import replace

import numpy as np

from ..base.blocks import spans, spread_out, stacked
from ..base.errors import Progress
from ..base.notes import Note, Remedy
from ..data.dataset import Dataset, Numbered, picked


def as_images(dataset: Dataset, progress: Progress, certain: bool = False) -> Dataset:
    """Rows as square images, if they look like it: grey, colour, or a plane for each colour."""
    values = dataset.values
    n, p = values.shape
    colours = 1 if math.isqrt(p) ** 2 == p else 3
    side = math.isqrt(p // colours)
    if colours * side**2 != p or side < (2 if certain else 8) or not n:
        return dataset
    some = np.nan_to_num(values[spread_out(n, 2**19 // p + 2)].astype(float), posinf=0, neginf=0)
    usual = p in (784, 3072) and some.min() >= 0 and (some.max() <= 1 or values.dtype.kind in "iu")
    some -= some.mean(axis=0)

    def roughness(lag: int) -> float:
        return float(np.abs(some[:, lag:] - some[:, :-lag]).mean())

    planes = colours == 3 and roughness(side) <= roughness(3 * side)
    line = side if planes else colours * side
    # In an image the pixel a whole line away is a neighbour, and the one half a line away is not.
    if not (certain or usual or roughness(line) < 0.8 * roughness(line // 2)):
        return dataset
    names = dataset.variable_names
    if planes:
        order = np.arange(p).reshape(3, -1).T.ravel()
        planar, names = values, names if isinstance(names, Numbered) else picked(names, order)
        values = stacked(
            lambda rows: planar[rows].take(order, 1),
            (n, p),
            spans(n, p),
            progress,
            "Reading",
            planar.dtype,
        )
    note = Note(
        f"Each sample is read as an image of {side} × {side} pixels.",
        remedies=(Remedy("Not images", {"image_shape": ()}),),
    )
    shape = (side, side, 3) if colours == 3 else (side, side)
    return replace(
        dataset,
        values=values,
        variable_names=names,
        image_shape=shape,
        notes=(*dataset.notes, note),
    )
