"""Rules that tell, one column at a time, numbers that are not measurements.

A heading only ever suggests; the values have to bear it out. The first of the surest verdicts wins.
"""

import re

import numpy as np

from . import code_rules
from .code_rules import FEWEST_PEERS, MOST_CLASSES
from .column import Codes, Column, Rule
from .families import EDGE
from .profile import NEARLY_ALL, Profile
from .verdict import LIKELY, POSSIBLE, SURE, Verdict
from .vocabulary import ELEMENT, without_unit, words_of

SHORT_RUN, TELLING, LONG = 5, 10, 20  # rows that it takes for a pattern to mean something
LONG_NUMBER = 10_000
SERIAL_NUMBER = 1_000_000
YEARS = 1700, 2100
CALENDAR = {
    "year yr yyyy jahr année annee año anio ano season": (0, 2100),
    "month mnth mon mo monat mois mes": (0, 12),
    "quarter": (1, 4),
    "week": (0, 53),
    "weekday dow": (0, 7),
    "day dy tag jour dia doy yday daynum julian": (0, 366),
    "hour hr": (0, 24),
    "minute second": (0, 60),
}
PARTS = {word: bounds for words, bounds in CALENDAR.items() for word in words.split()}
_WHOLE_SPANS = {("month", 1, 12), ("mo", 1, 12), ("day", 1, 31)}
_SHORT = {"mo", "dy", "hr", "mon", "tag", "dia", "second"}  # Mo and Dy are elements
_NUMBERING = re.compile(r"\w*((?<!o)(?<!ac)(?<!lip)id|num|number|nr|no|index|record|seqn?)")
_POSITION = re.compile(r"time|t|zeit|depth|age|distance|epoch|frame|step|cycle|scan|days|hours")
_ALONG = re.compile(r"|.*[(\[ _.]([cmk]?m|m?s|sec|min|h|d|ka|yrs?)[)\]]?")  # or no heading at all
_ELAPSED = re.compile(r"(time ?point|(time|hour|day|week|month)s? (in|on|of|since|after|post))\b")
_HOUSEKEEPING = re.compile(
    r"(live |real |elapsed |count |acquisition )time|dilution( factor)?|vial|well"
    r"|injection( order| volume)?|run order|position|reading"
)


def dates(column: Column) -> Verdict | None:
    values = column.values
    if column.hint == "date" and (values.low > YEARS[0] or values.ordered):
        return Verdict("dates")
    if values.whole and values.within(YEARS[0] * 1e4, YEARS[1] * 1e4):
        months, days = values.distinct // 100 % 100, values.distinct % 100
        if months.min() > 0 and months.max() <= 12 and days.max() <= 31:
            return Verdict("dates")
    # The date of flowering is a trait, but that of sampling is not.
    return Verdict("dates", POSSIBLE) if column.hint == "date" and values.whole else None


def _spans(values: Profile, word: str) -> bool:
    """Whether they are the years, all the months or all the days that this word names."""
    if PARTS.get(word, (0, 0))[1] == YEARS[1]:
        return values.within(*YEARS)
    return values.whole and (word, values.low, values.high) in _WHOLE_SPANS


def calendar_parts(column: Column) -> Verdict | None:
    words, values, found = column.words, column.values, Verdict("parts of a date")
    years = values.within(*YEARS)
    if column.leading and years and values.whole and (values.ordered or values.few):
        return None if column.half(lambda p: p.within(*YEARS)) else found
    if any(_spans(values, word) for word in words):
        return found
    alone = words[1:2] in ([], ["of"])  # as in "day of year"
    part = "".join(words[:1] if alone else words[-1:])
    if part not in PARTS or "per" in words or "/" in column.heading:
        return None
    fits = values.whole and values.within(*PARTS[part])
    if years and PARTS[part][1] == YEARS[1]:
        return found
    if (
        alone
        and part not in _SHORT
        and (fits or values.ordered or values.regular or (values.few and column.outer))
    ):
        return found
    return found if fits and (values.in_turn or values.ordered) else None


