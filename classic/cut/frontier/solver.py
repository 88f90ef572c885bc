"""Which of the search and the sweeps runs when. Effort is counted in steps, never in seconds."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property
from itertools import count

import numpy as np

from classic.cut import subsets
from classic.cut.frontier.bounds import Bounds, tabulate
from classic.cut.frontier.counting import count_parts
from classic.cut.frontier.diagram import Diagram, build, without_edges
from classic.cut.frontier.order import Step, expected_states, plan, scan
from classic.cut.frontier.pairs import Pair, paired, part_of
from classic.cut.frontier.search import Search
from classic.cut.frontier.squeeze import squeezed
from classic.cut.frontier.sweep import Sweep, has_a_path
from classic.cut.frontier.windows import LARGEST_SUM
from classic.cut.gap import Gap
from problems import Budget, Cut, LimitReached, Result
from problems.boards.graph import Node

_BOUNDS_BYTES = 2**24
_WIDE_SWEEP_BYTES = 640 * 2**20  # keeps a 9x9 board within 1 GB
_STATES_A_GROWTH_ROUND = 2_000_000  # expected states that cost some tens of rounds of `subsets`
_PATH_STATES = 50  # about what a diagram of paths costs, relative to one of connected sets
_STATES_A_SEARCH_ROUND = 20_000  # the first search then costs a few times as much as the diagram
_WORDS_A_SEARCH_ROUND = 200_000_000  # a sweep then costs about twenty times the search before it
_SLICES_A_PROBE = 3
_ANNEALING_A_ROUND = 5_000_000  # about a third of the round's time
_CHEAP_SWEEP = 25_000_000  # words; before a costlier one, ask whether any size has a cut


class Solver:
    def __init__(self, cut: Cut, budget: Budget, search: bool, sweep: bool) -> None:
        gap = Gap(cut, budget)
        self._gap, self._searches_first, self._sweeps = gap, search, sweep
        self._board, self._budget, self._incumbent = gap.board, gap.budget, gap.incumbent
        self._sums = (self._board.low, self._board.high)
        self._searches: dict[int, Iterator[np.ndarray | None]] = {}
        self._probes = count(1)

    def result(self) -> Result:
        return self._incumbent.result_of(self.close)

    def close(self) -> None:
        """Work until no size is open."""
        gap, sizes = self._gap, self._gap.sizes
        # Before a costly diagram, look for a cut to hand in if time runs out.
        if sizes and self._searches_first:
            states = expected_states(self._steps) * (_PATH_STATES if self._board.path_only else 1)
            subsets.close(gap, states // _STATES_A_GROWTH_ROUND)
        try:
            if sizes and self._diagram is None:
                gap.keep([])
            if sizes and self._searches_first:
                self._search(1 + len(self._paths.children) // _STATES_A_SEARCH_ROUND)
            if sizes and self._sweeps:
                with suppress(LimitReached):
                    self._sweep()
            self._search(None)
        except LimitReached:
            # If it was memory that ran out, this needs next to none.
            subsets.close(gap)

    def count(self) -> int:
        """The number of optimal cuts."""
        self.close()
        if self._incumbent.solution is None:
            return 0
        size = self._incumbent.value
        return count_parts(self._paths, self._bounds(size, size), size, *self._sums, self._budget)

    def solutions(self) -> Iterator[list[Node]]:
        """Every optimal cut."""
        self.close()
        if self._incumbent.solution is not None:
            size = self._incumbent.value
            for part in Search(self._paths, self._bounds(size, size), *self._sums).parts(size):
                self._budget.require()
                if part is not None:
                    yield self._incumbent.decode(part)

    @cached_property
    def _steps(self) -> list[Step]:
        return scan(self._gap.cut) if self._board.path_only else plan(self._gap.cut)

    @cached_property
    def _diagram(self) -> Diagram | None:
        return build(self._steps, self._board, self._gap.sides, self._budget)

    @property
    def _paths(self) -> Diagram:
        assert self._diagram is not None
        return self._diagram

    @cached_property
    def _searcher(self) -> Search:
        sizes = self._gap.sizes
        return Search(self._paths, self._bounds(sizes[0], sizes[-1]), *self._sums)

    def _bounds(self, least: int, most: int) -> Bounds:
        return tabulate(self._paths, least, most, _BOUNDS_BYTES, self._budget)

    def _search(self, rounds: int | None) -> None:
        """Each round works on the smallest open size, and probes a larger one for a cut."""
        sizes = self._gap.sizes
        for _ in count() if rounds is None else range(rounds):
            for _ in range(_SLICES_A_PROBE):
                while sizes and self._advance(sizes[0]):
                    pass
            self._gap.anneal(_ANNEALING_A_ROUND)
            if not sizes:
                return
            # Probes go round the open sizes at positions 1, 2, 4, 8 and so on.
            exponent = next(self._probes) % len(sizes).bit_length()
            self._advance(sizes[min(2**exponent, len(sizes) - 1)])

    def _advance(self, size: int) -> bool:
        """Search one size for a slice. Returns whether that settled it."""
        self._budget.require()
        if size not in self._searches:
            self._searches[size] = self._searcher.parts(size)
        for part in self._searches[size]:
            if part is None:
                return False
            self._gap.improve(part)
            break
        else:
            self._gap.refute(size, size)
        del self._searches[size]
        return True

    def _sweep(self) -> None:
        """Sweep two sizes at a time while that is cheap beside sweeping them all, then all."""
        gap, sizes, budget = self._gap, self._gap.sizes, self._budget
        values, sums = squeezed(self._board.values, *self._sums)
        if np.abs(values).sum() >= LARGEST_SUM:
            return
        any_subset = paired(without_edges(values, gap.sides), values)
        gap.keep(Sweep(any_subset, (sizes[0], sizes[-1]), sums, budget).sizes())
        if not sizes:
            return
        pairs = paired(self._paths, values)
        allowance = Sweep(pairs, (sizes[0], sizes[-1]), sums, budget).cost // 4
        may_be_infeasible = self._incumbent.solution is None
        while sizes:
            least, most = sizes[0], min(sizes[0] + 1, sizes[-1])
            sweep = Sweep(pairs, (least, most), sums, budget)
            allowance -= sweep.cost
            if allowance < 0:
                sweep, most = self._widest_sweep(pairs, sums) or (sweep, most)
            if may_be_infeasible and sweep.cost > _CHEAP_SWEEP:
                may_be_infeasible = False
                if not has_a_path(pairs, sums, budget):
                    gap.keep([])
            if self._searches_first:
                self._search(sweep.cost // _WORDS_A_SEARCH_ROUND)
            if sizes and sizes[0] <= most:
                if (choices := sweep.smallest_path()) is not None:
                    gap.improve(part_of(self._paths, choices))
                gap.refute(least, most)

    def _widest_sweep(self, pairs: list[Pair], sums: tuple[int, int]) -> tuple[Sweep, int] | None:
        """A sweep of the open sizes, less the largest if memory is short, and its last size."""
        least, most = self._gap.sizes[0], self._gap.sizes[-1]
        while most > least + 1:
            sweep = Sweep(pairs, (least, most), sums, self._budget)
            if sweep.bytes <= min(_WIDE_SWEEP_BYTES, self._budget.free_bytes()):
                return sweep, most
            most = least + (most - least) * 3 // 4
        return None
