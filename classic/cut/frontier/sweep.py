"""Dynamic programming from the diagram's end upwards: the sums that each state can still add."""

from collections import deque

import numpy as np

from classic.cut.frontier.pairs import Pair
from classic.cut.frontier.plugs import CHOICES
from classic.cut.frontier.sumsets import SumSets, column_words, fill, lay_out, new_ring
from classic.cut.frontier.windows import find_windows
from problems import Budget

_SPARE_WORDS = 2**22  # words that are worth taking to keep more layers for the way back
_SET_COST = 8  # a set takes as long as this many words, even if it is empty


class Sweep:
    """One pass for the paths from `state` whose size and sum lie in the given ranges.

    Making it finds the windows, which tell its `cost` in words written and the `bytes` it takes.
    """

    def __init__(
        self,
        pairs: list[Pair],
        sizes: tuple[int, int],
        sums: tuple[int, int],
        budget: Budget,
        state: int = 0,
    ) -> None:
        self._pairs, self._budget, self._state = pairs, budget, state
        self._windows = find_windows(pairs, state, sizes, sums, budget)
        words = np.zeros((len(self._windows), len(self._windows[0])), np.int64)
        for row, windows in zip(words, self._windows, strict=True):
            row[: len(windows)] = column_words(windows)
        self.cost = int(words.sum()) + _SET_COST * sum(w.size // 2 for w in self._windows)
        longest_set = sum(int(np.abs(pair.added).max()) for pair in pairs) // 64 + 4
        self._capacity = _capacity(words, longest_set)
        self.bytes = 8 * self._capacity

    def sizes(self) -> list[int]:
        """The sizes that have a path."""
        return [left for left, _ in self._run()[0].entries(self._state)]

    def smallest_path(self) -> list[int] | None:
        """The choice in each pair on a path with the fewest nodes, or None.

        Only the top layers outlive a pass. The path is followed through those, and the smaller
        problem that remains gets a pass of its own.
        """
        choices: list[int] = []
        sweep = self
        while (start := sweep._follow(choices)) is not None:
            state, left, total = start
            if not (rest := self._pairs[len(choices) :]):
                return choices
            sweep = Sweep(rest, (left, left), (total, total), self._budget, state)
        return None

    def _follow(self, choices: list[int]) -> tuple[int, int, int] | None:
        """Extend `choices` as far as layers survive. Returns the state, size and sum left."""
        layers, state = self._run(), self._state
        if (entry := next(layers[0].entries(state), None)) is None:
            return None
        left, total = entry
        for (children, taken, added), below in zip(self._pairs, layers[1:], strict=False):
            for choice in range(CHOICES):
                after = left - taken[choice], children[state, choice], total - added[choice]
                if below.holds(*map(int, after)):
                    break
            choices.append(choice)
            left, state, total = map(int, after)
        return state, left, total

    def _run(self) -> list[SumSets]:
        """Fill all the layers. Returns the top ones, which are still whole."""
        self._budget.require(self.bytes)
        ring = new_ring(self._capacity)
        layers: deque[SumSets] = deque()
        beginnings: deque[int] = deque()
        written = 0
        for i, windows in reversed(list(enumerate(self._windows))):
            self._budget.require()
            beginnings.appendleft(written)
            starts, written = lay_out(windows, written, self._capacity)
            layers.appendleft(SumSets(windows, starts, ring))
            if i < len(self._pairs):
                fill(self._pairs[i], layers[1], layers[0])
            while len(layers) > 2 and beginnings[-1] < written - self._capacity:
                beginnings.pop()
                layers.pop()
        return list(layers)


def has_a_path(pairs: list[Pair], sums: tuple[int, int], budget: Budget) -> bool:
    """Whether a path of any size has a wanted sum. One column then serves for all sizes."""
    weightless = [pair._replace(taken=np.zeros_like(pair.taken)) for pair in pairs]
    return bool(Sweep(weightless, (0, 0), sums, budget).sizes())


def _capacity(words: np.ndarray, longest_set: int) -> int:
    """Enough to write each column of each layer before that column below is overwritten."""
    reach = words.shape[1] + 1
    written = np.concatenate((np.zeros(reach, np.int64), words.cumsum()))
    in_use = max((written[reach:] - written[:-reach]).max(), words[:2].sum())
    lost_at_the_wrap = min(longest_set, words.max())
    return int(max(in_use + lost_at_the_wrap, min(written[-1], _SPARE_WORDS), 1))
