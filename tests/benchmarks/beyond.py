"""An 8 GB array under a 1.5 GB cap on allocated memory. Linux only."""

import numpy as np

from .timing import START, process, spelled

COLUMNS = (
    "8 GB of float32",
    "Fit and 10 scores",
    "`IncrementalPCA`",
    "Ratio",
    "Window: open, then every tab",
)
CAP = "import resource, sys, time; resource.setrlimit(resource.RLIMIT_DATA, (1_500_000_000,) * 2)\n"
OURS = """
import engine
start = time.perf_counter()
result = engine.analyse(engine.read(sys.argv[1]), engine.Settings(max_components=10))
result.scores(10)
print(time.perf_counter() - start, result.eigenvalues[0])
"""
THEIRS = """
import numpy as np
from sklearn.decomposition import IncrementalPCA
x, start = np.load(sys.argv[1], mmap_mode="r"), time.perf_counter()
pca, step = IncrementalPCA(10), int(sys.argv[2])
for row in range(0, len(x), step): pca.partial_fit(x[row : row + step])
for row in range(0, len(x), step): pca.transform(x[row : row + step])
print(time.perf_counter() - start, pca.explained_variance_[0])
"""
WINDOW = """
start = time.perf_counter()
app.drop(sys.argv[1])
print(time.perf_counter() - start)
for tab in ("Overview", "Explore", "Variables", "Outliers", "Steps", "Data"):
    app.tab(tab)
    for panel in app.window.tabs.panels:
        assert panel.drawn, panel.message.text()
print(time.perf_counter() - start, flush=True)
__import__("os")._exit(0)
"""


def write(path, n, p):
    random = np.random.default_rng(0)
    directions = (random.standard_normal((12, p)) / np.arange(1, 13)[:, None]).astype(np.float32)
    x, step = np.lib.format.open_memmap(path, "w+", np.float32, (n, p)), 20_000_000 // p
    for start in range(0, n, step):
        noise = random.random((step, p), np.float32)
        x[start : start + step] = (
            random.standard_normal((step, 12), np.float32) @ directions + noise
        )
    x.flush()


def rows(folder):
    for n, p, batch in ((4_000_000, 500, 20_000), (2_000, 1_000_000, 10)):
        write(path := folder / "large.npy", n, p)
        (own, first), (opened, toured) = (
            map(float, process(CAP + code, path)) for code in (OURS, START + WINDOW)
        )
        other, check = map(float, process(CAP + THEIRS, path, batch))
        assert abs(first / check - 1) < 1e-2
        yield (
            f"{n:,} × {p:,}",
            spelled(own),
            spelled(other),
            f"{other / own:.1f}×",
            f"{spelled(opened)}, {spelled(toured - opened)}",
        )
