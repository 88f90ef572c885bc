"""Domination as facility location."""

from formulations.domination.pieces import CORE, EVERYTHING, add_pieces, guards
from formulations.engines.cpsat.driver import cpsat
from formulations.engines.interface import Decoder, chosen
from formulations.solver_types import CpModel
from problems import Domination


@cpsat(parameters=CORE, supports=EVERYTHING)
def assignment(board: Domination, model: CpModel, *, symmetry: bool = False) -> Decoder:
    """Facility location: each node is assigned to exactly one piece that dominates it.

    A Boolean for each node and each of its guards. A node takes the first guard that holds a
    piece, so the placement fixes the assignment.
    """
    piece = add_pieces(model, board, symmetry=symmetry)
    for v in board.nodes:
        candidates = guards(board, v)
        serves = [model.new_bool_var(f"serves{u, v}") for u in candidates]
        model.add_exactly_one(serves)
        for i, u in enumerate(candidates):
            model.add_implication(serves[i], piece[u])
            model.add_bool_or([~piece[u], *serves[: i + 1]])
    return chosen(piece)
