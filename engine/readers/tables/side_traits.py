"""Numbers that describe the rows of a table and its columns alike, whichever are the samples."""

import re
from itertools import pairwise

import numpy as np

from .code_rules import MOST_LEVELS
from .name_signs import CHEMICAL, PERIOD, TAXON
from .profile import some_of
from .sides import Sides
from .traits import MOST_TEXTS, WITH_UNIT, likeness, standardised
from .trees import Traits
from .vocabulary import DATE, ELEMENT, FEATURE_ID, SAMPLE_ID, SPECTRAL, TREATED

BLOCK, LONGEST_NAME = 40, 60  # lines that stand together, and letters
PATTERNS = {
    "accessions": FEATURE_ID,
    "samples": SAMPLE_ID,
    "elements": ELEMENT,
    "compounds": CHEMICAL,
    "taxa": TAXON,
    "periods": PERIOD,
    "dates": DATE,
    "positions": SPECTRAL,
    "units": WITH_UNIT,
    "numbers": re.compile(r"[\d.,]+"),
    "phrases": re.compile(r".*[^\W\d]{3}[\W_]+[^\W\d]{3}.*"),
    "numbered": re.compile(r".*\d"),
}


@np.errstate(all="ignore")
def traits_of_sides(sides: Sides) -> Traits:
    fields = sides.columns
    numeric = np.flatnonzero(fields.numeric & ~fields.empty)
    across, down = _middle(numeric[numeric != sides.naming]), _middle(np.arange(fields.count))
    block = sides.grid.part(sides.rows.data[down], across)
    named = not fields.numeric[sides.naming] or fields.hint(sides.naming)
    names = fields.texts(sides.naming, down).to_list() if named else [""] * len(down)
    headings = [fields.headings[index] for index in across]
    columns = _of_names(headings) | _of_lines(sides.numbers.T, sides.ranks.T, block.T)
    rows = _of_names(names) | _of_lines(sides.numbers, sides.ranks, block)
    columns["count"], rows["count"] = np.log(len(numeric)), np.log(fields.count)
    texts = [fields.profile(index) for index in fields.worded[:MOST_TEXTS]]
    columns["groupings"] = len(sides.rows.worded)
    rows["groupings"] = sum(1 < own.levels <= MOST_LEVELS and own.few for own in texts)
    contrast = {name: columns[name] - rows[name] for name in columns}
    return {
        f"{name}, {side}": np.array([trait])
        for side, traits in {"columns": columns, "rows": rows, "contrast": contrast}.items()
        for name, trait in traits.items()
    }


def _middle(places: np.ndarray) -> np.ndarray:
    return places[max(len(places) - BLOCK, 0) // 2 :][:BLOCK]


def _of_names(names: list[str]) -> dict[str, float]:
    names = [name[:LONGEST_NAME] for name in names]
    plain = [name.casefold() for name in names]
    letters, whole = [len(name) for name in plain], "".join(plain) or " "
    forms = [re.sub(r"[^\W\d_]+", "a", re.sub(r"\d+", "0", name)) for name in plain]
    numbers = [int(run[-1]) if (run := re.findall(r"\d+", name)) else -9 for name in plain]
    alike = likeness(plain)
    return {
        **{kind: np.mean([bool(p.fullmatch(n)) for n in names]) for kind, p in PATTERNS.items()},
        "treated": np.mean([bool(TREATED.search(name)) for name in plain]),
        "letters": np.log1p(np.mean(letters)),
        "uneven": np.std(letters) / np.mean(letters),
        "digits": sum(map(str.isdigit, whole)) / len(whole),
        "vowels": sum(map(whole.count, "aeiou")) / len(whole),
        "marks": sum(map(whole.count, "_-.")) / len(whole),
        "different": len(set(plain)) / len(plain),
        "stems": len({re.sub(r"\d+", "", name) for name in plain}) / len(plain),
        "starts": len({name[:2] for name in plain}) / len(plain),
        "forms": max(map(forms.count, forms)) / len(forms),
        "sorted": np.mean([first < second for first, second in pairwise(plain)]),
        "counting": np.mean(np.diff(numbers) == 1),
        "like the next": np.diagonal(alike, 1).mean(),
        "like any": alike.mean(),
    }


def _of_lines(lines: np.ndarray, ranks: np.ndarray, block: np.ndarray) -> dict[str, float]:
    """`lines` are from all along this side, and those of `block` are neighbours."""
    gaps, x, block = np.isnan(lines), np.nan_to_num(lines), np.nan_to_num(block)
    z, sizes = standardised(x), np.abs(x).mean(axis=1)
    near, far = (np.abs(block - np.roll(block, lag, 0))[1:].mean() for lag in (1, len(block) // 2))
    some = z[some_of(np.arange(len(z)), BLOCK)]
    return {
        "levels": ranks.mean(axis=1).var() / ranks.var() - 1 / x.shape[1],
        "sizes": np.log10(sizes[sizes > 0]).std() if sizes.any() else 0,
        "spreads": np.log10(x.std(axis=1) + 1e-3 * np.median(sizes)).std(),
        "sums": np.log10(x.mean(axis=1).std() / sizes.mean() + 1e-6),
        "zeros": (x == 0).mean(axis=1).std(),
        "all zeros": (x == 0).mean(),
        "gaps": gaps.mean(axis=1).std(),
        "whole": (x == np.floor(x)).all(axis=1).std(),
        "signs": (x < 0).mean(axis=1).std(),
        "skew": np.median((z * z * z).mean(axis=1)),
        "agreement": np.median(some[1:] @ some[:-1].T) / x.shape[1],
        "smooth": np.log10(near / far + 1e-3),
    }
