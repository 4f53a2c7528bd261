"""Numbers such as -999 that stand for a missing value."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from ...base import memory
from ...base.blocks import spans
from ...base.notes import Note, Remedy
from ...base.phrases import counted, listed
from ...data.dataset import GapCodes, named, picked
from ...data.options import ReadOptions
from .verdict import LIKELY, POSSIBLE, SURE, Strength, Verdict, ruling, switch

MOST_INSPECTED = 300
MOST_VARIABLES = 500  # among more, some will end at 99 by chance
FOLD = 512  # rows that are compared in one step, as NumPy is slow across short rows
HUGE = 1e20
_NINES = [float("9" * n + end) for n in range(2, 10) for end in ("", ".9", ".99", ".999")]
_REPEATS = [float(d * n + e) for d, e in ("77", "88", "97", "98", "66") for n in range(1, 5)]
NINES = np.array([*_NINES, 999.25, 32767, 32768])
HIGH = np.array([*NINES, *_REPEATS, 9])
LOW = -np.array([*NINES, *_REPEATS, *range(1, 10), 9.9, 9.99, 9.999, 100, 200, 500, 1000, 10000])

Cells = dict[float, np.ndarray]  # for each code, the variables in which it is one


def _extremes(values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    (n, p), whole = values.shape, len(values) // FOLD * FOLD
    folds = values.flags.c_contiguous and n > FOLD > p

    def reduced(way: np.ufunc) -> np.ndarray:
        if not folds:
            return way.reduce(values, axis=0)
        folded = way.reduce(values[:whole].reshape(-1, FOLD * p), axis=0).reshape(FOLD, p)
        return way.reduce(np.concatenate([folded, values[whole:]]), axis=0)

    return reduced(np.fmin).astype(float), reduced(np.fmax).astype(float)


def _judged(column: np.ndarray, sign: int) -> dict[float, Strength]:
    """The codes at the low (-1) or high (1) end. POSSIBLE needs support from another column."""
    distinct, counts = np.unique(column[~np.isnan(column)], return_counts=True)
    distinct, counts = distinct[::-sign], counts[::-sign]  # from the outside in
    usual = np.isin(distinct, HIGH if sign > 0 else LOW)
    usual[:1] |= abs(distinct[0]) > HUGE * max(np.abs(distinct[1:]).max(initial=0) / 1e10, 1)
    cut = len(usual) if usual.all() else int(usual.argmin())
    while (
        0 < cut < len(usual)
        and abs(distinct[cut - 1] - distinct[cut]) == 1
        and not (distinct % 1).any()
    ):
        cut -= 1  # a scale that runs on, as from 3 to -3
    codes = distinct[:cut].tolist()
    rest, repeats = distinct[cut:], counts[:cut].sum()
    if len(rest) < 2:
        return {code: POSSIBLE for code in codes if abs(code) >= 99}
    if len(codes) > 1 and codes[0] >= -9 and sign < 0 and counts[:cut].min() < 3:
        return {}  # the tail of a distribution
    found = {}
    for code in codes:
        gap, spread = abs(code - rest[0]), abs(rest[-1] - rest[0])
        far, nines = gap > spread, abs(code) in NINES or abs(code) > HUGE
        ratings = len(rest) <= 11 and not (rest % 1).any() and gap >= 2
        if sign > 0:
            if code < 999 and distinct[-1] == 0 and 2 * counts[-1] > counts.sum() and not ratings:
                continue  # the counts of a rare species leap
            if code == 9 and not (ratings and rest[-1] >= 1 and rest[0] <= 7 and repeats > 1):
                continue
            if gap > 3 * spread and nines and (repeats > 1 or ratings or code > 999):
                found[code] = SURE
            elif far and (repeats > 1 or (nines and gap > 3 * spread)):
                found[code] = LIKELY
            elif far or code == 9 or (code >= 999 and gap > spread / 10):
                found[code] = POSSIBLE
        elif nines and (far or rest[0] > code / 10):
            found[code] = SURE
        elif far and (repeats > 1 or (ratings and rest[0] >= 0)):
            found[code] = LIKELY
        elif rest[0] >= 0 and (ratings or (len(rest) > 11 and (gap >= 2 or (rest % 1).any()))):
            found[code] = LIKELY if repeats > 2 else POSSIBLE
        elif gap > spread / 4 and code <= -9:
            found[code] = POSSIBLE
    return found


def _found_codes(values: np.ndarray, low: np.ndarray, high: np.ndarray) -> tuple[Cells, Strength]:
    evidence: dict[float, dict[int, Strength]] = defaultdict(dict)
    suspects = {-1: np.isin(low, LOW) | (low < -HUGE), 1: np.isin(high, HIGH) | (high > HUGE)}
    if values.shape[1] > MOST_VARIABLES and suspects[1].mean() < 0.05:
        del suspects[1]
    for sign, suspect in suspects.items():
        for index in np.flatnonzero(suspect)[:MOST_INSPECTED].tolist():
            for code, strength in _judged(values[:, index].astype(float), sign).items():
                evidence[code][index] = strength
    cells, weakest = {}, SURE
    for code, columns in evidence.items():
        own = sorted(columns.values(), reverse=True)
        agreed = len(own) > 2 and len(own) >= values.shape[1] / 3
        if own[0] == POSSIBLE and not agreed:
            continue
        if own[0] < SURE and not (own[1:2] == [LIKELY] and abs(code) > 9):
            weakest = LIKELY
        cells[code] = np.array(list(columns))
        if own[0] == SURE and -code in NINES:  # no file uses it both ways
            cells[code] = np.arange(values.shape[1])
    return cells, weakest


def _impossible_zeros(values: np.ndarray, low: np.ndarray) -> np.ndarray:
    """Variables, such as blood pressure, whose other values are all well away from zero."""
    found = []
    for index in np.flatnonzero(low == 0) if values.shape[1] <= 60 < len(values) else ():
        column = values[:20_000, index]
        rest = column[column > 0].astype(float)
        if len(rest) > len(column) / 2 and len(np.unique(rest)) > 20 and rest.max() > 1:
            spread = rest.std()
            if rest.min() > 1.3 * spread and np.median(rest) > 3.5 * spread:
                found.append(index)
    return np.array(found if found[1:] else [], int)


def _blanked(values: np.ndarray, cells: Cells) -> tuple[np.ndarray, int]:
    result = values if values.dtype.kind == "f" else memory.allocate(values.shape)
    count = 0
    for rows in spans(*values.shape):
        block = result[rows]
        block[:] = values[rows]
        for code, columns in cells.items():
            coded = (block == code) & np.isin(np.arange(values.shape[1]), columns)
            block[coded], count = np.nan, count + int(coded.sum())
    return (result, count) if count else (values, 0)


def without_codes(
    values: np.ndarray, names: Sequence[str], options: ReadOptions, zeros_by: str = ""
) -> tuple[np.ndarray, list[Note], GapCodes]:
    """With gaps for the codes. `zeros_by` is a tool that writes 0 for what it did not find."""
    every, notes = np.arange(values.shape[1]), []
    are_pixels = values.dtype == np.uint8 and len(every) > MOST_VARIABLES
    low, high = np.full((2, len(every)), np.nan) if are_pixels else _extremes(values)
    chosen = ruling(options, "missing-codes")
    if options.missing_codes is not None:
        cells, strength = dict.fromkeys(options.missing_codes, every), SURE
    else:
        cells, strength = ({}, SURE) if chosen is False else _found_codes(values, low, high)
    values, count = _blanked(values, cells) if cells else (values, 0)
    found = tuple(
        (float(code), tuple(picked(names, columns)) if len(columns) < len(every) else ())
        for code, columns in cells.items()
    )
    if count:
        codes = listed([f"{code:.12g}" for code in sorted(cells)])
        where = np.unique(np.concatenate(list(cells.values())))
        inside = f" in {named(names, where, 4)}" if len(where) < len(every) else ""
        notes.append(
            Verdict("far from the other values", SURE if chosen else strength).note(
                f"{counted(count, 'cell')} of {codes}{inside} counted as missing.",
                f"Does {codes} stand for a missing value? It lies apart from all the others.",
                switch("Yes, missing", "missing-codes", True),
                Remedy("They are real values", {"missing_codes": ()}),
                f"Values coded {codes} ({counted(count, 'cell')}) were taken as missing.",
            )
        )
    chosen = ruling(options, "missing-zeros")
    where = every if zeros_by else _impossible_zeros(values, low)
    if chosen is False or not (len(where) or chosen):
        return values, notes, found
    verdict = Verdict(
        f", as in {zeros_by}" if zeros_by else "", SURE if chosen or zeros_by else POSSIBLE
    )
    if verdict.acts:
        values, count = _blanked(values, {0: where if len(where) else every})
    if count or not verdict.acts:
        notes.append(
            verdict.note(
                f"{counted(count, 'zero')} counted as missing{verdict.evidence}.",
                f"Does 0 stand for a missing value in {named(names, where, 4)}? All their other "
                "values are far from it.",
                switch("Take as missing", "missing-zeros", True),
                switch("They are real values", "missing-zeros", False),
                f"Zeros ({count:,}) were taken as missing.",
            )
        )
    return values, notes, found
