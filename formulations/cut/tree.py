"""The cut as two spanning trees."""

from __future__ import annotations

from typing import TYPE_CHECKING

from formulations.connectivity import add_connected
from formulations.cut.sides import ASCENT, FEATURES, add_sides, outside, part
from formulations.driver import Decoder, cpsat
from problems import Cut

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel


@cpsat(parameters=ASCENT, supports=("split-rest", *FEATURES))
def tree(
    cut: Cut,
    model: CpModel,
    *,
    border: bool = True,
    chequer: bool = True,
    layers: bool = True,
    remainders: bool = True,
    symmetry: bool = False,
) -> Decoder:
    """Each part is a tree: every node but its root has a less deep parent on its own side.

    For each part, a depth for each node and a Boolean for each arc.
    """
    inside = add_sides(model, cut, border, chequer, layers, remainders, symmetry)
    add_connected(model, cut, inside, root=cut.root)
    if "split-rest" not in cut.rules:
        add_connected(model, cut, outside(inside))
    return part(inside)
