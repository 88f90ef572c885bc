"""What a cross-check found on one instance."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from compare.runs import Run
from compare.verdicts import Verdict
from problems import InputError, Problem
from problems.boards.board import Board
from problems.files.instances import file_text
from problems.hooks import expression_of, rules_of, size_of
from problems.problem import small_picture


@dataclass(frozen=True, eq=False)
class Counterexample:
    """The smallest board found on which the failure holds, and the runs that show it."""

    instance: Problem
    runs: tuple[Run, ...]
    reason: str
    diagnosis: str | None = None
    replay: str = field(default="", repr=False)  # a call in Python
    cases: tuple[Problem, ...] = field(default=(), repr=False)  # if it fails only among several

    @property
    def cells(self) -> int:
        return size_of(self.instance)

    @property
    def file(self) -> tuple[str, str]:
        """Its text and its suffix. Raises InputError if no format holds the instance."""
        texts, suffixes = zip(*map(file_text, self.cases or [self.instance]), strict=True)
        return "".join(texts), suffixes[0]

    @property
    def text(self) -> str:
        """A file that holds it, in the judge's format wherever that can; failing any, Python."""
        try:
            return self.file[0]
        except InputError:
            return expression_of(self.instance)

    @property
    def title(self) -> str:
        is_board = isinstance(self.instance, Board)
        shown = repr(self.instance).strip("<>") if is_board else expression_of(self.instance)
        return f"Counterexample: {shown}"

    @property
    def explanation(self) -> str:
        return f"{self.reason}\n{self.diagnosis}" if self.diagnosis else self.reason

    def _repr_html_(self) -> str:
        from problems.drawing.figure import html

        panels = [
            (f"{run.method}: {run.caption}", small_picture(self.instance, run.witness))
            for run in self.runs
        ]
        return html(self.title, panels, self.explanation)

    def to_json(self) -> dict[str, Any]:
        return {
            "cells": self.cells,
            "text": self.text,
            "rules": sorted(rules_of(self.instance)),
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
    counterexamples: tuple[Counterexample, ...] = ()  # one for each suspect
    referee: Run | None = None

    @property
    def counterexample(self) -> Counterexample | None:
        return self.counterexamples[0] if self.counterexamples else None

    def without_witnesses(self) -> "Outcome":
        runs = tuple(replace(run, witness=None) for run in self.runs)
        return replace(
            self, runs=runs, referee=self.referee and replace(self.referee, witness=None)
        )

    def to_json(self, streamed: bool = False) -> dict[str, Any]:
        return {
            "instance": self.name,
            "verdict": self.verdict,
            "blamed": list(self.blamed),
            "reason": self.reason or None,
            "runs": [run.to_json(self.name, streamed) for run in self.runs],
            "referee": self.referee and self.referee.to_json(self.name, streamed),
            "counterexample": self.counterexample and self.counterexample.to_json(),
        }
