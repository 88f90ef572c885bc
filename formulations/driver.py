"""The `cpsat` decorator: a function that builds a model becomes a method."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from importlib import import_module
from typing import TYPE_CHECKING, Any, overload

from formulations.session import InvalidModel, Session, require_valid
from problems import Budget, LimitReached, Method, Problem, Result
from problems.errors import unknown
from problems.method import Task

if TYPE_CHECKING:
    from ortools.sat.python.cp_model import CpModel

Decoder = Callable[[Any], Any]  # from a solver that holds a solution to a witness


@dataclass(frozen=True, kw_only=True)
class CpSatMethod(Method):
    """`function(instance, session)` makes any calls to CP-SAT and returns a Result."""

    side = "cpsat"

    parameters: Mapping[str, Any] = field(default_factory=dict)

    def warm_up(self) -> None:
        import_module("ortools.sat.python.cp_model")

    def check_parameter(self, key: str, value: Any) -> None:
        from ortools.sat.sat_parameters_pb2 import SatParameters

        known = SatParameters.DESCRIPTOR.fields_by_name
        if key not in known:
            error = unknown("option or CP-SAT parameter", key, [*self.options, *known])
            raise error if "did you mean" in str(error) else unknown("option", key, self.options)
        require_valid({key: value})

    def session(self, budget: Budget) -> Session:
        overrides = {key: self.settings[key] for key in self.settings.keys() - self.options.keys()}
        return Session(budget, self.parameters, dict(sorted(overrides.items())))

    def solve(self, instance: Any, budget: Budget) -> Result:
        session = self.session(budget)
        result = self.search(instance, session)
        return replace(result, details={**session.close(), **result.details})

    def search(self, instance: Any, session: Session) -> Result:
        return self.function(instance, session, **self.options)


@dataclass(frozen=True, kw_only=True)
class Formulation(CpSatMethod):
    """`function(instance, model)` builds one model and returns its decoder.

    A model that is not `complete` has only some of the solutions, so it proves no bound.
    """

    complete: bool = True

    @property
    def tasks(self) -> frozenset[Task]:
        return frozenset({"solve", "count", "solutions"} if self.complete else {"solve"})

    def build(self, instance: Problem) -> tuple[CpModel, Decoder]:
        from ortools.sat.python.cp_model import CpModel

        model = CpModel()
        decode = self.function(instance, model, **self.options)
        if not callable(decode):
            raise InvalidModel("the function must return a decoder: lambda solver: witness")
        if instance.optimises and not model.has_objective():
            raise InvalidModel("the model has no objective: call model.minimize(...)")
        return model, decode

    def search(self, instance: Any, session: Session) -> Result:
        model, decode = self.build(instance)
        if not instance.optimises:
            model.clear_objective()
            outcome = session.solve(model)
        else:
            note = session.budget.note
            outcome = session.solve(
                model,
                on_solution=lambda found: note(value=round(found.objective_value)),
                on_bound=(lambda bound: note(bound=bound)) if self.complete else None,
            )
        if outcome.status in ("infeasible", "unknown"):
            if not self.complete:
                return Result("unknown", details={"note": "this restricted model found nothing"})
            return Result(outcome.status, bound=outcome.bound)
        witness = decode(outcome.solver)
        if not instance.optimises:
            return Result("optimal", witness=witness)
        if not self.complete:
            return Result("feasible", outcome.value, witness=witness)
        return Result(outcome.status, outcome.value, outcome.bound, witness)

    def count(self, instance: Any, budget: Budget) -> int:
        return self._enumerate(instance, budget, lambda witness: None)

    def solutions(self, instance: Any, budget: Budget, emit: Callable[[Any], None]) -> None:
        self._enumerate(instance, budget, emit)

    def _enumerate(self, instance: Problem, budget: Budget, emit: Callable[[Any], None]) -> int:
        session = self.session(budget)
        model, decode = self.build(instance)
        if instance.optimises:
            best = session.solve(model)
            if best.status == "infeasible":
                return 0
            if best.status != "optimal":
                raise LimitReached("the time limit was reached before the optimum was proved")
            _fix_objective(model, best.solver)
        model.clear_objective()
        seen: set[frozenset[Hashable]] = set()  # auxiliary variables repeat a witness

        def found(solution: Any) -> None:
            witness = decode(solution)
            parts = instance.parts(witness)
            if parts not in seen:
                seen.add(parts)
                emit(witness)

        outcome = session.solve(model, on_solution=found, enumerate_all_solutions=True)
        if outcome.status not in ("optimal", "infeasible"):
            raise LimitReached(f"the time limit was reached after {len(seen):,} solutions")
        return len(seen)


def _fix_objective(model: CpModel, solver: Any) -> None:
    objective = model.proto.objective
    terms = zip(objective.vars, objective.coeffs, strict=True)
    total = sum(weight * model.get_int_var_from_proto_index(index) for index, weight in terms)
    model.add(total == solver.value(total))


@overload
def cpsat(function: Callable[..., Decoder], /) -> Formulation: ...
@overload
def cpsat(
    *,
    parameters: Mapping[str, Any] | None = None,
    supports: tuple[str, ...] = (),
    requires: tuple[str, ...] = (),
    reach: Callable[[Any], str | None] | None = None,
    complete: bool = True,
) -> Callable[[Callable[..., Decoder]], Formulation]: ...
def cpsat(
    function: Callable[..., Decoder] | None = None,
    /,
    *,
    parameters: Mapping[str, Any] | None = None,
    supports: tuple[str, ...] = (),
    requires: tuple[str, ...] = (),
    reach: Callable[[Any], str | None] | None = None,
    complete: bool = True,
) -> Formulation | Callable[[Callable[..., Decoder]], Formulation]:
    """Make a method of `function(instance, model)`, which fills a CpModel and returns a decoder
    from the solver to a witness.

    `parameters` are CP-SAT's. `supports` lists the rules and features that the model handles and
    `requires` the rules that it needs; `reach(instance)` may give another reason to skip. Say
    `complete=False` if the model leaves solutions out on purpose.
    """

    def declare(function: Callable[..., Decoder]) -> Formulation:
        return Formulation(
            function=function,
            parameters=dict(parameters or {}),
            supports=supports,
            requires=requires,
            reach=reach,
            complete=complete,
        )

    return declare if function is None else declare(function)
