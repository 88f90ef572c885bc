"""A way to solve a problem, and its answer."""

import copy
import functools
import inspect
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable, Mapping
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Literal, NamedTuple, Self

from problems.boards.board import Board
from problems.contract.budget import Budget
from problems.errors import InputError, Skip, unknown
from problems.hooks import features_of, rules_of
from problems.problem import Problem, name_of

Status = Literal["optimal", "feasible", "infeasible", "unknown"]
Ability = Literal["solve", "count", "solutions", "model"]
_LACKING: dict[Ability, str] = {
    "solve": "it does not solve",
    "count": "it does not count",
    "solutions": "it does not list solutions",
    "model": "it does not build one single model; name a method that does, with -m",
}


@dataclass(frozen=True)
class Result:
    """A method's own word. Nothing in it is believed until the checker has seen it.

    `value` may be left out when there is a witness. `bound` is a proven lower bound, or an upper
    one if the problem maximises. `details` takes JSON values, such as a `note`; in a study, each
    number there becomes a column. A value may be a function, which is called off the clock.
    """

    status: Status
    value: int | None = None
    bound: int | None = None
    witness: Any = None
    details: Mapping[str, Any] = field(default_factory=dict)
    stage: "Stage | None" = field(default=None, init=False, repr=False, compare=False)

    def credited_to(self, stage: "Stage") -> "Result":
        """A copy that says which stage of a method gave it."""
        copy = replace(self, details={**self.details, "by": stage.name})
        object.__setattr__(copy, "stage", stage)
        return copy


