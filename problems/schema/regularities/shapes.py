"""The regularities that tie one field's shape to another's, where no axis does.

Lengths often fit by chance. So a tie between them is broken in a copy of the first sample, and it
counts only if the class or the methods then object.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations, count, product
from typing import NamedTuple

from problems.schema.axes import Axis
from problems.schema.columns import Column, Tree, copied
from problems.schema.regularities.evidence import Choice, Evidence, Regularity

Accepts = Callable[[Tree], bool]

_FORMULAS: dict[str, Callable[[int], int]] = {
    "one more than {}": lambda n: n + 1,
    "the square of {}": lambda n: n * n,
    "the number of pairs among {}": lambda n: math.comb(n, 2),
}


class _Length(NamedTuple):
    """Of an axis, or a lone number that may be one."""

    name: str
    of: Callable[[Tree], int]
    set: Callable[[Tree, int], None]


def candidates(
    samples: Evidence, numbers: Sequence[Column], accepts: Accepts
) -> Iterator[Regularity]:
    first = samples.trees[0]
    inner = (c for c in samples.columns if c.kind == "list" and c.nearest_list and not c.is_keyed)
    ragged = [column for column in inner if len(set(_lengths(column, first))) > 1]
    yield from (_one_shape(a, b) for a, b in combinations(ragged, 2))
    yield from map(partial(_triangular, samples), ragged)
    integers = [c for c in numbers if all(type(value) is int for value in samples.values(c))]
    axes = [_length_of_axis(axis) for axis in samples.axes if axis.lists]
    counts = [
        _length_in(c) for c in integers if not c.nearest_list and all(map(c.values, samples.trees))
    ]
    counts += [_length_of_axis(axis) for axis in samples.axes if axis.counts and not axis.lists]
    for large, small in product(axes, axes + counts):
        yield from _tied_lengths(large, small, first, accepts)
    for column, length in product(integers, axes + counts):
        yield from _literals(column, length, first, accepts)
        if length in axes and not column.nearest_list:
            yield _at_most(column, length)
        elif length in axes and len(column.lineage) == 2:
            yield _offsets(column, length)


def _lengths(column: Column, tree: Tree) -> list[int]:
    return list(map(len, column.values(tree)))


def _fit(column: Column, tree: Tree, lengths: Sequence[int]) -> None:
    """Each of its lists is cut short, or filled up with the column's members."""
    members = column.children[0].values(tree)
    for place, length in zip(column.places(tree), lengths, strict=False):
        place.put(copied([*place.value, *members * length][:length]))


def _one_shape(first: Column, second: Column) -> Regularity:
    """As each job's machines and durations have."""

    def repair(tree: Tree, choose: Choice) -> None:
        lengths = list(map(choose, _lengths(first, tree), _lengths(second, tree)))
        for column in (first, second):
            _fit(column, tree, lengths)

    text = f"{first.name} and {second.name} having the same lengths"
    return Regularity(text, lambda t: _lengths(first, t) == _lengths(second, t), repair=repair)


def _triangular(samples: Evidence, column: Column) -> Regularity:
    seen = _lengths(column, samples.trees[0])

    def wanted(tree: Tree) -> list[int]:
        rising = range(min(seen), min(seen) + len(column.values(tree)))
        return list(rising if seen[0] < seen[-1] else reversed(rising))

    return Regularity(
        f"{column.name} being the rows of a triangle",
        lambda tree: _lengths(column, tree) == wanted(tree),
        sure=len(seen) > 3,
        repair=lambda tree, _: _fit(column, tree, wanted(tree)),
    )


def _length_of_axis(axis: Axis) -> _Length:
    def resize(tree: Tree, length: int) -> None:
        if 0 < length < axis.length(tree):
            axis.remove(tree, range(length, axis.length(tree)))
        for _ in range(length - axis.length(tree)) if axis.length(tree) else ():
            axis.add(tree, axis.length(tree) - 1)

    return _Length(axis.measure, axis.length, resize)


def _length_in(column: Column) -> _Length:
    return _Length(
        column.name,
        lambda tree: max(0, *column.values(tree)),
        lambda tree, length: column.places(tree)[0].put(length),
    )


def _tied_lengths(
    large: _Length, small: _Length, sample: Tree, accepts: Accepts
) -> Iterator[Regularity]:
    """As of customers and of a table that has the depot too."""

    def repair(formula: Callable[[int], int], tree: Tree, choose: Choice) -> None:
        fitting = next(n for n in count(1) if formula(n + 1) > large.of(tree))
        length = min(choose(small.of(tree), fitting), fitting + 1)
        small.set(tree, length)
        large.set(tree, formula(length))

    def holds(formula: Callable[[int], int], tree: Tree) -> bool:
        return large.of(tree) == formula(small.of(tree))

    for words, formula in _FORMULAS.items():
        if small.of(sample) < large.of(sample) and holds(formula, sample):
            large.set(shorter := copied(sample), large.of(sample) - 1)
            small.set(longer := copied(sample), small.of(sample) + 1)
            if not (accepts(shorter) or accepts(longer)):
                text = f"{large.name} being {words.format(small.name)}"
                yield Regularity(text, partial(holds, formula), repair=partial(repair, formula))


def _literals(
    column: Column, length: _Length, sample: Tree, accepts: Accepts
) -> Iterator[Regularity]:
    """Things' numbers from 1 with a sign, as in clauses."""

    def holds(tree: Tree) -> bool:
        return all(0 < abs(value) <= length.of(tree) for value in column.values(tree))

    def repair(tree: Tree, _: Choice) -> None:
        for place in column.places(tree) if length.of(tree) else ():
            thing = (abs(place.value) - 1) % length.of(tree) + 1
            place.put(-thing if place.value < 0 else thing)

    values = column.values(sample)
    if min(values, default=0) < 0 and max(map(abs, values)) == length.of(sample) and holds(sample):
        column.places(beyond := copied(sample))[-1].put(length.of(sample) + 1)
        if not accepts(beyond):
            yield Regularity(
                f"{column.name} being literals up to {length.name}", holds, repair=repair
            )


def _at_most(column: Column, length: _Length) -> Regularity:
    """As the number of sites to open is."""

    def holds(tree: Tree) -> bool:
        return all(value <= length.of(tree) for value in column.values(tree))

    return Regularity(f"{column.name} being at most {length.name}", holds, sure=False)


def _offsets(column: Column, length: _Length) -> Regularity:
    """Where the rows of a sparse matrix start in another list, and where the last one ends."""

    def fitted(tree: Tree) -> list[int]:
        inner = sorted(min(max(0, v), length.of(tree)) for v in column.values(tree)[1:-1])
        return [0, *inner, length.of(tree)]

    def repair(tree: Tree, _: Choice) -> None:
        for place, value in zip(column.places(tree), fitted(tree), strict=False):
            place.put(value)

    text = f"{column.name} rising from 0 to {length.name}"
    return Regularity(text, lambda tree: column.values(tree) == fitted(tree), repair=repair)
