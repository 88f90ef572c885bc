"""Reduce a network, split it into connected parts, and hand each to the exact algorithms."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from classic.domination.graph.branch import Branching
from classic.domination.graph.greedy import greedy, shares, uncovered
from classic.domination.graph.network import Network, network_of, nodes_of
from classic.domination.graph.reduce import reduce
from classic.domination.graph.standing import Standing, whole
from classic.domination.graph.treewidth import Elimination
from classic.sparse import Flags, Indices
from classic.turns import Steps, finish, race
from problems import Budget, Domination, LimitReached, Result
from problems.graph import Node

_TURN = 20_000_000  # the work that one part gets before the next has its turn
_SECONDS_AN_ARC = 7e-8  # held back for steps that cannot pause, or a huge graph would end too late


class _Parts:
    """A reduced network, with a greedy placement and a bound that its parts go on to improve."""

    def __init__(self, taken: Flags, net: Network, budget: Budget) -> None:
        self.taken, self.net = taken, net
        self.chosen = finish(greedy(net), budget)
        self._bare = uncovered(net, self.chosen)
        self._prices = shares(net)
        self._proven = np.zeros(net.size, np.int64)  # a part's bound, at its first vertex

    def __iter__(self) -> Iterator[tuple[Indices, Standing]]:
        for vertices, part in self.net.parts():
            chosen = None if self._bare[vertices].any() else self.chosen[vertices]
            yield vertices, Standing(part, whole(self._prices[vertices].sum()), chosen)

    def hand_back(self, vertices: Indices, standing: Standing) -> None:
        if standing.chosen is not None:
            self.chosen[vertices], self._bare[vertices] = standing.chosen, False
        self._prices[vertices] = 0
        self._proven[vertices[0]] = standing.bound

    def value(self) -> int | None:
        """The cost with what the reductions took, or None while some demand is bare."""
        return None if self._bare.any() else self.net.cost(self.taken | self.chosen)

    def bound(self) -> int:
        return self.net.cost(self.taken) + int(self._proven.sum()) + whole(self._prices.sum())


@dataclass(frozen=True)
class Driver:
    """The three tasks of a method, given the algorithms that race on each part."""

    branching: bool
    elimination: bool

    def warm_up(self) -> None:
        board, budget = Domination.from_grid(4, 4), Budget()
        net = network_of(board, budget)
        finish(reduce(net, keep_ties=True), budget)
        for _, standing in _Parts(np.zeros(net.size, np.bool_), net, budget):
            for engine in self._engines(standing, budget, ties=True):
                engine.warm_up()

    def solve(self, board: Domination, budget: Budget) -> Result:
        net = network_of(board, budget)
        overall = Standing(net, whole(shares(net).sum()))
        details = {}
        try:
            if net.coverers.lengths().all():
                if not uncovered(net, chosen := finish(greedy(net), budget)).any():
                    overall.offer(chosen)
                budget.note(None if overall.chosen is None else overall.value, overall.bound)
            if not overall.settled:
                reserve = _SECONDS_AN_ARC * len(net.covers.items)
                self._settle(overall, budget.within(budget.remaining() - reserve))
        except LimitReached as reason:
            details["note"] = str(reason)
        if overall.chosen is None:
            if overall.settled:
                return Result("infeasible")
            return Result("unknown", bound=overall.bound, details=details)
        budget.note(overall.value, overall.bound)
        witness = nodes_of(board, overall.chosen)
        if overall.settled:
            return Result("optimal", overall.value, overall.bound, witness)
        return Result("feasible", overall.value, overall.bound, witness, details)

    def _settle(self, overall: Standing, budget: Budget) -> None:
        reduced = finish(reduce(overall.net, keep_ties=False), budget)
        if reduced is None:
            overall.prove(overall.value)
            return
        parts = _Parts(*reduced, budget)
        try:
            if not self._in_turns(parts, budget):
                overall.prove(overall.value)
        finally:
            if parts.value() is not None:
                overall.offer(parts.taken | parts.chosen)
            overall.prove(parts.bound())

    def _in_turns(self, parts: _Parts, budget: Budget) -> bool:
        """Settle every part, or stop at one that is infeasible and return False.

        Parts take turns, so that a hard one does not leave the rest with their greedy placements.
        """
        fresh, refusal = iter(parts), None
        waiting: deque[tuple[Indices, Standing, Steps[object]]] = deque()
        while (part := next(fresh, None)) or waiting:
            budget.require()
            if part:
                engines = self._engines(part[1], budget, ties=False)
                entrants = [(each.optimise(), each.share) for each in engines]
                waiting.appendleft((*part, race(*entrants)))
            vertices, standing, steps = waiting.popleft()
            before = standing.value, standing.bound
            try:
                _take_turn(standing, steps, budget)
            except LimitReached as reason:
                refusal = reason
            else:
                if not standing.settled:
                    waiting.append((vertices, standing, steps))
            parts.hand_back(vertices, standing)
            if standing.settled and standing.chosen is None:
                return False
            if not standing.settled and before != (standing.value, standing.bound):
                budget.note(parts.value(), parts.bound())
        if refusal:
            raise refusal
        return True

    def _engines(
        self, standing: Standing, budget: Budget, ties: bool
    ) -> list[Branching | Elimination]:
        engines: list[Branching | Elimination] = []
        if self.branching:
            engines.append(Branching(standing, budget))
        if self.elimination:
            engines.append(Elimination(standing, budget, ties))
        return engines

    def count(self, board: Domination, budget: Budget) -> int:
        reduced = finish(reduce(network_of(board, budget), keep_ties=True), budget)
        if reduced is None:
            return 0
        total = 1
        for _, standing in _Parts(*reduced, budget):
            engines = self._engines(standing, budget, ties=True)
            total *= finish(race(*((each.count(), each.share) for each in engines)), budget)
            if not total:
                break
        return total

    def solutions(self, board: Domination, budget: Budget) -> Iterator[list[Node]]:
        reduced = finish(reduce(network_of(board, budget), keep_ties=True), budget)
        if reduced is None:
            return
        chosen, wheels = reduced[0].copy(), []
        for vertices, standing in _Parts(*reduced, budget):
            engines = self._engines(standing, budget, ties=True)
            engine = finish(race(*((each.optimise(), each.share) for each in engines)), budget)
            if standing.chosen is None:
                return
            wheels.append(_wheel(engine, vertices, chosen))
            next(wheels[-1])
        # An odometer: a wheel that comes round to its start moves the next one on.
        yield nodes_of(board, reduced[0] | chosen)
        while any(next(wheel) for wheel in wheels):
            yield nodes_of(board, reduced[0] | chosen)


def _take_turn(standing: Standing, steps: Steps[object], budget: Budget) -> None:
    work = 0
    while work < _TURN and not standing.settled and not budget.expired():
        work += next(steps, _TURN)


def _wheel(engine: Branching | Elimination, vertices: Indices, chosen: Flags) -> Iterator[bool]:
    """Put each placement of a part into `chosen`, round and round. Yields False on the first."""
    while True:
        for i, placement in enumerate(engine.placements()):
            chosen[vertices] = placement
            yield i > 0
