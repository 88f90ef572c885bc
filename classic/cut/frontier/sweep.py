"""Dynamic programming from the diagram's end upwards: the sums that each state can still add."""

from collections import deque

import numpy as np

from classic.cut.frontier.diagram import Diagram
from classic.cut.frontier.sumsets import SumSets, column_words, fill, lay_out, new_ring
from classic.cut.frontier.windows import find_windows
from classic.cut.sums import IN, OUT
from problems import Budget

_ROOMY = 2**22  # words that are worth taking to keep more layers for the way back
_SET_COST = 8  # a set takes as long as this many words, even if it is empty


class Sweep:
    """One pass for the paths from `state` in layer `top` whose size and sum lie in given ranges.

    Making it finds the windows, which tell its `cost` in words before any is written. With no
    `sizes` it ignores them, and is far cheaper.
    """

    def __init__(
        self,
        diagram: Diagram,
        sizes: tuple[int, int] | None,
        sums: tuple[int, int],
        budget: Budget,
        top: int = 0,
        state: int = 0,
    ) -> None:
        self._diagram, self._budget, self._top, self._state = diagram, budget, top, state
        self._step = 1 if sizes else 0
        self._windows = find_windows(diagram, top, state, sizes or (0, 0), sums, self._step, budget)
        self._words = np.zeros((len(self._windows), len(self._windows[0])), np.int64)
        for row, windows in zip(self._words, self._windows, strict=True):
            row[: len(windows)] = column_words(windows)
        self.cost = int(self._words.sum()) + _SET_COST * sum(w.size // 2 for w in self._windows)
        self._room = _room(self._words)

    def fits(self) -> bool:
        return 8 * self._room <= self._budget.free_bytes()

    def sizes(self) -> list[int]:
        """The sizes that have a path; [0] or [] if sizes are ignored."""
        return [left for left, _ in self._run()[0].entries(self._state)]

    def smallest_path(self) -> list[int] | None:
        """The side taken in each layer by a path with the fewest nodes, or None.

        Only the top layers outlive a pass. The path is followed through those, and the smaller
        problem that remains gets a pass of its own.
        """
        sides: list[int] = []
        sweep, diagram = self, self._diagram
        while (start := sweep._follow(sides)) is not None:
            top, (state, left, total) = self._top + len(sides), start
            if top == len(diagram.layers):
                return sides
            sweep = Sweep(diagram, (left, left), (total, total), self._budget, top, state)
        return None

    def _follow(self, sides: list[int]) -> tuple[int, int, int] | None:
        """Extend `sides` as far as layers survive. Returns the state, size and sum still to go."""
        layers, state = self._run(), self._state
        if (entry := next(layers[0].entries(state), None)) is None:
            return None
        left, total = entry
        for i, below in enumerate(layers[1:], self._top):
            children = self._diagram.layers[i][state].tolist()
            side = OUT if below.holds(left, children[OUT], total) else IN
            state, left = children[side], left - side
            total -= side * int(self._diagram.values[i])
            sides.append(side)
        return state, left, total

    def _run(self) -> list[SumSets]:
        """Fill all the layers. Returns the top ones, which are still whole."""
        diagram, room = self._diagram, self._room
        self._budget.require(8 * room)
        ring = new_ring(room)
        layers: deque[SumSets] = deque()
        beginnings: deque[int] = deque()
        written = 0
        for i, windows in reversed(list(enumerate(self._windows, self._top))):
            self._budget.require()
            beginnings.appendleft(written)
            starts, written = lay_out(windows, written, room)
            layers.appendleft(SumSets(windows, starts, ring))
            if i == len(diagram.layers):
                ring[0] = 1  # the end has one set, of the sum 0
            else:
                fill(diagram.layers[i], diagram.values[i], self._step, layers[1], layers[0])
            while len(layers) > 2 and beginnings[-1] < written - room:
                beginnings.pop()
                layers.pop()
        return list(layers)


def _room(words: np.ndarray) -> int:
    """Enough to write each column of each layer before that column below is overwritten."""
    reach = words.shape[1] + 1
    written = np.concatenate((np.zeros(reach, np.int64), words.cumsum()))
    in_use = max((written[reach:] - written[:-reach]).max(), words[:2].sum())
    lost_at_the_wrap = words.max()
    return int(max(in_use + lost_at_the_wrap, min(written[-1], _ROOMY), 1))
