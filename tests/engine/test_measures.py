from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats
from sklearn.decomposition import PCA
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid

from engine import DataError, Dataset, Settings, analyse, read
from engine.data.dataset import Annotation
from engine.measures import groups, retention, steps, variables
from engine.measures.accuracy import accuracy
from engine.measures.outliers import outliers, reasons
from engine.measures.outlines import ellipse
from engine.measures.reconstruction import compare

from ..helpers import DIGITS, IRIS, WINE, low_rank


def fit(x, labels=None, **settings):
    return analyse(Dataset.from_array(x, labels), Settings(**settings))


@pytest.mark.parametrize("rank", [2, 5])
@pytest.mark.parametrize("shape", [(400, 60), (60, 400)])
def test_rules_of_thumb_find_a_known_rank(rank, shape):
    result = fit(low_rank(*shape, rank=rank, noise=0.4), scale="standard")
    assert retention.parallel_analysis(result) == rank
    assert retention.quick_rules(result)["Elbow"] == rank
    assert retention.quick_rules(result)["Broken stick"] in (rank - 1, rank)
    kaiser = (result.eigenvalues > 1).sum() if shape[0] > shape[1] else None
    assert retention.quick_rules(result).get("Kaiser") == kaiser


def test_noise_has_no_components_and_kaiser_needs_standardising():
    result = fit(np.random.default_rng(3).normal(size=(300, 12)))
    assert retention.parallel_analysis(result) == 0
    assert "Kaiser" not in retention.quick_rules(result)


def test_t2_and_q_follow_their_formulas_and_add_up_by_variable():
    result = analyse(read(WINE))
    found, scores = outliers(result, 3), result.scores()
    assert_allclose(found.classical.t2, (scores[:, :3] ** 2 / result.eigenvalues[:3]).sum(axis=1))
    assert_allclose(found.classical.q, (scores[:, 3:] ** 2).sum(axis=1))
    assert_allclose(found.classical.limits.t2, 3 * 177 / 175 * stats.f.ppf(0.95, 3, 175))
    for kind in found:
        parts, residuals = reasons(result, kind, 9)
        assert_allclose([parts.sum(), residuals @ residuals], [kind.t2[9], kind.q[9]])


@pytest.mark.parametrize(("p", "k", "most"), [(12, 3, None), (4, 4, None), (80, 3, 5)])
def test_clean_normal_data_are_flagged_at_the_stated_level(p, k, most):
    found = outliers(fit(low_rank(6000, p, noise=1), max_components=most), k)
    assert 0.04 < found.robust.flagged.mean() < 0.065
    assert 0.04 < found.classical.beyond_t2.mean() < 0.06
    assert 0.035 < found.classical.beyond_q.mean() < 0.06 or k == p


def test_many_components_for_few_samples_do_not_split_them_in_two():
    x = np.random.default_rng(0).normal(size=(150, 900)) * np.random.default_rng(1).uniform(
        0.9, 1.1, (150, 1)
    )
    assert outliers(fit(x), 100).robust.flagged.mean() < 0.12


def test_a_group_of_outliers_fools_the_classical_fit_but_not_the_robust_one():
    x = low_rank(60, 30, rank=2)
    x[:12] += 4 * np.random.default_rng(5).normal(size=30)
    found = outliers(fit(x), 3)
    assert found.robust.flagged[:12].all() and found.robust.flagged[12:].sum() < 6
    assert found.classical.flagged[:12].sum() < 4


def test_variable_statistics_are_what_they_are_called():
    result = analyse(read(WINE), Settings(scale="none", excluded_variables=(0,)))
    x, scores = result.dataset.values, result.scores(2)
    right = np.corrcoef(x.T, scores.T)[:13, 13:]
    assert_allclose(variables.correlations(result, [0, 1]), right[1:], atol=1e-10)
    assert_allclose(variables.supplementary(result, [0, 1])["alcohol"], right[0])
    assert_allclose(variables.cos2(result, slice(None)).sum(axis=1), 1)
    assert_allclose(variables.contributions(result, slice(None)).sum(axis=0), 100)


