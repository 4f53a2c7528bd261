"""The widget that shows a figure, and turns the mouse into what it means there."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, QPoint, QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import (
    QContextMenuEvent,
    QFocusEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QPolygonF,
    QResizeEvent,
    QTransform,
)

from .arrangement import arrange
from .frame import Frame, PlacedLabel
from .marks import Bars, Figure, Points, Raster
from .plot import Plot, take_turns
from .points import enclosed, nearest_point
from .rasters import sample_at, samples_within
from .theme import LIGHT, Theme, colour

Key = Qt.Key
Modifier = Qt.KeyboardModifier
PANNING_KEYS = {
    Key.Key_Left: (-1, 0),
    Key.Key_Right: (1, 0),
    Key.Key_Up: (0, 1),
    Key.Key_Down: (0, -1),
}
STEPPED_GRIPS = {"probe", "cell"}
ZOOMING_KEYS = {Key.Key_Plus: 0.8, Key.Key_Equal: 0.8, Key.Key_Minus: 1.25}
BY_TAB = (Qt.FocusReason.TabFocusReason, Qt.FocusReason.BacktabFocusReason)
# A figure that has less room than this is drawn smaller, within reason, and not cut down.
COMFORTABLE, SMALLEST_SCALE = (400, 240), 0.8

pg.setConfigOption("mouseRateLimit", 0)  # otherwise the last move of a drag may be dropped


def mode_of(modifiers: Modifier) -> str:
    if modifiers & (Modifier.ControlModifier | Modifier.AltModifier):
        return "subtract"
    return "add" if modifiers & Modifier.ShiftModifier else "replace"


class Canvas(pg.GraphicsView):
    picked = Signal(str, object, str)  # "samples" or "variables", their ids, the mode
    clicked = Signal(str, object)  # a hotspot or a point: its kind and its value
    gripped = Signal(str, float, float)  # the chart's grip, and where it is held
    spun = Signal(float, float)  # a chart in three dimensions is dragged by so many pixels
    label_moved = Signal(
        object, str, float, float
    )  # the chart, the text, and how far from its mark
    stepped = Signal(float, float)  # the arrow keys move the chart's grip across and up
    asked_for_menu = Signal(QPoint)
    outlined = Signal(object, QPolygonF, str)  # the plot, the outline in it, and the mode
    hovered = Signal(str, int, QPoint)  # the kind is empty over nothing

    def __init__(self) -> None:
        self.figure, self.plots = Figure([]), list[Plot]()
        self.theme: Theme = LIGHT
        super().__init__(background=None)
        self.tool = "pan"
        self._selection: Mapping[str, np.ndarray] = {}
        self._held: Plot | None = None
        self._label: PlacedLabel | None = None  # the one that is being dragged
        self._gesture = ""
        self._ringed = False  # to show where the keys go
        self._trail: list[QPointF] = []
        self.setMinimumSize(60, 60)
        self.setAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignTop)
        self.setCacheMode(self.CacheModeFlag.CacheNone)

    @property
    def shown(self) -> list[Plot]:
        return self.plots[: len(self.figure.charts)]

    def show_figure(self, figure: Figure, theme: Theme, area: QRectF | None = None) -> None:
        self.figure, self.theme = figure, theme
        self.setBackgroundBrush(colour(theme, "paper"))
        while len(self.plots) < len(figure.charts):  # plots are reused, never removed
            self.plots.append(Plot())
            self.scene().addItem(self.plots[-1])
        plots = iter(self.plots)
        arrange(figure, plots, area or self._fit_scene(), theme)
        for spare in plots:
            spare.retire()
        self.show_selection(self._selection, redraw=False)

    def _fit_scene(self) -> QRectF:
        room = min(self.width() / COMFORTABLE[0], self.height() / COMFORTABLE[1])
        if self.figure.parts:
            room /= self.figure.columns
        scale = max(min(self.figure.magnified, room), SMALLEST_SCALE)
        self.setTransform(QTransform.fromScale(scale, scale))
        self.setSceneRect(area := QRectF(0, 0, self.width() / scale, self.height() / scale))
        return area

    def updateMatrix(self, propagate: bool = True) -> None:
        """Left to `_fit_scene`: pyqtgraph would undo the scale."""

    def _place_of(self, event: Any) -> QPointF:
        return self.viewportTransform().inverted()[0].map(event.position())

    def show_selection(self, selection: Mapping[str, np.ndarray], redraw: bool = True) -> None:
        self._selection = selection
        for plot in self.shown:
            plot.selection = selection
            if redraw and any(getattr(mark, "ids", None) is not None for mark in plot.chart.marks):
                plot.repaint()

    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self.plots:
            self.show_figure(self.figure, self.theme)

    def paintEvent(self, event: QPaintEvent) -> None:
        if take_turns(self.shown, self.mapToScene(event.rect()).boundingRect()):
            QTimer.singleShot(0, self, self.viewport().update)
        super().paintEvent(event)

    def _plot_at(self, place: QPointF) -> Plot | None:
        return next((plot for plot in self.shown if plot.geometry().contains(place)), None)

    @staticmethod
    def _label_at(plot: Plot, place: QPointF) -> PlacedLabel | None:
        labels = plot.painted.labels if plot.painted else []
        return next((label for label in labels if label.box.contains(place - plot.pos())), None)

    def _thing_at(self, plot: Plot, place: QPointF) -> tuple[str, Any] | None:
        if plot.chart.action:
            return plot.chart.action
        at, frame = place - plot.pos(), plot.frame()
        for box, action in plot.painted.hotspots if plot.painted else ():
            if box.contains(at):
                return action
        if (label := self._label_at(plot, place)) and label.thing:
            return label.thing
        for mark in reversed(plot.chart.marks if frame.inner.contains(at) else ()):
            if (
                isinstance(mark, Points)
                and mark.ids is not None
                and (index := nearest_point(mark, frame, at)) is not None
            ):
                return mark.of, int(mark.ids[index])
            if (row := sample_at(mark, frame, at)) is not None:
                return "samples", row
        return None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        place = self._place_of(event)
        self._held, self._trail, self._gesture = self._plot_at(place), [place], "pan"
        self.hovered.emit("", 0, QPoint())
        if self._held and event.button() == Qt.MouseButton.LeftButton:
            selects = self.tool != "pan" or mode_of(event.modifiers()) != "replace"
            grip, self._label = self._held.chart.grip, self._label_at(self._held, place)
            if self._label and not selects:
                self._gesture = "label"
            elif grip and not (grip == "spin" and selects):
                self._gesture = "grip"
            elif selects:
                self._gesture = "rectangle" if self.tool == "rectangle" else "lasso"
        elif event.button() == Qt.MouseButton.RightButton:  # it opens the menu
            self._held, self._gesture = None, ""
        if self._held and (self._gesture == "pan" or self._held.chart.grip == "spin"):
            self._held.hold_labels(True)
        if self._gesture == "pan":
            super().mousePressEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        place = self._place_of(event)
        if not event.buttons():
            self._hover(place, event.globalPosition().toPoint())
        elif len(self._trail) > 1 or (
            self._trail and (place - self._trail[0]).manhattanLength() > 4
        ):
            self._trail.append(place)
            if self._gesture == "grip" and self._held and self._held.chart.grip == "spin":
                self.spun.emit(*(place - self._trail[-2]).toTuple())
            elif self._gesture == "grip":
                self._grip(place)
            elif self._gesture != "pan":
                self.viewport().update()
        if not event.buttons() or self._gesture == "pan":
            super().mouseMoveEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._gesture == "pan":
            super().mouseReleaseEvent(event)
        plot, place, mode = self._held, self._place_of(event), mode_of(event.modifiers())
        if plot and event.button() == Qt.MouseButton.LeftButton:
            if len(self._trail) == 1:
                self._click(plot, place, mode)
            elif self._gesture == "label" and self._label:
                ends = (self._dragged_box().center(), self._label.anchor + plot.pos())
                centre, anchor = map(plot.box.mapSceneToView, ends)
                self.label_moved.emit(plot.chart, self._label.text, *(centre - anchor).toTuple())
            elif self._gesture in ("rectangle", "lasso"):
                self._enclose(plot, self._outline().translated(-plot.pos()), mode)
        if plot:
            plot.hold_labels(False)
        self._held, self._trail, self._gesture = None, [], ""
        self.viewport().update()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if plot := self._plot_at(self._place_of(event)):
            plot.show_all()

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self.asked_for_menu.emit(event.globalPos())

    def leaveEvent(self, event: QEvent) -> None:
        super().leaveEvent(event)
        self.hovered.emit("", 0, QPoint())

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        self._ringed = event.reason() in BY_TAB
        if self._ringed:
            self.viewport().update()

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        if self._ringed:
            self._ringed = False
            self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Key(event.key())
        grips = {plot.chart.grip for plot in self.shown}
        across, up = PANNING_KEYS.get(key, (0, 0))
        if key in PANNING_KEYS and "spin" in grips:
            self.spun.emit(20 * across, -20 * up)
            return
        if key in PANNING_KEYS and grips & STEPPED_GRIPS:
            self.stepped.emit(across, up)
            return
        if key not in (*PANNING_KEYS, *ZOOMING_KEYS, Key.Key_Home):
            event.ignore()
            return
        for plot in (plot for plot in self.shown if plot.chart.x and plot.chart.zoom):
            free, view = [axis in plot.chart.zoom for axis in "xy"], plot.box.viewRect()
            plot.box.translateBy(x=across * view.width() / 10, y=up * free[1] * view.height() / 10)
            plot.box.scaleBy([ZOOMING_KEYS.get(key, 1) if on else 1 for on in free])
            plot.moved = True
            if key == Key.Key_Home:
                plot.show_all()

    def wheelEvent(self, event: Any) -> None:
        plot = self._plot_at(self._place_of(event))
        if plot and plot.chart.x and plot.chart.zoom:
            super().wheelEvent(event)
        else:
            event.ignore()  # the panel may scroll

    def _hover(self, place: QPointF, on_screen: QPoint) -> None:
        plot = self._plot_at(place)
        kind, value = (plot and self._thing_at(plot, place)) or ("", 0)
        shape = Qt.CursorShape.ArrowCursor if self.tool == "pan" else Qt.CursorShape.CrossCursor
        if kind or (plot and plot.chart.grip):
            shape = Qt.CursorShape.PointingHandCursor
        self.viewport().setCursor(shape)
        named = kind in ("samples", "variables", "new")
        self.hovered.emit(kind if named else "", value if named else 0, on_screen)

    def _grip(self, place: QPointF) -> None:
        if self._held:
            at = self._held.box.mapSceneToView(place)
            self.gripped.emit(self._held.chart.grip, at.x(), at.y())

    def _click(self, plot: Plot, place: QPointF, mode: str) -> None:
        kind, value = self._thing_at(plot, place) or ("", None)
        if kind in ("samples", "variables"):
            self.picked.emit(kind, np.array([value]), mode)
        if kind:
            self.clicked.emit(kind, value)
        elif plot.chart.grip not in ("", "spin"):
            self._grip(place)
        else:
            self._enclose(plot, QPolygonF(), mode)

    def _enclose(self, plot: Plot, outline: QPolygonF, mode: str) -> None:
        frame: Frame = plot.frame()
        found: dict[str, list[np.ndarray]] = {}
        self.outlined.emit(plot, outline, mode)
        for mark in plot.chart.marks:
            if isinstance(mark, Raster) and mark.ids is not None:
                found["samples"] = [samples_within(mark, frame, outline)]
            if isinstance(mark, Points) and mark.of in ("samples", "variables"):
                of, x, y = mark.of, mark.x, mark.y
            elif isinstance(mark, Bars) and mark.sideways:
                of, x, y = "variables", mark.values, mark.places
            else:
                continue
            if mark.ids is not None:
                found.setdefault(of, []).append(
                    mark.ids[enclosed(frame.across(x), frame.down(y), outline, frame.inner)]
                )
        caught = {of: np.concatenate(ids) for of, ids in found.items()}
        # In a biplot the samples come first; an outline with none in it may hold variables.
        for of in [of for of in caught if len(caught[of])][:1] or caught:
            self.picked.emit(of, caught[of], mode)

    def _dragged_box(self) -> QRectF:
        assert self._label and self._held
        return self._label.box.translated(self._held.pos() + self._trail[-1] - self._trail[0])

    def _outline(self) -> QPolygonF:
        if self._gesture == "rectangle":
            return QPolygonF(QRectF(self._trail[0], self._trail[-1]).normalized())
        return QPolygonF(self._trail)

    def drawForeground(self, painter: QPainter, _: QRectF) -> None:
        if self._ringed:
            painter.setPen(QPen(colour(self.theme, "accent"), 1))
            painter.drawRect(self.sceneRect().adjusted(1, 1, -2, -2))
        if self._gesture == "label" and self._label and self._held and len(self._trail) > 1:
            painter.setPen(QPen(colour(self.theme, "accent"), 1))
            painter.drawLine(self._label.anchor + self._held.pos(), self._dragged_box().center())
            painter.setBrush(colour(self.theme, "tint"))
            painter.drawRect(self._dragged_box())
            self._held.frame().write(painter, self._dragged_box(), self._label.text, shrinks=True)
        elif self._gesture in ("rectangle", "lasso") and len(self._trail) > 1:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(colour(self.theme, "ink"), 1))
            painter.setBrush(colour(self.theme, "accent", 0.12))
            painter.drawPolygon(self._outline(), Qt.FillRule.WindingFill)
