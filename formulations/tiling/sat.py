"""Tiling as SAT."""

from itertools import combinations, count

from formulations.blocks.adders import add_sum
from formulations.engines.interface import Decoder, chosen
from formulations.engines.maxsat.driver import maxsat
from formulations.solver_types import WCNF
from formulations.tiling.region import placements_by_piece, too_large
from problems import Tiling
from problems.arguments import Cell


@maxsat(supports=("polyominoes",), reach=too_large)
def placements(board: Tiling, formula: WCNF) -> Decoder:
    """Exact cover: each cell has one of its placements, and no two of them."""
    fresh, used = count(1), {}
    covering: dict[Cell, list[int]] = {v: [] for v in board.cells}
    for piece, laid in zip(board.pieces, placements_by_piece(board), strict=True):
        for placement in laid:
            used[placement] = next(fresh)
            for v in placement:
                covering[v].append(used[placement])
        if piece.uses is not None:
            add_sum(formula, fresh, [(used[p], 1) for p in laid], piece.uses, piece.uses)
    formula.extend(covering.values())
    overlaps = {pair for literals in covering.values() for pair in combinations(literals, 2)}
    formula.extend([-a, -b] for a, b in overlaps)
    return chosen(used)
