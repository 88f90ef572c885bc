"""Which lines of code made the constraints and domains that reject a valid witness."""

import linecache
import sys
from collections import Counter
from collections.abc import Callable, Collection
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple, TypeVar

from formulations.analysis.encoding import Decoding, Encoding
from formulations.analysis.inversion import inverted
from formulations.engines.formulation import Formulation
from formulations.engines.interface import Decoder, InvalidModel, Query
from problems import Budget, Problem

_MOST_LINES = 6
_SECONDS_A_QUERY, _SECONDS_A_STAGE = 0.3, 1.5

T = TypeVar("T")


class _Restriction(NamedTuple):
    """A constraint, or the domains of the integer variables that one line of code made."""

    line: int
    constraint: int | None = None
    variables: tuple[int, ...] = ()

    @property
    def place(self) -> tuple[int, bool]:
        return self.line, bool(self.variables)


def rejecting_lines(method: Formulation, instance: Problem, budget: Budget, witness: Any) -> str:
    """The end of a sentence that names an irreducible set of them, or "" if that cannot be done."""
    file = method.source_file
    model, decode, constraints, domains = _traced_build(method, instance, file)
    decoding = Decoding(method, model, decode, {i for each in domains for i in each.variables})
    if values := Encoding(decoding, instance).values_for(witness):
        ways = [values]
    else:
        starts = _starts(method, model, decoding, budget.within(_SECONDS_A_QUERY))
        ways = inverted(decoding, instance, witness, starts, budget.within(_SECONDS_A_STAGE))
    if not ways:
        return ""

    def rejects(lifted: Collection[_Restriction], within: Budget = budget) -> bool:
        dropped = [each.constraint for each in lifted if each.constraint is not None]
        queries = (
            Query(way, dropped, [i for each in lifted for i in each.variables]) for way in ways
        )
        return not within.expired() and all(
            method.ask(model, query, within.within(_SECONDS_A_QUERY)).status == "infeasible"
            for query in queries
        )

    def can_widen(domain: _Restriction) -> bool:
        try:
            rejects({domain})
        except InvalidModel:  # one of its variables serves as a literal, or a sum would overflow
            return False
        return True

    statuses = {method.ask(model, Query(way), budget).status for way in ways}
    if statuses != {"infeasible"}:
        allowed = bool(statuses & {"optimal", "feasible"})
        return "; its constraints allow that witness, so look at the objective" * allowed
    everything = [*filter(can_widen, domains), *constraints]

    def core_of(groups: list[list[_Restriction]]) -> list[_Restriction]:
        """If the time runs out, the set still rejects the witness, but may be reducible."""
        stage = budget.within(_SECONDS_A_STAGE)
        kept = _irreducible(groups, lambda rest: rejects(set(everything).difference(*rest), stage))
        return [each for group in kept for each in group]

    by_line: dict[tuple[int, bool], list[_Restriction]] = {}
    for each in everything:
        by_line.setdefault(each.place, []).append(each)
    core = core_of([[each] for each in core_of(list(by_line.values()))])
    return _sentence(core, file) if core else ""


def _starts(
    method: Formulation, model: Any, decoding: Decoding, budget: Budget
) -> list[dict[int, int]]:
    """From where to seek a witness's values: a solution, and each end of the domains."""
    decoding.witness({})
    highest = {i: int(high) for i, (low, high) in decoding.domains.items() if high - low == 1}
    if not (answer := method.ask(model, Query(), budget)).is_solved:
        return [{}, highest]
    return [{i: int(answer.solver.at(i)) for i in decoding.domains}, {}, highest]


def _sentence(core: list[_Restriction], file: str) -> str:
    def remark(is_domain: bool, times: int) -> str:
        return "  (the domain)" if is_domain else f"  ({times} constraints)" * (times > 1)

    places = Counter(each.place for each in core)
    lines = [
        f"\n  {Path(file).name}, line {line}: {linecache.getline(file, line).strip()}"
        + remark(is_domain, places[line, is_domain])
        for line, is_domain in sorted(places, key=lambda place: (not place[1], place[0]))
    ]
    if len(lines) > _MOST_LINES:
        lines[_MOST_LINES:] = [f"\n  and {len(lines) - _MOST_LINES} more lines"]
    return f"; {'together these rule' if len(core) > 1 else 'this rules'} it out:{''.join(lines)}"


def _traced_build(
    method: Formulation, instance: Problem, file: str
) -> tuple[Any, Decoder, list[_Restriction], list[_Restriction]]:
    """Build the model, noting which line of the file added each constraint and each domain."""
    model = method.new_model()
    lines: list[int] = []  # for each constraint
    ranged: dict[int, list[int]] = {}  # variables by line
    current = 0

    def made(frame: FrameType, event: str, variables: Any) -> Any:
        if event == "return" and variables is not None:
            reader = method.solution(model, lambda index: 0)
            reader.value(variables)
            ranged.setdefault(current, []).extend(reader.read)
        return made

    def trace(frame: FrameType, event: str, _: Any) -> Any:
        nonlocal current
        if frame.f_code.co_filename != file:
            return made if frame.f_code.co_name in method.range_makers else None
        lines.extend([current] * (method.constraints(model) - len(lines)))
        current = frame.f_back.f_lineno if event == "return" and frame.f_back else frame.f_lineno
        return trace

    previous = sys.gettrace()
    sys.settrace(trace)
    try:
        decode = method.fill(instance, model)
    finally:
        sys.settrace(previous)
    constraints = [_Restriction(line, index) for index, line in enumerate(lines)]
    domains = [_Restriction(line, None, tuple(made)) for line, made in ranged.items()]
    return model, decode, constraints, domains


def _irreducible(core: list[T], rejects: Callable[[list[T]], bool]) -> list[T]:
    """Drop members in runs of halving length, for as long as the rest still reject the witness."""
    run = len(core)
    while run:
        start = 0
        while start < len(core):
            rest = core[:start] + core[start + run :]
            if rejects(rest):
                core = rest
            else:
                start += run
        run //= 2
    return core
