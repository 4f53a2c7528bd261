import json
import shutil
import subprocess
import sys
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from python_calamine import CalamineWorkbook

from engine import DataError, Dataset, Settings, read
from engine.base.errors import Cancelled, quietly
from engine.base.writing import Exists, replacing, staging
from engine.output.export import write_tables
from engine.output.methods import methods_paragraph
from engine.output.report import report_html
from engine.project import file as project_file
from engine.project.file import SourceNeeded, open_project, save_project
from engine.project.project import Analysis, Project
from engine.project.view import View

from ..helpers import IRIS, ROOT, low_rank, read_csv, write_table

FIRST_SCORES = [0.18244279247141126, -0.3920846713821372]  # of version-1.screeline
NAMES = ["=1+1", "<b>µ</b>", "@x", 'say "a,b"', "-5", "+SUM(A1)"]


@pytest.fixture
def awkward(tmp_path):
    rows = [
        [name, *row, "<i>" if i % 2 else "=A1"]
        for i, (name, row) in enumerate(zip(NAMES, np.exp(low_rank(6, 3) / 9).tolist()))
    ]
    rows[2][1] = ""
    dataset = read(write_table(tmp_path / "odd&.csv", ["id", "=a", "<script>", "c", "group"], rows))
    view = View(
        k=2,
        flipped=(1,),
        options=(("samples.ellipses", True),),
        hidden_groups=("<i>",),
        titles=(("Scores/", "Mine"),),
    )
    return Analysis.of(
        Project(dataset, Settings(transform="log2", excluded_samples=(4,)), view, new=dataset)
    )


def rewritten(path, change):
    with zipfile.ZipFile(path) as archive:
        members = {name: archive.read(name) for name in archive.namelist()}
    change(document := json.loads(members["project.json"]))
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in (members | {"project.json": json.dumps(document)}).items():
            archive.writestr(name, data)


@pytest.mark.parametrize(("form", "separator"), [("csv", ","), ("csv-semicolon", ";")])
def test_csv_has_full_precision_and_no_formulas(awkward, tmp_path, form, separator):
    write_tables(awkward, ["new_scores", "whitened_scores"], form, tmp_path, quietly)
    rows = read_csv(tmp_path / "new_scores.csv", separator)
    assert [row["sample"] for row in rows] == [
        "'=1+1",
        "<b>µ</b>",
        "'@x",
        'say "a,b"',
        "-5",
        "'+SUM(A1)",
    ]
    assert [float(row["PC2"].replace(",", ".")) for row in rows] == awkward.new.scores(2)[
        :, 1
    ].tolist()
    assert (tmp_path / "new_scores.csv").read_bytes().startswith(b"\xef\xbb\xbf")
    whitened = [
        float(row["PC2"].replace(",", "."))
        for row in read_csv(tmp_path / "whitened_scores.csv", separator)
    ]
    assert_allclose(np.var(whitened, ddof=1), 1)


def test_a_workbook_has_full_precision_and_no_formulas(awkward, tmp_path):
    write_tables(awkward, ["new_scores", "notes"], "xlsx", path := tmp_path / "out.xlsx", quietly)
    rows = (
        CalamineWorkbook.from_path(path)
        .get_sheet_by_name("new_scores", load_merged_cells=False)
        .to_python()
    )
    assert [row[0] for row in rows[1:]] == NAMES
    assert [row[1:3] for row in rows[1:]] == awkward.new.scores(2).tolist()
    assert b"<f>" not in zipfile.ZipFile(path).read("xl/worksheets/sheet1.xml")


def test_a_name_cannot_pass_for_workbook_markup(tmp_path):
    dataset = replace(Dataset.from_array(low_rank(2, 2)), sample_names=["<r><t>a</t></r>", "b"])
    write_tables(Analysis.of(Project(dataset)), ["scores"], "xlsx", tmp_path / "x.xlsx", quietly)
    assert read(tmp_path / "x.xlsx").sample_names[0] == "<r><t>a</t></r>"


def test_a_table_too_large_for_excel_says_so(tmp_path):
    analysis = Analysis.of(Project(Dataset.from_array(low_rank(3, 17_000))))
    assert "16,384" in write_tables(analysis, ["rebuilt"], "csv", tmp_path, quietly)[0]
    with pytest.raises(DataError, match="Export it as CSV"):
        write_tables(analysis, ["rebuilt"], "xlsx", tmp_path / "x.xlsx", quietly)


def test_the_report_keeps_text_as_text_and_states_the_method(awkward):
    html = report_html(awkward, {"<u>": b"png"}, quietly)
    assert "<script>" not in html and "<u>" not in html and "&lt;script&gt;" in html
    assert awkward.dataset.checksum in html and len(awkward.dataset.checksum) == 64
    text = methods_paragraph(awkward)
    for fact in (
        "5 samples",
        "excluded 1 sample (-5)",
        "base 2",
        "1 missing cell",
        "standard deviation",
        "n − 1",
        "PC2 (sign reversed)",
    ):
        assert fact in text


