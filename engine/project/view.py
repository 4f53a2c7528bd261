"""How an analysis is looked at."""

from dataclasses import dataclass
from typing import Any

USUAL_SHARE = 0.95


@dataclass(frozen=True)
class View:
    """Every choice that changes the picture but not the fit."""

    k: int | None = None  # components kept; None follows `share`
    share: float | None = None  # None is what the data support, and `USUAL_SHARE` for images
    axes: tuple[int, int] = (0, 1)
    flipped: tuple[int, ...] = ()
    sample: int | None = None  # the dataset's row that the user is looking at
    colour_by: str | None = None  # None is the class, "" is nothing
    shape_by: str = ""
    hidden_groups: tuple[str, ...] = ()
    group_colours: tuple[tuple[str, str], ...] = ()
    titles: tuple[tuple[str, str], ...] = ()  # the user's own, by figure and place
    # The figures' own options that differ from their defaults, such as ("scree.log", True).
    options: tuple[tuple[str, Any], ...] = ()
