"""The textbook model of tiling, on its own."""

from itertools import combinations, product

from formulations import cpsat
from formulations.engines.interface import Decoder
from formulations.solver_types import CpModel, IntVar
from problems import Tiling
from problems.arguments import Cell


@cpsat(reach=lambda board: "it takes boards of up to 1,024 cells" if board.size > 1024 else None)
def basic(board: Tiling, model: CpModel) -> Decoder:
    """The textbook exact cover: a Boolean for each tromino that fits, and one true on each cell.

    An L-tromino is any three cells of a 2x2 square.

    >>> solve(Tiling.from_grid(3, 3), "cpsat.basic").status
    'infeasible'
    """
    used = {}
    covering: dict[Cell, list[IntVar]] = {cell: [] for cell in board.cells}
    for r, c in product(range(board.rows - 1), range(board.columns - 1)):
        square = [cell for cell in product((r, r + 1), (c, c + 1)) if cell in covering]
        for tromino in combinations(square, 3):
            used[tromino] = model.new_bool_var(f"tromino{tromino}")
            for cell in tromino:
                covering[cell].append(used[tromino])
    for literals in covering.values():
        model.add_exactly_one(literals)
    model.add(3 * sum(used.values()) == len(covering))  # implied, but search is slow to see it
    return lambda solver: [tromino for tromino in used if solver.value(used[tromino])]
