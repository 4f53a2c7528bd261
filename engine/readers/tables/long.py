"""Long tables, with one value a row and columns that say whose it is and of what."""

import re
from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from ...base import memory
from ...base.errors import DataError
from ...base.notes import Note, Remedy
from ...base.phrases import counted, listed, made_unique
from ...data.dataset import find_name
from ...data.options import ReadOptions
from .absences import FEWEST_GAPS, lack_zeros, zeros_note
from .fields import ALL, Fields
from .profile import determines, ranked
from .verdict import LIKELY, SURE, Verdict, ruling
from .vocabulary import without_unit, words_of

MOST_COLUMNS, MOST_MEASURED = 80, 12
MOST_BESIDE = 4  # measurements, such as a retention time, beside the value
MOST_REPEATS = 6  # values for one cell, on average
FEWEST_VALUES_A_SAMPLE = 1.5
MOST_CELLS_A_VALUE = 1000  # an emptier table than this was not meant to be pivoted
_VALUE = re.compile(
    r"val(ue|eur|or)?|wert|result|conc\w*|abundance|count|intensity|measurement|score|level|amount"
    r"|expression|response|rating|cover|ct|cq|area"
)
_VARIABLE = re.compile(
    r"var(iable)?|param\w*|analyte|indicator|characteristic|measure|metric|compound|metabolite|gene"
    r"|element|feature|determinand|attribute|trait|pollutant|protein|peptide|molecule|target|assay|series|key"
)
_ASIDE = re.compile(r"units?|comments?|notes?|remarks?|flag|qualifier")
_MAYBE_VARIABLE = re.compile(r"species|taxon|taxa|otu|item|question|test|spp?")


@dataclass(frozen=True)
class Long:
    keys: tuple[int, ...]  # together they name the sample
    variable: int
    value: int

    def option(self, names: list[str]) -> dict[str, tuple[str, ...]]:
        return {"long": tuple(names[i] for i in (*self.keys, self.variable, self.value))}


def chosen_long(wanted: tuple[str, ...], fields: Fields) -> Long:
    places = [find_name(name, fields.names) for name in wanted]
    found = [place for place in places if place is not None]
    if len(found) < len(wanted):
        absent = wanted[places.index(None)]
        raise DataError(f"There is no column called '{absent}'. They are {listed(fields.names)}.")
    if len(set(found)) < max(len(found), 3):
        raise DataError("A long table needs different columns for sample, variable and value.")
    if not fields.numeric[found[-1]]:
        raise DataError(f"{wanted[-1]} holds no numbers, so it cannot give the values.")
    return Long(tuple(found[:-2]), found[-2], found[-1])


