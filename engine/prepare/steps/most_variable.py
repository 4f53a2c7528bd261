"""Keeping the variables that vary most."""

from dataclasses import dataclass

import numpy as np

from ...base.phrases import counted
from ..stage import Kept, Stage
from ..step import TableStep, parameter


@dataclass(frozen=True)
class MostVariable(TableStep):
    """Keep the genes or peaks that differ most between the samples."""

    id, title = "most-variable", "Most variable"
    count: int = parameter(500, "How many", "The number of variables to keep", least=1)

    def learn(self, stage: Stage) -> Kept:
        p = stage.shape[1]
        if p <= self.count:
            return Kept(np.arange(p), f"All {counted(p, 'variable')} went into the fit.")
        order = np.argsort(-stage.moments()[1], kind="stable")
        said = f"Of {p:,} variables, the {self.count:,} with the largest variance were kept."
        return Kept(np.sort(order[: self.count]), said)
