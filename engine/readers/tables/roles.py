"""Deciding what each field is: a variable, the sample's name, its class, or something else."""

from bisect import bisect
from collections import defaultdict
from dataclasses import dataclass, field

import numpy as np

from ...base.errors import DataError
from ...base.notes import Note, Remedy
from ...base.phrases import listed
from ...data.dataset import Annotation, find_name
from ...data.options import ROLES, ReadOptions
from . import block_rules, column_rules
from .code_rules import MOST_LEVELS, named_codes
from .column import Codes, Column
from .families import MOST_AMID_CODES, MOST_ITEMS, ends
from .fields import UNKNOWN, Fields, matching
from .ranks import Rank, class_ranks, name_rank
from .verdict import LIKELY, SURE, Verdict
from .weighing import weighed

MOST_INSPECTED = 60  # in a wider table, only telling headings near the ends have their values read
FEWEST_ITEMS = 5
LIKE_A_CLASS = ("class", "design")
_DESCRIBES = "one of the rows that describe the samples"


@dataclass
class Roles:
    of: list[str]
    notes: list[Note] = field(default_factory=list)
    categorical: list[int] = field(default_factory=list)  # text that the user wants as variables

    def having(self, *roles: str) -> list[int]:
        return [index for index, own in enumerate(self.of) if own in roles]


def chosen_roles(names: list[str], options: ReadOptions) -> dict[int, str]:
    places = {name: index for index, name in enumerate(names)} if options.roles else {}
    chosen = {
        index: role
        for pattern, role in options.roles
        for index in ([places[pattern]] if pattern in places else matching(pattern, names))
    }
    if options.label and (index := find_name(options.label, names)) is not None:
        chosen[index] = "class"
    if unknown := set(chosen.values()) - set(ROLES):
        raise DataError(f"'{unknown.pop()}' is not a role. The roles are {', '.join(ROLES)}.")
    return chosen


def _by_content(fields: Fields, chosen: dict[int, str]) -> Roles:
    kinds = np.where(fields.empty, "ignored", np.where(fields.numeric, "variable", "annotation"))
    roles = Roles(kinds.tolist())
    for index, role in chosen.items():
        if role == "variable" and kinds[index] == "annotation":
            roles.categorical.append(index)
        else:
            roles.of[index] = role
    return roles


def find_roles(fields: Fields, chosen: dict[int, str]) -> Roles:
    """For a table whose rows are the samples."""
    roles = _by_content(fields, chosen)
    # Judged as if nothing were chosen, so that answering one question moves no other column.
    verdicts = {
        index: verdict
        for index, verdict in weighed(fields, by_rules(fields)).items()
        if index not in chosen and (verdict.acts or fields.profile(index).matters)
    }
    _settle(fields, roles, verdicts, chosen)
    roles.notes += _unscored_items(fields, roles, chosen)
    if empty := [fields.headings[i] for i in np.flatnonzero(fields.empty) if fields.headings[i]]:
        roles.notes.append(Note(f"Ignored, as they hold no values: {listed(empty)}."))
    return roles


def _unscored_items(fields: Fields, roles: Roles, chosen: dict[int, str]) -> list[Note]:
    """Many columns with the same few words are answers, on a scale whose order is not known."""
    alike: dict[str, list[int]] = defaultdict(list)
    for index in fields.worded[:MOST_INSPECTED] if len(fields.worded) >= FEWEST_ITEMS else ():
        if index not in chosen and 2 < fields.profile(index).levels <= 7:
            for answer in set(fields.texts(index, fields.examined)) - {"", *UNKNOWN}:
                alike[answer].append(index)
    answer, items = max(alike.items(), key=lambda pair: (len(pair[1]), pair[0]), default=("", []))
    if len(items) < max(FEWEST_ITEMS, len(roles.having("variable"))):
        return []
    text = (
        f"Should the {len(items)} columns with answers like “{answer[:30]}” be analysed? They are "
        "left out for now, as the order of the answers is not known."
    )
    names = [fields.names[index] for index in items]
    keep = Remedy("Leave out", {"roles": tuple(zip(names, (roles.of[i] for i in items)))})
    use = Remedy("Use as categories", {"roles": tuple((name, "variable") for name in names)})
    return [Note(text, "question", (keep, use))]


def find_row_roles(fields: Fields, chosen: dict[int, str]) -> Roles:
    """For fields that are genes or the like, whose order means nothing. Codes stand on top."""
    roles, verdicts = _by_content(fields, chosen), dict[int, Verdict]()
    # Where words go on among the numbers, as verdicts on them, they mark off no top.
    on_top_only = all(index < len(roles.of) / 4 for index in fields.worded[:-1])
    tops = (index for index in fields.worded if on_top_only and index < len(roles.of) / 4)
    described = max(tops, default=0)
    for index in range(min(len(roles.of), MOST_INSPECTED)):
        named = fields.headings[index] or index == 0
        if roles.of[index] == "variable" and index not in chosen and named:
            row, on_top = (
                Column(fields, index, leading=True),
                index <= described + len(verdicts) + 1,
            )
            verdict = named_codes(row) or (_row_of_samples(row) if on_top else None)
            if verdict and verdict.acts:
                verdicts[index] = verdict
            elif index < described:
                verdicts[index] = Verdict(_DESCRIBES)
    free = [index for index in roles.having("variable")[:MOST_ITEMS] if index not in chosen]
    verdicts |= block_rules.uncertainties(fields, free)
    _settle(fields, roles, verdicts, chosen, named=False)
    return roles


