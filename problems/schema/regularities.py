"""What all the samples have in common, and a model of them may therefore rely on."""

import math
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from graphlib import CycleError, TopologicalSorter
from itertools import combinations, pairwise, permutations, product
from numbers import Real
from typing import Any, NamedTuple

from problems.schema.axes import Axis
from problems.schema.columns import Column, Place, Tree

Choice = Callable[[Any, Any], Any]  # min or max
Pair = tuple[Any, Any]

_BY_CHANCE = 0.05  # what random data have more often than this is no evidence
_MANY_SAMPLES = 10  # what they all have is no chance, and their ranges are their generator's
_MOST_CORNERS = 30  # things whose triangles are looked at
_EARLIER = re.compile(r"start|begin|release|ready|arriv|earliest|open|low|min|from|^lo$|^lb$")
_LATER = re.compile(r"end|finish|stop|due|deadline|depart|latest|clos|high|upper|max|^(to|hi|ub)$")
_SPANS = re.compile(r"interval|window|span|range|bound|slot|period|meeting|booking|event")


class Regularity(NamedTuple):
    """`text` completes "it relies on". `repair` restores it after a change, where that is easy.

    One that is not `sure` may well hold by chance.
    """

    text: str
    holds: Callable[[Tree], bool]
    sure: bool = True
    repair: Callable[[Tree, Choice], None] | None = None


