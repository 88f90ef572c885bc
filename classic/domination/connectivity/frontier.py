"""Frontier-based search: a decision diagram of all the connected placements.

A state has two words. `labels` holds the connected components of the frontier's pieces, or is
CLOSED once the only one has left it. `covered` has a bit for each open demand.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from classic.connectivity import (
    ALL_FREE,
    CLOSED,
    DEAD,
    MOST_SLOTS,
    SLOT_BITS,
    SLOTS,
    joined,
    released,
)
from classic.domination.graph.network import Network
from classic.domination.paths import SKIP, TAKE, each_path
from classic.hashing import intern_pair, table_for
from classic.incumbent import Incumbent
from classic.jit import kernel, subroutine
from classic.sparse import Flags, Indices, Integers, Lists, components
from classic.turns import Steps
from problems import Budget, LimitReached

_NO_WAY = 2**62  # above the weight of any placement
_MOST_OPEN_DEMANDS = 63
_STATES_A_SLICE = 2**16
_BYTES_A_STATE = 80  # while its children are made
_LABELS, _COVERED = range(2)


class Step(NamedTuple):
    """The decision on one candidate. Sets of slots and of open demands have a bit for each."""

    vertex: int
    slot: int  # as a set of one
    touching: int  # the slots of its decided neighbours
    leaving: int  # the slots that have no undecided neighbour after this step
    covers: int
    closing: int  # the demands of which it is the last candidate


@kernel
def _expand(
    states: Integers, step: Step, children: Indices, following: Integers, table: Indices, count: int
) -> int:
    """Fill in each state's two children. New ones join the `count` states of `following`, and the
    hash table that holds their positions. Returns the new count."""
    for i in range(len(states)):
        for choice in range(2):
            children[i, choice] = DEAD
            covered = states[i, _COVERED] | (choice * step.covers)
            if step.closing & ~covered:
                continue
            covered &= ~step.closing
            labels = _relabelled(states[i, _LABELS], step, choice)
            if labels != DEAD:
                children[i, choice] = child = intern_pair(table, following, count, labels, covered)
                count = max(count, child + 1)
    return count


@subroutine
def _relabelled(labels: int, step: Step, choice: int) -> int:
    """The labels after a step, or DEAD if the pieces can no longer be connected."""
    if labels == CLOSED:
        return DEAD if choice == TAKE else CLOSED
    pieces = SLOTS & ~(labels & (labels >> 1) & (labels >> 2) & (labels >> 3))  # the slots in use
    if choice == TAKE:
        labels = joined(labels, step.slot, step.touching & pieces)
        pieces |= step.slot
    labels, pieces = released(labels, pieces, step.leaving)
    return pieces if pieces in (DEAD, CLOSED) else labels


class Frontier:
    """The optimal connected placements of a narrow network, by deciding candidates in order.

    The frontier is the decided candidates that have an undecided neighbour. A demand is open from
    the decision on its first candidate to that on its last.
    """

    share = 3  # in a race: it starts only where it is likely to end

    def __init__(self, net: Network, adjacent: Lists, incumbent: Incumbent, budget: Budget) -> None:
        self.net, self.adjacent, self.incumbent, self.budget = net, adjacent, incumbent, budget
        self._steps: list[Step] = []
        self._layers: list[Indices] = []  # for each step, the two children of each state

    def optimise(self) -> Steps["Frontier"]:
        self._steps = yield from _best_plan(self.net, self.adjacent)
        last_states = yield from self._build()
        if (yield from self._keep_lightest_paths(last_states)):
            self.incumbent.offer(next(self.placements()))
        self.incumbent.close()
        return self

    def _build(self) -> Steps[int]:
        """Returns the number of states at the end: one if there is a placement."""
        states, layers = np.array([[ALL_FREE, 0]]), []  # which are freed at a memory limit
        for step in self._steps:
            self.budget.require(_BYTES_A_STATE * len(states))
            children = np.empty((len(states), 2), np.int32)
            following, count = np.empty((2 * len(states), 2), np.int64), 0
            table = table_for(3 * len(states) // 2 + 1)
            for first in range(0, len(states), _STATES_A_SLICE):
                part = slice(first, first + _STATES_A_SLICE)
                count = _expand(states[part], step, children[part], following, table, count)
                yield 10_000 + 100 * len(children[part])
            layers.append(children)
            states = following[:count]
        self._layers = layers
        return len(states)

    def _keep_lightest_paths(self, last_states: int) -> Steps[bool]:
        """Cut every edge that is on no lightest path to the end. False if there is no path."""
        to_go = np.zeros(last_states, np.int64)
        for step, children in zip(reversed(self._steps), reversed(self._layers), strict=True):
            through = np.append(to_go, _NO_WAY)[children]  # DEAD indexes the last entry
            through[:, TAKE] += self.net.weight[step.vertex]
            to_go = np.minimum(through[:, SKIP], through[:, TAKE])
            children[through > to_go[:, None]] = DEAD
            yield 10_000 + 20 * len(children)
        return bool(to_go[0] < _NO_WAY)

    def placements(self) -> Iterator[Flags]:
        """Each optimal placement, once `optimise` has found one."""
        vertices = np.array([step.vertex for step in self._steps])
        for taken in each_path(self._layers):
            chosen = np.zeros(self.net.size, np.bool_)
            chosen[vertices] = taken
            yield chosen

    def count(self) -> Steps[int]:
        yield from self.optimise()
        if self.incumbent.solution is None:
            return 0
        states, ways = np.zeros(1, np.int32), np.ones(1, object)
        for layer in self._layers:
            children = layer[states].ravel()
            paths = np.repeat(ways, 2)[children != DEAD]
            states, position = np.unique(children[children != DEAD], return_inverse=True)
            ways = np.zeros(len(states), object)
            np.add.at(ways, position, paths)
            yield 30_000 + 200 * len(children)
        return ways[0]


def _best_plan(net: Network, adjacent: Lists) -> Steps[list[Step]]:
    """The better of two orders: as numbered, and breadth first from a far vertex."""
    numbered = np.flatnonzero(net.candidate)
    far = components(adjacent, numbered).items[::-1]
    best: list[Step] = []
    fewest = math.inf
    for order in (numbered, components(adjacent, far).items):
        steps, states = yield from _plan(net, adjacent, order.tolist())
        if states < fewest:
            best, fewest = steps, states
    if not best:
        raise LimitReached("the graph has no order with a frontier that is narrow enough")
    return best


def _plan(net: Network, adjacent: Lists, order: list[int]) -> Steps[tuple[list[Step], float]]:
    """The steps of an order, and a rough guess at their states: infinite if it is too wide."""
    neighbours_left, coverers_left = adjacent.lengths(), net.coverers.lengths()
    slots, bits = _Places(MOST_SLOTS, SLOT_BITS), _Places(_MOST_OPEN_DEMANDS, 1)
    steps, states = [], 0.0
    for vertex in order:
        neighbours, demands = adjacent.of(vertex).tolist(), net.covers.of(vertex).tolist()
        decided = [other for other in neighbours if other in slots.held]
        if not (slots.assign([vertex]) and bits.assign(demands)):
            return [], math.inf
        states += 2.0 ** len(slots.held) * 1.3 ** len(bits.held)
        np.subtract.at(neighbours_left, neighbours, 1)  # arcs both ways list a neighbour twice
        coverers_left[demands] -= 1
        slot, touching, covers = slots.mask([vertex]), slots.mask(decided), bits.mask(demands)
        leaving = slots.release([v for v in {vertex, *decided} if not neighbours_left[v]])
        closing = bits.release([demand for demand in demands if not coverers_left[demand]])
        steps.append(Step(vertex, slot, touching, leaving, covers, closing))
        yield 15_000
    return steps, states


class _Places:
    """Positions in a word, which vertices hold for a time."""

    def __init__(self, count: int, bits_each: int) -> None:
        self.held: dict[int, int] = {}
        self._free = list(reversed(range(0, count * bits_each, bits_each)))

    def assign(self, vertices: list[int]) -> bool:
        """Give one to each vertex that has none; False if there are too few."""
        for vertex in vertices:
            if vertex not in self.held:
                if not self._free:
                    return False
                self.held[vertex] = self._free.pop()
        return True

    def mask(self, vertices: list[int]) -> int:
        return sum(1 << place for place in {self.held[vertex] for vertex in vertices})

    def release(self, vertices: list[int]) -> int:
        """Returns the mask of the positions that become free."""
        mask = self.mask(vertices)
        self._free += [self.held.pop(vertex) for vertex in vertices]
        return mask
