"""A decision diagram whose paths are the ways to split the graph, whatever their sums."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

import numpy as np

from classic.connectivity import ALL_FREE, CLOSED, DEAD, SLOT_BITS, joined, released
from classic.cut.arrays import Arrays
from classic.cut.frontier import plugs
from classic.cut.frontier.order import Step
from classic.cut.sums import IN, OPEN, OUT
from classic.hashing import intern_pair, table_for
from classic.jit import kernel
from problems import Budget

_LOOK_AT_MEMORY = 2**14  # states in a layer; below that, asking costs more than it can matter
_CACHED = 2**8  # states in a layer; below that, their order is of no account
_CHILD_BITS = 32


@dataclass(frozen=True)
class Diagram:
    """Layer i decides `nodes[i]`. `layers[i][state, choice]` is a state of the next layer, or DEAD.

    The choice OUT leaves the node in the rest, and any other takes it into the root's part.
    The first layer has one state, so has the end, and every state lies on a path between them.
    `layers` are views of `children`, in which layer i starts at `first[i]`.
    """

    nodes: np.ndarray
    values: np.ndarray
    children: np.ndarray
    first: np.ndarray
    layers: list[np.ndarray]
    walk: Callable[[np.ndarray], np.ndarray] | None = None  # if the part is a path

    def part(self, choices: np.ndarray) -> np.ndarray:
        """The root's part, from the choice in each layer."""
        return self.walk(choices) if self.walk else np.sort(self.nodes[np.flatnonzero(choices)])

    def states(self, layer: int) -> int:
        return len(self.layers[layer]) if layer < len(self.layers) else 1


def build(
    steps: Sequence[Step], board: Arrays, sides: np.ndarray, budget: Budget
) -> Diagram | None:
    """The diagram of the splits that respect `sides`, or None if there is none.

    One path may leave the rest empty: the sizes that are searched rule it out.
    """
    layers = []
    states, total = np.array([(ALL_FREE, 0)], np.int64), 0
    wiring = plugs.Wiring.of(steps, board) if board.path_only else None
    for step in steps:
        total += len(states)
        # Memory for this step, and for the copy that the end makes of all the layers.
        needed = (80 * len(states) + 8 * total) * (2 if wiring else 1)
        budget.require(needed if len(states) > _LOOK_AT_MEMORY else 0)
        node, slot, touching, leaving, _ = step
        rules = int(sides[node]), board.whole_rest
        if wiring:
            edges = wiring.incoming[node], len(wiring.later[node]), node == board.root
            children, states = plugs.expand(states, step, *edges, *rules)
        else:
            children, states = _expand(states, slot, touching, leaving, *rules)
        layers.append(children)

    names = np.zeros(len(states), np.int32)
    for i in reversed(range(len(layers))):
        budget.require()
        merged, names = _merge(layers[i], names)
        layers[i], names = _by_child(merged, names) if len(merged) > _CACHED else (merged, names)
    if names[0] == DEAD:
        return None
    diagram = _assembled(np.array([step.node for step in steps]), board.values, layers)
    return replace(diagram, walk=partial(wiring.walk, root=board.root)) if wiring else diagram


def without_edges(values: np.ndarray, sides: np.ndarray) -> Diagram:
    """The diagram of all the subsets that respect `sides`, connected or not."""
    allowed = (sides[:, None] == (OUT, IN)) | (sides[:, None] == OPEN)
    layers = np.where(allowed, 0, DEAD).astype(np.int32)[:, None]
    return _assembled(np.arange(len(values)), values, list(layers))


def _by_child(layer: np.ndarray, names: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Put states with a child in common side by side, so that a pass finds it in the cache."""
    within = layer[:, IN:].max(axis=1)
    order = np.where(within == DEAD, layer[:, OUT], within).argsort(kind="stable")
    place = np.full(len(order) + 1, DEAD, np.int32)  # the extra entry is where DEAD points
    place[order] = np.arange(len(order))
    return layer.take(order, axis=0), place[names]


def _assembled(nodes: np.ndarray, values: np.ndarray, layers: list[np.ndarray]) -> Diagram:
    children = np.concatenate(layers)
    first = np.cumsum([0, *map(len, layers)])
    views = [children[start:end] for start, end in pairwise(first.tolist())]
    return Diagram(nodes, values[nodes], children, first, views)


@kernel
def _expand(
    states: np.ndarray, slot: int, touching: int, leaving: int, forced: int, whole_rest: bool
) -> tuple[np.ndarray, np.ndarray]:
    """Decide one node in each state. Returns the states' children by side, and the new states.

    A rest that may fall apart is not recorded.
    """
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
                children[i, side] = index = intern_pair(table, following, count, labels, sides)
                count = max(count, index + 1)
    return children, following[:count]


@kernel
def _merge(children: np.ndarray, renamed: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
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
            names[i] = intern_pair(table, keys, count, first, second)
            count = max(count, names[i] + 1)
    return merged[:count], names
