"""`screeline run`: read, fit and write, with the same functions that the window calls."""

import json
import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from .base.errors import DataError, quietly
from .base.phrases import counted, listed
from .base.writing import Exists, check_targets, staging
from .data.dataset import Dataset, find_name
from .data.options import ReadOptions
from .fit.solvers import ITERATION_PAYS
from .measures.group_test import grouping
from .output.arrays import write_arrays, write_images
from .output.cubes import CUBES
from .output.export import write_tables
from .output.summary import summary
from .output.tables import NOTES, TABLES
from .prepare.settings import Settings, only_preset, spelled_out
from .prepare.shorthand import DETAILS, SHORTHANDS
from .project.editing import with_companion
from .project.file import is_project, open_project, read_recipe, save_project
from .project.project import Analysis, Project
from .project.requests import requesting
from .project.view import View
from .readers import read

# Writes figures and the report into a folder, and returns warnings. Drawing needs Qt, so the
# caller supplies it.
Draw = Callable[[Analysis, Path], list[str]]


@dataclass(frozen=True)
class Request:
    input: Path
    out: Path
    overwrite: bool = False
    recipe: Path | None = None
    source: Path | None = None  # where a project's large data file is now
    reading: Mapping[str, Any] = field(default_factory=dict)  # changes to the ReadOptions
    fitting: Mapping[str, Any] = field(default_factory=dict)  # changes to the Settings
    exclude: tuple[str, ...] = ()
    components: int | None = None
    variance: float | None = None
    rotate: str | None = None
    group_test: str | None = None  # an annotation
    replicates: str | None = None  # an annotation
    bootstrap: bool = False
    further_tables: tuple[str, ...] = ()
    tables: str = "csv"
    npz: bool = False
    images: bool = False
    score_maps: str | None = None  # a format
    denoised: str | None = None
    test: Path | None = None
    project_new: Path | None = None
    save: Path | None = None


def run(request: Request, draw: Draw | None = None) -> str:
    """Returns a short account for the terminal."""
    try:
        check_targets([request.out / "summary.json"], [request.input], request.overwrite)
        analysis = _analysed(request)
        warnings = _write(analysis, request, draw)
    except Exists as error:
        raise DataError(f"{error} Add --overwrite to replace what is there.") from error
    result, k = analysis.result, analysis.k
    headline = (
        f"{counted(len(result.rows), 'sample')} × {counted(len(result.columns), 'variable')}; "
        f"{counted(k, 'component')} kept, with {result.cumulative[k - 1]:.1%} of the variance."
    )
    questions = [question.text for question in analysis.questions]
    said = [text for text in analysis.notes if text not in questions] + warnings
    return "\n".join(
        [headline, *(f"  {text}" for text in said), *(f"Doubt: {q}" for q in questions)]
    )


def _analysed(request: Request) -> Analysis:
    saved = None
    if not is_project(request.input):
        project = _read(request)
    elif request.recipe or request.reading:
        raise DataError(
            "A project has its data already, so a recipe or import options do not apply."
        )
    else:
        saved = open_project(request.input, source=request.source)
        project = saved.project
    project = _as_asked(project, request, saved.result.preset if saved else None)
    analysis = Analysis.of(project, result=saved.result if saved else None)
    as_saved = saved and (project.settings, project.view) == (saved.project.settings, saved.view)
    if not as_saved and not request.fitting.get("max_components"):
        analysis = _with_enough_components(analysis)
    if (request.components or 0) > min(analysis.result.prepared.shape):
        raise DataError(
            f"--components {request.components} is too many: these data have "
            f"{analysis.result.count}."
        )
    return analysis


def _read(request: Request) -> Project:
    recipe = read_recipe(request.recipe) if request.recipe else None
    options, settings, view, excluded = recipe or (ReadOptions(), Settings(), View(), [])
    dataset = read(request.input, replace(options, **request.reading))
    return Project(dataset, _excluding(settings, dataset, excluded), view)


def _as_asked(project: Project, request: Request, preset: str | None) -> Project:
    """`preset` is the one that a saved project was fitted with."""
    settings, view = _changed(project.settings, request.fitting, preset), project.view
    settings = _excluding(settings, project.dataset, request.exclude)
    if request.components or request.variance:
        view = replace(view, k=request.components, share=request.variance or view.share)
    if request.rotate:
        view = requesting(view, rotate=True, method=request.rotate)
    if request.bootstrap:
        view = requesting(view, intervals=True)
    for choice, name in (("groups", request.group_test), ("replicates", request.replicates)):
        if name:
            view = requesting(view, **{choice: grouping(project.dataset, name).name})
    project = replace(
        project,
        settings=settings,
        view=view if settings == project.settings else replace(view, flipped=()),
    )
    for part, path in (("new", request.project_new), ("test", request.test)):
        project = with_companion(project, part, path, quietly) if path else project
    return project


def _changed(settings: Settings, changes: Mapping[str, Any], preset: str | None) -> Settings:
    """Who chooses a scale or a step gets no automatic preset, but a project keeps its own."""
    if "prepare" in changes:
        settings = replace(settings, **only_preset(changes["prepare"], settings.steps))
    elif changes.keys() & {"scale", "steps", *SHORTHANDS}:
        settings = replace(settings, prepare=preset or settings.prepare or "none")
    short = {name: changes[name] for name in SHORTHANDS | DETAILS if name in changes}
    if short and settings.preset not in ("auto", "none"):
        settings = spelled_out(settings)  # so that they can change the preset's own steps
    settings = replace(
        settings, **{k: v for k, v in changes.items() if k not in ("steps", "prepare")}
    )
    return replace(settings, steps=settings.steps + changes.get("steps", ()))


