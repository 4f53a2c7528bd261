"""The spectra, the map and the photograph in the real window and the real command."""

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QEvent

from engine import Settings, analyse, read
from engine.base.colouring import DIVERGING, ramp
from engine.measures.peaks import peaks
from engine.prepare.steps import Range, Snv
from gui.plotting.export import PAGE_WIDE, as_image, lay_out
from gui.plotting.marks import Curves, Labels, Line, Raster

from ..engine.test_spectra_and_maps import AXIS, band, mixtures, svd_of
from ..helpers import low_rank, write_table
from .driver import LEFT, SHIFT

SHAPE = (24, 32)


def marks(app, title, kind, chart=0):
    return [mark for mark in app.chart(title, chart).marks if isinstance(mark, kind)]


def rectangle(app, title, left, low, right, high):
    corners = ((left, low), (right, low), (right, high), (left, high))
    app.workspace.clear_selection()
    app.settle()
    app.drag(title, *(app.pixel(title, *corner) for corner in corners), keys=SHIFT)


def on_screen(app, title, x, y, chart=0):
    image = app.panel(title).canvas.viewport().grab().toImage()
    return image.pixelColor(app.pixel(title, x, y, chart).toPoint()).toTuple()[:3]


def drop_spectra(app, folder, count):
    values = mixtures(count)
    values[::2] += 2 * band(1200)
    rows = [[f"s{i}", "ab"[i % 2], *row] for i, row in enumerate(values.tolist())]
    app.drop(write_table(folder / "spectra.csv", ["name", "class", *AXIS], rows))
    return values


def save_cube(folder):
    """A bright rectangle of mixtures on a dark ground."""
    cube = mixtures(SHAPE[0] * SHAPE[1]).reshape(*SHAPE, -1) / 20
    cube[4:20, 6:28] = 20 * cube[4:20, 6:28] + 2
    cube.astype("<f8").tofile(folder / "cube.img")
    header = f"lines = {SHAPE[0]}\nsamples = {SHAPE[1]}\nbands = {len(AXIS)}\ndata type = 5\n"
    (folder / "cube.hdr").write_text(f"ENVI\n{header}interleave = bip\n", encoding="ascii")
    return folder / "cube.hdr", cube.reshape(-1, len(AXIS))


def scores_like(app, values, k):
    scores = svd_of(values, k)[0]
    return scores * np.sign((scores * app.analysis.result.scores(k)).sum(axis=0))


def test_other_data_have_none_of_these_panels(iris):
    titles = [panel.title for panel in iris.window.tabs.panels]
    assert titles == ["Scree", "Scores", "Components", "Reconstruction"]
    assert "Spectra" not in iris.tabs()


@pytest.mark.parametrize("count", [8, 2100])
def test_spectra_are_linked_to_the_selection_both_ways(app, tmp_path, count):
    values = drop_spectra(app, tmp_path, count)
    assert app.panel("Spectra").y() < app.panel("Scree").y()
    (drawn,) = marks(app, "Spectra", Curves)
    assert len(drawn.ids) == min(count, 2000)
    np.testing.assert_allclose(drawn.values, values[drawn.ids])
    palette = app.points("Scores").palette
    assert [f"#{bytes(c).hex()}" for c in drawn.colours.tolist()] == [
        palette[i % 2] for i in drawn.ids
    ]
    lines = [line.y for line in marks(app, "Spectra", Line)]
    np.testing.assert_allclose(lines[-2:], [values[::2].mean(axis=0), values[1::2].mean(axis=0)])
    if count > 2000:
        np.testing.assert_allclose(lines[:2], [values.min(axis=0), values.max(axis=0)])
        assert "2,000 are drawn" in app.panel("Spectra").caption.text()
        assert on_screen(app, "Spectra", 700, 1) != on_screen(app, "Spectra", 850, 1)
    rectangle(app, "Spectra", 1150, 1, 1250, 2.3)
    assert app.selected() == list(range(0, count, 2))
    app.workspace.select("samples", np.array([3, 4]))
    app.settle()
    others, chosen = marks(app, "Spectra", Curves)
    np.testing.assert_allclose(chosen.values, values[3:5])
    assert others.opacity < 0.3 and chosen.opacity == 1
    app.drag("Spectra", app.pixel("Spectra", 550, 2))
    assert app.selected() == []


