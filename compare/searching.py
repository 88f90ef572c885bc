"""The boards on which to look for a counterexample."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from compare.specs import Command
from compare.trials import Panel
from problems import Problem, sweep
from problems.files import Case
from problems.generating import random_cases

_CELLS, _BOARDS = 4, 200
_LARGER_BOARDS = 4


def search(
    problem: type[Problem], panel: Panel, *, size: int | None = None, family: str | None = None
) -> list[Case[Problem]]:
    """The default search: the sweep, then distinct random boards, smallest first."""
    cases = drawn(problem, panel, _BOARDS, size=size, family=family)
    if not family:
        cases = [*_readable(panel, swept(problem, _CELLS)), *cases]
    for larger, side in () if size or family else problem.larger_boards:
        endless = random_cases(problem, size=side, family=larger, seed=panel.limits.seed)
        cases += islice(endless, _LARGER_BOARDS)
    distinct = {case.instance: case for case in reversed(cases)}
    return sorted((c for c in cases if distinct[c.instance] is c), key=lambda c: c.instance.size)


def swept(problem: type[Problem], cells: int) -> list[Case[Problem]]:
    return [Case(f"sweep-{i}", board) for i, board in enumerate(sweep(problem, cells))]


def drawn(
    problem: type[Problem], panel: Panel, count: int, *, size: int | None, family: str | None
) -> list[Case[Problem]]:
    """`count` random boards; for a program, ones that its format can express, if there are such."""
    side = problem.search_size if size is None else size
    endless = random_cases(problem, size=side, family=family, seed=panel.limits.seed, vary=True)
    first = list(islice(endless, count))
    found = list(islice(_readable(panel, chain(first, islice(endless, 50 * count))), count))
    return found if len(found) == count else first


def _readable(panel: Panel, cases: Iterable[Case[Problem]]) -> Iterator[Case[Problem]]:
    has_program = any(isinstance(spec, Command) for spec in panel.specs)
    return (case for case in cases if not has_program or case.instance.judge_input())
