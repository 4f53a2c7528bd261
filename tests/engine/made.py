"""Small datasets and fits whose properties are known beforehand."""

from dataclasses import replace

import numpy as np

from engine import Dataset, Settings, analyse, step
from engine.data.dataset import Annotation


def normal(*shape, seed=0):
    return np.random.default_rng(seed).normal(size=shape)


def table(x, label=None, **columns):
    """Samples s0, s1, … and variables v0, v1, …, with annotations of text or of numbers."""
    annotations = tuple(
        Annotation.from_text(name, list(values))
        if isinstance(values[0], str)
        else Annotation(name, np.array(values, float))
        for name, values in columns.items()
    )
    names = ([f"{letter}{i}" for i in range(n)] for letter, n in zip("sv", np.shape(x)))
    return Dataset(np.asarray(x), *names, annotations, label)


def spectra(x, axis=None, **facts):
    axis = 400.0 + 2 * np.arange(np.shape(x)[1]) if axis is None else np.array(axis, float)
    return replace(table(x), axis=axis, **facts)


def fit(data, *steps, **settings):
    """Centred only, unless a scale is given."""
    dataset = data if isinstance(data, Dataset) else table(data)
    return analyse(dataset, Settings(**{"scale": "none"} | settings, steps=tuple(map(step, steps))))


def uncorrelated(n, p, seed=0):
    """Columns whose covariance matrix is exactly the identity."""
    x = normal(n, p, seed=seed)
    return np.linalg.qr(x - x.mean(axis=0))[0] * np.sqrt(n - 1)


def with_eigenvalues(n, eigenvalues, p=None):
    """Each component is spread over all the variables."""
    k = len(eigenvalues)
    vectors = np.linalg.qr(np.sign(normal(p or k, k, seed=1)) + 0.1 * normal(p or k, k))[0]
    return uncorrelated(n, k) * np.sqrt(eigenvalues) @ vectors.T


def correlated(values, r, seed=1):
    """Values that correlate with these by exactly r."""
    values = np.asarray(values, float)
    basis = np.linalg.qr(np.c_[np.ones(len(values)), values, normal(len(values), seed=seed)])[0]
    along = basis[:, 1] * np.sign(basis[:, 1] @ values)
    return r * along + np.sqrt(1 - r**2) * basis[:, 2]


def on_map(dataset, per_sample):
    """A number, or several, for each sample, laid out on the map. NaN where none lies."""
    whole = np.full((np.prod(dataset.map_shape), *per_sample.shape[1:]), np.nan)
    whole[slice(None) if dataset.map_pixels is None else dataset.map_pixels] = per_sample
    return whole.reshape(*dataset.map_shape, *per_sample.shape[1:])
