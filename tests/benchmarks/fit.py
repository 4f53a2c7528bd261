"""The fit with its scores, through `engine`."""

import tempfile
from functools import partial
from pathlib import Path

import numpy as np
from sklearn.decomposition import PCA

from engine import Dataset, Settings, analyse, read

from . import timing
from .timing import OTHER_PEERS, cells, decaying, mnist, process, reference, spelled

COLUMNS = (*timing.COLUMNS, "Our error", "Peer's error")
LONGEST_FOR_FAISS = 3000  # it solves the whole eigenproblem
FAISS = """
import faiss
def fit(x, k):
    x = np.ascontiguousarray(x, np.float32)
    (pca := faiss.PCAMatrix(x.shape[1], k)).train(x)
    return pca.apply(x)
"""
INTELEX = """
from sklearnex.decomposition import PCA
def fit(x, k):
    return PCA(k, random_state=0).fit_transform(x)
"""
TIMED = """
import sys, time, numpy as np
x, k, times = np.load(sys.argv[1]), int(sys.argv[2]), []
for _ in range(int(sys.argv[3])):
    start = time.perf_counter()
    scores = fit(x, k)
    times.append(time.perf_counter() - start)
print(min(times), *scores.var(axis=0, ddof=1, dtype=float))
"""


def exact(x, k):
    x = x if isinstance(x, np.ndarray) else x.toarray()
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
    own, other = timing.best(ours, partial(theirs, solver), repeats=repeats)
    peers = {f"scikit-learn {solver}": (other, theirs(solver)), **other_peers(x, k, repeats)}
    right, work = exact(x, k), f"{name} {x.shape[0]:,} × {x.shape[1]:,}, {k} scores"
    error = np.abs(ours() / right - 1).max()
    fastest = min(peers, key=lambda peer: peers[peer][0])
    for peer in dict.fromkeys([next(iter(peers)), fastest]):
        took, found = peers[peer]
        errors = (f"{each:.0e}" for each in (error, np.abs(found / right - 1).max()))
        yield work, spelled(own), peer, spelled(took), f"{took / own:.1f}×", *errors


def other_peers(x, k, repeats):
    """Each one's best time and its eigenvalues."""
    if not OTHER_PEERS or not isinstance(x, np.ndarray):
        return {}
    with tempfile.TemporaryDirectory() as folder:
        np.save(path := Path(folder, "x.npy"), x)
        printed = {
            peer: np.array(process(code + TIMED, path, k, repeats, python=OTHER_PEERS), float)
            for peer, code in (("faiss", FAISS), ("scikit-learn-intelex", INTELEX))
            if peer != "faiss" or min(x.shape) <= LONGEST_FOR_FAISS
        }
    return {peer: (numbers[0], numbers[1:]) for peer, numbers in printed.items()}


def rows(_):
    every = ("auto", "full", "randomized", "arpack")
    yield from case("MNIST", mnist().values, 50)
    yield from case("Floats", tall := decaying(1_000_000, 50), 10)
    yield from case("Floats + 1e8", tall + 1e8, 10)
    yield from case("Faces", read(reference("orl_faces")).values, 50, every)
    yield from case("Floats", decaying(200, 60_000), 50, every)
    yield from case("Floats", decaying(10_000, 8_000), 50, ("randomized",), 2)
    yield from case("Floats", decaying(150, 12), 2)
    yield from case("float32", decaying(30_000, 600).astype(np.float32), 20)
    yield from case("Floats", decaying(3_000, 2_500), 20, repeats=3)
    yield from case(
        "Sparse, 12% filled,", cells(100_000, 2_000, 0.12).astype(float), 50, ("arpack",), 2
    )
