"""The commonest steps as single options, such as --transform log2. They run in the usual order."""

from dataclasses import replace
from typing import Any

from ..base.errors import DataError
from .step import Step
from .steps import Filter, Log, Normalise, Snv, Sqrt, inserted
from .steps.savitzky_golay import FILTERS

SHORTHANDS: dict[str, dict[str, Step | None]] = {
    "normalise": {
        "none": None,
        "total": Normalise("total"),
        "median": Normalise("median"),
        "snv": Snv(),
    },
    "transform": {"none": None, "log2": Log("2"), "log10": Log("10"), "sqrt": Sqrt()},
    "filter": {"none": None} | {kind: Filter(kind) for kind in FILTERS},
}
DETAILS = {
    "log_offset": (Log, "offset"),
    "window": (Filter, "window"),
    "degree": (Filter, "degree"),
}


def with_shorthand(steps: tuple[Step, ...], given: dict[str, Any]) -> tuple[Step, ...]:
    """Each option takes the place of the steps of its kind, and keeps their details."""
    details = {
        option: getattr(step, name)
        for option, (kind, name) in DETAILS.items()
        for step in steps
        if isinstance(step, kind)
    }
    for option, choices in SHORTHANDS.items():
        if option not in given:
            continue
        if given[option] not in choices:
            raise DataError(f"The setting '{option}' must be one of: {', '.join(choices)}.")
        kinds = {type(step) for step in choices.values()}
        steps = tuple(step for step in steps if type(step) not in kinds)
        if chosen := choices[given[option]]:
            steps = inserted(steps, chosen)
    for option, (kind, name) in DETAILS.items():
        if (value := given.get(option, details.get(option))) is not None:
            steps = tuple(replace(s, **{name: value}) if isinstance(s, kind) else s for s in steps)
    return steps
