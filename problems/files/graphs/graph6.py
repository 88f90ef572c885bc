"""graph6 and sparse6, with a graph on each line."""

import re

from problems.boards.graph import Network
from problems.errors import InputError, brief
from problems.files.graphs.graph_file import GraphFile
from problems.files.limits import MAX_GRAPHS
from problems.files.source import Source
from problems.limits import MAX_CELLS, MAX_EDGES, require_at_most

# The number of nodes takes one, three or six characters of six bits each.
_GRAPH = re.compile(r"(?:>>(?:graph|sparse)6<<)?((:?)(?:~~([?-~]{6})|~([?-~]{3})|([?-}]))([?-~]*))")
_HEADERS = (">>graph6<<", ">>sparse6<<")
_ZERO = ord("?")


def read(source: Source) -> list[GraphFile]:
    require_at_most(source.end, MAX_GRAPHS, "lines of graph6")
    codes, nodes, edges = [], 0, 0
    for number, text in source.scan():
        if text.strip() in _HEADERS:
            continue
        with source.at(number):
            code, size, most_edges = _measured(text)
            nodes, edges = nodes + size, edges + most_edges
            require_at_most(nodes, MAX_CELLS, "nodes in one file")
            require_at_most(edges, MAX_EDGES, "edges in one file")
        if size:
            codes.append(code)
        else:
            source.remark("the graph with no nodes is left out")
    import networkx as nx  # only now, since every unmarked file is offered here

    graphs = (
        nx.from_sparse6_bytes(code) if code.startswith(b":") else nx.from_graph6_bytes(code)
        for code in codes
    )
    return [GraphFile(Network.from_networkx(graph)) for graph in graphs]


def _measured(text: str) -> tuple[bytes, int, int]:
    """The line without its header, the number of its nodes, and a bound on that of its edges."""
    match = _GRAPH.fullmatch(text.strip())
    if not match:
        raise InputError(f"expected a graph in graph6 or sparse6, found {brief(text)}")
    code, is_sparse, body = match[1].encode(), match[2], match[6]
    size = 0
    for character in match[3] or match[4] or match[5]:
        size = 64 * size + ord(character) - _ZERO
    if is_sparse:
        return code, size, 6 * len(body) // (1 + max(1, (size - 1).bit_length()))
    needed = (size * (size - 1) // 2 + 5) // 6
    if len(body) != needed:
        raise InputError(f"graph6 of {size:,} nodes takes {needed:,} characters, not {len(body):,}")
    return code, size, sum(body.count(each) * (ord(each) - _ZERO).bit_count() for each in set(body))
