"""Constraints that say "the chosen nodes of this graph are connected", for any CpModel."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from problems import InputError
from problems.boards.graph import Node
from problems.errors import brief, listing, unknown

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel, LiteralT

    Literals = Mapping[Node, LiteralT]

Adjacency = Mapping[Node, list[Node]]


def add_connected(
    model: CpModel, graph: Any, chosen: Literals, *, root: Node = None, encoding: str = "tree"
) -> None:
    """Require that the nodes whose literal in `chosen` is true induce a connected subgraph.

    Args:
        model: Any `CpModel`.
        graph: A networkx graph, or anything with `.nodes` and `.neighbors(v)`. Arcs count in both
            directions.
        chosen: A literal for each node; it may be negated, or a plain bool. A node without one is
            never chosen.
        root: A node that is forced to be chosen. Without one, choosing nothing counts as
            connected: add `model.add_bool_or(chosen.values())` to forbid it.
        encoding: "tree" (a parent and a depth for each node) or "flow" (one commodity). Both take
            O(nodes + edges) variables and constraints, and one choice has many solutions in them.

    >>> from ortools.sat.python.cp_model import CpModel, CpSolver
    >>> model, solver = CpModel(), CpSolver()
    >>> middle = model.new_bool_var("middle")
    >>> add_connected(model, nx.path_graph(3), {0: True, 1: middle, 2: True})
    >>> solver.solve(model).name, solver.value(middle)
    ('OPTIMAL', 1)
    """
    if encoding not in _ENCODINGS:
        raise unknown("encoding", encoding, _ENCODINGS)
    if root is not None and root not in chosen:
        raise InputError(f"the root {brief(root)} has no literal in `chosen`")
    around = _adjacency(graph, chosen)
    literals = {v: _literal(model, chosen[v]) for v in around}
    if root is None:
        is_root = _first_chosen(model, literals)
    else:
        model.add_bool_or([literals[root]])
        is_root = {root: literals[root]}
    _ENCODINGS[encoding](model, around, literals, is_root)


def _tree(model: CpModel, around: Adjacency, chosen: Literals, is_root: Literals) -> None:
    """Every chosen node but the root has one chosen neighbour, less deep, as its parent."""
    depth = {v: model.new_int_var(0, len(around) - 1, f"depth{v!r}") for v in around}
    parent = {(v, u): model.new_bool_var(f"parent{v, u}") for v in around for u in around[v]}
    for v in around:
        rooted = [is_root[v]] if v in is_root else []
        model.add_exactly_one([~chosen[v], *rooted, *(parent[v, u] for u in around[v])])
    for (v, u), literal in parent.items():
        model.add_bool_and([chosen[u], ~parent[u, v]]).only_enforce_if(literal)
        model.add(depth[v] > depth[u]).only_enforce_if(literal)


def _flow(model: CpModel, around: Adjacency, chosen: Literals, is_root: Literals) -> None:
    """Every chosen node but the root keeps one unit of a flow that passes chosen nodes only."""
    most = len(around) - 1
    flow = {(u, v): model.new_int_var(0, most, f"flow{u, v}") for u in around for v in around[u]}
    for (u, v), amount in flow.items():
        model.add(amount == 0).only_enforce_if(~chosen[u])
        model.add(amount == 0).only_enforce_if(~chosen[v])
    for v in around:
        kept = sum(flow[u, v] - flow[v, u] for u in around[v])
        model.add(kept == chosen[v]).only_enforce_if([~is_root[v]] if v in is_root else [])


_ENCODINGS = {"tree": _tree, "flow": _flow}


def _first_chosen(model: CpModel, chosen: Literals) -> Literals:
    """Literals that mark the first chosen node. Any node could be the root; this fixes which."""
    first = {}
    none_yet = _literal(model, True)
    for v, literal in chosen.items():
        first[v] = model.new_bool_var(f"first{v!r}")
        still_none = model.new_bool_var(f"none_to{v!r}")
        model.add_exactly_one([~none_yet, first[v], still_none])
        model.add_implication(first[v], literal)
        model.add_implication(still_none, ~literal)
        none_yet = still_none
    return first


def _adjacency(graph: Any, chosen: Literals) -> Adjacency:
    """The undirected simple graph on the nodes that have a literal, in the graph's order."""
    around: dict[Node, dict[Node, None]] = {v: {} for v in graph.nodes if v in chosen}
    if strangers := [v for v in chosen if v not in around]:
        raise InputError(f"`chosen` has nodes that are not in the graph: {listing(strangers)}")
    for v in around:
        for u in graph.neighbors(v):
            if u in around and u != v:
                around[v][u] = around[u][v] = None
    return {v: list(neighbours) for v, neighbours in around.items()}


def _literal(model: CpModel, literal: LiteralT) -> LiteralT:
    """Constants become variables, since `~True` is -2."""
    return literal if hasattr(literal, "negated") else model.new_constant(int(literal))
