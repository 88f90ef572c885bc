"""What the decided candidates mean for the others, in two words.

`labels` has four bits for each slot of the frontier: 0 without a piece, and otherwise one more
than the lowest slot of the piece's connected component. `covered` has a bit for each open demand.
"""

from typing import NamedTuple

from classic.domination.paths import DEAD, TAKE
from classic.hashing import intern
from classic.jit import kernel, subroutine
from classic.sparse import Indices, Integers

MOST_SLOTS, MOST_OPEN_DEMANDS = 15, 63

_LABELS, _COVERED = range(2)
_LABEL_BITS, _LABEL_MASK = 4, 0xF
_FINISHED = 1 << (MOST_SLOTS * _LABEL_BITS)  # labels after the one component has left the frontier


class Step(NamedTuple):
    """The decision on one candidate. Sets of slots and of open demands have a bit for each."""

    vertex: int
    slot: int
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
    if labels == _FINISHED:
        return DEAD if choice == TAKE else _FINISHED
    newcomer, merged = step.slot + 1, 0  # `merged`, `present` and `staying` are sets of labels
    if choice == TAKE:
        labels |= newcomer << (_LABEL_BITS * step.slot)
        for slot in range(MOST_SLOTS):
            merged |= ((step.touching >> slot) & 1) << _label(labels, slot)
    present = staying = renamed = result = 0
    for slot in range(MOST_SLOTS):
        label = _label(labels, slot)
        if label == 0:
            continue
        if (merged >> label) & 1:
            label = newcomer
        present |= 1 << label
        if not (step.leaving >> slot) & 1:
            if not (staying >> label) & 1:
                staying |= 1 << label
                renamed |= (slot + 1) << (_LABEL_BITS * (label - 1))
            result |= _label(renamed, label - 1) << (_LABEL_BITS * slot)
    if present == staying:
        return result
    is_only_component = present & (present - 1) == 0
    return _FINISHED if is_only_component else DEAD


@subroutine
def _label(labels: int, slot: int) -> int:
    return (labels >> (_LABEL_BITS * slot)) & _LABEL_MASK
