"""Which of a problem's spaces suits the methods, if they decline its usual boards."""

from collections.abc import Sequence
from random import Random

from compare.runs import Limits
from compare.search.subjects import Subject
from compare.workers.jobs import Solve
from compare.workers.pool import execute
from problems import Problem
from problems.boards.space import Space
from problems.hooks import space_of
from problems.variants import Variant

_EXAMPLE_SECONDS = 2.0


def narrower_spaces(
    problem: type[Problem], subjects: Sequence[Subject], variant: Variant, limits: Limits
) -> tuple[Space, ...]:
    """Those that a method takes; none if one of them takes the usual boards."""
    usual = space_of(problem)

    def takes(subject: Subject, space: Space) -> bool:
        words = next(subject.variants(problem, frozenset(variant.rules), False), frozenset())
        rules = words.intersection(problem.known_rules)
        board = usual.with_features(space.example(problem), words - rules, Random(0))
        board = board.with_rules(rules)
        if subject.spec.is_program:
            return subject.spec.reads(board)
        run = execute(Solve(subject.spec, board, limits.within(_EXAMPLE_SECONDS)))
        # A right model for grids may well crash on a graph.
        return run.status != "skipped" and (space is usual or run.status != "crashed")

    if not usual.narrower or not subjects or any(takes(each, usual) for each in subjects):
        return ()
    spaces = tuple(space for space in usual.narrower if any(takes(s, space) for s in subjects))
    return spaces[:1] if all(subject.spec.is_program for subject in subjects) else spaces
