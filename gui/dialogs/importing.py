"""The import preview: the file as the reader sees it, and every option that changes that."""

import re
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import (
    QAbstractTableModel,
    QItemSelectionModel,
    QModelIndex,
    QPersistentModelIndex,
    Qt,
)
from PySide6.QtWidgets import (
    QAbstractItemView,
    QCheckBox,
    QDialog,
    QGridLayout,
    QLineEdit,
    QTableView,
    QWidget,
)

from engine import ReadOptions
from engine.data.options import DECIMALS, ENCODINGS, ROLES, SEPARATORS, STACKINGS
from engine.readers.preview import Preview, preview

from ..plotting.theme import Theme, colour
from ..state.worker import Worker
from ..widgets.controls import (
    button,
    choice,
    column,
    described,
    holding,
    label,
    number,
    offer,
    row,
    show_choice,
)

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
CHOICES: dict[str, tuple[str, str, dict[Any, str]]] = {
    "part": ("Sheet or array", "The part of the file to open", {}),
    "separator": (
        "Separator",
        "What stands between cells",
        {sign: name.capitalize() for name, sign in SEPARATORS.items()},
    ),
    "decimal": (
        "Decimal mark",
        "As in 1.5 or 1,5",
        {sign: name.capitalize() for name, sign in DECIMALS.items()},
    ),
    "encoding": (
        "Encoding",
        "Change this if letters such as µ look wrong",
        {name: name for name in ENCODINGS},
    ),
    "samples_in": (
        "Samples are in",
        "Whether a sample is a row or a column",
        {"rows": "Rows", "columns": "Columns"},
    ),
    "stacking": ("Three-dimensional data", "What the three axes of an array are", STACKINGS),
}


class PreviewModel(QAbstractTableModel):
    def __init__(self, theme: Theme) -> None:
        super().__init__()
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
        names = ROLES | TURNED_ROLES if self.seen.found.get("samples_in") == "columns" else ROLES
        return f"{section + 1}  {names[self._role(section)]}"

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


