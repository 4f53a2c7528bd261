"""Fitting: choose the cells, prepare them, decompose, and say what was done."""

import numpy as np

from ..base.blocks import Matrix, subset
from ..base.errors import DataError, Progress, quietly
from ..base.notes import Note, Remedy
from ..base.phrases import counted
from ..data.dataset import Dataset, named
from ..prepare.gaps import Usable, usable_part
from ..prepare.preparation import LOG_BASES, Preparation, learn_preparation
from ..prepare.scaling import chosen_scale, learn_scaling
from ..prepare.settings import FILTERS, Settings
from .model import Model
from .result import Result
from .solvers import NotFinite, decompose

DOMINANT_SHARE = 0.9
SCALE_NOTES = {
    "none": "Each variable was centred on its mean, without scaling.",
    "standard": "Each variable was centred and divided by its standard deviation.",
    "pareto": "Each variable was centred and divided by the square root of its standard deviation.",
    "range": "Each variable was centred and divided by its range.",
    "pixel": "Pixel values were divided by {full:g} and centred on the mean image.",
}


def analyse(
    dataset: Dataset, settings: Settings | None = None, progress: Progress = quietly
) -> Result:
    settings = settings or Settings()
    n, p = dataset.values.shape
    rows, columns = _all_but(n, settings.excluded_samples), _all_but(p, settings.excluded_variables)
    if not settings.reshapes_values:
        try:
            return _fit(dataset, settings, Usable(rows, columns), progress)
        except NotFinite:
            pass  # most data have no gaps, so they are only looked for now
    usable = usable_part(dataset, rows, columns, settings.missing == "drop", progress)
    try:
        return _fit(dataset, settings, usable, progress)
    except NotFinite:
        raise DataError("Some values are too large to square. Change their units.") from None


def _all_but(count: int, excluded: tuple[int, ...]) -> np.ndarray:
    return np.delete(np.arange(count), excluded) if excluded else np.arange(count)


def _fit(dataset: Dataset, settings: Settings, usable: Usable, progress: Progress) -> Result:
    rows, columns = usable.rows, usable.columns
    if len(rows) < 2 or not len(columns):
        raise DataError(
            "PCA needs at least 2 samples and 1 variable, but only "
            f"{counted(len(rows), 'sample')} and {counted(len(columns), 'variable')} can be used."
            + "".join(f" {note.text}" for note in usable.notes)
        )
    x = subset(dataset.values, rows, columns)
    preparation = learn_preparation(
        dataset, settings, x, (rows, columns), usable.to_fill > 0, progress
    )
    prepared = preparation.apply_to_all(x, progress)
    scaling = learn_scaling(chosen_scale(dataset, settings), prepared, progress)
    model = decompose(prepared, scaling, settings.max_components, progress)
    notes = (
        *_exclusion_notes(dataset, settings),
        *usable.notes,
        *map(Note, _sentences(preparation, usable.to_fill)),
        Note(SCALE_NOTES[scaling.name].format(full=scaling.fixed[0])),
        *_skew_note(dataset, settings, x),
        *_model_notes(dataset, columns, model, scaling.name),
    )
    return Result(
        dataset, settings, rows, columns, preparation, prepared, model, scaling.name,
        usable.missing, usable.to_fill, notes,
    )  # fmt: skip


def _exclusion_notes(dataset: Dataset, settings: Settings) -> list[Note]:
    kinds = (
        ("sample", "excluded_samples", dataset.sample_names),
        ("variable", "excluded_variables", dataset.variable_names),
    )
    return [
        Note(
            f"{counted(len(indices), noun)} excluded: {named(names, indices)}.",
            remedies=(Remedy("Put back", refit={setting: ()}),),
        )
        for noun, setting, names in kinds
        if (indices := getattr(settings, setting))
    ]


def preparation_steps(result: Result) -> list[str]:
    """A sentence for each thing that was done to the values before centring."""
    return _sentences(result.preparation, result.filled)


def _sentences(preparation: Preparation, filled: int) -> list[str]:
    settings, texts = preparation.settings, []
    if preparation.filler:
        how = "with each variable's mean"
        if rank := preparation.filler.rank:
            how = f"by regularised iterative PCA ({counted(rank, 'component')}, cross-validated)"
        texts.append(
            f"{counted(filled, 'missing cell was', 'missing cells were')} filled in {how}."
        )
    if settings.normalise in ("total", "median"):
        texts.append(
            f"Each sample was scaled to a {settings.normalise} of {preparation.level:.6g}."
        )
    if settings.transform in LOG_BASES:
        added = f" after adding {preparation.offset:g}" if preparation.offset else ""
        texts.append(f"Logarithms to base {LOG_BASES[settings.transform]:g} were taken{added}.")
    elif settings.transform == "sqrt":
        texts.append("Square roots were taken.")
    if settings.normalise == "snv":
        texts.append("Each sample was centred and divided by its own standard deviation (SNV).")
    if settings.filter != "none":
        kind = "smoothing" if settings.filter == "smooth" else FILTERS[settings.filter].lower()
        texts.append(
            f"A Savitzky–Golay {kind} filter was applied ({settings.window} points, degree "
            f"{settings.degree})."
        )
    return texts


def _skew_note(dataset: Dataset, settings: Settings, x: Matrix) -> list[Note]:
    """Counts and intensities of many genes or peaks are usually analysed as logarithms."""
    if dataset.kind != "table" or settings.transform != "none" or x.shape[1] < 100:
        return []
    values = x[:4].ravel()
    positive = values[values > 0]
    if (values < 0).any() or not len(positive) or positive.max() < 30 * np.median(positive):
        return []
    text = "The values span orders of magnitude, as counts and intensities do."
    return [Note(text, remedies=(Remedy("Take logarithms", refit={"transform": "log2"}),))]


def _model_notes(dataset: Dataset, columns: np.ndarray, model: Model, scale: str) -> list[Note]:
    notes = []
    if len(constant := columns[model.weights == 0]):
        names = "" if dataset.image_shape else f": {named(dataset.variable_names, constant)}"
        notes.append(
            Note(f"{counted(len(constant), 'constant variable')} with zero loadings{names}.")
        )
    if not model.complete:
        count = len(model.eigenvalues)
        how = " iteratively, to 1 part in a million" if model.solver == "krylov" else ""
        notes.append(
            Note(
                f"Only the first {counted(count, 'component')} computed{how}; "
                "shares are still of the total variance.",
                remedies=(Remedy("Compute more", refit={"max_components": 2 * count}),),
            )
        )
    shares = np.square(model.components[0])
    if len(columns) - len(constant) > 2 and shares.max() > DOMINANT_SHARE and scale != "standard":
        name = dataset.variable_names[columns[shares.argmax()]]
        notes.append(
            Note(
                f"{name} alone makes up {shares.max():.1%} of PC1, as it has the largest numbers.",
                "warning",
                (Remedy("Standardise", refit={"scale": "standard"}),),
            )
        )
    return notes
