"""Changes to a project that take more than setting a field."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from ..base.errors import Progress
from ..data.dataset import picked
from ..data.options import ReadOptions
from ..fit.analysis import analyse, completed
from ..fit.new_samples import matching_flips
from ..readers import read_like
from ..readers.again import read_unchanged
from .grouping import carried_over
from .project import Analysis, Project


def fitted(
    project: Project, progress: Progress, before: Analysis | None = None, early: bool = False
) -> Analysis:
    """Ready to be drawn, and with its axes pointing the way that they did `before`.

    With `early`, a slow fit may have only its first components; `finished` adds the rest.
    """
    result = before.result if before else None
    if not result or not project.is_fitted_by(result):
        early = early and max(project.view.axes) < 2  # only those two are sure to be among them
        result = analyse(project.dataset, project.settings, progress, early)
    analysis = Analysis.of(project, progress, result)
    if before and analysis.result.model is not before.result.model:
        flipped = matching_flips(before.result, analysis.result, max(*analysis.axes, 2) + 1)
        analysis = analysis.viewed(replace(project.view, flipped=flipped))
    return ready(analysis, progress)


def finished(analysis: Analysis, progress: Progress) -> Analysis:
    """With all its components. Those that it had stay as they were, and so does the view."""
    first = analysis.result.with_flips(())
    if not first.model.early:
        return analysis
    whole = first.remember(("completed",), lambda: completed(first, progress), progress)
    return ready(Analysis.of(analysis.project, progress, whole), progress)


def ready(analysis: Analysis, progress: Progress) -> Analysis:
    """What the window asks for at once is worked out here, and remembered."""
    analysis.result.score(0, progress)
    _ = analysis.k, analysis.advice
    return analysis


def with_options(options: ReadOptions, changes: dict[str, Any]) -> ReadOptions:
    """As `replace`, except that roles and rules are added to those already chosen."""
    added = {
        name: getattr(options, name) + tuple(changes.get(name, ())) for name in ("roles", "rules")
    }
    return replace(options, **changes | added)


def read_again(project: Project, options: ReadOptions, progress: Progress) -> Project:
    """With other import options. What was excluded stays excluded, as far as it is still there."""
    old, settings = project.dataset, project.settings
    new = read_unchanged(old, options, progress)

    def carried(before: Any, after: Any, indices: tuple[int, ...]) -> tuple[int, ...]:
        if not indices or before == after:
            return indices
        names = set(picked(before, [index for index in indices if index < len(before)]))
        return tuple(index for index, name in enumerate(after) if name in names)

    settings = replace(
        settings,
        excluded_samples=carried(old.sample_names, new.sample_names, settings.excluded_samples),
        excluded_variables=carried(
            old.variable_names, new.variable_names, settings.excluded_variables
        ),
    )
    return carried_over(
        project, replace(project, dataset=replace(new, name=old.name), settings=settings)
    )


def with_class(project: Project, name: str | None) -> Project:
    view = replace(project.view, colour_by=None, hidden_groups=())
    return replace(project, dataset=replace(project.dataset, label=name), view=view)


def with_companion(project: Project, part: str, path: Path | None, progress: Progress) -> Project:
    """`part` is "new" for further samples, or "test" for a test set. No path removes it."""
    dataset = read_like(path, project.dataset, progress) if path else None
    return replace(project, new=dataset) if part == "new" else replace(project, test=dataset)


def with_sample_sheet(project: Project, path: Path) -> Project:
    from ..readers.sample_sheet import join_sample_sheet

    return replace(project, dataset=join_sample_sheet(project.dataset, path))


def exclusions(excluded: tuple[int, ...], chosen: np.ndarray, how: str) -> tuple[int, ...]:
    """After the chosen ones are treated to "exclude", "keep only" or "put back"."""
    out = np.zeros(len(chosen), bool)
    out[[index for index in excluded if index < len(out)]] = True
    out = {"exclude": out | chosen, "keep only": ~chosen, "put back": out & ~chosen}[how]
    return tuple(np.flatnonzero(out).tolist())


def selected(mask: np.ndarray, ids: np.ndarray, mode: str) -> np.ndarray:
    """After the ids "replace", "add" to or "subtract" from the selection."""
    mask = np.zeros_like(mask) if mode == "replace" else mask.copy()
    mask[ids] = mode != "subtract"
    return mask
