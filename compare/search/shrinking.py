"""From a board on which methods fall out to the smallest one on which they do so in the same way.

Every step goes down the instance's strict order of complexity and keeps the same failure.
"""

import time
from collections.abc import Hashable, Iterable, Iterator

from compare.runs import Run
from compare.search.panel import Panel, Trial
from problems import Problem
from problems.boards.rectangles import sides_of
from problems.generating import samples
from problems.hooks import complexity_of, rules_of, size_of, space_of

_RESTART_CELLS = 16
_RESTART_SAMPLES = 40
# Of the time for shrinking: how long to go on while the size stays as it is, and for a restart.
_STALL_SHARE, _RESTART_SHARE = 0.3, 0.1


class Shrinker:
    """It remembers where each kind of failure ended, so that repeats of one cost nothing.

    With `keeps_kind`, a board from a narrower space, such as an empty one, stays in that space.
    """

    def __init__(self, panel: Panel, seconds: float, keeps_kind: bool = False) -> None:
        self._panel = panel
        self._seconds = seconds
        self._keeps_kind = keeps_kind
        self._smallest: dict[Hashable, Problem] = {}

    def shrink(self, trial: Trial, suspect: int) -> Problem:
        cast = trial.with_rival(suspect)
        slowest = max(trial.runs[i].wall for i in cast)
        panel = self._panel.only([trial.specs[i] for i in cast], seconds=max(0.5, 3 * slowest))
        search = _Search(panel, trial, cast, self._seconds)
        key = (search.failure, trial.specs[suspect], rules_of(trial.instance))
        known = self._smallest.get(key)
        if known is not None and complexity_of(known) <= complexity_of(trial.instance):
            return known
        search.descend()
        # Local moves can strand on a board with no failing neighbour; a smaller one may still fail.
        search.allow(_RESTART_SHARE)
        if search.step_to_first(_tiny_boards(search.best, self._keeps_kind)):
            search.descend()
        self._smallest[key] = search.best
        return search.best


class _Search:
    def __init__(self, panel: Panel, trial: Trial, cast: list[int], seconds: float) -> None:
        self._panel = panel
        self._seconds = seconds
        self._deadline = self._patience = time.perf_counter() + seconds
        self._tried: set[Problem] = set()
        self._runs = tuple(trial.runs[i] for i in cast)
        self.best = trial.instance
        self.failure = _failure(trial, cast[0])

    def allow(self, share: float) -> None:
        self._patience = min(self._deadline, time.perf_counter() + share * self._seconds)

    def descend(self) -> None:
        size = size_of(self.best)
        self.allow(_STALL_SHARE)
        while self.step_to_first(self.best.smaller(self._witnesses())):
            if size_of(self.best) < size:
                size = size_of(self.best)
                self.allow(_STALL_SHARE)

    def step_to_first(self, candidates: Iterable[Problem]) -> bool:
        bar = complexity_of(self.best)
        for candidate in candidates:
            if time.perf_counter() > self._patience:
                return False
            if complexity_of(candidate) >= bar or candidate in self._tried:
                continue
            self._tried.add(candidate)
            trial = self._panel.try_on(candidate)
            if _failure(trial, 0) == self.failure and _crashes(trial.runs) <= _crashes(self._runs):
                self.best, self._runs = candidate, trial.runs
                return True
        return False

    def _witnesses(self) -> list[object]:
        return [run.witness for run in self._runs if run.witness is not None]


def _failure(trial: Trial, suspect: int) -> Hashable:
    """The verdict, the suspect's part in it, and whether its own witness was at fault."""
    judgement = trial.judgement
    return judgement.verdict, suspect in judgement.suspects, trial.runs[suspect].fault is not None


def _crashes(runs: Iterable[Run]) -> int:
    """A new one suggests that a candidate is no instance of its problem."""
    return sum(run.status == "crashed" for run in runs)


def _tiny_boards(instance: Problem, keeps_kind: bool) -> Iterator[Problem]:
    """A plain graph always keeps its kind: what reads graphs may not read boards."""
    usual = space_of(type(instance))
    narrower = usual.narrower if keeps_kind or not sides_of(instance) else ()
    space = next((each for each in narrower if each.holds(instance)), usual)
    for cells in range(1, min(size_of(instance), _RESTART_CELLS + 1)):
        for board in samples(type(instance), space, cells, _RESTART_SAMPLES):
            yield board.with_rules(rules_of(instance))
