"""What a worker can be asked to do. Each kind of job has its own fields and its own reply."""

import math
from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

import numpy as np

from compare.methods.specs import Spec
from compare.runs import Limits, Run, amended
from compare.workers.answers import checked_run, salvaged
from compare.workers.quiet import OUR_GROUP
from problems import Budget, InvalidWitness, Method, Problem, Result, Skip
from problems.contract.laziness import evaluated
from problems.contract.method import Ability
from problems.errors import brief
from problems.hooks import (
    normalised,
    objective_of,
    packed,
    parts_of,
    sense_of,
    signed,
    unpacked,
)
from problems.schema import plain

Reply = TypeVar("Reply")
Emit = Callable[[Any], None]


class Unfinished(Exception):
    """A job has no reply, because its method skipped, crashed or met a limit."""

    def __init__(self, run: Run) -> None:
        super().__init__(f"{run.method}: {run.status}: {run.note}")
        self.run = run


@dataclass(frozen=True)
class Job(Generic[Reply]):
    """By default the reply is what `perform` returns."""

    needs: ClassVar[Ability] = "solve"

    spec: Spec
    instance: Any
    limits: Limits
    # Lines of the user's code are traced, and jobs with the same name here share the record.
    traced_as: str = field(default="", kw_only=True)
    # The same for all the jobs of one caller, wherever they run.
    group: int = field(default=OUR_GROUP, kw_only=True, compare=False)
    # The caller's folder and environment.
    world: tuple[str, dict[str, str]] | None = field(default=None, kw_only=True)

    @property
    def problem(self) -> type[Problem]:
        return type(self.instance)

    @property
    def owner(self) -> Hashable:
        return self.spec.name, self.spec.fingerprint if self.spec.is_plugin else ""

    @property
    def quiet_group(self) -> int:
        """Whose compiling and timing exclude each other; 0 if its time is not compared."""
        return 0

    def parts(self) -> "list[Job[Any]]":
        """The jobs that it stands for, if it is a batch."""
        return []

    def perform(self, method: Any, instance: Problem, budget: Budget, emit: Emit) -> Any:
        """In the worker, on the clock. `instance` is the method's own copy."""
        raise NotImplementedError

    def conclude(self, answer: Any, blank: Run) -> tuple[Run, Any]:
        """In the worker, off the clock: the record of the run, and what else to send back."""
        return blank, answer

    def salvage(self, run: Run, value: int | None, bound: int | None, sent: Any) -> Run:
        """In the caller: the run, given the best that its method handed in, as costs."""
        return run

    def reply(self, run: Run, product: Any) -> Reply:
        """In the caller."""
        if product is None:
            raise Unfinished(run)
        return product


class Declared(NamedTuple):
    """What a method says of itself. `takes` and `requires` are rules and features."""

    takes: frozenset[str]
    requires: frozenset[str]
    solves: bool
    builds_model: bool
    file: str
    packages: tuple[str, ...]
    is_installed: bool
    name: str
    engine: str
    switches: dict[str, Any]

    @classmethod
    def by(cls, name: str, method: Method) -> "Declared":
        takes, requires = frozenset(method.supports + method.requires), frozenset(method.requires)
        return cls(
            *(takes, requires, "solve" in method.tasks, method.builds_model, method.source_file),
            *(method.packages, not method.missing, name, method.engine, plain(method.options)),
        )


@dataclass(frozen=True)
class Load(Job[list[Declared]]):
    """Load a method, with no instance. The reply has each method that its name may stand for."""

    loaded_for: type[Problem]

    @property
    def problem(self) -> type[Problem]:
        return self.loaded_for


@dataclass(frozen=True)
class WarmUp(Job[bool]):
    """Make ready the method that would take the instance, and run nothing."""

    def perform(self, method: Method, instance: Problem, budget: Budget, emit: Emit) -> bool:
        return True


