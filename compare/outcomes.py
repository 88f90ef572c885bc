"""What a cross-check found."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from compare.runs import Run
from compare.verdicts import EXIT_STATUS, Verdict, worst
from problems import Problem
from problems.files import file_text


class CheckFailed(AssertionError):
    """A cross-check ended in anything but agreement."""


@dataclass(frozen=True)
class Counterexample:
    """The smallest board found on which the failure holds, and the runs that show it."""

    instance: Problem
    runs: tuple[Run, ...]
    reason: str
    diagnosis: str | None = None

    @property
    def cells(self) -> int:
        return self.instance.size

    @property
    def text(self) -> str:
        """A file that holds the board; in the judge's format wherever that can."""
        return file_text(self.instance)[0]

    def to_json(self) -> dict[str, Any]:
        return {
            "cells": self.cells,
            "text": self.text,
            "rules": sorted(self.instance.rules),
            "reason": self.reason,
            "diagnosis": self.diagnosis,
        }


@dataclass(frozen=True)
class Outcome:
    """One instance. `skipped` says why methods that the user named did not take it."""

    name: str
    instance: Problem
    runs: tuple[Run, ...]
    verdict: Verdict
    reason: str = ""
    blamed: tuple[str, ...] = ()
    skipped: Mapping[str, str | None] = field(default_factory=dict)
    counterexample: Counterexample | None = None

    def without_witnesses(self) -> "Outcome":
        return replace(self, runs=tuple(replace(run, witness=None) for run in self.runs))

    def to_json(self) -> dict[str, Any]:
        return {
            "instance": self.name,
            "verdict": self.verdict,
            "blamed": list(self.blamed),
            "reason": self.reason or None,
            "runs": [run.to_json(self.name) for run in self.runs],
            "counterexample": self.counterexample and self.counterexample.to_json(),
        }


@dataclass(frozen=True, repr=False)
class Report:
    """The outcome of each instance, in input order. `print` shows it as `check` does."""

    outcomes: tuple[Outcome, ...]
    notes: tuple[str, ...] = ()

    @property
    def verdict(self) -> Verdict:
        """The worst one. A board that a named method skips counts only if it shows a failure."""
        counted = [
            outcome.verdict
            for outcome in self.outcomes
            if not (outcome.skipped and outcome.verdict in ("agree", "inconclusive"))
        ]
        return worst([*counted, "inconclusive"] if self._never_ran() else counted)

    @property
    def exit_status(self) -> int:
        return EXIT_STATUS[self.verdict]

    @property
    def counterexamples(self) -> list[Counterexample]:
        """The distinct ones, smallest first."""
        found = {(c.instance, c.reason): c for o in self.outcomes if (c := o.counterexample)}
        return sorted(found.values(), key=lambda counterexample: counterexample.instance.complexity)

    @property
    def summary(self) -> str:
        tally = Counter(outcome.verdict for outcome in self.outcomes)
        parts = [f"{tally[verdict]} {verdict}" for verdict in EXIT_STATUS if tally[verdict]]
        boards = f"{len(self.outcomes)} board{'s' * (len(self.outcomes) != 1)}"
        lines = [f"{boards}: {', '.join(parts) or 'nothing was checked'}."]
        reasons = {name: why for o in self.outcomes for name, why in o.skipped.items()}
        for name, times in Counter(n for o in self.outcomes for n in o.skipped).items():
            lines.append(f"{name} skipped {times} of them: {reasons[name]}.")
        if self._never_ran() and self.verdict == "inconclusive":
            lines.append("So the whole is inconclusive: a method that you named never ran.")
        return "\n".join(lines)

    def raise_on_failure(self) -> None:
        """Raise CheckFailed, with the whole report, unless the verdict is `agree`."""
        if self.verdict != "agree":
            raise CheckFailed(f"{self.verdict}\n{self}")

    def __str__(self) -> str:
        from compare.display.tables import report_text

        return report_text(self)

    def __repr__(self) -> str:
        return f"<Report: {self.summary.splitlines()[0]}>"

    def _never_ran(self) -> bool:
        skips = Counter(name for outcome in self.outcomes for name in outcome.skipped)
        return len(self.outcomes) in skips.values()
