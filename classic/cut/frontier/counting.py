"""The number of paths of one size and the right sum, by dynamic programming from the top."""

import numpy as np

from classic.connectivity import DEAD
from classic.cut.frontier.bounds import Bounds
from classic.cut.frontier.diagram import Diagram
from classic.cut.sums import IN, OUT
from problems import Budget

_BYTES_A_ROW = 300  # with its two children and the copies that sorting makes


def count_parts(
    diagram: Diagram, bounds: Bounds, size: int, low: int, high: int, budget: Budget
) -> int:
    """Each row is a distinct (state, nodes left, sum so far), with the paths that arrive there."""
    n = len(diagram.layers)
    states, left, sums, paths = np.array([[0], [size], [0], [1]], np.int64)
    for i, children in enumerate(diagram.layers):
        budget.require(_BYTES_A_ROW * len(states) if len(states) > 10_000 else 0)
        if paths.dtype != object and paths.sum() >= 2**61:
            paths = paths.astype(object)
        states = np.concatenate((children[states, OUT], children[states, IN]))
        left = np.concatenate((left, left - 1))
        sums = np.concatenate((sums, sums + diagram.values[i]))
        alive = np.flatnonzero((states != DEAD) & (left >= 0) & (left < n - i))
        if bounds.start[i + 1] >= 0:
            table = bounds.table(i + 1, diagram.states(i + 1)).reshape(-1, bounds.columns[i + 1], 2)
            least, negated = table[states[alive], left[alive] - bounds.fewest[i + 1]].T
            alive = alive[(sums[alive] + least <= high) & (sums[alive] - negated >= low)]
        if not len(alive):
            return 0
        keys = states[alive].astype(np.int64) * (n + 1) + left[alive]
        order = np.lexsort((sums[alive], keys))
        alive = alive[order]
        differs = (np.diff(keys[order]) != 0) | (np.diff(sums[alive]) != 0)
        heads = np.flatnonzero(np.append(True, differs))
        paths = np.add.reduceat(paths[alive % len(paths)], heads)
        states, left, sums = (column[alive[heads]] for column in (states, left, sums))
    return int(paths.sum())
