"""L-trominoes as three quarters of a 2x2 square."""

from itertools import product

from formulations.engines.cpsat.driver import cpsat
from formulations.engines.cpsat.session import LEAN
from formulations.engines.interface import Decoder
from formulations.solver_types import CpModel, IntVar
from formulations.tiling.region import add_area, too_large
from problems import Tiling
from problems.arguments import Cell


@cpsat(parameters={**LEAN, "search_branching": "FIXED_SEARCH"}, reach=too_large)
def elbows(board: Tiling, model: CpModel, *, area: bool = True) -> Decoder:
    """Each cell joins one of the 2x2 squares around it; a square takes three cells or none.

    Five Booleans and one equation for each square, and an exactly-one constraint for each cell.
    """
    choices: dict[Cell, list[IntVar]] = {v: [] for v in board.cells}
    squares = []
    for r, c in product(range(board.rows - 1), range(board.columns - 1)):
        cells = [v for v in product((r, r + 1), (c, c + 1)) if v in choices]
        used = model.new_bool_var(f"square{r, c}")
        joins = {v: model.new_bool_var(f"joins{v, (r, c)}") for v in cells}
        model.add(sum(joins.values()) == 3 * used)
        squares.append((used, joins))
        for v in cells:
            choices[v].append(joins[v])
    for literals in choices.values():
        model.add_exactly_one(literals)
    if area:
        add_area(model, board)
    return lambda solver: [
        [v for v in joins if solver.value(joins[v])]
        for used, joins in squares
        if solver.value(used)
    ]
