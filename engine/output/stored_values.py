"""Frozen values to and from JSON, checked against their own type annotations."""

from dataclasses import fields
from types import UnionType
from typing import Any, TypeVar, get_args, get_origin, get_type_hints

T = TypeVar("T")


def entries_of(value: Any) -> dict[str, Any]:
    """Unlike `asdict`, it copies no arrays."""
    return {field.name: getattr(value, field.name) for field in fields(value)}


def as_tuples(item: Any) -> Any:
    if isinstance(item, dict):
        return {key: as_tuples(value) for key, value in item.items()}
    return tuple(map(as_tuples, item)) if isinstance(item, list) else item


def value_from(kind: type[T], entries: dict[str, Any]) -> T:
    entries, hints = as_tuples(entries), get_type_hints(kind)
    for name, value in entries.items():
        if name not in hints or not _conforms(value, hints[name]):
            raise ValueError(f"its entry '{name}' is not valid")
    return kind(**entries)


def _conforms(value: Any, hint: Any) -> bool:
    origin, parts = get_origin(hint), get_args(hint)
    if origin is UnionType:
        return any(_conforms(value, part) for part in parts)
    if origin is tuple:
        if not isinstance(value, tuple):
            return False
        parts = parts[:1] * len(value) if parts[-1] is ... else parts
        return len(parts) == len(value) and all(map(_conforms, value, parts))
    if hint in (int, float):
        return type(value) in (int, hint)
    return isinstance(value, origin or hint)
