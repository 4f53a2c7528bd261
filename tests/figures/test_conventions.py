"""What holds for every figure, and the details that a reader takes for granted."""

import re
from dataclasses import replace
from functools import cache

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from engine import Dataset, Settings, step
from engine.base.colouring import signed_pixels
from engine.project.project import Analysis, Project
from gui.figures.catalogue import FIGURES
from gui.figures.components import gallery
from gui.figures.lesson import STEPS
from gui.figures.parts import positions
from gui.figures.scree import Spacing
from gui.figures.space import Box
from gui.plotting.marks import (
    SHAPES,
    Arrows,
    Bars,
    Labels,
    Line,
    Points,
    Rule,
    Segments,
    Text,
    Tiles,
)

from ..engine.made import normal, uncorrelated
from ..helpers import low_rank
from .cases import (
    IRIS_X,
    PIXELS,
    chart,
    dataset,
    figure,
    holds,
    images,
    iris,
    marks,
    number,
    scene,
    spectra,
    table,
    truth,
    xy,
)

X = 30 + low_rank(16, 20, rank=4, noise=1)
ASKED = {"statistics.groups": "site", "statistics.intervals": True}


@cache
def everything(kind):
    """Each figure and each step of the lesson that such data have."""
    shape = {
        "table": {},
        "spectra": {"axis": 400.0 + np.arange(20)},
        "images": {"image_shape": (4, 5)},
    }
    data = replace(dataset(X, site=[*"ab"] * 8), **shape[kind])
    analysis = Analysis.of(Project(data, Settings(scale="none", steps=(step("sqrt"),))))
    drawn = {
        name: figure(name, analysis, ASKED)
        for name, each in FIGURES.items()
        if each.applies(scene(analysis, ASKED))
    }
    return drawn | {
        each.title: figure("steps", analysis, glance={"page": page})
        for page, each in enumerate(STEPS)
    }


@pytest.fixture(params=["table", "spectra", "images"])
def charts(request):
    return [
        (name, drawn) for name, made in everything(request.param).items() for drawn in made.charts
    ]


def test_ticks_of_shares_and_angles_are_even_and_stand_at_their_values(charts):
    for name, drawn in charts:
        for axis in (drawn.x, drawn.y):
            texts = [*((axis and axis.ticks) or {}).values()]
            if texts and all(re.fullmatch(r"\d+[%°]", text) for text in texts):
                whole = 100 if "%" in texts[0] else 180
                assert [int(text[:-1]) for text in texts] == [*axis.ticks], name
                assert [*axis.ticks] == np.linspace(0, whole, 5).tolist(), name
                assert axis.span[0] == 0 and whole <= axis.span[1] < 1.15 * whole, name


def test_bars_are_wholly_in_view_and_have_their_names(charts):
    for name, drawn in charts:
        for bars in (bars for bars in marks(drawn, Bars) if len(bars.places)):
            along, across = (drawn.y, drawn.x) if bars.sideways else (drawn.x, drawn.y)
            assert holds(
                along, np.add.outer(bars.places, [-bars.thickness / 2, bars.thickness / 2])
            ), name
            assert holds(across, bars.values) and min(across.span) <= 0 <= max(across.span), name
            assert bars.sideways == (bars.ids is not None) == along.named, name
            assert along.whole or set(bars.places.round()) <= set(along.ticks), name


def test_unlabelled_rules_mark_zero_and_labelled_ones_are_dashed_or_can_be_dragged(charts):
    for name, drawn in charts:
        for rule in marks(drawn, Rule):
            assert rule.dashed != rule.grip if rule.label else rule.at == 0, name
            assert holds(drawn.x if rule.upright else drawn.y, rule.at), name


def test_a_row_of_pictures_leaves_no_empty_place(charts):
    for name, drawn in charts:
        for tiles in marks(drawn, Tiles):
            assert len(tiles.captions) == len(tiles.images), name
            assert tiles.columns in (0, len(tiles.images)) or name in ("components", "Rebuild"), (
                name
            )


