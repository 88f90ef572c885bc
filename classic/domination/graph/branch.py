"""Branch and bound on Lagrangian bounds."""

from collections.abc import Callable, Iterator

from classic.domination.graph.anneal import anneal
from classic.domination.graph.network import Network
from classic.domination.graph.relax import raise_bound, relaxation
from classic.domination.graph.standing import Standing
from classic.domination.graph.tree import FOUND, PAUSED, explore, root
from classic.sparse import Flags
from classic.turns import Steps, alongside, finish, slices
from problems import Budget


class Branching:
    """The optimal placements of a network, by search."""

    share = 1  # in a race

    def __init__(self, standing: Standing, budget: Budget) -> None:
        self.standing, self.budget = standing, budget

    def warm_up(self) -> None:
        next(anneal(self.standing, 0))
        finish(self.count(), self.budget)

    def optimise(self) -> Steps["Branching"]:
        """Settle the standing. Annealing runs alongside, since a good placement prunes."""
        yield from alongside(self._search(), anneal(self.standing, self.budget.seed), 0.5)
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
        yield from raise_bound(standing, search.lp)
        while not standing.settled and (yield from search.advance(lambda: standing.limit)):
            standing.offer(search.tree.chosen)
            yield 10_000
        standing.prove(standing.value)


class _Search:
    def __init__(self, net: Network) -> None:
        self.net, self.lp, self.tree = net, relaxation(net), root(net)
        self._outcome, self._slices = PAUSED, slices()

    def advance(self, limit: Callable[[], int]) -> Steps[bool]:
        """Whether there is a further placement within the limit. If so, the tree holds it."""
        while True:
            work = next(self._slices)
            self._outcome = explore(self.net, self.lp, self.tree, self._outcome, limit(), work)
            if self._outcome != PAUSED:
                return self._outcome == FOUND
            yield work
