"""Optional constraints of the CP-SAT cut models. Each is a switch, and none changes the optimum."""

from collections.abc import Mapping

from formulations.blocks.symmetry import break_symmetry
from formulations.cut.layers import add_layers
from formulations.cut.planar import add_border, add_chequer, is_plane_bisection
from formulations.cut.remainders import add_remainders
from formulations.cut.sides import balanced_sums
from formulations.solver_types import CpModel, IntVar
from problems import Cut
from problems.boards.graph import Node

SWITCHES = {"border": True, "chequer": True, "layers": True, "remainders": True, "symmetry": False}


def strengthen(
    model: CpModel, cut: Cut, inside: dict[Node, IntVar], on: Mapping[str, bool]
) -> None:
    if on["layers"]:
        add_layers(model, cut, inside)
    if on["remainders"]:
        add_remainders(model, cut, inside, *balanced_sums(cut))
    if on["border"] and is_plane_bisection(cut):
        add_border(model, cut, inside)
    if on["chequer"] and is_plane_bisection(cut):
        add_chequer(model, cut, inside)
    if on["symmetry"] and cut.shape:
        marks = {v: (value, v == cut.root) for v, value in cut.values.items()}
        break_symmetry(model, cut.shape, inside, marks)
