"""Graph files: PACE 2025, DIMACS, edge lists, GraphML and the graph of a JSON instance."""

import io
import re
import warnings
from collections.abc import Callable
from dataclasses import dataclass
from itertools import islice
from typing import Any

from problems.arguments import integer, sequence
from problems.errors import InputError, brief
from problems.graph import Network, Node, label, node_weights
from problems.limits import MAX_CELLS, MAX_EDGES, require_at_most
from problems.reading.cells import fields, numbers, split, whole_number
from problems.reading.documents import plain, require_keys
from problems.reading.source import Line, Source

_TRAILING_COMMENT = re.compile(r"\s(?:[#%]|c(?:\s|$))")
_VERTEX_NUMBER = re.compile(r"(0|-?[1-9][0-9]{0,17})(\.0)?")
_EDGE_HEADERS = {("source", "target"), ("from", "to"), ("src", "dst"), ("node1", "node2")}


@dataclass(frozen=True)
class GraphFile:
    network: Network
    weights: tuple[int, ...] | None = None
    blocked: frozenset[Node] = frozenset()


def detect(source: Source) -> str | None:
    """The graph format that the file's name or first lines announce, if any."""
    if source.suffix == ".graphml" or source.text.lstrip().startswith("<"):
        return "graphml"
    if source.suffix in (".edges", ".edgelist", ".el"):
        return "edges"
    for line in islice((line for line in source.scan() if not _is_comment(line)), 1):
        start = Line(line.number, line.text.strip()[:200].lower())
        words = start.text.split()
        if words[0] == "p" and len(words) > 1:
            return "pace" if words[1] == "ds" else "dimacs"
        if tuple(fields(start)[:2]) in _EDGE_HEADERS:
            return "edges"
    return {".gr": "pace", ".col": "dimacs", ".dimacs": "dimacs"}.get(source.suffix)


def read_numbered(source: Source) -> GraphFile:
    """PACE (`p ds n m`, then `u v`) and DIMACS (`p edge n m`, then `e u v` and `n v weight`)."""
    lines = (_uncommented(line) for line in source.scan() if not _is_comment(line))
    header = next(lines, Line(1, ""))
    words = header.text.lower().split()
    if words[:1] != ["p"] or words[1:2] not in (["ds"], ["edge"], ["edges"], ["col"]):
        raise source.error(header.number, "expected the header `p ds N M` or `p edge N M`")
    size, promised = numbers(source, Line(header.number, " ".join(words[2:])), 2, "`N M`")
    with source.at(header.number):
        require_at_most(integer(size, "the number of vertices", least=1), MAX_CELLS, "vertices")
        require_at_most(integer(promised, "the number of edges", least=0), MAX_EDGES, "edges")
    arcs = []
    weights: dict[int, int] = {}
    for number, text in lines:
        kind = text.lstrip()[0].lower() if words[1] != "ds" else ""
        if kind not in ("", "e", "n"):
            raise source.error(number, f"expected `e u v` or `n v weight`, found {brief(text)}")
        u, v = numbers(source, Line(number, text.lstrip()[len(kind) :]), 2, "two numbers")
        for vertex in (u,) if kind == "n" else (u, v):
            if not 1 <= vertex <= size:
                raise source.error(
                    number, f"there is no vertex {vertex}: they run from 1 to {size}"
                )
        if kind != "n":
            arcs.append((u - 1, v - 1))
        elif weights.setdefault(u, v) != v:
            raise source.error(number, f"vertex {u} has two different weights")
    if len(arcs) != promised and len({frozenset(arc) for arc in arcs}) != promised:
        raise source.error(source.end, f"the header promises {promised} edges; found {len(arcs)}")
    vertices = range(1, size + 1)
    if weights and len(weights) < size:
        bare = next(v for v in vertices if v not in weights)
        raise source.error(source.end, f"vertex {bare} has no weight, but others have")
    ordered = tuple(weights[v] for v in vertices) if weights else None
    return GraphFile(Network.build(vertices, arcs), ordered)


def read_edge_list(source: Source) -> GraphFile:
    """A line is `u v`, or one name for a lone node. An edge's weight or dict is ignored."""
    pairs: list[list[str]] = []
    for number, text in source.lines:
        text = re.sub(r"\s\{.*\}$", "", text.strip())
        if text[0] in "#%":
            continue
        with source.at(number):
            names = split(text, next((mark for mark in "\t;," if mark in text), None))
            if not pairs and tuple(name.lower() for name in names[:2]) in _EDGE_HEADERS:
                continue
            if (
                not names
                or not all(names)
                or len(names) > 3
                or not re.match(r"[-+.0-9]*$", "".join(names[2:]))
            ):
                raise InputError(f"expected an edge `u v`, found {brief(text)}")
        pairs.append(names[:2])
    if len(pairs) > 1 and all(name.isalpha() for name in pairs[0]) and _all_numbers(pairs[1:]):
        del pairs[0]  # a header
    numbered = _all_numbers(pairs)
    position: dict[Node, int] = {}
    ends = [
        [
            position.setdefault(int(name.partition(".")[0]) if numbered else name, len(position))
            for name in pair
        ]
        for pair in pairs
    ]
    return GraphFile(Network.build(position, ((end[0], end[-1]) for end in ends)))


