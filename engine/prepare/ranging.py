"""Putting a range that was dragged or typed among the steps."""

import math
import re

import numpy as np

from ..base.errors import DataError
from .step import Step
from .steps.spectral_range import Range

FAR_BEYOND = 30  # times the end of the axis: about halfway to a thousand, on a log scale


def range_from(start: str, end: str, action: str, axis: np.ndarray) -> Range:
    """From what was typed. An empty end is that of the axis."""
    try:
        ends = [_place(text.strip(), axis) if text.strip() else None for text in (start, end)]
    except ValueError:
        ends = [None, None]
    if ends == [None, None] or not all(math.isfinite(each or 0) for each in ends):
        raise DataError("Drag across the spectra, or type the ends of the range as numbers.")
    return Range(ends[0], ends[1], action)


def _place(text: str, axis: np.ndarray) -> float:
    """Of its two meanings, "1,500" has the one that is nearer to the axis in size."""
    if (
        re.fullmatch(r"[1-9]\d*,\d{3}", text)
        and float(text.replace(",", "")) < FAR_BEYOND * axis.max()
    ):
        return float(text.replace(",", ""))
    return float(text.replace(",", "."))


def with_range(steps: tuple[Step, ...], new: Range) -> tuple[Step, ...]:
    """It replaces the kept range, or the cuts that it overlaps.

    Ranges go first, so that what is left out has no say in a baseline or a normalisation. Cuts go
    before the kept range, which might otherwise leave them nothing to cut.
    """
    others = [step for step in steps if not (isinstance(step, Range) and _gives_way(step, new))]
    at = 0
    while at < len(others) and isinstance(step := others[at], Range) and step.action == "cut":
        at += 1
    return (*others[:at], new, *others[at:])


def without_ranges(steps: tuple[Step, ...]) -> tuple[Step, ...]:
    return tuple(step for step in steps if not isinstance(step, Range))


def _gives_way(old: Range, new: Range) -> bool:
    (old_low, old_high), (low, high) = old.ends, new.ends
    return old.action == new.action and (
        new.action == "keep" or (old_low <= high and low <= old_high)
    )
