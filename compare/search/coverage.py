"""What an agreement rests on, as data and as a statement that a paper can quote."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path
from typing import Any, TypedDict

from compare.methods.plugins.tracing import Lines
from compare.runs import Run
from compare.search.sources.source import Step
from compare.search.tested import TestedMethod, words_of
from problems import Problem
from problems.boards.board import Board
from problems.boards.graph_problem import GraphProblem
from problems.boards.rectangles import extent, sides_of
from problems.errors import counted
from problems.files import exchange
from problems.hooks import noun_of, size_of


class Coverage(TypedDict):
    """`lines_never_run` is None where nothing was traced: in a check that reports timings."""

    method: str
    boards: int
    longest_side: int
    most_cells: int
    tried: list[str]
    not_tried: list[str]
    lines_never_run: list[int] | None
    lines_never_run_by_file: dict[str, list[int]]
    ranges: dict[str, list[Any]]
    assumptions: list[str]


@dataclass
class Tally:
    """What one method has been tried on. An instance is *settled* if a second method confirmed or
    refuted the answer."""

    method: TestedMethod
    problem: type[Problem]
    is_traced: bool
    settled: int = 0
    probed: int = 0  # solutions
    left_out: list[Problem] = field(default_factory=list)  # since it did not keep up
    _skips: list[str | None] = field(default_factory=list)
    _lines: dict[str, Lines] = field(default_factory=dict)  # by file
    _saw_graphs: bool = False
    _most: int = 0
    _largest: Problem | None = None
    _longest: Problem | None = None
    _tried: set[str] = field(default_factory=set)
    _whole_lanes: dict[str, bool] = field(default_factory=dict)  # whether it settled all so far
    _exhausted: dict[str, str] = field(default_factory=dict)  # by lane

    def record(self, step: Step, run: Run | None, is_settled: bool) -> None:
        """With no run, the instance was beyond its reach."""
        instance = step.instance
        for file, lines in (run.lines if run and run.lines else {}).items():
            self._lines[file] = Lines(*lines).merged(self._lines.get(file, Lines()))
        if run and run.status == "skipped":
            self._skips.append(run.note)
        else:
            self._whole_lanes[step.lane] = is_settled and self._whole_lanes.get(step.lane, True)
        if step.completes and self._whole_lanes.get(step.lane):
            self._exhausted[step.lane] = step.completes
        if is_settled:
            self.settled += 1
            self._tried |= words_of(instance)
            self._tried |= instance.traits if isinstance(instance, Board) else set()
            self._saw_graphs |= not sides_of(instance)
            size = (step.cost and not step.is_given and step.cost.things) or size_of(instance)
            if size > self._most or self._largest is None:
                self._most, self._largest = size, instance
            self._longest = max(self._largest, self._longest or instance, instance, key=_side)

    def as_data(self, ranges: dict[str, list[Any]], assumptions: list[str]) -> Coverage:
        words = (*self.problem.known_rules, *self.problem.known_features, *self._traits)
        own = self._lines.get(self.method.declared[0].file, Lines())
        return Coverage(
            method=self.method.spec.label,
            boards=self.settled,
            longest_side=_side(self._longest) if self._longest else 0,
            most_cells=self._most,
            tried=[word for word in words if word in self._tried],
            not_tried=[word for word in words if word not in self._tried],
            lines_never_run=own.never_run() if self.is_traced else None,
            lines_never_run_by_file={
                Path(f).name: each.never_run() for f, each in self._lines.items()
            },
            ranges=ranges,
            assumptions=assumptions,
        )

    def statement(self, seconds_an_instance: float) -> Iterator[str]:
        method = self.method
        yield f"Coverage of {method.spec.label}: {'; '.join(self._amounts())}."
        if sets := "; ".join(self._exhausted.values()):
            is_choosy = self._skips or method.format == "judge"
            yield f"  Exhaustive{', among the boards that it takes' if is_choosy else ''}: {sets}."
        if words := "; ".join(self._words()):
            yield f"  Rules and features: {words}."
        if reach := "; ".join(self._reach(seconds_an_instance)):
            yield f"  Reach: {reach}."
        for file, lines in self._lines.items():
            never = _ranges(lines.never_run()) or "none"
            yield f"  Lines of {Path(file).name} that never ran: {never}."

    @property
    def _traits(self) -> tuple[str, ...]:
        return self.problem.known_traits if issubclass(self.problem, Board) else ()

    def _amounts(self) -> Iterator[str]:
        yield counted(self.settled, noun_of(self.problem))
        if self._largest and self._longest:
            is_one = self._longest is self._largest
            longest = "" if is_one else f", the longest {_measured(self._longest)}"
            yield f"the largest {_measured(self._largest)}{longest}"
        if self.probed:
            yield f"{counted(self.probed, 'solution')} probed"

    def _words(self) -> Iterator[str]:
        method, facts = self.method, self.as_data({}, [])
        declared = {word for each in method.declared for word in each.takes if method.spec.declares}
        declared.update(self._traits)
        untried = facts["not_tried"]
        groups = {
            "tried": facts["tried"],
            "not tried": [word for word in untried if word in declared],
            "not declared, so not tried": [word for word in untried if word not in declared],
        }
        if issubclass(self.problem, GraphProblem) and not self._saw_graphs:
            groups["not tried"].append("graphs")
        return (f"{title}: {', '.join(words)}" for title, words in groups.items() if words)

    def _reach(self, seconds: float) -> Iterator[str]:
        method, noun = self.method, noun_of(self.problem)
        if self.left_out:
            yield (
                f"no verdict within the limits ({seconds:.2g} s) on "
                f"{counted(len(self.left_out), noun)}, the smallest "
                f"{_measured(min(self.left_out, key=size_of))}, so larger ones like them were "
                "left out"
            )
        if self._skips:
            yield f"it skipped {counted(len(self._skips), noun)} ({self._skips[0]})"
        if method.format and method.format != "json":
            sides = f", with sides up to {method.sides[-1]}" if method.sides else ""
            yield f"only {exchange.FORMATS[method.format]}{sides}"


def _side(instance: Problem) -> int:
    return max(sides_of(instance), default=0)


def _measured(instance: Problem) -> str:
    size = size_of(instance)
    if isinstance(instance, Board):
        return extent(instance) or f"of {counted(size, 'node')}"
    return f"of size {size}"


def _ranges(numbers: Sequence[int]) -> str:
    runs = (list(run) for _, run in groupby(enumerate(numbers), lambda each: each[1] - each[0]))
    ends = (dict.fromkeys([run[0][1], run[-1][1]]) for run in runs)
    return ", ".join("-".join(map(str, each)) for each in ends)
