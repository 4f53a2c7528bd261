"""NetCDF, classic or built on HDF5, with its fill values, scales and coordinates."""

import math
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...base import memory
from ...base.blocks import spans, stacked
from ...base.errors import DataError, Progress, quietly
from ...base.notes import Note, Remedy
from ...base.phrases import listed, made_unique
from ...data.dataset import Dataset, find_name
from ...data.options import ReadOptions
from ..failures import decoding
from ..hdf5_items import attribute, is_array, items_in, shape_of, texts_of, values_of
from ..maps import without_empty_pixels
from ..source import opened, starts_like
from ..spectra import axis_kind, with_axis

ATTRIBUTES = (
    *("_FillValue", "missing_value", "valid_min", "valid_max", "valid_range", "scale_factor"),
    *("add_offset", "_Unsigned", "units", "calendar", "bounds", "coordinates"),
)
UNWRITTEN = {"i2": -32767, "i4": -2147483647, "f4": 9.96921e36, "f8": 9.969209968386869e36}
SECONDS = {"day": 86400, "hour": 3600, "minute": 60, "second": 1}
TIME = re.compile(r"(?i)time|^t$|year|month|day|date|record|obs|sample")
BAND = re.compile(r"(?i)wave|band|lambda|channel|freq|spectr")
NORTHWARD = re.compile(r"(?i)(lat(itude)?|y)")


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


def recognises(path: Path) -> bool:
    if starts_like(path, b"CDF"):
        return True
    with items_in(path) as items:
        marks = ("_NCProperties", "_Netcdf4Dimid", "_nc3_strict")
        scales = (attribute(item, "NAME") for item in items.values() if is_array(item))
        return any(mark in item.attrs for item in items.values() for mark in marks) or any(
            "netCDF dimension" in str(name) for name in scales
        )


def parts(path: Path) -> list[str]:
    with _variables(path, quietly) as variables:
        return _candidates(variables)


def read(path: Path, options: ReadOptions, progress: Progress) -> Dataset:
    with _variables(path, progress) as variables:
        if not (names := _candidates(variables)):
            raise DataError("It holds no variable with more than one number.")
        if (index := find_name(options.part, names) if options.part else 0) is None:
            raise DataError(f"There is no variable '{options.part}'. It has {listed(names)}.")
        main = variables[names[index]]
        alike = [name for name in names if variables[name].long == main.long]
        gridded = len(main.long) == 2 and not any(map(TIME.search, main.long))
        if len(main.long) == 1:
            used, dataset = alike, _table(variables, main.long[0], options, progress)
        elif gridded and len(alike) > 2 and not options.part:
            used, dataset = alike, _layers(variables, alike, progress)
        else:
            used, dataset = [names[index]], _field(variables, main, options, progress)
    text = f"Opened {listed(used)}, with the file's fill values as gaps and its scale applied"
    others = [name for name in names if name not in used]
    text += f"; the file also has {listed(others)}." if others else "."
    return replace(
        dataset, notes=(Note(text), *dataset.notes), part=used[0] if len(used) == 1 else ""
    )


def _candidates(variables: Variables) -> list[str]:
    """The measured ones, the largest first."""
    named = (v.about.get(key, "") for v in variables.values() for key in ("bounds", "coordinates"))
    helpers = set(" ".join(map(str, named)).split())
    names = [
        name
        for name, own in variables.items()
        if own.kind in "iuf" and own.long and name not in (*helpers, *own.dimensions)
    ]
    return sorted(names, key=lambda name: -math.prod(variables[name].shape))


def _table(variables: Variables, along: str, options: ReadOptions, progress: Progress) -> Dataset:
    import polars as pl

    from ..tables.frames import sheet_from_frame
    from ..tables.table import read_table

    columns, roles = {}, []
    for name, own in variables.items():
        if own.long == (along,) or (own.kind == "S" and own.long[:-1] == (along,)):
            plain = own.kind in "iuf" and name != along
            columns[name] = _unpacked(own, progress).astype(float) if plain else _spelled(own)
            roles += [(name, "name")] if name == along else []
    sheet = sheet_from_frame(pl.DataFrame(columns, nan_to_null=True))
    return read_table(replace(sheet, samples_in="rows", roles=tuple(roles)), options, progress)


