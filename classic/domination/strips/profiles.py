"""The states of a run of cells in one row, and their numbering.

A cell is WAITING for a piece, DOMINATED, or holds a PIECE. A waiting cell is never beside a piece,
so k cells have STATES[k], about 2.41^k, profiles. In lexicographic order, a profile's rank is the
sum of digit * PELL[place], with the last cell in place 1: the numbering needs no look-up table.

Within a row, the frontier is a profile of the cells done and a profile of the row above the rest.
Its index is rank(done) * STATES[len(rest)] + rank(rest).
"""

import numpy as np

from classic.jit import kernel

WAITING, DOMINATED, PIECE = range(3)
WIDEST_STRIP = 20


def _pell_numbers(count: int) -> np.ndarray:
    numbers = [0, 1]
    while len(numbers) < count:
        numbers.append(2 * numbers[-1] + numbers[-2])
    return np.array(numbers, np.int64)


PELL = _pell_numbers(WIDEST_STRIP + 2)
STATES = PELL[:-1] + PELL[1:]


def digit_weights(width: int, done: int) -> np.ndarray:
    """What each column's digit adds to the index of a frontier with `done` cells done."""
    rest = width - done
    return np.concatenate((PELL[done:0:-1] * STATES[rest], PELL[rest:0:-1]))


@kernel
def last_digits(length: int) -> np.ndarray:
    """The last digit of each profile of that length, by rank.

    Profiles that start with DOMINATED stand in the middle and go on with any shorter profile. So
    the middle of this array serves every shorter length, and its two ends are copies.
    """
    digits = np.empty(STATES[length], np.uint8)
    start = len(digits) // 2
    digits[start] = DOMINATED
    if length:
        start -= 1
        digits[start], digits[start + 2] = WAITING, PIECE
    for shorter in range(1, length):
        added, stop = PELL[shorter + 1], start + STATES[shorter]
        for i in range(added):
            digits[start - added + i] = digits[start + i]
            digits[stop + i] = digits[stop - added + i]
        start -= added
    return digits
