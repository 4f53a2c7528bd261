"""The commands that write: the project, figures, tables, images and the report."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QApplication, QWidget

from engine.base.errors import Cancelled, Progress
from engine.base.writing import Exists, replacing, staging
from engine.output.arrays import write_arrays, write_images
from engine.output.export import write_tables
from engine.output.methods import methods_paragraph
from engine.project.file import SUFFIX, save_project

from ..dialogs import asking
from ..dialogs.asking import Answer
from ..dialogs.figure_export import FigureDialog, page_of
from ..dialogs.table_export import TablesDialog
from ..panels.figure_panel import FigurePanel
from ..plotting.export import PAGE_WIDE, Page, as_image, encoded
from ..plotting.marks import Figure
from ..state.places import remember
from ..state.worker import Worker
from ..state.workspace import Workspace
from ..widgets.feedback import Banner
from . import publishing

Write = Callable[[Path, Progress], Any]  # may return warnings for the user


class Exports(QObject):
    said = Signal(str)
    idle = Signal(bool)  # the last write has ended: whether it went well

    def __init__(self, window: QWidget, workspace: Workspace, banner: Banner) -> None:
        super().__init__(window)
        self.window, self.workspace, self.banner = window, workspace, banner
        self._workers: list[Worker] = []

    @property
    def busy(self) -> bool:
        return any(worker.busy for worker in self._workers)

    def _run(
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
            (failed or self._stopped)(error)

        worker.submit(work, succeeded, stopped)

    def _stopped(self, error: Exception) -> None:
        if isinstance(error, Cancelled):
            self.said.emit("Stopped. Nothing was written.")
        else:
            self.banner.say(str(error))

    def _written(self, path: Path, warnings: Any) -> None:
        self.said.emit(f"Saved {path}")
        if isinstance(warnings, list) and warnings:
            self.banner.say(" ".join(warnings))

    def _name(self, what: str) -> str:
        return f"{self.workspace.current.dataset.name.split('.')[0]} {what}".strip()

    def _write_file(self, path: Path, write: Write) -> None:
        inputs = self.workspace.current.project.inputs

        def work(progress: Progress) -> Any:
            with replacing(path, inputs) as draft:
                warnings = write(draft, progress)
                progress("Finishing", 1)
            return warnings

        self._run(work, partial(self._written, path))

    def _write_folder(self, folder: Path, write: Write, overwrite: bool = False) -> None:
        inputs = self.workspace.current.project.inputs

        def work(progress: Progress) -> Any:
            with staging(folder, inputs, overwrite) as stage:
                warnings = write(stage, progress)
                progress("Finishing", 1)
            return warnings

        def failed(error: Exception) -> None:
            if not isinstance(error, Exists):
                self._stopped(error)
            elif asking.may_replace(self.window, str(error)):
                self._write_folder(folder, write, True)

        self._run(work, partial(self._written, folder), failed)

    def save(self, choose: bool = False, then: Callable[[], object] | None = None) -> None:
        analysis, path = self.workspace.current, self.workspace.path
        if choose or not path:
            path = asking.ask_target(self.window, "Save the project", self._name(""), SUFFIX[1:])
        if not path:
            return

        def done(warning: str) -> None:
            if self.workspace.current.dataset.source == analysis.dataset.source:
                self.workspace.mark_saved(analysis.project, path)
            remember(path)
            self._written(path, [warning] * bool(warning))
            if then:
                then()

        self._run(partial(save_project, analysis, path), done)

    def once_saved(self, then: Callable[[], object]) -> None:
        """Go on only when nothing would be lost, or the user says that it may be."""
        if not self.workspace.unsaved:
            then()
            return
        question = f"Save the analysis of {self.workspace.current.dataset.name} first?"
        answer = asking.ask(
            self.window, question, Answer.Save | Answer.Discard | Answer.Cancel, Answer.Save
        )
        if answer == Answer.Save:
            self.save(then=then)
        elif answer == Answer.Discard:
            then()

    def copy_figure(self, panel: FigurePanel) -> None:
        def done(image: Any) -> None:
            QApplication.clipboard().setImage(image)
            self.said.emit(f"Copied the figure: {panel.title}")

        if panel.drawn:
            page = page_of(panel, self.workspace.current, PAGE_WIDE)
            self._run(lambda _: as_image(page), done)

    def export_figure(self, panel: FigurePanel) -> None:
        def accepted() -> None:
            form, paper = dialog.form.currentData(), dialog.paper
            path = asking.ask_target(
                self.window, "Save the figure", self._name(panel.title.lower()), form
            )
            if path and panel.drawn:
                page = page_of(panel, self.workspace.current, paper)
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
                    self._write_folder(folder, write)
            elif path := asking.ask_target(
                self.window, "Save the workbook", self._name("PCA"), form
            ):
                self._write_file(path, write)

        analysis = self.workspace.current
        dialog = TablesDialog(self.window, analysis)
        asking.show(dialog, accepted)

    def export_arrays(self) -> None:
        if path := asking.ask_target(self.window, "Save the arrays", self._name("PCA"), "npz"):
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
                folder / self._name("eigen-images"),
                lambda stage, progress: write_images(analysis, stage, rows, progress),
            )

    def export_report(self, form: str) -> None:
        analysis = self.workspace.current
        if not (
            path := asking.ask_target(self.window, "Save the report", self._name("report"), form)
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
            self._run(lambda _: figures, partial(lay_out, pages=pages))

        # The accuracy curve can take long, so it is included if the user has had it worked out.
        with_accuracy = analysis.result.remember.knows("accuracy")
        self._run(
            partial(publishing.standard_figures, analysis, with_accuracy),
            partial(lay_out, pages={}),
        )

    def copy_methods(self) -> None:
        QApplication.clipboard().setText(methods_paragraph(self.workspace.current))
        self.said.emit("Copied the methods paragraph")