class Regularities:
    """`numbers` are the columns of numbers that are neither labels nor counts."""

    def __init__(self, root: Column, axes: Sequence[Axis], trees: Sequence[Tree]) -> None:
        self._root, self._axes, self._trees = root, axes, trees
        self._axis_of = {c: axis for axis in axes for c in (*axis.lists, *axis.references)}
        linked = {c for axis in axes for c in (*axis.counts, *axis.references, axis.key)}
        atoms = [c for c in root.everything() if c.kind == "atom" and c not in linked]
        self.numbers = [c for c in atoms if _are_numbers(self._everywhere(c))]
        self._fixed: dict[Column, Callable[[Tree], list[Place]]] = {}
        self._are_many = len(trees) >= _MANY_SAMPLES
        found = (each for each in self._candidates() if all(map(each.holds, trees)))
        self.found = [each._replace(sure=each.sure or self._are_many) for each in found]

    def free_places(self, column: Column, tree: Tree) -> list[Place]:
        """Without a table's diagonal or a depot's demand, if those are always the same."""
        fixed = {p.path for p in self._fixed[column](tree)} if column in self._fixed else ()
        return [place for place in column.places(tree) if place.path not in fixed]

    def _candidates(self) -> Iterator[Regularity]:
        for column in self.numbers:
            yield from self._fixed_places(column)
            yield from self._signs(column)
            yield from self._sorted(column)
            yield from self._table(column)
        for first, second in permutations(self.numbers, 2):
            yield from self._order(first, second)
        for first, second in combinations(self.numbers, 2):
            yield from self._balance(first, second)
        for column in self._root.everything():
            yield from self._lengths(column)
        for axis in self._axes:
            yield from self._labels(axis)

    def _fixed_places(self, column: Column) -> Iterator[Regularity]:
        def diagonal(tree: Tree) -> list[Place]:
            return [place for (u, v), place in self._pairs(column, tree) if u == v]

        options: dict[str, Callable[[Tree], list[Place]]] = {
            "the diagonal of {}": diagonal,
            "the first of {}": lambda tree: column.places(tree)[:1],
            "the first and last of {}": lambda tree: (
                column.places(tree)[:1] + column.places(tree)[-1:]
            ),
        }
        for title, places in options.items():
            values = [place.value for tree in self._trees for place in places(tree)]
            if not values or set(values) != {values[0]}:
                continue
            constant, everywhere = values[0], self._everywhere(column)
            is_special = constant == 0 and everywhere.count(0) == len(values) < len(everywhere) - 1
            if is_special or (places is diagonal and len(values) > 1):
                self._fixed[column] = places
                yield _constant(f"{title.format(column.name)} being {constant}", places, constant)
                return

    def _signs(self, column: Column) -> Iterator[Regularity]:
        def values(tree: Tree) -> list[Any]:
            return [place.value for place in self.free_places(column, tree)]

        def each(words: str, test: Callable[[Any], bool]) -> Regularity:
            every = "every " if column.nearest_list else ""
            return Regularity(f"{every}{column.name} {words}", lambda t: all(map(test, values(t))))

        seen = [value for tree in self._trees for value in values(tree)]
        if all(isinstance(value, bool) for value in seen):
            return
        if min(seen) >= 0:
            yield (
                each("being positive", lambda value: value > 0)
                if min(seen)
                else (each("being 0 or more", lambda value: value >= 0))
            )
        elif max(seen) <= 0:
            yield (
                each("being negative", lambda value: value < 0)
                if max(seen)
                else (each("being 0 or less", lambda value: value <= 0))
            )
        if self._are_many:
            low, high = min(seen), max(seen)
            yield each(f"being from {low} to {high}", lambda value: low <= value <= high)
        is_share = any(0 < value < 1 for value in seen)
        if is_share or (set(seen) == {0, 1} and len(seen) > 3):
            yield each("being at most 1", lambda value: value <= 1)

    def _sorted(self, column: Column) -> Iterator[Regularity]:
        if not column.nearest_list or column.nearest_list.nearest_list:
            return
        distinct = [len(set(column.values(tree))) for tree in self._trees]
        is_sure = 2 / math.prod(math.factorial(min(n, 9)) for n in distinct) < _BY_CHANCE
        for words, falling in (("rising", False), ("falling", True)) if is_sure else ():
            yield _in_order(f"{column.name} being in {words} order", column, falling)

    def _table(self, column: Column) -> Iterator[Regularity]:
        """Numbers for pairs of things, such as distances."""

        def table(tree: Tree) -> dict[Pair, Place]:
            return dict(self._pairs(column, tree))

        entries = table(self._trees[0])
        if any(u != v and (v, u) in entries for u, v in entries):
            yield Regularity(
                f"{column.name} being symmetric",
                lambda tree: all(a.value == b.value for a, b in _mirrored(table(tree))),
                repair=lambda tree, choose: _symmetrise(table(tree), choose),
            )
        if triangles := sum(len(list(_triangles(table(tree)))) for tree in self._trees):
            yield Regularity(
                f"the triangle inequality in {column.name}",
                lambda t: all(c.value <= a.value + b.value for a, b, c in _triangles(table(t))),
                sure=triangles > 6,
                repair=lambda tree, _: _shorten_detours(table(tree)),
            )

    def _order(self, low: Column, high: Column) -> Iterator[Regularity]:
        """Within each record or thing, or else against one number, such as a capacity."""

        def rows(tree: Tree) -> list[Pair]:
            lows, highs = low.values(tree), high.values(tree)
            return list(zip(lows, highs if high.nearest_list else highs * len(lows), strict=False))

        if high.nearest_list and self._indices(low) != self._indices(high):
            return
        seen = [row for tree in self._trees for row in rows(tree)]
        field = low.nearest_list.name.lower() if low.nearest_list else ""
        is_named = _EARLIER.search(low.step.lower()) and _LATER.search(high.step.lower())
        is_span = _SPANS.search(field) and (low.position, high.position) == (0, 1)
        is_sure = bool(is_named or is_span) or _chance_of_order(seen[:50]) < _BY_CHANCE
        if is_sure and all(a < b for a, b in seen):
            text = f"{low.name} being below {high.name}"
            yield Regularity(text, lambda tree: all(a < b for a, b in rows(tree)))
        elif low.nearest_list or is_sure:
            text = f"{low.name} being at most {high.name}"
            yield Regularity(text, lambda tree: all(a <= b for a, b in rows(tree)), is_sure)

    def _balance(self, first: Column, second: Column) -> Iterator[Regularity]:
        """As supply and demand have."""

        def excess(tree: Tree) -> Any:
            return sum(first.values(tree)) - sum(second.values(tree))

        def even_out(tree: Tree, choose: Choice) -> None:
            lowers_first = choose(excess(tree), 0) == 0
            column, step = (first, -excess(tree)) if lowers_first else (second, excess(tree))
            for place in sorted(column.places(tree), key=lambda place: place.value)[-1:]:
                place.put(place.value + step)

        if first.nearest_list or second.nearest_list:
            text = f"{first.name} and {second.name} having one total"
            is_sure = sum(self._everywhere(first)) > 1 / _BY_CHANCE / 2
            yield Regularity(text, lambda tree: not excess(tree), is_sure, even_out)

    def _lengths(self, column: Column) -> Iterator[Regularity]:
        if column.kind != "list":
            return
        is_inner = column.nearest_list is not None
        yield Regularity(
            f"{column.name} never being empty",
            lambda tree: all(column.values(tree)),
            sure=is_inner or column in self._axis_of,
        )
        if is_inner and len(self._everywhere(column)) > len(self._trees):
            text = f"every {column.name} having one length"
            is_sure = column in self._axis_of or len(self._everywhere(column)) > 3
            yield Regularity(text, lambda t: len(set(map(len, column.values(t)))) < 2, is_sure)

    def _labels(self, axis: Axis) -> Iterator[Regularity]:
        for column in filter(None, [axis.key, *axis.references]):
            if self._pairs(column, self._trees[0]):
                if self._indexers(column)[-1] is column:  # once for the two ends of an edge
                    yield from self._relation(column)
            elif column.nearest_list:
                is_sure = column is axis.key or column in axis.dependent
                yield _distinct(column, is_sure)
                if column.step == "key" and column is not axis.key:
                    yield _complete(column, axis)

    def _relation(self, column: Column) -> Iterator[Regularity]:
        """Pairs of things, such as edges or precedences."""
        assert column.nearest_list is not None

        def each(words: str, test: Callable[[list[Pair]], bool], sure: bool = True) -> Regularity:
            text = f"{column.nearest_list and column.nearest_list.name} {words}"
            return Regularity(
                text, lambda t: test([pair for pair, _ in self._pairs(column, t)]), sure
            )

        seen = [pair for tree in self._trees for pair, _ in self._pairs(column, tree)]
        yield each("having no loop", lambda pairs: all(u != v for u, v in pairs))
        yield each("having no pair twice", lambda pairs: len(set(pairs)) == len(pairs))
        yield each("having each pair both ways", lambda ps: set(ps) == {p[::-1] for p in ps})
        yield each("having no pair both ways", lambda ps: not {p[::-1] for p in ps} & {*ps})
        yield each(
            "having every pair", _is_complete, column.nearest_list.is_keyed and len(seen) > 3
        )
        yield each("having no cycle", _is_acyclic)
        if all(type(u) is int for u, _ in seen):
            is_sure = 0.5 ** len(seen) * 2 < _BY_CHANCE * 3
            yield each("leading to higher numbers", lambda ps: all(u <= v for u, v in ps), is_sure)
            yield each("leading to lower numbers", lambda ps: all(u >= v for u, v in ps), is_sure)

    def _indexers(self, column: Column) -> list[Column]:
        """The lists and the references that say which things a value of the column is about."""
        found = []
        for step in column.lineage:
            if step.step == "*" and step.parent in self._axis_of:
                found.append(step.parent)
            elif step.step == "*":
                inside = [step, *step.everything()]
                own = (c for c in inside if c.nearest_list is step.parent and c.kind == "atom")
                found += [c for c in own if c in self._axis_of]
        return found

    def _indices(self, column: Column) -> list[Any]:
        lists = (c for c in column.lineage if c.kind == "list")
        return [self._axis_of.get(each, each) for each in lists]

    def _pairs(self, column: Column, tree: Tree) -> list[tuple[Pair, Place]]:
        """Its places with their two things, if it is about pairs of things of one kind."""
        indexers = self._indexers(column)
        if column in self._axis_of and column not in indexers:
            indexers.append(column)
        axis = self._axis_of[indexers[-1]] if indexers else None
        indexers = [each for each in indexers if self._axis_of[each] is axis]
        if axis is None or len(indexers) != 2:
            return []
        labels = axis.labels(tree)

        def label(indexer: Column, path: Sequence[int]) -> Any:
            if indexer.kind == "atom":
                return indexer.beside(tree, path)
            return labels[min(path[len(indexer.lineage) + 1], len(labels) - 1)]

        first, second = indexers
        return [((label(first, p.path), label(second, p.path)), p) for p in column.places(tree)]

    def _everywhere(self, column: Column) -> list[Any]:
        return [value for tree in self._trees for value in column.values(tree)]


