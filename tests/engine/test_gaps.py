"""Which gaps are filled, with what, and what the user is told."""

from dataclasses import replace

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import stats

from engine import DataError
from engine.base import blocks
from engine.data.dataset import Censored
from engine.fit.new_samples import project
from engine.prepare.censoring import Limits, mean_within, with_zeros_censored
from engine.prepare.imputation import Filler, learn_filler
from engine.prepare.stage import Samples

from ..helpers import low_rank, said
from .made import fit, normal, table


def with_gaps(*rows):
    """A dot is a gap, a 0 a zero and a < a cell below a limit of 1."""
    cells = np.array([[*row] for row in rows])
    x = np.where(cells == "x", 5 + normal(*cells.shape), np.where(cells == "0", 0, np.nan))
    down, across = np.nonzero(cells == "<")
    below = Censored(down, across, np.ones(len(down)), np.zeros(len(down), bool))
    return replace(table(x), censored=below if len(down) else None)


@pytest.mark.parametrize(
    ("rows", "missing", "shape", "filled", "told"),
    [
        ("xxx. xxx. xxxx xxxx", "mean", (4, 4), 2, "2 missing cells were filled in with each"),
        (
            "xxx. xxx. xxx. xxxx",
            "mean",
            (4, 3),
            0,
            "1 variable left out as more than half missing: v3",
        ),
        (
            "xxx. xxx. xxxx xxxx ....",
            "mean",
            (4, 4),
            2,
            "1 sample left out as more than half missing: s4",
        ),
        ("xxx. xxx. xxx. xxxx xxxx .... ....", "mean", (5, 3), 0, "half missing: v3"),
        ("xx.. xxxx xxxx", "mean", (3, 4), 2, "2 missing cells"),
        ("x... xxxx xxxx", "mean", (2, 4), 0, "half missing: s0"),
        ("xxx. xxxx xxxx", "drop", (2, 4), 0, "1 sample left out as incomplete: s0"),
        ("x... xxxx xxxx ....", "all", (3, 4), 3, "1 sample left out as empty: s3"),
        ("xx. xx. xx. xxx xxx", "all", (5, 3), 3, "3 missing cells"),
        ("xx. xx. xxx", "all", (3, 2), 0, "measured in fewer than two samples: v2"),
        ("xx0 xx0 xxx x0x", "low", (4, 3), 3, "3 missing or zero cells were taken"),
        ("xx0 xx0 xxx x0.", "low", (4, 2), 1, "measured in fewer than two samples: v2"),
        ("x<< xx< xx< xxx x.x", "mean", (5, 3), 5, "mean. 4 cells beyond a detection limit"),
        ("xx< xx< xxx", "mean", (3, 2), 0, "measured in fewer than two samples: v2"),
    ],
)
def test_what_is_filled_in_and_what_is_left_out(rows, missing, shape, filled, told):
    result = fit(with_gaps(*rows.split()), missing=missing)
    assert (result.prepared.shape, result.filled) == (shape, filled) and told in said(result)
    assert result.missing == sum(map(rows.count, ".0<"))


def test_leaving_out_is_a_warning_except_for_peaks_that_were_never_seen():
    dataset = with_gaps(*["xx" + "." * 25] * 3)
    for missing, kind, ending in (
        ("all", "warning", "v21 and 5 more."),
        ("low", "done", "v5 and 21 more."),
    ):
        (note,) = (note for note in fit(dataset, missing=missing).notes if "left out" in note.text)
        assert note.kind == kind and note.text.endswith(ending)


def test_an_infinite_value_is_named(monkeypatch):
    monkeypatch.setattr(blocks, "BLOCK_CELLS", 9)
    x = normal(9, 4)
    x[7, 2] = -np.inf
    with pytest.raises(DataError, match="Sample s7 has an infinite value in v2"):
        fit(x, excluded_samples=(0,), excluded_variables=(0,))


