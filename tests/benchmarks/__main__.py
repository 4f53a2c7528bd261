"""Times Screeline beside its peers and prints Markdown tables.

Usage: python -m tests.benchmarks [GROUP ...]
SCREELINE_SHARED names the folder whose reference/data holds MNIST and the faces.
"""

import importlib
import sys
import tempfile
from pathlib import Path

GROUPS = ("fit", "features", "commands", "large", "window", "spectra", "growth", "beyond")

if __name__ == "__main__":
    for name in sys.argv[1:] or GROUPS:
        group = importlib.import_module(f".{name}", __package__)
        print(f"\n| {' | '.join(group.COLUMNS)} |\n|{' --- |' * len(group.COLUMNS)}")
        with tempfile.TemporaryDirectory() as folder:
            for row in group.rows(Path(folder)):
                print(f"| {' | '.join(row)} |", flush=True)