def _in_order_met(*columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A number for each combination of entries, and the row at which each is first met."""
    frame = pl.DataFrame(list(columns), orient="col")
    met = frame.with_row_index().select(pl.col("index").first().over(frame.columns))
    firsts, codes = np.unique(met.to_series().to_numpy(), return_inverse=True)
    return codes, firsts


def _different(*columns: np.ndarray) -> int:
    return pl.DataFrame(list(columns), orient="col").n_unique()


def _says(pattern: re.Pattern[str], fields: Fields, index: int) -> bool:
    return any(map(pattern.fullmatch, words_of(without_unit(fields.headings[index]))))


def _is_key(fields: Fields, index: int) -> bool:
    """Numbers that say which sample it is, such as its depth."""
    values = fields.profile(index)
    return values.regular or (values.few and words_of(fields.headings[index])[:1] == ["depth"])


def find_long(fields: Fields, variables: list[int]) -> tuple[Long, Verdict] | None:
    """`variables` are the columns that would be measurements if the table were not long."""
    if len(fields.names) > MOST_COLUMNS or not 0 < len(variables) <= MOST_MEASURED:
        return None
    measured = [i for i in variables if not _is_key(fields, i) and fields.profile(i).levels > 1]
    named = [index for index in measured if _says(_VALUE, fields, index)]
    if not named and len(measured) != 1:
        return None
    value = min(named or measured, key=lambda index: len(fields.headings[index]))
    factors = [
        index
        for index in np.flatnonzero(~fields.empty).tolist()
        if index != value and fields.profile(index).levels > 1 and not _says(_ASIDE, fields, index)
    ]
    melted = words_of(fields.headings[value]) == ["value"]  # as pandas and R call it
    if (
        len(measured) > 1
        and not melted
        and not any(_names_variables(fields, index) for index in factors)
    ):
        return None
    codes = {index: fields.codes(index, ALL) for index in factors}
    factors = [index for index in factors if _different(codes[index]) <= 0.6 * fields.count]
    likeness = {i: _like_variables(fields, i, value) for i in factors if i not in measured}
    if not likeness:
        return None
    variable = max(likeness, key=likeness.__getitem__)
    keys = _keys({i: codes[i] for i in likeness if i != variable}, codes[variable])
    if not keys:
        return None
    sample = _in_order_met(*(codes[index] for index in keys))[0]
    says_so = _names_variables(fields, variable) == 3
    repeats = fields.count / _different(sample, codes[variable])
    if sample.max() < 2 or repeats > (MOST_REPEATS if says_so or len(measured) == 1 else 2):
        return None
    own = [  # measurements that the wide table would lose
        index
        for index in measured
        if index != value
        and not any(determines(by, codes[index]) for by in (sample, codes[variable]))
    ]
    if own and (not (says_so or melted) or len(own) > MOST_BESIDE):
        return None
    clear = likeness[variable] >= 3 or (
        _names_variables(fields, variable) and likeness[variable] >= 2
    )
    sure = clear and not set(own) - set(named)
    return Long(keys, variable, value), Verdict("one value a row", SURE if sure else LIKELY)


def _names_variables(fields: Fields, index: int) -> int:
    """How clearly the heading says so, from 0 to 3."""
    if _says(_VARIABLE, fields, index) or fields.hint(index) in ("axis", "feature"):
        return 3
    named = [i for i in fields.worded if fields.hint(i) == "identifier"]
    if words_of(fields.headings[index]) == ["name"] and named[:1] != [index]:
        return 3  # of a compound, after that of the sample
    return 2 if _says(_MAYBE_VARIABLE, fields, index) else 0


def _like_variables(fields: Fields, index: int, value: int) -> float:
    """By its heading, and by how much the size of the values depends on it."""
    own, ranks = fields.profile(index), ranked(fields.profile(value).values)
    groups = np.unique(own.values, return_inverse=True)[1]
    means = np.bincount(groups, ranks) / np.bincount(groups)
    explained = means[groups].var() / ranks.var() - own.levels / len(ranks)
    of_samples = fields.hint(index) in ("identifier", "design", "repeat", "date", "class")
    heading = _names_variables(fields, index) or (-3.5 if of_samples else 0)
    heading -= 1.5 * (own.levels < 3)
    return heading + 3 * explained + 0.5 * (not fields.numeric[index]) + 0.1 / own.levels


def _keys(codes: dict[int, np.ndarray], variable: np.ndarray) -> tuple[int, ...]:
    """The fewest columns that leave one value for each sample and variable."""
    keys: list[int] = []
    cells = _different(variable)
    while cells < len(variable):
        gains = {}
        for index in sorted(codes.keys() - set(keys)):
            tried = [codes[key] for key in (*keys, index)]
            filled, samples = _different(variable, *tried), _different(*tried)
            if filled > 1.02 * cells and filled >= FEWEST_VALUES_A_SAMPLE * samples:
                gains[index] = filled, -samples
        if not gains:
            break
        keys.append(best := max(gains, key=gains.__getitem__))
        cells = gains[best][0]
    return tuple(sorted(keys))


def long_note(long: Long, verdict: Verdict, names: list[str]) -> Note:
    keys, variable, value = [names[i] for i in long.keys], names[long.variable], names[long.value]
    made = f"a sample for each {' and '.join(keys)}, and a variable for each {variable}"
    note = verdict.note(
        f"The long table of {value} was turned into a wide one, with {made}.",
        "Is this the right way round?",
        Remedy("Yes", long.option(names)),
        Remedy("Not a long table", {"long": ()}),
        f"The values of {value} were pivoted to give {made}.",
    )
    if len(keys) > 1:
        return note
    swapped = Long((long.variable,), long.keys[0], long.value)
    swap = Remedy(f"A sample for each {variable[:30]}", swapped.option(names))
    return replace(note, remedies=(*note.remedies, swap))


class Pivot:
    """The wide table, and where each row of the long one went."""

    def __init__(self, fields: Fields, long: Long, options: ReadOptions) -> None:
        self.sample, firsts = _in_order_met(*(fields.codes(index, ALL) for index in long.keys))
        merged: list[str] = []
        codes = fields.codes(long.variable, ALL)
        if not fields.numeric[long.variable]:  # Nitrate and nitrate are one variable
            codes = fields.annotation(long.variable, True, merged).values
        self.variable, tops = _in_order_met(codes)
        headings = fields.texts(long.variable, tops).to_list()
        if fields.numeric[long.variable]:  # an axis runs in order
            order = np.argsort(codes[tops])
            self.variable, headings = np.argsort(order)[self.variable], [headings[i] for i in order]
        self.variable_names = made_unique(heading or "unnamed" for heading in headings)
        parts = zip(*(fields.texts(index, firsts) for index in long.keys))
        self.sample_names = [" / ".join(part) for part in parts]
        self.notes = [Note(f"Counted {listed(merged, 4)}.")] if merged else []
        self.values = self._values(fields.numbers(long.value, ALL), options)
        self.fields = replace(
            fields,
            count=len(firsts),
            numbers=lambda index, places: fields.numbers(index, firsts[places]),
            texts=lambda index, places: fields.texts(index, firsts[places]),
        )
        self.describing = [
            index
            for index in np.flatnonzero(~fields.empty).tolist()
            if index not in (long.variable, long.value)
            and (index,) != long.keys
            and determines(self.sample, fields.codes(index, ALL))
        ]

    def _values(self, numbers: np.ndarray, options: ReadOptions) -> np.ndarray:
        shape = len(self.sample_names), len(self.variable_names)
        if shape[0] * shape[1] > MOST_CELLS_A_VALUE * len(numbers):
            raise DataError(
                f"As a long table it would have {shape[0]:,} samples and {shape[1]:,} variables, "
                "and be nearly empty. Check its three columns in the import options.",
                Remedy("Not a long table", {"long": ()}),
            )
        cells, which = np.unique(self.sample * shape[1] + self.variable, return_inverse=True)
        counts = np.bincount(which, ~np.isnan(numbers))
        values = memory.allocate(shape)
        values[:] = self._absent(numbers, len(cells) / values.size, options)
        values.flat[cells] = np.bincount(which, np.nan_to_num(numbers)) / np.where(
            counts, counts, np.nan
        )
        if repeated := int((counts > 1).sum()):
            text = f"Repeated values were averaged in {counted(repeated, 'cell')}."
            self.notes.append(Note(text, "warning", method=text))
        return values

    def _absent(self, numbers: np.ndarray, filled: float, options: ReadOptions) -> float:
        """What stands for the pairs that the table does not list."""
        chosen = ruling(options, "absent-as-zero")
        sparse = filled < 1 - FEWEST_GAPS and lack_zeros(numbers)
        if filled == 1 or not (sparse if chosen is None else chosen):
            return np.nan
        done = "What the table does not list was taken as zero."
        self.notes.append(zeros_note(done, SURE if chosen else LIKELY))
        return 0