@dataclass(frozen=True)
class Solve(Job[Run]):
    """With `hurried`, only the answer matters: a stage is warmed up when it is needed, if ever."""

    keep_witness: bool = True
    hurried: bool = field(default=False, kw_only=True)
    enough: float = field(default=-math.inf, kw_only=True)  # a lower cost may end a long run early

    @property
    def quiet_group(self) -> int:
        return 0 if self.hurried or self.traced_as else self.group

    def perform(self, method: Method, instance: Problem, budget: Budget, emit: Emit) -> Any:
        return self._evaluated(method.solve(instance, budget))

    def conclude(self, answer: Any, blank: Run) -> tuple[Run, Any]:
        run = checked_run(self.instance, answer, blank, self.keep_witness)
        if run.witness is None:
            return run, None
        return amended(run, witness=None), packed(self.instance, run.witness)

    def salvage(self, run: Run, value: int | None, bound: int | None, sent: Any) -> Run:
        run = amended(run, sense=sense_of(self.instance))
        answered = run.status in ("optimal", "feasible", "infeasible", "skipped")
        if answered or run.fault or run.checked is not None:
            return run
        witness = None if sent is None else unpacked(self.instance, sent)
        value, bound = signed(run.sense, value), signed(run.sense, bound)
        return salvaged(self.instance, run, value, bound, witness)

    def reply(self, run: Run, product: Any) -> Run:
        witness = run.witness if product is None else unpacked(self.instance, product)
        wanted = self.keep_witness or run.fault
        return amended(run, witness=witness if wanted else None, instance=self.instance)

    def _evaluated(self, result: Any) -> Any:
        """A witness of any class may put its work off until it is read, so read it on the clock."""
        if not isinstance(result, Result) or result.witness is None:
            return result
        witness = evaluated(result.witness)
        if type(witness) not in (list, tuple, set, frozenset, np.ndarray):
            with suppress(InvalidWitness):  # the checker will say so
                witness = normalised(self.instance, witness)
        return result if witness is result.witness else replace(result, witness=witness)


@dataclass(frozen=True)
class SolveBatch(Job[list[Run]]):
    """Several instances of one problem in one message, which for tiny ones costs more than a run.

    The reply stops short of the first run that has neither a proof nor a reason to skip.
    """

    others: Sequence[Problem]
    keep_witness: bool = True

    def parts(self) -> list[Job[Any]]:
        boards = (self.instance, *self.others)
        return [
            Solve(self.spec, b, self.limits, self.keep_witness, traced_as=self.traced_as)
            for b in boards
        ]

    def reply(self, run: Run, product: Any) -> list[Run]:
        return [job.reply(*done) for job, done in zip(self.parts(), product or (), strict=False)]


@dataclass(frozen=True)
class SolveWithoutPresolve(Solve):
    def perform(self, method: Method, instance: Problem, budget: Budget, emit: Emit) -> Any:
        if not method.plain_settings:
            raise Skip("it has no presolve to turn off")
        return super().perform(method.configure(**method.plain_settings), instance, budget, emit)


@dataclass(frozen=True)
class Count(Job[Run]):
    needs: ClassVar[Ability] = "count"

    def perform(self, method: Method, instance: Problem, budget: Budget, emit: Emit) -> Any:
        if method.counts_by_listing:
            return self._listed(method, instance, budget, lambda witness: None)
        total = method.count(instance, budget)
        if not hasattr(total, "__index__") or total < 0:
            raise TypeError(f"a count must be a whole number, not {total!r}")
        return int(total), None

    def conclude(self, answer: tuple[int, int | None], blank: Run) -> tuple[Run, None]:
        blank = amended(blank, sense=sense_of(self.instance))
        return amended(blank, status="optimal", count=answer[0], checked=answer[1]), None

    def reply(self, run: Run, product: None) -> Run:
        return run

    def _listed(
        self, method: Method, instance: Problem, budget: Budget, emit: Emit
    ) -> tuple[int, int | None]:
        """The number of solutions and their value. Each goes through the checker."""
        total = 0
        values, seen = set(), set()

        def take(witness: Any) -> None:
            nonlocal total
            witness = normalised(self.instance, evaluated(witness))
            values.add(objective_of(self.instance, witness))
            if len(values) > 1:
                raise InvalidWitness(f"the solutions differ in value: {values}")
            total += 1
            if self.spec.is_plugin and not method.builds_model:  # an engine lists each once
                seen.add(parts_of(self.instance, witness))
                if len(seen) < total:
                    raise InvalidWitness(f"it lists {brief(witness)} twice")
            emit(witness)

        method.solutions(instance, budget, take)
        return total, min(values, default=None)


@dataclass(frozen=True)
class ListSolutions(Count):
    needs = "solutions"

    def perform(self, method: Method, instance: Problem, budget: Budget, emit: Emit) -> Any:
        return self._listed(method, instance, budget, emit)


class Inspected(NamedTuple, Generic[Reply]):
    method: str  # the one that an alias chose
    found: Reply


@dataclass(frozen=True)
class Inspect(Job[Inspected[Reply]]):
    """Call `function(method, instance, budget, *arguments)` on a method that builds one model.

    The function travels by its name, so the worker imports its module.
    """

    needs = "model"

    function: Callable[..., Reply]
    arguments: tuple[Any, ...] = ()

    def perform(self, method: Method, instance: Problem, budget: Budget, emit: Emit) -> Reply:
        return self.function(method, instance, budget, *self.arguments)

    def conclude(self, answer: Reply, blank: Run) -> tuple[Run, Inspected[Reply]]:
        return blank, Inspected(blank.method, answer)
