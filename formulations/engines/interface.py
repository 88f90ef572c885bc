"""What passes between an engine and the code that is written once for all engines.

A *cost* is the objective if the problem minimises, and its negation if it maximises.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from problems import Skip
from problems.contract.method import Status
from problems.errors import MethodFailed

Decoder = Callable[[Any], Any]  # from a solver that holds a solution to a witness
Emit = Callable[[Any], None]
Lookup = Callable[[int], Any]  # from a variable's index to its value
_ENDLESS = 2**62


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
    excluded: Collection[Mapping[int, int]] = ()  # of each, some variable has another value
    ordered: Collection[tuple[int, int, bool]] = ()  # a <= b, or a < b if the third is true
    dropped: Collection[int] = ()  # constraints; an interval is then absent
    domains: Mapping[int, tuple[float, float]] = field(default_factory=dict)  # instead of their own
    # One of these dropped constraints must fail, or one of these variables must leave its own
    # domain. For CP-SAT, `roles.breaking` writes that into the model instead.
    broken: Collection[int] = ()
    outside: Collection[int] = ()
    sense: int = 0  # the problem's: 1 if it minimises, -1 if it maximises, 0 with no objective
    cost_range: tuple[int, int] | None = None  # to which the model's objective is held
    optimises: bool = False  # the model's objective; otherwise any solution will do
    costs: Mapping[int, int] = field(default_factory=dict)  # another objective, for a brief search
    presolves: bool = True  # only CP-SAT can be told not to

    @property
    def goal(self) -> int:
        """The sense in which the changed model is solved."""
        return 1 if self.costs else self.sense if self.optimises else 0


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

    Two solutions that agree on all of `read` decode to the same witness, if that `is_complete`.
    Whatever else a decoder asks for goes to the real `solver`.
    """

    def __init__(
        self, evaluate: Callable[[Any, Lookup], Any], lookup: Lookup, solver: Any = None
    ) -> None:
        self._evaluate, self._lookup, self._solver = evaluate, lookup, solver
        self.read: dict[int, Any] = {}
        self.is_complete = True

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

    def boolean_values(self, literals: Any) -> Any:
        return self.values(literals).astype(bool)

    Value, BooleanValue, Values, BooleanValues = value, boolean_value, values, boolean_values

    def __getattr__(self, name: str) -> Any:
        if self._solver is None:
            raise AttributeError(f"the solver has no {name!r} here; read solver.value(x)")
        if "objective" in name.lower():
            raise Skip("its decoder reads the objective, which a model under enumeration has not")
        self.is_complete = False
        return getattr(self._solver, name)


def off_the_record(solver: Any) -> Any:
    """The solver, for what a decoder reads that tells no two solutions apart, such as an order."""
    return Solution(solver._evaluate, solver._lookup) if isinstance(solver, Solution) else solver


def chosen(literals: Mapping[Any, Any]) -> Decoder:
    """A decoder that lists the keys whose literal is true."""
    return lambda solver: [key for key, literal in literals.items() if solver.value(literal)]


def sum_text(terms: Iterable[tuple[float, str]], constant: int = 0) -> str:
    """From weights and names."""
    signs: dict[float, str] = {1: "", -1: "-"}
    parts = [signs.get(weight, f"{weight:.15g} ") + name for weight, name in terms]
    return " + ".join([*parts, str(constant)] if constant or not parts else parts).replace(
        "+ -", "- "
    )


def inequality(terms: Iterable[tuple[float, str]], ends: Sequence[float]) -> str:
    """From weights and names, and the ends of the intervals that their sum may lie in."""
    total, cases = sum_text(terms), []
    for low, high in zip(ends[::2], ends[1::2], strict=True):
        if low == high or low < -_ENDLESS or high > _ENDLESS:
            sign, end = (
                ("==", low) if low == high else ("<=", high) if low < -_ENDLESS else (">=", low)
            )
            cases.append(f"{total} {sign} {end:.15g}")
        else:
            cases.append(f"{low:.15g} <= {total} <= {high:.15g}")
    return " or ".join(cases)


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

    doubt: str | None = None  # why the solver's proofs do not count on this model

    @abstractmethod
    def solve(self, progress: Progress) -> Response: ...

    @abstractmethod
    def list_optima(self, decode: Decoder, emit: Emit) -> None:
        """Pass on each optimal witness at least once, or raise LimitReached. The model is spent."""

    @abstractmethod
    def close(self) -> dict[str, Any]:
        """The details of the run: its parameters, and the effort that it took."""
