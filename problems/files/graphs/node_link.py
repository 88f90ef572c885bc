"""networkx's JSON: node-link, adjacency (which GerryChain saves), Cytoscape and tree data."""

import re
from typing import Any

from problems.boards.graph import Node, label
from problems.errors import InputError, brief
from problems.files import documents
from problems.files.graphs.graph_file import GraphFile, library_errors
from problems.files.graphs.own_json import network_from_json
from problems.files.source import Source

_SHAPES = (
    {"nodes", "links"},
    {"nodes", "edges"},
    {"nodes", "adjacency"},
    {"elements"},
    {"id", "children"},
)


def opens(source: Source) -> bool:
    """Whether it is JSON whose first object has the keys of a graph."""
    if not re.match(r'\s*(\[\s*)?\{\s*"(?!version": 1, "problem")', source.head.text):
        return False
    return _is_graph(next(documents.objects(source))[1])


def read(source: Source) -> list[GraphFile]:
    graphs = []
    for line, data in documents.objects(source):
        with source.at(line), library_errors(source, "node-link JSON"):
            if not _is_graph(data):
                raise InputError('expected "nodes", with "links", "edges" or "adjacency"')
            data = {"directed": source.options.directed, **data}
            if not isinstance(data["directed"], bool):
                raise InputError('"directed" must be true or false')
            if all(isinstance(node, dict) for node in data.get("nodes", ())):
                graphs.append(GraphFile.from_networkx(source, _networkx_graph(data)))
            else:
                data.pop("multigraph", None)
                graphs.append(GraphFile(network_from_json(data)))
    return graphs


def _is_graph(data: Any) -> bool:
    is_other = not isinstance(data, dict) or "problem" in data
    return not is_other and any(shape <= data.keys() for shape in _SHAPES)


def _networkx_graph(data: dict[str, Any]) -> Any:
    import networkx as nx

    if "nodes" not in data and "elements" not in data:
        return nx.tree_graph({key: data[key] for key in data if key != "directed"})
    data = _from_cytoscape(data) if "nodes" not in data else data
    nodes = [
        {**node, "id": label(node.get("id", node.get("name", index)))}
        for index, node in enumerate(data["nodes"])
    ]
    ids = [node["id"] for node in nodes]
    if len(set(ids)) < len(ids):
        raise InputError("a node is listed twice")
    links = _links(data, ids)
    # The key of the links, and the argument that names it, differ between networkx's releases.
    plain = {"directed": data["directed"], "multigraph": False, "links": links, "edges": links}
    return nx.node_link_graph({**plain, "nodes": nodes})


def _links(data: dict[str, Any], ids: list[Node]) -> list[dict[str, Any]]:
    """With both ends checked, since networkx would add a node that is named by mistake."""
    if "adjacency" in data:
        if len(data["adjacency"]) != len(ids):
            raise InputError(f'"adjacency" must have a list for each of the {len(ids)} nodes')
        rows = zip(ids, data["adjacency"], strict=True)
        links = [{**to, "source": node, "target": to["id"]} for node, row in rows for to in row]
    else:
        links = [*data.get("links", ()), *data.get("edges", ())]
    links = [link if isinstance(link, dict) else _pair(link) for link in links]
    by_place = not any(isinstance(node, int) for node in ids)  # as D3 and networkx 1 have it
    known = {**(dict(enumerate(ids)) if by_place else {}), **{node: node for node in ids}}
    for link in links:
        for end in ("source", "target"):
            if label(link[end]) not in known:
                raise InputError(f"an edge leads to {brief(link[end])}, which is not a node")
            link[end] = known[label(link[end])]
    return links


def _pair(link: Any) -> dict[str, Any]:
    if not isinstance(link, list) or len(link) != 2:
        raise InputError(f'an edge needs a "source" and a "target", unlike {brief(link)}')
    return {"source": link[0], "target": link[1]}


def _from_cytoscape(data: dict[str, Any]) -> dict[str, Any]:
    """networkx keeps the node itself in "value", and its text in "id"."""
    nodes = [dict(node["data"]) for node in data["elements"]["nodes"]]
    if "data" in data and isinstance(data["data"], list):
        for node in nodes:
            node["id"] = node.pop("value")
    links = [edge["data"] for edge in data["elements"].get("edges", ())]
    return {"directed": data["directed"], "nodes": nodes, "links": links}
