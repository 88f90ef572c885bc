"""Branch and bound on Lagrangian bounds."""

import math
from collections.abc import Callable, Iterator

import numpy as np

from classic.domination.graph.anneal import anneal
from classic.domination.graph.branch.relax import BEST, STRIDE, Relaxation, ascend, pack, relaxation
from classic.domination.graph.branch.tree import FOUND, PAUSED, Tree, explore, root
from classic.domination.graph.network import Network
from classic.domination.graph.standing import Standing
from classic.jit import kernel
from classic.sparse import Flags
from classic.turns import Steps, finish, race, slices
from problems import Budget

_ROOT_STEPS, _ROOT_PATIENCE, _LEAST_STRIDE = 3000, 20, 1e-3


class Branching:
    """The optimal placements of a network, by search."""

    def __init__(self, standing: Standing, budget: Budget) -> None:
        self.standing, self.budget = standing, budget

    def warm_up(self) -> None:
        next(anneal(self.standing, 0))
        finish(self.count(), self.budget)

    def optimise(self) -> Steps["Branching"]:
        """Settle the standing. Annealing runs alongside, since a good placement prunes."""
        yield from race((self._search(), 1), (anneal(self.standing, self.budget.seed), 0.5))
        return self

    def count(self) -> Steps[int]:
        yield from self.optimise()
        search, count = _Search(self.standing.net), 0
        while self.standing.chosen is not None and (yield from search.advance(self._optimum)):
            count += 1
            yield 10_000
        return count

    def placements(self) -> Iterator[Flags]:
        """Each optimal placement, once `optimise` has found one."""
        search = _Search(self.standing.net)
        while finish(search.advance(self._optimum), self.budget):
            yield search.tree.chosen.copy()

    def _optimum(self) -> int:
        return self.standing.value

    def _search(self) -> Steps[None]:
        standing = self.standing
        search = _Search(standing.net)
        yield from search.raise_bound(standing)
        while not standing.settled and (yield from search.advance(lambda: standing.limit)):
            standing.offer(search.tree.chosen)
            yield 10_000
        standing.prove(standing.value)


class _Search:
    def __init__(self, net: Network) -> None:
        self.net, self.lp, self.tree = net, relaxation(net), root(net)
        self._outcome, self._slices = PAUSED, slices()

    def raise_bound(self, standing: Standing) -> Steps[None]:
        """Many steps at the root: its bound is the one reported, and its prices start the rest."""
        steps = int(np.clip(10**7 // len(self.lp.entries), 1, 50))
        for done in range(0, _ROOT_STEPS, steps):
            work = _ascend_root(self.net, self.lp, self.tree, done == 0, standing.limit, steps)
            standing.prove(math.ceil(self.lp.progress[BEST]))
            if standing.settled or self.lp.progress[STRIDE] < _LEAST_STRIDE:
                return
            yield work

    def advance(self, limit: Callable[[], int]) -> Steps[bool]:
        """Whether there is a further placement within the limit. If so, the tree holds it."""
        while True:
            work = next(self._slices)
            self._outcome = explore(self.net, self.lp, self.tree, self._outcome, limit(), work)
            if self._outcome != PAUSED:
                return self._outcome == FOUND
            yield work


@kernel
def _ascend_root(
    net: Network, lp: Relaxation, tree: Tree, first: bool, allowance: int, steps: int
) -> int:
    if first:
        pack(net, lp, tree.free, tree.layers, 1.0)
    return ascend(net, lp, allowance, steps, _ROOT_PATIENCE)
