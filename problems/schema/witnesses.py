"""A witness of a user's own problem, back from JSON."""

import inspect
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

import numpy as np

from problems.errors import InputError, InvalidWitness
from problems.schema.annotations import hints_of
from problems.schema.columns import columns_of
from problems.schema.fields import classes_near, data_of
from problems.schema.json_values import literal, plain, read, written
from problems.schema.values import identity, leaves


def typed_witness(instance: Any, witness: Any) -> Any:
    """JSON that keeps the witness's types; None if the plain form does, or if nothing can."""
    if identity(plain(witness), exact=True) != identity(witness, exact=True):
        with suppress(InputError):
            return written(witness, _hint(instance), classes_near(instance))
    return None


def read_witness(instance: Any, data: Any, typed: Any = None) -> Any:
    """From its plain form. The typed one counts only if nobody has edited the plain one since."""
    hint, classes = _hint(instance), classes_near(instance)
    if typed is not None and plain(witness := read(typed, hint, classes)) == data:
        return witness
    if hint is not None:
        return read(data, hint, classes)
    return next(
        (each for each in _readings(instance, data) if _is_understood(instance, each)), data
    )


def _hint(instance: Any) -> Any:
    check = type(instance).check
    _, argument, *_ = inspect.signature(check).parameters
    hint = hints_of(check).get(argument)
    return None if hint is Any else hint


def _readings(instance: Any, data: Any) -> Iterator[Any]:
    """A witness speaks of the instance's things, so its keys and rows are first taken for those."""
    root = columns_of([instance])
    tree = root.tree(instance)
    parts = (column.value(each) for column in root.everything() for each in column.values(tree))
    held = {identity(part) for part in parts if isinstance(part, tuple | str)}
    held |= {key for path, _ in leaves(data_of(instance)) for key in path if isinstance(key, str)}

    def restored(value: Any, as_tuples: bool) -> Any:
        if not isinstance(value, list | dict):
            return value
        members = value.values() if isinstance(value, dict) else value
        as_tuples = as_tuples or any(type(m) is list and identity(m) in held for m in members)
        inner = [read(m, None, {}) if as_tuples else restored(m, False) for m in members]
        return dict(zip(map(key_of, value), inner, strict=True)) if type(value) is dict else inner

    def key_of(text: str) -> Any:
        return text if text in held else literal(text)

    yield restored(data, as_tuples=False)
    yield data
    yield (hashable := restored(data, as_tuples=True))
    for container in (set, np.array):
        with suppress(TypeError, ValueError):
            yield container(hashable)


def _is_understood(instance: Any, witness: Any) -> bool:
    try:
        instance.check(witness)
    except Exception as error:  # a user's checker, on a value of another type than it expects
        return isinstance(error, InvalidWitness)
    return True
