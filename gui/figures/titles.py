"""The user's own titles on an exported figure."""

from dataclasses import replace

from engine.project.view import View

from ..plotting.marks import Axis, Figure


def _key(name: str, usual: str) -> str:
    """Includes the usual text, so a title typed for PC1 (73.0%) never labels another axis."""
    return f"{name}/{usual}"


def editable_titles(figure: Figure, name: str) -> dict[str, tuple[str, str]]:
    """For each place: the key of its title in the view, and its usual text."""
    found = {"Title": ""}
    for place, axes in (
        ("X axis", [c.x for c in figure.charts]),
        ("Y axis", [c.y for c in figure.charts]),
    ):
        for axis in [axis for axis in axes if axis and axis.title][:1]:
            found[place] = axis.usual_title or axis.title
    return {place: (_key(name, usual), usual) for place, usual in found.items()}


def retitled(figure: Figure, name: str, view: View) -> Figure:
    own = dict(view.titles)

    def renamed(axis: Axis | None) -> Axis | None:
        return (
            replace(axis, title=own.get(_key(name, axis.title), axis.title), usual_title=axis.title)
            if axis and axis.title
            else axis
        )

    rows = [
        [replace(chart, x=renamed(chart.x), y=renamed(chart.y)) for chart in row]
        for row in figure.rows
    ]
    return replace(figure, rows=rows, title=own.get(_key(name, ""), ""))
