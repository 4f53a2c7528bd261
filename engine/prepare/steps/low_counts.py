"""Leaving out the variables that were hardly counted."""

from dataclasses import dataclass

import numpy as np

from ...base.errors import DataError
from ...base.phrases import counted
from ..stage import Kept, Stage
from ..step import TableStep, parameter

SUM_DIGITS = 6  # so that a sum of whole numbers is whole, although it comes from their mean


@dataclass(frozen=True)
class DropLow(TableStep):
    """Leave out genes with so few reads that they hold only noise."""

    id, title = "drop-low", "Drop low counts"
    total: float = parameter(10, "Least total", "A variable's sum over all samples", least=0)

    def learn(self, stage: Stage) -> Kept:
        totals = (stage.moments()[0] * stage.shape[0]).round(SUM_DIGITS)
        kept = np.flatnonzero(totals >= self.total)
        if not len(kept):
            raise DataError(f"No variable has a total of {self.total:g} or more.")
        if len(kept) == len(totals):
            return Kept(kept, f"No variable had a total below {self.total:g}.")
        dropped = counted(len(totals) - len(kept), "was", "were")
        return Kept(
            kept,
            f"Of {len(totals):,} variables, {dropped} left out for a total below {self.total:g}.",
        )
