"""Shrinking a study's failures, at the end of a bench."""

import logging
from dataclasses import replace
from typing import Any

from compare.search.checking import CrossCheck
from compare.search.panel import Panel
from compare.studies.plan.study import Study, Suite
from compare.studies.report.evidence import Charge, charges, panels, unshrunk
from compare.studies.report.results import Results
from compare.studies.store.records import Store
from problems.drawing.text import printable
from problems.files.instances import Case

log = logging.getLogger("solvetwice")


def shrink_failures(study: Study, results: Results, store: Store) -> None:
    stored = store.counterexamples()
    for charge in charges(results):
        if charge.record.id not in stored:
            log.info("%s: shrinking it.", charge.heading)
            document = _shrunk(charge, study.suites[charge.suite.name], store)
            store.add_counterexample(charge.record.id, document)
            log.info("%s", printable(document["diagnosis"] or document["reason"]))


def _shrunk(charge: Charge, suite: Suite, store: Store) -> dict[str, Any]:
    instance = suite.instances[charge.suite.members.index(charge.member)].instance
    rival = charge.rival
    names = [charge.entrant.name]
    names += [e.name for e, _, record in charge.suite.runs(charge.member) if record is rival]
    specs = tuple(suite.methods[name] for name in dict.fromkeys(names))
    check = CrossCheck(Panel(specs, replace(suite.limits, seed=charge.seed), len(specs)))
    found = check.check(Case(charge.member.name, instance)).counterexample
    if found is None:  # it fails only now and then
        return unshrunk(charge, store, instance)
    return {**found.to_json(), "shrunk": True, "panels": panels(found.instance, found.runs)}
