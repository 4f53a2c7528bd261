"""Signs of orientation in the headings, and in the names down the side."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from ...base.phrases import listed
from ..spectra import monotonic
from .fields import Fields
from .sides import DECISIVE, FAIR, GOOD, HINT, STRONG, Sides, Sign
from .turned import TALLY, group_rows
from .vocabulary import (
    DATE,
    ELEMENT,
    FEATURE_ID,
    SAMPLE_ACCESSION,
    SAMPLE_ID,
    TREATED,
    is_units,
    meaning,
    spectral_axis,
    words_of,
)

MOST, NEARLY_EVERY = 0.6, 0.8  # shares of the names
SOME, MANY, LONG, VERY_LONG = 10, 30, 500, 2000  # names
SHORT = 3  # characters
OUTERMOST = 12  # columns at each end, where descriptions stand

CHEMICAL = re.compile(r".*(acid|ate|ine?|ol|ose|one|ide|ene|anal|yl\w*)\b.*", re.I)
_GENE_SYMBOL = re.compile(r"[A-Z][A-Za-z]{0,8}(\d[A-Za-z\d]{0,6})?([-.][A-Za-z\d]{1,5})?")
TAXON = re.compile(r"[A-Z](([a-z]+|\.)[ _.]+([a-z]{3,}|spp?)(?![A-Za-z]).*|[a-z]+(ceae|idae|ales))")
_CODE = re.compile(r".*\d.*[-_A-Za-z]\d.*|[A-Za-z]{1,3}\d+[-_.][A-Z]{1,4}")
_SERIES = {"", "v", "x", "f", "q", "pc", "var", "item", "attr", "band", "dim", "col", "column"}
PERIOD = re.compile(
    r"\D{0,2}(1[89]|20)\d\d(\D.*)?|(jan|feb|mar|apr|may|ju[nl]|aug|sep|oct|nov|dec)\w{0,6}", re.I
)
_MASS = re.compile(r"\bm[/.]?z\b", re.I)
_OF_FEATURES = re.compile(
    r"\b(m[/.]?z|retention|rt|p.?val\w*|fdr|padj|taxonomy|entrez\w*|hmdb|kegg|gweight)\b", re.I
)
# These may be what was counted, or else the samples, with their traits in the columns.
_MAYBE_FEATURES = {
    *("species", "taxon", "taxa", "genus", "family", "phylum", "taxonomy"),
    *("compound", "compounds", "element", "peak"),
}
_OF_SAMPLES = {"year", "month", "date", "sex", "gender", "plot", "batch", "treatment", "replicate"}
_OF_EITHER = {"id", "name", "names", "sample", "samples", "probe", "accession", "row"}


def _mostly(pattern: re.Pattern[str], texts: Sequence[str], share: float = MOST) -> bool:
    return sum(bool(pattern.fullmatch(text)) for text in texts) > share * len(texts)


def row_of_groups(sides: Sides) -> Sign | None:
    titles = group_rows(sides.grid, sides.rows, sides.columns)
    if named := [title for title in titles if meaning(title) == "class"]:
        return Sign(DECISIVE, f"the row {named[0]} gives their classes")
    if not titles and any(row > sides.rows.data[0] for row in sides.rows.worded):
        return Sign(2 * HINT, "a whole row holds words")
    return Sign(2 * HINT, "a row of words sorts them into groups") if titles else None


def heading_of_names(sides: Sides) -> Sign | None:
    signs = (_of_heading(sides.columns, index) for index in {sides.columns.first, sides.naming})
    return max(filter(None, signs), default=None)


def _of_heading(columns: Fields, index: int) -> Sign | None:
    heading, hint, values = columns.headings[index], columns.hint(index), columns.profile(index)
    words = words_of(heading)
    if values.levels < values.n / 5 or (columns.numeric[index] and words[-1:] != ["id"]):
        return None
    maybe = _MAYBE_FEATURES.intersection(words) and not values.few
    if hint == "feature" and not values.few and not maybe:
        return Sign(STRONG, f"the rows are headed “{heading}”")
    if maybe or "feature" in map(meaning, words[:1]):
        return Sign(GOOD, f"the rows are headed “{heading}”")
    of_samples = hint in ("identifier", "design", "date") and not set(words) <= _OF_EITHER
    return Sign(-GOOD) if of_samples else None


def names_of_features(sides: Sides) -> Sign | None:
    names = sides.names
    if _mostly(FEATURE_ID, names) or any(map(TALLY.match, names[:1] + names[-1:])):
        return Sign(STRONG, f"the rows have names like {names[len(names) // 2][:20]}")
    if any(_mostly(FEATURE_ID, others) for others in sides.descriptions):
        return Sign(2 * FAIR, "accessions stand beside the rows' names")
    if _mostly(ELEMENT, names, 1 / 2):
        return Sign(STRONG, "the rows are named after elements")
    if len(names) >= MANY and _mostly(_GENE_SYMBOL, names):
        # Unlike words, many have a number; unlike samples' codes, they begin in many ways.
        numbered = np.mean([any(map(str.isdigit, name)) for name in names])
        if 0.3 < numbered < 0.95 and len({name[:SHORT] for name in names}) > len(names) / 4:
            return Sign(GOOD, "the rows are named like genes")
    if any(_mostly(CHEMICAL, others, 1 / 2) for others in sides.descriptions):
        return Sign(FAIR, "the rows are named like compounds")
    return None


def names_of_species(sides: Sides) -> Sign | None:
    """With many zeros they are abundances. Without, they may be the species' traits."""
    sparse = (np.nan_to_num(sides.numbers) == 0).mean() > 1 / 3
    named = any(_mostly(TAXON, names) for names in sides.descriptions)
    if sparse and named and not _mostly(TAXON, sides.headings):
        return Sign(2 * FAIR, "the rows are named like species")
    return None


