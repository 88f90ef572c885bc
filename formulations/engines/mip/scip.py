"""Calls to SCIP, and what its floating-point answers prove."""

import math
from collections.abc import Mapping
from typing import Any

from formulations.engines.interface import InvalidModel, Progress, Response, Solution
from formulations.engines.listing import ExcludingSearch
from formulations.engines.mip import programs
from formulations.solver_types import Model
from problems import Budget, InputError, Skip
from problems.errors import MethodFailed

TOLERANCE = 1e-8
SAFE_MAGNITUDE = 10**7  # the tolerance is relative, and on such sums it stays well below one unit
_INFINITY = 1e19  # SCIP's is 1e20
_LONGEST_REASON = 300  # characters: OR-Tools quotes a whole constraint


class ScipSearch(ExcludingSearch):
    def __init__(
        self, model: Model, sense: int, budget: Budget, parameters: Mapping[str, Any]
    ) -> None:
        self._model, self._sense, self._budget = model, sense, budget
        self._has_own_limit = any(key.startswith("limits/") for key in parameters)
        self._parameters = {
            "limits/gap": 0,
            "limits/absgap": 0,
            "numerics/feastol": TOLERANCE,
            "randomization/randomseedshift": budget.seed,
            "misc/catchctrlc": False,
            **parameters,
        }
        self._costs = programs.costs(model) if sense else {}
        self._nodes = self._iterations = 0
        self._is_held = False

    def solve(self, progress: Progress) -> Response:
        seconds = self._budget.remaining()
        solver, status = self._run(self._model, bool(self._sense))
        if status in (solver.OPTIMAL, solver.FEASIBLE):
            return self._found(solver)
        if status == solver.INFEASIBLE and self._may_be_unbounded():
            # OR-Tools also says so for "infeasible or unbounded". With no objective, it is one.
            solver, status = self._run(self._model, optimise=False)
            status = solver.UNBOUNDED if status in (solver.OPTIMAL, solver.FEASIBLE) else status
        if status == solver.INFEASIBLE:
            return self._trusted(Response("infeasible"), None)
        if status == solver.UNBOUNDED:
            raise InvalidModel("the model is unbounded: its objective has no best value")
        # SCIP's clock is its own, so allow for a difference. With no solution it gives no bound.
        timed_out = self._budget.remaining() <= seconds / 2 + 0.01 < math.inf
        if self._has_own_limit or (status == solver.NOT_SOLVED and timed_out):
            return Response("unknown")
        if complaint := _complaint(self._model, {}):
            raise InvalidModel(f"SCIP rejects the model: {complaint}")
        raise MethodFailed(f"SCIP failed, with OR-Tools' status {status}")

    def exclude(self, values: Mapping[int, Any], cost: int | None) -> None:
        model = self._model
        if cost is not None and self._costs and not self._is_held:
            model.add(self._sense * model.objective_expression() <= cost)
            self._is_held = True
        programs.forbid(model, values)

    def close(self) -> dict[str, Any]:
        return {"nodes": self._nodes, "work": self._iterations, "parameters": self._parameters}

    def _run(self, model: Model, optimise: bool) -> tuple[Any, int]:
        """By the older of OR-Tools' interfaces, since only that tells the number of nodes."""
        from ortools.linear_solver.pywraplp import Solver

        solver = Solver.CreateSolver("SCIP")
        if complaint := solver.LoadModelFromProto(programs.loadable(model)):
            raise InvalidModel(f"SCIP rejects the model: {complaint[:_LONGEST_REASON]}")
        if not optimise:
            solver.Objective().Clear()
        solver.SetSolverSpecificParametersAsString(_text(self._parameters))
        if math.isfinite(seconds := self._budget.remaining()):
            solver.SetTimeLimit(max(1, round(1000 * seconds)))  # zero would mean no limit
        status = solver.Solve()
        if status in (solver.OPTIMAL, solver.FEASIBLE, solver.INFEASIBLE, solver.NOT_SOLVED):
            self._nodes += solver.nodes()
            self._iterations += solver.iterations()
        return solver, status

    def _may_be_unbounded(self) -> bool:
        variables = map(self._model.var_from_index, self._costs)
        return any(v.upper_bound - v.lower_bound > _INFINITY for v in variables)

    def _found(self, solver: Any) -> Response:
        values = [
            (round if variable.integer() else programs.denoised)(variable.solution_value())
            for variable in solver.variables()
        ]
        if not programs.holds(self._model, values):
            raise Skip("SCIP's solution holds only within its floating-point tolerance")
        solution = Solution(programs.evaluate, values.__getitem__)
        if not self._sense:
            return self._trusted(Response("optimal", solver=solution), values)
        total = sum(weight * values[index] for index, weight in self._costs.items())
        cost = programs.denoised(self._sense * (total + self._model.objective_offset))
        bound = self._sense * solver.Objective().BestBound()
        if cost != round(cost) and bound > math.floor(cost) + 1e-4:
            raise InvalidModel(
                f"the objective takes the value {self._sense * cost:g}, and no whole number near "
                "it; a problem's objective is whole"
            )
        return self._trusted(Response.bracketed(math.ceil(cost), _whole(bound), solution), values)

    def _trusted(self, response: Response, values: list[float] | None) -> Response:
        return self.trusted(response, programs.magnitude(self._model, values), SAFE_MAGNITUDE)


def require_valid(parameters: Mapping[str, Any]) -> None:
    from ortools.linear_solver.python.model_builder import Model

    model = Model()
    model.new_bool_var("")
    if parameters and (complaint := _complaint(model, parameters)):
        if complaint.startswith("SCIP error"):
            complaint = f"a value is out of range in {', '.join(_text(parameters).split())}"
        raise InputError(f"bad SCIP parameter: {complaint}")


def _complaint(model: Model, parameters: Mapping[str, Any]) -> str:
    """What is wrong with a model or with parameters. Only the newer interface tells that."""
    from ortools.linear_solver.python.model_builder import Solver, SolveStatus

    solver = Solver("scip")
    solver.set_solver_specific_parameters(_text(parameters))
    solver.set_time_limit_in_seconds(1e-3)
    invalid = (SolveStatus.MODEL_INVALID, SolveStatus.INVALID_SOLVER_PARAMETERS)
    return solver.status_string[:_LONGEST_REASON] if solver.solve(model) in invalid else ""


def _text(parameters: Mapping[str, Any]) -> str:
    return "".join(
        f"{key}={str(value).upper() if isinstance(value, bool) else value}\n"
        for key, value in parameters.items()
    )


def _whole(bound: float) -> int | None:
    """The bound rounded up, short of what might be noise: 9.9999999 and 10.0000001 both give 10."""
    return math.ceil(bound - 1e-4 - TOLERANCE * abs(bound)) if abs(bound) < _INFINITY else None
