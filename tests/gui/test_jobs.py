"""Everyday jobs that take several files, through the window."""

import numpy as np
import polars as pl
import pyreadstat
import pytest
import tifffile
from PySide6.QtWidgets import QApplication

from engine.project.file import open_project, save_project
from engine.project.requests import requesting
from gui.figures.scene import Scene
from gui.figures.variables import BIPLOT, dashed_names
from gui.plotting.marks import Arrows, Points
from gui.state.places import preferences

from ..helpers import DIGITS, IRIS, low_rank, read_csv, write_table

SAMPLES = [f"s{i}" for i in range(12)]
TREATED, LATE = np.arange(12) >= 6, np.arange(12) % 2 == 1


@pytest.fixture
def study(tmp_path):
    """Counts in which the day outweighs the treatment, and their sheet."""
    random = np.random.default_rng(0)
    day, treatment = random.normal(size=(2, 600, 1)) * [[[1.0]], [[0.4]]]
    means = np.exp(random.normal(5, 2, (600, 1)) + day * LATE + treatment * TREATED)
    rows = [[f"gene{i}", *row] for i, row in enumerate(random.poisson(means).tolist())]
    facts = zip(
        SAMPLES,
        np.where(TREATED, "drug", "none"),
        np.where(TREATED, "D", "N"),
        np.where(LATE, "Friday", "Monday"),
    )
    return (
        write_table(tmp_path / "counts.csv", ["gene", *SAMPLES], rows),
        write_table(
            tmp_path / "about.csv", ["sample", "treatment", "code", "prepared"], [*facts][::-1]
        ),
    )


def follows(scores, groups):
    return abs(np.corrcoef(scores, groups)[0, 1]) > 0.95


@pytest.mark.parametrize("way", ["data first", "sheet first", "folder"])
def test_a_table_and_its_sheet_are_joined(app, study, way):
    app.drop(*{"data first": study, "sheet first": study[::-1], "folder": [study[0].parent]}[way])
    dataset = app.analysis.dataset
    assert (dataset.name, list(dataset.sample_names)) == ("counts.csv", SAMPLES)
    assert dataset.classes.spelled([0, 11]) == ["none", "drug"]


def test_a_sheet_that_is_dropped_later_joins_the_open_data(app, study):
    app.drop(study[0])
    app.drop(study[1])
    assert app.analysis.dataset.classes.spelled([0, 11]) == ["none", "drug"]
    assert app.control("Open it by itself")


@pytest.mark.parametrize(
    ("names", "headings", "opens"),
    [(SAMPLES, "xyz", False), (SAMPLES, "abz", True), ([*"ABCDEFGHIJKL"], "xyz", True)],
)
def test_only_other_facts_about_the_same_samples_join(app, user, tmp_path, names, headings, opens):
    for file, rows, columns in (("one.csv", SAMPLES, "abcdef"), ("two.csv", names, headings)):
        values = low_rank(12, len(columns)).tolist()
        rows = [[name, *row] for name, row in zip(rows, values)]
        app.drop(write_table(tmp_path / file, ["id", *columns], rows))
    assert app.analysis.dataset.name == ("two.csv" if opens else "one.csv")


def test_a_sheet_that_names_no_sample_says_so(app, study, tmp_path):
    app.drop(
        study[0], write_table(tmp_path / "other.csv", ["id", "kind"], [["x", "a"], ["y", "b"]])
    )
    assert "other.csv: None of its cells names a sample" in app.text()
    app.press("Go on without it")
    assert list(app.analysis.dataset.sample_names) == SAMPLES


def test_a_cube_dropped_with_its_header_keeps_its_name(app, tmp_path):
    low_rank(20, 8).astype("<f4").tofile(tmp_path / "leaf.raw")
    layout = "samples = 5|lines = 4|bands = 8|data type = 4|interleave = bip|byte order = 0"
    (tmp_path / "leaf.hdr").write_text("\n".join(["ENVI", *layout.split("|")]))
    app.drop(tmp_path / "leaf.hdr", tmp_path / "leaf.raw")
    assert (app.analysis.dataset.name, app.analysis.dataset.map_shape) == ("leaf.hdr", (4, 5))


