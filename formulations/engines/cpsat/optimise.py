"""Solving a CP-SAT model so that a time limit leaves both a solution and a bound."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from formulations.engines.cpsat.counting import list_optima
from formulations.engines.cpsat.session import LEAN, Session, sense_in
from formulations.engines.formulation import FOLLOW_UP
from formulations.engines.interface import Decoder, Emit, Progress, Response, Search
from formulations.solver_types import CpModel
from problems.contract.method import Status

_SECONDS_PER_ITEM = 5e-5  # a generous time to a first solution, for each variable and constraint
_FROM_ABOVE = {**LEAN, "optimize_with_core": False, "use_objective_lb_search": False}
# For each search that works from below: what follows it, and with what share of the time left.
# Local search suits the loose constraints that cores are used on.
_SEQUELS: dict[str, list[tuple[float, Mapping[str, Any]]]] = {
    "optimize_with_core": [(0.6, {**_FROM_ABOVE, "use_ls_only": True}), (1, _FROM_ABOVE)],
    "use_objective_lb_search": [(1, _FROM_ABOVE)],
}


@dataclass
class CpSatSearch(Search):
    model: CpModel
    session: Session
    follows_up: bool

    def solve(self, progress: Progress) -> Response:
        """A search from below raises the bound until it meets a solution, and may have none before.

        So it gets only most of a limited time, and the rest goes to searches from above.
        """
        model, session, budget = self.model, self.session, self.session.budget
        if not model.has_objective():
            return session.solve(model)
        sense = sense_in(model)
        record: dict[str, Any] = {
            "on_solution": lambda it: progress.found(sense * round(it.objective_value), it),
            "on_bound": progress.bounded,
        }
        parameters = session.parameters()
        sequels = next((_SEQUELS[key] for key in _SEQUELS if parameters.get(key)), [])
        if not (self.follows_up and sequels):
            return session.solve(model, **record)
        started = budget.elapsed()
        best = session.solve(model, _proof_share(model, budget.remaining()), **record)
        longest = max(1.0, budget.elapsed() - started)  # in case it was not the clock that ended it
        for share, forced in sequels:
            if _is_final(best) or session.exhausted():
                break
            if best.value is not None:
                progress.keep(best.solver)
            seconds = min(longest, share * budget.remaining())
            best = _best_of(best, session.solve(model, seconds, forced=forced, **record))
        return best

    def list_optima(self, decode: Decoder, emit: Emit) -> None:
        list_optima(self.model, self.session, decode, emit)

    def close(self) -> dict[str, Any]:
        details = self.session.close()
        if not self.follows_up:
            details["parameters"][FOLLOW_UP] = False
        return details


def _is_final(response: Response) -> bool:
    if response.bound is None or response.value is None:
        return response.status == "infeasible"
    return response.bound >= response.value


def _proof_share(model: CpModel, seconds: float) -> float:
    """Nine tenths of the time, or as little as half if the model takes long to load."""
    loading = _SECONDS_PER_ITEM * (len(model.proto.variables) + len(model.proto.constraints))
    return max(0.5 * seconds, min(0.9 * seconds, seconds - loading))


def _best_of(earlier: Response, later: Response) -> Response:
    """The best solution with the best bound. If they clash, both stay, for the runner to see."""
    responses = earlier, later
    best = min(responses, key=lambda each: math.inf if each.value is None else each.value)
    if later.status == "infeasible":
        return Response("infeasible", best.value, None, best.solver)
    bound = max((each.bound for each in responses if each.bound is not None), default=None)
    if best.value is None:
        return Response("unknown", None, bound, best.solver)
    status: Status = "optimal" if bound == best.value else "feasible"
    return Response(status, best.value, bound, best.solver)