def test_legends_of_curves_and_bars_stand_above_and_stacked_plots_line_up(charts):
    for name, drawn in charts:
        if drawn.legend and drawn.legend.entries and not drawn.legend.title:
            assert drawn.legend.above, name
    assert everything("spectra")["reconstruction"].aligned and everything("table")["pairs"].aligned


def test_the_points_that_stand_for_variables_show_only_when_selected(charts):
    for name, drawn in charts:
        for points in marks(drawn, Points):
            assert points.of != "variables" or points.size == 0 or points.palette == ("faint",), (
                name
            )


def lesson(title, analysis, options=None, **glance):
    page = [each.title for each in STEPS].index(title)
    return figure(
        "steps",
        analysis,
        {"steps.variables": ("v0", "v1", "v2")} | (options or {}),
        {"page": page, **glance},
    )


def tilted(degrees):
    c, s = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    x = uncorrelated(20, 3) * [3, 1, 0.5] @ [[c, s, 0], [-s, c, 0], [0, 0, 1]]
    return table(x, settings=Settings(scale="none"))


@pytest.mark.parametrize(
    ("best", "angle", "found"),
    [
        (30, 30.9, True),
        (30, 29.1, True),
        (30, 31.1, False),
        (30, 28.9, False),
        (179.6, 0.5, True),
        (179.6, 0.7, False),
        (0.4, 179.5, True),
    ],
)
def test_the_best_line_is_recognised_within_a_degree_either_way_round(best, angle, found):
    assert (
        lesson("The best line", tilted(best), angle=angle).charts[1].title == "This line is PC1"
    ) == found
    assert (
        lesson("By hand", tilted(best), angle=angle).charts[1].title.endswith("eigenvector")
        == found
    )


@pytest.mark.parametrize(("best", "halfway"), [(80, 40), (100, -40), (170, -5)])
def test_the_cloud_turns_the_shorter_way_with_its_axes_named(best, halfway):
    drawn = lesson("Turn into scores", tilted(best), turned=0.5).charts[0]
    first, second = marks(drawn, Line)
    assert np.degrees(np.arctan2(first.y[1], first.x[1])) == pytest.approx(halfway)
    assert not first.dashed and second.dashed
    reach = np.hypot(*xy(marks(drawn, Points)[0]).T).max()
    assert all(reach < np.hypot(name.x, name.y) < drawn.x.span[1] for name in marks(drawn, Text))


def test_the_lessons_marks_are_what_its_sentences_call_them():
    made = lesson("The cloud", tilted(30))
    assert "mean (◆)" in made.caption and SHAPES[made.charts[0].marks[-1].shapes] == "diamond"
    drawn = lesson("The best plane", tilted(30)).charts[0]
    (arrows,), (names,), (plane,) = (marks(drawn, kind) for kind in (Arrows, Labels, Line))
    assert_allclose(xy(names), xy(arrows))
    assert names.of_arrows and plane.filled and 0.5 < np.hypot(*xy(arrows)[0]) < 1
    made, (a, b, _, d) = lesson("By hand", tilted(30)), (7, 12**0.5, 0, 3)
    assert f"variances {a} and {d} and the covariance {b:.4g}." in made.caption
    assert "λ₁ = 9 and λ₂ = 1." in made.caption and made.caption.endswith("at 30°.")
    assert [rule.upright for rule in marks(made.charts[1], Rule)] == [False, False]
    first, second = truth(IRIS_X[:, :2], False).eigenvalues
    made = lesson("By hand", table(IRIS_X, settings=Settings(scale="none")))
    assert f"λ₁ = {first:.4g} and λ₂ = {second:.4g}." in made.caption


def test_the_algebra_colours_covariances_by_sign_and_unrolls_an_image():
    cells = lesson("Covariance", iris()).charts[0].marks[0]
    assert_array_equal(cells.pixels, signed_pixels(np.corrcoef(IRIS_X.T)))
    check = lesson("Eigenvectors", table(X)).charts[1].marks[0]
    assert check.pixels.shape[:2] == (10, 3) and (check.pixels == check.pixels[:, :1]).all()
    assert lesson("Data", images()).charts[1].marks[0].pixels.shape == (1, 20, 3)
    assert [
        bool(lesson("Data", table(normal(20, p))).charts[0].marks[0].texts) for p in (20, 21)
    ] == [True, False]


