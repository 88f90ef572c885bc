"""JSON and TOML, parsed within the limits, and the fields of a document."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np

from problems.errors import InputError, brief, unknown
from problems.files.limits import MAX_DEPTH, MAX_STUDY_CHARACTERS, MAX_VALUES
from problems.files.source import Source
from problems.limits import require_at_most

_STRING = re.compile(r'"(?:[^"\\]++|\\.)*+"?')
_TOML_TEXT = re.compile(rf"""'{{3}}(?s:.*?)'{{3}}|'[^'\n]*'|{_STRING.pattern}|#.*""")
_BLANK = re.compile(r"\s*")
_NO_BRACKET = bytes(set(range(256)) - set(b"[]{}"))


def looks_like_json(source: Source) -> bool:
    """R's label `[,1]` opens with a bracket too."""
    return source.suffix in (".json", ".jsonl") or bool(re.match(r"\s*[{\[](?!,1\])", source.text))


def documents(source: Source) -> Iterator[tuple[int, Any]]:
    """Each JSON value of the file, with the line where it starts."""
    text = source.text
    _require_modest_json(source)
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


def toml_document(source: Source) -> dict[str, Any]:
    import tomllib

    with source.at(1):
        require_at_most(len(source.text), MAX_STUDY_CHARACTERS, "characters in a study")
        bare = _TOML_TEXT.sub("", source.text)
        require_shallow(bare.encode())
        dots = max(key.count(".") for key in re.split(r"[=,\n]", bare))
        require_at_most(dots, MAX_DEPTH, "levels of nesting")
    try:
        return tomllib.loads(source.text + "\n")
    except (ValueError, RecursionError) as error:
        line = re.search(r"at line (\d+)", str(error))
        cause = re.sub(r" \(at .*\)$", "", str(error))
        raise source.error(int(line[1]) if line else source.end, f"broken TOML: {cause}") from None


def require_shallow(bare: bytes) -> None:
    """`bare` is a document without its strings and comments."""
    steps = bare.translate(bytes.maketrans(b"[{]}", b"\x01\x01\xff\xff"), _NO_BRACKET)
    depths = np.frombuffer(steps[: 2 * MAX_VALUES], np.int8).cumsum(dtype=np.int32)
    require_at_most(int(depths.max(initial=0)), MAX_DEPTH, "levels of nesting")


def _require_modest_json(source: Source) -> None:
    """Refuse what would make the parser fill the memory, recurse or convert digits for long."""
    with source.at(1):
        values = max(sum(map(source.text.count, ",[{")), source.text.count('"') // 4)
        require_at_most(values, MAX_VALUES, "values in JSON")
        bare = _STRING.sub("", source.text).encode("ascii", "ignore")
        if b"0" * 65 in bare.translate(bytes.maketrans(b"123456789", b"0" * 9)):
            raise InputError("a number here is too long")
        require_shallow(bare)


def _unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise InputError(f"the key {brief(key)} appears twice")
        fields[key] = value
    return fields
