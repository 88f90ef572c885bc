"""A study's counterexamples, as plain data with their drawings."""

import json
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from compare import catalogue
from compare.runs import Run
from compare.studies.report.results import Entrant, Results, SuiteResults
from compare.studies.store.records import Member, Record, Store
from problems import InputError, InvalidWitness, Problem
from problems.drawing.picture import Picture
from problems.files.instances import file_text, parse
from problems.files.source import Source
from problems.hooks import normalised, size_of
from problems.problem import picture_of
from problems.schema import plain

_MOST_DRAWN = 1024  # cells or nodes


class Charge(NamedTuple):
    """A suspect run on the smallest instance where its method has one."""

    suite: SuiteResults
    member: Member
    entrant: Entrant
    seed: int
    record: Record

    @property
    def heading(self) -> str:
        if self.suite.results.suspects[self.record.id] == "refuted":
            return f"Counterexample to {self.entrant.title}"
        runs, rival = self.suite.runs(self.member), self.rival
        names = [self.entrant.name, *(e.name for e, _, record in runs if record is rival)]
        return f"Dispute between {' and '.join(dict.fromkeys(names))}"

    @property
    def rival(self) -> Record | None:
        return self.suite.results.findings[self.member.instance].rival(self.record)


@dataclass(frozen=True)
class Evidence:
    """`document` has the keys of a check's counterexample, and `shrunk` and `panels`."""

    suite: str
    instance: str
    heading: str
    run: int
    document: dict[str, Any]

    @property
    def panels(self) -> list[tuple[str, Picture]]:
        return [(caption, _picture(drawn)) for caption, drawn in self.document["panels"] if drawn]


def gather(results: Results, store: Store) -> list[Evidence]:
    """One for each flagged function. If its bench was cut short, the instance is as it stood."""
    stored = store.counterexamples()
    return [
        Evidence(
            charge.suite.name,
            charge.member.name,
            charge.heading,
            charge.record.id,
            stored.get(charge.record.id) or unshrunk(charge, store, None),
        )
        for charge in charges(results)
    ]


def charges(results: Results) -> Iterator[Charge]:
    found = [
        Charge(suite, member, entrant, key[2], record)
        for suite in results.suites
        if suite.flagged
        for member in suite.members
        for entrant, key, record in suite.runs(member)
        if record.id in results.suspects
    ]
    found.sort(key=lambda c: (results.suspects[c.record.id] != "refuted", c.member.size))
    seen = set()
    for charge in found:
        function = (charge.suite.problem, charge.record.claim.identity)
        if function not in seen:
            seen.add(function)
            yield charge
            rival = charge.rival
            if rival and results.suspects.get(rival.id) == "disputed":  # one board shows both
                seen.add((charge.suite.problem, rival.claim.identity))


def unshrunk(charge: Charge, store: Store, instance: Problem | None) -> dict[str, Any]:
    _, text = store.instance(charge.member.instance)
    if instance is None and (problem := catalogue.PROBLEMS.get(charge.suite.problem)):
        with suppress(InputError):
            instance = parse(problem, Source(charge.member.name, text))[0].instance
    runs = [store.whole_run(record) for record in (charge.record, charge.rival) if record]
    return {
        "cells": charge.member.size,
        "text": file_text(instance)[0] if instance else text,
        "rules": json.loads(text)["rules"],
        "reason": charge.suite.results.findings[charge.member.instance].reason,
        "diagnosis": None,
        "shrunk": False,
        "panels": panels(instance, runs),
    }


def panels(instance: Problem | None, runs: Sequence[Run]) -> list[Any]:
    return [[f"{run.method}: {run.answer}", instance and _drawn(instance, run)] for run in runs]


def _drawn(instance: Problem, run: Run) -> dict[str, Any] | None:
    if size_of(instance) > _MOST_DRAWN:
        return None
    witness = None
    if run.witness is not None:
        with suppress(InvalidWitness):  # one that is beyond drawing leaves the bare board
            witness = normalised(instance, run.witness)
    if (picture := picture_of(instance, witness)) is None:
        return None
    return plain({**vars(picture), "nodes": list(map(str, picture.nodes))})


def _picture(drawn: dict[str, Any]) -> Picture:
    return Picture(
        np.array(drawn["groups"]),
        None if drawn["texts"] is None else np.array(drawn["texts"]),
        drawn["walls"],
        tuple(drawn["nodes"]),
        tuple(map(tuple, drawn["arcs"])),
        drawn["directed"],
        drawn["legend"],
        drawn.get("verbatim", False),
    )