def _are_numbers(values: list[Any]) -> bool:
    return bool(values) and all(isinstance(value, Real) for value in values)


def _constant(text: str, places: Callable[[Tree], list[Place]], constant: Any) -> Regularity:
    def repair(tree: Tree, _: Choice) -> None:
        for place in places(tree):
            place.put(constant)

    return Regularity(text, lambda t: all(p.value == constant for p in places(t)), repair=repair)


def _in_order(text: str, column: Column, falling: bool) -> Regularity:
    def repair(tree: Tree, _: Choice) -> None:
        ordered = sorted(column.values(tree), reverse=falling)
        for place, value in zip(column.places(tree), ordered, strict=True):
            place.put(value)

    def holds(tree: Tree) -> bool:
        return all(a >= b if falling else a <= b for a, b in pairwise(column.values(tree)))

    return Regularity(text, holds, repair=repair)


def _distinct(column: Column, sure: bool) -> Regularity:
    assert column.nearest_list is not None
    depth = len(column.nearest_list.lineage) + 1

    def holds(tree: Tree) -> bool:
        held = [(place.path[:depth], place.value) for place in column.places(tree)]
        return len(set(held)) == len(held)

    return Regularity(f"no value of {column.name} being repeated in its list", holds, sure)


def _complete(column: Column, axis: Axis) -> Regularity:
    def holds(tree: Tree) -> bool:
        assert column.nearest_list is not None
        return all(len(each) == axis.length(tree) for each in column.nearest_list.values(tree))

    return Regularity(f"{column.name} taking every value of {axis.name}", holds)


