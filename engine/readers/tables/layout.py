"""Finding the table in a sheet's first rows: its header, its width and where the data start."""

from dataclasses import dataclass

import numpy as np

from ...errors import DataError
from ..arrays import monotonic
from .cells import EMPTY, GAP, NUMBER, TEXT, Cells, kinds_of, parse_numbers
from .vocabulary import COMMENT, UNIT, meaning

MOST_HEAD_CELLS = 20_000_000


@dataclass(frozen=True)
class Layout:
    header: int | None
    start: int  # the first row that may hold data
    headings: list[str]  # one a column; empty where there is none
    numeric: np.ndarray  # for each column, whether it looks numeric so far
    shifted: bool = False  # R leaves out the heading over its row names


def find_layout(head: Cells, decimal: str, header_row: int | None) -> Layout:
    flat = parse_numbers(head.texts, decimal)
    span = int(min(head.lengths.max(initial=1), MOST_HEAD_CELLS // max(len(head.lengths), 1)))
    kinds = head.laid_out(kinds_of(head.texts, flat), span, EMPTY)
    numbers = head.laid_out(flat, span, np.nan)
    comments = np.array([bool(COMMENT.match(text)) for text in _first_cells(head)], bool)
    counts = (kinds == NUMBER).sum(axis=1) * ~comments
    counts[: header_row or 0] = 0
    if not counts.any():
        raise DataError(
            "No numbers were found in it. If it is a table, check the separator and the "
            "decimal mark in the import options."
        )
    # The row that the middle number stands in is typical, however many title lines there are.
    ordered = np.sort(counts)
    typical = ordered[np.searchsorted(np.cumsum(ordered), counts.sum() / 2)]
    rich = kinds[counts > typical / 2]
    numeric = (rich == NUMBER).sum(axis=0) >= np.maximum((rich == TEXT).sum(axis=0), 1)
    inside = kinds[:, numeric]
    known, words = np.isin(inside, (NUMBER, GAP)).sum(axis=1), (inside == TEXT).sum(axis=1)
    data = (counts > 0) & (known > typical / 2) & (known >= words)
    data = data if data.any() else counts > 0
    top, rows = _largest_section(head, kinds, data, 2 * words >= numeric.sum())
    width = int(np.bincount(head.lengths[rows]).argmax())
    if header_row is not None:
        header = header_row - 1 if header_row else None
    else:
        header = _named_header(head, kinds, numeric, comments, range(top, rows[0]), width)
        if _numbers_are_headings(head, kinds, numbers, numeric, rows, header is not None):
            header, rows = int(rows[0]), rows[1:]
    headings = [] if header is None else head.row(header)
    if headings and comments[header] and headings[0].startswith(("#", "%")):
        headings[0] = headings[0].lstrip("#% ")
    if headings[:1] == ["#"] and len(headings) == width + 1:
        del headings[0]
    while len(headings) > width and not headings[-1]:
        headings.pop()
    shifted = len(headings) == width - 1 and _has_row_names(kinds[rows], numbers[rows], width)
    headings = [""] * shifted + [" ".join(text.split()) for text in headings]
    width = max(width, len(headings))
    return Layout(
        header,
        (0 if header_row == 0 else int(rows[0])) if header is None else header + 1,
        headings + [""] * (width - len(headings)),
        np.pad(numeric, (0, width))[:width],
        shifted,
    )


def _first_cells(head: Cells) -> list[str]:
    if not len(head.texts):
        return [""] * len(head.lengths)
    texts = head.texts.gather(np.minimum(head.starts, len(head.texts) - 1)).to_list()
    return [text.strip() if length else "" for text, length in zip(texts, head.lengths)]


def _largest_section(
    head: Cells, kinds: np.ndarray, data: np.ndarray, heading: np.ndarray
) -> tuple[int, np.ndarray]:
    """The first row and the data rows of the main table, where instrument settings or a summary
    form small tables of their own. A new one starts at new headings after a gap, or wider ones."""
    filled = (kinds != EMPTY).sum(axis=1)
    sections: list[tuple[int, list[int]]] = [(0, [])]
    seen: list[list[str]] = []
    gap, widest = False, 0
    for row in range(len(kinds)):
        rows = sections[-1][1]
        if data[row]:
            rows.append(row)
            gap, widest = False, max(widest, filled[row])
        elif heading[row] and head.row(row) not in seen:
            seen.append(head.row(row))
            if rows and filled[row] > 1 and (gap or filled[row] > widest):
                sections.append((rows[-1] + 1, []))
                widest = 0
        gap = gap or not filled[row]
    top, rows = max(sections, key=lambda section: filled[section[1]].sum())
    return top, np.array(rows)


def is_units(texts: list[str]) -> bool:
    filled = [text for text in texts[:200] if text]
    return 2 * sum(bool(UNIT.fullmatch(text)) for text in filled) > len(filled)


def _named_header(
    head: Cells,
    kinds: np.ndarray,
    numeric: np.ndarray,
    comments: np.ndarray,
    above: range,
    width: int,
) -> int | None:
    """Of the rows of words above the data, the one that tells the columns apart best."""
    blank = ~kinds.any(axis=1)
    ranks = {}
    for row in above[-12:]:
        texts = head.row(row)
        short = len(texts) == width - 1
        names = [text for text, wanted in zip(texts, numeric[short:]) if wanted and text]
        spans_table = abs(len(texts) - width) <= 1 or (len(texts) > width and not comments[row])
        worded = (kinds[row, numeric] == NUMBER).sum() < max(len(names), 1)
        if (
            spans_table
            and worded
            and names
            and 2 * len(names) >= numeric.sum() + (len(names) == 1 < width)
        ):
            gaps = np.diff(blank[row : above.stop].astype(int), prepend=0).clip(0).sum()
            units = bool(ranks) and is_units(names)  # units stand under names, never alone
            ranks[row] = (
                not units,
                not comments[row],
                len(set(names)),
                len(texts) == width,
                -gaps,
                -row,
            )
    return max(ranks, key=ranks.__getitem__, default=None)


def _numbers_are_headings(
    head: Cells,
    kinds: np.ndarray,
    numbers: np.ndarray,
    numeric: np.ndarray,
    rows: np.ndarray,
    named: bool,
) -> bool:
    """Whether the first row of numbers names the columns: wavelengths, years or sample numbers."""
    if len(rows) < 2:
        return False
    first, rest = rows[0], rows[1:]
    columns = np.flatnonzero(kinds[first] == NUMBER)
    values, below = numbers[first, columns], numbers[np.ix_(rest, columns)]
    steps = np.diff(values)
    even = monotonic(values) and np.ptp(steps) <= 0.05 * np.abs(steps).max()
    alone = sum(map(monotonic, below[:20])) <= len(below[:20]) / 4
    if named:
        return len(values) >= 8 and even and alone
    low, high = np.fmin.reduce(below, axis=0), np.fmax.reduce(below, axis=0)
    reach = (high - low) * (1 + 10 / len(rest)) if len(rest) > 2 else np.inf
    apart = np.mean((values < low - reach) | (values > high + reach)) > 0.7
    whole = (values == values.round()).all() and np.nanmean(np.append(below % 1 > 0, 0)) > 0.6
    texts, worded = head.row(first), (kinds[rest] == TEXT).sum(axis=0)
    over_numbers = ((kinds[first] == TEXT) & numeric & (worded == 0)).any()
    over_words = [texts[c] for c in np.flatnonzero(worded[: len(texts)] > len(rest) / 2)]
    titled = any(
        meaning(text) and not any(map(str.isdigit, text)) and not _repeats(head, rest, text)
        for text in over_words
    )
    corner = kinds[first, 0] == EMPTY and (kinds[rest, 0] != EMPTY).all()
    counting = np.array_equal(values, np.arange(len(values))) and len(values) > 3
    distinct = len(np.unique(values)) == len(values)
    in_order = monotonic(values) and (len(values) >= 8 or (even and whole)) and (alone or whole)
    return bool(
        distinct
        and (
            over_numbers
            or titled
            or (corner and (whole or apart or even))
            or in_order
            or (apart and (whole or even))
            or (counting and alone)
        )
    )


def _repeats(head: Cells, rows: np.ndarray, text: str) -> bool:
    return any(text in head.row(row)[:3] + head.row(row)[-3:] for row in rows[:20])


def _has_row_names(kinds: np.ndarray, numbers: np.ndarray, width: int) -> bool:
    if not len(kinds) or width < 2 or (kinds[:, width - 1] == EMPTY).all():
        return False
    first = numbers[:, 0]
    return bool(
        (kinds[:, 0] == TEXT).any()
        or (len(np.unique(first)) == len(first) and not (first % 1).any())
    )
