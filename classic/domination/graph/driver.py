"""Reduce a network, split it into connected components, and solve each exactly."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import NamedTuple

import numpy as np

from classic.domination.graph.branch import Branching
from classic.domination.graph.greedy import dual_ascent, greedy, uncovered
from classic.domination.graph.network import Network, network_of, nodes_of
from classic.domination.graph.reduce import reduce
from classic.domination.graph.relax import integer_bound
from classic.domination.graph.treewidth import Elimination
from classic.incumbent import Incumbent
from classic.sparse import Flags, Indices
from classic.turns import Steps, finish, race
from problems import Budget, Domination, LimitReached, Result
from problems.boards.graph import Node

_Solver = Branching | Elimination
_TURN = 20_000_000  # the work that one component gets before the next has its turn
_SECONDS_AN_ARC = 7e-8  # held back for steps that cannot pause, or a huge graph would end too late


class _Component(NamedTuple):
    vertices: Indices
    net: Network
    incumbent: Incumbent


class _Reduced:
    """A reduced network, with a greedy placement and a bound that its components improve."""

    def __init__(self, taken: Flags, net: Network, budget: Budget) -> None:
        self.taken, self.net = taken, net
        self.chosen = finish(greedy(net), budget)
        self._uncovered = uncovered(net, self.chosen)
        self._multipliers = dual_ascent(net)
        self._proven = np.zeros(net.size, np.int64)  # a component's bound, at its first vertex

    def __iter__(self) -> Iterator[_Component]:
        for vertices, net in self.net.components():
            incumbent = net.incumbent()
            incumbent.raise_bound(integer_bound(self._multipliers[vertices].sum()))
            if not self._uncovered[vertices].any():
                incumbent.offer(self.chosen[vertices])
            yield _Component(vertices, net, incumbent)

    def hand_back(self, vertices: Indices, incumbent: Incumbent) -> None:
        if incumbent.solution is not None:
            self.chosen[vertices], self._uncovered[vertices] = incumbent.solution, False
        self._multipliers[vertices] = 0
        self._proven[vertices[0]] = incumbent.bound

    def report(self, overall: Incumbent) -> None:
        """Pass on the placement and the bound of all the components together."""
        if not self._uncovered.any():
            overall.offer(self.taken | self.chosen)
        unsearched = integer_bound(self._multipliers.sum())
        overall.raise_bound(self.net.cost(self.taken) + int(self._proven.sum()) + unsearched)


@dataclass(frozen=True)
class Driver:
    """The three tasks of a method, given the algorithms that race on each component."""

    branching: bool
    elimination: bool

    def warm_up(self) -> None:
        board, budget = Domination.from_grid(4, 4), Budget()
        net = network_of(board, budget)
        finish(reduce(net, keep_ties=True), budget)
        for component in _Reduced(np.zeros(net.size, np.bool_), net, budget):
            for solver in self._solvers(component, budget, ties=True):
                solver.warm_up()

    def solve(self, board: Domination, budget: Budget) -> Result:
        net = network_of(board, budget)
        overall = replace(net.incumbent(), budget=budget, decode=partial(nodes_of, board))
        overall.raise_bound(integer_bound(dual_ascent(net).sum()))
        return overall.result_of(lambda: self._close(net, overall, budget))

    def _close(self, net: Network, overall: Incumbent, budget: Budget) -> None:
        if net.coverers.lengths().all():
            chosen = finish(greedy(net), budget)
            overall.offer(None if uncovered(net, chosen).any() else chosen)
        if overall.closed:
            return
        budget = budget.within(budget.remaining() - _SECONDS_AN_ARC * len(net.covers.items))
        if (left := finish(reduce(net, keep_ties=False), budget)) is not None:
            reduced = _Reduced(*left, budget)
            try:
                self._in_turns(reduced, overall, budget)
            finally:
                reduced.report(overall)
        overall.close()

    def _in_turns(self, reduced: _Reduced, overall: Incumbent, budget: Budget) -> None:
        """Solve every component, or stop at one that is infeasible.

        They take turns, so that a hard one does not leave the rest with their greedy placements.
        """
        fresh, refusal = iter(reduced), None
        waiting: deque[tuple[Indices, Incumbent, Steps[object]]] = deque()
        while (component := next(fresh, None)) or waiting:
            budget.require()
            if component:
                solvers = self._solvers(component, budget, ties=False)
                entrants = [(each.optimise(), each.share) for each in solvers]
                waiting.appendleft((component.vertices, component.incumbent, race(*entrants)))
            vertices, incumbent, steps = waiting.popleft()
            before = incumbent.value, incumbent.bound
            try:
                _take_turn(incumbent, steps, budget)
            except LimitReached as reason:
                refusal = reason
            else:
                if not incumbent.closed:
                    waiting.append((vertices, incumbent, steps))
            reduced.hand_back(vertices, incumbent)
            if incumbent.closed and incumbent.solution is None:
                return
            if not incumbent.closed and before != (incumbent.value, incumbent.bound):
                reduced.report(overall)
        if refusal:
            raise refusal

    def _solvers(self, component: _Component, budget: Budget, ties: bool) -> list[_Solver]:
        solvers: list[_Solver] = []
        if self.branching:
            solvers.append(Branching(component.net, component.incumbent, budget))
        if self.elimination:
            solvers.append(Elimination(component.net, component.incumbent, budget, ties))
        return solvers

    def count(self, board: Domination, budget: Budget) -> int:
        reduced = finish(reduce(network_of(board, budget), keep_ties=True), budget)
        if reduced is None:
            return 0
        total = 1
        for component in _Reduced(*reduced, budget):
            solvers = self._solvers(component, budget, ties=True)
            total *= finish(race(*((each.count(), each.share) for each in solvers)), budget)
            if not total:
                break
        return total

    def solutions(self, board: Domination, budget: Budget) -> Iterator[list[Node]]:
        reduced = finish(reduce(network_of(board, budget), keep_ties=True), budget)
        if reduced is None:
            return
        chosen, cycles = reduced[0].copy(), []
        for component in _Reduced(*reduced, budget):
            solvers = self._solvers(component, budget, ties=True)
            solver = finish(race(*((each.optimise(), each.share) for each in solvers)), budget)
            if component.incumbent.solution is None:
                return
            cycles.append(_cycle(solver, component.vertices, chosen))
            next(cycles[-1])
        # As in an odometer, a cycle that comes round to its start moves the next one on.
        yield nodes_of(board, reduced[0] | chosen)
        while any(next(cycle) for cycle in cycles):
            yield nodes_of(board, reduced[0] | chosen)


def _take_turn(incumbent: Incumbent, steps: Steps[object], budget: Budget) -> None:
    work = 0
    while work < _TURN and not incumbent.closed and not budget.expired():
        work += next(steps, _TURN)


def _cycle(solver: _Solver, vertices: Indices, chosen: Flags) -> Iterator[bool]:
    """Put a component's placements into `chosen`, round and round. Yields False on the first."""
    while True:
        for i, placement in enumerate(solver.placements()):
            chosen[vertices] = placement
            yield i > 0
