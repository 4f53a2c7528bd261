"""The named arrays of a file, before any of them is loaded."""

import math
import re
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, NoReturn

import numpy as np

from ..base import memory
from ..base.blocks import spans, stacked
from ..base.errors import DataError, Progress
from .failures import decoding

LABEL_NAME = re.compile(
    r"label|class|target|group|gnd|truth|(^|[\W_])(y|gt)($|[\W_]|train|test)", re.I
)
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


def dense(matrix: Any, progress: Progress) -> np.ndarray:
    """One of SciPy's sparse matrices with its zeros filled in, in the smallest type that suits."""
    if matrix.dtype.kind == "c":
        raise DataError(f"It {COMPLEX}")
    size = math.prod(matrix.shape)
    if not memory.comfortable(size):
        memory.require_disk(size)
    with decoding():
        if matrix.format != "coo":
            matrix.check_format()  # SciPy would follow a stray index out of its arrays
        rows = matrix.tocsr()
        rows.sum_duplicates()
    dtype, filled = rows.dtype, rows.data
    if filled.size and filled.min() >= 0 and filled.max() < 2**16 and not (filled % 1).any():
        dtype = np.min_scalar_type(int(filled.max()))
    parts = spans(*rows.shape)
    return stacked(lambda some: rows[some].toarray(), rows.shape, parts, progress, "Reading", dtype)
