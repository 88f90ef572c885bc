"""Three tests that a part can still become a cut. The first two also settle nodes."""

import numpy as np

from classic.cut.arrays import Arrays
from classic.cut.subsets.state import OWED, SIZE, SUM, State, assign
from classic.cut.sums import IN, OPEN, OUT
from classic.jit import kernel
from classic.sparse import flood

_PATIENCE = 1000


@kernel
def part_can_reach(board: Arrays, state: State, most: int) -> bool:
    """Nodes that a part of at most `most` nodes cannot reach are OUT; none of them may be owed."""
    sides, distance, queue = state.sides, state.distance, state.queue
    size = state.counters[SIZE]
    distance[:] = -1
    head = tail = 0
    for i in range(size - 1 if board.path_only else 0, size):
        queue[tail] = state.part[i]
        distance[state.part[i]] = 0
        tail += 1
    while head < tail and size + distance[queue[head]] < most:
        v = queue[head]
        head += 1
        for edge in range(board.start[v], board.start[v + 1]):
            u = board.adjacent[edge]
            if distance[u] < 0 and sides[u] >= OPEN:
                distance[u] = distance[v] + 1
                queue[tail] = u
                tail += 1
    for v in range(len(sides)):
        if distance[v] < 0 and sides[v] >= OPEN:
            if sides[v] == OWED:
                return False
            assign(state, v, OUT)
    return True


@kernel
def rest_can_connect(board: Arrays, state: State) -> bool:
    """The nodes that are OUT must reach each other; open nodes that they cannot reach are owed."""
    sides = state.sides
    for first in range(len(sides)):
        if sides[first] == OUT:
            flood_rest(board, state, first)
            for v in range(len(sides)):
                if not state.seen[v] and sides[v] == OUT:
                    return False
                if not state.seen[v] and sides[v] == OPEN:
                    assign(state, v, OWED)
            break
    return True


@kernel
def flood_rest(board: Arrays, state: State, first: int) -> int:
    """Mark as seen the nodes that `first` reaches through open and OUT ones; count them."""
    sides, seen = state.sides, state.seen
    for v in range(len(sides)):
        seen[v] = sides[v] == IN or sides[v] == OWED
    return flood(board.start, board.adjacent, seen, state.queue, first)


@kernel
def sum_can_fit(board: Arrays, state: State, least: int, most: int, exactly: int) -> bool:
    """Some open nodes, adjacent or not, might bring the part to an allowed size and sum.

    Subsets of up to `exactly` nodes are searched; larger ones are judged by their extremes.
    """
    size, total = state.counters[SIZE], state.counters[SUM]
    free, count = state.queue, 0
    for v in state.heaviest_first:
        if state.sides[v] == OPEN:
            free[count] = board.values[v]
            count += 1
        elif state.sides[v] == OWED:
            size += 1
            total += board.values[v]
    low, high = board.low - total, board.high - total
    lightest = heaviest = 0
    for extra in range(min(count, most - size) + 1):
        if extra:
            heaviest += free[extra - 1]
            lightest += free[count - extra]
        within = size + extra >= least and lightest <= high and heaviest >= low
        if within and (not 0 < extra <= exactly or _subset_fits(free, count, extra, low, high)):
            return True
    return False


@kernel
def _subset_fits(values: np.ndarray, count: int, size: int, low: int, high: int) -> bool:
    """Whether `size` of the first `count` values, which descend, sum to `low` up to `high`.

    After `_PATIENCE` steps it gives the benefit of the doubt.
    """
    chosen = np.empty(size, np.int64)
    depth = at = 0
    for _ in range(_PATIENCE):
        left = size - depth
        most = 0
        for i in range(at, min(at + left, count)):
            most += values[i]
        if at + left > count or most < low:
            if depth == 0:
                return False
            depth -= 1
            at = chosen[depth]
            low, high = low + values[at], high + values[at]
        elif left == 1:
            if values[at] <= high:
                return True
        else:
            chosen[depth] = at
            depth += 1
            low, high = low - values[at], high - values[at]
        at += 1
    return True
