"""The light or dark theme, as chosen by the user or by the desktop."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QWidget

from ..plotting import theme
from ..state.places import preferences
from ..state.workspace import Workspace


class Appearance:
    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        self.window, self.workspace = window, workspace
        self.name = str(preferences().value("theme", "system"))
        self._apply()

    def use(self, name: str) -> None:
        self.name = name
        preferences().setValue("theme", name)
        self._apply()
        self.workspace.changed.emit()

    def _apply(self) -> None:
        dark_desktop = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
        dark = self.name == "dark" or (self.name == "system" and dark_desktop)
        self.workspace.theme = theme.DARK if dark else theme.LIGHT
        theme.apply(self.window, self.workspace.theme)
