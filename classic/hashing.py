"""Hash tables over the rows of an array, whose first few words are their key.

A table has a power of two of slots, and is probed linearly. A slot holds 1 + a row, or 0.
"""

import numpy as np

from classic.jit import inline, kernel, subroutine
from classic.sparse import Indices, Integers
from classic.turns import Steps

# Odd numbers with well-mixed bits. The first is 2^64 divided by the golden ratio.
_FIRST_FACTOR, _SECOND_FACTOR = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xD6E8FEB86659FD93)
_HALF_WORD = np.uint64(32)
_ROWS_A_SLICE = 2**19
ANY_BITS = 64  # for keys that may be large


@subroutine
def home_slot(first: int, second: int, size: int) -> int:
    """Where a key of two words belongs. A product mixes upwards, so its high half is used."""
    mixed = np.uint64(first) * _FIRST_FACTOR + np.uint64(second)
    mixed = (mixed ^ (mixed >> _HALF_WORD)) * _SECOND_FACTOR
    return int(np.int64(mixed >> _HALF_WORD)) & (size - 1)


@inline
def intern(slots: Indices, rows: Integers, row: int, words: int, bits: int) -> int:
    """The row in the table that has this row's key, of up to `bits` bits. A new key is entered."""
    if bits < 31 and (1 << bits) <= len(slots):  # each has its own slot, and near ones stay near
        slot = rows[row, 0]
    else:
        slot = 0
        for word in range(0, words, 2):
            second = rows[row, word + 1] if word + 1 < words else 0
            slot = home_slot(rows[row, word], second + slot, len(slots))
    while slots[slot]:
        other, difference = slots[slot] - 1, 0
        for word in range(words):
            difference |= rows[row, word] ^ rows[other, word]
        if not difference:
            return other
        slot = (slot + 1) & (len(slots) - 1)
    slots[slot] = row + 1
    return row


@subroutine
def intern_pair(slots: Indices, pairs: Integers, count: int, first: int, second: int) -> int:
    """The index of a pair among the first `count`; a new one is put at `count`."""
    pairs[count, 0], pairs[count, 1] = first, second
    return intern(slots, pairs, count, 2, ANY_BITS)


@kernel
def table_for(capacity: int) -> Indices:
    size = 2
    while size < 2 * capacity:
        size *= 2
    return np.zeros(size, np.int32)


def table_of(rows: Integers, capacity: int, words: int, bits: int) -> Steps[Indices]:
    """A table for that many rows, which holds these."""
    slots = table_for(capacity)
    for first in range(0, len(rows) + 1, _ROWS_A_SLICE):
        _enter(slots, rows[: first + _ROWS_A_SLICE], first, words, bits)
        yield 15 * min(len(rows), _ROWS_A_SLICE)
    return slots


@kernel
def _enter(slots: Indices, rows: Integers, first: int, words: int, bits: int) -> None:
    for row in range(first, len(rows)):
        intern(slots, rows, row, words, bits)
