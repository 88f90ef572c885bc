"""The lines of a list of edges or neighbours, or of a matrix, as cells.

pandas and networkx must be told the separator and the header, and keep no line numbers for errors.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import takewhile

import numpy as np

from problems.boards.graph import Ends
from problems.errors import InputError
from problems.files.cells import Row, require_few_cells, separator_in, table
from problems.files.limits import MAX_TABLE_ROWS, MAX_VALUES
from problems.files.source import Line, Source
from problems.limits import require_at_most

_TOP_CHARACTERS = 2**17  # these are read line by line, with whatever comments and headers they have
_NUMBER = "(?:[1-9][0-9]{0,17}+|0)"
_COMMENT_MARKS = ("#", "%", "//", "sep=")
# What follows the cells, outside quotes: a comment, or the edge's data as networkx writes it.
_ENDING = re.compile(r"""\s(?:[#%]|//)(?:\s|$)|(?<=\d)\s++#|([\s,;]\{(?:['"}]|\d+:))""")
# SNAP's and KONECT's markers, whole. No other comment says anything.
_DIRECTION = re.compile(
    r"#\s*(un|)directed graph\s*(?:\(each .*\)\s*)?(?::.*)?|%\s*(sym|asym|bip)(?:\s+\w+){0,2}", re.I
)


def separator_of(source: Source) -> str | None:
    return separator_in(source, _bare_lines(source, set()))


def rows_of(source: Source, noun: str) -> list[Row]:
    """All but the comments. `noun` is what the file lacks if there are none."""
    source.require_modest_lines()
    require_at_most(source.end, MAX_TABLE_ROWS, "lines that are not all plain numbered edges")
    require_few_cells(source, MAX_VALUES)
    with_dicts: set[int] = set()
    rows = table(source, _bare_lines(source, with_dicts), separator_of(source))
    if not rows:
        raise InputError(f"there is no {noun} in this file")
    return [row._replace(had_dict=True) if row.line in with_dicts else row for row in rows]


def parted(source: Source) -> tuple[Source, Ends]:
    """The top of a large file and, read at once, the rest if each line is two plain numbers."""
    between = separator_of(source) or " "
    cut = source.text.find("\n", _TOP_CHARACTERS)
    lines = re.compile(f"(?:\n{_NUMBER}[{between}\t]{_NUMBER})*+")
    if cut < 0 or marker(source) == "bip" or not lines.fullmatch(source.text, cut):
        return source, np.empty((0, 2), np.int64)
    pairs = np.fromstring(source.text[cut:].replace(between, " "), np.int64, sep=" ")
    return replace(source, text=source.text[:cut]), pairs.reshape(-1, 2)


def comments(source: Source) -> list[str]:
    """Those above the first line of data."""
    texts = (line.text.strip() for line in source.head.lines)
    return list(takewhile(lambda text: text.startswith(_COMMENT_MARKS), texts))


def marker(source: Source) -> str | None:
    """What SNAP's or KONECT's marker calls the graph: `asym`, `sym` or `bip`."""
    for found in filter(None, map(_DIRECTION.fullmatch, comments(source))):
        return (found[2] or ("sym" if found[1] else "asym")).lower()
    return None


def is_directed(source: Source) -> bool:
    """As a marker says, or else as the user does."""
    if stated := marker(source):
        return stated == "asym"
    if not source.options.directed:
        source.remark("--directed would read arcs")
    return source.options.directed


def _bare_lines(source: Source, with_dicts: set[int]) -> Iterator[Line]:
    """Without comments and dicts. The numbers of the lines that had a dict are collected."""
    for line in source.scan(_COMMENT_MARKS):
        ending = _ENDING.search(line.text)
        if ending and line.text.count('"', 0, ending.start()) % 2 == 0:
            line = Line(line.number, line.text[: ending.start()])
            if ending[1]:
                with_dicts.add(line.number)
        yield line
