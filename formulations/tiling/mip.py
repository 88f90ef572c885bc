"""Tiling as a set partitioning program."""

from formulations.engines.interface import Decoder, chosen
from formulations.engines.mip.driver import mip
from formulations.solver_types import Model, Variable
from formulations.tiling.region import components, placements_by_piece, too_large
from problems import Tiling
from problems.arguments import Cell


@mip(supports=("polyominoes",), reach=too_large)
def placements(board: Tiling, model: Model, *, area: bool = True) -> Decoder:
    """Set partitioning: a binary for each placement, and an equation for each cell.

    With `area`, whole numbers of pieces must also add up to the area of each connected component.
    """
    used = {}
    covering: dict[Cell, list[Variable]] = {v: [] for v in board.cells}
    for kind, laid in enumerate(placements_by_piece(board)):
        for i, placement in enumerate(laid):
            used[placement] = model.new_bool_var(f"piece_{kind}_{i}")
            for v in placement:
                covering[v].append(used[placement])
        if (uses := board.pieces[kind].uses) is not None:
            model.add(sum(used[p] for p in laid) == uses)
    for binaries in covering.values():
        model.add(sum(binaries) == 1)
    sizes = sorted({len(piece.cells) for piece in board.pieces})
    for component, cells in enumerate(map(sum, components(board)) if area else ()):
        numbers = {n: model.new_int_var(0, cells // n, f"number_{component}_{n}") for n in sizes}
        model.add(sum(n * numbers[n] for n in sizes) == cells)
    return chosen(used)
