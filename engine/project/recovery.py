"""A copy of unsaved work, in a folder of its own.

It is an ordinary project, written again only when the data change, and a small file with the
choices made since. So keeping it up to date costs next to nothing, however large the data.
"""

import json
import secrets
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from ..base.errors import Progress
from ..base.writing import replacing
from ..prepare.settings import Settings
from ..readers.failures import decoding
from .file import SUFFIX, open_project, save_project
from .project import Analysis, Project
from .stored_values import entries_of, value_from
from .view import View

CHOICES = "choices.json"
LARGEST_COPIED = 200e6  # bytes of values; a larger source is referred to


class Base(NamedTuple):
    """The project file of a copy, and the data in it."""

    name: str
    data: Project


def write_copy(analysis: Analysis, folder: Path, base: Base | None, progress: Progress) -> Base:
    """`base` is what the last call returned. The earlier copy stays until the new one is whole."""
    project, dataset = analysis.project, analysis.dataset
    data = Project(dataset, new=project.new, test=project.test)
    if not base or base.data != data or not (folder / base.name).exists():
        base = Base(f"{secrets.token_hex(4)}{SUFFIX}", data)
        save_project(analysis, folder / base.name, progress, LARGEST_COPIED)
    choices = {
        "name": dataset.name,
        "base": base.name,
        # In full, as a project cannot refer to another drive.
        "source": dataset.source and str(dataset.source),
        "sample_sheet": dataset.options.sample_sheet,
        "settings": project.settings,
        "pinned": project.pinned,
        "supplementary": project.supplementary,
        "made": project.made,
        "view": project.view,
    }
    with replacing(folder / CHOICES) as draft:
        draft.write_text(json.dumps(choices, default=_entry), encoding="utf-8")
    for earlier in set(folder.glob(f"*{SUFFIX}")) - {folder / base.name}:
        earlier.unlink()
    return base


def _entry(value: Any) -> Any:
    return value.item() if hasattr(value, "dtype") else entries_of(value)


def _choices(folder: Path) -> dict[str, Any]:
    return json.loads((folder / CHOICES).read_text(encoding="utf-8"))


def about_copy(folder: Path) -> tuple[str, float] | None:
    """The data's name and the time of the last change, if the folder holds a whole copy."""
    try:
        return _choices(folder)["name"], (folder / CHOICES).stat().st_mtime
    except (OSError, ValueError, KeyError):
        return None


def open_copy(folder: Path, progress: Progress, source: Path | None = None) -> Analysis:
    """`source` says where the data file is now, if it has moved."""
    with decoding():
        choices = _choices(folder)
        settings, view = (
            value_from(Settings, choices["settings"]),
            value_from(View, choices["view"]),
        )
        pinned = choices["pinned"] and value_from(Settings, choices["pinned"])
    source = source or (choices["source"] and Path(choices["source"]))
    base = open_project(folder / choices["base"], progress, source)
    options = replace(base.dataset.options, sample_sheet=choices["sample_sheet"])
    dataset = replace(base.dataset, options=options)
    project = replace(
        base.project,
        dataset=dataset,
        settings=settings,
        view=view,
        pinned=pinned,
        supplementary=tuple(choices["supplementary"]),
        made=tuple(choices["made"]),
    )
    return Analysis.of(project, progress, base.result)
