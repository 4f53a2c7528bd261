"""Questionnaire answers in words, from "Strongly disagree" to true and false, as scores."""

import re
from collections import defaultdict
from collections.abc import Callable
from functools import partial

import numpy as np
import polars as pl

from ...base.notes import Note
from ...base.phrases import counted, listed
from ...data.dataset import AnswerKey
from .cells import EMPTY, NUMBER, TEXT, Cells
from .grid import Grid
from .verdict import switch

FEWEST_ITEMS = 3
MOST_HEADING_ROWS = 3

# Each scale's answers, from the lowest to the highest.
YES_OR_NO = ("false|no|n|f|absent", "true|yes|y|t|present")
_QUALITY = r"( (important|likely|well|much|often|true|so|[a-z]+(ful|ed|ive|ent|ant|ing|iar|ble)))?"
LADDERS = (
    (
        *("never", "almost never|very rarely", "rarely|seldom", "occasionally", "sometimes"),
        *("about half the time", "fairly often", "often|frequently", "usually|most of the time"),
        *("very often|very frequently", "almost always", "always|all (of )?the time"),
    ),
    ("very poor|terrible", "poor", "fair", "average", "good", "very good", "excellent"),
    ("very low", "low", "medium|moderate", "high", "very high"),
    (
        *("not important|unimportant", "(less|slightly) important", "neutral", "important"),
        *("very important", "crucial|essential|critical|vital"),
    ),
    ("not at all", "several days", "more than half the days", "nearly every day"),
    (
        *(rf"not at all{_QUALITY}|not \w+ at all", r"not very \w+"),
        *(f"(a little|slightly){_QUALITY}", f"somewhat{_QUALITY}", f"moderately{_QUALITY}"),
        *(
            f"quite( a bit|{_QUALITY})",
            f"very{_QUALITY}|a lot",
            f"extremely{_QUALITY}|a great deal",
        ),
    ),
)
_DEGREES = (
    "slightly|a little|somewhat|mildly|partly|partially|rather|tend to",
    "moderately|fairly",
    "mostly|",
    "very|strongly|highly|very much",
    "extremely|completely|totally|entirely|definitely",
)
_ANY_DEGREE = "|".join(_DEGREES)
_TWO_SIDED = (
    rf"({_ANY_DEGREE}) ?(dis|un|in|not )?"
    rf"(?:agree|satisfied|likely?|like|important|accurate|true|comfortable|favou?rabl[ey]|happy"
    rf"|acceptable|interested|helpful) ?({_ANY_DEGREE})"
)
_NEUTRAL = r"neutral|neither .*|undecided|unsure|uncertain|not sure"
_NUMBERED = r"(\d{1,2}) ?[-=:.)] ?[^\d]{3,}|(\d{1,2}) \([^\d]+\)|[^\d]{3,} \((\d{1,2})\)"
_ON_A_SCALE = "|".join([_TWO_SIDED, _NEUTRAL, _NUMBERED, *(s for rungs in LADDERS for s in rungs)])


def _rung(ladder: tuple[str, ...], answer: str) -> int | None:
    return next((i for i, rung in enumerate(ladder) if re.fullmatch(rung, answer)), None)


def _by_degree(answer: str) -> int | None:
    """From "not at all" to "extremely". An opposite, such as "very unhappy", is not on it."""
    return None if re.search(r" (un|dis)|negative", answer) else _rung(LADDERS[-1], answer)


def _two_sided(answer: str) -> int | None:
    if found := re.fullmatch(_TWO_SIDED, answer):
        degree = 1 + (_rung(_DEGREES, found[1] or found[3]) or 0)
        return -degree if found[2] else degree
    return 0 if re.fullmatch(_NEUTRAL, answer) else None


def _numbered(answer: str) -> int | None:
    found = re.fullmatch(_NUMBERED, answer)
    return int(found[1] or found[2] or found[3]) if found else None


