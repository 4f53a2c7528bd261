"""The figures that judge: outliers, accuracy, groups, rotation and intervals."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from engine import DataError, Settings
from engine.base.colouring import BLUES, mapped, signed_pixels
from engine.measures.accuracy import accuracy
from engine.measures.group_test import group_test
from engine.measures.outliers import new_outliers, outliers, reasons
from engine.measures.stability import intervals, shrunken_scores
from engine.project.project import Analysis, Project
from gui.plotting.marks import NEW_SAMPLE, SHAPES, Bars, Labels, Line, Points, Rule, Segments, Text

from ..engine.made import correlated, normal, uncorrelated, with_eigenvalues
from ..helpers import low_rank
from .cases import (
    KINDS,
    PIXELS,
    WINE_TRUTH,
    chart,
    dataset,
    figure,
    holds,
    images,
    iris,
    marks,
    scene,
    spectra,
    table,
    wine,
    xy,
)

CENTRED = Settings(scale="none")
CLASSICAL = {"outliers.fit": "classical"}


def shell(p):
    """Evenly spread lengths, which have no tail in which to be flagged by chance."""
    x = normal(60, p)
    return x / np.linalg.norm(x, axis=1)[:, None] * np.linspace(1, 4, 60)[:, None] ** 0.7 / 1.3


TURNS = np.arange(60) * 2 * np.pi / 3
ORDINARY = np.c_[
    np.c_[20 * np.cos(TURNS), 9 * np.sin(TURNS)] * (1 + np.arange(60)[:, None] % 5 / 4), shell(10)
]


def with_outliers(count, **more):
    x = ORDINARY.copy()
    x[:count, 5] += 8 + np.arange(count)
    return table(x, settings=CENTRED, **more)


def test_the_classical_outlier_map_is_t2_against_q_on_root_scales():
    made = figure("outliers", wine(), CLASSICAL, k=3)
    drawn, scores = made.charts[0], WINE_TRUTH.scores
    t2, q = (scores[:, :3] ** 2 / WINE_TRUTH.eigenvalues[:3]).sum(1), (scores[:, 3:] ** 2).sum(1)
    assert_allclose(xy(marks(drawn, Points)[0]) ** 2, np.c_[t2, q])
    across, up = marks(drawn, Rule)
    assert across.at**2 == pytest.approx(3 * 177 / 175 * stats.f.ppf(0.95, 3, 175))
    assert (across.upright, up.upright, up.label, up.dashed) == (True, False, "Q limit", True)
    oddness, (names,) = np.maximum(t2 / across.at**2, q / up.at**2), marks(drawn, Labels)
    assert names.ids.tolist() == np.argsort(-oddness)[: (oddness > 1).sum()].tolist()
    assert made.caption.startswith(
        f"The classical fit of 3 components flags {len(names.ids)} of 178."
    )
    assert drawn.x.title.startswith("Hotelling’s T²") and "each limit" in made.caption
    for axis, values in ((drawn.x, t2), (drawn.y, q)):
        assert (
            holds(axis, [0, values.max() ** 0.5]) and np.ptp(axis.span) < 1.2 * values.max() ** 0.5
        )


@pytest.mark.parametrize(
    ("largest", "ticks"), [(9, "0 0.1 0.5 1 2 5"), (480, "0 5 20 50 100 200 500")]
)
def test_a_root_scale_has_round_ticks_that_keep_their_distance(largest, ticks):
    x = uncorrelated(8, 2) * [900, 1]
    x[:, 1] *= largest**0.5 / abs(x[:, 1]).max()
    axis = chart("outliers", table(x, settings=CENTRED), k=1).y
    assert " ".join(axis.ticks.values()) == ticks
    assert_allclose(np.square([*axis.ticks]), [*map(float, axis.ticks.values())])


@pytest.mark.parametrize(
    ("count", "said"),
    [(0, "0 of 60. About"), (1, "1 of 60: s0. About"), (8, "s6, s7. About"), (9, "9 of 60. About")],
)
def test_a_few_outliers_are_named_in_the_caption(count, said):
    made = figure("outliers", with_outliers(count), k=2)
    flagged = marks(made.charts[0], Labels)[0].ids
    assert said in made.caption and flagged.tolist() == [*range(count)][::-1]
    assert made.charts[0].x.title.startswith("Robust T²") and "So many" not in made.caption
    across, up = marks(made.charts[0], Rule)
    assert holds(made.charts[0].x, across.at) and holds(made.charts[0].y, up.at)


def test_a_fifth_flagged_means_that_the_samples_are_no_one_cloud():
    captions = [figure("outliers", with_outliers(count), k=2).caption for count in (12, 13)]
    assert ["So many" in caption for caption in captions] == [False, True]


NEW = np.outer([0, 9, 30], np.eye(12)[7])


@pytest.mark.parametrize("fit", ["robust", "classical"])
def test_new_samples_on_the_outlier_map(fit):
    analysis = with_outliers(0, new=NEW)
    made = figure("outliers", analysis, {"outliers.fit": fit}, k=2)
    drawn, found = made.charts[0], getattr(new_outliers(analysis.new, analysis.result, 2), fit)
    stars, names = marks(drawn, Points)[1], marks(drawn, Labels)[0]
    assert_allclose(xy(stars) ** 2, np.c_[found.t2, found.q])
    assert_allclose(xy(names), xy(stars)[1:])
    assert (stars.shapes, stars.outlined) == (NEW_SAMPLE, True) and holds(drawn.y, stars.y)
    assert made.caption.endswith(" It flags 2 of 3 new samples: s1, s2.")
    own = [(rule.at**2, rule.upright, rule.dashed) for rule in marks(drawn, Rule)[2:]]
    assert own == ([] if fit == "robust" else [(pytest.approx(found.limits.q), False, True)])
    assert [entry.text for entry in drawn.legend.entries] == ["New"]


def test_without_a_choice_the_oddest_sample_is_explained_and_a_failed_new_one_first():
    def explained(analysis, **view):
        return figure("what_makes_it_odd", analysis, k=2, **view).caption.split(": T²")[0]

    assert explained(with_outliers(3)) == explained(with_outliers(3, new=NEW[:1])) == "s2"
    failing = with_outliers(3, new=NEW)
    assert (explained(failing), explained(failing, sample=7)) == ("New: s2", "s7")
    assert explained(failing, glance={"new_row": 0}) == "New: s0"
    assert explained(with_outliers(3), glance={"new_row": 0}) == "s2"


def test_what_makes_it_odd_as_bars_curves_and_images():
    def parts(analysis):
        made = figure("what_makes_it_odd", analysis, CLASSICAL, k=2, sample=4)
        return made, reasons(analysis.result, outliers(analysis.result, 2).classical, 4)[::-1]

    made, wanted = parts(wine())
    for drawn, values in zip(made.charts, wanted, strict=True):
        shown = np.concatenate([bars.values for bars in marks(drawn, Bars)])
        assert_allclose(shown, sorted(values[np.argsort(-abs(values))[:10]], reverse=True))
    assert made.caption.endswith(f"T² = {wanted[1].sum():.3g}, Q = {wanted[0] @ wanted[0]:.3g}. ")
    made, wanted = parts(spectra(ORDINARY))
    assert_allclose([marks(drawn, Line)[0].y for drawn in made.charts], wanted)
    assert made.aligned and marks(made.charts[0], Points)[0].of == "variables"
    made, wanted = parts(images())
    sample, *others = made.charts[0].marks[0].images
    assert_allclose(sample[..., 0].ravel(), PIXELS[4], atol=1)
    assert_array_equal(others, [signed_pixels(values.reshape(4, 5)) for values in wanted])


def test_the_accuracy_curves_with_their_errors_and_plateaus():
    made, found = figure("accuracy", wine(), k=4), accuracy(wine().result)
    drawn = made.charts[0]
    (chance, cut), (variance, *lines), points = (
        marks(drawn, kind) for kind in (Rule, Line, Points)
    )
    assert (chance.at, chance.upright, chance.dashed) == (pytest.approx(7100 / 178), False, True)
    assert (10**cut.at, cut.label, cut.grip) == (pytest.approx(4), "4 kept", True)
    assert_allclose([10**variance.x, variance.y], [range(1, 14), 100 * WINE_TRUTH.shares.cumsum()])
    assert len({entry.colour for entry in drawn.legend.entries}) == 3 and drawn.legend.above
    for index, method in enumerate(("nearest_centroid", "nearest_neighbour")):
        (bars, line), (dots, plateau) = (own[2 * index :][:2] for own in (lines, points))
        curve, errors = 100 * found.curve(method), 100 * found.errors(method)
        assert_allclose([xy(line), xy(dots)], [np.c_[variance.x, curve]] * 2)
        assert_allclose(bars.y.reshape(-1, 3).T, [curve - errors, curve + errors, [np.nan] * 13])
        assert_allclose(bars.x[1::3], line.x)
        level = int(np.argmax(curve >= curve.max() - 1))
        assert_allclose(xy(plateau), xy(line)[[level]])
        assert f"{method.replace('_', ' ')} at {level + 1}" in made.caption
        assert SHAPES[plateau.shapes] == "diamond" and "◆" in made.caption
        assert line.colour == drawn.legend.entries[index].colour
    assert holds(drawn.x, variance.x) and drawn.y.span[0] == 0 and 100 < drawn.y.span[1] < 110
    assert made.caption.endswith("fold. Bars are standard errors.")


def test_the_accuracy_axis_counts_in_round_numbers_and_says_where_the_curve_stops():
    x, kinds = normal(260, 250), [*"ab"] * 130
    known = dataset(x, kind=kinds)
    made = figure(
        "accuracy", Analysis.of(Project(known, CENTRED, test=dataset(x[:9], kind=kinds[:9])))
    )
    ticks = made.charts[0].x.ticks
    assert " ".join(ticks.values()) == "1 2 3 5 10 20 50 100 250"
    assert_allclose(10 ** np.array([*ticks]), [*map(int, ticks.values())])
    assert made.caption.endswith("Tried up to 200 components.")


def test_the_confusion_matrix_counts_the_true_classes_down():
    x, kinds = np.array([[0, 1, 10, 11, 20, 21]]).T, [*"aabbcc"]
    test = dataset(np.array([[0, 0, 0, 10, 10]]).T, kind=[*"aaaab"])
    made = figure("confusion", Analysis.of(Project(dataset(x, kind=kinds), test=test)))
    drawn = made.charts[0]
    assert drawn.marks[0].texts == [["3", "1", ""], ["", "1", ""], ["", "", ""]]
    shares = np.array([[0.75, 0.25, 0], [0, 1, 0], [0, 0, 0]])
    assert_array_equal(drawn.marks[0].pixels, mapped(shares**0.5, 0, 1, BLUES))
    assert made.caption == "80.0% correct with k = 1." and drawn.equal
    assert (drawn.y.title, drawn.x.ticks) == ("True class", dict(enumerate("abc")))


def test_what_each_component_follows_has_the_strongest_annotation_on_top():
    x = uncorrelated(12, 2) * [2, 1]
    made = table(x, settings=CENTRED, weak=correlated(x[:, 0], 0.5), strong=x[:, 1])
    made = figure("what_each_component_follows", made)
    drawn = made.charts[0]
    assert drawn.y.ticks[0] == "strong" and drawn.marks[0].texts[0] == ["0.00", "1.00"]
    assert_array_equal(drawn.marks[0].pixels[:1], mapped(np.array([[0, 1]]), 0, 1, BLUES))
    assert drawn.note == "Adjusted R²"
    assert made.caption == "PC2 follows strong, R² 1.00."


X = normal(6, 20)
FOLLOWS = "what_each_component_follows"
OBLIQUE = {"statistics.rotate": True, "statistics.method": "promax"}


@pytest.mark.parametrize(
    ("name", "make", "options", "applies"),
    [
        (FOLLOWS, lambda: table(X), {}, True),
        (FOLLOWS, lambda: table(X[:, :19]), {}, False),
        (FOLLOWS, images, {}, False),
        (FOLLOWS, lambda: table(np.where(np.eye(6, 2), np.nan, X[:, :2])), {}, True),
        (FOLLOWS, lambda: table(X[:, :2], age=range(6)), {}, True),
        (FOLLOWS, lambda: table(X[:, :2], site="aaabbb"), {}, True),
        (FOLLOWS, lambda: table(X[:, :2], site="aabbcc"), {}, True),
        (FOLLOWS, lambda: table(X[:, :2], site="aabbcd", one="aaaaaa"), {}, False),
        ("accuracy", lambda: table(X, site="aaabbb"), {}, True),
        ("accuracy", lambda: table(X, site="aaaaaa"), {}, False),
        ("loading_matrix", lambda: table(X[:3, :6]), {}, True),
        ("loading_matrix", lambda: table(X[:2, :6]), {}, False),
        ("loading_matrix", lambda: table(X[:, :5]), {}, False),
        ("loading_matrix", images, {}, False),
        ("loading_matrix", images, OBLIQUE, True),
        ("component_correlations", iris, OBLIQUE, True),
        ("component_correlations", iris, {"statistics.rotate": True}, False),
        ("component_correlations", lambda: table(X[:2]), OBLIQUE, False),
    ],
)
def test_a_figure_is_offered_where_it_has_something_to_say(name, make, options, applies):
    assert KINDS[name].applies(scene(make(), options)) == applies


def test_two_groups_get_two_labelled_bars():
    made = table(np.array([[-3.0, -1, 1, 3]]).T, site="aabb")
    drawn = chart("group_test", made, {"statistics.groups": "site"})
    for bars, text, share, name in zip(marks(drawn, Bars), marks(drawn, Text), (80, 20), "BW"):
        assert (bars.values[0], text.text) == (pytest.approx(share), f"{share}%")
        assert share < text.y < share + 9 and drawn.x.ticks[bars.places[0]][0] == name


@pytest.mark.parametrize("count", [3, 4, 5])
def test_more_groups_get_a_triangle_of_pairs_shaded_where_they_differ(count):
    sites = np.repeat([*"abcde"[:count]], 8)
    made = table(normal(len(sites), 2) + 9 * (sites == "a")[:, None], site=sites.tolist())
    drawn = chart("group_test", made, {"statistics.groups": "site"})
    (cells,), across, down = drawn.marks, [*drawn.x.ticks.values()], [*drawn.y.ticks.values()]
    assert (across, down) == ([*"abcde"[: count - 1]], [*"abcde"[1:count]])
    for first, second, outcome, p in group_test(made.result, "site").pairs:
        text = cells.texts[down.index(second)][across.index(first)]
        assert text.startswith(f"R² {outcome.r2:.2f}, p " if count < 5 else f"{p:.3f}")
    shaded = (cells.pixels != mapped(np.zeros((1, 1)), 0, 1, BLUES)).any(axis=2)
    assert shaded.tolist() == [[True] + [False] * (count - 2)] * (count - 1)
    assert cells.pixels.min() > 120  # pale enough to write on


def test_the_loading_matrix_is_sorted_and_hides_small_loadings():
    x = uncorrelated(30, 5) @ [[0.6, 0, 0.9, 0.2], [0, -0.8, 0, 0.9], *(0.3 * np.eye(3, 4))]
    analysis, options = table(x), OBLIQUE
    made, turned = figure("loading_matrix", analysis, options, k=2), scene(analysis, options, k=2)
    drawn, scores = made.charts[0], turned.result.scores(2)
    pattern, errors = np.linalg.lstsq(scores, stats.zscore(x, ddof=1))[:2]
    order = [int(name[1]) for name in drawn.y.ticks.values()]
    shown = np.where(abs(pattern) < 0.3, 0, pattern).T[order]
    cells = np.array([[float(text or 0) for text in row] for row in drawn.marks[0].texts])
    assert_allclose(cells, np.c_[shown, 1 - errors[order] / 29], atol=0.005)
    assert (np.diff(abs(shown).argmax(axis=1)) >= 0).all()
    red, _, blue = drawn.marks[0].pixels.astype(int).T
    assert_array_equal(np.sign(red - blue).T, np.c_[np.sign(shown), np.zeros(4)])
    assert [*drawn.x.ticks.values()] == ["RC1", "RC2", "h²"]
    assert made.caption.endswith(". Loadings below 0.3 are hidden. h² is the communality.")
    between = chart("component_correlations", analysis, options, k=2)
    assert (
        between.marks[0].texts[0] == ["1.00", f"{np.corrcoef(scores.T)[0, 1]:.2f}"]
        and between.equal
    )


def test_a_large_loading_matrix_is_an_excerpt_and_one_component_cannot_be_rotated():
    made = figure("loading_matrix", table(normal(15, 61)), k=13)
    assert [drawn.marks[0].pixels.shape[:2] for drawn in made.charts] == [(30, 13)] * 2
    assert "The 60 strongest of 61 variables. The first 12 of 13 components." in made.caption
    assert chart("loading_matrix", iris(), k=1).marks[0].pixels.shape[:2] == (4, 2)
    with pytest.raises(DataError, match="not 1"):
        figure("loading_matrix", iris(), OBLIQUE, k=1)


def test_intervals_stand_on_their_bars():
    analysis = table(low_rank(20, 4, noise=1))
    left, right = figure("stability", analysis, {"stability.component": 3}, k=2).charts
    shares, loadings, _ = intervals(analysis.result, 2)
    (bars,), (lines,) = marks(left, Bars), marks(left, Segments)
    assert_allclose([bars.values, lines.starts[1], lines.ends[1]], 100 * np.array(shares))
    assert left.y.span[0] == 0 and 1 < left.y.span[1] / lines.ends[1].max() < 1.1
    assert_array_equal([lines.starts[0], lines.ends[0], [*left.x.ticks]], [bars.places] * 3)
    (lines,), order = marks(right, Segments), np.argsort(-loadings.values[1])
    assert_allclose(
        [lines.starts[0], lines.ends[0]], [loadings.low[1, order], loadings.high[1, order]]
    )
    assert right.x.title == "Loading on PC2" and holds(
        right.x, [0, *lines.starts[0], *lines.ends[0]]
    )


def test_the_score_plot_says_which_components_are_too_close():
    made = table(with_eigenvalues(30, [90, 9, 8, 0.1]), settings=CENTRED)
    assert figure("scores", made).caption.endswith("chance could mix PC2 with PC3.")


def test_among_many_variables_new_samples_are_compared_with_held_out_ones():
    x = low_rank(14, 300, noise=9)
    analysis = table(x[:12], new=x[12:])
    drawn = chart("scores", analysis, {"samples.centroids": True})
    assert_allclose(
        xy(drawn.marks[-1]).T, shrunken_scores(analysis.result, (0, 1), lambda *_: None)
    )
    assert [drawn.legend.entries[i].text for i in (0, -1)] == ["New", "Fitted, as if new"]


def test_new_samples_take_the_colour_of_their_group():
    known, new = dataset(X, site=[*"aabbcc"]), dataset(X[:4], site=["C", "a", "z", ""])
    drawn = chart("scores", Analysis.of(Project(known, new=new)))
    own, stars = (points for points in marks(drawn, Points) if points.of)
    assert [stars.palette[code] for code in stars.colours] == [*own.palette[2::-2], "warm", "warm"]
    assert own.colours.tolist() == [0, 0, 1, 1, 2, 2]


def test_the_verdicts_and_the_data_list_new_samples_after_the_models_own():
    known = dataset(ORDINARY, site=[*"ab"] * 30, age=range(60), dose=range(60))
    x = NEW[[2, 0, 0, 1]]
    x[1] = np.nan
    new = dataset(x, dose=[7, 8, 9, 6], site=[*"bbab"])
    analysis = Analysis.of(Project(known, CENTRED, new=new))
    verdicts = figure("verdicts", analysis, glance={"sorting": (1, True)}, k=2)
    assert verdicts.ids.tolist() == [62, 60, 63]
    assert [verdicts.cell(item, column)[0] for item in (62, 63) for column in (0, 1)] == [
        "s2", "pass", "s3", "fail",
    ]  # fmt: skip
    data = figure("data", analysis, glance={"sorting": (3, False)})
    score = f"{analysis.new.score(0)[0]:.4g}"
    assert [data.cell(60, c)[0] for c in (0, 1, 2, 3, 4, 13)] == [
        "s0 (new)",
        "b",
        "",
        "7",
        score,
        "30",
    ]
    assert data.cell(59, 0) == ("s59", "") and data.ids[6:10].tolist() == [6, 63, 7, 60]
    assert figure("data", analysis, glance={"sorting": (1, True)}).ids[-4:].tolist() == [
        60,
        61,
        62,
        63,
    ]
    assert figure("data", analysis, glance={"search": "A"}).ids.tolist() == [*range(0, 60, 2)]
    guests = Project(known, replace(CENTRED, excluded_samples=(1,)), supplementary=(1,))
    assert len(figure("data", Analysis.of(guests)).ids) == 60
