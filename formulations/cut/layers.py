"""A connected part that reaches far from the root has a node in every layer on the way."""

from collections.abc import Container, Mapping
from itertools import pairwise

from formulations.solver_types import CpModel, IntVar
from problems import Cut
from problems.boards.graph import Node


def add_layers(model: CpModel, cut: Cut, inside: dict[Node, IntVar]) -> None:
    """The layers are the distances from the root and, on a grid, the rows and the columns.

    They make the LP pay in full for the way to a distant heavy node.
    """
    _reached(model, inside, distances(cut, cut.root, inside), "distance")
    if cut.shape and cut.root == (0, 0):
        rows = _reached(model, inside, {v: v[0] for v in inside}, "row")
        columns = _reached(model, inside, {v: v[1] for v in inside}, "column")
        # A tree needs a vertical edge for each new row and a horizontal one for each new column.
        model.add(sum(inside.values()) >= sum(rows) + sum(columns) - 1)


def _reached(
    model: CpModel, inside: dict[Node, IntVar], level: Mapping[Node, int], name: str
) -> list[IntVar]:
    """For each level, whether the part has a node there. An edge spans at most one level."""
    layers: list[list[IntVar]] = [[] for _ in range(max(level.values()) + 1)]
    for v, depth in level.items():
        layers[depth].append(inside[v])
    reached = [model.new_bool_var(f"reaches_{name}{depth}") for depth in range(len(layers))]
    for literal, layer in zip(reached, layers, strict=True):
        model.add(literal <= sum(layer))
        for member in layer:
            model.add(literal >= member)
    for nearer, further in pairwise(reached):
        model.add(nearer >= further)
    return reached


def distances(cut: Cut, start: Node, within: Container[Node]) -> dict[Node, int]:
    """The steps from `start` to each node that it reaches through `within`, the nearest first."""
    distance, queue = {start: 0}, [start]
    for v in queue:
        for u in cut.neighbors(v):
            if u in within and u not in distance:
                distance[u] = distance[v] + 1
                queue.append(u)
    return distance
