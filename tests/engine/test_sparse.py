"""Sparse data give the numbers of their dense form, without ever taking that form."""

import tracemalloc
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from numpy.testing import assert_allclose, assert_array_equal
from scipy.sparse import csr_array, random_array

from engine import Dataset, Settings, analyse, step
from engine.base.errors import quietly
from engine.base.sparse import Sparse
from engine.fit import solvers
from engine.fit.new_samples import project
from engine.prepare.scaling import learn_scaling


def cells(n=300, p=700, seed=0):
    random = np.random.default_rng(seed)
    means = np.exp(
        random.normal(-3, 1.5, p) + random.normal(size=(n, 3)) @ random.normal(size=(3, p)) / 2
    )
    return random.poisson(means).astype(np.uint16)


def both(x, **more):
    dense = replace(Dataset.from_array(x), **more)
    return dense, replace(dense, values=Sparse.of(csr_array(x)))


positions = st.lists(st.integers(0, 8), min_size=1, max_size=5).map(np.array)
keys = st.integers(-9, 8) | st.slices(9) | positions


@given(keys, st.integers(-9, 8) | st.slices(9), positions)
def test_indexing_is_numpy_s(down, across, others):
    x = cells(9, 9) + np.eye(9, dtype=np.uint16)
    sparse = Sparse.of(csr_array(x))
    for key in (down, (down, across), (across, others), np.ix_(others, others)):
        if not (isinstance(key, tuple) and isinstance(key[0], int) and np.ndim(key[1])):
            assert_array_equal(sparse[key], x[key], strict=True)


@pytest.mark.parametrize(
    "settings",
    [
        Settings(),
        Settings(scale="standard", excluded_samples=(0, 5), excluded_variables=(3,)),
        Settings(prepare="counts"),
        Settings(normalise="total", transform="log2", log_offset=2),
        Settings(steps=(step("log"), step("most-variable:count=20"), step("snv"))),
        Settings(prepare="abundances"),
    ],
)
def test_every_preparation_gives_the_dense_numbers(settings):
    dense, sparse = both(cells())
    right, found = analyse(dense, settings), analyse(sparse, settings)
    assert_array_equal(found.columns, right.columns)
    assert_allclose(found.scores(3), right.scores(3), atol=1e-8)
    assert_allclose(found.reconstruct(2, [7]), right.reconstruct(2, [7]), atol=1e-8)
    assert_allclose(project(found, sparse).scores(3)[found.rows], right.scores(3), atol=1e-8)


@pytest.mark.parametrize("turned", [False, True])
@pytest.mark.parametrize("side_of_a_pass", [1e-3, 1e9], ids=["passes", "cross-products"])
def test_centring_after_the_products_reaches_the_tolerance(monkeypatch, turned, side_of_a_pass):
    monkeypatch.setattr("engine.fit.leading.SIDE_OF_A_PASS", side_of_a_pass)
    x = cells(900, 700).astype(float)
    x[:, 0] += 50
    x = x.T if turned else x
    sparse = replace(Sparse.of(csr_array(x)), functions=(lambda values: np.log(values + 2),))
    model = solvers.by_krylov(sparse, learn_scaling("none", sparse, quietly), 4, quietly)
    _, singular, vectors = np.linalg.svd(
        np.log(x + 2) - np.log(x + 2).mean(axis=0), full_matrices=False
    )
    assert_allclose(model.eigenvalues, singular[:4] ** 2 / (len(x) - 1), rtol=1e-6)
    assert_allclose(np.abs(model.components[:2] @ vectors[:2].T), np.eye(2), atol=1e-3)


def test_counts_are_prepared_in_a_fraction_of_their_dense_size():
    random = np.random.default_rng(0)
    x = random_array(
        (3000, 40_000),
        density=0.004,
        rng=random,
        data_sampler=lambda size: random.geometric(0.1, size),
    )
    names = [f"gene {i}" for i in range(40_000)]
    dataset = Dataset(Sparse.of(x), [f"cell {i}" for i in range(3000)], names, holds="counts")
    tracemalloc.start()
    result = analyse(dataset)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert (result.preset, len(result.columns)) == ("counts", 500) and peak < 3000 * 40_000 * 8 / 5
