"""The two kinds of graph behind an instance: a grid, and a network with the user's labels."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import Enum
from functools import cached_property
from itertools import chain, filterfalse, pairwise, product
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from problems.arguments import Cell, integer
from problems.boards.rectangles import thinnings
from problems.errors import InputError, brief, unknown
from problems.frozen import Frozen
from problems.limits import MAX_CELLS, MAX_EDGES, require_at_most

Node = Any  # (row, column) on a grid; otherwise any hashable label
Flags = NDArray[np.bool_]
Ends = NDArray[np.integer]  # of arcs, in two columns

_INDEX = (int, np.integer)
_STRAIGHT = ((-1, 0), (0, -1), (0, 1), (1, 0))
_DIAGONAL = ((-1, -1), (-1, 1), (1, -1), (1, 1))
_LEAPS = ((-2, -1), (-2, 1), (-1, -2), (-1, 2), (1, -2), (1, 2), (2, -1), (2, 1))
# For each piece: its steps, and whether it slides along them to the edge of the board.
MOVES = {
    "king": (_STRAIGHT + _DIAGONAL, False),
    "knight": (_LEAPS, False),
    "queen": (_STRAIGHT + _DIAGONAL, True),
    "rook": (_STRAIGHT, True),
}


@dataclass(frozen=True)
class Grid(Frozen):
    """Cells in row-major order. Neighbours share a side, or are one move of `piece` apart."""

    rows: int
    columns: int
    missing: frozenset[Cell] = frozenset()
    piece: str | None = None
    directed = False

    def __post_init__(self) -> None:
        require_at_most(self.rows * self.columns, MAX_CELLS, "cells")
        if self.piece is not None and self.piece not in list(MOVES):
            raise unknown("piece", self.piece, MOVES)

    def __len__(self) -> int:
        return self.rows * self.columns - len(self.missing)

    def __contains__(self, node: Node) -> bool:
        return bool(
            isinstance(node, tuple)
            and len(node) == 2
            and isinstance(node[0], _INDEX)
            and isinstance(node[1], _INDEX)
            and 0 <= node[0] < self.rows
            and 0 <= node[1] < self.columns
            and node not in self.missing
        )

    @cached_property
    def nodes(self) -> tuple[Node, ...]:
        cells = product(range(self.rows), range(self.columns))
        return tuple(cell for cell in cells if cell not in self.missing)

    def successors(self, node: Node) -> tuple[Node, ...]:
        return self._moves(node, *MOVES[self.piece]) if self.piece else self._sides(node)

    predecessors = successors

    def has_all(self, nodes: list[Any]) -> bool:
        """Whether each is a cell, as a tuple of two ints. It is quick on a long list."""
        if set(map(type, nodes)) != {tuple} or set(map(len, nodes)) != {2}:
            return False
        indices = list(chain.from_iterable(nodes))
        if set(map(type, indices)) != {int} or min(indices) < 0:
            return False
        is_within = max(indices[::2]) < self.rows and max(indices[1::2]) < self.columns
        return is_within and (not self.missing or self.missing.isdisjoint(nodes))

    def flags(self, nodes: Iterable[Node]) -> Flags:
        """A mask of these cells."""
        indices = np.fromiter(chain.from_iterable(nodes), np.intp)
        flags = np.zeros((self.rows, self.columns), np.bool_)
        flags[indices[::2], indices[1::2]] = True
        return flags

    def onward(self, flags: Flags) -> Flags:
        """A mask of the cells that are one move from a flagged one, if none is missing."""
        steps, slides = MOVES[self.piece] if self.piece else (_STRAIGHT, False)
        reached = np.zeros_like(flags)
        for down, right in steps:
            moved = _shifted(flags, down, right)
            for doubling in range(max(flags.shape).bit_length() if slides else 0):
                moved |= _shifted(moved, down << doubling, right << doubling)
            reached |= moved
        return reached

    def _sides(self, node: Node) -> tuple[Node, ...]:
        r, c = node
        sides = ((r - 1, c), (r, c - 1), (r, c + 1), (r + 1, c))
        if 0 < r < self.rows - 1 and 0 < c < self.columns - 1 and not self.missing:
            return sides
        within = [(r, c) for r, c in sides if 0 <= r < self.rows and 0 <= c < self.columns]
        return tuple(filterfalse(self.missing.__contains__, within))

    def _moves(self, node: Node, steps: tuple[Cell, ...], slides: bool) -> tuple[Node, ...]:
        found = []
        for down, right in steps:
            r, c = node[0] + down, node[1] + right
            while 0 <= r < self.rows and 0 <= c < self.columns:
                if (r, c) not in self.missing:
                    found.append((r, c))
                if not slides:
                    break
                r, c = r + down, c + right
        return tuple(found)


def _shifted(mask: Flags, down: int, right: int) -> Flags:
    def span(length: int, by: int) -> slice:
        return slice(max(0, by), max(0, length + min(0, by)))

    (rows, columns), moved = mask.shape, np.zeros_like(mask)
    moved[span(rows, down), span(columns, right)] = mask[span(rows, -down), span(columns, -right)]
    return moved


@dataclass(frozen=True)
class Network(Frozen):
    """Labelled nodes and sorted arcs between their positions, with no loops and no repeats.

    The arcs are kept as the bytes of an array, which are quick to send, compare and hash.
    """

    nodes: tuple[Node, ...]
    _ends: bytes = field(repr=False)
    directed: bool = False

    @classmethod
    def build(
        cls, nodes: Iterable[Node], arcs: Iterable[tuple[int, int]] | Ends, directed: bool = False
    ) -> "Network":
        labels = tuple(nodes)
        require_at_most(len(labels), MAX_CELLS, "nodes")
        if not labels:
            raise InputError("the graph has no nodes")
        if not isinstance(arcs, np.ndarray):
            arcs = np.fromiter(chain.from_iterable(arcs), np.int64).reshape(-1, 2)
        tails, heads = arcs[arcs[:, 0] != arcs[:, 1]].astype(np.int64).T
        if not directed:
            tails, heads = np.minimum(tails, heads), np.maximum(tails, heads)
        keys = np.sort(tails * len(labels) + heads)
        distinct = keys[np.diff(keys, prepend=-1) > 0]
        require_at_most(len(distinct), MAX_EDGES, "edges")
        ends = np.column_stack(np.divmod(distinct, len(labels)))
        return cls(labels, ends.astype("<i4").tobytes(), directed)

    @property
    def ends(self) -> Ends:
        """A row for each arc: the positions of its tail and its head."""
        return np.frombuffer(self._ends, "<i4").reshape(-1, 2)

    @cached_property
    def arcs(self) -> tuple[tuple[int, int], ...]:
        return tuple(zip(*self.ends.T.tolist(), strict=True))

    @cached_property
    def position(self) -> Mapping[Node, int]:
        return dict(zip(self.nodes, range(len(self.nodes)), strict=True))

    @property
    def is_numbered(self) -> bool:
        """Whether its nodes are 1 to n in order, as in PACE's format."""
        return self.nodes == tuple(range(1, len(self.nodes) + 1))

    def steps(self) -> Ends:
        """Like `ends`, with an edge in both directions."""
        return self.ends if self.directed else np.concatenate([self.ends[:, ::-1], self.ends])

    @classmethod
    def from_networkx(cls, graph: Any) -> "Network":
        if not hasattr(graph, "is_directed"):
            raise InputError(f"expected a networkx graph, not {brief(graph)}")
        require_at_most(len(graph), MAX_CELLS, "nodes")
        position = {node: i for i, node in enumerate(graph)}
        arcs = ((position[u], position[v]) for u, v in graph.edges())
        return cls.build(position, arcs, graph.is_directed())

    def __len__(self) -> int:
        return len(self.nodes)

    def __contains__(self, node: Node) -> bool:
        try:
            return node in self.position
        except TypeError:
            return False

    def has_all(self, nodes: list[Any]) -> bool:
        """Whether each is a node as it stands. It is quick on a long list."""
        try:
            return all(map(self.position.__contains__, nodes))
        except TypeError:
            return False

    def flags(self, nodes: Iterable[Node]) -> Flags:
        """True at the position of each of these nodes."""
        flags = np.zeros(len(self.nodes), np.bool_)
        flags[np.fromiter(map(self.position.__getitem__, nodes), np.intp)] = True
        return flags

    def onward(self, flags: Flags) -> Flags:
        """Flags for the successors of the flagged nodes."""
        tails, heads = self.steps().T
        return np.bincount(heads[flags[tails]], minlength=len(flags)) > 0

    def successors(self, node: Node) -> tuple[Node, ...]:
        return self._heads[node]

    def predecessors(self, node: Node) -> tuple[Node, ...]:
        return self._tails[node]

    def induced(self, kept: list[int], merged: Iterable[tuple[int, int]] = ()) -> "Network":
        """The subgraph on the nodes at these positions. In a `merged` pair, the second node is
        dropped and the first inherits its arcs."""
        at = {old: new for new, old in enumerate(kept)}
        at |= {dropped: at[heir] for heir, dropped in merged}
        arcs = ((at[u], at[v]) for u, v in self.arcs if u in at and v in at)
        return self.build((self.nodes[i] for i in kept), arcs, self.directed)

    def with_fewer_arcs(self) -> Iterator["Network"]:
        for kept in [[], *thinnings(len(self.arcs))]:
            yield Network(self.nodes, self.ends[kept].tobytes(), self.directed)

    @cached_property
    def _heads(self) -> dict[Hashable, tuple[Node, ...]]:
        return self._adjacency(*self.steps().T)

    @cached_property
    def _tails(self) -> dict[Hashable, tuple[Node, ...]]:
        return self._adjacency(*self.ends.T[::-1]) if self.directed else self._heads

    def _adjacency(self, tails: Ends, heads: Ends) -> dict[Hashable, tuple[Node, ...]]:
        listed = tuple(map(self.nodes.__getitem__, heads[tails.argsort(kind="stable")].tolist()))
        stops = np.bincount(tails, minlength=len(self.nodes)).cumsum().tolist()
        lists = (listed[start:stop] for start, stop in pairwise([0, *stops]))
        return dict(zip(self.nodes, lists, strict=True))


