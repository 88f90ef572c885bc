"""Adjacency lists: a node and its neighbours on a line, or networkx's form with a line for each.

networkx's reader splits a name with blanks into several nodes, and takes a title for nodes.
"""

import re
from dataclasses import replace
from itertools import islice

from problems.boards.graph import Network
from problems.errors import InputError, brief
from problems.files.cells import Row, is_number, is_title, require_few_cells, shown, whole_number
from problems.files.graphs.first_line import standard_ends
from problems.files.graphs.graph_file import EDGE_DATA_IGNORED, GraphFile, node_number, nodes_named
from problems.files.graphs.matrices import is_symmetric
from problems.files.graphs.rows import comments, is_directed, rows_of
from problems.files.source import Source
from problems.limits import MAX_CELLS

_COLON = re.compile(r"^([^#%\s:]+)[ \t]*(?::(?!\S)|->)(.*)", re.M)  # `1: 2, 3` and `1 -> 2 3`


def opens(source: Source) -> bool:
    """Whether it has the comment with which networkx begins."""
    return any(re.match(r"# GMT \w{3} \w{3} ", text) for text in comments(source))


def read(source: Source) -> list[GraphFile]:
    if source.is_unmarked and all(len(row.cells) < 3 for row in _lists(source.head)):
        raise InputError("no node has two neighbours")
    require_few_cells(source, MAX_CELLS)
    rows = _lists(source)
    if source.is_unmarked or opens(source):
        _require_a_line_each(source, rows)
    named = nodes_named([*(row.cells[0] for row in rows), *(c for row in rows for c in row.cells)])
    place = {node: i for i, node in enumerate(dict.fromkeys(named.values()))}
    arcs = [(place[named[row.cells[0]]], place[named[c]]) for row in rows for c in row.cells[1:]]
    has_one_width = len({len(row.cells) for row in rows}) == 1  # as edges with weights have
    if source.is_unmarked and (
        any(u == v for u, v in arcs) or (has_one_width and not is_symmetric(set(arcs)))
    ):
        raise InputError("nothing sets this apart from an edge list")
    return [GraphFile(Network.build(place, arcs, is_directed(source)))]


def _lists(source: Source) -> list[Row]:
    """Each node, followed by its neighbours."""
    text = _COLON.sub(lambda line: line[1] + " " + re.sub(r"[,\[\]]", " ", line[2]), source.text)
    rows = rows_of(source if text == source.text else replace(source, text=text), "node")
    is_edgeless = opens(source) and all(row.cells[1:] == ["0"] for row in rows)
    if "multi" in source.suffix or is_edgeless or any(row.had_dict for row in rows):
        return _from_several_lines(source, rows)
    is_numbered = len(rows) > 1 and all(is_number(row.cells[0]) for row in rows[1:])
    first, has_header = rows[0], source.options.header
    words = {cell for cell in first.cells if not is_number(cell)}
    is_apart = all(words.isdisjoint(row.cells) for row in rows[1:])
    if has_header is None and is_apart and not opens(source):
        is_above_numbers = is_numbered and is_title(" ".join(first.cells))
        has_header = is_above_numbers or bool(standard_ends(first.cells))
    if has_header and rows[1:]:
        if standard_ends(first.cells) and first.cells[2:]:
            raise source.error(first.line, "this is the header of a table of edges")
        source.remark(f"line {rows.pop(0).line} is skipped as a title")
    for line, cells, _ in rows:
        for cell in cells:
            if not cell or (is_numbered and not cell.isdigit() and _is_odd_number(cell)):
                raise source.error(line, f"expected a node, found {shown(cell)}")
    return rows


def _is_odd_number(cell: str) -> bool:
    """A weight, or a neighbour joined to its weight."""
    return node_number(cell) is None and re.fullmatch(r"[-+.,:;()\d ]+", cell) is not None


def _from_several_lines(source: Source, rows: list[Row]) -> list[Row]:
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
        lists.append(Row(line, [" ".join(words) for words in names]))
    if "{'" in source.text:
        source.remark(EDGE_DATA_IGNORED)
    return lists


def _require_a_line_each(source: Source, rows: list[Row]) -> None:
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
