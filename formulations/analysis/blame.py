"""Which lines of a model rule out every solution that is as good as a known one.

A *fix* is a set of groups without which the model has such a solution, by the checker's word. A
valid symmetry break is no fix beside a real mistake, since the mistake still rules the solutions
out. Sets are tried smallest first, and each grows by the groups of a core, as in R. Reiter,
"A theory of diagnosis from first principles", Artificial Intelligence 32, 1987.
"""

from collections.abc import Iterable
from random import Random
from typing import Any, Literal

from formulations.analysis.checked import CheckedModel, Follows
from formulations.analysis.encoding import Encoding
from formulations.analysis.traced import Group, TracedModel, share
from formulations.engines.formulation import Formulation
from formulations.engines.interface import Response
from problems import Budget, Problem
from problems.hooks import objective_of, sense_of
from problems.limits import MAX_TOTAL

Fix = frozenset[Group]
NoFix = Literal["objective", "time", "none"]
_SECONDS, _COMPARING_SECONDS = 6.0, 1.0
_ROUNDS = (2, 12)  # of drawing solutions: at first, and if that finds no fix
_PARTS = 5  # of the time that is left, of which one step gets one
_DRAWS = 3  # in a round


def fixes(
    method: Formulation, instance: Problem, budget: Budget, witness: Any, follows: Follows
) -> list[Fix] | NoFix:
    """The smallest fixes for a valid witness that is better than the model's answer."""
    checked = CheckedModel(method, instance, follows)
    cost = sense_of(instance) * objective_of(instance, witness)
    search = _Search(checked, cost, budget.within(_SECONDS))
    encoding = Encoding(checked)
    if (encoded := encoding.of(witness, share(search.budget, _PARTS))) and encoded.is_only:
        if search.finds_one(encoded.held(checked.traced)):
            return "objective"
        search.known.append(encoded.held(search.at_cost))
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
    follows: Follows,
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
        whole = checked.traced.given(optimises=True)
        optima = {fix: whole.without(fix).solve(share(budget, _PARTS)) for fix in found}
        if costs := [c for c in map(checked.checked_cost, optima.values()) if c is not None]:
            found = [fix for fix in found if not _misses(optima[fix], min(costs))] or found
    return found


def _misses(response: Response, cost: int) -> bool:
    return response.status == "infeasible" or (response.bound is not None and response.bound > cost)


class _Search:
    """For fixes under which the model has a valid solution of at most this cost."""

    def __init__(self, checked: CheckedModel, cost: int, budget: Budget) -> None:
        self._checked, self._cost, self.budget = checked, cost, budget
        self._within_cost = checked.traced.given(cost_range=(-MAX_TOTAL, cost))
        self.at_cost = checked.traced.given(cost_range=(cost, cost))
        self.known: list[TracedModel] = []  # each is held to one such solution
        self._rng = Random(0)

    def smallest(self, rounds: int) -> list[Fix]:
        level = [Fix()]
        while level := list(dict.fromkeys(fix | {g} for fix in level for g in self._core(fix))):
            found = [fix for fix in level if self._admits_known(fix) or self._draws(fix, rounds)]
            if found:  # a solution that one of them let in may show that another is a fix too
                return [fix for fix in level if fix in found or self._admits_known(fix)]
        return []

    def finds_one(self, model: TracedModel) -> bool:
        response = model.attempt(self.budget, _PARTS)
        if (cost := self._checked.checked_cost(response)) is None or cost > self._cost:
            return False
        if model.query.optimises and cost != (response.value or 0):
            return False  # a line that ties the objective to the solution is gone
        if not (model.query.fixed or model.query.ordered):
            fixed = dict(response.solver.read)
            self.known.append(self.at_cost.given(fixed=fixed, cost_range=(cost, cost)))
        return True

    def _core(self, fix: Fix) -> list[Group]:
        """Groups of which one more must go: they rule out all that is as good, or a known one."""
        for model in (each.without(fix) for each in (self._within_cost, *self.known)):
            if not model.attempt(self.budget, _PARTS).is_solved and not self.budget.expired():
                return model.core(share(self.budget, 3))
        return []

    def _admits_known(self, fix: Fix) -> bool:
        return any(self.finds_one(model.without(fix)) for model in self.known)

    def _draws(self, fix: Fix, rounds: int) -> bool:
        """The optimum will do if the lines are not needed. If they are needed but too strict,
        as little of them as possible is dropped, in various ways."""
        if self.finds_one(self._within_cost.without(fix).given(optimises=True)):
            return True
        if not (first := self.at_cost.without(fix).attempt(self.budget, _PARTS)).is_solved:
            return False
        self._checked.checked_cost(first)  # to see which variables the decoder reads
        singles, part = self.at_cost.split(), share(self.budget, _PARTS)
        members = [each for each in singles.groups if each._replace(member=None) in fix]
        for _ in range(rounds):
            self._rng.shuffle(members)
            nearly_whole = singles.without(singles.correction(members, part))
            for _ in range(_DRAWS):
                if not part.expired() and self.finds_one(
                    nearly_whole.drawn(first.solver.read, self._rng)
                ):
                    return True
        return False
