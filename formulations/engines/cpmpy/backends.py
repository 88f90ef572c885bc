"""What is known of each of CPMpy's solvers beyond the common interface."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from formulations.engines.cpsat.magnitude import safeguards
from formulations.engines.interface import Progress
from formulations.engines.mip.scip import SAFE_MAGNITUDE, TOLERANCE
from problems import Budget


@dataclass(frozen=True)
class Backend:
    engine: str  # solvers with one engine would agree on its faults
    package: str  # as pip knows it
    safe_magnitude: float = math.inf  # on a model with larger numbers, its proofs do not count
    threads: str | None = None  # its name for that parameter
    seed: str | None = None
    usual: Mapping[str, Any] = field(default_factory=dict)  # such as a gap of zero
    configured_at_creation: bool = False
    is_incremental: bool = True  # it takes more constraints after a solve

    def settings(self, budget: Budget) -> dict[str, Any]:
        named = ((self.threads, budget.workers), (self.seed, budget.seed))
        return {**{key: value for key, value in named if key}, **self.usual}

    def load(self, model: Any, create: Callable[[Any], Any]) -> Any:
        """The solver that `create` makes of the model, which may be changed to suit it."""
        return create(model)

    def safeguards(self, solver: Any) -> dict[str, Any]:
        """The settings that its model needs, whatever others were asked for."""
        return {}

    def listeners(self, progress: Progress, sense: int) -> dict[str, Any]:
        return {}

    def bound(self, solver: Any) -> float | None:
        """On the objective, once there is a solution."""
        return None

    def effort(self, solver: Any) -> dict[str, float]:
        return {}


class _OrTools(Backend):
    def safeguards(self, solver: Any) -> dict[str, Any]:
        return safeguards(solver.native_model)

    def listeners(self, progress: Progress, sense: int) -> dict[str, Any]:
        from ortools.sat.python.cp_model import CpSolverSolutionCallback

        class Callback(CpSolverSolutionCallback):
            def on_solution_callback(self) -> None:
                progress.found(sense * round(self.objective_value))

        return {"solution_callback": Callback()}

    def bound(self, solver: Any) -> float:
        return solver.ort_solver.best_objective_bound

    def effort(self, solver: Any) -> dict[str, float]:
        response = solver.ort_solver.response_proto
        return {
            "nodes": response.num_branches,
            "conflicts": response.num_conflicts,
            "deterministic_time": response.deterministic_time,
        }


class _Exact(Backend):
    def settings(self, budget: Budget) -> dict[str, Any]:
        return {"seed": budget.seed + 1}  # it takes no 0

    def effort(self, solver: Any) -> dict[str, float]:
        statistics = dict(solver.native_model.getStats())
        return {
            "nodes": int(statistics["decisions"]),
            "conflicts": int(statistics["conflicts"]),
            "work": int(statistics["propagations"]),
        }


class _Highs(Backend):
    def load(self, model: Any, create: Callable[[Any], Any]) -> Any:
        """CPMpy would take a constant term of the objective for the number of a column."""
        import cpmpy

        if isinstance(terms := model.objective_, cpmpy.expressions.core.Operator):
            model.objective_ = cpmpy.intvar(*terms.get_bounds())
            model.add(model.objective_ == terms)
        return create(model)


class _Rc2(Backend):
    def load(self, model: Any, create: Callable[[Any], Any]) -> Any:
        import cpmpy

        spare = cpmpy.boolvar()  # it needs a soft clause, even for a decision
        model.objective_ = model.objective_ + spare if model.has_objective() else spare
        solver = create(model)
        solver.objective_ = spare  # CPMpy evaluates this, and fails on a sum with no solution
        return solver


_ORTOOLS = {"catch_sigint_signal": False}
# With presolve, Gurobi calls some feasible equations in four small integers infeasible.
_GUROBI = {"Presolve": 0, "MIPGap": 0, "FeasibilityTol": TOLERANCE, "IntFeasTol": TOLERANCE}
_HIGHS = {"mip_rel_gap": 0.0, "mip_feasibility_tolerance": TOLERANCE}
_BACKENDS = {
    "ortools": _OrTools("cpsat", "ortools", math.inf, "num_workers", "random_seed", _ORTOOLS),
    "exact": _Exact("exact", "exact", configured_at_creation=True),
    "pumpkin": Backend(
        "pumpkin", "pumpkin-solver", 10**8, seed="seed", configured_at_creation=True
    ),
    "gurobi": Backend("gurobi", "gurobipy", 10**4, "Threads", "Seed", _GUROBI),
    "highs": _Highs("highs", "highspy", SAFE_MAGNITUDE, "threads", "random_seed", _HIGHS),
    "scip": Backend("mip", "pyscipopt", SAFE_MAGNITUDE, usual={"numerics/feastol": TOLERANCE}),
    "choco": Backend("choco", "pychoco", 10**7, is_incremental=False),
    "rc2": _Rc2("maxsat", "python-sat"),
    "pysat": Backend("maxsat", "python-sat"),
    "pindakaas": Backend("pindakaas", "pindakaas"),
    "z3": Backend("z3", "z3-solver"),
}
_UNTESTED_MAGNITUDE = 9_998  # the usual gap of 1e-4 hides a whole unit only in larger values


def backend_of(solver: str) -> Backend:
    """`solver` may name a subsolver, as "pysat:glucose4" does."""
    name = solver.partition(":")[0]
    return _BACKENDS.get(name) or Backend(name, name, _UNTESTED_MAGNITUDE, is_incremental=False)
