"""The .screeline file: a zip of JSON and .npy. docs/project-format.md describes it."""

import json
import math
import os
import zipfile
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from typing import Any

import numpy as np
from numpy.lib import format as npy

from ..base import memory
from ..base.blocks import spans
from ..base.errors import DataError, Progress, quietly
from ..base.phrases import size_in_words
from ..base.writing import replacing
from ..data.dataset import Dataset, Numbered
from ..data.options import ReadOptions
from ..fit.result import Result
from ..prepare.preparation import Preparation
from ..prepare.settings import Settings
from ..readers import explaining, read
from ..readers.formats.numpy_files import load_member
from ..readers.source import checksum, is_unchanged, source_checksum, source_files, stamp
from ..version import __version__
from .migrations import FORMAT, migrated
from .project import Analysis, Project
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
NOT_PLAIN = ("shape", "sample_names", "variable_names", "test", "source", "files", "options")


class SourceNeeded(DataError):
    """The project refers to a data file that is not where it was, or is no longer the same."""


def save_project(analysis: Analysis, path: Path, progress: Progress = quietly) -> str:
    """Returns what the user should know about the saved file, if anything."""
    with (
        replacing(path, analysis.project.inputs) as draft,
        zipfile.ZipFile(draft, "w") as archive,
    ):
        writer = _Writer(archive, path.absolute().parent, progress)
        project, result = analysis.project, analysis.result
        document: dict[str, Any] = {
            "format": FORMAT,
            "written_by": f"Screeline {__version__}",
            "data": writer.dataset(project.dataset, may_refer=True),
            "new": writer.dataset(project.new),
            "test": writer.dataset(project.test),
            "settings": project.settings,
            "pinned": project.pinned,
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
    def __init__(self, archive: zipfile.ZipFile, folder: Path, progress: Progress) -> None:
        self.archive, self.folder, self.progress = archive, folder, progress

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

    def relative(self, path: Path | str | None) -> str | None:
        if path is None:
            return None
        try:
            return Path(os.path.relpath(path, self.folder)).as_posix()
        except ValueError:  # on another Windows drive
            return Path(path).name

    def dataset(self, data: Dataset | None, may_refer: bool = False) -> dict[str, Any] | None:
        if data is None:
            return None
        refer = may_refer and data.values.nbytes > LARGEST_EMBEDDED and is_unchanged(data)

        def names(names: Any) -> Any:
            return {"numbered": names.prefix} if isinstance(names, Numbered) else list(names)

        options = replace(data.options, sample_sheet=self.relative(data.options.sample_sheet))
        entries = entries_of(data) | {
            "values": None if refer else data.values,
            "shape": data.values.shape,
            "sample_names": names(data.sample_names),
            "variable_names": names(data.variable_names),
            "test": self.dataset(data.test),
            "source": self.relative(data.source),
            "files": [*map(self.relative, data.files)],
            "checksum": source_checksum(data, self.progress),
            "options": options,
        }
        del entries["stamp"]  # it means nothing on another machine
        return entries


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
    with explaining(path):
        document = _document(path, progress)
        folder = path.absolute().parent
        dataset = _dataset(document["data"], folder, progress, source)
        new, test = (
            document[key] and _dataset(document[key], folder, progress) for key in ("new", "test")
        )
        project = Project(
            dataset,
            value_from(Settings, document["settings"]),
            value_from(View, document["view"]),
            new,
            test,
            document["pinned"] and value_from(Settings, document["pinned"]),
        )
        analysis = Analysis.of(project, progress, _result(document["fit"], project, progress))
        analysis.result.reconstruct(analysis.k, [0])  # parts that do not belong together fail here
        return analysis


def read_recipe(path: Path) -> tuple[ReadOptions, Settings, View, list[str]]:
    """What can be applied to other data, with the excluded variables by name."""
    with explaining(path):
        document = _document(path, None)
        settings, data = value_from(Settings, document["settings"]), document["data"]
        settings = replace(settings, prepare=document["fit"]["preset"])  # and no new guess
        names = _names(data["variable_names"], data["shape"][1])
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


def _names(entry: Any, count: int) -> Any:
    if isinstance(entry, dict):
        return Numbered(count, str(entry["numbered"]))
    if len(entry) != count or not all(isinstance(name, str) for name in entry):
        raise ValueError("the names do not match the data")
    return entry


def _dataset(
    entry: dict[str, Any], folder: Path, progress: Progress, located: Path | None = None
) -> Dataset:
    def beside(name: str | None) -> Path | None:
        # Only relative paths: merely looking at a network path would reach out to it.
        return (
            Path(os.path.normpath(folder / name))
            if name and not PureWindowsPath(name).anchor
            else None
        )

    options, source = value_from(ReadOptions, entry["options"]), located or beside(entry["source"])
    values, as_read = entry["values"], tuple[int, ...]()
    files = [*filter(None, map(beside, entry["files"]))]
    if values is None:
        if not source or not source.exists():
            raise SourceNeeded(
                f"Its data are in {entry['name']}, which is no longer at {entry['source']}."
            )
        if checksum(files := source_files(source, options), progress) != entry["checksum"]:
            raise SourceNeeded(
                f"{source.name} is not the file that was analysed: it has changed since."
            )
        values = read(
            source,
            replace(
                options, sample_sheet=None, label=None if options.sample_sheet else options.label
            ),
            progress,
        ).values
        as_read = stamp(files)
    n, p = entry["shape"]
    sheet = beside(options.sample_sheet)
    plain = {key: value for key, value in entry.items() if key not in NOT_PLAIN}
    dataset = replace(
        value_from(Dataset, plain | {"values": values, "sample_names": (), "variable_names": ()}),
        sample_names=_names(entry["sample_names"], n),
        variable_names=_names(entry["variable_names"], p),
        test=entry["test"] and _dataset(entry["test"], folder, progress),
        source=source,
        files=tuple(files),
        stamp=as_read,
        options=replace(options, sample_sheet=str(sheet) if sheet else None),
    )
    consistent = (
        values.shape == (n, p)
        and all(
            a.values.shape == (n,) and (a.levels is None or a.values.max() < len(a.levels))
            for a in dataset.annotations
        )
        and math.prod(dataset.image_shape or (p,)) == p
        and math.prod(dataset.map_shape or (n,)) == n
        and (dataset.axis is None or dataset.axis.shape == (p,))
    )
    if not consistent:
        raise ValueError("its parts do not belong together")
    return dataset


def _result(fit: dict[str, Any], project: Project, progress: Progress) -> Result:
    stored = fit["preparation"]
    preparation = value_from(Preparation, stored | {"learned": ()})
    kinds = (step.learned_kind() for step in preparation.steps)
    learned = tuple(value_from(*pair) for pair in zip(kinds, stored["learned"], strict=True))
    preparation = replace(preparation, learned=learned)
    parts = {"dataset": project.dataset, "settings": project.settings, "preparation": preparation}
    result = value_from(Result, fit | parts | {"prepared": np.empty(0)})
    return replace(result, prepared=preparation.apply_to_all(result.dataset, result.rows, progress))
