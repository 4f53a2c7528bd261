"""The import preview: the file as the reader sees it, and every option that changes that."""

import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QItemSelectionModel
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

from ..plotting.theme import Theme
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
    silently,
)
from .preview_model import PreviewModel

LONGEST_VERDICT, MOST_OFFERED = 400, 200
ACROSS = 5  # options in a row
SIZE = 940, 560
LONG_PARTS = {
    "sample": ("Sample column", "The column that says which sample a value belongs to"),
    "variable": ("Variable column", "The column that says what was measured"),
    "value": ("Value column", "The column that holds the numbers"),
}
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
        {"rows": "Rows", "columns": "Columns", "long": "Long table: one value a row"},
    ),
    "stacking": ("Three-dimensional data", "What the three axes of an array are", STACKINGS),
}


def _size(text: str) -> tuple[int, ...] | None:
    sides = tuple(int(side) for side in re.findall(r"[1-9]\d{0,4}", text))
    return sides if len(sides) == 2 else None


def _codes(text: str) -> tuple[float, ...] | None:
    return (
        tuple(map(float, re.findall(r"-?\d+(?:\.\d+)?(?:e[+-]?\d+)?", text.replace("−", "-"))))
        or None
    )


def _side(text: str) -> int | None:
    return int(text) if re.fullmatch(r"[0-9]{1,4}", text) else None


class Typed(NamedTuple):
    """An option that is typed in. Left empty, it is worked out from the file."""

    title: str
    tip: str
    parse: Callable[[str], Any]
    between: str = " × "
    none: Any = ()  # what the word "none" gives


TYPED = {
    "missing_codes": Typed("Missing-value codes", "Such as -999, -99; or 'none'", _codes, ", "),
    "image_shape": Typed(
        "Each sample is an image of", "Height × width, such as 28x28; or 'none'", _size
    ),
    "resize": Typed("Resize images to", "Height × width, such as 120x160", _size, none=None),
    "patch": Typed(
        "Cut one image into squares of", "Their side in pixels; 0 for rows", _side, none=None
    ),
}


