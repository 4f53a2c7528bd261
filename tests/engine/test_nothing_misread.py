"""Inputs that look like something else, and edits that a fit has to follow."""

import numpy as np
import polars as pl
import pyreadstat
import pytest
from PIL import Image

from engine import Dataset, Settings, read, step
from engine.base.errors import quietly
from engine.project import grouping
from engine.project.editing import fitted
from engine.project.file import open_project, save_project
from engine.project.project import Analysis, Project
from engine.readers import read_like


@pytest.mark.parametrize(
    ("labels", "given"),
    [
        ({1: "Cold", 7: "Hot"}, [1, 2, 3, 4, 5, 7]),
        ({1: "Disagree", 4: "Neutral", 7: "Agree"}, [1, 2, 3, 4, 7]),
    ],
)
def test_the_top_of_a_scale_is_an_answer_although_nobody_chose_the_one_below(
    tmp_path, labels, given
):
    x = np.random.default_rng(0).choice(given, (40, 4)).astype(float)
    frame, path = pl.DataFrame(x, schema=["warm", "calm", "bold", "kind"]), tmp_path / "a.sav"
    pyreadstat.write_sav(
        frame, str(path), variable_value_labels=dict.fromkeys(frame.columns, labels)
    )
    assert np.array_equal(read(path).values, x)


def images_in(root, *folders):
    for index, folder in enumerate(folders):
        (root / folder).mkdir(parents=True, exist_ok=True)
        Image.new("L", (4, 4), index).save(root / folder / f"{index}.png")
    return read(root)


@pytest.mark.parametrize("folders", [["bus", "car", "train", "train"], ["bus", "train", "train"]])
def test_a_class_may_be_called_train(tmp_path, folders):
    assert images_in(tmp_path, *folders).classes.spelled(range(len(folders))) == folders


def test_a_training_part_with_classes_of_its_own_is_no_class(tmp_path):
    dataset = images_in(tmp_path, "train/cat", "train/dog", "extra")
    assert dataset.classes.levels == ("cat", "dog")


def test_files_beside_the_training_and_test_parts_are_counted(tmp_path):
    dataset = images_in(tmp_path, "train", "train", "test", "val", "val", "val")
    assert "3 files outside these two left out." in [note.text for note in dataset.notes]


def test_a_removed_batch_follows_changes_to_its_groups():
    x, rows = np.random.default_rng(0).normal(size=(12, 4)), np.arange(12)

    def marked(project, chosen):
        return grouping.with_annotation(
            project, grouping.from_selection(project, "day", "first", chosen)
        )

    settings = Settings(steps=(step("remove-batch:by=day"),))
    before = fitted(marked(Project(Dataset.from_array(x), settings), rows < 3), quietly)
    after = fitted(marked(before.project, rows < 6), quietly, before)
    within = np.vstack([half - half.mean(axis=0) for half in (x[:6], x[6:])])
    assert np.allclose(after.result.eigenvalues, np.linalg.eigvalsh(np.cov(within.T))[::-1])


def test_a_library_with_an_empty_spectrum_can_be_saved_and_opened(tmp_path):
    x = np.random.default_rng(0).random((6, 5), np.float32)
    x[1] = -1
    x.tofile(tmp_path / "a.sli")
    (tmp_path / "a.hdr").write_text(
        "ENVI\nsamples=5\nlines=6\nbands=1\ndata type=4\nfile type=ENVI Spectral Library\n"
        "data ignore value=-1\n"
    )
    save_project(Analysis.of(Project(read(tmp_path / "a.hdr"))), tmp_path / "a.screeline")
    assert np.array_equal(open_project(tmp_path / "a.screeline").dataset.values, np.delete(x, 1, 0))


def table_of(path, rows):
    lines = [f"s{index},{','.join(map(str, row))}" for index, row in enumerate(rows)]
    path.write_text("\n".join(["id,warm,calm,bold,kind", *lines]))
    return path


def new_like(tmp_path, rows, new_rows):
    """By way of a project, which has to remember the codes."""
    saved = tmp_path / "a.screeline"
    save_project(Analysis.of(Project(read(table_of(tmp_path / "a.csv", rows)))), saved)
    return read_like(table_of(tmp_path / "b.csv", new_rows), open_project(saved).dataset).values


def test_a_code_for_gaps_holds_for_a_single_new_sample(tmp_path):
    x = np.random.default_rng(0).normal(10, size=(60, 4)).round(2)
    x[[3, 9, 20, 31], [1, 2, 1, 3]] = -999
    assert np.isnan(new_like(tmp_path, x, x[3:4])).tolist() == [[False, True, False, False]]


@pytest.mark.parametrize(
    ("given", "given_later", "scores"),
    [
        ([0, 1, 2, 3, 4], [1, 3, 4], [1, 2, 3, 4, 5]),
        ([1, 2, 3, 4], [0, 1, 2, 3, 4], [0, 1, 2, 3, 4]),
    ],
)
def test_new_answers_get_the_scores_of_the_model(tmp_path, given, given_later, scores):
    words = np.array(["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"])
    random = np.random.default_rng(0)
    first, later = random.choice(given, (60, 4)), random.choice(given_later, (12, 4))
    assert np.array_equal(new_like(tmp_path, words[first], words[later]), np.take(scores, later))


@pytest.mark.parametrize("later", [[[3, 0, 4, 2]], [[3, 3, 3, 3]], [[2] * 4, [1, 2, 2, 4]]])
def test_one_or_two_new_respondents_are_scored(tmp_path, later):
    words = np.array(["Strongly disagree", "Disagree", "Neutral", "Agree", "Strongly agree"])
    first = np.random.default_rng(0).integers(0, 5, (60, 4))
    assert np.array_equal(new_like(tmp_path, words[first], words[later]), np.add(later, 1))
