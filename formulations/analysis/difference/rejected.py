"""The search for a solution of one model that other models reject, whatever their helpers are.

It asks for one that they reject with their helpers chosen by a rule. If other helpers would do
after all, these become the preferred values of a further rule. When no solution is left, that is a
proof. The method is known as counterexample-guided abstraction refinement.
"""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from random import Random
from typing import NamedTuple

from formulations.analysis.cpsat.logic import Logic
from formulations.analysis.cpsat.parts import Part
from formulations.analysis.cpsat.terms import Terms
from formulations.analysis.difference.helpers import require_rejection
from formulations.analysis.traced import TracedModel, share
from formulations.engines.interface import Response, Solution
from problems import Budget, LimitReached

_MOST_RULES, _MOST_DRAWS = 40, 200


class Judge(NamedTuple):
    """A model that is to reject the solution, and the `rival` part of the solution's own model.

    The links lead from their variables to the solution's.
    """

    part: Part
    links: Mapping[int, int]
    rival: Part
    rival_links: Mapping[int, int]
    preferred: Mapping[int, int] = {}

    def held_to(self, solution: Solution) -> TracedModel:
        return self.part.traced.given(fixed={i: solution.at(j) for i, j in self.links.items()})


class Finding(NamedTuple):
    solution: Solution | None = None
    is_certain: bool = True  # that there is none, if none was found
    tried: int = 0


def rejected(source: TracedModel, judges: Sequence[Judge], budget: Budget) -> Finding:
    """If that neither finds one nor proves that there is none, solutions are drawn at random."""
    found = _search(source, judges, share(budget, 1.7), None)
    if found.is_certain:
        return found
    drawn = _search(source, judges, budget, Random(budget.seed))
    return drawn._replace(tried=max(found.tried, drawn.tried))


def is_proved_at_once(source: TracedModel, judge: Judge, budget: Budget) -> bool:
    return _search(source, [judge], budget, None, most=0) == Finding()


def _search(
    source: TracedModel,
    judges: Sequence[Judge],
    budget: Budget,
    rng: Random | None,
    most: float = float("inf"),
) -> Finding:
    left = replace(source, model=source.model.clone())
    terms, tried = Terms(left.model, budget), 0
    variable = left.model.get_int_var_from_proto_index

    def refine(judge: Judge, preferred: Mapping[int, int]) -> None:
        shared = {i: variable(j) for i, j in judge.links.items()}
        require_rejection(terms, judge.part, shared, preferred)

    with suppress(LimitReached):
        for judge in [] if rng else judges:
            values = {i: variable(j) for i, j in judge.rival_links.items()}
            rows = range(len(judge.rival.constraints))
            Logic(terms, judge.rival.traced.model.proto, values).restate(rows)
            refine(judge, judge.preferred)
        while not budget.expired() and not (rng and tried >= _MOST_DRAWS):
            response = _drawn(left, judges, rng, tried, budget) if rng else left.solve(budget)
            if response.status == "infeasible":
                return Finding(tried=tried)
            if not response.is_solved or tried >= most:
                break
            answers = [judge.held_to(response.solver).solve(budget) for judge in judges]
            if all(answer.status == "infeasible" for answer in answers):
                return Finding(response.solver, tried=tried)
            if not any(answer.is_solved for answer in answers):
                break
            tried += 1
            judge, answer = next(p for p in zip(judges, answers, strict=True) if p[1].is_solved)
            same = [terms.equal(variable(j), response.solver.at(j)) for j in judge.links.values()]
            left.model.add(sum(same) < len(same))
            if not rng and tried <= _MOST_RULES:
                refine(judge, {i: answer.solver.at(i) for i in range(len(judge.part.ids))})
    return Finding(None, False, tried)


def _drawn(
    model: TracedModel, judges: Sequence[Judge], rng: Random, tried: int, budget: Budget
) -> Response:
    """The best solution matters most, so it comes first."""
    drawn = model.drawn((j for judge in judges for j in judge.links.values()), rng)
    steered = drawn if tried else model.given(sense=1, optimises=True)
    response = steered.solve(share(budget, 4))
    return model.solve(budget) if response.status == "unknown" else response
