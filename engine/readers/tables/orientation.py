"""Whether the samples are the rows or the columns. Each sign adds its weight to one side."""

from collections.abc import Callable

from . import name_signs, value_signs
from .sides import FAIR, STRONG, Sides, Sign
from .verdict import LIKELY, POSSIBLE, SURE, Verdict

# The weight from which columns are taken for the samples, or the user is asked.
THRESHOLDS = {SURE: STRONG, LIKELY: 2 * FAIR, POSSIBLE: FAIR}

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
    evidence = " and ".join([sign.evidence for sign in signs if sign.weight > 0][:2])
    return next(
        (Verdict(evidence, how) for how, least in THRESHOLDS.items() if weight >= least), None
    )
