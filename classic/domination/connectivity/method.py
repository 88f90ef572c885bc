"""The method: a decision diagram and row generation race for the proof."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from classic.domination.connectivity.frontier import Frontier
from classic.domination.connectivity.growth import grow
from classic.domination.connectivity.rounds import Rounds, roots
from classic.domination.graph.greedy import dual_ascent
from classic.domination.graph.methods import branch
from classic.domination.graph.network import adjacency, network_of, nodes_of
from classic.domination.graph.relax import integer_bound
from classic.sparse import components
from classic.turns import finish, race
from problems import Budget, Domination, Result, algorithm
from problems.boards.graph import Node

_ENTRANTS = (Frontier, Rounds)


class _Race:
    """The entrants and their one incumbent, which is closed at once if there is no placement."""

    def __init__(self, board: Domination, budget: Budget) -> None:
        # Independent pieces have no edge to be connected by, so there can only be one of them.
        net = network_of(board.with_rules(board.rules - {"independent"}), budget)
        adjacent = adjacency(board, net.candidate & ("independent" not in board.rules), budget)
        self.net, self.adjacent, self.budget = net, adjacent, budget
        self.incumbent = replace(net.incumbent(), budget=budget, decode=partial(nodes_of, board))
        self.entrants = [each(net, adjacent, self.incumbent, budget) for each in _ENTRANTS]

    def is_feasible(self) -> bool:
        """If a connected component has a placement, growth finds one from any of its vertices."""
        self.incumbent.raise_bound(integer_bound(dual_ascent(self.net).sum()))
        found = components(self.adjacent, roots(self.net))
        for root in found.items[found.start[:-1]].tolist():
            self.incumbent.offer(finish(grow(self.net, self.adjacent, root), self.budget))
        if self.incumbent.solution is None:
            self.incumbent.close()
        return self.incumbent.solution is not None

    def close(self) -> None:
        if self.is_feasible() and not self.incumbent.closed:
            self.winner()

    def winner(self) -> Frontier | Rounds:
        return finish(race(*((e.optimise(), e.share) for e in self.entrants)), self.budget)


def _count(board: Domination, budget: Budget) -> int:
    contest = _Race(board, budget)
    if not contest.is_feasible():
        return 0
    return finish(race(*((each.count(), each.share) for each in contest.entrants)), budget)


def _solutions(board: Domination, budget: Budget) -> Iterator[list[Node]]:
    contest = _Race(board, budget)
    if contest.is_feasible():
        yield from map(partial(nodes_of, board), contest.winner().placements())


def _warm_up() -> None:
    branch.warm_up()
    contest = _Race(Domination.from_grid(2, 2), Budget())
    finish(Frontier(contest.net, contest.adjacent, contest.incumbent, Budget()).count(), Budget())


@algorithm(
    supports=branch.supports,
    requires=("connected",),
    warm_up=_warm_up,
    count=_count,
    solutions=_solutions,
)
def connected(board: Domination, budget: Budget) -> Result:
    """Connected domination on any graph: a frontier DP and row generation in turns.

    The DP takes time linear in the nodes and exponential in the width of its frontier, so it suits
    boards. Row generation solves set covering problems with ever more vertex separators as further
    demands, and suits dense graphs and those that are nearly trees.
    """
    contest = _Race(board, budget)
    return contest.incumbent.result_of(contest.close)
