"""Which columns of an edge list hold the two ends, by the names in its header."""

import re
from itertools import combinations

from problems.errors import InputError, listing
from problems.files.cells import is_number
from problems.files.graphs.parsed import node_number
from problems.files.graphs.records import Record

Ends = tuple[int, int]
_FILLERS = {"id", "ids", "name", "node", "vertex", "idx", "index"}
_STANDARD = (
    ({"source", "src"}, {"target", "tgt", "trg", "dst", "dest", "destination", "sink"}),
    ({"from", "fromnodeid"}, {"to", "tonodeid"}),
)
_CUSTOMARY = (
    ({"u"}, {"v"}),
    ({"start", "origin"}, {"end", "dest", "destination"}),
    ({"tail"}, {"head"}),
    ({"parent"}, {"child"}),
    ({"sender"}, {"receiver", "recipient"}),
    ({"follower"}, {"followee", "followed", "following"}),
    ({"citing"}, {"cited"}),
    ({"ego"}, {"alter"}),
    ({"person", "user"}, {"friend", "contact", "item"}),
)
_ORDINALS = (("0", "1"), ("1", "2"), ("a", "b"), ("x", "y"), ("i", "j"))
_NO_END = re.compile(
    r"|unnamed: \d+|x|id|index|key|edge.?id|label|type|kind|relation|interaction|sign|colou?r|w|"
    r"weights?|value|cost|length|dist(ance)?|capacity|count|score|rating|year|date|time.*|"
    r"rows?|col(umn)?s?|side|blocked|[rcnm]",
    re.I,
)


def standard_ends(header: list[str]) -> Ends | None:
    """The columns, if their names can mean nothing but the ends of an edge."""
    names = [" ".join(word for word in _words(cell) if word not in _FILLERS) for cell in header]
    for tails, heads in _STANDARD:
        if ends := _places([n in tails for n in names], [n in heads for n in names]):
            return ends
    ends = _numbered_pair(header)
    return ends if ends and _words(header[ends[0]])[0] in ("node", "vertex") else None


def named_ends(header: list[str]) -> Ends | None:
    """The same for names that usually mean them, such as `from_city` or `user1`."""
    if ends := standard_ends(header):
        return ends
    words = [set(_words(cell)) for cell in header]
    for tails, heads in (*_STANDARD, *_CUSTOMARY):
        if ends := _places([bool(w & tails) for w in words], [bool(w & heads) for w in words]):
            return ends
    return _numbered_pair(header)


def possible_ends(header: list[str], rows: list[Record]) -> list[int]:
    """The columns that are named like no datum of an edge, and hold no fractions."""
    return [
        column
        for column, name in enumerate(header[:100])
        if not _NO_END.fullmatch(name) and not any(map(is_fraction, _values(rows, column)))
    ]


def ends_of(header: list[str], rows: list[Record]) -> Ends:
    if ends := named_ends(header):
        return ends
    columns = possible_ends(header, rows)
    pairs = list(combinations(columns, 2))
    if len(pairs) > 1:  # the two ends have nodes in common
        values = {column: _values(rows, column) for column in columns}
        pairs = [(a, b) for a, b in pairs if values[a] & values[b]]
    if len(header) == 2 and not all(map(_NO_END.fullmatch, header)):
        return 0, 1
    if len(pairs) == 1 or tuple(columns[:2]) in pairs:
        return pairs[0]
    raise InputError(f"which of {listing(header)} are an edge's ends? Name them source and target")


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+", name[:80])]


def _places(is_tail: list[bool], is_head: list[bool]) -> Ends | None:
    if True in is_tail and True in is_head and is_tail.index(True) != is_head.index(True):
        return is_tail.index(True), is_head.index(True)
    return None


def _numbered_pair(header: list[str]) -> Ends | None:
    """Two names that differ only in a last `1` and `2`, or `a` and `b`."""
    names = [tuple(_words(cell)) for cell in header[:100]]
    for first, second in _ORDINALS:
        for place, name in enumerate(names):
            if len(name) > 1 and name[-1] == first and (*name[:-1], second) in names:
                return place, names.index((*name[:-1], second))
    return None


def _values(rows: list[Record], column: int) -> set[str]:
    return {cell for row in rows[:1000] for cell in row.cells[column : column + 1] if cell}


def is_fraction(cell: str) -> bool:
    return is_number(cell) and not cell.isdigit() and node_number(cell) is None
