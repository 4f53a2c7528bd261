"""Finding the table in a sheet's first rows: its header, its width and where the data start."""

from dataclasses import dataclass

import numpy as np

from ...base.errors import DataError
from ..spectra import monotonic
from .answers import answer_cells
from .cells import EMPTY, GAP, NUMBER, TEXT, Cells, kinds_of, parse_numbers
from .vocabulary import COMMENT, is_units, meaning

MOST_HEAD_CELLS = 20_000_000
MOST_ROWS_OF_HEADINGS = 12


@dataclass(frozen=True)
class Layout:
    header: int | None
    start: int  # the first row that may hold data
    headings: list[str]  # one a column; empty where there is none
    numeric: np.ndarray  # for each column, whether it looks numeric so far
    shifted: bool  # R leaves out the heading over its row names
    answers: np.ndarray  # the columns of worded answers, which count as numeric
    fractional: bool  # the first column holds nothing but measurements so far


class Head:
    """The first rows, with what kind each cell is and which columns look numeric."""

    def __init__(self, cells: Cells, decimal: str, skipped: int, scores: bool | None) -> None:
        flat = parse_numbers(cells.texts, decimal)
        span = int(min(cells.lengths.max(initial=1), MOST_HEAD_CELLS // max(len(cells.lengths), 1)))
        self.row, self.lengths = cells.row, cells.lengths
        self.kinds = cells.laid_out(kinds_of(cells.texts, flat), span, EMPTY)
        self.numbers = cells.laid_out(flat, span, np.nan)
        answers = answer_cells(cells, self.kinds, asked=bool(scores)) & (scores is not False)
        self.kinds, self.answers = np.where(answers, NUMBER, self.kinds), answers.any(axis=0)
        self.comment = np.array([bool(COMMENT.match(text)) for text in cells.first_cells()], bool)
        counts = (self.kinds == NUMBER).sum(axis=1) * ~self.comment
        counts[:skipped] = 0
        if not counts.any():
            raise DataError(
                "No rows of numbers were found in it. If it has any, check the separator and the "
                "decimal mark in the import options."
            )
        # The row that the middle number stands in is typical, however many title lines there are.
        ordered = np.sort(counts)
        typical = ordered[np.searchsorted(np.cumsum(ordered), counts.sum() / 2)]
        rich = self.kinds[counts > typical / 2]
        self.numeric = (rich == NUMBER).sum(axis=0) >= (rich == TEXT).sum(axis=0).clip(1)
        inside = self.kinds[:, self.numeric]
        known, words = np.isin(inside, (NUMBER, GAP)).sum(axis=1), (inside == TEXT).sum(axis=1)
        data = (counts > 0) & (known > typical / 2) & (known >= words)
        self.is_data = data if data.any() else counts > 0
        self.is_heading = 2 * words >= self.numeric.sum()


def find_layout(cells: Cells, decimal: str, header_row: int | None, scores: bool | None) -> Layout:
    """`scores` is whether the user wants worded answers scored, if they have said."""
    head = Head(cells, decimal, header_row or 0, scores)
    top, rows = _largest_section(head)
    width = int(np.bincount(head.lengths[rows]).argmax())
    if header_row is not None:
        header = header_row - 1 if header_row else None
    else:
        header = _worded_header(head, range(top, rows[0]), width)
        if len(rows) > 1 and _numbers_are_headings(head, rows[0], rows[1:], header is not None):
            header, rows = int(rows[0]), rows[1:]
    headings = [] if header is None else _headings(head, header, width)
    shifted = len(headings) == width - 1 and _has_row_names(head, rows, width)
    headings = [""] * shifted + headings
    width = max(width, len(headings))
    if not head.numeric[:width].any():
        raise DataError(
            "No column holds mostly numbers. Check the separator in the import options."
        )
    start = header + 1 if header is not None else _start_without_header(head, top, rows[0], width)
    if header is not None and rows[0] == start and _is_second_axis(head, header, rows):
        start += 1
    numeric = np.pad(head.numeric, (0, width))[:width]
    first = head.numbers[rows, 0]
    return Layout(
        header,
        start,
        headings + [""] * (width - len(headings)),
        numeric,
        shifted,
        np.flatnonzero(head.answers[:width]),
        bool((first % 1 > 0).any() and not np.isnan(first).any()),
    )


def _largest_section(head: Head) -> tuple[int, np.ndarray]:
    """The first row and the data rows of the main table.

    Instrument settings or a summary may form small tables of their own. A new table starts at
    new headings that follow a blank row, or that are wider than the rows before them.
    """
    filled = (head.kinds != EMPTY).sum(axis=1)
    sections: list[tuple[int, list[int]]] = [(0, [])]
    seen: list[list[str]] = []
    gap, widest = False, 0
    for row in range(len(filled)):
        rows = sections[-1][1]
        if head.is_data[row]:
            rows.append(row)
            gap, widest = False, max(widest, filled[row])
        elif head.is_heading[row] and head.row(row) not in seen:
            seen.append(head.row(row))
            if rows and filled[row] > 1 and (gap or filled[row] > widest):
                sections.append((rows[-1] + 1, []))
                widest = 0
        gap = gap or not filled[row]
    top, rows = max(sections, key=lambda section: filled[section[1]].sum())
    return top, np.array(rows)


def _worded_header(head: Head, above: range, width: int) -> int | None:
    """Of the rows of words above the data, the one that tells the columns apart best."""
    blank = (head.kinds == EMPTY).all(axis=1)
    ranks: dict[int, tuple[int, ...]] = {}
    # A series may begin with many rows that are mostly gaps.
    cells = head.kinds[:, head.numeric]
    with_words = [row for row in above if TEXT in cells[row] or NUMBER not in cells[row]]
    for row in with_words[-MOST_ROWS_OF_HEADINGS:]:
        texts = head.row(row)
        numeric = head.numeric[len(texts) == width - 1 :]
        names = [text for text, wanted in zip(texts, numeric) if wanted and text]
        spans_table = abs(len(texts) - width) <= 1 or (len(texts) > width and not head.comment[row])
        # R heads its row numbers with nothing, so one name among others may be all there is.
        lone_title = len(names) == 1 < head.numeric.sum() and not all(texts[1:])
        worded = (head.kinds[row, head.numeric] == NUMBER).sum() < len(names)
        if spans_table and worded and not lone_title and 2 * len(names) >= head.numeric.sum():
            units = bool(ranks) and is_units(names)  # units stand under names, never alone
            gaps = np.diff(blank[row : above.stop].astype(int), prepend=0).clip(0).sum()
            ranks[row] = (
                not units,
                not head.comment[row],
                not texts[0].startswith("{"),  # Qualtrics' third row, of codes for itself
                len(set(names)),
                len(texts) == width,
                -gaps,
                -row,
            )
    return max(ranks, key=ranks.__getitem__, default=None)


def _numbers_are_headings(head: Head, first: int, rest: np.ndarray, has_header: bool) -> bool:
    """Whether the first row of numbers names the columns: wavelengths, years or sample numbers."""
    columns = np.flatnonzero(head.kinds[first] == NUMBER)
    values, below = head.numbers[first, columns], head.numbers[np.ix_(rest, columns)]
    if head.answers.any():
        return False
    # Words over several columns that hold nothing but numbers.
    titles = (head.kinds[first] == TEXT) & head.numeric & ~(head.kinds[rest] == TEXT).any(axis=0)
    if not has_header and len({head.row(first)[i] for i in np.flatnonzero(titles)}) > 2:
        return True
    if len(np.unique(values)) < len(values):
        return False
    steps = np.abs(np.diff(values))
    even = monotonic(values) and np.ptp(steps) <= 0.05 * steps.max()
    unlike_rest = sum(map(monotonic, below[:20])) <= len(below[:20]) / 4
    if has_header:
        return bool(len(values) >= 8 and even and unlike_rest)
    whole = not (values % 1).any() and (below % 1 > 0).mean() > 0.6
    low, high = np.fmin.reduce(below, axis=0), np.fmax.reduce(below, axis=0)
    reach = (high - low) * (1 + 10 / len(rest)) if len(rest) > 2 else np.inf
    apart = np.mean((values < low - reach) | (values > high + reach)) > 0.7
    empty_corner = head.kinds[first, 0] == EMPTY and (head.kinds[rest, 0] != EMPTY).all()
    signs = (
        _has_titles(head, first, rest),
        monotonic(values) and len(values) >= 8 and (unlike_rest or whole or apart),
        even and unlike_rest and values[0] == 0 and len(values) > 3,  # pandas numbers from 0
        even and unlike_rest and len(values) > 2 and _are_years(values),
        sum(map(bool, (even, whole, apart, empty_corner))) >= 2,
    )
    return any(signs)


def _are_years(values: np.ndarray) -> bool:
    return bool(values.min() >= 1900 and values.max() <= 2100)


def _is_second_axis(head: Head, header: int, rows: np.ndarray) -> bool:
    """Wavenumbers under wavelengths, say, or the year in which each variable was measured."""
    known = (row[~np.isnan(row)] for row in head.numbers[rows[:10]])
    dated = [len(row) > 4 and _are_years(row) and not (row % 1).any() for row in known]
    if dated[0] and len(dated) > 2 and not any(dated[1:]):
        return True
    columns = np.flatnonzero(head.kinds[header] == NUMBER)
    if len(columns) < 20 or len(rows) < 3:
        return False
    first, *rest = (monotonic(head.numbers[row, columns]) for row in rows[:10])
    return first and not any(rest)


def _has_titles(head: Head, first: int, rest: np.ndarray) -> bool:
    """A word over a column of numbers, or one that is unlike the words below it."""
    texts, below = head.row(first), [head.row(row) for row in rest[:12]]
    for column in np.flatnonzero(head.kinds[first] == TEXT)[:20]:
        if not (head.kinds[rest, column] == TEXT).any():
            return bool(head.numeric[column])
        title, names = texts[column], [row[column] for row in below if column < len(row)]
        numbered = [any(map(str.isdigit, name)) for name in (title, *names)]
        if title not in names and not numbered[0] and (meaning(title) or all(numbered[1:])):
            return True
    return False


def _headings(head: Head, header: int, width: int) -> list[str]:
    headings = [" ".join(text.split()) for text in head.row(header)]
    if headings[:1] == ["#"] and len(headings) == width + 1:
        del headings[0]
    elif head.comment[header]:  # as NumPy writes it
        headings[0] = headings[0].lstrip("#% ")
    if (
        header
        and len(above := head.row(header - 1)) == len(headings)
        and not head.comment[header - 1]
    ):
        # Of two rows of headings, the lower has only those that the upper does not settle.
        upper = [bool(top) and own in ("", "Response") for top, own in zip(above, headings)]
        if sum(map(bool, above)) > 2:
            headings = [top if wanted else own for top, own, wanted in zip(above, headings, upper)]
    # Or those over the descriptions stand lower, under the rows that describe the samples.
    untitled = [index for index, text in enumerate(headings) if not text]
    for row in range(header + 1, min(header + MOST_ROWS_OF_HEADINGS, len(head.lengths))):
        filled = np.flatnonzero(head.kinds[row] != EMPTY)
        worded = len(filled) > 2 and (head.kinds[row, filled] == TEXT).all()
        if worded and set(filled[:-1].tolist()) <= set(untitled) and filled[-1] < len(headings):
            headings[: filled[-1] + 1] = head.row(row)[: filled[-1] + 1]
            break
    while len(headings) > width and not headings[-1]:
        headings.pop()
    return headings


def _start_without_header(head: Head, top: int, first: int, width: int) -> int:
    """Rows with many gaps may come before the first that clearly holds data."""
    while first > top and head.lengths[first - 1] == width and not head.comment[first - 1]:
        kinds = head.kinds[first - 1, head.numeric]
        if TEXT in kinds or NUMBER not in kinds:
            break
        first -= 1
    return int(first)


def _has_row_names(head: Head, rows: np.ndarray, width: int) -> bool:
    if width < 2 or (head.kinds[rows, width - 1] == EMPTY).all():
        return False
    first = head.numbers[rows, 0]
    return TEXT in head.kinds[rows, 0] or (
        len(np.unique(first)) == len(first) and not (first % 1).any()
    )
