"""The real command, in a process of its own and without a display."""

import json
import os
import shutil
import sys
import xml.etree.ElementTree as xml

import numpy as np
import pytest
from PIL import Image

from engine import analyse, read
from engine.fit import solvers
from gui.app.startup import missing_library
from main import main

from .helpers import DIGITS, IRIS, WINE, command, low_rank, read_csv, write_table

HEADLESS = {
    k: v
    for k, v in os.environ.items()
    if k not in ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")
}
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="Linux desktops only")


def run(source, out, *options):
    done = command("run", source, "--out", out, *options, env=HEADLESS)
    assert not done.returncode, done.stderr
    return json.loads((out / "summary.json").read_text(encoding="utf-8"))


def test_the_plain_run(tmp_path):
    summary = run(IRIS, tmp_path)
    assert sorted(path.name for path in tmp_path.iterdir()) == [
        "loadings.csv",
        "scores.csv",
        "summary.json",
        "variance.csv",
    ]
    facts = {
        "samples": 150,
        "variables": 4,
        "image_shape": None,
        "label": "species",
        "missing": 0,
        "scale": "standard",
        "components": 2,
    }
    assert {key: summary[key] for key in facts} == facts
    assert summary["ratios"][0] == pytest.approx(0.7296244541329989)
    first = read_csv(tmp_path / "scores.csv")[0]
    assert (list(first), float(first["PC1"])) == (
        ["sample", "PC1", "PC2", "species"],
        pytest.approx(-2.257141175648119),
    )


def test_options_and_further_tables(tmp_path):
    options = (
        "--scale pareto --transform log10 --variance 0.99 --exclude Proline --exclude cultivar "
        "--exclude 3 --outliers --accuracy"
    )
    summary = run(
        WINE,
        tmp_path,
        *options.split(),
        "--project-new",
        WINE,
        "--rules-of-thumb",
        "--associations",
    )
    assert read_csv(tmp_path / "rules_of_thumb.csv")[0]["rule"] == "Elbow"
    assert float(read_csv(tmp_path / "associations.csv")[0]["PC1"]) > 0.5
    assert (summary["samples"], summary["variables"], summary["scale"]) == (177, 12, "pareto")
    k = summary["components"]
    assert sum(summary["ratios"][: k - 1]) < 0.99 <= sum(summary["ratios"][:k])
    assert {row["robust_outlier"] for row in read_csv(tmp_path / "outliers.csv")} == {"0", "1"}
    assert float(read_csv(tmp_path / "accuracy.csv")[9]["nearest_centroid"]) > 0.85
    assert float(read_csv(tmp_path / "new_scores.csv")[0]["PC1"]) == pytest.approx(
        float(read_csv(tmp_path / "scores.csv")[0]["PC1"])
    )


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--label", "colour"], "no column called 'colour'"),
        (["--exclude", "nothing"], "no variable or sample"),
        (["--components", "9"], "too many"),
        (["--variance", "95"], "such as 0.95"),
        (["--scale", "big"], "invalid choice"),
        (["--filter", "first"], "odd window of at most 4"),
        (["--encoding", "klingon"], "not an encoding"),
        (["--project-new", "absent.csv"], "no such file"),
        (["--accuracy", "--role", "species=ignored"], "have none"),
    ],
)
def test_bad_input_gives_one_line_and_no_output(tmp_path, options, cause):
    done = command("run", IRIS, "--out", tmp_path / "new" / "out", *options)
    assert done.returncode == 2 and cause in done.stderr and done.stderr.count("\n") == 1
    assert not list(tmp_path.iterdir())


def test_large_data_get_as_many_components_as_are_to_be_kept(tmp_path, monkeypatch):
    monkeypatch.setattr(solvers, "LARGEST_EXACT_SIDE", 100)
    monkeypatch.setattr(solvers, "USUAL_PARTIAL_COUNT", 3)
    np.save(path := tmp_path / "x.npy", low_rank(900, 600, rank=8))
    assert analyse(read(path)).count == 3
    assert main(["run", str(path), "--out", str(tmp_path), "--variance", "0.99"]) == 0
    assert json.loads((tmp_path / "summary.json").read_text())["components"] == 8


