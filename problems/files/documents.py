"""JSON text, parsed within the limits, and the fields of a document."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from problems.errors import InputError, brief, unknown
from problems.files.source import Source
from problems.limits import MAX_JSON_DEPTH

_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?')
_SUFFIXES = (".json", ".jsonl")
_OPENING = re.compile(r'\s*(\[\s*)?(\{\s*"|\[\s*\[)')
_BLANK = re.compile(r"\s*")


def looks_like_json(source: Source) -> bool:
    return source.suffix in _SUFFIXES or re.match(r"\s*[{\[](?!,1\])", source.text) is not None


def is_surely_json(source: Source) -> bool:
    return source.suffix in _SUFFIXES or starts_as_json(source)


def starts_as_json(source: Source) -> bool:
    return _OPENING.match(source.head.text) is not None


def documents(source: Source) -> Iterator[tuple[int, Any]]:
    """Each JSON value of the file, with the line where it starts."""
    text = source.text
    _require_modest(source)
    decoder = json.JSONDecoder(object_pairs_hook=_unique_keys)
    position, line = 0, 1
    while (start := _BLANK.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        line += text.count("\n", position, start)
        try:
            with source.at(line):
                value, position = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            raise source.error(error.lineno, f"broken JSON: {error.msg}") from None
        yield line, value
        line += text.count("\n", start, position)


def objects(source: Source) -> Iterator[tuple[int, Any]]:
    """The same, with a list of objects taken apart."""
    for line, value in documents(source):
        several = isinstance(value, list) and all(isinstance(item, dict) for item in value)
        for item in value if several else [value]:
            yield line, item


def rules_field(rules: Iterable[str]) -> dict[str, list[str]]:
    return {"rules": sorted(rules)} if rules else {}


def require_keys(fields: Any, required: Iterable[str], optional: Iterable[str] = ()) -> None:
    if not isinstance(fields, dict):
        raise InputError(f"expected an object, not {brief(fields)}")
    allowed = [*required, *optional]
    for key in fields:
        if key not in allowed:
            raise unknown("key", key, allowed)
    for key in required:
        if key not in fields:
            raise InputError(f"the key {key!r} is missing")


def _require_modest(source: Source) -> None:
    """Refuse what would make the parser recurse too deep or convert digits for too long."""
    bare = _STRING.sub("", source.text).encode("ascii", "ignore")
    if b"0" * 65 in bare.translate(bytes.maketrans(b"123456789", b"0" * 9)):
        raise source.error(1, "a number here is too long")
    text = np.frombuffer(bare, dtype=np.uint8)
    folded = text | 0x20  # [ and ] become { and }
    brackets = folded[(folded == ord("{")) | (folded == ord("}"))]
    depth = np.where(brackets == ord("{"), np.int8(1), np.int8(-1)).cumsum(dtype=np.int32)
    if depth.max(initial=0) > MAX_JSON_DEPTH:
        raise source.error(1, f"JSON nested {depth.max():,} deep: the limit is {MAX_JSON_DEPTH}")


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise InputError(f"the key {brief(key)} appears twice")
        fields[key] = value
    return fields
