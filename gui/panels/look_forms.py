"""The forms that set a figure's look. Each change goes into the view at once, and undoes."""

import math
from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QColor, QIcon, QPixmap
from PySide6.QtWidgets import QColorDialog, QFormLayout, QLineEdit, QWidget

from engine.data.dataset import find_name, picked

from ..figures.look import Framing, Look, editable_axes
from ..figures.scene import Scene
from ..plotting.marks import Axis
from ..widgets.controls import (
    button,
    choice,
    described,
    name_picker,
    offer,
    row,
    show_choice,
    show_name,
)
from .figure_panel import FigurePanel
from .option_controls import show_value, widget_for

MOST_LISTED = 200


class Form(QWidget):
    def __init__(self, panel: FigurePanel) -> None:
        super().__init__()
        self.panel, self.workspace, self.form = panel, panel.workspace, QFormLayout(self)
        self.form.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)

    @property
    def scene(self) -> Scene:
        return Scene.around(self.workspace.current)

    def text(self, name: str, tip: str, edited: Callable[[str], object]) -> QLineEdit:
        made = described(QLineEdit(), name, tip)
        made.textEdited.connect(edited)
        return made

    def rename(self, field: str, name: str, text: str) -> None:
        names = dict(getattr(self.scene.options(Look), field)) | {name: text.strip()}
        own = tuple(sorted(pair for pair in names.items() if pair[1]))
        self.panel.choose("names", Look, True, **{field: own})


class StyleForm(Form):
    def __init__(self, panel: FigurePanel) -> None:
        super().__init__(panel)
        scene = self.scene
        for options, owner in ((Look, ""), (Framing, panel.kind.id)):
            for name, control in options.controls().items():
                widget = widget_for(control, partial(panel.set_option, options, name, owner=owner))
                show_value(widget, control, getattr(scene.options(options, owner), name), scene)
                self.form.addRow(control.title if control.limits or control.choices else "", widget)
        for way, axis in editable_axes(panel.canvas.figure).items():
            if axis.ticks is None:  # others are not in the units that they show
                self._add_limits(way, axis)

    def _limits(self) -> dict[str, tuple[float | None, float | None]]:
        limits = self.scene.options(Framing, self.panel.kind.id).limits
        return {title: (low, high) for title, low, high in limits}

    def _add_limits(self, way: str, axis: Axis) -> None:
        def changed(_: str) -> None:
            ends = tuple(_number(edit.text()) for edit in edits)
            limits = self._limits() | {axis.usual_title: ends}
            own = tuple((title, *ends) for title, ends in limits.items() if ends != (None, None))
            self.panel.set_option(Framing, "limits", own, self.panel.kind.id)

        edits = [
            self.text(f"{way} {end}", "Leave it empty to show all", changed)
            for end in ("from", "to")
        ]
        for edit, own in zip(edits, self._limits().get(axis.usual_title, (None, None))):
            edit.setPlaceholderText("All")
            edit.setText("" if own is None else f"{own:.12g}")
        self.form.addRow(f"{way} limits", row(*edits))


def _number(text: str) -> float | None:
    try:
        value = float(text.replace("−", "-").replace(",", "."))
    except ValueError:
        return None
    return value if math.isfinite(value) else None


class NamesForm(Form):
    """Names change in figures only: the data and the exported tables keep their own."""

    def __init__(self, panel: FigurePanel) -> None:
        super().__init__(panel)
        self.group = choice("Group", "The group to change", {}, lambda _: self._show_group())
        self.group_name = self.text(
            "Group's name",
            "In all figures",
            lambda text: self.rename("group_names", self.group.currentData(), text),
        )
        earlier = button("Up", "Put it earlier in the legend", partial(self._move, -1))
        later = button("Down", "Put it later in the legend", partial(self._move, 1))
        colour = described(button("Colour…", "", self._recolour), "Group colour")
        self.form.addRow("Group", self.group)
        self.form.addRow("Shown as", self.group_name)
        self.form.addRow("", row(colour, earlier, later))
        grouped = self._fill_groups()
        for line in range(self.form.rowCount()):
            self.form.setRowVisible(line, grouped)
        self._show_group()
        result = self.scene.result
        annotations = [annotation.name for annotation in result.dataset.annotations]
        names = [*picked(result.variable_names, result.columns[:MOST_LISTED]), *annotations]
        self.variable = name_picker(
            "Variable", "The variable or annotation to rename.", self._show_variable
        )
        offer(self.variable, {name: name for name in names})
        self.variable_name = self.text(
            "Variable's name",
            "In all figures",
            lambda text: self.rename("variable_names", self._variable, text),
        )
        self.form.addRow("Variable", self.variable)
        self.form.addRow("Shown as", self.variable_name)
        self._variable = names[0]
        self._show_variable(names[0])
        panel.presented.connect(self._fill_groups)

    def _fill_groups(self) -> bool:
        """Those in the figure's legends, in their order."""
        legends = [chart.legend for chart in self.panel.canvas.figure.charts if chart.legend]
        self._colours = {
            entry.group: entry.colour
            for legend in legends
            for section in (legend, *legend.more)
            for entry in section.entries[:MOST_LISTED]
            if entry.group
        }
        chosen = self.group.currentData()
        offer(self.group, {name: name for name in self._colours})
        for index, colour in enumerate(self._colours.values()):
            swatch = QPixmap(12, 12)
            swatch.fill(QColor(self.workspace.theme.get(colour, colour)))
            self.group.setItemIcon(index, QIcon(swatch))
        show_choice(self.group, chosen)
        return bool(self._colours)

    def _show_group(self) -> None:
        name = self.group.currentData() or ""
        self.group_name.setPlaceholderText(name)
        self.group_name.setText(dict(self.scene.options(Look).group_names).get(name, ""))

    def _move(self, by: int) -> None:
        name, order = self.group.currentData(), list(self._colours)
        if name in order:
            index = order.index(name)
            order.insert(max(index + by, 0), order.pop(index))
            others = [other for other in self.scene.options(Look).group_order if other not in order]
            self.panel.choose("group order", Look, group_order=(*order, *others))

    def _recolour(self) -> None:
        name = self.group.currentData()
        if name and (chosen := QColorDialog.getColor(QColor(self._colours[name]), self)).isValid():
            colours = dict(self.workspace.current.view.group_colours) | {name: chosen.name()}
            self.workspace.look("group colours", group_colours=tuple(colours.items()))

    def _show_variable(self, typed: str) -> None:
        result = self.scene.result
        for names in ([a.name for a in result.dataset.annotations], result.variable_names):
            if (index := find_name(typed, names)) is not None:
                self._variable = names[index]
                break
        show_name(self.variable, self._variable)
        self.variable_name.setPlaceholderText(self._variable)
        self.variable_name.setText(
            dict(self.scene.options(Look).variable_names).get(self._variable, "")
        )
