"""Domination as set cover."""

from formulations.domination.pieces import CORE, EVERYTHING, add_pieces, guards
from formulations.engines.cpsat.driver import cpsat
from formulations.engines.interface import Decoder, chosen
from formulations.solver_types import CpModel
from problems import Domination


@cpsat(parameters=CORE, supports=EVERYTHING)
def cover(board: Domination, model: CpModel, *, symmetry: bool = False) -> Decoder:
    """Set cover: a Boolean for each allowed node, and a clause for each node to be dominated."""
    piece = add_pieces(model, board, symmetry=symmetry)
    for v in board.nodes:
        model.add_bool_or([piece[u] for u in guards(board, v)])
    return chosen(piece)
