"""The numbers of each run beyond its time: those that its method gave, and the derived ones."""

from collections.abc import Hashable
from typing import NamedTuple

from pandas import DataFrame

from compare.runs import Run
from compare.studies.analysis.results import Results
from compare.studies.store.records import LARGEST, Store
from compare.verdicts import PUBLISHED

COUNTS = ("variables", "constraints", "nonzeros", "nodes", "conflicts")
PRESOLVED = ("presolved_variables", "presolved_constraints")
_GIVEN = (
    *COUNTS,
    *PRESOLVED,
    "global_constraints",
    "root_bound",
    "first_solution_seconds",
    "deterministic_time",
)
_DERIVED = ("gap", "root_gap", "false_root_bound", "best_known_gap")
_NOISE = 1e-6  # in the bound of an LP


class Measures(NamedTuple):
    """By the id of a run. `others` has the remaining numbers of its `details`."""

    fixed: DataFrame
    others: DataFrame


def relative_gap(value: float | None, bound: float | None, sense: int) -> float | None:
    """From 0 to 1. None if either number is missing, or if the bound rules out the value."""
    if value is None or bound is None:
        return None
    if (scale := max(abs(value), abs(bound))) > LARGEST:
        return None
    distance = sense * (value - bound)
    if distance < -_NOISE * max(1, scale):
        return None
    return min(1.0, distance / scale) if distance > _NOISE else 0.0


def measure(results: Results, store: Store) -> Measures:
    numbers, best = store.numbers(), _best_values(results)
    derived = {}
    for runs, setup in ((results.distinct_runs, "planned_setup"), (results.superseded, "setup")):
        for run, claim, question in zip(
            runs.id, runs.claim, results.questions(runs, setup), strict=True
        ):
            known, root_bound = best.get(question), numbers[run].get("root_bound")
            root_gap = relative_gap(known, root_bound, claim.sense)
            gap = None if claim.fault else relative_gap(claim.value, claim.bound, claim.sense)
            is_false = root_gap is None and None not in (known, root_bound)
            published = results.findings[question].best_known if question in best else None
            derived[run] = gap, root_gap, is_false, _excess(claim, published)
    # As objects, or a gap in a column would turn its large integers into floats.
    given = DataFrame(list(numbers.values()), list(numbers), dtype=object)
    gaps = DataFrame(list(derived.values()), list(derived), _DERIVED)
    fixed = given.reindex(columns=_GIVEN).join(gaps)
    return Measures(fixed, given.drop(columns=list(_GIVEN), errors="ignore"))


def _excess(claim: Run, published: int | None) -> float | None:
    """How much worse its value is, as a share of the published one. A record is below 0."""
    if claim.value is None or claim.fault or published is None:
        return None
    if not published or abs(claim.value) > LARGEST:
        return 0.0 if claim.value == published else None
    return claim.sense * (claim.value - published) / abs(published)


def _best_values(results: Results) -> dict[Hashable, int]:
    """The optimum, or the best checked or published value."""
    known: list[tuple[Hashable, Run, int | None]] = []
    for question, finding in results.findings.items():
        known += [(question, claim, claim.checked) for claim in finding.claims]
        known += [
            (question, claim, claim.value)
            for claim in finding.standing
            if claim.proved or claim.identity == PUBLISHED
        ]
    best: dict[Hashable, int] = {}
    for question, claim, value in known:
        if value is not None:
            best[question] = (min if claim.sense > 0 else max)(value, best.get(question, value))
    return best
