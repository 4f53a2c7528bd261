"""The plots of samples, against scores from NumPy."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from scipy import stats
from scipy.spatial import ConvexHull, Delaunay

from engine import Settings
from engine.data.dataset import Annotation
from engine.measures import outlines
from gui.figures.parts import GROUP_COLOURS
from gui.figures.space import spun
from gui.plotting.marks import NEW_SAMPLE, UNKNOWN, Labels, Line, Points, Rule, Segments, Text

from ..helpers import low_rank
from .cases import (
    IRIS_TRUTH,
    IRIS_X,
    KINDS,
    WINE_TRUTH,
    chart,
    figure,
    holds,
    iris,
    marks,
    number,
    spectra,
    table,
    truth,
    wine,
    xy,
)

X = low_rank(12, 4, noise=1)
SEXES = ["female", "male", ""] * 4


def test_points_are_the_scores_of_the_chosen_components_with_their_flips():
    made = figure("scores", wine(), axes=(2, 0), flipped=(0,))
    drawn, expected = made.charts[0], WINE_TRUTH.scores[:, [2, 0]] * [1, -1]
    (points,) = marks(drawn, Points)
    assert_allclose(xy(points), expected, atol=1e-9)
    assert (drawn.x.title, drawn.y.title, drawn.equal) == ("PC3 (11.1%)", "PC1 (36.2%)", False)
    assert holds(drawn.x, points.x) and holds(drawn.y, points.y)
    assert {(rule.at, rule.upright) for rule in marks(drawn, Rule)} == {(0, True), (0, False)}
    assert (
        made.description
        == "Scores of 178 samples on PC3 (11.1%) and PC1 (36.2%), coloured by cultivar."
    )
    assert not made.caption and not marks(drawn, Line | Labels)
    assert chart("scores", wine(), {"scores.equal_axes": True}).equal


def test_one_component_is_drawn_against_the_samples_order():
    everything = {"scores.equal_axes": True, "samples.hulls": True}
    drawn = chart("scores", analysis := table(X[:, :1]), everything)
    assert (
        marks(drawn, Points)[0].y.tolist() == [*range(1, 13)] and drawn.y.title == "Sample number"
    )
    assert not (drawn.equal or drawn.legend or marks(drawn, Line))
    applying = {name for name, kind in KINDS.items() if kind.applies(analysis)}
    assert "scores" in applying and not applying & {"biplot", "correlation_circle", "accuracy"}
    for name in ("pairs", "scores_3d"):
        assert KINDS[name].applies(table(X[:, :3])) and not KINDS[name].applies(table(X[:, :2]))
    assert KINDS["biplot"].applies(table(X[:, :2]))


def test_outliers_of_a_hidden_group_are_not_named():
    def labelled(**view):
        return marks(figure("outliers", iris(), **view).charts[0], Labels)[0].ids

    every = labelled()
    assert (every >= 100).any()
    assert labelled(hidden_groups=("virginica",)).tolist() == every[every < 100].tolist()


def test_each_point_has_its_legend_colour_and_hidden_groups_are_named():
    made = figure(
        "scores", iris(), hidden_groups=("versicolor",), group_colours=(("virginica", "#123456"),)
    )
    points, entries = marks(made.charts[0], Points)[0], made.charts[0].legend.entries
    assert points.ids.tolist() == [*range(50), *range(100, 150)]
    assert_allclose(xy(points), IRIS_TRUTH.scores[points.ids, :2])
    assert [points.palette[code] for code in points.colours] == [GROUP_COLOURS[0]] * 50 + [
        "#123456"
    ] * 50
    assert [(e.text, e.colour, e.hidden) for e in entries] == [
        ("setosa", GROUP_COLOURS[0], False),
        ("versicolor", GROUP_COLOURS[1], True),
        ("virginica", "#123456", False),
    ]
    assert made.description.endswith("Not shown: versicolor.")


def test_colour_and_shape_have_a_titled_legend_each_and_unknown_its_own_marker():
    analysis = table(X, site=list("aaaaaabbbbbb"), sex=SEXES)
    made = figure("scores", analysis, shape_by="sex")
    legend, points = made.charts[0].legend, marks(made.charts[0], Points)[0]
    (shapes,) = legend.more
    assert (legend.title, shapes.title) == ("site", "sex") and {
        e.shape for e in legend.entries
    } == {0}
    assert [(e.text, e.shape) for e in shapes.entries] == [
        ("female", 0),
        ("male", 1),
        ("unknown", UNKNOWN),
    ]
    assert points.shapes.tolist() == [0, 1, UNKNOWN] * 4
    assert made.description.endswith(", coloured by site and shaped by sex.")
    alone = figure("scores", analysis, shape_by="site", colour_by="")
    assert [e.text for e in alone.charts[0].legend.entries] == ["a", "b"]
    assert alone.description.endswith("%), shaped by site.")
    for shape_by, expected in (("", [0, 0, UNKNOWN]), ("sex", [0, 1, UNKNOWN])):
        both = chart("scores", analysis, colour_by="sex", shape_by=shape_by)
        points = marks(both, Points)[0]
        assert [e.shape for e in both.legend.entries] == expected == points.shapes[:3].tolist()
        assert (
            points.palette[points.colours[2]] == both.legend.entries[2].colour
            and not both.legend.more
        )


def test_shapes_take_over_when_colours_run_out():
    drawn = chart("scores", table(X, kind=[f"k{i}" for i in range(12)]))
    points = marks(drawn, Points)[0]
    looks = [(points.palette[code], shape) for code, shape in zip(points.colours, points.shapes)]
    assert looks == [(e.colour, e.shape) for e in drawn.legend.entries] and len(set(looks)) == 12
    assert points.shapes.tolist() == [0] * 10 + [1] * 2


def test_a_number_colours_by_a_scale():
    analysis = table(X, age=[*range(10, 21), np.nan])
    assert not chart("scores", analysis).legend
    drawn = chart("scores", analysis, colour_by="age")
    points, scale = marks(drawn, Points)[0], drawn.legend.scale
    assert (scale.low, scale.high) == (10, 20) and (np.diff(points.colours.astype(int)) > 0).all()
    assert [points.palette[code] for code in points.colours[[0, 10]]] == [
        scale.colours[0],
        scale.colours[-1],
    ]
    assert (
        points.shapes.tolist() == [0] * 11 + [UNKNOWN] and drawn.legend.entries[0].text == "unknown"
    )
    by_variable = chart("scores", analysis, colour_by="V2").legend
    assert by_variable.scale.high == X[:, 2].max() and not by_variable.entries
    assert chart("scores", iris(), colour_by="gone").legend.title == "species"


def test_spectra_are_coloured_by_their_response_unless_they_make_a_map():
    facts = {"annotations": (Annotation("octane", np.arange(12.0)),)}
    assert chart("scores", spectra(X, **facts)).legend.title == "octane"
    assert not chart("scores", spectra(X, map_shape=(3, 4), **facts)).legend


def test_new_samples_are_stars_where_the_model_puts_them():
    analysis, known = table(X, new=3 * X[:2]), truth(X)
    made = figure("scores", analysis, {"samples.names": True}, flipped=(1,))
    drawn, z = made.charts[0], (3 * X[:2] - X.mean(axis=0)) / X.std(axis=0, ddof=1)
    stars = marks(drawn, Points)[-1]
    assert_allclose(xy(stars), z @ known.vectors[:, :2] * [1, -1])
    assert (stars.shapes, stars.of, stars.ids.tolist(), stars.outlined) == (
        NEW_SAMPLE,
        "new",
        [0, 1],
        True,
    )
    assert holds(drawn.x, stars.x) and [e.text for e in drawn.legend.entries] == ["New", "Fails"]
    assert_allclose(xy(marks(drawn, Labels)[-1]), xy(stars))
    assert "Stars are new" in made.description and not marks(chart("scores", analysis), Labels)
    in_space = chart("scores_3d", table(X, new=X[:2]))
    assert_allclose(xy(marks(in_space, Points)[1]), xy(marks(in_space, Points)[0])[:2])
    assert in_space.legend.entries[0].text == "New"


def test_names_belong_to_their_points_and_the_outermost_come_first():
    analysis = table(X, settings=Settings(scale="standard", excluded_samples=(0,)))
    (names,) = marks(chart("scores", analysis, {"samples.names": True}), Labels)
    scores = truth(X[1:]).scores[:, :2]
    assert_allclose(xy(names), scores[names.ids - 1])
    assert (np.diff(np.square(xy(names) / scores.std(axis=0)).sum(axis=1)) < 0).all()
    (own,) = marks(chart("scores", analysis, {"samples.named": ("s3", "s7", "s0")}), Labels)
    assert {own.texts[i] for i in own.ids} == {"s3", "s7"}


@pytest.mark.parametrize("option", ["ellipses", "mean_ellipses"])
def test_ellipses_are_hotellings(option):
    made = figure("scores", iris(), {f"samples.{option}": True})
    lines = marks(made.charts[0], Line)
    assert [line.colour for line in lines] == list(GROUP_COLOURS[:3])
    for line, group in zip(lines, np.split(IRIS_TRUTH.scores[:, :2], 3)):
        away = xy(line) - group.mean(axis=0)
        squares = np.einsum("ij,jk,ik->i", away, np.linalg.inv(np.cov(group.T)), away)
        limit = 2 * 49 / 48 * stats.f.ppf(0.95, 2, 48)
        assert_allclose(squares, limit / 50 if option == "mean_ellipses" else limit, rtol=0.025)
        assert holds(made.charts[0].y, line.y) and line.filled
    assert made.caption.startswith(
        "Ellipses hold 95%" if option == "ellipses" else "Ellipses are 95% conf"
    )
    assert made.caption.count(".") == 1


def test_the_ellipse_of_the_mean_misses_the_true_mean_one_time_in_twenty():
    misses = 0
    for x, y in np.random.default_rng(0).normal(size=(1500, 2, 7)):
        across, up = outlines.mean_ellipse(x, y + x)
        turns = across[:-1] * up[1:] - up[:-1] * across[1:]
        misses += turns.min() < 0 < turns.max()
    assert 0.035 < misses / 1500 < 0.065


def test_small_groups_get_a_hull_and_unknown_samples_no_outline():
    x, groups = low_rank(16, 3, noise=1), [*"aaabbbbbb", *[""] * 7]
    made = figure(
        "scores", table(x, group=groups), {"samples.ellipses": True, "samples.centroids": True}
    )
    (hull, ellipse), scores = marks(made.charts[0], Line), truth(x).scores[:, :2]
    assert_allclose(np.sort(hull.x[:-1]), np.sort(scores[:3, 0]))
    assert len(ellipse.x) > 50 and "fewer than 6 get a convex hull" in made.caption
    assert made.caption.startswith("Ellipses") and "are the means." in made.caption
    means = marks(made.charts[0], Points)[1:]
    assert_allclose(
        np.vstack([*map(xy, means)]), [scores[:3].mean(axis=0), scores[3:9].mean(axis=0)]
    )
    assert [mean.palette[0] for mean in means] == list(GROUP_COLOURS[:2])
    assert figure("scores", table(x[:4]), {"samples.ellipses": True}).caption.startswith(
        "Groups of"
    )
    hulls = figure("scores", table(x), {"samples.hulls": True})
    assert len(marks(hulls.charts[0], Line)) == 1 and hulls.caption.startswith(
        "Polygons are convex"
    )


@given(st.integers(3, 200), st.integers(0, 999))
def test_the_hull_is_qhulls(count, seed):
    points = np.random.default_rng(seed).normal(size=(count, 2))
    x, y = outlines.hull(*points.T)
    assert set(x) == set(points[ConvexHull(points).vertices, 0])
    assert abs(x[:-1] @ y[1:] - y[:-1] @ x[1:]) / 2 == pytest.approx(ConvexHull(points).volume)
    assert set(outlines.hull(np.ones(count), np.ones(count))[0]) == {1}


def test_centroids_take_their_groups_shape_and_many_groups_are_cut_short():
    options = {"samples.centroids": True, "samples.ellipses": True, "samples.mean_ellipses": True}
    made = figure("scores", iris(), options, shape_by="species")
    means = marks(made.charts[0], Points)[1:]
    assert [(mean.shapes, mean.outlined) for mean in means] == [(0, True), (1, True), (2, True)]
    assert "Inner ellipses" in made.caption and len(marks(made.charts[0], Line)) == 6
    mixed = chart(
        "scores",
        table(X, site=list("aaaaaabbbbbb"), sex=SEXES),
        {"samples.centroids": True},
        shape_by="sex",
    )
    assert [mean.shapes for mean in marks(mixed, Points)[1:]] == [0, 0] and not marks(mixed, Line)
    assert marks(mixed, Points)[1].size > means[0].size
    many = figure(
        "scores", table(IRIS_X, pair=[f"g{i // 2}" for i in range(150)]), {"samples.hulls": True}
    )
    assert len(marks(many.charts[0], Line)) == 60 and "first 60 groups" in many.caption


def test_pairs_show_each_pair_once_and_frame_the_plotted_one():
    cells = [cell for cell in figure("pairs", wine(), axes=(2, 1)).charts if cell.marks]
    assert [cell.action[1] for cell in cells] == [(0, 1), (0, 2), (1, 2), (0, 3), (1, 3), (2, 3)]
    for cell in cells:
        assert_allclose(xy(cell.marks[0]), WINE_TRUTH.scores[:, cell.action[1]], atol=1e-9)
        assert holds(cell.x, cell.marks[0].x) and holds(cell.y, cell.marks[0].y)
    assert [len(cell.marks) for cell in cells] == [1, 1, 2, 1, 1, 1]
    assert [cell.x.title for cell in cells] == ["", "", "", "PC1", "PC2", "PC3"]
    assert [cell.y.title for cell in cells] == ["PC2", "PC3", "", "PC4", "", ""]


@pytest.mark.parametrize(
    ("turn", "tilt", "seen"), [(0, 0, [1, 2, -4]), (0, 90, [1, 4, 2]), (90, 0, [-4, 2, -1])]
)
def test_the_box_seen_square_on_shows_the_scores(turn, tilt, seen):
    """`seen` are the components across, up and towards the viewer, with their signs."""
    options = {"scores_3d.turn": turn, "scores_3d.tilt": tilt, "scores_3d.third": 3}
    drawn = chart("scores_3d", iris(), options)
    (points,) = marks(drawn, Points)
    for values, component in zip((points.x, points.y, points.depth), seen):
        scores = np.sign(component) * IRIS_TRUTH.scores[:, abs(component) - 1]
        assert np.corrcoef(values, scores)[0, 1] == pytest.approx(1) and 1.7 < np.ptp(values) < 2
    # Each number on the lower axis stands where a sample with that score would.
    scores = IRIS_TRUTH.scores[:, abs(seen[0]) - 1]
    numbers = [text for text in marks(drawn, Text) if text.small and text.y < -1.1]
    line = np.polyfit(scores, points.x, 1)
    assert_allclose(
        [t.x for t in numbers], np.polyval(line, [number(t.text) for t in numbers]), atol=1e-9
    )
    titles = {text.text[:3]: text for text in marks(drawn, Text) if not text.small}
    below, beside = (titles.pop(f"PC{abs(component)}") for component in seen[:2])
    assert len(numbers) > 2 and not titles and below.y < numbers[0].y and beside.x < -1.3
    assert (round(below.angle), abs(round(beside.angle))) == (0, 90)


@given(st.integers(0, 360), st.integers(-90, 90))
def test_turning_keeps_distances_and_everything_in_view(turn, tilt):
    options = {"scores_3d.turn": turn, "scores_3d.tilt": tilt, "scores_3d.equal_axes": True}
    drawn = chart("scores_3d", iris(), options, axes=(2, 0))
    (points,) = marks(drawn, Points)
    space, scores = np.c_[xy(points), points.depth], IRIS_TRUTH.scores[:, :3]
    ratios = np.linalg.norm(space[1:] - space[0], axis=1) / np.linalg.norm(
        scores[1:] - scores[0], axis=1
    )
    assert_allclose(ratios, ratios[0])
    rules, edges = marks(drawn, Segments)
    assert edges.starts.shape == (2, 9) and np.abs(space).max() < 3**0.5
    for x, y in (edges.starts, edges.ends, rules.starts, rules.ends):
        assert holds(drawn.x, x) and holds(drawn.y, y)
    assert all(holds(drawn.y, text.y) and abs(text.angle) <= 90 for text in marks(drawn, Text))


def test_the_walls_are_ruled_at_the_numbers_and_stand_behind_the_points():
    drawn = chart("scores_3d", iris())
    (rules, edges), numbers = marks(drawn, Segments), [t for t in marks(drawn, Text) if t.small]
    sides = (edges.ends - edges.starts).T[::3]
    for start, end in zip(rules.starts.T, rules.ends.T):  # each runs right across a wall
        assert min(abs(abs(end - start) - abs(side)).max() for side in sides) < 1e-9
    for text in numbers:  # each stands just outside the end of its rule
        assert np.isclose(np.hypot(*(rules.ends.T - [text.x, text.y]).T), 0.2).any()
    assert rules.ends.shape[1] == 2 * len(numbers)
    slopes = np.radians([text.angle for text in marks(drawn, Text) if not text.small])
    assert_allclose(sides[:, 0] * np.sin(slopes), sides[:, 1] * np.cos(slopes), atol=1e-9)
    corners = np.hstack([edges.starts, edges.ends]).T
    inside = Delaunay(corners).find_simplex([(text.x, text.y) for text in marks(drawn, Text)]) >= 0
    assert not inside.any()


def test_the_near_side_follows_the_mouse():
    before = marks(chart("scores_3d", iris()), Points)[0]
    angles = {f"scores_3d.{name}": angle for name, angle in spun(30, 20, 10, 10).items()}
    after, nearest = marks(chart("scores_3d", iris(), angles), Points)[0], before.depth.argmax()
    assert after.x[nearest] > before.x[nearest] and after.y[nearest] < before.y[nearest]
    assert (
        spun(350, 80, 100, 100) == {"turn": 50, "tilt": 90} and spun(0, 0, 0, -999)["tilt"] == -90
    )
    assert figure("scores_3d", table(IRIS_X)).description.startswith(
        "The samples on PC1 (73.0%), PC2 (22.9%) and PC3"
    )
