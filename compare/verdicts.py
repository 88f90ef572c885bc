"""Verdict, blame and rival, from the runs on one instance: for checks and studies alike."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass
from itertools import product
from typing import Literal

from compare.runs import Run, Status
from problems.errors import counted

Verdict = Literal["wrong", "disagree", "error", "inconclusive", "agree"]
Flag = Literal["", "disputed", "refuted"]  # from the best to the worst, which is how they sort
# Worst first, with the exit status of each.
EXIT_STATUS: dict[Verdict, int] = {
    "wrong": 1,
    "disagree": 1,
    "error": 4,
    "inconclusive": 3,
    "agree": 0,
}
_ONE_PROOF = "only one method gave a proof"
PUBLISHED = "best_known"  # the name and the identity of a published claim
_SETTINGS = re.compile(r"\[\w+=[^\[\]]*\]$")


@dataclass(frozen=True)
class Judgement:
    """Runs are given by position. `culprits` are blamed: they are wrong, or else they crashed.
    `disputed` are those that a clash leaves in doubt, when no witness settles it."""

    verdict: Verdict
    reason: str = ""
    culprits: tuple[int, ...] = ()
    disputed: tuple[int, ...] = ()

    @property
    def refutes(self) -> bool:
        return self.verdict in ("wrong", "disagree")

    @property
    def refuted(self) -> tuple[int, ...]:
        return self.culprits if self.verdict == "wrong" else ()

    @property
    def suspects(self) -> tuple[int, ...]:
        """The runs to which a counterexample is sought."""
        return self.refuted or self.disputed[:1]

    @property
    def to_shrink(self) -> tuple[int, ...]:
        """The suspects, or else the runs that crashed."""
        return self.suspects or self.culprits

    def among(self, kept: Sequence[int]) -> "Judgement":
        """The same, for a list of only these runs."""
        culprits, disputed = (
            tuple(kept.index(i) for i in each if i in kept)
            for each in (self.culprits, self.disputed)
        )
        return Judgement(self.verdict, self.reason, culprits, disputed)

    def rival(self, runs: Sequence[Run], suspect: int) -> int | None:
        """The run that speaks best against a suspect."""

        def weakness(i: int) -> tuple[float, ...]:
            run = runs[i]
            return i in self.refuted, not _clash(run, runs[suspect]), run.cost, not run.proved

        return min((i for i in range(len(runs)) if i != suspect), key=weakness, default=None)


class Finding:
    """What a study's distinct claims on one instance show, while so many runs are missing.

    `known` are claims from outside the study, which owe no proof.
    """

    def __init__(self, runs: Sequence[Run], missing: int = 0, known: Sequence[Run] = ()) -> None:
        self.claims = claims = [*runs, *known]
        self._judgement = judged = judge(claims, range(len(runs)))
        self.verdict, self.reason = judged.verdict, judged.reason
        # A study may keep runs of one method from before and after an edit, with two origins.
        provers = {_SETTINGS.sub("", claim.method) for claim in claims if claim.proved}
        if self.verdict == "agree" and len(provers) < 2:
            self.verdict, self.reason = "inconclusive", _ONE_PROOF
        if missing and self.verdict in ("agree", "inconclusive"):
            self.verdict, self.reason = "inconclusive", f"{counted(missing, 'run')} missing"
        self.blamed = [claims[i] for i in judged.culprits]
        self._flags: dict[Run, Flag] = {claims[i]: "refuted" for i in judged.refuted}
        self._flags |= {claims[i]: "disputed" for i in judged.disputed}
        self.standing = [claim for claim in claims if claim not in self._flags]
        self._runs = runs
        values = (
            claim for claim in known if claim.identity == PUBLISHED and claim.value is not None
        )
        self._published = min(values, key=lambda claim: claim.interval[1], default=None)

    @property
    def best_known(self) -> int | None:
        """The published value of a solution."""
        return self._published.value if self._published else None

    @property
    def record(self) -> Run | None:
        """The best checked solution, if it beats the published one and contradicts no bound."""
        if not (known := self._published) or known not in self.standing:
            return None
        best = min(self.claims, key=lambda claim: claim.cost)
        return best if known.interval[0] <= best.cost < known.interval[1] else None

    def flag(self, claim: Run) -> Flag:
        return self._flags.get(claim, "")

    def rival(self, claim: Run) -> Run | None:
        rival = self._judgement.rival(self.claims, self.claims.index(claim))
        return None if rival is None else self.claims[rival]

    @property
    def is_partly_proved(self) -> bool:
        """Whether it is inconclusive with a proof from some runs, and none from others."""
        proved = {run.proved for run in self._runs if run.status != "skipped"}
        return self.verdict == "inconclusive" and len(proved) == 2


def published(lower: int | None, upper: int | None, sense: int) -> Run:
    """A user's `best_known` as a claim. It comes with no solution, and is never called wrong: the
    instance may have been misread, with the checker's help."""
    bound, value = (lower, upper)[::sense]
    status: Status = "unknown" if value is None else "optimal" if value == bound else "feasible"
    return Run(PUBLISHED, status, value, bound, sense=sense, identity=PUBLISHED)


def method_flags(runs: Iterable[tuple[int, set[Hashable], Flag]]) -> dict[int, Flag]:
    """From each run's method, the aliases under which it ran, and its flag.

    A method gets the worst flag of any run that shares an alias with one of its own.
    """
    aliases: dict[int, set[Hashable]] = defaultdict(set)
    flags: dict[Hashable, Flag] = defaultdict(lambda: "")
    for method, names, flag in runs:
        aliases[method] |= names
        for name in names:
            flags[name] = max(flags[name], flag)
    return {method: max(flags[name] for name in names) for method, names in aliases.items()}