def test_a_click_picks_a_spectrum_and_a_zoom_redraws_the_picture(app, tmp_path):
    values = drop_spectra(app, tmp_path, 100)
    highest = values[:, AXIS == 700].argmax()
    app.drag("Spectra", app.pixel("Spectra", 700, values[highest, AXIS == 700][0] + 0.01))
    assert app.selected() == [highest] == [app.analysis.view.sample]
    plot = app.panel("Spectra").canvas.shown[0]
    plot.moved = True
    plot.box.setRange(xRange=(650, 750), yRange=(0, 1), padding=0)
    app.settle()
    picture = marks(app, "Spectra", Curves)[0].picture
    assert (picture.x, picture.y) == ((650, 750), (1, 0))


def test_a_hidden_group_is_neither_drawn_nor_selected(app, tmp_path):
    drop_spectra(app, tmp_path, 8)
    app.drag("Spectra", app.hotspot("Spectra", ("group", "a")))
    rectangle(app, "Spectra", 500, -0.05, 600, 0.5)
    assert marks(app, "Spectra", Curves)[0].ids.tolist() == app.selected() == [1, 3, 5, 7]
    app.drag("Spectra", app.hotspot("Spectra", ("group", "b")))
    assert not marks(app, "Spectra", Curves)


def test_ranges_are_dragged_typed_revised_and_undone(app, tmp_path):
    values = drop_spectra(app, tmp_path, 20)
    app.workspace.set("steps", steps=(Snv(),))
    app.settle()
    app.press("Range")
    app.press("Keep")
    assert "type the ends" in app.text() and app.analysis.result.used.steps == (Snv(),)
    app.drag("Spectra", *(app.pixel("Spectra", x, 1) for x in (1300, 1000, 600)))
    app.drag("Spectra", *(app.pixel("Spectra", x, 1) for x in (1300, 1400, 1500)))  # its edge
    assert not app.selected()
    app.press("Keep")
    kept, _ = app.analysis.result.used.steps
    assert (kept.start, kept.end) == pytest.approx((600, 1500), abs=5)
    for action, start, end in (("Keep", "650", "1,450"), ("Cut", "900,5", "1100")):
        app.press("Range")
        app.type("Range from", start)
        app.type("Range to", end)
        app.press(action)
    assert app.analysis.result.used.steps == (Range(900.5, 1100, "cut"), Range(650, 1450), Snv())
    app.press("Range")
    assert app.chart("Spectra").x.span == (650, 1450)
    app.choose("Spectra shown", "Both")
    used = (abs(AXIS - 1050) <= 400) & ((AXIS < 900.5) | (AXIS > 1100))
    raw, prepared = (marks(app, "Spectra", Curves, chart)[0].values for chart in (0, 1))
    np.testing.assert_allclose(raw, values)
    part = values[:, used].T
    np.testing.assert_allclose(prepared[:, used].T, (part - part.mean(0)) / part.std(0, ddof=1))
    shaded = [mark.x for mark in marks(app, "Spectra", Raster)]
    assert shaded == [(400, 647.5), (902.5, 1102.5), (1452.5, 1800)]
    app.press("Range")
    app.press("Reset")
    assert app.analysis.result.used.steps == (Snv(),)
    app.menu("Edit", "Undo")
    assert len(app.analysis.result.used.steps) == 3


def test_loadings_are_stacked_with_their_bands_named(app, tmp_path):
    values = drop_spectra(app, tmp_path, 200)
    app.tab("Spectra")
    vectors = np.linalg.svd(values - values.mean(axis=0), full_matrices=False)[2]
    for index in range(3):
        (line,) = marks(app, "Stacked loadings", Line, index)
        assert abs(line.y @ vectors[index]) == pytest.approx(1)
    assert marks(app, "Stacked loadings", Labels, 2)[0].texts[0] == "1400"
    app.tab("Variables")
    assert sorted(map(float, app.chart("Sorted loadings").y.ticks.values())) == [700, 1000, 1200]


