"""The structure of an instance, and what follows from it: JSON, identity, size and shrinking."""

import dataclasses
import functools
from collections.abc import Hashable
from typing import Any

from problems.errors import InputError
from problems.schema.fields import as_json, plain, restored_fields
from problems.schema.structure import magnitude
from problems.schema.structure import simpler as smaller

__all__ = ["plain", "smaller"]


def data_fields(holder: Any) -> tuple[str, ...]:
    return _data_fields(holder if isinstance(holder, type) else type(holder))


@functools.lru_cache(maxsize=256)
def _data_fields(problem: Any) -> tuple[str, ...]:
    fields = dataclasses.fields(problem) if dataclasses.is_dataclass(problem) else ()
    has_rules = getattr(problem, "known_rules", ())
    return tuple(f.name for f in fields if not (f.name == "rules" and has_rules))


def identity(value: Any) -> Hashable:
    """Equal for equal values, whatever their containers: for sets and the keys of dicts."""
    return repr(value)


def size(instance: Any) -> int:
    return len(repr(instance))


def complexity(instance: Any) -> tuple[int, ...]:
    return len(repr(instance)), magnitude(instance)


def to_json(instance: Any) -> dict[str, Any]:
    return {key: as_json(value) for key, value in instance.__getstate__().items() if key != "rules"}


def from_json(problem: Any, data: dict[str, Any]) -> Any:
    try:
        return problem(**restored_fields(data, problem))
    except TypeError as error:
        raise InputError(str(error)) from None
