"""Working the figures' options through the window, and what the report makes of them."""

import json
import re
from dataclasses import replace
from zipfile import ZipFile

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, QSizeF, Qt
from PySide6.QtGui import QTextTable
from PySide6.QtTest import QTest

from engine import Settings
from engine.base.errors import DataError, quietly
from engine.base.notes import Note
from engine.output.report import report_html
from engine.project.file import open_project
from engine.project.project import Analysis, Project
from gui.commands import publishing
from gui.dialogs.figure_export import FigureDialog
from gui.figures.catalogue import FIGURES
from gui.figures.scene import Scene
from gui.panels.figure_panel import FigurePanel
from gui.plotting.marks import Labels, Line
from gui.plotting.printing import paginated

from ..figures import cases
from ..helpers import DIGITS, IRIS, ROOT, low_rank, write_table
from .driver import LEFT, SHIFT


def test_no_panel_stays_stale_after_ellipses_and_names(iris):
    for tab in ("Explore", "Variables", "Steps"):
        iris.tab(tab)
    iris.choose("Step", "11")
    iris.tab("Overview")
    for entry in ("95% ellipses", "Sample names"):
        iris.menu(iris.panel("Scores").menu, entry)
    for tab, title, index in (
        ("Explore", "Probe", 0),
        ("Variables", "Biplot", 0),
        ("Steps", "Steps", 1),
    ):
        iris.tab(tab)
        assert len(cases.marks(iris.chart(title, index), Line)) == 3
        for panel in iris.window.tabs.panels:
            if isinstance(panel, FigurePanel):
                iris.assert_fresh(panel)


def test_an_option_undoes_and_reaches_the_report(iris, user, tmp_path):
    iris.tab("Variables")
    iris.type("Component whose loadings are shown", "3")
    user.paths.append(tmp_path / "r.html")
    iris.menu("Export", "Report as HTML")
    assert "The loadings of PC3 (3.7%)" in (tmp_path / "r.html").read_text(encoding="utf-8")
    iris.menu("Edit", "Undo")
    assert "PC1" in iris.chart("Sorted loadings").x.title and not iris.window.isWindowModified()
    assert iris.control("Component whose loadings are shown").value() == 1
    iris.menu(iris.panel("Biplot").menu, "Scaled to show", "Correlations")
    assert np.std(iris.points("Biplot").x, ddof=1) == pytest.approx(1)


def test_what_does_not_apply_is_not_shown(iris, tmp_path):
    iris.tab("Accuracy")
    iris.drop(write_table(tmp_path / "t.csv", ["a", "b"], low_rank(9, 2)))
    assert "Accuracy" not in iris.tabs() and iris.panel("Scree").drawn
    iris.tab("Explore")
    titles = {panel.title for panel in iris.window.tabs.panels}
    assert "Probe" in titles and not titles & {"Pairs", "3D scores", "What each component follows"}
    iris.drop(IRIS)
    assert "Accuracy" in iris.tabs() and iris.panel("Pairs").drawn


def test_the_selection_chooses_the_names(iris):
    iris.workspace.select("samples", np.array([4, 99]))
    iris.menu(iris.panel("Scores").menu, "Name only the selected")
    iris.press("Clear")
    assert {label.text for label in iris.labels("Scores")} == {"5", "100"}
    iris.menu(iris.panel("Scores").menu, "Name only the selected")
    assert not cases.marks(iris.chart("Scores"), Labels)


def test_the_box_turns_undoes_and_shares_the_selection(iris):
    iris.tab("Explore")
    before, start = iris.points("3D scores"), iris.pixel("3D scores", 1, 1)
    iris.drag("3D scores", start, start + QPointF(20, 0), start + QPointF(50, 10))
    turned = iris.points("3D scores")
    assert abs(turned.x - before.x).max() > 0.2 and not iris.selected()
    corners = [(-1.6, -1.2), (0, -1.2), (0, 1.2), (-1.6, 1.2)]
    iris.drag("3D scores", *(iris.pixel("3D scores", *corner) for corner in corners), keys=SHIFT)
    assert (
        set(np.flatnonzero(turned.x < -0.03))
        <= set(iris.selected())
        <= set(np.flatnonzero(turned.x < 0.03))
    )
    iris.menu("Edit", "Undo")
    assert (iris.points("3D scores").x == before.x).all()


