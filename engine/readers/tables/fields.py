"""The columns of a table or, when the samples are in columns, its rows."""

import fnmatch
import re
import unicodedata
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from ...base.notes import Note
from ...base.phrases import listed
from ...data.dataset import Annotation, find_name
from .vocabulary import meaning

UNKNOWN = frozenset({"NA", "N/A", "n/a", "#N/A", "NaN", "nan", "null", "?"})


@dataclass(frozen=True)
class Fields:
    headings: list[str]  # as written
    names: list[str]  # unique, and never empty
    numeric: np.ndarray
    empty: np.ndarray
    numbers: Callable[[int], np.ndarray]
    texts: Callable[[int], list[str]]

    def annotation(self, index: int, is_class: bool, notes: list[Note]) -> Annotation:
        name = self.names[index]
        if self.numeric[index] and not is_class:
            numbers = self.numbers(index)
            if meaning(name) not in ("class", "design", "identifier") or (numbers % 1 > 0).any():
                return Annotation(name, numbers)
        texts = self.texts(index)
        usual = _usual_spellings(texts)
        if merged := [f"“{text}” as “{to}”" for text, to in usual.items() if to and to != text]:
            notes.append(Note(f"In {name}, counted {listed(merged, 4)}."))
        return Annotation.from_text(name, [usual[text] for text in texts])


def _usual_spellings(texts: list[str]) -> dict[str, str]:
    """'Control', 'control' and 'Control.' are one group, under the commonest of them.

    Case does count in short codes, such as the genotypes AA, Aa and aa.
    """
    counts, first = Counter(texts), dict[str, str]()

    def key(text: str) -> str:
        plain = " ".join(unicodedata.normalize("NFKC", text).rstrip(".").split())
        return (
            plain.casefold()
            if len(plain) > 2 and not re.fullmatch(r"((\w)\2)+", plain, re.I)
            else plain
        )

    groups = len(counts) <= len(texts) / 2
    return {
        text: "" if text in UNKNOWN else first.setdefault(key(text), text) if groups else text
        for text, _ in counts.most_common()
    }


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
