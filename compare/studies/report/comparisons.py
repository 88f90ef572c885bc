"""The tables that compare two sides instance by instance."""

import re
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from compare.studies.analysis import comparisons
from compare.studies.analysis.changes import Change
from compare.studies.analysis.results import MethodResults, SuiteResults
from compare.studies.analysis.statistics import Pair, holm
from compare.studies.report.layout import Probability, Row, Table
from problems.errors import counted

_TESTED = ["instances", "unsolved", "wins", "losses", "speed-up", "low", "high", "p", "Holm p"]
_METHOD = (
    "The speed-up is the geometric mean over instances, with a 95% t interval. p is from "
    "the two-sided Wilcoxon signed-rank test on each instance's log time ratio, and Holm p is "
    "corrected for all the tests in this table. Seeds are averaged first, and unsolved runs "
    "enter at the limit; they are counted for the method, and then for what it is compared with."
)


def ratios(suite: SuiteResults) -> Table:
    rows: list[Row] = [
        {"A": a.name, "B": b.name, **_figures(comparisons.paired([(a, b)], suite.distinct))}
        for a, b in suite.pairs
    ]
    rows += [{"A": method.title} for method in suite.flagged]
    return Table(
        "ratios",
        f"{suite.name}: paired speed ratios",
        "How many times as fast A is as B: the geometric mean over the instances that neither "
        "skips, with a 95% t interval. Unsolved runs enter at the limit, so the true "
        "ratio is at least this if only B has any, and at most this if only A has.",
        ["A", "B", "ratio", "low", "high", "reading", "instances", "A unsolved", "B unsolved"],
        rows,
        methods=suite.titles,
    )


def baseline(suite: SuiteResults, name: str) -> Table:
    base = suite.methods[name]
    others = [method for method in (*suite.ranked, *suite.flagged) if method is not base]
    pairs = [comparisons.paired([(method, base)], suite.distinct) for method in others]
    rows = _tested([{"method": method.title} for method in others], pairs)
    return Table(
        "baseline",
        f"{suite.name}: against {base.title}",
        f"How many times as fast each method is as the baseline. {_METHOD}",
        ["method", *_TESTED],
        [{"method": base.title, "speed-up": 1.0}, *rows],
        methods=suite.titles,
        best={"speed-up": max},
    )


def effects(suite: SuiteResults) -> Table:
    columns, found = ["method", "switch", "from", "to"], list(comparisons.effects(suite))
    labels: list[Row] = [dict(zip(columns, label, strict=True)) for label, _ in found]
    caption = (
        "How many times as fast a method becomes when one switch changes, averaged over all "
        f"settings of the others. {_METHOD}"
    )
    points = [suite.methods[name] for grid in suite.design.grids for name in grid.methods]
    if left_out := [method.title for method in points if method.flag]:
        caption += f" Left out: {', '.join(left_out)}."
    return Table(
        "effects",
        f"{suite.name}: the effect of each switch",
        caption,
        [*columns, *_TESTED],
        _tested(labels, [pair for _, pair in found]),
        methods=[grid.name for grid in suite.design.grids],
        heading=1,
    )


def holdout(suite: SuiteResults) -> Table:
    training, test = comparisons.split(suite)
    trained, tested = int(training.sum()), int(test.sum())
    in_training, in_test = (f"{part} PAR2 ({suite.measure.unit})" for part in ("training", "test"))
    sizes: Row = {"training instances": trained, "test instances": tested}

    def row(grid: str, method: MethodResults, role: str) -> Row:
        cells: Row = {"grid": grid, **sizes, "method": method.title, "role": role}
        if not method.flag:
            cells[in_training] = method.par2(training)
            cells |= {in_test: method.par2(test), "solved": int(method.solved[test].sum())}
        return cells

    rows, pairs = [], []
    for grid, chosen, reference, pair in comparisons.choices(suite):
        role = "baseline" if suite.design.baseline else "first"
        rows += [row(grid, chosen, "chosen"), row(grid, reference, role)]
        pairs += [pair, None]
    return Table(
        "holdout",
        f"{suite.name}: chosen on {counted(trained, 'instance')}, tested on {tested:,}",
        "The setting with the lowest PAR2 on the training instances is chosen. All other figures "
        f"are from the held-out test instances, and compare it with the row below. {_METHOD}",
        ["grid", *sizes, "method", "role", in_training, in_test, "solved", *_TESTED],
        _tested(rows, pairs),
        methods=list(dict.fromkeys([*suite.titles, *(grid.name for grid in suite.design.grids)])),
        heading=3,
        best={in_test: min, "solved": max},
        only_in_csv=["instances", "unsolved", "wins", "losses", "p"],
    )


