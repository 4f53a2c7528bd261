"""A chart that survives printing in black and white. Groups get their shapes in `samples`."""

from dataclasses import replace

from engine.base.colouring import DIVERGING, GREYS, signed_as_grey

from ..plotting.marks import (
    Arrows,
    Bars,
    Chart,
    Heatmap,
    Labels,
    Legend,
    Line,
    Mark,
    Points,
    Raster,
    Rule,
    Tiles,
)

TONES = ("ink", "#9aa0a8", "muted", "#c0c4cb")  # apart in print, and visible in the dark theme
GRADIENT = ("#343941", "#c9cdd3")
NEUTRAL = {"paper", "ink", "muted", "faint", "line", "edge", *TONES}


def in_grey(chart: Chart) -> Chart:
    """Each colour of the bars becomes a tone, and each of the curves a pattern of dashes."""

    def coloured(kind: type[Bars | Line]) -> list[str]:
        colours = (mark.colour for mark in chart.marks if isinstance(mark, kind))
        return [colour for colour in dict.fromkeys(colours) if colour not in NEUTRAL]

    def uses_ink(kind: type[Bars | Line]) -> bool:
        return any(isinstance(mark, kind) and mark.colour == "ink" for mark in chart.marks)

    tones = {c: TONES[(2 + i) % len(TONES)] for i, c in enumerate(coloured(Bars))}
    dashes = {c: i for i, c in enumerate(coloured(Line), uses_ink(Line))}
    gradient = bool(chart.legend and chart.legend.scale)

    def tone(colour: str) -> str:
        return colour if colour in NEUTRAL else tones.get(colour, "ink")

    def greyed(mark: Mark) -> Mark:
        if isinstance(mark, Line):
            return replace(
                mark, colour=tone(mark.colour), dashed=dashes.get(mark.colour, mark.dashed)
            )
        if isinstance(mark, Bars | Rule | Arrows | Labels):
            return replace(mark, colour=tone(mark.colour))
        if isinstance(mark, Points) and not (gradient and mark.colours is not None):
            return replace(mark, palette=[*map(tone, mark.palette)])
        if isinstance(mark, Heatmap) or (isinstance(mark, Raster) and mark.signed):
            return replace(mark, pixels=signed_as_grey(mark.pixels))
        if isinstance(mark, Tiles):
            return replace(mark, images=[*map(signed_as_grey, mark.images)])
        return mark

    def keyed(legend: Legend) -> Legend:
        entries = [
            replace(entry, colour=tone(entry.colour), dashed=dashes.get(entry.colour, entry.dashed))
            for entry in legend.entries
        ]
        scale = legend.scale
        if scale and scale.colours == DIVERGING:
            scale = replace(scale, colours=GREYS)
        return replace(legend, entries=entries, scale=scale)

    return replace(
        chart,
        marks=[*map(greyed, chart.marks)],
        legend=chart.legend and keyed(chart.legend),
        right=chart.right and replace(chart.right, colour="ink"),
    )
