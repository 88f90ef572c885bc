"""The cut as two flows."""

from __future__ import annotations

from typing import TYPE_CHECKING

from formulations.connectivity import add_connected
from formulations.cut.sides import ASCENT, FEATURES, add_sides, outside, part
from formulations.driver import Decoder, cpsat
from problems import Cut

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel


# Without presolve, the search wanders among the many flows of one part.
@cpsat(
    parameters={**ASCENT, "cp_model_presolve": True, "cp_model_probing_level": 2},
    supports=("split-rest", *FEATURES),
)
def flow(
    cut: Cut,
    model: CpModel,
    *,
    border: bool = True,
    chequer: bool = True,
    layers: bool = True,
    remainders: bool = True,
    symmetry: bool = False,
) -> Decoder:
    """In each part, the root sends one unit of flow to every other node without leaving it.

    For each part, an integer for each arc and an equation for each node.
    """
    inside = add_sides(model, cut, border, chequer, layers, remainders, symmetry)
    add_connected(model, cut, inside, root=cut.root, encoding="flow")
    if "split-rest" not in cut.rules:
        add_connected(model, cut, outside(inside), encoding="flow")
    return part(inside)