def names_of_samples(sides: Sides) -> Sign | None:
    dated = sum(bool(DATE.match(name)) for name in sides.names) > len(sides.names) / 2
    numbered = _mostly(SAMPLE_ID, sides.names) and sides.columns.profile(sides.naming).unique
    return Sign(-STRONG) if dated or numbered else None


def headings_of_variables(sides: Sides) -> Sign | None:
    headings = sides.headings
    if _mostly(FEATURE_ID, headings) or _mostly(ELEMENT, headings, 1 / 2):
        return Sign(-STRONG - GOOD)
    if _mostly(PERIOD, headings, NEARLY_EVERY):
        return Sign(-STRONG)
    return Sign(-GOOD) if len(headings) >= SOME and spectral_axis(headings) else None


def headings_of_samples(sides: Sides) -> Sign | None:
    headings = [heading.lower() for heading in sides.headings]
    if _mostly(SAMPLE_ID, headings):
        short = max(map(len, headings)) <= SHORT  # S1 may as well be a species or a sensor
        weight = (
            STRONG + FAIR if _mostly(SAMPLE_ACCESSION, headings) else FAIR if short else 2 * FAIR
        )
        return Sign(weight, f"the headings are like {sides.headings[0][:20]}")
    stems = Counter(
        re.sub(r"[\W_]*(\d+(\.\d+)?|(?<=[\W_\d])[a-f])$", "", text) for text in headings
    )
    repeated = [count for stem, count in stems.items() if count > 1 and stem not in _SERIES]
    replicates = len(repeated) > 1 and sum(repeated) >= NEARLY_EVERY * len(headings)
    treated = sum(bool(TREATED.search(text)) for text in headings) >= len(headings) / 4
    if replicates or treated:
        return Sign(GOOD if replicates and treated else FAIR, "the headings look like replicates")
    return None


