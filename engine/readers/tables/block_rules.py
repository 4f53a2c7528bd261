"""Rules that tell columns that are not measurements by the company that they keep.

Each takes the columns that are still variables, and gives a verdict on some of them.
"""

import math
import re
from collections import Counter
from collections.abc import Callable

import numpy as np

from .column_rules import PARTS, Codes
from .fields import Fields
from .verdict import LIKELY, POSSIBLE, SURE, Verdict
from .vocabulary import (
    FEATURE_ID,
    PIXEL,
    SERIAL,
    SPECTRAL,
    TOTAL,
    spectral_axis,
    without_unit,
    words_of,
)

Found = dict[int, Verdict]
MOST_ITEMS = 400  # a wider table is no questionnaire
ACCESSION = "accession"
FEW = 12
RUN = 6  # columns of counts
EDGE = 60  # in a wider table, only so many columns at each end are looked at by name
_ACROSS = re.compile(r"(?:\w+ )?(?:lon|long|lng|longitude|longitud|easting)(?: \w+){0,2}|east")
_UP = re.compile(r"(?:\w+ )?(?:lat|latitude|latitud|northing)(?: \w+){0,2}|north")
_PLANE = re.compile(
    r"(?:(?:utm|coord\w*|pos\w*|loc\w*|map) ?)?([xyen]) ?(utm|coo\w*|pos\w*|loc\w*|k?m)?"
)
_HEIGHT = re.compile(r"(?:elev\w*|alt|altitude|z)(?: \w+)?")
_UNCERTAINTY = re.compile(
    r"(.+?)[ _.]*\(?(?:err(?:or)?|\+/-|±"
    r"|[12] ?s(?:igma|[de])?|unc(?:ert\w*)?|(?<=[ _.(])(?:std|stdev|sd|sem?))\)?",
    re.I,
)
_SURVEY_SIGNS = {"responseid", "respondentid", "submitdate"}
_SURVEY_FIELDS = re.compile(
    r"status|progress|duration.*|finished|location(latitude|longitude|accuracy)|recipient.*"
    r"|externalreference|collectorid|lastpage|seed|q?recaptcha.*|.*(click|pagesubmit|clickcount)"
)


def ends(variables: list[int]) -> list[int]:
    return variables if len(variables) <= 2 * EDGE else variables[:EDGE] + variables[-EDGE:]


def _plain(fields: Fields, variables: list[int]) -> dict[int, str]:
    return {index: " ".join(words_of(fields.headings[index])) for index in ends(variables)}


def survey_records(fields: Fields, variables: list[int]) -> Found:
    """What Qualtrics, SurveyMonkey and LimeSurvey note about each response."""
    glued = ["".join(words_of(heading)) for heading in fields.headings[:MOST_ITEMS]]
    if _SURVEY_SIGNS.isdisjoint(glued):
        return {}
    kept = (i for i in variables if i < len(glued) and _SURVEY_FIELDS.fullmatch(glued[i]))
    return dict.fromkeys(kept, Verdict("the survey tool's own records"))


def coordinates(fields: Fields, variables: list[int]) -> Found:
    """They come in pairs: a latitude alone is a fact about the climate."""
    plain, verdict = _plain(fields, variables), Verdict("coordinates")
    across, up = ([i for i in plain if axis.fullmatch(plain[i])] for axis in (_ACROSS, _UP))
    pair = across + up if across and up and not fields.profile(up[0]).like_codes else []
    plane = {i: found for i in plain if (found := _PLANE.fullmatch(plain[i]))}
    for first, found in plane.items():
        second = plane.get(first + 1)
        if not second or {found[1], second[1]} not in ({"x", "y"}, {"e", "n"}):
            continue
        says_so = len(found[0]) > 1 or fields.profile(first).low > 1e4
        ahead = found[1] in "xy" and not set(variables[: variables.index(first)]) - set(pair)
        if says_so or (ahead and len(variables) > 4):
            pair += [first, first + 1]
    heights = [i + 1 for i in pair if _HEIGHT.fullmatch(plain.get(i + 1, ""))]
    return dict.fromkeys(pair + heights, verdict)


