"""What scores can be plotted against: the order, numbers, and dates or times of day."""

import re

import numpy as np

from ..data.dataset import Annotation, Dataset

# Only spellings that cannot be misread: 03/04 is a day in either March or April.
MOMENT = re.compile(r"(\d{4}[-/]\d\d[-/]\d\d)?[ T]?(?:(\d?\d)(:\d\d(?::\d\d(?:\.\d+)?)?))?Z?")
UNITS = {"Days": 86_400, "Hours": 3600, "Minutes": 60, "Seconds": 1}
FEWEST_UNITS = 3  # that the whole series must last, for it to be counted in them


def quantities(dataset: Dataset) -> list[str]:
    """The annotations' names. It looks at one value of each, as the window asks often."""
    return [
        annotation.name
        for annotation in dataset.annotations
        if annotation.levels is None or not np.isnat(_moment("".join(annotation.levels[:1])))
    ]


def as_numbers(annotation: Annotation) -> tuple[np.ndarray, str]:
    """With an axis title. Moments are counted from the first; any that is no moment is NaN."""
    if annotation.levels is None:
        return annotation.values, annotation.name
    moments = np.array([*map(_moment, annotation.levels), np.datetime64("NaT")], "datetime64[ms]")
    seconds = (moments - np.nanmin(moments)) / np.timedelta64(1, "s")
    lasts = np.nanmax(seconds)
    unit = next((name for name, size in UNITS.items() if lasts >= FEWEST_UNITS * size), "Seconds")
    first = annotation.levels[np.nanargmin(seconds)]
    return seconds[annotation.values] / UNITS[unit], f"{unit} since {first}"


def _moment(text: str) -> np.datetime64:
    if not (found := MOMENT.fullmatch(text)) or not any(found.groups()):
        return np.datetime64("NaT")
    day, hour, rest = found.groups()
    try:
        return np.datetime64(
            f"{(day or '2000-01-01').replace('/', '-')}T{hour or 0:0>2}{rest or ''}"
        )
    except ValueError:
        return np.datetime64("NaT")
