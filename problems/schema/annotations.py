"""What the annotations of a user's class say about its values."""

import functools
import typing
from collections import abc
from contextlib import suppress
from types import NoneType, UnionType
from typing import Any, get_args, get_origin

_CONCRETE: dict[Any, type] = {
    abc.Sequence: tuple,
    abc.Collection: tuple,
    abc.Iterable: tuple,
    abc.MutableSequence: list,
    abc.Set: frozenset,
    abc.MutableSet: set,
    abc.Mapping: dict,
    abc.MutableMapping: dict,
}


def hints_of(holder: Any) -> dict[str, Any]:
    """Of a class or a function."""
    return _hints(holder)


@functools.lru_cache(maxsize=256)
def _hints(holder: Any) -> dict[str, Any]:
    with suppress(NameError, TypeError):  # an annotation names what was never imported
        return typing.get_type_hints(holder)
    return dict(getattr(holder, "__annotations__", {}))


def choices(hint: Any) -> list[Any]:
    """The alternatives of a union, without None."""
    hint = getattr(hint, "__supertype__", None) or getattr(hint, "__value__", hint)
    if get_origin(hint) not in (typing.Union, UnionType):
        return [hint]
    return [each for arm in get_args(hint) if arm is not NoneType for each in choices(arm)]


def class_in(hint: Any) -> type | None:
    """The class of the values, as `list` in `list[int]`; None if it does not say."""
    kind = get_origin(hint) or hint
    if typing.is_typeddict(kind):
        return dict
    kind = _CONCRETE.get(kind, kind)
    return kind if isinstance(kind, type) and kind not in (Any, object) else None


def has_fixed_length(hint: Any) -> bool:
    """As `tuple[int, str]` has."""
    return get_origin(hint) is tuple and ... not in get_args(hint)


def member_hint(hint: Any, key: Any) -> Any:
    """Of the member at a position, under a key or in a field."""
    arguments = get_args(hint)
    if not arguments:
        return hints_of(hint).get(key) if isinstance(hint, type) else None
    if has_fixed_length(hint):
        return arguments[key] if key in range(len(arguments)) else None
    kind = class_in(hint) or object
    if issubclass(kind, abc.Mapping):
        return arguments[1] if arguments[1:] else None
    return arguments[0] if hasattr(kind, "__contains__") and not hasattr(kind, "dtype") else None


def key_hint(hint: Any) -> Any:
    return next(iter(get_args(hint)), None)
