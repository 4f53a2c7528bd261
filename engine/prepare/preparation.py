"""What happens to the values before centring. Learned once, then applied to any sample.

The order is fixed: fill gaps, divide by total or median, log or root, SNV, Savitzky–Golay.
"""

from dataclasses import dataclass, replace

import numpy as np

from ..base import memory
from ..base.blocks import Matrix, each_block, spans, spread_out, stacked
from ..base.errors import DataError, Progress
from ..base.notes import Remedy
from ..data.dataset import Dataset, named
from .imputation import Filler, learn_filler
from .savitzky_golay import filter_weights, filtered
from .scaling import chosen_scale, extremes
from .settings import NORMALISATIONS, Settings

LOG_BASES = {"log2": 2.0, "log10": 10.0}
MOST_CELLS_TO_LEARN_FROM = 20_000_000


@dataclass(frozen=True, eq=False)
class Preparation:
    settings: Settings
    offset: float = 0.0  # added before the logarithm
    level: float = 1.0  # the total or median that every sample is brought to
    filler: Filler | None = None
    filter: np.ndarray | None = None

    @property
    def invertible(self) -> bool:
        return self.settings.filter not in ("first", "second")

    def complete(self, rows: np.ndarray) -> np.ndarray:
        """A float copy with the gaps filled, in the original units."""
        rows = np.array(rows, dtype=float, order="C")
        if self.filler and (gappy := np.isnan(rows).any(axis=1)).any():
            some = rows[gappy]
            estimates = self._untransform(self.filler.estimates(self._transform(some)))
            if self.settings.transform in LOG_BASES:
                estimates = np.maximum(estimates, np.minimum(np.fmin.reduce(some, 1), 0)[:, None])
            rows[gappy] = np.where(np.isnan(some), estimates, some)
        return rows

    def apply(self, rows: np.ndarray) -> np.ndarray:
        rows = self.complete(rows)
        if self.settings.normalise in ("total", "median"):
            rows *= self.level / self._sizes(rows)
        rows = self._transform(rows)
        if self.settings.normalise == "snv":
            centre, spread = _centre_and_spread(rows)
            rows = (rows - centre) / spread
        return rows if self.filter is None else filtered(rows, self.filter)

    def apply_to_all(self, x: Matrix, progress: Progress) -> Matrix:
        if not self.filler and not self.settings.reshapes_values:
            return x
        return stacked(lambda r: self.apply(x[r]), x.shape, spans(*x.shape), progress, "Preparing")

    def invert(self, prepared: np.ndarray, originals: np.ndarray) -> np.ndarray:
        """Back to the original units, if `invertible`. The originals give each sample's size."""
        if not self.invertible or not self.settings.reshapes_values:
            return prepared
        originals = self.complete(originals)
        if self.settings.normalise == "snv":
            centre, spread = _centre_and_spread(self._transform(originals))
            prepared = prepared * spread + centre
        rows = self._untransform(prepared)
        if self.settings.normalise in ("total", "median"):
            rows = rows * self._sizes(originals) / self.level
        return rows

    def with_filler(self, x: Matrix, standardise: bool, progress: Progress) -> "Preparation":
        n, p = x.shape
        rows = spread_out(n, max(MOST_CELLS_TO_LEARN_FROM // p, 100))
        memory.require(
            48 * len(rows) * p, "Filling in missing values", "Drop such samples instead."
        )
        values = self._transform(np.asarray(x[rows], float))
        filler = learn_filler(values, self.settings.missing != "mean", standardise, progress)
        return replace(self, filler=filler)

    def _sizes(self, rows: np.ndarray) -> np.ndarray:
        measure = np.sum if self.settings.normalise == "total" else np.median
        return measure(rows, axis=1, keepdims=True)

    def _transform(self, rows: np.ndarray) -> np.ndarray:
        transform = self.settings.transform
        if transform == "none":
            return rows
        if (rows < 0 if transform == "sqrt" else rows + self.offset <= 0).any():
            raise DataError(
                f"The value {np.nanmin(rows):g} has no "
                f"{'square root' if transform == 'sqrt' else 'logarithm'}. "
                "Choose no transform, or a logarithm with an offset that makes every value "
                "positive."
            )
        if transform == "sqrt":
            return np.sqrt(rows)
        return (np.log2 if transform == "log2" else np.log10)(rows + self.offset)

    def _untransform(self, rows: np.ndarray) -> np.ndarray:
        if self.settings.transform in LOG_BASES:
            return LOG_BASES[self.settings.transform] ** np.minimum(rows, 300) - self.offset
        return np.square(np.maximum(rows, 0)) if self.settings.transform == "sqrt" else rows


def learn_preparation(
    dataset: Dataset,
    settings: Settings,
    x: Matrix,
    kept: tuple[np.ndarray, np.ndarray],
    has_gaps: bool,
    progress: Progress,
) -> Preparation:
    rows, columns = kept
    preparation = Preparation(settings)
    if settings.transform != "none":
        lowest = extremes(x, progress)[0]
        if lowest.min() < 0 and (settings.transform == "sqrt" or settings.log_offset is None):
            shift = float(f"{np.ceil(1 - lowest.min()):.12g}")
            raise DataError(
                "Negative values have no logarithm or square root, and there are some in "
                f"{named(dataset.variable_names, columns[lowest < 0], 4)}. The data may already be "
                "on a log scale; if not, exclude these variables or give the logarithm an offset.",
                Remedy(
                    f"Add {shift:g} first",
                    refit={"transform": settings.transform, "log_offset": shift},
                )
                if settings.transform in LOG_BASES
                else None,
            )
    if settings.transform in LOG_BASES:
        offset = _offset(x, progress) if settings.log_offset is None else settings.log_offset
        preparation = replace(preparation, offset=offset)
    if has_gaps:
        standardise = chosen_scale(dataset, settings) not in ("none", "pixel")
        preparation = preparation.with_filler(x, standardise, progress)
    if settings.normalise in ("total", "median"):
        sizes = stacked(
            lambda part: preparation._sizes(preparation.complete(x[part])),
            (len(x), 1),
            spans(*x.shape),
            progress,
            "Normalising",
        )[:, 0]
        if (sizes <= 0).any():
            raise DataError(
                f"The {NORMALISATIONS[settings.normalise].lower()} is zero or negative in "
                f"{named(dataset.sample_names, rows[sizes <= 0], 4)}, so it cannot be "
                "divided by. Exclude these samples or choose another normalisation."
            )
        preparation = replace(preparation, level=float(sizes.mean()))
    if settings.filter != "none":
        axis = columns.astype(float) if dataset.axis is None else dataset.axis[columns]
        weights = filter_weights(axis, settings.filter, settings.window, settings.degree)
        preparation = replace(preparation, filter=weights)
    return preparation


def _offset(x: Matrix, progress: Progress) -> float:
    """Nothing without zeros; with them, 1 for counts and else half the smallest positive value."""

    def survey(rows: slice) -> tuple[bool, bool, float]:
        block = np.asarray(x[rows], float)
        smallest = block.min(where=block > 0, initial=np.inf)
        return bool((block == 0).any()), bool((block > np.floor(block)).any()), smallest

    zeros, fractions, smallest = zip(*each_block(survey, spans(*x.shape), progress, "Preparing"))
    if not any(zeros):
        return 0.0
    return float(min(smallest)) / 2 if any(fractions) else 1.0


def _centre_and_spread(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    centre = rows.mean(axis=1, keepdims=True)
    squares = np.square(rows - centre).sum(axis=1, keepdims=True)
    spread = np.sqrt(squares / max(rows.shape[1] - 1, 1))
    return centre, np.where(spread > 1e-14 * np.abs(centre), spread, 1)  # a flat sample stays flat
