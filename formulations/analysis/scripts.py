"""What each line of a script does. There is no checker, so only its own solutions can tell."""

import math
from typing import NamedTuple

from formulations.analysis.conflicts import Acceptance, refusal
from formulations.analysis.roles import UNKNOWN, Finding, breaking, each_implying, each_role, share
from formulations.analysis.traced import Line, TracedModel
from formulations.engines.cpsat.session import sense_in
from problems import Budget


class ScriptLines(NamedTuple):
    roles: dict[Line, Finding]
    implying: dict[Line, set[Line] | None]


def script_lines(model: TracedModel, budget: Budget) -> ScriptLines | Acceptance:
    """A conflict, if it is infeasible."""
    budget, lines = budget.within(0.9 * budget.remaining()), list(model.lines())
    if not (first := model.solve(share(budget, 6))).is_solved:
        if first.status == "infeasible":
            return refusal(model, budget)
        return ScriptLines(dict.fromkeys(lines, UNKNOWN), {})
    value, bound = _optimum(model, share(budget, 12))

    def role(model: TracedModel, line: Line, budget: Budget) -> Finding:
        if (found := _removes(model, line, share(budget, 6))).role == "implied":
            return found
        if not model.model.has_objective():
            return found
        loose, loose_bound = _optimum(model.without_lines([line]), budget)
        sense = sense_in(model.model)
        if loose < bound - 1e-6:
            held = f"at {sense * value:.12g}" if value <= bound + 1e-6 else "where it is"
            return Finding(
                "needed",
                f"it holds the optimum {held}: without it, {sense * loose:.12g} is reached",
            )
        if found.role == "unknown":
            return found
        if loose_bound >= value - 1e-6:
            return Finding(
                "prunes",
                f"it removes solutions, but the optimum is {sense * value:.12g} without it too",
            )
        return Finding("unknown", "it removes solutions, and the time was too short to tell more")

    roles = each_role(model, role, lines, share(budget, 4))
    implied = {line: set[Line]() for line in roles if roles[line].role == "implied"}
    return ScriptLines(
        roles, {**dict.fromkeys(implied), **each_implying(model, _removes, implied, budget)}
    )


def _removes(model: TracedModel, line: Line, budget: Budget) -> Finding:
    if not (broken := breaking(model, line, budget)):
        return UNKNOWN
    if not (response := broken.solve(budget)).is_solved:
        return Finding("implied") if response.status == "infeasible" else UNKNOWN
    values = {i: response.solver.at(i) for i in range(model.engine.size(model.model).variables)}
    if model.given(fixed=values).solve(budget).status == "infeasible":
        return Finding("needed", "it removes solutions")
    return Finding("unknown", "the solver cannot negate this kind of constraint")


def _optimum(model: TracedModel, budget: Budget) -> tuple[float, float]:
    """The cost of a solution, and a bound. A script's objective need not be a whole number."""
    if not (response := model.given(sense=1, optimises=True).solve(budget)).is_solved:
        return math.inf, -math.inf
    result, sense = response.solver.response_proto, sense_in(model.model)
    return sense * result.objective_value, sense * result.best_objective_bound
