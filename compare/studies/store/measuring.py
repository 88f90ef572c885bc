"""What a study ranks its methods by."""

from collections.abc import Mapping
from typing import NamedTuple

from problems import InputError


class Measure(NamedTuple):
    """What methods are ranked by: a column of the runs, its unit, and its names in a report."""

    column: str
    unit: str
    heading: str
    axis: str

    @property
    def is_seconds(self) -> bool:
        return self.column != "work"


MEASURES = {
    "time": Measure("seconds", "s", "time (s)", "seconds"),
    "cpu": Measure("cpu_seconds", "CPU s", "CPU time (s)", "CPU seconds"),
    "work": Measure("work", "work", "work", "work"),
}


def require_one_engine(engines: Mapping[str, str]) -> None:
    """From the engine of each method."""
    first, *others = {engine: name for name, engine in engines.items()}.values() or [""]
    if others:
        raise InputError(
            f"work compares only within one engine, and {first} and {others[0]} have two; "
            "use the measure cpu, or report --measure work --only NAME"
        )
