"""Lanes of steps that take turns by weighted fair queueing, on an estimate of what each costs.

So cheap steps come first and often, and ever dearer ones join in for as long as a search lasts.
"""

import heapq
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from compare.search.sources.source import Step


class Turn(NamedTuple):
    """A lane's next step. It is drawn only when its turn comes, as a large one takes long."""

    work: float
    draw: Callable[[], Step | None]


class Lane(NamedTuple):
    share: float  # of the time
    turns: Iterator[Turn]


def in_turn(lanes: Iterable[Lane]) -> Iterator[Step]:
    def queued(lane: Lane) -> Iterator[tuple[float, Turn]]:
        finish = 0.0
        for turn in lane.turns:
            finish += turn.work / lane.share
            yield finish, turn

    for _, turn in heapq.merge(*map(queued, lanes), key=lambda each: each[0]):
        if step := turn.draw():
            yield step
