"""What a study ranks its methods by."""

from collections.abc import Mapping
from typing import NamedTuple

from problems.errors import InputError, unknown


class Measure(NamedTuple):
    """What methods are ranked by: a column of the runs, its unit, and its names in a report."""

    name: str
    column: str
    unit: str
    heading: str
    axis: str

    @property
    def is_seconds(self) -> bool:
        return self.column != "work"


_MEASURES = (
    Measure("time", "seconds", "s", "time (s)", "seconds"),
    Measure("cpu", "cpu_seconds", "CPU s", "CPU time (s)", "CPU seconds"),
    Measure("work", "work", "work", "work", "work"),
)


def measure_named(name: str) -> Measure:
    known = {measure.name: measure for measure in _MEASURES}
    if name not in known:
        raise unknown("measure", name, known)
    return known[name]


def require_one_engine(engines: Mapping[str, str]) -> None:
    """From the engine of each method."""
    first, *others = {engine: name for name, engine in engines.items()}.values() or [""]
    if others:
        raise InputError(
            f"work compares only within one engine, and {first} and {others[0]} have two; "
            "use the measure cpu, or report --measure work --only NAME"
        )
