"""Random changes to a tree, by its schema.

Mistakes show on small instances, at ties and on tight constraints. So the moves remove and copy
things, and take new numbers from those that the instance has already.
"""

import math
from collections.abc import Callable
from fractions import Fraction
from random import Random
from typing import Any

from problems.limits import MAX_TOTAL
from problems.schema.axes import Axis
from problems.schema.columns import Column, Place, Tree, copied
from problems.schema.structure import Schema

Move = Callable[[Tree, Random], None]

_FIXED_SHARE = 0.1  # of the changes that may touch a diagonal or a depot's demand
_MOST_ADDED = 20  # members of a list, in one move
_MOST_GROWTH = 100  # times the samples' largest number


class Mutator:
    def __init__(self, schema: Schema) -> None:
        self._axes, self._regularities = schema.axes, schema.regularities
        self._numbers = schema.regularities.numbers
        self._references = [(axis, column) for axis in self._axes for column in axis.references]
        self._free_lists = schema.free_lists
        self._examples = {c: c.children[0].values(schema.trees[0]) for c in self._free_lists}
        sizes = (abs(v) for tree in schema.trees for c in self._numbers for v in c.values(tree))
        self._largest = _MOST_GROWTH * max([10, *(size for size in sizes if size < math.inf)])

    def reshape(self, tree: Tree, rng: Random) -> None:
        """One change to the things, or to the lists."""
        moves: dict[Move, float] = {}
        if self._axes:
            moves |= {self._remove_things: 5, self._copy_thing: 3, self._add_things: 2}
            moves |= {self._make_alike: 1}
        if self._free_lists:
            moves |= {self._drop_member: 2, self._add_member: 3}
        if self._references:
            moves |= {self._redirect: 2}
        for move in rng.choices(list(moves), list(moves.values())) if moves else ():
            move(tree, rng)

    def nudge(self, tree: Tree, rng: Random, heading: int | None) -> None:
        """One change that keeps a witness's shape and, as a rule, a model's variables.

        With a `heading`, each column moves one way only: its bits say which.
        """
        if self._free_lists and self._references and (not self._numbers or rng.random() < 0.2):
            moves: list[Move] = [self._drop_member, self._add_member, self._redirect]
            moves[rng.randrange(3) if heading is None else heading & 1](tree, rng)
        elif heading is not None and self._numbers:
            number = rng.randrange(len(self._numbers))
            if places := self._places(self._numbers[number], tree):
                place, sign = rng.choice(places), 1 if heading >> number + 1 & 1 else -1
                step = rng.choice([1, rng.randint(1, 1 + int(abs(place.value)) // 2)])
                self._put(place, place.value + sign * step)
        else:
            self.renumber(tree, rng)

    def renumber(self, tree: Tree, rng: Random) -> None:
        """One change to the numbers."""
        columns = {column: values for column in self._numbers if (values := column.values(tree))}
        if not columns:
            return
        (column,) = rng.choices(list(columns), [len(each) ** 0.5 for each in columns.values()])
        places = self._places(column, tree, everywhere=rng.random() < _FIXED_SHARE)
        others = [value for value in rng.choice(list(columns.values())) if abs(value) < math.inf]
        if not (places and others):
            return
        own = [place.value for place in places]
        if rng.random() < 0.15:
            palette = [self._number(rng.choice(own), own, others, rng) for _ in range(3)]
            changes = _whole_column(own, palette[: rng.randint(1, 3)], rng)
            for place, value in zip(places, changes, strict=True):
                self._put(place, value)
        else:
            place = rng.choice(places)
            self._put(place, self._number(place.value, own, others, rng))

    def cut_down(self, tree: Tree, rng: Random, most: int) -> None:
        """To at most so many things of each kind. The first stays, since it may be a depot."""
        for axis in sorted(self._axes, key=lambda axis: not axis.references):
            if (length := axis.length(tree)) > most:
                axis.remove(tree, set(rng.sample(range(1, length), length - most)))
                # Groups that have lost their things go first, or few others would be left.
                for each in self._regularities.found:
                    if each.sure and each.repair and not each.holds(tree):
                        each.repair(tree, min)
        for column in () if self._axes else self._numbers:  # such as the side of a puzzle
            for place in (each for each in column.places(tree) if type(each.value) is int):
                place.put(min(place.value, most))
        for column in self._free_lists:
            for place in column.places(tree):
                if (length := len(place.value)) > most**2:
                    place.put([place.value[i] for i in sorted(rng.sample(range(length), most**2))])

    def coarsen(self, tree: Tree, rng: Random) -> None:
        """All numbers in proportion, down to so few values that ties and exact fits are common."""
        columns = [self._places(column, tree) for column in self._numbers]
        sizes = sorted(abs(place.value) for places in columns for place in places if place.value)
        unit = Fraction(sizes[len(sizes) // 2]) / rng.choice([2, 3, 4, 6]) if sizes else 0
        for place in (place for places in columns for place in places if unit > 1):
            if abs(place.value) > unit:  # or else it may well be of another kind, such as a count
                self._put(place, round(Fraction(place.value) / unit))
            elif len(sizes) > 1 and rng.random() < 0.7:
                self._put(place, (place.value > 0) - (place.value < 0))

    def redraw(self, tree: Tree, rng: Random) -> None:
        """New relations of any density, and new numbers of very unequal size."""
        for axis, reference in self._references:
            column = reference.nearest_list
            if column in self._free_lists and rng.random() < 0.7:
                self._drop_member(tree, rng, column)
                for _ in range(rng.randint(0, min(_MOST_ADDED, axis.length(tree) ** 2 // 2))):
                    self._add_member(tree, rng, column)
        for column in (each for each in self._numbers if rng.random() < 0.7):
            places = self._places(column, tree)
            top = max([2, *(abs(place.value) for place in places)]) * rng.choice([1, 1, 3, 10])
            for place in places if places[1:] else ():
                size = round(float(min(top, MAX_TOTAL)) ** rng.random())
                self._put(place, -size if place.value < 0 else size)

    def _remove_things(self, tree: Tree, rng: Random) -> None:
        axis = rng.choice(self._axes)
        if (length := axis.length(tree)) > 1:
            number = min(rng.choice([1, 1, 1, 2, 3, 5]), length - 1)
            axis.remove(tree, set(rng.sample(range(length), number)))

    def _copy_thing(self, tree: Tree, rng: Random) -> None:
        """Twins are where symmetry breaking goes wrong. They may be joined to each other too."""
        axis = rng.choice(self._axes)
        if length := axis.length(tree):
            original, are_joined = rng.randrange(length), rng.random() < 0.5
            for _ in range(rng.choice([1, 1, 1, 2, 3])):
                axis.add(tree, original)
                self._join(axis, tree, original, are_joined, rng)
                original = axis.length(tree) - 1

    def _make_alike(self, tree: Tree, rng: Random) -> None:
        """Every thing of a kind becomes a twin of one, and perhaps its numbers are levelled too."""
        axis = rng.choice(self._axes)
        if (length := axis.length(tree)) < 2:
            return
        kept = rng.sample([0, rng.randrange(length)], rng.randint(1, 2))
        axis.remove(tree, set(range(length)).difference(kept))
        for _ in range(rng.randint(1, length)) if axis.length(tree) else ():
            axis.add(tree, original := axis.length(tree) - 1)
            self._join(axis, tree, original, rng.random() < 0.5, rng)
        for column in self._numbers:
            if (places := self._places(column, tree)) and rng.random() < 0.5:
                level = rng.choice(places).value
                for place in places:
                    place.put(level)

    def _add_things(self, tree: Tree, rng: Random) -> None:
        """Copies whose numbers are drawn anew from their columns."""
        axis = rng.choice(self._axes)
        before = {column: {p.path for p in column.places(tree)} for column in self._numbers}
        for _ in range(rng.choice([1, 1, 2, 3, 6]) if axis.length(tree) else 0):
            axis.add(tree, original := rng.randrange(axis.length(tree)))
            self._join(axis, tree, original, False, rng)
            for things, end in self._references:
                if things.along.get(end) is axis:  # the new thing is an edge
                    end.places(tree)[-1].put(rng.choice(things.labels(tree)))
        for column, old in before.items():
            places = self._places(column, tree)
            values = [place.value for place in places if place.path in old]
            for place in places if values else ():
                if place.path not in old:
                    self._put(place, rng.choice([rng.choice(values), _between(values, rng)]))

    def _join(self, axis: Axis, tree: Tree, original: int, by_edge: bool, rng: Random) -> None:
        """What is said of a thing and its new twin together cannot be copied from anywhere."""
        labels = axis.labels(tree)
        twins = (labels[original], labels[-1])
        for column in self._numbers:
            free = [place.value for place in self._places(column, tree)]
            value = rng.choice([min(filter(None, free), default=1), rng.choice(free or [1])])
            for pair, place in self._regularities.pairs(column, tree):
                if set(pair) == set(twins):
                    place.put(value)
        for column in axis.dependent:
            ends = [each for each in axis.dependent if each.nearest_list is column.nearest_list]
            if len(ends) == 2 and column is ends[0] and (by_edge or self._is_table(column)):
                self._add_pair(axis, ends, tree, twins, rng)

    def _is_table(self, column: Column) -> bool:
        return any(step.step == "key" for step in column.lineage)

    def _add_pair(
        self, axis: Axis, ends: list[Column], tree: Tree, pair: tuple[Any, ...], rng: Random
    ) -> None:
        assert ends[0].nearest_list is not None
        for members in ends[0].nearest_list.values(tree)[:1]:
            pairs = set(zip(*(end.values(tree) for end in ends), strict=False))
            goes_both_ways = any((v, u) in pairs for u, v in pairs if u != v)
            for labels in [pair, pair[::-1]][: 1 + goes_both_ways] if members else ():
                axis.repeat_member(tree, ends[0], members, rng.randrange(len(members)))
                for end, label in zip(ends, labels, strict=True):
                    end.places(tree)[-1].put(label)

    def _drop_member(self, tree: Tree, rng: Random, column: Column | None = None) -> None:
        if lists := list(filter(None, (column or rng.choice(self._free_lists)).values(tree))):
            members = rng.choice(lists)
            for _ in range(rng.choice([1, 1, rng.randint(1, len(members))])):
                members.pop(rng.randrange(len(members)))

    def _add_member(self, tree: Tree, rng: Random, column: Column | None = None) -> None:
        column = column or rng.choice(self._free_lists)
        places = column.places(tree)
        examples = column.children[0].values(tree) or self._examples[column]
        for place in rng.sample(places, min(1, len(places))) if examples else ():
            path = (*place.path, rng.randint(0, len(place.value)))
            place.value.insert(path[-1], copied(rng.choice(examples)))
            for axis, reference in self._references:
                inside = [p for p in reference.places(tree) if p.path[: len(path)] == path]
                for each in inside if axis.length(tree) else ():
                    each.put(rng.choice(axis.labels(tree)))

    def _redirect(self, tree: Tree, rng: Random) -> None:
        axis, column = rng.choice(self._references)
        if places := column.places(tree):
            rng.choice(places).put(rng.choice(axis.labels(tree)))

    def _places(self, column: Column, tree: Tree, everywhere: bool = False) -> list[Place]:
        places = column.places(tree) if everywhere else self._regularities.free_places(column, tree)
        return [place for place in places if abs(place.value) < math.inf]

    def _number(self, old: Any, own: list[Any], others: list[Any], rng: Random) -> Any:
        step, some = rng.choice([-1, 1]), rng.sample(others, rng.randint(1, len(others)))
        options = [
            *(old + step, old + step, old + step * rng.randint(1, 1 + int(abs(old)) // 3)),
            *(rng.choice(own), rng.choice(own), rng.choice(own) + step, _between(own, rng)),
            *(min(own), max(own), 2 * old, _half(old), _half(old)),
            *(rng.choice(others), rng.choice(others) + step),
            *(sum(some), sum(some) + step, sum(some[:2]), _half(some[0]), 2 * some[0]),
            -(-sum(others) // rng.randint(1, 3)),
            rng.choice([10 * old, 1, 1, 0, 0, -old, old - sum(some[:1])]),
        ]
        return rng.choice(options)

    def _put(self, place: Place, value: Any) -> None:
        if isinstance(place.value, bool):
            place.put(bool(int(value) % 2))
        elif abs(value) <= self._largest:
            place.put(type(place.value)(value))


def _whole_column(values: list[Any], palette: list[Any], rng: Random) -> list[Any]:
    factor, divisor = rng.choice([2, 10]), rng.choice([2, 3, 10])
    return rng.choice(
        [
            [rng.choice(palette) for _ in values],
            [rng.choice(palette) for _ in values],
            [palette[0] if rng.random() < 0.5 else value for value in values],
            [_between(values, rng) for _ in values],
            [rng.randint(1, divisor) for _ in values],
            [factor * value for value in values],
            [-(-value // divisor) for value in values],
            rng.sample(values, len(values)),
        ]
    )


def _between(values: list[Any], rng: Random) -> Any:
    return rng.randint(int(min(values)), int(max(values)))


def _half(value: Any) -> Any:
    return value // 2 if isinstance(value, int) else value / 2
