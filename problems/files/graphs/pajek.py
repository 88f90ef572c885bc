"""Pajek. networkx's reader loses every section of lines but the first, so this is our own."""

from itertools import dropwhile
from typing import NamedTuple

from problems.boards.graph import Network, Node
from problems.errors import InputError, brief
from problems.files.cells import is_number, require_few_cells, split, whole_number
from problems.files.graphs.graph_file import (
    EDGE_DATA_IGNORED,
    Arc,
    GraphFile,
    nodes_named,
    position,
    require_size,
)
from problems.files.graphs.matrices import is_symmetric, nonzero_places
from problems.files.limits import MAX_VALUES
from problems.files.source import Line, Source

_SHAPES = ("ellipse", "box", "diamond", "triangle", "cross", "empty", "house", "man", "woman")


class _Section(NamedTuple):
    kind: str
    heading: Line
    lines: list[Line]


def read(source: Source) -> list[GraphFile]:
    require_few_cells(source, MAX_VALUES)
    vertices, *sections = _sections(source)
    with source.at(vertices.heading.number):
        counts = vertices.heading.text.partition("%")[0].split()[1:3]
        size, *first_mode = map(whole_number, counts or [""])
        require_size(size)
    described = _vertex_cells(source, vertices, size)
    edges: list[Arc] = []
    arcs: list[Arc] = []
    for section in sections:
        pairs = _pairs(source, section, size, offset := sum(first_mode))
        is_mutual = section.kind == "*matrix" and (offset or is_symmetric(set(pairs)))
        (edges if section.kind.startswith("*edges") or is_mutual else arcs).extend(pairs)
    labels = [described[i][1] if described.get(i, [])[1:] else str(i + 1) for i in range(size)]
    nodes: list[Node] = list(dict.fromkeys(nodes_named(labels).values()))
    if len(nodes) < size:
        source.remark("labels repeat, so nodes go by their numbers")
        nodes = list(range(1, size + 1))
    attributes: dict[str, dict[Node, str]] = {}
    for index, cells in described.items():
        rest = list(dropwhile(is_number, cells[2:]))  # after the label and any coordinates
        rest = rest[1:] if len(rest) % 2 or set(rest[:1]) <= set(_SHAPES) else rest
        for key, value in zip(rest[::2], rest[1::2], strict=False):
            attributes.setdefault(key, {})[nodes[index]] = value
    if arcs:  # among them, an edge is an arc each way
        edges += [*arcs, *((v, u) for u, v in edges)]
    return [GraphFile(Network.build(nodes, edges, directed=bool(arcs)), attributes)]


def _sections(source: Source) -> list[_Section]:
    sections: list[_Section] = []
    for line in source.scan(("%",)):
        word = line.text.split(None, 1)[0].lower()
        if word == "*network" and not sections:
            continue
        if not sections and word != "*vertices":
            raise source.error(line.number, f"expected `*Vertices N`, found {brief(line.text)}")
        if not sections or word in ("*edges", "*arcs", "*edgeslist", "*arcslist", "*matrix"):
            sections.append(_Section(word, line, []))
        elif word.startswith("*"):
            raise source.error(line.number, f"{brief(word)} is not read; keep one network alone")
        else:
            sections[-1].lines.append(line)
    if not sections:
        raise InputError("expected `*Vertices N`")
    return sections


def _vertex_cells(source: Source, vertices: _Section, size: int) -> dict[int, list[str]]:
    described: dict[int, list[str]] = {}
    for number, text in vertices.lines:
        with source.at(number):
            cells = split(text, None)
            if described.setdefault(position(whole_number(cells[0]), size), cells) is not cells:
                raise InputError(f"vertex {cells[0]} is listed twice")
    return described


def _pairs(source: Source, section: _Section, size: int, offset: int) -> list[Arc]:
    """In a two-mode network, the rows of a matrix are the first `offset` vertices."""
    pairs: list[Arc] = []
    shape = (offset or size, size - offset)
    for row, (number, text) in enumerate(section.lines):
        cells = text.split()
        with source.at(number):
            if section.kind == "*matrix":
                if (len(section.lines), len(cells)) != shape:
                    raise InputError("expected a matrix of {} rows and {} columns".format(*shape))
                pairs += [(row, offset + column) for column in nonzero_places(source, cells)]
                continue
            if not section.kind.endswith("list"):
                if len(cells) < 2:
                    raise InputError(f"expected an edge `u v`, found {brief(text)}")
                if cells[2:] not in ([], ["1"], ["1.0"]):
                    source.remark(EDGE_DATA_IGNORED)
                del cells[2:]
            first, *others = (position(whole_number(cell), size) for cell in cells)
            pairs += [(first, other) for other in others]
    return pairs
