"""The table that papers print: a row for each instance, and each method's result on it."""

from typing import Any

import numpy as np

from compare.studies.analysis.measures import Measures
from compare.studies.analysis.suites import MethodResults, SuiteResults
from compare.studies.report.formulations import root_notes
from compare.studies.report.layout import Cell, MethodColumn, Row, Table
from compare.studies.store.naming import natural_order, stem_of


def results(suite: SuiteResults, measures: Measures) -> Table:
    methods = list(suite.methods.values())
    cost = suite.measure.heading
    parts = ["value", "to best (%)", "bound", "gap (%)", "root bound", "nodes", cost]
    stems = [stem_of(member.name) for member in suite.complete]
    names = stems if len(set(stems)) == len(stems) else [member.name for member in suite.complete]
    fixed = measures.fixed.astype(object).where(measures.fixed.notna(), None).to_dict("index")
    rows: list[Row] = []
    for p in sorted(range(len(names)), key=lambda p: natural_order(names[p])):
        finding = suite.finding_of(suite.complete[p])
        row: Row = {"instance": names[p], "best known": finding.best_known}
        row["new record"] = finding.record.checked if finding.record else None
        for method in methods:
            cells = zip(parts, _cells(method, p, fixed), strict=True)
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
        notes=root_notes(suite, measures),
    )


def _cells(method: MethodResults, p: int, fixed: dict[int, Row]) -> list[Cell]:
    """Of the median run, by time and then by value."""
    by_seed = np.lexsort(([claim.cost for claim in method.claims[p]], method.times[p]))
    at = p, by_seed[(len(by_seed) - 1) // 2]
    claim, known, ending = method.claims[at], fixed[method.ids[at]], method.endings[at]
    value = claim.answer if claim.proved and claim.value is None else claim.value
    to_best, gap = (_percent(known[key]) for key in ("best_known_gap", "gap"))
    cost = ending if ending != "solved" else None if method.flag else float(method.times[at])
    return [value, to_best, claim.bound, gap, known["root_bound"], known["nodes"], cost]


def _percent(share: Any) -> float | None:
    return None if share is None else 100 * share
