"""The user's own look, which is put on every figure once it is built."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal

from ..plotting.marks import Axis, Chart, Figure, Labels, Legend, Mark, Points
from .greyscale import in_grey
from .options import Options, option
from .scene import Scene

Pairs = tuple[tuple[str, str], ...]
LEGEND_PLACES = {
    "usual": "Usual",
    "right": "At the right",
    "above": "Above",
    "top left": "Inside, top left",
    "top right": "Inside, top right",
    "bottom left": "Inside, bottom left",
    "bottom right": "Inside, bottom right",
    "none": "None",
}


@dataclass(frozen=True)
class Look(Options):
    """Shared by all figures."""

    id = "look"
    point_size: int = option(100, "Point size", limits=(30, 300), step=10, suffix=" %")
    text_size: int = option(
        100,
        "Text on screen",
        "As far as the panel has room",
        limits=(80, 250),
        step=10,
        suffix=" %",
    )
    grey: bool = option(False, "Greyscale", "Tell groups and curves apart without colour")
    group_order: tuple[str, ...] = ()
    group_names: Pairs = ()
    variable_names: Pairs = ()

    def order_of(self, groups: Sequence[str | None]) -> list[int]:
        """Their positions, in the user's order. Those that it does not name come last."""
        ranks: dict[str | None, int] = {name: rank for rank, name in enumerate(self.group_order)}
        return sorted(range(len(groups)), key=lambda index: ranks.get(groups[index], len(ranks)))


@dataclass(frozen=True)
class Framing(Options):
    """Each figure has its own. Limits and labels go by the axes' titles, so by what is shown."""

    legend: str = option("usual", "Legend", "Where it stands", choices=LEGEND_PLACES)
    limits: tuple[tuple[str, float | None, float | None], ...] = ()
    labels: tuple[tuple[str, str, float, float], ...] = ()  # the plane, the text, and its offset


def title_key(owner: str, usual: str) -> str:
    """Includes the usual text, so a title typed for PC1 (73.0%) never labels another axis."""
    return f"{owner}/{usual}"


def plane_of(chart: Chart) -> str:
    return " / ".join(axis.usual_title for axis in (chart.x, chart.y) if axis)


def editable_axes(figure: Figure) -> dict[Literal["X", "Y"], Axis]:
    charts = [chart for row in figure.rows for chart in row]
    across = [chart.x for chart in charts if chart.x and chart.x.title and not chart.x.hidden]
    up = [chart.y for chart in charts if chart.y and chart.y.title and not chart.y.hidden]
    found: dict[Literal["X", "Y"], list[Axis]] = {"X": across, "Y": up}
    return {way: axes[0] for way, axes in found.items() if axes}


@dataclass(frozen=True)
class _Renamed(Sequence[str]):
    """Without going through a million names."""

    names: Sequence[str]
    own: Pairs

    def __len__(self) -> int:
        return len(self.names)

    def __getitem__(self, index: Any) -> Any:
        return dict(self.own).get(self.names[index], self.names[index])


class _Dresser:
    def __init__(self, scene: Scene, owner: str) -> None:
        self.owner, self.titles = owner, dict(scene.view.titles)
        self.look, self.framing = scene.options(Look), scene.options(Framing, owner)
        self.groups, self.variables = dict(self.look.group_names), dict(self.look.variable_names)

    def axis(self, axis: Axis | None) -> Axis | None:
        if not axis:
            return None
        usual, span, ticks = axis.title, axis.span, axis.ticks
        for title, low, high in self.framing.limits:
            least, most = sorted(axis.span)
            ends = (least if low is None else low, most if high is None else high)
            if title == usual and ends[0] < ends[1]:
                span = ends if axis.span[0] < axis.span[1] else (ends[1], ends[0])
        if ticks and axis.named:
            own = self.groups | self.variables
            ticks = {at: own.get(name, name) for at, name in ticks.items()}
        title = self.titles.get(title_key(self.owner, usual), usual) if usual else ""
        return replace(axis, title=title, usual_title=usual, span=span, ticks=ticks)

    def mark(self, mark: Mark) -> Mark:
        if isinstance(mark, Points) and mark.of:
            return replace(mark, enlarged=self.look.point_size / 100)
        if isinstance(mark, Labels) and mark.of_arrows and self.variables:
            return replace(mark, texts=_Renamed(mark.texts, self.look.variable_names))
        return mark

    def legend(self, legend: Legend) -> Legend:
        order = self.look.order_of([entry.group for entry in legend.entries])
        entries = [
            replace(entry, text=self.groups[entry.group]) if entry.group in self.groups else entry
            for entry in map(legend.entries.__getitem__, order)
        ]
        if (place := self.framing.legend) != "usual":
            corner = "" if place in ("right", "above") else place
            legend = replace(legend, above=place == "above", corner=corner, movable=False)
        title = self.variables.get(legend.title, legend.title)
        return replace(legend, entries=entries, title=title, more=[*map(self.legend, legend.more)])

    def chart(self, chart: Chart) -> Chart:
        x, y = self.axis(chart.x), self.axis(chart.y)
        made = replace(
            chart,
            marks=[*map(self.mark, chart.marks)],
            x=x,
            y=y,
            legend=self.legend(chart.legend)
            if chart.legend and self.framing.legend != "none"
            else None,
            limited=chart.limited
            or any(
                own and usual and own.span != usual.span
                for own, usual in ((x, chart.x), (y, chart.y))
            ),
            owner=self.owner,
        )
        labels, here = self.framing.labels, plane_of(made)
        made = replace(
            made, moved={text: (dx, dy) for plane, text, dx, dy in labels if plane == here}
        )
        return in_grey(made) if self.look.grey else made


def dressed(figure: Figure, scene: Scene, owner: str) -> Figure:
    dresser = _Dresser(scene, owner)
    return replace(
        figure,
        rows=[[*map(dresser.chart, row)] for row in figure.rows],
        title=dresser.titles.get(title_key(owner, ""), ""),
        magnified=max(figure.magnified, 1) * dresser.look.text_size / 100,
    )