def named_identifiers(column: Column) -> Verdict | None:
    values, hint, found = column.values, column.hint, Verdict("identifiers")
    if hint == "identifier" and values.whole and values.few and values.levels <= MOST_CLASSES:
        found = Codes(found.evidence)
    if values.like_codes and column.rated_alike:
        return None  # one rating among others, whatever its heading
    if column.first and (hint == "identifier" or (hint == "untitled" and values.unique)):
        return found
    if column.words == ["id"] and column.before_text:
        return found
    if not values.whole:
        return None
    says_so = any(word == "id" or word.endswith(("code", "no")) for word in column.words)
    if hint == "untitled" or (says_so and hint in ("identifier", "feature")):
        return found
    if "identification" in column.words or (hint in ("class", "design") and values.levels == 1):
        return found
    if hint == "identifier" and (values.unique or column.leading or values.low >= LONG_NUMBER / 10):
        return found
    if hint in ("counter", "design", "repeat") and values.rising:
        return found
    if values.nearly_unique and (
        (hint == "design" and column.leading) or "rownames" in column.words
    ):
        return found
    # "Cell number" and "lipid" are measurements, so these headings need more from the values.
    if not _NUMBERING.fullmatch("".join(column.words[-1:])) or values.n < TELLING:
        return None
    if values.ordered and not values.falling and values.levels > values.n / 3:
        return found
    if values.nearly_unique and column.outer and column.few(lambda p: p.whole and p.nearly_unique):
        return Verdict("identifiers", SURE if hint == "counter" else LIKELY)
    if values.grouped and not values.like_codes:
        return Verdict("identifiers", LIKELY)
    if column.leading and len(column.words) == 1 and not hint and not values.like_counts:
        return Verdict("identifiers", POSSIBLE)
    return None


def unnamed_identifiers(column: Column) -> Verdict | None:
    values, titled = column.values, column.fields.titled
    if values.n < TELLING:
        return None
    if column.first and values.rising and column.before_text:
        return Verdict("identifiers")
    if not values.whole or column.half(lambda p: p.rising):
        return None
    mostly_rising = values.n >= LONG and NEARLY_ALL < (values.steps > 0).mean() < 1
    if column.first and mostly_rising and not titled:
        return Verdict("identifiers, as it rises again and again", LIKELY)
    if column.first and values.rising:
        crowded = values.high - values.low < 3 * values.n
        return Verdict("identifiers, as it only rises", SURE if crowded else LIKELY)
    middle = np.median(values.known)
    apart = column.few(lambda p: p.high > middle / 20)
    if not (values.nearly_unique and apart) or values.falling:
        return None
    evidence = "identifiers, with its long whole numbers"
    one_length = len(str(int(values.high))) == len(str(int(values.low)))
    if column.first and middle >= LONG_NUMBER:
        alone = not titled and not column.share(lambda p: p.high > middle / 20)
        sure = (column.before_text and one_length) or column.hint or alone
        return Verdict(
            evidence, SURE if sure else LIKELY if one_length or middle > SERIAL_NUMBER else POSSIBLE
        )
    if one_length and values.low >= SERIAL_NUMBER:
        return Verdict(evidence, LIKELY if values.ordered else POSSIBLE)
    return None


def row_numbers(column: Column) -> Verdict | None:
    values = column.values
    if not values.whole or values.n < SHORT_RUN:
        return None
    by_one, from_start = values.steps == 1, values.known[0] in (0, 1)
    restarts = values.known[1:] == values.known[0]
    if by_one.all() and (column.leading or from_start):
        return Verdict("row numbers")
    if from_start and by_one.mean() > 3 / 4 and (by_one | restarts).mean() > NEARLY_ALL:
        return Verdict("row numbers")
    tied = from_start and by_one.mean() > 1 / 2 and (by_one | (values.steps == 0)).all()
    if tied and column.leading:
        return Verdict("row numbers or ranks")
    shuffled = values.avoids_repeats or (values.unique and values.numbered and values.n >= TELLING)
    if shuffled and column.few(lambda p: p.whole and (p.high == values.high or p.avoids_repeats)):
        return Verdict("row numbers or ranks")
    return None


