"""One file that holds many images, or the bands of a spectral cube."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...base.errors import DataError, Progress
from ...base.memory import allocate
from ...base.notes import Note, Remedy
from ...data.dataset import Dataset
from ...data.options import ReadOptions
from ..adjustments import fitted
from ..arrays import Stored, dataset_from
from ..source import TIFF_SIGNATURE, starts_like
from .pictures import frames, tiff_frames


def read(path: Path, options: ReadOptions, progress: Progress) -> Dataset:
    if starts_like(path, TIFF_SIGNATURE):
        stack = _tiff(path, options, progress)
    else:
        images = [*frames(path.read_bytes())]
        stack = stack_of(images, [f"frame {i + 1}" for i in range(len(images))], options, progress)
    if len(stack) == 1 and stack.ndim == 4 and stack.shape[3] > 4:
        stack, options = stack[0], replace(options, stacking=options.stacking or "cube")
    elif len(stack) == 1:
        raise DataError("One image is one sample. Open the folder that holds all the images.")
    dataset = dataset_from({"stack": Stored.of(stack)}, replace(options, part=None), progress)
    if stack.ndim == 3 and not dataset.map_shape:
        note = Note(
            f"Each of the {len(stack):,} pages is a sample.",
            remedies=(Remedy("Read them as the bands of a cube", {"stacking": "bands"}),),
        )
        dataset = replace(dataset, notes=(*dataset.notes, note))
    return dataset


def _tiff(path: Path, options: ReadOptions, progress: Progress) -> np.ndarray:
    import tifffile

    with tifffile.TiffFile(path) as tiff:
        series = tiff.series[0]
        plain = len(tiff.series) == 1 and series.axes.endswith("YX") and series.ndim > 2
        if plain and series.dataoffset:
            dtype = series.dtype.newbyteorder(tiff.byteorder)
            pages = np.memmap(path, dtype, "r", series.dataoffset, series.shape)
            return pages.reshape(-1, *series.shape[-2:])
        count = sum(not getattr(page, "is_reduced", False) for page in tiff.pages)
        promised = (tiff.imagej_metadata or {}).get("images", count)
        if promised > count:
            raise DataError(f"The file is incomplete: it has {count} of its {promised} images.")
    return stack_of(tiff_frames(path), [f"page {i + 1}" for i in range(count)], options, progress)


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
            stack = allocate((len(names), *image.shape), image.dtype.newbyteorder("="))
        if image.shape[:2] != stack.shape[1:3]:
            raise DataError(
                f"{names[index]} is {image.shape[0]} high and {image.shape[1]} wide, but "
                f"{names[0]} is {stack.shape[1]} high and {stack.shape[2]} wide. "
                "Remove it, or have the images resized on import.",
                Remedy("Resize them", {"resize": stack.shape[1:3]}),
            )
        if image.dtype.name != stack.dtype.name:
            raise DataError(
                f"{names[index]} has {image.dtype.name} values and {names[0]} has "
                f"{stack.dtype.name}, so their brightness cannot be compared. Save them alike."
            )
        if image.ndim == stack.ndim:
            grey, stack = stack, allocate((*stack.shape, 3), stack.dtype)
            stack[:index] = grey[:index, ..., None]
        stack[index] = image if image.ndim == stack.ndim - 1 else image[..., None]
    return stack
