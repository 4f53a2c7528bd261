"""Giving further samples the codes of the model's file, which their own few rows may not show."""

from dataclasses import replace

import numpy as np

from ..base.notes import Note
from ..base.phrases import counted, listed, loosely
from ..data.dataset import Dataset


def coded_like(known: Dataset, new: Dataset) -> Dataset:
    if not known.gap_codes and not known.answer_keys:
        return new
    values = np.array(new.values[:], float)
    notes = (*_blank_codes(known, new, values), *_score_alike(known, new, values))
    return replace(new, values=values, notes=(*new.notes, *notes)) if notes else new


def _blank_codes(known: Dataset, new: Dataset, values: np.ndarray) -> list[Note]:
    notes = []
    for code, names in known.gap_codes:
        where = {*map(loosely, names)}
        coded = (values == code) & [not names or loosely(n) in where for n in new.variable_names]
        values[coded] = np.nan
        if count := int(coded.sum()):
            cells = counted(count, "cell")
            notes.append(Note(f"{cells} of {code:.12g} counted as missing, as in the model."))
    return notes


def _score_alike(known: Dataset, new: Dataset, values: np.ndarray) -> list[Note]:
    """An answer that nobody in the model gave keeps its place among the others."""
    keys, own_keys = {loosely(name): key for name, key in known.answer_keys}, dict(new.answer_keys)
    moved = []
    for index, name in enumerate(new.variable_names):
        own, usual = own_keys.get(name, ()), dict(keys.get(loosely(name), ()))
        shifts = sorted((score, usual[answer] - score) for answer, score in own if answer in usual)
        if any(shift for _, shift in shifts):
            values[:, index] += np.interp(values[:, index], *np.transpose(shifts))
            moved.append(name)
    text = f"Then brought to the scores that these answers have in the model: {listed(moved, 4)}."
    return [Note(text)] if moved else []
