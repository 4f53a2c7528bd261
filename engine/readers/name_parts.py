"""Pairing two lists of names of which one says more, as aln/S1.sorted.bam does beside S1."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

# Names are cut at punctuation, and where letters end and digits begin: WT_day3 is WT, day, 3.
PART = re.compile(r"[^\W\d_]+|\d+")
MOST_PARTS = 24  # of a name; more make a sentence

Parts = tuple[str, ...]


def paired(texts: Sequence[str], names: Sequence[str]) -> dict[str, str]:
    """The name that each text stands for, where neither could go with another.

    One name inside another may be chance, so that counts only if it holds for most of them.
    """
    own, others = ({name: _parts(name) for name in side} for side in (texts, names))
    pairs = {*_holding(own, others), *((text, name) for name, text in _holding(others, own))}
    of_text, of_name = (Counter(pair[side] for pair in pairs) for side in (0, 1))
    sure = {text: name for text, name in pairs if of_text[text] == of_name[name] == 1}
    alike = {text: name for text, name in sure.items() if own[text] == others[name]}
    return sure if len(sure) - len(alike) > max(len(others) / 2, 1) else alike


def _parts(name: str) -> Parts:
    """Runs of letters and of digits, so that S1 is no part of S10, nor treated of untreated."""
    return tuple(PART.findall(name.casefold()))


def _holding(long: dict[str, Parts], short: dict[str, Parts]) -> Iterator[tuple[str, str]]:
    spellings: dict[Parts, list[str]] = {}
    for name, parts in short.items():
        if not all(map(str.isdigit, parts)):  # a bare number may only count the rows
            spellings.setdefault(parts, []).append(name)
    for name, parts in long.items():
        for end in range(1, len(parts) + 1) if len(parts) <= MOST_PARTS else ():
            for start in range(end):
                yield from ((name, inner) for inner in spellings.get(parts[start:end], ()))
