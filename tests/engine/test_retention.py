"""How many components to keep, on data whose eigenvalues are chosen."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from engine.measures import retention

from ..helpers import low_rank
from .made import fit, normal, spectra, uncorrelated, with_eigenvalues


@pytest.mark.parametrize(("n", "p"), [(21, 20), (41, 10), (11, 50)])
def test_the_noise_threshold_is_gavish_and_donohos(n, p):
    x, b = normal(n, p), min(n - 1, p) / max(n - 1, p)
    singular = np.linalg.svd(x - x.mean(axis=0))[1][: min(n - 1, p)]
    omega = 0.56 * b**3 - 0.95 * b**2 + 1.82 * b + 1.43
    wanted = (omega * np.median(singular)) ** 2 / (n - 1)
    assert retention.noise_threshold(fit(x)) == pytest.approx(wanted)


@pytest.mark.parametrize(("n", "factor"), [(21, 16 / 3), (81, 2.5 + 2 / (1.25 + 73**0.5 / 4))])
def test_with_few_components_computed_the_noise_is_the_mean_of_the_rest(n, factor):
    x = with_eigenvalues(n, [90, 50] + [2] * 18)
    assert retention.noise_threshold(fit(x, max_components=3)) == pytest.approx(2 * factor)


FLOOR = [*np.linspace(1.2, 0.8, 30)]


@pytest.mark.parametrize(
    ("eigenvalues", "k", "rule"),
    [
        ([90, 50, 30, *FLOOR], 3, "those that stand above the noise"),
        ([90, 50, *FLOOR], 2, "those that stand above the noise"),
        ([90, *FLOOR], 2, "Donoho gives one"),
        (FLOOR, 2, "Donoho gives none"),
        ([100, 90, 80, 18, 17, 16], 3, "above the noise"),  # a cliff, among few variables
        ([*np.linspace(90, 50, 8), *FLOOR], 8, "above the noise"),
        ([*np.linspace(90, 50, 9), *FLOOR], 9, "before the elbow"),
        ([900, 500, 300, *np.geomspace(40, 1, 20), *FLOOR], 3, "before the elbow"),
        ([9000, 5000, *np.linspace(60, 40, 9), *FLOOR], 11, "before the last sharp drop"),
    ],
)
def test_the_start_and_its_reason(eigenvalues, k, rule):
    start = retention.starting_count(fit(spectra(with_eigenvalues(100, eigenvalues))))
    assert start.k == k and rule in start.rule


def test_one_variable_starts_at_one_component():
    assert retention.starting_count(fit(normal(9, 1))).k == 1


def blocks(n, count, r):
    """So many sets of four variables, correlated by r within a set and not at all between."""
    within = np.full((4, 4), r) + (1 - r) * np.eye(4)
    return uncorrelated(n, 4 * count) @ np.linalg.cholesky(np.kron(np.eye(count), within)).T


@pytest.mark.parametrize(("count", "margin", "k"), [(4, 1.15, 4), (4, 0.98, 2)])
def test_weak_components_of_many_samples_count_if_they_are_beyond_chance(count, margin, k):
    edge = (1 + np.sqrt(4 * count / 400)) ** 2
    x = blocks(401, count, (margin * edge - 1) / 3)
    start = retention.starting_count(fit(x, scale="standard"))
    assert start.k == k and ("Marchenko" in start.rule) == (margin > 1)


def test_a_noisy_variable_is_no_component_but_a_weak_shared_one_is():
    x = with_eigenvalues(200, [900, 500, 300], 30) + normal(200, 30, seed=5)
    noisy = x + np.outer(normal(200, seed=6), 6 * np.eye(30)[4])
    shared = x + np.outer(normal(200, seed=6), np.resize([0.6, -0.6], 30))
    assert [retention.starting_count(fit(each)).k for each in (x, noisy, shared)] == [3, 3, 4]
    assert retention.starting_count(fit(spectra(noisy))).k == 4  # there, it is a narrow band


@pytest.mark.parametrize(
    ("eigenvalues", "most", "elbow"),
    [
        ([5, 1], None, None),
        ([9, 2, 1], None, 1),
        ([9, 8, 1], None, 2),
        ([9, 8.5, 8], None, 1),
        ([10, 9, 3.9, 2.1, 1], None, 2),
        ([10, 9, 4.1, 1.9, 1], None, 3),
        ([10, 9, 8, 1, 1, 1, 1, 1, 1, 1], 3, None),
        ([10, 9, 8, 0.9, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3], 4, 3),
        ([10, 9, 8, 1.1, 0.8, 0.7, 0.6, 0.5, 0.4, 0.3], 4, None),
    ],
)
def test_the_elbow_is_furthest_below_the_chord(eigenvalues, most, elbow):
    assert retention.elbow(fit(with_eigenvalues(30, eigenvalues), max_components=most)) == elbow


def test_data_without_noise_bend_where_their_components_end():
    assert retention.elbow(fit(with_eigenvalues(30, [9, 8, 7], 12))) == 3


def test_the_broken_stick_stops_at_the_first_component_that_falls_short():
    assert_allclose(retention.broken_stick(3), [11 / 18, 5 / 18, 2 / 18])
    found = (fit(with_eigenvalues(20, each)) for each in ([12, 4, 2.5], [10, 6, 2], [12, 5.5, 1]))
    assert [retention.quick_rules(each)["Broken stick"] for each in found] == [1, 0, 2]


def test_the_rules_say_when_they_saw_only_an_excerpt(monkeypatch):
    x = low_rank(90, 20, rank=2, noise=0.5)
    rules = retention.rules_of_thumb(fit(x))
    assert (rules["Parallel analysis"], rules["Q²"]) == (2, 2)
    assert retention.rules_of_thumb(fit(normal(60, 8)))["Q²"] == 0
    monkeypatch.setattr(retention, "MOST_CELLS", 900)
    assert [retention.excerpt_shape(fit(each)) for each in (x, x.T)] == [(45, 20), (20, 45)]
    rules = retention.rules_of_thumb(fit(x))
    assert (rules["Parallel analysis (excerpt)"], rules["Q² (excerpt)"]) == (2, 2)


@pytest.mark.parametrize(
    ("n", "p", "count"), [(30, 5, 4), (7, 20, 5), (15, 20, 11), (3, 5, 1), (2, 5, 0), (9, 1, 0)]
)
def test_q_squared_goes_as_far_as_a_fold_can_predict(n, p, count):
    assert len(retention.q_squared(fit(normal(n, p)))) == count


def test_parallel_analysis_ignores_the_means_and_constant_variables():
    x = np.c_[blocks(100, 3, 0.6) + 50 * np.arange(12), np.ones(100)]
    result = fit(x, scale="standard")
    assert retention.parallel_analysis(result) == 3 and retention.excerpt_shape(result) == (100, 12)
    assert retention.quick_rules(result)["Kaiser"] == 3
