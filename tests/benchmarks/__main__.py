"""Times Screeline beside its peers and prints Markdown tables.

Usage: python -m tests.benchmarks [GROUP ...]
SCREELINE_SHARED names the folder whose reference/data holds MNIST and the faces.
"""

import compileall
import importlib
import sys
import tempfile
from pathlib import Path

from ..helpers import ROOT

GROUPS = ("fit", "features", "commands", "large", "window", "spectra", "growth", "beyond")

if __name__ == "__main__":
    for package in ("engine", "gui", "tests"):  # as installing does, and did for the peers
        compileall.compile_dir(ROOT / package, quiet=1)
    for name in sys.argv[1:] or GROUPS:
        group = importlib.import_module(f".{name}", __package__)
        print(f"\n| {' | '.join(group.COLUMNS)} |\n|{' --- |' * len(group.COLUMNS)}")
        with tempfile.TemporaryDirectory() as folder:
            for row in group.rows(Path(folder)):
                print(f"| {' | '.join(row)} |", flush=True)
