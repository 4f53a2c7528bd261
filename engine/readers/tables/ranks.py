"""How fit each annotation is to be the samples' class, or their names."""

from .code_rules import MOST_CLASSES, MOST_LEVELS
from .fields import Fields
from .profile import NEARLY_ALL
from .vocabulary import DATE, words_of

_GROUPINGS = {"site", "region", "location"}  # of the design, but more telling than a batch

Rank = tuple[bool, ...] | None  # the smallest wins; None cannot have the role


def _is_dated(fields: Fields, index: int) -> bool:
    first = next(filter(None, fields.texts(index, fields.examined[:20])), "")
    return fields.hint(index) == "date" or bool(DATE.match(first))


def class_rank(fields: Fields, index: int) -> Rank:
    values, hint = fields.profile(index), fields.hint(index)
    hint = "class" if hint == "feature" else hint  # a taxon that repeats
    repeats = not values.nearly_unique and (hint == "class" or values.levels <= values.n / 2 + 1)
    if values.levels < 2 or not repeats or hint == "repeat" or _is_dated(fields, index):
        return None
    if hint == "remark" and (values.levels > 5 or values.n < len(values.values)):
        return None
    if (words := words_of(fields.headings[index])) in (["unit"], ["units"]):
        return None
    return (
        values.n < len(values.values) / 2,
        values.levels > MOST_CLASSES,
        hint != "class",
        hint == "class" and len(words) > 1,
        hint not in (None, "class") and _GROUPINGS.isdisjoint(words),
        values.counts.max() > NEARLY_ALL * values.n,
        values.n < NEARLY_ALL * len(values.values),
        values.levels > MOST_LEVELS,
        fields.titled or not fields.empty[index + 1 :].all(),  # without headings, the last column
        bool(fields.numeric[index]),
    )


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
