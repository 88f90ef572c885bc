"""A search through what a user's generator draws: a class's families, or a Hypothesis strategy."""

import functools
from collections.abc import Hashable, Iterator
from itertools import chain, islice

from compare.search.sources.source import Cost, Source, Step
from problems import Problem
from problems.boards.board import Board
from problems.files.instances import Case
from problems.hooks import complexity_of, key_of, size_of
from problems.schema import Schema

_SAMPLES = 100  # from which the schema is inferred
_PATIENCE = 1000  # draws in a row that give nothing new, after which the generator is spent


class Drawn(Source):
    is_search = True

    def __init__(self, cases: Iterator[Case[Problem]]) -> None:
        self._first, self._rest = list(islice(cases, _SAMPLES)), cases

    @functools.cached_property
    def schema(self) -> Schema | None:
        samples = sorted((case.instance for case in self._first), key=complexity_of, reverse=True)
        return None if isinstance(samples[0], Board) else Schema(samples)

    def steps(self) -> Iterator[Step]:
        first = sorted(self._first, key=lambda case: size_of(case.instance))
        seen: set[Hashable] = set()
        repeats = 0
        for case in chain(first, self._rest):
            repeats = repeats + 1 if (key := key_of(case.instance)) in seen else 0
            if repeats > _PATIENCE:
                return
            if not repeats:
                cost = Cost(size_of(case.instance), tiny=not seen)
                yield Step(case.name, case.instance, "drawn", cost, is_opening=not seen)
                seen.add(key)
