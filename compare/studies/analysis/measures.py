"""The numbers of each run beyond its time: those that its method gave, and the derived ones."""

import functools
from collections.abc import Iterable
from typing import NamedTuple

from pandas import DataFrame

from compare.runs import Run
from compare.studies.store.records import LARGEST
from compare.verdicts import PUBLISHED, Finding

COUNTS = ("variables", "constraints", "nonzeros", "nodes", "conflicts")
PRESOLVED = ("presolved_variables", "presolved_constraints")
_GIVEN_REAL = ("root_bound", "first_solution_seconds", "deterministic_time")
_GIVEN = (*COUNTS, *PRESOLVED, "global_constraints", *_GIVEN_REAL)
_GAPS = ("gap", "root_gap", "best_known_gap")
REAL = (*_GIVEN_REAL, *_GAPS)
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


def measured(
    runs: Iterable[tuple[int, Run, Finding | None]], numbers: dict[int, dict[str, float]]
) -> Measures:
    """From each run's id, claim and finding, and the numbers in its details."""
    best_value, derived = functools.cache(_best_value), {}
    for run, claim, finding in runs:
        known, root_bound = best_value(finding, claim.sense), numbers[run].get("root_bound")
        root_gap = relative_gap(known, root_bound, claim.sense)
        gap = None if claim.fault else relative_gap(claim.value, claim.bound, claim.sense)
        is_false = root_gap is None and None not in (known, root_bound)
        published = finding.best_known if finding and known is not None else None
        derived[run] = gap, root_gap, _excess(claim, published), is_false
    # As objects, or a gap in a column would turn its large integers into floats.
    given = DataFrame(list(numbers.values()), list(numbers), dtype=object)
    gaps = DataFrame(list(derived.values()), list(derived), [*_GAPS, "false_root_bound"])
    fixed = given.reindex(columns=_GIVEN).join(gaps)
    return Measures(fixed, given.drop(columns=list(_GIVEN), errors="ignore"))


def _excess(claim: Run, published: int | None) -> float | None:
    """How much worse its value is, as a share of the published one. A record is below 0."""
    if claim.value is None or claim.fault or published is None:
        return None
    if not published or abs(claim.value) > LARGEST:
        return 0.0 if claim.value == published else None
    return claim.sense * (claim.value - published) / abs(published)


def _best_value(finding: Finding | None, sense: int) -> int | None:
    """The optimum, or the best checked or published value."""
    if finding is None:
        return None
    values = [claim.checked for claim in finding.claims]
    values += [
        claim.value for claim in finding.standing if claim.proved or claim.identity == PUBLISHED
    ]
    return (min if sense > 0 else max)((each for each in values if each is not None), default=None)