def test_a_filler_predicts_as_probabilistic_pca_does():
    vectors, signal, noise = np.linalg.qr(normal(5, 2))[0], np.array([9.0, 4]), 0.5
    covariance = vectors * signal @ vectors.T + noise * np.eye(5)
    filler = Filler(np.arange(5.0), np.full(5, 3.0), vectors, signal / (signal + noise))
    z = normal(2, 5)
    wanted = covariance[:2, 2:] @ np.linalg.solve(covariance[2:, 2:], z[0, 2:])
    whole = (covariance - noise * np.eye(5)) @ np.linalg.solve(covariance, z[1])
    z[0, :2] = np.nan
    found = (filler.estimates(3 * z + np.arange(5)) - np.arange(5)) / 3
    assert_allclose([*found[0, :2], *found[1]], [*wanted, *whole])


@pytest.mark.parametrize("shape", [(40, 8), (12, 30)])
@pytest.mark.parametrize("standardise", [False, True])
def test_the_filled_cells_are_the_fixed_point_of_regularised_iterative_pca(shape, standardise):
    (n, p), x = shape, low_rank(*shape, rank=2, noise=0.7) + 10
    gaps = np.random.default_rng(0).random(shape) < 0.1
    x[gaps] = np.nan
    filler = learn_filler(x, True, standardise, lambda *_: None)
    scale = np.nanstd(x, axis=0) if standardise else 1
    z, k = np.where(gaps, np.nanmean(x, axis=0), x) / scale, filler.rank
    for _ in range(100):
        left, singular, right = np.linalg.svd(z - z.mean(axis=0), full_matrices=False)
        noise = np.square(singular[k:]).sum() * max(n, p) / ((n - 1 - k) * (p - k))
        shrunken = singular[:k] - noise / singular[:k]
        z[gaps] = (left[:, :k] * shrunken @ right[:k] + z.mean(axis=0))[gaps]
    assert k == 2
    assert_allclose(filler.estimates(x)[gaps], (z * scale)[gaps], atol=5e-3)
    assert_allclose(filler.shrinkage, 1 - noise / singular[:k] ** 2, atol=1e-4)


@pytest.mark.parametrize(
    ("x", "how"),
    [
        (low_rank(30, 3, rank=1), "by regularised iterative PCA (1 component, cross-validated)"),
        (low_rank(3, 30, rank=1), "by regularised iterative PCA (1 component, cross-validated)"),
        (low_rank(30, 2, rank=1), "with each variable's mean"),
        (normal(60, 8), "with each variable's mean"),
    ],
)
def test_a_gap_gets_the_mean_where_the_other_variables_tell_nothing(x, how):
    x = x.copy()
    x[0, 0] = np.nan
    assert f"1 missing cell was filled in {how}." in said(fit(x))


@pytest.mark.parametrize(
    ("steps", "column", "filled"),
    [
        (["log"], [1, 4, 16], 4),
        (["sqrt"], [0.01, 0.04, 0.09], 0.04),
        (["log:offset=3"], [-2, 1, 13], 1),
        (["vst"], [0, 3, 15], 3),
        (["snv"], [1, 4, 16], 7),
        (["range:start=2", "log"], [-2, 1, 13], 4),
    ],
)
def test_a_gap_is_estimated_on_the_scale_of_the_transform(steps, column, filled):
    x = np.c_[[np.nan, *column], 9 + normal(4, 2)]
    result = fit(x, *steps, missing="mean")
    assert result.preparation.complete(x, Samples(result.dataset, result.rows))[
        0, 0
    ] == pytest.approx(filled)


def test_the_interval_of_a_censored_cell():
    limits, above = [0.5, np.nan, np.nan, 9, 0.5, -1, 0.5], [0, 0, 1, 1, 0, 0, 0]
    cells = Censored(
        np.arange(7), np.array([0, 0, 0, 0, 1, 0, 2]), np.array(limits), np.array(above, bool)
    )
    known = Limits(np.arange(2), lowest=np.array([0.7, -3]), highest=np.array([8, 4]))
    _, low, high = known.bounds(Samples(replace(table(normal(7, 3)), censored=cells), np.arange(7)))
    assert low.tolist() == [0, 0, 8, 9, -np.inf, -np.inf]
    assert high.tolist() == [0.5, 0.7, np.inf, np.inf, 0.5, -1]


@pytest.mark.parametrize(("low", "high"), [(0, 1), (20, np.inf), (-np.inf, -18), (2.5, 2.501)])
def test_the_mean_beyond_a_limit_keeps_its_digits_in_either_tail(low, high):
    wanted = stats.truncnorm.mean((low - 1) / 2, (high - 1) / 2, 1, 2)
    assert mean_within(1.0, 2.0, low, high) == pytest.approx(wanted, rel=1e-8)
    assert low < mean_within(900.0, 2.0, low, high) and mean_within(-900.0, 2.0, low, high) < high


