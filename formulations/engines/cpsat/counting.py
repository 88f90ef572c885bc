"""Listing the distinct witnesses of a model, whose auxiliary variables may repeat each one."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

from formulations.engines.cpsat.objective import fix_objective
from formulations.engines.cpsat.protos import evaluate, forbid
from formulations.engines.cpsat.session import Session
from formulations.engines.interface import Decoder, Emit, Solution
from problems import LimitReached, Problem
from problems.hooks import parts_of

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel

_EVERY_SOLUTION = {
    "enumerate_all_solutions": True,
    "keep_all_feasible_solutions_in_presolve": True,
    "fix_variables_to_their_hinted_value": False,
    "instantiate_all_variables": True,
    "use_ls_only": False,
    "use_lns_only": False,
}
_PATIENCE = 8  # repeats that are cheaper to sit through than a new solve, for each new reading


def list_optima(
    model: CpModel, session: Session, instance: Problem, decode: Decoder, emit: Emit
) -> None:
    if model.has_objective():
        best = session.solve(model)
        if best.status == "infeasible":
            return
        if best.status != "optimal":
            raise LimitReached(f"{session.stop_reason()} before the optimum was proved")
        fix_objective(model, best.solver)
    stage = _pruning(model, session)
    model.clear_objective()
    _Enumeration(instance, decode, emit).run(model, session, **stage)


def _pruning(model: CpModel, session: Session) -> dict[str, Any]:
    """With the objective held fixed there are no cores, so the LP takes over their pruning.

    That pays only while the LP is small: when the model has no auxiliary variables.
    """
    cores = model.has_objective() and session.parameters().get("optimize_with_core")
    if cores and len(model.proto.objective.vars) == len(model.proto.variables):
        return {"linearization_level": 2, "cut_level": 0}
    return {}


class _Enumeration:
    """Passes each distinct witness of a model without an objective to `emit`.

    CP-SAT's own enumeration runs for as long as it brings news. When it mostly repeats itself,
    every reading so far is forbidden by a clause, and it starts again.
    """

    def __init__(self, instance: Problem, decode: Decoder, emit: Emit) -> None:
        self._instance, self._decode, self._emit = instance, decode, emit
        self._seen: set[frozenset[Hashable]] = set()
        self._readings: dict[tuple[int, ...], dict[int, int]] = {}  # since the last start
        self._repeats = 0

    def run(self, model: CpModel, session: Session, **stage: Any) -> None:
        """The model is used up; `stage` adds solver parameters."""
        while True:
            response = session.solve(
                model, on_solution=self._found, forced=_EVERY_SOLUTION, **stage
            )
            if response.status in ("optimal", "infeasible"):
                return
            if not self._stalled():
                raise LimitReached(f"{session.stop_reason()} after {len(self._seen):,} solutions")
            for values in self._readings.values():
                forbid(model, values)
            self._readings, self._repeats = {}, 0

    def _found(self, callback: Any) -> None:
        solution = Solution(evaluate, callback.SolutionIntegerValue, callback)
        witness = self._decode(solution)
        if solution.is_complete:
            answers = tuple(solution.read.values())
            if answers in self._readings:
                self._repeats += 1
                if self._stalled():
                    callback.stop_search()
                return
            self._readings[answers] = solution.read
        parts = parts_of(self._instance, witness)
        if parts not in self._seen:
            self._seen.add(parts)
            self._emit(witness)

    def _stalled(self) -> bool:
        return self._repeats > _PATIENCE * len(self._readings)
