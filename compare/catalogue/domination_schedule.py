"""The plan of `auto` for domination: which methods run, in what order and for how long."""

import math

from problems import Domination

_WIDEST_SWEEP = 31  # up to this width, strips prove boards that nothing else can
_DENSE = 0.33  # from this share of blocked cells on, a board falls apart into small parts
_SPARSE = 0.2  # below this share, neither reductions nor cores get anywhere on a wide board
_MODEL_NODES_A_SECOND = 2000  # a larger model is hardly built before the time is up


def schedule(board: Domination, seconds: float) -> list[tuple[str, float]]:
    """Stages as (method, most seconds), to be run in turn until one gives a proof."""

    def share(fraction: float, most: float) -> float:
        return min(fraction * seconds, most)

    if board.shape is None or board.features:
        if len(board.nodes) > _MODEL_NODES_A_SECOND * seconds:
            return [("classic", math.inf)]
        # A short turn each settles what is easy for either side.
        stages = [("classic", share(0.1, 3)), ("cpsat", share(0.1, 3))]
        return [*stages, ("classic", share(0.4, 600)), ("cpsat", math.inf)]

    cells = math.prod(board.shape)
    blocked = len(board.blocked) / cells
    last = [("cpsat", math.inf)] if cells <= _MODEL_NODES_A_SECOND * seconds else []
    if blocked < _SPARSE:
        return [("classic.strips", math.inf), *last]
    first = [("classic.portfolio", share(0.1, 1 + cells / 1e4))] if blocked >= _DENSE else []
    if not last:
        return [*first, ("classic.strips", math.inf)]
    if min(board.shape) <= _WIDEST_SWEEP:
        return [("classic.strips", share(0.7, 600)), *first, *last]
    return [*first, ("classic.strips", share(0.25, 600)), *last]
