"""The `cpmpy_model` decorator: a function that builds a CPMpy model becomes a method."""

from contextlib import nullcontext, suppress
from dataclasses import dataclass
from typing import Any

from formulations.engines.cpmpy import models
from formulations.engines.cpmpy.backends import backend_of
from formulations.engines.cpmpy.files import text_of
from formulations.engines.cpmpy.solvers import USUAL_SOLVER, CpmpySearch
from formulations.engines.cpsat.objective import root_bound
from formulations.engines.cpsat.protos import global_constraints
from formulations.engines.decorators import decorator
from formulations.engines.formulation import Formulation, require_sense
from formulations.engines.interface import (
    Decoder,
    Export,
    Lookup,
    Progress,
    Query,
    Response,
    Size,
    Solution,
)
from problems import Budget, InputError, Problem, Skip
from problems.errors import MethodFailed, unknown
from problems.limits import MAX_TOTAL

_BRIEF_SEARCH = 0.1  # seconds


@dataclass(frozen=True, kw_only=True)
class CpmpyFormulation(Formulation):
    """Make a method of a CPMpy model, for any installed solver: `name[solver=exact]`.

    The function fills a `cpmpy.Model`.

    >>> import cpmpy as cp
    >>> @cpmpy_model
    ... def anywhere(board: Domination, model):
    ...     piece = {v: cp.boolvar() for v in board.allowed}
    ...     for v in board.nodes:
    ...         model += cp.any([piece[u] for u in (v, *board.neighbors(v)) if u in piece])
    ...     model.minimize(cp.sum(piece.values()))
    ...     return lambda solver: [v for v in piece if solver.value(piece[v])]
    >>> solve(Domination.from_grid(4, 4), anywhere.configure(solver="exact")).value
    4
    """

    side = package = module = "cpmpy"
    range_makers = ("intvar",)
    suffixes = (".txt", ".opb", ".wcnf", ".fzn", ".lp", ".mps")

    @property
    def solver(self) -> str:
        return str(self.given.get("solver", USUAL_SOLVER))

    @property
    def engine(self) -> str:
        return backend_of(self.solver).engine

    @property
    def packages(self) -> tuple[str, ...]:
        return self.package, backend_of(self.solver).package

    def warm_up(self) -> None:
        """A first solve pages the solver in, and shows whether it can be used as it is set."""
        import cpmpy

        model, x = self.new_model(), cpmpy.intvar(-3, 1)
        model.add([x != -3, x != 0, x != 1])
        model.maximize(x + 5)
        for sense, right in ((0, (-2, -1)), (1, (-2,)), (-1, (-1,))):
            with suppress(Skip) if sense else nullcontext():  # it may only decide
                response = self.load(model, sense, Budget(10)).solve(Progress())
                if response.status == "optimal" and response.solver.value(x) not in right:
                    raise MethodFailed("it gives a wrong answer to a model of one integer")

    def require_valid_parameters(self) -> None:
        from cpmpy import SolverLookup

        solvers, name = dict(SolverLookup.base_solvers()), self.solver.partition(":")[0]
        if name not in solvers:
            raise unknown("CPMpy solver", name, solvers)
        if not solvers[name].supported():
            raise InputError(f"{name} is not installed: pip install 'cpmpy[{name}]'")
        if self.given:
            self.require_usable(name)

    def new_model(self) -> Any:
        return models.new_model()

    def fill(self, instance: Problem, model: Any) -> Decoder:
        from cpmpy.transformations.get_variables import get_variables_model

        decode = super().fill(instance, model)
        for variable in get_variables_model(model):
            model.numbering.index(variable)

        def decoded(solution: Solution) -> Any:
            with model.numbering.valued(solution.at):
                return decode(solution)

        return decoded

    def require_sound(self, model: Any, instance: Problem) -> None:
        if instance.optimises:
            sense = 0 if model.has_constant_objective else 1 if model.objective_is_min else -1
            require_sense(instance, model.has_objective(), sense)
            if max(map(abs, model.objective_.get_bounds())) >= MAX_TOTAL:
                raise Skip("its objective could reach 2^53, where values and bounds are inexact")

    def size(self, model: Any) -> Size:
        from cpmpy.transformations.get_variables import get_variables_model
        from cpmpy.transformations.normalize import toplevel_list

        return Size(len(get_variables_model(model)), len(toplevel_list(model.constraints)))

    def constraints(self, model: Any) -> int:
        return len(model.constraints)

    def domain(self, model: Any, index: int) -> tuple[int, int]:
        return model.numbering.variables[index].get_bounds()

    def variable_name(self, model: Any, index: int) -> str:
        return model.numbering.variables[index].name

    def constraint_text(self, model: Any, index: int) -> str:
        return str(model.constraints[index])

    def evaluate(self, model: Any, expression: Any, lookup: Lookup) -> Any:
        return model.numbering.evaluate(expression, lookup)

    def load(self, model: Any, sense: int, budget: Budget) -> CpmpySearch:
        return CpmpySearch(model, model.numbering, sense, budget, self.given)

    def changed(self, model: Any, query: Query) -> Any:
        """It shares the variables, so their domains stay."""
        import cpmpy
        from cpmpy.transformations.normalize import toplevel_list

        variables, dropped = model.numbering.variables, set(query.dropped)
        copy = cpmpy.Model([variables[index] == value for index, value in query.fixed.items()])
        copy.constraints += [each for i, each in enumerate(model.constraints) if i not in dropped]
        for values in query.excluded:
            copy.add(cpmpy.any([variables[i] != int(value) for i, value in values.items()]))
        copy.add(
            [variables[a] + int(is_strict) <= variables[b] for a, b, is_strict in query.ordered]
        )
        holding = toplevel_list([model.constraints[i] for i in query.broken])
        holding += [(x >= x.lb) & (x <= x.ub) for x in (variables[i] for i in query.outside)]
        if query.broken or query.outside:
            copy.add(cpmpy.any([~each for each in holding]))
        if query.sense and query.cost_range:
            cost, (low, high) = query.sense * model.objective_, query.cost_range
            copy.add([low <= cost, cost <= high])
        if query.costs:
            copy.minimize(cpmpy.sum([w * variables[i] for i, w in query.costs.items()]))
        elif query.goal:
            copy.objective(model.objective_, query.sense > 0)
        copy.numbering = model.numbering
        return copy

    def ask(self, model: Any, query: Query, budget: Budget) -> Response:
        """OR-Tools answers, whatever the solver: the question is about the model."""
        copy = self.changed(model, query)
        budget = budget.within(_BRIEF_SEARCH) if query.costs else budget
        with model.numbering.bounded(query.domains):
            return CpmpySearch(copy, model.numbering, query.goal, budget, {}).solve(Progress())

    def examine(
        self, model: Any, sense: int, budget: Budget, solvable: bool
    ) -> dict[str, float | None]:
        from cpmpy.transformations.get_variables import get_variables
        from cpmpy.transformations.normalize import toplevel_list

        known = {}
        if sense and self.solver == USUAL_SOLVER:
            native = self.load(model, sense, budget).solver.native_model
            known["root_bound"] = root_bound(native, budget)
            known["global_constraints"] = global_constraints(native)
        nonzeros = sum(len(get_variables(each)) for each in toplevel_list(model.constraints))
        return {"nonzeros": nonzeros, **known}

    def write(self, model: Any, suffix: str, budget: Budget) -> Export:
        try:
            return Export(f"{text_of(model, suffix)}\n".encode())
        except ImportError as error:
            raise Skip(f"CPMpy needs another package to write {suffix}: {error}") from None


cpmpy_model = decorator(CpmpyFormulation, "cpmpy_model")
