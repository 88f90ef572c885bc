"""The textbook model of domination, on its own."""

from formulations import cpsat
from formulations.engines.interface import Decoder
from formulations.solver_types import CpModel
from problems import Domination


# The LP bound is weak on a board, so the optimum is proved by unsatisfiable cores.
@cpsat(parameters={"optimize_with_core": True}, supports=("weights", "directed", "piece"))
def basic(board: Domination, model: CpModel) -> Decoder:
    """The textbook set cover: every node holds a piece or has a neighbour that does.

    A Boolean for each node that is not blocked, and a clause for each node.

    >>> solve(Domination.from_grid(4, 4), "cpsat.basic").value
    4
    """
    piece = {v: model.new_bool_var(f"piece{v!r}") for v in board.allowed}
    for v in board.nodes:
        model.add_bool_or(piece[u] for u in (v, *board.neighbors(v)) if u in piece)
    model.minimize(sum(board.weights[v] * piece[v] for v in piece))
    return lambda solver: [v for v in piece if solver.value(piece[v])]
