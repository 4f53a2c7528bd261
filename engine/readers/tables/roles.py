"""Deciding what each field is: a variable, the sample's name, its class, or something else."""

import math
from dataclasses import dataclass, field

import numpy as np

from ...base.errors import DataError
from ...base.notes import Note, Remedy
from ...base.phrases import listed
from ...data.dataset import Annotation, find_name
from ...data.options import ROLES, ReadOptions
from .fields import Fields, matching
from .vocabulary import DATE, PIXEL, SERIAL, SPECTRAL, meaning, spectral_axis

MOST_INSPECTED = 60  # in a wider table, only columns with telling names have their values examined
SERIAL_NUMBERS = "its long whole numbers look like identifiers"
ROW_NUMBERS, MAYBE_CODES = "it counts up like row numbers", "maybe codes"


@dataclass
class Roles:
    of: list[str]
    notes: list[Note] = field(default_factory=list)

    def having(self, *roles: str) -> list[int]:
        return [index for index, own in enumerate(self.of) if own in roles]


def chosen_roles(names: list[str], options: ReadOptions) -> dict[int, str]:
    chosen = {index: role for pattern, role in options.roles for index in matching(pattern, names)}
    if options.label and (index := find_name(options.label, names)) is not None:
        chosen[index] = "class"
    if unknown := set(chosen.values()) - set(ROLES):
        raise DataError(f"'{unknown.pop()}' is not a role. The roles are {', '.join(ROLES)}.")
    return chosen


def find_roles(fields: Fields, chosen: dict[int, str], in_rows: bool = False) -> Roles:
    """`in_rows`: the fields are genes or the like, whose order and odd names mean nothing."""
    roles = Roles(
        np.where(
            fields.empty, "ignored", np.where(fields.numeric, "variable", "annotation")
        ).tolist()
    )
    first, titled = int(np.argmin(fields.empty)), any(fields.headings)
    hints = [
        meaning(text) if text or (titled and i == first) else None
        for i, text in enumerate(fields.headings)
    ]
    reasons = {}
    for index in (index for index in roles.having("variable") if index not in chosen):
        inspect = index == first or len(hints) <= MOST_INSPECTED
        if hints[index] in ("class", "design") or (not in_rows and (hints[index] or inspect)):
            reasons[index] = _why_no_variable(fields.numbers(index), hints[index], index - first)
    if (
        not titled
        and not in_rows
        and reasons.get(first) == ""
        and _are_serial_numbers(fields, first)
    ):
        reasons[first] = SERIAL_NUMBERS
    coded = [index for index, reason in reasons.items() if reason == MAYBE_CODES]
    reasons = {index: reason for index, reason in reasons.items() if reason and index not in coded}
    for index, role in (dict.fromkeys(reasons, "annotation") | chosen).items():
        roles.of[index] = role
    beside = {
        i: why
        for i, why in _beside_a_block(fields, roles.having("variable")).items()
        if i not in chosen
    }
    for index in beside:
        roles.of[index] = "annotation"
    free = [index for index in roles.having("annotation") if index not in chosen][:MOST_INSPECTED]
    _pick(roles, "class", {i: _class_rank(fields, i, hints[i], i in beside) for i in free})
    _pick(roles, "name", {i: _name_rank(fields, i, hints[i]) for i in free if i not in beside})
    for index, reason in (reasons | beside).items():
        name, guessed = (
            fields.names[index],
            reason in (ROW_NUMBERS, SERIAL_NUMBERS) and not hints[index],
        )
        text = f"{name} is not a variable: {reason}."
        roles.notes.append(
            Note(
                text,
                "warning" if guessed else "done",
                (Remedy("Use as a variable", {"roles": ((name, "variable"),)}),),
            )
        )
    coded = [index for index in coded if roles.of[index] == "variable"]
    if len(coded) <= 2 and 2 * len(coded) < len(roles.having("variable")):  # else: rating scales
        for name in (fields.names[index] for index in coded):
            text = f"{name} is used as a variable, but its few whole numbers could be group codes."
            roles.notes.append(
                Note(text, "warning", (Remedy("Use as the class", {"label": name}),))
            )
    if empty := [fields.headings[i] for i in np.flatnonzero(fields.empty) if fields.headings[i]]:
        roles.notes.append(Note(f"Ignored, as they hold no values: {listed(empty)}."))
    return roles


