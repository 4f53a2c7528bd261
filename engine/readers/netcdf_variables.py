"""The variables of a NetCDF file, classic or built on HDF5, with their fill values and scales."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ..base import memory
from ..base.blocks import spans, stacked
from ..base.errors import Progress, quietly
from .failures import decoding
from .hdf5_items import attribute, is_array, items_in, shape_of, texts_of, values_of
from .source import opened, starts_like

ATTRIBUTES = (
    *("_FillValue", "missing_value", "valid_min", "valid_max", "valid_range", "scale_factor"),
    *("add_offset", "_Unsigned", "units", "calendar", "bounds", "coordinates"),
)
UNWRITTEN = {"i2": -32767, "i4": -2147483647, "f4": 9.96921e36, "f8": 9.969209968386869e36}
SECONDS = {"day": 86400, "hour": 3600, "minute": 60, "second": 1}


class Variable(NamedTuple):
    dimensions: tuple[str, ...]
    shape: tuple[int, ...]
    kind: str  # of its NumPy type
    about: dict[str, Any]
    load: Callable[[], np.ndarray]

    @property
    def long(self) -> tuple[str, ...]:
        """The dimensions that have more than one entry."""
        return tuple(name for name, size in zip(self.dimensions, self.shape) if size != 1)


Variables = dict[str, Variable]


def spelled(variable: Variable) -> list[str]:
    if variable.kind not in "iuf":
        texts = variable.load()
        if texts.dtype == "S1" and texts.ndim == 2:  # one letter a cell
            texts = np.ascontiguousarray(texts).view(f"S{texts.shape[1]}")
        return [text.strip() for text in texts_of(texts)]
    numbers = unpacked(variable, quietly).astype(float)
    since = re.match(
        r"(day|hour|minute|second)s? since (\d+)-(\d+)-(\d+)(?:[ T](\d+):(\d+))?",
        str(variable.about.get("units")),
    )
    usual = re.search("standard|gregorian", str(variable.about.get("calendar", "standard")), re.I)
    # Before 1583 the usual calendar is the Julian one, which NumPy does not know.
    if since and usual and int(since[2]) > 1582 and np.isfinite(numbers).all():
        with suppress(ValueError):
            start = "{:04}-{:02}-{:02}T{:02}:{:02}".format(*map(int, since.groups("0")[1:]))
            seconds = (numbers * SECONDS[since[1]]).round().astype("m8[s]")
            return np.datetime_as_string(np.datetime64(start) + seconds, "auto").tolist()
    return [f"{number:.7g}" if number % 1 else f"{number:.0f}" for number in numbers.tolist()]


def unpacked(variable: Variable, progress: Progress) -> np.ndarray:
    """The real values, with NaN for those that the file marks as absent or invalid."""
    stored, about = variable.load().squeeze(), variable.about
    with decoding():
        marks = [about.get("_FillValue", UNWRITTEN.get(stored.dtype.str[1:], ()))]
        marks = [np.ravel(mark) for mark in (*marks, about.get("missing_value", ()))]
        absent = np.concatenate(
            [m.astype(stored.dtype) for m in marks if _can_hold(stored, m)] or [[]]
        )
        low, high = about.get("valid_range", (about.get("valid_min"), about.get("valid_max")))
        scale, offset = (
            float(np.ravel(about.get(key, usual))[0])
            for key, usual in (("scale_factor", 1), ("add_offset", 0))
        )
    scaled, unsigned = (scale, offset) != (1, 0), str(about.get("_Unsigned")).lower() == "true"
    dtype = np.float64 if scaled else np.result_type(stored.dtype.newbyteorder("="), np.float32)

    def unpack(rows: slice) -> np.ndarray:
        raw = np.asarray(stored[rows])
        real = (raw.view(raw.dtype.str.replace("i", "u")) if unsigned else raw).astype(dtype)
        gaps = np.isin(raw, absent)
        for limit, beyond in ((low, np.less), (high, np.greater)):
            if np.asarray(limit).dtype.kind in "iuf" and not unsigned:
                # A limit of another type than the packed values is meant for the real ones.
                packed = np.asarray(limit).dtype.kind == raw.dtype.kind
                gaps |= beyond(real if packed else real * scale + offset, limit)
        real[gaps] = np.nan
        return real * scale + offset if scaled else real

    parts = spans(len(stored), stored.size // max(len(stored), 1))
    return stacked(unpack, stored.shape, parts, progress, "Reading", dtype)


def _can_hold(values: np.ndarray, marks: np.ndarray) -> bool:
    if marks.dtype.kind not in "iuf":
        return False
    if values.dtype.kind == "f":
        return True
    limits = np.iinfo(values.dtype)
    return bool(((limits.min <= marks) & (marks <= limits.max)).all())


@contextmanager
def variables_in(path: Path, progress: Progress) -> Iterator[Variables]:
    if starts_like(path, b"CDF"):
        yield _classic(path)
        return
    with items_in(path) as items:
        with decoding():
            variables = {
                name: _from_hdf5(item, progress)
                for name, item in items.items()
                if is_array(item) and "not a netCDF variable" not in str(attribute(item, "NAME"))
            }
        yield variables


def _from_hdf5(item: Any, progress: Progress) -> Variable:
    shape, own = shape_of(item), item.name.lstrip("/")
    scales = item.attrs.get("DIMENSION_LIST", ())
    names = [item.file[references[0]].name.lstrip("/") for references in scales]
    names = names or [own if not axis else f"{own} {axis + 1}" for axis in range(len(shape))]
    about = {key: attribute(item, key) for key in ATTRIBUTES if key in item.attrs}
    return Variable(tuple(names), shape, item.dtype.kind, about, partial(values_of, item, progress))


def _classic(path: Path) -> Variables:
    from scipy.io import netcdf_file

    memory.require(3 * path.stat().st_size, "Reading it", "Convert it to NetCDF-4 with nccopy.")
    with decoding(), opened(path) as (stream, _), netcdf_file(stream, mmap=False) as file:
        found = dict(file.variables)
    variables = {}
    for name, own in found.items():
        about = {key: getattr(own, key) for key in ATTRIBUTES if hasattr(own, key)}
        about |= {k: v.decode(errors="replace") for k, v in about.items() if isinstance(v, bytes)}
        load = partial(np.asarray, own.data)
        variables[name] = Variable(own.dimensions, own.data.shape, own.data.dtype.kind, about, load)
    return variables
