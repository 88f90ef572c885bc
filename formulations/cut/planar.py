"""Constraints that hold because two connected parts of a full grid cannot cross each other."""

from itertools import pairwise, product

from formulations.solver_types import CpModel, IntVar
from problems import Cut
from problems.boards.graph import Node


def is_plane_bisection(cut: Cut) -> bool:
    """Whether both parts are connected, on a full grid of at least 2x2."""
    full = cut.shape is not None and "missing-cells" not in cut.features
    return full and min(cut.shape or ()) >= 2 and "split-rest" not in cut.rules


def add_border(model: CpModel, cut: Cut, inside: dict[Node, IntVar]) -> None:
    """Going round the border, the side changes at most twice.

    So a border cell is inside only if an unbroken run joins it to the root, one way or the other.
    """
    assert cut.shape is not None and cut.root == (0, 0)
    bottom, right = cut.shape[0] - 1, cut.shape[1] - 1
    ring = [(0, c) for c in range(1, right)] + [(r, right) for r in range(bottom)]
    ring += [(bottom, c) for c in range(right, 0, -1)] + [(r, 0) for r in range(bottom, 0, -1)]
    clockwise, anticlockwise = _runs(model, ring, inside), _runs(model, ring[::-1], inside)
    for v in ring:
        model.add_bool_or([~inside[v], clockwise[v], anticlockwise[v]])


def _runs(model: CpModel, cells: list[Node], inside: dict[Node, IntVar]) -> dict[Node, IntVar]:
    """For each cell, a literal that says that it and all before it are inside."""
    run = {cells[0]: inside[cells[0]]}
    for before, v in pairwise(cells):
        run[v] = model.new_bool_var(f"run{before, v}")
        model.add_bool_and([run[before], inside[v]]).only_enforce_if(run[v])
        model.add_bool_or([~run[before], ~inside[v], run[v]])
    return run


def add_chequer(model: CpModel, cut: Cut, inside: dict[Node, IntVar]) -> None:
    """No 2x2 square has one part on one diagonal and the other part on the other."""
    assert cut.shape is not None
    for r, c in product(range(cut.shape[0] - 1), range(cut.shape[1] - 1)):
        a, b, d, e = (inside[v] for v in product((r, r + 1), (c, c + 1)))
        model.add_bool_or([a, ~b, ~d, e])
        model.add_bool_or([~a, b, d, ~e])
