"""Smaller instances by the schema, in passes.

Each pass yields changed copies of a tree, the boldest first. Every candidate keeps the links and
the sure regularities of the instance that it comes from, and is one that the class accepts.
"""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from fractions import Fraction
from itertools import product
from typing import Any

from problems.schema.columns import Place, Tree, copied
from problems.schema.structure import Schema

Pass = Callable[[Schema, Tree], Iterator[Tree]]
Paths = dict[tuple[int, ...], Any]  # a number for each of some places


def remove_things(schema: Schema, tree: Tree) -> Iterator[Tree]:
    for axis in sorted(schema.axes, key=lambda axis: -axis.length(tree)):
        for gone in _runs(length := axis.length(tree)):
            if len(gone) < length:
                axis.remove(smaller := copied(tree), gone)
                yield smaller


def shorten_lists(schema: Schema, tree: Tree) -> Iterator[Tree]:
    for column in schema.free_lists:
        for place in column.places(tree):
            for gone in _runs(len(place.value)):
                left = [member for i, member in enumerate(place.value) if i not in gone]
                yield _with(tree, {place.path: copied(left)})


def lower_columns(schema: Schema, tree: Tree) -> Iterator[Tree]:
    """All the numbers, and then each column: to ones, to their ranks, or to a fraction."""
    columns = _numbers(schema, tree)
    for places in [[place for column in columns for place in column], *columns]:
        sizes = sorted({abs(place.value) for place in places} - {0})
        ranks = {size: rank for rank, size in enumerate(sizes, start=1)}
        yield _with(tree, {place.path: _signed(1, place.value) for place in places})
        yield _with(tree, {p.path: _signed(ranks.get(abs(p.value), 0), p.value) for p in places})
        for divisor, rounded in product((100, 10, 3, 2), (math.ceil, math.floor)):
            scaled = {
                p.path: _signed(rounded(Fraction(abs(p.value)) / divisor), p.value) for p in places
            }
            yield _with(tree, scaled)


def lower_ties(schema: Schema, tree: Tree) -> Iterator[Tree]:
    """Equal numbers together, in all the columns and then in each."""
    columns = _numbers(schema, tree)
    for places in [[place for column in columns for place in column], *columns]:
        times = Counter(place.value for place in places)
        for value in sorted((value for value in times if times[value] > 1), reverse=True):
            tied = [place for place in places if place.value == value]
            for lower in _lower(value):
                yield _with(tree, {p.path: type(p.value)(lower) for p in tied})


def lower_each(schema: Schema, tree: Tree) -> Iterator[Tree]:
    for place in (place for column in _numbers(schema, tree) for place in column):
        yield from (_with(tree, {place.path: lower}) for lower in _lower(place.value))


def lower_with_limit(schema: Schema, tree: Tree) -> Iterator[Tree]:
    """A lone number, such as a capacity, by as much as some others, so that it stays as tight."""
    columns = _numbers(schema, tree)
    for (limit,), column in product([each for each in columns if len(each) == 1], columns):
        ties = ([p for p in column if p.value == value] for value in {p.value for p in column})
        for places in [column, *ties, *([place] for place in column)] if column != [limit] else ():
            for lower, times in product(_lower(min(p.value for p in places)), (1, 2, 3)):
                step = min(place.value for place in places) - lower
                lowered = {place.path: place.value - step for place in places}
                if times <= len(places):
                    yield _with(tree, {**lowered, limit.path: limit.value - times * step})


def remove_with_limit(schema: Schema, tree: Tree) -> Iterator[Tree]:
    """One thing, while a lone number falls by 1 or by what the thing held of some column."""
    columns = schema.regularities.numbers
    for axis, limit in product(schema.axes, (c for c in columns if not c.nearest_list)):
        for position in range(axis.length(tree)) if axis.length(tree) > 1 else ():
            axis.remove(smaller := copied(tree), [position])
            steps = {1, *(sum(c.values(tree)) - sum(c.values(smaller)) for c in columns)}
            for place, step in product(limit.places(smaller), sorted(steps - {0})):
                yield _with(smaller, {place.path: type(place.value)(place.value - step)})


PASSES: tuple[Pass, ...] = (
    remove_things,
    shorten_lists,
    lower_columns,
    lower_ties,
    lower_each,
    remove_with_limit,
    lower_with_limit,
)


def candidates(schema: Schema, shrink: Pass, instance: Any) -> Iterator[Any]:
    tree = schema.root.tree(instance)
    regularities = (each for each in schema.regularities.found if each.sure or each.is_tidy)
    kept = [each for each in regularities if each.holds(tree)]
    found = (schema.regular(each, min, kept) for each in shrink(schema, tree))
    return (each for each in found if each is not None)


def smaller(instance: Any) -> Iterator[Any]:
    schema = Schema([instance])
    return (each for shrink in PASSES for each in candidates(schema, shrink, instance))


def _numbers(schema: Schema, tree: Tree) -> list[list[Place]]:
    regularities = schema.regularities
    columns = (regularities.free_places(column, tree) for column in regularities.numbers)
    finite = ([place for place in places if abs(place.value) < math.inf] for places in columns)
    return list(filter(None, finite))


def _lower(value: Any) -> Iterable[Any]:
    """Whole numbers that are nearer to zero, the nearest to it first."""
    whole = int(abs(value))
    sizes = [
        0,
        1,
        2,
        *(whole - (whole >> halvings) for halvings in range(1, whole.bit_length() + 1)),
    ]
    return dict.fromkeys(_signed(size, value) for size in sizes if size < abs(value))


def _signed(size: int, like: Any) -> Any:
    return type(like)(size if like > 0 else -size if like else 0)


def _runs(length: int) -> Iterator[range]:
    """The whole, halves, quarters and so on, down to single places; the last ones first."""
    run = length
    while run:
        yield from (range(max(0, stop - run), stop) for stop in range(length, 0, -run))
        run //= 2


def _with(tree: Tree, changes: Paths) -> Tree:
    changed = copied(tree)
    for (_, *steps, last), value in changes.items():
        holder = changed
        for step in steps:
            holder = holder[step]
        holder[last] = value
    return changed
