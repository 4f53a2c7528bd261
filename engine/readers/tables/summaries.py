"""Rows that sum up other rows. The numbers decide: a person may be called Max."""

import re
import warnings

import numpy as np
import polars as pl

from ...base.notes import Note
from ...base.phrases import listed
from ...data.options import ReadOptions
from .grid import Grid
from .verdict import LIKELY, SURE, Verdict, ruling, switch
from .vocabulary import TOTAL

MOST_SUSPECTS, MOST_COMPARED, MOST_AT_THE_FOOT = 200, 8, 8
MOST_ROWS_UNPROMPTED = 100_000  # longer tables are not added up unless a row's name suggests it
ROUNDING = 0.06  # of a column's standard deviation, or of a smaller number itself

STATISTICS = {
    TOTAL: (np.nansum, np.nanmean),
    "median": (np.nanmedian,),
    r"min\w*": (np.nanmin,),
    r"max\w*": (np.nanmax,),
    r"s\.?d\.?|std.*|standard.? ?dev.*": (lambda block, axis: np.nanstd(block, axis, ddof=1),),
    "n|count": (lambda block, axis: np.isfinite(block).sum(axis),),
}


def summary_rows(
    grid: Grid,
    data: np.ndarray,
    named: pl.DataFrame,
    numeric: np.ndarray,
    filled: np.ndarray,
    line: str,
    options: ReadOptions,
) -> tuple[list[int], list[Note]]:
    """`named` are the first words that could be a statistic's name, with their rows."""
    chosen, labels = ruling(options, "summary-rows"), dict(named.select("row", "text").rows())
    labels = {row: text for row, text in labels.items() if data[row]}
    if chosen is False or data.sum() < 3 or not (labels or data.sum() <= MOST_ROWS_UNPROMPTED):
        return [], []
    rows = np.flatnonzero(data)
    values = grid.part(rows, numeric[-MOST_COMPARED:])
    names = {int(np.searchsorted(rows, row)): text for row, text in sorted(labels.items())}
    with warnings.catch_warnings(action="ignore"):  # of statistics on empty columns
        found = _borne_out(values, names) | _grand_totals(values, filled[rows])
    found |= {p: v for p, v in _at_the_foot(rows, names, filled).items() if p not in found}
    found = _nameless_at_the_foot(rows, filled, np.isnan(values).mean(axis=1) < 1 / 4) | found
    if not found:
        return [], []
    rest = range(max(found) + 1, len(rows))  # further statistics, under any name
    if len(rest) <= 3 and all(filled[rows[p]] < filled[rows[0]] for p in rest):
        found |= dict.fromkeys(rest, found[max(found)])
    places = sorted(found)
    verdict = Verdict("", SURE) if chosen else min(found.values(), key=lambda v: v.strength)
    which = [f"{rows[p] + 1} (“{names[p]}”)" if p in names else f"{rows[p] + 1}" for p in places]
    which_rows = f"{line.lower()}{'s' if places[1:] else ''} {listed(which, 6)}"
    note = verdict.note(
        f"Left out as summing up other rows: {which_rows}.",
        f"Is this a sample? It is {verdict.evidence}.",
        switch("Leave out", "summary-rows", True),
        switch("Use as samples", "summary-rows", False),
    )
    return rows[places].tolist(), [note]


def _agrees(row: np.ndarray, block: np.ndarray, label: str) -> bool:
    known = ~np.isnan(row) & (np.isfinite(block).sum(axis=0) > 1)
    if (
        not known.any() or (row[known] == 0).mean() > 1 / 2
    ):  # among many zeros, any row is the least
        return False
    row, block = row[known], block[:, known]
    slack = ROUNDING * np.minimum(np.nanstd(block, axis=0), np.abs(row) + 1)
    ways = next((of for name, of in STATISTICS.items() if re.match(f"(?i)({name})\\b", label)), ())
    # A row of totals often has means under rates, or nothing sensible under codes.
    right = np.sum([np.abs(row - of(block, axis=0)) <= slack for of in ways], axis=0) > 0
    return bool(np.mean(right) > 0.7)


def _borne_out(values: np.ndarray, names: dict[int, str]) -> dict[int, Verdict]:
    """Named rows that agree with all the samples, or with those since the last summary."""
    found: dict[int, Verdict] = {}
    plain, start = np.ones(len(values), bool), 0
    plain[list(names)] = False
    for place in list(names)[:MOST_SUSPECTS]:
        blocks = (values[plain], values[:place][plain[:place]], values[start:place])
        follows = place - 1 in found
        if follows or any(_agrees(values[place], block, names[place]) for block in blocks):
            found[place], start = Verdict("borne out by the numbers"), place + 1
    return found


def _grand_totals(values: np.ndarray, filled: np.ndarray) -> dict[int, Verdict]:
    """A first or last row, such as World, that is the sum of the rest; or a nameless mean."""
    found: dict[int, Verdict] = {}
    last = len(values) - 1
    feet = range(last, max(last - MOST_AT_THE_FOOT, 2 * last // 3), -1)
    for place, rest in ((0, values[1:]), *((place, values[:place]) for place in {last, *feet})):
        sums = np.nansum(rest, axis=0)
        adds_up = np.isclose(values[place], sums, rtol=0.005) & ((rest > 0).sum(axis=0) > 2)
        nameless = place == last > 2 and filled[place] < filled[:-1].min()
        if adds_up.sum() >= max(2, values.shape[1] / 2) or (
            nameless and _agrees(values[place], rest, "mean")
        ):
            following = range(place, len(values)) if place else [0]
            found |= dict.fromkeys(following, Verdict("the sum of the others"))
    return found


def _at_the_foot(rows: np.ndarray, names: dict[int, str], filled: np.ndarray) -> dict[int, Verdict]:
    """Last rows with the names of statistics, if they stand apart or one is called a total."""
    texts, top = list(names.values()), len(rows)
    while top > 1 and top - 1 in names and texts.count(names[top - 1]) == 1:
        top -= 1
    foot = range(top, len(rows))
    if foot and not filled[rows[top - 1] : rows[top]].all():
        return dict.fromkeys(foot, Verdict("set apart from the samples"))
    if any(re.match(f"(?i)({TOTAL})", names[place]) for place in foot):
        return dict.fromkeys(foot, Verdict("named like a total, but does not add up", LIKELY))
    return {}


def _nameless_at_the_foot(
    rows: np.ndarray, filled: np.ndarray, complete: np.ndarray
) -> dict[int, Verdict]:
    """A few last rows under a blank one, without the names and codes that all the others have."""
    for top in range(len(rows) - 1, len(rows) - 1 - min(len(rows) // 5, MOST_AT_THE_FOOT), -1):
        if not filled[rows[top - 1] : rows[top]].all():
            apart = filled[rows[top:]].max() < filled[rows[:top]].min() and complete[top:].all()
            verdict = Verdict("set apart from the samples, and has no name", LIKELY)
            return dict.fromkeys(range(top, len(rows)) if apart else (), verdict)
    return {}
