"""The cut as a network flow program."""

from collections.abc import Mapping
from typing import Any

from formulations.cut.sides import FEATURES, balanced_sums, walk
from formulations.engines.interface import Decoder, chosen
from formulations.engines.mip.driver import mip, unsafe_total
from formulations.solver_types import Model
from problems import Cut
from problems.boards.graph import Node

Arc = tuple[Node, Node]


@mip(
    supports=("split-rest", "path", *FEATURES),
    reach=lambda cut: unsafe_total(sum(map(abs, cut.values.values())), "values"),
)
def flow(cut: Cut, model: Model) -> Decoder:
    """In each part, one source sends a unit of flow to every node, along arcs out of its nodes.

    A binary for each node's side, and an integer for each arc and part. Under `path`, the root's
    flow keeps to chosen arcs, of which each node has at most one in and one out.
    """
    number = {v: i for i, v in enumerate(cut.nodes)}
    arcs = {(u, v): f"{number[u]}_{number[v]}" for u in number for v in cut.neighbors(u)}
    inside = {v: model.new_bool_var(f"inside_{number[v]}") for v in number}
    model.add(inside[cut.root] == 1)
    model.add(sum(inside.values()) <= len(inside) - 1)
    least, most = balanced_sums(cut)
    total = sum(cut.values[v] * inside[v] for v in inside)
    extent = sum(map(abs, cut.values.values()))
    model.add(total >= max(least, -extent))
    model.add(total <= min(most, extent))
    model.minimize(sum(inside.values()))

    if "split-rest" not in cut.rules:
        source = {v: model.new_bool_var(f"source_{number[v]}") for v in number}
        model.add(sum(source.values()) == 1)
        rest = {v: 1 - inside[v] for v in inside}
        _supply(model, cut, rest, source, {(u, v): rest[u] for u, v in arcs}, arcs, "rest")
    if "path" not in cut.rules:
        leaves_part = {(u, v): inside[u] for u, v in arcs}
        _supply(model, cut, inside, {cut.root: 1}, leaves_part, arcs, "part")
        return chosen(inside)
    step = {arc: model.new_bool_var(f"step_{name}") for arc, name in arcs.items()}
    for v in inside:
        model.add(sum(step[u, v] for u in cut.neighbors(v)) == inside[v] - int(v == cut.root))
        model.add(sum(step[v, u] for u in cut.neighbors(v)) <= inside[v])
    _supply(model, cut, inside, {cut.root: 1}, step, arcs, "part")
    return walk(cut.root, inside, step)


def _supply(
    model: Model,
    cut: Cut,
    member: Mapping[Node, Any],
    source: Mapping[Node, Any],
    is_open: Mapping[Arc, Any],
    names: Mapping[Arc, str],
    prefix: str,
) -> None:
    """Every member but the source keeps at least one unit of a flow along open arcs."""
    most = len(member)
    amount = {arc: model.new_int_var(0, most, f"{prefix}_{names[arc]}") for arc in names}
    for arc in amount:
        model.add(amount[arc] <= most * is_open[arc])
    for v in member:
        kept = sum(amount[u, v] - amount[v, u] for u in cut.neighbors(v))
        model.add(kept >= member[v] - most * source.get(v, 0))
