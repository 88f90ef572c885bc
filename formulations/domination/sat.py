"""Domination as weighted MaxSAT."""

from formulations.domination.pieces import COVERING, guards, rivals
from formulations.engines.interface import Decoder, chosen
from formulations.engines.maxsat.driver import maxsat
from formulations.solver_types import WCNF
from problems import Domination


@maxsat(supports=COVERING)
def cover(board: Domination, formula: WCNF) -> Decoder:
    """Set cover: a hard clause for each node, and a soft clause against each piece."""
    piece = {v: number for number, v in enumerate(board.allowed, start=1)}
    for v in board.nodes:
        formula.append([piece[u] for u in guards(board, v)])
    if "independent" in board.rules:
        formula.extend([-piece[u], -piece[v]] for u, v in rivals(board))
    for v in piece:
        formula.append([-piece[v]], weight=board.weights[v])
    return chosen(piece)
