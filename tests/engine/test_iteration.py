"""Which solver a fit gets, and how much work the iterative one does for its digits."""

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy import sparse

from engine import DataError
from engine.base import memory
from engine.base.errors import quietly
from engine.base.sparse import Sparse
from engine.fit import krylov, leading, solvers
from engine.fit.model import Moments, near_origin
from engine.prepare.scaling import learn_scaling

from ..helpers import low_rank
from .made import fit, normal, uncorrelated, with_eigenvalues


class Chosen(Exception):
    pass


@pytest.fixture
def choice(monkeypatch):
    """The first solver that is called on for data of some shape, which are never touched."""

    def stand_in(name):
        def solver(x, scaling, most, progress, *dtype, first=False):
            raise Chosen("single" if dtype else "first" if first else name, most)

        return solver

    for name in ("svd", "covariance", "gram", "krylov"):
        monkeypatch.setattr(solvers, f"by_{name}", stand_in(name))

    def choice(shape, most=None, early=False, dtype=float, free=1e12):
        monkeypatch.setattr(memory, "available", lambda: free)
        x = Sparse.of(sparse.csr_array(shape)) if dtype is Sparse else np.zeros((), dtype)
        with pytest.raises(Chosen) as chosen:
            x = x if dtype is Sparse else np.broadcast_to(x, shape)
            solvers.decompose(x, None, most, quietly, early)
        return chosen.value.args

    return choice


@pytest.mark.parametrize(
    ("shape", "most", "dtype", "solver"),
    [
        ((2000, 100), None, float, "svd"),
        ((100, 2000), None, float, "svd"),
        ((2001, 100), None, float, "covariance"),
        ((100, 2001), None, float, "gram"),
        ((300, 300), None, float, "covariance"),
        ((9000, 4096), None, float, "covariance"),
        ((9000, 4097), None, float, "krylov"),
        ((9000, 2000), 5, float, "covariance"),
        ((9000, 2001), 5, float, "krylov"),
        ((9000, 2500), 100, float, "covariance"),
        ((9000, 2501), 100, float, "krylov"),
        ((9000, 500), 5, Sparse, "covariance"),
        ((9000, 501), 5, Sparse, "krylov"),
        ((9000, 126), 5, "f4", "single"),
        ((300, 300), 5, "f4", "single"),
        ((9000, 125), 5, "f4", "covariance"),
        ((9000, 100), 5, "f4", "covariance"),
        ((9000, 126), None, "f4", "covariance"),
        ((9000, 126), 5, "u1", "covariance"),
        ((126, 9000), 5, "f4", "gram"),
    ],
)
def test_the_solver_for_a_shape(choice, shape, most, dtype, solver):
    assert choice(shape, most, dtype=dtype) == (
        solver,
        most or (100 if solver == "krylov" else None),
    )


@pytest.mark.parametrize(
    ("shape", "most", "first"),
    [
        ((10**6, 1001), None, True),
        ((10**6, 1000), None, False),
        ((10**6, 900), None, False),
        ((5001, 2000), None, True),  # 10¹¹ operations, most of them in the eigenproblem
        ((2000, 5001), 21, True),
        ((5000, 2000), None, False),
        ((4000, 2000), None, False),
        ((5001, 2000), 20, False),
        ((5001, 2000), 5, False),
    ],
)
def test_a_first_picture_is_made_only_of_a_slow_fit_of_many_components(choice, shape, most, first):
    assert (choice(shape, most, early=True)[0] == "first") == first
    assert choice(shape, most)[0] != "first"


@pytest.mark.parametrize(("side", "solver"), [(4096, "gram"), (4097, "first")])
def test_data_beyond_memory_get_a_first_picture_only_where_they_are_iterated_anyway(
    choice, monkeypatch, side, solver
):
    monkeypatch.setattr(solvers, "in_memory", lambda _: False)
    assert choice((side, 10**6), early=True)[0] == solver


