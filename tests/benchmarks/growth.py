"""Time and allocated memory at a usual size, and at ten times the rows or the columns."""

import tracemalloc
from dataclasses import replace

import numpy as np
import polars as pl

from engine import Dataset, Settings, analyse, read, step
from engine.base.errors import quietly
from engine.base.memo import Memo
from engine.data.dataset import Censored
from engine.measures.accuracy import accuracy
from engine.measures.group_test import group_test
from engine.measures.outliers import outliers
from engine.measures.retention import parallel_analysis, q_squared
from engine.measures.rotation import rotation
from engine.measures.stability import intervals
from engine.output.export import write_tables
from engine.project.file import save_project
from engine.project.project import Analysis, Project
from engine.project.view import View
from gui.figures.listings import data_listing

from .timing import best, decaying, spelled

COLUMNS = ("Feature", "2,000 × 100", "10× rows: time, memory", "10× columns: time, memory")


def features(n, p, folder):
    x = decaying(n, p)
    dataset = Dataset.from_array(x, np.arange(n) % 4)
    gappy = Dataset.from_array(np.where(np.random.default_rng(0).random(x.shape) < 0.05, np.nan, x))
    analysis = Analysis.of(Project(dataset, view=View(k=5)))
    result = analysis.result
    pl.DataFrame(x.round(4)).write_csv(folder / "x.csv")
    write_tables(analysis, ["completed"], "xlsx", folder / "x.xlsx", quietly)
    counts = Dataset.from_array(np.random.default_rng(0).poisson(20 * np.exp(x / 2)))
    rows, columns = np.nonzero(low := x < -1)
    limits = Censored(rows, columns, np.full(len(rows), -1.0), np.zeros(len(rows), bool))
    censored = replace(dataset, values=np.where(low, np.nan, x), censored=limits)

    def fresh():
        return replace(result, remember=Memo())

    def prepared(data, **settings):
        return lambda: analyse(data, Settings(max_components=5, **settings))

    return {
        "Counts preset and fit": prepared(counts, prepare="counts"),
        "Intensities preset and fit": prepared(counts, prepare="intensities"),
        "Raman preset and fit": prepared(dataset, prepare="raman"),
        "Remove a batch and fit": prepared(dataset, steps=(step("remove-batch:by=label"),)),
        "Censored cells and fit": prepared(censored),
        "Q²": lambda: q_squared(fresh()),
        "Promax": lambda: rotation(fresh(), 5, "promax", quietly),
        "PERMANOVA with pairs": lambda: group_test(fresh(), "label"),
        "Bootstrap": lambda: intervals(fresh(), 5),
        "Read CSV": lambda: read(folder / "x.csv"),
        "Read .xlsx": lambda: read(folder / "x.xlsx"),
        "Fit": lambda: analyse(dataset),
        "Fill gaps and fit": lambda: analyse(gappy, Settings(max_components=5)),
        "Parallel analysis": lambda: parallel_analysis(result),
        "Robust outliers": lambda: outliers(fresh(), 5),
        "Accuracy": lambda: accuracy(fresh()),
        "Data table: search and sort": lambda: data_listing(analysis, quietly).arranged(
            "1", 5, False, None, quietly
        ),
        "Export the rebuilt data": lambda: write_tables(
            analysis, ["rebuilt"], "csv", folder, quietly
        ),
        "Save the project": lambda: save_project(analysis, folder / "x.screeline"),
    }


def cost(work):
    time = best(work, repeats=2)[0]
    tracemalloc.start()
    work()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return np.array([time, peak])


def rows(folder):
    shapes = ((2000, 100), (20_000, 100), (2000, 1000))
    usual, *larger = (
        {name: cost(work) for name, work in features(*shape, folder).items()} for shape in shapes
    )
    for name, (time, peak) in usual.items():
        factors = ("{:.1f}×, {:.1f}×".format(*costs[name] / usual[name]) for costs in larger)
        yield name, f"{spelled(time)}, {peak / 1e6:.1f} MB", *factors
