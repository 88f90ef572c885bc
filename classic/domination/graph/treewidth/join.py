"""The one operation on tables: a join, which may also close a vertex.

Each vertex of a bag has a slot. A row's key has bit `slot` set if the vertex holds a piece, and
bit `32 + slot` if it is covered. Its cost is the least weight of pieces on the closed vertices.
"""

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from classic.hashing import ANY_BITS, intern, table_of
from classic.jit import kernel, subroutine
from classic.sparse import Floats, Indices, Integers, first_at_least
from classic.turns import Steps
from problems import Budget

COVERED = 32
_PIECE_BITS = (1 << COVERED) - 1
KEY, COST = range(2)
ROW, LEFT, RIGHT, PIECE = range(4)
_LEFT, _PARTNER, _ROWS, _ORIGINS = range(4)  # how far a join has got
_PAIRS_A_SLICE = 2**19


class Closing(NamedTuple):
    """What a join does to the vertex that it closes. By default it closes none."""

    bit_costs: Floats = np.zeros(0)  # if given, a pair is pruned when its cost and those of its
    allowance: float = 0.0  # bits add up to more than this
    piece: int = 0  # the vertex's bits in a key
    covered: int = 0
    weight: int = 0
    needed: int = 0  # `covered` if it is a demand


def join(
    left: Integers,
    right: Integers,
    shared: int,
    effects: Integers,
    closing: Closing,
    ties: bool,
    budget: Budget,
) -> Steps[tuple[Integers, Indices]]:
    """Pair the rows that agree on the `shared` piece bits, and keep the cheapest for each key.

    effects[slot] holds the covered bits that a piece there sets, and the piece bits that it bars.
    Returns the new table and its origins: (row, left row, right row, whether the closed vertex
    holds a piece), for one cheapest pair of each row, or with `ties` for all of them.
    """
    groups = right[:, KEY] & shared
    order = groups.argsort(kind="stable")
    groups = groups[order]
    capacity = min(len(left) * len(right), 2 * max(len(left), len(right)))
    table, origins = np.empty((0, 2), np.int64), np.empty((0, 4), np.int32)
    at = np.zeros(4, np.int64)
    while at[_LEFT] < len(left):
        if at[_ROWS] == len(table):
            size = max(capacity, 2 * len(table), 1)
            table = _grown(table, size, budget, 4)
            slots = yield from table_of(table[: at[_ROWS]], size, 1, ANY_BITS)
        if at[_ORIGINS] == len(origins):
            origins = _grown(origins, max(capacity, 2 * len(origins), 1), budget, 2)
        pairs = _pair(
            left, right, order, groups, shared, effects, closing, ties, table, origins, slots, at
        )
        yield 20_000 + 40 * pairs
    table, origins = table[: at[_ROWS]], origins[: at[_ORIGINS]]
    if ties:
        cost = left[origins[:, LEFT], COST] + right[origins[:, RIGHT], COST]
        cost += origins[:, PIECE] * np.int64(closing.weight)
        return table, origins[cost == table[origins[:, ROW], COST]]
    return table, origins.copy()


def _grown(array: np.ndarray, rows: int, budget: Budget, copies: int) -> np.ndarray:
    if rows > 2**16:
        budget.require(copies * 16 * rows if rows < 2**30 else 2**63)
    grown = np.empty((rows, array.shape[1]), array.dtype)
    grown[: len(array)] = array
    return grown


@kernel
def _pair(
    left: Integers,
    right: Integers,
    order: Integers,
    groups: Integers,
    shared: int,
    effects: Integers,
    closing: Closing,
    ties: bool,
    table: Integers,
    origins: Indices,
    slots: Indices,
    at: Integers,
) -> int:
    """Go on pairing until the slice ends or an array is full. Returns the pairs tried."""
    pairs, rows, recorded = 0, at[_ROWS], at[_ORIGINS]
    i, skipped = at[_LEFT], at[_PARTNER]
    prunes = len(closing.bit_costs) > 0
    while i < len(left):
        group = left[i, KEY] & shared
        base, barred = _apply(effects, left[i, KEY], left[i, KEY])
        first = first_at_least(groups, group)
        position = first + skipped
        while position < len(groups) and groups[position] == group:
            if pairs >= _PAIRS_A_SLICE or rows == len(table) or recorded == len(origins):
                at[_LEFT], at[_PARTNER] = i, position - first
                at[_ROWS], at[_ORIGINS] = rows, recorded
                return pairs
            j = order[position]
            position += 1
            pairs += 1
            key, also_barred = _apply(effects, base | right[j, KEY], right[j, KEY] & ~shared)
            if key & (barred | also_barred) or ~key & closing.needed:
                continue
            cost = left[i, COST] + right[j, COST]
            if prunes and cost + _cost_of(closing.bit_costs, key) > closing.allowance:
                continue
            piece = (key & closing.piece) != 0
            table[rows, KEY] = key & ~(closing.piece | closing.covered)
            cost += piece * closing.weight
            row = intern(slots, table, rows, 1, ANY_BITS)
            if row == rows:
                rows += 1
            elif cost > table[row, COST] or (cost == table[row, COST] and not ties):
                continue
            table[row, COST] = cost
            entry = recorded if ties else row
            origins[entry, ROW], origins[entry, LEFT] = row, i
            origins[entry, RIGHT], origins[entry, PIECE] = j, piece
            recorded = recorded + 1 if ties else rows
        i, skipped = i + 1, 0
    at[_LEFT], at[_ROWS], at[_ORIGINS] = i, rows, recorded
    return pairs


@subroutine
def _apply(effects: Integers, key: int, pieces: int) -> tuple[int, int]:
    """The key with all that these pieces cover, and the piece bits that they bar."""
    pieces &= _PIECE_BITS
    effect = 0
    while pieces:
        effect |= effects[trailing_zeros(pieces)]
        pieces &= pieces - 1
    return key | (effect & ~_PIECE_BITS), effect & _PIECE_BITS


@subroutine
def _cost_of(bit_costs: Floats, key: int) -> float:
    total = 0.0
    while key:
        total += bit_costs[trailing_zeros(key)]
        key &= key - 1
    return total