def test_short_of_memory_few_components_are_iterated_and_many_are_refused(choice):
    needed = 8 * 900**2 * (solvers.WORKERS + 6)
    assert choice((5000, 900), 112, free=needed)[0] == "covariance"
    assert choice((5000, 900), 112, free=needed - 1)[0] == "krylov"
    with pytest.raises(DataError, match="Decomposing 5,000 × 900 values"):
        choice((5000, 900), 113, free=needed - 1)


def solve(solver, x, scale="none", most=None, **more):
    return solver(x, learn_scaling(scale, x, quietly), most, quietly, **more)


@pytest.mark.parametrize("solver", [solvers.by_svd, solvers.by_covariance, solvers.by_gram])
@pytest.mark.parametrize("scale", ["pixel", "standard"])
@pytest.mark.parametrize("turned", [False, True])
def test_bytes_in_several_blocks_keep_their_means_and_variances(solver, scale, turned):
    shape = (2100, 9) if solver is solvers.by_covariance else (9, 2100)
    x = (90 + 9 * low_rank(*((9, 12) if turned else shape), noise=2)).clip(0, 255).astype("u1")
    model, divisors = solve(solver, x, scale), 255 if scale == "pixel" else x.std(axis=0, ddof=1)
    z = (x - x.mean(axis=0)) / divisors
    assert_allclose([model.mean, model.variances], [x.mean(axis=0), z.var(axis=0, ddof=1)])
    assert_allclose(model.eigenvalues[:8], np.linalg.svd(z, False)[1][:8] ** 2 / (len(x) - 1))


@pytest.mark.parametrize(("free", "count"), [(32 * 50 * 7, 7), (32 * 50 * 7 - 1, 6), (1, 2)])
def test_wide_data_get_the_components_that_fit_in_a_quarter_of_the_memory(monkeypatch, free, count):
    monkeypatch.setattr(memory, "available", lambda: free)
    model = solve(solvers.by_gram, normal(12, 50))
    assert len(model.components) == count and not model.complete


@pytest.mark.parametrize("solver", [solvers.by_svd, solvers.by_covariance, solvers.by_gram])
@pytest.mark.parametrize(
    ("second", "signs"), [(-1, [1, -1]), (-1 - 1e-12, [1, -1]), (-1.001, [-1, 1])]
)
def test_of_two_loadings_equal_but_for_rounding_the_first_is_positive(solver, second, signs):
    for seed in range(4):
        model = solve(solver, np.outer(normal(5, seed=seed), [1, second]))
        assert np.sign(model.components[0]).tolist() == signs


@pytest.mark.parametrize(("size", "count"), [(1.2e-6, 2), (6e-7, 1)])
def test_far_from_the_origin_a_component_must_exceed_the_grain_of_the_numbers(size, count):
    x = 1e9 + uncorrelated(40, 2) * [1, size] @ [[0.6, 0.8], [-0.8, 0.6]]  # doubles step by 1e-7
    assert fit(x).count == fit(x / 1024).count == fit(x, scale="standard").count == count


def test_sizes_in_three_tiers_each_keep_their_digits():
    sizes = np.array([2e8, 1e8, 2e2, 1e2, 2e-4, 1e-4])
    model = solve(solvers.by_covariance, uncorrelated(50, 6) * sizes)
    assert_allclose(model.eigenvalues, sizes**2, rtol=1e-6)


@pytest.mark.parametrize("most", [None, 2])
def test_scores_far_from_the_origin_keep_their_digits(most):
    x = uncorrelated(30, 3) * [3, 2, 1]
    result = fit(x + 2.0**40, max_components=most)
    centred = result.prepared - result.model.mean
    assert_allclose(result.scores(2), centred @ result.components[:2].T, atol=1e-9)
    weights, variances = np.array([2.0, 2]), np.array([3.0, 1])
    assert [near_origin(np.array([0, m]), weights, variances) for m in (1e3, 1001)] == [True, False]