def test_nothing_is_replaced_without_asking_and_the_input_never(tmp_path):
    run(IRIS, tmp_path)
    assert "--overwrite" in command("run", WINE, "--out", tmp_path).stderr
    assert run(WINE, tmp_path, "--overwrite")["samples"] == 178
    shutil.copy(IRIS, source := tmp_path / "scores.csv")
    assert "input files" in command("run", source, "--out", tmp_path, "--overwrite").stderr
    assert source.read_bytes() == IRIS.read_bytes()


def test_a_project_reproduces_and_serves_as_a_recipe(tmp_path):
    source, project = shutil.copy(WINE, tmp_path), tmp_path / "wine.screeline"
    first = run(
        source,
        tmp_path / "a",
        "--scale",
        "range",
        "--components",
        "4",
        "--exclude",
        "ash",
        "--save",
        project,
    )
    (tmp_path / "wine.csv").unlink()
    assert run(project, tmp_path / "b") == first
    assert (tmp_path / "a/scores.csv").read_bytes() == (tmp_path / "b/scores.csv").read_bytes()
    header, *rows = (line.split(",")[::-1] for line in WINE.read_text().splitlines()[:100])
    other = run(
        write_table(tmp_path / "other.csv", header, rows), tmp_path / "c", "--recipe", project
    )
    assert (other["samples"], other["scale"], other["components"]) == (99, "range", 4)
    assert "ash" not in [row["variable"] for row in read_csv(tmp_path / "c/loadings.csv")]


def test_figures_and_the_report_need_no_display(tmp_path):
    run(IRIS, tmp_path, "--figures", "svg", "--report")
    picture = xml.parse(tmp_path / "scores.svg").getroot()
    assert (picture.get("width"), picture.get("height")) == ("160mm", "100mm")
    assert {"PC1 (73.0%)", "setosa"} <= {text.strip() for text in picture.itertext()}
    assert not picture.findall(".//{*}image") and len(picture.findall(".//{*}circle")) >= 150
    assert (tmp_path / "report.html").read_text(encoding="utf-8").count("data:image/png") == 9
    assert (tmp_path / "report.pdf").read_bytes().startswith(b"%PDF")


def test_images_and_arrays(tmp_path):
    run(DIGITS, tmp_path, "--components", "3", "--images", "--npz")
    arrays = np.load(tmp_path / "results.npz")
    assert arrays["scores"].shape == (5000, 3)
    np.testing.assert_allclose(
        np.asarray(Image.open(tmp_path / "PC2.tif")).ravel(), arrays["components"][1], atol=1e-7
    )
    assert Image.open(tmp_path / "rebuilt_k3_1.png").size == (28, 28)


def test_the_self_test_passes():
    done = command("self-test", env=HEADLESS)
    assert not done.returncode and done.stdout.count("pass  ") > 30, done.stdout


@linux_only
def test_without_a_display_the_window_says_so():
    done = command(env=HEADLESS)
    assert done.returncode == 2 and "no display" in done.stderr


@pytest.mark.parametrize(
    ("library", "package"),
    [
        ("libxcb-cursor.so.0", "libxcb-cursor0"),
        ("libEGL.so.1", "libegl1"),
        ("libxkbcommon-x11.so.0", "libxkbcommon-x11-0"),
    ],
)
def test_a_missing_library_names_its_package(library, package):
    assert str(missing_library(OSError(f"{library}: cannot open shared object file"))).endswith(
        f"apt install {package}"
    )


@linux_only
def test_adding_to_the_application_menu(tmp_path):
    assert not command("add-to-menu", env=HEADLESS | {"XDG_DATA_HOME": str(tmp_path)}).returncode
    assert 'main.py" %f' in (tmp_path / "applications/screeline.desktop").read_text()
