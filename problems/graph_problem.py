"""What the cut and domination have in common: a graph, and a witness that lists nodes."""

from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Set
from dataclasses import dataclass
from typing import Any

import numpy as np

from problems.base import Problem
from problems.errors import InvalidWitness, brief, listing
from problems.graph import Grid, Network, Node


@dataclass(frozen=True, repr=False)
class GraphProblem(Problem):
    _graph: Grid | Network

    @property
    def nodes(self) -> tuple[Node, ...]:
        """Every node; on a grid, the (row, column) pairs in row-major order."""
        return self._graph.nodes

    def neighbors(self, node: Node) -> tuple[Node, ...]:
        """The nodes next to `node`. In a directed graph, those with an arc into it."""
        return self._graph.predecessors(node)

    @property
    def shape(self) -> tuple[int, int] | None:
        """(rows, columns) on a grid, otherwise None."""
        return (self._graph.rows, self._graph.columns) if isinstance(self._graph, Grid) else None

    def normalise(self, witness: Any) -> list[Node]:
        if isinstance(witness, np.ndarray):
            witness = witness.tolist()
        if isinstance(witness, str | bytes | Mapping) or not isinstance(witness, Iterable):
            raise InvalidWitness(f"a witness is a collection of nodes, not {brief(witness)}")
        nodes = [label(item) for item in witness]
        if strangers := [node for node in nodes if node not in self._graph]:
            raise InvalidWitness(f"not part of the instance: {listing(strangers)}")
        if self.shape:
            nodes = [(int(r), int(c)) for r, c in nodes]
        if isinstance(witness, Set):
            chosen = set(nodes)
            return [node for node in self.nodes if node in chosen]
        return nodes

    def parts(self, witness: Any) -> frozenset[Hashable]:
        return frozenset(self.normalise(witness))

    def _distinct(self, witness: Any) -> list[Node]:
        nodes = self.normalise(witness)
        if repeated := [node for node, times in Counter(nodes).items() if times > 1]:
            raise InvalidWitness(f"listed more than once: {listing(repeated)}")
        return nodes


def label(item: Any) -> Node:
    """A node as JSON or numpy hands it back: lists become the tuples that they were."""
    if isinstance(item, np.ndarray):
        item = item.tolist()
    return tuple(map(label, item)) if isinstance(item, list) else item
