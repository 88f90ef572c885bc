"""The plan of `auto`: which method leads, which is its rival, and what share the rival gets."""

import math
from collections.abc import Callable

from problems import Domination, Problem, Tiling
from problems.boards.rectangles import sides_of
from problems.contract.method import Stage
from problems.hooks import size_of

_SPARSE = 0.2  # with fewer cells blocked, only the strips get anywhere on a wide board
_DENSE = 0.33  # with more, reductions may break a board of any width into small parts
_MODEL_NODES_A_SECOND = 2000  # a larger model is hardly built before the time is up
_HUGE_REGION = 500_000  # cells; listing every placement then takes seconds
_EVEN, _UNDERDOG, _AFTERWARDS = 0.55, 0.25, 0.0


def schedule(
    instance: Problem, seconds: float, choose: Callable[[str], Stage | None]
) -> list[Stage]:
    """The classic side usually leads, because it always has something to hand in."""
    leader, rival = choose("classic"), choose("cpsat")
    if leader is None or rival is None:
        return list(filter(None, [leader, rival]))
    cells = math.prod(sides_of(instance) or [size_of(instance)])
    share = _UNDERDOG if cells <= _MODEL_NODES_A_SECOND * seconds else _AFTERWARDS
    if isinstance(instance, Tiling):
        is_search = (leader.name, rival.name) == ("classic.portfolio", "cpsat.windows")
        if is_search and cells > _HUGE_REGION:
            return [rival, leader]
        if is_search:
            share = _UNDERDOG
        elif leader.name != "classic.portfolio":
            share = _AFTERWARDS
    elif isinstance(instance, Domination):
        blocked = len(instance.blocked) / cells if leader.name == "classic.strips" else None
        if blocked is not None and blocked >= _DENSE and not share:
            rival, share = choose("classic.portfolio") or rival, _EVEN
        elif share:
            share = _AFTERWARDS if blocked is not None and blocked < _SPARSE else _EVEN
    return [leader, rival._replace(share=share)]
