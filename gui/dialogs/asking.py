"""Asking the user for a file, a folder or a decision."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QMargins, Qt
from PySide6.QtWidgets import QDialog, QFileDialog, QMessageBox, QWidget

from ..state.places import preferences

Answer = QMessageBox.StandardButton
FRAME = QMargins(8, 32, 8, 8)  # about what a desktop draws round a window


def fit_to_screen(window: QWidget) -> None:
    if not window.testAttribute(Qt.WidgetAttribute.WA_Resized):
        window.resize(window.sizeHint())
    window.resize(window.size().boundedTo(window.screen().availableSize().shrunkBy(FRAME)))


def show(dialog: QDialog, accepted: Callable[[], object]) -> None:
    def finished(code: int) -> None:
        if code:
            accepted()
        dialog.deleteLater()

    dialog.finished.connect(finished, Qt.ConnectionType.QueuedConnection)
    fit_to_screen(dialog)
    dialog.open()


def _chosen(dialog: QFileDialog) -> list[Path]:
    paths = [Path(name) for name in dialog.selectedFiles()] if dialog.exec() else []
    dialog.deleteLater()
    if paths:
        preferences().setValue("folder", str(paths[0].parent))
    return paths


def _dialog(parent: QWidget, title: str, mode: QFileDialog.FileMode) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(preferences().value("folder", str(Path.home()))))
    dialog.setFileMode(mode)
    return dialog


def ask_file(parent: QWidget, title: str) -> Path | None:
    return next(iter(_chosen(_dialog(parent, title, QFileDialog.FileMode.ExistingFile))), None)


def ask_files(parent: QWidget, title: str) -> list[Path]:
    return _chosen(_dialog(parent, title, QFileDialog.FileMode.ExistingFiles))


def ask_folder(parent: QWidget, title: str) -> Path | None:
    dialog = _dialog(parent, title, QFileDialog.FileMode.Directory)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    return next(iter(_chosen(dialog)), None)


def ask_target(parent: QWidget, title: str, name: str, suffix: str) -> Path | None:
    """Where to write a file. An existing one is only returned if the user agrees to replace it."""
    dialog = _dialog(parent, title, QFileDialog.FileMode.AnyFile)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)  # asked below, of the final name
    dialog.setNameFilter(f"{suffix.upper()} files (*.{suffix})")
    dialog.selectFile(f"{name}.{suffix}")
    path = next(iter(_chosen(dialog)), None)
    if path and path.suffix.lower() != f".{suffix}":
        path = path.with_name(f"{path.name}.{suffix}")
    return (
        path
        if path and (not path.exists() or may_replace(parent, f"{path.name} exists already."))
        else None
    )


def may_replace(parent: QWidget, situation: str) -> bool:
    return (
        ask(parent, f"{situation}\n\nReplace what is there?", Answer.Yes | Answer.No, Answer.No)
        == Answer.Yes
    )


def ask(parent: QWidget, text: str, answers: Answer, usual: Answer) -> Answer:
    box = QMessageBox(QMessageBox.Icon.NoIcon, "Screeline", text, answers, parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setDefaultButton(usual)
    answer = Answer(box.exec())
    box.deleteLater()
    return answer
