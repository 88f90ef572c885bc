"""The search from samples: given instances, or those of a class's families or of a strategy.

It starts from small parts of the samples, which may themselves be too hard. From then on each step
changes an instance in a pool of those that were feasible and quick.
"""

from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import count, zip_longest
from numbers import Number
from random import Random
from typing import Any, NamedTuple

from compare.methods.plugins.user_code import is_users_file
from compare.search.panel import Trial
from compare.search.sources.source import Cost, Probe, Source, Step
from formulations.analysis.climbing import climb
from problems import Problem
from problems.boards.board import Board
from problems.files.instances import Case
from problems.hooks import complexity_of, key_of
from problems.problem import has_own_size
from problems.schema import Schema, leaves, plain
from problems.schema.columns import Tree
from problems.schema.neighbours import Found, Neighbours
from problems.schema.regularities.evidence import Regularity

MOST_SAMPLES = 100  # from which a schema is inferred

_BEST_SIZE = 5.5  # things: enough for most mistakes, and few enough to solve at once
_INFLATION = 2
_POOL, _QUICK_SECONDS = 40, 0.04
_OPENING_SIZES, _LARGEST_START = (3, 4, 6), 30  # things of each kind
_RESTART_SHARE, _PROBE_SHARE, _BREAKING_SHARE = 0.12, 0.05, 0.15
_PATIENCE = 300  # steps in a row that give nothing new, after which the search is spent
_MOST_FAILURES_TO_BREAK = 4


class _Solved(NamedTuple):
    tree: Tree
    witness: Any = None
    size: int = 0


