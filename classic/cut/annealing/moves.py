"""A split into two connected parts, and the nodes that can change sides without breaking either.

On a full grid, those are the *simple points*: the ring of eight cells round one joins all its
neighbours on its own side. On any other graph, each side is ranked so that every node but the first
has an earlier neighbour, and a node may leave if that stays true.
"""

from typing import NamedTuple

import numpy as np

from classic.cut.arrays import Arrays, neighbours
from classic.cut.sums import IN, OUT
from classic.jit import subroutine

RING = ((-1, 0), (-1, 1), (0, 1), (1, 1), (1, 0), (1, -1), (0, -1), (-1, -1))
OFF_BOARD = 2  # a third side
_BESIDE = 0b01010101  # the places of the ring that share a side with its centre
_MOST_LOOKS = 32  # for an earlier neighbour, or hubs would take quadratic time


class Split(NamedTuple):
    sides: np.ndarray  # IN or OUT for each node, and then OFF_BOARD
    total: np.ndarray  # one entry: the sum of the root's part
    rings: np.ndarray  # the nodes round each cell; it has no rows unless the grid is full
    ranks: np.ndarray


@subroutine
def move(board: Arrays, split: Split, v: int) -> None:
    if not len(split.rings):
        split.ranks[v] = _first_across(board, split, v) + 1
    split.total[0] += board.values[v] if split.sides[v] == OUT else -board.values[v]
    split.sides[v] = IN + OUT - split.sides[v]


@subroutine
def may_move(board: Arrays, split: Split, v: int) -> bool:
    if v == board.root:
        return False
    if len(split.rings):
        return _is_simple(split, v)
    if board.whole_rest:
        return _first_across(board, split, v) >= 0 and not _is_needed(board, split, v)
    if split.sides[v] == IN:
        return not _is_needed(board, split, v)
    return _first_across(board, split, v) >= 0


@subroutine
def _is_simple(split: Split, v: int) -> bool:
    side, own, across = split.sides[v], 0, 0
    for place in range(len(RING)):
        other = split.sides[split.rings[v, place]]
        own |= (other == side) << place
        across |= (other == IN + OUT - side) << place
    # Going round, each run of neighbours ends at one that no corner joins to the next.
    twice_round = own | (own << len(RING))
    ends = own & _BESIDE & ~((twice_round >> 1) & (twice_round >> 2))
    return (ends != 0) & (ends & (ends - 1) == 0) & (across & _BESIDE != 0)


@subroutine
def _first_across(board: Arrays, split: Split, v: int) -> int:
    """The least rank of a neighbour on the other side, or -1."""
    least = -1
    for u in neighbours(board, v):
        if split.sides[u] != split.sides[v] and (least < 0 or split.ranks[u] < least):
            least = split.ranks[u]
    return least


@subroutine
def _is_needed(board: Arrays, split: Split, v: int) -> bool:
    """Whether it is the first of its side, or the only earlier neighbour of some node."""
    sides, ranks = split.sides, split.ranks
    for u in neighbours(board, v):
        if sides[u] == sides[v] and ranks[u] > ranks[v]:
            is_held = False
            for w in neighbours(board, u)[:_MOST_LOOKS]:
                is_held |= w != v and sides[w] == sides[u] and ranks[w] < ranks[u]
            if not is_held:
                return True
    return ranks[v] == 0
