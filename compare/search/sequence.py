"""The boards of a search, in an order that depends on the seed and never on the clock.

Each generator has a lane for each range of sizes, thin and wide. Lanes take turns by weighted fair
queueing on an estimate of what a board costs. So small boards come first and often, and ever larger
ones join in for as long as the search lasts.
"""

import heapq
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain, count, pairwise, product
from random import Random
from typing import Any, NamedTuple

from problems import Problem
from problems.boards.rectangles import sides_of
from problems.boards.space import Generator, Space, usual
from problems.hooks import space_of
from problems.variants import Variant

Words = frozenset[str]  # rules and features
Shape = tuple[int, int]

OPENING = "first"  # starts the names of the boards that every search tries, however short
# The most cells in each range of sizes, and the range's share of the time.
_RANGES = {
    0: 0,
    6: 3,
    12: 8,
    20: 12,
    32: 14,
    50: 14,
    85: 14,
    150: 13,
    300: 10,
    700: 6,
    2000: 4,
    20_000: 2,
}
_THIN_SHARE = 0.3
_GENERATED_SHARE, _PROBE_SHARE = 0.65, 0.15
_TINY_SHARE, _EMPTY_SHARE, _OPTIMA_SHARE = 0.07, 0.08, 0.05
_PROBE_COST = 4  # relative to building the model
_LARGE_SIDES = range(7, 21)
_MOST_TINY_CELLS, _MOST_PROBED_CELLS = 9, 150
_PATIENCE = 40  # draws in a row that give nothing new, after which a lane is spent


@dataclass(frozen=True)
class Step:
    """A board to solve or, with `witnesses`, to probe models on; if they are (), with its optimum.

    `completes` is set on the last board of an exhaustive set, and describes that set.
    """

    name: str
    lane: str
    instance: Problem
    shape: Shape
    forcing: bool = False
    witnesses: Sequence[Any] | None = None
    completes: str | None = None

    @property
    def cells(self) -> int:
        return math.prod(self.shape)


class Scope(NamedTuple):
    """What the search may try. The first of `variants` is the usual one, and gets half the time."""

    problem: type[Problem]
    variants: Sequence[Words]
    options: Variant
    longest_side: int
    family: str | None
    admits: Callable[[Problem], bool]
    narrower: Sequence[Space] = ()  # in place of the problem's own space

    @property
    def space(self) -> Space:
        return self.narrower[0] if self.narrower else space_of(self.problem)


class _Turn(NamedTuple):
    """A lane's next board. It is drawn only when its turn comes, as a large one takes long."""

    cost: float
    draw: Callable[[], Step | None]


Lane = tuple[float, Iterator[_Turn]]  # with its share of the time


def steps(scope: Scope, seed: int) -> Iterator[Step]:
    def queued(share: float, turns: Iterator[_Turn]) -> Iterator[tuple[float, _Turn]]:
        finish = 0.0
        for turn in turns:
            finish += turn.cost / share
            yield finish, turn

    side = min(2, scope.longest_side)
    for number, words in enumerate(scope.variants):
        name = f"{OPENING}-{seed}-{number}"
        if step := _drawn(scope, _generators(scope)[0], name, Random(name), words, (side, side)):
            yield step
    if scope.family:
        lanes = list(_random_lanes(scope, seed))
    else:
        parts = [scope._replace(narrower=[space]) for space in scope.narrower] or [scope]
        lanes = [each for p in parts for each in (*_random_lanes(p, seed), *_exhaustive_lanes(p))]
    for _, turn in heapq.merge(*(queued(*lane) for lane in lanes), key=lambda each: each[0]):
        if step := turn.draw():
            yield step


def _generators(scope: Scope) -> Sequence[Generator]:
    if scope.family:
        return [usual([scope.family], scope.family)]
    return scope.space.generators(scope.problem)


def _building_cost(shape: Shape) -> float:
    """In units of a tiny board."""
    return 1 + math.prod(shape) / 12


def _solving_cost(shape: Shape) -> float:
    """Unless a board is forcing, its width makes it hard."""
    return _building_cost(shape) + (min(shape) ** 2 / 14) ** 2.5


def _exhaustive_lanes(scope: Scope) -> Iterator[Lane]:
    problem, space = scope.problem, scope.space

    def tiny() -> Iterator[tuple[str, Iterable[Problem]]]:
        for cells in range(1, _MOST_TINY_CELLS + 1):
            yield space.exhaustive_text(cells), space.exhaustive(problem, cells)

    def rectangles() -> Iterator[tuple[str, Iterable[Problem]]]:
        for side in range(1, scope.longest_side + 1):
            shapes = dict.fromkeys(s for n in range(1, side + 1) for s in ((n, side), (side, n)))
            boards = [space.empty(problem, *shape) for shape in shapes]
            yield f"every {space.empty_name} up to {side}x{side}", boards

    for number, words in enumerate(scope.variants):
        share = _TINY_SHARE / (2 * len(scope.variants) if number else 1)
        lane = "-".join(filter(None, ["tiny", space.family, *sorted(words)]))
        yield share, _every(scope, lane, words, tiny())
    if space.empty(problem, 1, 1):
        yield _EMPTY_SHARE, _every(scope, "rectangle", scope.variants[0], rectangles())
        yield _OPTIMA_SHARE, _large_rectangles(scope)