def numbers_within_groups(column: Column) -> Verdict | None:
    """Each recording's calls or each plant's leaves, numbered from one."""
    values, fields = column.values, column.fields
    if not (column.leading and values.whole and values.low in (0, 1)):
        return None
    for index in column.texts_before:
        steps = np.diff(values.values)[np.diff(fields.profile(index).values) == 0]
        if len(steps) >= LONG and (steps > 0).mean() > NEARLY_ALL and np.median(steps) <= 2:
            return Verdict(f"numbers within each {fields.names[index][:30]}")
    return None


def positions(column: Column) -> Verdict | None:
    """The time or depth at which each row was taken."""
    values = column.values
    if not column.leading:
        return None
    words = words_of(without_unit(column.heading))
    named = column.hint == "axis" or any(map(_POSITION.fullmatch, words[:1] + words[-1:]))
    # Race times may be sorted too, but then they repeat unevenly.
    in_turn = values.regular or (values.ordered and values.n > SHORT_RUN and not values.few)
    if "age" in words:  # that of a layer in a core
        in_turn = values.ordered and values.n >= LONG and values.nearly_unique
    if named and (in_turn or ("time" in words and values.ordered and not values.whole)):
        return Verdict("the time or place of each row")
    elapsed = _ELAPSED.match(" ".join(words)) and values.whole and values.few
    if elapsed:
        return Verdict("the time or place of each row", LIKELY)
    if values.evenly_spaced and not column.half(lambda p: p.evenly_spaced):
        strength = LIKELY if _ALONG.fullmatch(column.heading) else POSSIBLE
        return Verdict("the time or place of each row, in even steps", strength)
    return None


def constants(column: Column) -> Verdict | None:
    """One value throughout, ahead of the measurements. A blank pixel or band has a number."""
    values = column.values
    named = column.words and not any(map(str.isdigit, column.heading))
    if not (column.leading and named and values.n >= TELLING) or column.half(_hardly_varies):
        return None
    if not _hardly_varies(values) or values.zeros > 1 / 2:
        return None
    if values.levels == 1:
        return Verdict("a setting that is the same for all")
    return Verdict("a setting that is the same for nearly all", LIKELY) if values.whole else None


def _hardly_varies(values: Profile) -> bool:
    return bool(values.counts.max(initial=0) > NEARLY_ALL * values.n)


def housekeeping(column: Column) -> Verdict | None:
    """An instrument's record of how it measured, ahead of what it measured."""
    heading = " ".join(words_of(without_unit(column.heading)))
    if column.leading and len(column.peers) >= FEWEST_PEERS and _HOUSEKEEPING.fullmatch(heading):
        return Verdict("an instrument's settings", SURE if column.before_text else POSSIBLE)
    if (
        column.leading
        and heading == "duration"
        and any(map(ELEMENT.fullmatch, column.fields.headings[:EDGE]))
    ):
        return Verdict("an instrument's settings", SURE if column.before_text else LIKELY)
    if re.match(r"batt(ery)?\b", heading) and not column.values.whole:
        return Verdict("a logger's battery", LIKELY)
    return None


def sample_size(column: Column) -> Verdict | None:
    """Of how many each row is the mean. A capital N may be nitrogen."""
    if not (column.outer and column.values.whole):
        return None
    if column.words == ["sample", "size"]:
        return Verdict("the size of each sample")
    nutrients = column.heading == "N" and {"P", "K", "C"} & {*column.fields.headings[:EDGE]}
    if column.words == ["n"] and not nutrients and column.few(lambda p: p.whole):
        likely = column.heading == "n" and column.leading
        return Verdict("the size of each sample", LIKELY if likely else POSSIBLE)
    return None


COLUMN_RULES: tuple[Rule, ...] = (
    dates,
    calendar_parts,
    named_identifiers,
    code_rules.codes_for_text,
    code_rules.named_codes,
    row_numbers,
    numbers_within_groups,
    positions,
    unnamed_identifiers,
    code_rules.responses,
    code_rules.design,
    constants,
    housekeeping,
    sample_size,
    code_rules.unnamed_codes,
    code_rules.balanced_levels,
    code_rules.among_text,
)
