"""What the decided nodes mean for the others, in two words of four bits a slot.

`labels` gives each frontier node the lowest slot of its component, and _FREE to a free slot.
`sides` has bit OUT or IN of each slot in use. Above the slots it has a bit for each side that is
closed: its one component has left the frontier. A rest that may fall apart is not recorded at all.
"""

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from classic.cut.frontier.order import SLOT_BITS
from classic.cut.sums import IN, OPEN, OUT
from classic.hashing import VACANT, intern
from classic.jit import kernel

DEAD = -1  # in place of a child: no cut goes that way
EMPTY = (2**60 - 1, 0)

SLOTS = 0x111_1111_1111_1111  # the lowest bit of every slot
_FREE = 0xF  # the label of a free slot, and so the mask of a label
CLOSED = 1 << 60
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
def joined(labels: int, newcomer: int, neighbours: int) -> int:
    """Make one component of the newcomer's slot and the components of its neighbours."""
    group = newcomer
    while neighbours:
        group |= component(labels, trailing_zeros(neighbours))
        neighbours &= ~group
    return _labelled(labels, group)


@kernel
def released(labels: int, sides: int, leaving: int) -> tuple[int, int]:
    """Free the slots that leave. `sides` is DEAD if that strands a component."""
    waiting = leaving & (sides | (sides >> 1))
    while waiting:
        at = trailing_zeros(waiting)
        side = (sides >> (at + IN)) & 1
        group = component(labels, at)
        waiting &= ~group
        labels |= group * _FREE
        sides &= ~((group & leaving) << side)
        if group & ~leaving:
            labels = _labelled(labels, group & ~leaving)
        elif (sides >> side) & SLOTS:
            return labels, DEAD
        else:
            sides |= CLOSED << side
    return labels, sides


@kernel
def component(labels: int, at: int) -> int:
    """The slots that have the same label as the one at bit `at`."""
    different = labels ^ (((labels >> at) & _FREE) * SLOTS)
    different |= different >> 1  # this and the next shift gather a slot's bits in its lowest
    return ~(different | (different >> 2)) & SLOTS


@kernel
def _labelled(labels: int, group: int) -> int:
    lowest_slot = trailing_zeros(group) // SLOT_BITS
    return (labels & ~(group * _FREE)) | (group * lowest_slot)


@kernel
def table_for(entries: int) -> np.ndarray:
    size = 2
    while size < 2 * entries:
        size *= 2
    return np.full(size, VACANT, np.int32)
