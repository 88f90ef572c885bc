"""Exact-cover search that learns from its dead ends."""

import numpy as np

from classic.jit import kernel
from classic.sparse import Indices, components
from classic.subroutine import subroutine
from classic.tiling.learn.analyse import forget, learn_from
from classic.tiling.learn.choose import line_up, next_placement
from classic.tiling.learn.propagate import propagate
from classic.tiling.learn.state import (
    ARENA,
    BANNED,
    CHOSEN,
    CONFLICTS,
    FLOOR,
    HEADER,
    LAID,
    LAST_ON_CELL,
    LEVEL,
    NONE,
    TRAIL,
    WORK,
    State,
    assign,
    initial_state,
    undo_to,
)
from classic.tiling.region import Placements, Region
from classic.tiling.search import EXHAUSTED, FOUND, PAUSED, Search
from classic.turns import Steps, slices
from problems import Budget, Tiling, algorithm


class LearningSearch(Search):
    def __init__(self, region: Region, placements: Placements, budget: Budget) -> None:
        super().__init__(region, placements, budget)
        self._state = initial_state(placements, budget.seed)
        self._random = np.random.default_rng(budget.seed % 2**63)
        self._slices = slices()
        self._outcome = PAUSED if _begin(self._state) else EXHAUSTED
        self._restarts = 0
        self._restart_at = 1000 + region.area // 4
        line_up(self._state, self._towards(np.arange(region.area)[::-1]))

    def _towards(self, roots: Indices) -> Indices:
        """The cells of each room, the farthest from its root first.

        Covered in this order, what is bare stays connected, so no pocket of the wrong area forms.
        """
        return components(self.region.sides, roots).items[::-1]

    def advance(self) -> Steps[Indices | None]:
        while self._outcome != EXHAUSTED:
            self._outcome = _search(self._state, self._outcome, next(self._slices))
            if self._outcome == FOUND:
                return np.flatnonzero(self._state.value == LAID).astype(np.int32)
            if self._outcome == PAUSED:
                yield int(self._state.now[WORK])
                self._tidy()
        return None

    def _tidy(self) -> None:
        s = self._state
        if s.now[CONFLICTS] >= self._restart_at:
            self._restarts += 1
            self._restart_at = (
                s.now[CONFLICTS] + (1000 + self.region.area // 4) * 1.2**self._restarts
            )
            forget(s)
            line_up(s, self._towards(self._random.permutation(self.region.area)))
        if s.now[ARENA] + HEADER + len(s.value) > len(s.arena):
            self.budget.require(8 * len(s.arena) if len(s.arena) < 2**30 else 2**63)
            self._state = s._replace(arena=np.pad(s.arena, (0, len(s.arena))))


def _warm_up() -> None:
    LearningSearch.warm_up()


@algorithm(
    supports=("polyominoes",),
    warm_up=_warm_up,
    count=LearningSearch.count,
    solutions=LearningSearch.tilings,
)
def learn(board: Tiling, budget: Budget) -> Indices | None:
    """Exact-cover search with clause learning, for any pieces on a region of any size."""
    return next(LearningSearch.tilings(board, budget), None)


@kernel
def _begin(s: State) -> bool:
    """Lay what is forced from the start. False if some cell has no placement."""
    for cell in range(len(s.options)):
        if s.options[cell] == 0:
            return False
        if s.options[cell] == 1 and s.layers[cell] == 0:
            assign(s, s.covering.items[s.covering.start[cell]], LAID, LAST_ON_CELL, cell)
    return True


@kernel
def _search(s: State, last_outcome: int, work: int) -> int:
    if last_outcome == FOUND and not _take_other_branch(s):
        return EXHAUSTED
    s.now[WORK] = 0
    while s.now[WORK] < work and s.now[ARENA] + HEADER + len(s.value) <= len(s.arena):
        conflict = propagate(s)
        if not conflict:
            placement = next_placement(s)
            if placement == NONE:
                return FOUND
            _open_level(s, placement, LAID)
        elif s.now[LEVEL] > s.now[FLOOR]:
            s.now[CONFLICTS] += 1
            learn_from(s, conflict)
        elif not _take_other_branch(s):
            return EXHAUSTED
    return PAUSED


@subroutine
def _open_level(s: State, placement: int, value: int) -> None:
    s.now[LEVEL] += 1
    s.level_start[s.now[LEVEL]] = s.now[TRAIL]
    assign(s, placement, value, CHOSEN, NONE)


@subroutine
def _take_other_branch(s: State) -> bool:
    """Ban the newest placement that was laid by choice. False if there is none."""
    for level in range(s.now[LEVEL], 0, -1):
        placement = s.trail[s.level_start[level]]
        if s.value[placement] == LAID:
            undo_to(s, level - 1)
            _open_level(s, placement, BANNED)
            s.now[FLOOR] = level
            return True
    return False
