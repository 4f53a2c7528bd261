"""Rules that tell columns that are not measurements by the company that they keep.

Each takes the columns that are still variables, and gives a verdict on some of them.
"""

import re
from collections.abc import Callable
from itertools import pairwise

import numpy as np

from . import families
from .code_rules import MOST_LEVELS
from .column_rules import PARTS, YEARS
from .families import EDGE, MOST_ITEMS, ends
from .fields import Fields
from .profile import NEARLY_ALL, ranked
from .verdict import LIKELY, POSSIBLE, SURE, Found, Verdict
from .vocabulary import TOTAL, without_unit, words_of

RUN = 6  # columns of measurements
FEWEST_PARTS = 4
ROWS_GLANCED_AT = 200
HUNDRED = 90, 110
GRID_REFERENCE = 10_000  # metres; no measurement called x or y is likely to be so large
_ACROSS = re.compile(
    r"(?:\w+ )?(?:lon|longi?|lng|longitude?|easting|ew)\d?(?: \w+){0,2}"
    r"|east|(?:east|west) coord\w*|ra|raj2000|ra deg"
)
_UP = re.compile(
    r"(?:\w+ )?(?:lati?|latitude?|northing|ns)\d?(?: \w+){0,2}"
    r"|north|(?:north|south) coord\w*|dec?|dej2000|dec deg"
)
_PLANE = re.compile(
    r"(?:(?:utm|coord\w*|pos\w*|loc\w*|map) ?)?([xyen]) ?(utm|coo\w*|pos\w*|loc\w*|k?m)?"
)
_HEIGHT = re.compile(r"(?:elev\w*|alti?|altitude|z)(?: \w+)?")
_UNCERTAINTY = re.compile(
    r"(.+?)[ _.]*\(?(?:err(?:or)?|\+/-|±"
    r"|[12] ?s(?:igma|[de])?|unc(?:ert\w*)?|(?<=[ _.(])(?:std|stdev|r?sd|sem?))\)?",
    re.I,
)
_UNCERTAINTY_OF = re.compile(r"(?:e|err(?:or)?|unc|sig(?:ma)?|sd|se)[ _.](.+)", re.I)
_RESULT = re.compile(  # as SPSS, R and Python name them
    r"(FAC|CLU|QCL|Dis|PRE|RES|ZRE|PGR)\d*_\d+|ZRE_\w+"
    r"|(?i:(pca?|rc|prin( comp)?|dim|umap|t.?sne|n?mds)[ _.]?[1-9](_\d?[a-z]+)?)"
)
_SURVEY_SIGNS = {"responseid", "respondentid", "submitdate"}
_SURVEY_FIELDS = re.compile(
    r"status|progress|duration.*|finished|location(latitude|longitude|accuracy)|recipient.*"
    r"|externalreference|collectorid|lastpage|seed|q?recaptcha.*|.*(click|pagesubmit|clickcount)"
)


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
    plain = _plain(fields, variables)
    across, up = ([i for i in plain if axis.fullmatch(plain[i])] for axis in (_ACROSS, _UP))
    together = any(abs(a - b) <= FEWEST_PARTS for a in across for b in up)
    pair = across + up if together and not fields.profile(up[0]).like_codes else []
    found = dict.fromkeys(pair, Verdict("coordinates"))
    if not pair and (
        lone := [i for i in across + up if i - 1 in fields.worded and " " not in plain[i]]
    ):
        found = dict.fromkeys(lone, Verdict("a coordinate", POSSIBLE))
    plane = {i: match for i in plain if (match := _PLANE.fullmatch(plain[i]))}
    for first, match in plane.items():
        second, values = plane.get(first + 1), fields.profile(first)
        if not second or {match[1], second[1]} not in ({"x", "y"}, {"e", "n"}):
            continue
        if len(match[0]) > 1 or values.low > GRID_REFERENCE:
            strength = SURE
        elif match[1] in "en" or len(variables) <= FEWEST_PARTS:
            continue
        elif set(variables[: variables.index(first)]) <= found.keys():
            strength = SURE if values.whole or values.few or values.high > 100 else LIKELY
        elif first in (*variables[:FEWEST_PARTS], variables[-2]):
            if _HEIGHT.fullmatch(plain.get(first + 2, "")):  # x, y and z are often sizes
                continue
            strength = LIKELY
        else:
            continue
        found |= dict.fromkeys((first, first + 1), Verdict("coordinates", strength))
    return found | {i + 1: found[i] for i in found if _HEIGHT.fullmatch(plain.get(i + 1, ""))}


