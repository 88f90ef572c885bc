"""What the cut and domination have in common: a graph, and a witness that lists nodes."""

from abc import abstractmethod
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping, Set
from dataclasses import dataclass, replace
from itertools import product
from typing import Any, Self

import numpy as np

from problems.boards.board import Board
from problems.boards.graph import Grid, Network, Node, label
from problems.drawing.picture import ABSENT, Picture
from problems.errors import InputError, InvalidWitness, Malformed, brief, listing


@dataclass(frozen=True, repr=False)
class GraphProblem(Board):
    _graph: Grid | Network

    def __post_init__(self) -> None:
        if not isinstance(self._graph, Grid | Network):
            raise InputError(f"make a {type(self).__name__} with from_grid or from_graph")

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

    @property
    def size(self) -> int:
        return len(self._graph)

    def _arc_count(self) -> int:
        return len(self._graph.ends) if isinstance(self._graph, Network) else 0

    def normalise(self, witness: Any) -> list[Node]:
        if isinstance(witness, np.ndarray):
            witness = witness.tolist()
        if isinstance(witness, str | bytes | Mapping) or not isinstance(witness, Iterable):
            raise Malformed(f"a witness is a collection of nodes, not {brief(witness)}")
        if not self._graph.has_all(nodes := list(witness)):
            nodes = [label(item) for item in nodes]
            if strangers := [node for node in nodes if node not in self._graph]:
                raise Malformed(f"not part of the instance: {listing(strangers)}")
            if self.shape:
                nodes = [(int(r), int(c)) for r, c in nodes]
        if isinstance(witness, Set):
            chosen = set(nodes)
            return [node for node in self.nodes if node in chosen]
        return nodes

    def parts(self, witness: Any) -> frozenset[Hashable]:
        return frozenset(self.normalise(witness))

    def numbered(self) -> Self:
        """The same graph with the labels 1 to n."""
        assert isinstance(self._graph, Network)
        number = dict(zip(self.nodes, range(1, self.size + 1), strict=True))
        graph = replace(self._graph, nodes=tuple(number.values()))
        return self._replace(_graph=graph, **self._relabelled(number))

    @abstractmethod
    def _relabelled(self, labels: Mapping[Node, Node]) -> dict[str, Any]:
        """The fields that name nodes, with these labels."""

    def _distinct(self, witness: Any) -> list[Node]:
        nodes = self.normalise(witness)
        if len(set(nodes)) < len(nodes):
            repeated = [node for node, times in Counter(nodes).items() if times > 1]
            raise InvalidWitness(f"listed more than once: {listing(repeated)}")
        return nodes

    def _picture(self, marks: Mapping[Node, tuple[int, str]], walls: bool, legend: str) -> Picture:
        """From the group and the text of each node."""
        graph = self._graph
        if isinstance(graph, Network):
            groups, texts = map(np.array, zip(*marks.values(), strict=True))
            return Picture(groups, texts, False, graph.nodes, graph.arcs, graph.directed, legend)
        cells = product(range(graph.rows), range(graph.columns))
        layers = zip(*(marks.get(cell, (ABSENT, "#")) for cell in cells), strict=True)
        groups, texts = (np.reshape(layer, (graph.rows, graph.columns)) for layer in layers)
        return Picture(groups, texts, walls, legend=legend)
