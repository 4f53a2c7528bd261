"""Frozen values to and from JSON, checked against their own type annotations."""

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from types import UnionType
from typing import Any, Literal, TypeVar, Union, cast, get_args, get_origin, get_type_hints

from ..prepare.step import Step
from ..prepare.steps import STEPS

T = TypeVar("T")


def entries_of(value: Any) -> dict[str, Any]:
    """Unlike `asdict`, it copies no arrays."""
    entries = {field.name: getattr(value, field.name) for field in fields(value)}
    return {"step": value.id} | entries if isinstance(value, Step) else entries


def as_tuples(item: Any) -> Any:
    if isinstance(item, dict):
        return {key: as_tuples(value) for key, value in item.items()}
    return tuple(map(as_tuples, item)) if isinstance(item, list) else item


def value_from(kind: type[T], entries: dict[str, Any]) -> T:
    """Entries that are absent keep their defaults."""
    entries, values = as_tuples(entries), {}
    if issubclass(kind, Step):
        named = STEPS.get(entries.pop("step", None))
        if not named or not issubclass(named, kind):
            raise ValueError("it has a step that is not known")
        kind = cast(type[T], named)
    hints = get_type_hints(kind)
    for name, entry in entries.items():
        try:
            values[name] = _conformed(entry, hints[name])
        except (KeyError, TypeError):
            raise ValueError(f"its entry '{name}' is not valid") from None
    return kind(**values)


def _conformed(entry: Any, hint: Any) -> Any:
    """The value that an entry stands for. Raises TypeError if it is not of this type."""
    origin, parts = get_origin(hint), get_args(hint)
    if origin in (UnionType, Union):
        for part in parts:
            try:
                return _conformed(entry, part)
            except (TypeError, ValueError):
                continue
        raise TypeError
    if origin is tuple and isinstance(entry, tuple):
        parts = parts[:1] * len(entry) if parts[-1] is ... else parts
        if len(parts) != len(entry):
            raise TypeError
        return tuple(map(_conformed, entry, parts))
    if isinstance(hint, type) and is_dataclass(hint) and isinstance(entry, dict):
        return value_from(hint, entry)
    if hint is Any and isinstance(entry, dict) and "step" in entry:
        return value_from(Step, entry)
    if origin is Mapping and isinstance(entry, dict):  # a remedy's changes, which may hold steps
        return {key: _conformed(value, Any) for key, value in entry.items()}
    if hint is Any and isinstance(entry, tuple):
        return tuple(_conformed(each, Any) for each in entry)
    if origin is Literal:
        valid = entry in parts
    elif hint in (int, float):
        valid = type(entry) in (int, hint)
    else:
        valid = hint is Any or isinstance(entry, origin or hint)
    if not valid:
        raise TypeError
    return entry
