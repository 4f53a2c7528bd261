"""Rules that find numbers that stand for groups."""

from .column import FEW, MOST_PEERS, Codes, Column
from .profile import determines
from .verdict import LIKELY, POSSIBLE, SURE, Strength, Verdict
from .vocabulary import meaning

MOST_LEVELS = 12  # of a factor whose levels are not whole numbers
FEW_LEVELS = 6
MOST_CLASSES = 30
FEWEST_PEERS = 3  # to stand out from
NEAR_AN_END = 3  # columns
GROUP_SIZE = 4  # samples, on average
_OF_GROUPS = ("class", "design", "repeat")
_RESPONSES = (["target"], ["label"], ["response"], ["outcome"], ["y"])


def _like_a_factor(column: Column) -> bool:
    """A few levels with many samples each, beside measurements that have many."""
    levels = column.values.levels
    few = 1 < levels <= min(column.values.n / GROUP_SIZE, MOST_LEVELS)
    return few and column.most(lambda p: p.levels > 2 * levels)


def named_codes(column: Column) -> Verdict | None:
    """Under a heading such as Group. But "Oak type" may be a count of pollen, like Alder."""
    values, hint = column.values, column.hint
    if hint not in _OF_GROUPS:
        # As in "treatment_mmol". But a group's size or a plot's area has many levels.
        words = column.words if column.outer else column.words[:1]
        said = any(meaning(word) in _OF_GROUPS for word in words if word != "sp")
        found = Codes("the levels of a factor", SURE if column.outer else LIKELY)
        return found if said and _like_a_factor(column) else None
    alone = len([word for word in column.words if word not in ("id", "no", "code", "number")]) == 1
    many = values.levels > MOST_LEVELS
    if not values.whole:
        is_factor = values.few and not many and (alone or column.outer or values.in_turn)
        return Codes("the levels of a factor") if is_factor else None
    if not values.few and max(-values.low, values.high) > max(values.n, MOST_LEVELS):
        among_measurements = alone and column.leading and column.few(lambda p: p.whole)
        return Verdict("identifiers") if among_measurements else None
    if values.in_turn:
        return Codes("group codes")
    is_rare = values.zeros > 1 / 2 and not column.outer
    if is_rare and column.half(lambda p: p.zeros > 1 / 2) and not column.most(lambda p: p.binary):
        return None  # one rare species among others
    is_rating = column.most(lambda p: p.whole and (p.low, p.high) == (values.low, values.high))
    alike = column.most(lambda p: p.whole and abs(p.high - values.high) <= values.high / 4)
    if many and alike and not column.outer:  # Block design is a subtest of intelligence
        return None
    if (many and not alone) or (is_rating and not values.binary and not column.first):
        return None
    if many and not values.numbered and not (column.first or (column.leading and hint != "class")):
        return Codes("group codes", LIKELY if hint == "design" or column.leading else POSSIBLE)
    if alone and column.leading:
        return Codes("group codes")
    counts_beside = column.most(lambda p: p.whole and not p.binary)
    if not counts_beside or (alone and (values.binary or hint == "class")):
        return Codes("group codes")
    apart = column.few(lambda p: values.high / 2 <= p.high <= 2 * values.high)
    if apart and column.outer:
        return Codes("group codes", POSSIBLE if hint == "design" else SURE)
    return Codes("group codes", POSSIBLE) if alone or apart else None


def responses(column: Column) -> Verdict | None:
    """What the measurements are meant to predict."""
    paired = not column.first and column.fields.headings[column.index - 1].lower() == "x"
    at_an_end = column.trailing or column.first
    if (
        column.words in _RESPONSES
        and not paired
        and at_an_end
        and len(column.peers) >= FEWEST_PEERS
    ):
        return (Codes if column.values.like_codes else Verdict)("a response to be predicted")
    return None


def codes_for_text(column: Column) -> Verdict | None:
    """Numbers that go one to one with a column of groups."""
    values, fields = column.values, column.fields
    if not (values.whole and 1 < values.levels <= values.n / GROUP_SIZE):
        return None
    # A site's altitude goes one to one with its name too.
    if not column.hint and not values.within(0, 2 * values.levels):
        return None
    if column.half(lambda p: p.levels == values.levels):
        return None
    for other in map(fields.profile, fields.worded[:MOST_PEERS]):
        if other.levels == values.levels and determines(other.values, values.values):
            return Verdict("codes for a column of text")
    return None


def design(column: Column) -> Verdict | None:
    """Regular repeats, ahead of the measurements or after them."""
    values = column.values
    if not (column.outer and values.in_turn and (values.whole or values.levels <= MOST_LEVELS)):
        return None
    if column.words == ["age"] and not values.regular:  # the table is sorted by it
        return None
    if column.most(lambda p: p.in_turn) or column.in_a_series or values.like_counts:
        return None
    counted = values.whole and values.low in (0, 1) and values.high <= 2 * values.levels
    few = values.levels <= FEW_LEVELS
    # After the measurements, other values are often facts about a site that its samples share.
    if values.regular and (counted or column.leading or few):
        planned = counted or (column.leading and values.round and (values.whole or few))
        sure = planned or (column.first and values.whole)
        likely = values.round or (values.whole and column.before_text)
        strength = SURE if sure else LIKELY if likely else POSSIBLE
        return Codes("the design, as it repeats regularly", strength)
    # A league table is sorted by its wins, from the top; codes are handed out from the bottom.
    if not (values.grouped and values.whole) or (values.falling and not few):
        return None
    evidence = "group codes, as equal numbers stand together"
    if counted:
        return Codes(evidence)
    if column.leading and (few or not values.ordered or column.before_text):
        return Codes(evidence, LIKELY)
    return None


