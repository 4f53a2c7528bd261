"""Where things are painted, measured against the numbers printed on the axes."""

import io
import xml.etree.ElementTree as xml

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractButton, QComboBox, QSpinBox

from gui.figures.parts import GROUP_COLOURS
from gui.panels.figure_panel import FigurePanel
from gui.plotting.export import Paper, encoded, lay_out
from gui.plotting.marks import Bars
from gui.plotting.theme import LIGHT

from ..figures import cases
from ..figures.cases import IRIS_TRUTH, number
from ..helpers import WINE, low_rank

PAPER = Paper(120, 90, 200, 8)


class Printed:
    """An exported PNG, read as a reader would: by its tick labels."""

    def __init__(self, figure):
        page = lay_out(figure, PAPER)
        self.pixels = np.asarray(Image.open(io.BytesIO(encoded(page, "png")))).astype(int)
        placed, zoom = page.charts[0], PAPER.dpi / PAPER.units_an_inch
        self.up, self.across = (
            {
                text: zoom * (placed.corner + box.center()).toTuple()[way]
                for box, text in strokes.texts
            }
            for way, strokes in zip((1, 0), placed.axes)
        )

    @staticmethod
    def _place(ticks, value):
        if isinstance(value, str):
            return ticks[value]
        return np.polyval(np.polyfit([*map(number, ticks)], [*ticks.values()], 1), value)

    def shows(self, colour, x, y, reach=1):
        column, row = round(self._place(self.across, x)), round(self._place(self.up, y))
        near = self.pixels[row - reach : row + reach + 1, column - reach : column + reach + 1]
        return bool(
            (abs(near - QColor(LIGHT.get(colour, colour)).getRgb()[:3]).max(axis=2) < 45).any()
        )


def test_points_lie_where_the_tick_labels_say(qapp):
    printed = Printed(cases.figure("scores", cases.iris()))
    for row in (15, 41, 60, 131, 118):
        x, y = IRIS_TRUTH.scores[row, :2]
        assert printed.shows(GROUP_COLOURS[row // 50], x, y) and not printed.shows(
            GROUP_COLOURS[row // 50], -x, -y
        )


def test_bars_end_where_the_tick_labels_say(qapp):
    printed = Printed(cases.figure("scree", cases.iris()))
    for index, share in enumerate(100 * IRIS_TRUTH.shares[:2], 1):
        assert printed.shows("accent", index - 0.2, share - 1) and not printed.shows(
            "accent", index - 0.2, share + 1
        )
    printed = Printed(cases.figure("sorted_loadings", cases.iris()))
    for name, loading in zip(cases.iris().dataset.variable_names, IRIS_TRUTH.vectors[:, 0]):
        colour = "#d9694f" if loading > 0 else "#4a8cc7"
        assert printed.shows(colour, 0.96 * loading, name) and not printed.shows(
            colour, 1.04 * loading, name
        )


def test_arrows_point_where_the_tick_labels_say(qapp):
    printed = Printed(cases.figure("correlation_circle", cases.iris()))
    for x, y in IRIS_TRUTH.vectors[:, :2] * np.sqrt(IRIS_TRUTH.eigenvalues[:2]):
        assert printed.shows("accent", 0.96 * x, 0.96 * y, 2) and not printed.shows(
            "accent", -x / 2, -y / 2, 2
        )


def test_the_screen_has_the_right_tick_labels_after_zooming(iris):
    plot = iris.panel("Scores").canvas.shown[0]
    plot.box.setRange(xRange=(0.011, 0.019), yRange=(-3e7, 3e7), padding=0)
    for way, strokes in zip((1, 0), plot.axes()):
        texts = strokes.texts
        values = [
            plot.box.mapSceneToView(plot.mapToScene(box.center())).toTuple()[way]
            for box, *_ in texts
        ]
        assert len(texts) > 2 and not any("e" in text for *_, text in texts)
        assert_allclose([number(text) for *_, text in texts], values, atol=0.01 * np.ptp(values))


def test_long_names_that_differ_in_the_middle_stay_apart(qapp):
    names = [
        f"How satisfied are you with the {what} in your present job?"
        for what in ("pay", "hours", "boss")
    ]
    printed = Printed(cases.figure("sorted_loadings", cases.table(low_rank(9, 3), names)))
    assert all(any(what in text for text in printed.up) for what in ("pay", "hours", "boss"))


def test_a_control_character_does_not_break_the_svg(qapp):
    analysis = cases.table(low_rank(8, 3), ["a\x01b", "c\x0b", "\ufffe"], kind=["x\x1by", "z"] * 4)
    for name in ("biplot", "sorted_loadings"):
        figure = cases.figure(name, analysis, titles=((f"{name}/", "T\x00\x08"),))
        assert "a b" in {
            text.strip()
            for text in xml.fromstring(encoded(lay_out(figure, PAPER), "svg")).itertext()
        }


def test_the_box_and_the_multi_panel_figure_are_vectors(qapp):
    options = {"multi_panel.figures": ("scores_3d", "scree", "scores")}
    page = lay_out(cases.figure("multi_panel", cases.iris(), options), Paper(175, 140))
    svg = xml.fromstring(encoded(page, "svg"))
    assert not svg.findall(".//{*}image") and {"a", "b", "c", "PC3 (3.7%)"} <= {
        text.strip() for text in svg.itertext()
    }
    boxes = [placed.frame.outer.translated(placed.corner) for placed in page.charts[1::2]]
    assert boxes[0].right() < boxes[1].left() and boxes[1].bottom() < boxes[2].top()
    assert boxes[2].width() > 2 * boxes[0].width()


@pytest.mark.parametrize("size", [(960, 540), (940, 460)])
def test_nothing_is_clipped_in_a_small_window(app, size):
    app.window.resize(*size)
    app.drop(WINE)
    for tab in app.tabs():
        app.tab(tab)
        for panel in app.window.tabs.panels:
            assert panel.drawn and panel.body.height() > 80 and panel.width() > 230, panel.title
            assert (
                panel.heading.wordWrap()
                or panel.heading.width() >= panel.heading.sizeHint().width()
            )
            for kind in (QAbstractButton, QComboBox, QSpinBox):
                for control in filter(kind.isVisible, panel.findChildren(kind)):
                    corner = control.mapTo(panel, control.rect().bottomRight())
                    assert panel.rect().contains(corner), control.accessibleName()
                    if kind is QAbstractButton and control.text():
                        assert control.width() >= control.sizeHint().width(), control.text()
            for plot in panel.canvas.shown if isinstance(panel, FigurePanel) else ():
                if any(
                    bars.sideways for bars in cases.marks(plot.chart, Bars)
                ):  # each has room for its name
                    assert plot.box.height() / np.ptp(plot.chart.y.span) >= 7, panel.title
