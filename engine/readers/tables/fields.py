"""The columns of a table or, when the samples are in columns, its rows."""

import fnmatch
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import polars as pl

from ...data.dataset import Annotation, find_name
from .profile import Profile, examined
from .vocabulary import meaning

UNKNOWN = frozenset({"NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "?"})
MOST_SPELLINGS = 5000  # more different entries than this are not groups

Places = slice | np.ndarray
ALL = slice(None)


@dataclass(frozen=True)
class Fields:
    headings: list[str]  # as written
    names: list[str]  # unique, and never empty
    numeric: np.ndarray
    empty: np.ndarray
    count: int  # of the entries in each
    numbers: Callable[[int, Places], np.ndarray]
    texts: Callable[[int, Places], pl.Series]
    _profiles: dict[int, Profile] = field(default_factory=dict, init=False)

    @cached_property
    def examined(self) -> np.ndarray:
        return examined(self.count)

    @cached_property
    def first(self) -> int:
        return int(np.argmin(self.empty))

    @cached_property
    def titled(self) -> bool:
        return any(self.headings)

    @cached_property
    def worded(self) -> list[int]:
        return np.flatnonzero(~self.numeric & ~self.empty).tolist()

    def hint(self, index: int) -> str | None:
        """What the heading suggests. Of the empty headings, only the first says anything."""
        heading = self.headings[index]
        return meaning(heading) if heading or (self.titled and index == self.first) else None

    def codes(self, index: int, places: Places) -> np.ndarray:
        """The numbers, or for text a number for each different entry. NaN is an empty one."""
        if self.numeric[index]:
            return self.numbers(index, places)
        texts = self.texts(index, places).str.replace_all(r"\s{2,}|[^\S ]", " ")
        known = texts.set(texts.is_in(["", *UNKNOWN]), None)
        return known.rank("dense").cast(pl.Float64).to_numpy()

    def profile(self, index: int) -> Profile:
        if index not in self._profiles:
            self._profiles[index] = Profile(self.codes(index, self.examined))
        return self._profiles[index]

    def annotation(self, index: int, as_groups: bool, merged: list[str]) -> Annotation:
        """Spellings that were taken for one group are added to `merged`."""
        name = self.names[index]
        if self.numeric[index] and not as_groups:
            numbers = self.numbers(index, ALL)
            coded = meaning(name) in ("class", "design", "repeat", "identifier")
            if not coded or (numbers % 1 > 0).any():
                return Annotation(name, numbers)
        texts = self.texts(index, ALL)
        different = texts.unique(maintain_order=True)
        places = texts.cast(pl.Enum(different)).to_physical().to_numpy()
        usual = _usual_spellings(different, np.bincount(places))
        merged += [f"“{text}” as “{to}” in {name}" for text, to in usual.items() if to]
        levels = Annotation.from_text(name, different.replace(usual).to_list())
        return Annotation(name, levels.values[places], levels.levels)


def _usual_spellings(different: pl.Series, counts: np.ndarray) -> dict[str, str]:
    """'Control', 'control' and 'Control.' are one group, under the commonest of them.

    Case does count in short codes, such as the genotypes AA, Aa and aa.
    """

    def key(text: str) -> str:
        plain = " ".join(unicodedata.normalize("NFKC", text).rstrip(".").split())
        is_code = len(plain) <= 2 or re.fullmatch(r"((\w)\2)+", plain, re.I)
        return plain if is_code else plain.casefold()

    changes, first = dict.fromkeys(UNKNOWN, ""), dict[str, str]()
    if len(different) <= min(counts.sum() / 2, MOST_SPELLINGS):
        for text in different.gather(np.argsort(-counts, kind="stable")):
            if text not in UNKNOWN and (usual := first.setdefault(key(text), text)) != text:
                changes[text] = usual
    return changes


def matching(pattern: str, names: list[str]) -> list[int]:
    """The columns meant by a name, a range (3-10, #3-10, Fe..Zn) or a pattern (LFQ*)."""
    if (index := find_name(pattern, names)) is not None:
        return [index]
    if found := re.fullmatch(r"\s*#?(\d+)\s*(?:[-–]\s*(\d+)\s*)?", pattern):
        return list(range(len(names))[max(int(found[1]) - 1, 0) : int(found[2] or found[1])])
    ends = [find_name(end, names) for end in pattern.split("..")]
    if len(ends) == 2 and ends[0] is not None and ends[1] is not None:
        return list(range(min(ends[0], ends[1]), max(ends[0], ends[1]) + 1))
    wildcard = re.compile(fnmatch.translate(pattern), re.I)
    return [index for index, name in enumerate(names) if wildcard.match(name)]