def iterated(values, width=6, count=5):
    """The estimates for a diagonal matrix, whose eigenvalues are known."""
    start = normal(width, len(values))
    return krylov.estimates(lambda vectors: vectors * values, start, count, quietly)


@pytest.mark.parametrize("power", [0.5, 1, 2])
def test_the_estimated_error_is_of_the_size_of_the_true_one(power):
    values = 7 / np.arange(1.0, 401) ** power
    for found in iterated(values):
        true = (1 - found.values[:5] / values[:5]).max()
        assert_allclose(found.basis @ found.basis.T, np.eye(len(found.basis)), atol=1e-12)
        if 1e-12 < true < 1e-2:
            assert true / 3 < found.errors.max() < 100 * true
        if found.done:
            break
    assert true < 1e-6 and len(found.basis) <= 60
    assert_allclose(abs(found.vectors(5)), np.eye(5, 400), atol=2e-3)


def test_components_count_as_converged_up_to_the_first_that_is_not():
    def estimate(*errors):
        return krylov.Estimate(None, None, None, np.array(errors))

    assert [estimate(0, 2e-7, error, 0).converged for error in (2.9e-7, 3.1e-7)] == [4, 2]
    assert estimate(0, 0).done and not estimate(0, 1).done


def test_a_large_basis_is_looked_at_less_often_and_ends_at_half_the_space():
    sizes = [len(found.basis) for found in iterated(np.linspace(2, 1, 730), 40, 150)]
    assert sizes == [80, 120, 160, 200, 280, 360]


def test_the_basis_takes_at_most_a_quarter_of_the_memory(monkeypatch):
    monkeypatch.setattr(memory, "available", lambda: 4 * 8 * 100 * 24)
    assert [len(found.basis) for found in iterated(np.linspace(2, 1, 100))] == [12, 18, 24]


def test_nothing_is_judged_until_the_basis_holds_half_a_block_to_spare():
    values = 1 / np.arange(1.0, 101)
    assert [np.isinf(next(iterated(values, count=n)).errors).all() for n in (9, 10)] == [
        False,
        True,
    ]


@pytest.mark.parametrize("size", [1e-20, 1, 1e20])
def test_a_matrix_of_low_rank_gives_no_more_values_than_it_has(size):
    found = list(iterated(size * np.r_[3, 2, 1, np.zeros(57)]))[-1]
    assert found.done and len(found.errors) == 3
    assert_allclose(found.values[:3], size * np.array([3, 2, 1]))
    assert_allclose(found.basis @ found.basis.T, np.eye(30), atol=1e-12)


def moments_of(x, standardise=False):
    weights = 1 / x.std(axis=0, ddof=1) if standardise else np.ones(x.shape[1])
    return Moments(x.mean(axis=0), weights, x.var(axis=0, ddof=1) * weights**2)


@pytest.mark.parametrize("shape", [(3000, 100), (100, 3000), (40, 40)])
@pytest.mark.parametrize("kind", ["kept", "streamed", "crossed", "sparse", "far"])
def test_every_form_of_the_product_is_that_of_the_standardised_data(monkeypatch, shape, kind):
    x = np.maximum(normal(*shape), 0) + 1e5 * (kind == "far")
    z = (x - x.mean(axis=0)) / x.std(axis=0)
    z = (z if shape[0] >= shape[1] else z.T) / np.linalg.norm(z)
    monkeypatch.setattr(memory, "comfortable", lambda _: kind != "streamed")
    stored = Sparse.of(sparse.csr_array(x)) if kind == "sparse" else x
    lines, vectors = leading.Lines(stored, moments_of(x, True), quietly), normal(3, min(shape))
    if kind == "crossed":
        lines.form_cross()
    for _ in range(2):
        assert_allclose(lines.times(vectors), vectors @ z.T @ z, atol=1e-7)
    assert_allclose(lines.exactly_times(vectors), z @ vectors.T, atol=1e-13)


