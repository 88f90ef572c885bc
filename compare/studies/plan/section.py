"""One table of a study file, with typed keys and errors that say where."""

import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from problems.errors import InputError, brief, unknown
from problems.files.source import FileError, Source


@dataclass(frozen=True)
class Section:
    """`suite` counts from 1, and is 0 at the top of the file. A dict has no `source`."""

    fields: Mapping[str, Any]
    source: Source | None
    suite: int = 0

    def allow(self, keys: Iterable[str]) -> None:
        known = list(keys)
        for key in self.fields:
            if key not in known:
                with self.at(key):
                    raise unknown("key", key, known)

    def text(self, key: str) -> str | None:
        value = self.fields.get(key)
        if value is not None and not (isinstance(value, str) and value.strip()):
            with self.at(key):
                raise InputError(f"{key} must be text in quotes, not {brief(value)}")
        return value

    def items(self, key: str) -> list[Any]:
        """A list, of which one item may stand alone. A key that is given must not be empty."""
        if key not in self.fields:
            return []
        with self.at(key):
            return listed(self.fields[key], key)

    @contextmanager
    def at(self, key: str) -> Iterator[None]:
        """Blame this key for any InputError that does not yet say where."""
        try:
            yield
        except FileError:
            raise
        except InputError as error:
            if self.source:
                raise self.source.error(self._line(self.source, key), str(error)) from None
            raise FileError(f"suite {self.suite}: {error}" if self.suite else str(error)) from None

    def _line(self, source: Source, key: str) -> int:
        """Where the key is set, or else where its table starts. tomllib keeps no positions."""
        setting = re.compile(rf"""(^|[{{,\[])\s*["']?{re.escape(str(key))}["']?\s*[=.\]]""")
        suite, start = 0, 1
        for number, line in enumerate(source.text.split("\n"), start=1):
            if re.match(r"\s*\[\[\s*suite\s*\]\]", line):
                suite += 1
                start = number if suite == self.suite else start
            elif suite == self.suite and setting.search(line.partition("#")[0]):
                return number
        return start


def listed(value: Any, what: str) -> list[Any]:
    alone = isinstance(value, str | Mapping) or not isinstance(value, Iterable)
    items = [value] if alone else list(value)
    if not items:
        raise InputError(f"{what} is empty")
    return items
