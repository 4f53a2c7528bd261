"""A table view of a listing, whose selection is the workspace's."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QFont, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QAbstractItemView, QTableView

from engine.base.errors import DataError

from ..figures.listings import Listing
from ..plotting.marks import among
from ..plotting.theme import colour
from ..state.workspace import Workspace
from ..widgets.controls import as_tooltip
from .panel import select

Role = Qt.ItemDataRole
Align = Qt.AlignmentFlag
Modifier = Qt.KeyboardModifier
LEFT, RIGHT = (side | Align.AlignVCenter for side in (Align.AlignLeft, Align.AlignRight))
Index = QModelIndex | QPersistentModelIndex
TOP = QModelIndex()
MOST_COLUMNS = 100_000  # Qt's header keeps a record for each


class ListingModel(QAbstractTableModel):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace = workspace
        self.listing: Listing | None = None
        self._size = (0, 0)
        self._answers: dict[int, Callable[[Listing, int, int], Any]] = {
            Role.DisplayRole: lambda listing, item, column: listing.cell(item, column)[0][:200],
            Role.TextAlignmentRole: self._alignment,
            Role.BackgroundRole: self._background,
            Role.ForegroundRole: self._foreground,
            Role.FontRole: self._font,
        }

    def show(self, listing: Listing | None) -> None:
        self.beginResetModel()
        self.listing = listing
        self._size = (len(listing.ids), min(listing.width, MOST_COLUMNS)) if listing else (0, 0)
        self.endResetModel()

    def rowCount(self, parent: Index = TOP) -> int:
        return self._size[0]

    def columnCount(self, parent: Index = TOP) -> int:
        return self._size[1]

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if not self.listing or orientation == Qt.Orientation.Vertical:
            return None
        if role == Role.TextAlignmentRole:
            return self._alignment(self.listing, 0, section)
        if role == Role.ToolTipRole:
            return as_tooltip(self.listing.heading(section))
        return self.listing.short_heading(section) if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        answer = self._answers.get(role)
        if not answer or not self.listing:
            return None
        try:
            return answer(self.listing, int(self.listing.ids[index.row()]), index.column())
        except DataError:  # the values are on a disk that has gone
            return None

    @staticmethod
    def _alignment(listing: Listing, item: int, column: int) -> Any:
        return LEFT if column in listing.text_columns else RIGHT

    def _background(self, listing: Listing, item: int, column: int) -> Any:
        if listing.cell(item, column)[1] == "filled":
            return colour(self.workspace.theme, "caution")
        return (
            colour(self.workspace.theme, "tint")
            if among(self.workspace.selection[listing.of], item)
            else None
        )

    def _foreground(self, listing: Listing, item: int, column: int) -> Any:
        return (
            colour(self.workspace.theme, "faint")
            if listing.cell(item, column)[1] == "out"
            else None
        )

    @staticmethod
    def _font(listing: Listing, item: int, column: int) -> Any:
        if listing.cell(item, column)[1] != "filled":
            return None
        font = QFont()
        font.setItalic(True)
        return font


class LinkedTable(QTableView):
    """Uses the workspace's selection; Qt's own would need a range for every scattered row."""

    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace, self.rows, self._anchor = workspace, ListingModel(workspace), 0
        self.choosing = False  # the selection is changing because of a gesture here
        self.setModel(self.rows)
        self.setVerticalScrollMode(QAbstractItemView.ScrollMode.ScrollPerItem)
        self.setSelectionMode(QAbstractItemView.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(24)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        header.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        header.setSortIndicatorShown(True)
        header.setSortIndicatorClearable(True)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        self._choose(self.indexAt(event.position().toPoint()).row(), event.modifiers())

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        if event.buttons() and not event.modifiers():
            self._choose(self.indexAt(event.position().toPoint()).row(), Modifier.ShiftModifier)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        before = self.currentIndex().row()
        super().keyPressEvent(event)
        if event.key() == Qt.Key.Key_Space:
            self._choose(max(before, 0), Modifier.ControlModifier)
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._sort(max(self.currentIndex().column(), 0))
        elif (
            self.currentIndex().row() != before and not event.modifiers() & Modifier.ControlModifier
        ):
            self._choose(self.currentIndex().row(), event.modifiers())

    def _sort(self, column: int) -> None:
        """Upwards, and downwards if it is so already."""
        header, order = self.horizontalHeader(), Qt.SortOrder.AscendingOrder
        if (header.sortIndicatorSection(), header.sortIndicatorOrder()) == (column, order):
            order = Qt.SortOrder.DescendingOrder
        header.setSortIndicator(column, order)

    def _choose(self, row: int, modifiers: Modifier) -> None:
        listing = self.rows.listing
        if not listing or not 0 <= row < len(listing.ids):
            return
        mode, item = "replace", int(listing.ids[row])
        if not modifiers & Modifier.ShiftModifier:
            self._anchor = row
        if modifiers & Modifier.ControlModifier:
            mode = "subtract" if among(self.workspace.selection[listing.of], item) else "add"
        first, last = sorted((self._anchor, row))
        self.choosing = True
        select(self.workspace, listing.of, listing.ids[first : last + 1], mode)
        self.choosing = False
        if listing.of == "samples":
            own = len(self.workspace.current.dataset.values)  # new samples follow these
            self.workspace.look_at(item if item < own else item - own, new=item >= own)
