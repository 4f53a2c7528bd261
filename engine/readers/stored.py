"""The named arrays of a file, before any of them is loaded."""

import math
import re
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, NamedTuple, NoReturn

import numpy as np

from ..base import memory
from ..base.blocks import spans, stacked
from ..base.errors import DataError, Progress, quietly
from ..base.sparse import Sparse
from .failures import decoding

LABEL_NAME = re.compile(
    r"label|class|target|group|gnd|truth|(^|[\W_])(y|gt)($|[\W_]|train|test)", re.I
)
LARGEST_DENSE, MOST_FILLED = 4_000_000, 1 / 3  # cells, and the share of them that is not zero
COMPLEX = "holds complex numbers. Save their magnitude, or their real part."
MATLAB_OBJECT = (
    "Its data are in a MATLAB table or other object, which only MATLAB can read. Export them "
    "with writetable, or save them as a plain matrix."
)


class Stored(NamedTuple):
    """An array in a file, not yet loaded."""

    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    load: Callable[[], np.ndarray]
    readable: bool = True

    @classmethod
    def of(cls, array: np.ndarray) -> "Stored":
        return cls(array.shape, array.dtype, lambda: array)

    @classmethod
    def sparse(cls, matrix: Any) -> "Stored":
        """A large one stays SciPy's until it is known which way round it lies."""
        if math.prod(matrix.shape) > LARGEST_DENSE:
            return cls.of(matrix)
        return cls(matrix.shape, matrix.dtype, lambda: np.asarray(compact(matrix, quietly)))

    @classmethod
    def refused(cls, shape: tuple[int, ...], reason: str) -> "Stored":
        """It still competes to be the data, so that no side array is analysed in its place."""

        def refuse() -> NoReturn:
            raise DataError(reason)

        return cls(shape, np.dtype(float), refuse, readable=False)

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
    if isinstance(item, np.ndarray) and item.dtype.kind == "c":
        return {name or "array": Stored.refused(item.shape, f"{name or 'It'} {COMPLEX}")}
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


def compact(matrix: Any, progress: Progress) -> np.ndarray | Sparse:
    """One of SciPy's sparse matrices in the smallest type that suits, and dense unless it is both
    large and mostly zeros. Anything else stays as it is."""
    if not hasattr(matrix, "tocsr"):
        return matrix
    if matrix.dtype.kind == "c":
        raise DataError(f"It {COMPLEX}")
    memory.require(64 * sum(matrix.shape), "A matrix of that size", "Its header may be wrong.")
    with decoding():
        if matrix.format == "csc":
            matrix.check_format()  # SciPy would follow a stray index out of its arrays
        rows = Sparse.of(matrix)
    size, parts = math.prod(rows.shape), spans(len(rows.data), 1)
    rows = replace(rows, data=_narrowed(rows.data, parts))
    if size > LARGEST_DENSE and len(rows.data) < MOST_FILLED * size:
        return rows
    return stacked(
        rows.__getitem__, rows.shape, spans(*rows.shape), progress, "Reading", rows.dtype
    )


def _narrowed(data: np.ndarray, parts: list[slice]) -> np.ndarray:
    """As 16-bit whole numbers, if that loses nothing."""
    if data.dtype.itemsize == 1:
        return data.astype(np.int16)
    small = np.empty(len(data), np.uint16)
    for part in parts:
        with np.errstate(invalid="ignore"):
            small[part] = data[part]
        if not np.array_equal(small[part], data[part]):
            return data
    return small
