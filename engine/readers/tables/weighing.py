"""The rules' verdicts on columns, weighed with what trees make of the columns' traits."""

from dataclasses import replace

import numpy as np

from .code_rules import MOST_CLASSES
from .column import Codes
from .fields import Fields
from .profile import Profile
from .traits import traits_of
from .trees import Traits, log_odds
from .verdict import LIKELY, POSSIBLE, SURE, Found, Verdict, strength_of
from .vocabulary import PIXEL, words_of

FEWEST_ROWS, FEWEST_COLUMNS, AT_EACH_END = 8, 3, 30
FEWEST_PLAIN, MOST_UNASKED = 2, 3
TICKED = 0.75  # of the columns
# In log odds that a column is no measurement: what the trees and each verdict of a rule count for,
# and what it takes to ask or to act.
TRUST = 0.8
SUPPORT = {POSSIBLE: 1, LIKELY: 1.7, SURE: 7}
THRESHOLDS = {SURE: 2.2, LIKELY: 0.3, POSSIBLE: -1}


def candidates(fields: Fields, ruled: Found) -> tuple[list[int], Traits]:
    """The columns that the trees judge, and their traits."""
    columns = np.flatnonzero(fields.numeric & ~fields.empty).tolist()
    if len(columns) < FEWEST_COLUMNS or fields.count < FEWEST_ROWS:
        return [], {}
    if PIXEL.fullmatch(fields.headings[columns[len(columns) // 2]]):  # an image needs them all
        return [], {}
    del columns[AT_EACH_END:-AT_EACH_END]
    return columns, traits_of(fields, columns, sorted(i for i in ruled if ruled[i].acts))


def weighed(fields: Fields, ruled: Found) -> Found:
    columns, traits = candidates(fields, ruled)
    if not columns:
        return ruled
    found = {index: verdict for index, verdict in ruled.items() if index not in columns}
    ticks = traits["binary"].mean() > TICKED  # a list of what applies, or what is present
    for index, odds in zip(columns, TRUST * log_odds("aside", traits)):
        if verdict := _revised(fields, index, ruled.get(index), odds, ticks):
            found[index] = verdict
    # A whole block that no rule explains may be the items of a questionnaire, so the user is asked.
    if len(unexplained := found.keys() - ruled.keys()) > MOST_UNASKED:
        for index in unexplained:
            found[index] = replace(found[index], strength=min(found[index].strength, LIKELY))
    # Without plain measurements, there is nothing for the others to stand out from.
    return found if len({*columns} - {*found}) >= FEWEST_PLAIN else ruled


def _revised(
    fields: Fields, index: int, verdict: Verdict | None, odds: float, ticks: bool
) -> Verdict | None:
    strength = strength_of(odds + (SUPPORT[verdict.strength] if verdict else 0), THRESHOLDS)
    if not (verdict or strength):
        return None
    # Analysts differ on whether to analyse age, so the trees have not learned it.
    values = fields.profile(index)
    if not values.matters or "age" in words_of(fields.headings[index]):
        return verdict
    if verdict and verdict.acts:
        strength = max(strength or LIKELY, LIKELY)  # at most, the user is asked as well
    elif not strength:
        return None
    elif not values.whole or (values.binary and ticks):
        strength = POSSIBLE  # such numbers are never left out on the trees' word alone
    verdict = verdict or _unlike_the_rest(values)
    return replace(verdict, strength=strength)


def _unlike_the_rest(values: Profile) -> Verdict:
    if values.whole and values.few and values.levels <= MOST_CLASSES:
        return Codes("group codes, with just a few whole numbers")
    return Verdict("a description of the samples, by its place and its values")
