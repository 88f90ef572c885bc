"""Optional constraints of the CP-SAT cut models. Each is a switch, and none changes the optimum."""

from collections.abc import Mapping
from itertools import pairwise, product

from formulations.blocks.symmetry import break_symmetry
from formulations.cut.remainders import add_remainders
from formulations.cut.sides import balanced_sums, distances
from formulations.solver_types import CpModel, IntVar
from problems import Cut
from problems.boards.graph import Node

SWITCHES = {"border": True, "chequer": True, "layers": True, "remainders": True, "symmetry": False}


def strengthen(
    model: CpModel, cut: Cut, inside: dict[Node, IntVar], on: Mapping[str, bool]
) -> None:
    if on["layers"]:
        _add_layers(model, cut, inside)
    if on["remainders"]:
        add_remainders(model, cut, inside, *balanced_sums(cut))
    if on["border"] and is_plane_bisection(cut):
        _add_border(model, cut, inside)
    if on["chequer"] and is_plane_bisection(cut):
        _add_chequer(model, cut, inside)
    if on["symmetry"] and cut.shape:
        marks = {v: (value, v == cut.root) for v, value in cut.values.items()}
        break_symmetry(model, cut.shape, inside, marks)


def _add_layers(model: CpModel, cut: Cut, inside: dict[Node, IntVar]) -> None:
    """A part that reaches far from the root has a node in every layer on the way.

    The layers are the distances from the root and, on a grid, the rows and the columns. They make
    the LP pay in full for the way to a distant heavy node.
    """
    _reached(model, inside, distances(cut, cut.root, inside), "distance")
    if cut.shape and cut.root == (0, 0):
        rows = _reached(model, inside, {v: v[0] for v in inside}, "row")
        columns = _reached(model, inside, {v: v[1] for v in inside}, "column")
        # A tree needs a vertical edge for each new row and a horizontal one for each new column.
        model.add(sum(inside.values()) >= sum(rows) + sum(columns) - 1)


def _reached(
    model: CpModel, inside: dict[Node, IntVar], level: Mapping[Node, int], name: str
) -> list[IntVar]:
    """For each level, whether the part has a node there. An edge spans at most one level."""
    layers: list[list[IntVar]] = [[] for _ in range(max(level.values()) + 1)]
    for v, depth in level.items():
        layers[depth].append(inside[v])
    reached = [model.new_bool_var(f"reaches_{name}{depth}") for depth in range(len(layers))]
    for literal, layer in zip(reached, layers, strict=True):
        model.add(literal <= sum(layer))
        for member in layer:
            model.add(literal >= member)
    for nearer, further in pairwise(reached):
        model.add(nearer >= further)
    return reached


def is_plane_bisection(cut: Cut) -> bool:
    """Whether both parts are connected, on a full grid of at least 2x2, so that none can cross."""
    full = cut.shape is not None and "missing-cells" not in cut.features
    return full and min(cut.shape or ()) >= 2 and "split-rest" not in cut.rules


def _add_border(model: CpModel, cut: Cut, inside: dict[Node, IntVar]) -> None:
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


def _add_chequer(model: CpModel, cut: Cut, inside: dict[Node, IntVar]) -> None:
    """No 2x2 square has one part on one diagonal and the other part on the other."""
    assert cut.shape is not None
    for r, c in product(range(cut.shape[0] - 1), range(cut.shape[1] - 1)):
        a, b, d, e = (inside[v] for v in product((r, r + 1), (c, c + 1)))
        model.add_bool_or([a, ~b, ~d, e])
        model.add_bool_or([~a, b, d, ~e])
