"""The fit with its scores, through `engine`."""

from functools import partial

import numpy as np
from sklearn.decomposition import PCA

from engine import Dataset, Settings, analyse, read

from . import timing
from .timing import compared, decaying, mnist, reference

COLUMNS = (*timing.COLUMNS, "Our error", "Peer's error")


def exact(x, k):
    z = x - x[0].astype(float)
    z -= z.mean(axis=0)
    if min(z.shape) > 5000:
        return PCA(k, svd_solver="arpack").fit(z).explained_variance_
    return np.linalg.eigvalsh(z.T @ z if len(z) > z.shape[1] else z @ z.T)[: -k - 1 : -1] / (
        len(z) - 1
    )


def case(name, x, k, solvers=("auto",), repeats=5):
    def ours():
        result = analyse(Dataset.from_array(x), Settings(scale="none", max_components=k))
        result.scores(k)
        return result.eigenvalues

    def theirs(solver):
        (pca := PCA(k, svd_solver=solver, random_state=0)).fit_transform(x)
        return pca.explained_variance_

    solver = min(solvers, key=lambda solver: timing.best(partial(theirs, solver), repeats=2)[0])
    right = exact(x, k)
    errors = [f"{np.abs(found / right - 1).max():.0e}" for found in (ours(), theirs(solver))]
    work = f"{name} {len(x):,} × {x.shape[1]:,}, {k} scores"
    return *compared(
        work, ours, f"scikit-learn {solver}", partial(theirs, solver), repeats
    ), *errors


def rows(_):
    every = ("auto", "full", "randomized", "arpack")
    yield case("MNIST", mnist().values, 50)
    yield case("Floats", tall := decaying(1_000_000, 50), 10)
    yield case("Floats + 1e8", tall + 1e8, 10)
    yield case("Faces", faces := read(reference("orl_faces")).values, 50)
    yield case("Faces", faces, 50, every)
    yield case("Floats", decaying(200, 60_000), 50, every)
    yield case("Floats", decaying(10_000, 8_000), 50, ("randomized",), 2)
    yield case("Floats", decaying(150, 12), 2)
    yield case("float32", decaying(30_000, 600).astype(np.float32), 20)
    yield case("Floats", decaying(3_000, 2_500), 20, repeats=3)