def _row_of_samples(row: Column) -> Verdict | None:
    if not row.heading:  # as when the samples are headed by the numbers of their groups
        numbered = row.values.whole and row.values.grouped and row.values.regular
        return Codes("group codes", LIKELY) if numbered else None
    timed = row.words in (["time"], ["day"], ["week"], ["month"], ["year"]) and row.values.few
    if timed or row.hint == "counter" or (row.hint == "identifier" and row.values.whole):
        return Verdict(_DESCRIBES)
    return column_rules.row_numbers(row) if row.values.n > MOST_LEVELS else None


def describing(fields: Fields, indices: list[int], label: int | None = None) -> Roles:
    """For fields that are all annotations, of which one may be the class."""
    roles = Roles(["ignored"] * len(fields.names))
    for index in indices:
        roles.of[index] = "class" if index == label else "annotation"
    able = [i for i in indices if not fields.numeric[i] or fields.hint(i) in LIKE_A_CLASS]
    _pick(roles, "class", class_ranks(fields, able[:MOST_INSPECTED]))
    return roles


def by_rules(fields: Fields) -> dict[int, Verdict]:
    variables = np.flatnonzero(fields.numeric & ~fields.empty).tolist()
    verdicts: dict[int, Verdict] = {}

    def judge(index: int, leading: bool, trailing: bool) -> bool:
        """Whether the column is no measurement."""
        if index in verdicts:
            return True
        values, column = fields.profile(index), Column(fields, index, leading, trailing)
        if values.n:
            found = filter(None, (rule(column) for rule in column_rules.COLUMN_RULES))
            if verdict := max(found, key=lambda own: own.strength, default=None):
                verdicts[index] = verdict
        return index in verdicts

    def past_descriptions(place: int) -> int:
        while place < len(variables) and judge(variables[place], True, place == len(variables) - 1):
            place += 1
        return place

    def apply(rules: tuple[block_rules.Rule, ...]) -> None:
        for rule in rules:
            left = [i for i in variables if i not in verdicts or not verdicts[i].acts]
            for index, found in (rule(fields, left) if left else {}).items():
                before = verdicts.get(index)
                if not before or found.strength > before.strength:
                    verdicts[index] = type(before or found)(found.evidence, found.strength)

    apply(block_rules.OPENING_RULES)
    # From each end as far as the first measurement, and then what lies between. Where text stands
    # just after the first, the descriptions go on after it.
    stop = len(variables)
    start = first = past_descriptions(0)
    texts = (bisect(variables, index) for index in fields.worded)
    resumed = max((at for at in texts if at <= stop / 2), default=0)
    if start < resumed <= start + MOST_AMID_CODES:
        start = past_descriptions(resumed)
    while start + 1 < stop and judge(variables[stop - 1], False, True):
        stop -= 1
    for index in ends(variables[first + 1 : stop - 1]):
        if len(variables) <= MOST_INSPECTED or fields.hint(index):
            judge(index, False, False)
    apply(block_rules.BLOCK_RULES)
    return verdicts


def _settle(
    fields: Fields,
    roles: Roles,
    verdicts: dict[int, Verdict],
    chosen: dict[int, str],
    named: bool = True,
) -> None:
    """Act on the verdicts, pick the class and the names among the annotations, and say so."""
    for index, verdict in verdicts.items():
        if verdict.acts:
            roles.of[index] = "annotation"
    free = [index for index in roles.having("annotation") if index not in chosen][:MOST_INSPECTED]
    groups = [i for i in free if not fields.numeric[i] or isinstance(verdicts[i], Codes)]
    _pick(roles, "class", class_ranks(fields, groups))
    if named:
        _pick(roles, "name", {index: name_rank(fields, index) for index in free})
    alike: dict[Verdict, list[int]] = defaultdict(list)
    for index, verdict in sorted(verdicts.items()):
        alike[verdict].append(index)
    roles.notes += [_note(fields, roles, verdict, which) for verdict, which in alike.items()]


def _note(fields: Fields, roles: Roles, verdict: Verdict, indices: list[int]) -> Note:
    names, one = [fields.names[index] for index in indices], len(indices) == 1
    given = [roles.of[index] if verdict.acts else "annotation" for index in indices]
    if not verdict.acts and isinstance(verdict, Codes) and not roles.having("class"):
        given[0] = "class"
    subject = f"{listed(names)} {'is not a variable' if one else 'are not variables'}"
    asked = f"Is {names[0][:60]} a measurement?" if one else f"Are {listed(names)} measurements?"
    return verdict.note(
        f"{subject}: {verdict.evidence}." if verdict.strength == SURE else "Left out for now.",
        f"{asked} {'It' if one else 'Each'} looks like {verdict.evidence}.",
        Remedy(
            "Use as the class" if given == ["class"] else "Leave out",
            {"roles": tuple(zip(names, given))},
        ),
        Remedy(
            "Use as a variable" if one else "Use as variables",
            {"roles": tuple((name, "variable") for name in names)},
        ),
    )


def _pick(roles: Roles, role: str, ranks: dict[int, Rank]) -> None:
    able = {i: rank for i, rank in ranks.items() if rank and roles.of[i] == "annotation"}
    if able and not roles.having(role):
        roles.of[min(able, key=able.__getitem__)] = role


def annotations_of(
    fields: Fields, roles: Roles, notes: list[Note], naming: int | None = None
) -> tuple[tuple[Annotation, ...], str | None]:
    """The annotations that the roles give, and the name of the one that is the class."""
    merged: list[str] = []
    annotations = tuple(
        fields.annotation(index, roles.of[index] == "class", merged)
        for index in roles.having("class", "annotation", "name")
        if index != naming
    )
    if merged:
        notes.append(Note(f"Counted {listed(merged, 4)}."))
    return annotations, next((fields.names[index] for index in roles.having("class")), None)
