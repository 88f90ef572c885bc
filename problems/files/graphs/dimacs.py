"""DIMACS: `p edge n m`, then `e u v` and `n v weight`. PACE's format leaves out the letters.

networkx and scipy read neither.
"""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np

from problems.boards.graph import Network
from problems.errors import InputError, brief, counted
from problems.files.cells import fields, is_number, numbers
from problems.files.formats import DIMACS_PROBLEMS, PACE_PROBLEMS
from problems.files.graphs import bulk
from problems.files.graphs.graph_file import (
    EDGE_DATA_IGNORED,
    Arc,
    GraphFile,
    position,
    require_size,
)
from problems.files.source import Line, Source

_HEADER = re.compile(rf"\s*p\s+(?:{PACE_PROBLEMS}|({DIMACS_PROBLEMS}))\s(.*)")
_TRAILING_COMMENT = re.compile(r"\s(?:[#%]|c(?:\s|$))")
_GEOMETRY = "dvx"  # DIMACS's optional lines on how a graph was made


def read(source: Source) -> list[GraphFile]:
    first = next(_content(source), Line(1, ""))
    header = _HEADER.fullmatch(first.text.lower())
    if not header:
        raise source.error(first.number, "expected the header `p ds N M`, or DIMACS's `p edge N M`")
    size, promised = numbers(source, Line(first.number, header[2]), 2, "`N M`")
    with source.at(first.number):
        require_size(size, promised)
    letter = {None: "", "sp": "a"}.get(header[1], "e")  # shortest paths have arcs `a u v length`
    top, below = bulk.parted(source, letter and f"{letter} ")
    for row in np.flatnonzero(((below < 1) | (below > size)).any(axis=1))[:1].tolist():
        with source.at(top.end + row + 1):
            [position(vertex, size) for vertex in below[row].tolist()]
    arcs: list[Arc] = []
    weights: dict[int, int] = {}
    for line in islice(_content(top), 1, None):
        kind, rest = _descriptor(source, line, letter) if letter else ("e", line)
        if letter and kind in _GEOMETRY:
            continue
        u, v = numbers(source, rest, 2, "two numbers")
        try:
            if kind != "n":
                arcs.append((position(u, size), position(v, size)))
            elif weights.setdefault(position(u, size), v) != v:
                raise InputError(f"vertex {u} has two different weights")
        except InputError as error:
            raise source.error(line.number, str(error)) from None
    ends = np.concatenate([np.array(arcs, np.int64).reshape(-1, 2), below - 1])
    if len(ends) != promised and len(np.unique(np.sort(ends) @ (size, 1))) != promised:
        raise source.error(source.end, f"the header promises {promised} edges; found {len(ends)}")
    network = Network.build(range(1, size + 1), ends, letter == "a" or source.options.directed)
    if not weights:
        return [GraphFile(network, implies_weights=bool(letter))]
    if len(weights) < size:
        source.remark(f"weight 1 for the {counted(size - len(weights), 'node')} with no `n` line")
    return [GraphFile(network, {"weight": {v: weights.get(v - 1, 1) for v in network.nodes}})]


def _descriptor(source: Source, line: Line, edge: str) -> tuple[str, Line]:
    """The letter that starts a DIMACS line, and the two numbers after it."""
    text = line.text.lstrip()
    kind, rest = text[0].lower(), Line(line.number, text[1:])
    if kind not in (edge, "n", *_GEOMETRY):
        expected = f"expected `{edge} u v` or `n v weight`"
        raise source.error(line.number, f"{expected}, found {brief(line.text)}")
    if kind == edge and len(cells := fields(rest)) == 3 and is_number(cells[2]):
        source.remark(EDGE_DATA_IGNORED)
        rest = Line(line.number, " ".join(cells[:2]))
    return kind, rest


def _content(source: Source) -> Iterator[Line]:
    for line in source.scan():
        if line.text.lstrip()[0] not in "cC#%":
            comment = _TRAILING_COMMENT.search(line.text)
            yield Line(line.number, line.text[: comment.start()]) if comment else line
