"""The search through a built-in problem's boards.

Each generator has a lane for each range of sizes, thin and wide. Other lanes have every tiny board,
and every empty rectangle.
"""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count, pairwise, product
from random import Random
from typing import Any, NamedTuple, Self

from compare.methods.specs import Command
from compare.search.panel import Panel
from compare.search.sources.lanes import Lane, Turn, in_turn
from compare.search.sources.source import Cost, Probe, Source, Step, completing
from compare.search.tested import TestedMethod, Words
from compare.workers.jobs import Solve
from compare.workers.pool import execute
from formulations.analysis.probing import probe
from problems.boards.board import Board
from problems.boards.rectangles import sides_of
from problems.boards.space import Generator, Space, usual
from problems.schema import identity
from problems.variants import Variant

Shape = tuple[int, int]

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
_PROBE_WORK = 4  # relative to building the model
_LONGEST_SIDE, _LARGE_SIDES = 200, range(7, 21)
_TINY_CELLS, _MOST_SWEPT_CELLS, _MOST_PROBED_CELLS = 6, 9, 150
_OPTIMUM_SECONDS = 0.1
_PATIENCE = 40  # draws in a row that give nothing new, after which a lane is spent


@dataclass(frozen=True)
class Grids(Source):
    """The first of `variants` is the usual one, and gets half of the time."""

    is_search = True

    problem: type[Board]
    spaces: Sequence[Space]
    variants: Sequence[Words]
    seed: int = 0
    options: Variant = field(default_factory=Variant)
    longest_side: int = _LONGEST_SIDE
    family: str | None = None
    is_readable: Callable[[Board], bool] = bool

    def for_methods(self, methods: Sequence[TestedMethod], rules: Words, side: int | None) -> Self:
        """With the variants and the sizes that the user's methods take."""
        users = [method for method in methods if method.is_users] or methods
        contest = self.problem.search_space.contest_sides
        for method in methods:
            if isinstance(method.spec, Command):
                method.format = method.spec.drawn_format
            if method.format == "judge":
                longest = side or min(contest[-1], _LONGEST_SIDE)
                method.sides = range(min(contest[0], longest), longest + 1)
        with_features = not (self.options.options or self.family)
        variants = (w for each in users for w in each.variants(self.problem, rules, with_features))
        return replace(
            self,
            variants=list(dict.fromkeys(variants)),
            longest_side=max(m.sides[-1] if m.sides else side or _LONGEST_SIDE for m in users),
            is_readable=lambda board: any(method.spec.reads(board) for method in users),
        )

    def conditions(self) -> list[str]:
        return [space.restriction for space in self.spaces if space.restriction]

    def steps(self) -> Iterator[Step]:
        first = _Lanes(self, self.spaces[0])
        shape = (min(2, self.longest_side),) * 2
        for number, words in enumerate(self.variants):
            name = f"first-{self.seed}-{number}"
            if step := first.drawn(first.generators[0], name, Random(name), words, shape):
                yield replace(step, is_opening=True)
        parts = [_Lanes(self, space) for space in self.spaces]
        lanes = first.random() if self.family else (e for p in parts for e in p.everything())
        yield from in_turn(lanes)


