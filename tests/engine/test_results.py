"""What a fit says about itself, and what a project makes of the user's choices."""

import json
import zipfile
from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose

from engine import DataError, Dataset, ReadOptions, Settings, analyse, read
from engine.base.errors import quietly
from engine.base.notes import Note
from engine.data.dataset import Annotation, Censored, Numbered, find_name
from engine.fit.new_samples import matching_flips, project
from engine.project import grouping, recovery
from engine.project.editing import fitted
from engine.project.file import is_project, open_project, read_recipe, save_project
from engine.project.project import Analysis, Project
from engine.project.requests import Requests, requesting
from engine.project.step_edits import own_steps, steps_on_show
from engine.project.stored_values import value_from
from engine.project.view import View

from ..helpers import said, write_table
from .made import fit, normal, spectra, table, uncorrelated, with_eigenvalues

X = with_eigenvalues(12, [6, 3, 0.996, 0.004])
PLAIN = Settings(scale="none")


def viewed(data=X, **view):
    dataset = data if isinstance(data, Dataset) else table(data)
    return Analysis.of(Project(dataset, PLAIN, View(**view)))


@pytest.mark.parametrize(
    ("view", "k", "rule"),
    [
        ({"k": 0}, 1, ""),
        ({"k": 9, "share": 0.5}, 4, ""),
        ({"share": 0.6}, 1, "the fewest that reach 60%"),
        ({"share": 0.61}, 2, "the fewest that reach 61%"),
        ({"share": 1}, 4, "the fewest that reach 100%"),
    ],
)
def test_the_number_kept_and_its_rule(view, k, rule):
    assert (viewed(**view).k, viewed(**view).rule) == (k, rule)


def test_a_share_that_the_computed_components_do_not_reach_is_not_claimed():
    made = Analysis.of(Project(table(X), replace(PLAIN, max_components=2), View(share=0.95)))
    assert (made.k, made.rule) == (2, "")
    note = made.result.notes[-1]
    assert note.text.startswith("Only the first 2 components computed;")
    assert note.remedies[0].refit == {"max_components": 4}
    assert viewed(Dataset.from_array(X.reshape(12, 2, 2))).rule == "the fewest that reach 95%"


@pytest.mark.parametrize(
    ("p", "axes", "shown"),
    [(4, (9, 1), (3, 1)), (4, (-1, 0), (0, 1)), (4, (2, 2), (2, 0)), (1, (0, 1), (0, 0))],
)
def test_the_plotted_components_exist_and_differ(p, axes, shown):
    assert viewed(X[:, :p], axes=axes).axes == shown


def test_titles_flips_and_positions():
    result = fit(X).with_flips([7, 2, 0])
    assert [result.title(i) for i in (0, 3)] == ["PC1 (60.0%)", "PC4 (<0.1%)"]
    assert said(result).endswith("the same way round: PC1, PC3.")
    assert_allclose(result.components, fit(X).components * [[-1], [1], [-1], [1]])
    some = result.only(np.array([2, 5, 7]))
    assert_allclose(some.scores(), result.scores()[[2, 5, 7]])
    assert [some.position_of(row) for row in (None, 5, 6, 11)] == [0, 1, 2, 2]


@pytest.mark.parametrize(("turn", "flips"), [(110, ()), (125, (0, 1)), (0, ())])
def test_only_a_component_that_is_still_the_same_is_flipped_back(turn, flips):
    before = fit(uncorrelated(9, 2) * [2, 1])
    c, s = np.cos(np.radians(turn)), np.sin(np.radians(turn))
    after = replace(before, model=replace(before.model, components=np.array([[c, s], [-s, c]])))
    assert matching_flips(before, after) == flips


def test_a_refit_keeps_the_direction_of_later_components_that_are_plotted():
    before = viewed(flipped=(2, 3))
    for axes, flipped in (((0, 1), (2,)), ((0, 3), (2, 3))):
        changed = Project(before.dataset, replace(PLAIN, max_components=4), View(axes=axes))
        assert fitted(changed, quietly, before).view.flipped == flipped


