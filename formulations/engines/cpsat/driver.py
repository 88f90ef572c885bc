"""The `cpsat` decorator: a function that builds a CP-SAT model becomes a method."""

import re
from dataclasses import dataclass, replace
from types import MappingProxyType
from typing import Any

from formulations.engines.cpsat import protos
from formulations.engines.cpsat.magnitude import WITHOUT_PRESOLVE, safeguards
from formulations.engines.cpsat.objective import require_exact_objective, root_bound
from formulations.engines.cpsat.optimise import CpSatSearch
from formulations.engines.cpsat.parameters import parameter_text, require_valid
from formulations.engines.cpsat.session import LEAN, Session, new_model
from formulations.engines.decorators import decorator
from formulations.engines.formulation import FOLLOW_UP, PRESETS, Formulation, SolverMethod
from formulations.engines.interface import Export, Lookup, Query, Response, Size, Solution
from formulations.solver_types import CpModel
from problems import Budget, Problem, Result
from problems.errors import unknown

_BRIEF_SEARCH = 0.02  # deterministic seconds
_ONLY_PRESOLVE = {
    "stop_after_presolve": True,
    "log_search_progress": True,
    "log_to_response": True,
    "log_to_stdout": False,
}


@dataclass(frozen=True, kw_only=True)
class CpSatMethod(SolverMethod):
    """`function(instance, session)` makes any calls to CP-SAT and returns a Result."""

    side = "cpsat"
    package = module = "ortools"
    plain_settings = MappingProxyType({"cp_model_presolve": False})

    def warm_up(self) -> None:
        """A first solve pages the solver in, which no one run should be charged for."""
        model = new_model()
        chosen = [model.new_bool_var("") for _ in range(6)]
        for i in range(6):
            model.add_bool_or(chosen[i], chosen[i - 1], chosen[i - 3])
        model.minimize(sum(chosen))
        Session(Budget(), {}, {}).solve(model)

    def check_parameter(self, key: str, value: Any) -> None:
        from ortools.sat.sat_parameters_pb2 import SatParameters

        super().check_parameter(key, value)
        known = [*SatParameters.DESCRIPTOR.fields_by_name, FOLLOW_UP, PRESETS]
        if key not in known:
            error = unknown("option or CP-SAT parameter", key, [*self.options, *known])
            raise error if "did you mean" in str(error) else unknown("option", key, self.options)

    def require_valid_parameters(self) -> None:
        require_valid(parameter_text(self.session(Budget()).parameters()))

    def session(self, budget: Budget) -> Session:
        return Session(budget, self.declared, self.overrides)

    def solve(self, instance: Any, budget: Budget) -> Result:
        session = self.session(budget)
        result = self.function(instance, session, **self.options)
        return replace(result, details={**session.close(), **result.details})


@dataclass(frozen=True, kw_only=True)
class CpSatFormulation(Formulation, CpSatMethod):
    """Make a method of a CP-SAT model. The function fills a `CpModel`.

    >>> @cpsat
    ... def cover(board: Domination, model):
    ...     piece = {v: model.new_bool_var(f"piece{v}") for v in board.allowed}
    ...     for v in board.nodes:
    ...         model.add_bool_or(piece[u] for u in (v, *board.neighbors(v)) if u in piece)
    ...     model.minimize(sum(piece.values()))
    ...     return lambda solver: [v for v in piece if solver.value(piece[v])]
    >>> solve(Domination.from_grid(4, 4), cover).value
    4
    """

    range_makers = ("new_int_var", "new_int_var_from_domain", "new_int_var_series")
    suffixes = protos.TEXT + protos.BINARY

    def new_model(self) -> CpModel:
        return new_model()

    def require_sound(self, model: CpModel, instance: Problem) -> None:
        if instance.optimises:
            require_exact_objective(model, instance)

    def size(self, model: CpModel) -> Size:
        return Size(len(model.proto.variables), len(model.proto.constraints))

    def domain(self, model: CpModel, index: int) -> tuple[int, int]:
        ends = list(model.proto.variables[index].domain)
        return ends[0], ends[-1]

    def variable_name(self, model: CpModel, index: int) -> str:
        return protos.literal_text(model, index)

    def constraint_text(self, model: CpModel, index: int) -> str:
        return protos.constraint_text(model, index)

    def evaluate(self, model: CpModel, expression: Any, lookup: Lookup) -> int:
        return protos.evaluate(expression, lookup)

    def load(self, model: CpModel, sense: int, budget: Budget) -> CpSatSearch:
        if not sense:
            model.clear_objective()
        return CpSatSearch(model, self.session(budget), self.follows_up)

    def changed(self, model: CpModel, query: Query) -> CpModel:
        return protos.changed(model, query)

    def ask(self, model: CpModel, query: Query, budget: Budget) -> Response:
        parameters = {**LEAN, "max_deterministic_time": _BRIEF_SEARCH} if query.costs else {}
        parameters |= {} if query.presolves else WITHOUT_PRESOLVE
        response = Session(budget, parameters, {}).solve(protos.changed(model, query))
        values = list(response.solver.response_proto.solution)
        solution = Solution(protos.evaluate, values.__getitem__, response.solver)
        return response._replace(solver=solution)

    def examine(
        self, model: CpModel, sense: int, budget: Budget, solvable: bool
    ) -> dict[str, float | None]:
        return {
            "nonzeros": protos.nonzeros(model),
            "root_bound": root_bound(model, budget) if sense else None,
            "global_constraints": protos.global_constraints(model),
            **self._presolved_size(model, budget),
        }

    def _presolved_size(self, model: CpModel, budget: Budget) -> dict[str, int]:
        """Only the log tells it, and not if presolve is off or settles the model."""
        session = self.session(budget)
        if not session.parameters().get("cp_model_presolve", True):
            return {}
        log = session.solve(model, forced=_ONLY_PRESOLVE).solver.response_proto.solve_log
        sizes = re.findall(r"PresolvedNum(Variables|Constraints): ([\d']+)", log)
        return {f"presolved_{kind.lower()}": int(size.replace("'", "")) for kind, size in sizes}

    def write(self, model: CpModel, suffix: str, budget: Budget) -> Export:
        parameters = {**self.session(budget).parameters(), **safeguards(model)}
        return protos.exported(model, suffix, parameter_text(parameters))


cpsat = decorator(CpSatFormulation, "cpsat")
