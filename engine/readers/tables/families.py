"""Rules that find the few strangers beside a family of columns: spectra, elements, items, species.

Each takes the columns that are still variables, and gives a verdict on some of them.
"""

import math
from collections import Counter
from collections.abc import Callable

import numpy as np

from .column import Codes
from .fields import Fields
from .profile import NEARLY_ALL, Profile
from .verdict import LIKELY, POSSIBLE, SURE, Found, Verdict
from .vocabulary import ACCESSION, PIXEL, SERIAL, SPECTRAL, spectral_axis, stem_of

EDGE = 60  # in a wider table, only so many columns at each end are looked at
MOST_ITEMS = 400  # a wider table is no questionnaire
MOST_SUMMED, ROWS_SUMMED = 2000, 20
SMALLEST, LARGE = 5, 12  # columns in a family
OUTNUMBERED = 3  # a family has so many times as many members as there are strangers
DWARFED = 8  # and here, so many that the strangers are surely something else
MAJORITY = 0.65  # of the variables, that are a questionnaire's items
LONGEST_SCALE = 12  # points
MOST_AMID_CODES = 2  # measurements, such as an age, among the descriptions
FEWEST_GRADES = 3  # more different values may be a rating
SMALLEST_IMAGE, MOST_LABELS = 8, 100


def ends(variables: list[int]) -> list[int]:
    return variables if len(variables) <= 2 * EDGE else variables[:EDGE] + variables[-EDGE:]


def _beside(variables: list[int], block: list[int], verdict: Verdict) -> Found:
    return dict.fromkeys(sorted(set(variables) - set(block)), verdict)


def _strangers(
    fields: Fields, variables: list[int], belongs: Callable[[int], bool], density: float
) -> list[int]:
    """Those before and after the family, whose stretch of columns it must fill so densely."""
    outer = ends(variables)
    members = list(filter(belongs, outer))
    others = [index for index in outer if members and not members[0] <= index <= members[-1]]
    unbroken = len(members) >= density * (len(outer) - len(others))
    large = len(variables) - len(others) >= max(SMALLEST, OUTNUMBERED * len(others))
    return others if others and unbroken and large and not _make_a_whole(fields, variables) else []


def _make_a_whole(fields: Fields, variables: list[int]) -> bool:
    """Whether every row adds up to the same, so that even "Unclassified" is one of the parts."""
    if len(variables) > MOST_SUMMED:
        return False
    sums = np.nansum([fields.numbers(i, fields.examined[:ROWS_SUMMED]) for i in variables], axis=0)
    return bool(sums[0] > 0 and np.allclose(sums, sums[0], rtol=0.002))


