"""A study's refuted and disputed methods, and the evidence against each, as plain data."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from compare import catalogue
from compare.runs import Run
from compare.studies.analysis.results import Results
from compare.studies.store.records import Store
from problems import InputError, InvalidWitness, Problem
from problems.drawing.picture import Picture
from problems.files.instances import file_text
from problems.hooks import normalised, rules_of, size_of
from problems.instance_json import from_document
from problems.problem import picture_of
from problems.schema import plain

_MOST_DRAWN = 1024  # cells or nodes


class Suspect(NamedTuple):
    """A flagged run and the one that speaks best against it, as rows of `Results`."""

    problem: str
    run: Any
    rival: Any

    @property
    def methods(self) -> list[str]:
        """Its own name, and its rival's if that is in the same suite."""
        rows = [r for r in (self.run, self.rival) if getattr(r, "suite", None) == self.run.suite]
        return list(dict.fromkeys(row.method for row in rows))

    @property
    def heading(self) -> str:
        if self.run.run_flag == "refuted":
            return f"Counterexample to {self.run.method} (refuted)"
        rival = self.rival or self.run.finding.rival(self.run.claim) or self.run
        return f"Dispute between {' and '.join(dict.fromkeys([self.run.method, rival.method]))}"

    def evidence(self, store: Store, instance: Problem | None = None) -> dict[str, Any]:
        """The keys of a check's counterexample, and `shrunk` and `panels`.

        If no shrunk instance is stored, as when the bench was cut short, it is the original one.
        """
        if shrunk := store.counterexamples().get(self.run.id):
            return shrunk
        _, text = store.instance(self.run.instance_id)
        if instance is None and self.problem in catalogue.PROBLEMS:
            with suppress(InputError):
                instance = from_document(catalogue.PROBLEMS[self.problem], json.loads(text))
        runs = [store.whole_run(row) for row in (self.run, self.rival) if row]
        return {
            "cells": self.run.size,
            "text": text if instance is None else file_text(instance)[0],
            "rules": [] if instance is None else sorted(rules_of(instance)),
            "reason": self.run.finding.reason,
            "diagnosis": None,
            "shrunk": False,
            "panels": panels(instance, runs),
        }


def suspects(results: Results) -> Iterator[Suspect]:
    """One for each flagged function: a refuted run if it has any, on the smallest instance."""
    runs, seen = results.runs, set()
    flagged = runs[runs.run_flag != ""].sort_values(["run_flag", "size"], ascending=[False, True])
    for run in flagged.itertuples():
        problem = results.setups[run.setup].problem
        if (problem, run.claim.identity) in seen:
            continue
        seen.add((problem, run.claim.identity))
        claim = run.finding.rival(run.claim)
        rivals = [
            r for r in runs[runs.instance_id == run.instance_id].itertuples() if r.claim is claim
        ]
        rival = min(rivals, key=lambda row: row.suite != run.suite, default=None)
        if rival and rival.run_flag == "disputed":  # one instance shows both
            seen.add((problem, claim.identity))
        earlier = results.earlier.get((run.instance_id, results.setups[run.planned_setup].checker))
        yield Suspect(problem, run, earlier if earlier and earlier.claim is claim else rival)


def panels(instance: Problem | None, runs: Sequence[Run]) -> list[Any]:
    """Each run's caption and drawing. They are stored, as a report may not load the problem."""
    return [[f"{run.method}: {run.answer}", _drawn(instance, run)] for run in runs]


def pictures(evidence: dict[str, Any]) -> list[tuple[str, Picture]]:
    """The drawings among the panels, with their captions."""
    found = []
    for caption, drawn in evidence["panels"]:
        if drawn:
            arrays = {k: np.array(drawn[k]) for k in ("groups", "texts") if drawn[k] is not None}
            graph = {"nodes": tuple(drawn["nodes"]), "arcs": tuple(map(tuple, drawn["arcs"]))}
            found.append((caption, Picture(**drawn | arrays | graph)))
    return found


def _drawn(instance: Problem | None, run: Run) -> dict[str, Any] | None:
    if instance is None or size_of(instance) > _MOST_DRAWN:
        return None
    witness = None
    if run.witness is not None:
        with suppress(InvalidWitness):  # one that is beyond drawing leaves the bare instance
            witness = normalised(instance, run.witness)
    if (picture := picture_of(instance, witness)) is None:
        return None
    return plain({**vars(picture), "nodes": list(map(str, picture.nodes))})
