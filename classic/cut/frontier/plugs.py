"""The states of a diagram of simple paths from the root, after Knuth's Simpath.

A node that joins the path also chooses which edges to later nodes the path will use: its plugs.
There are at most two such edges, and their bits lie in the node's slot of `sides`, above OUT and
IN. A node of the path is on the frontier only while it has a plug. The bit _ENDED says that the
path's far end has been chosen.

A state has four children. The first leaves the node out. The second and the third take it with one
plug. The last takes it with both if it has no edge yet and is not the root, and else with none.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from classic.connectivity import CLOSED, DEAD, SLOT_BITS, SLOTS, component, joined, released
from classic.cut.arrays import Arrays
from classic.cut.frontier.order import Step
from classic.cut.sums import IN, OUT
from classic.hashing import intern_pair, table_for
from classic.jit import inline, kernel

CHOICES = 4
_BOTH, _FIRST_PLUG = 3, 2  # the choice of both plugs is also their mask; the bit of the first
_ENDED = 1 << 62


class Wiring(NamedTuple):
    """`later` lists the neighbours of each node that are decided after it."""

    later: dict[int, list[int]]
    incoming: dict[int, int]  # the plugs that lead to each node, as bits of `sides`

    @classmethod
    def of(cls, steps: Sequence[Step], board: Arrays) -> "Wiring":
        rank = {step.node: i for i, step in enumerate(steps)}
        later, incoming = {}, dict.fromkeys(rank, 0)
        for v, slot, *_ in steps:
            around = board.adjacent[board.start[v] : board.start[v + 1]].tolist()
            later[v] = [u for u in around if rank[u] > rank[v]]
            for plug, u in enumerate(later[v]):
                incoming[u] |= 1 << (SLOT_BITS * slot + _FIRST_PLUG + plug)
        return cls(later, incoming)

    def walk(self, choices: np.ndarray, root: int) -> np.ndarray:
        """The path in walking order, from the choice in each layer."""
        linked: dict[int, list[int]] = {v: [] for v in self.later}
        for (v, later), choice in zip(self.later.items(), choices.tolist(), strict=True):
            plugs = 0 if choice == _BOTH and (linked[v] or v == root) else choice
            for u in (u for plug, u in enumerate(later) if (plugs >> plug) & 1):
                linked[v].append(u)
                linked[u].append(v)
        path = [root]
        while onward := [u for u in linked[path[-1]] if u not in path[-2:]]:
            path += onward
        return np.array(path)


@kernel
def expand(
    states: np.ndarray,
    step: Step,
    incoming: int,
    later: int,
    is_root: bool,
    forced: int,
    whole_rest: bool,
) -> tuple[np.ndarray, np.ndarray]:
    """Decide one node in each state. Returns the states' children, and the new states."""
    children = np.full((len(states), CHOICES), DEAD, np.int32)
    following = np.empty((CHOICES * len(states), 2), np.int64)
    table, count = table_for(len(following)), 0
    newcomer = 1 << (SLOT_BITS * step.slot)
    for i in range(len(states)):
        for choice in range(CHOICES):
            labels, sides = states[i, 0], states[i, 1]
            side = IN if choice else OUT
            if forced == IN + OUT - side or sides & (CLOSED << side):
                continue
            if side == IN:
                labels, sides = _extended(labels, sides, newcomer, incoming, later, is_root, choice)
            elif sides & incoming:
                continue
            elif whole_rest:
                labels = joined(labels, newcomer, step.touching & (sides >> OUT))
                sides |= newcomer << OUT
            if sides == DEAD:
                continue
            spent = (sides >> IN) & ~_plugged(sides) & SLOTS
            labels, sides = released(labels, sides, step.leaving | spent)
            if sides != DEAD:
                children[i, choice] = index = intern_pair(table, following, count, labels, sides)
                count = max(count, index + 1)
    return children, following[:count].copy()


@kernel
def _extended(
    labels: int, sides: int, newcomer: int, incoming: int, later: int, is_root: bool, choice: int
) -> tuple[int, int]:
    """With the newcomer on the path. `sides` is DEAD if that makes a branch or a cycle."""
    neighbours = _plugged(sides & incoming)
    others = neighbours & (neighbours - 1)
    plugs = 0 if choice == _BOTH and (neighbours or is_root) else choice
    degree = (neighbours != 0) + (others != 0) + (plugs & 1) + (plugs >> 1)
    if plugs >> later or others & (others - 1) or degree > (1 if is_root else 2):
        return labels, DEAD
    if others and component(labels, trailing_zeros(neighbours)) & others:
        return labels, DEAD
    if degree < 2 and not is_root:
        if sides & _ENDED:
            return labels, DEAD
        sides |= _ENDED
    sides = (sides & ~incoming) | (newcomer << IN) | (newcomer * (plugs << _FIRST_PLUG))
    return joined(labels, newcomer, neighbours), sides


@inline
def _plugged(sides: int) -> int:
    """The slots that have a plug."""
    return ((sides >> _FIRST_PLUG) | (sides >> (_FIRST_PLUG + 1))) & SLOTS
