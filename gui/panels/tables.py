"""The Data table and the table of variables: sortable, searchable, and linked to the selection."""

from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QCheckBox, QLineEdit

from engine.base.errors import Progress
from engine.project.project import Analysis

from ..figures.listings import Listing, data_listing, variable_listing
from ..state.worker import Worker
from ..state.workspace import Workspace
from ..widgets.controls import button, described, tool
from .linked_table import LinkedTable
from .panel import Panel, Work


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
        if listing := self.table.rows.listing:
            self._copier.submit(
                listing.as_text, QApplication.clipboard().setText, self.workspace.report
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
        self.header.resizeSection(0, self.column_width + 20)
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
    title, of, column_width = "All variables", "variables", 122
    tip = (
        "Eigenvector: the variable's weight in the component. Correlation: with the scores. "
        "cos²: the share of the "
        "variable that the component explains. Contribution: the share of the component that "
        "the variable makes up."
    )

    def listing(self, analysis: Analysis, progress: Progress) -> Listing:
        return variable_listing(analysis, progress)