def test_style_and_names_are_set_in_the_dialog(iris):
    iris.press("Export Scores")
    dialog = iris.window.findChild(FigureDialog)
    dialog.forms.setCurrentIndex(1)
    iris.type("X from", "-1,5", dialog, enter=False)
    iris.type("Point size", "200", dialog, enter=False)
    iris.choose("Legend", "Inside, top left", dialog)
    iris.press("Greyscale", dialog)
    dialog.forms.setCurrentIndex(2)
    iris.choose("Group", "virginica", dialog)
    iris.type("Group's name", "I. virginica", dialog, enter=False)
    iris.press("Up", dialog)
    iris.choose("Variable", "species", dialog)
    iris.type("Variable's name", "Species", dialog, enter=False)
    iris.press("Close", dialog)
    chart, canvas = iris.chart("Scores"), iris.panel("Scores").canvas
    assert [entry.text for entry in chart.legend.entries] == [
        "setosa",
        "I. virginica",
        "versicolor",
    ]
    assert (chart.legend.title, iris.points("Scores").enlarged) == ("Species", 2)
    assert canvas.shown[0].box.viewRange()[0][0] == -1.5
    place = iris.hotspot("Scores", ("group", "virginica"))
    assert (
        canvas.shown[0].box.sceneBoundingRect().contains(place) and place.x() < canvas.width() / 2
    )
    iris.drag("Scores", place)
    assert iris.points("Scores").ids.max() == 99


def test_figures_are_composed_from_their_menus(iris):
    assert "Multi-panel" not in iris.tabs()
    for title in ("Scree", "Scores"):
        iris.menu(iris.panel(title).menu, "In the multi-panel")
    iris.tab("Multi-panel")
    panel = iris.panel("Multi-panel figure")
    iris.menu(panel.menu, "Move earlier", "Scores")
    assert [part.charts[0].x.title for part in panel.canvas.figure.parts] == [
        "PC1 (73.0%)",
        "Component",
    ]
    for title in ("Scree", "Scores"):
        iris.menu(panel.menu, "Remove", title)
    assert "Multi-panel" not in iris.tabs()


