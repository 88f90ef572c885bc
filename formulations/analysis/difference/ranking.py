"""Whether two objectives rank the common solutions alike.

A solution's objective is the best that its helpers allow.
"""

import math
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from formulations.analysis.cpsat.parts import Copy, Part
from formulations.analysis.cpsat.terms import Terms, Value
from formulations.analysis.difference.comparison import Misranking
from formulations.analysis.difference.matching import line_of
from formulations.analysis.difference.objective import NOISE
from formulations.analysis.difference.rejected import Finding, Judge, rejected
from formulations.analysis.difference.sides import Side
from formulations.analysis.traced import TracedModel, share
from formulations.engines.cpsat.session import new_model
from formulations.engines.interface import Solution
from problems import Budget, LimitReached


class Ranking:
    """A side is 0 for OLD and 1 for NEW."""

    def __init__(self, old: Side, new: Side, names: Mapping[int, str]) -> None:
        self._sides, self._names = (old, new), names
        self._objectives = (old.objective, new.objective)
        needed = [*old.objective.weights, *new.objective.weights]
        self._rests = [side.remainder(needed) for side in self._sides]

    def misranked(self, budget: Budget) -> tuple[Misranking | None, Finding]:
        """Two solutions, of which one model prefers the first, and the other does not."""
        is_certain, tried = all(each.is_exact for each in self._objectives), 0
        with suppress(LimitReached):
            dearer = [self._dearer_in(side, share(budget, 6 - side)) for side in (0, 1)]
            if not any(each.solution for each in dearer):
                if all(each.is_certain for each in dearer):
                    return None, Finding(None, is_certain)
                tried = sum(each.tried for each in dearer)
            for side in (0, 1):
                found, copies = self._preferred_by(side, share(budget, 2 - side))
                if found.solution and (pair := self._shown(side, found.solution, copies, budget)):
                    return pair, found
                is_certain &= found.is_certain and not found.solution
                tried += found.tried
            return None, Finding(None, is_certain, tried)
        return None, Finding(None, False, tried)

    def _dearer_in(self, side: int, budget: Budget) -> Finding:
        """A solution that costs more here than in the other model. That is the easier question."""
        terms = Terms(new_model(), budget)
        copy = self._common_solution(terms)
        limit = self._objectives[1 - side].cost(terms.model, copy)
        return rejected(self._traced(terms), [self._within(side, copy, limit, terms)], budget)

    def _preferred_by(self, first: int, budget: Budget) -> tuple[Finding, list[Copy]]:
        """Where an objective has helpers, a judge confirms that no other values undo the order."""
        terms, judges = Terms(new_model(), budget), []
        copies = [self._common_solution(terms), self._common_solution(terms)]
        for side, (better, worse), margin in ((first, copies, 0), (1 - first, copies[::-1], 1)):
            objective = self._objectives[side]
            limit = objective.cost(terms.model, better) - margin
            terms.model.add(objective.cost(terms.model, worse) > limit)
            if not objective.weights.keys() <= self._sides[side].shared:
                judges.append(self._within(side, worse, limit, terms))
        return rejected(self._traced(terms), judges, budget), copies

    def _common_solution(self, terms: Terms) -> Copy:
        copy = self._sides[0].whole.add_to(terms.model, {})
        return self._rests[1].add_to(terms.model, copy) | copy

    def _traced(self, terms: Terms) -> TracedModel:
        return TracedModel(self._rests[0].traced.engine, terms.model, {})

    def _within(self, side: int, copy: Copy, limit: Value, terms: Terms) -> Judge:
        """It accepts a solution if any helpers bring the cost down to the limit."""
        rest, objective, limit = self._rests[side], self._objectives[side], terms.variable(limit)
        model = rest.traced.model.clone()
        own_limit = model.new_int_var(*terms.bounds(limit), "")
        model.add(objective.cost(model, rest.index_of) <= own_limit)
        ends = {rest.index_of[n]: weight < 0 for n, weight in objective.weights.items()}
        judge = self._sides[side].judge(rest, self._rests[1 - side], copy)
        return judge._replace(
            part=Part.of(replace(rest.traced, model=model)),
            links={**judge.links, own_limit.index: limit.index},
            preferred={i: int(rest.traced.engine.domain(model, i)[end]) for i, end in ends.items()},
        )

    def _shown(
        self, first: int, solution: Solution, copies: list[Copy], budget: Budget
    ) -> Misranking | None:
        """None unless the objectives as they were written bear it out: weights may be rounded."""
        pair = [{n: solution.at(copy[n]) for n in self._sides[0].shared} for copy in copies]
        old, new = values = [[self._value(side, each, budget) for each in pair] for side in (0, 1)]
        prefers = [
            objective.sense * (b - a) > (NOISE * abs(a) if isinstance(a, float) else 0)
            for objective, (a, b) in zip(self._objectives, values, strict=True)
        ]
        if not prefers[first] or prefers[1 - first] or math.isnan(sum(old + new)):
            return None
        differing = [n for n in self._names if pair[0][n] != pair[1][n]]
        shown = [{self._names[n]: each[n] for n in differing} for each in pair]
        lines = [line for side in self._sides for line in line_of(side.whole, None)]
        return Misranking(shown, old, new, lines)

    def _value(self, side: int, solution: Mapping[int, int], budget: Budget) -> float:
        rest, objective = self._rests[side], self._objectives[side]
        fixed = {index: solution[n] for n, index in rest.index_of.items() if n in solution}
        response = objective.optimising(rest).given(fixed=fixed).solve(budget)
        return (
            objective.value(rest.index_of, response) if response.status == "optimal" else math.nan
        )
