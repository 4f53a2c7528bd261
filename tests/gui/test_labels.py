"""No label is dropped, overlaps another, or can be taken for another mark's."""

import xml.etree.ElementTree as xml
from itertools import combinations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PySide6.QtCore import QPointF
from PySide6.QtGui import QImage, QPainter
from PySide6.QtWidgets import QApplication

from engine import Dataset, Settings, read
from engine.project.editing import with_sample_sheet
from engine.project.project import Analysis, Project
from gui.plotting.canvas import Canvas
from gui.plotting.export import PRESETS, encoded, lay_out
from gui.plotting.marks import Labels, Points
from gui.plotting.painting import paint_chart
from gui.plotting.theme import LIGHT
from gui.state.worker import RUNNING

from ..figures import cases
from ..helpers import IRIS, WINE, low_rank

ONE_COLUMN = PRESETS["One column (85 mm)"]


def on_screen(figure, size):
    canvas = Canvas()
    canvas.resize(*size)
    canvas.show_figure(figure, LIGHT)
    canvas.grab()
    while RUNNING:
        QApplication.processEvents()
    canvas.grab()
    frame = canvas.shown[0].painted
    canvas.deleteLater()
    return frame


def on_paper(figure):
    placed = lay_out(figure, ONE_COLUMN).charts[0]
    with QPainter(scrap := QImage(9, 9, QImage.Format.Format_RGB32)) as painter:
        paint_chart(painter, placed.chart, placed.frame)
    del scrap
    return placed.frame


def distance(box, x, y):
    return np.hypot(
        x - np.clip(x, box.left(), box.right()), y - np.clip(y, box.top(), box.bottom())
    )


def assert_unmistakable(figure, frame):
    chart, labels = figure.charts[0], frame.labels
    for mark in cases.marks(chart, Labels):
        texts = list(mark.texts) if mark.ids is None else [mark.texts[i] for i in mark.ids]
        places = dict(zip(texts, zip(frame.across(mark.x), frame.down(mark.y))))
        own = [label for label in labels if label.text in places]
        assert len(own) == len(texts) or (len(texts) > 40 and len(own) >= 20)
        assert all(label.anchor.toTuple() == pytest.approx(places[label.text]) for label in own)
    for one, other in combinations(labels, 2):
        assert not one.box.adjusted(0.01, 0.01, -0.01, -0.01).intersects(other.box), (
            one.text,
            other.text,
        )
    anchors = np.array([label.anchor.toTuple() for label in labels])
    samples = [mark for mark in cases.marks(chart, Points) if mark.of == "samples"]
    for label, anchor in zip(labels, anchors):
        assert "".join(label.lines).replace(" ", "") == label.text.replace(" ", "")
        assert frame.inner.contains(label.box) and distance(label.box, *anchors.T).min() > 0, (
            label.text
        )
        rivals = anchors
        if label.thing and label.thing[0] == "samples":
            rivals = np.vstack(
                [anchors, np.c_[frame.across(samples[0].x), frame.down(samples[0].y)]]
            )
        own = distance(label.box, *anchor)
        if label.leader is None:
            assert own < 8 and own <= distance(label.box, *rivals.T).min() + 1e-6, label.text
        else:
            assert (
                label.leader.p1() == label.anchor
                and distance(label.box, *label.leader.p2().toTuple()) < 1e-6
            )


@pytest.mark.parametrize("name", ["iris", "wine", "decathlon", "penguins", "airway"])
def test_labels_of_real_data_on_screen_and_at_85_mm(qapp, request, name):
    if name in ("iris", "wine"):
        project = Project(read(IRIS if name == "iris" else WINE))
    elif name == "decathlon":
        project = Project(read(request.getfixturevalue("data") / "decathlon.csv"))
    else:
        folder = request.getfixturevalue("shared") / "reference" / "fields" / "data"
        project = Project(
            read(folder / ("penguins.csv" if name == "penguins" else "airway_counts.csv"))
        )
        project = (
            with_sample_sheet(project, folder / "airway_samples.csv")
            if name == "airway"
            else project
        )
    analysis, named = Analysis.of(project), {"samples.names": True}
    for kind, options in (
        ("biplot", {}),
        ("biplot", named),
        ("correlation_circle", {}),
        ("scores", named),
    ):
        figure = cases.figure(kind, analysis, options)
        for frame in (
            on_paper(figure),
            *(on_screen(figure, size) for size in ((310, 200), (430, 380), (1200, 680))),
        ):
            assert_unmistakable(figure, frame)