def node_weights(graph: Any, weight: str | Mapping[Node, Any]) -> tuple[int, ...]:
    """The weight of each node of a networkx graph, from a node attribute or a mapping."""
    if isinstance(weight, str):
        given = {node: data[weight] for node, data in graph.nodes(data=True) if weight in data}
    elif hasattr(weight, "items"):  # a mapping, or a pandas Series
        given = dict(weight.items())
    else:
        raise InputError(f"weight must be an attribute's name or a mapping, not {brief(weight)}")
    for node in graph:
        if node not in given:
            name = f"attribute {weight!r}" if isinstance(weight, str) else "weight"
            raise InputError(f"node {brief(node)} has no {name}")
    return tuple(integer(given[node], f"the weight of node {brief(node)}") for node in graph)


def take_component(start: Node, rest: set[Node], beside: Callable[[Node], Any]) -> list[Node]:
    """`start` and the nodes joined to it within `rest`, from which they are removed."""
    rest.discard(start)
    reached = [start]
    for node in reached:
        onward = rest.intersection(beside(node))
        rest -= onward
        reached += onward
    return reached


def label(item: Any) -> Node:
    """A node as JSON or numpy hands it back: lists become the tuples that they were."""
    if isinstance(item, np.ndarray):
        item = item.tolist()
    return tuple(map(label, item)) if isinstance(item, list) else item


def has_json_form(node: Node) -> bool:
    """Whether a label comes back from JSON equal."""
    if isinstance(node, tuple):
        return all(map(has_json_form, node))
    is_real = isinstance(node, float | np.floating) and math.isfinite(node)
    return is_real or (
        isinstance(node, str | int | np.integer | None) and not isinstance(node, Enum)
    )


def random_network(rng: Random, size: int, directed: bool = False) -> Network:
    """A sparse connected graph: a random tree, and half as many arcs again."""
    arcs = [(rng.randrange(v), v) for v in range(1, size)]
    arcs += [(rng.randrange(size), rng.randrange(size)) for _ in range(size // 2)]
    return Network.build(range(size), arcs, directed)
