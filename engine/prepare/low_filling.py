"""Filling gaps that mean "too little to detect", as those of mass spectrometers mostly do."""

from dataclasses import dataclass

import numpy as np

from ..base.phrases import counted
from .censoring import censored_cells
from .stage import Learned, Samples, Stage
from .steps.normalise import Normalised, known_medians

FLOOR_QUANTILE = 0.01
NEIGHBOURS = 0.1  # the share of variables, of similar size, that a variable's gaps are judged by
UNLIKELY = 0.02
CEILING = 0.9


@dataclass(frozen=True, eq=False)
class FilledLow(Learned):
    keeps_units = True
    columns: np.ndarray
    dilution: Normalised
    levels: np.ndarray  # what each variable's gaps become in a sample of the usual dilution
    ceilings: np.ndarray  # and at most, in any sample
    floor: float
    absent: int  # the variables that are filled at the floor

    def apply(self, block: np.ndarray, samples: Samples) -> np.ndarray:
        # A fixed level would, once normalised, tell the dilute samples from the others.
        sizes = np.nan_to_num(self.dilution.sizes(block, samples), nan=1)
        filled = np.where(block > 0, block, np.minimum(self.levels * sizes, self.ceilings))
        if samples.dataset.censored and samples.rows is not None:
            cells = censored_cells(samples.dataset, samples.rows, self.columns)
            levels = filled[cells.rows, cells.columns]
            below, above = np.fmin(levels, cells.limits / 2), np.fmax(levels, cells.limits)
            filled[cells.rows, cells.columns] = np.where(
                cells.above, above, np.where(below > 0, below, levels)
            )
        return filled

    def describe(self, filled: int, censored: int) -> list[str]:
        text = (
            f"{counted(filled, 'missing or zero cell was', 'missing or zero cells were')} taken "
            "to be too low to detect. Each was set to the variable's smallest value, allowing for "
            f"the sample's dilution, and to no more than {CEILING:g} of its smallest as measured."
        )
        if self.absent:
            text += (
                f" In {counted(self.absent, 'variable')} with far more gaps than others of that "
                f"size (binomial p < {UNLIKELY:g}), the first percentile of all values "
                f"({self.floor:.4g}) was used where it was lower."
            )
        return [text]


def learn_low_filling(stage: Stage) -> FilledLow:
    """A stray gap is put just below its variable. What is absent from many is put at the floor."""
    from scipy.special import bdtrc  # slow to import

    some, samples = stage.excerpt()
    dilution = Normalised("quotient", 1, known_medians(np.where(some > 0, some, np.nan), 0))

    def survey(block: np.ndarray, _: slice) -> np.ndarray:
        seen = block > 0
        undiluted = block / np.nan_to_num(dilution.sizes(block, samples), nan=1)
        logs = np.log(undiluted, out=np.zeros_like(block), where=seen)
        lowest = [values.min(axis=0, where=seen, initial=np.inf) for values in (undiluted, block)]
        return np.array([seen.sum(axis=0), logs.sum(axis=0), *lowest])

    n, p = stage.shape
    sums, lowest = np.zeros((2, p)), np.full((2, p), np.inf)
    for found in stage.each(survey):
        sums, lowest = sums + found[:2], np.minimum(lowest, found[2:])
    (seen, logs), (smallest, measured) = sums, lowest
    floor = float(np.quantile(some[some > 0], FLOOR_QUANTILE)) if (some > 0).any() else 1.0
    gaps, order = (n - seen).astype(int), np.argsort(logs / np.maximum(seen, 1), kind="stable")
    rate = np.empty(p)
    rate[order] = _running_mean(gaps[order] / n, max(int(NEIGHBOURS * p), 10))
    absent = (gaps >= 2) & (bdtrc(np.maximum(gaps - 1, 0), n, rate) < UNLIKELY)
    levels = np.minimum(smallest, np.where(absent | (seen == 0), floor, np.inf))
    columns = stage.variables.columns
    return FilledLow(columns, dilution, levels, CEILING * measured, floor, int(absent.sum()))


def _running_mean(values: np.ndarray, reach: int) -> np.ndarray:
    places, sums = np.arange(len(values)), np.append(0, np.cumsum(values))
    start, stop = np.maximum(places - reach, 0), np.minimum(places + reach + 1, len(values))
    return ((sums[stop] - sums[start]) / (stop - start)).clip(0, 1)
