"""Calls to CP-SAT within one run: parameters, limits, and reading only what may be read."""

import functools
import math
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from formulations.engines.cpsat.magnitude import WITHOUT_PRESOLVE, safeguards
from formulations.engines.cpsat.parameters import parameter_text
from formulations.engines.interface import InvalidModel, Response
from formulations.engines.polling import polling
from formulations.solver_types import CpModel, CpSolver
from problems import Budget

# For large, easy models, where presolve, probing and the LP cost more than the whole search.
LEAN = {
    "cp_model_presolve": False,
    "cp_model_probing_level": 0,
    "linearization_level": 0,
    "symmetry_level": 0,
    "use_sat_inprocessing": False,
}
_MEMORY_MARGIN = 2**25  # about what a solve can allocate between two polls


def new_model() -> CpModel:
    return _model_class()()


def sense_in(model: CpModel) -> int:
    """-1 if it maximises."""
    if model.proto.has_floating_point_objective():  # only a script's may be
        return -1 if model.proto.floating_point_objective.maximize else 1
    return -1 if model.has_objective() and model.proto.objective.scaling_factor < 0 else 1


@functools.cache
def _model_class() -> type[CpModel]:
    from ortools.sat.python import cp_model

    class CpModel(cp_model.CpModel):
        """Each model gets its own copy of the old names, such as `NewBoolVar`. That takes as long
        as a small solve, so here it waits until one of them is used."""

        def _add_pre_pep8_methods(self) -> None:
            pass

        def __getattr__(self, name: str) -> Any:
            if name[0].isupper() and hasattr(super(), "_add_pre_pep8_methods"):
                super()._add_pre_pep8_methods()
            return object.__getattribute__(self, name)

    return CpModel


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
        self._effort = {"deterministic_time": 0.0, "nodes": 0, "conflicts": 0}
        self._size = (0, 0)
        self._started = time.perf_counter()
        self._solving = 0.0
        self._out_of_memory = False
        self._safeguards: dict[str, Any] = {}

    def parameters(self, **stage: Any) -> dict[str, Any]:
        merged = {"num_workers": self.budget.workers, "random_seed": self.budget.seed}
        for layer in (self._parameters, stage, self._overrides, self._safeguards):
            merged.update(layer)
            if "num_search_workers" in merged:  # the older name, which CP-SAT refuses beside it
                merged["num_workers"] = merged.pop("num_search_workers")
        return merged

    def solve(
        self,
        model: CpModel,
        seconds: float = math.inf,
        *,
        on_solution: Callable[[Any], None] | None = None,
        on_bound: Callable[[int], None] | None = None,
        forced: Mapping[str, Any] | None = None,
        **stage: Any,
    ) -> Response:
        """Solve within `seconds` and the budget. Values and bounds are costs.

        `stage` adds parameters for this call, and `forced` those that even the user's yield to.
        An exception in `on_solution` ends the search and is raised from here.
        """
        from ortools.sat.python import cp_model

        solver = cp_model.CpSolver()
        parameters = {**self.parameters(**stage), **(forced or {})}
        if parameters.get("enumerate_all_solutions"):  # several workers drop and repeat solutions
            parameters.update(num_workers=1, interleave_search=False)
        if not solver.parameters.merge_text_format(parameter_text(parameters)):
            raise InvalidModel(f"CP-SAT rejects the parameters {parameters}")
        if any(getattr(solver.parameters, key) != safe for key, safe in WITHOUT_PRESOLVE.items()):
            self._safeguards = safeguards(model)
            solver.parameters.merge_text_format(parameter_text(self._safeguards))
        solver.parameters.catch_sigint_signal = False
        # While a solution waits for its consumer the budget's clock stands still, and CP-SAT's not.
        if not parameters.get("enumerate_all_solutions") or self.budget.expired():
            seconds = min(seconds, self.budget.remaining())
        solver.parameters.max_time_in_seconds = min(seconds, solver.parameters.max_time_in_seconds)
        bounds: list[int] = []
        sense = sense_in(model)

        def bounded(bound: float) -> None:
            if math.isfinite(bound):
                bounds.append(_ceiling(sense * bound))
                if on_bound:
                    on_bound(bounds[-1])

        if model.has_objective():
            solver.best_bound_callback = bounded
        started = time.perf_counter()
        with polling(lambda: self._stop_at_limits(solver)), _callback(on_solution) as callback:
            code = solver.solve(model, callback)
        self._solving += time.perf_counter() - started
        self._effort["deterministic_time"] += solver.response_proto.deterministic_time
        self._effort["nodes"] += solver.response_proto.num_branches
        self._effort["conflicts"] += solver.response_proto.num_conflicts
        self._size = max(self._size, (len(model.proto.variables), len(model.proto.constraints)))

        if code == cp_model.MODEL_INVALID:
            raise InvalidModel(f"CP-SAT rejects the model: {solver.solution_info()}")
        if code == cp_model.INFEASIBLE:
            return Response("infeasible", None, None, solver)
        if code == cp_model.UNKNOWN:  # the response holds rubbish; the callback's bounds are sound
            return Response("unknown", None, max(bounds, default=None), solver)
        if not model.has_objective():
            return Response(
                "optimal" if code == cp_model.OPTIMAL else "feasible", None, None, solver
            )
        bound = _ceiling(sense * solver.best_objective_bound)
        return Response.bracketed(sense * round(solver.objective_value), bound, solver)

    def stop_reason(self) -> str:
        """Why the last call ended without a proof."""
        if self._out_of_memory:
            return "the memory limit was reached"
        return "the time limit was reached" if self.budget.expired() else "the solver stopped early"

    def exhausted(self) -> bool:
        return self._out_of_memory or self.budget.expired()

    def _stop_at_limits(self, solver: CpSolver) -> None:
        """CP-SAT ignores its own memory limit, so it is stopped just short of ours."""
        self._out_of_memory |= self.budget.free_bytes() < _MEMORY_MARGIN
        if self.exhausted():
            solver.stop_search()

    def close(self) -> dict[str, Any]:
        """Book all time outside the solver as build time, and give the run's details."""
        self.budget.runner.build_seconds += time.perf_counter() - self._started - self._solving
        return {
            "variables": self._size[0],
            "constraints": self._size[1],
            **self._effort,
            "parameters": {
                key: getattr(value, "name", value) for key, value in self.parameters().items()
            },
            **({"note": self.stop_reason()} if self._out_of_memory else {}),
        }


def _ceiling(bound: float) -> int:
    return math.ceil(bound - 1e-6)


@contextmanager
def _callback(on_solution: Callable[[Any], None] | None) -> Iterator[Any]:
    """A solution callback whose exceptions never unwind through the solver's native threads."""
    if on_solution is None:
        yield None
        return
    from ortools.sat.python import cp_model

    errors: list[BaseException] = []

    class Callback(cp_model.CpSolverSolutionCallback):
        def on_solution_callback(self) -> None:
            try:
                if on_solution and not errors:
                    on_solution(self)
            except BaseException as error:
                errors.append(error)
                self.stop_search()

    yield Callback()
    if errors:
        raise errors[0]
