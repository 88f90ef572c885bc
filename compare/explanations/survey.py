"""The roles of a model's lines, over the instances of a search."""

import linecache
import math
import re
import time
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from itertools import chain
from random import Random
from typing import Any, NamedTuple

from compare.display.terminal import progress
from compare.explanations.effects import effect
from compare.explanations.report import Explanation, Row, context, implication, named
from compare.methods.plugins.user_code import is_users_file
from compare.methods.specs import MethodLike
from compare.outcomes import Counterexample, Outcome
from compare.runs import Limits
from compare.search.diagnosis import blamed_groups
from compare.search.loop import Loop
from compare.search.request import SEARCH_SECONDS, Request
from compare.search.shrinking import Descent, Pass
from compare.verdicts import EXIT_STATUS
from compare.workers.jobs import Inspect, Load, Unfinished
from compare.workers.pool import execute, prepare
from formulations.analysis.effects import efforts
from formulations.analysis.roles import UNKNOWN, Finding, implying, roles
from formulations.analysis.traced import Line
from problems import InputError, Problem
from problems.boards.board import Board
from problems.errors import counted
from problems.files.instances import file_text
from problems.hooks import (
    complexity_of,
    expression_of,
    key_of,
    noun_of,
    own_moves,
    rules_of,
    size_of,
)
from problems.schema.shrinking import PASSES, candidates

_SHARE = 0.3  # of the time, each: to check, to find roles and implications, and to measure
_SMALL_SHARE = 0.1  # to shrink
_INSTANCE_SECONDS, _BLAME_SECONDS, _MODERATE_SECONDS = 1.0, 10.0, 0.15
_LEAST_ASKED, _LEAST_TRIED = 40, 20  # instances: in all, and before finding nothing counts
_SMALL, _MOST_CELLS = 6, 20  # a size that is never too large; the largest board
_IMPLYING_SECONDS, _MOST_IMPLYING = 3.0, 8  # for one line: on an instance, and instances
_MOST_OVERTIME = 20.0  # seconds, to reach that many
_MEASURED = 3  # instances
_ADDS = re.compile(
    r"^[^#]*\b(model|formula)(\.([Aa]dd(?!_?[HhDd])|append|extend)| \+=)(?!.*weight)"
)


class _Shown(NamedTuple):
    instance: Problem
    finding: Finding


