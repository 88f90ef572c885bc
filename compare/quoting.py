"""Lines of a model's source, as they are quoted."""

import linecache
from collections.abc import Callable, Iterable
from os.path import basename

from formulations.analysis.traced import Group

_MOST_LINES = 8


def quoted(group: Group, shorten: Callable[[str], str] = basename) -> str:
    text = group.text or linecache.getline(group.file, group.line).strip()  # a notebook's cell
    return f"{shorten(group.file)}, line {group.line}: {text}"


def indented(lines: Iterable[str]) -> list[str]:
    """The first few, without repeats."""
    found = list(dict.fromkeys(lines))
    if len(found) > _MOST_LINES:
        found[_MOST_LINES:] = [f"and {len(found) - _MOST_LINES:,} more"]
    return [f"  {line}" for line in found]