def repeated_headings(sides: Sides) -> Sign | None:
    """No two variables have one name, but samples are often headed by their group."""
    headings = sides.headings
    same = sum(bool(first) and first == second for first, second in pairwise(headings))
    if same > NEARLY_EVERY * len(headings) and not is_units(headings):
        return Sign(STRONG, f"many are headed “{headings[1][:20]}”")
    return None


def coded_headings(sides: Sides) -> Sign | None:
    """Items are numbered 1, 2, 3. Samples' codes start anywhere, and some were lost on the way."""
    if len(sides.headings) >= SOME and _mostly(_CODE, sides.headings, NEARLY_EVERY):
        return Sign(FAIR, f"the headings are codes like {sides.headings[0][:20]}")
    stems = Counter(re.sub(r"[\W_]*\d+[\W_]*", "#", text.lower()) for text in sides.headings)
    stem, count = stems.most_common(1)[0]
    if count < max(SOME, NEARLY_EVERY * len(sides.headings)) or not stem.endswith("#"):
        return None
    numbers = [int(run[0]) for text in sides.headings[:SOME] if (run := re.search(r"\d+$", text))]
    if stem[:-1] in _SERIES or (min(numbers, default=0) <= 1 and numbers == sorted(numbers)):
        return None
    return Sign(FAIR, f"the headings are codes like {sides.headings[0][:20]}")


def numbered_against_named(sides: Sides) -> Sign | None:
    """Samples get numbers, and variables get names."""
    headings = sides.headings
    stems = {re.sub(r"[\W_]*\d+$", "", heading.lower()) for heading in headings}
    generic = stems <= _SERIES and len(headings[0]) <= SHORT + 1
    numbered = len(headings) >= SOME and _mostly(re.compile(r".*\d\d.*"), headings) and not generic
    if not (numbered and any(map(_are_words, sides.descriptions))):
        return None
    weight = FAIR if len(headings) >= MANY or len(stems) == 1 else HINT
    return Sign(weight, "the columns are numbered, while the rows have names")


def named_against_numbered(sides: Sides) -> Sign | None:
    if names_of_features(sides) or any(map(_are_words, sides.descriptions)):
        return None
    plain = not _mostly(re.compile(r".*\d.*"), sides.headings, 1 / 4)
    return Sign(-HINT) if plain and _are_words(sides.headings) else None


def _are_words(names: list[str]) -> bool:
    different = len({re.sub(r"\d+", "", name) for name in names})
    return different > NEARLY_EVERY * len(names) and max(map(len, names)) >= SHORT


def descriptions_of_features(sides: Sides) -> Sign | None:
    headings = sides.columns.headings
    ends = dict.fromkeys(headings[:OUTERMOST] + headings[-OUTERMOST:])
    found = [heading for heading in ends if _OF_FEATURES.search(heading.replace("_", " "))]
    weight = 2 * FAIR if any(_MASS.search(heading) for heading in found) else 2 * HINT
    return Sign(weight, f"{listed(found, 2)} describes the rows") if found else None


def descriptions_of_samples(sides: Sides) -> Sign | None:
    """A gene has no year, sex or plot."""
    headings = sides.columns.headings[:OUTERMOST]
    found = any(" ".join(words_of(heading)) in _OF_SAMPLES for heading in headings)
    return Sign(-GOOD) if found else None


def many_named_rows(sides: Sides) -> Sign | None:
    if sides.names and sides.columns.count >= VERY_LONG:
        return Sign(FAIR, f"there are {sides.columns.count:,} named rows")
    return None


def unnamed_rows(sides: Sides) -> Sign | None:
    """Variables have names, or an axis, or descriptions."""
    values, hint = sides.columns.profile(sides.naming), sides.columns.hint(sides.naming)
    keyed = hint not in (None, "untitled", "counter") or (
        not values.numbered and (hint or monotonic(values.known))
    )
    if sides.names or keyed or descriptions_of_features(sides):
        return None
    return Sign(-HINT if sides.columns.count >= LONG else -2 * HINT)
