"""What the value labels of a statistics file mean: a rating, a group, or no answer."""

import re
from collections import Counter
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
import polars as pl

from ..base.notes import Note, Remedy
from ..base.phrases import counted, listed

Labels = Mapping[float | str, str]

LEAST_BATTERY = 3  # items that share their answers
LEAST_ALIKE = 5  # items that share only their codes
NO_ANSWER = re.compile(
    r"\b(do ?n.?t know|do not know|dk|refus\w+|missing|no (answer|response|data)|unknown|"
    r"not (applicable|answered|asked|ascertained|stated)|inapplicable|iap|n/?a|skip(ped)?|"
    r"can.?t (choose|say)|prefer not|wei(ß|ss) nicht|keine angabe|ne sait pas|no sabe)\b",
    re.I,
)
RATING = re.compile(
    r"agree|satisf|never|always|often|likely|important|not at all|very |extremely", re.I
)


class Understood(NamedTuple):
    frame: pl.DataFrame
    items: list[str]  # the labelled columns that are measurements
    notes: list[Note]


def with_labels_understood(
    frame: pl.DataFrame, labels: Mapping[str, Labels], levels: Mapping[str, str], kept: set[str]
) -> Understood:
    """Groups take their labels, and ratings keep their codes, as do the columns in `kept`.

    `levels` has each column's declared level of measurement.
    """
    columns = frame.to_dict()
    answers, unanswered = {}, {}
    for name, own in labels.items():
        if name not in columns or not own:
            continue
        if not columns[name].dtype.is_numeric():
            columns[name] = _spelled(columns[name].cast(pl.String), own)
            continue
        columns[name] = columns[name].cast(pl.Float64)
        coded = {float(code): text for code, text in own.items() if not isinstance(code, str)}
        gaps = _no_answers(coded, columns[name])
        if count := int(columns[name].is_in(gaps).sum()):
            unanswered[name] = count, [f"{code:g} ({coded[code]})" for code in gaps]
            columns[name] = columns[name].set(columns[name].is_in(gaps).fill_null(False), None)
        answers[name] = {code: text for code, text in coded.items() if code not in gaps}
    plain = sum(c.dtype.is_numeric() and not answers.get(name) for name, c in columns.items())
    coded_columns = {name: own for name, own in answers.items() if _covers(own, columns[name])}
    items = _items(coded_columns, levels, plain)
    groups = [name for name in coded_columns if name not in items and name not in kept]
    for name in groups:
        columns[name] = _spelled(columns[name], coded_columns[name])
    return Understood(pl.DataFrame(columns), items, _notes(items, groups, unanswered))


def _no_answers(labels: dict[float, str], column: pl.Series) -> list[float]:
    """Labelled codes that say so and lie at an end, or that lie apart from a run such as 1 to 5."""
    codes = np.union1d(column.drop_nulls().drop_nans().unique().to_numpy(), list(labels))
    worded = [code for code, text in labels.items() if NO_ANSWER.search(text)]
    real = np.setdiff1d(codes, worded)
    if not len(real):
        return []
    gaps = [code for code in worded if not real[0] < code < real[-1]]
    runs = np.split(real, np.flatnonzero(np.diff(real) != 1) + 1)
    run = max(runs, key=len)
    if len(run) >= 4 and len(real) - len(run) <= 3 and run[0] in (0, 1):
        apart = [c for c in labels if c not in run and re.fullmatch(r"-\d+|9*[6-9]", f"{c:g}")]
        gaps += [code for code in apart if not _ends_the_scale(code, labels, run)]
    return sorted(set(gaps))


def _ends_the_scale(code: float, labels: dict[float, str], run: np.ndarray) -> bool:
    """Often only a scale's ends have labels, and nobody chose the answer next to the last."""
    open_ended = run[0] in labels and not any(later in labels for later in np.arange(run[-1], code))
    return 0 < code < 10 and (open_ended or bool(RATING.search(labels[code])))


def _covers(labels: dict[float, str], column: pl.Series) -> bool:
    """Whether the column holds codes, and not measurements of which a few have a remark."""
    present = set(column.drop_nulls().drop_nans().unique().to_list())
    return bool(present) and 3 * len(present & set(labels)) > 2 * len(present)


def _items(
    columns: dict[str, dict[float, str]], levels: Mapping[str, str], plain: int
) -> list[str]:
    """Those that are answered on a scale. Yes and no count only where they are the main part."""
    words = {name: frozenset(map(str.casefold, own.values())) for name, own in columns.items()}
    same_words = Counter(words.values())
    same_codes = Counter(frozenset(own) for own in columns.values())

    def is_item(name: str) -> bool:
        own, sharing = columns[name], same_words[words[name]]
        if len(own) < 3:
            return sharing >= LEAST_BATTERY and sharing > plain
        ordered = len(own) > 3 or levels.get(name) == "ordinal"
        return (
            sharing >= LEAST_BATTERY
            or sum(bool(RATING.search(text)) for text in own.values()) >= 2
            or (ordered and same_codes[frozenset(own)] >= LEAST_ALIKE)
        )

    return [name for name in columns if is_item(name)]


def _spelled(column: pl.Series, labels: Mapping[float, str] | Labels) -> pl.Series:
    known = dict[object, str](labels.items())
    codes = column.drop_nulls().unique().to_list()
    texts = [
        known.get(code) or (code if isinstance(code, str) else f"code {code:g}") for code in codes
    ]
    return column.replace_strict(codes, texts, return_dtype=pl.String) if codes else column


def _notes(
    items: list[str], groups: list[str], unanswered: dict[str, tuple[int, list[str]]]
) -> list[Note]:
    notes = []
    if items:
        notes.append(Note(f"Labelled answers are analysed by their codes: {listed(items, 4)}."))
    if groups:
        remedy = Remedy("Use their codes", {"roles": tuple((name, "variable") for name in groups)})
        notes.append(
            Note(f"Labelled codes are read as groups: {listed(groups)}.", remedies=(remedy,))
        )
    if unanswered:
        count = sum(count for count, _ in unanswered.values())
        codes = list(dict.fromkeys(code for _, codes in unanswered.values() for code in codes))
        text = (
            f"{counted(count, 'cell')} labelled as no answer counted as missing: {listed(codes)}."
        )
        notes.append(Note(text, method=text))
    return notes
