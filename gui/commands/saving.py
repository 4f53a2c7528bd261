"""The commands that export: figures, tables, images and the report."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QWidget

from engine.base.errors import Cancelled, Progress
from engine.base.phrases import listed
from engine.base.writing import Exists, replacing, staging
from engine.output.arrays import write_arrays, write_images
from engine.output.cubes import CUBES
from engine.output.export import write_tables
from engine.output.methods import methods_paragraph
from engine.output.tables import TABLES
from engine.project.editing import finished
from engine.project.project import Analysis

from ..dialogs import asking
from ..dialogs.figure_export import FigureDialog
from ..dialogs.table_export import TablesDialog
from ..panels.figure_panel import FigurePanel
from ..plotting.export import PAGE_WIDE, Page, as_image, encoded
from ..plotting.marks import Figure
from ..state.worker import Worker
from ..state.workspace import Workspace
from ..widgets.feedback import Banner
from . import publishing

Write = Callable[[Path, Progress], Any]  # may return warnings for the user
ENDINGS = re.compile(r"(\.[a-z][a-z0-9]*)?(\.gz)?$", re.I)  # other full stops are part of the name
EIGEN_IMAGES = r"(mean|[PR]C\d+|rebuilt_k\d+_.*)\.(png|tif)"


class Exports(QObject):
    idle = Signal(bool)  # the last write has ended: whether it went well

    def __init__(self, window: QWidget, workspace: Workspace, banner: Banner) -> None:
        super().__init__(window)
        self.window, self.workspace, self.banner = window, workspace, banner
        self._workers: list[Worker] = []

    @property
    def busy(self) -> bool:
        return any(worker.busy for worker in self._workers)

    def run(
        self,
        work: Callable[[Progress], Any],
        done: Callable[[Any], object],
        failed: Callable[[Exception], object] | None = None,
    ) -> None:
        """Each write has a worker to itself, so that none displaces another."""
        if not (worker := next((w for w in self._workers if not w.busy), None)):
            self._workers.append(worker := Worker(self))

        def succeeded(outcome: Any) -> None:
            done(outcome)
            if not self.busy:
                self.idle.emit(True)

        def stopped(error: Exception) -> None:
            self.idle.emit(False)
            (failed or self.explain)(error)

        worker.submit(work, succeeded, stopped)

    def once_whole(self, export: Callable[[], object]) -> None:
        """Results are exported only when all their components are there."""
        if not (analysis := self.workspace.current).result.model.early:
            export()
            return

        def done(whole: Analysis) -> None:
            self.workspace.complete(whole)
            self.once_whole(export)

        self.workspace.said.emit("The export begins as soon as all the components are there.")
        self.run(partial(finished, analysis), done)

    def explain(self, error: Exception) -> None:
        if isinstance(error, Cancelled):
            self.workspace.said.emit("Stopped. Nothing was written.")
        else:
            self.banner.say(str(error))

    def announce(self, path: Path, warnings: Any) -> None:
        self.workspace.said.emit(f"Saved {path}")
        if isinstance(warnings, list) and warnings:
            self.banner.say(" ".join(warnings))

    def suggested_name(self, what: str) -> str:
        return f"{ENDINGS.sub('', self.workspace.current.dataset.name)} {what}".strip()

    def _write_file(self, path: Path, write: Write) -> None:
        inputs = self.workspace.current.project.inputs

        def work(progress: Progress) -> Any:
            with replacing(path, inputs) as draft:
                warnings = write(draft, progress)
                progress("Finishing", 1)
            return warnings

        self.run(work, partial(self.announce, path))

    def _write_folder(
        self, folder: Path, write: Write, outdated: str = "", overwrite: bool = False
    ) -> None:
        """`outdated` is a pattern for the names of files that belong to an earlier export."""
        inputs = self.workspace.current.project.inputs

        def work(progress: Progress) -> Any:
            earlier = [path.name for path in folder.glob("*") if re.fullmatch(outdated, path.name)]
            with staging(folder, inputs, overwrite, earlier) as stage:
                warnings = write(stage, progress)
                progress("Finishing", 1)
            return warnings

        def failed(error: Exception) -> None:
            if not isinstance(error, Exists):
                self.explain(error)
            elif asking.may_replace(self.window, str(error)):
                self._write_folder(folder, write, outdated, overwrite=True)

        self.run(work, partial(self.announce, folder), failed)

    def copy_figure(self, panel: FigurePanel) -> None:
        def done(image: Any) -> None:
            QApplication.clipboard().setImage(image)
            self.workspace.said.emit(f"Copied the figure: {panel.title}")

        if panel.drawn:
            page = panel.page(PAGE_WIDE)
            self.run(lambda _: as_image(page), done)

    def export_figure(self, panel: FigurePanel) -> None:
        def accepted() -> None:
            form, paper = dialog.form.currentData(), dialog.paper
            path = asking.ask_target(
                self.window, "Save the figure", self.suggested_name(panel.title.lower()), form
            )
            if path and panel.drawn:
                page = panel.page(paper)
                self._write_file(path, lambda draft, _: draft.write_bytes(encoded(page, form)))

        if panel.drawn:
            dialog = FigureDialog(self.window, panel)
            asking.show(dialog, accepted)

    def export_tables(self) -> None:
        def accepted() -> None:
            write = partial(
                write_tables, analysis, dialog.chosen, form := dialog.form.currentData()
            )
            if form != "xlsx":
                if folder := asking.ask_folder(self.window, "Choose a folder for the tables"):
                    self._write_folder(folder, partial(beside_others, write, folder))
            elif path := asking.ask_target(
                self.window, "Save the workbook", self.suggested_name("PCA"), form
            ):
                self._write_file(path, write)

        def beside_others(write: Write, folder: Path, stage: Path, progress: Progress) -> Any:
            warnings, names = write(stage, progress), [f"{name}.csv" for name in TABLES]
            if left := [n for n in names if (folder / n).exists() and not (stage / n).exists()]:
                warnings.append(
                    "Also in that folder, from an earlier export and perhaps another model: "
                    f"{listed(left)}."
                )
            return warnings

        analysis = self.workspace.current
        dialog = TablesDialog(self.window, analysis)
        asking.show(dialog, accepted)

    def export_arrays(self) -> None:
        if path := asking.ask_target(
            self.window, "Save the arrays", self.suggested_name("PCA"), "npz"
        ):
            self._write_file(path, partial(write_arrays, self.workspace.current))

    def export_images(self) -> None:
        analysis, chosen = self.workspace.current, self.workspace.selection["samples"].nonzero()[0]
        rows = (
            chosen
            if len(chosen)
            else analysis.result.rows[[analysis.result.position_of(analysis.view.sample)]]
        )
        if folder := asking.ask_folder(self.window, "Choose where to put the folder of images"):
            self._write_folder(
                folder / self.suggested_name("eigen-images"),
                lambda stage, progress: write_images(analysis, stage, rows, progress),
                EIGEN_IMAGES,
            )

    def export_cube(self, name: str, form: str) -> None:
        analysis = self.workspace.current
        if folder := asking.ask_folder(self.window, "Choose where to put the folder of results"):
            self._write_folder(
                folder / self.suggested_name(name.replace("_", " ")),
                lambda stage, progress: CUBES[name].write(analysis, stage, form, progress),
            )

    def export_report(self, form: str) -> None:
        analysis = self.workspace.current
        if not (
            path := asking.ask_target(
                self.window, "Save the report", self.suggested_name("report"), form
            )
        ):
            return

        def write(pages: dict[str, Page], draft: Path, progress: Progress) -> None:
            draft.write_bytes(publishing.REPORTS[form](analysis, pages, progress))

        def lay_out(figures: dict[str, Figure], pages: dict[str, Page]) -> None:
            """On this thread, so one figure at a time, with the window running in between."""
            if not figures:
                return self._write_file(path, partial(write, pages))
            name = next(iter(figures))
            pages |= publishing.report_pages({name: figures.pop(name)})
            self.run(lambda _: figures, partial(lay_out, pages=pages))

        # The accuracy curve can take long, so it is included if the user has had it worked out.
        with_accuracy = analysis.result.remember.knows("accuracy")
        self.run(
            partial(publishing.standard_figures, analysis, with_accuracy),
            partial(lay_out, pages={}),
        )

    def copy_methods(self) -> None:
        def done(text: str) -> None:
            QApplication.clipboard().setText(text)
            self.workspace.said.emit("Copied the methods paragraph")

        self.run(partial(methods_paragraph, self.workspace.current), done)