def after_a_year(fields: Fields, variables: list[int]) -> Found:
    """YR, MO, DA, HR, MI: short headings that go on from a year, with values to match."""
    for year in variables[: EDGE // 4] if len(variables) >= FEWEST_PARTS else ():
        if not (fields.profile(year).whole and fields.profile(year).within(*YEARS)):
            continue
        parts = [year]
        for index, top in zip(range(year + 1, len(fields.names)), (12, 31, 24, 60, 60)):
            heading, values = fields.headings[index].lower(), fields.profile(index)
            short = len(heading) <= 3 or heading in PARTS
            short = short and (values.levels > 1 or heading in PARTS)
            if not (index in variables and short and values.whole and values.within(0, top)):
                break
            parts.append(index)
        if parts[1:]:
            return dict.fromkeys(parts, Verdict("parts of a date"))
    return {}


def uncertainties(fields: Fields, variables: list[int]) -> Found:
    """Fe Error beside Fe, and so on for several."""
    some = variables[:MOST_ITEMS]
    measured = {without_unit(heading).casefold() for heading in fields.headings[: 2 * MOST_ITEMS]}
    errors = [
        index
        for index in some
        if (
            found := _UNCERTAINTY.fullmatch(fields.headings[index])
            or _UNCERTAINTY_OF.fullmatch(fields.headings[index])
        )
        and measured & {found[1].casefold(), f"{found[1]} concentration".casefold()}
    ]
    # Where hardly any variable has one, a spread is a finding of its own.
    usual = len(errors) > max(1, len(some) / 10)
    return dict.fromkeys(errors if usual else (), Verdict("the uncertainties of others"))


def unheaded_errors(fields: Fields, variables: list[int]) -> Found:
    """Smaller numbers without a heading, after each of several columns that have one."""
    after = [
        second
        for first, second in pairwise(variables[:MOST_ITEMS])
        if fields.headings[first] and not fields.headings[second] and second == first + 1
    ]
    smaller = [i for i in after if fields.profile(i).within(0, fields.profile(i - 1).high / 2)]
    usual = len(after) >= FEWEST_PARTS and len(smaller) > len(after) / 2
    return dict.fromkeys(after if usual else (), Verdict("the uncertainties of others", LIKELY))


def earlier_results(fields: Fields, variables: list[int]) -> Found:
    """Scores and clusters that an earlier analysis has added to the measurements."""
    places = {heading: index for index, heading in enumerate(fields.headings[:MOST_ITEMS])}

    def is_z_score(index: int) -> bool:
        original = places.get(fields.headings[index].removeprefix("Z"), index)
        if original == index or not fields.numeric[original]:
            return False
        own, other = (ranked(fields.profile(i).values) for i in (index, original))
        return np.array_equal(own, other)

    added = [i for i in ends(variables) if _RESULT.fullmatch(fields.headings[i]) or is_z_score(i)]
    enough = len(variables) - len(added) >= FEWEST_PARTS and added != variables[: len(added)]
    return dict.fromkeys(
        added if enough else (), Verdict("the results of an earlier analysis", LIKELY)
    )


def copies(fields: Fields, variables: list[int]) -> Found:
    """The same numbers as in a column that is no measurement."""
    aside = np.setdiff1d(np.flatnonzero(fields.numeric & ~fields.empty), variables)[:EDGE]

    def top(index: int) -> bytes:
        return fields.numbers(index, fields.examined[:ROWS_GLANCED_AT]).tobytes()

    originals = {top(index): index for index in aside if fields.profile(index).levels > 2}
    return {
        index: Verdict(f"a copy of {fields.names[original][:30]}")
        for index in (ends(variables) if originals else ())
        if (original := originals.get(top(index))) is not None
        and fields.profile(index).values.tobytes() == fields.profile(original).values.tobytes()
    }


def totals(fields: Fields, variables: list[int]) -> Found:
    """A column that is called a total, and is the sum of four or more of its neighbours."""
    found: Found = {}
    if len(variables) > MOST_ITEMS:
        return found
    for place, index in enumerate(variables):
        if not re.fullmatch(TOTAL, " ".join(words_of(fields.headings[index])[:1])):
            continue
        total = fields.profile(index).values
        # An analysis in per cent has a total even where some of its parts are not listed.
        near = 0.1 if fields.profile(index).within(*HUNDRED) else 0.002
        for side in (variables[place + 1 :], variables[:place][::-1]):
            running = np.zeros(len(total))
            for count, other in enumerate(side, 1):
                running += np.nan_to_num(fields.profile(other).values)
                adds_up = np.isclose(running, total, rtol=near).mean() > NEARLY_ALL
                if count >= FEWEST_PARTS and adds_up:
                    found[index] = Verdict("the sum of other columns")
                    break
    return found


def among_descriptions(fields: Fields, variables: list[int]) -> Found:
    """Numbers amid text and codes, while the measurements stand together elsewhere."""
    runs = np.split(variables, np.flatnonzero(np.diff(variables) > 1) + 1)
    main, worded = max(runs, key=len), set(fields.worded)
    amid = [
        int(run[0])
        for run in runs
        if len(run) == 1
        and fields.first < run[0] < main[0]
        and worded & {run[0] - 1, run[0] + 1}
        and "age" not in words_of(fields.headings[run[0]])
    ]
    after = [index for index in variables if index > main[-1]]
    if after and len(worded & set(range(main[-1], after[0]))) > 1:
        amid += after
    few = len(main) >= max(RUN if amid != after else FEWEST_PARTS, 2 * len(amid))
    coded = [
        i
        for i in amid
        if i < main[0] and fields.profile(i).few and fields.profile(i).levels <= MOST_LEVELS
    ]
    if len(after) <= 2 and all(fields.profile(index).like_codes for index in after):
        coded += after
    strengths = dict.fromkeys(amid, POSSIBLE) | dict.fromkeys(coded, LIKELY) if few else {}
    return {i: Verdict("one of the descriptions around it", how) for i, how in strengths.items()}


Rule = Callable[[Fields, list[int]], Found]
# These need no help, and show the column rules where the measurements begin.
OPENING_RULES: tuple[Rule, ...] = (survey_records, coordinates, after_a_year)
BLOCK_RULES: tuple[Rule, ...] = (
    uncertainties,
    unheaded_errors,
    earlier_results,
    copies,
    totals,
    families.beside_spectra,
    families.label_of_pixels,
    families.beside_a_series,
    families.beside_numbered_items,
    families.beside_items,
    families.codes_ahead,
    families.beside_abundances,
    among_descriptions,
)
