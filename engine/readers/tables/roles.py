"""Deciding what each column is: a variable, the sample's name, its class, or something else."""

import fnmatch
import re
from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np

from ...dataset import Note, find_name
from ...errors import DataError
from ...options import ROLES, ReadOptions
from ...phrases import listed
from ..arrays import monotonic
from .vocabulary import PIXEL, SERIAL, SPECTRAL, meaning

MOST_INSPECTED = 60  # in a wider table, only columns with telling names have their values examined
DATE = re.compile(
    r"\d{1,4}[-./]\d{1,2}[-./]\d{1,4}|\d{1,2}:\d\d|\d{1,2}[- ]\w{3,9}[- ,]+\d{2,4}|\w{3,9} \d{1,2}, \d{4}"
)


@dataclass(frozen=True)
class Fields:
    """The columns of a table or, when the samples are in columns, its rows."""

    headings: list[str]  # as written
    names: list[str]  # unique, and never empty
    numeric: np.ndarray
    empty: np.ndarray
    numbers: Callable[[int], np.ndarray]
    texts: Callable[[int], list[str]]


@dataclass
class Roles:
    of: list[str]
    notes: list[Note] = field(default_factory=list)

    def having(self, role: str) -> list[int]:
        return [index for index, own in enumerate(self.of) if own == role]


def matching(pattern: str, names: list[str]) -> list[int]:
    """The columns meant by a name, a range such as 3-10, #3-10 or Fe..Zn, or a pattern such as LFQ*."""
    if (index := find_name(pattern, names)) is not None:
        return [index]
    if found := re.fullmatch(r"\s*#?(\d+)\s*(?:[-–]\s*(\d+)\s*)?", pattern):
        return list(range(len(names))[max(int(found[1]) - 1, 0) : int(found[2] or found[1])])
    first, dots, last = pattern.partition("..")
    if (
        dots
        and (low := find_name(first, names)) is not None
        and (high := find_name(last, names)) is not None
    ):
        return list(range(min(low, high), max(low, high) + 1))
    wildcard = re.compile(fnmatch.translate(pattern), re.I)
    return [index for index, name in enumerate(names) if wildcard.match(name)]


def chosen_roles(names: list[str], options: ReadOptions) -> dict[int, str]:
    chosen = {index: role for pattern, role in options.roles for index in matching(pattern, names)}
    if options.label and (index := find_name(options.label, names)) is not None:
        chosen[index] = "class"
    if unknown := set(chosen.values()) - set(ROLES):
        raise DataError(f"'{unknown.pop()}' is not a role. The roles are {', '.join(ROLES)}.")
    return chosen


def find_roles(fields: Fields, chosen: dict[int, str], by_values: bool = True) -> Roles:
    """`by_values` is off where sorted or coded values are expected and mean nothing."""
    roles = Roles(["variable" if numeric else "annotation" for numeric in fields.numeric])
    count, why, coded = len(roles.of), {}, []
    hints = [
        meaning(heading) if heading or i == 0 else None for i, heading in enumerate(fields.headings)
    ]
    if not any(fields.headings):
        hints[0] = None
    for index in range(count):
        inspect = by_values and (index == 0 or count <= MOST_INSPECTED)
        if fields.empty[index]:
            roles.of[index] = "ignored"
        elif fields.numeric[index] and index not in chosen and (hints[index] or inspect):
            reason = _numeric_role(fields.numbers(index), hints[index], index == 0)
            if reason == "codes":
                coded.append(index)
            elif reason:
                roles.of[index], why[index] = "annotation", reason
    for index, role in chosen.items():
        roles.of[index] = role
    for index in _beside_a_block(fields, roles.having("variable")):
        if index not in chosen:
            roles.of[index], why[index] = (
                "annotation",
                f"it stands beside the {'pixels' if PIXEL.fullmatch(fields.headings[count // 2]) else 'spectra'}",
            )
    _pick_name_and_class(fields, roles, hints, why, chosen)
    for index, reason in why.items():
        name = fields.names[index]
        roles.notes.append(
            Note(
                f"{name} is not a variable: {reason}.",
                doubt=not hints[index] and "row numbers" in reason,
                action="Use as a variable",
                reread={"roles": ((name, "variable"),)},
            )
        )
    coded = [index for index in coded if roles.of[index] == "variable"]
    if len(coded) <= 2 and len(coded) < len(roles.having("variable")) / 2:
        for name in (fields.names[index] for index in coded):
            text = f"{name} is used as a variable, but its few whole numbers could be group codes."
            roles.notes.append(Note(text, True, "Use as the class", {"label": name}))
    if empty := [fields.headings[i] for i in np.flatnonzero(fields.empty) if fields.headings[i]]:
        roles.notes.append(Note(f"Ignored, as they hold no values: {listed(empty)}."))
    return roles


