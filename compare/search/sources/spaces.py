"""Which of a problem's spaces of boards suit the methods, if they decline the usual one."""

from collections.abc import Sequence
from random import Random

from compare.runs import Limits
from compare.search.tested import TestedMethod
from compare.workers.jobs import Solve
from compare.workers.pool import execute
from problems import Problem
from problems.boards.board import Board
from problems.boards.space import Space
from problems.variants import Variant

_EXAMPLE_SECONDS = 2.0


def spaces_for(
    problem: type[Problem], methods: Sequence[TestedMethod], variant: Variant, limits: Limits
) -> list[Space]:
    """The usual one if a user's method takes it, or else the narrower ones that one does."""
    if not issubclass(problem, Board):
        return []
    usual, users = problem.search_space, [method for method in methods if method.is_users]

    def takes(method: TestedMethod, space: Space) -> bool:
        words = next(method.variants(problem, frozenset(variant.rules), False), frozenset())
        rules = words.intersection(problem.known_rules)
        board = usual.with_features(space.example(problem), words - rules, Random(0))
        board = board.with_rules(rules)
        if method.spec.is_program:
            return method.spec.reads(board)
        run = execute(Solve(method.spec, board, limits.within(_EXAMPLE_SECONDS)))
        # A right model for grids may well crash on a graph.
        return run.status != "skipped" and (space is usual or run.status != "crashed")

    if not usual.narrower or any(takes(method, usual) for method in users):
        return [usual]
    spaces = [space for space in usual.narrower if any(takes(each, space) for each in users)]
    return (spaces[:1] if all(each.spec.is_program for each in users) else spaces) or [usual]
