"""Whether the samples are the rows or the columns. Each sign adds its weight to one side."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ...base.phrases import listed
from ..spectra import monotonic
from .fields import Fields
from .grid import Grid
from .profile import NEARLY_ALL
from .rows import Rows
from .turned import TALLY, group_rows, is_descriptor, naming_column, ranked, some_of
from .verdict import LIKELY, POSSIBLE, SURE, Verdict
from .vocabulary import DATE, FEATURE_ID, SAMPLE_ID, meaning, spectral_axis, words_of

# The weight from which columns are taken for the samples, or the user is asked.
THRESHOLDS = {SURE: 4, LIKELY: 3, POSSIBLE: 2}
DECISIVE = 20
MOST_SUMMED = 1_000_000  # cells
MOST_NAMES, MOST_ROWS, MOST_COLUMNS = 200, 400, 100

_CHEMICAL = re.compile(r".*(acid|ate|ine?|ol|ose|one|ide|ene|anal|yl\w*)\b.*", re.I)
_ELEMENT = re.compile(
    r"(SiO2|TiO2|Al2O3|Fe2O3|FeO|MnO|MgO|CaO|Na2O|K2O|P2O5|LOI|Li|Be|Na|Mg|Al|Si|Cl|Ca|Sc|Ti|Cr|Mn"
    r"|Fe|Co|Ni|Cu|Zn|Ga|As|Se|Rb|Sr|Zr|Nb|Mo|Cd|Sn|Sb|Cs|Ba|La|Ce|Pr|Nd|Sm|Eu|Gd|Tb|Dy|Ho|Er|Tm"
    r"|Yb|Lu|Hf|Ta|Hg|Pb|Th|pH)[Tt*]?([ _(].*)?"
)
_GENE_SYMBOL = re.compile(r"[A-Z][A-Za-z]{0,8}(\d[A-Za-z\d]{0,6})?([-.][A-Za-z\d]{1,5})?")
_TREATED = re.compile(
    r"(?<![a-z])(ctrl|ctl|control|wt|ko|mock|(un)?treated|tumou?r|normal|qc|blank|rep|dmso)(?![a-z])"
)
_SERIES = {"", "v", "x", "f", "q", "pc", "var", "item", "attr", "band", "dim", "col", "column"}
_PERIOD = re.compile(
    r"\D{0,2}(1[89]|20)\d\d(\D.*)?|(jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)\w{0,6}"
)
_OF_FEATURES = re.compile(
    r"\b(m[/.]?z|retention|rt|p.?val\w*|fdr|padj|taxonomy|entrez\w*|hmdb|kegg|gweight)\b", re.I
)
_MAYBE_FEATURES = {"species", "compound", "compounds", "element", "genus", "taxonomy", "peak"}


class Sign(NamedTuple):
    weight: float  # for columns as the samples; below zero, for rows
    evidence: str = ""


def _share(pattern: re.Pattern[str], texts: Sequence[str]) -> float:
    return sum(bool(pattern.fullmatch(text)) for text in texts) / max(len(texts), 1)


@dataclass(frozen=True)
class Sides:
    """What the signs look at: the names along both sides, and some of the numbers between."""

    grid: Grid
    rows: Rows
    columns: Fields

    @cached_property
    def naming(self) -> int:
        return naming_column(self.columns)

    @cached_property
    def measured(self) -> np.ndarray:
        """Some of the columns that would be samples."""
        numeric = np.flatnonzero(self.columns.numeric & ~self.columns.empty)
        numeric = some_of(numeric[numeric != self.naming], MOST_COLUMNS)
        return np.array([i for i in numeric if not is_descriptor(self.columns.headings[i])], int)

    @cached_property
    def headings(self) -> list[str]:
        return [self.columns.headings[index] for index in self.measured]

    @cached_property
    def names(self) -> list[str]:
        """Of some rows; none unless they tell the rows apart."""
        if self.columns.numeric[self.naming] or self.columns.profile(self.naming).few:
            return []
        places = some_of(np.arange(self.columns.count), MOST_NAMES)
        return self.columns.texts(self.naming, places).to_list()

    @cached_property
    def numbers(self) -> np.ndarray:
        return self.grid.part(some_of(self.rows.data, MOST_ROWS), self.measured)


def axis_down_the_rows(sides: Sides) -> Sign | None:
    columns, first = sides.columns, sides.naming
    if not columns.numeric[first] or not monotonic((values := columns.profile(first)).known):
        return None
    if columns.hint(first) == "axis":
        return Sign(DECISIVE, f"{columns.headings[first]} runs down the rows")
    has_third = first + 2 < len(columns.names) and columns.numeric[first + 2] and values.n >= 20
    if has_third and np.array_equal(values.values, columns.profile(first + 2).values):
        return Sign(DECISIVE, "one axis is repeated before each of them")
    counts_rows = values.low in (0, 1) and values.whole
    unnamed = columns.hint(first) in (None, "untitled") and len(columns.headings[first]) <= 3
    if values.n < 100 or counts_rows or not unnamed or columns.worded:
        return None
    top = sides.grid.part(sides.rows.data[:MOST_ROWS], sides.measured)
    steps, spread = (np.nansum(np.abs(x), axis=0) for x in (np.diff(top, axis=0), top - top[0]))
    smooth = np.mean(steps < 0.2 * spread) > NEARLY_ALL
    return Sign(2.5, "each is a smooth curve over the first column") if smooth else None


def row_of_groups(sides: Sides) -> Sign | None:
    titles = group_rows(sides.grid, sides.rows, sides.columns)
    if named := [title for title in titles if meaning(title) == "class"]:
        return Sign(DECISIVE, f"the row {named[0]} gives their classes")
    if not titles and any(row > sides.rows.data[0] for row in sides.rows.worded):
        return Sign(2, "a whole row holds words")
    return Sign(2, "a row of words sorts them into groups") if titles else None


def heading_of_names(sides: Sides) -> Sign | None:
    columns = sides.columns
    for index in dict.fromkeys((columns.first, sides.naming)):
        heading, hint = columns.headings[index], columns.hint(index)
        words = words_of(heading)
        repeats = columns.profile(index).levels < columns.profile(index).n / 5
        if repeats or (columns.numeric[index] and words[-1:] != ["id"]):
            continue
        if hint == "feature" and not columns.profile(index).few:
            return Sign(4, f"the rows are headed “{heading}”")
        maybe = _MAYBE_FEATURES.intersection(words) and not columns.profile(index).few
        if maybe or "feature" in map(meaning, words[:1]):
            return Sign(2, f"the rows are headed “{heading}”")
        vague = set(words) <= {
            "id",
            "name",
            "names",
            "sample",
            "samples",
            "probe",
            "accession",
            "row",
        }
        if hint in ("identifier", "design", "date") and not vague:
            return Sign(-2)
    return None


def names_of_features(sides: Sides) -> Sign | None:
    names = sides.names
    if _share(FEATURE_ID, names) > 0.6 or any(map(TALLY.match, names[:1] + names[-1:])):
        return Sign(4, f"the rows have names like {names[len(names) // 2][:20]}")
    for index in sides.columns.worded[:4]:  # accessions often stand beside the names
        others = sides.columns.texts(index, some_of(sides.columns.examined, MOST_NAMES)).to_list()
        if _share(FEATURE_ID, others) > 0.6 and not sides.columns.profile(index).few:
            return Sign(3, f"{sides.columns.names[index]} holds accessions")
    if _share(_ELEMENT, names) > 0.5:
        return Sign(4, "the rows are named after elements")
    if len(names) >= 50 and _share(_GENE_SYMBOL, names) > 0.7:
        numbered = np.mean([any(map(str.isdigit, name)) for name in names])
        if 0.3 < numbered < 0.95 and len({name[:3] for name in names}) > len(names) / 4:
            return Sign(2.5, "the rows are named like genes")
    return (
        Sign(1.5, "the rows are named like compounds") if _share(_CHEMICAL, names) > 0.5 else None
    )


def names_of_samples(sides: Sides) -> Sign | None:
    dated = 2 * sum(bool(DATE.match(name)) for name in sides.names) > len(sides.names)
    numbered = _share(SAMPLE_ID, sides.names) > 0.6 and sides.columns.profile(sides.naming).unique
    return Sign(-4) if dated or numbered else None


def headings_of_variables(sides: Sides) -> Sign | None:
    headings = sides.headings
    if _share(FEATURE_ID, headings) > 0.6 or _share(_ELEMENT, headings) > 0.5:
        return Sign(-6)
    periods = _share(_PERIOD, [heading.lower() for heading in headings]) > 0.8
    return Sign(-4) if periods else Sign(-2) if spectral_axis(headings) else None


def smooth_rows(sides: Sides) -> Sign | None:
    """Each row is a curve, such as a spectrum: neighbouring cells are closer than distant ones."""
    numeric = np.flatnonzero(sides.columns.numeric)
    if len(numeric) < 30:
        return None
    run = numeric[len(numeric) // 2 - 14 :][:28]
    curves = np.nan_to_num(sides.grid.part(some_of(sides.rows.data, 50), run))
    near, far = (np.abs(curves[:, lag:] - curves[:, :-lag]).mean() for lag in (1, 14))
    return Sign(-4) if near < 0.4 * far else None


def normalised_side(sides: Sides) -> Sign | None:
    """Each sample may have been made to add up to 100, or each variable to a z-score."""
    numeric = np.flatnonzero(sides.columns.numeric & ~sides.columns.empty)
    if len(numeric) * sides.columns.count > MOST_SUMMED or min(sides.numbers.shape) < 4:
        return None
    if sides.columns.hint(numeric[0]):  # row numbers
        numeric = numeric[1:]
    numbers = np.nan_to_num(sides.grid.part(sides.rows.data, numeric))
    for axis, side in ((0, 1), (1, -1)):
        sums, spreads = numbers.sum(axis), numbers.std(axis)
        usual = np.median(sums) if numbers.min() >= 0 else 0
        rounding = 0.005 if np.isclose(usual, (1, 100, 1e6), 0.005).any() else 1e-6
        if usual and np.isclose(sums, usual, rounding).mean() > NEARLY_ALL:
            return Sign(3 * side, "all the columns have the same sum")
        centred = np.abs(numbers.mean(axis)) < 0.03 * spreads
        if centred.mean() > NEARLY_ALL and numbers.shape[axis] < 500:
            return Sign(-2.5 * side, "each row has been centred")
    return None


def headings_of_samples(sides: Sides) -> Sign | None:
    headings = [heading.lower() for heading in sides.headings]
    if _share(SAMPLE_ID, headings) > 0.6:
        short = max(map(len, headings)) <= 3  # S1 may as well be a species or a sensor
        return Sign(2 if short else 3, f"the headings are like {sides.headings[0][:20]}")
    stems = Counter(
        re.sub(r"[\W_]*(\d+(\.\d+)?|(?<=[\W_\d])[a-f])$", "", text) for text in headings
    )
    repeated = [count for stem, count in stems.items() if count > 1 and stem not in _SERIES]
    replicates = len(repeated) > 1 and sum(repeated) >= 0.8 * len(headings)
    treated = np.mean([bool(_TREATED.search(text)) for text in headings]) >= 0.25
    if replicates or treated:
        return Sign(2.5 if replicates and treated else 1.5, "the headings look like replicates")
    return None


def numbered_against_named(sides: Sides) -> Sign | None:
    """Samples get numbers, and variables get names."""
    headings, names = sides.headings, sides.names
    stems = {re.sub(r"[\W_]*\d+$", "", heading.lower()) for heading in headings}
    numbered = np.mean([bool(re.search(r"\d\d", heading)) for heading in headings]) > 0.7
    generic = stems <= _SERIES and len(headings[0]) < 5
    if len(headings) < 10 or not numbered or generic or max(map(len, names), default=0) < 3:
        return None
    named = len({re.sub(r"\d+", "", name) for name in names}) > 0.8 * len(names)
    weight = 1.5 if len(headings) >= 30 else 1
    return Sign(weight, "the columns are numbered, while the rows have names") if named else None


def descriptions_of_features(sides: Sides) -> Sign | None:
    ends = dict.fromkeys(sides.columns.headings[:12] + sides.columns.headings[-6:])
    found = [heading for heading in ends if _OF_FEATURES.search(heading.replace("_", " "))]
    return Sign(2, f"{listed(found, 2)} describes the rows") if found else None


def levels_of_values(sides: Sides) -> Sign | None:
    """A variable has its own typical size, while samples are much alike overall."""
    ranks = ranked(sides.numbers)
    if len(np.unique(sides.numbers)) <= 12:  # ratings
        return Sign(-1)
    by_row, by_column = (ranks.mean(axis).var() / ranks.var() for axis in (1, 0))
    by_row -= (1 - by_row) / (ranks.shape[1] - 1)  # what chance would give
    if by_column > max(by_row, 0.3) and not descriptions_of_features(sides):
        named = _share(SAMPLE_ID, sides.headings) > 0.6  # samples may differ in depth
        return Sign(-1.5 if named else -4)
    if by_row > 0.7 and by_column < 0.1:
        sizes = np.nan_to_num(np.abs(sides.numbers)).mean(axis=1)
        small, large = np.percentile(sizes, [10, 90])
        weight = 3 if large > 20 * small and len(sides.measured) >= 6 else 2
        return Sign(weight, "the rows differ in size, while the columns are alike")
    if by_row > max(2.5 * by_column, 0.25):
        return Sign(
            1.5 if by_column < 0.05 else 1, "the rows differ in size more than the columns do"
        )
    return Sign(-1) if by_column > max(by_row, 0.15) else None


def shape(sides: Sides) -> Sign | None:
    if sides.names and sides.columns.count >= 2000:
        return Sign(1.5, f"there are {sides.columns.count:,} named rows")
    return None


def unnamed_rows(sides: Sides) -> Sign | None:
    """Variables have names, or an axis, or descriptions."""
    named = sides.names or sides.columns.hint(sides.naming) or descriptions_of_features(sides)
    if named or monotonic(sides.columns.profile(sides.naming).known):
        return None
    return Sign(-1 if sides.columns.count >= 500 else -2)


SIGNS: tuple[Callable[[Sides], Sign | None], ...] = (
    axis_down_the_rows,
    row_of_groups,
    heading_of_names,
    names_of_features,
    names_of_samples,
    headings_of_variables,
    smooth_rows,
    normalised_side,
    headings_of_samples,
    numbered_against_named,
    descriptions_of_features,
    levels_of_values,
    shape,
    unnamed_rows,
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
