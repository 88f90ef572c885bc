"""A model with its constraints and domains grouped by the line of code that made them."""

from __future__ import annotations

import linecache
import sys
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from random import Random
from types import FrameType
from typing import Any, Literal, NamedTuple, Self, TypeVar

import numpy as np

from formulations.engines.formulation import Formulation
from formulations.engines.interface import InvalidModel, Query, Response
from problems import Budget

T = TypeVar("T")
Kind = Literal["constraint", "lower bound", "upper bound"]
Members = dict[int, Any]  # by the index of a constraint or a variable: what was noted of it
Line = tuple[str, int]  # a file, and a number
Stack = tuple[Line, ...]  # the innermost first
_WIDENING = 10**6  # how far a bound moves when it is dropped


class Group(NamedTuple):
    """All that one line made of one kind or, given its index, a single `member` of that."""

    file: str
    line: int
    text: str
    kind: Kind
    member: int | None = None

    @classmethod
    def at(cls, file: str, line: int, kind: Kind = "constraint") -> Group:
        return cls(file, line, linecache.getline(file, line).strip(), kind)


@dataclass(frozen=True)
class TracedModel:
    """`groups` are those in force. Changed versions are cheap, since they share `model`."""

    engine: Formulation
    model: Any
    groups: Mapping[Group, Members]
    query: Query = field(default_factory=Query)
    # Of a CP-SAT model: where each variable was made, and under None the objective.
    stacks: Mapping[int | None, Stack] = field(default_factory=dict)

    def given(self, **changes: Any) -> Self:
        """With other fields in its `Query`, such as fixed values or a range of costs."""
        return replace(self, query=replace(self.query, **changes))

    def without(self, groups: Iterable[Group]) -> Self:
        kept, dropped = dict(self.groups), list(self.query.dropped)
        domains = dict(self.query.domains)
        for group in groups:
            members = kept.pop(group, ())
            if group.kind == "constraint":
                dropped += members
                continue
            for index in members:
                low, high = domains.get(index) or self.engine.domain(self.model, index)
                is_lower = group.kind == "lower bound"
                domains[index] = (low - _WIDENING, high) if is_lower else (low, high + _WIDENING)
        return replace(self, groups=kept).given(dropped=dropped, domains=domains)

    def without_lines(self, lines: Collection[Line]) -> Self:
        return self.without([group for group in self.groups if group[:2] in lines])

    def only(self, groups: Iterable[Group]) -> Self:
        return self.without(self.groups.keys() - set(groups))

    def split(self) -> Self:
        """With a group for each constraint and each bound."""
        singles = {
            group._replace(member=index): {index: noted}
            for group, members in self.groups.items()
            for index, noted in members.items()
        }
        return replace(self, groups=singles)

    def lines(self) -> dict[Line, list[Group]]:
        found = defaultdict(list)
        for group in sorted(self.groups):
            found[group.file, group.line].append(group)
        return dict(found)

    def solve(self, budget: Budget) -> Response:
        try:
            return self.engine.ask(self.model, self.query, budget)
        except InvalidModel:  # a widened variable serves as a literal, or a sum would overflow
            return Response("unknown")

    def attempt(self, budget: Budget, parts: float) -> Response:
        """Solve within a `share` of the time, if any is left."""
        return Response("unknown") if budget.expired() else self.solve(share(budget, parts))

    def drawn(self, variables: Iterable[int], rng: Random, bias: int = 0) -> Self:
        """With a random objective. A `bias` above 0 leans towards few choices."""
        return self.given(costs={index: rng.randint(-9, 9) + bias for index in variables})

    def confirming(self) -> Self:
        """Its solves make each of CP-SAT's proofs twice."""
        if self.engine.side != "cpsat":
            return self
        from formulations.analysis.cpsat.confirming import CONFIRMING

        return replace(self, engine=CONFIRMING)

    def core(self, budget: Budget) -> list[Group]:
        """Groups that leave an infeasible model so. Given time, none of them can be spared."""
        return minimal(
            list(self.groups),
            lambda kept, share: self.only(kept).solve(share).status == "infeasible",
            budget,
        )

    def correction(self, groups: list[Group], budget: Budget) -> list[Group]:
        """Of groups without which there is a solution, as few as will do."""
        return minimal(
            groups, lambda gone, share: self.without(gone).solve(share).is_solved, budget
        )


def share(budget: Budget, parts: float) -> Budget:
    """One of so many equal parts of the time that is left, so that a hard step leaves some."""
    return budget.within(budget.remaining() / parts)


def minimal(
    groups: list[T], suffices: Callable[[list[T], Budget], bool], budget: Budget
) -> list[T]:
    """Leave out runs of halving length. To find k groups among n takes about 2k log n solves."""
    run = len(groups)
    while run:
        start = 0
        while start < len(groups) and not budget.expired():
            rest = groups[:start] + groups[start + run :]
            if suffices(rest, share(budget, 8)):
                groups = rest
            else:
                start += run
        run = (min(run, len(groups)) + 1) // 2 if run > 1 else 0
    return groups


@dataclass
class Tracer:
    """Within its `with` block, it sees which lines add to `model`.

    The line is the innermost one in a file that it `follows`. `note` reads what else should be
    kept from that frame, such as loop variables. Code that makes its own model sets `model` then.
    """

    engine: Formulation
    follows: Callable[[str], bool]
    model: Any = None
    note: Callable[[FrameType], Any] = lambda frame: None

    def __enter__(self) -> Self:
        self._groups: dict[Group, Members] = defaultdict(dict)
        self._lines: list[tuple[FrameType, int]] = []  # where each followed frame is
        self._constraints = 0
        self._previous = sys.gettrace()
        sys.settrace(self._on_call)
        return self

    def __exit__(self, *_: object) -> None:
        sys.settrace(self._previous)

    def traced(self) -> TracedModel:
        return TracedModel(self.engine, self.model, dict(self._groups))

    def _on_call(self, frame: FrameType, event: str, _: Any) -> Any:
        if self.follows(frame.f_code.co_filename):
            self._assign_constraints()
            self._lines.append((frame, frame.f_lineno))
            return self._on_line
        return self._on_variables if frame.f_code.co_name in self.engine.range_makers else None

    def _on_line(self, frame: FrameType, event: str, _: Any) -> Any:
        self._assign_constraints()
        self._lines[-1] = frame, frame.f_lineno
        if event == "return":
            self._lines.pop()
        return self._on_line

    def _on_variables(self, frame: FrameType, event: str, variables: Any) -> Any:
        if event == "return" and variables is not None:
            solution = self.engine.solution(self.model, lambda index: 0)
            for variable in np.ravel(variables):
                solution.value(variable)
            self._assign("lower bound", solution.read)
            self._assign("upper bound", solution.read)
        return self._on_variables

    def _assign_constraints(self) -> None:
        total = 0 if self.model is None else self.engine.constraints(self.model)
        if total > self._constraints:
            self._assign("constraint", range(self._constraints, total))
            self._constraints = total

    def _assign(self, kind: Kind, indices: Iterable[int]) -> None:
        for frame, line in self._lines[-1:]:
            group = Group.at(frame.f_code.co_filename, line, kind)
            self._groups[group].update(dict.fromkeys(indices, self.note(frame)))
