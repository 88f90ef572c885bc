"""Seeded boards in named families, and the sweep of all tiny ones."""

import random
from collections.abc import Iterable, Iterator
from itertools import count as counting
from itertools import cycle, islice
from typing import TypeVar

from problems.arguments import boolean, integer
from problems.boards.board import Board
from problems.boards.rectangles import shapes
from problems.boards.space import Space
from problems.errors import InputError, unknown
from problems.files.instances import Case
from problems.hooks import families_of, require_problem, usual_families_of
from problems.limits import MAX_CELLS, require_at_most
from problems.problem import Problem, name_of

P = TypeVar("P", bound=Problem)
MAX_SWEEP_CELLS = 16
_MOST_SAMPLED_CELLS = 12


def generate(
    problem: type[P],
    count: int = 1,
    *,
    size: int,
    family: str | None = None,
    seed: int = 0,
    rules: Iterable[str] = (),
    vary: bool = False,
) -> list[P]:
    """Seeded random boards. The same arguments always give the same boards.

    Args:
        problem: The class of the instances, such as `Cut`.
        count: How many. A larger count only adds boards at the end.
        size: The side of each board.
        family: The name of a generator. By default the problem's usual families take turns.
        seed: Chooses the series of boards.
        rules: The rules of each board.
        vary: Draw any shape with sides up to `size`, and not only squares.

    >>> generate(Domination, 2, size=4, family="planted")
    [<4x4 domination>, <4x4 domination>]
    """
    cases = random_cases(problem, size=size, family=family, seed=seed, rules=rules, vary=vary)
    return [case.instance for case in islice(cases, integer(count, "count", least=0))]


def random_cases(
    problem: type[P],
    *,
    size: int,
    family: str | None = None,
    seed: int = 0,
    rules: Iterable[str] = (),
    vary: bool = False,
) -> Iterator[Case[P]]:
    """The endless series behind `generate`, with names. Arguments are checked at once."""
    require_problem(problem)
    size, seed = integer(size, "size", least=1), integer(seed, "the seed")
    vary = boolean(vary, "vary")
    if not families_of(problem):
        raise InputError(
            f"{name_of(problem)} has no generator; give instances, or `families` in its class"
        )
    if family is not None and family not in families_of(problem):
        raise unknown(f"{name_of(problem)} family", family, families_of(problem))
    if not issubclass(problem, Board):
        require_at_most(size, MAX_CELLS, "for the size")
    elif family != "deficient":  # which alone costs no memory for each cell
        require_at_most(size * size, MAX_CELLS, "cells")
    names = [family] if family else usual_families_of(problem)
    chosen = problem.valid_rules(rules)

    def case(index: int) -> Case[P]:
        name = names[index % len(names)]
        rng = random.Random(f"{name} {size} {seed} {index}")
        rows, columns = _shape(rng, size) if vary else (size, size)
        instance = families_of(problem)[name](problem, rng, rows, columns)
        return Case(f"{name}-{size}-{seed}-{index}", instance.with_rules(chosen))

    return map(case, counting())


def sweep(problem: type[P], cells: int, *, rules: Iterable[str] = ()) -> Iterator[P]:
    """Every tiny board, smallest first.

    Args:
        problem: The class of the instances, such as `Domination`.
        cells: The most cells that a board may have.
        rules: The rules of each board.

    >>> len(list(sweep(Domination, 2)))
    10
    """
    require_problem(problem)
    require_at_most(integer(cells, "cells", least=1), MAX_SWEEP_CELLS, "cells in a sweep")
    if not issubclass(problem, Board):
        raise InputError(f"{name_of(problem)} has no boards to sweep")
    chosen = problem.valid_rules(rules)
    return (b.with_rules(chosen) for size in range(1, cells + 1) for b in problem.all_of_size(size))


def samples(problem: type[Board], space: Space, cells: int, count: int) -> Iterator[Board]:
    """The first `count` boards of the sweep at this size, then as many random ones."""
    if cells <= _MOST_SAMPLED_CELLS:
        swept = space.exhaustive(problem, cells) if space.family else problem.all_of_size(cells)
        yield from islice(swept, count)
    names = [space.family] if space.family else usual_families_of(problem)
    rng = random.Random(cells)
    for name in islice(cycle(names), count):
        yield families_of(problem)[name](problem, rng, *rng.choice(shapes(cells)[:2]))


def _shape(rng: random.Random, size: int) -> tuple[int, int]:
    """Large sides are likelier, and squares too, since some judge formats have nothing else."""
    rows, columns = (max(rng.randint(1, size), rng.randint(1, size)) for _ in range(2))
    return (rows, rows) if rng.random() < 0.3 else (rows, columns)