class Samples(Source):
    """`more` is what else a generator draws. `accepts` is as for a `Schema`."""

    is_search = True

    def __init__(
        self,
        samples: Sequence[Case[Problem]],
        accepts: Callable[[Problem], bool],
        seed: int,
        more: Iterable[Case[Problem]] = (),
    ) -> None:
        distinct = {key_of(case.instance): case for case in reversed(samples)}
        self._samples = sorted(distinct.values(), key=lambda case: complexity_of(case.instance))
        self._more, self._rng = more, Random(seed)
        instances = [case.instance for case in reversed(self._samples)][:MOST_SAMPLES]
        self._is_board = isinstance(instances[0], Board)
        self._schema = Schema(instances, accepts, is_of_json=self._is_board)
        self._neighbours = Neighbours(self._schema, type(instances[0]))
        trees = self._schema.trees
        parts = (self._neighbours.cut_down(tree, self._rng, _LARGEST_START) for tree in trees)
        self._starts = [part[0] if part else tree for part, tree in zip(parts, trees, strict=True)]
        self._largest = max(map(self._largest_in, trees))
        self._pool: deque[_Solved] = deque(maxlen=_POOL)
        self._failures_to_break: Counter[Regularity] = Counter()
        self._ranges: dict[str, list[Any]] = {}

    @property
    def neighbours(self) -> Neighbours | None:
        return None if self._is_board else self._neighbours

    def ranges(self) -> dict[str, list[Any]]:
        return plain(self._ranges)

    def conditions(self) -> list[str]:
        kept = () if self._is_board or self._neighbours.is_validated else self._neighbours.sure
        fixed = () if self._is_board else self._schema.constants
        unchanged = (f"{column.name} as in the samples" for column in fixed)
        return [*(each.text for each in kept if not each.is_plain), *unchanged]

    def steps(self) -> Iterator[Step]:
        seen: set[Hashable] = set()
        repeats = 0
        for step in self._candidates():
            if step and step.probe:
                yield step
            elif step and (key := key_of(step.instance)) not in seen:
                yield replace(step, is_opening=not seen)
                seen.add(key)
                repeats = 0
            elif (repeats := repeats + 1) > _PATIENCE:
                return

    def keep(self, instance: Problem) -> None:
        """One that was feasible and quick, where no trial can say so."""
        tree = self._schema.root.tree(instance)
        self._pool.append(_Solved(tree, None, self._schema.size(tree)))

    def _candidates(self) -> Iterator[Step | None]:
        for most in _OPENING_SIZES:
            yield self._step(f"part-{most}", self._part(most))
        given = (self._given(case) for cases in (self._samples, self._more) for case in cases)
        for pair in zip_longest(given, map(self._variant, count(1))):
            yield from filter(None, pair[:1])
            yield pair[1]

    def _given(self, case: Case[Problem]) -> Step:
        try:
            tree = self._schema.root.tree(case.instance)
        except (TypeError, LookupError, AttributeError):  # a later draw, of another shape
            tree = None
        learn = partial(self._learn, tree) if tree else None
        cost = self._cost(tree or self._starts[0], case.instance)
        return Step(case.name, case.instance, case.name, cost, is_given=True, learn=learn)

    def _variant(self, number: int) -> Step | None:
        rng, name = self._rng, f"variant-{number}"
        if self._pool and rng.random() > _RESTART_SHARE:
            parent = min(rng.choices(self._pool, k=2), key=lambda each: abs(each.size - _BEST_SIZE))
        else:
            part = self._part(round(3 * rng.paretovariate(1.2)))
            parent = _Solved(part[0] if part else self._starts[0])
        if self._pool and rng.random() < _PROBE_SHARE:
            return self._probe(f"probe-{number}", parent.tree)
        breaking = self._to_break() if rng.random() < _BREAKING_SHARE else None
        found = self._neighbours.changed(parent.tree, rng, breaking)
        if breaking:
            self._failures_to_break[breaking] += 1 if found is None else -1
        step = self._step(name, found, may_join_pool=breaking is None)
        # A checker may not notice that a witness is of another shape.
        fits = found and parent.witness is not None and _outline(found[0]) == _outline(parent.tree)
        return step and replace(step, hints=[parent.witness] if fits else [])

    def _part(self, most: int) -> Found | None:
        return self._neighbours.cut_down(self._rng.choice(self._starts), self._rng, most)

    def _to_break(self) -> Regularity | None:
        if self._is_board or self._neighbours.is_validated:
            return None
        failures = self._failures_to_break
        left = [each for each in self._neighbours.sure if failures[each] < _MOST_FAILURES_TO_BREAK]
        return self._rng.choice(left) if left else None

    def _probe(self, name: str, tree: Tree) -> Step:
        def lead(number: int, found: Tree) -> Step | None:
            return self._step(f"{name}-lead-{number}", (found, self._schema.instance(found)))

        arguments = (tree, self._neighbours.nudged, name, is_users_file)
        instance = self._schema.instance(tree)
        return Step(
            name,
            instance,
            name,
            self._cost(tree, instance),
            Probe(climb, lambda _: arguments, lead, is_rationed=True),
        )

    def _step(self, name: str, found: Found | None, may_join_pool: bool = True) -> Step | None:
        if found is None:
            return None
        tree, instance = found
        learn = partial(self._learn, tree) if may_join_pool else None
        return Step(name, instance, name, self._cost(tree, instance), learn=learn)

    def _cost(self, tree: Tree, instance: Problem) -> Cost:
        if isinstance(instance, Board):
            return Cost(instance.size)
        things = self._schema.size(tree)
        return Cost(
            max(things, sum(1 for _ in leaves(instance))),
            inflated=self._largest_in(tree) > _INFLATION * self._largest,
            things=None if has_own_size(type(instance)) else things,
        )

    def _largest_in(self, tree: Tree) -> Any:
        numbers = (column.values(tree) for column in self._schema.regularities.numbers)
        return max((abs(number) for column in numbers for number in column), default=0)

    def _learn(self, tree: Tree, trial: Trial) -> None:
        for name, values in self._schema.measures(tree).items():
            both = [*values, *self._ranges.get(name, ())]
            self._ranges[name] = [min(both), max(both)]
        solved = [run for run in trial.runs if run.checked is not None and run.proved]
        if solved and all(run.seconds["cpu"] < _QUICK_SECONDS for run in trial.runs):
            self._pool.append(_Solved(tree, solved[0].witness, self._schema.size(tree)))


def _outline(tree: Any) -> Any:
    """All but its numbers."""
    if isinstance(tree, list):
        return list(map(_outline, tree))
    return 0 if isinstance(tree, Number) else tree
