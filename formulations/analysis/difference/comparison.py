"""What comparing two models found. This needs no solver, so any process can read it."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from formulations.analysis.traced import Group

Relation = Literal["same", "subset", "superset", "different"]


class Rejection(NamedTuple):
    """Of a solution of one model: as few values as the other rejects, and its lines that do."""

    values: dict[str, int]
    lines: list[Group]


class Misranking(NamedTuple):
    """Two solutions of both models, where they differ, and the objective of each in each."""

    solutions: list[dict[str, int]]
    old: list[float]
    new: list[float]
    lines: list[Group]


class LostOptimum(NamedTuple):
    """NEW has no solution that is this good in OLD; None if that has no objective."""

    value: float | None
    lines: list[Group]


@dataclass(frozen=True)
class Comparison:
    prunes: bool = False  # NEW may lose solutions
    matched: Sequence[str] = ()
    by_order: int = 0  # how many of those
    helpers: Sequence[list[str]] = ()  # OLD's own variables, and NEW's
    lost: Rejection | None = None  # by NEW
    gained: Rejection | None = None
    misranking: Misranking | None = None
    lost_optimum: LostOptimum | None = None
    optima: list[float | None] | None = None  # if nothing is matched; None for no solution
    is_rescaled: bool = False  # the objectives are not written alike
    proved: bool = False
    tried: int = 0
    undecided: str = ""  # why the evidence is too weak for `agree`
    error: str = ""  # why NEW gave no model
    is_random: bool = False  # a script draws numbers
    is_feasible: bool = False  # OLD is; only a search asks

    @property
    def relation(self) -> Relation | None:
        if self.misranking or (self.lost and self.gained):
            return "different"
        if self.optima and self.optima[0] != self.optima[1]:
            return "different"
        if self.lost or self.gained:
            return "subset" if self.lost else "superset"
        return None if self.undecided or self.error else "same"

    @property
    def verdict(self) -> Literal["agree", "wrong", "error", "inconclusive"]:
        allowed = (None, "same", "subset") if self.prunes else (None, "same")
        if self.relation not in allowed or self.lost_optimum:
            return "wrong"
        return "error" if self.error else "inconclusive" if self.undecided else "agree"

    @property
    def fails(self) -> bool:
        return self.verdict in ("wrong", "error")
