"""Calls to CP-SAT within one run: parameters, limits, and reading only what may be read."""

from __future__ import annotations

import math
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from problems import Budget, InputError
from problems.method import Status

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel, CpSolver


class InvalidModel(Exception):
    """The function built something that is not a model of the problem at all."""


@dataclass(frozen=True)
class Outcome:
    """One call's result. `solver` holds values only when the status is optimal or feasible."""

    status: Status
    value: int | None
    bound: int | None
    solver: CpSolver


def parameter_text(parameters: Mapping[str, Any]) -> str:
    """Parameters in protobuf text format; a list sets a repeated field."""
    lines = []
    for key, setting in parameters.items():
        for value in setting if isinstance(setting, list | tuple) else [setting]:
            if isinstance(value, bool):
                text = str(value).lower()
            elif isinstance(value, str) and not value.isupper():
                text = f'"{value}"'
            else:
                text = getattr(value, "name", str(value))
            lines.append(f"{key}: {text}\n")
    return "".join(lines)


def require_valid(parameters: Mapping[str, Any]) -> None:
    from google.protobuf import text_format
    from ortools.sat.sat_parameters_pb2 import SatParameters

    try:
        text_format.Merge(parameter_text(parameters), SatParameters())
    except text_format.ParseError as error:
        raise InputError(f"bad CP-SAT parameter: {error}") from None


class Session:
    """Solves models against one budget, and adds up what they cost.

    `overrides` are the user's parameters, which win over those of the formulation.
    """

    def __init__(
        self, budget: Budget, parameters: Mapping[str, Any], overrides: Mapping[str, Any]
    ) -> None:
        self.budget = budget
        self._parameters = parameters
        self._overrides = overrides
        self._deterministic_time = 0.0
        self._size = (0, 0)
        self._started = time.perf_counter()
        self._solving = 0.0

    def parameters(self, **stage: Any) -> dict[str, Any]:
        return {
            "num_workers": self.budget.workers,
            "random_seed": self.budget.seed,
            **self._parameters,
            **stage,
            **self._overrides,
        }

    def solve(
        self,
        model: CpModel,
        seconds: float = math.inf,
        *,
        on_solution: Callable[[Any], None] | None = None,
        on_bound: Callable[[int], None] | None = None,
        **stage: Any,
    ) -> Outcome:
        """Solve within `seconds` and the budget. `stage` adds parameters for this call."""
        from ortools.sat.python import cp_model

        solver = cp_model.CpSolver()
        parameters = self.parameters(**stage)
        if parameters.get("enumerate_all_solutions"):
            parameters["num_workers"] = 1  # several workers drop and repeat solutions
        if not solver.parameters.merge_text_format(parameter_text(parameters)):
            raise InvalidModel(f"CP-SAT rejects the parameters {parameters}")
        solver.parameters.catch_sigint_signal = False
        solver.parameters.max_time_in_seconds = min(
            seconds, self.budget.remaining(), solver.parameters.max_time_in_seconds
        )
        bounds: list[int] = []

        def bounded(bound: float) -> None:
            if math.isfinite(bound):
                bounds.append(_ceiling(bound))
                if on_bound:
                    on_bound(bounds[-1])

        if model.has_objective():
            solver.best_bound_callback = bounded
        started = time.perf_counter()
        code = solver.solve(model, _callback(on_solution) if on_solution else None)
        self._solving += time.perf_counter() - started
        self._deterministic_time += solver.response_proto.deterministic_time
        self._size = max(self._size, (len(model.proto.variables), len(model.proto.constraints)))

        if code == cp_model.MODEL_INVALID:
            raise InvalidModel(f"CP-SAT rejects the model: {solver.solution_info()}")
        if code == cp_model.INFEASIBLE:
            return Outcome("infeasible", None, None, solver)
        if code == cp_model.UNKNOWN:  # the response holds rubbish; the callback's bounds are sound
            return Outcome("unknown", None, max(bounds, default=None), solver)
        if not model.has_objective():
            return Outcome(
                "optimal" if code == cp_model.OPTIMAL else "feasible", None, None, solver
            )
        value = round(solver.objective_value)
        bound = min(value, _ceiling(solver.best_objective_bound))
        # OPTIMAL also comes back at a gap limit, so only the bound counts as a proof.
        return Outcome("optimal" if bound == value else "feasible", value, bound, solver)

    def close(self) -> dict[str, Any]:
        """Book all time outside the solver as build time, and give the run's details."""
        self.budget.add_build_time(time.perf_counter() - self._started - self._solving)
        return {
            "variables": self._size[0],
            "constraints": self._size[1],
            "deterministic_time": self._deterministic_time,
            "parameters": {
                key: getattr(value, "name", value) for key, value in self.parameters().items()
            },
        }


def _ceiling(bound: float) -> int:
    return math.ceil(bound - 1e-6)


def _callback(on_solution: Callable[[Any], None]) -> Any:
    from ortools.sat.python import cp_model

    class Callback(cp_model.CpSolverSolutionCallback):
        def on_solution_callback(self) -> None:
            on_solution(self)

    return Callback()
