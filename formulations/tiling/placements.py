"""Tiling as exact cover."""

from formulations.engines.cpsat.driver import cpsat
from formulations.engines.cpsat.session import LEAN
from formulations.engines.interface import Decoder, chosen
from formulations.solver_types import CpModel
from formulations.tiling.region import (
    Placement,
    add_area,
    add_exact_cover,
    placements_by_piece,
    too_large,
)
from problems import Tiling
from problems.boards.rectangles import motions


@cpsat(
    parameters={**LEAN, "search_branching": "PORTFOLIO_WITH_QUICK_RESTART_SEARCH"},
    supports=("polyominoes",),
    reach=too_large,
)
def placements(
    board: Tiling, model: CpModel, *, area: bool = True, chequer: bool = True, symmetry: bool = True
) -> Decoder:
    """Exact cover: a Boolean for each placement, and exactly one of them on each cell.

    A piece with a number of uses has that many of its placements chosen.
    """
    by_piece = placements_by_piece(board)
    if symmetry:
        _pin_one_piece(board, by_piece)
    used = add_exact_cover(model, board.cells, (p for laid in by_piece for p in laid))
    for piece, laid in zip(board.pieces, by_piece, strict=True):
        if piece.uses == 1:
            model.add_exactly_one(used[p] for p in laid)
        elif piece.uses is not None:
            model.add(sum(used[p] for p in laid) == piece.uses)
    if area:
        add_area(model, board, chequer=chequer)
    return chosen(used)


def _pin_one_piece(board: Tiling, by_piece: list[list[Placement]]) -> None:
    """Leave a piece that is used once only one placement of each orbit of the board's motions."""
    singles = [kind for kind, piece in enumerate(board.pieces) if piece.uses == 1]
    if not (singles and board.rotations and board.reflections):
        return
    kind = min(singles, key=lambda kind: len(by_piece[kind]))
    for move in motions(*board.shape):
        if set(map(move, board.holes)) == board.holes:
            by_piece[kind] = [p for p in by_piece[kind] if p <= tuple(sorted(map(move, p)))]
