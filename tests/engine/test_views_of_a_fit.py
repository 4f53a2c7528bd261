"""The smaller measures that feed the figures, each against a value worked out by hand."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from engine import DataError, Dataset, Settings, analyse, step
from engine.base.errors import quietly
from engine.data.dataset import Annotation
from engine.measures import (
    before_after,
    biplots,
    lesson,
    maps,
    peaks,
    photograph,
    reconstruction,
    rotation,
    stability,
    steps,
    trends,
    variables,
)
from engine.measures.rotation import Rotated

from ..helpers import low_rank
from .made import fit, normal, spectra, table, uncorrelated, with_eigenvalues

X = low_rank(30, 6, noise=1)


def test_an_excerpt_of_samples_runs_evenly_from_the_first_to_the_last():
    x = np.exp(normal(95, 3))
    positions, before, after = before_after.excerpt(fit(x, "sqrt"))
    assert positions.tolist() == [*range(0, 95, 2)]
    assert_allclose([before, after**2], [x[::2]] * 2)


@pytest.mark.parametrize(
    ("values", "logged"),
    [
        ([0.5, 0.5, 26, 26], True),
        ([0.5, 0.5, 24, 24], False),
        ([0, 0.5, 0.5, 26, 26], True),
        ([-1, 0.5, 0.5, 26, 26], False),
        ([0, 0], False),
    ],
)
def test_boxes_are_quantiles_and_of_logarithms_where_they_would_be_mere_lines(values, logged):
    found, on_logs = before_after.boxes(np.array([values, [np.nan] * len(values)]))
    shown = np.log10([value for value in values if value]) if logged else values
    assert_allclose(found.T, [np.percentile(shown, [5, 25, 50, 75, 95]), [np.nan] * 5])
    assert on_logs == logged


def test_another_preparation_is_fitted_to_the_same_cells_and_turned_the_same_way():
    result = fit(X, excluded_samples=(0,), excluded_variables=(1,)).with_flips([0])
    other, agreement = before_after.refitted(result, Settings(scale="standard"), (0, 1), quietly)
    plain = fit(np.delete(X[1:], 1, 1), scale="standard")
    assert_allclose(abs(other.scores(2)), abs(plain.scores(2)))
    assert_allclose(agreement, np.corrcoef(other.scores(2).T, result.scores(2).T).diagonal(2))
    fewer = Settings(scale="none", max_components=1)
    assert before_after.refitted(result, fewer, (0, 1), quietly)[1] == [pytest.approx(1)]


def test_the_preparation_in_short():
    assert before_after.preparation_in_short(fit(X, "snv")) == "SNV, Centre only"
    result = analyse(table(np.exp(X)), Settings(prepare="abundances", steps=(step("snv"),)))
    assert before_after.preparation_in_short(result) == "Species abundances, SNV, Centre only"


def test_supplementary_arrows_are_scaled_like_the_most_variable_and_never_longer_than_the_real():
    result = fit(uncorrelated(9, 2) * [4, 2])
    tips = biplots.supplementary_tips(result, (0, 1), np.array([[0.5, 0.25]]))
    assert_allclose(tips, [[0.5, 0.5]])
    tips = biplots.supplementary_tips(result, (0, 1), np.array([[0, 1], [0.5, 0]]))
    assert_allclose(tips, [[0, 1], [0.25, 0]])


def test_supplementary_variables_are_numbers_that_stayed_out():
    result = fit(table(X, age=[np.nan, *X[1:, 0]], site="ab" * 15), excluded_variables=(2,))
    found = variables.supplementary(result, [1])
    assert list(found) == ["age", "v2"]
    assert found["age"] == pytest.approx(stats.pearsonr(X[1:, 0], result.score(1)[1:])[0])
    assert not variables.supplementary(fit(spectra(X), excluded_variables=(2,)), [0])
    scores = np.array([3.0, 1, 2])
    cases = ([1, 2, np.nan], [1, np.nan, np.nan], [4, 4, 4])
    assert_allclose([variables.correlation(np.array(x), scores) for x in cases], [-1, 0, 0])


def test_a_variable_of_small_spread_has_its_correlations_and_a_constant_one_has_none():
    x = np.c_[X / 100, np.ones(30)]
    result = fit(x)
    wanted = np.append(np.corrcoef(X.T, result.score(0))[-1, :-1], 0)
    assert_allclose(variables.correlations(result, [0])[:, 0], wanted)
    assert_allclose(rotation.standardised_pattern(result, 1, None, quietly)[:, 0], wanted)
    assert_allclose(rotation.communalities(result, 1), wanted**2)


def test_the_lessons_cloud():
    cloud = lesson.Cloud(*[None] * 4, np.array([[2, -1], [-1, 2]]))
    assert (cloud.total, cloud.determinant, cloud.best_angle) == (4, 3, 135)
    assert lesson.Cloud(*[None] * 4, np.ones((2, 2))).determinant == 0
    assert lesson.Cloud(*[None] * 4, np.diag([0.25, 0.5])).roots.tolist() == [0.5, 0.25]
    assert [lesson.angle_of(1, 1), lesson.angle_of(1, -1), lesson.angle_of(-1, -1)] == [45, 135, 45]


def test_the_lesson_starts_with_the_strongest_variable_a_middling_one_and_one_of_pc2():
    first, second = np.append(np.arange(15, 0, -1), 0), np.eye(16)[15]
    x = uncorrelated(20, 2) @ [first, second]
    assert lesson.telling_variables(fit(x)) == [0, 4, 15]
    assert lesson.telling_variables(fit(Dataset.from_array(x.reshape(20, 4, 4)))) == [0, 2, 15]
    assert lesson.telling_variables(fit(x[:, :2])) == [0, 1]


def test_the_algebra_shows_neighbouring_pixels_from_the_middle_and_spreads_over_other_variables():
    x = normal(9, 120)
    x[:, 0] = 1
    assert steps.excerpt(fit(x)).columns.tolist() == [*range(1, 120, 2)]
    part = steps.excerpt(fit(Dataset.from_array(x.reshape(9, 10, 12))))
    assert part.columns.tolist() == [*range(30, 90)]
    assert_allclose(part.covariance, np.cov(x[:, 30:90].T))
    assert steps.excerpt(fit(x[:, :5])).columns.tolist() == [*range(5)]


@pytest.mark.parametrize(
    ("moments", "numbers", "unit"),
    [
        (["2024/03/04", "2024-03-01"], [3, 0], "Days since 2024-03-01"),
        (["2024-03-01", "2024-03-03T12:00"], [0, 60], "Hours since 2024-03-01"),
        (["9:00", "9:02:30.5"], [0, 150.5], "Seconds since 9:00"),
    ],
)
def test_moments_are_counted_in_the_largest_unit_that_they_fill_three_times(moments, numbers, unit):
    found, title = trends.as_numbers(Annotation.from_text("when", moments))
    assert (found.tolist(), title) == (numbers, unit)


@pytest.mark.parametrize(
    ("count", "rungs"),
    [(1, [1]), (5, [1, 2, 5]), (30, [1, 2, 5, 10, 20, 30]), (1500, [1, 5, 20, 100, 500, 1500])],
)
def test_the_ladder_of_reconstructions_climbs_in_round_numbers(count, rungs):
    assert reconstruction.ladder(count) == rungs


def test_a_reconstruction_says_what_it_does_not_undo_and_a_whole_one_has_no_residual():
    smooth, derived = "filter:kind=smooth,window=3", "filter:kind=first,window=3"
    assert reconstruction.units(fit(X, smooth)) == "original units, smoothed"
    assert reconstruction.units(fit(X, derived, smooth)) == "units of the first derivative"
    assert not reconstruction.compare(fit(X * 1e9), 6, 0).residual.any()
    assert reconstruction.stored_bytes(fit(X), 2) == 8 * (2 * 30 + 2 * 6 + 6)


@pytest.mark.parametrize(
    ("brightest", "dtype", "span"),
    [(65, np.uint8, (0, 255)), (64, np.uint8, (3, 64)), (200, np.uint16, (3, 200))],
)
def test_8_bit_images_keep_their_own_scale_unless_they_are_dim(brightest, dtype, span):
    stack = np.linspace(3, brightest, 36).astype(dtype).reshape(4, 3, 3)
    assert reconstruction.brightness_range(analyse(Dataset.from_array(stack))) == span


def test_a_photograph_of_fractions_in_rows_is_stretched_from_black_to_white():
    image = np.linspace(0.25, 0.75, 12).reshape(4, 3)
    result = fit(replace(Dataset.from_array(image), photo_shape=(4, 3)))
    shades = np.linspace(0, 255, 12).round().reshape(4, 3)
    assert_array_equal(photograph.original(result, quietly), np.dstack([shades] * 3))
    assert photograph.rows_in_place(result).tolist() == [[0], [1], [2], [3]]


def test_scores_lie_on_their_pixels_and_loose_places_are_no_map():
    cube = spectra(X[:5], map_shape=(2, 3), map_pixels=np.array([5, 0, 1, 3, 2]))
    laid_out = maps.on_map(fit(cube, excluded_samples=(1,)), np.arange(4), -1)
    assert laid_out.tolist() == [[-1, 1, 3], [2, -1, 0]]
    assert maps.is_map(cube) and not maps.is_map(replace(cube, photo_shape=(4, 9)))
    sites = table(X, Northing=X[:, 0], Easting=X[:, 1], X=X[:, 2])
    assert [(x[0], name) for x, name in maps.scattered(sites)] == [
        (X[0, 1], "Easting"),
        (X[0, 0], "Northing"),
    ]
    assert not maps.scattered(replace(sites, map_shape=(5, 6))) and not maps.is_map(sites)
    assert maps.reach(np.zeros(5), 1) == 1


def test_a_background_at_the_sides_is_found_and_an_even_slope_or_level_is_none():
    def background(levels):
        cube = spectra(np.add.outer(levels.ravel(), [0, 0]), map_shape=levels.shape)
        return maps.background(replace(fit(normal(levels.size, 2)), dataset=cube), quietly)

    levels = np.zeros((9, 5))
    levels[:, 1:4] = 5  # it holds the top and the bottom, but the longer sides are dark
    assert background(levels).tolist() == np.flatnonzero(levels == 0).tolist()
    assert background(5 - levels.T).tolist() == np.flatnonzero(levels.T == 0).tolist()
    for plain in (100 + np.arange(400.0).reshape(20, 20), np.ones((9, 5))):
        with pytest.raises(DataError, match="No background"):
            background(plain)


@pytest.mark.parametrize(
    ("corners", "tops"),
    [
        ([0, 10, 7.5, 8, 0], [10, 30]),
        ([0, 10, 7.7, 8, 0], [10]),  # a shoulder
        ([0, 10, 0, 0.5, 0], [10, 30]),
        ([0, 10, 0, 0.3, 0], [10]),
        ([5, 0, -9, 0, 7], [20, 40, 0]),
    ],
)
@pytest.mark.parametrize("unit", [0.01, 100])
def test_a_band_must_stand_clear_by_four_per_cent_of_the_highest(corners, tops, unit):
    curve = unit * np.interp(np.arange(41), range(0, 41, 10), corners)
    assert peaks.peaks(curve, 9).tolist() == tops


def test_neighbouring_bands_of_opposite_sign_are_both_named():
    curve = np.zeros(401)
    curve[[100, 102, 104, 400]] = -3, 5, -4, 2
    assert peaks.peaks(curve, 9).tolist() == [102, 104, 100, 400]


def test_a_rotation_is_sorted_signed_and_named_and_leaves_the_other_components_be():
    result = fit(X, scale="standard").with_flips([3])
    turned = Rotated.of(result, "varimax", 3)
    pattern = turned.loadings(slice(3))
    variances = np.square(pattern).sum(axis=1)
    assert (np.diff(variances) < 0).all() and (pattern.max(axis=1) > -pattern.min(axis=1)).all()
    assert [turned.title(i) for i in (2, 3)] == [f"RC3 ({variances[2] / 6:.1%})", result.title(3)]
    assert_allclose(turned.scores()[:, 3], stats.zscore(result.score(3), ddof=1))
    assert_allclose(turned.scores(2), turned.scores()[:, :2])
    assert rotation.simple_order(np.array([[1, -5], [3, 0], [0, 6], [-4, 1]])).tolist() == [
        3,
        1,
        2,
        0,
    ]
    assert [bool(rotation.why_not_rotated(k)) for k in (1, 2, 50, 51)] == [True, False, False, True]


def test_varimax_is_at_the_maximum_of_its_criterion_despite_a_constant_variable():
    pattern = Rotated.of(fit(np.c_[X, np.ones(30)]), "varimax", 2).rotation().pattern[:-1]
    unit = (pattern[:, 0] + 1j * pattern[:, 1]) / np.hypot(*pattern.T)
    turned = unit[:, None] * np.exp(1j * np.linspace(-0.7, 0.7, 1401))
    assert (np.var(turned.real**2, axis=0) + np.var(turned.imag**2, axis=0)).argmax() == 700


@pytest.mark.parametrize(("statistic", "close"), [(5.98, True), (6.0, False)])
def test_neighbours_are_too_close_by_andersons_test_at_five_per_cent(statistic, close):
    means = np.exp(statistic / 20)  # the squared ratio of arithmetic to geometric mean
    ratio = (means**0.5 + (means - 1) ** 0.5) ** 2
    result = fit(with_eigenvalues(21, [1e6, 1e4, 100, ratio, 1]))
    for plotted in ((0, 3), (4, 0)):
        assert stability.too_close(result, plotted) == ([3] if close else [])
    assert stability.too_close(result, (0, 2)) == []
    assert stability.too_close(fit(with_eigenvalues(21, [1.1, 1])), (0, 1)) == [0]


def test_intervals_stay_within_what_is_possible_and_need_eight_samples():
    shares, loadings, repeats = stability.intervals(fit(normal(8, 2) * [1.2, 1]), 2)
    assert (loadings.high.max(), repeats) == (1, 200) and loadings.low.min() >= -1
    shares = stability.intervals(fit(np.c_[np.eye(8)[0] * 30, normal(8) * np.eye(8)[1]]), 2).shares
    assert (shares.high[0], shares.low[1]) == (1, 0)
    with pytest.raises(DataError, match="at least 8 samples"):
        stability.intervals(fit(normal(7, 2)), 2)


def test_intervals_from_an_excerpt_are_as_narrow_as_those_of_all_the_samples(monkeypatch):
    def widths():
        shares, loadings, _ = stability.intervals(fit(normal(900, 3) * [3, 2, 1]), 1)
        return [(shares.high - shares.values)[0], (loadings.high - loadings.values)[0, 1]]

    whole = widths()
    monkeypatch.setattr(stability, "MOST_SAMPLES", 225)
    assert_allclose(widths(), whole, rtol=0.3)
    monkeypatch.setattr(stability, "MOST_CELLS", 600)
    with pytest.raises(DataError, match="900 × 3 values are too many"):
        widths()


def test_held_out_scores_follow_flips_and_rotations():
    result = fit(low_rank(20, 600, noise=9))
    for shown in (result.with_flips([1]), Rotated.of(result, "varimax", 3)):
        held = stability.shrunken_scores(shown, (1, 0), quietly)
        assert all(stats.pearsonr(held[i], shown.score(1 - i))[0] > 0.7 for i in (0, 1))
    assert stability.shrunken_scores(result, (0, 0), quietly) is None
