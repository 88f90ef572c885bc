"""The graphs of the PACE challenges: `p ds n m`, then `u v`."""

from problems.files.graphs import dimacs
from problems.files.graphs.evidence import Likeness
from problems.files.source import Source

read = dimacs.read


def likeness(source: Source) -> Likeness:
    return Likeness.CERTAIN if dimacs.problem_named(source) in dimacs.PACE else Likeness.NONE
