"""An adjacency matrix written out in full, with or without the names of its nodes."""

import re
from collections.abc import Iterable
from unicodedata import normalize

from problems.boards.graph import Network, Node
from problems.errors import InputError
from problems.files.cells import Row, counts_up, shown
from problems.files.graphs.graph_file import EDGE_DATA_IGNORED, Arc, GraphFile, nodes_named
from problems.files.graphs.rows import rows_of
from problems.files.source import Source

_ENTRY = re.compile(r"[-+]?([0-9]+[.,]?[0-9]*+|\.[0-9]+)([eE][-+]?[0-9]+)?|(?i:true|false)")
_AUTOMATIC_LABEL = re.compile(r"[VX]?[0-9]+")  # as pandas and R make them up
_MOST_TRIED_LINES = 200


def has_its_shape(source: Source) -> bool:
    """Whether it is wide or square, or is rows of 0 and 1, or has the same names on two sides."""
    try:
        rows = rows_of(source.head, "matrix")
    except InputError:
        return False
    top, last, rest = rows[0].cells, rows[-1].cells, [row.cells for row in rows[1:]]
    if len(last) < 3 or not all(map(_ENTRY.fullmatch, last[1:])):
        return _has_labels_last(rows)
    is_square = len(rest) + 1 == len(top) == len(last) and all(map(_ENTRY.fullmatch, top))
    is_binary = len(rest) > 1 and all(set(cells[1:]) <= {"0", "1"} for cells in rest)
    names = {cells[0] for cells in rest if not _ENTRY.fullmatch(cells[0])}
    return len(last) > 4 or is_square or is_binary or names.issuperset(top[1 - len(last) :])


def read(source: Source) -> list[GraphFile]:
    """A square of numbers could be many things, so an unmarked one needs more than its shape."""
    if source.is_unmarked and not has_its_shape(source) and source.end > _MOST_TRIED_LINES:
        raise InputError("this has not the shape of a matrix")
    rows, names = _without_labels(source, rows_of(source, "matrix"))
    entries: set[Arc] = set()
    for u, row in enumerate(rows):
        with source.at(row.line):
            if len(row.cells) != len(rows):
                found = f"{len(rows)} rows, and {len(row.cells)} entries in this one"
                raise InputError(f"an adjacency matrix is square, but there are {found}")
            entries.update((u, v) for v in nonzero_places(source, row.cells))
    nodes = list(dict.fromkeys(nodes_named(names).values())) or range(len(rows))
    if len(nodes) != len(rows):
        raise InputError("each row of an adjacency matrix needs a name of its own")
    is_graph = isinstance(nodes[0], str) or is_symmetric(entries)
    is_graph = is_graph and len(nodes) > 2 and all(u != v for u, v in entries) and bool(entries)
    is_complete = len(entries) == len(nodes) ** 2 - len(nodes)
    is_distances = is_complete and EDGE_DATA_IGNORED in source.remarks
    if source.is_unmarked and (is_distances or not is_graph):
        raise InputError("a square of numbers need not be a graph; if it is, give --format matrix")
    return [GraphFile(network_of_entries(source, nodes, entries))]


def network_of_entries(
    source: Source, nodes: Iterable[Node], entries: set[Arc], may_be_directed: bool = True
) -> Network:
    """The entry in row u and column v is an arc from u to v. A symmetric matrix has edges."""
    directed = may_be_directed and (source.options.directed or not is_symmetric(entries))
    return Network.build(nodes, entries, directed)


def is_symmetric(entries: set[Arc]) -> bool:
    return all((v, u) in entries for u, v in entries)


def nonzero_places(source: Source, cells: list[str]) -> list[int]:
    values = {}
    for cell in dict.fromkeys(cells):
        if not _ENTRY.fullmatch(cell):
            raise InputError(f"expected a number, found {shown(cell)}")
        values[cell] = cell[0] in "tT" if cell.isalpha() else float(cell.replace(",", "."))
    if set(values.values()) - {0, 1}:
        source.remark(EDGE_DATA_IGNORED)
    return [place for place, cell in enumerate(cells) if values[cell]]


def _without_labels(source: Source, rows: list[Row]) -> tuple[list[Row], list[str]]:
    """The rows of entries, and the names of the nodes if there are any."""
    if _has_labels_last(rows):
        raise source.error(rows[-1].line, "a matrix's labels go above it or on its left, not last")
    width = len(rows[-1].cells)
    while len(rows) > 1 and _is_title(rows[0].cells, rows[1].cells, width):
        source.remark(f"line {rows[0].line} is skipped as a title")
        rows = rows[1:]
    top, side = rows[0].cells, [row.cells[0] for row in rows]
    has_corner = len(top) == width and not _ENTRY.fullmatch(top[0])
    if len(rows) == width + 1 and len(top) == width and _are_labels(top) and top[0]:
        return rows[1:], top
    if len(rows) == width - 1 and _are_labels(side):
        return [row._replace(cells=row.cells[1:]) for row in rows], side
    if len(rows) == width > 1 and (has_corner or len(top) == width - 1):
        return _aligned(source, rows[0].line, top[has_corner:], rows[1:])
    if has_corner:
        shape = f"{len(rows) - 1} rows and {width - 1} columns"
        raise source.error(rows[0].line, f"the adjacency matrix is not square: it has {shape}")
    return rows, []


def _has_labels_last(rows: list[Row]) -> bool:
    """Whether a square of 0 and 1 has names below it or on its right."""
    if _ENTRY.fullmatch(rows[-1].cells[-1]):
        return False
    bits = [count for row in rows if (count := row.cells.count("0") + row.cells.count("1")) > 2]
    return set(bits) == {len(bits)} and (len(bits) < len(rows) or bits[-1] < len(rows[-1].cells))


def _is_title(cells: list[str], below: list[str], width: int) -> bool:
    """Words that are no row and no labels, or the number of nodes on a line of its own."""
    if cells == [str(width)] and width > 1:
        return True
    is_words = any(not _ENTRY.fullmatch(cell) for cell in cells)
    is_above_labels = below[0] == "" or not _ENTRY.fullmatch(below[-1])
    return is_words and (len(cells) not in (width - 1, width) or is_above_labels)


def _are_labels(cells: list[str]) -> bool:
    return counts_up(cells) or not any(map(_ENTRY.fullmatch, cells))


def _aligned(
    source: Source, line: int, columns: list[str], rows: list[Row]
) -> tuple[list[Row], list[str]]:
    """Labelled rows in the order of the columns. Labels that only count give way to names."""
    side = [row.cells[0] for row in rows]
    by_name = {row.cells[0]: row._replace(cells=row.cells[1:]) for row in rows}
    if sorted(columns) == sorted(side):
        return [by_name[name] for name in columns], columns
    if normalize("NFC", str(columns)).lower() == normalize("NFC", str(side)).lower():
        return list(by_name.values()), side
    if len(by_name) == len(rows):
        for made_up, names in ((columns, side), (side, columns)):
            if all(map(_AUTOMATIC_LABEL.fullmatch, made_up)):
                return list(by_name.values()), names
    raise source.error(line, "the columns of an adjacency matrix must have the names of its rows")