def _with_enough_components(analysis: Analysis) -> Analysis:
    """Very large data give only their first components, which may be fewer than are to be kept."""
    result, view, project = analysis.result, analysis.view, analysis.project
    lacking = (analysis.share or 0) - result.cumulative[-1]
    needed = view.k or result.count + 2 * math.ceil(max(lacking, 0) / result.ratios[-1])
    if result.model.complete or needed <= result.count:
        return analysis
    # Past the reach of the iterative solver, all of them cost no more than some.
    side = min(result.prepared.shape)
    most = max(needed, 2 * result.count)
    settings = replace(
        project.settings, max_components=most if ITERATION_PAYS * most < side else side
    )
    more = Analysis.of(replace(project, settings=settings))
    return _with_enough_components(more) if more.result.count > result.count else more


def _excluding(settings: Settings, dataset: Dataset, names: Sequence[str]) -> Settings:
    variables, samples = set(settings.excluded_variables), set(settings.excluded_samples)
    for name in names:
        if (index := find_name(name, dataset.variable_names)) is not None:
            variables.add(index)
        elif find_name(name, [annotation.name for annotation in dataset.annotations]) is not None:
            continue  # it is out of the fit already
        elif (index := find_name(name, dataset.sample_names)) is not None:
            samples |= {
                i
                for i, other in enumerate(dataset.sample_names)
                if other == dataset.sample_names[index]
            }
        elif not _set_aside(dataset, name):
            known = listed(dataset.variable_names[:9], total=len(dataset.variable_names))
            raise DataError(
                f"There is no variable or sample '{name}' to exclude. The variables are {known}."
            )
    return replace(
        settings,
        excluded_variables=tuple(sorted(variables)),
        excluded_samples=tuple(sorted(samples)),
    )


def _set_aside(dataset: Dataset, name: str) -> bool:
    """Whether the reader left this column out by itself."""
    remedies = (remedy for note in dataset.notes for remedy in note.remedies)
    return any(name == column for r in remedies for column, _ in r.reread.get("roles", ()))


def _table_names(analysis: Analysis, request: Request) -> list[str]:
    asked = {*request.further_tables, *(["accuracy"] if request.test else [])}
    if request.tables == "xlsx":
        asked.add(NOTES.name)
    return [
        name
        for name, kind in TABLES.items()
        if name in asked
        or ((kind.standard or kind.written_with in asked) and kind.applies(analysis))
    ]


def _earlier_results(request: Request) -> list[str]:
    """The files of the run that --overwrite replaces, which must not stay beside the new ones."""
    try:
        earlier = json.loads((request.out / "summary.json").read_bytes())
        return [name for name in earlier["files"] if isinstance(name, str)]
    except (OSError, ValueError, LookupError, TypeError):
        return []


def _left_over(request: Request, written: list[str]) -> list[str]:
    """Results that no summary accounts for are not ours to remove, but may mislead."""
    known = {
        *(f"{name}.csv" for name in TABLES),
        "results.xlsx",
        "results.npz",
        "report.html",
        "report.pdf",
    }
    others = known - {*written, *_earlier_results(request)}
    if found := sorted(name for name in others if (request.out / name).exists()):
        return [f"Not from this run, but also in {request.out.name}: {listed(found)}."]
    return []


def _write(analysis: Analysis, request: Request, draw: Draw | None) -> list[str]:
    if request.images and not analysis.dataset.image_shape:
        raise DataError("--images needs samples that are images.")
    inputs = [*analysis.project.inputs, *filter(None, (request.input, request.recipe))]
    if request.save:
        check_targets([request.save], inputs, request.overwrite)
    with staging(
        request.out, inputs, request.overwrite, outdated=_earlier_results(request)
    ) as stage:
        target = stage / "results.xlsx" if request.tables == "xlsx" else stage
        names = _table_names(analysis, request)
        warnings = write_tables(analysis, names, request.tables, target, quietly)
        if (analysis.view.k or 0) > analysis.k:
            warnings.append(
                f"Only {counted(analysis.k, 'component')} could be kept; there are no more."
            )
        if request.npz:
            warnings += write_arrays(analysis, stage / "results.npz", quietly)
        if request.images:
            write_images(analysis, stage, analysis.result.rows[:10], quietly)
        for name, form in (("score_maps", request.score_maps), ("denoised", request.denoised)):
            if form:
                CUBES[name].write(analysis, stage, form, quietly)
        if draw:
            warnings += draw(analysis, stage)
        files = sorted(path.name for path in stage.iterdir())
        warnings += _left_over(request, files)
        text = json.dumps(summary(analysis, warnings) | {"files": files}, indent=2)
        (stage / "summary.json").write_text(text, encoding="utf-8")
        if request.save:
            outputs = [request.out / path.name for path in stage.iterdir()]
            check_targets(outputs, inputs, request.overwrite)
            if str(request.save.resolve()).casefold() in (
                str(o.resolve()).casefold() for o in outputs
            ):
                raise DataError(
                    f"{request.save.name} is one of the results. Give --save another name."
                )
            warnings += filter(None, [save_project(analysis, request.save)])
    return warnings
