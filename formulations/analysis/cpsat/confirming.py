"""CP-SAT checks the solutions that it gives, but its proofs can be false, so they are made twice.

Version 9.15 loses solutions in presolve, now and then even of linear constraints, and loses those
of a few other kinds without it too. The second solve has no presolve, and has those kinds restated.
"""

import time
from dataclasses import replace
from typing import Any

from ortools.sat.python.cp_model import CpModel

from formulations.analysis.cpsat.logic import Logic
from formulations.analysis.cpsat.terms import Terms
from formulations.engines.cpsat import protos
from formulations.engines.cpsat.driver import CpSatFormulation
from formulations.engines.cpsat.magnitude import WITHOUT_PRESOLVE
from formulations.engines.cpsat.session import Session
from formulations.engines.interface import Query, Response
from problems import Budget, LimitReached

_LEAST_SECONDS, _SLOWDOWN = 0.5, 3  # for the second solve, if no constraint is in doubt
_LARGE = 20_000  # constraints
_LOCAL_SEARCH = {**WITHOUT_PRESOLVE, "use_ls_only": True, "max_deterministic_time": 0.05}


class Confirming(CpSatFormulation):
    def ask(self, model: CpModel, query: Query, budget: Budget) -> Response:
        if not query.goal and self.constraints(model) > _LARGE:
            # Local search proves nothing, so it needs neither a presolve nor a guard against that.
            session = Session(budget, _LOCAL_SEARCH, {})
            if (found := session.solve(protos.changed(model, query))).is_solved:
                lookup = list(found.solver.response_proto.solution).__getitem__
                return found._replace(solver=self.solution(model, lookup))
        started = time.perf_counter()
        first = super().ask(model, query, budget)
        if first.status != "infeasible" and not (first.status == "optimal" and query.optimises):
            return first
        patience = max(_LEAST_SECONDS, _SLOWDOWN * (time.perf_counter() - started))
        kept = sorted(set(range(self.constraints(model))) - set(query.dropped))
        doubted = [row for row in kept if _is_doubted(model.proto, row)]
        plain = protos.changed(model, query)
        values = {i: plain.get_int_var_from_proto_index(i) for i in range(self.size(plain)[0])}
        try:
            Logic(Terms(plain, budget), plain.proto, values).restate(doubted)
        except LimitReached:
            return Response("unknown")
        again = replace(query, dropped=doubted, presolves=False)
        second = super().ask(plain, again, budget if doubted else budget.within(patience))
        if second.is_solved and (not first.is_solved or (second.value or 0) < (first.value or 0)):
            return second
        return first if second.status == first.status or not doubted else Response("unknown")


CONFIRMING = Confirming(function=lambda instance, model: None)


def _is_doubted(proto: Any, row: int) -> bool:
    """An enforced division; boxes or a cumulative's tasks that can be absent or have no size."""
    constraint = proto.constraints[row]
    if constraint.has_no_overlap_2d():
        intervals = [*constraint.no_overlap_2d.x_intervals, *constraint.no_overlap_2d.y_intervals]
    elif constraint.has_cumulative():
        intervals = list(constraint.cumulative.intervals)
    else:
        return constraint.has_int_div() and len(constraint.enforcement_literal) > 0
    return any(_can_vanish(proto, proto.constraints[index]) for index in intervals)


def _can_vanish(proto: Any, constraint: Any) -> bool:
    size = constraint.interval.size
    terms = zip(size.vars, size.coeffs, strict=True)
    least = sum(min(weight * end for end in proto.variables[i].domain) for i, weight in terms)
    return len(constraint.enforcement_literal) > 0 or least + size.offset <= 0
