"""The three ways in which a split changes: it grows, it wanders, and it lands on a wanted sum."""

import heapq

import numpy as np

from classic.cut.annealing.moves import Split, may_move, move
from classic.cut.arrays import Arrays, neighbours
from classic.cut.sums import OUT
from classic.jit import kernel, subroutine
from classic.sparse import first_at_least, flood

_PENALTY = 2**61  # above any sum


@kernel
def reached(board: Arrays, members: np.ndarray, first: int) -> np.ndarray:
    """The members that are connected to the first, nearest first."""
    queue = np.empty(len(members), np.int64)
    return queue[: flood(board.start, board.adjacent, ~members, queue, first)]


@kernel
def movable(board: Arrays, split: Split) -> np.ndarray:
    flags = np.empty(len(board.values), np.bool_)
    for v in range(len(flags)):
        flags[v] = may_move(board, split, v)
    return flags


@kernel
def grow(
    board: Arrays,
    split: Split,
    first: np.ndarray,
    heaviest: np.ndarray,
    places: np.ndarray,
    most: int,
) -> int:
    """Take the heaviest neighbour that may move, up to `most` times or until the sum is reached.

    Nodes are known by their `places` in `heaviest`, and `first` is a sorted list of some of those.
    """
    heap, taken = list(first), 0
    while heap and taken < most and split.total[0] < board.low:
        v = heaviest[heapq.heappop(heap)]
        fits = split.total[0] + board.values[v] <= board.high
        if fits and split.sides[v] == OUT and may_move(board, split, v):
            move(board, split, v)
            taken += 1
            for u in neighbours(board, v):
                if split.sides[u] == OUT:
                    heapq.heappush(heap, places[u])
    return taken


@kernel
def wander(
    board: Arrays,
    split: Split,
    noise: np.ndarray,
    offsets: np.ndarray,
    heat: float,
    price: float,
    stiffness: float,
) -> float:
    """For each offset into the noise, try a move at every node. Returns the new price.

    A node is worth its value less the price. That rises with each node that joins and falls with
    each that leaves, which holds the sum near the wanted one.
    """
    for offset in offsets:
        asked = price + stiffness * _excess(board, split.total[0])
        for v in range(len(board.values)):
            loss = (asked - board.values[v]) * (1 - 2 * split.sides[v])  # IN is 1
            if loss < heat * noise[offset + v] and may_move(board, split, v):
                move(board, split, v)
                asked = price + stiffness * _excess(board, split.total[0])
        price += (asked - price) / 10
    return price


@kernel
def land(
    board: Arrays,
    split: Split,
    groups: np.ndarray,
    changes: np.ndarray,
    order: np.ndarray,
    shunned: int,
) -> int:
    """Move two groups of nodes at a time, if that brings the sum nearer. Returns its error.

    `changes`, which rise, are what each group adds, and `order` is random. A group's partner is the
    one that fits best, or else any, since the best is soon used up if values are nearly equal.
    """
    for i, one in enumerate(order):
        error, after = _error(board, split.total[0], shunned), split.total[0] + changes[one]
        for other in first_at_least(changes, board.low - after), order[i - 1]:
            if _error(board, after + changes[other], shunned) >= error:
                continue
            moved = []
            for group in groups[one], groups[other]:
                for v in group:
                    if may_move(board, split, v):
                        moved.append((v, split.ranks[v]))
                        move(board, split, v)
            if _error(board, split.total[0], shunned) < error:
                break
            for v, rank in moved[::-1]:
                move(board, split, v)
                split.ranks[v] = rank
    return _error(board, split.total[0], shunned)


@subroutine
def _excess(board: Arrays, total: int) -> int:
    return total - min(max(total, board.low), board.high)


@subroutine
def _error(board: Arrays, total: int, shunned: int) -> int:
    """Any excess of the shunned sign is worse than all of the other."""
    excess = _excess(board, total)
    return abs(excess) + (_PENALTY if excess * shunned > 0 else 0)