def _chance_of_order(rows: list[Pair]) -> float:
    """That each first number is at most its second, if the second ones were shuffled."""
    lows, chance = sorted((low for low, _ in rows), reverse=True), 1.0
    for used, low in enumerate(lows):
        chance *= max(0, sum(low <= high for _, high in rows) - used) / (len(rows) - used)
    return chance


def _mirrored(table: Mapping[Pair, Place]) -> Iterator[tuple[Place, Place]]:
    return ((place, table[v, u]) for (u, v), place in table.items() if (v, u) in table)


def _symmetrise(table: Mapping[Pair, Place], choose: Choice) -> None:
    for there, back in _mirrored(table):
        there.put(choose(there.value, back.value))


def _triangles(table: Mapping[Pair, Place]) -> Iterator[tuple[Place, Place, Place]]:
    """Two legs and the direct way, in the order of Floyd and Warshall; in a full table only."""
    things = list(dict.fromkeys(u for u, _ in table))[:_MOST_CORNERS]
    if all(pair in table for pair in permutations(things, 2)):
        for via, u, v in product(things, repeat=3):
            if u != via != v != u:
                yield table[u, via], table[via, v], table[u, v]


def _shorten_detours(table: Mapping[Pair, Place]) -> None:
    for first, second, direct in _triangles(table):
        direct.put(min(direct.value, first.value + second.value))


def _is_complete(pairs: list[Pair]) -> bool:
    things = {thing for pair in pairs for thing in pair}
    return len({frozenset(pair) for pair in pairs if pair[0] != pair[1]}) == math.comb(
        len(things), 2
    )


def _is_acyclic(pairs: list[Pair]) -> bool:
    order: TopologicalSorter[Any] = TopologicalSorter()
    for before, after in pairs:
        order.add(after, before)
    try:
        order.prepare()
    except CycleError:
        return False
    return True
