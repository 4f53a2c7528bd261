"""TIFF: one image, a stack, a hyperstack, or the bands of a cube."""

import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import tifffile

from ...base import memory
from ...base.errors import DataError, Progress, quietly
from ...base.notes import Note, Remedy
from ...data.dataset import Dataset
from ...data.options import ReadOptions
from ..arrays import single_array
from ..failures import INCOMPLETE, decoding
from ..maps import with_positions, without_empty_pixels
from ..on_disk import mapped
from ..stacks import from_pages, stack_of

ALPHA = (tifffile.EXTRASAMPLE.ASSOCALPHA, tifffile.EXTRASAMPLE.UNASSALPHA)
COLOURED = (tifffile.PHOTOMETRIC.RGB, tifffile.PHOTOMETRIC.YCBCR, tifffile.PHOTOMETRIC.PALETTE)
TIGHTEST_PACKING = 100_000  # to 1, for an image that is all one value
AXIS_NAMES = {"T": "time point", "Z": "slice"}
# For each orientation tag: whether to swap height and width, and then the steps down and across.
TURNS = {
    2: (False, 1, -1),
    3: (False, -1, -1),
    4: (False, -1, 1),
    5: (True, 1, 1),
    6: (True, 1, -1),
    7: (True, -1, -1),
    8: (True, -1, 1),
}
Series = Any  # tifffile's TiffPageSeries, whose pages are typed as perhaps absent


def read(path: Path, options: ReadOptions, progress: Progress) -> Dataset:
    with _opened(path) as (tiff, every):
        first = every[0]
        if not (first.dataoffset and first.kind in ("imagej", "shaped") and len(first) > 1):
            _require_last_page(tiff)
        stacks = [_stack(path, tiff, series, progress) for series in every]
        mark, coloured = _no_data(first), first.keyframe.photometric in COLOURED
        sizes = {axis: first.shape[first.axes.index(axis)] for axis in _sample_axes(tiff, first)}
    stack = stacks[0]
    if len(stacks) > 1:
        names = [f"page {index + 1}" for index in range(sum(map(len, stacks)))]
        images = (_plain(image) for some in stacks for image in some)
        stack, sizes = stack_of(images, names, options, progress), {}
    elif stack.shape[3] == 1:
        stack = stack[..., 0]
    channels = stack.shape[3] if stack.ndim == 4 else 1
    is_photograph = channels == 1 or (coloured and channels == 3 and mark is None)
    if len(stack) == 1 and (not is_photograph or options.stacking):
        options = replace(options, stacking=options.stacking or "cube")
        dataset = single_array(np.atleast_3d(stack[0]), _bands_first(options), progress)
    else:
        dataset = from_pages(stack, options, progress)
    if dataset.map_shape and not dataset.photo_shape:
        return dataset if mark is None else without_empty_pixels(dataset, mark, progress)
    if mark is not None:
        dataset = replace(dataset, values=_with_gaps(dataset.values[:], mark))
    if dataset.photo_shape and channels == 3:
        remedy = Remedy("Use its pixels, with the colours as variables", {"stacking": "cube"})
        note = replace(dataset.notes[0], remedies=(*dataset.notes[0].remedies, remedy))
        return replace(dataset, notes=(note,))
    return _with_places(dataset, sizes) if len(sizes) > 1 else dataset


def image(path: Path) -> np.ndarray:
    # tifffile's own note of the shape is slow to read.
    with _opened(path, is_shaped=False) as (tiff, every):
        stacks = [_stack(path, tiff, series, quietly) for series in every]
        mark = _no_data(every[0])
    if (count := sum(map(len, stacks))) > 1:
        raise DataError(f"It is a stack of {count} images. Open it on its own.")
    return _with_gaps(_plain(stacks[0][0]), mark)


def _bands_first(options: ReadOptions) -> ReadOptions:
    """The bands have been moved last, wherever the file has them."""
    return replace(options, stacking="cube" if options.stacking in ("cube", "bands") else "last")


def _plain(pixels: np.ndarray) -> np.ndarray:
    return np.asarray(pixels[..., 0] if pixels.shape[2] == 1 else pixels[:])


def _with_places(dataset: Dataset, sizes: dict[str, int]) -> Dataset:
    names = [AXIS_NAMES.get(axis, f"axis {axis}") for axis in sizes]
    places = np.indices(tuple(sizes.values())).reshape(len(sizes), -1) + 1.0
    if places.shape[1] != len(dataset.values):
        return dataset
    counts = " × ".join(f"{size} ({name})" for name, size in zip(names, sizes.values()))
    note = Note(f"The hyperstack's {counts} images are the samples.")
    dataset = with_positions(dataset, **dict(zip(names, places)))
    return replace(dataset, notes=(note, *dataset.notes))


