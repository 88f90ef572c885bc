"""Mixed-integer programs on the SCIP that OR-Tools bundles: another engine's opinion."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from formulations.driver import Decoder
from problems import Budget, Method, Problem, Result, Skip
from problems.errors import unknown

if TYPE_CHECKING:
    from ortools.linear_solver.python.model_builder import Model, Solver

# SCIP's tolerance is relative. On sums of this size it stays well below one unit.
_TOLERANCE = 1e-8
_SAFE_TOTAL = 10**7


def unsafe_total(total: int, what: str) -> str | None:
    """A reason to skip if numbers of this total size are not told apart in floating point."""
    if total > _SAFE_TOTAL:
        return f"the {what} add up to more than {_SAFE_TOTAL:,}, too much for floating point"
    return None


class Rounded:
    """A solution with every variable rounded to an integer, for a decoder to read."""

    def __init__(self, model: Model, solver: Solver) -> None:
        variables = map(model.var_from_index, range(model.num_variables))
        self._values = [round(solver.value(variable)) for variable in variables]
        self._model = model.helper

    def value(self, variable: Any) -> int:
        return self._values[variable.index]

    def objective(self) -> int:
        cost = self._model.var_objective_coefficient
        total = sum(cost(index) * value for index, value in enumerate(self._values))
        return round(total + self._model.objective_offset())

    def is_feasible(self) -> bool:
        """Whether it meets every constraint exactly, with no tolerance."""
        model = self._model
        for row in range(model.num_constraints()):
            indices, weights = model.constraint_var_indices(row), model.constraint_coefficients(row)
            total = sum(w * self._values[i] for i, w in zip(indices, weights, strict=True))
            if not model.constraint_lower_bound(row) <= total <= model.constraint_upper_bound(row):
                return False
        return True


@dataclass(frozen=True, kw_only=True)
class MipMethod(Method):
    """`function(instance, model)` fills a ModelBuilder model and returns its decoder.

    All variables and coefficients must be integers.
    """

    side = "mip"

    def warm_up(self) -> None:
        """A first solve pages the solver in, which no one run should be charged for."""
        from ortools.linear_solver.python.model_builder import Model, Solver

        model = Model()
        chosen = [model.new_bool_var(f"x{i}") for i in range(7)]
        for i in range(7):
            model.add(chosen[i] + chosen[i - 1] + chosen[i - 3] >= 1)
        model.minimize(sum(chosen))
        solver = Solver("scip")
        solver.set_solver_specific_parameters("misc/catchctrlc=FALSE")
        solver.solve(model)

    def build(self, instance: Problem) -> tuple[Model, Decoder]:
        from ortools.linear_solver.python.model_builder import Model

        model = Model()
        model.name = self.name
        return model, self.function(instance, model, **self.options)

    def export(self, instance: Problem, form: str) -> str:
        """The model as the text of an "mps" or an "lp" file."""
        if form not in ("mps", "lp"):
            raise unknown("MIP format", form, ("mps", "lp"))
        model, _ = self.build(instance)
        return model.export_to_mps_string() if form == "mps" else model.export_to_lp_string()

    def solve(self, instance: Any, budget: Budget) -> Result:
        from ortools.linear_solver.python.model_builder import Solver, SolveStatus

        started = time.perf_counter()
        model, decode = self.build(instance)
        budget.add_build_time(time.perf_counter() - started)
        parameters = _parameters(budget)
        details = {
            "variables": model.num_variables,
            "constraints": model.num_constraints,
            "parameters": parameters,
        }
        solver = Solver("scip")
        solver.set_solver_specific_parameters("".join(f"{k}={v}\n" for k, v in parameters.items()))
        if math.isfinite(seconds := budget.remaining()):
            solver.set_time_limit_in_seconds(max(seconds, 1e-3))  # zero would mean no limit
        status = solver.solve(model)
        if status == SolveStatus.INFEASIBLE:
            return Result("infeasible", details=details)
        if status not in (SolveStatus.OPTIMAL, SolveStatus.FEASIBLE):
            return Result("unknown", details=details)
        solution = Rounded(model, solver)
        if not solution.is_feasible():
            raise Skip("SCIP's solution holds only within its floating-point tolerance")
        if not instance.optimises:
            return Result("optimal", witness=decode(solution), details=details)
        value = solution.objective()
        bound = _integer_bound(solver.best_objective_bound, value)
        budget.note(value, bound)
        proved = bound == value
        return Result("optimal" if proved else "feasible", value, bound, decode(solution), details)


def _parameters(budget: Budget) -> dict[str, Any]:
    return {
        "limits/gap": 0,
        "limits/absgap": 0,
        "numerics/feastol": _TOLERANCE,
        "randomization/randomseedshift": budget.seed,
        "misc/catchctrlc": "FALSE",
    }


def _integer_bound(bound: float, value: int) -> int | None:
    """The bound rounded up, short of what might be noise: 9.9999999 and 10.0000001 both give 10."""
    if not abs(bound) < 1e19:  # SCIP's infinity is 1e20
        return None
    return min(value, math.ceil(bound - 1e-4 - _TOLERANCE * abs(bound)))


def mip(**declared: Any) -> Callable[[Callable[..., Decoder]], MipMethod]:
    """Make a method of a MIP model. It takes `supports`, `requires` and `reach`."""
    return lambda function: MipMethod(function=function, **declared)
