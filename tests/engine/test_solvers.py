import threading

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose
from sklearn.decomposition import PCA

from engine import DataError, Dataset, Settings, analyse, read
from engine.base import memory
from engine.base.blocks import unless_cancelled
from engine.base.errors import Cancelled, quietly
from engine.fit import solvers
from engine.prepare.scaling import learn_scaling
from engine.project.editing import finished, fitted
from engine.project.project import Project
from engine.project.view import View

from ..helpers import IRIS, low_rank, said

EXACT = [solvers.by_svd, solvers.by_covariance, solvers.by_gram]


def solve(solver, x, scale="none", most=None):
    return solver(x, learn_scaling(scale, x, quietly), most, quietly)


def oracle(x, scale="none"):
    z = x.astype(float) - x[0]
    return PCA(svd_solver="full").fit(z / z.std(axis=0, ddof=1) if scale == "standard" else z)


def test_standardised_iris():
    result = analyse(read(IRIS))
    assert result.scale == "standard"
    assert np.round(100 * result.ratios, 1).tolist() == [73.0, 22.9, 3.7, 0.5]
    assert result.components_for(0.95) == 2
    assert_allclose(result.scores(2)[0], [-2.257141175648119, 0.47842383212489986])


@pytest.mark.parametrize("solver", EXACT)
@pytest.mark.parametrize("scale", ["none", "standard"])
@pytest.mark.parametrize("shape", [(300, 40), (40, 300)])
@pytest.mark.parametrize("kind", ["plain", "offset", "tiny", "float32", "bytes", "int16"])
def test_every_exact_solver_agrees_with_a_full_svd(solver, scale, shape, kind):
    x = low_rank(*shape, noise=1)
    x = {
        "plain": x,
        "offset": x + 1e9,
        "tiny": x * 1e-13,
        "float32": (x + 1000).astype(np.float32),
        "bytes": (128 + 12 * x).clip(0, 255).astype(np.uint8),
        "int16": (1000 * x).astype(">i2"),
    }[kind]
    model, right = solve(solver, x, scale), oracle(x, scale)
    count = min(shape[0] - 1, shape[1])
    assert model.complete and len(model.eigenvalues) == count
    assert_allclose(model.eigenvalues, right.explained_variance_[:count], rtol=1e-9)
    assert_allclose(model.components[:3], right.components_[:3], atol=1e-8)
    assert_allclose(model.total_variance, right.explained_variance_.sum(), rtol=1e-11)
    if model.scores is not None:
        projected = model.standardise(x) @ model.components.T
        assert_allclose(model.scores, projected, atol=1e-6 * projected.std())


def test_bytes_stay_exact_over_many_blocks():
    x = np.random.default_rng(0).choice(
        np.array([0, 255], np.uint8), (70_000, 30), p=(0.999, 0.001)
    )
    assert_allclose(
        solve(solvers.by_covariance, x).eigenvalues, oracle(x).explained_variance_, rtol=1e-12
    )


@pytest.mark.parametrize("solver", EXACT)
@pytest.mark.parametrize("scale", ["none", "standard", "range"])
@pytest.mark.parametrize("offset", [0, 1e9])
def test_constant_repeated_and_dependent_columns(solver, scale, offset):
    a = low_rank(60, 4, noise=1) + offset
    x = np.column_stack([a, a[:, 0], a[:, 1] + a[:, 2], np.full(60, 17.31), np.zeros(60)])
    model = solve(solver, x, scale)
    assert model.components.shape == (4, 8)
    assert not model.components[:, 6:].any()
    assert_allclose(model.eigenvalues.sum(), model.total_variance)


@pytest.mark.parametrize("solver", EXACT[:2])
def test_a_small_variable_beside_a_huge_one_keeps_its_component(solver):
    x = np.random.default_rng(0).normal(size=(500, 40)) * np.r_[1e6, 1e6, np.full(38, 1e-3)]
    assert_allclose(solve(solver, x).eigenvalues, oracle(x).explained_variance_, rtol=1e-5)