def test_the_slider_is_as_usable_for_3_as_for_300(app):
    app.drop(DIGITS)
    slider, reached = app.window.kept.slider, []
    for x in range(0, slider.width(), 8):
        QTest.mouseClick(slider, LEFT, pos=QPoint(x, slider.height() // 2))
        reached.append(app.analysis.k)
    assert set(range(1, 13)) <= set(reached) and max(reached) > 500 and reached == sorted(reached)
    QTest.keyClick(slider, Qt.Key.Key_Left)
    assert app.analysis.k == reached[-1] - 1


def test_large_text_for_a_projector(iris):
    iris.tab("Steps")
    panel = iris.panel("Steps")
    usual = panel.caption.fontMetrics().height()
    iris.press("Large text")
    assert (
        panel.canvas.transform().m11() > 1.4 and panel.caption.fontMetrics().height() > 1.3 * usual
    )
    iris.press("Next")
    iris.drag("Steps", iris.pixel("Steps", 2, 0), iris.pixel("Steps", 1, 2))
    assert iris.control("Angle of the line").value() == 63


def test_a_figure_that_cannot_be_drawn_is_named(qapp, tmp_path, monkeypatch):
    def refuse(*_):
        raise DataError("Too few samples.")

    monkeypatch.setitem(FIGURES, "biplot", replace(FIGURES["biplot"], build=refuse))
    warnings = publishing.draw_for_batch(cases.iris(), tmp_path, "svg", True, False)
    assert warnings == ["The figure “Biplot” was not drawn. Too few samples."]
    assert warnings[0] in (tmp_path / "report.html").read_text(encoding="utf-8")
    names = {path.stem for path in tmp_path.glob("*.svg")}
    assert names >= {
        "scree",
        "scores",
        "components",
        "reconstruction",
        "sorted_loadings",
        "correlation_circle",
        "what_each_component_follows",
        "outliers",
    }
    assert not names & {
        "biplot",
        "accuracy",
        "pairs",
        "probe",
        "steps",
        "scores_3d",
        "along_a_component",
    }


def test_a_format_1_view_opens_the_same(tmp_path):
    switches = dict.fromkeys(("log_scree", "ellipses", "names", "equal_axes"), True)
    with (
        ZipFile(ROOT / "tests/engine/version-1.screeline") as old,
        ZipFile(tmp_path / "p.screeline", "w") as new,
    ):
        for name in old.namelist():
            content = old.read(name)
            if name.endswith(".json") and "view" in (document := json.loads(content)):
                document["view"] |= switches | {
                    "titles": [["Sorted loadings/", "Mine"]],
                    "robust": False,
                }
                content = json.dumps(document)
            new.writestr(name, content)
    scene = Scene.around(open_project(tmp_path / "p.screeline"))
    scores = FIGURES["scores"].draw(scene).charts[0]
    assert scores.equal and cases.marks(scores, Labels) and cases.marks(scores, Line)
    assert (
        FIGURES["sorted_loadings"].draw(scene).title == "Mine"
        and FIGURES["scree"].draw(scene).charts[0].y.ticks
    )
    assert "classical" in FIGURES["outliers"].draw(scene).caption


def test_the_report_lists_all_loadings_of_a_small_table_in_plain_numbers():
    x = 1e4 * low_rank(40, 13, noise=1)
    html = report_html(cases.table(x, settings=Settings(scale="none")), {}, quietly)
    rows = [re.findall(r"<td[^>]*>([^<]*)", row) for row in html.split("<tr>")]
    known = cases.truth(x, False)
    for index in range(13):
        cells = [cell for row in rows if row[:1] == [f"v{index}"] for cell in row[1:]]
        assert [*map(cases.number, cells)] == pytest.approx(known.vectors[index], abs=6e-4)
    assert next(row for row in rows if row[:1] == ["PC1"])[1] == f"{known.eigenvalues[0]:,.0f}"
    assert not re.search(r"\de[+-]\d", html)


def test_warnings_come_first_and_long_lists_fold():
    notes = (
        Note("Left out: " + ", ".join(f"gene{i}" for i in range(40))),
        Note("Look here.", "warning"),
    )
    analysis = Analysis.of(Project(replace(cases.iris().dataset, notes=notes)))
    html = report_html(analysis, {}, quietly)
    assert html.index("Look here.") < html.index("Methods") < html.index("<summary>Left out: gene0")
    assert "gene39" in html and "<details>" not in report_html(analysis, {}, quietly, on_paper=True)


@pytest.mark.parametrize("variables", [9, 19, 31, 55])
def test_no_table_of_the_printed_report_is_split(qapp, variables):
    html = report_html(cases.table(low_rank(70, variables, noise=1)), {}, quietly, on_paper=True)
    document = paginated(html, QSizeF(605, 986))
    tables = [
        frame for frame in document.rootFrame().childFrames() if isinstance(frame, QTextTable)
    ]
    assert len(tables) > 2
    for table in tables:
        blocks = (
            table.firstCursorPosition().block().previous(),
            table.lastCursorPosition().block(),
        )
        assert (
            len(
                {
                    document.documentLayout().blockBoundingRect(block).top() // 986
                    for block in blocks
                }
            )
            == 1
        )
