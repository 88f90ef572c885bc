"""What each line of a script does. There is no checker, so only its own solutions can tell."""

import math
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from formulations.analysis.conflicts import Acceptance, refusal
from formulations.analysis.lines import Lines
from formulations.analysis.roles import UNKNOWN, Finding, each_role
from formulations.analysis.traced import Line, TracedModel, share
from formulations.engines.cpsat.session import sense_in
from problems import Budget, LimitReached


class ScriptLines(NamedTuple):
    roles: dict[Line, Finding]
    implying: dict[Line, set[Line] | None]


def script_lines(model: TracedModel, budget: Budget) -> ScriptLines | Acceptance:
    """A conflict, if it is infeasible."""
    model, budget = model.confirming(), share(budget, 1.1)
    if not (first := model.solve(share(budget, 2))).is_solved:
        if first.status == "infeasible":
            return refusal(model, budget)
        return ScriptLines(dict.fromkeys(model.lines(), UNKNOWN), {})
    variables = range(model.engine.size(model.model).variables)
    lines = Lines(model, lambda solution: list(map(solution.at, variables)))
    role = partial(_role, lines, *_optimum(model, share(budget, 4)))
    roles = each_role(role, list(model.lines()), share(budget, 1.3))
    implied = [line for line in roles if roles[line].role == "implied"]
    return ScriptLines(roles, {line: lines.implying(budget, line, set()) for line in implied})


def _role(lines: Lines, value: float, bound: float, line: Line, budget: Budget) -> Finding:
    model, found = lines.model, UNKNOWN
    with suppress(LimitReached):
        if not any(lines.removed(line, share(budget, 2))):
            return Finding("implied")
        found = Finding("needed", "it removes solutions")
    if not model.model.has_objective():
        return found
    loose, loose_bound = _optimum(model.without_lines([line]), budget)
    own, other = (f"{sense_in(model.model) * cost:.12g}" for cost in (value, loose))
    if loose < bound - 1e-6:
        held = f"at {own}" if value <= bound + 1e-6 else "where it is"
        return Finding("needed", f"it holds the optimum {held}: without it, {other} is reached")
    if found == UNKNOWN:
        return found
    if loose_bound >= value - 1e-6:
        return Finding("prunes", f"it removes solutions, but the optimum is {own} without it too")
    return Finding("unknown", "it removes solutions, and the time was too short to tell more")


def _optimum(model: TracedModel, budget: Budget) -> tuple[float, float]:
    """The cost of a solution, and a bound. A script's objective need not be a whole number."""
    if not (response := model.given(sense=1, optimises=True).solve(budget)).is_solved:
        return math.inf, -math.inf
    result, sense = response.solver.response_proto, sense_in(model.model)
    return sense * result.objective_value, sense * result.best_objective_bound
