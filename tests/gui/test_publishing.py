"""Saving and exporting through the window."""

import re
import shutil
import threading
import xml.etree.ElementTree as xml

import numpy as np
import pytest
from PIL import Image
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QApplication, QColorDialog

from gui.commands import saving
from gui.dialogs.asking import Answer
from gui.dialogs.figure_export import FigureDialog
from gui.dialogs.table_export import TablesDialog

from ..helpers import DIGITS, IRIS, WINE, read_csv, write_table


def export(app, user, path, title=None):
    app.press("Export Scores")
    dialog = app.window.findChild(FigureDialog)
    app.wait(lambda: not dialog.preview.pixmap().isNull())
    app.choose("Format", path.suffix[1:].upper(), dialog)
    if title:
        app.type("Title", title, dialog, enter=False)
    user.paths.append(path)
    app.press("Save…", dialog)


def test_save_delete_the_source_and_reopen(app, user, tmp_path):
    app.drop(source := shutil.copy(WINE, tmp_path))
    app.press("Centre only")
    app.type("Number of components kept", "5")
    app.type("Component upwards", "3")
    assert app.window.isWindowModified()
    user.paths.append(tmp_path / "mine")
    app.menu("File", "Save project")
    picture = app.panel("Scores").canvas.grab().toImage()
    assert not app.window.isWindowModified() and app.window.windowTitle().startswith(
        "mine.screeline"
    )
    (tmp_path / source).unlink()
    app.drop(IRIS)
    app.drop(tmp_path / "mine.screeline")
    assert (app.analysis.k, app.analysis.result.scale, user.questions) == (5, "none", [])
    assert app.panel("Scores").canvas.grab().toImage() == picture


def test_unsaved_changes_are_asked_about(iris, user, tmp_path):
    iris.press("Centre only")
    user.answer = Answer.Cancel
    iris.drop(WINE)
    assert (
        not iris.window.close()
        and iris.analysis.dataset.name == "iris.csv"
        and len(user.questions) == 2
    )
    user.answer, user.paths = Answer.Save, [tmp_path / "kept.screeline"]
    iris.drop(WINE)
    assert (tmp_path / "kept.screeline").exists() and iris.analysis.dataset.name == "wine.csv"


@pytest.mark.parametrize("form", ["png", "tiff"])
def test_pixel_figures_have_their_size_and_are_white_in_any_theme(iris, user, tmp_path, form):
    iris.menu("View", "Dark theme")
    export(iris, user, path := tmp_path / f"scores.{form}")
    with Image.open(path) as image:
        assert image.size == (2008, 1606) and round(image.info["dpi"][0]) == 600
        assert 0.8 < (np.asarray(image) == 255).all(axis=2).mean() < 0.99


def test_vector_figures_keep_text_as_text(app, user, tmp_path):
    app.drop(
        write_table(
            tmp_path / "t.csv",
            ["a", "b", "kind"],
            [[i, i * i % 7 + 0.5, ["<b>x</b>", "<LOD & co"][i % 2]] for i in (3, 1, 4, 9, 5, 8)],
        )
    )
    export(app, user, tmp_path / "s.svg", title="<i>Mine")
    assert {"<b>x</b>", "<LOD & co", "<i>Mine"} <= {
        text.strip() for text in xml.parse(tmp_path / "s.svg").getroot().itertext()
    }
    export(app, user, tmp_path / "s.pdf")
    pdf = (tmp_path / "s.pdf").read_bytes()
    assert (
        b"/FontDescriptor" in pdf
        and b"/Subtype /Image" not in pdf
        and re.search(rb"MediaBox \[0 0 24[01]", pdf)
    )


def test_a_group_colour_reaches_the_exported_figure(iris, user, tmp_path, monkeypatch):
    monkeypatch.setattr(QColorDialog, "getColor", lambda *_: QColor("#123456"))
    iris.press("Export Scores")
    iris.choose("Format", "SVG", dialog := iris.window.findChild(FigureDialog))
    dialog.forms.setCurrentIndex(2)
    iris.choose("Group", "versicolor", dialog)
    iris.press("Group colour", dialog)
    user.paths.append(tmp_path / "s.svg")
    iris.press("Save…", dialog)
    assert "#123456" in (tmp_path / "s.svg").read_text(encoding="utf-8")


def test_a_huge_cloud_is_an_image_inside_vector_axes(app, user, tmp_path):
    np.save(tmp_path / "cloud.npy", np.random.default_rng(0).normal(size=(50_000, 2)))
    app.drop(tmp_path / "cloud.npy")
    export(app, user, tmp_path / "s.svg")
    picture = xml.parse(tmp_path / "s.svg")
    assert len(picture.findall(".//{*}image")) == 1 and len(picture.findall(".//{*}text")) > 5


def test_the_clipboard(iris):
    iris.press("Copy Scores")
    assert QApplication.clipboard().image().width() == 1890
    iris.tab("Data")
    iris.press("Copy Data")
    assert (
        QApplication.clipboard().text().splitlines()[1]
        == "1\tsetosa\t-2.257\t0.4784\t5.1\t3.5\t1.4\t0.2"
    )
    iris.menu("Export", "Copy methods")
    assert "150 samples and 4 variables" in QApplication.clipboard().text()


def test_tables_ask_before_replacing(iris, user, tmp_path):
    (tmp_path / "scores.csv").write_text("earlier")
    for answer in (Answer.No, Answer.Yes):
        user.answer, user.paths = answer, [tmp_path]
        iris.menu("Export", "Tables")
        iris.choose("Format", "CSV files (commas", dialog := iris.window.findChild(TablesDialog))
        iris.press("Save…", dialog)
        assert len(read_csv(tmp_path / "scores.csv")) == 150 * (answer == Answer.Yes)
        assert (tmp_path / "variance.csv").exists() == (answer == Answer.Yes)


def test_images_arrays_and_reports(app, user, tmp_path):
    app.drop(DIGITS)
    app.type("Number of components kept", "3")
    user.paths += [tmp_path, tmp_path / "a.npz", tmp_path / "r.html", tmp_path / "r.pdf"]
    for entry in ("Eigen-images", "Arrays", "Report as HTML", "Report as PDF"):
        app.menu("Export", entry)
    assert {"mean.png", "PC3.tif", "rebuilt_k3_1.png", "a.npz", "r.pdf"} <= {
        path.name for path in tmp_path.rglob("*")
    }
    assert app.analysis.dataset.checksum in (tmp_path / "r.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("cancel", [False, True])
def test_closing_or_cancelling_in_the_middle_of_an_export(
    iris, user, tmp_path, monkeypatch, cancel
):
    go = threading.Event()

    def slowly(_, path, progress):
        path.write_text("half")
        while not go.wait(0.005):
            progress("Writing", 0.5)
        path.write_text("whole")

    monkeypatch.setattr(saving, "write_arrays", slowly)
    (path := tmp_path / "a.npz").write_text("earlier")
    user.answer, user.paths = Answer.Yes, [path]
    iris.menu("Export", "Arrays", wait=False)
    assert not iris.window.close()
    iris.wait(iris.window.status.cancel.isVisible)
    iris.press("Cancel") if cancel else go.set()
    iris.settle()
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier" if cancel else "whole"]
    assert iris.window.isVisible() == cancel
