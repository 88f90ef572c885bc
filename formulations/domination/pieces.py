"""What the domination models share: a Boolean for each piece, the rules and the objective."""

from types import SimpleNamespace

from formulations.blocks.connectivity import add_connected
from formulations.blocks.symmetry import break_symmetry
from formulations.solver_types import CpModel, IntVar
from problems import Domination
from problems.boards.graph import Node

CORE = {
    "optimize_with_core": True,
    "max_sat_assumption_order": "ORDER_ASSUMPTION_BY_DEPTH",
    "linearization_level": 0,
}
# The rules and features that a model has from `guards`, `rivals` and the weights alone.
COVERING = ("independent", "total", "weights", "directed", "piece", "distance")
EVERYTHING = (*COVERING, "connected")


def add_pieces(model: CpModel, board: Domination, *, symmetry: bool) -> dict[Node, IntVar]:
    """Pieces of least weight on allowed nodes, with nothing yet to make them dominate."""
    piece = {v: model.new_bool_var(f"piece{v!r}") for v in board.allowed}
    model.minimize(sum(board.weights[v] * piece[v] for v in piece))
    if "independent" in board.rules:
        for u, v in rivals(board):
            model.add_implication(piece[u], ~piece[v])
    if "connected" in board.rules:
        # The first piece in this order is the root of the tree, so only a few nodes can be that.
        order = dict.fromkeys([*fewest_guards(board), *piece])
        add_connected(model, SimpleNamespace(nodes=order, neighbors=board.neighbors), piece)
    if symmetry and board.shape:
        break_symmetry(model, board.shape, piece, {v: board.weights[v] for v in piece})
    return piece


def guards(board: Domination, node: Node) -> list[Node]:
    """The allowed nodes from which a piece dominates this one."""
    near = [node, *board.neighbors(node)]
    ring = near[1:]
    for _ in range(board.distance - 1):
        known = set(near)
        ring = list(dict.fromkeys(u for v in ring for u in board.neighbors(v) if u not in known))
        if not ring:
            break
        near += ring
    candidates = near[1:] if "total" in board.rules else near
    return [u for u in candidates if u not in board.blocked]


def fewest_guards(board: Domination) -> list[Node]:
    """A short list of nodes, one of which must hold a piece."""
    return min((guards(board, v) for v in board.nodes), key=len)


def rivals(board: Domination) -> list[tuple[Node, Node]]:
    """The pairs of allowed nodes that are neighbours, each once."""
    rank = {v: i for i, v in enumerate(board.allowed)}
    pairs = ((u, v) for v in rank for u in board.neighbors(v) if u in rank)
    return list(dict.fromkeys((u, v) if rank[u] < rank[v] else (v, u) for u, v in pairs))
