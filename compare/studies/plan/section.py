"""One table of a study file, with typed keys and errors that say where."""

import re
from collections.abc import Container, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from typing import Any

from problems.errors import InputError, brief, unknown
from problems.files.source import FileError, Source

MAX_RUNS = 2_000_000  # of a whole study


@dataclass(frozen=True)
class Section:
    """`suite` counts from 1, and is 0 at the top of the file. A dict has no `source`.

    `inherited` are the keys among a suite's fields that are written at the top.
    """

    fields: Mapping[str, Any]
    source: Source | None
    suite: int = 0
    inherited: Container[str] = ()

    def allow(self, keys: Iterable[str]) -> None:
        known = list(keys)
        for key in self.fields:
            if key not in known:
                raise self.error(key, unknown("key", key, known))

    def text(self, key: str) -> str | None:
        value = self.fields.get(key)
        if value is not None and not (isinstance(value, str) and value.strip()):
            raise self.error(key, f"{key} must be text in quotes, not {brief(value)}")
        return value

    def items(self, key: str, default: Iterable[Any] = ()) -> list[Any]:
        """A list, of which one item may stand alone. A key that is given must not be empty."""
        with self.at(key):
            return listed(self.fields[key], key) if key in self.fields else list(default)

    def error(self, key: str, cause: str | InputError) -> InputError:
        suite = 0 if key in self.inherited else self.suite
        if self.source:
            return self.source.error(_line(self.source.text, suite, key), str(cause))
        return FileError(f"suite {suite}: {cause}" if suite else str(cause))

    @contextmanager
    def at(self, key: str) -> Iterator[None]:
        """Blame this key for any InputError that does not yet say where."""
        try:
            yield
        except FileError:
            raise
        except InputError as error:
            raise self.error(key, error) from None


def listed(value: Any, what: str) -> list[Any]:
    alone = isinstance(value, str | Mapping) or not isinstance(value, Iterable)
    items = [value] if alone else list(islice(value, MAX_RUNS + 1))
    if not items:
        raise InputError(f"{what} is empty")
    if len(items) > MAX_RUNS:
        raise InputError(f"{what} is too long: the limit is {MAX_RUNS:,} runs in a study")
    return items


def _line(text: str, wanted_suite: int, key: str) -> int:
    """Where the key is set, or else where its table starts. tomllib keeps no positions."""
    setting = re.compile(rf"""(^|[{{,\[])\s*["']?{re.escape(str(key))}["']?\s*[=.\]]""")
    suite, start = 0, 1
    for number, line in enumerate(text.split("\n"), start=1):
        if re.match(r"\s*\[\[\s*suite\s*\]\]", line):
            suite += 1
            start = number if suite == wanted_suite else start
        elif suite == wanted_suite and setting.search(line.partition("#")[0]):
            return number
    return start
