"""`screeline run`: read, fit and write, with the same functions that the window calls."""

import json
import math
from argparse import Namespace
from collections.abc import Callable
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

from .base.errors import DataError, quietly
from .base.phrases import counted, listed
from .base.writing import Exists, check_targets, staging
from .data.dataset import Dataset, find_name
from .data.options import ReadOptions
from .fit.solvers import ITERATION_PAYS
from .output.arrays import write_arrays, write_images
from .output.export import write_tables
from .prepare.settings import Settings
from .project.editing import with_companion
from .project.file import SUFFIX, open_project, read_recipe, save_project
from .project.project import Analysis, Project
from .project.view import View
from .readers import read
from .version import __version__

# Writes figures and the report into a folder. Drawing needs Qt, so the caller supplies it.
Draw = Callable[[Analysis, Path], None]
OPTIONAL_TABLES = (
    "outliers",
    "accuracy",
    "completed",
    "rebuilt",
    "whitened_scores",
    "means_and_scales",
    "variables",
    "rules_of_thumb",
    "associations",
)


def run(request: Namespace, draw: Draw | None = None) -> str:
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
    return "\n".join([headline, *(f"  {text}" for text in analysis.notes + warnings)])


def _given(request: Namespace, kind: Any) -> dict[str, Any]:
    """The options on the command line that are fields of this value."""
    asked = {field.name: getattr(request, field.name, None) for field in fields(kind)}
    return {
        name: tuple(v) if isinstance(v, list) else v for name, v in asked.items() if v is not None
    }


def _analysed(request: Namespace) -> Analysis:
    saved = None
    if request.input.suffix.lower() != SUFFIX:
        project = _read(request)
    elif request.recipe or _given(request, ReadOptions):
        raise DataError(
            "A project has its data already, so a recipe or import options do not apply."
        )
    else:
        saved = open_project(request.input, source=request.source)
        project = saved.project
    project = _as_asked(project, request)
    analysis = Analysis.of(project, result=saved.result if saved else None)
    as_saved = saved and (project.settings, project.view) == (saved.project.settings, saved.view)
    if not as_saved and not request.max_components:
        analysis = _with_enough_components(analysis)
    if (request.components or 0) > min(analysis.result.prepared.shape):
        raise DataError(
            f"--components {request.components} is too many: these data have "
            f"{analysis.result.count}."
        )
    return analysis


def _read(request: Namespace) -> Project:
    recipe = read_recipe(request.recipe) if request.recipe else None
    options, settings, view, excluded = recipe or (ReadOptions(), Settings(), View(), [])
    dataset = read(request.input, replace(options, **_given(request, ReadOptions)))
    return Project(dataset, _excluding(settings, dataset, excluded), view)


def _as_asked(project: Project, request: Namespace) -> Project:
    settings, view = replace(project.settings, **_given(request, Settings)), project.view
    settings = _excluding(settings, project.dataset, request.exclude)
    if request.components or request.variance:
        view = replace(view, k=request.components, share=request.variance or view.share)
    project = replace(
        project,
        settings=settings,
        view=view if settings == project.settings else replace(view, flipped=()),
    )
    for part, path in (("new", request.project_new), ("test", request.test)):
        project = with_companion(project, part, path, quietly) if path else project
    return project


def _with_enough_components(analysis: Analysis) -> Analysis:
    """Very large data give only their first components, which may be fewer than are to be kept."""
    result, view, project = analysis.result, analysis.view, analysis.project
    lacking = view.share - result.cumulative[-1]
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


def _excluding(settings: Settings, dataset: Dataset, names: list[str]) -> Settings:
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


def _write(analysis: Analysis, request: Namespace, draw: Draw | None) -> list[str]:
    names = ["variance", "scores", "loadings"]
    names += [
        name
        for name in OPTIONAL_TABLES
        if getattr(request, name) or (name == "accuracy" and request.test)
    ]
    if analysis.new:
        names += ["new_scores"] + ["new_outliers"] * request.outliers
    if request.images and not analysis.dataset.image_shape:
        raise DataError("--images needs samples that are images.")
    inputs = analysis.project.inputs + [path for path in (request.input, request.recipe) if path]
    if request.save:
        check_targets([request.save], inputs, request.overwrite)
    with staging(request.out, inputs, request.overwrite) as stage:
        workbook = request.tables == "xlsx"
        warnings = write_tables(
            analysis,
            names + ["notes"] * workbook,
            request.tables,
            stage / "results.xlsx" if workbook else stage,
            quietly,
        )
        if (analysis.view.k or 0) > analysis.k:
            warnings.append(
                f"Only {counted(analysis.k, 'component')} could be kept; there are no more."
            )
        text = json.dumps(summary(analysis, warnings), indent=2)
        (stage / "summary.json").write_text(text, encoding="utf-8")
        if request.npz:
            write_arrays(analysis, stage / "results.npz", quietly)
        if request.images:
            write_images(analysis, stage, analysis.result.rows[:10], quietly)
        if draw:
            draw(analysis, stage)
        if request.save:
            check_targets(
                [request.out / path.name for path in stage.iterdir()], inputs, request.overwrite
            )
            warnings += filter(None, [save_project(analysis, request.save)])
    return warnings


def summary(analysis: Analysis, warnings: list[str]) -> dict[str, Any]:
    result, dataset = analysis.result, analysis.dataset
    return {
        "samples": len(result.rows),
        "variables": len(result.columns),
        "image_shape": dataset.image_shape,
        "label": dataset.label,
        "missing": result.missing,
        "scale": result.scale,
        "total_variance": result.total_variance,
        "eigenvalues": result.eigenvalues.tolist(),
        "ratios": result.ratios.tolist(),
        "components": analysis.k,
        "notes": analysis.notes + warnings,
        "doubts": [note.text for note in analysis.questions],
        "version": __version__,
    }
