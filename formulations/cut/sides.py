"""What the cut models share: a Boolean for each node's side, and decoders."""

from collections.abc import Container
from typing import Any

from formulations.engines.cpsat.session import LEAN
from formulations.engines.interface import Decoder, chosen, off_the_record
from formulations.solver_types import CpModel, IntVar
from problems import Cut
from problems.boards.graph import Node

FEATURES = ("tolerance", "missing-cells")
# An exact sum is rare, so incumbents come late: trying sizes upwards gives the LP a tight limit to
# prune with. The LP stays small and quick. Presolve loses what `remainders` gains.
ASCENT = {**LEAN, "linearization_level": 1, "cut_level": 0, "use_objective_lb_search": True}


def add_sides(model: CpModel, cut: Cut) -> dict[Node, IntVar]:
    """For each node, whether it is in the root's part: all of the model but connectivity."""
    inside = {v: model.new_bool_var(f"inside{v!r}") for v in cut.nodes}
    model.add_bool_or([inside[cut.root]])
    model.add_bool_or([~literal for literal in inside.values()])
    model.add_linear_constraint(sum(cut.values[v] * inside[v] for v in inside), *balanced_sums(cut))
    model.minimize(sum(inside.values()))
    return inside


def balanced_sums(cut: Cut) -> tuple[int, int]:
    """The least and the greatest sum that a part may have; the wrong way round if none."""
    return (cut.total - cut.tolerance + 1) // 2, (cut.total + cut.tolerance) // 2


def distances(cut: Cut, start: Node, within: Container[Node]) -> dict[Node, int]:
    """The steps from `start` to each node that it reaches through `within`, the nearest first."""
    distance, queue = {start: 0}, [start]
    for v in queue:
        for u in cut.neighbors(v):
            if u in within and u not in distance:
                distance[u] = distance[v] + 1
                queue.append(u)
    return distance


def outside(inside: dict[Node, IntVar]) -> dict[Node, IntVar]:
    return {v: ~literal for v, literal in inside.items()}


def walk(root: Node, inside: dict[Node, IntVar], step: dict[tuple[Node, Node], IntVar]) -> Decoder:
    def decode(solver: Any) -> list[Node]:
        size = len(chosen(inside)(solver))
        order = off_the_record(solver)  # all the walks through one part are one solution
        after = {u: v for (u, v), literal in step.items() if order.value(literal)}
        nodes = [root]
        while len(nodes) < size:
            nodes.append(after[nodes[-1]])
        return nodes

    return decode
