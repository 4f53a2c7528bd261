"""Reading further samples so that they fit a model's own data."""

import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from ..base.blocks import spans, stacked
from ..base.errors import DataError, Progress
from ..base.notes import Note
from ..base.phrases import listed, loosely
from ..data.dataset import Dataset, Numbered, find_name
from ..data.options import ReadOptions
from .codings import coded_like
from .failures import naming
from .formats import TEXT, format_of
from .spectra import LEAST_OVERLAP, extent, offset_between, require_alike, resampled

LEAST_POINTS = 16  # fewer are separate bands, between which nothing can be interpolated
POSITIONS = re.compile(r"[#\d\s–-]+")


def read_further(
    path: Path, known: Dataset, read: Callable[[Path, ReadOptions], Dataset], progress: Progress
) -> Dataset:
    """The first reading that has the model's variables. A few samples give little to guess by."""
    outcomes: list[Dataset | DataError] = []
    for source, options in _ways(path, known):
        try:
            new = read(source, options)
            if roles := _set_aside(known, new):
                new = read(source, replace(options, roles=options.roles + roles))
            new = _on_axis_of(known, replace(new, name=path.name), progress)
        except DataError as error:
            if source == path or known.image_shape:
                outcomes.append(error)
            continue
        if len(new.values) == 1 and isinstance(new.sample_names, Numbered):
            new = replace(new, sample_names=[path.name])
        if _has_variables_of(known, new):
            return coded_like(known, new)
        outcomes.append(new)
    if isinstance(outcomes[0], DataError):
        raise outcomes[0]
    return outcomes[0]


def _ways(path: Path, known: Dataset) -> Iterator[tuple[Path, ReadOptions]]:
    own = known.options
    # What the values mean holds for any file. How they are laid out holds for one of the same kind.
    meant = replace(own, files=(), sample_sheet=None, label=None, roles=(), part=None)
    if known.answer_keys:
        meant = replace(meant, rules=(*meant.rules, ("answers", True)))
    plain = replace(meant, separator=None, decimal=None, encoding=None, header_row=None)
    plain = replace(plain, stacking=None)
    if path.is_dir():
        yield path, replace(meant, part=own.part)
        return
    with naming(path):
        found = format_of(path)
        part = _part_like(known, path) if known.part else own.part
    one_image = found.holds == "image" and known.image_shape and not known.photo_shape
    if one_image or (found is TEXT and known.axis is not None):
        yield path.parent, replace(meant, files=(path.name,))
    if known.source and known.source.suffix.lower() == path.suffix.lower():
        named = tuple(
            (name, role)
            for name, role in own.roles
            if role == "variable" and not POSITIONS.fullmatch(name)
        )
        if named:
            yield path, replace(meant, part=part, roles=named)
        yield path, replace(meant, part=part)
        plain = replace(plain, decimal=own.decimal)
    yield path, replace(plain, part=part)
    if own.long:
        yield path, replace(plain, part=part, long=None)
    if not isinstance(known.variable_names, Numbered):
        for side in ("rows", "columns"):
            yield path, replace(plain, part=part, samples_in=side)


def _part_like(known: Dataset, path: Path) -> str | None:
    """The sheet or array of the model's name. Of several others, none may stand in for a choice."""
    found = format_of(path)
    parts = found.open_sheet(path, ReadOptions()).parts if found.is_table else found.parts(path)
    if (index := find_name(known.part, parts)) is not None:
        return parts[index]
    if known.options.part and len(parts) > 1:
        raise DataError(
            f"The model was read from '{known.part}', and this file has {listed(parts)}. "
            "Give the right one that name."
        )
    return None


def _set_aside(known: Dataset, new: Dataset) -> tuple[tuple[str, str], ...]:
    """In a few rows, one of the model's variables can look like a counter or a group code."""
    aside = {annotation.name for annotation in new.annotations}
    if not aside or isinstance(known.variable_names, Numbered):
        return ()
    return tuple((name, "variable") for name in known.variable_names if name in aside)


def _has_variables_of(known: Dataset, new: Dataset) -> bool:
    if known.axis is not None and new.axis is not None:
        return bool(np.isin(known.axis, new.axis).mean() >= 0.5)
    if isinstance(known.variable_names, Numbered) or isinstance(new.variable_names, Numbered):
        return known.values.shape[1] == new.values.shape[1]
    offered = {*map(loosely, new.variable_names), *(loosely(a.name) for a in new.annotations)}
    return 2 * sum(loosely(name) in offered for name in known.variable_names) >= len(
        known.variable_names
    )


def _on_axis_of(known: Dataset, new: Dataset, progress: Progress) -> Dataset:
    own, onto, values = new.axis, known.axis, new.values
    if own is None or onto is None:
        return new
    require_alike(new, new.name, known, "the model")
    if np.isin(onto, own).all() or np.isin(own, onto).all():
        return new
    notes = new.notes
    if offset_between(own, onto) is None:
        covered = ((own.min() <= onto) & (onto <= own.max())).mean()
        if min(len(own), len(onto)) < LEAST_POINTS:
            return new
        if covered < LEAST_OVERLAP:
            raise DataError(f"{new.name} has {extent(own)}, but the model has {extent(onto)}.")
        notes += (Note(f"Interpolated from {extent(own)} onto the model's axis."),)
    shape = (len(values), len(onto))
    moved = stacked(
        lambda rows: resampled(values[rows], own, onto),
        shape,
        spans(*shape),
        progress,
        "Resampling",
    )
    return replace(new, values=moved, axis=onto, variable_names=known.variable_names, notes=notes)