class Survey:
    def __init__(self, request: Request, model: MethodLike) -> None:
        self._request, self._spec = request, prepare(model, request.problem)
        declared = execute(Load(self._spec, None, Limits(seconds=1), request.problem))
        if not any(each.builds_model for each in declared):
            raise InputError(
                f"{self._spec.label} builds no single model, so it has no lines to explain"
            )
        self._seconds = request.search_seconds or SEARCH_SECONDS
        self._loop = Loop(replace(request, search_seconds=_SHARE * self._seconds), [model])
        self._notes: list[str] = []
        self._failure, self._least_tried = 0, _LEAST_TRIED
        self._trouble = ""  # why the model last failed to answer a question
        self._suspected: set[Line] = set()
        self._wrong: dict[Line, str] = {}  # the evidence
        self._shown: dict[Line, _Shown] = {}  # the strongest finding, on the smallest instance
        self._tried: dict[Line, list[Problem]] = defaultdict(list)
        self._instances: list[Problem] = []  # on which all lines were judged

    def explanation(self) -> Explanation:
        checked = self._check()
        quick = checked[: len(checked) // 2 + 1]
        self._find_roles(Random(self._request.limits.seed).sample(quick, len(quick)))
        measured = [case.instance for case in self._request.given] or checked[-_MEASURED:]
        seconds = max(3 * _INSTANCE_SECONDS, _SMALL_SHARE * self._seconds) / max(1, len(measured))
        for instance in measured:  # whatever their size
            self._record(instance, self._ask(instance, seconds, roles, self._lines("needed")))
        for line in self._lines("implied") + self._lines("prunes"):
            if (tried := len(self._tried[line])) < self._least_tried:
                text = f"the time was too short: only {self._counted(tried)} had it"
                self._shown[line] = self._shown[line]._replace(finding=Finding("unknown", text))
        needed = self._lines("needed")
        for line in progress(needed, len(needed), "shrinking"):
            self._shown[line] = self._shrunk(line, self._shown[line], _SMALL_SHARE / len(needed))
        implied = self._implying()
        effects = self._effects(measured)
        if len(implied) > 1:
            self._notes.append("Each role needs the other lines, so delete one at a time.")
        if self._trouble and not self._shown:
            self._notes.append(self._trouble)
        never = f"it never ran, on {self._counted(len(self._instances))}"
        rows = {line: Row(*line, "unknown", never) for line in self._never_ran()}
        for line, (_, finding) in self._shown.items():
            evidence = [self._evidence(line, implied), *effects.get(line, ())]
            rows[line] = Row(*line, finding.role, "\n".join(evidence))
        rows |= {line: Row(*line, "wrong", evidence) for line, evidence in self._wrong.items()}
        return Explanation(
            tuple(rows[line] for line in sorted(rows)), tuple(self._notes), self._failure
        )

    def _check(self) -> list[Problem]:
        """Search as `check` does. It gives the instances that were soon solved, quickest first."""
        timed, total = [], 0
        failed: Outcome | None = None
        with closing(self._loop.outcomes()) as outcomes:
            for total, outcome in enumerate(progress(outcomes, None, "checking"), start=1):
                if outcome.runs[0].proved and outcome.runs[0].seconds["cpu"] < _MODERATE_SECONDS:
                    timed.append((outcome.runs[0].seconds["cpu"], total, outcome.instance))
                failed = failed or (outcome if outcome.counterexample else None)
        if failed and (found := failed.counterexample):
            self._failure = EXIT_STATUS[failed.verdict]
            if not self._blamed_for(found, [instance for *_, instance in timed]):
                self._notes += [f"The check fails on {_text(found.instance)}", found.explanation]
        else:
            self._notes.append(f"The check found no wrong answer on {self._counted(total)}.")
        return [instance for *_, instance in sorted(timed)]

    def _blamed_for(self, found: Counterexample, others: list[Problem]) -> bool:
        is_tight = (found.diagnosis or "").startswith("too tight")
        return is_tight and self._blame(found.instance, found.runs[1].witness, found.reason, others)

    def _blame(self, instance: Problem, better: Any, reason: str, others: list[Problem]) -> bool:
        limits = self._request.limits.within(_BLAME_SECONDS)
        groups = blamed_groups(self._spec, instance, better, others[:50], limits)
        lines = set() if isinstance(groups, str) else {group[:2] for group in groups}
        new = lines - self._wrong.keys()
        for line in new:
            partners = f", together with {named(lines - {line}, line)}" if len(lines) > 1 else ""
            self._wrong[line] = f"it changes the answer{partners}: {reason}, on {_text(instance)}"
        if new:  # what the others seemed to do may have been its doing
            for line in self._shown.keys() - self._lines("needed"):
                self._shown[line] = _Shown(instance, UNKNOWN)
            self._tried.clear()

        return bool(new)

    def _find_roles(self, checked: list[Problem]) -> None:
        """On the quicker of the checked instances, and then on more from the same source."""
        more = (step.instance for step in self._loop.source.steps() if not step.probe)
        too_large = _MOST_CELLS + 1 if issubclass(self._request.problem, Board) else math.inf
        deadline, asked = time.monotonic() + _SHARE * self._seconds, set[Hashable]()
        for instance in progress(chain(checked, more), None, "dropping lines"):
            if time.monotonic() > deadline and len(asked) >= _LEAST_ASKED:
                return
            if time.monotonic() > deadline + _MOST_OVERTIME:
                return
            if (
                size_of(instance) >= too_large
                or key_of(instance) in asked
                or not self._is_regular(instance)
            ):
                continue
            asked.add(key_of(instance))
            found = self._ask(instance, _INSTANCE_SECONDS, roles, self._lines("needed"))
            if 2 * list(found.values()).count(UNKNOWN) > len(found):
                too_large = max(size_of(instance), _SMALL + 1)
            elif found:
                self._instances.append(instance)
            self._record(instance, found)
        self._least_tried = 1  # there are no more

    def _is_regular(self, instance: Problem) -> bool:
        neighbours = self._loop.source.neighbours
        if not neighbours or neighbours.is_validated:
            return True
        try:
            return not any(each.sure for each in neighbours.broken(instance))
        except (TypeError, LookupError, AttributeError):  # a generator's draw, of another shape
            return True

    def _record(self, instance: Problem, found: dict[Line, Finding]) -> None:
        for line, finding in found.items():
            if finding.role == "wrong":
                if line not in self._suspected and self._follow(line, _Shown(instance, finding)):
                    return
                finding = Finding(
                    "unknown", "without it, the model finds what a wrong line rejects"
                )
            if finding.role != "unknown" and not any(
                instance is each for each in self._tried[line]
            ):
                self._tried[line].append(instance)
            known = self._shown.setdefault(line, _Shown(instance, finding))
            gain = _strength(finding) - _strength(known.finding)
            if gain > 0 or (gain == 0 and complexity_of(instance) < complexity_of(known.instance)):
                self._shown[line] = _Shown(instance, finding)

    def _follow(self, line: Line, shown: _Shown) -> bool:
        """Dropping a right line may also undo a mistake, so the blame is worked out afresh."""
        self._suspected.add(line)
        small, finding = self._shrunk(line, shown, _SMALL_SHARE)
        reason = f"the model rejects {finding.text}, which is valid and better"
        is_new = self._blame(small, finding.better, reason, [shown.instance, *self._instances])
        if not self._failure:
            self._notes = (
                [] if is_new else [f"No line can be named, but {reason}, on {_text(small)}"]
            )
        self._failure = 1
        return is_new

    def _shrunk(self, line: Line, shown: _Shown, share: float) -> _Shown:
        def shows_it(instance: Problem) -> bool:
            nonlocal shown
            found = self._ask(instance, _INSTANCE_SECONDS, roles, self._shown.keys() - {line})
            if is_alike := found.get(line, UNKNOWN).role == shown.finding.role:
                shown = _Shown(instance, found[line])
            return is_alike

        passes: list[Pass] = [lambda instance: instance.smaller([])]
        if (neighbours := self._loop.source.neighbours) and not own_moves(shown.instance):
            passes = [partial(candidates, neighbours.schema, each) for each in PASSES]
        Descent(shown.instance, shows_it, max(2.0, share * self._seconds)).run(passes)
        return shown

    def _implying(self) -> dict[Line, set[Line] | None]:
        """Those of several instances together. Large ones come first: on a tiny one, a line may
        have nothing to do. After one that takes too long, the next is far smaller."""
        found: dict[Line, set[Line] | None] = dict.fromkeys(self._lines("implied"))
        seconds = max(_IMPLYING_SECONDS, _SHARE * self._seconds / max(1, len(found)))
        for line in progress(list(found), len(found), "implications"):
            left, deadline = (
                sorted(self._tried[line], key=complexity_of),
                time.monotonic() + seconds,
            )
            for _ in range(_MOST_IMPLYING):
                if not left or time.monotonic() > deadline:
                    break
                answer = self._ask(
                    left.pop(), _IMPLYING_SECONDS, implying, {line: found[line] or set()}
                )
                found |= answer
                left = left if answer else left[: 2 * len(left) // 3]
        return found

    def _effects(self, instances: list[Problem]) -> dict[Line, list[str]]:
        if not (lines := self._lines("implied") + self._lines("prunes")):
            return {}
        seconds = max(3 * _INSTANCE_SECONDS, _SHARE * self._seconds) / max(1, len(instances))
        measured = [
            self._ask(each, seconds, efforts, lines)
            for each in progress(instances, len(instances), "measuring")
        ]
        pairs = {
            line: [(each[None], each[line]) for each in measured if line in each] for line in lines
        }
        return {line: [effect(each)] for line, each in pairs.items() if each}

    def _ask(
        self, instance: Problem, seconds: float, function: Callable[..., Any], argument: Any
    ) -> dict[Any, Any]:
        """Nothing, if the model skips the instance or fails on it."""
        arguments = (is_users_file, set(self._wrong), argument)
        try:
            return execute(
                Inspect(
                    self._spec, instance, self._request.limits.within(seconds), function, arguments
                )
            ).found
        except Unfinished as failure:
            self._trouble = f"{failure}."
            return {}

    def _evidence(self, line: Line, implied: dict[Line, set[Line] | None]) -> str:
        (instance, finding), tried = self._shown[line], self._counted(len(self._tried[line]))
        example = f"{finding.text}, on {_text(instance)}"
        return {
            "needed": f"without it, {example}",
            "implied": f"on all of {tried}, {implication(line, implied)}",
            "prunes": f"it changed no optimum on {tried}, but removes {example}",
        }.get(finding.role, finding.text)

    def _lines(self, role: str) -> list[Line]:
        return [line for line, each in self._shown.items() if each.finding.role == role]

    def _counted(self, number: int) -> str:
        return counted(number, noun_of(self._request.problem))

    def _never_ran(self) -> Iterator[Line]:
        """Of the lines near the others, those that look as if they add constraints."""
        seen = [*self._shown, *self._wrong]
        for file in {file for file, _ in seen}:
            near = context(file, [number for each, number in seen if each == file])
            yield from ((file, n) for n in near if _ADDS.search(linecache.getline(file, n)))


def _strength(finding: Finding) -> int:
    """An `unknown` with a reason of its own has shown that the line removes something."""
    order = ["implied", "unknown", "prunes", "needed"]
    return -1 if finding == UNKNOWN else order.index(finding.role)


def _text(instance: Problem) -> str:
    if not isinstance(instance, Board):
        return expression_of(instance)
    rules = "".join(f", {rule}" for rule in sorted(rules_of(instance)))
    return f"this board{rules}:\n{file_text(instance)[0].strip()}"