def beside_spectra(fields: Fields, variables: list[int]) -> Found:
    """The few columns, such as a response, that stand beside a block of pixels or spectra."""
    for pattern, what in ((PIXEL, "pixels"), (SPECTRAL, "spectra")):
        if not pattern.fullmatch(fields.headings[variables[len(variables) // 2]]):
            continue
        block = [index for index in variables if pattern.fullmatch(fields.headings[index])]
        if pattern is SPECTRAL:  # "C18" beside "900" and "902" is not one of them
            usual = fields.headings[block[len(block) // 2]][0].isalpha()
            block = [index for index in block if fields.headings[index][0].isalpha() == usual]
        others = len(variables) - len(block)
        large = others and len(block) >= max(SMALLEST, OUTNUMBERED * others)
        if large and (pattern is PIXEL or spectral_axis([fields.headings[i] for i in block])):
            return _beside(variables, block, Verdict(f"no part of the {what}"))
    return {}


def label_of_pixels(fields: Fields, variables: list[int]) -> Found:
    """Nameless pixels with a label first or last, as MNIST is often passed around."""
    side = math.isqrt(len(variables) - 1)
    square = side >= SMALLEST_IMAGE and side**2 + 1 == len(variables)
    if not (square and SERIAL.fullmatch(fields.names[variables[1]])):
        return {}
    pixel = fields.profile(variables[len(variables) // 2 + side // 2])
    for index in (variables[0], variables[-1]):
        label = fields.profile(index)
        small = 0 <= label.low < label.high < min(pixel.high, MOST_LABELS)
        if label.whole and pixel.whole and small:
            return {index: Codes("no part of the pixels")}
    return {}


def beside_a_series(fields: Fields, variables: list[int]) -> Found:
    """A few columns of their own kind, before or after many that are numbered alike."""
    middle, evidence = len(variables) // 2, "no part of the numbered series beside it"
    if not (stem := stem_of(fields.headings[variables[middle]])):
        return {}
    others = _strangers(
        fields, variables, lambda i: stem_of(fields.headings[i]) == stem, NEARLY_ALL
    )
    numbered = [i for i in others if stem_of(fields.headings[i]) and stem != ACCESSION]
    if len(variables) - len(others) < LARGE:
        lone = len(others) == 1 and not numbered
        return dict.fromkeys(others if lone else (), Verdict(evidence, POSSIBLE))
    strangers = len(others) - len(numbered)
    if len(variables) < DWARFED * strangers and stem != ACCESSION:
        strength = POSSIBLE  # features of several kinds, of which one happens to be numbered
    else:
        strength = SURE if strangers <= LARGE else LIKELY
    found = _beside(others, numbered, Verdict(evidence, strength))
    first, second = (np.nan_to_num(fields.profile(i).values) for i in variables[middle:][:2])
    if (first - second).std() < first.std() / 10:  # neighbouring bands are much alike
        found |= dict.fromkeys(numbered, Verdict("no part of the spectra", LIKELY))
    return found


def beside_numbered_items(fields: Fields, variables: list[int]) -> Found:
    """Design columns and totals, beside several series such as A1, A2, B1 or x1, y1, x2."""
    if len(variables) > MOST_ITEMS:
        return {}
    stems = {index: stem_of(fields.headings[index]) for index in variables}
    sizes = Counter(stems.values())
    items = [index for index, stem in stems.items() if stem and sizes[stem] > 2]
    if len(items) < max(SMALLEST, MAJORITY * len(variables)):
        return {}
    block = [index for index in variables if stems[index] or items[0] < index < items[-1]]
    if _mostly(fields, items, lambda own: _is_rating(own) and own.few):
        return _beside(variables, block, Verdict("no item of the questionnaire"))
    if len(items) < max(LARGE, NEARLY_ALL * len(variables)) or _make_a_whole(fields, variables):
        return {}
    return _beside(variables, block, Verdict("no part of the numbered series beside it", POSSIBLE))


def _mostly(fields: Fields, columns: list[int], test: Callable[[Profile], bool]) -> bool:
    some = columns[:: len(columns) // LARGE + 1]
    return sum(test(fields.profile(index)) for index in some) > len(some) * 3 / 4


def _is_rating(values: Profile) -> bool:
    return values.whole and 2 < values.levels <= LONGEST_SCALE


def beside_items(fields: Fields, variables: list[int]) -> Found:
    """Age and the like, beside the many items of a questionnaire that share one rating scale."""
    if not SMALLEST < len(variables) <= MOST_ITEMS:
        return {}
    middle = variables[len(variables) // 2]
    if not any(fields.profile(index).like_codes for index in (variables[1], middle, variables[-2])):
        return {}
    profiles = {index: fields.profile(index) for index in variables}
    top, count = Counter(p.high for p in profiles.values() if p.whole).most_common(1)[0]
    items = [i for i, p in profiles.items() if _is_rating(p) and p.within(0, top)]
    shared = 2 < top < LONGEST_SCALE and count >= max(SMALLEST, 0.6 * len(items))
    if not (shared and items) or np.mean([profiles[i].zeros for i in items]) > 1 / 2:
        return {}
    # Missing-value codes may put an item off the scale, so what stands among items is one too.
    block = [index for index in variables if items[0] <= index <= items[-1]]
    if len(block) < MAJORITY * len(variables) or len(items) < MAJORITY * len(block):
        return {}
    large = len(block) >= OUTNUMBERED * (len(variables) - len(block))
    strength = LIKELY if large else POSSIBLE
    return _beside(variables, block, Verdict("no item of the questionnaire", strength))


def codes_ahead(fields: Fields, variables: list[int]) -> Found:
    """Among the first columns, perhaps after an age, when the next ones are all graded finely."""
    coded: list[int] = []
    for place, index in enumerate(variables[:EDGE]):
        if _is_code(fields.profile(index)) and place - len(coded) <= MOST_AMID_CODES:
            coded.append(index)
    rest = [index for index in variables[:EDGE] if coded and index > coded[-1]][:LARGE]
    if len(rest) <= SMALLEST + 1 or not _mostly(
        fields, rest, lambda own: own.levels > LONGEST_SCALE
    ):
        return {}
    kind = Codes if len(coded) <= MOST_AMID_CODES else Verdict  # none of many is the class
    return dict.fromkeys(coded, kind("group codes, ahead of finely graded measurements", LIKELY))


def _is_code(values: Profile) -> bool:
    return values.like_codes and values.levels <= FEWEST_GRADES and not values.like_counts


def beside_abundances(fields: Fields, variables: list[int]) -> Found:
    """Facts about the site, beside counts of species, most of which are absent from most sites."""
    if len(variables) < LARGE or not _mostly(fields, variables, _is_sparse_count):
        return {}
    if _mostly(fields, variables, lambda own: own.binary):
        return {}
    others = _strangers(fields, variables, lambda index: fields.profile(index).whole, NEARLY_ALL)
    return dict.fromkeys(others, Verdict("no count, unlike the rest", LIKELY))


def _is_sparse_count(values: Profile) -> bool:
    return values.whole and values.low == 0 and values.zeros > 1 / 4
