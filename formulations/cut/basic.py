"""The textbook model of the cut, on its own."""

from formulations import cpsat
from formulations.engines.interface import Decoder
from formulations.solver_types import CpModel
from problems import Cut


@cpsat(
    supports=("missing-cells",),
    reach=lambda cut: "it takes up to 25 nodes" if len(cut.nodes) > 25 else None,
)
def basic(cut: Cut, model: CpModel) -> Decoder:
    """The textbook model: a Boolean for each node's side, and a spanning tree in each part.

    Every node but two roots has a parent on its own side. Depths keep parents from forming cycles.

    >>> solve(Cut.from_grid([[1, 1], [1, 3]]), "cpsat.basic").value
    3
    """
    inside = {v: model.new_bool_var(f"inside{v!r}") for v in cut.nodes}
    model.add(inside[cut.root] == 1)
    model.add(2 * sum(cut.values[v] * inside[v] for v in inside) == cut.total)
    model.minimize(sum(inside.values()))

    depth = {v: model.new_int_var(0, len(inside) - 1, f"depth{v!r}") for v in inside}
    rest_root = {v: model.new_bool_var(f"rest_root{v!r}") for v in inside if v != cut.root}
    model.add_exactly_one(rest_root.values())
    for v in rest_root:
        model.add_implication(rest_root[v], ~inside[v])
        parent = {u: model.new_bool_var(f"parent{v, u}") for u in cut.neighbors(v)}
        model.add_exactly_one([rest_root[v], *parent.values()])
        for u in parent:
            model.add(inside[u] == inside[v]).only_enforce_if(parent[u])
            model.add(depth[u] < depth[v]).only_enforce_if(parent[u])
    return lambda solver: [v for v in inside if solver.value(inside[v])]