def _numeric_role(values: np.ndarray, hint: str | None, first: bool) -> str | None:
    """Why a column of numbers is not a measurement, or "codes" if it merely might not be."""
    known = values[~np.isnan(values)]
    if hint == "date":
        return "it holds dates"
    if not len(known) or (known != np.floor(known)).any():
        return None
    levels = len(np.unique(known))
    unique = levels == len(known)
    if hint == "identifier" or (hint in ("counter", "design") and unique):
        return "it identifies the samples"
    if hint in ("class", "design") or (hint == "counter" and first):
        return "it holds group codes" if not unique or hint == "class" else None
    counts_up = len(known) >= 5 and (np.diff(known) == 1).all()
    if counts_up and (first or known[0] in (0, 1)):
        return "it counts up like row numbers"
    return "codes" if 1 < levels <= min(len(known) // 3, 10) and np.ptp(known) < levels else None


def spectral_axis(headings: list[str]) -> tuple[np.ndarray, str] | None:
    """The positions and their unit, if these headings are wavelengths or the like."""
    if len(headings) < 3 or not SPECTRAL.fullmatch(headings[0]):
        return None
    found = [SPECTRAL.fullmatch(heading) for heading in headings]
    axis = np.array([float(match["at"].replace(",", ".")) for match in found if match])
    unit = found[0]["unit"] if found[0] else None
    numbering = len(axis) and axis[0] in (0, 1) and (np.diff(axis) == 1).all()
    if (
        len(axis) < len(headings)
        or not monotonic(axis)
        or (not unit and (numbering or len(axis) < 5))
    ):
        return None
    return axis, unit or ""


def _beside_a_block(fields: Fields, variables: list[int]) -> list[int]:
    """The few columns, such as a response, that stand beside a block of spectra or pixels."""
    for pattern in (PIXEL, SPECTRAL):
        block = [index for index in variables if pattern.fullmatch(fields.headings[index])]
        large = len(block) >= max(5, 3 * (len(variables) - len(block)))
        if large and (pattern is PIXEL or spectral_axis([fields.headings[i] for i in block])):
            return sorted(set(variables) - set(block))
    # Unnamed pixels with a label first or last, as MNIST is often passed around.
    side = int(max(len(variables) - 1, 0) ** 0.5)
    if side >= 8 and side**2 + 1 == len(variables) and SERIAL.fullmatch(fields.names[variables[1]]):
        for index in (variables[0], variables[-1]):
            values = fields.numbers(index)
            if (
                not (values % 1).any()
                and 0 < np.ptp(values) < 100
                and values.min() >= 0
                and not (fields.numbers(variables[len(variables) // 2]) % 1).any()
            ):
                return [index]
    return []


def _pick_name_and_class(
    fields: Fields,
    roles: Roles,
    hints: list[str | None],
    why: dict[int, str],
    chosen: dict[int, str],
) -> None:
    names, classes = [], []
    for index in (i for i in roles.having("annotation")[:MOST_INSPECTED] if i not in chosen):
        hint, texts = hints[index], fields.texts(index)
        filled = [text for text in texts if text]
        levels, worded = len(set(filled)), not fields.numeric[index]
        dated = hint == "date" or bool(filled and DATE.match(filled[0]))
        naming = hint in ("identifier", "counter", "feature")
        if hint == "remark" or not filled:
            continue
        if (
            hint != "class"
            and len(filled) >= 0.9 * len(texts)
            and (naming or levels == len(filled))
        ):
            if worded or "beside" not in why[index]:
                names.append(
                    (
                        levels < len(filled),
                        dated,
                        not worded,
                        not fields.headings[index] and not worded,
                        not naming,
                        index,
                    )
                )
        if hint == "class" or (
            not dated
            and 1 < levels <= len(filled) / 2
            and (worded or hint or not fields.headings[index])
        ):
            classes.append(
                (levels < 2, hint != "class", hint is not None, len(filled) < len(texts) / 2, index)
            )
    if classes and not roles.having("class"):
        roles.of[min(classes)[-1]] = "class"
    names = [rank for rank in names if roles.of[rank[-1]] == "annotation"]
    if names and not roles.having("name"):
        roles.of[min(names)[-1]] = "name"
