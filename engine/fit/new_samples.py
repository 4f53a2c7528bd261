"""Putting other samples through a fitted model, which stays as it is."""

from dataclasses import replace

import numpy as np

from ..base.blocks import spans, stacked, subset
from ..base.errors import DataError, Progress, quietly
from ..base.memo import Memo
from ..base.notes import Note
from ..base.phrases import counted, listed, loosely
from ..data.dataset import Dataset, Numbered, named
from ..prepare.gaps import count_gaps
from .result import Result


def project(result: Result, new: Dataset, progress: Progress = quietly) -> Result:
    """The model of `result`, holding the samples of `new`. Variables are matched by name."""
    aligned = _aligned(result, new, progress)
    return project_rows(result, aligned, np.arange(len(aligned.values)), progress)


def project_rows(result: Result, dataset: Dataset, rows: np.ndarray, progress: Progress) -> Result:
    """As `project`, for some rows of a dataset that has the model's variables in their order."""
    gaps, _ = count_gaps(dataset, rows, result.columns, progress)
    sparse = 2 * gaps > len(result.columns)
    if sparse.all():
        raise DataError("Every new sample lacks more than half of the model's variables.")
    notes, preparation = [], result.preparation
    if sparse.any():
        names = named(dataset.sample_names, rows[sparse], 20)
        notes.append(Note(f"Left out as more than half missing: {names}.", "warning"))
    if filled := int(gaps[~sparse].sum()):
        notes.append(Note(f"{counted(filled, 'cell')} estimated from the model's own samples."))
        if not preparation.filler:
            standardise = result.scale not in ("none", "pixel")
            preparation = preparation.with_filler(result.values, standardise, progress)
    rows = rows[~sparse]
    with np.errstate(divide="ignore", invalid="ignore"):
        prepared = preparation.apply_to_all(subset(dataset.values, rows, result.columns), progress)
    if result.settings.reshapes_values and not np.isfinite(prepared[:]).all():
        raise DataError("A new sample has a total or median of zero, so it cannot be normalised.")
    return replace(
        result,
        dataset=dataset,
        rows=rows,
        preparation=preparation,
        prepared=prepared,
        missing=int(gaps.sum()),
        filled=filled,
        fitted=False,
        fit_notes=tuple(notes),
        remember=Memo(),
    )


def _aligned(result: Result, new: Dataset, progress: Progress) -> Dataset:
    known = result.dataset
    if known.image_shape and new.image_shape and known.image_shape != new.image_shape:
        raise DataError(
            f"The new images are {new.image_shape}; the model's are {known.image_shape}."
        )
    count, notes = known.values.shape[1], list[Note]()
    if isinstance(known.variable_names, Numbered) or isinstance(new.variable_names, Numbered):
        if new.values.shape[1] != count:
            raise DataError(
                f"The new samples have {counted(new.values.shape[1], 'variable')} and the model "
                f"has {count:,}. Without names on both sides, the numbers have to agree."
            )
        values = new.values
    else:
        values, notes = _by_name(result, new, progress)
    return replace(
        new,
        values=values,
        variable_names=known.variable_names,
        image_shape=known.image_shape,
        axis=known.axis,
        notes=tuple(notes),
    )


def _by_name(result: Result, new: Dataset, progress: Progress) -> tuple[np.ndarray, list[Note]]:
    known = result.dataset
    # A column may have been taken for an annotation in the new file, for want of more rows.
    spare = [a for a in new.annotations if a.levels is None]
    offered = [*new.variable_names, *(a.name for a in spare)]
    wanted = list(known.variable_names)
    if known.axis is not None and new.axis is not None:  # "900 nm" is "900.0"
        wanted, offered = ([f"{x:.9g}" for x in axis] for axis in (known.axis, new.axis))
    places = {loosely(name): i for i, name in enumerate(offered)}
    exact = {name: i for i, name in enumerate(offered)}
    source = np.array([exact.get(name, places.get(loosely(name), -1)) for name in wanted])
    absent = result.columns[source[result.columns] < 0]
    lacking = f"{counted(len(absent), 'variable')} of the model not in the new file"
    lacking += f" ({named(known.variable_names, absent)})"
    if 2 * len(absent) > len(result.columns):
        raise DataError(
            f"Too few names match: {lacking}. The file has {listed(new.variable_names)}."
        )
    notes = [Note(f"{lacking}.", "warning")] if len(absent) else []
    if len(extra := np.setdiff1d(np.arange(new.values.shape[1]), source)):
        notes.append(Note(f"Not in the model, so not used: {named(new.variable_names, extra)}."))
    if np.array_equal(source, np.arange(new.values.shape[1])):
        return new.values, notes

    def arranged(rows: slice) -> np.ndarray:
        blank = np.full(rows.stop - rows.start, np.nan)
        return np.column_stack([new.values[rows], *(a.values[rows] for a in spare), blank])[
            :, source
        ]

    shape = (len(new.values), len(source))
    return stacked(arranged, shape, spans(*shape), progress, "Matching variables"), notes


def matching_flips(before: Result, after: Result, most: int = 3) -> tuple[int, ...]:
    """The leading components of `after` to flip so that they point the way they did in `before`."""
    if before.dataset.values is not after.dataset.values:
        return ()
    count = min(before.count, after.count, most)
    _, old, new = np.intersect1d(before.columns, after.columns, True, return_indices=True)
    agreement = np.einsum(
        "ij,ij->i", before.loadings(slice(count))[:, old], after.model.components[:count, new]
    )
    # A component that has become a different one keeps the standard sign.
    return tuple(np.flatnonzero(agreement < -0.5).tolist())
