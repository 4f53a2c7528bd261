"""How fit each annotation is to be the samples' class, or their names."""

import numpy as np

from .code_rules import MOST_CLASSES
from .fields import Fields
from .profile import NEARLY_ALL
from .trees import Traits, log_odds
from .vocabulary import DATE, meaning, words_of

MOST_UNNAMED_CLASSES = 200  # more are names that repeat, unless the heading says otherwise
_OF_CLASSES = ("class", "feature")  # as a taxon that repeats
_BATCHES = {"batch", "run", "plate", "lot", "operator", "observer", "author"}
_GROUPINGS = {"site", "region", "location"}  # of the design, but more telling than a batch

Rank = tuple[float, ...] | None  # the smallest wins; None cannot have the role


def _is_dated(fields: Fields, index: int) -> bool:
    first = next(filter(None, fields.texts(index, fields.examined[:20])), "")
    return fields.hint(index) == "date" or bool(DATE.match(first))


def may_be_class(fields: Fields, index: int) -> bool:
    values, hint = fields.profile(index), fields.hint(index)
    repeats = not values.nearly_unique and (
        hint in _OF_CLASSES or values.levels <= min(values.n / 2 + 1, MOST_UNNAMED_CLASSES)
    )
    if values.levels < 2 or not repeats or hint == "repeat" or _is_dated(fields, index):
        return False
    if hint == "remark" and (values.levels > 5 or values.n < len(values.values)):
        return False
    return words_of(fields.headings[index]) not in (["unit"], ["units"])


def class_ranks(fields: Fields, indices: list[int]) -> dict[int, Rank]:
    able = [index for index in indices if may_be_class(fields, index)]
    odds = log_odds("class", class_traits(fields, able)) if able[1:] else [0.0]
    return {index: (*_drawbacks(fields, index), -own) for index, own in zip(able, odds)}


def _drawbacks(fields: Fields, index: int) -> tuple[bool, ...]:
    """The worst first. The trees choose among columns that are alike in these."""
    values, words = fields.profile(index), words_of(fields.headings[index])
    named = fields.hint(index) in _OF_CLASSES
    return (
        values.n < len(values.values) / 2,
        values.levels > MOST_CLASSES,
        not named,
        named and len(words) > 1,
        not _BATCHES.isdisjoint(words),
        values.counts.max() > NEARLY_ALL * values.n,
        fields.titled or not fields.empty[index + 1 :].all(),  # without headings, the last column
    )


def class_traits(fields: Fields, able: list[int]) -> Traits:
    """Not how well a column parts the samples: picking by that would flatter every plot."""
    each = [_of_groups(fields, index) for index in able]
    order = np.arange(len(able))
    traits = {name: np.array([own[name] for own in each]) for name in each[0]}
    return traits | {"earlier": order, "later": order[::-1]}


def _of_groups(fields: Fields, index: int) -> dict[str, float]:
    values, hint = fields.profile(index), fields.hint(index)
    words, texts = words_of(fields.headings[index]), fields.texts(index, fields.examined[:50])
    return {
        "levels": np.log(values.levels),
        "different": values.levels / values.n,
        "commonest": values.counts.max() / values.n,
        "rarest": values.counts.min(),
        "balance": values.counts.min() / values.counts.max(),
        "gaps": 1 - values.n / len(values.values),
        "runs": (values.steps == 0).mean(),
        "numeric": fields.numeric[index],
        "place": fields.numeric[:index].sum() / max(fields.numeric.sum(), 1),
        "last": fields.empty[index + 1 :].all(),
        "titled": fields.titled,
        "letters": texts.str.len_chars().to_numpy().mean(),
        "digits": texts.str.contains(r"\d").to_numpy().mean(),
        "words": len(words),
        "class word": any(meaning(word) == "class" for word in words),
        "place word": not _GROUPINGS.isdisjoint(words),
        **{kind: hint == kind for kind in ("class", "design", "identifier", "remark", "feature")},
    }


def name_rank(fields: Fields, index: int) -> Rank:
    values, hint = fields.profile(index), fields.hint(index)
    titled = hint in ("identifier", "feature")
    tells_apart = values.levels >= (0.5 if titled else NEARLY_ALL) * values.n
    measured = fields.numeric[index] and not (titled or (values.whole and values.unique))
    if hint == "remark" or values.n < NEARLY_ALL * len(values.values) or measured:
        return None
    if not tells_apart:
        return None
    return not values.unique, _is_dated(fields, index), bool(fields.numeric[index]), not titled
