"""Values under which one chosen set is the only balanced one, or the only smallest."""

from collections.abc import Collection
from random import Random

from problems.boards.graph import Node
from problems.cut.board import CutBoard
from problems.cut.families import MOST


def forced(cut: CutBoard, side: Collection[Node], rng: Random) -> CutBoard | None:
    """The board with values that single out this split; None if they would pass the contest's.

    With a tolerance, the two sums then differ by about that much, one way or the other.
    """
    sides = [[v for v in cut.nodes if (v in side) == which] for which in (True, False)]
    if not all(sides):
        return None
    rng.shuffle(sides)
    for valuation in rng.sample(_VALUATIONS, len(_VALUATIONS)):
        values = valuation(sides[0], sides[1], rng)
        least, most = 2 * cut.tolerance + 1, MOST // max(values.values())
        if most >= least:
            scale = rng.choice([least, least, most, rng.randint(least, most)])
            values = {v: scale * values[v] for v in cut.nodes}
            heaviest = max(rng.choice(sides), key=values.__getitem__)
            excess = rng.choice([0, 1, 1, 1]) * cut.tolerance + rng.choice([0] * 12 + [-1, 1, 2])
            values[heaviest] = min(MOST, max(1, values[heaviest] - excess))
            return cut._replace(_values=tuple(values.values()))
    return None


def lightest(cut: CutBoard, side: Collection[Node]) -> list[CutBoard]:
    """The boards with the least values that single out this split, for shrinking."""
    ours, theirs = ([v for v in cut.nodes if (v in side) == which] for which in (True, False))
    if not (ours and theirs):
        return []
    found = [_even(ours, theirs), _one_heavy(ours, theirs), _one_heavy(theirs, ours)]
    fitting = (values for values in found if max(values.values()) <= MOST)
    return [cut._replace(_values=tuple(map(each.get, cut.nodes))) for each in fitting]


def _one_heavy(ours: list[Node], theirs: list[Node], rng: Random | None = None) -> dict[Node, int]:
    """One node lacks a little of half the total. The rest of its side has just that little, and
    any node of the other side has more. So no other set balances."""
    heavy = rng.choice([ours[0], rng.choice(ours)]) if rng else ours[0]
    spread = rng.choice([0, 0, 2]) if rng else 0

    def extra() -> int:
        return rng.randint(0, spread) if rng else 0

    values = {v: 1 + extra() for v in ours if v != heavy}
    little = sum(values.values())
    values |= {v: little + 1 + extra() for v in theirs}
    return {**values, heavy: sum(values[v] for v in theirs) - little}


def _even(ours: list[Node], theirs: list[Node], rng: Random | None = None) -> dict[Node, int]:
    """The smaller side has the heavier nodes, so no set as small balances. Scaled up, this gives
    the largest totals."""
    return dict.fromkeys(ours, len(theirs)) | dict.fromkeys(theirs, len(ours))


_VALUATIONS = (_one_heavy, _one_heavy, _one_heavy, _even)
