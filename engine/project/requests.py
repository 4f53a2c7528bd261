"""The statistics that are worked out on request. They are kept among the view's options."""

from dataclasses import dataclass, fields, replace
from typing import Any

from ..measures.rotation import Method
from .stored_values import value_from
from .view import View

ID = "statistics"  # the figures' options with this id have the same fields, and are their controls


@dataclass(frozen=True)
class Requests:
    rotate: bool = False
    method: Method = "varimax"
    groups: str = ""  # the annotation whose groups are tested
    replicates: str = ""  # the annotation whose groups share a fold
    intervals: bool = False

    @classmethod
    def of(cls, view: View) -> "Requests":
        stored = dict(view.options)
        keys = {each.name: f"{ID}.{each.name}" for each in fields(cls)}
        try:
            return value_from(
                cls, {name: stored[key] for name, key in keys.items() if key in stored}
            )
        except ValueError:
            return cls()

    @property
    def rotation(self) -> Method | None:
        return self.method if self.rotate else None


def requesting(view: View, **changes: Any) -> View:
    stored = dict(view.options) | {f"{ID}.{name}": value for name, value in changes.items()}
    return replace(view, options=tuple(sorted(stored.items())))
