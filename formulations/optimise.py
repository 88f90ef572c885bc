"""Minimising a model so that a time limit leaves both a solution and a bound."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from formulations.session import LEAN, Outcome, Session

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel

_SECONDS_PER_ITEM = 4e-5  # a generous time to a first solution, for each variable and constraint
_FROM_BELOW = ("optimize_with_core", "use_objective_lb_search")
_FROM_ABOVE = {**LEAN, **dict.fromkeys(_FROM_BELOW, False)}
_LOCAL_SEARCH = {**_FROM_ABOVE, "use_ls_only": True}


def minimise(model: CpModel, session: Session, *, note_bounds: bool = True) -> Outcome:
    """Solve, and record the course of value and bound.

    Core search and its like raise the bound until it meets a solution, and have none before. So
    they get only most of a limited time. The rest goes to local search, which suits loose
    constraints, and then to a plain search from above, which suits tight ones.
    """
    budget = session.budget
    incumbent = math.inf

    def note_value(solution: Any) -> None:
        nonlocal incumbent
        if solution.objective_value < incumbent:
            incumbent = round(solution.objective_value)
            budget.note(value=incumbent)

    course: dict[str, Any] = {
        "on_solution": note_value,
        "on_bound": (lambda bound: budget.note(bound=bound)) if note_bounds else None,
    }
    if not any(map(session.parameters().get, _FROM_BELOW)):
        return session.solve(model, **course)
    started = budget.elapsed()
    best = session.solve(model, _proof_share(model, budget.remaining()), **course)
    longest = max(1.0, budget.elapsed() - started)  # in case it was not the clock that ended it
    course["on_bound"] = None  # the later searches start again from weaker bounds
    for share, forced in ((0.6, _LOCAL_SEARCH), (1, _FROM_ABOVE)):
        if best.status in ("optimal", "infeasible") or session.exhausted():
            break
        seconds = min(longest, share * budget.remaining())
        best = _best_of(best, session.solve(model, seconds, forced=forced, **course))
    return best


def _proof_share(model: CpModel, seconds: float) -> float:
    """Nine tenths of the time, or as little as half if the model takes long to load."""
    loading = _SECONDS_PER_ITEM * (len(model.proto.variables) + len(model.proto.constraints))
    return max(0.5 * seconds, min(0.9 * seconds, seconds - loading))


def _best_of(earlier: Outcome, later: Outcome) -> Outcome:
    if later.status == "infeasible" and earlier.value is None:
        return later
    outcomes = earlier, later
    bound = max((each.bound for each in outcomes if each.bound is not None), default=None)
    best = min(outcomes, key=lambda each: math.inf if each.value is None else each.value)
    if best.value is None:
        return Outcome("unknown", None, bound, best.solver)
    return Outcome("optimal" if bound == best.value else "feasible", best.value, bound, best.solver)
