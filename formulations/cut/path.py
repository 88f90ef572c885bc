"""The root's part as one simple path."""

from formulations.blocks.connectivity import add_connected
from formulations.cut.sides import ASCENT, FEATURES, add_sides, outside, walk
from formulations.cut.strengthening import SWITCHES, strengthen
from formulations.engines.cpsat.driver import CpSatFormulation
from formulations.engines.interface import Decoder
from formulations.solver_types import CpModel
from problems import Cut

# A small board has so few walks that trying them is quicker than solving an LP for each.
_WITHOUT_LP = {
    "linearization_level": 0,
    "use_objective_lb_search": False,
    "max_deterministic_time": 0.3,
}


@CpSatFormulation.declare(
    parameters=ASCENT,
    opening=_WITHOUT_LP,
    switches={**SWITCHES, "layers": False},
    supports=("split-rest", *FEATURES),
    requires=("path",),
)
def path(cut: Cut, model: CpModel, **switches: bool) -> Decoder:
    """The walk from the root, closed through an extra node, is a circuit that skips the rest.

    A Boolean for each arc and each last node, one circuit constraint, and a tree for the rest.
    """
    inside = add_sides(model, cut)
    strengthen(model, cut, inside, switches)
    number = {v: i for i, v in enumerate(cut.nodes)}
    home = len(number)
    step = {(u, v): model.new_bool_var(f"step{u, v}") for u in number for v in cut.neighbors(u)}
    arcs = [(number[u], number[v], literal) for (u, v), literal in step.items()]
    arcs += [(number[v], number[v], ~inside[v]) for v in number]
    arcs += [(number[v], home, model.new_bool_var(f"last{v!r}")) for v in number]
    model.add_circuit([*arcs, (home, number[cut.root], True)])
    if "split-rest" not in cut.rules:
        add_connected(model, cut, outside(inside))
    return walk(cut.root, inside, step)
