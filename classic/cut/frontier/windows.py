"""Which sums can matter in each state, for each number of nodes left."""

import numpy as np

from classic.connectivity import DEAD
from classic.cut.frontier.pairs import Pair
from classic.cut.frontier.plugs import CHOICES
from classic.jit import kernel
from problems import Budget

FIRST, LAST = 0, 1  # a window with FIRST > LAST is empty
LARGEST_SUM = 2**28  # windows are 32-bit

_FAR = 2**30


def find_windows(
    pairs: list[Pair], state: int, sizes: tuple[int, int], sums: tuple[int, int], budget: Budget
) -> list[np.ndarray]:
    """For each layer and the end, `[left, state]` is a window on the sum still to add.

    The paths start at `state`, and their size and sum must lie within `sizes` and `sums`.
    """
    states = [*(len(pair.children) for pair in pairs), 1]
    shapes = [(min(2 * (len(pairs) - i), sizes[1]) + 1, n, 2) for i, n in enumerate(states)]
    budget.require(sum(8 * columns * n for columns, n, _ in shapes))
    windows = [np.empty(shape, np.int32) for shape in shapes]
    windows[0][:] = _FAR, -_FAR
    windows[0][sizes[0] :, state] = np.clip(sums, -LARGEST_SUM, LARGEST_SUM)
    for i, pair in enumerate(pairs):
        budget.require()
        _needed(pair, windows[i], windows[i + 1])
    first, last = windows[-1][0, 0]
    windows[-1][0, 0] = max(first, 0), min(last, 0)
    for i in reversed(range(len(pairs))):
        budget.require()
        _available(pairs[i], windows[i], windows[i + 1])
    return windows


@kernel
def _needed(pair: Pair, windows: np.ndarray, below: np.ndarray) -> None:
    """Set the windows below to span all that their parents may need."""
    children, taken, added = pair
    for left in range(len(below)):
        spans = below[left]
        for child in range(len(spans)):
            spans[child, FIRST], spans[child, LAST] = _FAR, -_FAR
        for choice in range(CHOICES):
            if left + taken[choice] >= len(windows):
                continue
            needs, more = windows[left + taken[choice]], added[choice]
            for state in range(len(children)):
                child = children[state, choice]
                if needs[state, FIRST] <= needs[state, LAST] and child != DEAD:
                    spans[child, FIRST] = min(spans[child, FIRST], needs[state, FIRST] - more)
                    spans[child, LAST] = max(spans[child, LAST], needs[state, LAST] - more)


@kernel
def _available(pair: Pair, windows: np.ndarray, below: np.ndarray) -> None:
    """Narrow the windows to the span of what their children can give."""
    children, taken, added = pair
    for left in range(len(windows)):
        for state in range(len(children)):
            need_first, need_last = windows[left, state, FIRST], windows[left, state, LAST]
            if need_first > need_last:
                continue
            first, last = _FAR, -_FAR
            for choice in range(CHOICES):
                child, column = children[state, choice], left - taken[choice]
                if child != DEAD and 0 <= column < len(below):
                    low = max(below[column, child, FIRST] + added[choice], need_first)
                    high = min(below[column, child, LAST] + added[choice], need_last)
                    if low <= high:
                        first, last = min(first, low), max(last, high)
            windows[left, state, FIRST], windows[left, state, LAST] = first, last
