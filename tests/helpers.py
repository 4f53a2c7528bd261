import csv
import subprocess
import sys
from pathlib import Path

import numpy as np

ROOT = Path(__file__).parents[1]
IRIS, WINE, DIGITS = (
    ROOT / "resources/samples" / name for name in ("iris.csv", "wine.csv", "digits.npz")
)


def low_rank(n, p, rank=3, noise=0.1, seed=0):
    random = np.random.default_rng(seed)
    strengths = np.linspace(3, 1.5, rank)
    return (random.normal(size=(n, rank)) * strengths) @ random.normal(
        size=(rank, p)
    ) + noise * random.normal(size=(n, p))


def write_table(path, header, rows, separator=","):
    with path.open("w", newline="", encoding="utf-8") as file:
        csv.writer(file, delimiter=separator).writerows([header, *rows] if header else rows)
    return path


def read_csv(path, separator=","):
    with path.open(newline="", encoding="utf-8-sig") as file:
        return list(csv.DictReader(file, delimiter=separator))


def command(*arguments, **options):
    call = [sys.executable, str(ROOT / "main.py"), *map(str, arguments)]
    return subprocess.run(call, capture_output=True, encoding="utf-8", errors="replace", **options)


def said(thing):
    return " ".join(note.text for note in thing.notes)
