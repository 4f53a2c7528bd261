"""The first rows of a file, shaded by the role of each column."""

from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QObject, QPersistentModelIndex, Qt

from engine.data.options import ROLES
from engine.readers.preview import Preview

from ..plotting.theme import Theme, colour

Role = Qt.ItemDataRole
Index = QModelIndex | QPersistentModelIndex
TOP = QModelIndex()
ROLE_COLOURS = {
    "variable": "#1b7cc2",
    "name": "#009e73",
    "class": "#e69f00",
    "annotation": "#cc79a7",
}
TURNED_ROLES = {"variable": "Sample", "name": "Variable name"}


class PreviewModel(QAbstractTableModel):
    def __init__(self, theme: Theme, parent: QObject) -> None:
        super().__init__(parent)
        self.seen, self.theme, self._width = Preview(), theme, 0

    def show(self, seen: Preview) -> None:
        self.beginResetModel()
        self.seen, self._width = seen, max(map(len, seen.cells), default=0)
        self.endResetModel()

    def rowCount(self, parent: Index = TOP) -> int:
        return len(self.seen.cells)

    def columnCount(self, parent: Index = TOP) -> int:
        return self._width

    def _role(self, column: int) -> str:
        return self.seen.roles[column] if column < len(self.seen.roles) else "ignored"

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if role != Role.DisplayRole:
            return None
        if orientation == Qt.Orientation.Vertical or not self.seen.roles:
            return section + 1
        return f"{section + 1}  {self._title(section)}"

    def _title(self, column: int) -> str:
        seen, role = self.seen, self._role(column)
        if seen.long and (name := seen.names[column : column + 1]):
            parts = {seen.long[-2]: "Variable name", seen.long[-1]: "Value"}
            return parts.get(name[0], ROLES[role])
        return (ROLES | TURNED_ROLES if seen.found.get("samples_in") == "columns" else ROLES)[role]

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        line, place, seen = index.row(), index.column(), self.seen
        if role == Role.DisplayRole:
            return seen.cells[line][place][:100] if place < len(seen.cells[line]) else ""
        shade = (
            ROLE_COLOURS.get(self._role(place))
            if line in seen.data_rows or line == seen.header
            else None
        )
        if role == Role.BackgroundRole and shade:
            return colour(self.theme, shade, 0.36 if line == seen.header else 0.13)
        if role == Role.ForegroundRole and not shade and seen.roles:
            return colour(self.theme, "faint")
        return None
