"""Fitting: choose the cells, prepare them, decompose, and say what was done."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from ..base.blocks import Matrix
from ..base.errors import DataError, Progress, quietly
from ..base.memo import Memo
from ..base.notes import Note, Remedy
from ..base.phrases import counted
from ..data.dataset import Dataset, named
from ..prepare.gaps import Usable, usable_part
from ..prepare.plan import settled
from ..prepare.preparation import Preparation, learn_preparation, steps_for
from ..prepare.presets import PRESETS
from ..prepare.ranges import stretches_in_words
from ..prepare.scaling import Scaling, areas_of, learn_scaling
from ..prepare.settings import Settings, only_preset
from ..prepare.step import Unsuited
from .result import Result
from .solvers import NotFinite, decompose

MOST_IN_METHODS = 30
DOMINANT_SHARE = 0.9
SCALE_NOTES = {
    "none": "Each variable was centred on its mean, without scaling.",
    "standard": "Each variable was centred and divided by its standard deviation.",
    "pareto": "Each variable was centred and divided by the square root of its standard deviation.",
    "range": "Each variable was centred and divided by its range.",
    "pixel": "Pixel values were divided by {full:g} and centred on the mean image.",
    "area": "Each cell of the grid was centred and weighted by the square root of its area.",
}


def analyse(
    dataset: Dataset,
    settings: Settings | None = None,
    progress: Progress = quietly,
    early: bool = False,
) -> Result:
    """With `early`, a slow fit may give its first components only; `completed` adds the rest."""
    asked = settings or Settings()
    used, preset, notes = settled(dataset, asked)
    try:
        result = _fit_usable(dataset, used, progress, early)
    except MemoryError:
        if not dataset.image_shape:
            raise
        smaller = tuple(max(side // 4, 1) for side in dataset.image_shape[:2])
        raise DataError(
            "There is not enough memory for images this large. Have them resized on import, as "
            f"with --resize {smaller[0]}x{smaller[1]}.",
            Remedy("Resize them", {"resize": smaller}),
        ) from None
    except Unsuited as error:
        steps = tuple(error.instead if step == error.step else step for step in used.steps)
        changes = {"prepare": "none", "steps": steps}
        raise DataError(str(error), Remedy(error.title, refit=changes)) from None
    except DataError:
        if asked.preset != "auto" or preset == "none":
            raise
        # A guess must never be the reason that a file does not open.
        return _without_preset(dataset, asked, preset, progress)
    result = replace(result, settings=asked, preset=preset)
    return replace(
        result,
        fit_notes=(*notes, *result.fit_notes, *_lost_variables(result), *_model_notes(result)),
    )


def completed(result: Result, progress: Progress = quietly) -> Result:
    """An early result with all its components."""
    used, prepared = result.used, result.prepared
    scaling = _scaling(result.dataset, used, result.preparation, prepared, progress)
    model = decompose(prepared, scaling, used.max_components, progress)
    outdated, whole = _model_notes(result), replace(result, model=model, remember=Memo())
    notes = (note for note in result.fit_notes if note not in outdated)
    return replace(whole, fit_notes=(*notes, *_model_notes(whole)))


def _scaling(
    dataset: Dataset,
    settings: Settings,
    preparation: Preparation,
    prepared: Matrix,
    progress: Progress,
) -> Scaling:
    added = int((preparation.variables.columns >= dataset.values.shape[1]).sum())
    areas = areas_of(dataset, preparation.variables.columns)
    return learn_scaling(settings.scale, prepared, progress, added, areas)


def _without_preset(dataset: Dataset, asked: Settings, preset: str, progress: Progress) -> Result:
    result = analyse(dataset, replace(asked, prepare="none"), progress)
    title = PRESETS[preset].title
    note = Note(
        f"These data look like “{title}”, but cannot be prepared so. Use them as they are?",
        "question",
        (
            Remedy("Yes", refit=only_preset("none")),
            Remedy("Show why not", refit=only_preset(preset)),
        ),
    )
    return replace(result, settings=asked, fit_notes=(note, *result.fit_notes))


def _fit_usable(dataset: Dataset, settings: Settings, progress: Progress, early: bool) -> Result:
    n, p = dataset.values.shape
    rows, columns = _all_but(n, settings.excluded_samples), _all_but(p, settings.excluded_variables)
    if not steps_for(dataset, settings) and settings.missing != "low":
        try:
            return _fit(dataset, settings, Usable(rows, columns), progress, early)
        except NotFinite:
            pass  # most data have no gaps, so they are only looked for now
    usable = usable_part(dataset, rows, columns, settings.missing, progress)
    try:
        return _fit(dataset, settings, usable, progress, early)
    except NotFinite:
        raise DataError("Some values are too large to square. Change their units.") from None


def _all_but(count: int, excluded: tuple[int, ...]) -> np.ndarray:
    """Added variables are numbered beyond `count`, and left out by the step that adds them."""
    every = np.arange(count)
    return np.delete(every, [index for index in excluded if index < count]) if excluded else every


def _fit(
    dataset: Dataset, settings: Settings, usable: Usable, progress: Progress, early: bool
) -> Result:
    rows, columns = usable.rows, usable.columns
    if dataset.axis is not None and len(dataset.values) == 1:
        raise DataError(
            "One spectrum is one sample. Open the folder that holds them all, or add it to a "
            "model as a new sample."
        )
    if len(rows) < 2 or not len(columns):
        raise DataError(
            "PCA needs at least 2 samples and 1 variable, but only "
            f"{counted(len(rows), 'sample')} and {counted(len(columns), 'variable')} can be used."
            + "".join(f" {note.text}" for note in usable.notes)
        )
    preparation, prepared = learn_preparation(dataset, settings, usable, progress)
    scaling = _scaling(dataset, settings, preparation, prepared, progress)
    model = decompose(prepared, scaling, settings.max_components, progress, early)
    result = Result(
        dataset, settings, settings, rows, preparation, prepared, model,
        missing=usable.missing, filled=usable.to_fill, censored=usable.censored,
    )  # fmt: skip
    notes = (
        *_exclusion_notes(result),
        *usable.notes,
        *(Note(text, method=text) for text in preparation_steps(result)),
        Note(text := SCALE_NOTES[scaling.name].format(full=scaling.fixed[0]), method=text),
    )
    return replace(result, fit_notes=notes)


def _exclusion_notes(result: Result) -> list[Note]:
    dataset, settings = result.dataset, result.settings

    def variables(most: int) -> str:
        chosen = [i for i in settings.excluded_variables if i < len(result.variable_names)]
        if dataset.axis is None:
            return named(result.variable_names, chosen, most)
        return stretches_in_words(dataset, chosen, most)

    def samples(most: int) -> str:
        return named(dataset.sample_names, settings.excluded_samples, most)

    def note(noun: str, setting: str, in_words: Callable[[int], str]) -> Note:
        count, back = len(getattr(settings, setting)), (Remedy("Put back", refit={setting: ()}),)
        if noun == "sample" and dataset.map_shape:  # their numbers would say nothing
            method = f"We excluded {counted(count, noun)}, which are pixels of the map."
            return Note(f"{counted(count, 'pixel')} excluded.", remedies=back, method=method)
        return Note(
            f"{counted(count, noun)} excluded: {in_words(8)}.",
            remedies=back,
            method=f"We excluded {counted(count, noun)} ({in_words(MOST_IN_METHODS)}).",
        )

    kinds = (("sample", "excluded_samples", samples), ("variable", "excluded_variables", variables))
    return [note(*kind) for kind in kinds if getattr(settings, kind[1])]


def preparation_steps(result: Result) -> list[str]:
    """A sentence for each thing that was done to the values before centring."""
    filling, learned = result.preparation.filling, result.preparation.learned
    said = filling.describe(result.filled, result.censored) if filling else []
    return said + [each.sentence() for each in learned]


def _lost_variables(result: Result) -> list[Note]:
    """The few columns without gaps are seldom the ones that the data were collected for."""
    settings, inputs = result.settings, result.preparation.inputs
    offered = len(_all_but(len(result.dataset.variable_names), settings.excluded_variables))
    if settings.missing != "auto" or result.used.missing == "low" or 2 * len(inputs) >= offered:
        return []
    text = (
        f"Most variables are more than half missing, which leaves {len(inputs):,} of {offered:,}: "
        f"{named(result.variable_names, inputs, 5)}. Go on with those alone?"
    )
    answers = {
        "pca": "Yes",
        "all": "Keep all and estimate the gaps",
        "low": "Gaps mean not detected",
    }
    return [
        Note(
            text,
            "question",
            tuple(Remedy(title, refit={"missing": way}) for way, title in answers.items()),
        )
    ]


def _model_notes(result: Result) -> list[Note]:
    dataset, columns, model, scale = result.dataset, result.columns, result.model, result.scale
    notes = []
    if len(constant := columns[model.weights == 0]):
        names = "" if dataset.image_shape else f": {named(result.variable_names, constant)}"
        notes.append(
            Note(f"{counted(len(constant), 'constant variable')} with zero loadings{names}.")
        )
    if model.early:
        first = counted(len(model.eigenvalues), "component")
        notes.append(Note(f"The first {first} are ready. The rest are being computed.", "warning"))
    elif not model.complete:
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
        name = result.variable_names[columns[shares.argmax()]]
        notes.append(
            Note(
                f"{name} alone makes up {shares.max():.1%} of PC1, as it has the largest numbers.",
                "warning",
                (
                    Remedy(
                        "Standardise",
                        refit={"scale": "standard", "prepare": result.settings.preset},
                    ),
                ),
            )
        )
    return notes
