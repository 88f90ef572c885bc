"""Families of domination instances."""

from collections.abc import Callable
from functools import partial
from random import Random

from problems.boards.graph import MOVES, Grid, Network, Node, random_network
from problems.domination.board import DominationBoard
from problems.domination.graphs import random_graph

Kind = type[DominationBoard]


def _blocked(rng: Random, nodes: tuple[Node, ...], share: float) -> frozenset[Node]:
    return frozenset(node for node in nodes if rng.random() < share)


def _spared(rng: Random, graph: Grid | Network, share: float) -> frozenset[Node]:
    """Blocks that spare a maximal independent set, which is a solution under either rule."""
    solution: set[Node] = set()
    for node in rng.sample(graph.nodes, len(graph)):
        if solution.isdisjoint(graph.predecessors(node)):
            solution.add(node)
    others = [node for node in graph.nodes if node not in solution]
    return frozenset(rng.sample(others, min(len(others), round(share * len(graph)))))


def _planted(cls: Kind, rng: Random, rows: int, columns: int, share: float) -> DominationBoard:
    grid = Grid(rows, columns)
    return cls(grid, _spared(rng, grid, share))


def _random(cls: Kind, rng: Random, rows: int, columns: int) -> DominationBoard:
    grid = Grid(rows, columns)
    return cls(grid, _blocked(rng, grid.nodes, rng.uniform(0.1, 0.5)))


def _infeasible(cls: Kind, rng: Random, rows: int, columns: int) -> DominationBoard:
    grid = Grid(rows, columns)
    victim = rng.choice(grid.nodes)
    return cls(grid, _blocked(rng, grid.nodes, 0.1) | {victim, *grid.successors(victim)})


def _weighted(cls: Kind, rng: Random, rows: int, columns: int) -> DominationBoard:
    grid = Grid(rows, columns)
    return cls(grid, _spared(rng, grid, 0.1), tuple(rng.randint(1, 9) for _ in grid.nodes))


def _chess(cls: Kind, rng: Random, rows: int, columns: int) -> DominationBoard:
    grid = Grid(rows, columns, piece=rng.choice(list(MOVES)))
    return cls(grid, _spared(rng, grid, 0.2))


def _graph(cls: Kind, rng: Random, rows: int, columns: int, directed: bool) -> DominationBoard:
    network = random_network(rng, rows * columns, directed)
    return cls(network, _spared(rng, network, 0.1))


def _plain(cls: Kind, rng: Random, rows: int, columns: int) -> DominationBoard:
    return cls(random_graph(rng, rows * columns, min(rows, columns)))


FAMILIES: dict[str, Callable[[Kind, Random, int, int], DominationBoard]] = {
    "planted": partial(_planted, share=0.3),
    "random": _random,
    "sparse": partial(_planted, share=0.1),
    "dense": partial(_planted, share=0.5),
    "empty": partial(_planted, share=0),
    "infeasible": _infeasible,
    "weighted": _weighted,
    "chess": _chess,
    "graph": partial(_graph, directed=False),
    "directed": partial(_graph, directed=True),
    "plain": _plain,
}
# Freely blocked boards come three times: they are the ones on which the two rules part.
USUAL = ("planted", "random", "sparse", "random", "dense", "random", "empty", "infeasible")
