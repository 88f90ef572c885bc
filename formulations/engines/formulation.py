"""What an engine provides, and how that makes a method that solves, counts and exports."""

import functools
import math
from abc import abstractmethod
from collections.abc import Hashable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field, replace
from importlib.util import find_spec
from typing import Any, ClassVar, Self

from formulations.engines.interface import (
    Decoder,
    Emit,
    Export,
    InvalidModel,
    Lookup,
    Progress,
    Query,
    Response,
    Search,
    Size,
    Solution,
)
from problems import Budget, InputError, InvalidWitness, LimitReached, Method, Problem, Result, Skip
from problems.contract.laziness import evaluated
from problems.contract.method import Ability
from problems.hooks import objective_of, parts_of, sense_of, signed
from problems.problem import name_of

FOLLOW_UP, PRESETS = "follow_up", "presets"


@dataclass(frozen=True, kw_only=True)
class SolverMethod(Method):
    """A method that calls a solver. Those of its settings that are no options are parameters."""

    package: ClassVar[str]  # as pip knows it
    module: ClassVar[str]  # as Python does

    parameters: Mapping[str, Any] = field(default_factory=dict)

    @property
    def packages(self) -> tuple[str, ...]:
        return (self.package,)

    @property
    def missing(self) -> str | None:
        return None if _is_installed(self.module) else f"pip install {self.package}"

    @property
    def overrides(self) -> dict[str, Any]:
        """The parameters that the user has set."""
        keys = sorted(self.settings.keys() - self.options.keys() - {FOLLOW_UP, PRESETS})
        return {key: self.settings[key] for key in keys}

    @property
    def declared(self) -> dict[str, Any]:
        return {key: value for key, value in self.parameters.items() if key != FOLLOW_UP}

    @property
    def given(self) -> dict[str, Any]:
        """The parameters for the solver."""
        return {**self.declared, **self.overrides}

    @property
    def follows_up(self) -> bool:
        """Whether the driver may add searches of its own to the one that the parameters ask for."""
        return bool({**self.parameters, **self.settings}.get(FOLLOW_UP, True))

    def check_parameter(self, key: str, value: Any) -> None:
        if key in (FOLLOW_UP, PRESETS) and value not in (True, False):
            raise InputError(f"{key} is true or false, not {value!r}")

    def configure(self, **settings: Any) -> Self:
        configured = super().configure(**settings)
        if PRESETS not in self.options and not settings.get(PRESETS, True):
            configured = configured.without_presets()
        if not self.missing:
            configured.require_valid_parameters()
        return configured

    def without_presets(self) -> Self:
        """With the solver's own defaults. Which solver it is stays."""
        return replace(self, parameters={k: v for k, v in self.parameters.items() if k == "solver"})

    def require_usable(self, solver: str) -> None:
        """Raise InputError unless it solves the model that warms it up."""
        try:
            self.warm_up()
        except Exception as error:
            raise InputError(f"{solver} cannot be used with {self.given}: {error}") from None

    @abstractmethod
    def require_valid_parameters(self) -> None:
        """Raise InputError unless the solver takes them."""


