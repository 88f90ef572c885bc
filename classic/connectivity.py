"""The connected components of a frontier, in two words of four bits a slot.

`labels` gives each frontier node the lowest slot of its component, and _FREE to a free slot.
`sides` has bit 0 or 1 of each slot in use, for the side that its node is on. Above the slots it has
a bit for each side that is closed: its one component has left the frontier.
"""

from numba.cpython.unsafe.numbers import trailing_zeros

from classic.jit import kernel

DEAD = -1  # in place of a state: no solution goes that way
SLOT_BITS, MOST_SLOTS = 4, 15
SLOTS = 0x111_1111_1111_1111  # the lowest bit of every slot
_FREE = 0xF  # the label of a free slot, and so the mask of a label
ALL_FREE = _FREE * SLOTS
CLOSED = 1 << 60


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
        side = (sides >> (at + 1)) & 1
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
