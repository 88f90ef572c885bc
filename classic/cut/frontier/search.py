"""Depth-first search of the diagram for a path of a given size and the right sum."""

from collections.abc import Iterator

import numpy as np

from classic.connectivity import DEAD
from classic.cut.frontier.bounds import Bounds, admits
from classic.cut.frontier.diagram import Diagram
from classic.cut.sums import IN, OUT
from classic.hashing import home_slot
from classic.jit import kernel

_SLICE = 400_000  # steps between two pauses
_FAILURES_A_STATE, _MOST_FAILURES = 64, 2**20
_LAYER, _LEFT, _SUM, _FRUITFUL = range(4)  # the places in a search's `cursor`
_UNTRIED = -1


class Search:
    """Searches of one diagram, which share their memory of failures."""

    def __init__(self, diagram: Diagram, bounds: Bounds, low: int, high: int) -> None:
        self._diagram, self._bounds, self._window = diagram, bounds, (low, high)
        slots = min(2 ** (_FAILURES_A_STATE * len(diagram.children)).bit_length(), _MOST_FAILURES)
        self._failures = np.zeros((slots, 2), np.int64)

    def parts(self, size: int) -> Iterator[np.ndarray | None]:
        """Every cut with `size` nodes in the root's part, and None now and then as a pause."""
        diagram, n = self._diagram, len(self._diagram.layers)
        states = np.zeros(n + 1, np.int64)
        choices = np.full(n + 1, _UNTRIED, np.int64)
        cursor = np.array([0, size, 0, -1], np.int64)
        fixed = (diagram.children, diagram.first, diagram.values, self._bounds, *self._window)
        while True:
            found = _descend(*fixed, self._failures, states, choices, cursor)
            if cursor[_LAYER] < 0:
                return
            yield diagram.part(choices[:n]) if found else None


@kernel
def _descend(
    children: np.ndarray,
    first: np.ndarray,
    values: np.ndarray,
    bounds: Bounds,
    low: int,
    high: int,
    failures: np.ndarray,
    states: np.ndarray,
    choices: np.ndarray,
    cursor: np.ndarray,
) -> bool:
    """Go on for one slice, or until `choices` holds a cut.

    The path has `states[i]` and has made `choices[i]` in each layer above the cursor. A cut has
    been found below its states down to layer `fruitful`. Any other state that is left has failed
    with that many nodes left and that sum; `failures` keeps the newest such fact for each hash.
    """
    n = len(values)
    layer, left, total = cursor[_LAYER], cursor[_LEFT], cursor[_SUM]
    fruitful, found = cursor[_FRUITFUL], False
    for _ in range(_SLICE):
        if layer < n and choices[layer] != OUT:
            tried = children.shape[1] if choices[layer] == _UNTRIED else choices[layer]
            choice = choices[layer] = tried - 1
            child, side = children[first[layer] + states[layer], choice], min(choice, IN)
            fewer, more = left - side, total + side * values[layer]  # IN is 1
            if child == DEAD or not 0 <= fewer < n - layer:
                continue
            if bounds.start[layer + 1] >= 0:
                if not admits(bounds, layer + 1, child, fewer, low - more, high - more):
                    continue
                key = (first[layer + 1] + child) * (n + 1) + fewer
                slot = home_slot(key, more, len(failures))
                if failures[slot, 0] == key and failures[slot, 1] == more:
                    continue
            layer, left, total = layer + 1, fewer, more
            states[layer], choices[layer] = child, _UNTRIED
            if layer == n:
                fruitful, found = n, True
                break
        else:
            if layer > fruitful and bounds.start[layer] >= 0:
                key = (first[layer] + states[layer]) * (n + 1) + left
                slot = home_slot(key, total, len(failures))
                failures[slot, 0], failures[slot, 1] = key, total
            layer -= 1
            if layer < 0:
                break
            fruitful = min(fruitful, layer)
            side = min(choices[layer], IN)
            left, total = left + side, total - side * values[layer]
    cursor[_LAYER], cursor[_LEFT], cursor[_SUM], cursor[_FRUITFUL] = layer, left, total, fruitful
    return found
