"""An instance of a user's own problem as its fields: their JSON, and how much they hold."""

import dataclasses
import functools
import math
from collections.abc import Iterator
from contextlib import contextmanager
from numbers import Real
from typing import Any

from problems.errors import InputError, unknown
from problems.schema.annotations import hints_of
from problems.schema.json_values import Classes, read, written
from problems.schema.values import leaves


def data_fields(holder: Any) -> tuple[str, ...]:
    """The names of the fields of a class or an instance, but for the one that holds its rules."""
    return _data_fields(holder if isinstance(holder, type) else type(holder))


@functools.lru_cache(maxsize=256)
def _data_fields(problem: Any) -> tuple[str, ...]:
    fields = dataclasses.fields(problem) if dataclasses.is_dataclass(problem) else ()
    return tuple(f.name for f in fields if f.name != "rules" or not problem.known_rules)


def data_of(instance: Any) -> dict[str, Any]:
    """Without the fields that the class works out for itself."""
    if not dataclasses.is_dataclass(instance):
        return {name: value for name, value in vars(instance).items() if name != "rules"}
    given = (field.name for field in dataclasses.fields(instance) if field.init)
    return {name: getattr(instance, name) for name in given if name in data_fields(instance)}


def classes_near(problem: Any) -> Classes:
    return getattr(problem.check, "__globals__", {})


def to_json(instance: Any) -> dict[str, Any]:
    hints, data = hints_of(type(instance)), {}
    for name, value in data_of(instance).items():
        with _in_field(name):
            data[name] = written(value, hints.get(name), classes_near(instance))
    return data


def from_json(problem: Any, data: dict[str, Any]) -> Any:
    declared = dataclasses.fields(problem) if dataclasses.is_dataclass(problem) else ()
    is_given = {field.name: field.init for field in declared}
    hints, fields = hints_of(problem), {}
    for name, value in data.items():
        if declared and name not in is_given:
            raise unknown("key", name, is_given)
        if is_given.get(name, True):
            with _in_field(name):
                fields[name] = read(value, hints.get(name), classes_near(problem))
    try:
        return problem(**fields)
    except Exception as error:  # a field is missing, or the class refuses it in its own way
        raise InputError(str(error) or f"{problem.__name__} refuses this: {error!r}") from None


def complexity(instance: Any) -> tuple[int, int, float]:
    """Lower with fewer values in it, then with shorter text, and then with smaller numbers."""
    found = list(leaves(data_of(instance)))
    atoms = [atom for path, last in found for atom in (*_keys(path), last)]
    numbers: list[Any] = [abs(atom) for atom in atoms if isinstance(atom, Real)]
    text = sum(len(atom) for atom in atoms if isinstance(atom, str))
    return len(found), text, sum(number for number in numbers if number < math.inf)


def _keys(path: tuple[Any, ...]) -> list[Any]:
    return [atom for key in path for _, atom in leaves(key)]


@contextmanager
def _in_field(name: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"the field {name!r}: {error}") from None
