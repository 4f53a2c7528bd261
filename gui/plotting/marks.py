"""A figure as a plain value. It is built on a worker thread, and can be painted anywhere."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

FILLED_SHAPES = ("circle", "triangle", "square", "diamond", "wedge")
SHAPES = (*FILLED_SHAPES, *(f"open {shape}" for shape in FILLED_SHAPES))
SQUARE = SHAPES.index("square")
NEW_SAMPLE, UNKNOWN = len(SHAPES), len(SHAPES) + 1  # a star and a cross, which no group is given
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
    enlarged: float = 1
    opacity: float = 0.88
    depth: np.ndarray | None = None  # higher ones are painted later


@dataclass(frozen=True, eq=False)
class Line:
    x: Numbers
    y: Numbers  # NaN breaks the line
    colour: str = "accent"
    width: float = 1.5
    dashed: int = 0  # 1 is dashes, 2 dots, 3 both
    filled: bool = False


@dataclass(frozen=True, eq=False)
class Segments:
    starts: np.ndarray  # 2 × segments
    ends: np.ndarray
    colour: str = "faint"
    width: float = 0.7


@dataclass(frozen=True)
class Text:
    x: float
    y: float
    text: str
    colour: str = "ink"
    small: bool = False
    angle: float = 0  # degrees, anticlockwise
    left: bool = False  # it starts at the place, and is not centred on it


@dataclass(frozen=True, eq=False)
class Bars:
    places: np.ndarray
    values: np.ndarray
    colour: str = "accent"
    sideways: bool = False
    base: float = 0
    thickness: float = 0.72  # 0 joins them into one area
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


class Excerpt(NamedTuple):
    """With more than `all_up_to` in view, the `first` are labelled, or as many as fit well."""

    all_up_to: int
    first: int
    which: str  # such as "outermost"


USUAL_EXCERPT = Excerpt(40, 20, "first")


@dataclass(frozen=True, eq=False)
class Labels:
    """Each is placed beside its mark, or joined to it by a leader."""

    x: Numbers
    y: Numbers
    texts: Sequence[str]
    colour: str = "ink"
    ids: np.ndarray | None = None  # index the texts, if these are not one a point
    of: str = ""  # as for points
    of_arrows: bool = False
    excerpt: Excerpt = USUAL_EXCERPT


class Flag(NamedTuple):
    text: str
    at: float
    action: Any  # what a click on it reports


@dataclass(frozen=True)
class Flags:
    """Named places along the x axis."""

    flags: Sequence[Flag]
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


@dataclass(frozen=True, eq=False)
class Raster:
    """An image at a place in the chart."""

    pixels: np.ndarray  # bytes of red, green, blue and perhaps opacity
    x: tuple[float, float]  # before its first column and after its last
    y: tuple[float, float]
    ids: np.ndarray | None = None  # each pixel's row in the dataset, or -1
    signed: bool = False  # its colours run from blue to red


@dataclass(frozen=True, eq=False)
class Curves:
    """Samples as curves."""

    x: np.ndarray
    values: np.ndarray  # one row a curve
    colours: np.ndarray  # red, green and blue of each
    ids: np.ndarray
    picture: Raster | None = None  # stands in for them where they are too many to stroke
    opacity: float = 1


Mark = (
    Points
    | Line
    | Segments
    | Text
    | Bars
    | Rule
    | Arrows
    | Labels
    | Flags
    | Heatmap
    | Tiles
    | Raster
    | Curves
)


@dataclass(frozen=True)
class Axis:
    title: str = ""
    span: tuple[float, float] = (0, 1)  # a falling span turns the axis round
    ticks: dict[float, str] | None = None  # None chooses round numbers
    whole: bool = False
    suffix: str = ""
    named: bool = False  # the ticks are names, one for each row or column
    ranks: Sequence[int] = ()  # rows of bars, the strongest first; the last go if room is short
    total: int = 0  # of which those rows are an excerpt
    hidden: bool = False  # it only gives the span
    colour: str = "ink"  # of the title
    usual_title: str = ""  # which the user's own may have replaced


@dataclass(frozen=True)
class Entry:
    text: str
    colour: str
    shape: int | None = 0  # None is a line
    group: str = ""  # its name in the data, whatever the text
    hidden: bool | None = None  # unless it is None, a click hides or shows the group
    dashed: int = 0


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
    above: bool = False  # in lines over the plot, not beside it
    movable: bool = False  # it goes above if that leaves a plot with equal axes larger
    corner: str = ""  # inside the plot, such as "top left"
    more: Sequence["Legend"] = ()  # further sections, such as one for the shapes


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
    note: str = ""  # what it leaves out
    limited: bool = False  # with equal axes, the frame gives way and not the spans
    owner: str = ""  # the id of the figure that it belongs to
    moved: Mapping[str, tuple[float, float]] = field(
        default_factory=dict
    )  # labels, from their marks


@dataclass(frozen=True, eq=False)
class Figure:
    rows: Sequence[Sequence[Chart]]
    caption: str = ""  # remarks, under the panel
    heights: Sequence[float] = field(default_factory=tuple)
    title: str = ""
    hint: str = ""  # what can be done with it in the window
    description: str = ""  # what it shows, for a reader of the report
    aligned: bool = False  # the plotting areas line up, whatever their labels need
    parts: Sequence["Figure"] = ()  # in place of rows: whole figures, each under its heading
    columns: int = 1  # of parts
    magnified: float = 1  # on screen

    @property
    def heading(self) -> Chart:
        return Chart([Text(0, 0.5, self.title, left=True)])

    @property
    def charts(self) -> list[Chart]:
        own = [chart for row in self.rows for chart in row]
        return own + [chart for part in self.parts for chart in (part.heading, *part.charts)]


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
    """Which ids are selected. Those of new samples may lie beyond the mask."""
    return mask.take(ids, mode="clip") & (ids < len(mask))


def round_ticks(
    low: float, high: float, count: float, whole: bool = False
) -> tuple[float, list[float]]:
    """The step, and about so many round numbers within the span."""
    rough = (high - low) / count
    if not 0 < rough < math.inf:
        return 1, []
    power = 10.0 ** math.floor(math.log10(rough))
    step = max(next(m * power for m in (1, 2, 5, 10) if m * power >= 0.65 * rough), whole)
    first, last = math.ceil(low / step), math.floor(high / step)
    return step, [n * step for n in range(first, last + 1)[:50]]
