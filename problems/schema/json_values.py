"""Values as JSON, and back by their annotations.

A value is written plainly if that reads back the same. Otherwise its class is spelt out, as in
`{"$set": [[1, 2]]}`: the content and any details of its form, under the name of the class.
"""

import ast
import enum
import json
from collections.abc import Mapping, Set
from contextlib import suppress
from importlib import import_module
from typing import Any

import numpy as np

from problems.errors import InputError, brief
from problems.schema.annotations import choices, class_in, key_hint, member_hint
from problems.schema.values import FORMS, JSON_ATOMS, form_of, identity, is_graph, is_record

Classes = Mapping[str, Any]  # a namespace in which to look for the user's records

_MARK = "$"
_NUMBERS = (bool, int, float)
_GRAPHS = ("Graph", "DiGraph", "MultiGraph", "MultiDiGraph")


def plain(value: Any) -> Any:
    """In JSON's types, for people and other programs. What has no such form becomes its text."""
    if type(value) in JSON_ATOMS:
        return value
    if isinstance(value, np.generic) or (isinstance(value, np.ndarray) and value.dtype != object):
        return value.tolist()
    if isinstance(value, Mapping):
        return {str(_python(key)): plain(member) for key, member in value.items()}
    if isinstance(value, Set):
        return _in_order(list(map(plain, value)))
    if isinstance(value, list | tuple):
        return list(map(plain, value))
    if form := form_of(type(value)):
        return plain(form.content(value))
    return value if isinstance(value, str | int | float) else str(value)


def written(value: Any, hint: Any, classes: Classes) -> Any:
    """JSON that `read` turns back into the value. Raises InputError if there is none."""
    for write in (plain, lambda value: _spelt_out(value, hint, classes)):
        data = write(value)
        with suppress(InputError):
            if identity(read(data, hint, classes), exact=True) == identity(value, exact=True):
                return data
    raise InputError(f"{brief(value)} would not come back from JSON as it is")


def read(data: Any, hint: Any, classes: Classes) -> Any:
    """Where the annotation does not say, a list becomes a tuple."""
    if data is None:
        return None
    kind, hint = _expected(data, hint)
    try:
        if isinstance(data, dict) and len(data) == 1:
            ((key, arguments),) = data.items()
            if named := _class_named(key, kind, classes):
                content, *details = arguments
                content = _Pairs(content) if issubclass(named, Mapping) else content
                return _made(content, named, _inner_hint(named, hint), details, classes)
        return _made(data, kind, kind if kind and is_record(kind) else hint, [], classes)
    except InputError:
        raise
    except Exception as error:  # a record's class may refuse its fields in any way
        name = getattr(kind, "__name__", "value")
        raise InputError(f"{brief(data)} is no {name}: {error}") from None


class _Pairs(list[Any]):
    """The entries of a mapping that is spelt out, whose keys are values like any other."""


def _made(data: Any, kind: type | None, hint: Any, details: list[Any], classes: Classes) -> Any:
    if kind and issubclass(kind, enum.Enum):
        name = str(data).rpartition(".")[2]
        return kind[name] if name in kind.__members__ else kind(data)
    form = form_of(kind) if kind else None
    if isinstance(data, list) and (names := getattr(kind, "_fields", None)):
        data = dict(zip(names, data, strict=True))
    if isinstance(data, _Pairs):
        keys = (read(key, key_hint(hint), classes) for key, _ in data)
        entries = zip(keys, (member for _, member in data), strict=True)
        content: Any = {key: read(each, member_hint(hint, key), classes) for key, each in entries}
    elif isinstance(data, dict):
        content = {
            _key(key, key_hint(hint), classes): read(member, member_hint(hint, key), classes)
            for key, member in data.items()
        }
    elif isinstance(data, list):
        content = tuple(read(each, member_hint(hint, i), classes) for i, each in enumerate(data))
    else:
        content = data
    if form and kind and not _fits(data, kind):
        expected = "number" if kind in _NUMBERS else kind.__name__
        raise InputError(f"expected a {expected}, not {brief(data)}")
    return form.make(content, *details) if form and kind not in JSON_ATOMS else content


def _expected(data: Any, hint: Any) -> tuple[type | None, Any]:
    """Of a union, the first alternative that is written like this."""
    arms = choices(hint)
    arm = next((each for each in arms if _fits(data, class_in(each))), arms[0] if arms else None)
    return class_in(arm), arm


def _fits(data: Any, kind: type | None) -> bool:
    if kind is None or kind is str:
        return kind is None or isinstance(data, str)
    if is_record(kind) or is_graph(kind) or issubclass(kind, Mapping):
        return isinstance(data, dict | _Pairs) or (issubclass(kind, tuple) and type(data) is list)
    if hasattr(kind, "__contains__") and kind is not bytes and not issubclass(kind, enum.Enum):
        return isinstance(data, list)
    return not isinstance(data, (list, dict, str) if kind in _NUMBERS else (list, dict))


def _key(text: str, hint: Any, classes: Classes) -> Any:
    kinds = list(map(class_in, choices(hint)))
    return text if str in kinds or None in kinds else read(plain(literal(text)), hint, classes)


def literal(key: str) -> Any:
    """JSON's keys are text, so numbers and tuples are written there as Python writes them."""
    with suppress(ValueError, SyntaxError, RecursionError):
        return ast.literal_eval(key)
    return key


def _spelt_out(value: Any, hint: Any, classes: Classes) -> Any:
    kind = type(value)
    if isinstance(value, enum.Enum):
        return {_MARK + kind.__name__: [value.name]}
    if (form := form_of(kind)) is None:
        raise InputError(f"a {kind.__name__} has no form in JSON")
    hint = _inner_hint(kind, _expected({_MARK: []}, hint)[1])
    content = form.content(value)

    def member(key: Any) -> Any:
        return written(content[key], member_hint(hint, key), classes)

    if isinstance(value, Mapping):
        data: Any = [[written(key, key_hint(hint), classes), member(key)] for key in content]
    elif isinstance(content, dict):
        data = {key: member(key) for key in content}
    elif isinstance(content, list) and kind is not np.ndarray:
        data = list(map(member, range(len(content))))
    else:
        data = plain(content)
    data = _in_order(data) if isinstance(value, Set) else data
    return {_MARK + kind.__name__: [data, *plain(form.details(value))]}


def _inner_hint(kind: type, hint: Any) -> Any:
    """What describes the members of a value whose class is spelt out."""
    if is_record(kind):
        return kind
    return None if kind is np.ndarray or is_graph(kind) else hint


def _class_named(key: str, expected: type | None, classes: Classes) -> type | None:
    """A data file can name only containers, graphs, and the user's records and enumerations."""
    if not key.startswith(_MARK):
        return None
    name = key.removeprefix(_MARK)
    if name in _GRAPHS:
        return getattr(import_module("networkx"), name)
    own = [kind for kind in (expected, classes.get(name)) if isinstance(kind, type)]
    allowed = [*FORMS, *(kind for kind in own if is_record(kind) or issubclass(kind, enum.Enum))]
    return next((kind for kind in allowed if kind.__name__ == name), None)


def _in_order(members: list[Any]) -> list[Any]:
    """So that equal sets give equal text."""
    return sorted(members, key=json.JSONEncoder(ensure_ascii=False).encode)


def _python(key: Any) -> Any:
    if type(key) is tuple:
        return tuple(map(_python, key))
    return key.item() if isinstance(key, np.generic) else key