@dataclass(frozen=True, kw_only=True)
class Formulation(SolverMethod):
    """`function(instance, model)` fills one model and returns its decoder.

    Each engine is a subclass, and `side` is its name. A model that is not `complete` has only some
    of the solutions, so it proves no bound. An option named `symmetry` may drop optimal solutions,
    so it is turned off to count or list them.
    """

    builds_model = True
    # The functions that make a variable whose range is the modeller's choice.
    range_makers: ClassVar[tuple[str, ...]] = ()
    suffixes: ClassVar[tuple[str, ...]]  # of the files that it writes; the first is the default

    complete: bool = True

    @property
    def tasks(self) -> frozenset[Ability]:
        return frozenset({"solve", "count", "solutions"} if self.complete else {"solve"})

    def build(self, instance: Problem) -> tuple[Any, Decoder]:
        """The engine's own model of an instance, and its decoder."""
        model = self.new_model()
        return model, self.fill(instance, model)

    def fill(self, instance: Problem, model: Any) -> Decoder:
        decode = self.function(instance, model, **self.options)
        if not callable(decode):
            raise InvalidModel("the function must return a decoder: lambda solver: witness")
        self.require_sound(model, instance)

        def decoded(solver: Any) -> Any:
            if (witness := decode(solver)) is None:
                raise InvalidModel("the decoder returned None, and not a witness")
            return evaluated(witness)

        return decoded

    def solve(self, instance: Any, budget: Budget) -> Result:
        with budget.building():
            model, decode = self.build(instance)
            search = self.load(model, _sense(instance), budget)
        try:
            response = search.solve(
                _Improvements(budget, sense_of(instance), decode, self.complete)
            )
            result = self._result(instance, response, decode)
        finally:
            details = search.close()
        if response.is_solved and not instance.optimises:
            details["first_solution_seconds"] = budget.elapsed()
        elif search.doubt:
            details["note"] = search.doubt
        return replace(result, details={**self.size(model)._asdict(), **details, **result.details})

    def _result(self, instance: Problem, response: Response, decode: Decoder) -> Result:
        status, value, bound, solver = response
        sense = sense_of(instance)
        if not response.is_solved and value is None:
            if not self.complete:
                return Result("unknown", details={"note": "this restricted model found nothing"})
            return Result(status, bound=signed(sense, bound))
        witness = decode(solver)
        if value is None:
            return Result("optimal", witness=witness)
        if not self.complete:
            status, bound = "feasible", None
        if status == "feasible":
            with suppress(InvalidWitness):  # the runner reports that
                # Short of the optimum, a sound objective may still have slack over the witness.
                cost = sense * objective_of(instance, witness)
                value = min(value, cost) if bound is None or cost >= bound else value
        return Result(status, sense * value, signed(sense, bound), witness)

    def count(self, instance: Any, budget: Budget) -> int:
        found: list[None] = []
        self.solutions(instance, budget, lambda witness: found.append(None))
        return len(found)

    def solutions(self, instance: Any, budget: Budget, emit: Emit) -> None:
        if not self.complete:
            raise Skip("a restricted model does not have every solution")
        unbroken = self.configure(symmetry=False) if "symmetry" in self.options else self
        with budget.building():
            model, decode = unbroken.build(instance)
            search = self.load(model, _sense(instance), budget)
        seen: set[frozenset[Hashable]] = set()

        def emit_if_new(witness: Any) -> None:
            if (parts := parts_of(instance, witness)) not in seen:
                seen.add(parts)
                emit(witness)

        try:
            search.list_optima(decode, emit_if_new)
        except LimitReached as stop:
            if seen:
                raise LimitReached(f"{stop} after {len(seen):,} solutions") from None
            raise
        finally:
            search.close()

    def measures(self, instance: Problem, budget: Budget, solvable: bool) -> dict[str, float]:
        """What is worth knowing of the model, but would cost a run time to find out."""
        model, _ = self.build(instance)
        known = self.examine(model, _sense(instance), budget, solvable)
        return {**self.size(model)._asdict(), **{k: v for k, v in known.items() if v is not None}}

    def exported(self, instance: Problem, budget: Budget, suffix: str | None) -> Export:
        if suffix not in (None, *self.suffixes):
            raise Skip(f"a model of {self.side} is written as {', '.join(self.suffixes)}")
        return self.write(self.build(instance)[0], suffix or self.suffixes[0], budget)

    def solution(self, model: Any, lookup: Lookup) -> Solution:
        """For a decoder to read, where the values come from no solver."""
        return Solution(functools.partial(self.evaluate, model), lookup)

    # What each engine provides. A `sense` is 1 to minimise, -1 to maximise and 0 for any solution.

    @abstractmethod
    def new_model(self) -> Any: ...

    @abstractmethod
    def require_sound(self, model: Any, instance: Problem) -> None:
        """Raise InvalidModel or Skip unless the solver's bound on this model would be a proof."""

    @abstractmethod
    def size(self, model: Any) -> Size: ...

    def constraints(self, model: Any) -> int:
        """How many a `Query` can drop. It is asked after each line of the function."""
        return self.size(model).constraints

    @abstractmethod
    def domain(self, model: Any, index: int) -> tuple[float, float]:
        """The least and the greatest value of a variable."""

    @abstractmethod
    def variable_name(self, model: Any, index: int) -> str: ...

    @abstractmethod
    def constraint_text(self, model: Any, index: int) -> str:
        """In the names of its variables."""

    @abstractmethod
    def evaluate(self, model: Any, expression: Any, lookup: Lookup) -> Any:
        """What a decoder gets from `solver.value(expression)`."""

    @abstractmethod
    def load(self, model: Any, sense: int, budget: Budget) -> Search: ...

    @abstractmethod
    def changed(self, model: Any, query: Query) -> Any:
        """A copy, which can be loaded as the model can."""

    @abstractmethod
    def ask(self, model: Any, query: Query, budget: Budget) -> Response:
        """Solve a changed copy, for a `Solution`. With costs, a brief search will do."""

    @abstractmethod
    def examine(
        self, model: Any, sense: int, budget: Budget, solvable: bool
    ) -> Mapping[str, float | None]:
        """The measures besides its size. `solvable` says that a run has found a solution."""

    @abstractmethod
    def write(self, model: Any, suffix: str, budget: Budget) -> Export:
        """The model as a file with one of `suffixes`."""


def require_sense(instance: Problem, has_objective: bool, sense: int) -> None:
    """`sense` is the model's, or 0 if its objective is a constant."""
    maximises = sense_of(instance) < 0
    call = "model.maximize(...)" if maximises else "model.minimize(...)"
    if not has_objective:
        raise InvalidModel(f"the model has no objective: call {call}")
    if sense == 1 and maximises:
        raise InvalidModel(f"the model minimises, but {name_of(instance)} maximises: call {call}")
    if sense == -1 and not maximises:
        raise InvalidModel(
            f"the model maximises, but {name_of(instance)} minimises: call {call}; or, if more is "
            "better in a problem of your own, put `maximises = True` in its class"
        )


class _Improvements(Progress):
    """Hands in only improvements, since a follow-up search starts afresh."""

    def __init__(self, budget: Budget, sense: int, decode: Decoder, has_bounds: bool) -> None:
        self._budget, self._sense, self._decode = budget, sense, decode
        self._value, self._bound = math.inf, -math.inf if has_bounds else math.inf

    def found(self, cost: int, solver: Any = None) -> None:
        if cost < self._value:
            self._value = cost
            self._budget.note(value=self._sense * cost)
            if solver is not None:
                with suppress(Exception):  # the decoder may use what only the finished solver has
                    self._budget.offer(lambda: self._decode(solver))

    def bounded(self, cost: int) -> None:
        if cost > self._bound:
            self._bound = cost
            self._budget.note(bound=self._sense * cost)

    def keep(self, solver: Any) -> None:
        self._budget.note(witness=self._decode(solver))


def _sense(instance: Problem) -> int:
    return sense_of(instance) if instance.optimises else 0


@functools.cache
def _is_installed(module: str) -> bool:
    return find_spec(module) is not None
