"""From a file's named arrays to a dataset: which is the data, and which its labels and axis."""

import math
import re
from dataclasses import replace
from typing import Any

import numpy as np

from ..base import memory
from ..base.blocks import spans, stacked
from ..base.errors import DataError, Progress
from ..base.notes import Note, Remedy
from ..base.phrases import listed, made_unique
from ..data.dataset import Dataset, classes_from
from ..data.options import ReadOptions
from .flat_images import as_images
from .format import chosen_part
from .spectra import AxisKind, axis_kind, monotonic, with_axis, with_axis_described
from .stored import LABEL_NAME, Arrays, Stored, compact

VARIABLES_NAME = re.compile(r"(feature|var|col)\w*names|columns|genes", re.I)
AXIS_NAME = re.compile(r"wave|wl|^wn|nm|lambda|band|axis|freq|shift|ppm|energy", re.I)
BANDS = AxisKind("Band")
LEAST_ORDERED = 0.8  # steps one way less steps the other, as a share of an axis's points


def candidates(arrays: Arrays) -> list[str]:
    """The arrays that could be the data, the likeliest first."""
    usable = [name for name, a in arrays.items() if a.dtype.kind in "biuf" and len(a.shape) > 1]

    def rank(name: str) -> tuple[bool, bool, int, int]:
        stage = {"train": 0, "": 1}.get(_stage(name), 2)
        return arrays[name].is_list, bool(LABEL_NAME.search(name)), stage, -arrays[name].size

    return sorted(usable, key=rank)


def dataset_from(
    arrays: Arrays, options: ReadOptions, progress: Progress, matlab: bool = False
) -> Dataset:
    names = candidates(arrays)
    if not names:
        found = listed([f"{name} {a.shape}" for name, a in arrays.items()]) or "no arrays"
        raise DataError(f"There is no table of numbers or stack of images in it, only {found}.")
    name = chosen_part(names, options, "array")
    dataset = _one_part(arrays, name, options, progress, matlab)
    notes = list(dataset.notes)
    if others := [other for other in names if other != name and not arrays[other].is_list]:
        notes.insert(0, Note(f"Opened the array {name}; the file also has {listed(others)}."))
    tests = [
        n for n in others if _stage(n) == "test" and arrays[n].shape[1:] == arrays[name].shape[1:]
    ]
    if tests and _stage(name) != "test":
        test = _one_part(arrays, tests[0], options, progress, matlab)
        dataset = replace(dataset, test=replace(test, name=tests[0]))
        notes.append(Note(f"{tests[0]} ({len(test.values):,} samples) is kept as the test set."))
    return replace(dataset, notes=tuple(notes), part=name)


def _stage(name: str) -> str:
    found = re.search(r"train|test|val(id|$|[\W_])", name.lower())
    return found[0][:5].rstrip("_/") if found else ""


def single_array(values: np.ndarray, options: ReadOptions, progress: Progress) -> Dataset:
    return _one_part({"": Stored.of(values)}, "", options, progress, matlab=False)


def _one_part(
    arrays: Arrays, name: str, options: ReadOptions, progress: Progress, matlab: bool
) -> Dataset:
    beside = {
        other: array
        for other, array in arrays.items()
        if other != name and array.readable and _stage(other) in (_stage(name), "")
    }
    dataset = _oriented(arrays[name].load(), beside, options, progress, matlab)
    n, p = dataset.values.shape
    if found := _labels(beside, n, dataset.map_shape, _stage(name)):
        labels = beside[found].load()
        labels = labels if labels.size == n else labels.argmax(axis=int(len(labels) == n))
        dataset = replace(
            dataset,
            annotations=(classes_from(labels),),
            label="label",
            notes=(*dataset.notes, Note(f"Classes taken from {found}.")),
        )
    if dataset.image_shape:
        return dataset
    for other, array in beside.items():
        titled = other != found and array.size == p and VARIABLES_NAME.search(other)
        if titled and array.dtype.kind in "USO":
            names = classes_from(array.load()).spelled(np.arange(p))
            return replace(dataset, variable_names=made_unique(names))
    if axis := _axis(beside, p, found):
        positions = np.array(beside[axis].load(), float).ravel()
        dataset = replace(dataset, variable_names=made_unique(f"{x:.9g}" for x in positions))
        return with_axis(dataset, positions, axis_kind(axis))
    if dataset.map_shape:
        return with_axis_described(with_axis(dataset, np.arange(1.0, p + 1), BANDS))
    return dataset if options.image_shape == () else as_images(dataset, progress)


