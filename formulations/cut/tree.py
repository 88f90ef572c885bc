"""The cut as two spanning trees."""

from formulations.blocks.connectivity import add_connected
from formulations.cut.sides import ASCENT, FEATURES, add_sides, outside
from formulations.cut.strengthening import SWITCHES, strengthen
from formulations.engines.cpsat.driver import CpSatFormulation
from formulations.engines.interface import Decoder, chosen
from formulations.solver_types import CpModel
from problems import Cut


@CpSatFormulation.declare(parameters=ASCENT, switches=SWITCHES, supports=("split-rest", *FEATURES))
def tree(cut: Cut, model: CpModel, **switches: bool) -> Decoder:
    """Each part is a tree: every node but its root has a less deep parent on its own side.

    For each part, a depth for each node and a Boolean for each arc.
    """
    inside = add_sides(model, cut)
    strengthen(model, cut, inside, switches)
    add_connected(model, cut, inside, root=cut.root)
    if "split-rest" not in cut.rules:
        add_connected(model, cut, outside(inside))
    return chosen(inside)
