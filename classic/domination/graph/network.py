"""A domination instance as arrays."""

from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

import numpy as np

from classic.incumbent import Incumbent
from classic.sparse import Flags, Indices, Integers, Lists, components, group
from problems import Budget, Domination
from problems.boards.graph import MOVES, Node
from problems.boards.graph import Network as Graph

_SIDES = ((-1, 0), (0, -1), (0, 1), (1, 0))
_BYTES_AN_ARC = 100  # at the peak, with the copies that reductions and searches make
_ARCS_A_SLICE = 2**16


class Network(NamedTuple):
    """Choose candidates of least total weight that cover every demand, with no two in conflict.

    A vertex is a demand if it has coverers. At first every vertex is one, and the unblocked ones
    are candidates; reductions take these roles away one by one.
    """

    weight: Integers
    candidate: Flags
    covers: Lists  # the demands that a piece on each vertex meets, in rising order
    coverers: Lists  # the same the other way round
    conflicts: Lists  # under `independent`, the candidates next to each candidate

    @property
    def size(self) -> int:
        return len(self.weight)

    def cost(self, chosen: Flags) -> int:
        return int(self.weight[chosen].sum())

    def incumbent(self) -> Incumbent:
        """One with no placement yet."""
        unit = int(np.gcd.reduce(self.weight)) or 1
        return Incumbent(self.cost, int(self.weight.sum()) + unit, unit=unit)

    def links(self) -> Lists:
        """For each vertex, those that share a constraint with it. Some are listed twice."""
        relations = (self.covers, self.coverers, self.conflicts)
        owners = np.concatenate([lists.owners() for lists in relations])
        return group(owners, np.concatenate([lists.items for lists in relations]), self.size)

    def restricted(self, candidate: Flags, demand: Flags) -> "Network":
        """The network in which only these vertices keep their roles."""
        return Network(
            self.weight,
            candidate,
            between(self.covers, candidate, demand),
            between(self.coverers, demand, candidate),
            between(self.conflicts, candidate, candidate),
        )

    def components(self) -> Iterator[tuple[Indices, "Network"]]:
        """Each connected component that has a candidate, with its vertices; the smallest first."""
        found = components(self.links(), np.flatnonzero(self.candidate))
        place = np.empty(self.size, np.int32)
        relations = (self.covers, self.coverers, self.conflicts)
        for i in np.argsort(found.lengths(), kind="stable"):
            vertices = np.sort(found.of(i))
            place[vertices] = np.arange(len(vertices))
            kept = (lists.select(vertices) for lists in relations)
            renumbered = (Lists(start, place[items]) for start, items in kept)
            yield vertices, Network(self.weight[vertices], self.candidate[vertices], *renumbered)


def between(lists: Lists, owners: Flags, items: Flags) -> Lists:
    """The lists with only the entries whose owner and item are both flagged."""
    kept = np.repeat(owners, lists.lengths()) & items[lists.items]
    return Lists(np.append(0, np.cumsum(kept))[lists.start], lists.items[kept])


def network_of(board: Domination, budget: Budget) -> Network:
    """All of the instance but the rule `connected`."""
    candidate, arcs = _candidates_and_arcs(board, budget)
    size = len(candidate)
    batches = [arcs] if board.distance == 1 else _paths(arcs, size, board.distance)
    loops = [] if "total" in board.rules else [np.tile(np.arange(size, dtype=np.int32), (2, 1))]
    tails, heads = _gathered(chain(loops, batches), budget)
    usable = candidate[tails]
    covers = group(heads[usable], tails[usable], size).inverse(size)
    budget.require()
    conflicts = _adjacent(board, candidate & ("independent" in board.rules), arcs)
    return Network(_weights(board, size), candidate, covers, covers.inverse(size), conflicts)


def adjacency(board: Domination, members: Flags, budget: Budget) -> Lists:
    """For each of these vertices, those of them that an arc joins to it in either direction."""
    return _adjacent(board, members, _candidates_and_arcs(board, budget)[1])


