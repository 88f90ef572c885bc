"""The tiling methods together, each making up for the others' weak spots."""

from collections.abc import Iterator
from typing import Any

from classic.sparse import Indices
from classic.tiling.cover import MOST_CELLS, CoverSearch, cover
from classic.tiling.learn import LearningSearch, learn
from classic.tiling.obstacles import wrong_area, wrong_colours
from classic.tiling.profile import count_tilings, profile
from classic.tiling.region import Region
from classic.tiling.search import Search
from classic.turns import Steps, finish, race
from problems import Budget, LimitReached, Tiling, algorithm

_NARROW = 16  # on wider regions the profile is too slow to refute anything
_PUZZLE = 128  # up to this many cells, plain search is the quicker way to list tilings


def _warm_up() -> None:
    for method in (cover, learn, profile):
        method.warm_up()


def _count(board: Tiling, budget: Budget) -> int:
    region = Region.of(board)
    if wrong_area(region):
        return 0
    entrants = race(
        (count_tilings(region, budget), 1),
        (_one_by_one(region, budget), 0.05),
        (_refutation(wrong_colours(region), True, 0), 0.05),
    )
    return finish(entrants, budget)


def _tilings(board: Tiling, budget: Budget) -> Iterator[Indices]:
    search, first = _decide(board, budget)
    if search is None or first is None:
        return
    if search.region.area <= _PUZZLE:
        yield from CoverSearch(search.region, search.placements, budget).rest()
    else:
        yield first
        yield from search.rest()


@algorithm(supports=("polyominoes",), warm_up=_warm_up, count=_count, solutions=_tilings)
def portfolio(board: Tiling, budget: Budget) -> Indices | None:
    """Any pieces on any region: `learn`, `cover`, `profile` and colouring arguments in turns.

    The first answer ends the run. Turns are measured in steps and not in seconds, so the answer
    is the same on every run.
    """
    return _decide(board, budget)[1]


def _decide(board: Tiling, budget: Budget) -> tuple[Search | None, Indices | None]:
    """A first tiling, with the search that found it."""
    region = Region.of(board)
    if wrong_area(region):
        return None, None
    placements = finish(region.placements(budget), budget)

    def first(kind: type[Search]) -> Steps[tuple[Search, Indices | None]]:
        search = kind(region, placements, budget)
        return search, (yield from search.next_tiling())

    entrants = [(first(LearningSearch), 1.0)]
    if region.area <= MOST_CELLS:
        entrants.append((first(CoverSearch), 0.5))
    entrants.append((_refutation(wrong_colours(region), True, (None, None)), 0.5))
    if min(board.shape) <= _NARROW:
        entrants.append((_refutation(count_tilings(region, budget), 0, (None, None)), 0.5))
    return finish(race(*entrants), budget)


def _one_by_one(region: Region, budget: Budget) -> Steps[int]:
    """Counts wide regions that have few tilings, or none."""
    placements = yield from region.placements(budget)
    return (yield from LearningSearch(region, placements, budget).tally())


def _refutation(test: Steps[Any], refuting: object, answer: object) -> Steps[Any]:
    """An entrant that gives this answer if the test refutes the region, and otherwise retires."""
    if (yield from test) == refuting:
        return answer
    raise LimitReached("every search would pass the memory limit")