def test_spectra_are_cropped_first_and_prepared_then(app):
    app.menu("File", "Open sample", "Meat")
    app.press("Range")
    app.control("Range from").setText("900")
    app.press("Keep")
    assert app.chart("Spectra").x.span[0] > 890
    app.press("Near-infrared spectra")
    assert [step.id for step in app.analysis.result.used.steps] == ["range", "snv", "filter"]


def test_a_batch_that_leads_is_pointed_out_and_removed_in_one_click(app, study):
    app.drop(*study)
    assert follows(app.points("Scores").x, LATE) and "PC1 follows prepared" in app.text()
    app.press("Remove this batch effect")
    assert follows(app.points("Scores").x, TREATED) and "PC1 follows" not in app.text()
    assert app.analysis.result.preset == "counts"


def test_the_added_step_passes_over_what_is_confounded_with_the_class(app, study):
    app.drop(*study)
    app.press("Preparation")
    app.menu(app.control("Add a step…").parent().menu, "Remove batch")
    assert follows(app.points("Scores").x, TREATED)


def test_one_spectrum_is_judged_by_the_open_model(app, tmp_path):
    axis, folder = np.arange(1000, 1200), tmp_path / "good"
    folder.mkdir()
    spectra = low_rank(31, 200)
    spectra[30, 50:60] += 5
    for index, spectrum in enumerate(spectra):
        path = folder / f"{index}.dpt" if index < 30 else tmp_path / "suspect.dpt"
        write_table(path, None, [*zip(axis, spectrum)])
    sheet = write_table(
        tmp_path / "sheet.csv", ["file", "kind"], [[f"{i}.dpt", "ab"[i % 2]] for i in range(30)]
    )
    app.drop(folder, sheet)
    app.drop(tmp_path / "suspect.dpt")
    assert app.analysis.dataset.label == "kind"
    assert "The new sample suspect.dpt fails at 95% and at 99%" in app.text()
    assert app.chart("Spectra").marks[-1].y == pytest.approx(spectra[30])


def test_supplementary_and_new_samples_are_shown_together(iris, user, tmp_path):
    def stars():
        marks = iris.chart("Scores").marks
        return next(mark.x for mark in marks if isinstance(mark, Points) and mark.of == "new")

    rows = read_csv(IRIS)
    user.paths.append(
        write_table(tmp_path / "new.csv", list(rows[0]), [rows[i].values() for i in (3, 70, 140)])
    )
    iris.menu("File", "Project new samples", "From a file")
    iris.workspace.select("samples", np.array([70, 140]))
    iris.menu(iris.window.selection_bar.menu, "Make the selection supplementary")
    fitted = iris.points("Scores").x
    assert len(fitted) == 148
    assert stars() == pytest.approx([fitted[3], *stars()[1:3], *stars()[1:3]])
    assert "2 supplementary samples" in iris.text() and "3 new samples projected" in iris.text()
    iris.tab("Data")
    assert len(iris.panel("Data").table.rows.listing.ids) == 153
    iris.press("Remove them")
    assert iris.analysis.new.rows.tolist() == [70, 140]


def test_putting_supplementary_samples_back_refits_with_them(iris):
    iris.workspace.select("samples", np.array([70, 140]))
    iris.menu(iris.window.selection_bar.menu, "Make the selection supplementary")
    buttons = iris.window.sidebar.findChildren(type(iris.control("Put back")))
    [each for each in buttons if each.isVisible() and each.text() == "Put back"][-1].click()
    iris.settle()
    assert len(iris.points("Scores").x) == 150


