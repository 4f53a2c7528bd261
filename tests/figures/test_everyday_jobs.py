"""What a figure must carry for a job to be finished with it."""

from dataclasses import replace

import numpy as np
from numpy.testing import assert_allclose

from engine import Settings
from engine.prepare.ranging import range_from
from engine.project.project import Analysis, Project
from engine.project.requests import ID
from gui.figures.group_test import GroupTestOptions
from gui.figures.lesson import STEPS
from gui.plotting.marks import Arrows, Bars, Labels, Points

from ..helpers import low_rank
from .cases import IRIS_X, chart, dataset, figure, images, iris, marks, spectra, table, truth, xy

HALVES = ["a"] * 75 + ["b"] * 75


def test_a_supplementary_copy_of_a_variable_has_its_arrow():
    drawn = chart("biplot", table(IRIS_X, copy=10 * IRIS_X[:, 0]))
    real, extra = marks(drawn, Arrows)
    assert extra.dashed and marks(drawn, Labels)[-1].texts == ["copy"]
    assert_allclose(xy(extra)[0], xy(real)[list(marks(drawn, Labels)[0].ids).index(0)])


def test_the_group_test_is_part_of_the_figure():
    made, z, asked = table(IRIS_X, half=HALVES), truth(IRIS_X).z, {f"{ID}.groups": "half"}
    r2 = 150 * np.square(z[:75].mean(axis=0)).sum() / np.square(z).sum()
    assert chart("scores", made, asked).note == f"half: PERMANOVA R² = {r2:.2f}, p < 0.001"
    assert not chart("scores", made).note
    shares = [bars.values[0] for bars in marks(chart("group_test", made, asked), Bars)]
    assert_allclose(shares, [100 * r2, 100 - 100 * r2])


def test_names_of_single_samples_are_no_groups_to_test():
    made = table(IRIS_X, half=HALVES, run=[f"r{i}" for i in range(150)])
    assert list(GroupTestOptions.controls()["groups"].choices(made)) == ["", "half"]


def with_new_spectrum(height):
    x, points = low_rank(60, 120, rank=2, noise=0.1), np.arange(120)
    bands = sum(
        np.exp(-np.square((points - at) / 2)) * h for at, h in ((20, 3), (60, 2), (95, 1.5))
    )
    known = spectra(x, axis_unit="nm").dataset
    new = replace(dataset(x.mean(axis=0)[None] + height * bands), axis=known.axis, axis_unit="nm")
    return Analysis.of(Project(known, Settings(scale="none"), new=new))


def test_one_new_spectrum_passes_or_fails_in_plain_sight():
    good, bad = with_new_spectrum(0), with_new_spectrum(5)
    passed, failed = figure("scores", good), figure("scores", bad)
    assert passed.caption.startswith("The new sample s0 passes.")
    assert failed.caption.startswith("The new sample s0 fails at 95% and at 99%.")
    assert len(marks(passed.charts[0], Points)) == len(marks(failed.charts[0], Points)) - 1
    assert_allclose(*map(xy, marks(failed.charts[0], Points)[1:3]))
    assert figure("what_makes_it_odd", bad).caption.startswith("New: s0")
    listing = figure("verdicts", bad)
    assert (listing.width, listing.heading(3)) == (4, "Because of")
    assert all(f"{band} nm" in listing.cell(60, 3)[0] for band in (440, 520, 590))


def test_curves_fill_the_axis_after_a_crop():
    whole = spectra(low_rank(30, 120, rank=2, noise=0.1)).dataset
    crop = range_from("450", "500", "keep", whole.axis)
    made = Analysis.of(Project(whole, Settings(scale="none", steps=(crop,))))
    assert chart("components", made).x.span == chart("reconstruction", made).x.span == (450, 500)


def test_many_variables_are_listed_by_the_first_component():
    x = low_rank(30, 80, rank=3, noise=0.1)
    assert list(figure("all_variables", table(x)).ids) == list(
        np.argsort(-abs(truth(x).vectors[:, 0]))
    )


def test_the_lesson_says_what_it_shows():
    for page in range(4):
        charts = figure("steps", iris(), glance={"page": page}).charts
        (legend,) = (each.legend for each in charts if each.legend)
        assert [entry.text for entry in legend.entries] == list(iris().dataset.classes.levels)
    sums = figure("steps", images(), glance={"page": len(STEPS) - 1}).charts[1]
    assert sums.marks[0].captions[0] == "The mean"
