"""The cut as two flows."""

from formulations.blocks.connectivity import add_connected
from formulations.cut.sides import ASCENT, FEATURES, add_sides, outside
from formulations.cut.strengthening import SWITCHES, strengthen
from formulations.engines.cpsat.driver import CpSatFormulation
from formulations.engines.interface import Decoder, chosen
from formulations.solver_types import CpModel
from problems import Cut


# Without presolve, the search wanders among the many flows of one part.
@CpSatFormulation.declare(
    parameters={**ASCENT, "cp_model_presolve": True, "cp_model_probing_level": 2},
    switches=SWITCHES,
    supports=("split-rest", *FEATURES),
)
def flow(cut: Cut, model: CpModel, **switches: bool) -> Decoder:
    """In each part, the root sends one unit of flow to every other node without leaving it.

    For each part, an integer for each arc and an equation for each node.
    """
    inside = add_sides(model, cut)
    strengthen(model, cut, inside, switches)
    add_connected(model, cut, inside, root=cut.root, encoding="flow")
    if "split-rest" not in cut.rules:
        add_connected(model, cut, outside(inside), encoding="flow")
    return chosen(inside)
