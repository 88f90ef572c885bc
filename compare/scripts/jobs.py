"""Work on scripts, done in a worker and under its limits."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from compare.methods.specs import Spec
from compare.runs import Limits
from compare.scripts.capture import ENGINE
from compare.workers.jobs import Inspect, Reply
from compare.workers.pool import execute
from problems import Budget, InputError, Method, Problem


@dataclass(frozen=True)
class Data(Problem):
    """What a script's function is given. A subclass has the fields. No checker goes with them."""

    def check(self, witness: Any) -> int:
        raise NotImplementedError


@dataclass(frozen=True, kw_only=True)
class _Engine(Spec):
    is_plugin = True

    def load(self, problem: type[Problem]) -> dict[str, Method]:
        return {self.name: ENGINE}


def in_worker(limits: Limits, function: Callable[..., Reply], *arguments: Any) -> Reply:
    """`function(budget, *arguments)`. It raises that function's InputError, or Unfinished."""
    job = Inspect(_Engine(name="script"), Data(), limits, _called, (function, arguments))
    if isinstance(found := execute(job).found, InputError):
        raise found
    return found


def _called(_: Method, __: Data, budget: Budget, function: Any, arguments: Any) -> Any:
    try:
        return function(budget, *arguments)
    except InputError as error:
        return error
