"""Shrinking a study's failures, at the end of a bench."""

import logging
from dataclasses import replace
from typing import Any

from compare.search.checking import CrossCheck
from compare.search.panel import Panel
from compare.studies.analysis.results import Results
from compare.studies.analysis.suspects import Suspect, panels, suspects
from compare.studies.plan.study import Study, Suite
from compare.studies.store.records import Store
from problems.drawing.text import printable
from problems.files.instances import Case

log = logging.getLogger("solvetwice")


def shrink_failures(study: Study, results: Results, store: Store) -> None:
    stored = store.counterexamples()
    for suspect in suspects(results):
        if suspect.run.id not in stored:
            log.info("%s: shrinking it.", suspect.heading)
            document = _shrunk(suspect, study.suites[suspect.run.suite], store)
            store.add_counterexample(suspect.run.id, document)
            log.info("%s", printable(document["diagnosis"] or document["reason"]))


def _shrunk(suspect: Suspect, suite: Suite, store: Store) -> dict[str, Any]:
    name, _, instance = suite.instances[suspect.run.member]
    specs = tuple(suite.methods[method] for method in suspect.methods)
    check = CrossCheck(Panel(specs, replace(suite.limits, seed=suspect.run.seed), len(specs)))
    found = check.check(Case(name, instance)).counterexample
    if found is None:  # it fails only now and then
        return suspect.evidence(store, instance)
    return {**found.to_json(), "shrunk": True, "panels": panels(found.instance, found.runs)}
