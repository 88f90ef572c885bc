"""The cut's boundary as one circuit in the planar dual."""

from collections.abc import Iterator

from formulations.cut.sides import ASCENT, add_sides
from formulations.cut.strengthening import SWITCHES, is_plane_bisection, strengthen
from formulations.engines.cpsat.driver import CpSatFormulation
from formulations.engines.interface import Decoder, chosen
from formulations.solver_types import CpModel
from problems import Cut
from problems.arguments import Cell


@CpSatFormulation.declare(
    parameters=ASCENT,
    switches=SWITCHES,
    supports=("tolerance",),
    reach=lambda cut: None if is_plane_bisection(cut) else "it needs a grid of at least 2x2",
)
def circuit(cut: Cut, model: CpModel, **switches: bool) -> Decoder:
    """Both parts are connected exactly if the boundary between them is one circuit in the dual.

    A Boolean for each direction of each wall, and one circuit constraint on the cells' corners.
    The boundary keeps the root's part on its right, so each cut is one solution.
    """
    assert cut.shape is not None
    rows, columns = cut.shape
    inside = add_sides(model, cut)
    strengthen(model, cut, inside, switches)
    number: dict[Cell | None, int] = {None: 0}  # None is the face outside the grid
    arcs = []
    for start, end, right, left in _walls(rows, columns):
        wall = model.new_bool_var(f"wall{start, end}")
        model.add_bool_and([inside[right], ~inside[left]]).only_enforce_if(wall)
        model.add_bool_or([~inside[right], inside[left], wall])
        tail, head = (number.setdefault(corner, len(number)) for corner in (start, end))
        arcs.append((tail, head, wall))
        # Corners on the border stay nodes of their own, since parallel arcs can crash CP-SAT.
        if start[0] in (0, rows) or start[1] in (0, columns):
            arcs.append((0, tail, wall))
        if end[0] in (0, rows) or end[1] in (0, columns):
            arcs.append((head, 0, wall))
    arcs += [(i, i, model.new_bool_var(f"skipped{corner}")) for corner, i in number.items()]
    model.add_circuit(arcs)
    return chosen(inside)


def _walls(rows: int, columns: int) -> Iterator[tuple[Cell, Cell, Cell, Cell]]:
    """Each inner wall, both ways: its two ends, and the cells on its right and on its left.

    Corner (r, c) is the top left one of cell (r, c).
    """
    for r in range(rows):
        for c in range(columns):
            if r:
                yield (r, c), (r, c + 1), (r, c), (r - 1, c)
                yield (r, c + 1), (r, c), (r - 1, c), (r, c)
            if c:
                yield (r, c), (r + 1, c), (r, c - 1), (r, c)
                yield (r + 1, c), (r, c), (r, c), (r, c - 1)