@dataclass(frozen=True, kw_only=True)
class Method(ABC):
    """A function, with the problem that it solves and the instances that it takes.

    The annotation of the function's first argument names the problem, and its keyword-only
    arguments are options. `supports` lists the rules and features that it handles, `requires`
    the rules that it cannot do without, and `reach` gives a reason to skip an instance, or None.
    """

    side: ClassVar[str]
    builds_model: ClassVar[bool] = False  # one model, which can be exported and examined
    plain_settings: ClassVar[Mapping[str, Any]] = {}  # those that turn its solver's presolve off

    function: Callable[..., Any]
    supports: tuple[str, ...] = ()
    requires: tuple[str, ...] = ()
    reach: Callable[[Any], str | None] | None = None
    switches: Mapping[str, Any] = field(default_factory=dict)  # for a function's `**switches`
    settings: Mapping[str, Any] = field(default_factory=dict)

    def __post_init__(self) -> None:
        for name in ("supports", "requires"):
            words = getattr(self, name)
            object.__setattr__(self, name, (words,) if isinstance(words, str) else tuple(words))
        problem = _annotated_problem(self.function)
        object.__setattr__(self, "_problem", problem)
        if problem is not None:
            known = (*problem.known_rules, *problem.known_features)
            for word in {*self.supports, *self.requires}.difference(known):
                raise unknown(f"{name_of(problem)} rule or feature", word, known)

    @classmethod
    def declare(cls, **declared: Any) -> Callable[[Callable[..., Any]], Self]:
        """A decorator that makes a function a method of this class."""
        return lambda function: cls(function=function, **declared)

    def __call__(self, *arguments: Any, **options: Any) -> Any:
        """Call the function itself, so that one model or algorithm can build on another."""
        return self.function(*arguments, **{**self.options, **options})

    @property
    def name(self) -> str:
        return getattr(self.function, "__name__", type(self.function).__name__)

    @property
    def problem(self) -> type[Problem] | None:
        """The class in the annotation. Without one, the method is tried on any problem."""
        return self.__dict__["_problem"]

    @property
    def origin(self) -> Any:
        """The code that it runs. Methods with one origin are one method."""
        function: Any = self.function
        while isinstance(function, functools.partial):
            function = function.func
        if not inspect.isroutine(function) and not hasattr(function, "__wrapped__"):
            function = function.__call__
        return getattr(function, "__func__", function)

    @property
    def source_file(self) -> str:
        return getattr(getattr(inspect.unwrap(self.origin), "__code__", None), "co_filename", "")

    @property
    def engine(self) -> str:
        """Methods with one engine would agree on its faults."""
        return self.side

    @property
    def packages(self) -> tuple[str, ...]:
        """The distributions that hold its solver."""
        return ()

    @property
    def missing(self) -> str | None:
        """The command that installs what it needs, if that is not installed."""
        return None

    @property
    def summary(self) -> str:
        return (inspect.getdoc(self.function) or "").partition("\n")[0]

    @functools.cached_property
    def options(self) -> dict[str, Any]:
        """The function's keyword-only arguments, as they are set."""
        arguments = inspect.signature(self.function).parameters.values()
        own = {each.name: each.default for each in arguments if each.kind is each.KEYWORD_ONLY}
        return {
            key: self.settings.get(key, usual) for key, usual in {**own, **self.switches}.items()
        }

    @property
    def tasks(self) -> frozenset[Ability]:
        return frozenset({"solve"})

    @property
    def compiles(self) -> bool:
        """Whether `warm_up` may run a compiler."""
        return False

    @property
    def counts_by_listing(self) -> bool:
        """Whether `count` only goes through `solutions`, so that each of them can be checked."""
        return True

    def configure(self, **settings: Any) -> Self:
        """A copy with options or solver parameters changed; they show in its name in results."""
        options = self.options
        for key, value in settings.items():
            if key not in options:
                self.check_parameter(key, value)
            elif isinstance(options[key], bool) and value not in (True, False):
                raise InputError(f"{key} is true or false, not {value!r}")
        return replace(self, settings={**self.settings, **settings})

    def check_parameter(self, key: str, value: Any) -> None:
        """Raise InputError unless this is a parameter of the method's solver."""
        raise unknown(f"option of {self.name}:", key, self.options)

    def refusal(self, instance: Problem, task: Ability = "solve") -> str | None:
        """Why this method does not take the instance, or None if it does."""
        if self.problem is not None and name_of(self.problem) != name_of(instance):
            return f"it solves {name_of(self.problem)}, not {name_of(instance)}"
        if self.missing:
            return f"its solver is not installed: {self.missing}"
        if not (self.builds_model if task == "model" else task in self.tasks):
            return _LACKING[task]
        if extra := (rules_of(instance) | features_of(instance)) - {*self.supports, *self.requires}:
            return f"it does not support {', '.join(sorted(extra))}"
        if lacking := set(self.requires) - rules_of(instance):
            return f"it needs the rule {', '.join(sorted(lacking))}"
        return self.reach(instance) if self.reach else None

    def own_copy(self, instance: Problem) -> Problem:
        """An instance for this method alone, so that nothing that it does reaches the checker.

        A problem in a plug-in's file is loaded in the worker and in the caller, so is two classes.
        """
        kind = self.problem if self.problem and not isinstance(instance, self.problem) else None
        twin = object.__new__(kind or type(instance))
        state = {
            name: value
            for name, value in {**vars(instance), **instance.__getstate__()}.items()
            if not isinstance(getattr(type(instance), name, None), functools.cached_property)
        }
        # A board's graph and tuples are large and cannot be changed, so they are shared.
        shared = state.values() if isinstance(instance, Board) else ()
        memo = {id(each): each for each in shared if isinstance(each, Hashable)}
        for name, value in copy.deepcopy(state, memo).items():
            object.__setattr__(twin, name, value)
        return twin

    def stages(self, instance: Problem, seconds: float) -> list["Stage"]:
        """The other methods that this one runs, if any."""
        return []

    @abstractmethod
    def warm_up(self) -> None:
        """Import libraries and compile kernels, so that no run is timed on them."""

    @abstractmethod
    def solve(self, instance: Any, budget: Budget) -> Result: ...

    def count(self, instance: Any, budget: Budget) -> int:
        """The number of distinct optimal solutions; raises LimitReached, never counts in part."""
        raise Skip("it does not count")

    def solutions(self, instance: Any, budget: Budget, emit: Callable[[Any], None]) -> None:
        """Pass each distinct optimal solution to `emit`; raises LimitReached if cut short."""
        raise Skip("it does not list solutions")


class Stage(NamedTuple):
    name: str
    method: Method
    share: float = 0.0  # of the time while the first stage runs, if it is the second


def _annotated_problem(function: Callable[..., Any]) -> type[Problem] | None:
    if not callable(function):
        raise InputError(f"a method must be a function, not {function!r}")
    first = next(iter(inspect.signature(function).parameters.values()), None)
    if first is None:
        raise InputError("a method takes the instance as its first argument")
    annotation = first.annotation
    if isinstance(annotation, str):
        # Only this annotation is looked up: the others may name what was never imported.
        word = annotation.rpartition(".")[2]
        annotation = getattr(function, "__globals__", {}).get(word)
        annotation = annotation or getattr(sys.modules["problems"], word, None)
    is_problem = isinstance(annotation, type) and issubclass(annotation, Problem)
    return annotation if is_problem and annotation is not Problem else None