def contradiction(before: Iterable[Run], now: Sequence[Run]) -> tuple[Run, Run] | None:
    """An earlier and a later run on one instance that exclude each other, or of which the checker
    rejects the later alone. An answer that stays as it was is no change, even if it is wrong."""
    old = {(run.caption, run.bound): run for run in before}
    was_sound = not any(run.fault for run in old.values())
    pairs = product(old.values(), (run for run in now if (run.caption, run.bound) not in old))
    return next((p for p in pairs if _clash(*p) or (p[1].fault and was_sound)), None)


def worst(verdicts: Iterable[Verdict]) -> Verdict:
    return min(verdicts, key=list(EXIT_STATUS).index, default="inconclusive")


def counts_towards_whole(verdict: Verdict, skipped: bool) -> bool:
    """An instance that a named method skipped counts only if it shows a failure."""
    return not skipped or verdict not in ("agree", "inconclusive")


def standing(run: Run) -> Verdict:
    """The verdict whose exit status one run earns by itself."""
    if run.fault:
        return "wrong"
    return "error" if run.status == "crashed" else "agree" if run.proved else "inconclusive"


def only_engine(runs: Iterable[Run]) -> str | None:
    """The engine behind all the proofs, if there is just one. "" stands for users' own code."""
    engines = {run.engine for run in runs if run.proved}
    return engines.pop() if len(engines) == 1 else None


def shared_engine_notes(engines: Iterable[str | None]) -> list[str]:
    """From `only_engine` of each instance on which methods agree."""
    return [
        f"On {counted(times, 'instance')} all the proofs share one engine, {engine}, so "
        "they would agree on a fault of its own"
        for engine, times in Counter(filter(None, engines)).items()
    ]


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
        theirs = set(named)  # the user's own choice is the one to seek a counterexample to
        disputed = sorted((i, j), key=lambda position: position not in theirs)
        return Judgement("disagree", reason, disputed=tuple(disputed))
    return _error(runs) or _agree(runs, named)


def _wrong(runs: Sequence[Run]) -> Judgement | None:
    if not runs:
        return None
    best = min(runs, key=lambda run: (run.cost, bool(run.fault)))
    beaten = (i for i, run in enumerate(runs) if run.fault or run.interval[0] > best.cost)
    culprits = tuple(i for i in beaten if runs[i].identity != PUBLISHED)
    if not culprits:
        return None
    run = runs[culprits[0]]
    if run.fault:
        reason = f"the answer of {run.method} does not hold: {run.fault}"
    else:
        worth = f" of value {best.checked}" if best.value is not None else ""
        reason = f"{_claim(run)}, but {best.method} has a checked solution{worth}"
    return Judgement("wrong", reason, culprits, _disputed(runs, culprits))


def _disagree(runs: Sequence[Run]) -> Judgement | None:
    if not runs:
        return None
    low = min(range(len(runs)), key=lambda i: runs[i].interval[1])
    high = max(range(len(runs)), key=lambda i: runs[i].interval[0])
    if runs[high].interval[0] <= runs[low].interval[1]:
        return None
    run, other = runs[low], _claim(runs[high])
    if run.checked is not None:
        reason = f"{run.method} has a checked solution of value {run.checked}, but {other}"
    elif run.identity == PUBLISHED:
        reason = f"{run.method} has a solution of value {run.value}, but {other}"
    else:
        reason = f"{run.method} claims {run.answer} but shows no solution, and {other}"
    if PUBLISHED in (run.identity, runs[high].identity):
        reason += "; check the published value, and how the instance is read"
    return Judgement("disagree", reason, disputed=_disputed(runs, ()))


def _disputed(runs: Sequence[Run], refuted: Sequence[int]) -> tuple[int, ...]:
    """In a clash, the side that claims a solution without showing it is in doubt, and comes first.
    The other side is in doubt too, unless a second method proves as much."""
    left = {i: run for i, run in enumerate(runs) if i not in refuted}

    def in_doubt(run: Run) -> bool:
        low, high = run.interval
        if any(other.interval[0] > high for other in left.values()):
            return True
        backers = {other.origin for other in left.values() if other.interval[0] >= low}
        return any(other.interval[1] < low for other in left.values()) and len(backers) < 2

    return tuple(sorted((i for i in left if in_doubt(left[i])), key=lambda i: left[i].interval[1]))


def _clash(run: Run, other: Run) -> bool:
    if None not in (run.count, other.count) and run.count != other.count:
        return True
    return run.interval[1] < other.interval[0] or run.interval[0] > other.interval[1]


def _error(runs: Sequence[Run]) -> Judgement | None:
    crashed = tuple(i for i, run in enumerate(runs) if run.status == "crashed")
    reasons = (f"{runs[i].method} failed: {runs[i].note}" for i in crashed)
    return Judgement("error", "; ".join(reasons), crashed) if crashed else None


def _agree(runs: Sequence[Run], named: Iterable[int]) -> Judgement:
    owing = [runs[i] for i in named if not runs[i].proved and runs[i].status != "skipped"]
    proofs = [run for run in runs if run.proved]
    if len({run.origin for run in proofs}) > 1 and not owing:
        return Judgement("agree")
    silent = owing or [run for run in runs if not run.proved and run.identity != PUBLISHED]
    reasons = [
        f"{run.method}: {run.answer}" + (f", {run.note}" if run.note else "") for run in silent
    ]
    return Judgement("inconclusive", "; ".join(reasons) or _ONE_PROOF)


def _claim(run: Run) -> str:
    return f"{run.method} says that {run.exclusion}"