@pytest.mark.parametrize(
    ("first", "p", "warned"), [(0.91, 3, True), (0.89, 3, False), (0.99, 2, False)]
)
def test_a_variable_that_makes_up_pc1_alone_is_pointed_out(first, p, warned):
    vector = np.sqrt([1 - first, first, 0][:p])
    x = (
        np.outer(uncorrelated(9, 2)[:, 0], 9 * vector)
        + uncorrelated(9, 2)[:, 1:] * np.eye(3)[2, :p]
    )
    assert (f"v1 alone makes up {first:.1%} of PC1" in said(fit(np.c_[x, np.ones(9)]))) == warned


def test_exclusions_are_named_briefly_in_the_note_and_more_fully_in_the_methods():
    out = {"excluded_samples": tuple(range(9))}
    note = fit(X, **out).notes[0]
    assert note.text == "9 samples excluded: s0, s1, s2, s3, s4, s5, s6, s7 and 1 more."
    assert note.method.endswith("s7, s8).") and note.remedies[0].refit == {"excluded_samples": ()}
    pixels, bands = fit(spectra(X, map_shape=(3, 4)), **out, excluded_variables=(1,)).notes[:2]
    assert pixels.method == "We excluded 9 samples, which are pixels of the map."
    assert bands.method == "We excluded 1 variable (402)."


@pytest.mark.parametrize(
    ("dataset", "cause"),
    [
        (spectra(X[:1]), "One spectrum is one sample"),
        (table(X[:1]), "only 1 sample and 4 variables"),
        (table(np.full((3, 2), np.nan)), "0 samples and 2 variables can be used. 3 samples left"),
        (table(X * 1e200), "too large to square"),
    ],
)
def test_data_that_cannot_be_fitted(dataset, cause):
    with pytest.raises(DataError, match=cause):
        fit(dataset)


def test_new_samples_match_by_place_by_wavelength_or_from_among_the_annotations():
    known, wanted = fit(X), fit(X).scores()[:2]
    assert_allclose(project(known, Dataset.from_array(X[:2])).scores(), wanted)
    assert_allclose(project(known, table(X[:2, :3], v3=X[:2, 3], note="ab")).scores(), wanted)
    falling = spectra(X[:2, ::-1], [406, 404, 402, 400])
    assert_allclose(project(fit(spectra(X)), falling).scores(), wanted)
    assert "2 variables of the model not in the new file (v2, v3)" in said(
        project(known, table(X[:, :2]))
    )
    with pytest.raises(DataError, match="have 3 variables and the model has 4"):
        project(known, Dataset.from_array(X[:, :3]))
    with pytest.raises(DataError, match=r"images are \(1, 4\); the model's are \(2, 2\)"):
        project(
            fit(Dataset.from_array(X.reshape(12, 2, 2))), Dataset.from_array(X.reshape(12, 1, 4))
        )


def test_the_notes_on_new_and_supplementary_samples():
    new = replace(table(X[:2]), name="b.csv", notes=(Note("Sure?", "question"), Note("Done.")))
    notes = Analysis.of(Project(table(X), PLAIN, new=new)).new_notes
    assert [(note.text, note.kind) for note in notes] == [
        ("2 new samples projected from b.csv.", "done"),
        ("New samples: Sure?", "warning"),
        ("New samples: Done.", "done"),
    ]
    work = Project(table(X), replace(PLAIN, excluded_samples=(5,)))
    (note,) = Analysis.of(grouping.with_supplementary(work, np.arange(12) < 2)).new_notes
    assert note.text.startswith("2 supplementary samples")
    assert note.remedies[0].refit == {"excluded_samples": (5,)}


