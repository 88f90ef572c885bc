"""What is known so far about the optimum of one instance."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable

import numpy as np

from classic.cut.arrays import as_arrays
from classic.cut.sums import forced_sides, possible_sizes
from problems import Budget, Cut, LimitReached, Result
from problems.graph import Node


class Progress:
    """The best part found, and the smaller `sizes` not yet refuted. None left is a proof."""

    def __init__(self, cut: Cut, budget: Budget) -> None:
        self.cut = cut
        self.budget = budget
        self.board = as_arrays(cut)
        self.best: np.ndarray | None = None
        self.sizes: list[int] = []
        if (sides := forced_sides(self.board)) is not None:
            self.sides = sides
            self.sizes = possible_sizes(self.board, sides)

    def improve(self, part: np.ndarray) -> None:
        self.best = part
        del self.sizes[bisect_left(self.sizes, len(part)) :]
        self.budget.note(value=len(part))

    def refute(self, least: int, most: int) -> None:
        """No cut has from `least` to `most` nodes in the root's part."""
        first = bisect_left(self.sizes, least)
        del self.sizes[first : bisect_right(self.sizes, most)]
        if first == 0 and self.sizes:
            self.budget.note(bound=self.sizes[0])

    def keep(self, possible: list[int]) -> None:
        """No cut has a size but these."""
        self.sizes[:] = sorted(set(self.sizes).intersection(possible))

    def witness(self, part: np.ndarray) -> list[Node]:
        nodes = self.cut.nodes
        return [nodes[v] for v in part.tolist()]

    def result_of(self, close: Callable[["Progress"], object]) -> Result:
        """Let `close` work until it has a proof or meets a limit, and report what is known then."""
        details = {}
        try:
            close(self)
        except LimitReached as reason:
            details["note"] = str(reason)
        bound = self.sizes[0] if self.sizes else None
        if self.best is None:
            return (
                Result("unknown", bound=bound, details=details) if bound else Result("infeasible")
            )
        size, witness = len(self.best), self.witness(self.best)
        if bound:
            return Result("feasible", size, bound, witness, details)
        return Result("optimal", size, size, witness)
