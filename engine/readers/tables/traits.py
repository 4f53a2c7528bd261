"""Numbers that describe each column: its values, how it differs from the others, and its place.

None depends on the letter case of a heading, or on how the file spells its numbers.
"""

import re

import numpy as np

from .column_rules import PARTS, YEARS
from .fields import Fields
from .profile import examined
from .trees import Traits
from .vocabulary import UNIT, meaning, words_of

STRETCH = 100  # rows
MOST_TEXTS, MOST_DECIMALS, LONGEST_CYCLE = 8, 6, 12
FAR = 30  # columns
KINDS_OF_HEADING = ("identifier", "counter", "class", "design", "repeat", "date", "untitled")
WITH_UNIT = re.compile(rf"(?i).*([(\[%/].*|[ _.]{UNIT})")


@np.errstate(all="ignore")
def traits_of(fields: Fields, columns: list[int], aside: list[int]) -> Traits:
    """`aside` are the numeric columns that the rules take for no measurements."""
    rows = examined(fields.count, STRETCH)
    x = np.array([fields.numbers(index, rows) for index in columns])
    own = _of_values(x) | _of_headings([fields.headings[index] for index in columns])
    usual = {f"usual {name}": np.full(len(x), np.mean(trait)) for name, trait in own.items()}
    apart = {f"{name} apart": trait - np.median(trait) for name, trait in own.items()}
    traits = own | usual | apart | _of_company(x, own) | _of_wording(fields, columns)
    return traits | _of_place(fields, np.array(columns), aside) | _of_groups(fields, x, rows)


def _of_values(x: np.ndarray) -> Traits:
    ordered, n = np.sort(x), np.isfinite(x).sum(axis=1)
    low, high = ordered[:, 0], np.fmax.reduce(x, axis=1)
    ends = (np.diff(ordered, append=np.inf) != 0) & np.isfinite(ordered)  # of runs of equal values
    counts = [np.diff(np.flatnonzero(own), prepend=-1) for own in ends]
    levels, chance = ends.sum(axis=1), np.array([own @ (own - 1) for own in counts]) / n / (n - 1)
    commonest = np.array([own.max(initial=1) for own in counts])
    scaled = x[:, :STRETCH, None] * 10.0 ** np.arange(MOST_DECIMALS)
    decimals = (np.abs(scaled - np.rint(scaled)) > 1e-6).any(axis=1).sum(axis=1)
    z, steps = standardised(x), np.diff(x)
    lags = range(2, LONGEST_CYCLE + 1)
    cycles = np.max([(x[:, lag:] == x[:, :-lag]).sum(axis=1) / (n - lag) for lag in lags], axis=0)
    traits = {
        "levels": np.log(levels),
        "different": levels / n,
        "binary": levels == 2,
        "decimals": decimals,
        "filled range": np.where(decimals, 0, levels / (high - low + 1)),
        "zeros": (x == 0).sum(axis=1) / n,
        "lowest": np.clip(low, -1, 2),
        "size": np.log10(np.maximum(-low, high)),
        "span": np.log10((high - low) / np.maximum(-low, high)),
        "gaps": 1 - n / x.shape[1],
        "commonest": commonest / n,
        "balance": np.array([own.min(initial=len(x.T)) for own in counts]) / commonest,
        "skew": np.arcsinh((z * z * z).sum(axis=1) / n),
        "tails": np.log(np.square(z * z).sum(axis=1) / n),
        "runs": ((steps == 0).sum(axis=1) / (n - 1) - chance) / (1 - chance),
        "cycles": (cycles - chance) / (1 - chance),
        "rising": (steps > 0).sum(axis=1) / (np.abs(steps) > 0).sum(axis=1),
        "counting": (steps == 1).sum(axis=1) / (np.abs(steps) > 0).sum(axis=1),
        "drift": (z[:, 1:] * z[:, :-1]).sum(axis=1) / n,
        "years": (low >= YEARS[0]) & (high <= YEARS[1]),
    }
    return {name: np.nan_to_num(1.0 * own, posinf=0, neginf=0) for name, own in traits.items()}


def standardised(x: np.ndarray) -> np.ndarray:
    """With 0 for a gap."""
    n = np.isfinite(x).sum(axis=1, keepdims=True)
    z = np.nan_to_num(x - np.nansum(x, axis=1, keepdims=True) / n)
    return np.nan_to_num(z / np.sqrt(np.square(z).sum(axis=1, keepdims=True) / n))


