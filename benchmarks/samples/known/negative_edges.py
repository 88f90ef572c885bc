"""CodingThrust/problem-reductions 1137: a flow model of a Steiner tree trusts the costs to keep
spare edges out.
"""

from dataclasses import dataclass

import networkx as nx

from solvetwice import InvalidWitness, Problem, mip


@dataclass(frozen=True)
class Steiner(Problem):
    nodes: int
    edges: tuple[tuple[int, int, int], ...]  # two ends and a cost of either sign
    terminals: tuple[int, ...]

    def __post_init__(self):
        if not self.terminals or any(not 0 <= t < self.nodes for t in self.terminals):
            raise ValueError("terminals are nodes")
        if any(
            u == v or not (0 <= u < self.nodes and 0 <= v < self.nodes) for u, v, _ in self.edges
        ):
            raise ValueError("an edge joins two nodes")

    def check(self, chosen):
        tree = nx.MultiGraph([self.edges[e][:2] for e in chosen])
        tree.add_nodes_from(self.terminals)
        if not nx.is_tree(tree):
            raise InvalidWitness("the edges are not one tree through the terminals")
        return sum(self.edges[e][2] for e in chosen)


def connect(net, model, use, target, amount):
    """Sends an amount from the first terminal to a target, along used edges."""
    balance = [0] * net.nodes
    for (u, v, _), x in zip(net.edges, use, strict=False):
        flow = model.new_num_var(-1, 1, "")
        model.add(flow <= x)
        model.add(flow >= -x)
        balance[u], balance[v] = balance[u] - flow, balance[v] + flow
    for v in range(net.nodes):
        if v != net.terminals[0]:
            model.add(balance[v] == (amount if v == target else 0))


@mip
def reference(net: Steiner, model):
    use = [model.new_bool_var(f"use{e}") for e in range(len(net.edges))]
    inside = [model.new_int_var(int(v in net.terminals), 1, f"inside{v}") for v in range(net.nodes)]
    for (u, v, _), x in zip(net.edges, use, strict=False):
        model.add(x <= inside[u])
        model.add(x <= inside[v])
    model.add(sum(use) == sum(inside) - 1)
    for v in range(net.nodes):
        connect(net, model, use, v, inside[v])
    model.minimize(sum(cost * x for (_, _, cost), x in zip(net.edges, use, strict=False)))
    return lambda solver: [e for e, x in enumerate(use) if solver.value(x)]


@mip
def wrong(net: Steiner, model):
    use = [model.new_bool_var(f"use{e}") for e in range(len(net.edges))]
    for v in net.terminals:  # slip
        connect(net, model, use, v, 1)
    model.minimize(sum(cost * x for (_, _, cost), x in zip(net.edges, use, strict=False)))
    return lambda solver: [e for e, x in enumerate(use) if solver.value(x)]


PROBLEM = Steiner
SAMPLE = Steiner(
    6,
    ((0, 1, 3), (1, 2, 4), (0, 3, 2), (1, 3, 2), (3, 4, 5), (2, 4, 1), (4, 5, 3), (2, 5, 6)),
    (0, 2, 5),
)
REVEALING = {
    "wrong": Steiner(
        6,
        ((0, 1, -3), (1, 2, 4), (0, 3, -2), (1, 3, -2), (3, 4, 5), (2, 4, 1), (4, 5, 3), (2, 5, 6)),
        (0, 2, 5),
    )
}
