"""What a set of runs on one instance amounts to."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

from compare.runs import Run

Verdict = Literal["wrong", "disagree", "error", "inconclusive", "agree"]
# Worst first, with the exit status of each.
EXIT_STATUS: dict[Verdict, int] = {
    "wrong": 1,
    "disagree": 1,
    "error": 4,
    "inconclusive": 3,
    "agree": 0,
}


@dataclass(frozen=True)
class Judgement:
    """`culprits` are the positions of the runs at fault, `rivals` of those that stand against them.

    Under `disagree` nobody is at fault, and the rivals are the two that exclude each other.
    """

    verdict: Verdict
    reason: str = ""
    culprits: tuple[int, ...] = ()
    rivals: tuple[int, ...] = ()

    @property
    def refutes(self) -> bool:
        return self.verdict in ("wrong", "disagree")


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=list(EXIT_STATUS).index, default="inconclusive")


def judge(runs: Sequence[Run], named: Iterable[int] = ()) -> Judgement:
    """The first verdict that fits. `named` are the positions of the user's own choices."""
    return _wrong(runs) or _disagree(runs) or _error(runs) or _agree(runs, named)


def judge_counts(runs: Sequence[Run], named: Iterable[int] = ()) -> Judgement:
    """Likewise for runs that count."""
    if faulty := [i for i, run in enumerate(runs) if run.fault]:
        run = runs[faulty[0]]
        return Judgement("wrong", f"{run.method} counts a non-solution: {run.fault}", tuple(faulty))
    counts = sorted((run.count, i) for i, run in enumerate(runs) if run.count is not None)
    if counts and counts[0][0] != counts[-1][0]:
        (few, i), (many, j) = counts[0], counts[-1]
        reason = f"{runs[i].method} counts {few} optimal solutions, but {runs[j].method} {many}"
        return Judgement("disagree", reason, rivals=(i, j))
    return _error(runs) or _agree(runs, named)


def _wrong(runs: Sequence[Run]) -> Judgement | None:
    checked = [
        (run.checked, bool(run.fault), i) for i, run in enumerate(runs) if run.checked is not None
    ]
    best, _, holder = min(checked, default=(None, False, None))
    culprits = tuple(
        i
        for i, run in enumerate(runs)
        if run.fault or (best is not None and run.interval[0] > best)
    )
    if not culprits:
        return None
    run = runs[culprits[0]]
    if run.fault:
        reason = f"the answer of {run.method} does not hold: {run.fault}"
    else:
        assert holder is not None
        worth = f" of value {best}" if runs[holder].value is not None else ""
        reason = (
            f"{run.method} {_claim(run)}, but {runs[holder].method} has a checked solution{worth}"
        )
    return Judgement("wrong", reason, culprits, () if holder is None else (holder,))


def _disagree(runs: Sequence[Run]) -> Judgement | None:
    if not runs:
        return None
    low = min(range(len(runs)), key=lambda i: runs[i].interval[1])
    high = max(range(len(runs)), key=lambda i: runs[i].interval[0])
    if runs[high].interval[0] <= runs[low].interval[1]:
        return None
    reason = (
        f"{runs[low].method} claims {runs[low].answer} but shows no solution, "
        f"and {runs[high].method} {_claim(runs[high])}"
    )
    return Judgement("disagree", reason, rivals=(low, high))


def _error(runs: Sequence[Run]) -> Judgement | None:
    crashed = tuple(i for i, run in enumerate(runs) if run.status == "crashed")
    reasons = (f"{runs[i].method} failed: {runs[i].note}" for i in crashed)
    return Judgement("error", "; ".join(reasons), crashed) if crashed else None


def _agree(runs: Sequence[Run], named: Iterable[int]) -> Judgement:
    owing = [runs[i] for i in named if not runs[i].proved and runs[i].status != "skipped"]
    provers = {run.identity for run in runs if run.proved}
    if len(provers) > 1 and not owing:
        return Judgement("agree")
    silent = owing or [run for run in runs if not run.proved]
    reasons = [
        f"{run.method}: {run.answer}" + (f", {run.note}" if run.note else "") for run in silent
    ]
    return Judgement("inconclusive", "; ".join(reasons) or "only one method gave a proof")


def _claim(run: Run) -> str:
    if run.status == "infeasible":
        return "says that there is no solution"
    return f"says that nothing below {run.interval[0]} is possible"
