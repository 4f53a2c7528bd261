"""Both sides of each rule that tells what kind of data a table holds."""

from dataclasses import replace

import numpy as np
import pytest

from engine import Dataset, Settings, analyse, step
from engine.prepare.recognising import recognise

from .made import normal, spectra, table, uncorrelated


def verdict(x, **facts):
    found = recognise(replace(table(x), **facts))
    return found and " ".join([found.action, *found.presets])


def genes(p, lowest=1, zeros=0.0, highest=1e5):
    """Each gene has nearly one level, and lacks it in this share of the samples."""
    x = np.geomspace(lowest, highest, p).round() + np.zeros((10, 1))
    return np.where(np.add.outer(range(10), range(p)) % 10 < 10 * zeros, 0, x)


def with_one(x, value):
    x[0, 0] = value
    return x


@pytest.mark.parametrize(
    ("x", "counts"),
    [
        (genes(100), True),
        (genes(99), False),
        (genes(100, highest=1000), True),  # the largest are 31 times the median
        (genes(100, highest=800), False),
        (genes(200, lowest=15), True),
        (genes(200, lowest=21), False),
        (with_one(genes(200, lowest=21), 1), False),
        (with_one(genes(5000, lowest=21), 1), True),
        (genes(200, zeros=0.5), True),
        (genes(200, zeros=0.6), False),
        (genes(5000, zeros=0.9), True),
        (genes(5000, zeros=0.1) * 1.01, True),
        (genes(5000) * 1.01, False),
        (genes(4999, zeros=0.1) * 1.01, False),
        (genes(5000, zeros=0.1) / 380, True),  # 103,000 reads
        (genes(5000, zeros=0.1) / 400, False),
        (with_one(genes(100), -1), False),
        (with_one(genes(100), np.inf), False),
        (genes(100, zeros=1), False),
    ],
)
def test_counts(x, counts):
    assert (verdict(x) == "apply counts") == counts


def species(p=10, rare=5, present=3, levels=(1, 2, 3, 4, 5)):
    """Ten sites. The rare species are at a few of them, and the others everywhere."""
    x = np.resize(np.array(levels, float), (p, 11))[:, :10].T * 1
    x[present:, :rare] = 0
    return x


@pytest.mark.parametrize(
    ("x", "found"),
    [
        (species(), "ask abundances compositions"),
        (species(p=8), "ask abundances compositions"),
        (species(p=7), None),
        (species(rare=4), None),  # 28% zeros
        (species(rare=9, present=5), None),
        (species(levels=(1, 2, 3, 4)), None),
        (species(levels=(0.1, 0.2, 0.3, 0.4, 0.6)), "ask abundances compositions"),
        (species(levels=range(100, 105)), "ask abundances compositions"),
        (species(levels=range(101, 106)), None),
        (species(100, 90), "ask abundances compositions"),
        (species(100, 90, levels=(1, 2, 3, 4, 500)), "ask abundances compositions counts"),
        (species(100, 90, levels=(1.5, 2, 3, 4, 500)), "ask abundances compositions intensities"),
        (species(99, 90, levels=(1, 2, 3, 4, 500)), "ask abundances compositions"),
    ],
)
def test_abundances(x, found):
    assert verdict(x) == found


def peaks(p, spread=0.3, dilution=0.0, sizes=12, n=60):
    """Natural logarithms with this spread in each peak, about sizes that cover this range."""
    logs = normal(n, p) * spread + normal(n, 1, seed=1) * dilution
    return np.exp(8 + logs + np.linspace(0, sizes, p))


def unlike(p):
    return np.resize([0.1, 0.6], p)


@pytest.mark.parametrize(
    ("x", "found"),
    [
        (peaks(100), "apply intensities"),
        (peaks(100, 1.5, sizes=0), "apply intensities"),
        (peaks(99, 1.5, sizes=0), None),
        (peaks(99, 1.5, sizes=3), "ask intensities compositions"),
        (peaks(100, sizes=2), None),
        (peaks(50), "ask intensities compositions"),
        (peaks(50).round(), "ask intensities counts"),
        (peaks(49), None),
        (peaks(50, dilution=1), "apply intensities"),
        (peaks(50, 0.8, 0.3), "ask intensities compositions"),
        (peaks(50, 0.1, 0.3), "ask intensities compositions"),
        (peaks(49, dilution=1), "ask intensities compositions"),
        (peaks(20, 0.7), "ask intensities compositions"),
        (peaks(19, 0.7), None),
        (peaks(100, unlike(100)), "ask intensities compositions"),
        (peaks(99, unlike(99)), None),
        (np.c_[peaks(10, 0.7), np.ones((60, 10))], "ask intensities compositions"),
        (np.c_[peaks(9, 0.7), np.ones((60, 11))], None),
    ],
)
def test_intensities(x, found):
    assert verdict(x) == found


def parts(n=3, p=3):
    return np.random.default_rng(0).dirichlet([9] * p, n)


@pytest.mark.parametrize(
    ("x", "asked"),
    [
        *((parts() * whole, True) for whole in (1, 101.9, 981, 1e6)),
        *((parts() * whole, False) for whole in (10, 102.1, 979)),
        (parts(n=2), False),
        (parts(p=2), False),
        (with_one(parts(4), np.nan), True),
        (with_one(parts(11), 5), True),
        (with_one(parts(10), 5), False),
    ],
)
def test_compositions(x, asked):
    assert verdict(x) == ("ask compositions" if asked else None)


def test_what_a_files_layout_says_holds_unless_the_values_are_logarithms():
    x = np.abs(uncorrelated(9, 4))
    for values, found in ((x + 40, True), (x + 30, False), (x.round(), True)):
        assert (verdict(values, holds="counts") == "apply counts") == found
    assert recognise(replace(Dataset.from_array(x + 40), holds="counts")).action == "apply"
    assert recognise(Dataset.from_array(genes(100))) is None
    assert [bool(recognise(spectra(normal(3, p)))) for p in (29, 30)] == [False, True]


def test_the_note_of_a_preset_gives_its_evidence_and_a_way_out_that_keeps_a_crop():
    x = np.random.default_rng(0).poisson(genes(100))
    note = analyse(table(x)).notes[0]
    assert note.text.startswith("Prepared as “Sequencing counts”") and "whole numbers" in note.text
    assert [remedy.title for remedy in note.remedies] == ["Use the values as they are"]
    crop = step("range:end=50")
    (way_out,) = (
        analyse(table(x), Settings(prepare="nir", steps=(crop, step("sqrt")))).notes[0].remedies
    )
    assert way_out.refit == {
        "prepare": "none",
        "steps": (crop,),
        "scale": "auto",
        "missing": "auto",
    }
    assert "35% of the cells are zero" in analyse(table(species())).notes[0].text
