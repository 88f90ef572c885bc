"""Run methods under limits, check their answers and compare them."""

from typing import TYPE_CHECKING

from compare.lazy import lazy_attributes

if TYPE_CHECKING:
    from compare.api import count, crosscheck, solutions, solve
    from compare.diffs.api import diff
    from compare.explanations.api import explain
    from compare.reports import CheckFailed, Report
    from compare.runs import Run
    from compare.studies.report.reporting import write_report
    from compare.studies.report.rows import load_results
    from compare.studies.run.benching import bench

_HOMES = {
    "compare.api": "count crosscheck solutions solve",
    "compare.diffs.api": "diff",
    "compare.explanations.api": "explain",
    "compare.reports": "CheckFailed Report",
    "compare.runs": "Run",
    "compare.studies.report.reporting": "write_report",
    "compare.studies.report.rows": "load_results",
    "compare.studies.run.benching": "bench",
}
__all__ = [
    "CheckFailed",
    "Report",
    "Run",
    "bench",
    "count",
    "crosscheck",
    "diff",
    "explain",
    "load_results",
    "solutions",
    "solve",
    "write_report",
]
__getattr__ = lazy_attributes(__name__, _HOMES)
__dir__ = __all__.copy
