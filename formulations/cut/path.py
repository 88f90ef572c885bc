"""The root's part as one simple path."""

from itertools import accumulate

from formulations.blocks.connectivity import add_connected
from formulations.cut.sides import (
    ASCENT,
    FEATURES,
    add_sides,
    balanced_sums,
    distances,
    outside,
    walk,
)
from formulations.cut.strengthening import SWITCHES, strengthen
from formulations.engines.cpsat.driver import CpSatFormulation
from formulations.engines.interface import Decoder
from formulations.solver_types import CpModel, IntVar
from problems import Cut
from problems.boards.graph import Node

_DETOUR = 1.2  # a path's length over the number of heaviest nodes that reach half the total


# The LP prunes little more than `length` does, and makes each node several times as slow.
@CpSatFormulation.declare(
    parameters={**ASCENT, "linearization_level": 0},
    switches={**SWITCHES, "layers": False, "length": True},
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
    last = {v: model.new_bool_var(f"last{v!r}") for v in number}
    arcs = [(number[u], number[v], literal) for (u, v), literal in step.items()]
    arcs += [(number[v], number[v], ~inside[v]) for v in number]
    arcs += [(number[v], home, last[v]) for v in number]
    model.add_circuit([*arcs, (home, number[cut.root], True)])
    if "split-rest" not in cut.rules:
        add_connected(model, cut, outside(inside))
    if switches["length"]:
        _add_length(model, cut, inside, last)
    return walk(cut.root, inside, step)


def _add_length(
    model: CpModel, cut: Cut, inside: dict[Node, IntVar], last: dict[Node, IntVar]
) -> None:
    """Minimise the length as a variable, and state the balance about a pivot value.

    Once the length is fixed, taking a lighter node or leaving a heavier one uses up slack, which
    propagation sees with no LP. In a bipartite graph the length fixes the count of each colour,
    and each has its own pivot.
    """
    length = model.new_int_var(1, len(inside), "length")
    model.minimize(length)
    colours = _colours(cut)
    counts = [model.new_int_var(0, len(nodes), f"count{i}") for i, nodes in enumerate(colours)]
    if len(colours) == 1:
        model.add(length == counts[0])
    else:
        is_odd = model.new_bool_var("odd_length")
        model.add(length == 2 * counts[0] - is_odd)
        model.add(length == 2 * counts[1] + is_odd)
        for nodes, ends_here in zip(colours, (is_odd, ~is_odd), strict=True):
            for v in nodes:
                model.add_implication(last[v], ends_here)
    for nodes, count in zip(colours, counts, strict=True):
        model.add(sum(inside[v] for v in nodes) == count)
    for share in _likely_shares(cut):
        terms = []
        for nodes, count in zip(colours, counts, strict=True):
            values = sorted((cut.values[v] for v in nodes), reverse=True)
            pivot = values[int(share * len(values))]
            terms += [pivot * count, *((cut.values[v] - pivot) * inside[v] for v in nodes)]
        model.add_linear_constraint(sum(terms), *balanced_sums(cut))


def _likely_shares(cut: Cut) -> list[float]:
    """Two guesses at the path's share of the nodes. Any pivot is valid, and these prune most."""
    sums = accumulate(sorted(cut.values.values(), reverse=True))
    fewest = 1 + sum(2 * each < cut.total for each in sums)
    return sorted({min(_DETOUR * fewest / cut.size, 0.5), 0.5})


def _colours(cut: Cut) -> list[list[Node]]:
    """Two sets of nodes between which every path alternates, the root's first; or else one."""
    distance = distances(cut, cut.root, cut.values)
    if any(distance[u] == distance[v] for v in distance for u in cut.neighbors(v)):
        return [list(distance)]
    colours = [[v for v in distance if distance[v] % 2 == parity] for parity in (0, 1)]
    return [nodes for nodes in colours if nodes]
