"""What a reading rule finds: how sure it is, on what evidence, and the other way to read."""

from dataclasses import dataclass
from enum import IntEnum

from ...base.notes import Note, Remedy
from ...data.options import ReadOptions


class Strength(IntEnum):
    POSSIBLE = 1  # nothing is done, and the user is asked
    LIKELY = 2  # it is done, and the user is asked
    SURE = 3  # it is done, with a note


POSSIBLE, LIKELY, SURE = Strength


@dataclass(frozen=True)
class Verdict:
    evidence: str
    strength: Strength = SURE

    @property
    def acts(self) -> bool:
        return self.strength >= LIKELY

    def note(self, done: str, question: str, yes: Remedy, no: Remedy, method: str = "") -> Note:
        """`yes` pins what the rule does, and `no` is the alternative."""
        if self.strength == SURE:
            return Note(done, remedies=(no,), method=method)
        if self.strength == LIKELY:
            return Note(f"{question} {done}", "question", (yes, no), method)
        return Note(question, "question", (no, yes))


Found = dict[int, Verdict]  # by column


def strength_of(weight: float, thresholds: dict[Strength, float]) -> Strength | None:
    return max((own for own, least in thresholds.items() if weight >= least), default=None)


def ruling(options: ReadOptions, rule: str) -> bool | None:
    """Whether the user has switched one of `RULES` on or off."""
    return dict(options.rules).get(rule)


def switch(title: str, rule: str, on: bool) -> Remedy:
    return Remedy(title, {"rules": ((rule, on),)})
