"""Small analyses, their figures, and the same numbers worked out without the engine."""

from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np

from engine import Dataset, Settings, read
from engine.data.dataset import Annotation
from engine.project.project import Analysis, Project
from engine.project.view import View
from gui.figures.catalogue import TABS
from gui.figures.scene import Glance, Scene

from ..helpers import IRIS, WINE, low_rank

KINDS = {kind.id: kind for rows in TABS.values() for row in rows for kind in row}


class Truth(NamedTuple):
    z: np.ndarray
    scores: np.ndarray
    vectors: np.ndarray  # one a column
    eigenvalues: np.ndarray

    @property
    def shares(self):
        return self.eigenvalues / self.eigenvalues.sum()


def truth(x, standardise=True):
    x = np.asarray(x, float)
    z = (x - x.mean(axis=0)) / (x.std(axis=0, ddof=1) if standardise else 1)
    _, singular, vectors = np.linalg.svd(z, full_matrices=False)
    vectors = vectors.T * np.sign(vectors[np.arange(len(vectors)), np.abs(vectors).argmax(axis=1)])
    return Truth(z, z @ vectors, vectors, singular**2 / (len(x) - 1))


@cache
def iris():
    return Analysis.of(Project(read(IRIS)))


@cache
def wine():
    return Analysis.of(Project(read(WINE)))


IRIS_X, WINE_X = (
    np.loadtxt(path, delimiter=",", skiprows=1, usecols=range(width), encoding="utf-8")
    for path, width in ((IRIS, 4), (WINE, 13))
)
IRIS_TRUTH, WINE_TRUTH = truth(IRIS_X), truth(WINE_X)
PIXELS = (128 + 8 * low_rank(30, 20, rank=6, noise=1)).clip(0, 255).astype(np.uint8)


def dataset(x, names=None, **annotations):
    """Text annotations are groups; the first annotation is the class."""
    facts = tuple(
        Annotation.from_text(name, values)
        if isinstance(values[0], str)
        else Annotation(name, np.array(values, float))
        for name, values in annotations.items()
    )
    samples, variables = ([f"{letter}{i}" for i in range(n)] for letter, n in zip("sv", x.shape))
    label = facts[0].name if facts and facts[0].levels else None
    return Dataset(x, samples, names or variables, facts, label)


def table(x, names=None, new=None, settings=None, **annotations):
    settings, new = (
        settings or Settings(scale="standard"),
        None if new is None else dataset(new, names),
    )
    return Analysis.of(Project(dataset(x, names, **annotations), settings, new=new))


@cache
def images():
    return Analysis.of(Project(Dataset.from_array(PIXELS.reshape(30, 4, 5))))


def spectra(x, **facts):
    made = replace(
        dataset(x), axis=400.0 + 2 * np.arange(x.shape[1]), **{"axis_title": "nm"} | facts
    )
    return Analysis.of(Project(made, Settings(scale="none")))


def scene(analysis, options=None, glance=None, **view):
    view = View(options=tuple((options or {}).items()), **view)
    return Scene.around(analysis.viewed(view), Glance(**glance or {}))


def figure(name, analysis, options=None, glance=None, **view):
    return KINDS[name].draw(scene(analysis, options, glance, **view))


def chart(*arguments, **view):
    return figure(*arguments, **view).charts[0]


def marks(chart, kind):
    return [mark for mark in chart.marks if isinstance(mark, kind)]


def xy(mark):
    return np.column_stack([mark.x, mark.y])


def holds(axis, values):
    return min(axis.span) < np.min(values) and np.max(values) < max(axis.span)


def number(text):
    return float(text.replace("−", "-").replace(",", "").rstrip("%"))