def _all_numbers(pairs: list[list[str]]) -> bool:
    return all(_VERTEX_NUMBER.fullmatch(name) for pair in pairs for name in pair)


def read_graphml(source: Source) -> GraphFile:
    """The node attributes `weight` and `blocked` are read where they exist."""
    import networkx as nx

    if "<!ENTITY" in source.text:
        raise InputError("GraphML with entity definitions is not read")
    text = re.sub(r"^\s*<\?xml[^>]*\?>", "", source.text)  # it may name the old encoding
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            graph = nx.read_graphml(io.BytesIO(text.encode()))
    except Exception as error:  # networkx lets every kind through on a damaged file
        line = getattr(error, "position", (1, 0))[0]
        raise source.error(line, f"broken GraphML: {error}") from None
    _require_declared_nodes(source, text)
    for data in graph.nodes.values():
        data.update({**graph.graph.get("node_default", {}), **data})
        if isinstance(data.get("weight"), str):
            data["weight"] = whole_number(data["weight"].strip())
        if data.get("blocked", False) not in (True, False):
            raise InputError(f"`blocked` must be a boolean, not {brief(data['blocked'])}")
    weighted = any("weight" in data for data in graph.nodes.values())
    return GraphFile(
        Network.from_networkx(graph),
        node_weights(graph, "weight") if weighted else None,
        frozenset(node for node, blocked in graph.nodes(data="blocked") if blocked),
    )


READERS: dict[str, Callable[[Source], GraphFile]] = {
    "pace": read_numbered,
    "dimacs": read_numbered,
    "edges": read_edge_list,
    "graphml": read_graphml,
}


def network_to_json(network: Network) -> dict[str, Any]:
    nodes = plain(network.nodes)
    edges = [[nodes[u], nodes[v]] for u, v in network.arcs]
    return {"nodes": nodes, "edges": edges, "directed": network.directed}


def network_from_json(data: Any) -> Network:
    require_keys(data, ["nodes", "edges"], ["directed"])
    if not isinstance(data.get("directed", False), bool):
        raise InputError('"directed" must be true or false')
    nodes = [label(node) for node in sequence(data["nodes"], '"nodes"')]
    edges = [label(edge) for edge in sequence(data["edges"], '"edges"')]
    try:
        position = {node: i for i, node in enumerate(nodes)}
        for edge in edges:
            if not isinstance(edge, tuple) or len(edge) != 2 or not set(edge) <= position.keys():
                raise InputError(f"the edge {brief(plain(edge))} does not join two of the nodes")
    except TypeError:
        raise InputError("a node must be a number, a string or a list of them") from None
    if len(position) < len(nodes):
        raise InputError("a node is listed twice")
    arcs = ((position[u], position[v]) for u, v in edges)
    return Network.build(nodes, arcs, data.get("directed", False))


def weights_from_json(data: Any, count: int, key: str) -> tuple[int, ...]:
    weights = tuple(integer(item, f'each of "{key}"') for item in sequence(data, f'"{key}"'))
    if len(weights) != count:
        raise InputError(f'"{key}" has {len(weights)} entries for {count} nodes')
    return weights


def _is_comment(line: Line) -> bool:
    return line.text.lstrip()[:1] in ("c", "C", "#", "%")


def _uncommented(line: Line) -> Line:
    comment = _TRAILING_COMMENT.search(line.text)
    return Line(line.number, line.text[: comment.start()]) if comment else line


def _require_declared_nodes(source: Source, text: str) -> None:
    """networkx quietly adds the node that an edge names by mistake, and reads only one graph."""
    from xml.etree import ElementTree

    root = ElementTree.fromstring(text)
    if len(root.findall("{*}graph")) > 1:
        raise InputError("the file holds several graphs; keep one")
    declared = {node.get("id") for node in root.iterfind(".//{*}node")}
    for edge in root.iterfind(".//{*}edge"):
        for end in {edge.get("source"), edge.get("target")} - declared:
            line = text.count("\n", 0, max(0, text.find(f'"{end}"'))) + 1
            raise source.error(line, f"an edge leads to {brief(end)}, which is not a node")
