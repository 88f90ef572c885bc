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
from classic.cut.frontier.order import Step, expected_states, plan
from classic.cut.frontier.pairs import Pair, paired
from classic.cut.frontier.search import Search
from classic.cut.frontier.squeeze import squeezed
from classic.cut.frontier.sweep import Sweep, has_a_path
from classic.cut.frontier.windows import LARGEST_SUM
from classic.cut.progress import Progress
from problems import LimitReached

_BOUNDS_BYTES = 2**24
_WIDE_SWEEP_BYTES = 640 * 2**20  # keeps a 9x9 board within 1 GB
_STATES_A_GROWTH_ROUND = 2_000_000  # expected states that cost some tens of rounds of `subsets`
_STATES_A_SEARCH_ROUND = 20_000  # the first search then costs a few times as much as the diagram
_WORDS_A_SEARCH_ROUND = 200_000_000  # a sweep then costs about twenty times the search before it
_CHEAP_SWEEP = 25_000_000  # words; before a dearer one, ask whether any size has a cut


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
        """Sweep two sizes at a time while that is cheap beside sweeping them all, then all."""
        progress, sizes, budget = self._progress, self._progress.sizes, self._budget
        values, sums = squeezed(self._board.values, *self._sums)
        if np.abs(values).sum() >= LARGEST_SUM:
            return
        any_subset = paired(without_edges(values, progress.sides), values)
        progress.keep(Sweep(any_subset, (sizes[0], sizes[-1]), sums, budget).sizes())
        if not sizes:
            return
        pairs = paired(self._paths, values)
        allowance = Sweep(pairs, (sizes[0], sizes[-1]), sums, budget).cost // 4
        may_be_infeasible = progress.best is None
        while sizes:
            least, most = sizes[0], min(sizes[0] + 1, sizes[-1])
            sweep = Sweep(pairs, (least, most), sums, budget)
            allowance -= sweep.cost
            if allowance < 0:
                sweep, most = self._widest_sweep(pairs, sums) or (sweep, most)
            if may_be_infeasible and sweep.cost > _CHEAP_SWEEP:
                may_be_infeasible = False
                if not has_a_path(pairs, sums, budget):
                    progress.keep([])
            if self._searches_first:
                self._search(sweep.cost // _WORDS_A_SEARCH_ROUND)
            if sizes and sizes[0] <= most:
                if (sides := sweep.smallest_path()) is not None:
                    progress.improve(self._paths.part(sides))
                progress.refute(least, most)

    def _widest_sweep(self, pairs: list[Pair], sums: tuple[int, int]) -> tuple[Sweep, int] | None:
        """A sweep of the open sizes, less the largest if memory is short, and its last size."""
        least, most = self._progress.sizes[0], self._progress.sizes[-1]
        while most > least + 1:
            sweep = Sweep(pairs, (least, most), sums, self._budget)
            if sweep.bytes <= min(_WIDE_SWEEP_BYTES, self._budget.free_bytes()):
                return sweep, most
            most = least + (most - least) * 3 // 4
        return None