def _every(
    scope: Scope, lane: str, words: Words, sets: Iterable[tuple[str, Iterable[Problem]]]
) -> Iterator[_Turn]:
    numbers, rng = count(), Random(lane)
    is_exhaustive = words <= set(scope.problem.known_rules)  # features are drawn at random
    for text, boards in sets:
        admitted = filter(scope.admits, (_dressed(scope, board, words, rng) for board in boards))
        for board, following in pairwise(chain(admitted, [None])):
            assert board is not None
            completes = text if is_exhaustive and following is None else None
            shape = _shape_of(board, (1, 1))
            step = Step(f"{lane}-{next(numbers)}", lane, board, shape, completes=completes)
            yield _Turn(_solving_cost(shape), partial(replace, step))


def _large_rectangles(scope: Scope) -> Iterator[_Turn]:
    """Too large for a model to solve, but it can be asked about the classic side's optimum."""
    for side in range(_LARGE_SIDES.start, min(_LARGE_SIDES.stop, scope.longest_side + 1)):
        for other in range(side, _LARGE_SIDES.start - 1, -1):
            shape = (other, side) if (other + side) % 2 else (side, other)
            board = scope.space.empty(scope.problem, *shape)
            board = _dressed(scope, board, scope.variants[0], Random(side))
            step = Step("optimum-{}x{}".format(*shape), "probe", board, shape, witnesses=())
            yield _Turn(_building_cost(shape), partial(replace, step))


def _random_lanes(scope: Scope, seed: int) -> Iterator[Lane]:
    generators = _generators(scope)
    seen: set[int] = set()
    unit = _GENERATED_SHARE / sum(generator.share for generator in generators)
    for (low, high), thin in product(pairwise(_RANGES), (False, True)):
        share = _RANGES[high] / 100 * (_THIN_SHARE if thin else 1 - _THIN_SHARE)
        sizes = _Sizes(low, high, thin)
        for generator in generators:
            yield share * unit * generator.share, _random(scope, generator, seed, sizes, seen)
        if high <= _MOST_PROBED_CELLS and not scope.family:
            yield share * _PROBE_SHARE, _random(scope, None, seed, sizes, seen)


def _random(
    scope: Scope, generator: Generator | None, seed: int, sizes: "_Sizes", seen: set[int]
) -> Iterator[_Turn]:
    """With no generator, its steps are probes."""
    lane = f"{generator.name if generator else 'probe'}-{sizes.most}{'t' * sizes.thin}-{seed}"
    rng, numbers, failures = Random(lane), count(), 0

    def draw(words: Words, shape: Shape) -> Step | None:
        nonlocal failures
        step = _drawn(scope, generator, f"{lane}-{next(numbers)}", rng, words, shape)
        if step is None or (key := hash((step.instance, repr(step.witnesses)))) in seen:
            return None
        seen.add(key)
        failures = 0
        return step

    while failures < _PATIENCE:
        failures += 1
        words = rng.choice([scope.variants[0], rng.choice(scope.variants[1:] or scope.variants)])
        if max(shape := sizes.shape(rng)) <= scope.longest_side:
            cost = (_solving_cost if generator and not generator.forcing else _building_cost)(shape)
            yield _Turn(cost if generator else _PROBE_COST * cost, partial(draw, words, shape))


class _Sizes(NamedTuple):
    """Shapes of more than `fewer` cells and up to about `most`."""

    fewer: int
    most: int
    thin: bool

    def shape(self, rng: Random) -> Shape:
        cells = math.exp(rng.uniform(math.log(self.fewer + 1), math.log(self.most + 1)))
        if self.thin:
            short = rng.choice([1, 2, 2, 3, 3, 4] if cells > 30 else [1, 2])
        elif rng.random() < 0.4:
            return (round(math.sqrt(cells)),) * 2
        else:
            short = max(1, round(math.sqrt(cells / rng.uniform(1, 3))))
        long = max(1, round(cells / short))
        return (short, long) if rng.random() < 0.5 else (long, short)


def _drawn(
    scope: Scope, generator: Generator | None, name: str, rng: Random, words: Words, shape: Shape
) -> Step | None:
    arguments = (scope.problem, rng, *shape, lambda board: _dressed(scope, board, words, rng))
    if generator:
        board, witnesses = generator.draw(*arguments), None
    else:
        board, witnesses = scope.space.with_solutions(*arguments) or (None, None)
    if board is None or not scope.admits(board):
        return None
    lane, forcing = (generator.name, generator.forcing) if generator else ("probe", False)
    return Step(name, lane, scope.options.of(board), _shape_of(board, shape), forcing, witnesses)


def _dressed(scope: Scope, board: Problem, words: Words, rng: Random) -> Problem:
    rules = words.intersection(board.known_rules)
    board = space_of(type(board)).with_features(scope.space.fitted(board), words - rules, rng)
    return scope.options.of(Variant(rules).of(board))


def _shape_of(board: Problem, asked: Shape) -> Shape:
    sides = sides_of(board)
    return (sides[0], sides[1]) if len(sides) == 2 else asked
