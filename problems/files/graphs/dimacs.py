"""DIMACS: `p edge n m`, then `e u v` and `n v weight`. PACE's format leaves out the letters."""

import re
from collections.abc import Iterator
from itertools import islice

import numpy as np

from problems.boards.graph import Ends, Network
from problems.errors import InputError, brief, counted
from problems.files.cells import fields, is_number, numbers
from problems.files.graphs import bulk
from problems.files.graphs.evidence import Likeness
from problems.files.graphs.parsed import (
    EDGE_DATA_IGNORED,
    Arc,
    ParsedGraph,
    position,
    require_size,
)
from problems.files.source import Line, Source

_TRAILING_COMMENT = re.compile(r"\s(?:[#%]|c(?:\s|$))")
PACE = ("ds", "tw", "td", "tww", "cep")  # the challenges whose input is a plain graph
_DIMACS = ("edge", "edges", "col", "sp")  # `sp`, for shortest paths, has arcs `a u v length`


def likeness(source: Source) -> Likeness:
    named = problem_named(source)
    if named in _DIMACS:
        return Likeness.CERTAIN
    lacks_header = re.match(r"(e \d+ \d+(\n|$)){2}", source.head.text)
    return Likeness.LIKELY if lacks_header or (named and named not in PACE) else Likeness.NONE


def problem_named(source: Source) -> str | None:
    words = next(_content(source), Line(1, "")).text[:200].lower().split()
    return words[1] if len(words) > 2 and words[0] == "p" and is_number(words[2]) else None


def read(source: Source) -> list[ParsedGraph]:
    header = next(_content(source), Line(1, ""))
    words = header.text.lower().split()
    if len(words) < 2 or words[0] != "p" or words[1] not in (*PACE, *_DIMACS):
        raise source.error(header.number, "expected the header `p ds N M` or `p edge N M`")
    size, promised = numbers(source, Line(header.number, " ".join(words[2:])), 2, "`N M`")
    with source.at(header.number):
        require_size(size, promised)
    is_dimacs, has_arcs = words[1] in _DIMACS, words[1] == "sp"
    arcs: list[Arc] = []
    weights: dict[int, int] = {}
    top = source
    below: Ends = np.empty((0, 2), np.int64)
    parts = None if has_arcs else bulk.parted(source, "e " * is_dimacs)
    if parts and parts[0].text.count("\n") >= header.number and _are_vertices(parts[1], size):
        top, below = parts
    for line in islice(_content(top), 1, None):
        kind, rest = _descriptor(source, line, has_arcs) if is_dimacs else ("e", line)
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
    network = Network.build(range(1, size + 1), ends, has_arcs or source.reading.directed)
    if not weights:
        return [ParsedGraph(network, implies_weights=is_dimacs)]
    if len(weights) < size:
        source.remark(f"weight 1 for the {counted(size - len(weights), 'node')} with no `n` line")
    return [ParsedGraph(network, {"weight": {v: weights.get(v - 1, 1) for v in network.nodes}})]


def _are_vertices(pairs: Ends, size: int) -> bool:
    return pairs.min() >= 1 and pairs.max() <= size


def _descriptor(source: Source, line: Line, has_arcs: bool) -> tuple[str, Line]:
    """The letter that starts a DIMACS line, and the two numbers after it."""
    text = line.text.lstrip()
    kind, rest = text[0].lower(), Line(line.number, text[1:])
    edge = "a" if has_arcs else "e"
    if kind not in (edge, "n"):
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
