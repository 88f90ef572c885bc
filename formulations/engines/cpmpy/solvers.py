"""Calls to CPMpy's solvers, and what each one's answer proves."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

from formulations.engines.cpmpy.backends import backend_of
from formulations.engines.cpmpy.models import magnitude
from formulations.engines.interface import InvalidModel, Progress, Response, Solution
from formulations.engines.listing import ExcludingSearch
from problems import Budget, Skip
from problems.errors import MethodFailed

USUAL_SOLVER = "ortools"
_LAST_MOMENT = 0.01  # seconds


class CpmpySearch(ExcludingSearch):
    """`model` may be a changed copy of the one that `numbering` belongs to."""

    def __init__(
        self, model: Any, numbering: Any, sense: int, budget: Budget, given: Mapping[str, Any]
    ) -> None:
        self._model, self._numbering, self._sense, self._budget = model, numbering, sense, budget
        self._name = given.get("solver", USUAL_SOLVER)
        self._backend = backend_of(self._name)
        own = {key: value for key, value in given.items() if key != "solver"}
        self._settings = {**self._backend.settings(budget), **own}
        self._allows_gap = any("gap" in key.lower() and value for key, value in own.items())
        self._optimises = bool(sense)
        self._effort: dict[str, float] = {}
        self._variables: dict[str, Any] = {}  # by name: those that the solver gives a value
        self._is_exact = self._backend.safe_magnitude == math.inf
        objective = [model.objective_] if sense else []
        self._magnitude = 0 if self._is_exact else magnitude([model.constraints, objective])
        if self._name == "pumpkin" and self._magnitude > self._backend.safe_magnitude:
            raise Skip("its numbers could overflow Pumpkin's 32 bits, which ends the process")
        self._constraints = list(model.constraints)
        self.solver = self._translated()

    def solve(self, progress: Progress) -> Response:
        if self._budget.expired():
            return Response("unknown")
        self._settings |= self._backend.safeguards(self.solver)
        arguments = {} if self._backend.configured_at_creation else dict(self._settings)
        if self._optimises:
            arguments |= self._backend.listeners(progress, self._sense)
        # A SAT solver is about to replace the integers among these by their encodings.
        self._variables |= {variable.name: variable for variable in self.solver.user_vars}
        seconds = max(self._budget.remaining(), 1e-3)
        self.solver.solve(time_limit=seconds if seconds < math.inf else None, **arguments)
        # RC2 takes an interrupted call for a refutation, and Choco a stop just short of its limit.
        is_in_time = self._budget.remaining() > _LAST_MOMENT
        self._effort = self._backend.effort(self.solver)
        match self.solver.status().exitstatus.name:
            case "UNSATISFIABLE" if is_in_time:
                response = Response("infeasible")
            case "UNSATISFIABLE" | "UNKNOWN":
                response = Response("unknown")
            case "OPTIMAL" | "FEASIBLE" as status:
                response = self._found(says_optimal=status == "OPTIMAL" and is_in_time)
            case _:
                raise MethodFailed(f"{self._name} failed with the status {self.solver.status()}")
        return self.trusted(response, self._magnitude, self._backend.safe_magnitude)

    def exclude(self, values: Mapping[int, Any], cost: int | None) -> None:
        import cpmpy

        variables = self._numbering.variables
        other = cpmpy.any([variables[i] != int(value) for i, value in values.items()])
        self._constraints.append(other)
        if self._optimises and cost is not None:  # a solver may keep the bounds that it has proved
            self._optimises = False
            self._constraints.append(self._model.objective_ == self._sense * cost)
        elif self._backend.is_incremental:
            with self._translating():
                self.solver += other
            return
        self.solver = self._translated()

    def close(self) -> dict[str, Any]:
        return {**self._effort, "parameters": {"solver": self._name, **self._settings}}

    def _translated(self) -> Any:
        import cpmpy

        model = cpmpy.Model()
        model.constraints = list(self._constraints)
        if self._optimises:
            model.objective(self._model.objective_, self._sense > 0)
        settings = self._settings if self._backend.configured_at_creation else {}
        create = partial(cpmpy.SolverLookup.get, self._name, **settings)
        with self._translating():
            return self._backend.load(model, create)

    @contextmanager
    def _translating(self) -> Iterator[None]:
        from cpmpy.exceptions import NotSupportedError

        try:
            yield
        except (NotSupportedError, NotImplementedError, ImportError, OverflowError) as error:
            raise Skip(f"{self._name} cannot take this model: {error}") from None

    def _found(self, says_optimal: bool) -> Response:
        from cpmpy.transformations.normalize import toplevel_list

        values = {name: variable.value() for name, variable in self._variables.items()}

        def lookup(index: int) -> int:
            variable = self._numbering.variables[index]
            value = values.get(variable.name)
            return variable.lb if value is None else value  # one that is in no constraint

        solution = Solution(self._numbering.evaluate, lookup)
        if not self._is_exact and not all(solution.value(toplevel_list(self._constraints))):
            raise Skip(f"the solution of {self._name} does not hold in exact arithmetic")
        if not self._sense:
            return Response("optimal", solver=solution)
        # Not the solver's own figure, which with Exact is rubbish at a time limit.
        value = solution.value(self._model.objective_)
        if value != round(value):
            raise InvalidModel(f"the objective takes the value {value}: use whole numbers")
        cost = self._sense * round(value)
        if not self._optimises:
            return Response.bracketed(cost, cost, solution)
        if (bound := self._backend.bound(self.solver)) is not None:
            return Response.bracketed(cost, math.ceil(self._sense * bound - 1e-6), solution)
        is_proved = says_optimal and not self._allows_gap
        return Response.bracketed(cost, cost if is_proved else None, solution)
