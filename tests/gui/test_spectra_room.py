"""Nothing is cut off in the range boxes, or in the legend over a narrow map."""

import numpy as np
from PySide6.QtCore import QRectF
from PySide6.QtGui import QImage, QPainter

from gui.plotting.export import PAGE_WIDE, lay_out
from gui.plotting.legend import paint_legend
from gui.plotting.marks import Axis, Chart, Entry, Figure, Legend

from ..helpers import low_rank, write_table


def test_a_dragged_range_shows_its_first_digits(app, tmp_path):
    names = [f"{place:.1f}" for place in 1500 + 0.4 * np.arange(200)]
    app.drop(write_table(tmp_path / "x.csv", names, low_rank(12, 200).cumsum(axis=1).tolist()))
    app.press("Range")
    app.panel("Spectra").stretch.dragged.emit(1514.8, 1560)
    box = app.control("Range from")
    assert (box.text(), box.cursorPosition()) == ("1514.8", 0)
    assert box.width() > box.fontMetrics().horizontalAdvance("1514.8") + 20


def test_a_wide_legend_is_centred_over_a_narrow_map(qapp):
    legend = Legend([Entry(f"PC{i}: 0 to 100", "ink", hidden=False) for i in range(3)], above=True)
    x, y = Axis(span=(0, 1), hidden=True), Axis(span=(0, 9), hidden=True)
    chart = Chart([], x, y, legend=legend, equal=True, limited=True)
    frame = lay_out(Figure([[chart]]), PAGE_WIDE).charts[0].frame
    image = QImage(9, 9, QImage.Format.Format_RGB32)
    with QPainter(image) as painter:
        paint_legend(painter, legend, frame.legend, frame)
    whole = QRectF()
    for box, _ in frame.hotspots:
        whole |= box
    assert whole.width() > frame.outer.width()
    assert abs(whole.center().x() - frame.outer.center().x()) < 1