class ImportDialog(QDialog):
    def __init__(
        self, parent: QWidget, path: Path, options: ReadOptions, theme: Theme, why: str = ""
    ) -> None:
        super().__init__(parent)
        self._why = why  # shown at first, as its cause may lie beyond the previewed rows
        self.path, self.options, self.worker = path, options, Worker(self)
        self.setWindowTitle(f"Import options: {path.name}")
        self.fields = self._make_fields()
        self.grid = QGridLayout()
        self.model = PreviewModel(theme, self)
        self.table, self.role_row = self._make_table(), self._make_role_row()
        self.verdict = label(wraps=True)
        self.ok = button("Open", "Read the file with these options", self._accept, "primary")
        self.ok.setDefault(True)
        footer = row(self.verdict, button("Cancel", "Change nothing", self.reject), self.ok)
        footer.setStretch(0, 1)
        self.setLayout(column(self.grid, self.table, self.role_row, footer, gap=8, margins=[12]))
        self.resize(*SIZE)
        self.finished.connect(self.worker.drop)
        self._look()

    def _make_fields(self) -> dict[str, QWidget]:
        self.choices = {
            name: choice(title, tip, {}, partial(self._choose, name))
            for name, (title, tip, _) in CHOICES.items()
        }
        self.long = {
            part: choice(title, tip, {}, partial(self._set_long, part))
            for part, (title, tip) in LONG_PARTS.items()
        }
        self.header = number(
            "Header row",
            "The row that names the columns; 0 if there is none",
            -1,
            999,
            lambda n: self._choose("header_row", None if n < 0 else n),
        )
        self.header.setSpecialValueText("Automatic")
        with silently(self.header):
            self.header.setValue(-1 if self.options.header_row is None else self.options.header_row)
        self.typed = {name: described(QLineEdit(), t.title, t.tip) for name, t in TYPED.items()}
        for name, edit in self.typed.items():
            if (value := getattr(self.options, name)) is not None:
                parts = value if isinstance(value, tuple) else (value,)
                edit.setText(TYPED[name].between.join(f"{x:.15g}" for x in parts) or "none")
            edit.setPlaceholderText("Automatic")
            edit.editingFinished.connect(partial(self._set_typed, name))
        self.grey = described(QCheckBox("Make colour images grey"), "Make colour images grey")
        self.grey.setChecked(self.options.grey)
        self.grey.toggled.connect(lambda on: self._set(grey=on))
        controls: dict[str, QWidget] = {
            **self.choices,
            **self.long,
            **self.typed,
            "header_row": self.header,
        }
        fields = {
            name: holding(column(label(control.accessibleName(), "caption"), control, gap=2))
            for name, control in controls.items()
        }
        fields["grey"] = holding(column(None, self.grey, 3))
        for field in fields.values():
            field.setParent(self)  # also those that do not apply, so that they go with the dialog
            field.hide()
        return fields

    def _make_table(self) -> QTableView:
        table = described(QTableView(), "The first rows of the file")
        table.setModel(self.model)
        # Or each row number would ask about every selected column before it is painted.
        table.verticalHeader().setSelectionModel(QItemSelectionModel(self.model, self))
        table.setTabKeyNavigation(False)
        table.setWordWrap(False)
        table.setSelectionBehavior(QAbstractItemView.SelectionBehavior.SelectColumns)
        table.horizontalHeader().setDefaultSectionSize(132)
        table.verticalHeader().setDefaultSectionSize(23)
        table.selectionModel().selectionChanged.connect(self._name_selection)
        return table

    def _make_role_row(self) -> QWidget:
        tip = "Click columns above, or type a name, a range (3-10, Fe..Zn) or a pattern (LFQ*)"
        self.columns = described(QLineEdit(), "Columns", tip)
        self.columns.setPlaceholderText("Click columns, or type 3-10 or LFQ*")
        roles = [
            button(
                name, f"Give these columns the role: {name.lower()}", partial(self._assign, role)
            )
            for role, name in ROLES.items()
        ]
        reset = button("Reset", "Forget the roles and answers that you gave", self._reset, "link")
        return holding(row(self.columns, label("are"), *roles, reset))

    def _set(self, **changes: Any) -> None:
        if (options := replace(self.options, **changes)) != self.options:
            self.options = options
            self._look()

    def _choose(self, name: str, value: Any) -> None:
        changes = {name: value}
        if name == "samples_in":
            is_long = value == "long"
            long = self._first_long() if is_long else () if value else None
            changes = {name: None if is_long else value, "long": long}
        elif name in ("part", "separator", "header_row"):
            changes["long"] = None
        if "long" in changes and replace(self.options, **changes) != self.options:
            changes |= {"roles": (), "label": None}  # another layout has other names
        self._set(**changes)

    def _first_long(self) -> tuple[str, ...] | None:
        names = self.model.seen.names
        return self.model.seen.long or ((*names[:2], names[-1]) if names[2:] else None)

    def _set_long(self, part: str, name: str | None) -> None:
        if not name:  # the several columns that name the sample already
            return
        *keys, variable, value = self.options.long or self.model.seen.long
        parts = {"sample": keys, "variable": [variable], "value": [value]}
        for other, names in parts.items():
            if name in names and other != part:  # the two change places
                parts[other] = [own for own in names if own != name] + parts[part]
        parts[part] = [name]
        self._set(long=(*parts["sample"], parts["variable"][0], parts["value"][0]))

    def _set_typed(self, name: str) -> None:
        text, option = self.typed[name].text().strip().lower(), TYPED[name]
        self._set(**{name: option.none if text == "none" else option.parse(text)})

    def _name_selection(self) -> None:
        parts = self.table.selectionModel().selection().toList()
        if spans := sorted({(part.left() + 1, part.right() + 1) for part in parts}):
            self.columns.setText("; ".join(f"#{a}" if a == b else f"#{a}-{b}" for a, b in spans))

    def _assign(self, role: str) -> None:
        parts = (part.strip() for part in self.columns.text().split(";"))
        if wanted := tuple((part, role) for part in parts if part):
            kept = None if role == "class" else self.options.label
            self._set(roles=self.options.roles + wanted, label=kept)

    def _reset(self) -> None:
        self._set(roles=(), label=None, rules=())

    def _accept(self) -> None:
        for name in self.typed:
            self._set_typed(name)
        self.accept()

    def _look(self) -> None:
        path, options = self.path, self.options
        self.worker.submit(lambda _: preview(path, options), self._show, lambda _: None, quiet=True)

    def _show(self, seen: Preview) -> None:
        across = self.table.horizontalScrollBar().value()
        self.model.show(seen)
        self.table.horizontalScrollBar().setValue(across)
        self._show_choices(seen)
        wanted, across = self._applying(seen), ACROSS if seen.is_table else 3
        for place in range(ACROSS):
            self.grid.setColumnStretch(place, int(place < across))
        for name, field in self.fields.items():
            if name in wanted:
                self.grid.addWidget(field, *divmod(wanted.index(name), across))
            field.setVisible(name in wanted)
        self.table.setVisible(seen.is_table)
        self.role_row.setVisible(seen.is_table)
        problem, self._why = seen.problem or self._why, ""
        said = re.sub(r" \(--[\w-]+\)", "", problem) or seen.summary  # no batch flags
        self.verdict.setText(said[:LONGEST_VERDICT])
        self.verdict.setStyleSheet(f"color: {self.model.theme['warm']}" if problem else "")
        if not seen.is_table:
            self.adjustSize()

    def _show_choices(self, seen: Preview) -> None:
        for name, box in self.choices.items():
            chosen = getattr(self.options, name)
            if name == "samples_in" and self.options.long:
                chosen = "long"
            found = f" ({seen.found[name]})" if name in seen.found and chosen is None else ""
            offered = CHOICES[name][2] or {part: part for part in seen.parts}
            offered = {key: text for key, text in offered.items() if key != "long" or seen.is_table}
            offer(box, {None: f"Automatic{found}"} | offered)
            show_choice(box, chosen)
        if long := self.options.long or seen.long:
            columns = {name: name for name in seen.names[:MOST_OFFERED]}
            for box, names in zip(self.long.values(), (long[:-2], long[-2:-1], long[-1:])):
                offer(box, {None: " and ".join(names)} | columns if names[1:] else columns)
                show_choice(box, None if names[1:] else names[0])

    def _applying(self, seen: Preview) -> list[str]:
        """The options that mean anything for this file, in the order in which they stand."""
        wanted = ["part"] if seen.parts[1:] else []
        if not seen.is_table:
            own = (
                ["decimal"]
                if self.path.is_dir()
                else ["samples_in", "stacking", "image_shape", "patch"]
            )
            return [*wanted, *own, "resize", "grey"]
        if "separator" in seen.found or not seen.cells:
            wanted += ["separator", "encoding"]
        wanted += ["decimal", "header_row", "missing_codes", "samples_in"]
        return [*wanted, *(LONG_PARTS if self.options.long or seen.long else ["image_shape"])]
