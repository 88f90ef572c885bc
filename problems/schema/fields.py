"""The fields of a user's dataclass as JSON, and back by their annotations."""

import dataclasses
from collections.abc import Set
from contextlib import suppress
from typing import Any, get_args, get_origin, get_type_hints

import numpy as np

from problems.schema.structure import fields_of


def as_json(value: Any) -> Any:
    if fields := fields_of(value):
        return {name: as_json(each) for name, each in fields.items()}
    if isinstance(value, set | frozenset):
        return sorted(map(as_json, value), key=repr)
    return list(map(as_json, value)) if isinstance(value, list | tuple) else plain(value)


def restored_fields(data: dict[str, Any], kind: type) -> dict[str, Any]:
    hints = _hints(kind)
    return {name: _restored(value, hints.get(name)) for name, value in data.items()}


def _restored(value: Any, hint: Any) -> Any:
    """A list becomes a tuple, unless the annotation names a set or a class."""
    kind, arguments = get_origin(hint) or hint, get_args(hint)
    if isinstance(value, dict) and dataclasses.is_dataclass(kind) and isinstance(kind, type):
        return kind(**restored_fields(value, kind))
    if not isinstance(value, list):
        return value
    if is_record := hasattr(kind, "_fields"):
        arguments = tuple(_hints(kind).values())
    if len(arguments) != len(value) or ... in arguments:
        arguments = (arguments[0] if arguments else None,) * len(value)
    members = map(_restored, value, arguments)
    if is_record:
        return kind(*members)
    return frozenset(members) if kind in (set, frozenset, Set) else tuple(members)


def _hints(kind: type) -> dict[str, Any]:
    with suppress(NameError):  # an annotation names what was never imported
        return get_type_hints(kind)
    return dict(getattr(kind, "__annotations__", {}))


def plain(value: Any) -> Any:
    """A witness or a label in JSON's types. What has no such form becomes its text."""
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, list | tuple):
        return [plain(item) for item in value]
    if isinstance(value, set | frozenset):
        return sorted(map(plain, value), key=repr)
    if isinstance(value, dict):
        return {str(key): plain(item) for key, item in value.items()}
    return value if value is None or isinstance(value, str | int | float) else str(value)
