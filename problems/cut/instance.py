"""An instance of the connected equal-sum cut."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from types import MappingProxyType
from typing import Any, Self

from problems.arguments import integer, table
from problems.cut import checker
from problems.errors import InputError, brief
from problems.graph import Grid, Network, Node, node_weights
from problems.graph_problem import GraphProblem
from problems.limits import require_exact_total


@dataclass(frozen=True, repr=False)
class Cut(GraphProblem):
    """Split the nodes into two non-empty connected parts of equal sum, the root's part smallest.

    The objective is the number of nodes in the root's part, and a witness lists them. Under
    `split-rest` the other part may fall apart. Under `path` the witness is a simple path from
    the root, in walking order. The sums may differ by up to `tolerance`.
    """

    name = "cut"
    known_rules = ("split-rest", "path")

    _values: tuple[int, ...]
    root: Node
    tolerance: int = 0
    rules: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        if self._graph.directed:
            raise InputError("a cut needs an undirected graph")
        if self.root not in self._graph:
            raise InputError(f"the root {brief(self.root)} is not a node")
        require_exact_total(sum(map(abs, self._values)), "values")
        require_exact_total(self.tolerance, "units of tolerance")

    @classmethod
    def from_grid(cls, values: Any, rules: Iterable[str] = (), *, tolerance: int = 0) -> Self:
        """A grid of integers, with None for a missing cell. The root is its first cell."""
        rows = table(values, "the grid")
        missing, present = [], []
        for r, row in enumerate(rows):
            for c, value in enumerate(row):
                if value is None:
                    missing.append((r, c))
                else:
                    present.append(value if type(value) is int else integer(value, f"cell {r, c}"))
        if not present:
            raise InputError("every cell of the grid is missing")
        grid = Grid(len(rows), len(rows[0]), frozenset(missing))
        root = next((r, c) for r, row in enumerate(rows) for c in range(len(row)) if (r, c) in grid)
        slack = integer(tolerance, "the tolerance", least=0)
        return cls(grid, tuple(present), root, slack, cls.valid_rules(rules))

    @classmethod
    def from_graph(
        cls,
        graph: Any,
        weight: str | Mapping[Node, int] = "weight",
        root: Node = None,
        rules: Iterable[str] = (),
        *,
        tolerance: int = 0,
    ) -> Self:
        """An undirected networkx graph with integer node weights. The root defaults to the first."""
        network = Network.from_networkx(graph)
        return cls(
            network,
            node_weights(graph, weight),
            network.nodes[0] if root is None else root,
            integer(tolerance, "the tolerance", least=0),
            cls.valid_rules(rules),
        )

    @cached_property
    def values(self) -> Mapping[Node, int]:
        """The value of each node, in the order of `nodes`."""
        return MappingProxyType(dict(zip(self.nodes, self._values, strict=True)))

    @cached_property
    def total(self) -> int:
        return sum(self._values)

    @property
    def features(self) -> frozenset[str]:
        has = {
            "tolerance": self.tolerance > 0,
            "missing-cells": isinstance(self._graph, Grid) and bool(self._graph.missing),
        }
        return frozenset(feature for feature in has if has[feature])

    def check(self, witness: Any) -> int:
        return checker.check(self, self._distinct(witness))
