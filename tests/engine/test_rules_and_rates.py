"""Measures that decide by a rule, against that rule worked out the slow way."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import optimize, signal, stats
from scipy.spatial.distance import cdist
from sklearn.neighbors import NearestCentroid

from engine import DataError, Dataset
from engine.base.errors import quietly
from engine.measures import (
    accuracy,
    adequacy,
    group_test,
    groups,
    maps,
    outliers,
    peaks,
    reconstruction,
    resampling,
    retention,
    rotation,
    stability,
)
from engine.measures.replicates import near_duplicates

from ..helpers import low_rank
from .made import fit, normal, spectra, table, uncorrelated, with_eigenvalues


def edge(n, p):
    return (1 + np.sqrt(p / (n - 1))) ** 2


def test_a_component_is_shared_if_it_correlates_with_the_residuals_beyond_chance():
    random, answers = np.random.default_rng(0), []
    for seed in range(150):
        n, p = random.integers((8, 3), (40, 14))
        x = low_rank(n, p, 3, 0, seed) * random.random() + normal(n, p, seed=seed + 1) * np.exp(
            random.normal(0, 0.8, p)
        )
        result, count = fit(x), min(n - 2, p - 1, 4)
        scores, values, wanted = result.scores(), result.eigenvalues, 0
        for j in range(count):
            left = scores[:, j:] @ result.components[j:]
            together = np.square(np.corrcoef(scores[:, j], left.T)[0, 1:]).sum()
            beyond_chance = together > min(edge(n - j, p - j) * p / (p - j), 0.9 * p)
            large = values[j] > 0.85 * edge(n, p) * x.var(axis=0, ddof=1).mean()
            spread = values[j] > 2 * left.var(axis=0, ddof=1) @ result.components[j] ** 2
            if beyond_chance and (large or (spread and values[j] > 2.5 * values[j + 1])):
                wanted = j + 1
        assert retention._last_shared(result, count) == wanted
        answers.append(wanted)
    assert {0, 1, 2, 3} <= set(answers)


@pytest.mark.parametrize(("known", "from_median"), [(10, False), (11, True), (15, True)])
def test_the_noise_is_the_median_once_over_half_the_components_are_computed(known, from_median):
    x = with_eigenvalues(21, np.linspace(20, 1, 20))
    whole, part = (retention.noise_threshold(fit(x, max_components=k)) for k in (None, known))
    assert (part == pytest.approx(whole)) == from_median


@pytest.mark.parametrize(("n", "p", "kaiser"), [(6, 5, True), (5, 5, False), (4, 5, False)])
def test_kaisers_rule_needs_more_samples_than_variables(n, p, kaiser):
    assert ("Kaiser" in retention.quick_rules(fit(normal(n, p), scale="standard"))) == kaiser
    assert retention.quick_rules(fit(uncorrelated(9, 4), scale="standard"))["Kaiser"] == 0


@pytest.mark.parametrize("shape", [(25, 4), (6, 20)])
def test_parallel_analysis_finds_a_component_in_noise_about_one_time_in_twenty(shape):
    found = [retention.parallel_analysis(fit(normal(*shape, seed=seed))) for seed in range(50)]
    assert np.count_nonzero(found) <= 6


@pytest.mark.parametrize(("r", "found"), [(0.2, 0), (0.36, 1)])
def test_parallel_analysis_of_two_variables_is_the_test_of_their_correlation(r, found):
    x = uncorrelated(42, 2) @ [[1, r], [0, np.sqrt(1 - r**2)]]  # at 5%, r must exceed 0.304
    assert retention.parallel_analysis(fit(x)) == found


@pytest.mark.parametrize(("work", "shuffles"), [(1, 6), (30 * 10 * 210 * 17.5, 17), (1e12, 100)])
def test_larger_data_are_shuffled_less_often(monkeypatch, work, shuffles):
    monkeypatch.setattr(retention, "WORK_FOR_SHUFFLES", work)
    shares = []
    retention.parallel_analysis(fit(normal(30, 10)), lambda _, share: shares.append(share))
    assert_allclose(shares, np.arange(shuffles) / shuffles)


@pytest.mark.parametrize(
    ("n", "p", "folds"),
    [
        (40, 9, 40),
        (41, 9, 12),
        (2000, 9, 12),
        (2001, 9, 0),
        (1000, 430, 12),  # a fit takes min(n, p) · (n p + 6 min(n, p)²) multiplications
        (1000, 500, 10),
        (1000, 540, 8),
        (1000, 545, 0),
        (20, 10**6, 20),
        (20, 10**6 + 1, 0),
    ],
)
def test_larger_data_get_fewer_folds_and_then_none(n, p, folds):
    result = replace(fit(normal(5, 3), scale="standard"), prepared=np.broadcast_to(0.0, (n, p)))
    assert resampling.affordable_folds(result) == folds


@pytest.mark.parametrize(("n", "most"), [(9, 7), (50, 44)])
def test_held_out_scores_go_as_far_as_the_smallest_fit_has_components(n, most):
    result = fit(normal(n, 60))
    found = [resampling.held_out_scores(result, count, quietly) for count in (most, most + 1)]
    assert found[0].shape == (n, most) and found[1] is None


@pytest.mark.parametrize("scale", ["none", "standard", "pareto", "range"])
@pytest.mark.parametrize("p", [4, 30])
def test_a_refit_of_some_samples_is_their_own_analysis(scale, p):
    x, some = low_rank(14, p, noise=1) * np.arange(1, p + 1), np.arange(3, 14)
    cloud, own = resampling.Cloud.of(fit(x, scale=scale)), fit(x[some], scale=scale)
    subspace = cloud.fit(some, 2)
    scores = subspace.offsets(cloud.x[some]) @ subspace.basis
    assert_allclose(subspace.variances, own.eigenvalues[:2])
    assert_allclose(abs(scores), abs(own.scores(2)), atol=1e-9)


def test_a_refit_copes_with_samples_that_agree_in_a_variable_or_in_all():
    x = np.c_[normal(8), [0, 0, 0, 0, 0, 0, 0, 1]]
    subspace = resampling.Cloud(x, "standard").fit(np.arange(7), 2)
    assert subspace.weights[1] == 1 and 0 < subspace.variances[1] < 1e-12
    assert 0 < resampling.Cloud(x, "none").fit(np.array([0, 0, 0]), 1).variances[0] < 1e-20


@pytest.mark.parametrize("seed", range(6))
def test_the_ordinary_samples_are_those_that_spherical_pca_accepts(seed):
    x = stats.t.rvs(2, size=(80, 5), random_state=seed) * [9, 5, 2, 1, 1] + 3
    scores, rest = x[:, :4], np.square(x[:, 4] - 3)

    def lengths(centre):
        return np.sqrt(np.square(scores - centre).sum(axis=1) + rest)

    centre = optimize.minimize(lambda centre: lengths(centre).sum(), scores.mean(axis=0)).x
    basis = np.linalg.svd((scores - centre) / lengths(centre)[:, None])[2][:2].T
    inside = (scores - centre) @ basis
    t2 = np.square(inside / stats.median_abs_deviation(inside, scale="normal")).sum(axis=1)
    q = lengths(centre) ** 2 - np.square(inside).sum(axis=1)
    limits = outliers.gross_limits(t2, q, 0.005)
    wanted = np.flatnonzero((t2 <= limits.t2) & (q <= limits.q))
    assert 48 < len(wanted) < 80
    for unit in (1e-6, 1, 1e6):
        assert_array_equal(outliers._ordinary(unit * scores, unit**2 * rest, 2, quietly), wanted)


def test_three_samples_in_five_stay_ordinary_however_far_the_rest_lie():
    scores = normal(50, 3) * np.r_[np.ones(27), np.geomspace(1e3, 1e9, 23)][:, None]
    kept = outliers._ordinary(scores, np.zeros(50), 1, quietly)
    assert len(kept) == 30 and set(range(27)) < set(kept)


@pytest.mark.parametrize(("n", "k"), [(11, 2), (12, 3), (15, 3), (16, 4), (40, 5)])
def test_the_robust_fit_has_four_samples_for_each_component(n, k):
    assert len(outliers.outliers(fit(normal(n, 8)), 5).robust.subspace.variances) == k


def in_sets(sizes, closeness):
    """Sets a unit apart from each other, whose members are so close together."""
    owners = np.repeat(np.arange(len(sizes)), sizes)
    own = closeness / np.sqrt(1 - closeness**2) * np.eye(len(owners))
    return fit(np.c_[np.eye(len(sizes))[owners], own]), np.searchsorted(owners, owners)


@pytest.mark.parametrize(
    ("sizes", "closeness", "found"),
    [
        ([2] * 6 + [1] * 8, 0.69, True),
        ([2] * 6 + [1] * 8, 0.71, False),
        ([2] * 6 + [1] * 9, 0.69, False),
        ([2] * 4 + [1] * 12, 0.49, True),
        ([2] * 4 + [1] * 12, 0.51, False),
        ([2] * 4 + [1] * 13, 0.49, False),
        ([2] + [1] * 38, 0.09, True),
        ([2] + [1] * 38, 0.11, False),
        ([2] + [1] * 39, 0.09, False),
        ([2, 2], 0.3, True),
        ([2, 1], 0.01, False),
        ([3, 3], 0.3, True),
        ([4, 1, 1, 1], 0.01, False),
        ([12, 12, 5], 0.3, True),
        ([13, 13, 13], 0.3, False),
    ],
)
def test_looser_replicates_must_be_commoner_to_count(sizes, closeness, found):
    result, firsts = in_sets(sizes, closeness)
    assert_array_equal(near_duplicates(result, quietly), firsts if found else None)


def test_replicates_are_found_across_blocks_but_not_on_a_line():
    x = np.tile(normal(300, 3), (2, 1))
    assert_array_equal(near_duplicates(fit(x), quietly), np.arange(600) % 300)
    assert near_duplicates(fit(x[:, :1]), quietly) is None


def test_the_noise_sets_how_far_a_band_must_stand_clear():
    def count(height, bend):
        curve = np.resize([bend / 4, -bend / 4], 150)  # every second difference is `bend`
        curve[[40, 100]] = 1, height
        return len(peaks.peaks(curve, 9))

    deviation = 0.04 / stats.norm.ppf(0.75) / np.sqrt(1 + 4 + 1)
    assert [count(factor * deviation, 0.04) for factor in (4.95, 5.05)] == [1, 2]
    assert [count(height, 0.4) for height in (0.29, 0.31)] == [1, 2]


@pytest.mark.parametrize("length", [150, 401, 1003])
@pytest.mark.parametrize("seed", range(4))
def test_the_bands_are_scipys_prominent_peaks(length, seed):
    random, x = np.random.default_rng(seed), np.linspace(0, 1, length)
    centres = np.linspace(0.1, 0.9, 7) + random.uniform(-0.02, 0.02, 7)
    curve = random.uniform(0.3, 1, 7) @ np.exp(-np.square((x - centres[:, None]) / 0.03))
    wanted = sorted(signal.find_peaks(curve, prominence=0.04)[0], key=lambda top: -curve[top])
    assert peaks.peaks(curve, 9).tolist() == wanted == peaks.peaks(-curve, 9).tolist()
    assert peaks.peaks(curve, 3).tolist() == wanted[:3]


@pytest.mark.parametrize(("points", "named"), [(29, [10, 11]), (30, [10, 20])])
def test_from_thirty_points_neighbours_belong_to_one_band(points, named):
    curve = np.zeros(points)
    curve[[10, 11, 20]] = 9, 8, 3
    assert peaks.strongest_variables(fit(spectra(normal(5, points))), curve, 2).tolist() == named


@pytest.mark.parametrize(
    ("axis", "words"),
    [
        ([0, 1, 2], "1"),
        ([0, 0.995], "1"),
        ([0, 0.9, 1.8], "1.2"),
        ([0, 0.09], "1.23"),
        ([5], "1"),
        ([0, 500], "1"),
    ],
)
def test_a_place_has_the_decimals_that_tell_neighbours_apart(axis, words):
    assert peaks.place_in_words(np.array(axis, float), 1.234) == words


@pytest.mark.parametrize("scale", ["none", "standard"])
def test_bootstrap_errors_are_the_spread_of_whole_refits(monkeypatch, scale):
    monkeypatch.setattr(stability, "MOST_REPEATS", 50)
    x, random = low_rank(30, 4, rank=2, noise=1), np.random.default_rng(0)
    result, refits = (
        fit(x, scale=scale),
        [fit(x[random.integers(30, size=30)], scale=scale) for _ in range(50)],
    )
    vectors = [
        own.components[0] * np.sign(own.components[0] @ result.components[0]) for own in refits
    ]
    shares, loadings, repeats = stability.intervals(result, 1)
    for found, values in ((shares, [own.ratios[:1] for own in refits]), (loadings, vectors)):
        errors = (found.values - found.low).ravel() / stats.norm.ppf(0.975)
        assert_allclose(errors, np.std(values, axis=0, ddof=1))
    assert repeats == 50


def test_the_bootstrap_is_cut_short_or_refused_by_the_size_of_the_data(monkeypatch):
    x, cost = normal(20, 3), 3 * (20 * 3 + 6 * 3**2)
    monkeypatch.setattr(stability, "WORK", 50 * cost)
    monkeypatch.setattr(stability, "MOST_CELLS", 60)
    assert stability.intervals(fit(x), 1).repeats == 50
    for name, value in (("WORK", 50 * cost - 1), ("MOST_CELLS", 59)):
        with (
            monkeypatch.context() as patch,
            pytest.raises(DataError, match="20 × 3 values are too"),
        ):
            patch.setattr(stability, name, value)
            stability.intervals(fit(x), 1)


@pytest.mark.parametrize(("limit", "samples"), [(6 * 30, 30), (6 * 30 - 1, 29), (1, 20), (1e9, 40)])
def test_the_group_test_of_large_data_is_of_an_excerpt_and_says_so(monkeypatch, limit, samples):
    for name, value in {
        "MOST_CELLS": int(limit),
        "FEWEST_IN_EXCERPT": 20,
        "MOST_SAMPLES": 40,
    }.items():
        monkeypatch.setattr(group_test, name, value)
    found = group_test.group_test(fit(table(normal(50, 6), site="ab" * 25)), "site")
    assert f"on {samples} samples drawn at random" in found.sentence()


@pytest.mark.parametrize(("count", "pairs"), [(12, 66), (13, 0)])
def test_pairs_are_tested_among_up_to_twelve_groups(monkeypatch, count, pairs):
    monkeypatch.setattr(group_test, "FINER_PERMUTATIONS", 9)
    x, sites = normal(3 * count, 2), np.arange(3 * count) % count
    found = group_test.group_test(fit(table(x, site=sites)), "site")
    away = [cdist(own, [own.mean(axis=0)]).ravel() for own in (x[sites == i] for i in range(count))]
    assert len(found.pairs) == pairs
    assert (found.spread_f, found.spread_p) == pytest.approx(tuple(stats.f_oneway(*away)))


@pytest.mark.parametrize(("quick", "least"), [(60, 1e-4), (59, 1e-3)])
def test_the_least_p_is_one_over_the_relabellings_tried(monkeypatch, quick, least):
    monkeypatch.setattr(group_test, "QUICK_CELLS", quick)
    assert group_test.permanova(np.arange(60.0)[:, None], np.arange(60) // 30).p == least


def test_classes_are_learned_from_an_excerpt_of_many_samples(monkeypatch):
    monkeypatch.setattr(accuracy, "MOST_NEIGHBOURS", 20)
    monkeypatch.setattr(accuracy, "MOST_TESTED", 24)
    found = accuracy.accuracy(fit(table(normal(40, 3), "kind", kind="ab" * 20)))
    assert [(len(trial.known), len(trial.tested)) for trial in found.trials] == [(20, 4)] * 5
    assert found.method.endswith("learned from 20 samples drawn at random.")


def test_accuracy_refuses_very_many_classes_and_a_test_set_without_any(monkeypatch):
    monkeypatch.setattr(accuracy, "MOST_CLASSES", 3)
    three, four = (fit(table(normal(8, 2), "k", k=kinds)) for kinds in ("aabbcccc", "aabbccdd"))
    assert not accuracy.why_no_accuracy(three, three.dataset.classes)
    assert "up to 3 classes, and k has 4." in accuracy.why_no_accuracy(four, four.dataset.classes)
    with pytest.raises(DataError, match="are not those of k"):
        accuracy.accuracy(three, table(normal(2, 2), "k", k="ad"))
    assert accuracy.accuracy(three, table(normal(2, 2), "k", k="ac")).levels == ("a", "b", "c")


@pytest.mark.parametrize(("reach", "width"), [(0, 200), (128, 200), (129, 256), (257, 270)])
def test_scores_are_kept_for_a_slider_beyond_the_curve(reach, width):
    known = table(normal(271, 270), "k", k=[*"ab" * 135, "a"])
    found = accuracy.accuracy(fit(known), table(normal(2, 270), "k", k="ab"), reach)
    assert (found.most, found.counts[-1]) == (width, 200)


def test_centroids_of_unequal_classes_are_their_means():
    x, kinds = normal(40, 3), np.random.default_rng(0).choice([*"abc"], 40, p=[0.6, 0.3, 0.1])
    test = table(normal(60, 3, seed=1), "k", k="abc" * 20)
    found = accuracy.accuracy(fit(table(x, "k", k=kinds.tolist())), test)
    predicted = np.array([*"abc"])[found.predicted(3)["nearest_centroid"]]
    assert_array_equal(predicted, NearestCentroid().fit(x, kinds).predict(test.values))


@pytest.mark.parametrize("unit", [1e-30, 1e30])
def test_neighbours_are_found_beside_a_direction_that_dwarfs_the_rest(unit):
    known, tested = (normal(n, 9, seed=n) for n in (3400, 3000))
    for x in (known, tested):
        x[:, 0] = 1e5 * np.sign(x[:, 0])
    found = accuracy._nearest(unit * known, unit * tested, quietly)
    assert_array_equal(found[:200], cdist(tested[:200], known).argmin(axis=1))


@pytest.mark.parametrize(("n", "p"), [(7, 6), (30, 5), (2100, 130)])
def test_kmo_and_bartlett_from_partial_correlations(n, p):
    x = low_rank(n, p, noise=2)
    r = np.corrcoef(x.T)
    inverse = np.linalg.inv(r)
    partial = inverse / np.sqrt(np.outer(np.diag(inverse), np.diag(inverse)))
    plain, own = (np.square(each).sum(axis=0) - 1 for each in (r, partial))
    found = adequacy.adequacy(fit(np.c_[x, np.ones(n)]))
    assert_allclose(found.by_variable, [*plain / (plain + own), np.nan])
    chi_squared = -(n - 1 - (2 * p + 5) / 6) * np.linalg.slogdet(r)[1]
    assert (found.chi_squared, found.freedom) == (pytest.approx(chi_squared), p * (p - 1) / 2)


def test_kmo_is_not_defined_for_dependent_unrelated_or_too_few_variables():
    x, unrelated = normal(9, 2), np.array([[1, 1], [1, -1], [-1, 1], [-1, -1.0]])
    for values in (np.c_[x, x.sum(axis=1)], unrelated, x[:, :1], normal(4, 4)):
        assert adequacy.adequacy(fit(values)) is None


@pytest.mark.parametrize(
    ("first", "second", "confounded"), [(9, 0, True), (19, 1, True), (18, 2, False)]
)
def test_two_groupings_are_confounded_from_a_cramers_v_squared_of_four_fifths(
    first, second, confounded
):
    site = "a" * (first + second) + "b" * (first + second)
    batch = "x" * first + "y" * (second + first) + "x" * second
    found = groups.associations(fit(table(normal(len(site), 2), site=site, batch=batch)))
    assert bool(found.confounded) == confounded


def test_a_grouping_of_more_levels_is_confounded_with_one_that_it_subdivides():
    plots, order = np.repeat([*"abcdef"], 4).tolist(), normal(24, seed=3)
    for pair in (
        {"plot": plots, "site": "x" * 8 + "y" * 8 + "z" * 8},
        {"plot": plots, "age": np.repeat([3, 9, 1, 4, 7, 2], 4)},
    ):
        for names in (pair, dict(reversed(pair.items()))):
            assert (
                len(groups.associations(fit(table(normal(24, 2), **names, other=order))).confounded)
                == 1
            )


@pytest.mark.parametrize("method", ["varimax", "promax", "oblimin"])
def test_a_rotation_ignores_the_unit_and_reports_its_progress(method):
    x, shares = low_rank(40, 9, noise=1), []
    found = rotation.rotation(fit(x), 3, method, lambda _, share: shares.append(share))
    tiny = rotation.rotation(fit(x * 1e-15), 3, method, quietly)
    assert_allclose(tiny.pattern * 1e15, found.pattern, atol=1e-7)
    assert shares[0] == 0 == min(shares) and 0 < max(shares) < 0.9 and len(shares) < 600


@pytest.mark.parametrize(("k", "possible"), [(1, False), (2, True), (50, True), (51, False)])
def test_two_to_fifty_components_can_be_rotated(k, possible):
    result = fit(normal(9, 3))
    if possible:
        assert rotation.Rotated.of(result, "varimax", k).k == k
    else:
        with pytest.raises(DataError, match=f"not {k}"):
            rotation.Rotated.of(result, "varimax", k)


def test_rotated_components_are_never_too_close_and_rebuild_the_data():
    x = with_eigenvalues(30, [9, 8.9, 1])
    turned = rotation.Rotated.of(fit(x), "promax", 2)
    assert stability.too_close(fit(x), (0, 1)) == [0] and not stability.too_close(turned, (0, 1))
    assert_allclose(turned.scores() @ turned.components, x, atol=1e-9)


def as_map(brightness):
    x = brightness.reshape(-1, 1) + [-1, 0, 1] * (1 + normal(brightness.size, 1) / 9)
    return fit(spectra(x, map_shape=brightness.shape))


def test_a_sample_of_uneven_brightness_stands_out_from_a_dark_ground():
    image = np.full((12, 12), 5.0)
    image[2:10, 2:10] += np.geomspace(80, 1000, 64).reshape(8, 8)
    assert_array_equal(maps.background(as_map(image), quietly), np.flatnonzero(image == 5))


@pytest.mark.parametrize("sign", [1, -1])
@pytest.mark.parametrize("turned", [False, True])
def test_the_background_holds_most_of_the_border_on_all_four_sides(sign, turned):
    image = np.zeros((9, 4))
    image[:, 1:3] = sign
    image = image.T if turned else image
    assert_array_equal(maps.background(as_map(image), quietly), np.flatnonzero(image == 0))


def test_otsus_split_is_the_best_of_all_cuts():
    values = np.random.default_rng(0).choice(
        256, 300, p=stats.betabinom.pmf(range(256), 255, 0.4, 0.7)
    )
    values[:2] = 0, 255
    within = {
        cut: sum(np.var(part) * len(part) for part in (values[values < cut], values[values >= cut]))
        for cut in range(1, 256)
    }
    share, dark = maps._split(values * 3.0 + 7)
    assert share == pytest.approx(1 - min(within.values()) / 300 / values.var())
    assert_array_equal(dark, values < min(within, key=within.get))


@pytest.mark.parametrize(("dtype", "each", "stored"), [("u1", 1, 2), ("u2", 2, 4), ("f4", 4, 4)])
def test_a_photographs_storage_counts_scores_components_and_mean(dtype, each, stored):
    image = (100 + 9 * normal(7, 11)).astype(dtype)
    result = fit(replace(Dataset.from_array(image), photo_shape=(7, 11)))
    assert reconstruction.original_bytes(result) == 77 * each
    assert reconstruction.stored_bytes(result, 3) == (3 * 7 + 3 * 11 + 11) * stored


@pytest.mark.parametrize(("hot", "cut"), [(290, False), (310, True)])
def test_hot_pixels_are_cut_off_once_they_would_halve_the_contrast(hot, cut):
    x = np.random.default_rng(0).choice([100.0, 200], (100, 100))
    x[0, 0] = hot
    assert reconstruction.brightness_range(fit(x)) == (100, 200 if cut else hot)
