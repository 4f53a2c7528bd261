"""A figure's options: frozen values, declared once, whose controls and storage follow."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, fields, replace
from typing import Any, ClassVar, Self

from engine.project.project import Analysis
from engine.project.stored_values import value_from

Choices = Mapping[Any, str]
Stored = tuple[tuple[str, Any], ...]  # as in `View.options`


@dataclass(frozen=True)
class Control:
    """With `choices` it is a list, with `limits` or `component` a number, and else a switch."""

    title: str
    tip: str = ""
    prominent: bool = False  # in the panel's header; the others fold into its menu
    choices: Choices | Callable[[Analysis], Choices] | None = None
    limits: tuple[float, float] | None = None
    step: float = 1
    suffix: str = ""
    slider: bool = False
    selection: str = ""  # a switch that keeps the names of the selected "samples" or "variables"
    component: bool = False  # counted from 0, and shown as PC1, PC2, …

    def choices_for(self, analysis: Analysis) -> Choices:
        return self.choices(analysis) if callable(self.choices) else self.choices or {}

    def offers(self, value: Any, analysis: Analysis) -> bool:
        return self.choices is None or value in self.choices_for(analysis)

    def limited(self, value: Any, analysis: Analysis) -> Any:
        limits = (0, analysis.result.count - 1) if self.component else self.limits
        return max(limits[0], min(value, limits[1])) if limits else value


def option(default: Any, title: str, tip: str = "", **control: Any) -> Any:
    """A field with a control. A plain field is for what is set by dragging or in a dialog."""
    return field(default=default, metadata={"control": Control(title, tip, **control)})


@dataclass(frozen=True)
class Options:
    id: ClassVar[str]  # in saved projects; several figures may share one set of options

    @classmethod
    def controls(cls) -> dict[str, Control]:
        return {each.name: each.metadata["control"] for each in fields(cls) if each.metadata}

    @classmethod
    def keys(cls, owner: str = "") -> dict[str, str]:
        """With an `owner`, they are those of that figure's own copy of the options."""
        return {each.name: f"{owner or cls.id}.{each.name}" for each in fields(cls)}

    @classmethod
    def of(cls, analysis: Analysis, stored: Stored, owner: str = "") -> Self:
        """A value that is not valid, or not on offer for these data, leaves the default."""
        entries, controls, values = dict(stored), cls.controls(), {}
        for name, key in cls.keys(owner).items():
            if key in entries:
                with suppress(ValueError):
                    value = getattr(value_from(cls, {name: entries[key]}), name)
                    if name not in controls or controls[name].offers(value, analysis):
                        values[name] = value
        made = cls(**values)
        limited = {name: c.limited(getattr(made, name), analysis) for name, c in controls.items()}
        return replace(made, **limited)

    @classmethod
    def changed(cls, stored: Stored, owner: str = "", /, **changes: Any) -> Stored:
        """Defaults are not stored, so that going back to one is no change to the project."""
        entries, keys, usual = dict(stored), cls.keys(owner), cls()
        for name, value in changes.items():
            entries[keys[name]] = value
            if value == getattr(usual, name):
                del entries[keys[name]]
        return tuple(sorted(entries.items()))
