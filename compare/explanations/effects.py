"""What a line buys, in words. An effect is claimed only if every seed shows it."""

import math
from collections.abc import Sequence
from statistics import median

from formulations.analysis.effects import SEEDS, Effort
from problems.errors import counted

_LEAST_SECONDS = 0.01  # for a run
_MARGIN = 1.2  # between the worst seed of one and the best seed of the other


def effect(pairs: Sequence[tuple[Effort, Effort]]) -> str:
    """From the efforts with the line and without it, on each instance."""
    sides = list(zip(*pairs, strict=True))
    kept, dropped = (
        [sum(each) for each in zip(*(e.work for e in side), strict=True)] for side in sides
    )
    ends_kept, ends_dropped = (all(each.is_finished for each in side) for side in sides)
    if math.isnan(sum(kept + dropped)):
        return "This solver does not tell its work"
    seconds = max(each.seconds for side in sides for each in side)
    if ends_kept and ends_dropped and seconds < SEEDS * _LEAST_SECONDS:
        claim = "Too easy to compare"
    elif ends_kept and _MARGIN * max(kept) < min(dropped):
        claim = "It saves work"
    elif ends_dropped and _MARGIN * max(dropped) < min(kept):
        claim = "It costs work"
    else:
        claim = "No clear effect" if ends_kept and ends_dropped else "Too slow to compare"
    one, other = (
        f"{'' if ends else 'over '}{median(work):.3g}"
        for work, ends in ((kept, ends_kept), (dropped, ends_dropped))
    )
    runs = f"{counted(len(pairs), 'instance')}, {SEEDS} seeds"
    text = f"{claim}: {one} with it, {other} without ({runs})"
    bounds = [
        (a.root_bound, b.root_bound) for a, b in pairs if None not in (a.root_bound, b.root_bound)
    ]
    moved = [f"{a:g} with it, {b:g} without" for a, b in bounds if f"{a:g}" != f"{b:g}"]
    return f"{text}. Root bound: {'; '.join(moved) or 'the same'}" if bounds else text
