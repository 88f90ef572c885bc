"""Where to search a method of plain domination, which takes no blocked nodes."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby
from random import Random
from typing import Any

from problems.boards.graph import Network
from problems.boards.rectangles import shapes
from problems.boards.space import Generator, Space, Vary, usual
from problems.domination.board import DominationBoard
from problems.domination.graphs import Edges, forcing_graph
from problems.errors import counted

_MOST_NODES = 2000


class _Unblocked(Space):
    restriction = "no blocked nodes"

    def fitted(self, board: DominationBoard) -> DominationBoard:
        return board._replace(blocked=frozenset())


class EmptyBoards(_Unblocked):
    family = "empty"

    def example(self, problem: Any) -> Any:
        return problem.from_grid(2, 2)

    def holds(self, board: DominationBoard) -> bool:
        return bool(board.shape) and not board.blocked

    def generators(self, problem: Any) -> Sequence[Generator]:
        return [usual(["empty"], "empty")]

    def exhaustive(self, problem: Any, cells: int) -> Iterator[Any]:
        return (problem.from_grid(*shape) for shape in shapes(cells))

    def exhaustive_count(self, cells: int) -> int:
        return len(shapes(cells))

    def exhaustive_text(self, cells: int) -> str:
        return f"every empty board of up to {counted(cells, 'cell')}"


class PlainGraphs(_Unblocked):
    family = "plain"

    def example(self, problem: Any) -> Any:
        return problem(Network.build(range(1, 5), [(0, 1), (1, 2), (2, 3), (3, 0)]))

    def holds(self, board: DominationBoard) -> bool:
        return not (board.shape or board.blocked)

    def generators(self, problem: Any) -> Sequence[Generator]:
        return [Generator("graph", _random, share=4), Generator("stars", _stars, forcing=True)]

    def exhaustive(self, problem: Any, cells: int) -> Iterator[Any]:
        """One graph of each isomorphism class."""
        edges = _atlas().get(cells, ())
        return (problem(Network.build(range(1, cells + 1), each)) for each in edges)

    def exhaustive_count(self, cells: int) -> int:
        return len(_atlas().get(cells, ()))

    def empty(self, problem: Any, rows: int, columns: int) -> None:
        return None

    def exhaustive_text(self, cells: int) -> str:
        return f"every graph of up to {counted(min(cells, max(_atlas())), 'node')}"


@cache
def _atlas() -> dict[int, list[Edges]]:
    """All graphs of up to seven nodes, by their number of nodes."""
    from networkx import graph_atlas_g

    by_size = groupby(graph_atlas_g(), len)
    return {size: [list(graph.edges) for graph in graphs] for size, graphs in by_size}


def _random(problem: Any, rng: Random, rows: int, columns: int, vary: Vary) -> Any:
    if rows * columns > _MOST_NODES:
        return None
    return vary(problem.families["plain"](problem, rng, rows, columns))


def _stars(problem: Any, rng: Random, rows: int, columns: int, vary: Vary) -> Any:
    return vary(problem(forcing_graph(rng, rows * columns)))
