"""Every column of the statistics' tables, against values worked out another way."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import stats

from engine import read
from engine.base.errors import quietly
from engine.measures.retention import q_squared
from engine.measures.significance import holm
from engine.output.export import available_tables, write_tables
from engine.output.methods import methods_paragraph
from engine.project.project import Analysis, Project
from engine.project.requests import requesting
from engine.project.view import View

from ..helpers import WINE, read_csv


@pytest.fixture(scope="module")
def wine():
    dataset = read(WINE)
    view = requesting(View(k=3), rotate=True, method="promax", groups=dataset.label, intervals=True)
    return Analysis.of(Project(dataset, view=view, new=replace(dataset)))


@pytest.fixture(scope="module")
def columns(wine, tmp_path_factory):
    folder = tmp_path_factory.mktemp("tables")
    write_tables(wine, available_tables(wine), "csv", folder, quietly)

    def of(table, *names, kind=float):
        rows = read_csv(folder / f"{table}.csv")
        return np.array([[kind(row[name] or "nan") for name in names] for row in rows])

    return of


def test_rotated_tables_agree_with_the_data(wine, columns):
    z, names = stats.zscore(wine.dataset.values, ddof=1), ("RC1", "RC2", "RC3")
    scores, vectors = columns("rotated_scores", *names), np.linalg.svd(z)[2][:3]
    kept = z @ vectors.T @ vectors
    assert_allclose(scores @ columns("rotated_loadings", *names).T, kept, atol=1e-8)
    assert_allclose(columns("rotated_new_scores", *names), scores, atol=1e-8)
    assert_allclose(columns("rotated_structure", *names), z.T @ scores / 177, atol=1e-8)
    assert_allclose(columns("component_correlations", *names), np.cov(scores.T), atol=1e-8)
    held, kmo = columns("communalities", "communality", "kmo").T
    assert_allclose(held, kept.var(axis=0, ddof=1))
    r, inverse = np.corrcoef(z.T), np.linalg.inv(np.corrcoef(z.T))
    plain, partial = (
        (r[0, 1:] ** 2).sum(),
        (inverse[0] ** 2 / inverse[0, 0] / inverse.diagonal())[1:].sum(),
    )
    assert kmo[0] == pytest.approx(plain / (plain + partial))
    assert all(word in methods_paragraph(wine) for word in ("promax", "PERMANOVA", "bootstrap"))


def test_pairs_of_groups_follow_from_their_distances(wine, columns):
    z, codes = stats.zscore(wine.dataset.values, ddof=1), wine.dataset.classes.values
    found = columns("group_test", "r2", "f", "p", "p_holm")
    for row, members in zip(found, [(0, 1, 2), (0, 1), (0, 2), (1, 2)], strict=True):
        whole, groups = z[np.isin(codes, members)], len(members)
        total = len(whole) * whole.var(axis=0).sum()
        within = sum((codes == code).sum() * z[codes == code].var(axis=0).sum() for code in members)
        f = (total - within) / (groups - 1) / (within / (len(whole) - groups))
        assert_allclose(row[:3], [1 - within / total, f, 1e-4])
    assert_allclose(found[1:, 3], 3e-4)
    assert_allclose(holm(np.array([0.04, 0.01, 0.03, 0.9])), [0.09, 0.04, 0.09, 0.9])


def test_intervals_are_those_of_a_plain_bootstrap(wine, columns):
    x, random, first = wine.dataset.values, np.random.default_rng(1), wine.result.components[0]
    fits = [np.linalg.eigh(np.corrcoef(x[random.integers(178, size=178)].T)) for _ in range(400)]
    shares = np.array([values[:-4:-1] / 13 for values, _ in fits])
    loadings = np.array([vectors[:, -1] * np.sign(vectors[:, -1] @ first) for _, vectors in fits])
    for table, names, centre, drawn in (
        ("share_intervals", ("ratio", "low", "high"), wine.result.ratios[:3], shares),
        ("loading_intervals", ("PC1", "PC1 low", "PC1 high"), first, loadings),
    ):
        value, low, high = columns(table, *names).T
        assert_allclose([value, (low + high) / 2], [centre, centre])
        assert_allclose(high - value, 1.96 * drawn.std(axis=0), rtol=0.2)


def test_verdicts_and_the_remaining_tables(wine, columns):
    usual, strict, nearest = columns(
        "verdicts", "verdict_95", "verdict_99", "nearest_class", kind=str
    ).T
    assert ((usual == "fail") == columns("new_outliers", "robust_outlier")[:, 0]).all()
    assert 0 < (strict == "fail").sum() < (usual == "fail").sum() < 25
    scores, classes = wine.result.scores(3), wine.dataset.classes
    centroids = np.array([scores[classes.values == code].mean(axis=0) for code in range(3)])
    closest = np.linalg.norm(scores[:, None] - centroids, axis=2).argmin(axis=1)
    assert nearest.tolist() == [classes.levels[code] for code in closest]
    limit = 3 * 177 / 175 * stats.f.ppf(0.95, 3, 175) * 179 / 178
    assert_allclose(columns("new_outliers", "t2_limit"), limit)
    assert_allclose(
        columns("cross_validation", "components", "q2").T, [range(1, 13), q_squared(wine.result)]
    )
    r2 = (
        stats.linregress(
            wine.dataset.values.sum(axis=1), columns("rotated_scores", "RC1")[:, 0]
        ).rvalue
        ** 2
    )
    assert columns("associations", "RC1")[-1, 0] == pytest.approx(1 - (1 - r2) * 177 / 176)
