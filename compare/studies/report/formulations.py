"""The formulation table: size, strength and effort of each method, for each group of instances."""

from statistics import fmean, median_low

from compare.studies.analysis import statistics
from compare.studies.analysis.measures import COUNTS, Measures
from compare.studies.analysis.suites import MethodResults, SuiteResults
from compare.studies.report.layout import Partial, Row, Table

_ROOT_GAP, _TIME, _FINAL_GAP = "root gap (%)", "time (s)", "final gap (%)"
_COLUMNS = [
    *("group", "instances", "runs", "method", "variables", "constraints", "nonzeros", _ROOT_GAP),
    *("nodes", "conflicts", "solved", "skipped", _TIME, _FINAL_GAP),
]


def table(suite: SuiteResults, measures: Measures) -> Table:
    shift = suite.results.plan.shift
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
        "Sizes, nodes and conflicts are medians, and gaps are means. Time is the geometric mean "
        f"shifted by {shift:g} s, with the limit of {suite.limit:g} s for an "
        "unsolved run. The final gap is 0 for a solved run, and 100% for one that ended without "
        "a solution or without a bound. CP-SAT rounds its root bound to a whole number and an LP "
        "does not, so compare root gaps within one engine."
    )
    is_false = measures.fixed.false_root_bound
    if names := [method.name for method in suite.ranked if is_false[method.runs.id].any()]:
        caption += (
            f" A root bound of {', '.join(names)} rules out a known solution, and is left out."
        )
    best = {"solved": max, _TIME: min, _FINAL_GAP: min}
    title = f"{suite.name}: formulations"
    return Table("formulations", title, caption, _COLUMNS, rows, suite.titles, heading=3, best=best)


def _row(method: MethodResults, chosen: list[int], measures: Measures, shift: float) -> Row:
    runs, solved = measures.fixed.loc[method.ids[chosen].ravel()], method.solved[chosen].ravel()
    skipped = int((method.endings[chosen] == "skipped").sum())
    row: Row = {"method": method.name, "solved": int(solved.sum()), "skipped": skipped}
    for key in (*COUNTS, "root_gap"):
        if known := runs[key].dropna().tolist():
            column, figure = (
                (key, median_low(known)) if key in COUNTS else (_ROOT_GAP, 100 * fmean(known))
            )
            row[column] = figure if len(known) == len(runs) else Partial(figure)
    if skipped < len(runs):
        row[_TIME] = statistics.shifted_geometric_mean(method.times[chosen], method.limit, shift)
    if runs.gap.notna().any():
        row[_FINAL_GAP] = 100 * fmean(runs.gap.fillna(1).mask(solved, 0))
    return row
