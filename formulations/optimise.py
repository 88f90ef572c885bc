"""Minimising a model so that a time limit leaves both a solution and a bound."""

from __future__ import annotations

import math
from typing import TYPE_CHECKING, Any

from formulations.session import Outcome, Session

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel

_PROOF_SHARE = 0.8
_DESCENT = {"optimize_with_core": False}


def minimise(model: CpModel, session: Session, *, note_bounds: bool = True) -> Outcome:
    """Solve, and record the course of value and bound.

    Core search raises the bound until it meets a solution, and has none before. So it gets only
    most of a limited time, and the rest goes to a search that comes down from above.
    """
    budget = session.budget
    course: dict[str, Any] = {
        "on_solution": lambda found: budget.note(value=round(found.objective_value)),
        "on_bound": (lambda bound: budget.note(bound=bound)) if note_bounds else None,
    }
    if not session.parameters().get("optimize_with_core"):
        return session.solve(model, **course)
    proof = session.solve(model, _PROOF_SHARE * budget.remaining(), **course)
    if proof.status in ("optimal", "infeasible"):
        return proof
    descent = session.solve(model, forced=_DESCENT, on_solution=course["on_solution"])
    return descent if descent.status == "infeasible" else _best_of(proof, descent)


def _best_of(*outcomes: Outcome) -> Outcome:
    bound = max((each.bound for each in outcomes if each.bound is not None), default=None)
    best = min(outcomes, key=lambda each: math.inf if each.value is None else each.value)
    if best.value is None:
        return Outcome("unknown", None, bound, best.solver)
    return Outcome("optimal" if bound == best.value else "feasible", best.value, bound, best.solver)