class ImportDialog(QDialog):
    def __init__(
        self, parent: QWidget, path: Path, options: ReadOptions, theme: Theme, why: str = ""
    ) -> None:
        super().__init__(parent)
        self._why = why  # shown at first, as its cause may lie beyond the previewed rows
        self.path, self.options, self.worker = path, options, Worker(self)
        self.setWindowTitle(f"Import options: {path.name}")
        self.choices = {
            name: choice(title, tip, {}, partial(self._set, name), 17)
            for name, (title, tip, _) in CHOICES.items()
        }
        self.header = number(
            "Header row",
            "The row that names the columns; 0 if there is none",
            -1,
            999,
            lambda n: self._set("header_row", None if n < 0 else n),
        )
        self.header.setSpecialValueText("Automatic")
        self.sizes = {
            "image_shape": described(
                QLineEdit(),
                "Each sample is an image of",
                "Height × width, such as 28x28; or 'none'",
            ),
            "resize": described(QLineEdit(), "Resize images to", "Height × width, such as 120x160"),
        }
        for name, edit in self.sizes.items():
            size = getattr(options, name)
            edit.setText("" if size is None else " × ".join(map(str, size[:2])) or "none")
            edit.setPlaceholderText("height × width")
            edit.editingFinished.connect(partial(self._set_size, name))
        self.grey = described(QCheckBox("Make colour images grey"), "Make colour images grey")
        self.grey.setChecked(options.grey)
        self.grey.toggled.connect(lambda on: self._set("grey", on))
        self.header.blockSignals(True)
        self.header.setValue(-1 if options.header_row is None else options.header_row)
        self.header.blockSignals(False)
        controls: dict[str, QWidget] = {**self.choices, "header_row": self.header, **self.sizes}
        self.fields = {
            name: holding(column(label(c.accessibleName(), "caption"), c, gap=2))
            for name, c in controls.items()
        }
        self.fields["grey"] = holding(column(None, self.grey, 3))
        for field in self.fields.values():
            field.setParent(self)  # also those that do not apply, so that they go with the dialog
        self.grid = QGridLayout()
        self.model, self.table = (
            PreviewModel(theme),
            described(QTableView(), "The first rows of the file"),
        )
        self.model.setParent(self)
        self.table.setModel(self.model)
        # Or each row number would ask about every selected column before it is painted.
        self.table.verticalHeader().setSelectionModel(QItemSelectionModel(self.model, self))
        self.table.setTabKeyNavigation(False)
        self.table.setWordWrap(False)
        self.table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectColumns)
        self.table.horizontalHeader().setDefaultSectionSize(118)
        self.table.verticalHeader().setDefaultSectionSize(23)
        self.table.selectionModel().selectionChanged.connect(self._name_selection)
        self.columns = described(
            QLineEdit(),
            "Columns",
            "Click columns above, or type a name, a range (3-10, Fe..Zn) or a pattern (LFQ*)",
        )
        self.columns.setPlaceholderText("Click columns, or type 3-10 or LFQ*")
        roles = [
            button(
                name, f"Give these columns the role: {name.lower()}", partial(self._assign, role)
            )
            for role, name in ROLES.items()
        ]
        self.role_row = holding(
            row(
                self.columns,
                label("are"),
                *roles,
                button("Reset", "Forget the roles that you chose", self._reset, "link"),
            )
        )
        self.verdict = label(wraps=True)
        self.ok = button("Open", "Read the file with these options", self._accept, "primary")
        self.ok.setDefault(True)
        footer = row(self.verdict, button("Cancel", "Change nothing", self.reject), self.ok)
        footer.setStretch(0, 1)
        self.setLayout(column(self.grid, self.table, self.role_row, footer, gap=10, margins=[16]))
        self.resize(940, 560)
        self.finished.connect(self.worker.drop)
        self._look()

    def _set(self, name: str, value: Any) -> None:
        if getattr(self.options, name) != value:
            # Roles are given by name, and another layout has other names.
            fresh: dict[str, Any] = (
                {"roles": (), "label": None}
                if name in ("part", "separator", "header_row", "samples_in")
                else {}
            )
            self.options = replace(self.options, **{name: value}, **fresh)
            self._look()

    def _set_size(self, name: str) -> None:
        text = self.sizes[name].text()
        sides = tuple(int(side) for side in re.findall(r"[1-9]\d{0,4}", text))
        self._set(
            name,
            sides
            if len(sides) == 2
            else ()
            if name == "image_shape" and text.strip().lower() == "none"
            else None,
        )

    def _name_selection(self) -> None:
        spans = sorted(
            (part.left() + 1, part.right() + 1)
            for part in self.table.selectionModel().selection().toList()
        )
        if spans:
            self.columns.setText(
                "; ".join(f"#{a}" if a == b else f"#{a}-{b}" for a, b in dict.fromkeys(spans))
            )

    def _assign(self, role: str) -> None:
        if wanted := tuple(
            (part.strip(), role) for part in self.columns.text().split(";") if part.strip()
        ):
            self.options = replace(
                self.options, label=None if role == "class" else self.options.label
            )
            self._set("roles", self.options.roles + wanted)

    def _reset(self) -> None:
        self.options = replace(self.options, roles=(), label=None)
        self._look()

    def _accept(self) -> None:
        for name in self.sizes:
            self._set_size(name)
        self.accept()

    def _look(self) -> None:
        path, options = self.path, self.options
        self.worker.submit(lambda _: preview(path, options), self._show, lambda _: None, quiet=True)

    def _show(self, seen: Preview) -> None:
        across = self.table.horizontalScrollBar().value()
        self.model.show(seen)
        self.table.horizontalScrollBar().setValue(across)
        for name, box in self.choices.items():
            found = (
                f" ({seen.found[name]})"
                if name in seen.found and getattr(self.options, name) is None
                else ""
            )
            offer(
                box,
                {None: f"Automatic{found}"}
                | (CHOICES[name][2] or {part: part for part in seen.parts}),
            )
            show_choice(box, getattr(self.options, name))
        wanted = ["part"] * (len(seen.parts) > 1)
        if seen.is_table:
            wanted += ["separator", "encoding"] * (
                not seen.parts and self.path.suffix != ".parquet"
            ) + ["decimal", "header_row", "samples_in", "image_shape"]
        else:
            wanted += (
                ["decimal"] if self.path.is_dir() else ["samples_in", "stacking", "image_shape"]
            )
            wanted += ["resize", "grey"]
        for name, field in self.fields.items():
            if name in wanted:
                self.grid.addWidget(
                    field, *divmod(wanted.index(name), 5 if len(wanted) == 5 else 3)
                )
            field.setVisible(name in wanted)
        self.table.setVisible(seen.is_table)
        self.role_row.setVisible(seen.is_table)
        problem, self._why = seen.problem or self._why, ""
        self.verdict.setText(re.sub(r" \(--\w+\)", "", problem) or seen.summary)  # no batch flags
        self.verdict.setStyleSheet(f"color: {self.model.theme['warm']}" if problem else "")
        if not seen.is_table:
            self.adjustSize()
