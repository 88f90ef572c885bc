"""A study's results in sentences."""

from collections import Counter, defaultdict
from collections.abc import Iterator

from compare.studies.analysis.results import Results, SuiteResults
from compare.studies.store.naming import written_settings
from compare.studies.store.setups import by_change
from compare.verdicts import EXIT_STATUS, only_engine, shared_engine_notes
from problems.errors import counted

# The machine was busy if a share of the longer runs took so many times their CPU time.
_BUSY_SHARE, _BUSY_FACTOR, _LEAST_TELLING_SECONDS = 0.05, 1.5, 0.05


def summary(results: Results) -> Iterator[str]:
    """The tally of verdicts, and in each suite the smallest failure of each kind, and of each
    method that crashed."""
    findings = [finding for suite in results.suites for finding in suite.findings]
    tally = Counter(finding.verdict for finding in findings)
    parts = [f"{tally[verdict]:,} {verdict}" for verdict in EXIT_STATUS if tally[verdict]]
    line = f"{counted(len(findings), 'instance')}: {', '.join(parts) or 'nothing has run'}."
    if partly := sum(finding.is_partly_proved for finding in findings):
        verb = "was" if partly == 1 else "were"
        line += f" Of the inconclusive, {partly:,} {verb} proved, but not in every run."
    yield line
    for suite in results.suites:
        by_size = sorted(zip(suite.members, suite.findings, strict=True), key=lambda p: p[0].size)
        for verdict in ("wrong", "disagree"):
            for member, finding in [pair for pair in by_size if pair[1].verdict == verdict][:1]:
                reason = finding.reason.partition("\n")[0]
                yield f"{suite.name}, {member.name}: {verdict}: {reason}"
        for member, finding in by_size:
            if record := finding.record:
                yield (
                    f"New record on {member.name} of {suite.name}: {record.method} has a checked "
                    f"solution of value {record.checked}, against {finding.best_known}."
                )
        crashed = suite.runs[suite.runs.ending == "crashed"].sort_values("size", kind="stable")
        for run in crashed.drop_duplicates("method").itertuples():
            yield f"{suite.name}, {run.instance}: error: {run.method} failed: {run.claim.note}"


def why_not_agreed(results: Results) -> str:
    """The first cause of the study's verdict, if that is not `agree`."""
    suite = next(suite for suite in results.suites if suite.verdict == results.verdict)
    if results.verdict == "inconclusive":
        for method in (each for each in suite.methods.values() if each.skipped.all()):
            return f"{suite.name}: {method.name} skips every instance: {method.claims[0, 0].note}"
    for member, finding in zip(suite.members, suite.findings, strict=True):
        if finding.verdict == results.verdict:
            return f"{suite.name}, {member.name}: {finding.reason}"
    return f"{suite.name}: no instance is taken by all the methods"


def caveats(results: Results) -> Iterator[str]:
    """All that a reader must know before trusting the tables."""
    runs = results.distinct_runs
    if absent := len(results.missing):
        left_out = sum(len(suite.members) - len(suite.complete) for suite in results.suites)
        yield (
            f"The study is unfinished: {absent:,} of {absent + len(runs):,} runs are missing, so "
            f"the statistics leave out {counted(left_out, 'instance')}."
        )
    kept = runs.loc[runs.setup != runs.planned_setup, ["method", "planned_setup", "setup"]]
    for change, methods in by_change(kept.itertuples(index=False), results.setups).items():
        yield (
            f"Kept on request: {counted(methods.total(), 'run')} of {', '.join(methods)}, "
            f"made with earlier code (changed since: {change})."
        )
    if superseded := len(results.superseded):
        yield (
            f"Left out: {counted(superseded, 'superseded run')} from earlier forms of this "
            f"study{_what_changed(results)}."
        )
    if len(kinds := sorted(results.processors)) > 1:
        yield f"The runs were timed on different processors: {'; '.join(kinds)}."
    # A run that was killed has lost its children's CPU time.
    timed = runs[(runs.ending == "solved") & (runs.seconds > _LEAST_TELLING_SECONDS)]
    slowed = int((timed.seconds > _BUSY_FACTOR * timed.cpu_seconds).sum())
    if results.measure.column == "seconds" and slowed > _BUSY_SHARE * len(timed):
        yield (
            f"The machine was busy, or a method was waiting: in {counted(slowed, 'run')}, wall "
            f"time was over {_BUSY_FACTOR:g} times CPU time. --measure cpu or work drifts less."
        )
    agreed = (finding for finding in results.findings.values() if finding.verdict == "agree")
    yield from (f"{note}." for note in shared_engine_notes(only_engine(f.claims) for f in agreed))
    for suite in results.suites:
        yield from (f"{suite.name}: {line}" for line in differences_in_settings(suite))
        if copies := len(suite.members) - len({member.instance for member in suite.members}):
            yield (
                f"{suite.name} repeats {counted(copies, 'instance')}. A copy shares the runs "
                "of its original, and counts in all statistics but the speed ratios."
            )


def _what_changed(results: Results) -> str:
    current = [results.setups[number] for number in results.plan.names]
    earlier = sorted(set(results.superseded.setup) - results.plan.names.keys())
    changes = {
        change: None
        for old in map(results.setups.__getitem__, earlier)
        for new in current
        if (new.problem, new.method) == (old.problem, old.method)
        for change in new.changes_since(old)
    }
    return f" (changed since: {', '.join(changes)})" if changes else ""


def differences_in_settings(suite: SuiteResults) -> Iterator[str]:
    """Between methods on one engine, but not those that show in the methods' names."""
    for engine in dict.fromkeys(each.engine for each in suite.settings if each.engine):
        rivals = [each for each in suite.settings if each.engine == engine]
        defaults = {key: "default" for each in rivals for key in each.parameters}
        full = [defaults | each.switches | each.parameters for each in rivals]
        keys = {
            key
            for each in rivals
            for key, value in (each.switches | each.parameters).items()
            if f"{key}=" not in each.method and any(o.get(key, value) != value for o in full)
        }
        users = defaultdict(list)
        for each in rivals:
            own = {
                key: value
                for key, value in (each.switches | each.parameters).items()
                if key in keys
            }
            users[written_settings(own) or "the defaults"].append(each.method)
        if len({*map(frozenset, users.values())}) > 1:
            said = "; ".join(f"{_some(names)} with {own}" for own, names in users.items())
            yield f"The methods on {engine} differ in their settings: {said}."


def _some(names: list[str]) -> str:
    first, *others = dict.fromkeys(names)
    return " and ".join([first, *others] if len(others) < 3 else [first, f"{len(others)} others"])