def balanced_levels(column: Column) -> Verdict | None:
    """Doses or temperatures in any order, each given to about as many samples."""
    values = column.values
    if (
        not (column.leading and _like_a_factor(column))
        or values.counts.min() < values.counts.max() / 2
    ):
        return None
    beside_text = column.before_text or column.index - 1 in column.fields.worded
    return Codes("the levels of a factor", LIKELY if beside_text or column.first else POSSIBLE)


def unnamed_codes(column: Column) -> Verdict | None:
    """A few small whole numbers in a table of real measurements, most often at its edge."""
    values, fields = column.values, column.fields
    numbered = values.numbered and values.few and values.levels <= MOST_CLASSES
    if not (values.like_codes or numbered) or len(column.peers) < 2 or column.in_a_series:
        return None
    if column.words == ["age"] or column.rated_alike:
        return None
    if column.trailing and not fields.titled:
        strength = _of_the_last_without_headings(column)
    elif values.like_counts or (fields.titled and not values.like_codes):
        strength = None
    else:
        strength = _at_the_edge(column, numbered) if column.outer else _inside(column, numbered)
    has_groups = any(fields.profile(index).few for index in fields.worded[:MOST_PEERS])
    graded = values.levels > FEW_LEVELS and values.counts.min() < values.counts.max() / 2
    flags = column.last and values.binary
    if (
        strength
        and not flags
        and (has_groups or graded)
        and fields.titled
        and not column.before_text
    ):
        strength = None if graded else POSSIBLE
    return Codes("group codes, with just a few whole numbers", strength) if strength else None


def _one_of_several_indicators(column: Column) -> bool:
    fields, before = column.fields, column.index - 1
    follows_one = fields.titled and fields.numeric[before] and fields.profile(before).binary
    inside = follows_one or not column.last
    return column.values.binary and inside and sum(p.binary for p in column.peers) > 1


def _of_the_last_without_headings(column: Column) -> Strength | None:
    # The corner of an image is mostly blank, and so is a rare species.
    is_rare = column.values.like_counts and column.values.zeros > 3 / 4
    if _one_of_several_indicators(column) or (is_rare and column.most(lambda p: p.low == 0)):
        return None
    return SURE if column.values.binary or column.few(lambda p: p.like_codes) else LIKELY


def _at_the_edge(column: Column, numbered: bool) -> Strength | None:
    titled, coded = column.fields.titled, column.share(lambda p: p.like_codes)
    if _one_of_several_indicators(column):
        if not titled or column.half(lambda p: p.binary) or column.most(lambda p: p.low == 0):
            return None
        stands_out = column.values.low != 0 or column.most(lambda p: not p.few)
        return LIKELY if stands_out and column.leading else POSSIBLE
    if column.before_text and numbered:
        return LIKELY
    # A rare species among common ones.
    if column.values.low == 0 and column.most(lambda p: p.low == 0):
        return None
    neighbour = column.fields.profile(column.index - 1)
    if titled and column.trailing and column.values.low == 0 and neighbour.like_counts:
        return POSSIBLE
    if (coded <= FEW and numbered) or (column.trailing and column.values.binary):
        return LIKELY if titled or not column.fields.worded else None
    return POSSIBLE if numbered and not column.half(lambda p: p.like_codes) else None


def _inside(column: Column, numbered: bool) -> Strength | None:
    values, fields = column.values, column.fields
    if values.binary and values.low != 0:  # unlike 0 and 1, these two are no quantity
        return POSSIBLE if column.few(lambda p: p.binary) else None
    if values.binary:
        dense = column.few(lambda p: p.zeros > 1 / 4 and not p.binary)
        return POSSIBLE if dense and column.most(lambda p: not p.few) else None
    alone = not column.share(lambda p: p.like_codes) and column.index - 1 in fields.worded
    before = int(fields.numeric[: column.index].sum())
    near_an_end = min(before, fields.numeric.sum() - before) <= NEAR_AN_END
    unlike = near_an_end and column.most(lambda p: not p.like_codes and p.levels > 2)
    return POSSIBLE if numbered and values.levels < FEW_LEVELS and (alone or unlike) else None


def among_text(column: Column) -> Verdict | None:
    """Whole numbers among the columns that describe the samples, or one value for each group."""
    values, fields = column.values, column.fields
    if not column.leading or column.first or "age" in column.heading.lower():
        return None
    if (
        column.before_text
        and (values.whole or _like_a_factor(column))
        and column.most(lambda p: not p.whole)
    ):
        return Verdict("one of the descriptions around it", LIKELY)
    if not (values.few and values.levels > 1):
        return None
    for index in column.texts_before:
        groups = fields.profile(index)
        if groups.few and determines(groups.values, values.values):
            shared = sum(determines(groups.values, peer.values) for peer in column.peers)
            if shared < len(column.peers) / 2:
                beside = index == column.index - 1 and groups.levels == values.levels
                coded = (column.before_text and values.whole) or (beside and not shared)
                strength = LIKELY if coded else POSSIBLE
                return Verdict(f"a fact about each {fields.names[index][:30]}", strength)
    if column.before_text and values.whole and column.most(lambda p: not p.few or not p.whole):
        return Verdict("one of the descriptions around it", POSSIBLE)
    return None