def _oriented(
    values: np.ndarray, beside: Arrays, options: ReadOptions, progress: Progress, matlab: bool
) -> Dataset:
    """With the samples along the first axis."""
    notes: tuple[Note, ...] = ()
    if values.ndim == 2 and not options.samples_in and _lies_on_its_side(values.shape, beside):
        text = "Each column is read as a sample, as only then do the labels or wavelengths fit."
        values = values.T
        notes = (Note(text, remedies=(Remedy("Read rows as samples", {"samples_in": "rows"}),)),)
    elif values.ndim == 2 and options.samples_in == "columns":
        values = values.T
    elif values.ndim == 4 and values.shape[2] in (1, 3) and matlab:
        values = np.moveaxis(values, 3, 0)
    elif values.ndim == 4 and values.shape[3] not in (1, 3):
        if values.shape[1] in (1, 3):  # colours first, as in PyTorch
            values = np.moveaxis(values, 1, 3)
        elif values.shape[2] in (1, 3):  # samples last, as in MATLAB
            values = np.moveaxis(values, 3, 0)
    elif values.ndim == 3:
        stacking = options.stacking or _stacking(values.shape, beside, matlab)
        values = np.moveaxis(values, *{"last": (2, 0), "bands": (0, 2)}.get(stacking, (0, 0)))
        if stacking in ("cube", "bands"):
            return _cube(held(values, progress), "last" if stacking == "cube" else "first")
    ready = compact(values, progress) if hasattr(values, "tocsr") else held(values, progress)
    return replace(Dataset.from_array(ready), notes=notes)


def _cube(values: np.ndarray, as_images: str) -> Dataset:
    height, width, bands = values.shape
    note = Note(
        f"Read as a spectral cube: {height} × {width} pixels are the samples and {bands} bands "
        "the variables.",
        remedies=(Remedy("Read as images", {"stacking": as_images}),),
    )
    pixels = Dataset.from_array(values.reshape(height * width, bands))
    return replace(pixels, map_shape=(height, width), notes=(note,))


def held(values: np.ndarray, progress: Progress) -> np.ndarray:
    """The array in a form that is quick to read in blocks."""
    if values.dtype.kind not in "biuf":
        return values
    dtype = np.dtype(np.uint8) if values.dtype == bool else values.dtype.newbyteorder("=")
    in_order = values.flags.c_contiguous or values.ndim == 2
    if in_order and (dtype == values.dtype or not memory.comfortable(values.nbytes)):
        return values
    parts = spans(len(values), math.prod(values.shape[1:]))
    return stacked(values.__getitem__, values.shape, parts, progress, "Reading", dtype)


def _lies_on_its_side(shape: tuple[int, ...], beside: Arrays) -> bool:
    def sizes(named: re.Pattern[str]) -> set[int]:
        return {
            array.size for name, array in beside.items() if array.is_list and named.search(name)
        }

    labels, axes = sizes(LABEL_NAME), sizes(AXIS_NAME)
    return (
        (shape[1] in labels or shape[0] in axes) and shape[0] not in labels and shape[1] not in axes
    )


def _stacking(shape: tuple[int, ...], beside: Arrays, matlab: bool) -> str:
    lists = {name: a.size for name, a in beside.items() if a.is_list}
    axes = {size for name, size in lists.items() if AXIS_NAME.search(name)}
    if shape[2] in axes or any(a.shape == shape[:2] for a in beside.values()):
        return "cube"
    if shape[0] in axes:
        return "bands"
    if shape[0] in lists.values() or not matlab:
        return "first"
    if shape[2] in lists.values():
        return "cube" if _axis(beside, shape[2], None) is not None else "last"
    return "first" if shape[0] != shape[1] == shape[2] else "cube"


def _labels(beside: Arrays, count: int, map_shape: Any, stage: str) -> str | None:
    def suits(name: str) -> bool:
        array, by_name = beside[name], LABEL_NAME.search(name)
        if (array.is_list and array.size == count) or array.shape == map_shape:
            values = array.load()
            whole = values.dtype.kind != "f" or _whole_or_missing(values)
            return bool(whole and (by_name or len(np.unique(values)) < count))
        one_hot = (
            by_name
            and len(array.shape) == 2
            and count in array.shape
            and array.dtype.kind in "biuf"
        )
        return bool(one_hot and (array.load().sum(axis=int(array.shape[0] == count)) == 1).all())

    likely = sorted(beside, key=lambda name: (_stage(name) != stage, not LABEL_NAME.search(name)))
    return next(filter(suits, likely), None)


def _whole_or_missing(values: np.ndarray) -> bool:
    known = values[~np.isnan(values)]
    return bool(len(known) and (known == known.round()).all())


def _axis(beside: Arrays, count: int, labels: str | None) -> str | None:
    for name, array in beside.items():
        if name != labels and array.is_list and array.size == count and array.dtype.kind in "iuf":
            axis = np.array(array.load(), float).ravel()
            named = AXIS_NAME.search(name)
            # Where one detector takes over from another, wavelengths step back a little.
            nearly = named and abs(np.sign(np.diff(axis)).sum()) > LEAST_ORDERED * count
            if nearly or (monotonic(axis) and (count >= 8 or named)):
                return name
    return None
