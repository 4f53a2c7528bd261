"""In a table whose samples are the columns: which columns are samples, and which describe rows."""

import re
from collections import defaultdict

import numpy as np

from ...base.notes import Note, Remedy
from ...base.phrases import listed
from ..spectra import monotonic
from .fields import Fields
from .grid import Grid
from .known_layouts import KnownLayout, headed
from .profile import ranked, some_of
from .roles import Roles
from .rows import Rows
from .vocabulary import (
    DESCRIPTOR,
    SAMPLE_ID,
    SUMMARY,
    TREATED,
    meaning,
    without_unit,
)

MOST_COMPARED, MOST_AT_AN_EDGE = 2000, 30
ALIKE = 0.6  # the correlation of a sample with the typical one
DECADES = 3  # by which no sample's values differ from the others'
# What tools report for each sample, the fittest for PCA first.
MEASURES = (
    *(r"lfq\W?intensity", r"[a-z]*intensity", "abundance", "area", "height", "ibaq"),
    *(r"[a-z]*counts?", "tpm", "fpkm", "rpkm", "cpm"),
)


def is_descriptor(heading: str) -> bool:
    bare = re.sub(r"^(row|average|avg|mean)[._]", "average ", without_unit(heading), flags=re.I)
    named = DESCRIPTOR.fullmatch(bare) or re.fullmatch(SUMMARY, bare, re.I)
    return bool(named) or meaning(bare) == "axis"


def naming_column(columns: Fields) -> int:
    """The first column of text that tells the rows apart, unless an axis comes first."""
    for index in range(columns.first, min(columns.first + 2, len(columns.names))):
        if columns.hint(index) == "axis" and columns.numeric[index]:  # perhaps after row numbers
            return index
    apart = (index for index in columns.worded[:MOST_AT_AN_EDGE] if not columns.profile(index).few)
    return next(apart, columns.first)


def sample_columns(
    grid: Grid, rows: Rows, columns: Fields, chosen: dict[int, str], known: KnownLayout | None
) -> Roles:
    """One column has the role "name" and names the variables; each "variable" is a sample."""
    samples, name = columns.numeric & ~columns.empty, naming_column(columns)
    asked: list[Note] = []
    if known and known.samples:
        samples &= [bool(re.fullmatch(known.samples[0], text, re.I)) for text in columns.names]
        name = headed(known.signature[0], columns.names)[0]
        samples[name] = False
    else:
        _drop_axes(columns, samples)
        headed_ones = np.array([bool(text) for text in columns.headings])
        samples &= headed_ones | (2 * (samples & headed_ones).sum() <= samples.sum())
        described = np.array([bool(text) and is_descriptor(text) for text in columns.headings])
        samples &= ~described | ((samples & ~described).sum() < 2)
        _drop_early(samples, np.flatnonzero(described & columns.numeric))
        asked = _one_measure(columns, samples, "variable" in chosen.values())
        doubted = [i for i in _drop_strangers(grid, rows, columns, samples) if i not in chosen]
        asked += _whether_samples(columns, doubted, "The values are unlike those of the others.")
        odd = _drop_odd_headings(columns, samples, chosen)
        why = "All the other columns have numbers in their names."
        asked += _whether_samples(columns, odd, why)
    roles = Roles(["variable" if sample else "ignored" for sample in samples], asked)
    if not samples[name] and "name" not in chosen.values():
        roles.of[name] = "name"
    for index, role in chosen.items():
        roles.of[index] = role if role in ("variable", "name") else "ignored"
    if unused := [i for i in roles.having("ignored") if not columns.empty[i]]:
        back = tuple((columns.names[i], "variable") for i in unused if columns.numeric[i])
        remedies = (Remedy("Use their numbers", {"roles": back}),) if back and not known else ()
        names = listed([columns.names[index] for index in unused])
        roles.notes.append(Note(f"Columns that are not samples: {names}.", remedies=remedies))
    return roles


def _one_measure(columns: Fields, samples: np.ndarray, settled: bool) -> list[Note]:
    """Where each sample has several columns, such as its counts and its FPKM, keep one kind."""
    kinds: dict[tuple[int, str], list[int]] = defaultdict(list)
    for index in np.flatnonzero(samples)[:MOST_COMPARED].tolist():
        found = (re.search(pattern, columns.headings[index], re.I) for pattern in MEASURES)
        for rank, match in enumerate(found):
            if match:
                kinds[rank, match[0]].append(index)
                break
    blocks = [(name, own) for (_, name), own in sorted(kinds.items()) if len(own) > 2]
    if len(blocks) == 1 and samples.sum() >= 3 * len(blocks[0][1]):  # the rest are its details
        settled = True
    elif len({len(own) for _, own in blocks}) == len(blocks):
        return []
    samples[:] = np.isin(np.arange(len(samples)), blocks[0][1])
    if settled:
        return []

    def using(name: str, own: list[int]) -> Remedy:
        given = dict.fromkeys(blocks[0][1], "ignored") | dict.fromkeys(own, "variable")
        return Remedy(name, {"roles": tuple((columns.names[i], role) for i, role in given.items())})

    text = f"Each sample has several columns. Which should be used? For now it is {blocks[0][0]}."
    return [Note(text, "question", tuple(using(*block) for block in blocks[:4]))]


