"""The .screeline file: a zip of JSON and .npy. docs/project-format.md describes it."""

import json
import zipfile
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import format as npy

from ..base import memory
from ..base.blocks import spans
from ..base.errors import DataError, Progress, quietly
from ..base.phrases import size_in_words
from ..base.writing import replacing
from ..data.options import ReadOptions
from ..fit.result import Result
from ..prepare.preparation import Preparation
from ..prepare.settings import Settings
from ..readers.failures import decoding, naming
from ..readers.formats.numpy_files import load_member
from ..version import __version__
from .migrations import FORMAT, migrated
from .project import Analysis, Project
from .stored_dataset import SourceNeeded as SourceNeeded
from .stored_dataset import dataset_from, entry_for, names_from
from .stored_values import entries_of, value_from
from .view import View

SUFFIX = ".screeline"
LARGEST_EMBEDDED = 1e9  # bytes of values
STORED_OF_A_FIT = (
    "used",
    "preset",
    "rows",
    "preparation",
    "model",
    "missing",
    "filled",
    "censored",
    "fit_notes",
)


def save_project(
    analysis: Analysis,
    path: Path,
    progress: Progress = quietly,
    largest_embedded: float | None = None,
) -> str:
    """Returns what the user should know about the saved file, if anything."""
    with (
        replacing(path, analysis.project.inputs) as draft,
        zipfile.ZipFile(draft, "w") as archive,
    ):
        writer, folder = _Writer(archive, progress), path.absolute().parent
        project, result = analysis.project, analysis.result
        document: dict[str, Any] = {
            "format": FORMAT,
            "written_by": f"Screeline {__version__}",
            "data": entry_for(
                project.dataset, folder, progress, largest_embedded or LARGEST_EMBEDDED
            ),
            "new": entry_for(project.new, folder, progress),
            "test": entry_for(project.test, folder, progress),
            "settings": project.settings,
            "pinned": project.pinned,
            "supplementary": project.supplementary,
            "made": project.made,
            "view": project.view,
            "fit": {name: getattr(result, name) for name in STORED_OF_A_FIT},
        }
        text = json.dumps(document, default=writer.entry, indent=1)
        archive.writestr("project.json", text, zipfile.ZIP_DEFLATED)
    if document["data"]["values"] is not None:
        return ""
    return (
        f"The data are larger than {size_in_words(LARGEST_EMBEDDED)}, so the project refers to "
        f"{project.dataset.name} and does not contain it. Keep the two together."
    )


class _Writer:
    def __init__(self, archive: zipfile.ZipFile, progress: Progress) -> None:
        self.archive, self.progress = archive, progress

    def entry(self, value: Any) -> Any:
        """What stands in the JSON for a value that is not plain."""
        if isinstance(value, np.ndarray):
            return self.array(value)
        return value.item() if isinstance(value, np.generic) else entries_of(value)

    def array(self, array: np.ndarray) -> Any:
        name = f"arrays/{len(self.archive.filelist)}.npy"
        header = {"descr": array.dtype.str, "fortran_order": False, "shape": array.shape}
        with self.archive.open(name, "w", force_zip64=True) as member:
            npy.write_array_header_1_0(member, header)
            for rows in spans(len(array), array.size // max(len(array), 1)):
                self.progress("Saving", rows.start / len(array))
                member.write(array[rows].tobytes())
        return {"npy": name}


def is_project(path: Path) -> bool:
    """By its name or, as that may have been changed, by its contents."""
    if path.suffix.lower() == SUFFIX:
        return True
    try:
        with zipfile.ZipFile(path) as archive:
            return {"project.json", "arrays/0.npy"} <= set(archive.namelist())
    except (OSError, zipfile.BadZipFile):
        return False


def open_project(path: Path, progress: Progress = quietly, source: Path | None = None) -> Analysis:
    """`source` says where the data file is now, for a project that only refers to it."""
    folder = path.absolute().parent
    with naming(path):
        with decoding():
            document = _document(path, progress)
            entries = [document[key] for key in ("data", "new", "test")]
            settings, view = (
                value_from(Settings, document["settings"]),
                value_from(View, document["view"]),
            )
            pinned = value_from(Settings, document["pinned"]) if document["pinned"] else None
            guests = tuple(map(int, document.get("supplementary", ())))
            made = tuple(map(str, document.get("made", ())))
        dataset = dataset_from(entries[0], folder, progress, source)
        new, test = (
            dataset_from(entry, folder, progress) if entry else None for entry in entries[1:]
        )
        project = Project(dataset, settings, view, new, test, pinned, guests, made)
        with decoding():
            analysis = Analysis.of(project, progress, _result(document["fit"], project, progress))
            analysis.result.reconstruct(analysis.k, [0])  # parts that do not fit fail here
        return analysis


def read_recipe(path: Path) -> tuple[ReadOptions, Settings, View, list[str]]:
    """What can be applied to other data, with the excluded variables by name."""
    with naming(path), decoding():
        document = _document(path, None)
        settings, data = value_from(Settings, document["settings"]), document["data"]
        settings = replace(settings, prepare=document["fit"]["preset"])  # and no new guess
        names = names_from(data["variable_names"], data["shape"][1])
        return (
            replace(value_from(ReadOptions, data["options"]), files=(), sample_sheet=None),
            replace(settings, excluded_samples=(), excluded_variables=()),
            replace(value_from(View, document["view"]), flipped=(), sample=None),
            [names[index] for index in settings.excluded_variables if index < len(names)],
        )


def _document(path: Path, progress: Progress | None) -> dict[str, Any]:
    """The JSON with its arrays in place; without `progress`, the arrays are left unread."""
    with zipfile.ZipFile(path) as archive:
        info = archive.getinfo("project.json")
        memory.require(10 * info.file_size, "The project's description", "The file may be damaged.")
        text = archive.read(info)
        version = json.loads(text)["format"]
        if version > FORMAT:
            raise DataError(
                f"It was saved by a newer Screeline, in format {version}; this one reads up to "
                f"format {FORMAT}. Update Screeline to open it."
            )

        def with_array(entry: dict[str, Any]) -> Any:
            if progress and entry.keys() == {"npy"}:
                return load_member(archive, entry["npy"], progress, pickles=False)
            return entry

        return migrated(json.loads(text, object_hook=with_array))


def _result(fit: dict[str, Any], project: Project, progress: Progress) -> Result:
    stored = fit["preparation"]
    preparation = value_from(Preparation, stored | {"learned": ()})
    kinds = (step.learned_kind() for step in preparation.steps)
    learned = tuple(value_from(*pair) for pair in zip(kinds, stored["learned"], strict=True))
    preparation = replace(preparation, learned=learned)
    parts = {"dataset": project.dataset, "settings": project.settings, "preparation": preparation}
    result = value_from(Result, fit | parts | {"prepared": np.empty(0)})
    return replace(result, prepared=preparation.apply_to_all(result.dataset, result.rows, progress))