def test_made_groups_are_built_one_by_one_and_follow_their_samples():
    work, rows = Project(table(X[:4], "site", site="aabb")), np.arange(4)
    for value, chosen in (("x", rows == 0), ("y", rows == 1)):
        work = grouping.with_annotation(work, grouping.from_selection(work, "Lot", value, chosen))
    assert work.dataset.annotation("Lot").spelled(rows) == ["x", "y", "other", "other"]
    assert (work.dataset.label, work.view.colour_by) == ("site", "Lot")
    assert [grouping.is_taken(work, name) for name in ("SITE", "v0", "Lot")] == [True, True, False]
    again = Project(replace(table(X[:3]), sample_names=["s1", "new", "s0"]))
    carried = grouping.carried_over(replace(work, supplementary=(0, 3)), again)
    assert carried.dataset.annotation("Lot").spelled(rows[:3]) == ["y", "", "x"]
    assert (carried.supplementary, carried.dataset.label) == ((2,), None)
    assert grouping.carried_over(
        replace(work, made=(), supplementary=(1,)), again
    ).supplementary == (0,)
    labelled = replace(work, dataset=replace(work.dataset, label="Lot"))
    assert grouping.carried_over(labelled, again).dataset.label == "Lot"


def test_an_edited_preset_keeps_its_scale_and_its_way_with_gaps():
    chosen = Settings(prepare="intensities")
    result = analyse(table(np.exp(X)), chosen)
    assert [each.id for each in steps_on_show(chosen, result)] == ["normalise", "log"]
    own = {"prepare": "none", "steps": ()}
    assert own_steps(chosen, result, ()) == own | {"scale": "none", "missing": "low"}
    assert (own_steps(PLAIN, result, ()), steps_on_show(PLAIN, result)) == (own, ())
    assert own_steps(Settings(), analyse(table(X)), ()) == own


@pytest.mark.parametrize(
    "entries",
    [
        {"k": 1.5},
        {"k": True},
        {"axes": [1]},
        {"axes": "01"},
        {"flipped": [0, "1"]},
        {"shape_by": None},
        {"colour": "red"},
    ],
)
def test_a_stored_value_of_the_wrong_type_is_refused(entries):
    with pytest.raises(ValueError, match="is not valid"):
        value_from(View, entries)
    assert Requests.of(requesting(View(), rotate=True, method="spin")) == Requests()


def cells(rows, columns):
    return Censored(np.array(rows), np.array(columns), np.ones(1), np.zeros(1, bool))


@pytest.mark.parametrize(
    ("facts", "sound"),
    [
        ({"map_shape": (4, 4), "map_pixels": np.arange(12), "censored": cells([0], [3])}, True),
        ({"map_shape": (4, 4)}, False),
        ({"map_shape": (4, 4), "map_pixels": np.arange(5, 17)}, False),
        ({"map_shape": (4, 4), "map_pixels": np.arange(11)}, False),
        ({"censored": cells([-1], [0])}, False),
        ({"censored": cells([0], [4])}, False),
        ({"image_shape": (2, 3)}, False),
        ({"axis": np.arange(3.0)}, False),
        ({"sample_names": ["a"]}, False),
        ({"annotations": (Annotation("a", np.ones(3)),)}, False),
        ({"annotations": (Annotation("a", np.ones(12, int), ("x",)),)}, False),
    ],
)
def test_a_project_whose_parts_do_not_belong_together_is_refused(tmp_path, facts, sound):
    made, path = viewed(), tmp_path / "a.screeline"
    save_project(replace(made, project=Project(replace(made.dataset, **facts), PLAIN)), path)
    if sound:
        assert open_project(path).dataset.map_pixels.tolist() == [*range(12)]
    else:
        with pytest.raises(DataError, match="damaged"):
            open_project(path)