def test_the_names_of_a_crowded_biplot_stay_near_their_arrows(qapp, shared):
    folder = shared / "reference" / "fields" / "data"
    project = Project(read(folder / "dune.csv"), Settings(prepare="abundances"))
    analysis = Analysis.of(with_sample_sheet(project, folder / "dune_samples.csv"))
    labels = on_paper(cases.figure("biplot", analysis)).labels
    assert max(distance(label.box, *label.anchor.toTuple()) for label in labels) < 50


def test_a_long_group_name_is_printed_whole(qapp):
    groups = ["healthy", "non-ischaemic dilated cardiomyopathy"] * 5
    analysis = Analysis.of(Project(Dataset.from_array(low_rank(10, 3), groups)))
    svg = xml.fromstring(encoded(lay_out(cases.figure("scores", analysis), ONE_COLUMN), "svg"))
    assert groups[1].replace(" ", "") in "".join("".join(svg.itertext()).split())


@settings(max_examples=8)
@given(st.integers(0, 10**6), st.integers(1, 3))
def test_25_arrows_and_40_samples_all_keep_their_names(qapp, seed, rank):
    analysis = cases.table(low_rank(40, 25, rank, 0.5, seed), [f"variable {i}" for i in range(25)])
    for kind, count in (("correlation_circle", 25), ("scores", 40)):
        frame = on_paper(figure := cases.figure(kind, analysis, {"samples.names": True}))
        assert len(frame.labels) == count
        assert_unmistakable(figure, frame)


def test_a_long_name_is_wrapped_and_an_excerpt_is_declared(qapp):
    names = ["Concentration of dissolved organic carbon in the outflow (mg/l)", "b", "c"]
    figure = cases.figure("biplot", cases.table(low_rank(150, 3), names), {"samples.names": True})
    assert_unmistakable(figure, frame := on_paper(figure))
    assert len(next(label for label in frame.labels if label.text == names[0]).lines) > 1
    svg = xml.fromstring(encoded(lay_out(figure, ONE_COLUMN), "svg"))
    assert f"{len(frame.labels) - 3} outermost of 150 named" in "".join(svg.itertext())


def test_a_dragged_label_stays_in_the_export_and_the_project(iris, user, tmp_path):
    def offset(frame):
        label = next(label for label in frame.labels if label.text == "sepal width (cm)")
        return (label.box.center() - label.anchor) / float(frame.across(1) - frame.across(0))

    def shown():
        iris.labels("Biplot")
        return iris.panel("Biplot").canvas.shown[0].painted

    iris.tab("Variables")
    iris.press("Maximise Biplot")
    usual = offset(shown())
    label = next(label for label in shown().labels if label.text == "sepal width (cm)")
    iris.drag("Biplot", label.box.center())
    assert iris.selected("variables") == [1]
    iris.drag(
        "Biplot", label.box.center(), iris.pixel("Biplot", 0, 0), iris.pixel("Biplot", 1.5, -2)
    )
    (arrow,) = (m for m in cases.marks(iris.chart("Biplot"), Labels) if m.of_arrows)
    x, y = cases.xy(arrow)[arrow.ids == 1][0]
    wanted = QPointF(1.5 - x, y + 2)
    assert (offset(shown()) - wanted).manhattanLength() < 0.02
    assert (offset(on_paper(iris.panel("Biplot").canvas.figure)) - wanted).manhattanLength() < 0.02
    user.paths.append(tmp_path / "p.screeline")
    iris.menu("File", "Save project")
    iris.menu(iris.panel("Biplot").menu, "Put the labels back")
    assert offset(shown()) == usual
    iris.drop(tmp_path / "p.screeline")
    assert (offset(shown()) - wanted).manhattanLength() < 0.02
