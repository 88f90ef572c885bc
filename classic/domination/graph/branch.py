"""Branch and bound on Lagrangian bounds: a depth-first search, one candidate at a time."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from classic.domination.graph import relax
from classic.domination.graph.anneal import anneal
from classic.domination.graph.network import Network
from classic.domination.graph.relax import (
    BEST,
    COLUMNS,
    ROUNDING,
    ROWS,
    Relaxation,
)
from classic.incumbent import Incumbent
from classic.jit import kernel, subroutine
from classic.sparse import Flags, Indices, Integers, listed
from classic.turns import EXHAUSTED, FOUND, PAUSED, Steps, alongside, finish, slices
from problems import Budget

_TRAIL, _DEPTH, _COST, _WORK = range(4)
_DEAD, _COMPLETE, _CHANGED = -1, -2, -3  # what a node may be, if it gives no vertex to branch on
_STEPS, _PATIENCE, _STEP_SIZE = 20, 4, 1.0  # of the subgradient method at each node


class Tree(NamedTuple):
    """Each decided candidate is on the trail. A branch is one taken, its ban not yet tried."""

    free: Flags
    chosen: Flags
    coverage: Indices  # the pieces that cover each demand; 1 on a vertex that is no demand
    options: Indices  # its free candidates
    trail: Indices
    branches: Indices  # positions on the trail
    reduced: np.ndarray  # by vertex
    now: Integers


class Branching:
    """The optimal placements of a network, by search."""

    share = 1  # in a race

    def __init__(self, net: Network, incumbent: Incumbent, budget: Budget) -> None:
        self.net, self.incumbent, self.budget = net, incumbent, budget

    def warm_up(self) -> None:
        next(anneal(self.net, self.incumbent, 0))
        finish(self.count(), self.budget)

    def optimise(self) -> Steps["Branching"]:
        """Close the gap. Annealing runs alongside, since a good placement prunes."""
        helper = anneal(self.net, self.incumbent, self.budget.seed)
        yield from alongside(self._search(), helper, 0.5)
        return self

    def count(self) -> Steps[int]:
        yield from self.optimise()
        search, count = Search(self.net, lambda: self.incumbent.value), 0
        while self.incumbent.solution is not None and (yield from search.advance()):
            count += 1
            yield 10_000
        return count

    def placements(self) -> Iterator[Flags]:
        """Each optimal placement, once `optimise` has found one."""
        search = Search(self.net, lambda: self.incumbent.value)
        while finish(search.advance(), self.budget):
            yield search.tree.chosen.copy()

    def _search(self) -> Steps[None]:
        incumbent, search = self.incumbent, Search(self.net, lambda: self.incumbent.cutoff)
        yield from relax.bound_root(self.net, incumbent, search.lp)
        while not incumbent.closed and (yield from search.advance()):
            incumbent.offer(search.tree.chosen)
            yield 10_000
        incumbent.close()


class Search:
    """The placements of a network that cost at most the cutoff, one after another."""

    def __init__(self, net: Network, cutoff: Callable[[], int]) -> None:
        options = net.coverers.lengths().astype(np.int32)
        trail, branches = np.zeros((2, net.size), np.int32)
        chosen, coverage = np.zeros(net.size, np.bool_), (options == 0).astype(np.int32)
        free, reduced, now = net.candidate.copy(), np.zeros(net.size), np.zeros(4, np.int64)
        self.tree = Tree(free, chosen, coverage, options, trail, branches, reduced, now)
        self.net, self.lp = net, relax.relaxation(net)
        self._cutoff, self._outcome, self._slices = cutoff, PAUSED, slices()

    def advance(self) -> Steps[bool]:
        """Whether there is a further placement within the cutoff. If so, the tree holds it."""
        while True:
            cutoff, work = self._cutoff(), next(self._slices)
            self._outcome = _explore(self.net, self.lp, self.tree, self._outcome, cutoff, work)
            if self._outcome != PAUSED:
                return self._outcome == FOUND
            yield work


@kernel
def _explore(
    net: Network, lp: Relaxation, tree: Tree, last_outcome: int, cutoff: int, work: int
) -> int:
    """Go on to the next placement that costs at most `cutoff`."""
    tree.now[_WORK] = 0
    if last_outcome == FOUND and not _backtrack(net, tree):
        return EXHAUSTED
    while tree.now[_WORK] < work:
        vertex = _examine(net, lp, tree, cutoff - tree.now[_COST])
        if vertex == _COMPLETE:
            return FOUND
        if vertex == _DEAD and not _backtrack(net, tree):
            return EXHAUSTED
        if vertex >= 0:
            tree.branches[tree.now[_DEPTH]] = tree.now[_TRAIL]
            tree.now[_DEPTH] += 1
            _take(net, tree, vertex)
    return PAUSED


@subroutine
def _examine(net: Network, lp: Relaxation, tree: Tree, allowance: int) -> int:
    tree.now[_WORK] += 100 + 4 * len(tree.free)
    if allowance < 0:
        return _DEAD
    decided = tree.now[_TRAIL]
    if not _force(net, tree, allowance):
        return _DEAD
    if tree.now[_TRAIL] > decided:
        return _CHANGED
    relax.pack(net, lp, tree.free, tree.coverage, _STEP_SIZE)
    if lp.sizes[ROWS] == 0:
        # Whatever is still free may be added, and so makes other placements.
        return lp.columns[0] if lp.sizes[COLUMNS] else _COMPLETE
    steps = max(1, min(_STEPS, relax.ENTRIES_A_CALL // len(lp.entries)))
    tree.now[_WORK] += len(lp.entries) + relax.ascend(net, lp, allowance, steps, _PATIENCE)
    if lp.progress[BEST] > allowance:
        return _DEAD
    slack = allowance - relax.evaluate(net, lp, lp.best)
    for column in range(lp.sizes[COLUMNS]):
        vertex, reduced = lp.columns[column], lp.reduced[column]
        tree.reduced[vertex] = reduced
        if reduced * (1 - ROUNDING) > slack:
            _ban(net, tree, vertex)
    return _branching_vertex(net, lp, tree)


@subroutine
def _force(net: Network, tree: Tree, allowance: int) -> bool:
    """Ban what is too costly, and take the last candidate of a demand. False if one has none."""
    for vertex in range(len(tree.free)):
        if tree.free[vertex] and net.weight[vertex] > allowance:
            _ban(net, tree, vertex)
    for demand in range(len(tree.free)):
        if tree.coverage[demand] == 0 and tree.options[demand] <= 1:
            if tree.options[demand] == 0:
                return False
            for vertex in listed(net.coverers, demand):
                if tree.free[vertex]:
                    _take(net, tree, vertex)
    return True


@subroutine
def _branching_vertex(net: Network, lp: Relaxation, tree: Tree) -> int:
    """The most promising candidate of the demand with the fewest; its multiplier breaks ties."""
    demand = lp.rows[0]
    for row in lp.rows[: lp.sizes[ROWS]]:
        rank = tree.options[row], -lp.best[row]
        if rank < (tree.options[demand], -lp.best[demand]):
            demand = row
    if tree.options[demand] <= 1:
        return _CHANGED
    best = -1
    for vertex in listed(net.coverers, demand):
        if tree.free[vertex] and (best < 0 or tree.reduced[vertex] < tree.reduced[best]):
            best = vertex
    return best


@subroutine
def _ban(net: Network, tree: Tree, vertex: int) -> None:
    tree.free[vertex], tree.trail[tree.now[_TRAIL]] = False, vertex
    tree.now[_TRAIL] += 1
    for demand in listed(net.covers, vertex):
        tree.options[demand] -= 1


@subroutine
def _take(net: Network, tree: Tree, vertex: int) -> None:
    _ban(net, tree, vertex)
    _set_piece(net, tree, vertex, 1)
    for other in listed(net.conflicts, vertex):
        if tree.free[other]:
            _ban(net, tree, other)


@subroutine
def _set_piece(net: Network, tree: Tree, vertex: int, change: int) -> None:
    tree.chosen[vertex] = change > 0
    tree.now[_COST] += change * net.weight[vertex]
    for demand in listed(net.covers, vertex):
        tree.coverage[demand] += change


@subroutine
def _backtrack(net: Network, tree: Tree) -> bool:
    """Undo all since the newest branch, and turn that into a ban. False if there is none."""
    if tree.now[_DEPTH] == 0:
        return False
    tree.now[_DEPTH] -= 1
    position = tree.branches[tree.now[_DEPTH]]
    for vertex in tree.trail[position : tree.now[_TRAIL]]:
        if tree.chosen[vertex]:
            _set_piece(net, tree, vertex, -1)
        tree.free[vertex] = True
        for demand in listed(net.covers, vertex):
            tree.options[demand] += 1
    tree.now[_TRAIL] = position
    _ban(net, tree, tree.trail[position])
    return True
