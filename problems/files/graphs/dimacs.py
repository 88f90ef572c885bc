"""DIMACS: `p edge n m`, then `e u v` and `n v weight`. PACE's format leaves out the letters.

networkx and scipy read neither.
"""

import re

import numpy as np

from problems.boards.graph import Ends, Network
from problems.errors import InputError, brief, counted
from problems.files.cells import fields, is_number, numbers
from problems.files.formats import DIMACS_PROBLEMS, PACE_PROBLEMS
from problems.files.graphs.graph_file import EDGE_DATA_IGNORED, GraphFile, position, require_size
from problems.files.source import Line, Source, lines_of

_HEADER = re.compile(rf"\s*p\s+(?:{PACE_PROBLEMS}|({DIMACS_PROBLEMS}))\s(.*)")
_COMMENTS = ("c", "C", "#", "%")
_TRAILING_COMMENT = re.compile(r"\s(?:[#%]|c(?:\s|$)).*")
_GEOMETRY = ("d", "v", "x", "D", "V", "X")  # DIMACS's optional lines on how a graph was made


def read(source: Source) -> list[GraphFile]:
    first, text = next(source.scan(_COMMENTS), Line(1, ""))
    header = _HEADER.fullmatch(_TRAILING_COMMENT.sub("", text).lower())
    if not header:
        raise source.error(first, "expected the header `p ds N M`, or DIMACS's `p edge N M`")
    size, promised = numbers(source, Line(first, header[2]), 2, "`N M`")
    with source.at(first):
        require_size(size, promised)
    letter = {None: "", "sp": "a"}.get(header[1], "e")  # shortest paths have arcs `a u v length`
    blocks: list[Ends] = []
    weights: dict[int, int] = {}
    for chunk in source.chunks():
        if (block := _plain_edges(chunk.text, letter, size)) is None:
            lines = lines_of(chunk, _COMMENTS + _GEOMETRY if letter else _COMMENTS)
            below = [line for line in lines if line.number > first]
            block = _edges(source, below, letter, size, weights)
        blocks.append(block)
    ends = np.concatenate(blocks)
    if len(ends) != promised and len(np.unique(np.sort(ends) @ (size, 1))) != promised:
        raise source.error(source.end, f"the header promises {promised} edges; found {len(ends)}")
    network = Network.build(range(1, size + 1), ends, letter == "a" or source.options.directed)
    if not weights:
        return [GraphFile(network, implies_weights=bool(letter))]
    if len(weights) < size:
        source.remark(f"weight 1 for the {counted(size - len(weights), 'node')} with no `n` line")
    return [GraphFile(network, {"weight": {v: weights.get(v - 1, 1) for v in network.nodes}})]


def _plain_edges(text: str, letter: str, size: int) -> Ends | None:
    """Many lines at once, if they are just right edges and comments."""
    text = re.sub(r"\n[c#%].*", "", f"\n{text}")
    edge = rf"{letter}[ \t]*+[0-9]{{1,9}}+[ \t]++[0-9]{{1,9}}+[ \t]*+"
    if not re.fullmatch(rf"(?:\n[ \t\n]*+{edge})*+[ \t\n]*", text):
        return None
    ends = np.fromstring(text.replace(letter, "").strip(), np.int64, sep=" ").reshape(-1, 2)
    return ends - 1 if ((ends >= 1) & (ends <= size)).all() else None


def _edges(
    source: Source, lines: list[Line], letter: str, size: int, weights: dict[int, int]
) -> Ends:
    """One line at a time. Those that start with `n` go into `weights`."""
    ends = []
    for number, text in lines:
        text = _TRAILING_COMMENT.sub("", text)
        kind, rest = (text.lstrip()[0].lower(), text.lstrip()[1:]) if letter else ("", text)
        if kind not in (letter, "n"):
            expected = f"expected `{letter} u v` or `n v weight`"
            raise source.error(number, f"{expected}, found {brief(text)}")
        if kind in ("e", "a") and len(cells := fields(rest)) == 3 and is_number(cells[2]):
            source.remark(EDGE_DATA_IGNORED)
            rest = " ".join(cells[:2])
        u, v = numbers(source, Line(number, rest), 2, "two numbers")
        try:
            if kind != "n":
                ends.append((position(u, size), position(v, size)))
            elif weights.setdefault(position(u, size), v) != v:
                raise InputError(f"vertex {u} has two different weights")
        except InputError as error:
            raise source.error(number, str(error)) from None
    return np.array(ends, np.int64).reshape(-1, 2)
