"""Whether each new sample belongs with the model's own, and if not, why."""

from typing import NamedTuple

import numpy as np

from ..base.errors import Progress
from ..base.phrases import listed
from ..data.dataset import named
from ..fit.result import Result
from .outliers import FEWEST_TO_JUDGE, new_outliers, novelties, reasons
from .peaks import place_in_words, strongest_variables

MOST_NAMED, MOST_EXPLAINED = 3, 1000
TOO_FEW = f"Outliers cannot be judged among fewer than {FEWEST_TO_JUDGE} samples."


class Verdicts(NamedTuple):
    usual: list[str]  # at 95%
    strict: list[str]  # at 99%
    nearest: list[str]
    responsible: list[str]


def verdicts(new: Result, result: Result, k: int, progress: Progress) -> Verdicts:
    found, responsible = new_outliers(new, result, k, progress).robust, [""] * len(new.rows)
    failed = np.flatnonzero(found.flagged)[:MOST_EXPLAINED]
    for done, position in enumerate(failed.tolist()):
        progress("Finding the reasons", done / len(failed))
        blamed = np.flatnonzero(new.model.weights == 0)[novelties(new, [position])[0]]
        if not len(blamed):
            t2_parts, residuals = reasons(new, found, position)
            off = found.q[position] / found.limits.q > found.t2[position] / found.limits.t2
            blamed = strongest_variables(new, residuals if off else t2_parts.clip(0), MOST_NAMED)
        responsible[position] = _in_words(new, new.columns[blamed])
    usual, strict = (
        np.where(fails, "fail", "pass" if found.judged else "not judged").tolist()
        for fails in (found.flagged, found.strictly_flagged)
    )
    return Verdicts(usual, strict, _nearest_classes(new, result, k, progress), responsible)


def _in_words(new: Result, columns: np.ndarray) -> str:
    axis, unit = new.dataset.axis, new.dataset.axis_unit
    if axis is None or not unit or (columns >= len(axis)).any():
        return named(new.variable_names, columns, MOST_NAMED)
    bands = [f"{place_in_words(axis, place)} {unit}" for place in axis[columns[:MOST_NAMED]]]
    return listed(bands, MOST_NAMED, len(columns))


def _nearest_classes(new: Result, result: Result, k: int, progress: Progress) -> list[str]:
    """By the distance to each class's centroid in the kept, unrotated scores."""
    names, least = np.full(len(new.rows), "", object), np.full(len(new.rows), np.inf)
    if classes := result.dataset.classes:
        known, own = (each.unrotated.with_flips(()).scores(k, progress) for each in (result, new))
        codes = classes.values[result.rows]
        for code in np.unique(codes[codes >= 0]):
            progress("Finding the nearest class", code / (codes.max() + 1))
            distances = np.square(own - known[codes == code].mean(axis=0)).sum(axis=1)
            names[distances < least] = (classes.levels or ())[code]
            least = np.minimum(least, distances)
    return names.tolist()


def verdict_sentence(new: Result, result: Result, k: int, progress: Progress) -> str:
    found = new_outliers(new, result, k, progress).robust
    failed = new.rows[found.flagged]
    if not found.judged and not len(failed):
        return "The model has too few samples to judge the new ones."
    names, strictly = new.dataset.sample_names, int(found.strictly_flagged.sum())
    if len(new.rows) == 1:
        verdict = "fails at 95% and at 99%" if strictly else "fails at 95%, but passes at 99%"
        return f"The new sample {named(names, new.rows)} {verdict if len(failed) else 'passes'}."
    if not len(failed):
        return f"All {len(new.rows):,} new samples pass."
    return (
        f"Failed among {len(new.rows):,} new samples: {len(failed):,} at 95% "
        f"({named(names, failed)}), {strictly:,} at 99%."
    )
