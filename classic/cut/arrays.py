"""An instance as the arrays that kernels read. A node is its position in `cut.nodes`."""

from itertools import chain
from typing import NamedTuple

import numpy as np

from classic.jit import inline
from problems import Cut
from problems.boards.graph import Grid, Node


class Arrays(NamedTuple):
    """The neighbours of v are `adjacent[start[v] : start[v + 1]]`.

    The values are the instance's, divided by their greatest common divisor. The root's part must
    have a sum from `low` to `high`; an odd total can leave `low > high`.
    """

    values: np.ndarray
    start: np.ndarray
    adjacent: np.ndarray
    root: int
    low: int
    high: int
    whole_rest: bool
    path_only: bool


def as_arrays(cut: Cut) -> Arrays:
    # Negating every value keeps every cut, and lets a search count on heavy nodes to help.
    sign = -1 if cut.total < 0 else 1
    values = sign * np.array(cut._values, np.int64)
    unit = int(np.gcd.reduce(values)) or 1
    start, adjacent = _grid_edges(cut) if cut.shape else _graph_edges(cut)
    total = abs(cut.total)
    return Arrays(
        values // unit,
        start,
        adjacent,
        root=cut.nodes.index(cut.root),
        low=-((cut.tolerance - total) // (2 * unit)),
        high=(total + cut.tolerance) // (2 * unit),
        whole_rest="split-rest" not in cut.rules,
        path_only="path" in cut.rules,
    )


def witness(cut: Cut, part: np.ndarray) -> list[Node]:
    nodes = cut.nodes
    return [nodes[v] for v in part.tolist()]


@inline
def neighbours(board: Arrays, v: int) -> np.ndarray:
    return board.adjacent[board.start[v] : board.start[v + 1]]


def _graph_edges(cut: Cut) -> tuple[np.ndarray, np.ndarray]:
    position = {node: v for v, node in enumerate(cut.nodes)}
    around = [cut.neighbors(node) for node in cut.nodes]
    adjacent = np.fromiter(map(position.__getitem__, chain.from_iterable(around)), np.int64)
    return np.cumsum([0, *map(len, around)], dtype=np.int64), adjacent


def _grid_edges(cut: Cut) -> tuple[np.ndarray, np.ndarray]:
    around = cells_at(cut, ((-1, 0), (1, 0), (0, -1), (0, 1)))
    present = around < len(around)
    return np.append(0, present.sum(axis=1).cumsum()), around[present]


def cells_at(cut: Cut, steps: tuple[tuple[int, int], ...]) -> np.ndarray:
    """For each cell of a grid, the one at each step from it. Their number stands for none."""
    grid = cut._graph
    assert isinstance(grid, Grid)
    present = np.zeros((grid.rows + 2, grid.columns + 2), np.bool_)
    present[1:-1, 1:-1] = True
    for r, c in grid.missing:
        present[r + 1, c + 1] = False
    places = np.flatnonzero(present)
    position = np.full(present.size, len(places))
    position[places] = np.arange(len(places))
    return position[places[:, None] + np.dot(steps, (grid.columns + 2, 1))]
