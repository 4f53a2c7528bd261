"""The commands that bring data in: files, projects, samples, pasted cells and companions."""

import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QWidget

from engine import ReadOptions, read
from engine.base.errors import Ambiguous, DataError, Progress
from engine.project.editing import (
    fitted,
    read_again,
    ready,
    with_companion,
    with_options,
    with_sample_sheet,
)
from engine.project.file import SUFFIX, SourceNeeded, is_project, open_project
from engine.project.project import Analysis, Project
from engine.readers.source import stamp
from engine.readers.together import is_sheet_of, source_of

from ..dialogs import asking
from ..dialogs.importing import ImportDialog
from ..state.places import RESOURCES, remember
from ..state.workspace import ProjectFile, Workspace
from ..widgets.feedback import Banner
from .project_saving import Saver

SAMPLES = {
    "Iris": ("iris.csv", "150 flowers, 4 measurements"),
    "Wine": ("wine.csv", "178 wines, 13 chemical values"),
    "Digits": ("digits.npz", "5,000 handwritten MNIST images"),
    "Meat": ("meat.csv", "215 near-infrared spectra"),
    "Tissues": ("tissues.csv", "RNA-seq counts of kidney and liver"),
}
COMPANIONS = {"new": "new samples", "test": "test set"}


class _OneSpectrum(DataError):
    """It makes no analysis, so it is meant to be judged by the one that is open."""

    def __init__(self) -> None:
        super().__init__("")


