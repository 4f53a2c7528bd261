"""Where a chart has more rows of named bars than there is room for, the weakest go."""

from dataclasses import replace

import numpy as np

from .marks import Axis, Bars, Chart, Mark


def strongest_rows(chart: Chart, most: int) -> Chart:
    """The chart then says how many it shows. A bar is never drawn without its name."""
    names = chart.y
    if not names or not names.ranks:
        return chart
    kept = sorted(names.ranks[:most])
    if len(kept) < names.total:  # charts that share another's names keep its line for the note
        chart = replace(
            chart, note=f"{len(kept)} strongest of {names.total:,}" if names.ticks else " "
        )
    if len(kept) == len(names.ranks):
        return chart

    def narrowed(axis: Axis | None) -> Axis | None:
        if not axis:
            return None
        ticks = {float(row): axis.ticks[old] for row, old in enumerate(kept)} if axis.ticks else {}
        return replace(axis, span=(len(kept) - 0.4, -0.6), ticks=ticks)

    def thinned(mark: Mark) -> Mark:
        if not isinstance(mark, Bars):
            return mark
        rows = np.round(mark.places)
        stay = np.isin(rows, kept)
        places = mark.places - rows + np.searchsorted(kept, rows)
        ids = None if mark.ids is None else mark.ids[stay]
        return replace(mark, places=places[stay], values=mark.values[stay], ids=ids)

    marks = [thinned(mark) for mark in chart.marks]
    return replace(chart, marks=marks, y=narrowed(names), right=narrowed(chart.right))
