"""Evidence against a published program, found afresh each time."""

from dataclasses import replace

from compare.api import run_check
from compare.reports import Report
from compare.runs import Limits
from compare.search.panel import assemble
from compare.search.request import Request
from problems import Problem, generate


def evidence(problem: type[Problem], limits: Limits) -> Report:
    return run_check(Request(problem, limits), ["published"])


def error_rate(
    problem: type[Problem], family: str, size: int, count: int, limits: Limits
) -> tuple[int, int]:
    """On how many boards the program is refuted, and on how many there is a verdict either way."""
    panel = replace(assemble(problem, ["published", "classic"], limits), asks_referee=False)
    boards = generate(problem, count, size=size, family=family, seed=limits.seed)
    judgements = [panel.try_on(board).judgement for board in boards]
    wrong = sum(judgement.refutes for judgement in judgements)
    return wrong, wrong + sum(judgement.verdict == "agree" for judgement in judgements)
