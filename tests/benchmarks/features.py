"""Reading, measures and exports, through `engine`."""

import shutil
import subprocess

import numpy as np
import pandas as pd
from PIL import Image
from scipy.signal import savgol_filter
from sklearn.covariance import MinCovDet
from sklearn.decomposition import PCA
from sklearn.impute import KNNImputer
from sklearn.neighbors import KNeighborsClassifier, NearestCentroid

from engine import Dataset, Settings, analyse, read
from engine.base.errors import quietly
from engine.measures.accuracy import USUAL_COUNTS, accuracy
from engine.measures.group_test import permanova
from engine.measures.outliers import outliers
from engine.output.export import write_tables
from engine.project.project import Analysis, Project
from engine.project.view import View

from .timing import COLUMNS, best, compared, decaying, mnist, mnist_csv, reference, spelled

__all__ = ["COLUMNS", "rows"]


def reading(folder):
    def csv(name, path, **dialect):
        return compared(
            f"Read {name}", lambda: read(path), "pandas", lambda: pd.read_csv(path, **dialect), 3
        )

    yield csv("MNIST as CSV", mnist_csv(folder))
    table = (
        pd.DataFrame(decaying(200_000, 40).round(5))
        .add_prefix("m_")
        .assign(group=["a", "b"] * 100_000)
    )
    table.to_csv(path := folder / "floats.csv")
    yield csv("200,000 × 40 floats as CSV", path)
    table.mask(np.random.default_rng(0).random(table.shape) < 0.05).to_csv(
        path, sep=";", decimal=",", na_rep="NA"
    )
    yield csv("the same with gaps and decimal commas", path, sep=";", decimal=",")
    pd.DataFrame(decaying(60, 60_000).round(4)).add_prefix("g").to_csv(path)
    yield csv("60 × 60,000 as CSV", path)
    table[:20_000].to_excel(book := folder / "book.xlsx", engine="xlsxwriter")
    yield compared(
        "Read 20,000 × 40 as .xlsx",
        lambda: read(book),
        "pandas with calamine",
        lambda: pd.read_excel(book, engine="calamine"),
        2,
    )
    faces = reference("orl_faces")
    yield compared(
        "Read the faces",
        lambda: read(faces),
        "Pillow",
        lambda: np.stack([Image.open(f) for f in faces.glob("*/*.pgm")]),
    )


VEGAN = """
x <- as.matrix(read.csv(commandArgs(TRUE)[1], header = FALSE)); group <- factor(0:999 %% 4)
invisible(loadNamespace("vegan"))
cat(system.time(vegan::adonis2(dist(x) ~ group, permutations = 999))[["elapsed"]])
"""


def against_vegan(folder):
    """Needs R and its package vegan."""
    np.savetxt(path := folder / "sites.csv", x := decaying(1000, 100), delimiter=",")
    took = float(subprocess.check_output(["Rscript", "-e", VEGAN, path]))
    own = best(lambda: permanova(x, np.arange(1000) % 4))[0]
    work = "PERMANOVA, 999 permutations of 1,000 × 100"
    return work, spelled(own), "vegan", spelled(took), f"{took / own:.1f}×"


def rows(folder):
    yield from reading(folder)
    if shutil.which("Rscript"):
        yield against_vegan(folder)
    digits = mnist()
    model = analyse(digits)
    known, tested = (
        model.scores(100),
        model.model.standardise(digits.test.values) @ model.components[:100].T,
    )

    def classify():
        for k in USUAL_COUNTS:
            for peer in (NearestCentroid(), KNeighborsClassifier(1)):
                peer.fit(known[:, :k], digits.classes.values).predict(tested[:, :k])

    def curve():
        accuracy(model.only(model.rows), digits.test)

    yield compared("MNIST accuracy curve", curve, "scikit-learn's classifiers", classify, 2)
    gappy = np.where(np.random.default_rng(0).random((5000, 50)) < 0.1, np.nan, decaying(5000, 50))
    yield compared(
        "Fill gaps and fit 5,000 × 50",
        lambda: analyse(Dataset.from_array(gappy)),
        "KNNImputer and PCA",
        lambda: PCA().fit(KNNImputer().fit_transform(gappy)),
        2,
    )
    x = decaying(5000, 1000)
    settings = Settings(normalise="snv", filter="first")

    def by_hand():
        PCA().fit(savgol_filter((x - x.mean(1, keepdims=True)) / x.std(1, keepdims=True), 11, 2, 1))

    yield compared(
        "SNV, derivative and fit 5,000 × 1,000",
        lambda: analyse(Dataset.from_array(x), settings),
        "SciPy and PCA",
        by_hand,
        3,
    )
    small = analyse(Dataset.from_array(x[:, :30]))
    yield compared(
        "Robust outliers 5,000 × 30",
        lambda: outliers(small.only(small.rows), 5),
        "MinCovDet on 5 scores",
        lambda: MinCovDet().fit(small.scores(5)),
        3,
    )
    analysis = Analysis.of(Project(digits, view=View(k=50)), result=model)
    scores = pd.DataFrame(model.scores(50))
    yield compared(
        "Write 60,000 × 50 scores as CSV",
        lambda: write_tables(analysis, ["scores"], "csv", folder, quietly),
        "pandas",
        lambda: scores.to_csv(folder / "p.csv"),
        2,
    )
    analysis = analysis.viewed(View(k=5))
    yield compared(
        "Write 60,000 × 5 scores as .xlsx",
        lambda: write_tables(analysis, ["scores"], "xlsx", folder / "a.xlsx", quietly),
        "pandas",
        lambda: scores.iloc[:, :6].to_excel(folder / "p.xlsx"),
        2,
    )
