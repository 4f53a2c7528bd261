"""A figure as a plain value. It is built on a worker thread, and can be painted anywhere."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

SHAPES = ("circle", "square", "triangle", "diamond", "wedge")
NEW_SAMPLE = len(SHAPES)  # a star, which no group is given
Numbers = np.ndarray | Sequence[float]


@dataclass(frozen=True, eq=False)
class Points:
    x: np.ndarray
    y: np.ndarray
    palette: Sequence[str] = ("accent",)
    colours: np.ndarray | None = None  # indices into the palette
    shapes: np.ndarray | int = 0
    size: float | None = None  # None suits the number of points; 0 shows only selected ones
    of: str = ""  # "samples" or "variables" can be selected; "new" ones only named
    ids: np.ndarray | None = None  # their rows or columns in the dataset
    outlined: bool = False


@dataclass(frozen=True, eq=False)
class Line:
    x: Numbers
    y: Numbers  # NaN breaks the line
    colour: str = "accent"
    width: float = 1.5
    dashed: bool = False
    filled: bool = False


@dataclass(frozen=True, eq=False)
class Bars:
    places: np.ndarray
    values: np.ndarray
    colour: str = "accent"
    sideways: bool = False
    base: float = 0
    thickness: float = 0.72
    ids: np.ndarray | None = None  # the variables that the bars stand for


@dataclass(frozen=True)
class Rule:
    at: float
    upright: bool = True
    colour: str = "edge"
    label: str = ""
    dashed: bool = False
    grip: bool = False  # shows that it can be dragged


@dataclass(frozen=True, eq=False)
class Arrows:
    x: np.ndarray
    y: np.ndarray
    colour: str = "ink"
    dashed: bool = False


@dataclass(frozen=True, eq=False)
class Labels:
    """Beside their points. Earlier ones go first, and one that finds no room is left out."""

    x: Numbers
    y: Numbers
    texts: Sequence[str]
    colour: str = "ink"
    ids: np.ndarray | None = None  # index the texts, if these are not one a point


@dataclass(frozen=True)
class Flags:
    """Named places along the x axis, which can be clicked."""

    places: dict[str, int]
    poles: bool = False  # only the lines, so that they can pass behind other marks


@dataclass(frozen=True, eq=False)
class Heatmap:
    """Cell (row, column) is centred on x = column, y = row."""

    pixels: np.ndarray
    texts: Sequence[Sequence[str]] = ()


@dataclass(frozen=True, eq=False)
class Tiles:
    """Images with square pixels and a caption each, in as large a grid as fits."""

    images: Sequence[np.ndarray]
    captions: Sequence[str]
    columns: int = 0  # 0 finds the best fit
    rows: int = 0
    actions: Sequence[Any] = ()  # what a click on each reports
    faded: Sequence[bool] = ()


Mark = Points | Line | Bars | Rule | Arrows | Labels | Flags | Heatmap | Tiles


@dataclass(frozen=True)
class Axis:
    title: str = ""
    span: tuple[float, float] = (0, 1)  # a falling span turns the axis round
    ticks: dict[float, str] | None = None  # None chooses round numbers
    whole: bool = False
    suffix: str = ""
    usual_title: str = ""  # which the user's own may have replaced


@dataclass(frozen=True)
class Entry:
    text: str
    colour: str
    shape: int | None = 0  # None is a line
    group: bool = False  # a click hides or shows it
    hidden: bool = False


@dataclass(frozen=True)
class Scale:
    """A colour bar."""

    colours: tuple[str, ...]
    low: float
    high: float


@dataclass(frozen=True)
class Legend:
    entries: Sequence[Entry] = ()
    title: str = ""
    scale: Scale | None = None
    above: bool = False  # in one line over the plot, not beside it


@dataclass(frozen=True, eq=False)
class Chart:
    marks: Sequence[Mark]
    x: Axis | None = None  # None leaves the chart bare
    y: Axis | None = None
    right: Axis | None = None  # its ticks are placed in the units of y
    title: str = ""
    legend: Legend | None = None
    equal: bool = False
    zoom: str = "xy"
    grip: str = ""  # what a click or drag reports, in place of selecting or panning
    action: tuple[str, Any] | None = None  # what a click anywhere on it reports
    weight: float = 1  # its share of the row's width


@dataclass(frozen=True, eq=False)
class Figure:
    rows: Sequence[Sequence[Chart]]
    caption: str = ""  # remarks, under the panel
    heights: Sequence[float] = field(default_factory=tuple)
    title: str = ""
    hint: str = ""  # what can be done with it in the window
    description: str = ""  # what it shows, for a reader of the report
    aligned: bool = False  # the plotting areas line up, whatever their labels need

    @property
    def charts(self) -> list[Chart]:
        return [chart for row in self.rows for chart in row]


def span_of(*values: Numbers, margin: float = 0.06) -> tuple[float, float]:
    """A range that shows all of the values, with a little air."""
    known = [np.asarray(some, float) for some in values if np.size(some)]
    low = min((float(np.fmin.reduce(some, axis=None, initial=np.inf)) for some in known), default=0)
    high = max(
        (float(np.fmax.reduce(some, axis=None, initial=-np.inf)) for some in known), default=0
    )
    if not np.isfinite(high - low):
        return 0, 1
    air = margin * (high - low) if high > low else abs(high) / 2 or 1
    return low - air, high + air


def among(mask: np.ndarray, ids: np.ndarray | int) -> np.ndarray:
    """Which ids are selected. Variables that a preparation step adds lie beyond the mask."""
    return mask.take(ids, mode="clip") & (ids < len(mask))
