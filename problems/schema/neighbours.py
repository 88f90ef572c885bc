"""Valid instances near some samples.

A class that validates itself has said what is valid. For any other, an instance is taken to be
valid if it keeps the samples' sure regularities.
"""

import dis
from collections.abc import Collection
from random import Random
from typing import Any

from problems.schema.columns import Tree, copied
from problems.schema.mutation import Mutator
from problems.schema.regularities.evidence import Regularity
from problems.schema.structure import Schema

Found = tuple[Tree, Any]  # and its instance

_TRIES = 20
_REDRAWN_SHARE = _COARSE_SHARE = 0.15


class Neighbours:
    def __init__(self, schema: Schema, problem: type) -> None:
        self.schema, self._mutator = schema, Mutator(schema)
        self.is_validated = not schema.is_of_json and _validates(problem)
        self.sure = [each for each in schema.regularities.found if each.sure]

    def changed(self, tree: Tree, rng: Random, breaking: Regularity | None = None) -> Found | None:
        """With a few things and numbers changed; with just that regularity broken, if one is."""
        for _ in range(_TRIES):
            other = copied(tree)
            shapes, numbers = rng.choice([(0, 1), (0, 2), (0, 6), (1, 0), (1, 1), (1, 3), (3, 3)])
            if rng.random() < _REDRAWN_SHARE:
                self._mutator.redraw(other, rng)
            if rng.random() < _COARSE_SHARE:
                self._mutator.coarsen(other, rng)
            for _ in range(shapes):
                self._mutator.reshape(other, rng)
            for _ in range(numbers):
                self._mutator.renumber(other, rng)
            if breaking and breaking.holds(other):
                continue
            found = self._valid(other, tree, rng, [breaking] if breaking else self._waived(rng))
            if found and not (breaking and breaking.holds(other)):
                return found
        return None

    def nudged(self, tree: Tree, rng: Random, heading: int | None) -> Found:
        """With as many things of each kind."""
        for _ in range(_TRIES):
            other = copied(tree)
            for _ in range(rng.choice([1, 1, 2, 3])):
                self._mutator.nudge(other, rng, heading)
            if found := self._valid(other, tree, rng, self._waived(rng)):
                return found
        return tree, self.schema.instance(tree)

    def cut_down(self, tree: Tree, rng: Random, most: int) -> Found | None:
        """To so many things of each kind; or to more, if so few give nothing valid."""
        while most < self.schema.size(tree):
            for waived in ((), (), self.sure if self.is_validated else ()):
                self._mutator.cut_down(other := copied(tree), rng, most)
                if found := self._valid(other, tree, rng, waived):
                    return found
            most += 1 + most // 2
        return None

    def broken(self, instance: Any) -> list[Regularity]:
        tree = self.schema.root.tree(instance)
        return [each for each in self.schema.regularities.found if not each.holds(tree)]

    def _waived(self, rng: Random) -> list[Regularity]:
        share = rng.choice([0, 0, 0.5, 1]) if self.is_validated else 0
        return [each for each in self.sure if rng.random() < share]

    def _valid(
        self, tree: Tree, like: Tree, rng: Random, waived: Collection[Regularity]
    ) -> Found | None:
        kept = [
            e for e in self.sure if e not in waived and (not self.is_validated or e.holds(like))
        ]
        instance = self.schema.regular(tree, rng.choice([min, max]), kept)
        return None if instance is None else (tree, instance)


def _validates(problem: type) -> bool:
    """Whether its `__post_init__` can raise, itself or in a function that it names."""
    start: Any = getattr(problem, "__post_init__", None)
    if not hasattr(start, "__code__"):
        return False
    homes = [start.__globals__, *map(vars, problem.__mro__)]
    named: list[Any] = [home.get(name) for name in start.__code__.co_names for home in homes]
    codes = [each.__code__ for each in (start, *named) if hasattr(each, "__code__")]
    return any(step.opname == "RAISE_VARARGS" for c in codes for step in dis.get_instructions(c))
