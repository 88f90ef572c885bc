"""`auto`: two methods work on one instance until there is a proof. Neither loses its work.

The first, the leader, runs in the worker. Whenever it looks at the clock, its rival may get a turn
in a process of its own. With more than one worker, the two run side by side.
"""

import math
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Any

from compare.methods.auto.merging import is_proof, merged
from compare.methods.auto.stages import Forked, Notes, StageBudget, attempt
from problems import Budget, Method, Problem, Result
from problems.contract.method import Ability, Stage
from problems.hooks import size_of

_HEAD_START, _SHORT_HEAD_START = 0.2, 0.05  # seconds, in which an easy instance needs no rival
_LEADERS_TURN, _BETWEEN_LOOKS = 0.1, 0.01
_HANDING_IN = 0.3  # seconds past the limit for the rival's answer
_STAND_IN_SECONDS = 2.0  # for a rival, in place of compiling the leader
_STAND_IN_CELLS_A_SECOND = 2500  # a larger model would still be building when that time is up


@dataclass(frozen=True, kw_only=True)
class Auto(Method):
    """`function(instance, seconds)` gives the leader and its rival."""

    side = "auto"

    def refusal(self, instance: Problem, task: Ability = "solve") -> str | None:
        return None if task == "solve" else "it only solves"

    def warm_up(self) -> None:
        pass

    def stages(self, instance: Problem, seconds: float) -> list[Stage]:
        return self.function(instance, seconds)

    def solve(self, instance: Problem, budget: Budget) -> Result:
        leader, *rivals = self.stages(instance, budget.remaining())
        if rivals:
            with _Race(instance, budget, leader, *rivals) as race:
                return race.result()
        budget.runner.warm_up(leader, may_compile=True)
        return attempt(leader, instance, budget).credited_to(leader)


class _Race(ExitStack):
    """One stage's solution and the other's bound make a proof too."""

    def __init__(self, instance: Problem, budget: Budget, leader: Stage, rival: Stage) -> None:
        super().__init__()
        self._instance, self._budget, self._leader, self._rival = instance, budget, leader, rival
        self._results: list[tuple[Stage, Result]] = []
        self._best = Notes()
        self._rivals_notes = Notes()
        head_start = _HEAD_START if budget.workers == 1 else _SHORT_HEAD_START
        self._last_look, self._next_look = 0.0, head_start if rival.share else math.inf
        self._deadline = budget.elapsed() + budget.remaining()
        self._is_over = False

    def result(self) -> Result:
        budget = self._budget
        seconds = min(_STAND_IN_SECONDS, budget.remaining() / 4)
        is_small = size_of(self._instance) <= _STAND_IN_CELLS_A_SECOND * seconds
        if not budget.runner.warm_up(self._leader, may_compile=not is_small):
            budget.runner.warm_up(self._rival, may_compile=True)
            if is_proof(result := self._with(self._rival, budget.within(seconds), lambda: False)):
                return result
            budget.runner.warm_up(self._leader, may_compile=True)
        result = self._with(self._leader, budget, self._look)
        has_rival = "_process" in vars(self)
        if is_proof(result) or (budget.expired() and not has_rival):
            return result
        budget.note(witness=result.witness)  # in case the worker is killed while it waits
        while not is_proof(result := self._with_rivals_result()) and self._process.result is None:
            if budget.elapsed() > self._deadline + _HANDING_IN:
                break
            if self._best.is_closed:
                self._process.ask_to_end()
            self._process.run_for(_BETWEEN_LOOKS, then_pause=False)
        return result

    def _with(self, stage: Stage, budget: Budget, is_over: Callable[[], bool]) -> Result:
        own_budget = StageBudget(budget, partial(self._hear, Notes()), is_over)
        self._results.append((stage, attempt(stage, self._instance, own_budget)))
        return merged(self._results)

    def _with_rivals_result(self) -> Result:
        results = filter(None, [self._rivals_notes.as_result(), self._process.result])
        return merged([*((self._rival, result) for result in results), *self._results])

    @cached_property
    def _process(self) -> Forked:
        self._budget.runner.warm_up(self._rival, may_compile=True)
        hear = partial(self._hear, self._rivals_notes)
        return self.enter_context(Forked(self._rival, self._instance, self._budget, hear))

    def _look(self) -> bool:
        """Give the rival its due. Returns whether the leader can stop."""
        budget, share = self._budget, self._rival.share
        if self._is_over or (now := budget.elapsed()) < self._next_look:
            return self._is_over
        by_turns = budget.workers == 1
        due = (now - self._last_look) * share / (1 - share) if by_turns else 0.0
        self._process.run_for(min(due, budget.remaining()), then_pause=by_turns)
        self._last_look = budget.elapsed()
        self._next_look = self._last_look + (_LEADERS_TURN if by_turns else _BETWEEN_LOOKS)
        answer = self._process.result
        is_proved = self._best.is_closed or bool(answer and is_proof(answer))
        self._is_over = is_proved or budget.expired()
        return self._is_over

    def _hear(self, notes: Notes, value: int | None, bound: int | None, witness: Any) -> None:
        """Pass on only what improves on both stages."""
        notes.add(value, bound, witness)
        improved = self._best.add(value, bound, None)
        self._budget.note(*improved, witness if notes.value == self._best.value else None)
