"""What passes between an engine and the code that is written once for all engines.

A *cost* is the objective if the problem minimises, and its negation if it maximises.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from problems import Problem
from problems.contract.method import Status
from problems.errors import MethodFailed

Decoder = Callable[[Any], Any]  # from a solver that holds a solution to a witness
Emit = Callable[[Any], None]
Lookup = Callable[[int], Any]  # from a variable's index to its value
WIDENING = 10**6


class InvalidModel(MethodFailed):
    """The function built something that is not a model of the problem at all."""


class Size(NamedTuple):
    variables: int
    constraints: int


class Export(NamedTuple):
    """The content of a model's file, and of a file of parameters if the format has no place."""

    model: bytes
    parameters: str = ""


@dataclass(frozen=True)
class Query:
    """Changes to a model, for one solve. Variables and constraints are given by index."""

    fixed: Mapping[int, int] = field(default_factory=dict)
    dropped: Collection[int] = ()  # constraints
    widened: Collection[int] = ()  # variables, whose domains grow by WIDENING each way
    costs: Mapping[int, int] = field(default_factory=dict)  # the objective, instead of the model's


class Response(NamedTuple):
    """One search's result, in costs. `solver` is what a decoder reads, if there is a solution.

    Without an objective, any solution is `optimal`.
    """

    status: Status
    value: int | None = None
    bound: int | None = None
    solver: Any = None

    @classmethod
    def bracketed(cls, value: int, bound: int | None, solver: Any) -> "Response":
        """Solvers also say "optimal" at a gap limit, so only a bound counts as a proof."""
        bound = None if bound is None else min(bound, value)
        return cls("optimal" if bound == value else "feasible", value, bound, solver)

    @property
    def is_solved(self) -> bool:
        return self.status in ("optimal", "feasible")


class Solution:
    """Stands in for a solver in front of a decoder, and records which variables it reads.

    Two solutions that agree on all of `read` decode to the same witness.
    """

    def __init__(self, evaluate: Callable[[Any, Lookup], Any], lookup: Lookup) -> None:
        self._evaluate, self._lookup = evaluate, lookup
        self.read: dict[int, Any] = {}

    def at(self, index: int) -> Any:
        self.read[index] = self._lookup(index)
        return self.read[index]

    def value(self, expression: Any) -> Any:
        return self._evaluate(expression, self.at)

    def boolean_value(self, literal: Any) -> bool:
        return bool(self.value(literal))

    def values(self, variables: Any) -> Any:
        """Of a pandas series or index."""
        series = variables.to_series() if hasattr(variables, "to_series") else variables
        return series.map(self.value)

    Value, BooleanValue, Values = value, boolean_value, values


class Progress:
    """Hears of improvements during a search. This one ignores them."""

    def found(self, cost: int, solver: Any = None) -> None:
        pass

    def bounded(self, cost: int) -> None:
        pass

    def keep(self, solver: Any) -> None:
        """The search may be killed before it ends, and this solution should outlive that."""


class Search(ABC):
    """One model, loaded into its solver, with a budget."""

    @abstractmethod
    def solve(self, progress: Progress) -> Response: ...

    @abstractmethod
    def list_optima(self, instance: Problem, decode: Decoder, emit: Emit) -> None:
        """Pass on each distinct optimal witness, or raise LimitReached. The model is used up."""

    @abstractmethod
    def close(self) -> dict[str, Any]:
        """The details of the run: its parameters, and the effort that it took."""
