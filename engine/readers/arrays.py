"""From a file's named arrays to a dataset: which is the data, and which its labels and axis."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from ..base import memory
from ..base.blocks import spans, stacked
from ..base.errors import DataError, Progress
from ..base.notes import Note, Remedy
from ..base.phrases import listed, made_unique
from ..data.dataset import Dataset, classes_from, find_name
from ..data.options import ReadOptions
from .flat_images import as_images

LABEL_NAME = re.compile(
    r"label|class|target|group|gnd|truth|(^|[\W_])(y|gt)($|[\W_]|train|test)", re.I
)
VARIABLES_NAME = re.compile(r"(feature|var|col)\w*names|columns|genes", re.I)
AXIS_NAME = re.compile(r"wave|wl|nm|lambda|band|axis|freq|shift|ppm|energy", re.I)


class Stored(NamedTuple):
    """An array in a file, not yet loaded."""

    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    load: Callable[[], np.ndarray]

    @classmethod
    def of(cls, array: np.ndarray) -> "Stored":
        return cls(array.shape, array.dtype, lambda: array)

    @property
    def size(self) -> int:
        return math.prod(self.shape)

    @property
    def is_list(self) -> bool:
        return self.size == max(self.shape, default=0)


Arrays = Mapping[str, Stored]


def named_arrays(item: Any, name: str = "", depth: int = 0) -> dict[str, Stored]:
    """The arrays in nested dictionaries and lists, named by their paths."""
    if isinstance(item, np.ndarray) and item.dtype == object:
        item = item.tolist()
    if isinstance(item, np.ndarray) and item.dtype.names and item.ndim == 1:  # records
        fields = [
            field
            for field in item.dtype.names
            if item[field].dtype.kind in "iuf" and field != "index"
        ]
        numbers = [field for field in fields if not LABEL_NAME.search(field)]
        item = {field: item[field] for field in item.dtype.names if field not in numbers} | {
            "values": np.array([item[field] for field in numbers]).T,
            "columns": np.array(numbers),
        }
    if isinstance(item, np.ndarray):
        return {name or "array": Stored.of(item)}
    if depth > 4 or not isinstance(item, dict | list | tuple) or not item:
        return {}
    if not isinstance(item, dict):
        if shape := _regular_shape(item):
            memory.require(8 * math.prod(shape), f"The list '{name}'", "Save a smaller part.")
            try:
                array = np.array(item)
            except ValueError:
                pass  # lists of unequal lengths further down
            else:
                return {name or "array": Stored.of(array)} if array.dtype != object else {}
        if len(item) > 12 and all(isinstance(part, np.ndarray) for part in item):
            odd = next(i for i, part in enumerate(item) if part.shape != item[0].shape)
            raise DataError(
                f"In '{name}', array {odd + 1} is {item[odd].shape} and the first {item[0].shape}."
            )
        pairs = all(isinstance(part, list | tuple) and len(part) == 2 for part in item)
        usual = {2: ("train", "test"), 3: ("train", "validation", "test")}.get(len(item))
        item = dict(zip(usual if pairs and usual else map(str, range(12)), item))
    found: dict[str, Stored] = {}
    for key, part in item.items():
        key = key.decode("latin-1") if isinstance(key, bytes) else str(key)
        found |= named_arrays(part, f"{name}/{key}" if name else key, depth + 1)
        if len(found) > 1000:
            break
    return found


def _regular_shape(item: Any, depth: int = 0) -> tuple[int, ...] | None:
    if isinstance(item, list | tuple):
        ends = (
            {_regular_shape(part, depth + 1) for part in (*item[:2], *item[-1:])}
            if depth < 5
            else ()
        )
        inner = next(iter(ends)) if len(ends) == 1 else None
        return None if inner is None else (len(item), *inner)
    return None if isinstance(item, dict) else getattr(item, "shape", ())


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
    index = find_name(options.part, names) if options.part else 0
    if index is None:
        raise DataError(f"There is no array '{options.part}'. It has {listed(names)}.")
    name = names[index]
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
    return replace(dataset, notes=tuple(notes))


def _stage(name: str) -> str:
    found = re.search(r"train|test|val(id|$|[\W_])", name.lower())
    return found[0][:5].rstrip("_/") if found else ""


def _one_part(
    arrays: Arrays, name: str, options: ReadOptions, progress: Progress, matlab: bool
) -> Dataset:
    values, notes, map_shape = arrays[name].load(), [], None
    beside = {n: a for n, a in arrays.items() if n != name and _stage(n) in (_stage(name), "")}
    if values.ndim == 2 and not options.samples_in and _lies_on_its_side(values.shape, beside):
        text = "Each column is read as a sample, as only then do the labels or wavelengths fit."
        values = values.T
        notes.append(Note(text, remedies=(Remedy("Read rows as samples", {"samples_in": "rows"}),)))
    elif values.ndim == 2 and options.samples_in == "columns":
        values = values.T
    elif values.ndim == 4 and values.shape[3] not in (1, 3):
        if values.shape[1] in (1, 3):  # colours first, as in PyTorch
            values = np.moveaxis(values, 1, 3)
        elif values.shape[2] in (1, 3):  # samples last, as in MATLAB
            values = np.moveaxis(values, 3, 0)
    elif values.ndim == 3:
        stacking = options.stacking or _stacking(values.shape, beside, matlab)
        values = np.moveaxis(values, *{"last": (2, 0), "bands": (0, 2)}.get(stacking, (0, 0)))
        if stacking in ("cube", "bands"):
            map_shape = values.shape[:2]
            notes.append(
                Note(
                    f"Read as a spectral cube: {map_shape[0]} × {map_shape[1]} pixels are the "
                    f"samples and {values.shape[2]} bands the variables.",
                    remedies=(
                        Remedy(
                            "Read as images",
                            {"stacking": "last" if stacking == "cube" else "first"},
                        ),
                    ),
                )
            )
    values = held(values, progress)
    dataset = Dataset.from_array(values.reshape(-1, values.shape[2]) if map_shape else values)
    n, p = dataset.values.shape
    if found := _labels(beside, n, map_shape, _stage(name)):
        labels = beside[found].load()
        labels = labels if labels.size == n else labels.argmax(axis=int(len(labels) == n))
        dataset = replace(dataset, annotations=(classes_from(labels),), label="label")
        notes.append(Note(f"Classes taken from {found}."))
    titles = [
        a for n, a in beside.items() if n != found and a.size == p and VARIABLES_NAME.search(n)
    ]
    if not dataset.image_shape and titles and titles[0].dtype.kind in "USO":
        dataset = replace(
            dataset,
            variable_names=made_unique(classes_from(titles[0].load()).spelled(np.arange(p))),
        )
    elif not dataset.image_shape:
        axis = _axis(beside, p, found)
        axis = np.arange(1.0, p + 1) if axis is None and map_shape else axis
        if axis is not None:
            names = [f"{position:.9g}" for position in axis]
            dataset = replace(dataset, axis=axis, variable_names=names, map_shape=map_shape)
        elif options.image_shape != ():
            dataset = as_images(replace(dataset, notes=tuple(notes)), progress)
            notes = list(dataset.notes)
    return replace(dataset, notes=tuple(notes))


def held(values: np.ndarray, progress: Progress) -> np.ndarray:
    """The array in a form that is quick to read in blocks.

    A file stays mapped only if it is too large to load, as a mapped file is locked or at risk.
    """
    if values.dtype.kind not in "biuf":
        return values
    dtype = np.dtype(np.uint8) if values.dtype == bool else values.dtype.newbyteorder("=")
    in_order = values.flags.c_contiguous or values.ndim == 2
    mapped = getattr(values, "mode", "") == "r"
    if in_order and (
        not memory.comfortable(values.nbytes) or (dtype == values.dtype and not mapped)
    ):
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
            whole = values.dtype.kind != "f" or (values == values.round()).all()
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


def _axis(beside: Arrays, count: int, labels: str | None) -> np.ndarray | None:
    for name, array in beside.items():
        if name != labels and array.is_list and array.size == count and array.dtype.kind in "iuf":
            axis = np.array(array.load(), float).ravel()
            if monotonic(axis) and (count >= 8 or AXIS_NAME.search(name)):
                return axis
    return None


def monotonic(values: np.ndarray) -> bool:
    steps = np.diff(values)
    return len(values) > 2 and bool((steps > 0).all() or (steps < 0).all())
