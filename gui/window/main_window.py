"""The window: it puts the parts together, and takes drops and the request to close."""

from pathlib import Path

from PySide6.QtCore import QByteArray, QSize, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMainWindow, QStackedWidget

from ..commands.completion import Completion
from ..commands.opening import Files
from ..commands.project_saving import Saver
from ..commands.saving import Exports
from ..dialogs import asking
from ..state.places import preferences
from ..state.worker import Worker
from ..state.workspace import Workspace
from ..widgets.controls import column, holding, icon, row
from ..widgets.feedback import Banner, StatusBar
from .appearance import Appearance
from .kept_bar import KeptBar
from .menus import Menus
from .question_bar import QuestionBar
from .selection_bar import SelectionBar
from .sidebar import Sidebar
from .start_page import StartPage
from .tabs import Tabs

USUAL_SIZE = QSize(1440, 860)
SMALLEST_SIZE = QSize(940, 460)  # what a frame and a task bar leave of 960 × 540


class MainWindow(QMainWindow):
    def __init__(self) -> None:
        super().__init__()
        self.workspace = workspace = Workspace(self)
        self.appearance = Appearance(self, workspace)
        self.banner, self.status = Banner(), StatusBar()
        self.exports = Exports(self, workspace, self.banner)
        self.completion = Completion(workspace, self.banner)
        self.saver = Saver(self.exports)
        self.files = Files(self, workspace, self.banner, self.saver)
        self.sidebar, self.kept = Sidebar(workspace), KeptBar(workspace)
        self.tabs, self.selection_bar = Tabs(workspace), SelectionBar(workspace)
        self.questions = QuestionBar(workspace)
        self.pages = QStackedWidget()
        self.pages.addWidget(StartPage(self.files))
        self.pages.addWidget(
            holding(
                row(
                    self.sidebar,
                    column(self.questions, self.kept, self.tabs, self.selection_bar, gap=4),
                    gap=4,
                )
            )
        )
        self.setCentralWidget(
            holding(layout := column(self.banner, self.pages, margins=[10, 2, 10, 0]), style="page")
        )
        layout.setStretch(1, 1)
        self.setStatusBar(self.status)
        self.menus = Menus(self, self.files, self.tabs, self.sidebar, self.appearance)
        self.sidebar.importing.connect(self.files.import_options)
        self.tabs.exporting.connect(self.exports.export_figure)
        self.tabs.copying.connect(self.exports.copy_figure)
        self.workspace.said.connect(lambda text: self.status.showMessage(text, 8000))
        self.exports.idle.connect(self._writing_ended)
        workspace.changed.connect(self._sync)
        workspace.settled.connect(self._settled)
        self._closing = self._may_close = self.closed_cleanly = False
        self.setAcceptDrops(True)
        self.setWindowIcon(icon("screeline"))
        self.setMinimumSize(SMALLEST_SIZE)
        self.resize(USUAL_SIZE)
        self._sync()

    def show_on_screen(self) -> None:
        """Where it was last time or, on a small screen, maximised so that no edge is cut off."""
        room = self.screen().availableSize().shrunkBy(asking.FRAME)
        saved = preferences().value("geometry")
        if not (isinstance(saved, QByteArray) and self.restoreGeometry(saved)):
            self.resize(USUAL_SIZE.boundedTo(room))
            if self.size() != USUAL_SIZE:
                self.setWindowState(Qt.WindowState.WindowMaximized)
        self.show()

    def _sync(self) -> None:
        analysis, path = self.workspace.analysis, self.workspace.path
        if analysis and not self.pages.currentIndex():
            self.pages.setCurrentIndex(1)
            self.kept.slider.setFocus()
        name = path.name if path else analysis.dataset.name if analysis else ""
        self.setWindowTitle(f"{name.replace('[*]', '')}[*] – Screeline" if name else "Screeline")
        self.setWindowModified(self.workspace.unsaved)

    def _settled(self) -> None:
        if self.workspace.busy:  # the user has moved on from the last message
            self.banner.hide()
        self._sync()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would have the source deleted
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        if paths:  # later, so that a question does not hold up the program that was dragged from
            QTimer.singleShot(0, self, lambda: self.files.drop(paths))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.exports.busy:
            self._closing = True
            self.banner.say("Screeline will close as soon as it has finished writing.")
        elif self._may_close or not self.workspace.unsaved:
            for worker in self.findChildren(Worker):
                worker.drop()
            preferences().setValue("geometry", self.saveGeometry())
            self.closed_cleanly = True
            return
        else:
            self.saver.once_saved(self._close_now)
        event.ignore()

    def _close_now(self) -> None:
        self._may_close = True
        QTimer.singleShot(0, self, self.close)

    def _writing_ended(self, well: bool) -> None:
        if self._closing:
            self._closing = False
            self.banner.hide()
            if well:
                QTimer.singleShot(0, self, self.close)