Scale = Callable[[str], int | None]
_yes_or_no = partial(_rung, YES_OR_NO)
SCALES: tuple[Scale, ...] = (
    _numbered,
    _yes_or_no,
    _two_sided,
    *(partial(_rung, ladder) for ladder in LADDERS[:-1]),
    _by_degree,
)


def answer_cells(cells: Cells, kinds: np.ndarray, asked: bool) -> np.ndarray:
    """Where the items of a questionnaire are answered. A few such columns are groups instead.

    If scoring is `asked` for, one row of answers will do.
    """
    worded, found = kinds == TEXT, np.zeros(kinds.shape, bool)
    if (worded.sum(axis=0) > (0 if asked else MOST_HEADING_ROWS)).sum() < FEWEST_ITEMS:
        return found
    texts = cells.texts.str.strip_chars()
    numbers = (kinds == NUMBER).sum(axis=0)
    measured = (2 * numbers > (kinds != EMPTY).sum(axis=0)).sum()
    outnumbering = 4 * measured if measured > 2 else 0  # else they are facts about the samples
    for pattern, least in ((_ON_A_SCALE, measured / 3), ("|".join(YES_OR_NO), outnumbering)):
        matches = texts.str.contains(f"(?i)^(?:{pattern})$").to_numpy()
        answers = cells.laid_out(matches, kinds.shape[1], False)
        given, others = answers.sum(axis=0), (worded & ~answers).sum(axis=0)
        most = (given > np.maximum(others, 2)) | (asked & (given > numbers))
        items = most & (others <= MOST_HEADING_ROWS + given / 2)
        in_items = matches & np.append(items, False)[np.minimum(cells.columns, len(items))]
        varied = asked or texts.filter(in_items).n_unique() > 1
        if items.sum() >= max(FEWEST_ITEMS, least) and varied:
            found |= answers & items
    return found


def score_answers(
    grid: Grid, start: int, columns: list[int]
) -> tuple[list[Note], dict[int, AnswerKey]]:
    """Items on one scale share their scores: 1, 2, 3… for the answers that anyone gave."""
    if not columns:
        return [], {}
    words = grid.words_in(np.arange(start, grid.height), np.array(columns))
    words = words.with_columns(answer=pl.col("text").str.to_lowercase())
    on_scale: dict[Scale, list[pl.DataFrame]] = defaultdict(list)
    for _, cells in words.group_by("column", maintain_order=True):
        given = set(cells["answer"])
        scale = max(SCALES, key=lambda scale: sum(scale(answer) is not None for answer in given))
        on_scale[scale].append(cells)
    notes, keys = [], dict[int, AnswerKey]()
    for scale, items in on_scale.items():
        cells = pl.concat(items)
        ranks = {a: rank for a in sorted(set(cells["answer"])) if (rank := scale(a)) is not None}
        order = sorted(set(ranks.values()))
        own_numbers = scale in (_numbered, _yes_or_no)
        scores = {a: rank if own_numbers else order.index(rank) + 1 for a, rank in ranks.items()}
        off_scale = cells.filter(~pl.col("answer").is_in(list(scores)))
        grid.take_as_gaps(
            off_scale.filter(pl.len().over("answer") > 2 * len(items))
        )  # "Don't know"
        cells = cells.filter(pl.col("answer").is_in(list(scores)))
        if cells.is_empty():
            continue
        grid.put(cells, cells["answer"].replace_strict(scores).to_numpy())
        keys |= dict.fromkeys(cells["column"].unique().sort(), tuple(scores.items()))
        key = [f"{answer} = {scores[answer]}" for answer in sorted(scores, key=scores.__getitem__)]
        how = "by the numbers in them" if scale is _numbered else f"as {listed(key, 11)}"
        text = f"The answers to {counted(len(items), 'item')} were scored {how}."
        notes.append(Note(text, remedies=(switch("Keep as text", "answers", False),), method=text))
    return notes, keys
