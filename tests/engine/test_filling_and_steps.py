"""Filling in and the steps, against plain loops and SciPy, and at their limits."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import optimize, signal, stats

from engine import DataError, step
from engine.base.errors import quietly
from engine.fit.new_samples import project
from engine.prepare import imputation, recognising
from engine.prepare.censoring import mean_within
from engine.prepare.low_filling import learn_low_filling
from engine.prepare.stage import Stage
from engine.prepare.steps import categories, remove_batch, stabilise
from engine.prepare.steps.logarithm import offset_for_zeros

from ..helpers import low_rank
from .made import fit, normal, spectra, table, uncorrelated


def stage_of(data):
    dataset = table(data) if isinstance(data, np.ndarray) else data
    return Stage.of(dataset, *map(np.arange, dataset.values.shape), quietly)


def gappy(x, share=0.05):
    return np.where(np.random.default_rng(1).random(x.shape) < share, np.nan, x)


@pytest.mark.parametrize(
    ("rank", "found"), [*((k, k) for k in (*range(9), 10, 12, 15, 20)), (9, 10)]
)
def test_the_rank_for_filling_in_is_the_true_one_or_the_next_that_is_tried(
    monkeypatch, rank, found
):
    monkeypatch.setattr(imputation, "VALIDATION_CELLS", 5000)
    x = uncorrelated(100, rank) * 0.85 ** np.arange(rank) @ uncorrelated(50, rank, 1).T
    x += normal(100, 50, seed=5) / 15
    assert imputation.learn_filler(gappy(x), True, False, quietly).rank == found


@pytest.fixture
def trials(monkeypatch):
    """The hidden cells of each trial of a rank. Nothing is predicted, so no rank helps."""
    tried = []
    monkeypatch.setattr(
        imputation, "_iterate", lambda z, gaps, rank, *_: tried.append((rank, gaps))
    )
    return tried


@pytest.mark.parametrize(
    ("shape", "excerpt", "folds"),
    [
        ((50, 8), (50, 8), 10),
        ((500, 100), (500, 100), 4),
        ((3000, 100), (2000, 100), 1),
        ((400, 1000), (300, 666), 1),
    ],
)
def test_a_tenth_of_the_cells_is_hidden_at_a_time_as_often_as_that_is_cheap(
    trials, shape, excerpt, folds
):
    assert imputation._best_rank(normal(*shape), np.zeros(shape, bool), quietly) == 0
    hidden = np.array([gaps for rank, gaps in trials if rank == 1])
    assert hidden.shape == (folds, *excerpt) and hidden.sum(axis=0).max() == 1
    assert_allclose(hidden.mean(axis=(1, 2)), 0.1)


@pytest.mark.parametrize(("shape", "most"), [((5, 9), 3), ((9, 5), 4), ((6, 6), 4)])
def test_no_rank_is_tried_that_would_leave_no_noise(trials, shape, most):
    imputation._best_rank(normal(*shape), np.zeros(shape, bool), quietly)
    assert max(rank for rank, _ in trials) == most


@pytest.mark.parametrize(
    ("errors", "best", "last"),
    [
        ([0.5, 0.496, 0.6, 0.6, 0.6, 0.1], 1, 5),
        ([0.5, 0.494, 0.6, 0.6, 0.6, 0.1], 2, 5),
        ([0.5, 0.6, 0.6, 0.1, 0.6, 0.6, 0.6], 4, 7),
        ([2, 2, 2, 0.1], 0, 3),
    ],
)
def test_the_search_ends_after_three_worse_ranks_and_takes_the_smallest_within_a_per_cent(
    monkeypatch, errors, best, last
):
    z, tried = normal(30, 12), []

    def predict(trial, gaps, rank, *_):
        tried.append(rank)
        trial[gaps] = z[gaps] * (1 - np.sqrt(errors[rank - 1]))

    monkeypatch.setattr(imputation, "_iterate", predict)
    assert (imputation._best_rank(z, np.zeros(z.shape, bool), quietly), max(tried)) == (best, last)


@pytest.mark.parametrize("unit", [1e-12, 1, 1e12])
@pytest.mark.parametrize("standardise", [False, True])
def test_filling_in_ignores_the_unit_and_a_constant_variable(unit, standardise):
    x = gappy(np.c_[low_rank(30, 6, rank=2, noise=0.3), np.full(30, 7)], 0.1)
    plain, scaled = (
        imputation.learn_filler(own, True, standardise, quietly) for own in (x, x * unit)
    )
    assert_allclose(scaled.estimates(x * unit) / unit, plain.estimates(x), atol=1e-6)
    assert_allclose(plain.estimates(x)[:, -1], 7)


@pytest.mark.parametrize("n", [20, 2000])
def test_refilling_stops_once_the_cells_move_by_the_tolerance(n):
    z, rounds = 5 * low_rank(n, 6, rank=2, noise=0.5), []
    gaps = np.isnan(gappy(z, 0.2))
    z[gaps] = 0
    imputation._iterate(z, gaps, 2, 1e-4, lambda *_: rounds.append(z[gaps]))
    before, last = (
        np.sqrt(np.mean(np.square(a - b))) / z.std()
        for a, b in ((rounds[-2], rounds[-1]), (rounds[-1], z[gaps]))
    )
    assert last < 1.02e-4 and before > 0.98e-4
    assert not rounds[2].any() and rounds[3].any()  # the subspace settles before anything is filled


@pytest.mark.parametrize(
    ("low", "high"), [(-np.inf, 1), (0, 1), (4, np.inf), (-9, 2.9), (3.1, 20), (-40, -30)]
)
def test_a_censored_cell_gets_the_mean_of_the_truncated_normal(low, high):
    found = mean_within(*(np.array([value], float) for value in (3, 2, low, high)))
    assert found[0] == pytest.approx(stats.truncnorm.mean((low - 3) / 2, (high - 3) / 2, 3, 2))


@pytest.mark.parametrize("mean", [-1e6, 1e6])
@pytest.mark.parametrize("spread", [1e-3, 3])
def test_a_prediction_far_outside_its_interval_ends_just_inside(mean, spread):
    (found,) = mean_within(*(np.array([value], float) for value in (mean, spread, 10, 100)))
    inside = found - 10 if mean < 0 else 100 - found
    assert spread / 30 < inside < spread / 20


@pytest.mark.parametrize("p", [40, 150])
def test_low_filling_worked_out_variable_by_variable(p):
    random, n = np.random.default_rng(p), 12
    x = np.exp(
        random.normal(0, 2, p) + random.normal(0, 0.3, (n, p)) + random.normal(0, 0.5, (n, 1))
    )
    x[random.random((n, p)) < random.choice([0.02, 0.1, 0.45], p, p=[0.6, 0.25, 0.15])] = np.nan
    dilutions = np.exp(np.nanmedian(np.log(x / np.nanmedian(x, axis=0)), axis=1))[:, None]
    gaps, order = np.isnan(x).sum(axis=0), np.argsort(np.nanmean(np.log(x / dilutions), axis=0))
    reach, levels, absent = max(p // 10, 10), np.nanmin(x / dilutions, axis=0), 0
    for place, index in enumerate(order):
        rate = gaps[order[max(place - reach, 0) : place + reach + 1]].mean() / n
        if gaps[index] > 1 and stats.binom.sf(gaps[index] - 1, n, rate) < 0.02:
            levels[index], absent = min(levels[index], np.nanpercentile(x, 1)), absent + 1
    learned = learn_low_filling(stage := stage_of(x))
    wanted = np.where(np.isnan(x), np.minimum(levels * dilutions, 0.9 * np.nanmin(x, axis=0)), x)
    assert_allclose(learned.apply(x, stage.samples), wanted)
    assert learned.absent == absent > 0


def test_a_new_sample_with_one_known_value_is_filled_only_if_all_are_to_be_kept():
    x, new = 9 + normal(9, 4), np.array([[9, np.nan, np.nan, np.nan], [np.nan] * 4, [9] * 4])
    kept = [project(fit(x, missing=way), table(new)).rows.tolist() for way in ("all", "pca")]
    assert kept == [[0, 2], [2]]


@pytest.mark.parametrize(("kind", "order"), [("smooth", 0), ("first", 1), ("second", 2)])
@pytest.mark.parametrize(("window", "degree"), [(5, 2), (7, 3), (13, 4)])
def test_the_filter_is_scipys_on_each_stretch(kind, order, window, degree):
    x, axis = normal(3, 33), np.r_[400 + 2 * np.arange(13), 900 + 2 * np.arange(20)]
    found = fit(spectra(x, axis), f"filter:kind={kind},window={window},degree={degree}").prepared
    wanted = [signal.savgol_filter(part, window, degree, order, 2) for part in np.split(x, [13], 1)]
    assert_allclose(found, np.hstack(wanted), atol=1e-10)


def test_a_filter_of_degree_zero_is_a_moving_average_and_of_one_point_changes_nothing():
    x = normal(3, 9)
    averaged = fit(spectra(x), "filter:kind=smooth,window=3,degree=0").prepared
    assert_allclose(averaged[:, 1:-1], (x[:, :-2] + x[:, 1:-1] + x[:, 2:]) / 3)
    assert_allclose(fit(spectra(x), "filter:kind=smooth,window=1,degree=0").prepared, x)


@pytest.mark.parametrize(
    ("values", "offset"),
    [
        ([0, 2, 5], 1),
        ([0, 0.5, 2], 0.25),
        ([0, 2, 3, 4, 5, 6.5], 1),
        ([0, 3, 4, 5, 6, 7.5], 1.5),
        ([0, 0.0029, 3, 4], 1),
        ([0, 0.0031, 3, 4], 0.00155),
        ([0, 1e-9, 2e-9, 3e-9, 0.4, 5], 0.2),
        ([0, 1e-9, 2e-9, 3e-9, 4e-9, 0.4], 5e-10),
        ([0, 1e-15, 1e-9, 0.4, 5], 0.2),
        ([0, 1e-15, 1e-9, 4, 5], 1),
        ([0, 3, 6000.5], 3000.25),
    ],
)
def test_the_offset_for_zeros_passes_over_up_to_three_rounding_residues(values, offset):
    assert offset_for_zeros(stage_of(np.array([values], float).T)) == pytest.approx(offset)


def test_the_dispersion_trend_is_the_gamma_fit_of_the_tame_genes():
    mean = np.geomspace(2, 900, 60)
    tame = (0.2 + 3 / mean) * np.random.default_rng(0).gamma(4, 1 / 4, 60)

    def deviance(trend):
        expected = trend[0] + trend[1] / mean
        return np.sum(tame / expected + np.log(expected))

    wanted = optimize.minimize(deviance, [0.2, 3], method="Nelder-Mead", tol=1e-10).x
    found = stabilise._trend(np.r_[mean, 50, 50], np.r_[tame, 0.26 * 17, 0.26 * 5e-5])
    assert_allclose(found, wanted, 1e-4)


@pytest.mark.parametrize(("well", "fitted"), [(250, 250), (120, 200)])
def test_the_trend_is_fitted_to_the_well_counted_genes_or_else_the_best_two_hundred(
    monkeypatch, well, fitted
):
    means, seen = np.r_[np.linspace(1, 4.9, 300 - well), np.linspace(5.01, 90, well)], []
    monkeypatch.setattr(stabilise, "_trend", lambda *given: seen.extend(given) or (0.1, 0))
    x = np.c_[np.outer([0, 0, 3], means), np.full(3, 2.0)]  # each variance is 3 × mean²
    step("vst").learn(stage_of(x))
    assert_allclose(seen, [means[-fitted:], 3 - 1 / means[-fitted:]])


@pytest.mark.parametrize(
    ("p", "shared", "by"),
    [
        (100, 20, "ratios"),
        (100, 19, "total"),
        (600, 30, "ratios"),
        (600, 29, "total"),
        (5, 5, "ratios"),
    ],
)
def test_a_median_of_ratios_needs_enough_variables_without_a_zero(p, shared, by):
    x = np.exp(normal(4, p))
    x[0, shared:] = 0
    assert step("normalise:by=ratios").learn(stage_of(x)).by == by


@pytest.mark.parametrize(
    ("batch", "kind", "separable"),
    [
        ("xxyyxxyy", "aaaabbbb", True),
        ("xxxxyyyy", "aaaabbbb", False),
        ("xxyyzzzz", "aaaabbbb", False),
        ("xxyyyzzz", "aaaabbbb", True),
        ("xyxyzzww", "aabbccdd", False),
        ("xyyzzwwx", "aabbccdd", True),
        ("xyzwuxyz", "aaaabbbb", False),
    ],
)
def test_a_batch_can_be_removed_if_shared_classes_link_all_its_levels(batch, kind, separable):
    dataset = table(normal(8, 2), "kind", kind=kind, day=batch)
    assert [own.by for own in remove_batch.separable_batches(dataset)] == ["day"] * separable


@pytest.mark.parametrize(("count", "refused"), [(2, False), (3, False), (4, True), (5, True)])
def test_a_category_of_too_many_levels_is_refused(monkeypatch, count, refused):
    monkeypatch.setattr(categories, "MOST_LEVELS", 3)
    dataset = replace(table(normal(10, 2), soil=("abcde"[:count] * 5)[:10]), categorical=("soil",))
    if refused:
        with pytest.raises(DataError, match="soil"):
            fit(dataset)
    else:
        assert len(fit(dataset).columns) == 2 + count


@pytest.mark.parametrize("excluded", [3, 4, 5])
def test_one_level_of_a_category_can_be_excluded(excluded):
    dataset = replace(table(normal(9, 3), soil="abc" * 3), categorical=("soil",))
    assert fit(dataset, excluded_variables=(excluded,)).columns.tolist() == [
        i for i in range(6) if i != excluded
    ]


@pytest.mark.parametrize("mass", [0, -2, np.nan])
def test_samples_are_divided_only_by_positive_numbers(mass):
    with pytest.raises(DataError, match="s1"):
        fit(table(normal(3, 2), mass=[0.5, mass, 3]), "divide:by=mass")


@pytest.mark.parametrize(("against", "diluted"), [(1, True), (2, False)])
@pytest.mark.parametrize("r", [0.38, 0.42])
def test_samples_are_diluted_if_over_nine_in_ten_variables_follow_their_level(against, diluted, r):
    level, other = uncorrelated(12, 2).T
    loose = [r * level + np.sqrt(1 - r**2) * sign * other for sign in (1, -1, 1)]
    logs = np.column_stack([*[level] * (17 - against), *loose, *[-level] * against]) + np.arange(20)
    assert recognising.Excerpt(np.exp(logs), 20).diluted == (diluted and r > 0.4)


def test_what_an_excerpt_says_of_the_whole_table():
    x = np.array([[0, 1, 2, 5], [0, np.nan, 4, 5], [3, 2, 0, 5], [4, 8, 8, 5.0]])
    excerpt = recognising.Excerpt(x, 12)
    assert excerpt.totals.tolist() == [24, 27, 30, 75] and excerpt.zeros == 3 / 16
    assert_allclose(np.exp(excerpt.logs), [[1, 2], [np.nan, 4], [2, np.nan], [8, 8]])
    mostly = [recognising.Excerpt(np.r_[0.5, np.arange(1, n)][None], n).whole for n in (100, 101)]
    assert mostly == [False, True]
