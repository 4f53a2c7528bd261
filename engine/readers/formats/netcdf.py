"""NetCDF as a table, a series of fields or a cube, by what its dimensions are."""

import math
import re
from dataclasses import replace
from pathlib import Path

import numpy as np

from ...base import memory
from ...base.blocks import spans, stacked
from ...base.errors import Progress, quietly
from ...base.notes import Note, Remedy
from ...base.phrases import listed, made_unique
from ...data.dataset import Dataset
from ...data.options import ReadOptions
from ..format import chosen_part
from ..maps import without_empty_pixels
from ..netcdf_variables import Variable, Variables, spelled, unpacked, variables_in
from ..spectra import axis_kind, with_axis

TIME = re.compile(r"(?i)time|^t$|year|month|day|date|record|obs|sample")
BAND = re.compile(r"(?i)wave|band|lambda|channel|freq|spectr")
LATITUDE = re.compile(r"(?i)lat(itude)?|degrees?_?n(orth)?")
NORTHWARD = re.compile(r"(?i)(lat(itude)?|y)")


def parts(path: Path) -> list[str]:
    with variables_in(path, quietly) as variables:
        return _candidates(variables)


def read(path: Path, options: ReadOptions, progress: Progress) -> Dataset:
    with variables_in(path, progress) as variables:
        names = _candidates(variables)
        main = variables[part := chosen_part(names, options, "variable")]
        alike = [name for name in names if variables[name].long == main.long]
        gridded = len(main.long) == 2 and not any(map(TIME.search, main.long))
        if len(main.long) == 1:
            used, dataset = alike, _table(variables, main.long[0], options, progress)
        elif gridded and len(alike) > 2 and not options.part:
            used, dataset = alike, _layers(variables, alike, progress)
        else:
            used, dataset = [part], _field(variables, main, options, progress)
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
            columns[name] = unpacked(own, progress).astype(float) if plain else spelled(own)
            roles += [(name, "name")] if name == along else []
    sheet = sheet_from_frame(pl.DataFrame(columns, nan_to_null=True))
    return read_table(replace(sheet, samples_in="rows", roles=tuple(roles)), options, progress)


def _layers(variables: Variables, names: list[str], progress: Progress) -> Dataset:
    """Several quantities on one grid: each place is a sample."""
    first = variables[names[0]]
    memory.require(16 * len(names) * math.prod(first.shape), "Reading it", "Choose one variable.")
    cube = np.dstack([_upright(unpacked(variables[n], progress), first, variables) for n in names])
    dataset = Dataset.from_array(cube.reshape(-1, len(names)))
    dataset = replace(dataset, variable_names=names, map_shape=cube.shape[:2])
    return without_empty_pixels(dataset, np.nan, progress)


def _field(
    variables: Variables, main: Variable, options: ReadOptions, progress: Progress
) -> Dataset:
    """Times are the samples or, in a cube of spectra, places are."""
    values, long = unpacked(main, progress), list(main.long)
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
        if (areas := _band_areas(variables, rest[-2])) is not None and long[-2:] == rest[-2:]:
            dataset = replace(dataset, row_areas=np.tile(areas, shape[1] // len(areas)))
    text = f"Each {first} is a sample, and the variables are its values by {listed(rest)}."
    names = spelled(variables[first]) if first in variables else dataset.sample_names
    return replace(dataset, sample_names=names, notes=(Note(text, remedies=tuple(remedies)),))


def _along(dataset: Dataset, variables: Variables, dimension: str) -> Dataset:
    """With the variables named by that dimension's coordinate, if it has one."""
    if not (own := variables.get(dimension)):
        return dataset
    if own.kind in "iuf" and BAND.search(dimension):
        kind = axis_kind(f"{dimension} {own.about.get('units', '')}")
        return with_axis(dataset, unpacked(own, quietly).astype(float), kind)
    return replace(dataset, variable_names=made_unique(spelled(own)))


def _band_areas(variables: Variables, dimension: str) -> np.ndarray | None:
    """Of a cell at each latitude, in the order shown and relative to the largest."""
    if not (own := variables.get(dimension)) or own.kind not in "iuf" or own.long != (dimension,):
        return None
    if not any(map(LATITUDE.fullmatch, (dimension, str(own.about.get("units", ""))))):
        return None
    places = unpacked(own, quietly).astype(float).ravel()
    places = places[::-1] if _is_upside_down(variables, dimension) else places
    steps = np.diff(places)
    if not (np.abs(places) <= 90).all() or not ((steps > 0).all() or (steps < 0).all()):
        return None
    edges = np.append(places[0] - steps[0] / 2, places + np.append(steps, steps[-1]) / 2)
    areas = np.abs(np.diff(np.sin(np.radians(edges.clip(-90, 90)))))
    return areas / areas.max()


def _is_upside_down(variables: Variables, down: str) -> bool:
    if down in variables and variables[down].kind in "iuf" and NORTHWARD.fullmatch(down):
        places = unpacked(variables[down], quietly)
        return bool(places[0] < places[-1])
    return False


def _upright(values: np.ndarray, main: Variable, variables: Variables) -> np.ndarray:
    """With north at the top."""
    return np.flip(values, -2) if _is_upside_down(variables, main.long[-2]) else values
