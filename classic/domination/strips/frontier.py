"""Kernels for a sorted list of frontiers as wide as the board.

A key has two bits a column. The cell done last, left of the next cell, is the highest digit, and
the cell above the next is the lowest. So a step shifts the key down and puts a new digit on top:
keys that become equal are already side by side, and the list stays sorted without hashing.

A key's tag holds its fewest pieces so far in the high half, and in the low half its ancestor's
place in the list at the top of the row.
"""

import numpy as np

from classic.domination.strips.profiles import DOMINATED, PIECE, WAITING
from classic.domination.strips.tables import NEVER, UNIT
from classic.jit import inline, kernel

WIDEST = 31
ONE_PIECE = 1 << 32
HOPELESS = 1 << 48


def first_key(width: int) -> int:
    """The frontier above the first row, which needs nothing and gives nothing."""
    return sum(DOMINATED << 2 * column for column in range(width))


@kernel
def advance(
    keys: np.ndarray,
    tags: np.ndarray,
    width: int,
    column: int,
    free: bool,
    independent: bool,
    new_keys: np.ndarray,
    new_tags: np.ndarray,
) -> int:
    """Write the frontiers after one more cell, at most twice as many; gives their number."""
    top = 2 * width - 2
    # The keys from `waiting` on have no waiting cell to the left; from `beside` on, a piece.
    waiting = _first_at_least(keys, DOMINATED << top) if column else 0
    beside = _first_at_least(keys, PIECE << top) if column else len(keys)
    count = 0
    for i in range(beside):
        new_keys[count], new_tags[count] = keys[i] >> 2 | WAITING << top, tags[i]
        count += keys[i] & 3 == DOMINATED
    for i in range(beside):
        new_keys[count], new_tags[count] = keys[i] >> 2 | DOMINATED << top, tags[i]
        count += keys[i] & 3 == PIECE
    for i in range(beside, len(keys)):
        if keys[i] & 3 != WAITING:
            count = _append(new_keys, new_tags, count, keys[i] >> 2 | DOMINATED << top, tags[i])
    if not free:
        return count
    # A piece dominates a waiting cell to its left, which merges two runs of the list.
    stop = beside if independent else len(keys)
    i, j = 0, waiting
    while i < waiting or j < stop:
        served = keys[i] | DOMINATED << top if i < waiting else 3 << top
        other = keys[j] if j < stop else 3 << top
        is_served = served < other
        key, tag = min(served, other), tags[i if is_served else j]
        i += is_served
        j += not is_served
        if not (independent and key & 3 == PIECE):
            count = _append(new_keys, new_tags, count, key >> 2 | PIECE << top, tag + ONE_PIECE)
    return count


@inline
def _append(keys: np.ndarray, tags: np.ndarray, count: int, key: int, tag: int) -> int:
    if count and keys[count - 1] == key:
        tags[count - 1] = min(tags[count - 1], tag)
        return count
    keys[count], tags[count] = key, tag
    return count + 1


@kernel
def link(
    keys: np.ndarray,
    tags: np.ndarray,
    new_keys: np.ndarray,
    new_tags: np.ndarray,
    width: int,
    column: int,
    free: bool,
    independent: bool,
) -> np.ndarray:
    """Each frontier's place in the next list, without a piece and with one.

    It is -1 if the move is illegal, or its frontier was dropped or is reached with fewer pieces.
    """
    top = 2 * width - 2
    arcs = np.full((len(keys), 2), -1, np.int32)
    for i, key in enumerate(keys):
        above, left = key & 3, key >> top if column else DOMINATED
        touched = above == PIECE or left == PIECE
        spared = key >> 2 | (DOMINATED if touched else WAITING) << top
        placed = (key | DOMINATED << top if left == WAITING else key) >> 2 | PIECE << top
        legal = above != WAITING, free and not (independent and touched)
        for move, new_key in enumerate((spared, placed)):
            j = _first_at_least(new_keys, new_key) if legal[move] else len(new_keys)
            if (
                j < len(new_keys)
                and new_keys[j] == new_key
                and new_tags[j] >> 32 == (tags[i] >> 32) + move
            ):
                arcs[i, move] = j
    return arcs


@kernel
def _first_at_least(keys: np.ndarray, key: int) -> int:
    low, high = 0, len(keys)
    while low < high:
        middle = (low + high) // 2
        if keys[middle] < key:
            low = middle + 1
        else:
            high = middle
    return low


@kernel
def add_costs_to_go(
    keys: np.ndarray,
    width: int,
    turn: int,
    weights: np.ndarray,
    table: np.ndarray,
    scores: np.ndarray,
) -> None:
    """Add one strip's table entries. The strip starts at digit `turn` and wraps round the key.

    weights[b, byte] is what byte b of the strip's digits adds to its index.
    """
    for i in range(len(keys)):
        digits = np.uint64(keys[i] >> 2 * turn | keys[i] << 2 * (width - turn))
        index = np.uint64(0)
        for byte in range(5):
            index += weights[byte, digits >> np.uint64(8 * byte) & np.uint64(255)]
        entry = table[index]
        scores[i] += HOPELESS if entry == NEVER else entry


@kernel
def start_scores(tags: np.ndarray, base: int, scores: np.ndarray) -> None:
    for i in range(len(tags)):
        scores[i] = (tags[i] >> 32) * UNIT + base


@kernel
def keep_best(
    keys: np.ndarray, tags: np.ndarray, scores: np.ndarray, limit: int, most: int
) -> tuple[int, int]:
    """Move to the front the `most` best frontiers that score at most `limit`, still in order.

    Gives their number, and the least score within the limit that had to go (else HOPELESS).
    """
    lost, share = HOPELESS, 1.0
    if len(keys) > most:
        least = limit
        for score in scores:
            least = min(least, score)
        tally = np.zeros(min(limit - least + 1, 8 * UNIT), np.int64)
        for score in scores:
            if score <= limit:
                tally[min(score - least, len(tally) - 1)] += 1
        for excess in range(len(tally)):
            if tally[excess] > most:
                lost = limit = least + excess
                share = most / tally[excess]
                break
            most -= tally[excess]
    count, credit = 0, 0.0
    for i in range(len(keys)):
        keys[count], tags[count] = keys[i], tags[i]
        count += scores[i] < limit
        if scores[i] == limit:  # ties are thinned evenly, which keeps them varied
            credit += share
            if credit >= 1:
                credit -= 1
                count += 1
    return count, lost