def _layers(variables: Variables, names: list[str], progress: Progress) -> Dataset:
    """Several quantities on one grid: each place is a sample."""
    first = variables[names[0]]
    memory.require(16 * len(names) * math.prod(first.shape), "Reading it", "Choose one variable.")
    cube = np.dstack([_upright(_unpacked(variables[n], progress), first, variables) for n in names])
    dataset = Dataset.from_array(cube.reshape(-1, len(names)))
    dataset = replace(dataset, variable_names=names, map_shape=cube.shape[:2])
    return without_empty_pixels(dataset, np.nan, progress)


def _field(
    variables: Variables, main: Variable, options: ReadOptions, progress: Progress
) -> Dataset:
    """Times are the samples or, in a cube of spectra, places are."""
    values, long = _unpacked(main, progress), list(main.long)
    band = next((name for name in long if BAND.search(name)), None)
    if band and len(long) == 3 and not any(map(TIME.search, long)):
        cube = np.moveaxis(values, long.index(band), 2)
        dataset = replace(
            Dataset.from_array(cube.reshape(-1, cube.shape[2])), map_shape=cube.shape[:2]
        )
        return without_empty_pixels(_along(dataset, variables, band), np.nan, progress)
    first = next((n for n in long if TIME.search(n)), next(n for n in long if n != band))
    if options.samples_in and len(long) == 2:
        first = long[options.samples_in == "columns"]
    values = np.moveaxis(values, long.index(first), 0)
    rest, remedies = [name for name in long if name != first], list[Remedy]()
    if len(rest) == 1:
        dataset = _along(Dataset.from_array(values), variables, rest[0])
        turned = {"samples_in": "rows" if long.index(first) else "columns"}
        remedies.append(Remedy(f"Use each {rest[0]}", turned))
    else:  # further dimensions, such as levels, lie one below the other
        if long[-2:] == rest[-2:]:
            values = _upright(values, main, variables)
        shape = (len(values), math.prod(values.shape[1:-1]), values.shape[-1])
        parts = spans(shape[0], shape[1] * shape[2])
        if not values.flags.c_contiguous:
            values = stacked(
                values.__getitem__, values.shape, parts, progress, "Reading", values.dtype
            )
        dataset = Dataset.from_array(values.reshape(shape))
    text = f"Each {first} is a sample, and the variables are its values by {listed(rest)}."
    names = _spelled(variables[first]) if first in variables else dataset.sample_names
    return replace(dataset, sample_names=names, notes=(Note(text, remedies=tuple(remedies)),))


def _along(dataset: Dataset, variables: Variables, dimension: str) -> Dataset:
    """With the variables named by that dimension's coordinate, if it has one."""
    if not (own := variables.get(dimension)):
        return dataset
    if own.kind in "iuf" and BAND.search(dimension):
        kind = axis_kind(f"{dimension} {own.about.get('units', '')}")
        return with_axis(dataset, _unpacked(own, quietly).astype(float), kind)
    return replace(dataset, variable_names=made_unique(_spelled(own)))


def _upright(values: np.ndarray, main: Variable, variables: Variables) -> np.ndarray:
    """With north at the top."""
    down = main.long[-2]
    if down in variables and variables[down].kind in "iuf" and NORTHWARD.fullmatch(down):
        places = _unpacked(variables[down], quietly)
        return np.flip(values, -2) if places[0] < places[-1] else values
    return values


def _spelled(variable: Variable) -> list[str]:
    if variable.kind not in "iuf":
        texts = variable.load()
        if texts.dtype == "S1" and texts.ndim == 2:  # one letter a cell
            texts = np.ascontiguousarray(texts).view(f"S{texts.shape[1]}")
        return [text.strip() for text in texts_of(texts)]
    numbers = _unpacked(variable, quietly).astype(float)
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


def _unpacked(variable: Variable, progress: Progress) -> np.ndarray:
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
def _variables(path: Path, progress: Progress) -> Iterator[Variables]:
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
