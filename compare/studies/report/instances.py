"""The tables with a row for each instance: what is known of it, and how each method fared."""

import math
from collections import Counter
from typing import Any

import numpy as np

from compare.studies.analysis.results import MethodResults, SuiteResults
from compare.studies.report.formulations import root_notes
from compare.studies.report.layout import Cell, MethodColumn, Row, Table
from compare.studies.store.naming import natural_order, stem_of
from compare.verdicts import EXIT_STATUS, PUBLISHED, Finding

_PARTLY = "proved with some seeds"
_SAID = {"solved": "proved", "time-out": "timed out", "memory": "out of memory"}


def results(suite: SuiteResults) -> Table:
    """The table that papers print."""
    methods = list(suite.methods.values())
    cost = suite.measure.heading
    parts = ["value", "to best (%)", "bound", "gap (%)", "root bound", "nodes", cost]
    stems = [stem_of(member.name) for member in suite.complete]
    names = stems if len(set(stems)) == len(stems) else [member.name for member in suite.complete]
    measures = suite.results.measures.fixed
    fixed = measures.astype(object).where(measures.notna(), None).to_dict("index")
    rows: list[Row] = []
    for p in sorted(range(len(names)), key=lambda p: natural_order(names[p])):
        finding = suite.finding_of(suite.complete[p])
        row: Row = {"instance": names[p], "best known": finding.best_known}
        row["new record"] = finding.record.checked if finding.record else None
        for method in methods:
            cells = zip(parts, _median_run(method, p, fixed), strict=True)
            row |= {MethodColumn(method.title, part): cell for part, cell in cells}
        rows.append(row)
    caption = (
        "Each method's best value, its final bound and the gap between them, its root bound, "
        f"nodes and {suite.measure.axis}. An unsolved run says how it ended."
    )
    if any(row["best known"] is not None for row in rows):
        caption += " To best is how much worse the value is than the best known."
    if len(suite.seeds) > 1:
        caption += f" Of the {len(suite.seeds)} seeds, the median run is shown."
    columns = [MethodColumn(method.title, part) for method in methods for part in parts]
    return Table(
        "results",
        f"{suite.name}: results by instance",
        caption,
        ["instance", "best known", "new record", *columns],
        rows,
        methods=suite.titles,
        best={cost: min},
        notes=root_notes(suite),
    )


def _median_run(method: MethodResults, p: int, fixed: dict[int, Any]) -> list[Cell]:
    """By time and then by value."""
    by_seed = np.lexsort(([claim.cost for claim in method.claims[p]], method.times[p]))
    at = p, by_seed[(len(by_seed) - 1) // 2]
    claim, known, ending = method.claims[at], fixed[method.ids[at]], method.endings[at]
    value = claim.answer if claim.proved and claim.value is None else claim.value
    to_best, gap = (known[key] and 100 * known[key] for key in ("best_known_gap", "gap"))
    cost = ending if ending != "solved" else None if method.flag else float(method.times[at])
    return [value, to_best, claim.bound, gap, known["root_bound"], known["nodes"], cost]


def outcomes(suite: SuiteResults) -> Table:
    """The worst verdicts first."""
    positions = {member: position for position, member in enumerate(suite.complete)}
    endings = {method: method.endings.tolist() for method in suite.methods.values()}
    medians = {method: np.median(method.times, axis=1).tolist() for method in suite.ranked}
    rows: list[Row] = []
    for member, finding in zip(suite.members, suite.findings, strict=True):
        row: Row = {"instance": member.name, "size": member.size, "verdict": finding.verdict}
        row["part"] = "test" if member.instance in suite.held_out else "training"
        outcome = "runs missing"
        if (p := positions.get(member)) is not None:
            outcome = _outcome([each[p] for each in endings.values()])
            row |= {MethodColumn(m.name): _cell(medians[m][p], endings[m][p]) for m in suite.ranked}
        if finding.verdict not in ("agree", "inconclusive"):
            outcome = f"{finding.verdict}: {outcome}"
        rows.append(row | {"answer": _answer(finding), "outcome": outcome})
    severity: list[Cell] = list(EXIT_STATUS)
    columns = ["instance", "size", "verdict", "answer", "outcome"]
    columns += ["part"] if suite.design.holdout else []
    return Table(
        "instances",
        f"{suite.name}: every instance",
        "The answer is the optimum, or else the best checked solution and the best bound. The "
        f"outcome counts methods. Each method's column has its median {suite.measure.axis} over "
        "the seeds.",
        [*columns, *map(MethodColumn, suite.titles)],
        sorted(
            rows, key=lambda r: (severity.index(r["verdict"]), natural_order(str(r["instance"])))
        ),
        methods=suite.titles,
        only_in_csv=["verdict"],
    )


def _answer(finding: Finding) -> int | str:
    standing = [claim for claim in finding.standing if claim.identity != PUBLISHED]
    if proof := next((claim for claim in standing if claim.proved), None):
        return proof.answer if proof.value is None else proof.value
    solved = [claim for claim in finding.claims if claim.checked is not None]
    said = f"best {min(solved, key=lambda run: run.cost).checked:,}" if solved else "none found"
    if bounded := [claim for claim in standing if claim.bound is not None]:
        said += f", bound {max(bounded, key=lambda run: run.interval[0]).bound:,}"
    return said


def _outcome(by_method: list[list[str]]) -> str:
    """As in "6 proved, 1 timed out"."""
    tally = Counter(map(_ending, by_method))
    order = sorted(tally, key=lambda ending: (ending != "solved", ending != _PARTLY, ending))
    return ", ".join(f"{tally[ending]} {_SAID.get(ending, ending)}" for ending in order)


def _ending(by_seed: list[str]) -> str:
    """One for all the seeds of a method. A failure with any seed is not hidden."""
    if len(kinds := set(by_seed)) == 1:
        return by_seed[0]
    if failures := kinds & {"wrong", "disputed", "crashed"}:
        return max(failures)
    return _PARTLY if "solved" in kinds else max(by_seed, key=by_seed.count)


def _cell(median: float, by_seed: list[str]) -> Cell:
    if math.isfinite(median):
        return median
    solved = by_seed.count("solved")
    return f"solved {solved}/{len(by_seed)}" if solved else _ending(by_seed)