def test_components_follow_a_batch_but_not_an_identifier():
    random = np.random.default_rng(0)
    batch, x = np.arange(80) % 2, random.normal(size=(80, 5)) * [9, 1, 1, 1, 1]
    x[:, 1] += 8 * batch
    notes = {"batch": batch, "id": np.arange(80), "pair": np.arange(80) // 2}
    dataset = replace(
        Dataset.from_array(x),
        annotations=tuple(Annotation.from_codes(n, v * 1.0) for n, v in notes.items()),
    )
    found = groups.associations(analyse(dataset))
    shares = found.shares
    assert "id" not in shares and shares["pair"].mean() < 0.2  # unadjusted, about 0.5
    assert [text[:18] for text in found.findings] == ["PC2 follows batch,"]


def test_an_ellipse_holds_95_percent():
    x, y = np.random.default_rng(0).multivariate_normal([5, 1], [[4, 1.5], [1.5, 1]], 20_000).T
    centre, inverse = np.array([[x.mean()], [y.mean()]]), np.linalg.inv(np.cov(x, y))
    edge, inside = (
        np.einsum("in,ij,jn->n", d, inverse, d) for d in (ellipse(x, y) - centre, [x, y] - centre)
    )
    assert_allclose(edge, edge[0])
    assert abs((inside < edge[0]).mean() - 0.95) < 0.005


def test_accuracy_on_a_test_set_matches_scikit_learn():
    digits = read(DIGITS)
    x, y = digits.values, digits.classes.values
    train, test = (
        np.arange(5000) % 10 < 7,
        np.arange(5000) % 10 >= 3,
    )  # large enough for the quick paths
    found = accuracy(fit(x[train], y[train]), Dataset.from_array(x[test], y[test]))
    pca = PCA(100, svd_solver="full").fit(x[train].astype(float))
    for k in (2, 10, 50):
        known, tested = (pca.transform(x[part])[:, :k] for part in (train, test))
        for method, peer in (
            ("nearest_centroid", NearestCentroid()),
            ("nearest_neighbour", KNeighborsClassifier(1)),
        ):
            right = peer.fit(known, y[train]).score(tested, y[test])
            assert found.curve(method)[found.counts.index(k)] == pytest.approx(right, abs=1e-3)


def test_cross_validation_is_stratified_and_stays_at_chance_on_shuffled_labels():
    found = accuracy(analyse(read(IRIS)))
    assert all(np.bincount(trial.truth).tolist() == [10] * 3 for trial in found.trials)
    assert found.curve("nearest_neighbour")[-1] > 0.9 and found.errors("nearest_neighbour").all()
    labels = np.random.default_rng(0).permutation(400) % 4
    shuffled = accuracy(fit(low_rank(400, 500, noise=2), labels, scale="standard"))
    assert shuffled.chance == 0.25
    assert all(
        abs(shuffled.curve(m) - 0.25).max() < 0.08
        for m in ("nearest_centroid", "nearest_neighbour")
    )


def test_a_fold_learns_nothing_from_its_held_out_samples():
    x, labels = low_rank(40, 6), np.arange(40) % 2
    before = accuracy(fit(x, labels, scale="standard")).trials[0]
    x = x.copy()
    x[before.rows] *= 100
    assert_allclose(accuracy(fit(x, labels, scale="standard")).trials[0].known, before.known)


def test_accuracy_says_why_it_does_not_apply():
    with pytest.raises(DataError, match="have none"):
        accuracy(fit(low_rank(9, 3)))
    with pytest.raises(DataError, match="two classes"):
        accuracy(fit(low_rank(9, 3), [0] * 8 + [1]))


def test_the_steps_use_the_real_numbers():
    result = analyse(read(IRIS)).with_flips([0])
    assert_allclose(steps.excerpt(result).covariance, np.corrcoef(result.dataset.values.T))
    assert_allclose(*steps.eigen_check(result))


def test_the_reconstruction_error_is_the_variance_left_out():
    result = fit(low_rank(20, 6, noise=1))
    squares = sum(6 * compare(result, 2, sample).error ** 2 for sample in range(20))
    assert_allclose(squares / 19, result.eigenvalues[2:].sum())
