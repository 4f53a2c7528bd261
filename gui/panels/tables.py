"""The Data table and the table of variables: sortable, searchable, and linked to the selection."""

from collections.abc import Callable
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QFont, QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QAbstractItemView, QCheckBox, QLineEdit, QTableView

from engine.errors import Progress
from engine.project import Analysis

from ..figures.listings import Listing, data_listing, variable_listing
from ..plotting.theme import colour
from ..widgets import as_tooltip, button, described
from ..workspace import Workspace
from .panel import Panel, Work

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
        return self.listing.heading(section)[:80] if role == Role.DisplayRole else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        answer = self._answers.get(role)
        return (
            answer(self.listing, int(self.listing.ids[index.row()]), index.column())
            if answer and self.listing
            else None
        )

    @staticmethod
    def _alignment(listing: Listing, item: int, column: int) -> Any:
        return LEFT if column in listing.text_columns else RIGHT

    def _background(self, listing: Listing, item: int, column: int) -> Any:
        if listing.cell(item, column)[1] == "filled":
            return colour(self.workspace.theme, "caution")
        return (
            colour(self.workspace.theme, "tint")
            if self.workspace.selection[listing.of][item]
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
        header.setTextElideMode(Qt.TextElideMode.ElideRight)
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
        elif (
            self.currentIndex().row() != before and not event.modifiers() & Modifier.ControlModifier
        ):
            self._choose(self.currentIndex().row(), event.modifiers())

    def _choose(self, row: int, modifiers: Modifier) -> None:
        listing = self.rows.listing
        if not listing or not 0 <= row < len(listing.ids):
            return
        mode, item = "replace", int(listing.ids[row])
        if not modifiers & Modifier.ShiftModifier:
            self._anchor = row
        if modifiers & Modifier.ControlModifier:
            mode = "subtract" if self.workspace.selection[listing.of][item] else "add"
        first, last = sorted((self._anchor, row))
        self.choosing = True
        self.workspace.select(listing.of, listing.ids[first : last + 1], mode)
        self.choosing = False
        if listing.of == "samples":
            self.workspace.look_at(item)


class TablePanel(Panel):
    follows, slow, of, column_width = ("axes",), True, "", 110

    def __init__(self, workspace: Workspace) -> None:
        self.table = LinkedTable(workspace)
        super().__init__(workspace, self.table)
        self.header = self.table.horizontalHeader()
        self.header.setDefaultSectionSize(self.column_width)
        self.header.sortIndicatorChanged.connect(self.refresh)
        self.search = described(
            QLineEdit(), f"Search the {self.of}", "Show only rows with this in their name"
        )
        self.search.setPlaceholderText("Search")
        self.search.setMaximumWidth(150)
        self.search.textChanged.connect(self.refresh)
        self.only_selected = described(QCheckBox("Selected only"), f"Only the selected {self.of}")
        self.only_selected.toggled.connect(self.refresh)
        self.add_tools(
            self.only_selected,
            self.search,
            button("Select all", "Select every row that is listed", self._select_listed),
        )

    def listing(self, analysis: Analysis, progress: Progress) -> Listing:
        raise NotImplementedError

    def choices(self) -> tuple[Any, ...]:
        descending = self.header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        return (
            self.search.text(),
            self.header.sortIndicatorSection(),
            descending,
            self.only_selected.isChecked(),
        )

    def work(self, analysis: Analysis) -> Work:
        search, column, descending, only = self.choices()
        mask = self.workspace.selection[self.of] if only else None
        return lambda progress: self.listing(analysis, progress).arranged(
            search, column, descending, mask, progress
        )

    def present(self, listing: Listing) -> None:
        across, first_time = self.table.horizontalScrollBar().value(), not self.table.rows.listing
        self.table.rows.show(listing)
        self.header.resizeSection(0, self.column_width + 34)
        self.table.horizontalScrollBar().setValue(across)
        if first_time:
            self.table.doItemsLayout()
            self._reveal()

    def clear(self) -> None:
        self.table.rows.show(None)

    def show_selection(self) -> None:
        self.table.viewport().update()
        if self.table.choosing:
            return
        if self.only_selected.isChecked():
            self.redraw()
        else:
            self._reveal()

    def _reveal(self) -> None:
        if listing := self.table.rows.listing:
            for first in self.workspace.selection[self.of][listing.ids].nonzero()[0][:1]:
                self.table.verticalScrollBar().setValue(int(first) - 2)

    def _select_listed(self) -> None:
        if listing := self.table.rows.listing:
            self.workspace.select(self.of, listing.ids)


class DataPanel(TablePanel):
    title, of, column_width = "Data", "samples", 124
    tip = "The values as they were read. Click a heading to sort."

    def listing(self, analysis: Analysis, progress: Progress) -> Listing:
        return data_listing(analysis, progress)


class VariablesPanel(TablePanel):
    title, of, column_width = "All variables", "variables", 110
    tip = (
        "Eigenvector: the variable's weight in the component. Correlation: with the scores. "
        "cos²: the share of the "
        "variable that the component explains. Contribution: the share of the component that "
        "the variable makes up."
    )

    def listing(self, analysis: Analysis, progress: Progress) -> Listing:
        return variable_listing(analysis, progress)
