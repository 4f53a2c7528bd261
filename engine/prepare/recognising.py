"""Telling from the values what kind of data a table holds."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from ..base.blocks import spread_out
from ..data.dataset import Dataset

MOST_SAMPLES, MOST_VARIABLES = 60, 3000  # that are looked at
FEWEST_SPECIES, FEWEST_PEAKS, MANY_PEAKS, FEWEST_GENES, A_GENOME = 8, 20, 50, 100, 5000
SKEWED = 30  # the largest values over the median positive one
FEW_READS = 20  # counts go down to single reads, and instruments stop far above this
DEEP = 1e5  # reads in a sample
SPARSE = 0.5  # the share of zeros in tables of species or of single cells
ALIKE_SPREAD = 4  # the ratio of wide to narrow variables' spread on the log scale
WIDE_SPREAD = 0.5  # on the scale of natural logarithms
UNLIKE_SIZES = 5  # the ratio of large variables to small ones
TOGETHER = 0.4  # the correlation of nearly every variable with the sample's overall level
WHOLES = (1, 100, 1000, 1e6)  # what the parts of a composition add up to
FEWEST_POINTS = 30  # of a spectrum, for its preparations to be worth offering


class Verdict(NamedTuple):
    action: Literal["apply", "ask", "offer"]
    presets: tuple[str, ...]  # the likeliest first
    evidence: str


@dataclass(frozen=True, eq=False)
class Excerpt:
    """Some samples and variables of a table that has no negative values."""

    x: np.ndarray
    width: int  # of the whole table

    @cached_property
    def positive(self) -> np.ndarray:
        return self.x[self.x > 0]

    @cached_property
    def whole(self) -> bool:
        return bool(np.mean(self.positive % 1 == 0) > 0.99)

    @cached_property
    def zeros(self) -> float:
        return float(np.mean(self.x == 0))

    @cached_property
    def skewed(self) -> bool:
        middle, top = np.quantile(self.positive, [0.5, 0.999])
        return bool(top > SKEWED * middle)

    @cached_property
    def totals(self) -> np.ndarray:
        return np.nansum(self.x, axis=1) * self.width / self.x.shape[1]

    @cached_property
    def logs(self) -> np.ndarray:
        """Of the variables that were mostly measured and are not constant; NaN elsewhere."""
        logs = np.log(np.where(self.x > 0, self.x, np.nan))
        varied = np.fmax.reduce(logs, axis=0) > np.fmin.reduce(logs, axis=0)
        return logs[:, varied & (np.isfinite(logs).mean(axis=0) > 0.5)]

    @cached_property
    def diluted(self) -> bool:
        """Whether all variables rise and fall together, as in urine."""
        offsets = np.nan_to_num(self.logs - np.nanmean(self.logs, axis=0))
        level = np.median(offsets, axis=1)
        lengths = np.linalg.norm(offsets, axis=0) * np.linalg.norm(level)
        return bool(np.mean(level @ offsets > TOGETHER * lengths) > 0.9)


def recognise(dataset: Dataset) -> Verdict | None:
    """None for ordinary tables, arrays and images."""
    if dataset.kind == "spectra":
        return _spectra(dataset)
    if dataset.image_shape or (dataset.kind != "table" and not dataset.holds):
        return None
    n, p = dataset.values.shape
    cells = np.ix_(spread_out(n, MOST_SAMPLES), spread_out(p, MOST_VARIABLES))
    table = Excerpt(np.asarray(dataset.values[cells], float), p)
    if not len(table.positive) or (table.x < 0).any() or np.isinf(table.x).any():
        return None
    are_logarithms = not table.whole and table.positive.max() < 2 * FEW_READS
    if dataset.holds and not are_logarithms:
        return Verdict("apply", (dataset.holds,), "The file's layout says what they are.")
    rules = (_counts, _abundances, _intensities, _composition)
    return next(filter(None, (rule(table) for rule in rules)), None)


def _spectra(dataset: Dataset) -> Verdict | None:
    if len(dataset.variable_names) < FEWEST_POINTS:
        return None
    evidence = "Baselines and scattering often outweigh the bands."
    return Verdict("offer", ("nir", "infrared", "raman"), evidence)


def _counts(table: Excerpt) -> Verdict | None:
    if table.width < FEWEST_GENES or not table.skewed:
        return None
    deep = np.median(table.totals) >= DEEP
    small = np.quantile(table.positive, 0 if table.width >= A_GENOME else 0.02) < FEW_READS
    if not small or (table.zeros > SPARSE and table.width < A_GENOME):
        return None
    if table.whole:
        return Verdict("apply", ("counts",), "They are whole numbers over orders of magnitude.")
    # Estimated counts and values per million have fractions.
    if deep and table.zeros and table.width >= A_GENOME:
        return Verdict("apply", ("counts",), "They run from zero over orders of magnitude.")
    return None


def _abundances(table: Excerpt) -> Verdict | None:
    present = table.x > 0
    rare = np.mean(present.mean(axis=0) < 0.5)
    if table.width < FEWEST_SPECIES or table.zeros < 0.3 or rare < 0.3:
        return None
    # Yes-or-no answers and ratings have zeros too, and peaks have none but large values.
    patchy = table.x[:, (table.x == 0).any(axis=0)]
    if len(np.unique(patchy[patchy > 0])) < 5 or np.quantile(table.positive, 0.1) > 5 * FEW_READS:
        return None
    presets: tuple[str, ...] = ("abundances", "compositions")
    if table.width >= FEWEST_GENES and table.skewed:
        presets += ("counts" if table.whole else "intensities",)
    evidence = f"{table.zeros:.0%} of the cells are zero, as in a table of species."
    return Verdict("ask", presets, evidence)


def _intensities(table: Excerpt) -> Verdict | None:
    """Peaks differ hugely in size, but each varies by about the same factor."""
    if table.width < FEWEST_PEAKS or not table.skewed or table.logs.shape[1] < FEWEST_PEAKS / 2:
        return None
    small, large = np.quantile(np.nanmedian(table.logs, axis=0), [0.1, 0.9])
    narrow, wide = np.quantile(np.nanstd(table.logs, axis=0), [0.15, 0.85])
    alike, many = wide < ALIKE_SPREAD * narrow, table.width >= MANY_PEAKS
    if large - small < np.log(UNLIKE_SIZES) and table.width < FEWEST_GENES:
        return None
    evidence = "They are never negative, and span orders of magnitude."
    if alike and (table.width >= FEWEST_GENES or (many and narrow > WIDE_SPREAD and table.diluted)):
        return Verdict("apply", ("intensities",), evidence)
    if table.width >= max(FEWEST_GENES, len(table.x)) or (alike and (many or narrow > WIDE_SPREAD)):
        other = "counts" if table.whole else "compositions"
        return Verdict("ask", ("intensities", other), evidence)
    return None


def _composition(table: Excerpt) -> Verdict | None:
    totals = table.totals[np.isfinite(table.x).all(axis=1)]
    if not 3 <= table.width <= MOST_VARIABLES or len(totals) < 3:
        return None
    for whole in WHOLES:
        if np.mean(np.abs(totals / whole - 1) < 0.02) > 0.9:
            evidence = f"Each sample adds up to about {whole:,.0f}, as the parts of a whole do."
            return Verdict("ask", ("compositions",), evidence)
    return None
