"""The best that is known about a board so far."""

import numpy as np

from problems import Budget


class Infeasible(Exception):
    """The board is proved to have no placement."""


class Record:
    """The smallest placement and the highest lower bound; both go into the budget's course."""

    def __init__(self, cells: int, budget: Budget) -> None:
        self.pieces: np.ndarray | None = None
        self.value = cells + 1
        self.bound = -(-cells // 5)  # a piece dominates five cells at most
        self._cells, self._budget = cells, budget

    @property
    def closed(self) -> bool:
        return self.bound >= self.value

    def offer(self, pieces: np.ndarray | None) -> None:
        if pieces is not None and (value := int(np.count_nonzero(pieces))) < self.value:
            self.pieces, self.value = pieces.copy(), value
            self._budget.note(value=value)

    def raise_bound(self, bound: int) -> None:
        if bound > self._cells:
            raise Infeasible
        if bound > self.bound:
            self.bound = bound
            self._budget.note(bound=bound)