def test_scores_run_against_the_order_a_number_or_a_date(app, tmp_path):
    values = mixtures(6)[:, ::20]
    days = ["2024-03-10", "2024-02-28", "", "2024-03-01 12:00", "2024-03-02", "2024-03-03"]
    rows = [[f"s{i}", days[i], 30 - i * 1.5, *values[i]] for i in range(6)]
    header = ["name", "date", "temperature", *AXIS[::20]]
    app.drop(write_table(tmp_path / "series.csv", header, rows))
    app.tab("Explore")
    assert app.points("Trend").x.tolist() == [1, 2, 3, 4, 5, 6]
    app.type("Component followed", "2")
    np.testing.assert_allclose(app.points("Trend").y, scores_like(app, values, 2)[:, 1])
    app.choose("Against", "temperature")
    assert app.points("Trend").x.tolist() == [row[2] for row in rows]
    app.choose("Against", "date")
    assert app.points("Trend").x.tolist() == [11, 0, 2.5, 3, 4]
    assert app.points("Trend").ids.tolist() == [0, 1, 3, 4, 5]
    assert app.chart("Trend").x.title == "Days since 2024-02-28"
    assert "1 sample without" in app.panel("Trend").caption.text()
    app.menu(app.panel("Trend").menu, "Join the points")
    assert marks(app, "Trend", Line)[0].x.tolist() == [0, 2.5, 3, 4, 11]


def test_the_map_shows_the_scores_on_screen_and_on_paper(app, tmp_path):
    path, values = save_cube(tmp_path)
    app.drop(path)
    scores = scores_like(app, values, 3)
    reach = np.percentile(abs(scores[:, 0]), 99)
    scale = app.chart("Map").legend.scale
    assert (scale.low, scale.high) == pytest.approx((-reach, reach))
    levels = ((scores[:, 0] / reach).clip(-1, 1) * 127 + 127).round().astype(int)
    expected = ramp(DIVERGING)[levels].reshape(*SHAPE, 3)
    page = lay_out(app.panel("Map").canvas.figure, PAGE_WIDE)
    printed, (corner, _, frame, _) = as_image(page), page.charts[0]
    for row, column in ((0, 0), (4, 6), (5, 27), (19, 7), (23, 31)):
        assert on_screen(app, "Map", column + 1, row + 1) == tuple(expected[row, column])
        x, y = corner.x() + frame.across(column + 1), corner.y() + frame.down(row + 1)
        dot = printed.pixelColor(int(x * frame.density), int(y * frame.density))
        assert dot.toTuple()[:3] == tuple(expected[row, column])
    app.control("Contrast").setValue(0)
    app.press("RGB")
    stretched = 254 * (scores - scores.min(axis=0)) / np.ptp(scores, axis=0)
    np.testing.assert_allclose(
        marks(app, "Map", Raster)[0].pixels.reshape(-1, 3), stretched, atol=0.501
    )


def test_the_map_is_linked_and_its_background_can_be_excluded(app, tmp_path):
    path, values = save_cube(tmp_path)
    app.drop(path)
    rows, plain = np.arange(len(values)).reshape(SHAPE), on_screen(app, "Map", 20, 10)
    rectangle(app, "Map", 2.5, 3.5, 9.5, 8.5)
    assert app.selected() == rows[3:8, 2:9].ravel().tolist()
    assert sum(on_screen(app, "Map", 20, 10)) < 0.6 * sum(plain)
    app.workspace.select("samples", rows[8:12].ravel())
    assert on_screen(app, "Map", 20, 10) == plain
    app.drag("Map", app.pixel("Map", 13, 6))
    assert app.selected() == [rows[5, 12]]
    original, rebuilt = marks(app, "Reconstruction", Line)
    np.testing.assert_allclose(original.y, values[rows[5, 12]])
    np.testing.assert_allclose(rebuilt.y, svd_of(values, app.analysis.k)[1][rows[5, 12]])
    assert "row 6, column 13" in app.panel("Reconstruction").caption.text()
    app.menu(app.panel("Map").menu, "Exclude the background")
    assert app.analysis.result.rows.tolist() == rows[4:20, 6:28].ravel().tolist()
    assert on_screen(app, "Map", 2, 2) == (150, 150, 150)
    app.tab("Explore")
    rectangle(app, "Score maps", 0.8, 0.8, 8.5, 6.5)
    assert app.selected() == rows[4:6, 6:8].ravel().tolist()


