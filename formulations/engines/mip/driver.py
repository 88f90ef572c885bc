"""The `mip` decorator: a function that builds a mixed-integer program becomes a method."""

import math
from dataclasses import dataclass
from types import MappingProxyType
from typing import Any

from formulations.engines.decorators import decorator
from formulations.engines.formulation import FOLLOW_UP, PRESETS, Formulation, require_sense
from formulations.engines.interface import (
    Export,
    InvalidModel,
    Lookup,
    Progress,
    Query,
    Response,
    Size,
    inequality,
)
from formulations.engines.mip import programs
from formulations.engines.mip.files import lp_text, mps_text
from formulations.engines.mip.scip import SAFE_MAGNITUDE, ScipSearch, require_valid
from formulations.solver_types import Model
from problems import Budget, Problem, Skip
from problems.errors import unknown

_BREACH = 0.01  # well above the tolerances
_BRIEF_SEARCH = 0.1  # seconds


def unsafe_total(total: int, what: str) -> str | None:
    """A reason to skip if numbers of this total size are not told apart in floating point."""
    if total > SAFE_MAGNITUDE:
        return f"the {what} add up to more than {SAFE_MAGNITUDE:,}, too much for floating point"
    return None


@dataclass(frozen=True, kw_only=True)
class MipFormulation(Formulation):
    """Make a method of a mixed-integer program, which SCIP solves.

    The function fills a `Model` of OR-Tools' `model_builder`.

    >>> @mip(parameters={"separating/maxroundsroot": 0})
    ... def rows(board: Domination, model):
    ...     piece = {v: model.new_bool_var(f"piece{v}") for v in board.allowed}
    ...     for v in board.nodes:
    ...         model.add(sum(piece[u] for u in (v, *board.neighbors(v)) if u in piece) >= 1)
    ...     model.minimize(sum(piece.values()))
    ...     return lambda solver: [v for v in piece if solver.value(piece[v])]
    >>> solve(Domination.from_grid(4, 4), rows).value
    4
    """

    side = "mip"
    package = module = "ortools"
    plain_settings = MappingProxyType({"presolving/maxrounds": 0})
    range_makers = ("new_int_var", "new_num_var", "new_int_var_series", "new_num_var_series")
    suffixes = (".lp", ".mps")

    def warm_up(self) -> None:
        """A first solve pages the solver in, which no one run should be charged for."""
        model = self.new_model()
        chosen = [model.new_bool_var(f"x{i}") for i in range(7)]
        for i in range(7):
            model.add(chosen[i] + chosen[i - 1] + chosen[i - 3] >= 1)
        model.minimize(sum(chosen))
        ScipSearch(model, 1, Budget(), {}).solve(Progress())

    def check_parameter(self, key: str, value: Any) -> None:
        super().check_parameter(key, value)
        if "/" not in key and key not in (FOLLOW_UP, PRESETS):
            raise unknown("option or SCIP parameter", key, [*self.options, "limits/gap", "..."])

    def require_valid_parameters(self) -> None:
        require_valid(self.given)

    def new_model(self) -> Model:
        from ortools.linear_solver.python.model_builder import Model

        model = Model()
        model.name = self.name
        return model

    def require_sound(self, model: Model, instance: Problem) -> None:
        if not instance.optimises:
            return
        helper, costs = model.helper, programs.costs(model)
        # `minimize(0)` is an objective, and only the sense that it sets tells it from none.
        has_objective = bool(costs) or model.export_to_proto().HasField("maximize")
        require_sense(instance, has_objective, (-1 if helper.maximize() else 1) if costs else 0)
        if not all(number.is_integer() for number in (helper.objective_offset(), *costs.values())):
            raise InvalidModel("the objective has floating-point coefficients: scale them up")

    def size(self, model: Model) -> Size:
        return Size(model.num_variables, model.num_constraints)

    def domain(self, model: Model, index: int) -> tuple[float, float]:
        return model.helper.var_lower_bound(index), model.helper.var_upper_bound(index)

    def variable_name(self, model: Model, index: int) -> str:
        return model.helper.var_name(index) or f"#{index}"

    def constraint_text(self, model: Model, index: int) -> str:
        row = model.export_to_proto().constraint[index]
        names = (self.variable_name(model, each) for each in row.var_index)
        return inequality(
            zip(row.coefficient, names, strict=True), [row.lower_bound, row.upper_bound]
        )

    def evaluate(self, model: Model, expression: Any, lookup: Lookup) -> Any:
        return programs.evaluate(expression, lookup)

    def load(self, model: Model, sense: int, budget: Budget) -> ScipSearch:
        return ScipSearch(model, sense, budget, self.given)

    def changed(self, model: Model, query: Query) -> Model:
        if query.dropped and model.export_to_proto().general_constraint:
            raise Skip("indicator constraints cannot be traced")
        copy = model.clone()
        if query.sense and query.cost_range:
            copy.add_linear_constraint(query.sense * copy.objective_expression(), *query.cost_range)
        if query.costs:
            copy.minimize(sum(cost * copy.var_from_index(i) for i, cost in query.costs.items()))
        if query.broken or query.outside:
            _require_breach(copy, query)
        for row in query.dropped:
            copy.helper.set_constraint_lower_bound(row, -math.inf)
            copy.helper.set_constraint_upper_bound(row, math.inf)
        for index, value in query.fixed.items():
            copy.add(copy.var_from_index(index) == value)
        for index, (low, high) in query.domains.items():
            copy.helper.set_var_lower_bound(index, low)
            copy.helper.set_var_upper_bound(index, high)
        for values in query.excluded:
            programs.forbid(copy, values)
        for a, b, is_strict in query.ordered:
            copy.add(
                copy.var_from_index(a) + (_BREACH if is_strict else 0) <= copy.var_from_index(b)
            )
        return copy

    def ask(self, model: Model, query: Query, budget: Budget) -> Response:
        within = budget.within(_BRIEF_SEARCH) if query.costs else budget
        return ScipSearch(self.changed(model, query), query.goal, within, {}).solve(Progress())

    def examine(
        self, model: Model, sense: int, budget: Budget, solvable: bool
    ) -> dict[str, float | None]:
        first = None
        if solvable and sense:  # SCIP tells of no solution as it goes, so it runs again up to one
            once = {**self.given, "limits/solutions": 1}
            if ScipSearch(model, sense, budget, once).solve(Progress()).is_solved:
                first = budget.elapsed()
        return {
            "first_solution_seconds": first,
            "nonzeros": sum(len(row.var_index) for row, _ in programs.rows(model)),
            "root_bound": programs.relaxation(model, budget) if sense else None,
            "global_constraints": len(model.export_to_proto().general_constraint),
        }

    def write(self, model: Model, suffix: str, budget: Budget) -> Export:
        text_of = mps_text if suffix == ".mps" else lp_text
        return Export(text_of(model.export_to_proto()).encode())


def _require_breach(model: Model, query: Query) -> None:
    rows, variable = model.export_to_proto().constraint, model.var_from_index
    ranges: list[tuple[Any, Any]] = [(variable(i), variable(i)) for i in query.outside]
    for row in (rows[index] for index in query.broken):
        terms = zip(row.coefficient, row.var_index, strict=True)
        ranges.append((sum(weight * variable(i) for weight, i in terms), row))
    chosen = []
    for total, ends in ranges:
        for sign, end in ((1, ends.upper_bound), (-1, -ends.lower_bound)):
            if math.isfinite(end):
                chosen.append(model.new_bool_var(""))
                model.add_enforced(sign * total >= end + _BREACH, chosen[-1], True)
    model.add(sum(chosen) >= 1)


mip = decorator(MipFormulation, "mip")
