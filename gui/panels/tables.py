"""The Data table and the table of variables: sortable, searchable, and linked to the selection."""

from dataclasses import replace

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QCheckBox, QLineEdit

from ..figures.kind import Kind
from ..figures.listings import Listing
from ..figures.scene import Glance, Scene
from ..plotting.marks import among
from ..state.worker import Worker
from ..state.workspace import Workspace
from ..widgets.controls import button, described, tool
from .linked_table import LinkedTable
from .panel import Panel, select

FEW_ROWS = 5  # which need no searching


class TablePanel(Panel):
    of, column_width = "", 110

    def __init__(self, workspace: Workspace, kind: Kind) -> None:
        self.table = LinkedTable(workspace)
        super().__init__(workspace, kind, self.table)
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
        self.select_all = button(
            "Select all", "Select every row that is listed", self._select_listed
        )
        self.add_tools(self.only_selected, self.search, self.select_all)
        self.buttons.addWidget(
            tool(
                "copy",
                f"Copy {self.title}",
                self._copy,
                "Copy the listed rows as they are shown. Export › Tables has every digit.",
            )
        )
        self._copier = Worker(self)

    def _copy(self) -> None:
        def done(text: str) -> None:
            QApplication.clipboard().setText(text)
            self.workspace.said.emit(f"Copied the table: {self.title}")

        if listing := self.table.rows.listing:
            self._copier.submit(listing.as_text, done, self.workspace.report)

    def sync(self, scene: Scene) -> None:
        worth_it = len(self.workspace.selection[self.of]) > FEW_ROWS or bool(self.search.text())
        self.search.setVisible(worth_it)
        self.select_all.setVisible(worth_it)

    def glancing(self) -> Glance:
        descending = self.header.sortIndicatorOrder() == Qt.SortOrder.DescendingOrder
        if not self.table.choosing or not self.only_selected.isChecked():
            self._listed = self.workspace.selection[self.of]  # a click must not remove other rows
        return replace(
            self.glance,
            search=self.search.text(),
            sorting=(self.header.sortIndicatorSection(), descending),
            only=self._listed.tobytes() if self.only_selected.isChecked() else None,
        )

    def present(self, listing: Listing) -> None:
        across, first_time = self.table.horizontalScrollBar().value(), not self.table.rows.listing
        column = self.table.currentIndex().column()
        self.table.rows.show(listing)
        if self.table.hasFocus():  # the keys go on from the same column
            self.table.setCurrentIndex(self.table.rows.index(0, column))
        self.header.resizeSection(0, self.column_width + 20)
        self.header.setStretchLastSection(listing.width - 1 in listing.text_columns)
        self.table.horizontalScrollBar().setValue(across)
        if first_time:
            self.table.doItemsLayout()
            self._reveal()

    def clear(self) -> None:
        self.table.rows.show(None)

    def show_selection(self) -> None:
        self.table.viewport().update()
        if not self.table.choosing and not self.only_selected.isChecked():
            self._reveal()

    def _reveal(self) -> None:
        if listing := self.table.rows.listing:
            for first in among(self.workspace.selection[self.of], listing.ids).nonzero()[0][:1]:
                self.table.verticalScrollBar().setValue(int(first) - 2)

    def _select_listed(self) -> None:
        if listing := self.table.rows.listing:
            select(self.workspace, self.of, listing.ids)


class DataPanel(TablePanel):
    of, column_width = "samples", 124


class VariablesPanel(TablePanel):
    of, column_width = "variables", 122