@contextmanager
def _opened(path: Path, **flags: bool) -> Iterator[tuple[tifffile.TiffFile, list[Series]]]:
    """With its series of images, less previews. The other files of a set are never opened."""
    alone: dict[str, Any] = {"_multifile": False, "is_mmstack": False, "is_ndtiff": False, **flags}
    with path.open("rb") as file, decoding():
        tiff = tifffile.TiffFile(file, name="", offset=0, **alone)
        if tiff.is_ome and any(page is None for series in tiff.series for page in series):
            tiff = tifffile.TiffFile(file, name="", offset=0, is_ome=False, **alone)
        every: list[Series] = tiff.series
        if tiff.is_imagej and every[0].kind != "imagej":
            promised = (tiff.imagej_metadata or {}).get("images", 0)
            if promised > (count := len(tiff.pages)):
                raise DataError(f"The file is incomplete: it has {count} of its {promised} images.")
        every = [series for series in every if not series.keyframe.is_reduced] or [every[0]]
        depth = max(series.dtype.itemsize for series in every)
        # A microscope may put an 8-bit picture, for display, before the measured one.
        if len(every) == 2 and all(len(series) == 1 for series in every):
            every = [series for series in every if series.dtype.itemsize == depth]
        yield tiff, every


def _require_last_page(tiff: tifffile.TiffFile) -> None:
    """Where the chain of pages leads past the end, tifffile goes on with those that it has."""
    tiff.filehandle.seek(tiff.pages.next_page_offset or 0)
    pointer = tiff.filehandle.read(tiff.tiff.offsetsize)
    if len(pointer) < tiff.tiff.offsetsize or any(pointer):
        raise DataError(INCOMPLETE)


def _sample_axes(tiff: tifffile.TiffFile, series: Series) -> list[str]:
    """All but height, width and channels. Programs also write a plain stack as channels."""
    axes = [axis for axis in series.axes if axis not in "YXSC"]
    if axes or "C" not in series.axes:
        return axes
    merged = (tiff.imagej_metadata or {}).get("mode") in ("composite", "color")
    few = series.shape[series.axes.index("C")] <= 3
    return [] if tiff.is_ome or merged or few else ["C"]


def _stack(path: Path, tiff: tifffile.TiffFile, series: Series, progress: Progress) -> np.ndarray:
    """Images × height × width × channels, as they are meant to be seen."""
    page, axes, outer = series.keyframe, series.axes, _sample_axes(tiff, series)
    if "Y" not in axes or "X" not in axes or series.dtype.kind not in "biuf":
        raise DataError("It holds no images of real numbers.")
    pixels = _decoded(path, tiff, series, progress)
    order = [index for index, axis in enumerate(axes) if axis in outer]
    count = math.prod(pixels.shape[index] for index in order)
    order += [axes.index("Y"), axes.index("X")]
    order += [index for index in range(len(axes)) if index not in order]
    stack = pixels.transpose(order).reshape(count, page.imagelength, page.imagewidth, -1)
    if page.extrasamples[-1:] and page.extrasamples[-1] in ALPHA and "C" not in axes:
        stack = stack[..., :-1]
    if page.photometric == tifffile.PHOTOMETRIC.PALETTE and not tiff.is_imagej:
        colours = np.asarray(page.colormap).T
        colours = (colours >> 8 if colours.max() > 255 else colours).astype(np.uint8)
        stack = colours[:, :1] if (colours == colours[:, :1]).all() else colours
        stack = stack[np.asarray(pixels[:]).reshape(count, page.imagelength, -1).astype(np.intp)]
    elif page.photometric == tifffile.PHOTOMETRIC.MINISWHITE and stack.dtype.kind in "bu":
        stack = ~stack[:] if stack.dtype == bool else 2**page.bitspersample - 1 - stack[:]
    if stack.dtype == bool:
        stack = stack * np.uint8(255)
    swap, down, across = TURNS.get(page.tags.valueof("Orientation", 1), (False, 1, 1))
    if (swap, down, across) != (False, 1, 1):
        stack = (stack.swapaxes(1, 2) if swap else stack)[:, ::down, ::across]
    return stack


def _decoded(path: Path, tiff: tifffile.TiffFile, series: Series, progress: Progress) -> np.ndarray:
    page = series.keyframe
    packing = 1 if series.dataoffset else TIGHTEST_PACKING
    if series.nbytes > packing * tiff.filehandle.size:
        raise DataError(
            f"The file is incomplete: its header promises {' × '.join(map(str, series.shape))} "
            "values, and it is too small to hold them. Copy or download it again."
        )
    if series.dataoffset and not memory.comfortable(series.nbytes):
        dtype = series.dtype.newbyteorder(tiff.byteorder)
        return mapped(path, dtype, series.dataoffset, series.shape)
    if series.dataoffset:
        return series.asarray()
    if page.compression not in tifffile.TIFF.DECOMPRESSORS:
        raise DataError(
            f"Its compression ({getattr(page.compression, 'name', page.compression)}) is not one "
            "that Screeline reads. Save it with LZW, ZIP or none."
        )
    memory.require(2 * page.nbytes, "One page of it", "Save it without compression.")
    pages = memory.allocate((len(series), *page.shape), series.dtype)
    for index, each in enumerate(series):
        progress("Reading images", index / len(series))
        pages[index] = each.asarray()
    return pages.reshape(series.shape)


def _no_data(series: Series) -> float | None:
    with suppress(TypeError, ValueError):
        return float(series.keyframe.tags.valueof("GDAL_NODATA"))
    return None


def _with_gaps(values: np.ndarray, mark: float | None) -> np.ndarray:
    if mark is None:
        return values
    memory.require(6 * values.nbytes, "Marking its gaps", "Save a smaller part.")
    real = values[:].astype(np.result_type(values.dtype, np.float32))
    real[values[:] == mark] = np.nan
    return real
