"""The data of a cut, and the names of its rules, features and options."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from types import MappingProxyType
from typing import Any, Self

from problems.arguments import integer, table
from problems.boards.graph import Grid, Network, Node, node_weights
from problems.boards.graph_problem import GraphProblem
from problems.drawing.picture import PLAIN, Picture
from problems.errors import InputError, brief
from problems.limits import require_exact_total

_PERCENTAGE = re.compile(r"\s*([0-9]{1,9}(?:\.[0-9]{0,20})?|\.[0-9]{1,20})\s*%\s*")


def tolerance_in_units(tolerance: Any, values: Iterable[int]) -> int:
    """A whole number as it is. A percentage such as `1%` is of the total, and is rounded down."""
    if not isinstance(tolerance, str):
        return integer(tolerance, "the tolerance", least=0)
    if percentage := _PERCENTAGE.fullmatch(tolerance):
        return Fraction(percentage[1]) * abs(sum(values)) // 100
    raise InputError(
        f"the tolerance must be a whole number or a percentage such as 1%, not {brief(tolerance)}"
    )


@dataclass(frozen=True, repr=False)
class CutBoard(GraphProblem):
    """The data of a `Cut`, without its checker, files, generators and shrinking."""

    name = "cut"
    known_rules = ("split-rest", "path")
    known_features = ("tolerance", "missing-cells")
    known_traits = ("negative-values",)
    known_options = ("tolerance",)

    _values: tuple[int, ...]
    root: Node
    tolerance: int = 0
    rules: frozenset[str] = frozenset()

    def __post_init__(self) -> None:
        super().__post_init__()
        if self._graph.directed:
            raise InputError("a cut needs an undirected graph")
        if self.root not in self._graph:
            raise InputError(f"the root {brief(self.root)} is not a node")
        require_exact_total(sum(map(abs, self._values)), "values")
        require_exact_total(self.tolerance, "units of tolerance")

    @classmethod
    def from_grid(cls, values: Any, rules: Iterable[str] = (), *, tolerance: int | str = 0) -> Self:
        """A cut of a grid, whose root is its first cell.

        Args:
            values: Rows of integers, as lists, an array or a DataFrame. None is a missing cell.
            rules: Any of `split-rest` and `path`.
            tolerance: How far the two sums may differ: a number, or a share of the total as `"1%"`.

        >>> Cut.from_grid([[1, 1], [1, 3]]).check([(0, 0), (0, 1), (1, 0)])
        3
        """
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
        slack = tolerance_in_units(tolerance, present)
        return cls(grid, tuple(present), root, slack, cls.valid_rules(rules))

    @classmethod
    def from_graph(
        cls,
        graph: Any,
        weight: str | Mapping[Node, int] = "weight",
        root: Node = None,
        rules: Iterable[str] = (),
        *,
        tolerance: int | str = 0,
    ) -> Self:
        """A cut of a graph.

        Args:
            graph: An undirected networkx graph.
            weight: The node attribute that holds the values, or a mapping from node to value.
            root: The node whose part is to be smallest; by default the first.
            rules: Any of `split-rest` and `path`.
            tolerance: How far the two sums may differ: a number, or a share of the total as `"1%"`.

        >>> Cut.from_graph(nx.path_graph("abc"), {"a": 4, "b": 1, "c": 3}).check(["a"])
        1
        """
        network = Network.from_networkx(graph)
        values = node_weights(graph, weight)
        root = network.nodes[0] if root is None else root
        slack = tolerance_in_units(tolerance, values)
        return cls(network, values, root, slack, cls.valid_rules(rules))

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

    @property
    def particulars(self) -> list[str]:
        return [f"a total of {self.total:,}"]

    def _relabelled(self, labels: Mapping[Node, Node]) -> dict[str, Any]:
        return {"root": labels[self.root]}

    @property
    def traits(self) -> set[str]:
        return {"negative-values"} if min(self._values) < 0 else set()

    def with_options(self, *, tolerance: int | str | None = None, **others: Any) -> Self:
        super().with_options(**others)
        if tolerance is None:
            return self
        return self._replace(tolerance=tolerance_in_units(tolerance, self._values))

    @property
    def complexity(self) -> tuple[int, ...]:
        distance_from_ones = sum(abs(value - 1) for value in self._values)
        area = self.shape[0] * self.shape[1] if self.shape else self.size
        return area, self._arc_count(), self.tolerance, distance_from_ones

    def picture(self, witness: Any = None) -> Picture:
        if witness is None:
            marks = {node: (PLAIN, str(value)) for node, value in self.values.items()}
            return self._picture(marks, walls=True, legend="")
        walks = "path" in self.rules
        part = {node: f"[{step}]" if walks else "*" for step, node in enumerate(witness, start=1)}
        marks = {
            node: (1, f"{value}{part[node]}") if node in part else (2, str(value))
            for node, value in self.values.items()
        }
        legend = "[n] the path's steps" if walks else "* the root's part"
        return self._picture(marks, walls=True, legend=legend)
