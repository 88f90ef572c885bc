"""Adjacency lists: a node and its neighbours on a line, or networkx's form with a line for each."""

import re
from dataclasses import replace
from itertools import islice

from problems.boards.graph import Network
from problems.errors import InputError, brief
from problems.files.cells import is_number, is_title, whole_number
from problems.files.graphs.columns import standard_ends
from problems.files.graphs.evidence import Likeness
from problems.files.graphs.parsed import (
    EDGE_DATA_IGNORED,
    ParsedGraph,
    node_number,
    nodes_named,
)
from problems.files.graphs.records import Record, comments, is_directed, records, separator_of
from problems.files.source import Source

_COLON = re.compile(r"^([^#%\s:]+)[ \t]*(?::(?!\S)|->)(.*)", re.M)  # `1: 2, 3` and `1 -> 2 3`


def likeness(source: Source) -> Likeness:
    if _is_from_networkx(source):
        return Likeness.STATED
    try:
        rows = _lists(replace(source.head, remarks=[]))
    except InputError:
        return Likeness.NONE
    lists = {row.cells[0]: row.cells[1:] for row in rows}
    degrees = {len(others) for others in lists.values()}
    if len(lists) < max(2, len(rows)) or max(degrees) < 2:
        return Likeness.NONE
    arcs = {(node, other) for node, others in lists.items() for other in others}
    is_closed = all(v in lists and u != v for u, v in arcs)
    if is_closed and (len(degrees) > 1 or all((v, u) in arcs for u, v in arcs)):
        return Likeness.LIKELY
    return Likeness.POSSIBLE if len(degrees) > 2 else Likeness.NONE


def read(source: Source) -> list[ParsedGraph]:
    rows = _lists(source)
    if _is_from_networkx(source):
        _require_a_line_each(source, rows)
    named = nodes_named([*(row.cells[0] for row in rows), *(c for row in rows for c in row.cells)])
    place = {node: i for i, node in enumerate(dict.fromkeys(named.values()))}
    arcs = [(place[named[row.cells[0]]], place[named[c]]) for row in rows for c in row.cells[1:]]
    return [ParsedGraph(Network.build(place, arcs, is_directed(source)))]


def _lists(source: Source) -> list[Record]:
    """Each node, followed by its neighbours."""
    text = _COLON.sub(lambda line: line[1] + " " + re.sub(r"[,\[\]]", " ", line[2]), source.text)
    plain = source if text == source.text else replace(source, text=text)
    rows = records(plain, separator_of(plain))
    if not rows:
        raise InputError("there is no node in this file")
    is_edgeless = _is_from_networkx(source) and all(row.cells[1:] == ["0"] for row in rows)
    if "multi" in source.suffix or is_edgeless or any(row.had_dict for row in rows):
        return _from_several_lines(source, rows)
    is_numbered = len(rows) > 1 and all(is_number(row.cells[0]) for row in rows[1:])
    is_heading = standard_ends(rows[0].cells) or (is_numbered and is_title(" ".join(rows[0].cells)))
    if is_heading and not _is_from_networkx(source) and not _is_listed(rows[0], rows[1:]):
        if standard_ends(rows[0].cells) and rows[0].cells[2:]:
            raise source.error(rows[0].line, "this is the header of a table of edges")
        source.remark(f"line {rows.pop(0).line} is skipped as a title")
    for line, cells, _ in rows:
        for cell in cells:
            if not cell or (is_numbered and not cell.isdigit() and _is_odd_number(cell)):
                found = brief(cell) if cell else "an empty cell"
                raise source.error(line, f"expected a node, found {found}")
    return rows


def _is_odd_number(cell: str) -> bool:
    """A weight, or a neighbour joined to its weight."""
    return node_number(cell) is None and re.fullmatch(r"[-+.,:;()\d ]+", cell) is not None


def _is_listed(row: Record, rows: list[Record]) -> bool:
    names = {cell for cell in row.cells if not is_number(cell)}
    return any(cell in names for other in rows for cell in other.cells)


def _from_several_lines(source: Source, rows: list[Record]) -> list[Record]:
    lists = []
    remaining = iter(rows)
    for line, cells, had_dict in remaining:
        with source.at(line):
            if len(cells) < 2 or had_dict:
                raise InputError(f"expected a node and its degree, found {brief(' '.join(cells))}")
            degree = whole_number(cells[-1])
            below = list(islice(remaining, min(max(0, degree), len(rows))))
            if len(below) != degree:
                raise InputError(f"expected {degree} neighbours below, each on a line of its own")
        names = [cells[:-1], *(row.cells if row.had_dict else row.cells[:1] for row in below)]
        lists.append(Record(line, [" ".join(words) for words in names]))
    if "{'" in source.text:
        source.remark(EDGE_DATA_IGNORED)
    return lists


def _is_from_networkx(source: Source) -> bool:
    return any(re.match(r"# GMT \w{3} \w{3} ", text) for text in comments(source))


def _require_a_line_each(source: Source, rows: list[Record]) -> None:
    """networkx gives each node one line, so anything else is a name that has come apart."""
    lines = {row.cells[0]: row.line for row in rows}
    for line, cells, _ in rows:
        for name in cells:
            if name not in lines or lines[cells[0]] != line:
                raise source.error(
                    line,
                    f"{brief(name)} does not have one line of its own: the file is cut short, or "
                    "a name has blanks in it. For such names, use GraphML or a tab as delimiter",
                )
