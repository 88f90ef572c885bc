"""The formulation table: size, strength and effort of each method, for each group of instances."""

from statistics import fmean, median_low

from compare.studies.analysis import statistics
from compare.studies.analysis.measures import COUNTS, PRESOLVED, Measures
from compare.studies.analysis.results import MethodResults, SuiteResults
from compare.studies.report.layout import Partial, Row, Table
from compare.studies.report.names import bared

_ROOT_GAP, _FINAL_GAP, _TO_BEST = "root gap (%)", "final gap (%)", "to best (%)"
_MEDIANS = {key: key.replace("_", " ") for key in (*COUNTS, *PRESOLVED)}
_MEANS = {"root_gap": _ROOT_GAP, "best_known_gap": _TO_BEST}


def table(suite: SuiteResults) -> Table:
    measures = suite.results.measures
    shift, unit = suite.results.plan.shift, suite.measure.unit
    rows: list[Row] = []
    for group, chosen in suite.groups.items():
        head: Row = {
            "group": group,
            "instances": len(chosen),
            "runs": len(chosen) * len(suite.seeds),
        }
        rows += [head | _row(method, chosen, measures, shift) for method in suite.ranked]
        rows += [head | {"method": method.title} for method in suite.flagged]
    caption = (
        "Sizes, nodes and conflicts are medians, and gaps are means. "
        f"{'Time' if suite.measure.is_seconds else 'Work'} is the geometric mean "
        f"shifted by {shift:g} {unit}, with {suite.limit:.4g} {unit} for an unsolved run. "
        "The final gap is 0 for a solved run, and 100% for one that ended without a solution or "
        "without a bound."
    )
    if any(_TO_BEST in row for row in rows):
        caption += " To best is how much worse the value is than the best known."
    is_false = measures.fixed.false_root_bound
    if names := [method.name for method in suite.ranked if is_false[method.runs.id].any()]:
        caption += (
            f" A root bound of {', '.join(names)} rules out a known solution, and is left out."
        )
    columns = [
        *("group", "instances", "runs", "method", "variables", "constraints", "nonzeros"),
        *("presolved variables", "presolved constraints", _ROOT_GAP, "nodes", "conflicts"),
        *("solved", "skipped", suite.measure.heading, _FINAL_GAP, _TO_BEST),
    ]
    return Table(
        "formulations",
        f"{suite.name}: formulations",
        caption,
        columns,
        rows,
        suite.titles,
        heading=3,
        best={"solved": max, suite.measure.heading: min, _FINAL_GAP: min, _TO_BEST: min},
        always=[_TO_BEST],
        notes=root_notes(suite),
    )


def root_notes(suite: SuiteResults) -> list[str]:
    """Why the root bounds in a table cannot all be compared."""
    fixed = suite.results.measures.fixed
    runs = {name: fixed.loc[method.runs.id] for name, method in suite.methods.items()}
    rooted = {name: known for name, known in runs.items() if known.root_bound.notna().any()}
    notes, bare = [], bared(suite.methods)
    if names := [bare[n] for n, known in rooted.items() if known.global_constraints.dropna().any()]:
        notes.append(
            f"The root bound of {', '.join(names)} is not comparable: the relaxation leaves out "
            "all or part of each global or indicator constraint."
        )
    if len({each.engine for each in suite.settings if each.method in rooted}) > 1:
        notes.append("CP-SAT rounds its root bound to a whole number, and an LP does not.")
    return notes


def _row(method: MethodResults, chosen: list[int], measures: Measures, shift: float) -> Row:
    runs, solved = measures.fixed.loc[method.ids[chosen].ravel()], method.solved[chosen].ravel()
    skipped = int((method.endings[chosen] == "skipped").sum())
    row: Row = {"method": method.name, "solved": int(solved.sum()), "skipped": skipped}
    for key, column in (_MEDIANS | _MEANS).items():
        if known := runs[key].dropna().tolist():
            figure = median_low(known) if key in _MEDIANS else 100 * fmean(known)
            row[column] = figure if len(known) == len(runs) else Partial(figure)
    if skipped < len(runs):
        mean = statistics.shifted_geometric_mean(method.times[chosen], method.limit, shift)
        row[method.measure.heading] = mean
    if runs.gap.notna().any():
        row[_FINAL_GAP] = 100 * fmean(runs.gap.fillna(1).mask(solved, 0))
    return row