def _adjacent(board: Domination, members: Flags, arcs: Indices) -> Lists:
    ends = arcs[:, members[arcs[0]] & members[arcs[1]]]
    if "directed" in board.features:
        ends = np.concatenate([ends, ends[::-1]], axis=1)
    return group(ends[0], ends[1], len(members)).inverse(len(members))


def _candidates_and_arcs(board: Domination, budget: Budget) -> tuple[Flags, Indices]:
    batches: Iterable[Indices]
    if isinstance(graph := board._graph, Graph):
        size, blocked = len(graph), [graph.position[node] for node in board.blocked]
        batches = [graph.steps().T.astype(np.int32)]
    else:
        numbers = _numbers((graph.rows, graph.columns))
        size, blocked = numbers.size, [int(numbers[cell]) for cell in board.blocked]
        batches = _board_arcs(board.piece, numbers)
    candidate = np.ones(size, np.bool_)
    candidate[blocked] = False
    return candidate, _gathered(batches, budget)


def _gathered(batches: Iterable[Indices], budget: Budget) -> Indices:
    """Batches of arcs as one array: a row of tails and a row of heads."""
    arcs, count = [np.empty((2, 0), np.int32)], 0
    for batch in batches:
        arcs.append(batch)
        count += batch.shape[1]
        budget.require(count * _BYTES_AN_ARC if count > 2**16 else 0)
    return np.concatenate(arcs, axis=1)


def _paths(arcs: Indices, size: int, longest: int) -> Iterator[Indices]:
    """An arc from each vertex to every other one that a path of at most that length leads to."""
    successors = group(arcs[0], arcs[1], size)
    onward = [successors.of(vertex).tolist() for vertex in range(size)]
    tails: list[int] = []
    heads: list[int] = []
    for source in range(size):
        reached, level, length = {source}, {source}, 0
        while level and length < longest:
            level = set(chain.from_iterable(onward[vertex] for vertex in level)) - reached
            reached |= level
            length += 1
        heads += reached - {source}
        tails += [source] * (len(reached) - 1)
        if len(heads) > _ARCS_A_SLICE or source == size - 1:
            yield np.array([tails, heads], np.int32)
            tails, heads = [], []


def nodes_of(board: Domination, chosen: Flags) -> list[Node]:
    if board.shape is None:
        return [board.nodes[i] for i in np.flatnonzero(chosen).tolist()]
    return list(zip(*np.array(np.nonzero(chosen[_numbers(board.shape)])).tolist(), strict=True))


def _numbers(shape: tuple[int, int]) -> Indices:
    """A board's vertices are numbered along its short side, which is the best order to sweep."""
    numbers = np.arange(shape[0] * shape[1], dtype=np.int32)
    return numbers.reshape(shape, order="C" if shape[0] >= shape[1] else "F")


def _weights(board: Domination, size: int) -> Integers:
    if "weights" not in board.features:
        return np.ones(size, np.int64)
    weights = np.fromiter(board.weights.values(), np.int64, size)
    if board.shape is not None:
        weights[_numbers(board.shape).ravel()] = weights.copy()
    return weights


def _board_arcs(piece: str | None, numbers: Indices) -> Iterator[Indices]:
    steps, slides = MOVES[piece] if piece else (_SIDES, False)
    rows, columns = numbers.shape
    for step in steps:
        for distance in range(1, max(rows, columns) if slides else 2):
            down, right = step[0] * distance, step[1] * distance
            if abs(down) >= rows or abs(right) >= columns:
                break
            tails = numbers[_shifted(rows, -down), _shifted(columns, -right)]
            heads = numbers[_shifted(rows, down), _shifted(columns, right)]
            yield np.stack([tails.ravel(), heads.ravel()])


def _shifted(length: int, by: int) -> slice:
    return slice(max(0, by), length + min(0, by))
