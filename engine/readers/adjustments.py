"""The import options that apply to every format alike, once the values have been read."""

import math
from dataclasses import replace

import numpy as np

from ..base.blocks import spans, stacked
from ..base.colouring import LUMA
from ..base.errors import DataError, Progress
from ..base.notes import Note
from ..base.phrases import listed
from ..base.sparse import Sparse
from ..data.dataset import Dataset, Numbered, find_name, picked
from ..data.options import ReadOptions


def adjusted(dataset: Dataset, options: ReadOptions, progress: Progress) -> Dataset:
    if options.label:
        names = [annotation.name for annotation in dataset.annotations]
        index = find_name(options.label, names)
        if index is None:
            others = f" The annotations are: {listed(names)}." if names else ""
            raise DataError(f"There is no column called '{options.label}'.{others}")
        dataset = replace(dataset, label=names[index])
    if options.image_shape is not None:
        dataset = _reshaped(dataset, options.image_shape)
    if dataset.image_shape and not dataset.photo_shape and (options.grey or options.resize):
        dataset = _shrunk(dataset, options, progress)
    if dataset.test:
        dataset = replace(
            dataset, test=adjusted(dataset.test, replace(options, label=None), progress)
        )
    return dataset


def _reshaped(dataset: Dataset, shape: tuple[int, ...]) -> Dataset:
    count = dataset.values.shape[1]
    if len(shape) == 2 and 3 * math.prod(shape) == count:
        shape = (*shape, 3)
    if shape and math.prod(shape) != count:
        raise DataError(
            f"Images of {shape[0]} × {shape[1]} have {shape[0] * shape[1]:,} pixels, "
            f"but there are {count:,} variables."
        )
    return replace(dataset, image_shape=shape or None, axis=None if shape else dataset.axis)


def _shrunk(dataset: Dataset, options: ReadOptions, progress: Progress) -> Dataset:
    values, before = dataset.values, dataset.image_shape or ()
    after = fitted(values[0].reshape(before), options).shape

    def convert(rows: slice) -> np.ndarray:
        return np.stack([fitted(row.reshape(before), options).ravel() for row in values[rows]])

    if after != before:
        shape = (len(values), math.prod(after))
        values = stacked(convert, shape, spans(*values.shape), progress, "Resizing", values.dtype)
    done = [f"resized to {after[0]} × {after[1]}"] if options.resize else []
    if options.grey:
        done.append("made grey")
    return replace(
        dataset,
        values=values,
        image_shape=after,
        variable_names=Numbered(values.shape[1], "pixel "),
        notes=(*dataset.notes, Note(text := f"Images were {' and '.join(done)}.", method=text)),
    )


def fitted(image: np.ndarray, options: ReadOptions) -> np.ndarray:
    """One image made grey and resized, as far as the options ask, in its own type."""
    result = image
    if options.grey and image.ndim == 3:
        result = image @ LUMA if image.shape[2] == len(LUMA) else image.mean(axis=2)
    if options.resize and result.shape[:2] != options.resize:
        from PIL import Image

        height, width = options.resize
        planes = [
            Image.fromarray(plane.astype(np.float32)).resize(
                (width, height), Image.Resampling.BILINEAR
            )
            for plane in np.moveaxis(np.atleast_3d(result), 2, 0)
        ]
        result = np.dstack([*map(np.asarray, planes)]).reshape(height, width, *result.shape[2:])
    if result is image:
        return image
    return (result if image.dtype.kind == "f" else result.round()).astype(image.dtype)


def with_variables(dataset: Dataset, kept: np.ndarray, progress: Progress) -> Dataset:
    """With only these, for what a file itself marks as no part of the data."""
    old, names, shape = dataset.values, dataset.variable_names, (len(dataset.values), len(kept))
    if isinstance(old, Sparse):
        values: np.ndarray | Sparse = Sparse.of(old.matrix[:, kept])
    else:
        parts = spans(*old.shape)
        values = stacked(
            lambda rows: old[rows][:, kept], shape, parts, progress, "Reading", old.dtype
        )
    return replace(
        dataset,
        values=values,
        variable_names=Numbered(len(kept)) if isinstance(names, Numbered) else picked(names, kept),
        axis=None if dataset.axis is None else dataset.axis[kept],
    )
