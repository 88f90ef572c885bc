"""Domination as a set covering program."""

from typing import Any

from formulations.domination.pieces import EVERYTHING, fewest_guards, guards, rivals
from formulations.engines.interface import Decoder, chosen
from formulations.engines.mip.driver import mip, unsafe_total
from formulations.solver_types import Model
from problems import Domination
from problems.boards.graph import Node


@mip(supports=EVERYTHING, reach=lambda board: unsafe_total(sum(board.weights.values()), "weights"))
def cover(board: Domination, model: Model) -> Decoder:
    """Set covering: a binary for each allowed node, and an inequality for each node."""
    piece = {v: model.new_bool_var(f"piece_{i}") for i, v in enumerate(board.allowed)}
    for v in board.nodes:
        model.add(sum(piece[u] for u in guards(board, v)) >= 1)
    if "independent" in board.rules:
        for u, v in rivals(board):
            model.add(piece[u] + piece[v] <= 1)
    if "connected" in board.rules:
        _add_spanning_tree(model, board, piece)
    model.minimize(sum(board.weights[v] * piece[v] for v in piece))
    return chosen(piece)


def _add_spanning_tree(model: Model, board: Domination, piece: dict[Node, Any]) -> None:
    """Every piece but the root has one arc into it, and keeps a unit of a flow along those arcs."""
    number, most = {v: i for i, v in enumerate(piece)}, len(piece)
    is_root = {v: model.new_bool_var(f"root_{number[v]}") for v in fewest_guards(board)}
    model.add(sum(is_root.values()) == 1)
    arc, flow = {}, {}
    around: dict[Node, list[Node]] = {v: [] for v in piece}
    for edge in rivals(board):
        for u, v in (edge, edge[::-1]):
            around[v].append(u)
            arc[u, v] = model.new_bool_var(f"arc_{number[u]}_{number[v]}")
            flow[u, v] = model.new_int_var(0, most, f"flow_{number[u]}_{number[v]}")
    for u, v in arc:
        model.add(arc[u, v] + arc[v, u] <= piece[u])
        model.add(flow[u, v] <= most * arc[u, v])
    for v in piece:
        model.add(sum(arc[u, v] for u in around[v]) + is_root.get(v, 0) == piece[v])
        kept = sum(flow[u, v] - flow[v, u] for u in around[v])
        model.add(kept + most * is_root.get(v, 0) >= piece[v])