def test_cross_products_are_worth_fewer_passes_where_a_pass_is_slow(monkeypatch):
    def passes(free, density=None):
        monkeypatch.setattr(memory, "comfortable", lambda size: size < free)
        x = 1.0 * (np.arange(260) < 260 * (density or 0.5)) * (np.arange(2600)[:, None] % 7 + 1)
        stored = Sparse.of(sparse.csr_array(x)) if density else x
        return leading.Lines(stored, moments_of(x), quietly).passes_for_cross

    data, cross = 4 * 2600 * 260, 4 * 260**2 * (leading.WORKERS + 3) / 2
    assert [passes(free) for free in (data + 9, data - 9, cross + 9, cross - 9)] == pytest.approx(
        [2, 2 / 3, 2 / 3, np.inf]
    )
    assert passes(1e9, 0.2) == pytest.approx(2 / 5, rel=0.03)


@pytest.fixture
def work(monkeypatch):
    """A letter a pass: d on the data, c on their cross-products; capitals in double precision."""

    def work(x, count, allowed, first=False):
        passes, widths, times = [], set(), leading.Lines.times

        def noted(lines, vectors):
            letter = "d" if lines.cross is None else "c"
            passes.append(letter if lines.dtype is np.float32 else letter.upper())
            widths.add(len(vectors))
            return times(lines, vectors)

        with monkeypatch.context() as patch:
            patch.setattr(leading.Lines, "times", noted)
            patch.setattr(leading.Lines, "passes_for_cross", allowed)
            found = leading.leading(x, moments_of(x), count, quietly, first)
        return found, "".join(passes), widths

    return work


RANKS = np.arange(1.0, 501)
DIRECTIONS = np.linalg.qr(normal(500, 500))[0]
SCORES = uncorrelated(520, 500)
FALLING, FLAT = 1 / RANKS, np.where(RANKS < 40, 1 - RANKS / 200, 0.2 / RANKS**0.5)
STEEP = 0.9**RANKS + 1e-4


def data(eigenvalues):
    return SCORES * np.sqrt(eigenvalues) @ DIRECTIONS


@pytest.mark.parametrize(
    ("eigenvalues", "count", "allowed", "start", "width"),
    [
        (FALLING, 12, 4, "cccc", 24),
        (FALLING, 12, 4.5, "ddddc", 24),
        (FALLING, 12, 5, "dddddc", 24),
        (STEEP, 48, 8, "cccc", 24),
        (STEEP, 48, 8.5, "dddd", 24),
        (STEEP, 30, 29, "ddd", 24),
        (STEEP, 30, 30, "ddd", 24),
        (FLAT, 11, 20, "ddc", 24),
        (FLAT, 10, 20, "dddd", 24),
        (FLAT, 11, 24, "dddd", 24),
    ],
    ids=range(10),
)
def test_cross_products_are_formed_once_passes_over_the_data_cost_more(
    work, eigenvalues, count, allowed, start, width
):
    found, passes, widths = work(data(eigenvalues), count, allowed)
    assert passes.startswith(start) and widths == {width}
    assert passes.islower()
    assert_allclose(found.eigenvalues, eigenvalues[:count], rtol=1e-6)


@pytest.mark.parametrize(("allowed", "width"), [(29, 24), (30, 36)])
def test_data_that_are_read_anew_in_each_pass_get_few_wide_ones(work, monkeypatch, allowed, width):
    monkeypatch.setattr(memory, "comfortable", lambda _: False)
    found, _, widths = work(data(STEEP), 30, allowed)
    assert_allclose(found.eigenvalues, STEEP[:30], rtol=1e-6)
    assert widths == {width}


