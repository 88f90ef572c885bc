"""Which of the search and the sweeps runs when. Effort is counted in steps, never in seconds."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import count

import numpy as np

from classic.cut import subsets
from classic.cut.frontier.bounds import Bounds, tabulate
from classic.cut.frontier.counting import count_parts
from classic.cut.frontier.diagram import Diagram, build, without_edges
from classic.cut.frontier.order import Step, expected_states, plan
from classic.cut.frontier.search import Search
from classic.cut.frontier.squeeze import squeezed
from classic.cut.frontier.sweep import Sweep
from classic.cut.frontier.windows import LARGEST_SUM
from classic.cut.progress import Progress
from problems import LimitReached

_BOUNDS_BYTES = 2**24
_STATES_A_GROWTH_ROUND = 2_000_000  # expected states that cost some tens of rounds of `subsets`
_STATES_A_SEARCH_ROUND = 20_000  # the first search then costs a few times as much as the diagram
_WORDS_A_SEARCH_ROUND = 200_000_000  # a sweep then costs ten times the search before it
_CHEAP_SWEEP = 40_000_000  # words; before a dearer one, ask whether any size has a cut
_MANY_SIZES = 12  # the cost of a sweep levels off at about this many


class Solver:
    def __init__(self, progress: Progress, search: bool, sweep: bool) -> None:
        self._progress, self._searches_first, self._sweeps = progress, search, sweep
        self._board, self._budget = progress.board, progress.budget
        self._sums = (self._board.low, self._board.high)
        self._searches: dict[int, Iterator[np.ndarray | None]] = {}
        self._probes = 0

    def close(self) -> None:
        """Work until no size is open."""
        progress, sizes = self._progress, self._progress.sizes
        # Before a costly diagram, look for a cut to hand in if time runs out.
        if sizes and self._searches_first:
            subsets.close(progress, expected_states(self._steps) // _STATES_A_GROWTH_ROUND)
        try:
            if sizes and self._diagram is None:
                progress.keep([])
            if sizes and self._searches_first:
                self._search(1 + len(self._paths.children) // _STATES_A_SEARCH_ROUND)
            if sizes and self._sweeps:
                with suppress(LimitReached):
                    self._sweep()
            self._search(None)
        except LimitReached:
            # If it was memory that ran out, this needs next to none.
            subsets.close(progress)

    def count(self) -> int:
        """The number of optimal cuts, once the gap is closed."""
        if self._progress.best is None:
            return 0
        size = len(self._progress.best)
        return count_parts(self._paths, self._bounds(size, size), size, *self._sums, self._budget)

    def optimal_parts(self) -> Iterator[np.ndarray]:
        """Every optimal cut, once the gap is closed."""
        if self._progress.best is not None:
            size = len(self._progress.best)
            for part in Search(self._paths, self._bounds(size, size), *self._sums).parts(size):
                self._budget.require()
                if part is not None:
                    yield part

    @cached_property
    def _steps(self) -> list[Step]:
        return plan(self._progress.cut)

    @cached_property
    def _diagram(self) -> Diagram | None:
        board, sides = self._board, self._progress.sides
        return build(self._steps, board.values, sides, board.whole_rest, self._budget)

    @property
    def _paths(self) -> Diagram:
        assert self._diagram is not None
        return self._diagram

    @cached_property
    def _searcher(self) -> Search:
        sizes = self._progress.sizes
        return Search(self._paths, self._bounds(sizes[0], sizes[-1]), *self._sums)

    def _bounds(self, least: int, most: int) -> Bounds:
        return tabulate(self._paths, least, most, _BOUNDS_BYTES, self._budget)

    def _search(self, rounds: int | None) -> None:
        """Each round works on the smallest open size, and probes a larger one for a cut."""
        sizes = self._progress.sizes
        for _ in count() if rounds is None else range(rounds):
            for _ in range(3):
                while sizes and self._advance(sizes[0]):
                    pass
            if not sizes:
                return
            self._probes += 1
            self._advance(sizes[min(1 << self._probes % len(sizes).bit_length(), len(sizes) - 1)])

    def _advance(self, size: int) -> bool:
        """Search one size for a slice. Returns whether that settled it."""
        self._budget.require()
        if size not in self._searches:
            self._searches[size] = self._searcher.parts(size)
        for part in self._searches[size]:
            if part is None:
                return False
            self._progress.improve(part)
            break
        else:
            self._progress.refute(size, size)
        del self._searches[size]
        return True

    def _sweep(self) -> None:
        """Sweep two sizes at a time while that is cheap beside sweeping them all, then many."""
        progress, sizes, budget = self._progress, self._progress.sizes, self._budget
        values, sums = squeezed(self._board.values, *self._sums)
        if np.abs(values).sum() >= LARGEST_SUM:
            return
        diagram = replace(self._paths, values=values[self._paths.nodes])

        def sweep_of(batch: list[int]) -> Sweep:
            return Sweep(diagram, (batch[0], batch[-1]), sums, budget)

        any_subset = without_edges(values, progress.sides)
        progress.keep(Sweep(any_subset, (sizes[0], sizes[-1]), sums, budget).sizes())
        allowance = sweep_of(sizes).cost // 5 if sizes else 0
        may_be_infeasible, many = progress.best is None, _MANY_SIZES
        while sizes:
            sweep = sweep_of(batch := sizes[:2])
            allowance -= sweep.cost
            if allowance < 0 and (wider := sweep_of(sizes[:many])).fits():
                sweep, batch, many = wider, sizes[:many], 2 * many
            if may_be_infeasible and sweep.cost > _CHEAP_SWEEP:
                may_be_infeasible = False
                if not Sweep(diagram, None, sums, budget).sizes():
                    progress.keep([])
            if self._searches_first:
                self._search(sweep.cost // _WORDS_A_SEARCH_ROUND)
            if sizes and sizes[0] <= batch[-1]:
                if (sides := sweep.smallest_path()) is not None:
                    progress.improve(diagram.part(np.array(sides)))
                progress.refute(batch[0], batch[-1])
