"""The states of a diagram of connected splits. A rest that may fall apart is not recorded."""

import numpy as np

from classic.connectivity import CLOSED, DEAD, SLOT_BITS, joined, released
from classic.cut.sums import IN, OPEN, OUT
from classic.hashing import VACANT, intern
from classic.jit import kernel

_CHILD_BITS = 32


@kernel
def expand(
    states: np.ndarray, slot: int, touching: int, leaving: int, forced: int, whole_rest: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Decide one node in each state. Returns the states' children by side, and the new states."""
    children = np.full((len(states), 2), DEAD, np.int32)
    following = np.empty((2 * len(states), 2), np.int64)
    table, count = table_for(len(following)), 0
    newcomer = 1 << (SLOT_BITS * slot)
    for i in range(len(states)):
        for side in (OUT, IN):
            labels, sides = states[i, 0], states[i, 1]
            if (forced != OPEN and forced != side) or sides & (CLOSED << side):
                continue
            if side == IN or whole_rest:
                labels = joined(labels, newcomer, touching & (sides >> side))
                sides |= newcomer << side
            labels, sides = released(labels, sides, leaving)
            if sides != DEAD:
                children[i, side] = index = intern(table, following, count, labels, sides)
                count = max(count, index + 1)
    return children, following[:count]


@kernel
def merge(children: np.ndarray, renamed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Rename a layer's children, drop its dead states and merge those with the same children.

    Returns the smaller layer and the new name of each old state.
    """
    merged = np.full_like(children, DEAD)
    keys = np.empty((len(children), 2), np.int64)
    names = np.full(len(children), DEAD, np.int32)
    table, count = table_for(len(children)), 0
    for i in range(len(children)):
        first = second = 0  # two children to a word, each counted from DEAD
        for choice in range(children.shape[1]):
            child = DEAD if children[i, choice] == DEAD else renamed[children[i, choice]]
            merged[count, choice] = child
            first, second = second, (first << _CHILD_BITS) | (child - DEAD)
        if first or second:
            names[i] = intern(table, keys, count, first, second)
            count = max(count, names[i] + 1)
    return merged[:count], names


@kernel
def table_for(entries: int) -> np.ndarray:
    size = 2
    while size < 2 * entries:
        size *= 2
    return np.full(size, VACANT, np.int32)
