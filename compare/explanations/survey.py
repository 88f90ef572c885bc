"""The roles of a model's lines, over the instances of a search."""

import math
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from compare.display.terminal import progress
from compare.explanations.effects import effect
from compare.explanations.report import Explanation, Row, implication, named, never_ran, written
from compare.methods.plugins.user_code import is_users_file
from compare.methods.specs import MethodLike
from compare.outcomes import Outcome
from compare.runs import Limits
from compare.search.diagnosis import blamed_groups
from compare.search.loop import Loop
from compare.search.request import SEARCH_SECONDS, Request
from compare.search.shrinking import Descent, Pass
from compare.verdicts import EXIT_STATUS
from compare.workers.jobs import Inspect, Load, Unfinished
from compare.workers.pool import execute, prepare
from formulations.analysis.effects import SEEDS, efforts
from formulations.analysis.roles import UNKNOWN, WITH_HELPERS, CheckedLines, Finding, on_lines
from formulations.analysis.traced import Line, share
from problems import Budget, InputError, Problem
from problems.boards.board import Board
from problems.errors import counted
from problems.hooks import (
    complexity_of,
    key_of,
    noun_of,
    own_moves,
    size_of,
)
from problems.schema.shrinking import PASSES, candidates

_CHECK_SHARE = 0.2  # of the time
_INSTANCE_SECONDS, _MODERATE_SECONDS = 0.8, 0.15
# Instances, before finding nothing counts. Draws are for a model of boards that has helpers.
_LEAST_PROVED, _LEAST_DRAWN = {"implied": 20, "prunes": 10}, 40
_MOST_ALIKE = 6  # small boards of one size, under the same rules
_SMALL, _LISTED_CELLS, _DRAWN_CELLS = 6, 12, 40  # a size that is never too large; two of boards
_MOST_IMPLYING, _MEASURED = 8, 3  # instances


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
        self._loop = Loop(replace(request, search_seconds=_CHECK_SHARE * self._seconds), [model])
        self._notes: list[str] = []
        self._failure, self._is_spent = 0, False  # the source has no more instances
        self._trouble = ""  # why the model last failed to answer a question
        self._most_listed = _LISTED_CELLS if issubclass(request.problem, Board) else math.inf
        self._timed: list[tuple[float, Problem]] = []  # the solved instances, quickest first
        self._suspected: set[Line] = set()
        self._wrong: dict[Line, str] = {}  # the evidence
        self._shown: dict[Line, _Shown] = {}  # the strongest finding, on the smallest instance
        self._tried: dict[Line, dict[Hashable, Problem]] = defaultdict(dict)  # with a proof
        self._drawn = Counter[Line]()  # instances that were tried without one
        self._needs_draws = False

    def explanation(self) -> Explanation:
        """Each stage has a share of the time that is left."""
        self._check()
        budget = Budget((1 - _CHECK_SHARE) * self._seconds)
        self._find_roles(budget)
        measured = [case.instance for case in self._request.given] or self._moderate(budget)
        for instance, time_for_it in _stage(measured, share(budget, 8), "dropping lines"):
            self._judge(instance, time_for_it, only_draws=False)
        for line in self._unsettled():
            proved, drawn = self._counted(len(self._tried[line])), self._drawn[line]
            text = f"the time was too short: only {proved} had a proof, and {drawn} more had draws"
            self._shown[line] = self._shown[line]._replace(finding=Finding("unknown", text))
        spare = self._lines("implied", "prunes")
        implied = self._implying(share(budget, 1.8))
        for line, time_for_it in _stage(self._lines("needed"), share(budget, 5 if spare else 1)):
            self._shown[line] = self._shrunk(line, self._shown[line], time_for_it)
        effects = self._effects(measured, spare, budget) if spare else {}
        if len(implied) > 1:
            self._notes.append("Each role needs the other lines, so delete one at a time.")
        if self._trouble and not self._shown:
            self._notes.append(self._trouble)
        idle = self._loop.coverage()[0]["lines_never_run_by_file"]
        unseen = never_ran([*self._shown, *self._wrong], idle)
        rows = {line: Row(*line, "unknown", "it never ran") for line in unseen}
        for line, (_, finding) in self._shown.items():
            evidence = self._evidence(line, implied) + effects.get(line, "")
            rows[line] = Row(*line, finding.role, evidence)
        rows |= {line: Row(*line, "wrong", evidence) for line, evidence in self._wrong.items()}
        return Explanation(
            tuple(rows[line] for line in sorted(rows)), tuple(self._notes), self._failure
        )

    def _check(self) -> None:
        """Search as `check` does."""
        total = 0
        failed: Outcome | None = None
        with closing(self._loop.outcomes()) as outcomes:
            for outcome in progress(outcomes, None, "checking"):
                total, run = total + 1, outcome.runs[0]
                if run.proved and run.seconds["cpu"] < _MODERATE_SECONDS:
                    self._timed.append((run.seconds["cpu"], outcome.instance))
                failed = failed or (outcome if outcome.counterexample else None)
        self._timed.sort(key=lambda each: each[0])
        if failed and (found := failed.counterexample):
            self._failure = EXIT_STATUS[failed.verdict]
            is_tight = (found.diagnosis or "").startswith("too tight")
            if not (is_tight and self._blame(found.instance, found.runs[1].witness, found.reason)):
                self._notes += [f"The check fails on {written(found.instance)}", found.explanation]
        else:
            self._notes.append(f"The check found no wrong answer on {self._counted(total)}.")

    def _blame(self, instance: Problem, better: Any, reason: str, *others: Problem) -> bool:
        """Whether a further line is wrong."""
        others += tuple(each for _, each in self._timed[-50:])
        groups = blamed_groups(self._spec, instance, better, others, self._request.limits)
        lines = set() if isinstance(groups, str) else {group[:2] for group in groups}
        new = lines - self._wrong.keys()
        for line in new:
            partners = f", together with {named(lines - {line}, line)}" if len(lines) > 1 else ""
            self._wrong[line] = f"it changes the answer{partners}: {reason}, on {written(instance)}"
        if new:  # what the others seemed to do may have been its doing
            for line in self._shown.keys() - self._lines("needed"):
                self._shown[line] = _Shown(instance, UNKNOWN)
            self._tried.clear()
        return bool(new)

    def _find_roles(self, budget: Budget) -> None:
        """First on boards that are small enough for proofs, and then on larger ones. Each of the
        two rounds goes on for longer while a role rests on too few instances."""
        asked, alike = set[Hashable](), Counter[Hashable]()
        rounds = (
            (0, _LISTED_CELLS, share(budget, 5)),
            (_LISTED_CELLS, _DRAWN_CELLS, share(budget, 2.5)),
        )
        longest = share(budget, 1.5)
        for fewest, most, usual in rounds:
            for step in progress(self._loop.source.steps(), None, "dropping lines"):
                is_enough = len(asked) >= _LEAST_DRAWN and not self._unsettled(bool(fewest))
                if longest.expired() or (usual.expired() and is_enough):
                    break
                instance, size = step.instance, size_of(step.instance)
                if isinstance(instance, Board):
                    alike[kind := (size, instance.rules)] += size <= _SMALL
                    if not fewest < size <= most or alike[kind] > _MOST_ALIKE:
                        continue
                if key_of(instance) not in asked and self._is_regular(instance):
                    asked.add(key_of(instance))
                    self._judge(
                        instance, longest.within(_INSTANCE_SECONDS), size > self._most_listed
                    )
            else:
                self._is_spent = True

    def _judge(self, instance: Problem, budget: Budget, only_draws: bool) -> None:
        size, seconds = size_of(instance), budget.remaining()
        needed = (n for n in self._lines("needed") if size_of(self._shown[n].instance) <= size)
        found = self._ask(instance, budget, CheckedLines.roles, {*self._wrong, *needed}, only_draws)
        if seconds > _INSTANCE_SECONDS / 2 > 4 * budget.remaining() and UNKNOWN in found.values():
            self._most_listed = min(self._most_listed, max(size - 1, _SMALL))
        self._record(instance, found)

    def _unsettled(self, counts_draws: bool = True) -> list[Line]:
        """The lines whose role rests on too few instances."""
        least_drawn = _LEAST_DRAWN if counts_draws and self._needs_draws else 0
        return [
            line
            for role, least in ({} if self._is_spent else _LEAST_PROVED).items()
            for line in self._lines(role)
            if len(self._tried[line]) < least or self._drawn[line] < least_drawn
        ]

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
            self._needs_draws |= finding == WITH_HELPERS and isinstance(instance, Board)
            if finding.role == "unknown":
                self._drawn[line] += 1
            else:
                self._tried[line][key_of(instance)] = instance
            known = self._shown.setdefault(line, _Shown(instance, finding))
            gain = finding.strength - known.finding.strength
            if gain > 0 or (gain == 0 and complexity_of(instance) < complexity_of(known.instance)):
                self._shown[line] = _Shown(instance, finding)

    def _follow(self, line: Line, shown: _Shown) -> bool:
        """Dropping a right line may also undo a mistake, so the blame is worked out afresh."""
        self._suspected.add(line)
        small, finding = self._shrunk(line, shown, Budget(self._seconds / 10))
        reason = f"the model rejects {finding.text}, which is valid and better"
        is_new = self._blame(small, finding.witness, reason, shown.instance)
        if not self._failure:
            self._notes = (
                [] if is_new else [f"No line can be named, but {reason}, on {written(small)}"]
            )
        self._failure = 1
        return is_new

    def _shrunk(self, line: Line, shown: _Shown, budget: Budget) -> _Shown:
        def shows_it(instance: Problem) -> bool:
            nonlocal shown
            only_draws = shown.finding.role == "needed" and size_of(instance) > self._most_listed
            question = CheckedLines.roles, self._shown.keys() - {line}, only_draws
            found = self._ask(instance, budget.within(_INSTANCE_SECONDS), *question)
            if is_alike := found.get(line, UNKNOWN).role == shown.finding.role:
                shown = _Shown(instance, found[line])
            return is_alike

        def guided(instance: Problem) -> Iterator[Problem]:
            return instance.smaller(
                [] if shown.finding.witness is None else [shown.finding.witness]
            )

        passes: list[Pass] = [guided]
        if (neighbours := self._loop.source.neighbours) and not own_moves(shown.instance):
            passes = [partial(candidates, neighbours.schema, each) for each in PASSES]
        Descent(shown.instance, shows_it, budget.remaining()).run(passes)
        return shown

    def _implying(self, budget: Budget) -> dict[Line, set[Line] | None]:
        """Those of several instances together. Large ones come first: on a tiny one, a line may
        have nothing to do. After one that takes too long, the next is far smaller."""
        found: dict[Line, set[Line] | None] = dict.fromkeys(self._lines("implied"))
        left = {
            line: sorted(
                (i for i in self._tried[line].values() if size_of(i) <= self._most_listed),
                key=complexity_of,
            )
            for line in found
        }
        for attempt in range(_MOST_IMPLYING):
            for line, time_for_it in _stage([n for n in left if left[n]], budget, "implications"):
                question = CheckedLines.implying, line, found[line] or set()
                answer = self._ask(left[line].pop(), time_for_it, *question)
                if not isinstance(answer, set):
                    del left[line][2 * len(left[line]) // 3 + 1 :]
                elif answer or not attempt:  # that it needs no line means little on a small one
                    found[line] = answer
        return found

    def _moderate(self, budget: Budget) -> list[Problem]:
        """The slowest of the checked instances that there will be time to measure."""
        runs = _MEASURED * SEEDS * (1 + len(self._lines("implied", "prunes")))
        most = budget.remaining() / (6 * runs)
        return [instance for seconds, instance in self._timed if seconds < most][-_MEASURED:]

    def _effects(
        self, instances: list[Problem], lines: list[Line], budget: Budget
    ) -> dict[Line, str]:
        stage = _stage(instances, budget, "measuring")
        measured = [self._ask(each, time_for_it, efforts, lines) for each, time_for_it in stage]
        pairs = {n: [(each[None], each[n]) for each in measured if n in each] for n in lines}
        return {line: f"\n{effect(each)}" for line, each in pairs.items() if each}

    def _ask(self, instance: Problem, budget: Budget, *question: Any) -> Any:
        """As `on_lines` answers; an empty dict if the model skips the instance or fails on it."""
        if not (seconds := budget.remaining()):
            return {}
        limits, arguments = self._request.limits.within(seconds), (is_users_file, set(self._wrong))
        try:
            return execute(
                Inspect(self._spec, instance, limits, on_lines, arguments + question)
            ).found
        except Unfinished as failure:
            self._trouble = f"{failure}."
            return {}

    def _evidence(self, line: Line, implied: dict[Line, set[Line] | None]) -> str:
        (instance, finding), tried = self._shown[line], self._tried[line].values()
        example = f"{finding.text}, on {written(instance)}"
        proved = f"{self._counted(len(tried))} of size up to {max(map(size_of, tried), default=0)}"
        drawn = (
            f"\nOn {self._drawn[line]} more, solutions were only drawn" if self._drawn[line] else ""
        )
        return {
            "needed": f"without it, {example}",
            "implied": f"on {proved}, {implication(line, implied)}{drawn}",
            "prunes": f"it changed no optimum on {proved}, but removes {example}",
        }.get(finding.role, finding.text)

    def _lines(self, *roles: str) -> list[Line]:
        return [line for line, each in self._shown.items() if each.finding.role in roles]

    def _counted(self, number: int) -> str:
        return counted(number, noun_of(self._request.problem))


def _stage(
    items: list[Any], budget: Budget, name: str = "shrinking"
) -> Iterator[tuple[Any, Budget]]:
    """Each item, with an equal share of the time that is left."""
    for done, item in enumerate(progress(items, len(items), name)):
        yield item, share(budget, len(items) - done)
