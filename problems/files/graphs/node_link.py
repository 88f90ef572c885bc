"""Graphs in JSON: an instance's own, and networkx's node-link, adjacency, Cytoscape and tree data.

networkx's readers add a node that an edge names by mistake, and differ between its releases.
"""

import re
from itertools import filterfalse
from typing import Any

from problems.arguments import integer, sequence
from problems.boards.graph import Network, Node, has_json_form, label
from problems.errors import InputError, brief
from problems.files import documents
from problems.files.graphs.graph_file import (
    EDGE_DATA_IGNORED,
    GraphFile,
    library_errors,
    require_size,
)
from problems.files.source import Source
from problems.limits import MAX_CELLS, require_at_most
from problems.schema import plain

_SHAPES = ("nodes links", "nodes edges", "nodes adjacency", "elements", "id children")


def opens(source: Source) -> bool:
    """Whether it is JSON whose first object has the keys of a graph."""
    start = re.match(r'\s*(\[\s*)?\{\s*"(?!version": 1, "problem")', source.head.text)
    return bool(start) and _is_graph(next(documents.objects(source))[1])


def read(source: Source) -> list[GraphFile]:
    graphs = []
    for line, data in documents.objects(source):
        with source.at(line), library_errors(source, "node-link JSON"):
            if not _is_graph(data):
                raise InputError('expected "nodes", with "links", "edges" or "adjacency"')
            graphs.append(_graph(source, data))
    return graphs


def _is_graph(data: Any) -> bool:
    is_other = not isinstance(data, dict) or "problem" in data
    return not is_other and any(set(shape.split()) <= data.keys() for shape in _SHAPES)


def _graph(source: Source, data: dict[str, Any]) -> GraphFile:
    if "nodes" not in data and "elements" not in data:
        import networkx as nx

        return GraphFile.from_networkx(source, nx.tree_graph(data))
    nodes, links = data.get("nodes"), [*data.get("links", ()), *data.get("edges", ())]
    key = "id"
    if nodes is None:  # Cytoscape's, in which networkx keeps the node itself in "value"
        nodes, links = (
            [each["data"] for each in data["elements"].get(part, ())] for part in ("nodes", "edges")
        )
        key = "value" if isinstance(data.get("data"), list) else "id"
    require_size(len(nodes))
    ids: list[Node] = []
    attributes: dict[str, dict[Node, Any]] = {}
    for index, node in enumerate(nodes):
        fields = dict(node) if isinstance(node, dict) else {key: node}
        ids.append(label(fields.pop(key, fields.get("name", index))))
        for name, value in fields.items():
            attributes.setdefault(name, {})[ids[-1]] = value
    if "adjacency" in data:
        if len(data["adjacency"]) != len(ids):
            raise InputError(f'"adjacency" must have a list for each of the {len(ids)} nodes')
        links = [
            [node, to["id"]] for node, row in zip(ids, data["adjacency"], strict=True) for to in row
        ]
    if any(isinstance(link, dict) and len(link) > 2 for link in links):
        source.remark(EDGE_DATA_IGNORED)
    edges = [[link["source"], link["target"]] if isinstance(link, dict) else link for link in links]
    if not any(isinstance(node, int) for node in ids):  # D3 and networkx 1 give a node's place
        edges = [
            [ids[end] if type(end) is int and 0 <= end < len(ids) else end for end in edge]
            for edge in edges
        ]
    directed = data.get("directed", source.options.directed)
    network = network_from_json({"nodes": ids, "edges": edges, "directed": directed})
    return GraphFile(network, attributes)


def network_to_json(network: Network) -> dict[str, Any]:
    if strangers := [node for node in network.nodes if not has_json_form(node)]:
        advice = "label nodes with numbers, strings or tuples of them"
        raise InputError(f"the node {brief(strangers[0])} has no JSON form; {advice}")
    nodes = plain(network.nodes)
    edges = [[nodes[u], nodes[v]] for u, v in network.arcs]
    return {"nodes": nodes, "edges": edges, "directed": network.directed}


def network_from_json(data: Any) -> Network:
    documents.require_keys(data, ["nodes", "edges"], ["directed"])
    if not isinstance(data.get("directed", False), bool):
        raise InputError('"directed" must be true or false')
    require_at_most(len(listed := sequence(data["nodes"], '"nodes"')), MAX_CELLS, "nodes")
    nodes = [label(node) for node in listed]
    edges = [label(edge) for edge in sequence(data["edges"], '"edges"')]
    try:
        position = {node: i for i, node in enumerate(nodes)}
        for edge in edges:
            if not isinstance(edge, tuple) or len(edge) != 2:
                raise InputError(f"an edge is a pair of nodes, unlike {brief(edge)}")
            for end in filterfalse(position.__contains__, edge):
                raise InputError(f"an edge leads to {brief(end)}, which is not a node")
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