def changes(found: Sequence[Change]) -> Table:
    rows: list[Row] = []
    for change in found:
        row: Row = {
            "suite": change.suite,
            "method": change.title,
            "conflicts": len(change.conflicts) if change.new else None,
        }
        if pair := change.times:
            now, before = (int(np.isfinite(times).sum()) for times in (pair.first, pair.second))
            row |= {"runs": pair.first.size, "solved before": before, "solved now": now}
            row |= {} if change.is_flagged else _figures(pair)
        rows.append(row | {"what differs": change.differences})
    return Table(
        "changes",
        "Changes since the old store",
        "Over the runs that both stores have and neither skips, under the lower of their limits. "
        "The speed-up is old over new, with a 95% t interval; conflicts are "
        "instances on which the old and the new answer exclude each other.",
        [
            *("suite", "method", "runs", "solved before", "solved now"),
            *("speed-up", "low", "high", "reading", "conflicts", "what differs"),
        ],
        rows,
        methods=[change.title for change in found],
        heading=1,
        always=["conflicts"],
    )


def changed_answers(found: Sequence[Change]) -> Table:
    rows: list[Row] = [
        {"suite": change.suite, "method": change.title, **conflict._asdict()}
        for change in found
        for conflict in change.conflicts
    ]
    columns = ["suite", "method", "instance", "before", "now"]
    caption = "The old and the new answer exclude each other, or the new one is invalid."
    titles = [change.title for change in found]
    return Table("changed-answers", "Changed answers", caption, columns, rows, titles, heading=1)


def of_changes(found: Sequence[Change]) -> list[Table]:
    return [table for table in (changes(found), changed_answers(found)) if table.rows]


def change_lines(found: Sequence[Change], max_slowdown: float | None) -> Iterator[dict[str, Any]]:
    """A JSON object for each row of `changes`."""
    table = changes(found)
    for change, row in zip(found, table.rows, strict=True):
        yield {re.sub("[ -]", "_", str(column)): row.get(column) for column in table.columns} | {
            "method": next(method.name for method in (change.new, change.old) if method),
            "changed_answers": [conflict._asdict() for conflict in change.conflicts],
            "no_longer_solved": [each.instance for each in change.unsolved],
            "failures": list(change.failures(max_slowdown)),
        }


def _figures(pair: Pair | None) -> Row:
    """Each table shows some of them."""
    if pair is None:
        return {}
    (low, high), (first, second) = pair.interval, pair.unsolved
    return {
        "instances": len(pair.logs),
        "speed-up": pair.ratio,
        "ratio": pair.ratio,
        "low": low,
        "high": high,
        "reading": pair.reading,
        "wins": int((pair.logs > 0).sum()),
        "losses": int((pair.logs < 0).sum()),
        "unsolved": f"{first:,} vs {second:,}",
        "A unsolved": first,
        "B unsolved": second,
    }


def _tested(rows: list[Row], pairs: Sequence[Pair | None]) -> list[Row]:
    """The rows, with the figures of their pairs. Together these are one family of tests."""
    tests = [(row, pair) for row, pair in zip(rows, pairs, strict=True) if pair]
    for (row, pair), corrected in zip(tests, holm([pair.p for _, pair in tests]), strict=True):
        row |= {**_figures(pair), "p": Probability(pair.p), "Holm p": Probability(corrected)}
    return rows
