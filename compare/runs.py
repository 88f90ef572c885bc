"""One run of one method on one instance: its limits and its record."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from numbers import Real
from typing import Any, Literal

import numpy as np

from problems import InputError, Problem
from problems.arguments import integer
from problems.errors import brief
from problems.instance_json import witness_types
from problems.limits import require_at_most
from problems.problem import small_picture
from problems.schema import plain

Status = Literal[
    "optimal", "feasible", "infeasible", "unknown", "skipped", "timeout", "memout", "crashed"
]
DEFAULT_SECONDS = 60.0
DEFAULT_MEMORY_MB = 4096.0


@dataclass(frozen=True)
class Limits:
    seconds: float = DEFAULT_SECONDS
    memory_mb: float = DEFAULT_MEMORY_MB
    workers: int = 1
    seed: int = 0
    grace: float = 1.0  # seconds past the limit, for a method to hand in its best so far

    @classmethod
    def parse(
        cls,
        time_limit: float = DEFAULT_SECONDS,
        memory_limit: float | str = DEFAULT_MEMORY_MB,
        workers: int = 1,
        seed: int = 0,
    ) -> "Limits":
        """Limits as users give them. Memory is a number of megabytes, or text such as "2GB"."""
        require_at_most(integer(workers, "workers", least=1), 1024, "workers")
        require_at_most(integer(seed, "the seed", least=0), 2**31 - 1, "for the seed")
        if isinstance(memory_limit, str):
            size = re.fullmatch(
                r"\s*([0-9]*\.?[0-9]+)\s*(?:([kmgt])i?b?)?\s*", memory_limit.lower()
            )
            if not size:
                raise InputError(f"a memory limit is like 500MB or 4GB, not {memory_limit!r}")
            memory_limit = float(size[1]) * 1024 ** ("kmgt".index(size[2] or "m") - 1)
        seconds = positive(time_limit, "the time limit")
        return cls(seconds, positive(memory_limit, "the memory limit"), int(workers), int(seed))

    def within(self, seconds: float) -> "Limits":
        return replace(self, seconds=min(seconds, self.seconds))


def positive(number: Any, what: str) -> float:
    if isinstance(number, bool) or not isinstance(number, Real) or not float(number) > 0:
        raise InputError(f"{what} must be a positive number, not {brief(number)}")
    return float(number)


@dataclass(frozen=True, eq=False)
class Run:
    """What a method claimed, what the checker made of it, and what it cost.

    `method` names the one that ran, after aliases are resolved. `fault` is the checker's
    objection, if it has one. `note` says why a run was skipped, stopped or crashed. `peak_mb` is
    resident memory above the idle worker.
    """

    method: str
    status: Status
    value: int | None = None
    bound: int | None = None
    witness: Any = field(default=None, repr=False)
    seconds: Mapping[str, float] = field(
        default_factory=lambda: {"build": 0.0, "solve": 0.0, "check": 0.0, "cpu": 0.0}, repr=False
    )
    peak_mb: float = field(default=0.0, repr=False)
    fault: str | None = None
    note: str | None = None
    count: int | None = field(default=None, repr=False)
    details: Mapping[str, Any] = field(default_factory=dict, repr=False)
    # The rest, and the properties but `proved`, are not public.
    # The objective of a witness that passed the checker; 0 where there is no objective.
    checked: int | None = field(default=None, repr=False)
    # -1 if the problem maximises. The fields have the user's sign; `cost` and `interval` do not.
    sense: int = field(default=1, repr=False)
    # `engine|function`: equal for all seeds and parameter sets of one function.
    identity: str = field(default="", repr=False)
    # Whether the witness was not even made of the instance's cells or nodes.
    malformed: bool = field(default=False, repr=False)
    # Whether it was the checker that crashed, and where the checker objected if it did that.
    broke_checker: bool = field(default=False, repr=False)
    fault_place: str = field(default="", repr=False)
    # Whether it crashed for want of stack, which is a limit of size like time and memory.
    too_deep: bool = field(default=False, repr=False)
    # For each of the user's files: the lines that the worker knows and has seen run, as bit masks.
    lines: Mapping[str, tuple[int, int]] | None = field(default=None, repr=False)
    # Seconds that the worker spent before this run on compiling, or loading compiled code.
    compiling: float = field(default=0.0, repr=False)
    # In a study, what its worker has loaded and read: see `compare.workers.inputs`.
    inputs: Mapping[str, str] = field(default_factory=dict, repr=False)
    instance: Problem | None = field(default=None, repr=False)
    # The trace, under the name of its stored column: (seconds, new incumbent, new bound).
    course: tuple[tuple[float, int | None, int | None], ...] = field(default=(), repr=False)

    @property
    def wall(self) -> float:
        """Seconds to build and solve."""
        return self.seconds["build"] + self.seconds["solve"]

    @property
    def engine(self) -> str:
        engine, bar, _ = self.identity.partition("|")
        return engine if bar else ""

    @property
    def is_modelled(self) -> bool:
        """Whether a solver gave it, and not an algorithm."""
        return self.engine not in ("", "classic", "auto")

    @property
    def origin(self) -> str:
        """Runs of one origin are no second opinion on each other, whatever their engines."""
        return self.identity.rpartition("|")[2]

    @property
    def return_code(self) -> int | None:
        """How the worker ended, if it died during the run."""
        return self.details.get("return_code") if self.status == "crashed" else None

    @property
    def cost(self) -> float:
        """Of its checked witness; infinity if it has none."""
        return math.inf if self.checked is None else self.sense * self.checked

    @property
    def interval(self) -> tuple[float, float]:
        """Where this run says that the least cost lies; infinity stands for no solution."""
        if self.status == "infeasible":
            return math.inf, math.inf
        value = self.sense * (self.value or 0)
        # A bound is a claim under every status.
        low = -math.inf if self.bound is None else self.sense * self.bound
        if self.status == "optimal":
            return max(low, value), value
        return low, value if self.status == "feasible" else math.inf

    @property
    def proved(self) -> bool:
        return self.interval[0] == self.interval[1]

    @property
    def claims_something(self) -> bool:
        return (
            self.interval != (-math.inf, math.inf)
            or (self.checked, self.count, self.fault) != (None,) * 3
        )

    @property
    def answer(self) -> str:
        """The claim in a word or two."""
        if self.status == "optimal":
            return "solvable" if self.value is None else str(self.value)
        if self.status == "feasible" and self.bound is None:
            return f"{'<=' if self.sense > 0 else '>='} {self.value}"
        if self.status == "feasible":
            return "{}..{}".format(*(self.bound, self.value)[:: self.sense])
        return self.status

    @property
    def exclusion(self) -> str:
        """What its proof rules out, as a clause."""
        if (low := self.interval[0]) == math.inf:
            return "there is no solution"
        return f"nothing {'below' if self.sense > 0 else 'above'} {self.sense * low} is possible"

    @property
    def caption(self) -> str:
        if self.fault:
            return "invalid" if self.value is None else f"{self.value}, invalid"
        return self.answer if self.count is None else f"{self.answer} (count {self.count})"

    def _repr_html_(self) -> str:
        from problems.drawing.figure import html

        picture = small_picture(self.instance, self.witness) if self.instance else None
        title = f"{self.method}: {self.caption} ({self.wall:.3f} s)"
        return html(title, [("", picture)], self.fault or self.note or "")

    def to_json(self, instance: str, streamed: bool = False) -> dict[str, Any]:
        """If `streamed`, a large grid stays an array, which `show_json` writes a row at a time."""
        keeps_array = streamed and _is_large_grid(self.witness)
        return {
            "instance": instance,
            "method": self.method,
            "status": self.status,
            "value": self.value,
            "bound": self.bound,
            "witness": self.witness if keeps_array else plain(self.witness),
            **witness_types(self.instance, self.witness),
            "seconds": {part: round(seconds, 6) for part, seconds in self.seconds.items()},
            "peak_mb": round(self.peak_mb, 2),
            "fault": self.fault,
            "note": self.note,
            "count": self.count,
            "details": dict(self.details),
        }


def _is_large_grid(witness: Any) -> bool:
    is_grid = isinstance(witness, np.ndarray) and witness.ndim == 2 and witness.dtype.kind in "iu"
    return is_grid and witness.size > 2**16


def amended(run: Run, **changes: Any) -> Run:
    """`dataclasses.replace`, without a call to `__init__`, which a tiny run would feel."""
    copy = object.__new__(Run)
    vars(copy).update(vars(run), **changes)
    return copy
