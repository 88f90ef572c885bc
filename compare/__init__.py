"""Run methods under limits, check their answers and compare them."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from compare.checking import crosscheck
    from compare.outcomes import CheckFailed, Report
    from compare.runs import Run
    from compare.solving import count, solutions, solve
    from compare.studies.benching import bench
    from compare.studies.reporting import write_report
    from compare.studies.rows import load_results

__all__ = [
    "CheckFailed",
    "Report",
    "Run",
    "bench",
    "count",
    "crosscheck",
    "load_results",
    "solutions",
    "solve",
    "write_report",
]

# Imported on first use, so that `solvetwice --help` does not wait for numpy.
_HOMES = {
    "CheckFailed": "outcomes",
    "Report": "outcomes",
    "Run": "runs",
    "bench": "studies.benching",
    "count": "solving",
    "crosscheck": "checking",
    "load_results": "studies.rows",
    "solutions": "solving",
    "solve": "solving",
    "write_report": "studies.reporting",
}


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'compare' has no attribute {name!r}")
    return getattr(import_module(f"compare.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
