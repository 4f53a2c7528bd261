"""Making an annotation: from the selected samples, or from parts of the samples' names."""

from PySide6.QtWidgets import QCheckBox, QDialog, QDialogButtonBox, QFormLayout, QLineEdit, QWidget

from engine.base.phrases import listed, made_unique
from engine.project import grouping

from ..state.workspace import Workspace
from ..widgets.controls import described, label, without_shortcuts
from . import asking

MOST_PARTS, PREVIEWED = 10, 500
Button = QDialogButtonBox.StandardButton


class GroupingDialog(QDialog):
    def __init__(self, parent: QWidget, workspace: Workspace, title: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.setMinimumWidth(380)
        self.workspace, self.project = workspace, workspace.current.project
        self.form, self.preview = QFormLayout(self), label(style="muted", wraps=True)
        taken = [
            a.name for a in self.project.dataset.annotations if a.name not in self.project.made
        ]
        usual = made_unique([*taken, "Group"])[-1]
        self.name = described(QLineEdit(usual), "Name of the annotation")
        self.name.textChanged.connect(self.check)
        self.form.addRow("Annotation", self.name)
        self.buttons = QDialogButtonBox(Button.Ok | Button.Cancel)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    def ask(self) -> None:
        self.form.addRow(self.preview)
        self.form.addRow(self.buttons)
        self.check()
        asking.show(self, self.apply)

    def outcome(self) -> tuple[bool, str]:
        """Whether the choices make groups, and a line on them."""
        raise NotImplementedError

    def apply(self) -> None:
        raise NotImplementedError

    def check(self) -> None:
        (ready, text), name = self.outcome(), self.name.text().strip()
        if grouping.is_taken(self.project, name):
            ready, text = False, f"The data have a column '{name}' already."
        self.preview.setText(text)
        self.buttons.button(Button.Ok).setEnabled(ready and bool(name))


class FromSelection(GroupingDialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, workspace, "Group the selected samples")
        self.chosen = workspace.selection["samples"]
        self.value = described(QLineEdit("selected"), "Name of this group")
        self.value.textChanged.connect(self.check)
        self.form.addRow("These samples are", self.value)

    def outcome(self) -> tuple[bool, str]:
        earlier = self.name.text().strip() in self.project.made
        rest = "keep their groups" if earlier else f"become “{grouping.OTHERS}”"
        return bool(self.value.text().strip()), f"The other samples {rest}."

    def apply(self) -> None:
        name, value, chosen = self.name.text().strip(), self.value.text().strip(), self.chosen
        self.workspace.edit(
            "new group",
            lambda project, _: grouping.with_annotation(
                project, grouping.from_selection(project, name, value, chosen)
            ),
        )


class FromNames(GroupingDialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent, workspace, "Groups from the sample names")
        self.names = self.project.dataset.sample_names[:PREVIEWED]
        example = max(self.names, key=lambda name: len(grouping.name_parts(name)))
        self.form.addRow(label(f"Which parts of “{example[:60]}” name its group?", wraps=True))
        self.parts = []
        for number, part in enumerate(grouping.name_parts(example)[:MOST_PARTS], 1):
            box = described(QCheckBox(without_shortcuts(part[:40])), f"Part {number}")
            box.setChecked(number == 1)
            box.toggled.connect(self.check)
            self.form.addRow(f"Part {number}", box)
            self.parts.append(box)

    def _ticked(self) -> list[int]:
        return [index for index, box in enumerate(self.parts) if box.isChecked()]

    def outcome(self) -> tuple[bool, str]:
        levels = grouping.from_names("", self.names, self._ticked()).levels
        return bool(levels), f"Groups: {listed(levels)}" if levels else "Tick a part."

    def apply(self) -> None:
        name, parts = self.name.text().strip(), self._ticked()
        self.workspace.edit(
            "new groups",
            lambda project, _: grouping.with_annotation(
                project, grouping.from_names(name, project.dataset.sample_names, parts)
            ),
        )
