"""Which lines of a model rule out every solution that is as good as a known one.

A *fix* is a set of groups without which the model has such a solution, by the checker's word. A
valid symmetry break is no fix beside a real mistake, since the mistake still rules the solutions
out. Sets are tried smallest first, and each grows by the groups of a core, as in R. Reiter,
"A theory of diagnosis from first principles", Artificial Intelligence 32, 1987.
"""

from collections.abc import Callable, Iterable
from functools import cache
from random import Random
from typing import Any, Literal

from formulations.analysis.encoding import Encoding, attempted
from formulations.analysis.traced import Group, TracedModel, Tracer
from formulations.engines.formulation import Formulation
from formulations.engines.interface import Response
from problems import Budget, Problem
from problems.hooks import objective_of, sense_of
from problems.limits import MAX_TOTAL

Fix = frozenset[Group]
NoFix = Literal["objective", "time", "none"]
_SECONDS, _COMPARING_SECONDS = 6.0, 1.0
_QUERY_SHARE = 0.2  # of the time left
_ROUNDS = (2, 12)  # of drawing solutions: at first, and if that finds no fix
_DRAWS = 3  # in a round


class CheckedModel:
    """A method's traced model of an instance, whose solutions go to the checker."""

    def __init__(
        self, method: Formulation, instance: Problem, follows: Callable[[str], bool]
    ) -> None:
        own_file, seen = method.source_file, method.own_copy(instance)
        is_followed = cache(lambda file: file == own_file or follows(file))
        with Tracer(method, is_followed, method.new_model()) as tracer:
            self.decode = method.fill(seen, tracer.model)
        self.traced = tracer.traced().given(sense=sense_of(instance) if instance.optimises else 0)
        self._instance = instance

    def cost(self, witness: Any) -> int:
        return sense_of(self._instance) * objective_of(self._instance, witness)

    def checked_cost(self, response: Response) -> int | None:
        """None unless it holds a valid solution."""
        if not response.is_solved:
            return None
        return attempted(lambda: self.cost(self.decode(response.solver)))


def fixes(
    method: Formulation,
    instance: Problem,
    budget: Budget,
    witness: Any,
    follows: Callable[[str], bool],
) -> list[Fix] | NoFix:
    """The smallest fixes for a valid witness that is better than the model's answer."""
    checked = CheckedModel(method, instance, follows)
    values = Encoding(method, checked.traced.model, checked.decode, instance).values_for(witness)
    search = _Search(checked, checked.cost(witness), values, budget.within(_SECONDS))
    if values and search.is_as_good(search.solve(checked.traced.given(fixed=values))):
        return "objective"
    for rounds in _ROUNDS:
        if found := search.smallest(rounds):
            return found
    return "time" if search.budget.expired() else "none"


def sufficient(
    method: Formulation,
    instance: Problem,
    budget: Budget,
    found: list[Fix],
    others: Iterable[Problem],
    follows: Callable[[str], bool],
) -> list[Fix]:
    """Two lines may each be right alone on one instance. If on another the model is still too
    tight without one of them, that one is not the mistake."""
    budget = budget.within(_COMPARING_SECONDS)
    for other in others:
        if len(found) == 1 or budget.expired():
            break
        if method.refusal(other):
            continue
        checked = CheckedModel(method, other, follows)
        whole, share = checked.traced.given(optimises=True), _QUERY_SHARE * budget.remaining()
        optima = {fix: whole.without(fix).solve(budget.within(share)) for fix in found}
        if costs := [c for c in map(checked.checked_cost, optima.values()) if c is not None]:
            found = [fix for fix in found if not _misses(optima[fix], min(costs))] or found
    return found


def _misses(response: Response, cost: int) -> bool:
    return response.status == "infeasible" or (response.bound is not None and response.bound > cost)


class _Search:
    """`values` give the known solution, if the decoder could be run backwards."""

    def __init__(
        self, checked: CheckedModel, cost: int, values: dict[int, int] | None, budget: Budget
    ) -> None:
        self._checked, self._cost, self._values, self.budget = checked, cost, values, budget
        self._rng = Random(0)

    def smallest(self, rounds: int) -> list[Fix]:
        level = [Fix()]
        while level and not self.budget.expired():
            if found := [fix for fix in level if fix and self._is_fix(fix, rounds)]:
                return found
            grown = (fix | {group} for fix in level for group in self._conflict(fix))
            level = list(dict.fromkeys(grown))
        return []

    def solve(self, model: TracedModel) -> Response:
        if self.budget.expired():
            return Response("unknown")
        return model.solve(self.budget.within(_QUERY_SHARE * self.budget.remaining()))

    def is_as_good(self, response: Response) -> bool:
        cost = self._checked.checked_cost(response)
        return cost is not None and cost <= self._cost

    def _conflict(self, fix: Fix) -> list[Group]:
        """Groups of which one more must go: they rule out all that is as good, or the known one."""
        as_good = self._checked.traced.without(fix).given(cost_range=(-MAX_TOTAL, self._cost))
        for each in (as_good, as_good.given(fixed=self._values or {})):
            if not self.solve(each).is_solved:
                return each.core(self.budget.within(self.budget.remaining() / 3))
        return []

    def _is_fix(self, fix: Fix, rounds: int) -> bool:
        """The model must also count a solution's whole cost, which without a link it would not."""
        loosened = self._checked.traced.without(fix)
        best = self.solve(loosened.given(cost_range=(-MAX_TOTAL, self._cost), optimises=True))
        if not best.is_solved:
            return False
        if self._checked.checked_cost(best) == (best.value or 0):
            return True
        exact = self._checked.traced.given(cost_range=(self._cost, self._cost))
        if self._values and self.is_as_good(
            self.solve(exact.without(fix).given(fixed=self._values))
        ):
            return True
        if not self.solve(exact.without(fix)).is_solved:
            return False
        # A line that is needed, but too strict: drop as little of it as will do, in various ways.
        singles = exact.split()
        members = [each for each in singles.groups if each._replace(member=None) in fix]
        share = self.budget.within(_QUERY_SHARE * self.budget.remaining())
        for _ in range(rounds):
            self._rng.shuffle(members)
            nearly_whole = singles.without(singles.correction(members, share))
            for _ in range(_DRAWS):
                costs = {index: self._rng.randint(-9, 9) for index in best.solver.read}
                if share.expired():
                    return False
                if self.is_as_good(self.solve(nearly_whole.given(costs=costs))):
                    return True
        return False
