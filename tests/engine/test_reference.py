"""Against R, on real data."""

import json
import subprocess
import sys

import numpy as np
import pytest
from numpy.testing import assert_allclose

from engine import Settings, analyse, read
from engine.measures import variables
from engine.measures.accuracy import accuracy
from engine.measures.outliers import outliers

from ..helpers import ROOT, command, read_csv

MNIST = "mnist/train-images-idx3-ubyte.gz"


@pytest.fixture
def expected(shared):
    return lambda name: json.loads((shared / "reference/expected" / f"{name}.json").read_text())


def fitted(data, reference, scale):
    dataset = read(data.parent / reference["file"])
    out = tuple(
        i for i, name in enumerate(dataset.variable_names) if name not in reference["variables"]
    )
    return analyse(dataset, Settings(scale=scale, excluded_variables=out))


@pytest.mark.parametrize("name", ["iris", "wine", "usarrests", "decathlon", "gasoline"])
@pytest.mark.parametrize(("key", "scale"), [("center", "none"), ("standardize", "standard")])
def test_tables(data, expected, name, key, scale):
    result, right = fitted(data, expected(name), scale), expected(name)[key]
    assert_allclose(result.eigenvalues, right["eigenvalues"][: right["rank"]], rtol=1e-9)
    assert_allclose(result.components[:5], right["eigenvectors"], atol=1e-9)
    assert_allclose(result.scores(5)[:10], right["scores"], atol=1e-9)


@pytest.mark.parametrize(("path", "name"), [(MNIST, "mnist"), ("orl_faces", "orl_faces")])
def test_images(data, expected, path, name):
    right, result = expected(name).get("train", expected(name)), analyse(read(data / path))
    assert_allclose(result.eigenvalues[:20], right["eigenvalues"], rtol=1e-9)
    assert_allclose(result.ratios[:20], right["explained_variance_ratio"], rtol=1e-9)
    assert {
        share: result.components_for(float(share)) for share in right["components_for"]
    } == right["components_for"]
    error = np.mean(((result.reconstruct(23) - result.dataset.values) / 255) ** 2)
    assert_allclose(error, right["reconstruction_mse"]["23"], rtol=1e-9)


def test_mnist_accuracy(data, expected):
    dataset = read(data / MNIST)
    found = accuracy(analyse(dataset), dataset.test)
    for method, right in expected("mnist_classification")["train"].items():
        assert_allclose(found.curve(method), [right[str(k)] for k in found.counts], atol=1e-3)


def test_variables_as_in_factominer(data, expected):
    right = expected("decathlon_factominer")
    result = fitted(data, right, "standard")
    assert_allclose(variables.correlations(result, slice(5)), right["correlations"], atol=1e-9)
    assert_allclose(variables.cos2(result, slice(5)), right["cos2"], atol=1e-9)
    assert_allclose(
        variables.contributions(result, slice(5)), right["contributions_percent"], atol=1e-9
    )
    extras = variables.supplementary(result, list(range(5)))
    assert_allclose(
        [extras["Rank"], extras["Points"]], right["supplementary"]["correlations"], atol=1e-9
    )


@pytest.mark.parametrize(("key", "scale"), [("center", "none"), ("standardize", "standard")])
def test_octane_outliers(data, expected, key, scale):
    right = expected("octane_outliers")[key]
    classical, robust = outliers(analyse(read(data / "octane.csv"), Settings(scale=scale)), 2)
    assert_allclose([classical.t2, classical.q], [right["t2"], right["q"]], rtol=1e-8)
    assert_allclose(
        [*classical.limits],
        [right["t2_limit"], right["q_limit"]],
        rtol=1e-9,
    )
    assert (np.flatnonzero(robust.flagged) + 1).tolist() == [25, 26, 36, 37, 38, 39]


@pytest.mark.parametrize(("name", "most"), [("missing", 0.32), ("missing20", 0.35)])
def test_metabolite_imputation(data, tmp_path, name, most):
    source = data / f"metabolite_{name}.csv"
    assert read(source).values.shape == (52, 154)
    flags = "--samples-in", "rows", "--scale", "none", "--completed"  # as R's figures were made
    assert not command("run", source, "--out", tmp_path, *flags).returncode
    completed = np.array(
        [list(row.values())[1:] for row in read_csv(tmp_path / "completed.csv")], float
    )
    gaps, true = np.isnan(read(source).values.T), read(data / "metabolite_complete.csv").values.T
    assert np.sqrt(np.mean((completed - true)[gaps] ** 2)) / true[gaps].std(ddof=1) <= most


def test_untidy_lab_files(shared):
    call = [sys.executable, shared / "cases/check.py", sys.executable, ROOT / "main.py"]
    done = subprocess.run(call, capture_output=True, text=True)
    assert not done.returncode, done.stdout
