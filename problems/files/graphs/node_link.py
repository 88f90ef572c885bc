"""networkx's JSON: node-link, adjacency (which GerryChain saves), Cytoscape and tree data.

networkx's readers add a node that an edge names by mistake, and differ between its releases.
"""

import re
from typing import Any

from problems.boards.graph import Node, label
from problems.errors import InputError
from problems.files import documents
from problems.files.graphs.graph_file import (
    EDGE_DATA_IGNORED,
    GraphFile,
    library_errors,
    require_size,
)
from problems.files.graphs.own_json import network_from_json
from problems.files.source import Source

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
    return GraphFile(
        network_from_json({"nodes": ids, "edges": edges, "directed": directed}), attributes
    )
