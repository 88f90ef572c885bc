"""L-trominoes as cells that point at their elbow."""

from formulations.engines.cpsat.driver import cpsat
from formulations.engines.cpsat.session import LEAN
from formulations.engines.interface import Decoder
from formulations.solver_types import CpModel
from formulations.tiling.region import add_area, too_large
from problems import Tiling


@cpsat(parameters=LEAN, reach=too_large)
def directions(board: Tiling, model: CpModel, *, area: bool = True) -> Decoder:
    """Each cell is an elbow or points at one; an elbow has one vertical and one horizontal arm.

    Five Booleans and three exactly-one constraints for each cell.
    """
    elbow = {v: model.new_bool_var(f"elbow{v}") for v in board.cells}
    vertical = {(r, c): [u for u in ((r - 1, c), (r + 1, c)) if u in elbow] for r, c in elbow}
    horizontal = {(r, c): [u for u in ((r, c - 1), (r, c + 1)) if u in elbow] for r, c in elbow}
    around = {v: vertical[v] + horizontal[v] for v in elbow}
    points = {(v, u): model.new_bool_var(f"points{v, u}") for v in elbow for u in around[v]}
    for v in elbow:
        model.add_exactly_one([elbow[v], *(points[v, u] for u in around[v])])
        for arms in (vertical[v], horizontal[v]):
            model.add_exactly_one([~elbow[v], *(points[u, v] for u in arms)])
    if area:
        add_area(model, board)
    return lambda solver: [
        [v, *(u for u in around[v] if solver.value(points[u, v]))]
        for v in elbow
        if solver.value(elbow[v])
    ]