def _why_no_variable(values: np.ndarray, hint: str | None, place: int) -> str:
    """A telling name is not enough: N may be nitrogen, and Treatment a column of counts."""
    known, first, early = values[~np.isnan(values)], place == 0, place < 3
    if hint == "date" and known.min() > 1900:
        return "it holds dates"
    levels, steps = len(np.unique(known[:1000])), np.diff(known)
    few, unique = levels <= len(known[:1000]) / 2, levels == len(known[:1000])
    if first and hint == "identifier":
        return "it identifies the samples"
    if (known[:99] % 1).any() or (known != np.floor(known)).any():
        return "it holds the levels of a factor" if hint == "class" and few and levels <= 12 else ""
    rising = len(known) > 2 and (steps > 0).all()
    if (
        hint == "untitled"
        or (hint == "identifier" and (unique or early or known.min() > 999))
        or (hint in ("counter", "design") and rising)
    ):
        return "it identifies the samples"
    if hint in ("class", "design") and (few or np.abs(known).max() <= max(len(known), 10)):
        return "it holds group codes"
    restarting = (
        len(known) >= 8 and known[0] == 1 and ((steps == 1) | (known[1:] == 1)).all() and levels > 5
    )
    if restarting or (len(known) >= 5 and (steps == 1).all() and (first or known[0] in (0, 1))):
        return ROW_NUMBERS
    return MAYBE_CODES if 1 < levels <= min(len(known) // 3, 10) and np.ptp(known) < levels else ""


def _are_serial_numbers(fields: Fields, index: int) -> bool:
    """With no heading to go by: all different, long and whole, before a column of classes."""
    values = fields.numbers(index)
    distinct = len(np.unique(values)) == len(values) and not (values % 1).any()
    return bool(
        distinct and np.median(values) > 9999 and not fields.numeric[index + 1 : index + 2].all()
    )


def _beside_a_block(fields: Fields, variables: list[int]) -> dict[int, str]:
    """The few columns, such as a response, that stand beside a block of pixels or spectra."""
    for pattern, what in ((PIXEL, "pixels"), (SPECTRAL, "spectra")):
        block = [index for index in variables if pattern.fullmatch(fields.headings[index])]
        if pattern is SPECTRAL and block:  # "C18" beside "900" and "902" is not one of them
            usual = fields.headings[block[len(block) // 2]][0].isalpha()
            block = [index for index in block if fields.headings[index][0].isalpha() == usual]
        large = len(block) >= max(5, 3 * (len(variables) - len(block)))
        if large and (pattern is PIXEL or spectral_axis([fields.headings[i] for i in block])):
            return dict.fromkeys(
                sorted(set(variables) - set(block)), f"it is not part of the {what}"
            )
    # Nameless pixels with a label first or last, as MNIST is often passed around.
    side = math.isqrt(max(len(variables) - 1, 0))
    if (
        side < 8
        or side**2 + 1 != len(variables)
        or not SERIAL.fullmatch(fields.names[variables[1]])
    ):
        return {}
    pixel = fields.numbers(variables[len(variables) // 2 + side // 2])
    for index in (variables[0], variables[-1]):
        values = fields.numbers(index)
        if not (np.append(values, pixel) % 1).any() and 0 <= values.min() < values.max() < min(
            pixel.max(), 100
        ):
            return {index: "it is not part of the pixels"}
    return {}


Rank = tuple[bool, ...] | None  # the smallest wins; None cannot have the role


def _pick(roles: Roles, role: str, ranks: dict[int, Rank]) -> None:
    able = {
        index: rank for index, rank in ranks.items() if rank and roles.of[index] == "annotation"
    }
    if able and not roles.having(role):
        roles.of[min(able, key=able.__getitem__)] = role


def _levels(fields: Fields, index: int, hint: str | None) -> tuple[int, int, int, bool]:
    """The number of different entries, of entries and of samples, and whether they are dates."""
    filled = [text for text in fields.texts(index) if text]
    dated = hint == "date" or bool(filled and DATE.match(filled[0]))
    return len(set(filled)), len(filled), len(fields.texts(index)), dated


def _class_rank(fields: Fields, index: int, hint: str | None, beside: bool) -> Rank:
    if beside and (fields.headings[index] or not Annotation("", fields.numbers(index)).is_grouping):
        return None
    levels, filled, count, dated = _levels(fields, index, hint)
    repeats = 1 < levels <= filled / 2 + 1 and levels < filled and not dated and hint != "remark"
    if not levels or not (hint == "class" or repeats or beside):
        return None
    return levels < 2, hint != "class", hint is not None, filled < count / 2


def _name_rank(fields: Fields, index: int, hint: str | None) -> Rank:
    levels, filled, count, dated = _levels(fields, index, hint)
    titled = hint in ("identifier", "feature")
    if hint in ("remark", "class") or filled < 0.9 * count or not (titled or levels == filled):
        return None
    return levels < filled, dated, bool(fields.numeric[index]), not titled