def _drop_axes(columns: Fields, samples: np.ndarray) -> None:
    """The first column if it names or counts the rows. Some instruments repeat it throughout."""
    first = columns.first
    axis = columns.numbers(first, columns.examined)
    titled = columns.titled and columns.hint(first) not in (None, "class")
    in_order = len(axis) >= 8 and monotonic(axis)
    samples[first] &= not (titled or in_order)
    if in_order:
        for index in np.flatnonzero(samples)[:MOST_COMPARED]:
            samples[index] = not np.array_equal(columns.numbers(index, columns.examined), axis)


def _drop_early(samples: np.ndarray, described: np.ndarray) -> None:
    """What comes before an early description is one too, unless each sample has its own."""
    shares = np.cumsum(samples)[described] / max(samples.sum(), 1)
    if not ((shares >= 1 / 4) & (shares <= 3 / 4)).any():
        samples[: described[shares < 1 / 4].max(initial=0)] = False


def main_run(columns: Fields, places: np.ndarray) -> np.ndarray:
    """The most of these columns that no text divides, as samples stand together."""
    between = np.searchsorted(columns.worded, places)
    return places[between == np.bincount(between, minlength=1).argmax()]


def _drop_strangers(grid: Grid, rows: Rows, columns: Fields, samples: np.ndarray) -> list[int]:
    """Columns of numbers that stand among the descriptions, or at an edge and unlike the rest.

    Gives those that are of a sample's size, and so may be one of another kind.
    """
    places = np.flatnonzero(samples)
    together = main_run(columns, places)
    if len(places) > 3 and 2 * len(together) >= len(places):
        samples[np.setdiff1d(places, together)], places = False, together
    if len(places) < 4 or len(rows.data) < 20:
        return []
    lines = some_of(rows.data, MOST_COMPARED // 4)
    body = ranked(grid.part(lines, some_of(places, MOST_AT_AN_EDGE)))
    typical, middle = np.median(body, axis=1), columns.headings[places[len(places) // 2]]

    def likeness(ranks: np.ndarray) -> float:
        return float(np.corrcoef(ranks, typical)[0, 1]) if ranks.std() and typical.std() else 0

    def size(index: int) -> float:
        return float(np.log10(np.nan_to_num(np.abs(grid.column(index, lines))).mean() + 1e-12))

    usual_size = np.median([size(index) for index in some_of(places, MOST_AT_AN_EDGE)])
    usual = np.median([likeness(ranks) for ranks in body.T])
    doubted = []
    for edge in (places, places[::-1]):
        for index in edge[: min(MOST_AT_AN_EDGE, len(places) // 2)]:
            heading = columns.headings[index]
            same_form = _letters(heading) == _letters(middle)
            named = same_form or SAMPLE_ID.fullmatch(heading) or heading[-1:].isdigit()
            own = grid.column(index, lines)
            poor = (own == 0).mean() > 1 / 2  # a site with few species is like no other
            unlike = not (named or poor or usual < ALIKE or likeness(ranked(own)) > usual / 2)
            if not unlike and (same_form or poor or abs(size(index) - usual_size) < DECADES):
                break
            samples[index] = False
            doubted += [int(index)] if abs(size(index) - usual_size) < 1 else []
    return doubted


def _drop_odd_headings(columns: Fields, samples: np.ndarray, chosen: dict[int, str]) -> list[int]:
    """A plain word at either end of many samples that all have numbers in their names."""
    places = np.flatnonzero(samples).tolist()
    plain = [index for index in places if not re.search(r"\d", columns.headings[index])]
    numbered = sorted(set(places) - set(plain))
    if len(numbered) <= 4 * len(plain) or any(numbered[0] < i < numbered[-1] for i in plain):
        return []
    stems = {_letters(columns.headings[index]) for index in numbered}
    odd = [
        index
        for index in plain
        if index not in chosen
        and _letters(columns.headings[index]) not in stems
        and not TREATED.search(columns.headings[index].lower())
    ]
    samples[odd] = False
    return odd


def _whether_samples(columns: Fields, dropped: list[int], why: str) -> list[Note]:
    if not (names := [columns.names[index] for index in dropped]):
        return []
    drop, keep = ({"roles": tuple((n, role) for n in names)} for role in ("ignored", "variable"))
    asked = f"Are {listed(names)} samples?" if names[1:] else f"Is {listed(names)} a sample?"
    text = f"{asked} {why} Left out for now."
    return [Note(text, "question", (Remedy("Leave out", drop), Remedy("Use it", keep)))]


def _letters(heading: str) -> str:
    return re.sub(r"[\W\d_]+", "", heading)
