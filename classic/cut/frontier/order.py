"""The order in which nodes are decided. The frontier is the decided nodes with open neighbours."""

import math
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from classic.connectivity import SLOT_BITS
from problems import Cut

MOST_NODES = 10_000
GRID_WIDTH = 13
GRAPH_WIDTH = 11  # nodes of a graph's frontier are seldom neighbours, so they have more states

_EFFORT = 1500  # starts times nodes, for the greedy orders
_MOST_CANDIDATES = 64  # for one step of a greedy order, or a star would take quadratic time
_STATES_A_NODE = 200  # that take as long to build as one more order takes to try


class Step(NamedTuple):
    """One decision. Slots number the frontier, and a set of slots has SLOT_BITS bits a slot."""

    node: int
    slot: int
    touching: int  # the slots of its decided neighbours
    leaving: int  # the slots that are free after this step
    width: int  # of the frontier after this step


def too_wide(cut: Cut) -> str | None:
    """Why no diagram can be built for the instance, or None."""
    if len(cut.nodes) > MOST_NODES:
        return f"it takes at most {MOST_NODES:,} nodes"
    if (cut.shape and min(cut.shape) <= GRID_WIDTH) or any(_plans(cut)):
        return None
    return f"it needs a frontier of at most {GRID_WIDTH} cells, or {GRAPH_WIDTH} nodes of a graph"


def plan(cut: Cut) -> list[Step]:
    """The steps of the order that promises the fewest states."""
    best: list[Step] = []
    for tried, steps in enumerate(_plans(cut), 1):
        if not best or expected_states(steps) < expected_states(best):
            best = steps
        if expected_states(best) < _STATES_A_NODE * len(best) * tried:
            break
    return best


def expected_states(steps: list[Step]) -> int:
    """A rough guess: each node on the frontier triples a layer."""
    return sum(3**step.width for step in steps)


def scan(cut: Cut) -> list[Step]:
    """A grid row by row, along its short side. A cell has at most two later neighbours."""
    assert cut.shape is not None
    (rows, columns), cells = cut.shape, cut.nodes
    order = sorted(range(len(cells)), key=lambda v: cells[v] if columns <= rows else cells[v][::-1])
    return _steps(order, _neighbours(cut), GRID_WIDTH)


def _neighbours(cut: Cut) -> list[list[int]]:
    position = {node: v for v, node in enumerate(cut.nodes)}
    return [[position[u] for u in cut.neighbors(node)] for node in cut.nodes]


def _plans(cut: Cut) -> Iterator[list[Step]]:
    if cut.shape:
        if steps := scan(cut):
            yield steps
        if len(cut.nodes) == math.prod(cut.shape):
            return
    nodes, around = cut.nodes, _neighbours(cut)
    starts = sorted(range(len(nodes)), key=lambda v: len(around[v]))
    for start in starts[: 2 + _EFFORT // len(nodes)]:
        if steps := _steps(_greedy_order(start, around), around, GRAPH_WIDTH):
            yield steps


def _greedy_order(start: int, around: list[list[int]]) -> Iterator[int]:
    """Always take the neighbour that leaves the smallest frontier, then the fewest open edges."""
    open_edges = [len(neighbours) for neighbours in around]
    undecided = set(range(len(around)))
    candidates = {start: None}  # in order of arrival, which settles ties

    def growth(v: int) -> tuple[int, int]:
        freed = sum(open_edges[u] == 1 and u not in undecided for u in around[v])
        return (open_edges[v] > 0) - freed, 2 * open_edges[v] - len(around[v])

    while undecided:
        oldest = islice(candidates, _MOST_CANDIDATES)
        v = min(oldest, key=growth) if candidates else next(iter(undecided))
        yield v
        undecided.remove(v)
        candidates.pop(v, None)
        for u in around[v]:
            open_edges[u] -= 1
            if u in undecided:
                candidates[u] = None


def _steps(order: Iterator[int] | list[int], around: list[list[int]], widest: int) -> list[Step]:
    """Give each node a slot for its time on the frontier. Empty if that grows too wide."""
    open_edges = [len(neighbours) for neighbours in around]
    free = list(range(widest, -1, -1))
    slots: dict[int, int] = {}
    steps = []
    for v in order:
        decided = [u for u in around[v] if u in slots]
        slot = slots[v] = free.pop()
        touching = sum(1 << (SLOT_BITS * slots[u]) for u in decided)
        for u in around[v]:
            open_edges[u] -= 1
        leaving = [slots.pop(u) for u in (*decided, v) if open_edges[u] == 0]
        free += leaving
        if not free:
            return []
        freed = sum(1 << (SLOT_BITS * s) for s in leaving)
        steps.append(Step(v, slot, touching, freed, len(slots)))
    return steps