@pytest.mark.parametrize(("top", "single"), [(1e2, True), (1e10, False)])
def test_double_precision_takes_over_where_single_is_too_coarse(work, top, single):
    eigenvalues = np.r_[top, FALLING[1:]]
    found, passes, _ = work(data(eigenvalues), 6, np.inf)
    assert passes.islower() == single and len(passes) < (8 if single else 20)
    assert_allclose(found.eigenvalues, eigenvalues[:6], rtol=1e-6)
    assert_allclose(abs(found.scores[:, 0]), abs(SCORES[:, 0]) * top**0.5, atol=1e-3 * top**0.5)


@pytest.mark.parametrize(("top", "given_up"), [(1e3, False), (1e5, True)])
def test_single_cross_products_are_not_formed_of_data_that_they_would_spoil(work, top, given_up):
    passes = work(data(np.r_[top, FLAT[1:]]), 11, 20)[1]
    assert passes.startswith("ddDD") == given_up


def test_a_first_picture_stops_as_soon_as_two_components_stand(work):
    eigenvalues = np.r_[900, 500, FALLING[2:]]
    (found, few, _), (_, many, _) = (work(data(eigenvalues), 40, 20, first) for first in (1, 0))
    assert_allclose(found.eigenvalues, [900, 500], rtol=1e-6)
    assert len(few) <= 3 < len(many)
    assert len(work(data(0.3**RANKS), 40, 20, True)[0].eigenvalues) <= 10


@pytest.mark.parametrize(("copies", "found"), [(23, True), (24, False)])
def test_an_eigenvalue_is_trusted_until_it_repeats_as_often_as_a_block_is_wide(work, copies, found):
    eigenvalues = np.r_[20, np.full(copies, 9.0), 0.5 ** RANKS[copies + 1 :]]
    assert bool(work(data(eigenvalues), copies + 1, 0)[0]) == found


def test_the_iteration_says_when_it_has_all_the_components_that_there_are():
    x = with_eigenvalues(200, [9, 4, 1], 200)
    x[:, 7] = 5
    models = [solve(solvers.by_krylov, x, most=most) for most in (2, 4)]
    assert [model.complete for model in models] == [False, True]
    assert not models[1].components[:, 7].any()
    assert not solve(solvers.by_krylov, x, most=4, first=True).complete


DECAYING = 1 / np.arange(1, 601) ** 2


def with_spectrum(values):
    vectors = np.linalg.qr(normal(len(values), len(values)))[0]
    return vectors * values @ vectors.T, vectors


@pytest.mark.parametrize("unit", [1, 1e-170])
def test_a_few_eigenvectors_of_a_matrix_are_as_good_as_a_full_solvers(unit):
    matrix, vectors = with_spectrum(DECAYING * unit)
    values, found = krylov.leading_of(matrix, 20, quietly)
    assert len(values) == 21
    assert_allclose(values[:20], DECAYING[:20] * unit, rtol=1e-12)
    assert_allclose(np.abs(found), np.abs(vectors[:, :20]), atol=1e-8)


@pytest.mark.parametrize(
    "values",
    [
        np.linspace(2, 1, 600),
        np.r_[1e4, DECAYING[1:]],
        np.r_[[2] * 15, DECAYING[15:]],
        np.r_[DECAYING[:9], [0] * 591],
    ],
    ids=["flat", "steep", "repeated", "too few"],
)
def test_awkward_spectra_are_left_to_the_full_solver(values):
    assert krylov.leading_of(with_spectrum(values)[0], 20, quietly) is None


@pytest.mark.parametrize("shape", [(1500, 520), (520, 1500)])
def test_asking_for_few_components_changes_none_of_them(shape):
    x = low_rank(*shape, rank=30, noise=0.5)
    few, every = fit(x, max_components=10), fit(x)
    assert not few.model.complete
    assert_allclose(few.eigenvalues, every.eigenvalues[:10], rtol=1e-12)
    assert_allclose(few.scores(), every.scores(10), atol=1e-7 * every.deviations[0])
