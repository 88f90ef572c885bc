"""All optimal placements of a board, as the paths of a layered diagram."""

import sys
from collections.abc import Iterator

import numpy as np

from classic.domination.paths import each_path
from classic.domination.strips.frontier import first_list, link
from classic.domination.strips.sweep import Sweep


class Diagram:
    """A layer for each cell: where each frontier goes without a piece and with one, or -1.

    An arc is kept only if it reaches its frontier with the fewest pieces. Every beginning of an
    optimal placement does so, which makes paths and optimal placements one to one.
    """

    def __init__(self, sweep: Sweep, optimum: int) -> None:
        self._shape, self._budget = sweep.free.shape, sweep.budget
        width = self._shape[1]
        self._arcs: list[np.ndarray] = []
        before = first_list(width)
        for cell, after in enumerate(sweep.layers(optimum, sys.maxsize)):
            self._budget.require(8 * len(before))
            free = bool(sweep.free[divmod(cell, width)])
            self._arcs.append(link(before, after, width, cell % width, free, sweep.independent))
            before = after
        self._ends = len(before)
        self._trim()

    def count(self) -> int:
        paths = np.array([1] * self._ends + [0], object)
        for arcs in reversed(self._arcs):
            self._budget.require()
            paths = np.append(paths[arcs[:, 0]] + paths[arcs[:, 1]], 0)
        return paths[0]

    def placements(self) -> Iterator[np.ndarray]:
        """Each path in turn, depth first. The same array is used for all of them."""
        return (taken.reshape(self._shape) for taken in each_path(self._arcs))

    def _trim(self) -> None:
        """Drop the frontiers that lead nowhere, which are most of them."""
        places = np.append(np.arange(self._ends, dtype=np.int32), np.int32(-1))
        for cell in reversed(range(len(self._arcs))):
            self._budget.require()
            arcs = places[self._arcs[cell]]
            live = (arcs[:, 0] >= 0) | (arcs[:, 1] >= 0)
            self._arcs[cell] = arcs[live]
            places = np.full(len(live) + 1, -1, np.int32)
            places[:-1][live] = np.arange(len(self._arcs[cell]))
