"""The sizes that the optimum may still have. Searches refute them in any order."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property, partial

import numpy as np

from classic.cut.arrays import as_arrays, witness
from classic.cut.sums import forced_sides, possible_sizes
from classic.incumbent import Incumbent
from problems import Budget, Cut

_LARGE = 150  # nodes; below that, a search soon meets good cuts by itself


class Gap:
    """`sizes` are those below the incumbent's that are not yet refuted. None left is a proof."""

    def __init__(self, cut: Cut, budget: Budget) -> None:
        self.cut, self.budget, self.board = cut, budget, as_arrays(cut)
        self.incumbent = Incumbent(len, len(cut.nodes), budget=budget, decode=partial(witness, cut))
        self.sizes: list[int] = []
        if (sides := forced_sides(self.board)) is not None:
            self.sides = sides
            self.sizes = possible_sizes(self.board, sides)
        self._update_bound()

    def improve(self, part: np.ndarray) -> None:
        self.incumbent.offer(part)
        self.refute(len(part), len(self.cut.nodes))

    def refute(self, least: int, most: int) -> None:
        """No better cut has from `least` to `most` nodes in the root's part."""
        del self.sizes[bisect_left(self.sizes, least) : bisect_right(self.sizes, most)]
        self._update_bound()

    def keep(self, possible: list[int]) -> None:
        """No cut has a size but these."""
        self.sizes[:] = sorted(set(self.sizes).intersection(possible))
        self._update_bound()

    def anneal(self, work: int) -> None:
        """Give annealing a turn, if the instance is one for it."""
        if len(self.board.values) < _LARGE or self.board.path_only:
            return
        while work > 0 and self.sizes:
            self.budget.require()
            work -= next(self._annealing, work)

    @cached_property
    def _annealing(self) -> Iterator[int]:
        from classic.cut.annealing import annealing

        return annealing(self.cut, self.board, self.budget, self.improve)

    def _update_bound(self) -> None:
        self.incumbent.raise_bound(self.sizes[0] if self.sizes else self.incumbent.value)
