"""Values that a decoder turns into a given witness, by local search, for any kind of variable.

A witness is taken apart into atoms. Each move brings the decoded atoms closer to the wanted ones.
"""

import dataclasses
import math
from collections import Counter
from collections.abc import Hashable, Iterator, Mapping
from itertools import chain, product
from numbers import Integral
from typing import Any

import numpy as np

from formulations.analysis.encoding import Decoding
from problems import Budget, Problem
from problems.hooks import normalised

Values = dict[int, int]
Atoms = Counter[tuple[Hashable, Hashable]]  # where in the witness, and what is there

_SMALL_DOMAIN = 12
_MOST_SHIFTS = 60
_MOST_PAIRS = 2000
_MOST_WAYS = 64


def inverted(
    decoding: Decoding, instance: Problem, witness: Any, starts: list[Values], budget: Budget
) -> list[Values]:
    """The ways to get the witness, or none if they are too many to list.

    It is matched in its order, and then in any order.
    """
    for ordered, start in product((True, False), starts):
        descent = _Descent(
            decoding, _atoms(normalised(instance, witness), ordered), ordered, budget
        )
        if (values := descent.run(start)) is None:
            continue
        try:
            if instance.check(decoding.witness(values)[0]) == instance.check(witness):
                return descent.equivalents(values)
        except Exception:  # the order mattered
            continue
    return []


class _Descent:
    def __init__(self, decoding: Decoding, wanted: Atoms, ordered: bool, budget: Budget) -> None:
        self._decoding, self._wanted, self._ordered = decoding, wanted, ordered
        self._budget = budget

    def run(self, values: Values) -> Values | None:
        while distance := self._distance(values):
            # Swaps come first, since they keep an assignment of one value to each thing.
            moves = chain(self._swaps(values), self._changes(values))
            trials = ({**values, **move} for move in moves if not self._budget.expired())
            better = next((each for each in trials if self._distance(each) < distance), None)
            if better is None:
                return None
            values = better
        return values

    def equivalents(self, first: Values) -> list[Values]:
        """All that the decoder reads, wherever moves lead without changing the witness."""
        readings = [self._decoding.witness(first)[1]]
        for values in readings:
            for move in chain(self._swaps(values), self._changes(values)):
                if len(readings) > _MOST_WAYS or self._budget.expired():
                    return []
                if not self._distance(moved := {**values, **move}):
                    reading = self._decoding.witness(moved)[1]
                    readings += [reading] * (reading not in readings)
        return readings

    def _decoded(self, values: Values) -> Atoms | None:
        witness = self._decoding.witness(values)[0]
        return None if witness is None else _atoms(witness, self._ordered)

    def _distance(self, values: Values) -> float:
        if (atoms := self._decoded(values)) is None:
            return math.inf
        return (atoms - self._wanted).total() + (self._wanted - atoms).total()

    def _swaps(self, values: Values) -> Iterator[Values]:
        self._decoded(dict.fromkeys(self._decoding.domains, 0))  # on which it reads the most
        flags = [index for index, domain in self._decoding.domains.items() if domain == (0, 1)]
        on, off = ([i for i in flags if values.get(i, 0) == value] for value in (1, 0))
        if len(on) * len(off) <= _MOST_PAIRS:
            yield from ({i: 0, j: 1} for i, j in product(on, off))

    def _changes(self, values: Values) -> Iterator[Values]:
        """An integer may leave its domain, which is then what rules the witness out."""
        atoms = self._decoded(values) or Counter()
        missing, extra = (_numbers(each) for each in (self._wanted - atoms, atoms - self._wanted))
        shifts = [wanted - had for wanted, had in product(missing, extra)][:_MOST_SHIFTS]
        for index, (low, high) in list(self._decoding.domains.items()):
            now = values.get(index, self._decoding.lowest(index))
            inside = range(int(low), int(high) + 1) if high - low <= _SMALL_DOMAIN else ()
            near = [now + shift for shift in (*shifts, 1, -1)]
            if index not in self._decoding.ranged or not missing:
                near = [value for value in near if low <= value <= high]
            yield from ({index: v} for v in dict.fromkeys([*inside, *near]) if v != now)


def _numbers(atoms: Atoms) -> list[int]:
    leaves = chain.from_iterable(what if isinstance(what, tuple) else [what] for _, what in atoms)
    return list(dict.fromkeys(int(leaf) for leaf in leaves if isinstance(leaf, Integral)))


def _atoms(witness: Any, ordered: bool) -> Atoms:
    return Counter(_walk(witness, (), ordered))


def _walk(part: Any, place: tuple[Any, ...], ordered: bool) -> Iterator[tuple[Any, Hashable]]:
    if dataclasses.is_dataclass(part) and not isinstance(part, type):
        part = vars(part)
    if isinstance(part, Mapping):
        for key, value in part.items():
            yield from _walk(value, (*place, key), ordered)
    elif not isinstance(part, list | tuple | range | np.ndarray | set | frozenset):
        yield place, _frozen(part)
    elif isinstance(part, set | frozenset) or not (ordered or _holds_groups(part)):
        yield from ((place, _frozen(member)) for member in part)
    else:
        for position, member in enumerate(part):
            yield from _walk(member, (*place, position), ordered)


def _holds_groups(sequence: Any) -> bool:
    """Such as bins, whose places matter although those of their items do not."""
    return any(isinstance(member, list | set | frozenset) for member in sequence)


def _frozen(part: Any) -> Hashable:
    if isinstance(part, list | tuple | np.ndarray):
        return tuple(map(_frozen, part))
    if isinstance(part, set):
        return frozenset(part)
    return part if isinstance(part, Hashable) else repr(part)
