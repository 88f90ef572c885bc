"""Listing the optimal witnesses of a model, whose auxiliary variables may repeat each one."""

from typing import Any

from formulations.engines.cpsat.protos import changed, evaluate, forbid
from formulations.engines.cpsat.session import Session, sense_in
from formulations.engines.interface import Decoder, Emit, Query, Solution
from formulations.solver_types import CpModel
from problems import LimitReached

_EVERY_SOLUTION = {
    "enumerate_all_solutions": True,
    "keep_all_feasible_solutions_in_presolve": True,
    "fix_variables_to_their_hinted_value": False,
    "instantiate_all_variables": True,
    "use_ls_only": False,
    "use_lns_only": False,
}
_PATIENCE = 8  # repeats that are cheaper to sit through than a new solve, for each new reading


def list_optima(model: CpModel, session: Session, decode: Decoder, emit: Emit) -> None:
    """CP-SAT's own enumeration runs for as long as it brings news.

    When it mostly repeats itself, every reading so far is forbidden, and it starts again.
    """
    stage = _pruning(model, session)
    if model.has_objective():
        best = session.solve(model)
        if best.status == "infeasible":
            return
        if best.status != "optimal":
            raise LimitReached(f"{session.stop_reason()} before the optimum was proved")
        assert best.value is not None
        model = changed(model, Query(sense=sense_in(model), cost_range=(best.value, best.value)))
    while True:
        found = _Enumeration(decode, emit)
        response = session.solve(model, on_solution=found.add, forced=_EVERY_SOLUTION, **stage)
        if response.status in ("optimal", "infeasible"):
            return
        if not found.is_stalled():
            raise LimitReached(session.stop_reason())
        for values in found.readings.values():
            forbid(model, values)


def _pruning(model: CpModel, session: Session) -> dict[str, Any]:
    """With the objective held fixed there are no cores, so the LP takes over their pruning.

    That pays only while the LP is small: when the model has no auxiliary variables.
    """
    cores = model.has_objective() and session.parameters().get("optimize_with_core")
    if cores and len(model.proto.objective.vars) == len(model.proto.variables):
        return {"linearization_level": 2, "cut_level": 0}
    return {}


class _Enumeration:
    """What the decoder has read of the solutions of one solve."""

    def __init__(self, decode: Decoder, emit: Emit) -> None:
        self._decode, self._emit = decode, emit
        self.readings: dict[tuple[int, ...], dict[int, int]] = {}
        self._repeats = 0

    def add(self, callback: Any) -> None:
        solution = Solution(evaluate, callback.SolutionIntegerValue, callback)
        witness = self._decode(solution)
        if solution.is_complete:
            answers = tuple(solution.read.values())
            if answers in self.readings:
                self._repeats += 1
                if self.is_stalled():
                    callback.stop_search()
                return
            self.readings[answers] = solution.read
        self._emit(witness)

    def is_stalled(self) -> bool:
        return self._repeats > _PATIENCE * len(self.readings)
