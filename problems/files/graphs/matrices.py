"""An adjacency matrix written out in full, with or without the names of its nodes."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from problems.boards.graph import Network, Node
from problems.errors import InputError, brief
from problems.files.graphs.evidence import Likeness
from problems.files.graphs.parsed import (
    EDGE_DATA_IGNORED,
    Arc,
    ParsedGraph,
    nodes_named,
)
from problems.files.graphs.records import Record, records, separator_of
from problems.files.source import Source
from problems.limits import MAX_EDGES, require_at_most

_ENTRY = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*+|\.[0-9]+)([eE][-+]?[0-9]+)?|(?i:true|false)")
_AUTOMATIC_LABEL = re.compile(r"[VX]?[0-9]+")  # as pandas and R make them up


def likeness(source: Source) -> Likeness:
    """A square of numbers could be many things, unless it is symmetric with an empty diagonal."""
    last: list[str] = []
    scratch = replace(source, remarks=[])
    try:
        head = records(source.head, separator_of(source))
        last = head[-1].cells if head else []
        if len(last) < 3 or len(head) > len(last) + 20 or source.end < len(last) - 2:
            return Likeness.NONE
        nodes, entries = _entries(scratch)
    except InputError:
        is_named_row = len(last) > 4 and last[0][:1].isalpha() and set(last[1:]) <= {"0", "1"}
        return Likeness.POSSIBLE if is_named_row else Likeness.NONE
    is_weighted = EDGE_DATA_IGNORED in scratch.remarks
    has_loops = any(u == v for u, v in entries)
    if len(nodes) < 3 or (is_weighted and has_loops):
        return Likeness.NONE
    is_named = isinstance(nodes[0], str)
    is_complete = len(entries) == len(nodes) * (len(nodes) - 1)  # as a table of distances is
    if not entries or has_loops or (is_weighted and is_complete):
        return Likeness.POSSIBLE
    return Likeness.LIKELY if is_named or is_symmetric(entries) else Likeness.POSSIBLE


def read(source: Source) -> list[ParsedGraph]:
    return [ParsedGraph(network_of_entries(source, *_entries(source)))]


def network_of_entries(
    source: Source, nodes: Iterable[Node], entries: set[Arc], may_be_directed: bool = True
) -> Network:
    """The entry in row u and column v is an arc from u to v. A symmetric matrix has edges."""
    directed = may_be_directed and (source.reading.directed or not is_symmetric(entries))
    return Network.build(nodes, entries, directed)


def is_symmetric(entries: set[Arc]) -> bool:
    return all((v, u) in entries for u, v in entries)


def nonzero_places(source: Source, cells: list[str]) -> list[int]:
    values = {}
    for cell in dict.fromkeys(cells):
        if not _ENTRY.fullmatch(cell):
            raise InputError(f"expected a number, found {brief(cell) if cell else 'an empty cell'}")
        values[cell] = cell[0] in "tT" if cell.isalpha() else float(cell.replace(",", "."))
    if set(values.values()) - {0, 1}:
        source.remark(EDGE_DATA_IGNORED)
    return [place for place, cell in enumerate(cells) if values[cell]]


def _entries(source: Source) -> tuple[Sequence[Node], set[Arc]]:
    rows, names = _without_labels(source, records(source, separator_of(source)))
    entries: set[Arc] = set()
    for u, row in enumerate(rows):
        with source.at(row.line):
            if len(row.cells) != len(rows):
                found = f"{len(rows)} rows, and {len(row.cells)} entries in this one"
                raise InputError(f"an adjacency matrix is square, but there are {found}")
            entries.update((u, v) for v in nonzero_places(source, row.cells))
            require_at_most(len(entries), 2 * MAX_EDGES, "entries")
    nodes = list(dict.fromkeys(nodes_named(names).values()))
    if names and len(nodes) != len(rows):
        raise InputError("each row of an adjacency matrix needs a name of its own")
    return nodes or range(len(rows)), entries


def _without_labels(source: Source, rows: list[Record]) -> tuple[list[Record], list[str]]:
    """The rows of entries, and the names of the nodes if there are any."""
    if not rows:
        raise InputError("there is no matrix in this file")
    width = len(rows[-1].cells)
    while len(rows) > 1 and _is_title(rows[0].cells, rows[1].cells, width):
        source.remark(f"line {rows[0].line} is skipped as a title")
        rows = rows[1:]
    top, side = rows[0].cells, [row.cells[0] for row in rows]
    has_corner = len(top) == width and not _ENTRY.fullmatch(top[0])
    if len(rows) == width + 1 and len(top) == width and _are_labels(top):
        return rows[1:], top
    if len(rows) == width - 1 and _are_labels(side):
        return [row._replace(cells=row.cells[1:]) for row in rows], side
    if len(rows) == width > 1 and (has_corner or len(top) == width - 1):
        return _aligned(source, rows[0].line, top[has_corner:], rows[1:])
    return rows, []


def _is_title(cells: list[str], below: list[str], width: int) -> bool:
    """Words that are no row and no labels, or the number of nodes on a line of its own."""
    if cells == [str(width)] and width > 1:
        return True
    is_words = any(not _ENTRY.fullmatch(cell) for cell in cells)
    is_above_labels = below[0] == "" or not _ENTRY.fullmatch(below[-1])
    return is_words and (len(cells) not in (width - 1, width) or is_above_labels)


def _are_labels(cells: list[str]) -> bool:
    counts = any(cells == [str(i + first) for i in range(len(cells))] for first in (0, 1))
    return counts or not any(map(_ENTRY.fullmatch, cells))


def _aligned(
    source: Source, line: int, columns: list[str], rows: list[Record]
) -> tuple[list[Record], list[str]]:
    """Labelled rows in the order of the columns. Labels that only count give way to names."""
    side = [row.cells[0] for row in rows]
    by_name = {row.cells[0]: row._replace(cells=row.cells[1:]) for row in rows}
    if sorted(columns) == sorted(side):
        return [by_name[name] for name in columns], columns
    if len(by_name) == len(rows):
        for made_up, names in ((columns, side), (side, columns)):
            if all(map(_AUTOMATIC_LABEL.fullmatch, made_up)):
                return list(by_name.values()), names
    raise source.error(line, "the columns of an adjacency matrix must have the names of its rows")
