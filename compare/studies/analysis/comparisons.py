"""Paired comparisons in a suite: of methods, of a switch's values, and on held-out instances."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from compare.studies.analysis.results import MethodResults, SuiteResults
from compare.studies.analysis.statistics import Pair
from compare.studies.store.records import Grid


class Choice(NamedTuple):
    """The best setting of a grid in training, and how it does against another in the test."""

    grid: str
    chosen: MethodResults
    reference: MethodResults
    pair: Pair | None


def paired(matched: Sequence[Sequence[MethodResults]], among: np.ndarray) -> Pair | None:
    """From pairs of methods. One that is flagged, or skips everything, takes its partner out."""
    usable = [pair for pair in matched if not any(m.flag or m.skipped.all() for m in pair)]
    taken = among & ~np.any([method.skipped for pair in usable for method in pair], axis=0)
    if not (usable and taken.any()):
        return None
    first, second = (
        np.hstack([m.times[taken] for m in side]) for side in zip(*usable, strict=True)
    )
    return Pair(first, second, usable[0][0].limit)


def effects(suite: SuiteResults) -> Iterator[tuple[tuple[str, str, str, str], Pair | None]]:
    """Each grid, switch, first value and other value, compared with the other switches equal."""
    for grid in suite.design.grids:
        shape = [len(values) for values in grid.axes.values()]
        points = np.array([suite.methods[name] for name in grid.methods]).reshape(shape)
        for axis, (switch, values) in enumerate(grid.axes.items()):
            for k in range(1, len(values)):
                sides = points.take([k], axis).flat, points.take([0], axis).flat
                pair = paired(list(zip(*sides, strict=True)), suite.distinct)
                yield (grid.name, switch, values[0], values[k]), pair


def split(suite: SuiteResults) -> tuple[np.ndarray, np.ndarray]:
    """By instance: whether it is for training, and whether for the test."""
    held = np.array([member.instance in suite.held_out for member in suite.complete], dtype=bool)
    return suite.distinct & ~held, suite.distinct & held


def choices(suite: SuiteResults) -> Iterator[Choice]:
    training, test = split(suite)
    for grid in suite.design.grids or [Grid("all methods", {}, list(suite.methods))]:
        # In the study's own order: the ranking has seen the held-out times, and must break no tie.
        sound = [suite.methods[name] for name in grid.methods if not suite.methods[name].flag]
        if sound and training.any() and test.any():
            chosen = min(sound, key=lambda method: method.par2(training))
            reference = suite.methods[suite.design.baseline or grid.methods[0]]
            pair = None if chosen is reference else paired([(chosen, reference)], test)
            yield Choice(grid.name, chosen, reference, pair)