class _Lanes:
    """Those of one space."""

    def __init__(self, grids: Grids, space: Space) -> None:
        self._grids, self._problem, self._space = grids, grids.problem, space
        self._seen: set[int] = set()
        self.generators = space.generators(grids.problem)
        if grids.family:
            self.generators = [usual([grids.family], grids.family)]

    def everything(self) -> Iterator[Lane]:
        yield from self.random()
        variants = self._grids.variants
        for number, words in enumerate(variants):
            lane = "-".join(filter(None, ["tiny", self._space.family, *sorted(words)]))
            share = _TINY_SHARE / (2 * len(variants) if number else 1)
            yield Lane(share, self._every(lane, words, self._tiny_sets()))
        if self._space.empty(self._problem, 1, 1):
            yield Lane(_EMPTY_SHARE, self._every("rectangle", variants[0], self._rectangles()))
            yield Lane(_OPTIMA_SHARE, self._large_rectangles())

    def random(self) -> Iterator[Lane]:
        unit = _GENERATED_SHARE / sum(generator.share for generator in self.generators)
        for (low, high), thin in product(pairwise(_RANGES), (False, True)):
            share = _RANGES[high] / 100 * (_THIN_SHARE if thin else 1 - _THIN_SHARE)
            sizes = _Sizes(low, high, thin)
            for generator in self.generators:
                yield Lane(share * unit * generator.share, self._draws(generator, sizes))
            if high <= _MOST_PROBED_CELLS and not self._grids.family:
                yield Lane(share * _PROBE_SHARE, self._draws(None, sizes))

    def drawn(
        self, generator: Generator | None, name: str, rng: Random, words: Words, shape: Shape
    ) -> Step | None:
        """With no generator, it is a probe."""
        arguments = (self._problem, rng, *shape, lambda board: self._varied(board, words, rng))
        if generator:
            board, witnesses = generator.draw(*arguments), None
        else:
            board, witnesses = self._space.with_solutions(*arguments) or (None, None)
        if board is None or not self._admits(board):
            return None
        lane, forcing = (generator.name, generator.forcing) if generator else ("probe", False)
        cost = _cost(board.shape or shape, forcing)
        step = Step(name, self._grids.options.of(board), lane, cost)
        if (key := hash((step.instance, identity(witnesses)))) in self._seen:
            return None
        self._seen.add(key)
        return step if generator else _probing(step, witnesses)

    def _draws(self, generator: Generator | None, sizes: "_Sizes") -> Iterator[Turn]:
        lane = f"{generator.name if generator else 'probe'}-{sizes.name}-{self._grids.seed}"
        rng, numbers, failures, variants = Random(lane), count(), 0, self._grids.variants

        def draw(words: Words, shape: Shape) -> Step | None:
            nonlocal failures
            step = self.drawn(generator, f"{lane}-{next(numbers)}", rng, words, shape)
            failures = 0 if step else failures
            return step

        while failures < _PATIENCE:
            failures += 1
            words = rng.choice([variants[0], rng.choice(variants[1:] or variants)])
            if max(shape := sizes.shape(rng)) <= self._grids.longest_side:
                work = (_solving if generator and not generator.forcing else _building)(shape)
                yield Turn(work if generator else _PROBE_WORK * work, partial(draw, words, shape))

    def _tiny_sets(self) -> Iterator[tuple[str, Iterable[Board]]]:
        for cells in range(1, _MOST_SWEPT_CELLS + 1):
            yield self._space.exhaustive_text(cells), self._space.exhaustive(self._problem, cells)

    def _rectangles(self) -> Iterator[tuple[str, Iterable[Board]]]:
        for side in range(1, self._grids.longest_side + 1):
            shapes = dict.fromkeys(s for n in range(1, side + 1) for s in ((n, side), (side, n)))
            boards = [self._space.empty(self._problem, *shape) for shape in shapes]
            yield f"every {self._space.empty_name} up to {side}x{side}", boards

    def _every(
        self, lane: str, words: Words, sets: Iterable[tuple[str, Iterable[Board]]]
    ) -> Iterator[Turn]:
        numbers, rng = count(), Random(lane)
        under = f" under {' + '.join(sorted(words))}" if words else ""
        for text, boards in sets:
            admitted = filter(self._admits, (self._varied(board, words, rng) for board in boards))
            steps: Iterable[Step] = (
                Step(f"{lane}-{next(numbers)}", board, lane, _cost(board.shape or (1, board.size)))
                for board in admitted
            )
            if words <= set(self._problem.known_rules):  # features are drawn at random
                steps = completing(steps, text + under)
            for step in steps:
                yield Turn(_solving(sides_of(step.instance) or (1, 1)), partial(replace, step))

    def _large_rectangles(self) -> Iterator[Turn]:
        """Too large for a model to solve, but it can be asked about the classic side's optimum."""
        for side in (side for side in _LARGE_SIDES if side <= self._grids.longest_side):
            for other in range(side, _LARGE_SIDES.start - 1, -1):
                shape = (other, side) if (other + side) % 2 else (side, other)
                board = self._space.empty(self._problem, *shape)
                board = self._varied(board, self._grids.variants[0], Random(side))
                step = Step("optimum-{}x{}".format(*shape), board, "probe", _cost(shape))
                yield Turn(_building(shape), partial(_probing, step))

    def _varied(self, board: Any, words: Words, rng: Random) -> Board:
        """A plain board, given these rules and features and the user's options."""
        rules = words.intersection(board.known_rules)
        board = board.search_space.with_features(self._space.fitted(board), words - rules, rng)
        return self._grids.options.of(Variant(rules).of(board))

    def _admits(self, board: Board) -> bool:
        fits = max(board.shape or [0]) <= self._grids.longest_side
        return fits and self._grids.is_readable(board)


class _Sizes(NamedTuple):
    """Shapes of more than `fewer` cells and up to about `most`."""

    fewer: int
    most: int
    thin: bool

    @property
    def name(self) -> str:
        return f"{self.most}t" if self.thin else str(self.most)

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


def _probing(step: Step, witnesses: Sequence[Any] | None = None) -> Step:
    """With no witnesses, a model is asked about the board's optimum."""
    board = step.instance

    def arguments(panel: Panel) -> tuple[Any, ...]:
        if witnesses:
            return witnesses, step.name
        limits = panel.limits.within(_OPTIMUM_SECONDS)
        runs = (execute(Solve(spec, board, limits)) for spec in panel.standby[:1])
        return [run.witness for run in runs if run.checked is not None], None

    def lead(number: int, data: Any) -> Step:
        forcing = board.from_json(data).with_rules(board.rules)
        return replace(step, name=f"{step.name}-lead-{number}", instance=forcing)

    return replace(step, probe=Probe(probe, arguments, lead))


def _cost(shape: Shape, forcing: bool = False) -> Cost:
    return Cost(math.prod(shape), min(shape), forcing, tiny=math.prod(shape) <= _TINY_CELLS)


def _building(shape: Sequence[int]) -> float:
    """The work, in units of a tiny board."""
    return 1 + math.prod(shape) / 12


def _solving(shape: Sequence[int]) -> float:
    """Unless a board is forcing, its width makes it hard."""
    return _building(shape) + (min(shape) ** 2 / 14) ** 2.5
