"""Rules that tell, one column at a time, numbers that are not measurements.

A heading only ever suggests; the values have to bear it out. The first rule to find anything wins.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from .fields import Fields
from .profile import NEARLY_ALL, Profile, determines
from .verdict import LIKELY, POSSIBLE, SURE, Strength, Verdict
from .vocabulary import without_unit, words_of

MOST_PEERS = 16
MOST_LEVELS = 12  # of a factor whose levels are not whole numbers
MOST_CLASSES = 30
YEARS = 1700, 2100
CALENDAR = {
    "year yr yyyy jahr année annee año anio ano season": (0, 2100),
    "month mnth mon mo monat mois mes": (0, 12),
    "quarter": (1, 4),
    "week": (0, 53),
    "weekday dow": (0, 7),
    "day dy tag jour dia doy yday julian": (0, 366),
    "hour hr": (0, 24),
    "minute second": (0, 60),
}
PARTS = {word: bounds for words, bounds in CALENDAR.items() for word in words.split()}
_SHORT = {"mo", "dy", "hr", "mon", "tag", "dia", "second"}  # Mo and Dy are elements
_POSITION = re.compile(r"time|t|zeit|depth|age|distance|epoch|frame|step|cycle|scan|days|hours")
_HOUSEKEEPING = re.compile(
    r"(live |real |elapsed |count |acquisition )time|duration|dilution( factor)?|vial|well"
    r"|injection( order| volume)?|run order|position|reading"
)


@dataclass(frozen=True)
class Codes(Verdict):
    """A column that sorts the samples into groups, and so may be their class."""


@dataclass(frozen=True)
class Column:
    fields: Fields
    index: int
    leading: bool  # no measurement stands to its left
    trailing: bool = False  # nor to its right

    @property
    def values(self) -> Profile:
        return self.fields.profile(self.index)

    @property
    def hint(self) -> str | None:
        return self.fields.hint(self.index)

    @cached_property
    def words(self) -> list[str]:
        return words_of(self.fields.headings[self.index])

    @property
    def first(self) -> bool:
        return self.index == self.fields.first

    @cached_property
    def peers(self) -> list[Profile]:
        """Some of the other numeric columns."""
        others = np.flatnonzero(self.fields.numeric & ~self.fields.empty)
        others = others[others != self.index]
        return [self.fields.profile(i) for i in others[:: len(others) // MOST_PEERS + 1].tolist()]

    def share(self, test: Callable[[Profile], bool]) -> float:
        return sum(map(test, self.peers)) / max(len(self.peers), 1)

    @property
    def before_text(self) -> bool:
        """It stands among the columns that describe the samples, ahead of the measurements."""
        later = [i for i in self.fields.worded if i > self.index]
        return self.leading and bool(later) and self.fields.numeric[later[0] :].sum() > 1


def dates(column: Column) -> Verdict | None:
    values = column.values
    if column.hint == "date" and (values.low > YEARS[0] or values.ordered):
        return Verdict("dates")
    if values.whole and values.within(YEARS[0] * 1e4, YEARS[1] * 1e4):
        months, days = values.distinct // 100 % 100, values.distinct % 100
        if months.min() > 0 and months.max() <= 12 and days.max() <= 31:
            return Verdict("dates")
    return None


def calendar_parts(column: Column) -> Verdict | None:
    words, values = column.words, column.values
    years = values.within(*YEARS)
    if column.leading and years and values.whole and (values.ordered or values.few):
        return (
            Verdict("parts of a date") if column.share(lambda p: p.within(*YEARS)) < 0.5 else None
        )
    part = words[0] if words[1:2] == ["of"] else words[-1] if words else ""
    if part not in PARTS or "per" in words or "/" in column.fields.headings[column.index]:
        return None
    alone = len(words) == 1 or words[1] == "of"
    fits = values.whole and values.within(*PARTS[part])
    if years and PARTS[part][1] == YEARS[1]:
        return Verdict("parts of a date")
    if alone and part not in _SHORT and (fits or values.ordered or values.regular):
        return Verdict("parts of a date")
    in_turn = values.regular or values.grouped or values.ordered
    return Verdict("parts of a date") if fits and in_turn else None


def identifiers(column: Column) -> Verdict | None:
    values, hint, found = column.values, column.hint, Verdict("identifiers")
    if hint == "identifier" and column.first:
        return found
    if column.first and values.rising and values.n >= 10 and column.before_text:
        return found
    if not values.whole:
        return None
    says_so = any(word == "id" or word.endswith(("code", "no")) for word in column.words)
    says_so = says_so and hint in ("identifier", "feature")
    if hint == "untitled" or says_so:
        return found
    if hint == "identifier" and (values.unique or column.leading or values.low > 999):
        return found
    mostly_rising = values.n >= 20 and NEARLY_ALL < (values.steps > 0).mean() < 1
    if column.first and mostly_rising and not column.fields.titled:
        return Verdict("identifiers, as it rises again and again", LIKELY)
    nearly_unique = values.levels >= NEARLY_ALL * values.n
    if hint in ("counter", "design", "repeat") and values.rising:
        return found
    if nearly_unique and ((hint == "design" and column.leading) or column.words == ["rownames"]):
        return found
    if (
        not (column.leading and nearly_unique and values.n >= 10)
        or column.share(lambda p: p.rising) > 0.5
    ):
        return None
    if values.rising and column.first:
        crowded = values.high - values.low < 3 * values.n
        return Verdict("identifiers, as it only rises", SURE if crowded else LIKELY)
    middle = np.median(values.known)
    if column.first and middle > 9999 and column.share(lambda p: 20 * p.high > middle) < 0.2:
        sure = column.before_text or not column.fields.titled
        return Verdict("identifiers, with its long whole numbers", SURE if sure else LIKELY)
    return None


def row_numbers(column: Column) -> Verdict | None:
    values = column.values
    if not values.whole or values.n < 5:
        return None
    by_one, from_start = values.steps == 1, values.known[0] in (0, 1)
    restarts = values.known[1:] == values.known[0]
    if by_one.all() and (column.leading or from_start):
        return Verdict("row numbers")
    if from_start and by_one.mean() > 0.75 and (by_one | restarts).mean() > NEARLY_ALL:
        return Verdict("row numbers")
    shuffled = values.unique and values.low in (0, 1) and values.high - values.low == values.n - 1
    if (
        shuffled
        and values.n >= 10
        and column.share(lambda p: p.whole and p.high == values.high) < 0.3
    ):
        return Verdict("row numbers or ranks")
    return None


def positions(column: Column) -> Verdict | None:
    """The time or depth at which each row was taken."""
    values = column.values
    if not column.leading:
        return None
    words = words_of(without_unit(column.fields.headings[column.index]))
    named = column.hint == "axis" or any(map(_POSITION.fullmatch, words[:1] + words[-1:]))
    # Race times may be sorted too, but then they repeat unevenly.
    in_turn = values.regular or (values.ordered and (values.n >= 8 and not values.few))
    if "age" in words:  # that of a layer in a core
        in_turn = values.ordered and values.n >= 20 and values.levels >= NEARLY_ALL * values.n
    if named and (in_turn or ("time" in words and values.ordered and not values.whole)):
        return Verdict("the time or place of each row")
    if values.evenly_spaced and column.share(lambda p: p.evenly_spaced) < 0.5:
        return Verdict("the time or place of each row, in even steps", POSSIBLE)
    return None


def named_codes(column: Column) -> Verdict | None:
    """Under a heading such as Group. But "Oak type" may be a count of pollen, like Alder."""
    values = column.values
    if column.hint not in ("class", "design", "repeat"):
        return None
    alone = len([word for word in column.words if word not in ("id", "no", "code", "number")]) == 1
    if not values.whole:
        return (
            Codes("the levels of a factor") if values.few and values.levels <= MOST_LEVELS else None
        )
    if not values.few and max(-values.low, values.high) > max(values.n, 10):
        return None
    if not alone and values.levels > MOST_LEVELS and not (values.regular or values.grouped):
        return None
    is_rating = (
        column.share(lambda p: p.whole and (p.low, p.high) == (values.low, values.high)) > 0.6
    )
    if is_rating and values.levels > 2 and not (column.first or values.regular or values.grouped):
        return None
    counts_beside = column.share(lambda p: p.whole and p.levels > 2) > 0.7
    if values.regular or values.grouped or (alone and column.leading):
        return Codes("group codes")
    if values.levels > MOST_LEVELS and not (values.low in (0, 1) and values.high <= values.levels):
        return Codes("group codes", LIKELY if column.hint == "design" else POSSIBLE)
    if not counts_beside or (alone and (values.levels <= 2 or column.hint == "class")):
        return Codes("group codes")
    alike = column.share(lambda p: values.high / 2 <= p.high <= 2 * values.high) > 0.3
    if not alike and (column.leading or column.trailing):
        return Codes("group codes", POSSIBLE if column.hint == "design" else SURE)
    return Codes("group codes", POSSIBLE) if alone or not alike else None


def responses(column: Column) -> Verdict | None:
    """What the measurements are meant to predict."""
    named = column.words in (["target"], ["label"], ["response"], ["outcome"], ["y"])
    paired = "x" in map(str.lower, column.fields.headings[max(column.index - 1, 0) : column.index])
    if named and not paired and (column.trailing or column.first) and len(column.peers) > 2:
        return (Codes if column.values.like_codes else Verdict)("a response to be predicted")
    return None


def codes_for_text(column: Column) -> Verdict | None:
    """Numbers that go one to one with a column of groups."""
    values, fields = column.values, column.fields
    if not (values.whole and values.levels > 1 and 4 * values.levels <= values.n):
        return None
    # A site's altitude goes one to one with its name too.
    if not column.hint and not values.within(0, 2 * values.levels):
        return None
    if column.share(lambda p: p.levels == values.levels) > 0.5:
        return None
    for other in map(fields.profile, fields.worded[:MOST_PEERS]):
        if other.levels == values.levels and determines(other.values, values.values):
            return Verdict("codes for a column of text")
    return None


def design(column: Column) -> Verdict | None:
    """Regular repeats, ahead of the measurements or after them."""
    values = column.values
    if not (column.leading or column.trailing) or not (
        values.whole or values.levels <= MOST_LEVELS
    ):
        return None
    if not (values.regular or values.grouped):
        return None
    if column.share(lambda p: p.regular or p.grouped) > 0.6:
        return None
    numbered = values.whole and values.low in (0, 1) and values.high <= 2 * values.levels
    # After the measurements, other values are often facts about a site that its samples share.
    if values.regular and (numbered or column.leading):
        sure = values.whole or values.levels <= MOST_LEVELS / 2
        return Codes("the design, as it repeats regularly", SURE if sure else LIKELY)
    if values.regular and values.levels <= MOST_LEVELS / 2:
        return Codes("the design, as it repeats regularly", LIKELY)
    if not (values.grouped and values.whole):
        return None
    evidence = "group codes, as equal numbers stand together"
    if numbered:
        return Codes(evidence)
    return (
        Codes(evidence, LIKELY)
        if column.leading and (values.levels <= 5 or not values.ordered or column.before_text)
        else None
    )


def unnamed_codes(column: Column) -> Verdict | None:
    """A few small whole numbers in a table of real measurements, most often at its edge."""
    values, fields = column.values, column.fields
    if not values.whole or values.levels < 2 or len(column.peers) < 2:
        return None
    numbered = values.low in (0, 1) and values.high <= values.levels <= MOST_CLASSES and values.few
    same_scale = column.share(lambda p: p.whole and abs(p.high - values.high) <= 1) > 0.6
    if same_scale or not (values.like_codes or numbered):
        return None
    strength = _strength_of_codes(column, numbered)
    has_groups = any(fields.profile(index).few for index in fields.worded[:MOST_PEERS])
    if strength == LIKELY and has_groups and fields.titled and not column.before_text:
        strength = POSSIBLE
    return Codes("group codes, with its few whole numbers", strength) if strength else None


def _strength_of_codes(column: Column, numbered: bool) -> Strength | None:
    values, titled = column.values, column.fields.titled
    coded, binary = column.share(lambda p: p.like_codes), values.levels == 2
    if not (column.leading or column.trailing):
        alone = not coded and column.index - 1 in column.fields.worded
        among_fractions = not binary and column.share(lambda p: not p.whole) > 0.7
        return POSSIBLE if numbered and (alone or among_fractions) else None
    indicators = column.share(lambda p: p.levels == 2)
    at_the_end = column.fields.empty[column.index + 1 :].all()
    if binary and indicators * len(column.peers) >= 2 and not at_the_end:
        return POSSIBLE if column.leading and titled and indicators < 0.3 else None
    if column.trailing and not titled:
        return SURE if coded < 0.2 or binary else LIKELY
    if titled and not values.like_codes:
        return None
    if column.before_text and numbered:
        return LIKELY
    if column.share(lambda p: p.whole and p.low == 0) > 0.7:  # a rare species among common ones
        return None
    if (coded < 0.35 and numbered) or (column.trailing and binary):
        return LIKELY if titled or not column.fields.worded else None
    return POSSIBLE if numbered and coded <= 0.5 else None


def constants(column: Column) -> Verdict | None:
    """One value throughout, ahead of the measurements. A blank pixel or band has a number."""
    values = column.values
    named = column.words and not any(map(str.isdigit, "".join(column.words)))
    constant = values.levels == 1 and values.n >= 10 and values.low != 0
    if column.leading and named and constant and column.share(lambda p: p.levels == 1) < 0.5:
        return Verdict("a setting that is the same for all")
    return None


def housekeeping(column: Column) -> Verdict | None:
    """An instrument's record of how it measured, ahead of what it measured."""
    heading = " ".join(words_of(without_unit(column.fields.headings[column.index])))
    if column.leading and len(column.peers) > 2 and _HOUSEKEEPING.fullmatch(heading):
        return Verdict("an instrument's settings", SURE if column.before_text else POSSIBLE)
    return None


COLUMN_RULES: tuple[Callable[[Column], Verdict | None], ...] = (
    dates,
    calendar_parts,
    identifiers,
    codes_for_text,
    named_codes,
    row_numbers,
    positions,
    responses,
    design,
    constants,
    housekeeping,
    unnamed_codes,
)