@pytest.mark.parametrize("shape", [(1500, 900), (900, 1500)])
@pytest.mark.parametrize("case", ["decaying", "steep", "offset", "rank 4"])
def test_krylov_reaches_its_tolerance(shape, case):
    random = np.random.default_rng(1)
    x = (
        random.normal(size=(shape[0], 200)) / np.arange(1, 201) ** (3 if case == "steep" else 1)
    ) @ random.normal(size=(200, shape[1]))
    x = {"offset": x + 1e9, "rank 4": low_rank(*shape, rank=4, noise=0)}.get(case, x)
    model, right = solve(solvers.by_krylov, x, most=10), oracle(x)
    count = 4 if case == "rank 4" else 10
    assert len(model.eigenvalues) == count
    assert_allclose(model.eigenvalues, right.explained_variance_[:count], rtol=1e-6)
    assert_allclose(model.components[:3], right.components_[:3], atol=1e-4)
    assert_allclose(model.total_variance, right.explained_variance_.sum())


def test_krylov_declines_a_flat_spectrum_that_it_cannot_resolve():
    assert (
        solve(solvers.by_krylov, np.random.default_rng(0).normal(size=(400, 300)), most=20) is None
    )


@pytest.mark.parametrize(
    ("shape", "most", "solver"),
    [
        ((50, 5), None, "svd"),
        ((9000, 80), None, "covariance"),
        ((80, 9000), None, "gram"),
        ((2300, 2100), 5, "krylov"),
    ],
)
def test_the_solver_follows_the_shape_and_leaves_the_input_alone(shape, most, solver):
    x = low_rank(*shape, rank=5) + 50
    x.flags.writeable = False
    result = analyse(Dataset.from_array(x), Settings(max_components=most))
    assert result.model.solver == solver
    assert_allclose(result.scores(3).var(axis=0, ddof=1), result.eigenvalues[:3], rtol=1e-6)
    assert ("Only the first 5" in said(result)) == bool(most)


def test_shares_are_of_the_total_when_only_some_are_computed():
    dataset = Dataset.from_array(low_rank(100, 20, noise=2))
    assert_allclose(
        analyse(dataset, Settings(max_components=2)).ratios, analyse(dataset).ratios[:2]
    )


def test_auto_scaling_follows_the_kind_of_data():
    images = np.random.default_rng(0).integers(0, 256, (9, 4, 5))
    assert analyse(Dataset.from_array(images.reshape(9, -1))).scale == "none"
    assert analyse(Dataset.from_array(images / 7)).scale == "none"
    for stored, full in (
        (images.astype(np.uint8), 255),
        (images, 255),
        (images.astype(np.uint16), 65535),
    ):
        result = analyse(Dataset.from_array(stored))
        assert result.scale == "pixel"
        assert_allclose(result.total_variance, (images / full).var(axis=0, ddof=1).sum())


def test_one_dominant_variable_is_pointed_out():
    result = analyse(Dataset.from_array(low_rank(30, 4) * [1, 1, 1000, 1]))
    assert [
        note.remedies[0].refit["scale"] for note in result.notes if "variable 3 alone" in note.text
    ] == ["standard"]


@pytest.mark.parametrize(
    ("x", "cause"),
    [
        (np.ones((1, 4)), "1 sample"),
        (np.ones((5, 4)), "same values"),
        ([[1, np.inf], [2, 3], [4, 5]], "infinite"),
        ([[1e200, 1], [2, 3]], "too large"),
    ],
)
def test_what_cannot_be_analysed_is_named(x, cause):
    with pytest.raises(DataError, match=cause):
        analyse(Dataset.from_array(x))


def test_progress_cancels_between_blocks():
    def impatient(_, share):
        if share > 0.3:
            raise Cancelled

    with pytest.raises(Cancelled):
        analyse(Dataset.from_array(low_rank(40_000, 50)), progress=impatient)


