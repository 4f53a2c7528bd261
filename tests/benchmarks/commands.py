"""Whole processes, from start to exit: `screeline run`, and the window up to its last panel."""

import os
import subprocess
import sys
import time

from ..helpers import IRIS, ROOT, command
from .timing import COLUMNS, EXIT, PEAK, START, compared, mnist_csv, process, spelled

__all__ = ["COLUMNS", "rows"]

SCRIPT = """
import sys, time, pandas as pd
from sklearn.decomposition import PCA
start = time.perf_counter()
scores = PCA(0.95).fit_transform(pd.read_csv(sys.argv[1]).drop(columns=sys.argv[2]))
print(time.perf_counter() - start)
if sys.argv[3:]: pd.DataFrame(scores).to_csv(sys.argv[3])
"""
DROP = """
app.window.tabs.page()  # as the program does while its start page is up
import engine.readers.formats.delimited  # likewise
start = time.perf_counter()
app.drop(sys.argv[1])
assert all(panel.drawn for panel in app.window.tabs.panels)
print(time.perf_counter() - start)
"""
BARE = """
import os; os.environ["QT_QPA_PLATFORM"] = "offscreen"
import PySide6, pyqtgraph as pg
app = pg.mkQApp(); plot = pg.plot([1, 2]); app.processEvents()
"""


def memory_row(work, ours, peer, theirs):
    own, other = (int(printed[-1]) / 1000 for printed in (ours, theirs))
    return work, f"{own:.0f} MB", peer, f"{other:.0f} MB", f"{other / own:.1f}×"


def rows(folder):
    big, peer = mnist_csv(folder), "pandas and scikit-learn"
    for name, path, label in (("Iris", IRIS, "species"), ("MNIST as CSV", big, "label")):
        yield compared(
            f"`screeline run` on {name}",
            lambda path=path: command(
                "run", path, "--out", folder / "out", "--overwrite", check=True
            ),
            peer,
            lambda path=path, label=label: process(SCRIPT, path, label, folder / "scores.csv"),
            2,
        )
    runs = [
        (process(START + DROP + PEAK + EXIT, big), process(SCRIPT + PEAK, big, "label"))
        for _ in range(3)
    ]
    own, other = (min(float(run[side][0]) for run in runs) for side in (0, 1))
    yield (
        "MNIST as CSV, dropped until all panels are drawn",
        spelled(own),
        f"{peer}, no drawing",
        spelled(other),
        f"{other / own:.1f}×",
    )
    yield memory_row("Peak memory for that", runs[0][0], peer, runs[0][1])
    readers = ("import engine; engine.read", "import pandas; pandas.read_csv")
    ours, theirs = (process(f"{reader}({str(big)!r}); {PEAK}") for reader in readers)
    yield memory_row("Peak memory to read it", ours, "pandas", theirs)
    for work, more in (
        ("Start to first window", ""),
        ("… and until it can plot", "app.window.tabs.page()"),
    ):
        yield compared(
            work,
            lambda more=more: process(f"{START}app.settle()\n{more}{EXIT}"),
            "a bare pyqtgraph window",
            lambda: process("import sys" + BARE + EXIT),
        )
    if (packaged := ROOT / "dist/screeline/screeline").exists() and "DISPLAY" in os.environ:
        yield compared(
            "Start to first window, packaged",
            lambda: first_window([packaged]),
            "a bare pyqtgraph window",
            lambda: first_window([sys.executable, "-c", ON_SCREEN]),
        )


ON_SCREEN = "import PySide6, pyqtgraph as pg; pg.plot([1, 2], title='Screeline'); pg.exec()"


def first_window(call):
    """Needs an X display and xdotool."""
    with subprocess.Popen(call) as program:
        while subprocess.run(
            ["xdotool", "search", "--onlyvisible", "--name", "^Screeline$"], capture_output=True
        ).returncode:
            time.sleep(0.02)
        program.kill()
