"""The graph inside a JSON instance."""

from itertools import filterfalse
from typing import Any

from problems.arguments import integer, sequence
from problems.boards.graph import Network, has_json_form, label
from problems.errors import InputError, brief
from problems.files.documents import require_keys
from problems.limits import MAX_CELLS, require_at_most
from problems.schema import plain


def network_to_json(network: Network) -> dict[str, Any]:
    if strangers := [node for node in network.nodes if not has_json_form(node)]:
        advice = "label nodes with numbers, strings or tuples of them"
        raise InputError(f"the node {brief(strangers[0])} has no JSON form; {advice}")
    nodes = plain(network.nodes)
    edges = [[nodes[u], nodes[v]] for u, v in network.arcs]
    return {"nodes": nodes, "edges": edges, "directed": network.directed}


def network_from_json(data: Any) -> Network:
    require_keys(data, ["nodes", "edges"], ["directed"])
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
