"""Projects across releases, and the edits that have to carry things along."""

from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.testing import assert_allclose

from engine import ReadOptions, Settings, analyse, read
from engine.base.errors import quietly
from engine.output.methods import methods_paragraph
from engine.project.editing import (
    exclusions,
    fitted,
    read_again,
    selected,
    with_class,
    with_options,
)
from engine.project.file import open_project, read_recipe, save_project
from engine.project.project import Analysis, Project
from engine.project.view import View

from ..helpers import IRIS, WINE

# Release 1.0 saved it, and gave these numbers for its third sample, which has a gap.
WITH_LOGS = Path(__file__).with_name("version-1-logs.screeline")
SCORES = [-0.2720454444083217, -0.12408155213422462]
REBUILT = [0.7470946379481386, 1.0261462231299237, 1.1584641665716238, 1.033093503958476]


def test_a_format_1_project_opens_whole_and_survives_format_2(tmp_path):
    first = open_project(WITH_LOGS)
    save_project(first, tmp_path / "again.screeline")
    for analysis in (first, open_project(tmp_path / "again.screeline")):
        assert analysis.k == 4 and analysis.result.preset == "none"
        assert_allclose([analysis.result.scores(2)[2], analysis.new.scores(2)[2]], [SCORES] * 2)
        assert_allclose(analysis.result.reconstruct(1, [2])[0, :4], REBUILT)
        options = {"scree.log": True, "samples.ellipses": True, "outliers.fit": "classical"}
        assert options.items() <= dict(analysis.view.options).items()
        assert analysis.view.titles == (("scores/", "Films"),)
        for fact in ("2 variables excluded", "1 missing cell", "a total of", "base 10", "5 points"):
            assert fact in methods_paragraph(analysis)


def test_a_format_1_project_serves_as_a_recipe():
    _, settings, _, excluded = read_recipe(WITH_LOGS)
    assert [step.id for step in settings.steps] == ["normalise", "log", "filter"]
    assert (settings.preset, excluded) == ("none", ["928 nm", "932 nm"])


def test_exclusions_follow_their_names_when_the_file_is_read_again():
    dataset = read(WINE)
    names = list(dataset.variable_names)
    project = Project(dataset, Settings(excluded_variables=(0, 5), excluded_samples=(7,)))
    options = with_options(dataset.options, {"roles": [(names[0], "ignored")]})
    again = read_again(project, with_options(options, {"roles": [(names[2], "ignored")]}), quietly)
    assert [again.dataset.variable_names[i] for i in again.settings.excluded_variables] == [
        names[5]
    ]
    assert (len(again.dataset.variable_names), again.settings.excluded_samples) == (11, (7,))


def test_a_refit_keeps_the_axes_pointing_the_same_way():
    before = Analysis.of(Project(read(IRIS), view=View(flipped=(1,))))
    after = fitted(
        replace(before.project, settings=Settings(excluded_samples=(0,)), view=View()),
        quietly,
        before,
    )
    assert after.view.flipped == (1,)
    assert np.corrcoef(after.result.score(1), before.result.score(1)[1:])[0, 1] > 0.99


def test_another_class_needs_no_refit_and_shows_every_group():
    before = Analysis.of(Project(read(IRIS), view=View(colour_by="", hidden_groups=("setosa",))))
    after = fitted(with_class(before.project, None), quietly, before)
    assert after.result.model is before.result.model and after.result.dataset.label is None
    assert (after.view.colour_by, after.view.hidden_groups) == (None, ())


def test_selections_and_exclusions_combine():
    chosen = selected(np.zeros(5, bool), np.array([1, 2]), "replace")
    assert selected(chosen, np.array([4]), "add").nonzero()[0].tolist() == [1, 2, 4]
    assert selected(chosen, np.array([1]), "subtract").nonzero()[0].tolist() == [2]
    assert selected(chosen, np.array([0]), "replace").nonzero()[0].tolist() == [0]
    found = [exclusions((0, 1), chosen, how) for how in ("exclude", "keep only", "put back")]
    assert found == [(0, 1, 2), (0, 3, 4), (0,)]


def test_losing_most_variables_to_gaps_is_a_question(tmp_path):
    x = np.random.default_rng(0).normal(size=(30, 7))
    x[:, 2:][np.add.outer(range(30), range(5)) % 3 > 0] = np.nan
    np.save(tmp_path / "x.npy", x)
    dataset = read(tmp_path / "x.npy", ReadOptions())
    (question,) = Analysis.of(Project(dataset)).questions
    answers = [analyse(dataset, Settings(**answer.refit)) for answer in question.remedies[:2]]
    assert [answer.prepared.shape for answer in answers] == [(30, 2), (30, 7)]
    assert all(note.kind != "question" for answer in answers for note in answer.notes)
