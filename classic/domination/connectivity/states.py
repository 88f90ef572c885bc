"""What the decided candidates mean for the others, in two words.

`labels` holds the connected components of the frontier's pieces, or is CLOSED once the only one has
left it. `covered` has a bit for each open demand.
"""

from typing import NamedTuple

from classic.connectivity import CLOSED, DEAD, SLOTS, joined, released
from classic.domination.paths import TAKE
from classic.hashing import intern
from classic.jit import kernel, subroutine
from classic.sparse import Indices, Integers

_LABELS, _COVERED = range(2)


class Step(NamedTuple):
    """The decision on one candidate. Sets of slots and of open demands have a bit for each."""

    vertex: int
    slot: int  # as a set of one
    touching: int  # the slots of its decided neighbours
    leaving: int  # the slots that have no undecided neighbour after this step
    covers: int
    closing: int  # the demands of which it is the last candidate


@kernel
def expand(
    states: Integers, step: Step, children: Indices, following: Integers, table: Indices, count: int
) -> int:
    """Fill in each state's two children. New ones join the `count` states of `following`, and the
    hash table that holds their positions. Returns the new count."""
    for i in range(len(states)):
        for choice in range(2):
            children[i, choice] = DEAD
            covered = states[i, _COVERED] | (choice * step.covers)
            if step.closing & ~covered:
                continue
            covered &= ~step.closing
            labels = _relabelled(states[i, _LABELS], step, choice)
            if labels != DEAD:
                children[i, choice] = child = intern(table, following, count, labels, covered)
                count = max(count, child + 1)
    return count


@subroutine
def _relabelled(labels: int, step: Step, choice: int) -> int:
    """The labels after a step, or DEAD if the pieces can no longer be connected."""
    if labels == CLOSED:
        return DEAD if choice == TAKE else CLOSED
    pieces = SLOTS & ~(labels & (labels >> 1) & (labels >> 2) & (labels >> 3))  # the slots in use
    if choice == TAKE:
        labels = joined(labels, step.slot, step.touching & pieces)
        pieces |= step.slot
    labels, pieces = released(labels, pieces, step.leaving)
    return pieces if pieces in (DEAD, CLOSED) else labels
