"""The preparation steps, one a module, and how they are spelled on the command line."""

import re

from ...base.errors import DataError
from ..step import Parameter, Step
from .absorbance import Absorbance
from .baseline import Baseline
from .categories import Categories
from .despike import Despike
from .divide import Divide
from .hellinger import Hellinger
from .log_ratio import Clr
from .logarithm import Log
from .low_counts import DropLow
from .most_variable import MostVariable
from .msc import Msc
from .normalise import Normalise
from .remove_batch import RemoveBatch
from .savitzky_golay import Filter
from .snv import Snv
from .spectral_range import Range
from .square_root import Sqrt
from .stabilise import Stabilise

# In the order in which they usually run, which is where the window inserts a new one.
KINDS: tuple[type[Step], ...] = (
    Range,
    Absorbance,
    Despike,
    Baseline,
    DropLow,
    Divide,
    Normalise,
    Log,
    Sqrt,
    Stabilise,
    Hellinger,
    Clr,
    Snv,
    Msc,
    Filter,
    RemoveBatch,
    MostVariable,
    Categories,
)
STEPS = {kind.id: kind for kind in KINDS}


def step(text: str) -> Step:
    """The step that is written as NAME or NAME:key=value,key=value."""
    name, _, rest = text.partition(":")
    if not (kind := STEPS.get(name.strip().lower())):
        raise DataError(f"There is no step '{name}'. The steps are {', '.join(STEPS)}.")
    parameters, values = {each.name: each for each in kind.parameters()}, {}
    for setting in filter(None, re.split(r",(?=\s*\w+=)", rest)):  # a name may hold a comma
        key, _, value = (part.strip() for part in setting.partition("="))
        if key not in parameters:
            raise DataError(f"The step {kind.id} has no '{key}'. Write it as {usage(kind)}.")
        try:
            values[key] = parameters[key].kind(value)
        except ValueError:
            values[key] = value  # which the step refuses, saying what it wants
    return kind(**values)


def usage(kind: type[Step]) -> str:
    def shown(each: Parameter) -> str:
        if each.choices:
            return "|".join(each.choices)
        return {int: "N", float: "X", str: "COLUMN"}[each.kind]

    settings = ",".join(f"{each.name}={shown(each)}" for each in kind.parameters())
    return f"{kind.id}:{settings}" if settings else kind.id


def inserted(steps: tuple[Step, ...], new: Step) -> tuple[Step, ...]:
    """With `new` after the last step that usually runs no later than it."""
    rank = KINDS.index(type(new))
    earlier = [index for index, each in enumerate(steps) if KINDS.index(type(each)) <= rank]
    place = max(earlier, default=-1) + 1
    return (*steps[:place], new, *steps[place:])