def test_only_the_strongest_supplementary_variables_get_arrows(app, tmp_path):
    x, random = low_rank(40, 30), np.random.default_rng(1)
    facts = np.column_stack([random.normal(size=(40, 11)), x[:, 0]])
    names = [f"site {i}" for i in range(40)]
    tables = [
        write_table(
            tmp_path / f"{kind}.csv",
            ["site", *(f"{kind} {chr(65 + i)}" for i in range(values.shape[1]))],
            [[name, *row] for name, row in zip(names, values.tolist())],
        )
        for kind, values in (("trait", x), ("soil", facts))
    ]
    app.drop(*tables)
    app.tab("Variables")
    *_, dashed, labels = app.chart("Biplot").marks
    assert isinstance(dashed, Arrows) and len(dashed.x) == 8 and labels.texts[0] == "soil L"
    assert "8 strongest of 12" in app.panel("Biplot").caption.text()
    for entry, shown in (("soil L", labels.texts[1:]), ("None", []), ("soil C", ["soil C"])):
        app.menu(app.panel("Biplot").menu, "Supplementary variables", entry)
        for title in ("Biplot", "Correlation circle"):
            assert sorted(dashed_names(app.panel(title).canvas.figure)) == sorted(shown)
    save_project(app.analysis, tmp_path / "a.screeline")
    reopened = Scene.around(open_project(tmp_path / "a.screeline"))
    assert dashed_names(BIPLOT.draw(reopened)) == ["soil C"]


def test_the_loading_table_has_the_wording_of_the_questions(app, tmp_path):
    frame = pl.DataFrame(low_rank(40, 6), [f"q{i}" for i in range(6)])
    pyreadstat.write_sav(frame, str(tmp_path / "a.sav"), column_labels={"q2": "I like\tmornings"})
    app.drop(tmp_path / "a.sav")
    app.tab("Rotation")
    assert "I like mornings" in app.chart("Loading matrix").y.ticks.values()
    app.press("Copy Loading matrix")
    assert "\nq2: I like mornings\t" in QApplication.clipboard().text()
    save_project(app.analysis, tmp_path / "a.screeline")
    assert open_project(tmp_path / "a.screeline").dataset.wordings == (("q2", "I like mornings"),)


def test_rotated_components_are_exported_as_images(app, user, tmp_path):
    app.drop(DIGITS)
    app.workspace.look("rotation", k=3, options=requesting(app.analysis.view, rotate=True).options)
    user.paths.append(tmp_path)
    app.menu("Export", "Eigen-images")
    plain, rotated = (
        np.array(
            [tifffile.imread(path).ravel() for path in sorted(tmp_path.glob(f"*/{kind}?.tif"))]
        )
        for kind in ("PC", "RC")
    )
    turn = rotated @ plain.T / np.sqrt(app.analysis.result.eigenvalues[:3])
    np.testing.assert_allclose(turn @ turn.T, np.eye(3), atol=1e-4)
    assert np.abs(turn).max() < 0.99


def test_a_lesson_goes_on_to_the_next_sample_in_large_text(iris):
    iris.tab("Steps")
    iris.press("Large text")
    iris.press("Next")
    assert not iris.workspace.unsaved
    iris.menu("File", "Open sample", "Wine")
    assert iris.panel("Steps").canvas.figure.magnified > 1 and not iris.workspace.unsaved
    assert iris.control("Step").currentIndex() == 0


def test_file_dialogs_start_beside_the_dropped_data(app, study):
    app.drop(*study)
    assert preferences().value("folder") == str(study[0].parent)


def test_a_broad_infrared_band_outlasts_the_baseline(app, tmp_path):
    axis, random = np.arange(600.0, 4000, 4), np.random.default_rng(0)
    water, carbonyl = (
        np.exp(-(((axis - at) / width) ** 2)) for at, width in ((3350, 250), (1720, 25))
    )
    wet, offset, slope = random.uniform(0.3, 1, (3, 20, 1))
    spectra = wet * water + carbonyl + offset + slope * axis / 4000
    app.drop(write_table(tmp_path / "ir.csv", [f"{x:g} cm-1" for x in axis], spectra.tolist()))
    app.press("Mid-infrared spectra")
    prepared = app.analysis.result.prepared[:]
    ratios = prepared[:, water.argmax()] / prepared[:, carbonyl.argmax()]
    assert ratios == pytest.approx(wet.ravel(), rel=0.15)