def test_a_project_is_known_by_its_name_or_its_contents_and_serves_as_a_recipe(tmp_path):
    settings = replace(PLAIN, excluded_samples=(1,), excluded_variables=(2,))
    made = Analysis.of(Project(table(X), settings, View(k=3, flipped=(0,), sample=2)))
    save_project(made, path := tmp_path / "a.zip")
    np.savez(tmp_path / "b.npz", X)
    names = ("a.zip", "absent.SCREELINE", "b.npz", "absent.zip")
    assert [is_project(tmp_path / name) for name in names] == [True, True, False, False]
    assert read_recipe(path) == (ReadOptions(), replace(PLAIN, prepare="none"), View(k=3), ["v2"])
    with zipfile.ZipFile(path) as archive:
        assert json.loads(archive.read("project.json"))["data"]["shape"] == [12, 4]


def test_a_project_that_refers_to_its_source_reads_the_columns_that_it_was_saved_with(tmp_path):
    source = write_table(tmp_path / "t.csv", [*"abcd"], X)
    dataset = replace(read(source, ReadOptions(roles=(("b", "ignored"),))), options=ReadOptions())
    assert save_project(viewed(dataset), tmp_path / "a.screeline", largest_embedded=1)
    assert_allclose(open_project(tmp_path / "a.screeline").dataset.values, X[:, [0, 2, 3]])


def test_the_recovery_copy_writes_the_data_again_only_when_they_change(tmp_path):
    first = viewed()
    assert recovery.about_copy(tmp_path) is None
    base = recovery.write_copy(first, tmp_path, None, quietly)
    changed = replace(first.project, settings=Settings(), view=View(k=3), pinned=PLAIN)
    assert recovery.write_copy(Analysis.of(changed), tmp_path, base, quietly) is base
    again = recovery.open_copy(tmp_path, quietly)
    assert (again.k, again.result.scale, again.project.pinned) == (3, "standard", PLAIN)
    other = recovery.write_copy(viewed(2 * X), tmp_path, base, quietly)
    assert [path.name for path in tmp_path.glob("*.screeline")] == [other.name] != [base.name]
    assert recovery.about_copy(tmp_path)[0] == "array"


@pytest.mark.parametrize(
    ("shape", "image", "first"),
    [
        ((5, 4), None, "variable 1"),
        ((5, 4, 2, 1), (4, 2), "pixel 1"),
        ((5, 4, 2, 3), (4, 2, 3), "pixel 1"),
    ],
)
def test_an_array_is_a_table_or_a_stack_of_images(shape, image, first):
    dataset = Dataset.from_array(normal(*shape), [b"b ", b"a", b"", b"a", b"a"])
    assert (dataset.image_shape, dataset.variable_names[0]) == (image, first)
    assert dataset.classes.spelled([0, 1, 2]) == ["b", "a", ""]


@pytest.mark.parametrize(
    ("array", "labels", "cause"),
    [
        (np.ones(3), None, "neither a table"),
        (np.ones((3, 3, 3, 2)), None, "neither a table"),
        (np.ones((3, 3), complex), None, "real numbers"),
        (np.ones((3, 3)), [1, 2], "3 samples but another number"),
    ],
)
def test_an_array_that_is_no_dataset(array, labels, cause):
    with pytest.raises(DataError, match=cause):
        Dataset.from_array(array, labels)


def test_names_and_groups():
    assert (Numbered(4, "n")[-1], Numbered(4)[1:3]) == ("n4", ["2", "3"])
    assert [find_name(name, ["a b", "AB", "ab"]) for name in ("ab", "Ab", "c")] == [2, 0, None]
    codes = Annotation("dose", np.array([10, np.nan, 2]))
    assert codes.is_grouping and codes.spelled([0, 1]) == ["10", ""]
    assert (codes.as_groups().levels, codes.as_groups().values.tolist()) == (
        ("2", "10"),
        [1, -1, 0],
    )
    assert Annotation.from_text("", ["t10", "T9", "t09x"]).levels == ("T9", "t09x", "t10")