def test_what_cannot_fit_in_memory_is_refused(monkeypatch):
    monkeypatch.setattr(memory, "available", lambda: 2e7)
    with pytest.raises(DataError, match="needs about"):
        analyse(Dataset.from_array(low_rank(900, 700)))


@given(st.integers(2, 30), st.integers(1, 30), st.integers(0, 999), st.sampled_from(EXACT))
def test_components_are_orthonormal_sorted_and_signed(n, p, seed, solver):
    model = solve(solver, np.random.default_rng(seed).normal(size=(n, p)))
    vectors = model.components
    assert_allclose(vectors @ vectors.T, np.eye(min(n - 1, p)), atol=1e-7)
    assert (np.diff(model.eigenvalues) <= 0).all()
    assert (vectors.max(axis=1) >= -vectors.min(axis=1) - 1e-9).all()


def test_an_early_result_has_the_components_that_the_whole_one_begins_with(monkeypatch):
    monkeypatch.setattr(solvers, "SLOW", 0)
    x = low_rank(1300, 1100, rank=4, noise=1)
    first = fitted(Project(Dataset.from_array(x), view=View(flipped=(1,))), quietly, early=True)
    assert 2 <= first.result.count <= 10 and "being computed" in said(first.result)
    whole = finished(first, quietly)
    assert whole.result.count == 1100 and "computed" not in said(whole.result)
    assert_allclose(first.result.ratios[:2], whole.result.ratios[:2], rtol=1e-6)
    assert_allclose(
        first.result.scores(2), whole.result.scores(2), atol=0.01 * whole.result.scores(2).std()
    )


@pytest.mark.parametrize("noise", [1, 0.003])
@pytest.mark.parametrize("turned", [False, True])
def test_eigenvalues_inside_the_noise_reach_the_tolerance_too(noise, turned):
    x = low_rank(1500, 1100, rank=5, noise=noise)
    x = x.T if turned else x
    right = np.linalg.svd(x - x.mean(axis=0), compute_uv=False)[:12] ** 2 / (len(x) - 1)
    assert_allclose(solve(solvers.by_krylov, x, most=12).eigenvalues, right, rtol=1e-6)


def test_an_eigenvalue_that_repeats_more_often_than_a_block_is_wide_is_not_missed():
    x = np.kron(np.eye(40), np.ones((20, 20))) + 1e-5 * np.random.default_rng(0).normal(
        size=(800, 800)
    )
    model = solve(solvers.by_krylov, x, most=30)
    assert model is None or np.ptp(model.eigenvalues) < 1e-4 * model.eigenvalues[0]


def test_a_cancel_does_not_wait_for_the_eigenproblem():
    release = threading.Event()

    def cancel(*_):
        raise Cancelled

    with pytest.raises(Cancelled):
        unless_cancelled(lambda: release.wait(60) or 1 / 0, cancel, "Waiting")
    release.set()


@pytest.mark.parametrize(
    ("rank", "offset", "solver"), [(3, 0, "single"), (3, 50, "single"), (1, 0, "covariance")]
)
def test_single_precision_is_used_only_where_it_keeps_the_tolerance(rank, offset, solver):
    x = (low_rank(5000, 100, rank, noise=0.02) + offset).astype(np.float32)
    result = analyse(Dataset.from_array(x), Settings(max_components=3))
    assert result.model.solver == solver
    assert_allclose(result.eigenvalues, oracle(x.astype(float)).explained_variance_[:3], rtol=1e-6)


def test_a_fit_outlasts_an_svd_that_does_not_converge(monkeypatch):
    def failing(*_, **__):
        raise np.linalg.LinAlgError("SVD did not converge")

    x = low_rank(40, 6)
    monkeypatch.setattr(np.linalg, "svd", failing)
    result = analyse(Dataset.from_array(x), Settings(scale="none"))
    assert_allclose(result.eigenvalues, np.linalg.eigvalsh(np.cov(x.T))[::-1])
    assert_allclose(result.reconstruct(6), x)
