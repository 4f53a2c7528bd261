"""The limits of T² and Q against SciPy's distributions, and the distances against plain refits."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from engine.base.errors import quietly
from engine.fit.new_samples import project
from engine.measures import limits, resampling
from engine.measures.limits import Limits
from engine.measures.outliers import Distances, new_outliers, outliers, reasons
from engine.measures.verdicts import verdict_sentence, verdicts

from ..helpers import low_rank
from .made import fit, normal, spectra, table, uncorrelated

DIVISORS = {
    "none": lambda x: np.ones(x.shape[1]),
    "standard": lambda x: x.std(axis=0, ddof=1),
    "pareto": lambda x: x.std(axis=0, ddof=1) ** 0.5,
    "range": lambda x: np.ptp(x, axis=0),
}


def plain_distances(known, new, k, scale="none"):
    mean, divisors = known.mean(axis=0), DIVISORS[scale](known)
    _, singular, vectors = np.linalg.svd((known - mean) / divisors, full_matrices=False)
    z = (new - mean) / divisors
    scores = z @ vectors[:k].T
    t2 = (scores**2 / singular[:k] ** 2).sum(axis=-1) * (len(known) - 1)
    return t2, (z**2).sum(axis=-1) - (scores**2).sum(axis=-1)


@pytest.mark.parametrize("count", [3, 10])
def test_jackson_and_mudholkars_limit_for_equal_eigenvalues_is_wilson_and_hilfertys(count):
    spread = 2 / (9 * count)
    chi_squared = count * (1 - spread + stats.norm.ppf(0.99) * spread**0.5) ** 3
    assert limits.jackson_mudholkar(np.full(count, 7.0), 0.01) == pytest.approx(7 * chi_squared)


def test_jackson_and_mudholkars_limit_for_unequal_eigenvalues():
    left_out = np.array([5, 3, 2, 1, 0.5])
    a, b, c = (left_out[:, None] ** [1, 2, 3]).sum(axis=0)
    h = 1 - 2 * a * c / (3 * b * b)
    power = stats.norm(1 + b * h * (h - 1) / a**2, h * np.sqrt(2 * b) / a)  # of Q over its mean
    assert limits.jackson_mudholkar(left_out, 0.05) == pytest.approx(a * power.ppf(0.95) ** (1 / h))
    assert limits.jackson_mudholkar(np.array([1] + [0.01] * 500), 0.05) is None


def test_boxs_limit_is_that_of_the_gamma_distribution_with_the_same_moments():
    q = np.array([1.0, 2, 4, 9, 3])
    gamma = stats.gamma(q.mean() ** 2 / q.var(), scale=q.var() / q.mean())
    assert limits.box(q, 0.05) == pytest.approx(gamma.ppf(0.95))
    assert limits.box(np.ones(5), 0.05) == np.inf


def prediction(values, level=0.05):
    n = len(values)
    return stats.t.ppf(1 - level, n - 1, values.mean(), stats.tstd(values) * (1 + 1 / n) ** 0.5)


@pytest.mark.parametrize(
    ("squares", "on_logs"),
    [
        (np.array([1.0, 2, 3, 4, 4.5]) ** 3, False),
        (np.array([1.0, 2.5, 3, 3.5, 5.1]) ** 3, False),
        (np.array([0.0, 1, 1, 2, 9]) ** 3, False),
        (np.exp([-3.0, -1, 0, 1, 3]), True),
        (np.exp([2.0, 5, 6, 7, 9]), True),
    ],
)
def test_the_limit_for_one_more_sample_is_a_prediction_bound_of_roots_or_logs(squares, on_logs):
    wanted = np.exp(prediction(np.log(squares))) if on_logs else prediction(np.cbrt(squares)) ** 3
    assert limits.predicted(squares, 0.05) == pytest.approx(wanted)


@pytest.mark.parametrize(("roots", "freedom"), [([1, 2, 3, 5, 6, 7, 9, 900], 4), ([1, 2, 4], 2)])
def test_the_limit_by_medians_ignores_an_outlier(roots, freedom):
    spread = stats.median_abs_deviation(roots, scale="normal")
    wanted = stats.t.ppf(0.99, freedom, np.median(roots), spread) ** 3
    assert limits.by_medians(np.array(roots, float) ** 3, 0.01) == pytest.approx(wanted)


def test_two_limits_share_the_level_and_a_wild_sample_has_no_say():
    t2, q = np.linspace(1, 3, 30) ** 3, np.linspace(2, 3, 30) ** 3
    found = limits.joint_limits(np.append(t2, 1e4), np.append(q, 1e4), 0.19)  # 0.9 × 0.9 pass
    assert_allclose(found, [prediction(np.cbrt(each), 0.1) ** 3 for each in (t2, q)])
    alone = limits.joint_limits(t2, 0 * q, 0.19)
    assert_allclose(alone, [prediction(np.cbrt(t2), 0.19) ** 3, np.inf])


def test_a_sample_is_flagged_by_either_distance_and_is_as_odd_as_the_larger():
    t2, q = np.array([1.0, 6, 1, 30]), np.array([1.0, 1, 8, 1])
    found = Distances(t2, q, None, Limits(4, 2), Limits(20, 10))
    assert found.beyond_t2.tolist() == [0, 1, 0, 1] and found.beyond_q.tolist() == [0, 0, 1, 0]
    assert found.flagged.tolist() == [0, 1, 1, 1]
    assert found.strictly_flagged.tolist() == [0, 0, 0, 1]
    assert found.oddness.tolist() == [0.5, 1.5, 4, 7.5]
    assert Distances(t2, q, None).oddness.tolist() == t2.tolist()


@pytest.mark.parametrize("scale", DIVISORS)
@pytest.mark.parametrize("p", [5, 40])
def test_each_sample_is_measured_by_a_fit_of_the_ordinary_others(scale, p):
    x = low_rank(16, p, rank=2, noise=0.5) * np.linspace(1, 3, p)
    x[3] += 30 * normal(p)
    result = fit(x, scale=scale)
    found = outliers(result, 2).robust
    ordinary = np.concatenate(found.folds)
    assert 3 not in ordinary and len(ordinary) >= 14 and found.strictly_flagged[3]
    for row in (0, 3, 9):
        wanted = plain_distances(x[np.setdiff1d(ordinary, row)], x[row], 2, scale)
        parts, residuals = reasons(result, found, row)
        assert_allclose([found.t2[row], found.q[row]], wanted)
        assert_allclose([parts.sum(), residuals @ residuals], wanted)


def test_the_reasons_are_each_variables_residual_and_part_of_t2():
    x = low_rank(20, 5, noise=1)
    z, result = x - x.mean(axis=0), fit(x)
    _, singular, vectors = np.linalg.svd(z)
    scores = vectors[:2] @ z[4]
    parts, residuals = reasons(result, outliers(result, 2).classical, 4)
    assert_allclose(residuals, z[4] - scores @ vectors[:2])
    assert_allclose(parts, z[4] * (19 * scores / singular[:2] ** 2 @ vectors[:2]))


def test_new_samples_have_the_limits_of_samples_left_out_one_by_one():
    x = low_rank(18, 6, noise=1)
    known, result = x[:14], fit(x[:14])
    classical, robust = new_outliers(project(result, table(x[14:])), result, 2)
    assert_allclose([classical.t2, classical.q], plain_distances(known, x[14:], 2))
    ordinary = known[np.concatenate(outliers(result, 2).robust.folds)]
    assert_allclose([robust.t2, robust.q], plain_distances(ordinary, x[14:], 2))
    held = np.array([plain_distances(np.delete(known, i, 0), known[i], 2)[1] for i in range(14)])
    for found, level in ((classical.limits, 0.05), (classical.strict, 0.01)):
        t2 = 2 * (14**2 - 1) / (14 * 12) * stats.f.ppf(1 - level, 2, 12)
        assert_allclose(found, [t2, limits.predicted(held, level)])


@pytest.mark.parametrize(("scale", "for_scales"), [("none", 1), ("standard", 59 / 57)])
def test_data_too_large_to_refit_allow_for_each_samples_leverage(monkeypatch, scale, for_scales):
    monkeypatch.setattr(resampling, "MOST_SAMPLES", 50)
    x = np.random.default_rng(0).uniform(size=(60, 6)) * [9, 7, 1, 1, 1, 1]
    result, (t2, q) = fit(x, scale=scale), plain_distances(x, x, 2, scale)
    classical, robust = outliers(result, 2)
    as_if_new = q * for_scales / (1 - 1 / 60 - t2 / 59) ** 2
    assert_allclose([classical.t2, classical.q, robust.t2, robust.q], [t2, q, t2, as_if_new])
    assert np.square(reasons(result, robust, 5)[1]).sum() == pytest.approx(as_if_new[5])
    new = new_outliers(project(result, table(x[:2])), result, 2).classical
    assert new.limits.q == pytest.approx(limits.predicted(as_if_new, 0.05))


def test_large_data_are_also_fitted_without_their_outliers(monkeypatch):
    monkeypatch.setattr(resampling, "MOST_SAMPLES", 50)
    x = np.random.default_rng(0).uniform(size=(60, 6)) * [90, 70, 1, 1, 1, 1]
    x[:15, 2] += 500
    robust = outliers(fit(x), 2).robust
    assert_allclose([robust.t2[:15], robust.q[:15]], plain_distances(x[15:], x[:15], 2))
    assert robust.flagged[:15].all()


def test_q_counts_the_components_that_were_not_computed():
    x = low_rank(30, 12, noise=1)
    found, (t2, q) = outliers(fit(x, max_components=3), 2).classical, plain_distances(x, x, 2)
    assert_allclose([found.t2, found.q], [t2, q])
    assert found.limits.q == pytest.approx(limits.box(q, 0.05))


@pytest.mark.parametrize(("n", "judged"), [(9, False), (10, True)])
def test_ten_samples_are_the_fewest_that_are_judged(n, judged):
    x = low_rank(n, 5, noise=1)
    classical, robust = outliers(fit(x), 2)
    assert_allclose([classical.t2, classical.q], plain_distances(x, x, 2))
    assert robust.judged == judged


@pytest.mark.parametrize(("n", "folds"), [(12, 12), (40, 40), (41, 12), (2000, 12), (2001, 0)])
def test_few_samples_are_left_out_one_by_one_and_more_in_twelve_folds(n, folds):
    assert resampling.affordable_folds(fit(normal(n, 3))) == folds


def test_held_out_scores_are_those_of_a_fit_of_the_others():
    x = low_rank(9, 30, rank=1, noise=1)
    result, wanted = fit(x), []
    for row in range(9):
        others = np.delete(x, row, 0)
        vector = np.linalg.svd(others - others.mean(axis=0))[2][0]
        wanted.append(
            (x[row] - others.mean(axis=0)) @ vector * np.sign(vector @ result.components[0])
        )
    assert_allclose(resampling.held_out_scores(result, 1, quietly)[:, 0], wanted)
    assert resampling.held_out_scores(result, 7, quietly).shape == (9, 7)
    assert resampling.held_out_scores(result, 8, quietly) is None


KNOWN = uncorrelated(60, 5) * [9, 5, 1, 1, 1]


def new_samples(*strengths):
    """Each lies off the plane, along v3: not at all, between the two limits, or beyond both."""
    result = fit(KNOWN)
    found = outliers(result, 2).robust
    reach = {"fine": 0, "odd": (found.limits.q + found.strict.q) / 2, "wild": 9 * found.strict.q}
    x = np.outer([reach[strength] ** 0.5 for strength in strengths], np.eye(5)[3])
    return project(result, table(x)), result, 2, quietly


@pytest.mark.parametrize(
    ("strengths", "sentence"),
    [
        (["fine"], "The new sample s0 passes."),
        (["odd"], "The new sample s0 fails at 95%, but passes at 99%."),
        (["wild"], "The new sample s0 fails at 95% and at 99%."),
        (["fine"] * 2, "All 2 new samples pass."),
        (["odd", "fine", "wild"], "Failed among 3 new samples: 2 at 95% (s0, s2), 1 at 99%."),
    ],
)
def test_the_verdict_in_a_sentence(strengths, sentence):
    assert verdict_sentence(*new_samples(*strengths)) == sentence


def test_a_verdict_blames_the_variable_behind_the_distance_that_is_exceeded():
    result = fit(KNOWN)
    found = verdicts(
        project(result, table([[0, 40, 0, 1, 0], [9, 0, 0, 0, 30]])), result, 2, quietly
    )
    assert [names[:2] for names in found.responsible] == ["v1", "v4"]
    known = spectra(np.c_[KNOWN, np.ones(60)], axis_unit="nm")
    result, new = fit(known), replace(known, values=np.eye(6)[[5, 0]], sample_names=["a", "b"])
    found = verdicts(project(result, new), result, 2, quietly)
    assert (found.responsible, found.nearest) == (["", "410 nm"], ["", ""])


def test_a_model_of_few_samples_gives_no_verdict():
    result = fit(KNOWN[:8])
    new = project(result, table(KNOWN[8:10]))
    assert verdicts(new, result, 2, quietly).usual == ["not judged"] * 2
    assert "too few samples" in verdict_sentence(new, result, 2, quietly)
