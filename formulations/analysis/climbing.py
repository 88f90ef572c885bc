"""From a solution that a model misjudges to an instance whose answer it decides.

A solution is *misjudged* if its cost in the model is not its cost by the checker, where a rejected
one costs infinity. Its *margin* is the lower of the two, less the model's optimum. The instance is
changed for as long as the solution stays misjudged and the margin does not grow. Valid symmetry
breaking gives leads that never arrive, so a lead is dropped when it stops gaining.
"""

import math
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from random import Random
from typing import Any

from formulations.analysis.checked import CheckedModel, Follows
from formulations.analysis.loosening import needed, promise
from formulations.analysis.probing import Lead, Probed
from formulations.engines.formulation import Formulation
from formulations.engines.interface import Response
from problems import Budget, LimitReached, Problem, Skip
from problems.errors import MethodFailed
from problems.limits import MAX_TOTAL

Values = Mapping[int, int]  # of the variables that the decoder reads
# From an instance's data to a neighbour's. Calls with one heading all change it the same way.
Nudge = Callable[[Any, Random, int | None], tuple[Any, Problem]]

_DRAWS = 4  # from the model, and as many from models that lack a line
_PATIENCE = 30  # steps without gain
_QUERY_SECONDS = 0.15


class _Judged(CheckedModel):
    """One instance's model, and what it and the checker make of solutions."""

    def __init__(self, method: Formulation, instance: Problem, budget: Budget) -> None:
        budget.require()
        super().__init__(method, instance)
        self._budget, self.variables = budget, method.size(self.traced.model).variables

    def best(self, values: Values) -> Response:
        held = self.traced.given(fixed=values, optimises=True)
        response = held.solve(self._budget.within(_QUERY_SECONDS))
        if response.status not in ("optimal", "infeasible"):
            raise LimitReached("the model is too slow here")
        return response

    def decoded(self, values: Values) -> Any:
        solution = self.traced.engine.solution(self.traced.model, values.__getitem__)
        return self.witness(Response("feasible", solver=solution))

    def margin(self, values: Values) -> float:
        """Infinity unless the solution is misjudged; below 0 if the model's answer is wrong."""
        if (witness := self.decoded(values)) is None:
            return math.inf
        if (checked := self.cost(witness)) == (modelled := _cost(self.best(values))):
            return math.inf
        optimum = self.best({})
        if (found := self.witness(optimum)) is not None and self.cost(found) != _cost(optimum):
            return -1
        lower = min(each for each in (checked, modelled) if each is not None)
        return lower - (math.inf if (least := _cost(optimum)) is None else least)


def climb(
    method: Formulation,
    instance: Problem,
    budget: Budget,
    data: Any,
    nudge: Nudge,
    seed: str,
    follows: Follows,
) -> Probed:
    """Draw solutions, and follow the misjudged one with the least margin. `data` stands for the
    instance in `nudge` and in the lead."""
    rng = Random(seed)
    margins: list[tuple[float, int, Values]] = []
    with suppress(LimitReached):
        start = _Judged(method, instance, budget)
        for values in _drawn(CheckedModel(method, instance, follows), budget, rng):
            margins.append((start.margin(values), len(margins), values))
        margin, _, values = min(margins, default=(math.inf, 0, {}))
        now, patience, heading = start, _PATIENCE, rng.getrandbits(64)
        while 0 <= margin < math.inf and patience:
            patience -= 1
            budget.require()
            # At a tie only the solution's rivals can lose, so tighten the instance round it.
            other, neighbour = nudge(data, rng, None if margin or patience % 3 == 0 else heading)
            with suppress(LimitReached, Skip, MethodFailed):
                there = _Judged(method, neighbour, budget)
                if there.variables == start.variables and (new := there.margin(values)) <= margin:
                    patience = _PATIENCE if new < margin else patience
                    data, now, margin = other, there, new
        if margin <= 0:
            return Probed(len(margins), [Lead(data, now.decoded(values))])
    return Probed(len(margins), [])


def _drawn(checked: CheckedModel, budget: Budget, rng: Random) -> Iterator[Values]:
    """Under random objectives; most are held near the optimum."""
    whole = checked.traced
    best = whole.given(optimises=True).solve(budget.within(_QUERY_SECONDS))
    read = set(_values(checked, best))
    groups = list(whole.groups)
    dropped = rng.choices(groups, [promise((each,)) for each in groups], k=_DRAWS) if groups else []
    for lines in [*[()] * _DRAWS, *((group,) for group in dropped)]:
        model = whole.without(lines)
        if best.value is not None and rng.random() < 0.7:
            slack = math.ceil(rng.choice([0, 0.1, 0.3, 0.6]) * abs(best.value))
            model = model.given(cost_range=(-MAX_TOTAL, best.value + slack))
        response = model.drawn(sorted(read), rng).solve(budget.within(_QUERY_SECONDS))
        if values := _values(checked, response):
            read |= values.keys()
            needed[lines] += checked.checked_cost(response) is None
            yield values


def _values(checked: CheckedModel, response: Response) -> Values:
    return {} if checked.witness(response) is None else dict(response.solver.read)


def _cost(response: Response) -> int | None:
    return (response.value or 0) if response.is_solved else None
