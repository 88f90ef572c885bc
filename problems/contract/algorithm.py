"""Plain functions as methods."""

import functools
import inspect
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from numbers import Number
from typing import Any, cast, overload

from problems.contract.budget import Budget
from problems.contract.method import Ability, Method, Result


@dataclass(frozen=True, kw_only=True)
class Algorithm(Method):
    side = "classic"

    compile: Callable[[], object] | None = None
    counter: Callable[..., int] | None = None
    enumerator: Callable[..., Iterable[Any]] | None = None
    solves: bool = True

    @property
    def tasks(self) -> frozenset[Ability]:
        able: dict[Ability, object] = {
            "solve": self.solves,
            "count": self.counter or self.enumerator,
            "solutions": self.enumerator,
        }
        return frozenset(task for task in able if able[task])

    @property
    def compiles(self) -> bool:
        return self.compile is not None

    @property
    def counts_by_listing(self) -> bool:
        return self.counter is None

    def warm_up(self) -> None:
        if self.compile:
            self.compile()

    def solve(self, instance: Any, budget: Budget) -> Result:
        answer = self._call(self.function, instance, budget)
        if isinstance(answer, Result):
            return answer
        if answer is None:
            return Result("infeasible")
        if isinstance(answer, bool):
            raise TypeError(f"it returned {answer}; return a witness, or None for no solution")
        if isinstance(answer, Number) and instance.optimises:
            return Result("optimal", value=cast(int, answer))  # the runner sees that it is whole
        return Result("optimal", witness=answer)

    def count(self, instance: Any, budget: Budget) -> int:
        if self.counter:
            return self._call(self.counter, instance, budget)
        return sum(1 for _ in self._each(instance, budget))

    def solutions(self, instance: Any, budget: Budget, emit: Callable[[Any], None]) -> None:
        for witness in self._each(instance, budget):
            emit(witness)

    def _each(self, instance: Any, budget: Budget) -> Iterable[Any]:
        assert self.enumerator is not None
        for witness in self._call(self.enumerator, instance, budget):
            budget.require()
            yield witness

    def _call(self, function: Callable[..., Any], instance: Any, budget: Budget) -> Any:
        wanted = _argument_names(function)
        offered = {**self.options, "budget": budget}
        return function(instance, **{key: offered[key] for key in offered if key in wanted})


@functools.lru_cache(maxsize=256)
def _argument_names(function: Callable[..., Any]) -> frozenset[str]:
    """Cached, since looking takes as long as some solves."""
    return frozenset(inspect.signature(function).parameters)


@overload
def algorithm(function: Callable[..., Any], /, **declared: Any) -> Algorithm: ...
@overload
def algorithm(**declared: Any) -> Callable[[Callable[..., Any]], Algorithm]: ...
def algorithm(
    function: Callable[..., Any] | None = None,
    /,
    *,
    supports: tuple[str, ...] = (),
    requires: tuple[str, ...] = (),
    reach: Callable[[Any], str | None] | None = None,
    warm_up: Callable[[], object] | None = None,
    count: Callable[..., int] | None = None,
    solutions: Callable[..., Iterable[Any]] | None = None,
    **misspelt: Any,
) -> Algorithm | Callable[[Callable[..., Any]], Algorithm]:
    """Make a method of a plain function, and declare what it can do.

    Args:
        function: Takes the instance, and a `Budget` if it has an argument named `budget`. Returns
            an optimal witness, the optimum as a number, None if there is no solution, or a Result.
        supports: The rules and features that it handles. It is skipped on any other.
        requires: The rules that it cannot do without.
        reach: Takes an instance, and returns a reason to skip it or None.
        warm_up: Is called once before any run is timed, for instance to compile kernels.
        count: Is called like `function`, and returns the number of optimal solutions.
        solutions: Is called like `function`, and yields each optimal solution.

    >>> @algorithm(reach=lambda board: None if board.shape == (1, 3) else "it knows one board")
    ... def middle(board: Domination):
    ...     return [(0, 1)]
    >>> solve(Domination.from_grid(1, 3), middle).value
    1
    """
    if misspelt:
        raise TypeError(f"algorithm() has no argument {next(iter(misspelt))!r}")

    def declare(function: Callable[..., Any]) -> Algorithm:
        return Algorithm(
            function=function,
            supports=supports,
            requires=requires,
            reach=reach,
            compile=warm_up,
            counter=count,
            enumerator=solutions,
        )

    return declare if function is None else declare(function)


def counter(**declared: Any) -> Callable[[Callable[..., int]], Algorithm]:
    """Like `algorithm`, for a function that only counts."""

    def declare(function: Callable[..., int]) -> Algorithm:
        return replace(algorithm(function, count=function, **declared), solves=False)

    return declare
