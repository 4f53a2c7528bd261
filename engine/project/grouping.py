"""Groups and subsets that the user makes: from the selection, or from the samples' names."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from ..base.errors import DataError
from ..data.dataset import Annotation, Dataset, find_name
from ..readers.name_parts import PART
from .project import Project

OTHERS = "other"


def name_parts(name: str) -> list[str]:
    return PART.findall(name)


def from_names(name: str, names: Sequence[str], parts: Sequence[int]) -> Annotation:
    """`parts` count from 0."""
    texts = [" ".join(own[i] for i in parts if i < len(own)) for own in map(name_parts, names)]
    return Annotation.from_text(name, texts)


def from_selection(project: Project, name: str, value: str, chosen: np.ndarray) -> Annotation:
    """One that was made earlier keeps its other groups, so that they can be built one by one."""
    texts = np.full(len(chosen), OTHERS, object)
    if name in project.made and (earlier := project.dataset.annotation(name)):
        texts[:] = earlier.spelled(np.arange(len(chosen)))
    texts[chosen] = value
    return Annotation.from_text(name, texts.tolist())


def is_taken(project: Project, name: str) -> bool:
    """By a column of the file, which a made annotation must never replace."""
    dataset = project.dataset
    own = [a.name for a in dataset.annotations if a.name not in project.made]
    return find_name(name, [*own, *dataset.variable_names]) is not None


def with_annotation(project: Project, made: Annotation) -> Project:
    if is_taken(project, made.name):
        raise DataError(f"The data have a column '{made.name}' already. Choose another name.")
    dataset = project.dataset
    others = tuple(a for a in dataset.annotations if a.name != made.name)
    return replace(
        project,
        dataset=replace(dataset, annotations=(*others, made), label=dataset.label or made.name),
        view=replace(project.view, colour_by=made.name, hidden_groups=()),
        made=tuple(sorted({*project.made, made.name})),
    )


def with_supplementary(project: Project, chosen: np.ndarray) -> Project:
    rows = set(np.flatnonzero(chosen).tolist())
    excluded = tuple(sorted({*project.settings.excluded_samples, *rows}))
    return replace(
        project,
        settings=replace(project.settings, excluded_samples=excluded),
        supplementary=tuple(sorted({*project.supplementary, *rows})),
    )


def carried_over(before: Project, after: Project) -> Project:
    """What the user made follows the samples, by name, into the file as it was read again."""
    if not before.made and not before.supplementary:
        return after
    old, new = before.dataset, after.dataset
    sources = _sources(old, new)
    made = [
        Annotation(a.name, np.where(sources < 0, -1, a.values[sources]), a.levels)
        for a in old.annotations
        if a.name in before.made and not new.annotation(a.name)
    ]
    label = new.label or next((a.name for a in made if a.name == old.label), None)
    return replace(
        after,
        dataset=replace(new, annotations=(*new.annotations, *made), label=label),
        made=tuple(a.name for a in made),
        supplementary=tuple(np.flatnonzero(np.isin(sources, before.supplementary)).tolist()),
    )


def _sources(old: Dataset, new: Dataset) -> np.ndarray:
    """For each new row, the old one of its name, or -1."""
    if list(old.sample_names) == list(new.sample_names):
        return np.arange(len(new.sample_names))
    rows = {name: row for row, name in enumerate(old.sample_names)}
    return np.array([rows.get(name, -1) for name in new.sample_names])
