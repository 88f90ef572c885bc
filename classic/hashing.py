"""For hash tables with linear probing, whose size is a power of two."""

import numpy as np

from classic.jit import inline, subroutine

# Odd numbers with well-mixed bits. The first is 2^64 divided by the golden ratio.
_FIRST_FACTOR, _SECOND_FACTOR = np.uint64(0x9E3779B97F4A7C15), np.uint64(0xD6E8FEB86659FD93)
_HALF_WORD = np.uint64(32)
VACANT = -1  # a slot of a table for `intern`


@subroutine
def home_slot(first: int, second: int, size: int) -> int:
    """Where a key of two words belongs. A product mixes upwards, so its high half is used."""
    mixed = np.uint64(first) * _FIRST_FACTOR + np.uint64(second)
    mixed = (mixed ^ (mixed >> _HALF_WORD)) * _SECOND_FACTOR
    return int(np.int64(mixed >> _HALF_WORD)) & (size - 1)


@subroutine
def next_slot(slot: int, size: int) -> int:
    return (slot + 1) & (size - 1)


@inline
def intern(table: np.ndarray, pairs: np.ndarray, count: int, first: int, second: int) -> int:
    """The index of a pair among the first `count`; a new one is put at `count`."""
    at = home_slot(first, second, len(table))
    while table[at] >= 0 and (pairs[table[at], 0] != first or pairs[table[at], 1] != second):
        at = next_slot(at, len(table))
    if table[at] < 0:
        table[at], pairs[count, 0], pairs[count, 1] = count, first, second
    return table[at]
