"""Which sums can matter in each state, for each number of nodes left."""

import numpy as np

from classic.cut.frontier.diagram import Diagram
from classic.cut.frontier.states import DEAD
from classic.cut.sums import IN, OUT
from classic.jit import kernel
from problems import Budget

FIRST, LAST = 0, 1  # a window with FIRST > LAST is empty
LARGEST_SUM = 2**28  # windows are 32-bit

_FAR = 2**30


def find_windows(
    diagram: Diagram,
    top: int,
    state: int,
    sizes: tuple[int, int],
    sums: tuple[int, int],
    step: int,
    budget: Budget,
) -> list[np.ndarray]:
    """For each layer from `top` to the end, `[left, state]` is a window on the sum still to add.

    The paths start at `state`, and their size and sum must lie within `sizes` and `sums`. Taking
    a node lowers `left` by `step`, so with step 0 there is one column and sizes play no part.
    """
    n = len(diagram.layers)
    shapes = [(min(n - i, sizes[1]) + 1, diagram.states(i), 2) for i in range(top, n + 1)]
    budget.require(sum(8 * columns * states for columns, states, _ in shapes))
    windows = [np.empty(shape, np.int32) for shape in shapes]
    windows[0][:] = _FAR, -_FAR
    windows[0][sizes[0] :, state] = np.clip(sums, -LARGEST_SUM, LARGEST_SUM)
    for i in range(top, n):
        budget.require()
        _needed(diagram.layers[i], diagram.values[i], step, *windows[i - top : i - top + 2])
    first, last = windows[-1][0, 0]
    windows[-1][0, 0] = max(first, 0), min(last, 0)
    for i in reversed(range(top, n)):
        budget.require()
        _available(diagram.layers[i], diagram.values[i], step, *windows[i - top : i - top + 2])
    return windows


@kernel
def _needed(
    children: np.ndarray, value: int, step: int, windows: np.ndarray, below: np.ndarray
) -> None:
    """Set the windows below to span all that their parents may need."""
    for left in range(len(below)):
        spans = below[left]
        for child in range(len(spans)):
            spans[child, FIRST], spans[child, LAST] = _FAR, -_FAR
        for side in (OUT, IN):
            if left + side * step >= len(windows):
                continue
            needs, added = windows[left + side * step], side * value
            for state in range(len(children)):
                child = children[state, side]
                if needs[state, FIRST] <= needs[state, LAST] and child != DEAD:
                    spans[child, FIRST] = min(spans[child, FIRST], needs[state, FIRST] - added)
                    spans[child, LAST] = max(spans[child, LAST], needs[state, LAST] - added)


@kernel
def _available(
    children: np.ndarray, value: int, step: int, windows: np.ndarray, below: np.ndarray
) -> None:
    """Narrow the windows to the span of what their children can give."""
    for left in range(len(windows)):
        for state in range(len(children)):
            need_first, need_last = windows[left, state, FIRST], windows[left, state, LAST]
            if need_first > need_last:
                continue
            first, last = _FAR, -_FAR
            for side in (OUT, IN):
                child, column = children[state, side], left - side * step
                if child != DEAD and 0 <= column < len(below):
                    low = max(below[column, child, FIRST] + side * value, need_first)
                    high = min(below[column, child, LAST] + side * value, need_last)
                    if low <= high:
                        first, last = min(first, low), max(last, high)
            windows[left, state, FIRST], windows[left, state, LAST] = first, last
