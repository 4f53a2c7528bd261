"""Lists of species leave out those that were not seen, so that their gaps are zeros."""

import numpy as np
import polars as pl

from ...base.blocks import spans
from ...base.notes import Note
from ...data.options import ReadOptions
from .cells import NUMBER
from .families import LONGEST_SCALE
from .grid import Grid
from .profile import some_of
from .verdict import LIKELY, SURE, Strength, Verdict, ruling, switch

MOST_EXAMINED = 300  # samples, and variables
STRAY_ZEROS = 0.05  # of a list that means to leave them out
FEWEST_GAPS, MOSTLY_GAPS = 0.3, 0.5  # shares of the cells
MOSTLY_SMALL, FEWEST_ONES = 0.6, 0.03  # shares of the counts


def lack_zeros(numbers: np.ndarray) -> bool:
    """Whether they are counts that go down to one, and hardly further."""
    counts = not (numbers % 1 > 0).any() and 0 <= np.nanmin(numbers) <= 1
    return bool(counts and (numbers == 0).sum() < STRAY_ZEROS * np.isfinite(numbers).sum())


def zeros_note(done: str, strength: Strength) -> Note:
    return Verdict("counts, none of them zero", strength).note(
        done,
        "Are these counts, with the zeros left out?",
        switch("Yes, zero", "absent-as-zero", True),
        switch("Take it as missing", "absent-as-zero", False),
        done,
    )


def blanks_to_zeros(
    cells: np.ndarray,
    grid: Grid,
    rows: np.ndarray,
    columns: np.ndarray,
    options: ReadOptions,
    turned: bool = False,
) -> list[Note]:
    """`cells` are these rows and columns of the grid. Measurements keep their gaps."""
    values, chosen = cells.T if turned else cells, ruling(options, "absent-as-zero")
    if chosen is False or values.dtype.kind != "f":
        return []
    strength = SURE if chosen else _evidence(values)
    if not strength:
        return []
    blocks = [values[span] for span in spans(*values.shape)]
    counted = ~np.any([(block % 1 > 0).any(axis=0) for block in blocks], axis=0)
    gaps = sum(int(np.isnan(block).sum()) for block in blocks)
    for block in blocks:
        block[np.isnan(block) & counted] = 0
    # Among blanks, a written word means something else. But R writes NA for every blank.
    words = grid.words_in(rows, columns).filter(pl.col("kind") != NUMBER)
    if 2 * len(words) > gaps:
        words, strength = words.filter(pl.col("text") != "NA"), SURE if chosen else LIKELY
    cells[np.searchsorted(rows, words["row"]), np.searchsorted(columns, words["column"])] = np.nan
    zeros = gaps - sum(int(np.isnan(block).sum()) for block in blocks)
    done = f"Gaps among the counts ({zeros:,}) were taken as zero."
    return [zeros_note(done, strength)] if zeros else []


def _evidence(values: np.ndarray) -> Strength | None:
    some = values[np.ix_(*(some_of(np.arange(side), MOST_EXAMINED) for side in values.shape))]
    counts = some[:, ~(some % 1 > 0).any(axis=0)]
    gaps = np.isnan(counts)
    if gaps.sum() < FEWEST_GAPS * some.size or gaps.all() or not lack_zeros(counts):
        return None
    # Unlike the answers to a questionnaire, counts get rarer as they rise.
    listed = counts[~gaps]
    if (listed <= listed.max() / 3).mean() < MOSTLY_SMALL or (listed == 1).mean() < FEWEST_ONES:
        return None
    return SURE if listed.max() > LONGEST_SCALE and gaps.mean() > MOSTLY_GAPS else LIKELY
