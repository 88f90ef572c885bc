"""METIS: `n m [fmt [ncon]]`, then a line of neighbours for each vertex. networkx has no reader."""

import re
from bisect import bisect

from problems.boards.graph import Network
from problems.errors import InputError, brief
from problems.files.cells import numbers, require_few_cells
from problems.files.graphs.graph_file import EDGE_DATA_IGNORED, GraphFile, position, require_size
from problems.files.limits import MAX_VALUES
from problems.files.source import Line, Source

_COMMENTS = ("%", "#")
_HEADER = re.compile(r"\s*(\d{1,20})\s+(\d{1,20})(?:\s+([01]{1,3})(?:\s+(\d{1,3}))?)?\s*")


def read(source: Source) -> list[GraphFile]:
    first = next(source.scan(_COMMENTS), Line(1, ""))
    header = _HEADER.fullmatch(first.text)
    if not header:
        expected = "expected the METIS header `n m [fmt [ncon]]`"
        raise source.error(first.number, f"{expected}, found {brief(first.text)}")
    size, promised = int(header[1]), int(header[2])
    widths = {len(line.text.split()) for line in source.head.scan(_COMMENTS)}
    if source.is_unmarked and (widths == {2} or not 0 < promised <= len(source.text)):
        raise InputError("nothing sets this apart from an edge list")
    with source.at(first.number):
        require_size(size, promised)
    has_size, has_weights, has_edge_weights = map(int, (header[3] or "").zfill(3))
    weight_count = max(1, int(header[4] or 1)) if has_weights else 0
    names = ["weight"] if weight_count == 1 else [f"weight{i + 1}" for i in range(weight_count)]
    names = ["size", *names] if has_size else names
    attributes: dict[str, dict[int, int]] = {name: {} for name in names}
    arcs: dict[tuple[int, int], int] = {}  # with the line of each
    require_few_cells(source, MAX_VALUES)
    for vertex, line in _vertex_lines(source, size).items():
        values = numbers(source, line, len(line.text.split()), "whole numbers")
        neighbours = values[len(names) :]
        with source.at(line.number):
            if len(values) < len(names) or (has_edge_weights and len(neighbours) % 2):
                raise InputError(f"the header's `{header[3]}` promises more numbers on this line")
            for other in neighbours[:: 1 + has_edge_weights]:
                arcs[position(vertex, size), position(other, size)] = line.number
        for name, value in zip(names, values, strict=False):
            attributes[name][vertex] = value
    for (u, v), number in arcs.items():
        if (v, u) not in arcs:
            cause = f"vertex {u + 1} lists {v + 1}, but {v + 1} does not list {u + 1}"
            raise source.error(number, cause)
    network = Network.build(range(1, size + 1), arcs)
    if promised not in (len(network.ends), len(arcs) - len(network.ends)):  # loops may count
        found = len(network.ends)
        raise source.error(source.end, f"the header promises {promised} edges; found {found}")
    if has_edge_weights:
        source.remark(EDGE_DATA_IGNORED)
    return [GraphFile(network, attributes, implies_weights=not has_weights)]


def _vertex_lines(source: Source, size: int) -> dict[int, Line]:
    """A blank line is a lone vertex, unless there are enough lines without the blank ones."""
    header, *lines = source.scan(_COMMENTS)
    if len(lines) == size:
        return dict(enumerate(lines, start=1))
    comments = sorted({line.number for line in source.scan()} - {line.number for line in lines})
    above = header.number - bisect(comments, header.number)
    by_vertex = {line.number - above - bisect(comments, line.number): line for line in lines}
    if max(by_vertex, default=0) > size:
        raise source.error(lines[-1].number, f"more lines than the {size} vertices promised")
    return by_vertex