class Files(QObject):
    def __init__(self, window: QWidget, workspace: Workspace, banner: Banner, saver: Saver) -> None:
        super().__init__(window)
        self.window, self.workspace, self.banner, self.saver = window, workspace, banner, saver
        self._pasted: list[tempfile.TemporaryDirectory[str]] = []
        self._loads = 0
        workspace.failed.connect(self._edit_failed)

    def ask_file(self) -> None:
        if paths := asking.ask_files(self.window, "Open data, with any sample sheet, or a project"):
            self.open_several(paths)

    def ask_folder(self) -> None:
        if path := asking.ask_folder(self.window, "Open a folder of images or spectra"):
            self.open_several([path])

    def open_sample(self, name: str) -> None:
        self.open(RESOURCES / "samples" / SAMPLES[name][0])

    def drop(self, paths: list[Path]) -> None:
        """A table that describes the samples on show joins them. Anything else is opened."""
        if len(paths) > 1 or not self.workspace.analysis:
            return self.open_several(paths)
        path, dataset = paths[0], self.workspace.current.dataset

        def judged(is_sheet: bool) -> None:
            if not is_sheet:
                return self.open_several(paths)
            self._add_sample_sheet(path)
            text = f"{path.name} names these samples, so it is added as their sample sheet."
            self.banner.say(text, "Open it by itself", partial(self.open, path))

        self.workspace.load(lambda _: is_sheet_of(dataset, path), judged, self.workspace.report)

    def open_several(self, paths: list[Path]) -> None:
        """Data and their sample sheet, or the samples of one analysis."""
        if len(paths) == 1 and not paths[0].is_dir():
            return self.open(paths[0])
        self.banner.hide()
        self.workspace.load(
            lambda _: source_of(paths), lambda found: self.open(*found), self.workspace.report
        )

    def paste(self) -> None:
        text = QApplication.clipboard().text()
        if "\n" not in text.strip():
            return self.banner.say(
                "Copy a block of cells in a spreadsheet first, with its headings."
            )
        self._pasted.append(folder := tempfile.TemporaryDirectory(prefix="screeline-"))
        path = Path(folder.name, "Pasted cells")
        path.write_bytes(text.encode("utf-8-sig", "replace"))
        self.open(path)

    def open(
        self, path: Path, options: ReadOptions | None = None, source: Path | None = None
    ) -> None:
        """`source` says where the data are now, for a project that only refers to them."""
        path, asked = path.absolute(), options or ReadOptions()
        pasted = any(path.parent == Path(folder.name) for folder in self._pasted)

        model_of_spectra = (
            self.workspace.analysis and self.workspace.current.dataset.axis is not None
        )

        def work(progress: Progress) -> tuple[Analysis, ProjectFile | None]:
            if is_project(path):
                file = ProjectFile(path, stamp([path]))
                return ready(open_project(path, progress, source), progress), file
            dataset = read(path, asked, progress)
            if model_of_spectra and dataset.axis is not None and len(dataset.values) == 1:
                raise _OneSpectrum
            try:
                return fitted(Project(dataset), progress, early=True), None
            except DataError as error:
                raise DataError(f"{path.name}: {error}") from error

        def show(opened: tuple[Analysis, ProjectFile | None]) -> None:
            analysis, file = opened
            if (now := self.workspace.file) is not before and now and now.path == path:
                return self.open(path)  # it has been saved over since it was read
            # Pasted cells, and where a moved source is now, are in no file yet.
            self.workspace.begin(analysis, file, on_disk=not pasted and not source)
            if not pasted and not asked.files and RESOURCES not in path.parents:
                remember(path)

        def failed(error: DataError) -> None:
            if isinstance(error, _OneSpectrum):
                return self._add_companion("new", path)
            data = None if path.suffix.lower() == SUFFIX else path
            self._explain(error, data, asked, partial(self.open, path))

        before = self.workspace.file
        self._load(work, show, failed, partial(self.open, path, asked))

    def recover(
        self,
        open_copy: Callable[[Progress, Path | None], Analysis],
        opened: Callable[[], object],
        source: Path | None = None,
    ) -> None:
        def show(analysis: Analysis) -> None:
            self.workspace.begin(analysis, None, on_disk=False)
            opened()

        def failed(error: DataError) -> None:
            self.banner.say(f"The work could not be recovered. {error}")

        located = partial(self.recover, open_copy, opened)
        self._load(lambda progress: open_copy(progress, source), show, failed, located)

    def _load(
        self,
        work: Callable[[Progress], Any],
        show: Callable[[Any], object],
        failed: Callable[[DataError], object],
        located: Callable[[Path], object],
    ) -> None:
        """The user is asked about unsaved work only once there is something to replace it."""
        self._loads += 1
        number = self._loads

        def arrived(outcome: Any) -> None:
            # While a save was awaited, something else may have been opened.
            self.saver.once_saved(lambda: number == self._loads and show(outcome))

        def locate() -> None:
            if found := asking.ask_file(self.window, "Where is the data file now?"):
                located(found)

        def stopped(error: Exception) -> None:
            if isinstance(error, SourceNeeded):
                self.banner.say(str(error), "Locate it…", locate)
            elif isinstance(error, DataError):
                failed(error)

        self.banner.hide()
        self.workspace.load(work, arrived, stopped)

    def _explain(
        self,
        error: DataError,
        path: Path | None,
        options: ReadOptions,
        retry: Callable[[ReadOptions], object],
    ) -> None:
        if not path or not path.exists():
            self.banner.say(str(error))
        elif remedy := error.remedy:
            again = with_options(options, dict(remedy.reread))
            self.banner.say(str(error), remedy.title, partial(retry, again))
        elif isinstance(error, Ambiguous):
            self._ask_options(path, options, retry, str(error))
        else:
            self.banner.say(
                str(error), "Import options…", partial(self._ask_options, path, options, retry)
            )

    def _ask_options(
        self, path: Path, options: ReadOptions, use: Callable[[ReadOptions], object], why: str = ""
    ) -> None:
        dialog = ImportDialog(self.window, path, options, self.workspace.theme, why)
        asking.show(dialog, lambda: use(dialog.options))

    def _edit_failed(self, error: DataError) -> None:
        if remedy := error.remedy:
            self.banner.say(str(error), remedy.title, partial(self.workspace.follow, remedy))
        else:
            self.banner.say(str(error))

    def import_options(self) -> None:
        dataset = self.workspace.current.dataset
        if not dataset.source or not dataset.source.exists():
            return self.banner.say(
                f"{dataset.name} is no longer where it was, so it cannot be read again."
            )

        def use(options: ReadOptions) -> None:
            if options != dataset.options:
                self.workspace.edit(
                    "import options",
                    lambda project, progress: read_again(project, options, progress),
                )

        self._ask_options(dataset.source, dataset.options, use)

    def ask_sample_sheet(self) -> None:
        if path := asking.ask_file(self.window, "Add a sample sheet"):
            self._add_sample_sheet(path)

    def _add_sample_sheet(self, path: Path) -> None:
        self.workspace.edit("sample sheet", lambda project, _: with_sample_sheet(project, path))

    def ask_companion(self, part: str, folder: bool = False) -> None:
        ask = asking.ask_folder if folder else asking.ask_file
        if path := ask(self.window, f"Open the {COMPANIONS[part]}"):
            self._add_companion(part, path)

    def _add_companion(self, part: str, path: Path) -> None:
        self.workspace.edit(
            COMPANIONS[part],
            lambda project, progress: with_companion(project, part, path, progress),
        )