def test_the_gallery_scrolls_by_rows_of_what_it_shows():
    assert gallery(images(), (5, 2)) == (5, 2) and gallery(images(), (7, 2)) == (3, 2)
    assert [gallery(each, (5, 2)) for each in (iris(), spectra(X), table(X))] == [
        (4, 3),
        (15, 3),
        (15, 2),
    ]
    tiles = chart("components", images(), glance={"grid": (3, 1), "page": 1}).marks[0]
    assert [caption.split()[0] for caption in tiles.captions] == ["PC3", "PC4", "PC5"]
    assert chart("components", images()).marks[0].captions[:2] == [
        "Mean",
        f"PC1 {truth(PIXELS, False).shares[0]:.1%}",
    ]
    made = figure("components", table(X))
    assert len(made.charts) == 2 and "PC2" in made.description and "PC3" not in made.description
    for drawn, vector in zip(made.charts, truth(X).vectors.T):
        wanted = sorted(np.argsort(-abs(vector))[:14], key=lambda index: -vector[index])
        assert [*drawn.y.ticks.values()] == [f"v{index}" for index in wanted]
    low, high = chart("components", iris()).x.span
    assert low == -high and marks(chart("components", spectra(X)), Points)


@pytest.mark.parametrize(("unit", "span"), [("", (9, 5)), ("nm", (5, 9))])
def test_a_falling_axis_is_drawn_as_it_comes_only_if_its_unit_is_unknown(unit, span):
    data = replace(dataset(X[:, :3]), axis=np.array([9.0, 6, 5]), axis_unit=unit)
    assert positions(Analysis.of(Project(data)).result)[1].span == span


def test_the_residual_image_is_on_the_scale_of_the_brightness_and_the_ladder_is_rebuilt():
    main, ladder = (
        drawn.marks[0] for drawn in figure("reconstruction", images(), k=1, sample=2).charts
    )
    known = truth(PIXELS, False)
    residual = known.z[2] - known.scores[2, 0] * known.vectors[:, 0]
    assert_array_equal(main.images[2], signed_pixels(residual.reshape(4, 5), 127.5))
    assert list(ladder.actions) == [("k", k) for k in (1, 2, 5, 10, 20)]
    assert_array_equal([ladder.images[0], ladder.images[-1]], main.images[1::-1])


def test_the_reconstruction_is_of_the_new_sample_that_is_looked_at():
    analysis = table(X, new=X[:2])
    made = figure("reconstruction", analysis, glance={"new_row": 1})
    assert made.caption.startswith("New: s1") and not made.charts[0].right
    assert figure("reconstruction", analysis, sample=3).caption.startswith("s3")
    upper, lower = everything("spectra")["reconstruction"].charts
    assert upper.x.span == lower.x.span and not upper.x.title and lower.x.title
    assert not marks(upper, Rule) and marks(lower, Rule)


def test_the_probe_is_shown_on_a_fixed_scale_and_its_mean_is_the_mean():
    assert figure("probe", iris()).charts[1].x.span == (-4, 4)
    assert chart("reconstruction", table(uncorrelated(4, 2))).x.span == (-2, 2)


