"""Exact cover by the only placements that divide and conquer could use."""

from itertools import combinations, product

from formulations.engines.cpsat.driver import cpsat
from formulations.engines.cpsat.session import LEAN
from formulations.engines.interface import Decoder, chosen
from formulations.solver_types import CpModel
from formulations.tiling.region import add_exact_cover, too_large
from problems import Tiling


def _not_deficient(board: Tiling) -> str | None:
    return "it needs a 2^k by 2^k board with one hole" if board.k is None else too_large(board)


@cpsat(parameters=LEAN, reach=_not_deficient, complete=False)
def dyadic(board: Tiling, model: CpModel) -> Decoder:
    """Exact cover with pieces only at the centres of dyadic squares: restricted, so no proofs.

    Four Booleans for each dyadic square, a third of those of `placements`.
    """
    halves = (2**level for level in range(board.rows.bit_length() - 1))
    centres = (at for half in halves for at in product(range(half, board.rows, 2 * half), repeat=2))
    laid = (p for r, c in centres for p in combinations(product((r - 1, r), (c - 1, c)), 3))
    used = add_exact_cover(model, board.cells, filter(board.holes.isdisjoint, laid))
    return chosen(used)
