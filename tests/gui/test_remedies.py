"""The ways out that a message offers."""

import shutil
from pathlib import Path

from PIL import Image

from engine.project import file as project_file

from ..helpers import IRIS, low_rank, write_table


def pictures(folder, sizes):
    for index, size in enumerate(sizes):
        Image.new("L", size, 40 * index).save(folder / f"{index}.png")
    return sorted(folder.iterdir())


def test_images_of_different_sizes_are_resized_with_one_click(app, tmp_path):
    pictures(tmp_path, [(8, 6), (8, 6), (6, 8)])
    app.drop(tmp_path)
    app.press("Resize them")
    assert app.analysis.dataset.image_shape == (6, 8) and "resized to 6 × 8" in app.text()


def test_files_dropped_together_leave_out_the_rest_of_their_folder(app, tmp_path):
    app.drop(*pictures(tmp_path, [(8, 6), (8, 6), (6, 8)])[:2])
    assert app.analysis.dataset.sample_names == ["0.png", "1.png"]


def test_negative_values_are_offered_an_offset(app, tmp_path):
    app.drop(write_table(tmp_path / "t.csv", list("abc"), low_rank(9, 3)))
    app.press("Preparation")
    app.menu(app.window.sidebar.settings.steps.menu, "Logarithm")
    app.press(app.window.banner.action.text())
    assert "base 2 were taken after adding" in app.text()


def test_a_moved_source_is_located(app, user, tmp_path, monkeypatch):
    monkeypatch.setattr(project_file, "LARGEST_EMBEDDED", 100)
    app.drop(source := Path(shutil.copy(IRIS, tmp_path)))
    user.paths.append(path := tmp_path / "a.screeline")
    app.menu("File", "Save project")
    assert "refers to iris.csv" in app.text()
    user.paths.append(moved := source.rename(tmp_path / "moved.csv"))
    app.drop(path)
    app.press("Locate it…")
    assert app.analysis.dataset.source == moved and app.window.isWindowModified()
