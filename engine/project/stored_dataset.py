"""A dataset as it stands in a project: with its values, or with a reference to their source."""

import math
import os
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np

from ..base.errors import DataError, Progress
from ..base.sparse import Sparse
from ..data.dataset import Dataset, Numbered
from ..data.options import ReadOptions
from ..readers.again import file_names, files_named, read_checked
from ..readers.failures import decoding
from ..readers.on_disk import OnDisk, SourceChanged
from ..readers.source import is_unchanged, source_checksum
from .stored_values import entries_of, value_from

NOT_PLAIN = ("shape", "sample_names", "variable_names", "test", "source", "files", "options")


class SourceNeeded(DataError):
    """The project refers to a data file that is not where it was, or is no longer the same."""


def entry_for(
    data: Dataset | None, folder: Path, progress: Progress, largest: float = math.inf
) -> dict[str, Any] | None:
    """`folder` is the project's. Values of more than `largest` bytes are only referred to."""
    if data is None:
        return None
    if is_unchanged(data):
        refer = data.values.nbytes > largest
    else:  # values that stayed in the source went with it, but the work on them can be kept
        refer = isinstance(data.values, OnDisk) and math.isfinite(largest)
    options = replace(data.options, sample_sheet=_relative(data.options.sample_sheet, folder))
    entries = entries_of(data) | {
        "values": None if refer else data.values,
        "shape": data.values.shape,
        "sample_names": _names_entry(data.sample_names),
        "variable_names": _names_entry(data.variable_names),
        "test": entry_for(data.test, folder, progress),
        "source": _relative(data.source, folder),
        "files": file_names(data),
        "checksum": source_checksum(data, progress),
        "options": options,
    }
    del entries["stamp"]  # it means nothing on another machine
    return entries


def _relative(path: Path | str | None, folder: Path) -> str | None:
    if path is None:
        return None
    try:
        return Path(os.path.relpath(path, folder)).as_posix()
    except ValueError:  # on another Windows drive
        return Path(path).name


def _beside(name: str | None, folder: Path) -> Path | None:
    # Only relative paths: merely looking at a network path would reach out to it.
    if not name or PureWindowsPath(name).anchor:
        return None
    return Path(os.path.normpath(folder / name))


def _names_entry(names: Sequence[str]) -> Any:
    return {"numbered": names.prefix} if isinstance(names, Numbered) else list(names)


def names_from(entry: Any, count: int) -> Sequence[str]:
    if isinstance(entry, dict):
        return Numbered(count, str(entry["numbered"]))
    if len(entry) != count or not all(isinstance(name, str) for name in entry):
        raise ValueError("the names do not match the data")
    return entry


def dataset_from(
    entry: dict[str, Any], folder: Path, progress: Progress, located: Path | None = None
) -> Dataset:
    """`located` says where the source is now."""
    with decoding():
        (n, p), options = entry["shape"], value_from(ReadOptions, entry["options"])
        source, sheet = (
            located or _beside(entry["source"], folder),
            _beside(options.sample_sheet, folder),
        )
        values, names, test = entry["values"], [*map(str, entry["files"])], entry["test"]
        plain = {key: value for key, value in entry.items() if key not in NOT_PLAIN}
        plain |= {"values": np.empty(0) if values is None else values}
        dataset = replace(
            value_from(Dataset, plain | {"sample_names": (), "variable_names": ()}),
            sample_names=names_from(entry["sample_names"], n),
            variable_names=names_from(entry["variable_names"], p),
            source=source,
            files=files_named(source, names) if source and not located else (),
            options=replace(options, sample_sheet=str(sheet) if sheet else None),
        )
    if values is None:
        dataset = _with_values(dataset, names, progress)
    with decoding():
        if not _consistent(dataset, n, p):
            raise ValueError("its parts do not belong together")
    return replace(dataset, test=dataset_from(test, folder, progress) if test else None)


def _with_values(dataset: Dataset, names: list[str], progress: Progress) -> Dataset:
    source, options = dataset.source, dataset.options
    if not source or not source.exists():
        place = f"at {source}" if source else "where it was"
        raise SourceNeeded(f"Its data are in {dataset.name}, which is no longer {place}.")
    if options.sample_sheet:  # the project has what it said
        options = replace(options, sample_sheet=None, label=None)
    try:
        found = _read_as_before(
            dataset,
            options,
            lambda how: read_checked(source, how, names, dataset.checksum, progress),
        )
    except SourceChanged as error:
        raise SourceNeeded(str(error)) from error
    return replace(dataset, values=found.values, files=found.files, stamp=found.stamp)


def _read_as_before(
    saved: Dataset, options: ReadOptions, read: Callable[[ReadOptions], Dataset]
) -> Dataset:
    """The release that saved it may have guessed otherwise about blanks, sides and columns."""
    offered = (remedy.reread.get("rules", ()) for note in saved.notes for remedy in note.remedies)
    if not any("absent-as-zero" in dict(rules) for rules in offered):
        options = replace(options, rules=(("absent-as-zero", False), *options.rules))
    found = read(options)
    if isinstance(saved.variable_names, Numbered):
        return found
    wanted = set(saved.variable_names)
    for side in ("rows", "columns"):
        if wanted.isdisjoint(found.variable_names):
            found = read(options := replace(options, samples_in=side))
    differing = wanted ^ set(found.variable_names)
    roles = [(name, "variable" if name in wanted else "ignored") for name in differing]
    return read(replace(options, roles=(*options.roles, *roles))) if roles else found


def _sound(values: Sparse) -> bool:
    Sparse.of(values.matrix)  # raises for indices that lead outside it
    return values.is_as_stored and values.rows is None and values.columns is None


def _consistent(dataset: Dataset, n: int, p: int) -> bool:
    pixels, cells, area = dataset.map_pixels, dataset.censored, math.prod(dataset.map_shape or (n,))
    areas = dataset.row_areas

    def within(indices: np.ndarray, count: int) -> bool:
        return bool(((indices >= 0) & (indices < count)).all())

    return (
        dataset.values.shape == (n, p)
        and (not isinstance(dataset.values, Sparse) or _sound(dataset.values))
        and all(
            a.values.shape == (n,) and (a.levels is None or a.values.max() < len(a.levels))
            for a in dataset.annotations
        )
        and math.prod(dataset.image_shape or (p,)) == p
        and (area == n if pixels is None else pixels.shape == (n,) and within(pixels, area))
        and (areas is None or (areas.ndim == 1 and areas.min() > 0))
        and (dataset.axis is None or dataset.axis.shape == (p,))
        and (cells is None or (within(cells.rows, n) and within(cells.columns, p)))
    )
