"""The regularities of numbers: signs, order, symmetry, the triangle inequality and totals."""

import math
import re
from collections.abc import Callable, Iterator, Mapping
from itertools import combinations, permutations, product
from numbers import Real
from typing import Any

from problems.schema.columns import Column, Place, Tree
from problems.schema.regularities.evidence import BY_CHANCE, Choice, Evidence, Pair, Regularity

_MOST_COLUMNS = 20  # that are compared with each other
_MOST_CORNERS = 30  # things whose triangles are looked at
_EARLIER = re.compile(
    r"start|begin|check_?in|release|ready|arriv|earliest|open|low|min|from|^lo$|^lb$"
)
_LATER = re.compile(
    r"end|finish|leav|check_?out|stop|due|deadline|depart|latest|clos|high|upper|max|^(to|hi|ub)$"
)
_AT_DEPOT = re.compile(r"demand|service|prize|profit|load")
_SPANS = re.compile(r"interval|window|span|range|bound|slot|period|meeting|booking|event")


class Numbers:
    """`columns` are those of numbers that are neither labels nor counts."""

    def __init__(self, samples: Evidence) -> None:
        self._samples = samples
        linked = {c for axis in samples.axes for c in (*axis.counts, *axis.references, axis.key)}
        atoms = [c for c in samples.columns if c.kind == "atom" and c not in linked]
        self.columns = [column for column in atoms if _are_numbers(samples.values(column))]
        self._fixed: dict[Column, Callable[[Tree], list[Place]]] = {}

    def candidates(self) -> Iterator[Regularity]:
        for column in self.columns:
            yield from self._fixed_places(column)
            yield from self._signs(column)
            yield from self._sorted(column)
            yield from self._table(column)
            yield from self._total(column)
        compared = self.columns[:_MOST_COLUMNS]
        for first, second in permutations(compared, 2):
            yield from self._order(first, second)
        for start, length, end in permutations(compared, 3):
            yield from self._room(start, length, end)
        for first, second in combinations(compared, 2):
            yield from self._balance(first, second)

    def free_places(self, column: Column, tree: Tree) -> list[Place]:
        """Without a table's diagonal or a depot's demand, if those are always the same."""
        fixed = {p.path for p in self._fixed[column](tree)} if column in self._fixed else ()
        return [place for place in column.places(tree) if place.path not in fixed]

    def _fixed_places(self, column: Column) -> Iterator[Regularity]:
        def diagonal(tree: Tree) -> list[Place]:
            return [place for (u, v), place in self._samples.pairs(column, tree) if u == v]

        options: dict[str, Callable[[Tree], list[Place]]] = {
            "the diagonal of {}": diagonal,
            "the first of {}": lambda tree: [each[0] for each in column.by_list(tree)],
            "the first and last of {}": lambda tree: (
                column.places(tree)[:1] + column.places(tree)[-1:]
            ),
        }
        for title, places in options.items():
            values = [place.value for tree in self._samples.trees for place in places(tree)]
            if not values or set(values) != {values[0]}:
                continue
            constant, everywhere = values[0], self._samples.values(column)
            is_special = constant == 0 and everywhere.count(0) == len(values) < len(everywhere) - 1
            is_depot = _AT_DEPOT.search(column.word) or len(values) > len(self._samples.trees)
            if (is_special and is_depot) or (places is diagonal and len(values) > 1):
                self._fixed[column] = places
                yield _constant(f"{title.format(column.name)} being {constant}", places, constant)
                return

    def _signs(self, column: Column) -> Iterator[Regularity]:
        def values(tree: Tree) -> list[Any]:
            if column not in self._fixed:
                return column.values(tree)
            return [place.value for place in self.free_places(column, tree)]

        def each(words: str, test: Callable[[Any], bool], breach: str) -> Regularity:
            text = f"every {column.name}" if column.nearest_list else column.name
            breach = f"{breach} in {column.name}"
            return Regularity(f"{text} {words}", lambda t: all(map(test, values(t))), breach=breach)

        seen = [value for tree in self._samples.trees for value in values(tree)]
        if all(isinstance(value, bool) for value in seen):
            return
        low, high = min(seen), max(seen)
        if low >= 0:
            sign = each("being 0 or more", lambda value: value >= 0, "a negative number")
            yield sign._replace(is_plain=low > 0)
        elif high <= 0:
            sign = each("being 0 or less", lambda value: value <= 0, "a positive number")
            yield sign._replace(is_plain=high < 0)
        if low < 0 < high and 0 not in seen:
            yield each("being other than 0", lambda value: value != 0, "a zero")._replace(
                sure=False
            )
        if low > 0 or high < 0:
            words = "being positive" if low > 0 else "being negative"
            yield each(words, lambda value: value != 0, "a zero")
        if self._samples.are_many:
            yield each(f"being from {low} to {high}", lambda v: low <= v <= high, "an outlier")
        if any(0 < value < 1 for value in seen) or (set(seen) == {0, 1} and len(seen) > 3):
            yield each("being at most 1", lambda value: value <= 1, "a number above 1")

    def _sorted(self, column: Column) -> Iterator[Regularity]:
        if not column.nearest_list or column.nearest_list.is_keyed:
            return
        lists = [each for tree in self._samples.trees for each in column.by_list(tree)]
        distinct = [len({place.value for place in places}) for places in lists[:50]]
        is_sure = 2 / math.prod(math.factorial(min(n, 9)) for n in distinct) < BY_CHANCE
        for words, falling in (("rising", False), ("falling", True)) if is_sure else ():
            # Records sorted by their starts often have their ends in order too.
            siblings = column.parent.children[: column.position] if column.parent else []
            leaders = (_in_order("", each, falling) for each in siblings if each in self.columns)
            follows = any(each.holds(self._samples.trees[0]) for each in leaders)
            order = _in_order(f"{column.name} being in {words} order", column, falling)
            yield order._replace(sure=not follows)

    def _table(self, column: Column) -> Iterator[Regularity]:
        """Numbers for pairs of things, such as distances."""

        def table(tree: Tree) -> dict[Pair, Place]:
            return dict(self._samples.pairs(column, tree))

        entries = table(self._samples.trees[0])
        if mirrored := sum(u != v and (v, u) in entries for u, v in entries):
            yield Regularity(
                f"{column.name} being symmetric",
                lambda tree: all(a.value == b.value for a, b in _mirrored(table(tree))),
                sure=mirrored > 2,
                repair=lambda tree, choose: _symmetrise(table(tree), choose),
            )
        if triangles := sum(len(list(_triangles(table(tree)))) for tree in self._samples.trees):
            yield Regularity(
                f"the triangle inequality in {column.name}",
                lambda t: all(c.value <= a.value + b.value for a, b, c in _triangles(table(t))),
                sure=triangles > 6,
                is_tidy=True,
                repair=lambda tree, _: _shorten_detours(table(tree)),
            )

    def _order(self, low: Column, high: Column) -> Iterator[Regularity]:
        """Within each record or thing, or else against one number, such as a capacity."""

        def rows(tree: Tree) -> list[Pair]:
            lows, highs = low.values(tree), high.values(tree)
            return list(zip(lows, highs if high.nearest_list else highs * len(lows), strict=False))

        if high.nearest_list and self._samples.indices(low) != self._samples.indices(high):
            return
        seen = [row for tree in self._samples.trees for row in rows(tree)]
        is_named = _EARLIER.search(low.word) and _LATER.search(high.word)
        is_span = (
            _SPANS.search(low.word)
            and low.parent is high.parent
            and (low.position, high.position) == (0, 1)
        )
        is_sure = bool(is_named or is_span) or _chance_of_order(seen[:50]) < BY_CHANCE
        if is_sure and all(a < b for a, b in seen):
            text = f"{low.name} being below {high.name}"
            yield Regularity(text, lambda tree: all(a < b for a, b in rows(tree)))
        elif low.nearest_list or is_sure:
            text = f"{low.name} being at most {high.name}"
            yield Regularity(
                text, lambda tree: all(a <= b for a, b in rows(tree)), is_sure, is_tidy=True
            )

    def _room(self, start: Column, length: Column, end: Column) -> Iterator[Regularity]:
        """A task fits into its window."""
        are_ends = _EARLIER.search(start.word) and _LATER.search(end.word)
        first, *others = map(self._samples.indices, (start, length, end))
        if are_ends and others == [first, first]:

            def holds(tree: Tree) -> bool:
                rows = zip(*(each.values(tree) for each in (start, length, end)), strict=False)
                return all(a + b <= c for a, b, c in rows)

            text = f"{start.name} plus {length.name} being at most {end.name}"
            yield Regularity(text, holds, sure=False, is_tidy=True)

    def _total(self, column: Column) -> Iterator[Regularity]:
        """As the supplies of a flow have, and shares."""
        values = column.values(self._samples.trees[0])

        def even_out(tree: Tree, _: Choice) -> None:
            for place in sorted(column.places(tree), key=lambda place: place.value)[-1:]:
                place.put(place.value + sum(values) - sum(column.values(tree)))

        if sum(values) in (0, 1, 100) and sum(map(bool, values)) > 1:
            text = f"{column.name} adding up to {sum(values)}"
            yield Regularity(text, lambda t: sum(column.values(t)) == sum(values), repair=even_out)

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
            is_sure = sum(self._samples.values(first)) > 1 / BY_CHANCE / 2
            yield Regularity(text, lambda tree: not excess(tree), is_sure, even_out)


def _are_numbers(values: list[Any]) -> bool:
    return bool(values) and all(isinstance(value, Real) for value in values)


def _constant(text: str, places: Callable[[Tree], list[Place]], constant: Any) -> Regularity:
    def repair(tree: Tree, _: Choice) -> None:
        for place in places(tree):
            place.put(constant)

    return Regularity(text, lambda t: all(p.value == constant for p in places(t)), repair=repair)


def _in_order(text: str, column: Column, falling: bool) -> Regularity:
    def moves(tree: Tree) -> Iterator[tuple[Place, Any]]:
        for places in column.by_list(tree):
            ordered = sorted((place.value for place in places), reverse=falling)
            yield from ((p, v) for p, v in zip(places, ordered, strict=True) if p.value != v)

    def repair(tree: Tree, _: Choice) -> None:
        for place, value in moves(tree):
            place.put(value)

    return Regularity(text, lambda tree: not any(moves(tree)), repair=repair)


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
