import os
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import polars as pl

from engine import read

from ..helpers import ROOT

COLUMNS = ("Work", "Screeline", "Peer", "Peer's time", "Ratio")
# What a fresh process prints last. VmHWM is its own peak, which rusage mixes with its parent's.
PEAK = "print([line.split()[1] for line in open('/proc/self/status') if 'VmHWM' in line][0])"
EXIT = "\nimport os, sys; sys.stdout.flush(); os._exit(0)"
# The window, started as `main.py` does it.
START = """
import sys, time, main
main.collect_seldom()
main.application(headless=True)
from gui.app.running import prepare_process
from tests.gui.driver import Driver
prepare_process()
sys.excepthook = sys.__excepthook__
app = Driver()
"""
FIRST_PICTURE = f"""{START}
app.drop(sys.argv[1], wait=False)
app.window.tabs.page()  # as the program does while it reads
app.wait(lambda: app.workspace.analysis and all(panel.drawn for panel in app.window.tabs.panels))
app.window.grab()
"""
# A Python with faiss-cpu, scikit-learn-intelex and scanpy. Without it their rows are left out.
OTHER_PEERS = os.environ.get("SCREELINE_PEERS")


def reference(name):
    return Path(os.environ["SCREELINE_SHARED"], "reference/data", name)


def mnist():
    return read(reference("mnist/train-images-idx3-ubyte.gz"))


def mnist_csv(folder):
    digits, names = mnist(), ["label", *(f"pixel{i}" for i in range(784))]
    table = np.column_stack([digits.classes.values, digits.values])
    pl.DataFrame(table, schema=names).write_csv(path := folder / "mnist.csv")
    return path


def decaying(n, p, seed=0):
    """Variances that fall as 1/i², as real data's roughly do, over a floor of noise."""
    random, rank = np.random.default_rng(seed), min(n, p, 300)
    x = (random.standard_normal((n, rank)) / np.arange(1, rank + 1)) @ random.standard_normal(
        (rank, p)
    )
    x += 0.1 * random.standard_normal((n, p), np.float32)
    return x


def cells(n, p, filled, seed=0):
    """Sparse counts of twelve kinds of cell, each sequenced to its own depth."""
    from scipy import sparse

    random, parts = np.random.default_rng(seed), []
    kinds = np.exp(
        random.normal(0, 1.5, p) + random.normal(size=(12, p)) * (random.random(p) < 0.1)
    )
    depths = np.geomspace(1e-3, 10, 400)
    kinds *= depths[np.argmax([np.mean(1 - np.exp(-d * kinds)) >= filled for d in depths])]
    for first in range(0, n, 500):
        count = min(500, n - first)
        means = kinds[random.integers(12, size=count)] * random.lognormal(0, 0.3, (count, 1))
        parts.append(sparse.csr_array(random.poisson(means).astype(np.float32)))
    return sparse.vstack(parts, "csr")


def seconds(work):
    time.sleep(0.15)  # BLAS threads spin for a while after the last job
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def best(*works, repeats=5):
    """Taking turns, so that a busy moment does not favour one of them."""
    return np.min([[seconds(work) for work in works] for _ in range(repeats)], axis=0)


def spelled(time):
    return (
        f"{time * 1000:.3g} ms" if time < 0.1 else f"{time:.2f} s" if time < 10 else f"{time:.0f} s"
    )


def compared(work, ours, peer, theirs, repeats=5):
    own, other = best(ours, theirs, repeats=repeats)
    return work, spelled(own), peer, spelled(other), f"{other / own:.1f}×"


def process(code, *arguments, python=sys.executable):
    """What the code printed, in a fresh Python."""
    call = [python, "-c", code, *map(str, arguments)]
    return subprocess.run(
        call, cwd=ROOT, stdout=subprocess.PIPE, text=True, check=True
    ).stdout.split()
