"""Keeping or cutting out a stretch of the axis."""

from dataclasses import dataclass

import numpy as np

from ...base.errors import DataError
from ...base.phrases import counted
from ..ranges import span_in_words
from ..stage import Kept, Stage
from ..step import SpectralStep, parameter

ACTIONS = {"keep": "Keep this range", "cut": "Cut it out"}


@dataclass(frozen=True)
class Range(SpectralStep):
    """Keep the part of the spectrum that matters, or cut out a disturbing band."""

    id, title = "range", "Spectral range"
    outlasts_presets = True
    start: float | None = parameter(None, "From", "In the units of the axis. Empty for its low end")
    end: float | None = parameter(None, "To", "In the units of the axis. Empty for its high end")
    action: str = parameter("keep", "Action", "What happens to the range", choices=ACTIONS)

    @property
    def ends(self) -> list[float]:
        start = -np.inf if self.start is None else self.start
        return sorted((start, np.inf if self.end is None else self.end))

    def learn(self, stage: Stage) -> Kept:
        axis, dataset = stage.axis, stage.dataset
        low, high = self.ends
        inside = (low <= axis) & (axis <= high)
        kept = inside if self.action == "keep" else ~inside
        if not inside.any() or not kept.any():
            raise DataError(
                f"That range would {'leave' if self.action == 'keep' or inside.any() else 'cut'} "
                f"nothing: the axis runs over {span_in_words(dataset, axis)}."
            )
        span = span_in_words(dataset, axis[inside])
        said = f"Only {span} was used" if self.action == "keep" else f"{span} excluded"
        return Kept(np.flatnonzero(kept), f"{said} ({counted(int(inside.sum()), 'point')}).")
