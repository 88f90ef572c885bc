"""Listing the distinct witnesses of a model, whose auxiliary variables may repeat each one."""

from __future__ import annotations

from collections.abc import Hashable
from typing import TYPE_CHECKING, Any

from formulations.engines.cpsat.objective import fix_objective
from formulations.engines.cpsat.session import Session
from formulations.engines.interface import Decoder, Emit
from problems import LimitReached, Problem, Skip
from problems.hooks import parts_of

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel, LinearExprT

_EVERY_SOLUTION = {
    "enumerate_all_solutions": True,
    "keep_all_feasible_solutions_in_presolve": True,
    "fix_variables_to_their_hinted_value": False,
    "instantiate_all_variables": True,
    "use_ls_only": False,
    "use_lns_only": False,
}
_PATIENCE = 8  # repeats that are cheaper to sit through than a new solve, for each new reading


class Reading:
    """Stands in for the solver in front of a decoder, and records what the decoder reads.

    Two solutions that agree on all of that decode to the same witness.
    """

    def __init__(self, solution: Any) -> None:
        self.solution = solution
        self.asked: list[LinearExprT] = []
        self.answers: list[int] = []
        self.complete = True  # false once the decoder has gone round the record

    def value(self, expression: LinearExprT) -> int:
        answer = self.solution.value(expression)
        self.asked.append(expression)
        self.answers.append(answer)
        return answer

    def boolean_value(self, literal: LinearExprT) -> bool:
        return bool(self.value(literal))

    def values(self, variables: Any) -> Any:
        series = variables.to_series() if hasattr(variables, "to_series") else variables
        return series.map(self.value)

    def boolean_values(self, literals: Any) -> Any:
        return self.values(literals).astype(bool)

    Value, BooleanValue, Values, BooleanValues = value, boolean_value, values, boolean_values

    def __getattr__(self, name: str) -> Any:
        if "objective" in name.lower():
            raise Skip("its decoder reads the objective, which a model under enumeration has not")
        self.complete = False
        return getattr(self.solution, name)


def off_the_record(solver: Any) -> Any:
    """The solver, for a decoder's readings that tell no two solutions apart, such as an order."""
    return solver.solution if isinstance(solver, Reading) else solver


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
        self._readings: dict[tuple[int, ...], list[LinearExprT]] = {}  # since the last start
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
            for answers, asked in self._readings.items():
                _forbid(model, asked, answers)
            self._readings, self._repeats = {}, 0

    def _found(self, solution: Any) -> None:
        reading = Reading(solution)
        witness = self._decode(reading)
        if reading.complete:
            answers = tuple(reading.answers)
            if answers in self._readings:
                self._repeats += 1
                if self._stalled():
                    solution.stop_search()
                return
            self._readings[answers] = reading.asked
        parts = parts_of(self._instance, witness)
        if parts not in self._seen:
            self._seen.add(parts)
            self._emit(witness)

    def _stalled(self) -> bool:
        return self._repeats > _PATIENCE * len(self._readings)


def _forbid(model: CpModel, asked: list[LinearExprT], answers: tuple[int, ...]) -> None:
    """At least one of the expressions must take another value."""
    changes = []
    for expression, answer in zip(asked, answers, strict=True):
        if getattr(expression, "is_boolean", hasattr(expression, "negated")):
            changes.append(~expression if answer else expression)
        else:
            changes.append(model.new_bool_var("changed"))
            model.add(expression != answer).only_enforce_if(changes[-1])
            model.add(expression == answer).only_enforce_if(~changes[-1])
    model.add_bool_or(changes)
