"""What the user is told about a result, and the ways out that come with it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal


@dataclass(frozen=True)
class Remedy:
    """A button: changes to the `ReadOptions`, or else to the `Settings`."""

    title: str
    reread: Mapping[str, Any] = field(default_factory=dict)
    refit: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Note:
    """One thing that was guessed, left out or filled in.

    A question's remedies are its answers. The first confirms what was done meanwhile, by setting
    the option that was guessed, so that the question is not asked again.
    """

    text: str
    kind: Literal["done", "warning", "question"] = "done"
    remedies: tuple[Remedy, ...] = ()
    method: str = ""  # its sentence in the methods paragraph, if it needs one
