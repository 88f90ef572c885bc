"""The least and the greatest sum that the rest of a path can add, by the nodes it will take."""

from typing import NamedTuple

import numpy as np

from classic.connectivity import DEAD
from classic.cut.frontier.diagram import Diagram
from classic.cut.sums import IN, OUT
from classic.jit import inline, kernel
from problems import Budget

_NO_PATH = 2**61  # stays out of reach of any sum, whatever is added to it
_LONGEST_STRIDE = 12  # layers between two that keep their bounds; a search is blind in between


class Bounds(NamedTuple):
    """For the layers with `start >= 0`, a table by state and by nodes left, from `fewest` on.

    An entry is the pair (least sum, minus the greatest), so that both are minima.
    """

    sums: np.ndarray
    start: np.ndarray
    fewest: np.ndarray
    columns: np.ndarray

    def table(self, layer: int, states: int) -> np.ndarray:
        start, columns = self.start[layer], self.columns[layer]
        return self.sums[start : start + 2 * states * columns].reshape(states, 2 * columns)


def tabulate(diagram: Diagram, least: int, most: int, size: int, budget: Budget) -> Bounds:
    """Bounds for parts of `least` to `most` nodes, in the layers that fit in about `size` bytes."""
    n = len(diagram.layers)
    depth = np.arange(n + 1)
    fewest = np.maximum(least - depth, 0)
    columns = np.minimum(n - depth, most) - fewest + 1
    entries = 2 * columns * np.append(np.diff(diagram.first), 1)
    stride = min(1 + 8 * int(entries.sum()) // size, _LONGEST_STRIDE)
    kept = np.where((n - depth) % stride == 0, entries, 0)
    budget.require(8 * int(kept.sum() + 2 * entries.max()))
    start = np.where(kept, kept.cumsum() - kept, -1)
    bounds = Bounds(np.empty(kept.sum(), np.int64), start, fewest, columns)

    scratch = np.empty((2, entries.max()), np.int64)
    below = bounds.table(n, 1)
    below[:] = 0
    for i in reversed(range(n)):
        budget.require()
        states = diagram.states(i)
        spare = scratch[i % 2, : entries[i]].reshape(states, -1)
        table = bounds.table(i, states) if kept[i] else spare
        _extend(diagram.layers[i], diagram.values[i], fewest[i] - fewest[i + 1], below, table)
        below = table
    return bounds


@inline
def admits(bounds: Bounds, layer: int, state: int, left: int, low: int, high: int) -> bool:
    """Whether `left` more nodes might add from `low` to `high`. The layer must have a table."""
    column = left - bounds.fewest[layer]
    at = bounds.start[layer] + 2 * (state * bounds.columns[layer] + column)
    return bounds.sums[at] <= high and -bounds.sums[at + 1] >= low


@kernel
def _extend(
    children: np.ndarray, value: int, offset: int, below: np.ndarray, table: np.ndarray
) -> None:
    """Fill a layer's table from the next one, where the same `left` is `offset` columns on."""
    added = np.empty(table.shape[1], np.int64)
    for j in range(len(added)):
        added[j] = -value if j % 2 else value
    for state in range(len(children)):
        row = table[state]
        for j in range(len(row)):
            row[j] = _NO_PATH
        if children[state, OUT] != DEAD:
            source = below[children[state, OUT], 2 * offset :]
            for j in range(min(len(row), len(source))):
                row[j] = source[j]
        for choice in range(IN, children.shape[1]):
            if children[state, choice] != DEAD:
                source, target = below[children[state, choice]], row[2 - 2 * offset :]
                for j in range(min(len(target), len(source))):
                    target[j] = min(target[j], source[j] + added[j])
