"""Whether the samples are the rows or the columns. Each sign adds its weight, and so do trees."""

from collections.abc import Callable

from . import name_signs, value_signs
from .side_traits import traits_of_sides
from .sides import FAIR, HINT, Sides, Sign
from .trees import log_odds
from .verdict import LIKELY, POSSIBLE, SURE, Verdict, strength_of

# In log odds that the columns are the samples: what a unit of the signs' weight and the trees count
# for, and what it takes to ask or to act.
SIGNS_TRUST, TREES_TRUST = 0.35, 0.45
THRESHOLDS = {SURE: 1.2, LIKELY: 0.2, POSSIBLE: -1.2}
NEEDED = {SURE: 2 * FAIR, LIKELY: HINT}  # of the signs, as the trees alone turn no table
ON_THE_WHOLE = "the columns are more like samples than the rows are"

SIGNS: tuple[Callable[[Sides], Sign | None], ...] = (
    name_signs.row_of_groups,
    name_signs.heading_of_names,
    name_signs.names_of_features,
    name_signs.names_of_species,
    name_signs.names_of_samples,
    name_signs.headings_of_variables,
    name_signs.headings_of_samples,
    name_signs.repeated_headings,
    name_signs.coded_headings,
    name_signs.numbered_against_named,
    name_signs.named_against_numbered,
    name_signs.descriptions_of_features,
    name_signs.descriptions_of_samples,
    name_signs.many_named_rows,
    name_signs.unnamed_rows,
    value_signs.axis_down_the_rows,
    value_signs.curves_over_time,
    value_signs.smooth_rows,
    value_signs.normalised_side,
    value_signs.levels_of_values,
    value_signs.one_profile,
    value_signs.many_rare_rows,
)


def samples_in_columns(sides: Sides) -> Verdict | None:
    if len(sides.measured) < 2 or sides.columns.count < 2:
        return None
    signs = sorted(filter(None, (sign(sides) for sign in SIGNS)), reverse=True)
    weight = sum(sign.weight for sign in signs)
    odds = SIGNS_TRUST * weight + TREES_TRUST * log_odds("turned", traits_of_sides(sides))[0]
    if not (strength := strength_of(odds, THRESHOLDS)):
        return None
    evidence = " and ".join([sign.evidence for sign in signs if sign.weight > 0][:2])
    return Verdict(evidence or ON_THE_WHOLE, min(strength, strength_of(weight, NEEDED) or POSSIBLE))