def test_zeros_join_the_censored_cells():
    dataset, count = with_zeros_censored(
        with_gaps("x<0", "00x", "x0x"), np.array([0, 2]), np.array([1, 2])
    )
    cells = dataset.censored
    assert (count, cells.rows.tolist(), cells.columns.tolist()) == (2, [0, 0, 2], [1, 2, 1])
    assert_array_equal([cells.limits, cells.above], [[1, np.nan, np.nan], [0, 0, 0]])


def test_with_nothing_to_go_by_a_censored_cell_gets_about_the_mean_of_the_tail():
    x = 10 + 0.1 * stats.norm.ppf(np.linspace(0.005, 0.995, 100))[:, None]
    rows = np.arange(10)
    cells = Censored(rows, 0 * rows, np.full(10, x[10, 0]), np.zeros(10, bool))
    dataset = replace(table(np.where(x < x[10], np.nan, x)), censored=cells)
    assert_allclose(fit(dataset).completed(rows), x[:10].mean(), atol=0.012)


def diluted(n=12, p=30):
    """Every sample has the same peaks, at its own dilution."""
    return np.outer(np.resize([1, 2, 4], n), np.geomspace(0.01, 10, p))


def test_a_stray_gap_is_filled_at_its_samples_dilution_but_below_all_that_was_measured():
    x = diluted()
    x[[3, 6, 9], 20] *= 5
    x[0, 20], x[1, 21], x[2, 22] = 0, np.nan, 0
    filled = fit(x, missing="low").completed(slice(None))
    assert_allclose(filled[[0, 1, 2], [20, 21, 22]], diluted()[0, 20:23] * [1, 0.9, 0.9])
    assert "percentile" not in said(fit(x, missing="low"))


@pytest.mark.parametrize(("gaps", "absent"), [(1, False), (2, True), (6, True)])
def test_a_peak_that_is_absent_far_more_often_than_its_like_is_filled_at_the_floor(gaps, absent):
    x = diluted()
    x[1 : 1 + gaps, 15] = 0
    result, floor = fit(x, missing="low"), np.percentile(x[x > 0], 1)
    assert result.completed([1])[0, 15] == pytest.approx(floor if absent else 0.9 * x[0, 15])
    assert ("In 1 variable with far more gaps" in said(result)) == absent
    assert (f"({floor:.4g})" in said(result)) == absent


def test_gaps_that_are_usual_among_small_peaks_are_no_absence():
    x = diluted(p=60)[:, np.random.default_rng(0).permutation(60)]
    x[1:5, x[0] < 0.1] = 0
    assert "percentile" not in said(fit(x, missing="low"))


def test_a_stated_limit_bounds_a_low_filling():
    x, rows = diluted(), np.arange(3)
    x[rows, 27 + rows] = np.nan
    cells = Censored(rows, 27 + rows, np.array([0.5, np.nan, 99]), np.array([False, False, True]))
    filled = fit(replace(table(x), censored=cells), missing="low").completed(rows)
    assert_allclose(filled[rows, 27 + rows], [0.25, 0.9 * x[0, 28], 99])


def test_new_samples_are_filled_from_the_model_or_left_out():
    x = 5 + normal(9, 4)
    new = project(fit(x, missing="mean"), with_gaps("xx..", "x...", "x<<<"))
    assert (new.rows.tolist(), new.missing, new.filled, new.censored) == ([0, 2], 8, 5, 3)
    assert "more than half missing: s1. 5 cells estimated" in said(new)
    assert (new.completed([1])[0, 1:] < 1).all()
    plain = project(fit(x, missing="mean"), with_gaps("xx.."))
    assert_allclose(plain.completed([0])[0, 2:], x.mean(axis=0)[2:])
    with pytest.raises(DataError, match="Every new sample lacks"):
        project(fit(x), with_gaps("x..."))
    with pytest.raises(DataError, match="s1 cannot be normalised"):
        project(fit(x, "normalise"), with_gaps("xxxx", "0000"))
