"""Choosing the tables to export, and their form."""

import math

from PySide6.QtWidgets import QCheckBox, QDialog, QGridLayout, QWidget

from engine.output.export import TABLE_FORMATS, available_tables
from engine.output.tables import TABLES
from engine.project.project import Analysis

from ..widgets.controls import button, choice, column, described, label, row


class TablesDialog(QDialog):
    def __init__(self, parent: QWidget, analysis: Analysis) -> None:
        super().__init__(parent)
        self.setWindowTitle("Export tables")
        self.boxes = {
            name: described(
                QCheckBox(TABLES[name].title), TABLES[name].title, f"The table '{name}'"
            )
            for name in available_tables(analysis)
        }
        save = button("Save…", "Choose where to save the tables", self.accept, "primary")
        save.setDefault(True)
        grid, rows = QGridLayout(), math.ceil(len(self.boxes) / 2)
        for place, (name, box) in enumerate(self.boxes.items()):
            grid.addWidget(box, place % rows, place // rows)
            box.setChecked(TABLES[name].ticked)
            box.toggled.connect(lambda: save.setEnabled(bool(self.chosen)))
        self.form = choice(
            "Format",
            "Excel in much of Europe expects semicolons and decimal commas in CSV files",
            TABLE_FORMATS,
            letters=32,
        )
        kept = label(f"At full precision, for the {analysis.k} components kept.", "muted")
        buttons = row(None, button("Cancel", "Save nothing", self.reject), save)
        self.setLayout(column(kept, 2, grid, 6, self.form, 6, buttons, margins=[16]))

    @property
    def chosen(self) -> list[str]:
        return [name for name, box in self.boxes.items() if box.isChecked()]
