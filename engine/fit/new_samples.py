"""Putting other samples through a fitted model, which stays as it is."""

from dataclasses import replace

import numpy as np

from ..base.blocks import spans, stacked
from ..base.errors import DataError, Progress, quietly
from ..base.memo import Memo
from ..base.notes import Note
from ..base.phrases import counted, listed, loosely
from ..data.dataset import Censored, Dataset, Numbered, named
from ..prepare.censoring import with_zeros_censored
from ..prepare.filling import Estimated
from ..prepare.gaps import count_gaps, most_gaps, unknown_by_row
from ..prepare.preparation import Preparation, learn_filling
from ..prepare.stage import Samples, Stage
from .result import Result

WHITES = {"uint8": 255, "uint16": 65535}


def project(result: Result, new: Dataset, progress: Progress = quietly) -> Result:
    """The model of `result`, holding the samples of `new`. Variables are matched by name."""
    aligned = _aligned(result, new, progress)
    return project_rows(result, aligned, np.arange(len(aligned.values)), progress)


def project_rows(result: Result, dataset: Dataset, rows: np.ndarray, progress: Progress) -> Result:
    """As `project`, for some rows of a dataset that has the model's variables in their order."""
    preparation, low, notes = result.preparation, result.used.missing == "low", []
    inputs = preparation.inputs
    if not low and any(learned.refuses_zeros for learned in preparation.learned):
        dataset, zeros = with_zeros_censored(dataset, rows, inputs)
        if zeros:
            text = f"{counted(zeros, 'zero')} taken to be below the model's smallest value"
            notes.append(Note(f"{text}, as zero has no logarithm."))
    gaps, _ = count_gaps(dataset, rows, inputs, progress, zeros=low)
    unknown = unknown_by_row(dataset, rows, inputs, gaps)
    sparse = unknown > most_gaps(result.used.missing, len(inputs))
    if sparse.all():
        raise DataError("Every new sample lacks more than half of the model's variables.")
    if sparse.any():
        names = named(dataset.sample_names, rows[sparse], 20)
        notes.append(Note(f"Left out as more than half missing: {names}.", "warning"))
    rows, filled = rows[~sparse], int(gaps[~sparse].sum())
    censored = filled - int(unknown[~sparse].sum())
    if filled:
        notes.append(Note(f"{counted(filled, 'cell')} estimated from the model's own samples."))
        preparation = _able_to_fill(result, censored > 0, progress)
    caveats = (learned.caveat(Samples(dataset, rows)) for learned in preparation.learned)
    notes += [Note(text, "warning") for text in caveats if text]
    with np.errstate(divide="ignore", invalid="ignore"):
        prepared = preparation.apply_to_all(dataset, rows, progress)
    if result.has_steps and (spoilt := ~np.isfinite(prepared[:]).all(axis=1)).any():
        names = named(dataset.sample_names, rows[spoilt], 4)
        raise DataError(f"{names} cannot be normalised, for having a size of zero.")
    return replace(
        result,
        dataset=dataset,
        rows=rows,
        preparation=preparation,
        prepared=prepared,
        missing=int(gaps.sum()),
        filled=filled,
        censored=censored,
        fitted=False,
        fit_notes=tuple(notes),
        remember=Memo(),
    )


def _able_to_fill(result: Result, censored: bool, progress: Progress) -> Preparation:
    """The model's own samples may have had no gaps, or no censored ones."""
    preparation, filling = result.preparation, result.preparation.filling
    if filling and not (censored and isinstance(filling, Estimated) and not filling.limits):
        return preparation
    stage = Stage.of(result.dataset, result.rows, preparation.inputs, progress)
    return replace(preparation, filling=learn_filling(stage, result.used, censored))


def _aligned(result: Result, new: Dataset, progress: Progress) -> Dataset:
    known = result.dataset
    if known.image_shape and new.image_shape and known.image_shape != new.image_shape:
        raise DataError(
            f"The new images are {new.image_shape}; the model's are {known.image_shape}."
        )
    count = known.values.shape[1]
    new = _at_depth_of(known, new, progress)
    if not isinstance(known.variable_names, Numbered) and not isinstance(
        new.variable_names, Numbered
    ):
        new = _by_name(result, new, progress)
    elif new.values.shape[1] != count:
        raise DataError(
            f"The new samples have {counted(new.values.shape[1], 'variable')} and the model "
            f"has {count:,}. Without names on both sides, the numbers have to agree."
        )
    return replace(
        new, variable_names=known.variable_names, image_shape=known.image_shape, axis=known.axis
    )


def _at_depth_of(known: Dataset, new: Dataset, progress: Progress) -> Dataset:
    """White is 255 in one image and 65,535 in another."""
    old, own = known.values.dtype, new.values.dtype
    if not known.image_shape or old.name == own.name or not {old.name, own.name} <= WHITES.keys():
        return new
    factor, shape = WHITES[old.name] / WHITES[own.name], new.values.shape
    values = stacked(
        lambda rows: new.values[rows] * factor, shape, spans(*shape), progress, "Scaling"
    )
    text = f"Brought from {8 * own.itemsize} bits to the {8 * old.itemsize} of the model's images."
    return replace(new, values=values, notes=(*new.notes, Note(text, "warning")))


def _by_name(result: Result, new: Dataset, progress: Progress) -> Dataset:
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
    inputs = result.preparation.inputs
    absent = inputs[source[inputs] < 0]
    lacking = f"{counted(len(absent), 'variable')} of the model not in the new file"
    lacking += f" ({named(known.variable_names, absent)})"
    if 2 * len(absent) > len(inputs):
        raise DataError(
            f"Too few names match: {lacking}. The file has {listed(new.variable_names)}."
        )
    notes = [Note(f"{lacking}.", "warning")] if len(absent) else []
    if len(extra := np.setdiff1d(np.arange(new.values.shape[1]), source)):
        notes.append(Note(f"Not in the model, so not used: {named(new.variable_names, extra)}."))
    if np.array_equal(source, np.arange(new.values.shape[1])):
        return replace(new, notes=(*new.notes, *notes))

    def arranged(rows: slice) -> np.ndarray:
        blank = np.full(rows.stop - rows.start, np.nan)
        return np.column_stack([new.values[rows], *(a.values[rows] for a in spare), blank])[
            :, source
        ]

    shape = (len(new.values), len(source))
    values = stacked(arranged, shape, spans(*shape), progress, "Matching variables")
    censored = new.censored and _moved(new.censored, source, len(offered))
    return replace(new, values=values, censored=censored, notes=(*new.notes, *notes))


def _moved(cells: Censored, source: np.ndarray, count: int) -> Censored:
    """`source` says which of the `count` columns goes to each place."""
    places = np.full(count + 1, -1)
    places[source] = np.arange(len(source))
    used = places[cells.columns] >= 0
    return Censored(
        cells.rows[used], places[cells.columns[used]], cells.limits[used], cells.above[used]
    )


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
