"""From an instance on which methods fall out to the smallest on which they do so in the same way.

A *pass* yields simpler instances. Every step goes down the strict order of complexity, and keeps
the same failure.
"""

import re
import time
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import partial
from itertools import islice

from compare.runs import Run
from compare.search.panel import Panel, Trial
from problems import Problem
from problems.boards.board import Board
from problems.generating import samples
from problems.hooks import complexity_of, key_of, own_moves, rules_of, size_of
from problems.schema import Schema
from problems.schema.shrinking import PASSES, candidates

Pass = Callable[[Problem], Iterable[Problem]]

_CRASH = re.compile(r"^\D+?:|, line \d+, in .*")  # the kind of error, and its place
_RESTART_CELLS = 16
_RESTART_SAMPLES = 40
# Of the time for shrinking: how long to go on while the size stays as it is, and for a restart.
_STALL_SHARE, _RESTART_SHARE = 0.3, 0.1


class Shrinker:
    """It remembers where each kind of failure ended, so that repeats of one cost nothing.

    With `keeps_kind`, a board from a narrower space, such as an empty one, stays in that space.
    Without a `schema`, that of the failing instance is taken.
    """

    def __init__(
        self, panel: Panel, seconds: float, keeps_kind: bool = False, schema: Schema | None = None
    ) -> None:
        self._panel, self._seconds = panel, seconds
        self._keeps_kind, self._schema = keeps_kind, schema
        self._smallest: dict[Hashable, Trial] = {}

    def shrink(self, trial: Trial, suspect: int) -> Trial:
        """The trial of the suspect and its rival, in that order, on the smallest instance."""
        pair = trial.with_rival(suspect)
        slowest = max(trial.runs[i].wall for i in pair)
        panel = self._panel.only([trial.specs[i] for i in pair], seconds=max(0.5, 3 * slowest))
        descent = _Descent(panel, trial, pair, self._seconds)
        key = (descent.failure, trial.specs[suspect], rules_of(trial.instance))
        known = self._smallest.get(key)
        if known is not None and complexity_of(known.instance) <= complexity_of(trial.instance):
            return known
        passes = self._passes(descent) if self._seconds else []
        descent.run(passes)
        if isinstance(descent.best, Board):
            # Moves can strand on a board with no failing neighbour; a smaller one may still fail.
            descent.allow(_RESTART_SHARE)
            if descent.step_to_first(_tiny_boards(descent.best, self._keeps_kind)) is not None:
                descent.run(passes)
        self._smallest[key] = descent.trial
        return descent.trial

    def _passes(self, descent: "_Descent") -> list[Pass]:
        if own_moves(descent.best):
            return [lambda instance: instance.smaller(descent.witnesses)]
        schema = self._schema or Schema([descent.best], descent.accepts)
        return [partial(candidates, schema, each) for each in PASSES]


class Descent:
    def __init__(
        self, start: Problem, fails_alike: Callable[[Problem], bool], seconds: float
    ) -> None:
        self.best, self._fails_alike, self._seconds = start, fails_alike, seconds
        self._deadline = self._patience = time.perf_counter() + seconds
        self._tried: set[Hashable] = set()

    def allow(self, share: float) -> None:
        self._patience = min(self._deadline, time.perf_counter() + share * self._seconds)

    def run(self, passes: list[Pass]) -> None:
        """A pass goes on from where it succeeded, unless the instance has changed its size."""
        self.allow(_STALL_SHARE)
        before = None
        while self.best is not before:
            before = self.best
            for simpler in passes:
                start, size = 0, size_of(self.best)
                while (
                    i := self.step_to_first(islice(simpler(self.best), start, None))
                ) is not None:
                    start += i
                    if size_of(self.best) < size:
                        start, size = 0, size_of(self.best)
                        self.allow(_STALL_SHARE)

    def step_to_first(self, instances: Iterable[Problem]) -> int | None:
        """The position of the first that fails in the same way, which is now the best."""
        bar = complexity_of(self.best)
        for position, instance in enumerate(instances):
            if time.perf_counter() > self._patience:
                break
            if complexity_of(instance) >= bar or (key := key_of(instance)) in self._tried:
                continue
            self._tried.add(key)
            if self._fails_alike(instance):
                self.best = instance
                return position
        return None


class _Descent(Descent):
    """Of a suspect and its rival. `trial` is that of the best instance."""

    def __init__(self, panel: Panel, trial: Trial, pair: list[int], seconds: float) -> None:
        super().__init__(trial.instance, self._try_on, seconds)
        self._panel = panel
        specs, runs = tuple(trial.specs[i] for i in pair), tuple(trial.runs[i] for i in pair)
        self.trial = Trial(trial.instance, specs, runs, trial.judgement.among(pair))
        self.failure = _failure(trial, pair[0])

    @property
    def witnesses(self) -> list[object]:
        return [run.witness for run in self.trial.runs if run.witness is not None]

    def accepts(self, instance: Problem) -> bool:
        """Whether it gives the methods no new trouble."""
        runs = self._panel.runs_on(instance).values()
        return _troubles(runs) <= _troubles(self.trial.runs)

    def _try_on(self, instance: Problem) -> bool:
        trial = self._panel.try_on(instance)
        if _failure(trial, 0) != self.failure or _troubles(trial.runs) - _troubles(self.trial.runs):
            return False
        self.trial = trial
        return True


def _failure(trial: Trial, suspect: int) -> Hashable:
    """The verdict, the suspect's part in it, and where it crashed or the checker objected."""
    judgement, run = trial.judgement, trial.runs[suspect]
    cause = _CRASH.findall(run.note or "") if run.status == "crashed" else run.fault_place
    return judgement.verdict, suspect in judgement.to_shrink, run.fault is not None, tuple(cause)


def _troubles(runs: Iterable[Run]) -> set[int]:
    """Which crashed or were rejected. A new one suggests that an instance is not a valid one."""
    return {i for i, run in enumerate(runs) if run.status == "crashed" or run.fault}


def _tiny_boards(board: Board, keeps_kind: bool) -> Iterator[Problem]:
    """A plain graph always keeps its kind: what reads graphs may not read boards."""
    usual = board.search_space
    narrower = usual.narrower if keeps_kind or not board.shape else ()
    space = next((each for each in narrower if each.holds(board)), usual)
    for cells in range(1, min(board.size, _RESTART_CELLS + 1)):
        for tiny in samples(type(board), space, cells, _RESTART_SAMPLES):
            yield tiny.with_rules(board.rules)
