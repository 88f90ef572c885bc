"""What the cut models share: a Boolean for each node's side, the balance and the objective."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from formulations.cut.layers import add_layers
from formulations.cut.planar import add_border, add_chequer, is_plane_bisection
from formulations.cut.remainders import add_remainders
from formulations.driver import Decoder
from formulations.enumeration import off_the_record
from formulations.session import LEAN
from formulations.symmetry import break_symmetry
from problems import Cut
from problems.graph import Node

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel, IntVar

FEATURES = ("tolerance", "missing-cells")
# An exact sum is rare, so incumbents come late: trying sizes upwards gives the LP a tight limit to
# prune with. The LP stays small and quick. Presolve loses what `remainders` gains.
ASCENT = {**LEAN, "linearization_level": 1, "cut_level": 0, "use_objective_lb_search": True}


def add_sides(
    model: CpModel,
    cut: Cut,
    border: bool,
    chequer: bool,
    layers: bool,
    remainders: bool,
    symmetry: bool,
) -> dict[Node, IntVar]:
    """A smallest balanced part with the root, with nothing yet to make either side connected."""
    inside = {v: model.new_bool_var(f"inside{v}") for v in cut.nodes}
    model.add_bool_or([inside[cut.root]])
    model.add_bool_or([~literal for literal in inside.values()])
    least, most = balanced_sums(cut)
    model.add_linear_constraint(sum(cut.values[v] * inside[v] for v in inside), least, most)
    model.minimize(sum(inside.values()))
    if layers:
        add_layers(model, cut, inside)
    if remainders:
        add_remainders(model, cut, inside, least, most)
    if border and is_plane_bisection(cut):
        add_border(model, cut, inside)
    if chequer and is_plane_bisection(cut):
        add_chequer(model, cut, inside)
    if symmetry and cut.shape:
        marks = {v: (value, v == cut.root) for v, value in cut.values.items()}
        break_symmetry(model, cut.shape, inside, marks)
    return inside


def balanced_sums(cut: Cut) -> tuple[int, int]:
    """The least and the greatest sum that a part may have; the wrong way round if none."""
    return (cut.total - cut.tolerance + 1) // 2, (cut.total + cut.tolerance) // 2


def outside(inside: dict[Node, IntVar]) -> dict[Node, IntVar]:
    return {v: ~literal for v, literal in inside.items()}


def part(inside: dict[Node, IntVar]) -> Decoder:
    return lambda solver: [v for v in inside if solver.value(inside[v])]


def walk(root: Node, inside: dict[Node, IntVar], step: dict[tuple[Node, Node], IntVar]) -> Decoder:
    def decode(solver: Any) -> list[Node]:
        size = len(part(inside)(solver))
        order = off_the_record(solver)  # all the walks through one part are one solution
        after = {u: v for (u, v), literal in step.items() if order.value(literal)}
        nodes = [root]
        while len(nodes) < size:
            nodes.append(after[nodes[-1]])
        return nodes

    return decode