def test_a_project_opens_the_same_after_its_source_is_gone(awkward, tmp_path):
    path = tmp_path / "a.screeline"
    assert save_project(awkward, path) == ""
    awkward.dataset.source.unlink()
    again = open_project(path)
    assert (again.view, again.project.settings, again.notes) == (
        awkward.view,
        awkward.project.settings,
        awkward.notes,
    )
    assert_array_equal(again.result.scores(), awkward.result.scores())
    assert_array_equal(again.new.scores(), awkward.new.scores())
    assert again.dataset.classes.spelled([0, 1]) == ["=A1", "<i>"]
    assert str(tmp_path).encode() not in zipfile.ZipFile(path).read("project.json")


def test_a_version_1_project_still_opens():
    analysis = open_project(Path(__file__).with_name("version-1.screeline"))
    result = analysis.result
    assert (analysis.k, analysis.view.flipped, result.settings.excluded_samples) == (3, (1,), (4,))
    assert ([step.id for step in result.settings.steps], result.filled) == (["snv", "filter"], 1)
    assert (analysis.dataset.label, analysis.dataset.axis[0], len(analysis.new.rows)) == (
        "Type",
        900,
        12,
    )
    assert_allclose(result.scores(2)[0], FIRST_SCORES)
    assert_allclose(analysis.new.scores(2)[0], FIRST_SCORES)


def test_large_data_are_referred_to_and_checked(tmp_path, monkeypatch):
    monkeypatch.setattr(project_file, "LARGEST_EMBEDDED", 100)
    source, path = Path(shutil.copy(IRIS, tmp_path)), tmp_path / "a.screeline"
    assert "refers to iris.csv" in save_project(Analysis.of(Project(read(source))), path)
    assert open_project(path).k == 2
    moved = source.rename(tmp_path / "moved.csv")
    with pytest.raises(SourceNeeded, match="no longer at"):
        open_project(path)
    analysis = open_project(path, source=moved)
    moved.write_text(moved.read_text().replace("5.1", "15.2"))
    with pytest.raises(SourceNeeded, match="has changed"):
        open_project(path, source=moved)
    assert save_project(analysis, path) == ""  # the source is no use now, so the data go inside
    assert open_project(path).dataset.values[0, 0] == 5.1


def test_a_newer_or_damaged_project_gets_a_clear_message(awkward, tmp_path):
    save_project(awkward, path := tmp_path / "a.screeline")
    rewritten(path, lambda document: document.update(format=3))
    with pytest.raises(DataError, match="newer Screeline"):
        open_project(path)
    path.write_bytes(path.read_bytes()[:900])
    with pytest.raises(DataError, match="damaged or incomplete"):
        open_project(path)


@pytest.mark.parametrize("failure", [OSError(28, "No space left on device"), Cancelled()])
@pytest.mark.parametrize("kind", ["project", "xlsx", "csv"])
def test_a_write_that_fails_part_way_loses_nothing(awkward, tmp_path, kind, failure):
    (folder := tmp_path / "out").mkdir()
    (earlier := folder / "variance.csv").write_text("earlier")
    calls = []

    def failing(*_):
        calls.append(1)
        if len(calls) == 3:
            raise failure

    with pytest.raises((DataError, Cancelled)):
        if kind == "project":
            save_project(awkward, earlier, failing)
        with replacing(earlier) if kind == "xlsx" else staging(folder, overwrite=True) as draft:
            write_tables(
                awkward, ["variance", "loadings", "rebuilt", "completed"], kind, draft, failing
            )
    assert [(path.name, path.read_text()) for path in folder.iterdir()] == [
        ("variance.csv", "earlier")
    ]


def test_a_kill_part_way_leaves_the_earlier_project_whole(awkward, tmp_path):
    save_project(awkward, path := tmp_path / "a.screeline")
    code = (
        "import os, sys, pathlib; from engine.project.file import *; path = "
        "pathlib.Path(sys.argv[1]);"
        "save_project(open_project(path), path, lambda *_: os._exit(9))"
    )
    assert subprocess.run([sys.executable, "-c", code, path], cwd=ROOT).returncode == 9
    assert open_project(path).view == awkward.view


def test_the_input_and_existing_files_are_protected(awkward, tmp_path):
    source = awkward.dataset.source
    with pytest.raises(DataError, match="one of the input files"):
        save_project(awkward, source)
    with pytest.raises(Exists), staging(tmp_path) as stage:
        (stage / source.name).write_text("new")
    assert_array_equal(read(source).values, awkward.dataset.values)
