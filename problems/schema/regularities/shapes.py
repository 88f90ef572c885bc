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
    widths = {len(c.parent.children) for c in samples.columns if c.parent and c.step == "0"}
    for length in (each for each in counts if each.of(first) in widths):
        yield from _fixed(length, first, accepts)
    for axis in samples.axes:
        if any(column.nearest_list in axis.lists for column in axis.lists):
            yield from _square(_length_of_axis(axis), first, accepts)
    for column, length in product(integers, axes + counts):
        yield from _bounded(column, length, first, accepts)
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


def _bounded(
    column: Column, length: _Length, sample: Tree, accepts: Accepts
) -> Iterator[Regularity]:
    """Things' numbers from 1: with a sign, as in clauses, or with 0 for none, as in a puzzle."""
    values = column.values(sample)
    least = int(0 not in values)

    def holds(tree: Tree) -> bool:
        return all(least <= abs(value) <= length.of(tree) for value in column.values(tree))

    def repair(tree: Tree, _: Choice) -> None:
        for place in column.places(tree):
            thing = max(least, min(abs(place.value), length.of(tree)))
            place.put(-thing if place.value < 0 else thing)

    if column.nearest_list and max(map(abs, values), default=-1) == length.of(sample):
        column.places(beyond := copied(sample))[-1].put(length.of(sample) + 1)
        if not accepts(beyond):
            text = f"every {column.name} being from {least} to {length.name} in size"
            yield Regularity(text, holds, repair=repair)


def _fixed(length: _Length, sample: Tree, accepts: Accepts) -> Iterator[Regularity]:
    """A count of what every record has a field for, such as three shifts."""
    number = length.of(sample)
    length.set(fewer := copied(sample), number - 1)
    length.set(more := copied(sample), number + 1)
    if not (accepts(fewer) and accepts(more)):
        yield Regularity(
            f"{length.name} being {number}",
            lambda tree: length.of(tree) == number,
            repair=lambda tree, _: length.set(tree, number),
        )


def _square(length: _Length, sample: Tree, accepts: Accepts) -> Iterator[Regularity]:
    """As the side of a Sudoku is."""

    def holds(tree: Tree) -> bool:
        return math.isqrt(length.of(tree)) ** 2 == length.of(tree)

    if length.of(sample) > 1 and holds(sample):
        length.set(longer := copied(sample), length.of(sample) + 1)
        if not accepts(longer):
            yield Regularity(f"{length.name} being a square", holds)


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
