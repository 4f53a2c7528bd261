"""From decoded images to a dataset: a stack, the bands of a cube, or one photograph."""

import math
from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from ..base import memory
from ..base.errors import DataError, Progress
from ..base.notes import Note, Remedy
from ..base.phrases import size_in_words
from ..data.dataset import Dataset
from ..data.options import ReadOptions
from .adjustments import fitted
from .arrays import held, single_array

PATCH = 8  # pixels a side, as in JPEG
BYTES_A_PIXEL = 120  # for each colour, in a fit of very few components
SUGGESTED_SIDE = 1000


def stack_of(
    images: Iterable[np.ndarray], names: list[str], options: ReadOptions, progress: Progress
) -> np.ndarray:
    """Images of one size and depth as one array: grey, unless one of them has any colour."""
    stack: np.ndarray = np.empty(0)
    for index, image in enumerate(images):
        progress("Reading images", index / len(names))
        image = fitted(image, options)
        if image.shape[2:] == (3,) and stack.ndim < 4 and (image == image[..., :1]).all():
            image = image[..., 0]
        if not index:
            _require_room(image, len(names))
            stack = memory.allocate((len(names), *image.shape), image.dtype.newbyteorder("="))
        _require_alike(image, names[index], stack, names[0])
        if image.ndim == stack.ndim:
            grey, stack = stack, memory.allocate((*stack.shape, 3), stack.dtype)
            stack[:index] = grey[:index, ..., None]
        stack[index] = image if image.ndim == stack.ndim - 1 else image[..., None]
    return stack


def _require_room(image: np.ndarray, count: int) -> None:
    """The images can wait on disk, but the mean and each component are held whole."""
    need = BYTES_A_PIXEL * image.size
    if count > 1 and not memory.comfortable(need) and need > (free := memory.available()):
        factor = max(math.ceil(max(image.shape[:2]) / SUGGESTED_SIDE), 2)
        height, width = (max(side // factor, 1) for side in image.shape[:2])
        raise DataError(
            f"Images of {image.shape[0]:,} × {image.shape[1]:,} pixels need about "
            f"{size_in_words(need)} of memory to analyse, and {size_in_words(free)} is free. "
            f"Have them resized on import (--resize {height}x{width}).",
            Remedy("Resize them", {"resize": (height, width)}),
        )


def _require_alike(image: np.ndarray, name: str, stack: np.ndarray, first: str) -> None:
    if image.shape[:2] != stack.shape[1:3]:
        raise DataError(
            f"{name} is {image.shape[0]} high and {image.shape[1]} wide, but "
            f"{first} is {stack.shape[1]} high and {stack.shape[2]} wide. "
            "Remove it, or have the images resized on import.",
            Remedy("Resize them", {"resize": stack.shape[1:3]}),
        )
    if image.dtype.newbyteorder("=") != stack.dtype:
        raise DataError(
            f"{name} has {image.dtype.name} values and {first} has "
            f"{stack.dtype.name}, so their brightness cannot be compared. Save them alike."
        )
    own, usual = math.prod(image.shape[2:]), math.prod(stack.shape[3:])
    if own != usual and {own, usual} != {1, 3}:
        raise DataError(f"{name} has {own} channels and {first} has {usual}. Save them alike.")


def as_samples(stack: np.ndarray, progress: Progress) -> Dataset:
    """Each image is a sample. Channels that make no colour picture lie side by side."""
    if stack.ndim == 3 or stack.shape[3] in (1, 3):
        return Dataset.from_array(held(stack, progress))
    count, height, _, channels = stack.shape
    beside = held(np.moveaxis(stack, 3, 2), progress).reshape(count, height, -1)
    note = Note(f"The {channels} channels of each image are analysed together, side by side.")
    return replace(Dataset.from_array(beside), notes=(note,))


def from_pages(stack: np.ndarray, options: ReadOptions, progress: Progress) -> Dataset:
    """The images of one file."""
    if len(stack) == 1:
        memory.require(3 * stack.nbytes, "Cutting up this image", "Save a smaller one.")
        return photograph(stack[0], options)
    if stack.ndim == 4:
        return as_samples(stack, progress)
    dataset = single_array(stack, options, progress)
    if dataset.map_shape:
        return dataset
    note = Note(
        f"Each of the {len(stack):,} pages is a sample.",
        remedies=(Remedy("Read them as the bands of a cube", {"stacking": "bands"}),),
    )
    return replace(dataset, notes=(*dataset.notes, note))


def photograph(image: np.ndarray, options: ReadOptions) -> Dataset:
    """One image, whose squares or rows are the samples."""
    image = fitted(image.astype(image.dtype.newbyteorder("="), copy=False), options)
    height, width, *colours = image.shape
    side = options.patch
    if side is None:
        side = PATCH if min(height, width) >= 2 * PATCH else 0
    several = "To compare several images, open their folder."
    if not side:
        method = f"The {height:,} rows of one image were the samples."
        note = Note(
            f"One image: each of its {height:,} rows is a sample. {several}",
            remedies=(Remedy("Cut it into squares", {"patch": PATCH}),),
            method=method,
        )
        rows = Dataset.from_array(image.reshape(height, -1))
        return replace(rows, photo_shape=image.shape, notes=(note,))
    if not 0 < side <= min(height, width):
        raise DataError(f"Squares of {side} pixels do not fit in an image of {height} × {width}.")
    down, across = height // side, width // side
    whole = image[: down * side, : across * side]
    squares = whole.reshape(down, side, across, side, *colours).swapaxes(1, 2)
    cut = f"{down * across:,} squares of {side} × {side} pixels"
    text = f"One image: it is cut into {cut}, and each is a sample."
    if whole.shape != image.shape:
        text += f" They cover {down * side} × {across * side} of its {height} × {width} pixels."
    note = Note(
        f"{text} {several}",
        remedies=(Remedy("Use its rows", {"patch": 0}),),
        method=f"One image was cut into {cut}, which were the samples.",
    )
    return replace(
        Dataset.from_array(squares.reshape(-1, side, side, *colours)),
        map_shape=(down, across),
        photo_shape=whole.shape,
        notes=(note,),
    )
