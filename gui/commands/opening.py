"""The commands that bring data in: files, projects, samples, pasted cells and companions."""

import os
import tempfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QApplication, QWidget

from engine import ReadOptions, read
from engine.base.errors import Ambiguous, DataError, Progress
from engine.project.editing import (
    fitted,
    read_again,
    with_companion,
    with_options,
    with_sample_sheet,
)
from engine.project.file import SUFFIX, SourceNeeded, open_project
from engine.project.project import Analysis, Project

from ..dialogs import asking
from ..dialogs.importing import ImportDialog
from ..state.places import RESOURCES, remember
from ..state.workspace import Workspace
from ..widgets.feedback import Banner
from .saving import Exports

SAMPLES = {
    "Iris": ("iris.csv", "150 flowers, 4 measurements"),
    "Wine": ("wine.csv", "178 wines, 13 chemical values"),
    "Digits": ("digits.npz", "5,000 handwritten MNIST images"),
}


class Files(QObject):
    def __init__(
        self, window: QWidget, workspace: Workspace, banner: Banner, exports: Exports
    ) -> None:
        super().__init__(window)
        self.window, self.workspace, self.banner, self.exports = window, workspace, banner, exports
        self._pasted: list[tempfile.TemporaryDirectory[str]] = []
        workspace.failed.connect(self._edit_failed)

    def ask_file(self) -> None:
        if path := asking.ask_file(self.window, "Open data or a project"):
            self.open(path)

    def ask_folder(self) -> None:
        if path := asking.ask_folder(self.window, "Open a folder of images or spectra"):
            self.open(path)

    def open_sample(self, name: str) -> None:
        self.open(RESOURCES / "samples" / SAMPLES[name][0])

    def open_several(self, paths: list[Path]) -> None:
        """Files dropped together are the samples of one analysis."""
        if len(paths) == 1:
            return self.open(paths[0])
        try:
            folder = Path(os.path.commonpath(paths))
        except ValueError:
            return self.banner.say(
                "These files are on different drives. Copy them into one folder, and drop that."
            )
        self.open(
            folder, ReadOptions(files=tuple(path.relative_to(folder).as_posix() for path in paths))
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

    def open(self, path: Path, options: ReadOptions | None = None) -> None:
        self.exports.once_saved(partial(self._open, path.absolute(), options or ReadOptions()))

    def _open(self, path: Path, options: ReadOptions, source: Path | None = None) -> None:
        is_project = path.suffix.lower() == SUFFIX
        pasted = any(path.parent == Path(folder.name) for folder in self._pasted)

        def work(progress: Progress) -> Analysis:
            if is_project:
                return open_project(path, progress, source)
            dataset = read(path, options, progress)
            try:
                return fitted(Project(dataset), progress)
            except DataError as error:
                raise DataError(f"{path.name}: {error}") from error

        def opened() -> None:
            # Pasted cells, and where a moved source is now, are in no file yet.
            saved = None if pasted or source else self.workspace.saved
            self.workspace.mark_saved(saved, path if is_project else None)
            if not pasted and not options.files and RESOURCES not in path.parents:
                remember(path)

        def locate() -> None:
            if found := asking.ask_file(self.window, "Where is the data file now?"):
                self._open(path, options, found)

        def failed(error: Exception) -> None:
            if isinstance(error, SourceNeeded):
                self.banner.say(str(error), "Locate it…", locate)
            elif isinstance(error, DataError):
                self._explain(
                    error, None if is_project else path, options, partial(self._open, path)
                )

        self.banner.hide()
        self.workspace.load(work, opened, failed)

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
            self.workspace.edit("sample sheet", lambda project, _: with_sample_sheet(project, path))

    def ask_companion(self, part: str, folder: bool = False) -> None:
        """`part` is "new" for further samples, or "test" for a test set."""
        name = "new samples" if part == "new" else "test set"
        if path := (asking.ask_folder if folder else asking.ask_file)(
            self.window, f"Open the {name}"
        ):
            self.workspace.edit(
                name, lambda project, progress: with_companion(project, part, path, progress)
            )