def after_a_year(fields: Fields, variables: list[int]) -> Found:
    """YR, MO, DA, HR, MI: short headings that go on from a year, with values to match."""
    for year in variables[: EDGE // 4] if len(variables) > 3 else ():
        if not (fields.profile(year).whole and fields.profile(year).within(1900, 2100)):
            continue
        parts = [year]
        for index, top in zip(range(year + 1, len(fields.names)), (12, 31, 24, 60, 60)):
            heading, values = fields.headings[index].lower(), fields.profile(index)
            short = len(heading) <= 3 or heading in PARTS
            if not (index in variables and short and values.whole and values.within(0, top)):
                break
            parts.append(index)
        if parts[1:]:
            return dict.fromkeys(parts, Verdict("parts of a date"))
    return {}


def uncertainties(fields: Fields, variables: list[int]) -> Found:
    """Fe Error beside Fe, and so on for several."""
    some = variables[:MOST_ITEMS]
    measured = {without_unit(fields.headings[index]).casefold() for index in some}
    errors = [
        index
        for index in some
        if (found := _UNCERTAINTY.fullmatch(fields.headings[index]))
        and measured & {found[1].casefold(), f"{found[1]} concentration".casefold()}
    ]
    return dict.fromkeys(errors if errors[1:] else (), Verdict("the uncertainties of others"))


def totals(fields: Fields, variables: list[int]) -> Found:
    """A column that is called a total, and is the sum of four or more of its neighbours."""
    found: Found = {}
    if len(variables) > MOST_ITEMS:
        return found
    for place, index in enumerate(variables):
        if not re.fullmatch(TOTAL, " ".join(words_of(fields.headings[index])[:1])):
            continue
        total = fields.profile(index).values
        for side in (variables[place + 1 :], variables[:place][::-1]):
            running = np.zeros(len(total))
            for count, other in enumerate(side, 1):
                running += np.nan_to_num(fields.profile(other).values)
                if count > 3 and np.isclose(running, total, rtol=0.002).mean() > 0.9:
                    found[index] = Verdict("the sum of other columns")
                    break
    return found


def sample_sizes(fields: Fields, variables: list[int]) -> Found:
    """Beside a run of counts, the far larger number that they are counted out of."""
    found: Found = {}
    for place, index in enumerate(variables if len(variables) <= EDGE else ()):
        size = fields.profile(index)
        for side in (variables[place + 1 :][:RUN], variables[:place][-RUN:]):
            counts = [fields.profile(other) for other in side]
            if len(side) < RUN or not (size.whole and size.low > 0 and not size.few):
                continue
            are_counts = all(c.whole and c.low >= 0 and c.levels > 10 for c in counts)
            sparse = sum(c.low == 0 for c in counts) > RUN / 2
            if are_counts and sparse and not any((c.values > size.values).any() for c in counts):
                total = sum(c.known.mean() for c in counts)
                if size.known.mean() > 3 * total:
                    found[index] = Verdict("the total that its neighbours are out of", POSSIBLE)
    return found


def _beside(variables: list[int], block: list[int], verdict: Verdict) -> Found:
    return dict.fromkeys(sorted(set(variables) - set(block)), verdict)


def beside_spectra(fields: Fields, variables: list[int]) -> Found:
    """The few columns, such as a response, that stand beside a block of pixels or spectra."""
    for pattern, what in ((PIXEL, "pixels"), (SPECTRAL, "spectra")):
        if not pattern.fullmatch(fields.headings[variables[len(variables) // 2]]):
            continue
        block = [index for index in variables if pattern.fullmatch(fields.headings[index])]
        if pattern is SPECTRAL:  # "C18" beside "900" and "902" is not one of them
            usual = fields.headings[block[len(block) // 2]][0].isalpha()
            block = [index for index in block if fields.headings[index][0].isalpha() == usual]
        few_others = 0 < 3 * (len(variables) - len(block)) <= len(block) and len(block) >= 5
        if few_others and (pattern is PIXEL or spectral_axis([fields.headings[i] for i in block])):
            return _beside(variables, block, Verdict(f"no part of the {what}"))
    return {}


def label_of_pixels(fields: Fields, variables: list[int]) -> Found:
    """Nameless pixels with a label first or last, as MNIST is often passed around."""
    side = math.isqrt(len(variables) - 1)
    if (
        side < 8
        or side**2 + 1 != len(variables)
        or not SERIAL.fullmatch(fields.names[variables[1]])
    ):
        return {}
    pixel = fields.profile(variables[len(variables) // 2 + side // 2])
    for index in (variables[0], variables[-1]):
        label = fields.profile(index)
        if label.whole and pixel.whole and 0 <= label.low < label.high < min(pixel.high, 100):
            return {index: Codes("no part of the pixels")}
    return {}


def _stem(heading: str) -> str:
    """The same for all of Otu001 and Otu002, or of 1007_s_at and 117_at. Empty without a number."""
    if FEATURE_ID.fullmatch(heading):
        return ACCESSION
    return re.sub(r"\d+", "#", heading) if re.search(r"\d", heading) else ""


def beside_a_series(fields: Fields, variables: list[int]) -> Found:
    """A few columns of their own kind, before or after many that are numbered alike."""
    stem = _stem(fields.headings[variables[len(variables) // 2]])
    outer = ends(variables)
    alike = [index for index in outer if _stem(fields.headings[index]) == stem]
    if not stem or not alike:
        return {}
    others = [index for index in outer if not alike[0] <= index <= alike[-1]]
    unbroken = len(alike) >= 0.9 * (len(outer) - len(others))
    series = len(variables) - len(others)
    if not unbroken or series < max(5, 3 * len(others)):
        return {}
    if series < FEW:
        lone = others if len(others) == 1 and not _stem(fields.headings[others[0]]) else ()
        return dict.fromkeys(lone, Verdict("no part of the numbered series beside it", POSSIBLE))
    numbered = [i for i in others if _stem(fields.headings[i]) and stem != ACCESSION]
    strength = SURE if len(others) - len(numbered) <= FEW else LIKELY
    found = _beside(others, numbered, Verdict("no part of the numbered series beside it", strength))
    if numbered and _is_smooth(fields, alike[len(alike) // 2 :][:2]):
        found |= dict.fromkeys(numbered, Verdict("no part of the spectra", LIKELY))
    return found


def _is_smooth(fields: Fields, neighbours: list[int]) -> bool:
    first, second = (np.nan_to_num(fields.profile(index).values) for index in neighbours)
    return bool((first - second).std() < 0.1 * first.std())


def beside_numbered_items(fields: Fields, variables: list[int]) -> Found:
    """Design columns and totals, beside ratings with headings such as A1, A2 and B1."""
    if len(variables) > MOST_ITEMS:
        return {}
    stems = {index: _stem(fields.headings[index]) for index in variables}
    sizes = Counter(stems.values())
    items = [index for index, stem in stems.items() if stem and sizes[stem] > 2]
    if len(items) < max(5, 0.65 * len(variables)) or len(items) == len(variables):
        return {}
    some = [fields.profile(index) for index in items[:: len(items) // 10 + 1]]
    if np.mean([own.whole and 2 < own.levels <= 12 and own.few for own in some]) < 0.8:
        return {}
    block = [index for index in variables if stems[index] or items[0] < index < items[-1]]
    return _beside(variables, block, Verdict("no item of the questionnaire"))


def beside_items(fields: Fields, variables: list[int]) -> Found:
    """Age and the like, beside the many items of a questionnaire that share one rating scale."""
    if not 6 <= len(variables) <= MOST_ITEMS:
        return {}
    middle = variables[len(variables) // 2]
    if not any(fields.profile(index).like_codes for index in (variables[1], middle, variables[-2])):
        return {}
    profiles = {index: fields.profile(index) for index in variables}
    top, count = Counter(p.high for p in profiles.values() if p.whole).most_common(1)[0]
    items = [i for i, p in profiles.items() if p.whole and p.within(0, top) and p.levels > 2]
    mostly_zero = np.mean([(profiles[i].known == 0).mean() for i in items] or [1]) > 0.5
    if not 3 <= top <= 10 or count < max(5, 0.6 * len(items)) or mostly_zero:
        return {}
    # Missing-value codes may put an item off the scale, so what stands among items is one too.
    block = [index for index in variables if items[0] <= index <= items[-1]]
    if len(block) < 0.65 * len(variables) or len(items) < 0.7 * len(block):
        return {}
    strength = LIKELY if len(block) >= 0.75 * len(variables) else POSSIBLE
    return _beside(variables, block, Verdict("no item of the questionnaire", strength))


def among_descriptions(fields: Fields, variables: list[int]) -> Found:
    """Numbers amid text, while the measurements stand together elsewhere."""
    runs = np.split(variables, np.flatnonzero(np.diff(variables) > 1) + 1)
    main, worded = max(runs, key=len), set(fields.worded)
    lone = [int(run[0]) for run in runs if len(run) == 1 and run[0] < main[0]]
    amid = [
        index
        for index in lone
        if {index - 1, index + 1} <= worded and "age" not in words_of(fields.headings[index])
    ]
    after = [index for index in variables if index > main[-1]]
    if after and {after[0] - 1, after[0] - 2} <= worded:
        amid += after
    few = len(main) >= max(RUN, 3 * len(amid))
    return dict.fromkeys(
        amid if few else (), Verdict("one of the descriptions around it", POSSIBLE)
    )


Rule = Callable[[Fields, list[int]], Found]
# These need no help, and show the column rules where the measurements begin.
OPENING_RULES: tuple[Rule, ...] = (survey_records, coordinates, after_a_year)
BLOCK_RULES: tuple[Rule, ...] = (
    uncertainties,
    totals,
    sample_sizes,
    beside_spectra,
    label_of_pixels,
    beside_a_series,
    beside_numbered_items,
    beside_items,
    among_descriptions,
)