def test_a_table_with_x_and_y_is_a_map_with_y_rising(app, tmp_path):
    values, header = low_rank(30, 4) + 50, ["X", "Y", "Cu", "Zn", "Pb", "Fe"]
    scores = svd_of(values / values.std(axis=0, ddof=1), 1)[0][:, 0]
    grid = np.column_stack([500 + 10 * (np.arange(30) % 6), 70 + 10 * (np.arange(30) // 6)])
    app.drop(write_table(tmp_path / "grid.csv", header, np.hstack([grid, values]).tolist()))
    assert (app.chart("Map").x.span, app.chart("Map").y.span) == ((495, 555), (65, 115))
    app.drag("Map", app.pixel("Map", 520, 110))
    assert app.selected() == [26]
    places = np.random.default_rng(0).uniform(0, 99, (30, 2))
    app.workspace.saved = app.analysis.project
    app.drop(write_table(tmp_path / "dots.csv", header, np.hstack([places, values]).tolist()))
    scores *= np.sign(scores @ app.analysis.result.score(0))
    dots = app.points("Map")
    np.testing.assert_allclose(np.column_stack([dots.x, dots.y]), places)
    levels = (scores / np.percentile(abs(scores), 99)).clip(-1, 1) * 127 + 127
    np.testing.assert_allclose(dots.colours, levels, atol=0.501)
    app.press("RGB")
    dots, (low, high) = app.points("Map"), np.percentile(scores, [0.5, 99.5])
    reds = [int(dots.palette[code][1:3], 16) for code in dots.colours]
    np.testing.assert_allclose(reds, 254 * ((scores - low) / (high - low)).clip(0, 1), atol=8.6)


def test_a_photograph_is_compressed_by_the_slider(app, tmp_path):
    steps = np.random.default_rng(0).normal(0, 9, (64, 96))
    image = (np.cumsum(steps, axis=1).clip(-120, 120) + 128).astype(np.uint8)
    Image.fromarray(image).save(tmp_path / "photo.png")
    app.drop(tmp_path / "photo.png")
    squares = image.reshape(8, 8, 12, 8).swapaxes(1, 2).reshape(96, 64).astype(float)
    for k, size, saved in ((2, "768 bytes", "88% storage"), (40, "12.9 kB", "No storage")):
        app.type("Number of components kept", str(k))
        expected = svd_of(squares, k)[1].reshape(8, 12, 8, 8).swapaxes(1, 2).reshape(64, 96)
        shown = marks(app, "Photograph", Raster, 1)[0].pixels[..., 0]
        np.testing.assert_allclose(shown, expected.clip(0, 255), atol=0.501)
        assert app.chart("Photograph", 1).title == f"Rebuilt from {k}: {size}"
        assert saved in app.panel("Photograph").caption.text()
    assert on_screen(app, "Photograph", 50.5, 20.5) == (image[20, 50],) * 3
    app.drag("Photograph", app.pixel("Photograph", 50.5, 20.5, 1))
    assert app.selected() == [2 * 12 + 6]
    left, right = (plot.box for plot in app.panel("Photograph").canvas.shown)
    whole, start = right.viewRect(), app.pixel("Photograph", 50, 20)
    app.drag("Photograph", start, *(app.pixel("Photograph", x, 20) for x in (40, 30, 20)))
    assert right.viewRect().x() == pytest.approx(left.viewRect().x(), abs=0.5)
    assert right.viewRect().x() > 5
    app.mouse("Photograph", QEvent.Type.MouseButtonDblClick, start, LEFT)
    assert right.viewRect() == whole


def test_on_real_raman_spectra_the_preset_brings_bands_into_the_first_component(shared):
    series = read(shared / "cases/instruments/raman_series.txt")
    raw, prepared = (analyse(series, Settings(prepare=name)) for name in ("none", "raman"))
    for result, least, most in ((raw, 0.99, 1), (prepared, 0, 0.2)):
        loading = result.components[0]
        smooth = np.polynomial.Polynomial.fit(series.axis, loading, 6)(series.axis)
        assert least <= smooth @ smooth <= most
    assert series.axis[peaks(prepared.components[0], 1)] == pytest.approx(1363, abs=5)