def test_long_lists_are_searched_to_their_end_and_unknown_groups_match_nothing():
    sites = ["north", ""] * 3
    listing = figure("data", table(X[:6], site=sites))
    assert [
        figure("data", table(X[:6], site=sites), glance={"search": text}).ids.tolist()
        for text in ("north", "nor", "s0")
    ] == [[0, 2, 4], [0, 2, 4], [0]]
    many = replace(
        listing,
        ids=np.arange(45_000),
        names=Dataset.from_array(np.ones((45_000, 1))).sample_names,
        groups=(),
    )
    assert many.arranged("0001", -1, False, None, lambda *_: None).ids.tolist() == [
        10_000,
        20_000,
        30_000,
        40_000,
    ]
    two = table(X[:3], first=[1, 2, 3], second=[9, 7, 8])
    listing = figure("data", two, glance={"sorting": (2, False)})
    assert listing.ids.tolist() == [1, 2, 0] and listing.cell(0, 2) == ("9", "")
    assert number(
        figure("data", Analysis.of(Project(dataset(X.astype("f4") / 7)))).cell(0, 3)[0]
    ) == float(f"{X[0, 0] / 7:.7g}")


def test_a_box_has_fewer_numbers_where_they_stand_side_by_side_and_are_long():
    def numbers(size):
        drawn = Box([(-size, size)] * 3, 30, 20).chart([], ["a", "b", "c"])
        texts = "".join("n" if text.small else " " for text in marks(drawn, Text))
        assert drawn.equal and drawn.x.hidden and drawn.y.hidden
        return [*map(len, texts.split())]

    assert (numbers(2), numbers(2000)) == ([5, 5, 5], [3, 3, 5])


@pytest.mark.parametrize(("turn", "tilt"), [(45, 0), (45, 35), (135, -60), (225, 90)])
def test_a_box_seen_corner_on_just_fits_with_its_numbers_below_and_to_the_left(turn, tilt):
    drawn = Box([(-2, 2)] * 3, turn, tilt).chart([], ["a", "b", "c"])
    corners = np.hstack([marks(drawn, Segments)[1].starts, marks(drawn, Segments)[1].ends])
    for axis, values in zip((drawn.x, drawn.y), corners):
        assert 0 < axis.span[1] - values.max() < 0.31 and 0.5 < values.min() - axis.span[0] < 0.7
    titles = {text.text: text for text in marks(drawn, Text) if not text.small}
    assert titles["a"].y < 0 and titles["b"].y < 0 and (tilt == 90 or titles["c"].x < 0)


@pytest.mark.parametrize(("axes", "third"), [((2, 1), "PC1"), ((2, 0), "PC2")])
def test_the_third_axis_is_the_first_that_is_free_and_equal_axes_fill_the_box(axes, third):
    made = figure(
        "scores_3d",
        iris(),
        {"scores_3d.equal_axes": True, "scores_3d.turn": 0, "scores_3d.tilt": 0},
        axes=axes,
    )
    points = marks(made.charts[0], Points)[0]
    assert (
        f" and {third} " in made.description
        and 1.7 < max(np.ptp(points.y), np.ptp(points.depth)) < 2
    )


def test_the_scree_plot_of_very_many_components_and_of_very_unequal_ones():
    assert " ".join(Spacing(20_000).axis().ticks.values()) == "1 3 5 7 10 20 100 500 2000 20000"
    made = table(uncorrelated(9, 2) * [200, 0.2], settings=Settings(scale="none"))
    drawn = chart("scree", made, {"scree.log": True, "scree.eigenvalues": True})
    assert [*drawn.y.ticks] == [4, 2, 0, -2]
    drawn = chart("scree", iris())
    assert 0.9 < marks(drawn, Bars)[0].values[0] / drawn.y.span[1] < 1


def test_the_circle_is_closed_and_its_description_names_both_components():
    made = figure("correlation_circle", iris())
    x, y = xy(marks(made.charts[0], Line)[0]).T
    assert_allclose([x[0], y[0], x[-1], y[-1]], [1, 0, 1, 0], atol=1e-9)
    assert "with PC1 (73.0%) and PC2 (22.9%)." in made.description
    assert figure("sorted_loadings", iris()).description.endswith("its unit eigenvector.")
    assert len(marks(chart("biplot", images(), {"arrows.count": 10}), Arrows)[0].x) == 10
    assert (
        len(
            marks(
                chart("biplot", Analysis.of(Project(Dataset.from_array(normal(9, 6, 6))))), Arrows
            )[0].x
        )
        == 8
    )
