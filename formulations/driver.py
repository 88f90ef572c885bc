"""The `cpsat` decorator: a function that builds a model becomes a method."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, Self, overload

from formulations.enumeration import Enumeration
from formulations.objective import fix_objective, require_exact_minimisation
from formulations.optimise import minimise
from formulations.session import InvalidModel, Session, new_model, require_valid
from problems import Budget, InvalidWitness, LimitReached, Method, Problem, Result, Skip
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

    @classmethod
    def declare(cls, **declared: Any) -> Callable[[Callable[..., Any]], Self]:
        """A decorator that makes a function such a method."""
        return lambda function: cls(function=function, **declared)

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

    A model that is not `complete` has only some of the solutions, so it proves no bound. An option
    named `symmetry` may drop optimal solutions, so it is turned off to count or list them.
    """

    complete: bool = True
    opening: Mapping[str, Any] = field(default_factory=dict)  # parameters of a brief first search

    @property
    def tasks(self) -> frozenset[Task]:
        return frozenset({"solve", "count", "solutions"} if self.complete else {"solve"})

    def build(self, instance: Problem) -> tuple[CpModel, Decoder]:
        model = new_model()
        decode = self.function(instance, model, **self.options)
        if not callable(decode):
            raise InvalidModel("the function must return a decoder: lambda solver: witness")
        if instance.optimises:
            require_exact_minimisation(model)
        return model, decode

    def search(self, instance: Any, session: Session) -> Result:
        model, decode = self.build(instance)
        if instance.optimises:
            outcome = minimise(model, session, self.opening, bounds=self.complete)
        else:
            model.clear_objective()
            outcome = session.solve(model)
        if outcome.status in ("infeasible", "unknown"):
            if not self.complete:
                return Result("unknown", details={"note": "this restricted model found nothing"})
            return Result(outcome.status, bound=outcome.bound)
        witness = decode(outcome.solver)
        if not instance.optimises:
            return Result("optimal", witness=witness)
        if outcome.status == "optimal" and self.complete:
            return Result("optimal", outcome.value, outcome.bound, witness)
        value: Any = outcome.value
        with suppress(InvalidWitness):  # the runner reports that
            # Short of the optimum, a sound objective may still have slack over the witness.
            value = min(value, instance.check(witness))
        return Result("feasible", value, outcome.bound if self.complete else None, witness)

    def count(self, instance: Any, budget: Budget) -> int:
        return self._enumerate(instance, budget, lambda witness: None)

    def solutions(self, instance: Any, budget: Budget, emit: Callable[[Any], None]) -> None:
        self._enumerate(instance, budget, emit)

    def _enumerate(self, instance: Problem, budget: Budget, emit: Callable[[Any], None]) -> int:
        if not self.complete:
            raise Skip("a restricted model does not have every solution")
        session = self.session(budget)
        unbroken = self.configure(symmetry=False) if "symmetry" in self.options else self
        model, decode = unbroken.build(instance)
        try:
            if instance.optimises:
                best = session.solve(model)
                if best.status == "infeasible":
                    return 0
                if best.status != "optimal":
                    raise LimitReached(f"{session.stop_reason()} before the optimum was proved")
                fix_objective(model, best.solver)
            stage = _pruning(model, session)
            model.clear_objective()
            return Enumeration(instance, decode, emit).run(model, session, **stage)
        finally:
            session.close()


def _pruning(model: CpModel, session: Session) -> dict[str, Any]:
    """With the objective held fixed there are no cores, so the LP takes over their pruning.

    That pays only while the LP is small: when the model has no auxiliary variables.
    """
    cores = model.has_objective() and session.parameters().get("optimize_with_core")
    if cores and len(model.proto.objective.vars) == len(model.proto.variables):
        return {"linearization_level": 2, "cut_level": 0}
    return {}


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