def _of_headings(headings: list[str]) -> Traits:
    words = [words_of(heading.casefold()) for heading in headings]
    return {
        "letters": np.log1p([len("".join(own)) for own in words]),
        "words": np.log1p([len(own) for own in words]),
        "digits": np.array([any(map(str.isdigit, heading)) for heading in headings], float),
        "unit": np.array([bool(WITH_UNIT.fullmatch(text[-40:])) for text in headings], float),
    }


def _of_company(x: np.ndarray, own: Traits) -> Traits:
    z = standardised(x)
    units = {"different": 0.5, "binary": 1, "decimals": 3, "zeros": 0.5, "lowest": 2, "size": 2}
    profile = np.array([own[name] / unit for name, unit in (units | {"gaps": 0.3}).items()]).T
    distances = np.abs(profile[:, None] - profile).sum(axis=2)
    return _among("values", 1 / (1 + distances)) | _among("r", np.abs(z @ z.T) / x.shape[1])


def _of_wording(fields: Fields, columns: list[int]) -> Traits:
    words = [words_of(fields.headings[index]) for index in columns]
    hints = [fields.hint(index) for index in columns]
    return {
        **_among("heading", likeness([" ".join(own)[:60] for own in words])),
        **{kind: np.array([hint == kind for hint in hints]) for kind in KINDS_OF_HEADING},
        "telling word": np.array([any(map(meaning, own)) for own in words]),
        "calendar word": np.array([not PARTS.keys().isdisjoint(own) for own in words]),
    }


def likeness(texts: list[str]) -> np.ndarray:
    """Of each pair: the share of their triples of letters that both have. All numbers are alike."""
    texts = [re.sub(r"\d+", "#", f" {text} ") for text in texts]
    triples = [{text[at : at + 3] for at in range(len(text) - 2)} for text in texts]
    places = {triple: place for place, triple in enumerate(set().union(*triples))}
    has = np.zeros((len(texts), len(places)))
    for row, own in zip(has, triples):
        row[[places[triple] for triple in own]] = 1
    both, each = has @ has.T, has.sum(axis=1)
    return both / np.maximum(each + each[:, None] - both, 1)


def _among(name: str, alike: np.ndarray) -> Traits:
    """How like its neighbours each column is, and like the others."""
    np.fill_diagonal(alike, 0)
    mean, beside = alike.sum(axis=1) / (len(alike) - 1), np.diagonal(alike, 1)
    return {
        f"{name} before": np.append(-1, beside),
        f"{name} after": np.append(beside, -1),
        f"{name} nearest": alike.max(axis=1),
        f"{name} mean": mean,
        f"{name} share": mean / np.median(mean),
    }


def _of_place(fields: Fields, columns: np.ndarray, aside: list[int]) -> Traits:
    numeric = np.flatnonzero(fields.numeric & ~fields.empty)
    measured = np.setdiff1d(numeric, aside)
    traits = {
        "rows": np.full(len(columns), np.log(fields.count)),
        "columns": np.full(len(columns), np.log(len(numeric))),
        "titled": np.full(len(columns), fields.titled),
        "place": np.searchsorted(numeric, columns) / len(numeric),
    }
    for name, kind in {"text": fields.worded, "aside": aside, "measured": [*measured]}.items():
        before, upto = np.searchsorted(kind, columns), np.searchsorted(kind, columns, "right")
        bounds = np.concatenate([[-np.inf], kind, [np.inf]])
        traits[f"{name} before"], traits[f"{name} after"] = before, len(kind) - upto
        traits[f"since {name}"] = np.minimum(columns - bounds[before], FAR)
        traits[f"until {name}"] = np.minimum(bounds[upto + 1] - columns, FAR)
    return traits


def _of_groups(fields: Fields, x: np.ndarray, rows: np.ndarray) -> Traits:
    """How nearly a column of text that repeats settles each column's values."""
    settled = np.zeros(len(x))
    for index in fields.worded[:MOST_TEXTS]:
        _, first, codes = np.unique(
            fields.codes(index, rows), return_index=True, return_inverse=True
        )
        if 1 < len(first) <= len(rows) / 2:
            agree = (x[:, first[codes]] == x).sum(axis=1) - len(first)
            settled = np.maximum(settled, agree / (len(rows) - len(first)))
    return {"settled": settled, "settled apart": settled - np.median(settled)}
