"""The selection tools, what is selected, and what can be done with it."""

import operator
from functools import partial

import numpy as np
from PySide6.QtWidgets import QButtonGroup, QMenu, QSizePolicy, QWidget

from engine.base.phrases import counted
from engine.data.dataset import Annotation, Numbered, named
from engine.project.grouping import with_supplementary

from ..dialogs.grouping import FromNames, FromSelection
from ..panels.hint import thumbnail
from ..panels.option_controls import empty
from ..state.workspace import Workspace
from ..widgets.controls import button, label, open_under, row, tool, without_shortcuts

TOOLS = {
    "pan": ("Pan", "Drag to move the plot"),
    "rectangle": ("Rectangle", "Drag a rectangle to select. Shift adds, Ctrl takes away."),
    "lasso": ("Lasso", "Draw round points to select them. Shift adds, Ctrl takes away."),
}
THUMBNAILS, SIDE = 10, 32
MOST_LISTED = 40  # annotations, and groups of each


class SelectionBar(QWidget):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.workspace, self.tools = workspace, QButtonGroup(self)
        for key, (name, tip) in TOOLS.items():
            made = tool(key, name, partial(self._use, key), f"{name}: {tip}")
            made.setCheckable(True)
            made.setChecked(key == workspace.tool)
            self.tools.addButton(made)
        self.text = label(style="muted")
        self.text.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        self.thumbnails = [label() for _ in range(THUMBNAILS)]
        self.treatments = {
            how: button(how.capitalize(), tip, partial(workspace.treat_selection, how))
            for how, tip in {
                "exclude": "Fit again without what is selected",
                "keep only": "Fit again with only what is selected",
                "put back": "Bring the selected ones back into the fit",
            }.items()
        }
        self.clear = button("Clear", "Select nothing (Esc)", workspace.clear_selection)
        self.menu = QMenu(self)
        self.menu.aboutToShow.connect(self._fill_menu)
        self.groups = tool(
            "options", "Groups", self._open_menu, "Select, keep or make groups of samples"
        )
        pictures = row(*self.thumbnails, gap=2)
        self.setLayout(
            layout := row(
                *self.tools.buttons(),
                self.groups,
                6,
                self.text,
                pictures,
                6,
                *self.treatments.values(),
                self.clear,
                gap=4,
            )
        )
        layout.setStretchFactor(self.text, 1)
        self.setFixedHeight(SIDE + 2)
        self._shown: tuple[object, ...] = ()
        workspace.selection_changed.connect(self._sync)
        workspace.changed.connect(self._sync)

    def _use(self, name: str) -> None:
        self.workspace.tool = name
        self.workspace.changed.emit()

    def _open_menu(self) -> None:
        open_under(self.menu, self.groups)

    def _fill_menu(self) -> None:
        workspace, menu = self.workspace, self.menu
        empty(menu)
        for title, keep in (("Select a group", False), ("Keep only a group", True)):
            menu.addMenu(inner := QMenu(title, menu))
            for annotation in workspace.current.dataset.annotations[:MOST_LISTED]:
                if annotation.is_grouping:
                    self._list_groups(inner, annotation.as_groups(), keep)
            inner.setEnabled(not inner.isEmpty())
        menu.addSeparator()
        chosen = workspace.selection["samples"]
        for action in (
            menu.addAction("Make the selection supplementary", partial(self._set_aside, chosen)),
            menu.addAction(
                "Make a group of the selection…", lambda: FromSelection(self, workspace).ask()
            ),
        ):
            action.setEnabled(bool(chosen.any()))
        menu.addAction(
            "Make groups from the sample names…", lambda: FromNames(self, workspace).ask()
        )

    def _list_groups(self, menu: QMenu, groups: Annotation, keep: bool) -> None:
        if len(levels := groups.levels or ()) <= MOST_LISTED:
            menu.addMenu(inner := QMenu(without_shortcuts(groups.name[:60]), menu))
            for code, level in enumerate(levels):
                inner.addAction(
                    without_shortcuts(level[:60]), partial(self._take, groups, code, keep)
                )

    def _take(self, groups: Annotation, code: int, keep: bool) -> None:
        self.workspace.clear_selection()
        self.workspace.select("samples", np.flatnonzero(groups.values == code))
        if keep:
            self.workspace.treat_selection("keep only")

    def _set_aside(self, chosen: np.ndarray) -> None:
        self.workspace.edit(
            "supplementary samples", lambda project, _: with_supplementary(project, chosen)
        )
        self.workspace.clear_selection()

    def _sync(self) -> None:
        workspace = self.workspace
        if not workspace.analysis:
            return
        result, spotlight = workspace.current.result, workspace.spotlight
        shown = (result.model, result.dataset, spotlight, workspace.selection)
        if self._shown and all(map(operator.is_, shown, self._shown)):
            return
        self._shown = shown
        dataset, parts, left_out = result.dataset, [], False
        for of, names, used in (
            ("sample", dataset.sample_names, result.rows),
            ("variable", result.variable_names, result.columns),
        ):
            mask = workspace.selection[f"{of}s"]
            if len(chosen := mask.nonzero()[0]):
                parts.append(
                    f"{counted(len(chosen), of)} selected"
                    + ("" if dataset.image_shape else f": {named(names, chosen, 6)}")
                )
                left_out = left_out or int(mask[used].sum()) < len(chosen)
        for how, control in self.treatments.items():
            control.setVisible(left_out if how == "put back" else bool(parts))
        if spotlight:
            parts.append(f"{counted(len(spotlight.rows), 'test sample')}, starred in the scores")
        self.clear.setVisible(bool(parts))
        plain = isinstance(dataset.sample_names, Numbered) and len(dataset.annotations) < 2
        self.groups.setVisible(bool(parts) or not plain)
        self.text.setText(
            "; ".join(parts)
            or "Click a point, or choose the rectangle or the lasso, to select samples."
        )
        positions = (
            range(len(spotlight.rows))
            if spotlight
            else workspace.selection["samples"][result.rows].nonzero()[0]
        )
        positions = positions[: THUMBNAILS if dataset.image_shape else 0]
        for index, holder in enumerate(self.thumbnails):
            if index < len(positions):
                holder.setPixmap(
                    thumbnail(spotlight or result, positions[index], SIDE, self.devicePixelRatioF())
                )
            holder.setVisible(index < len(positions))
