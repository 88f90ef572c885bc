"""The tables of times, settings and machines that every report has."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from statistics import median_low

import numpy as np

from compare.studies.analysis import statistics
from compare.studies.analysis.results import ENDINGS, Results, SuiteResults
from compare.studies.report import comparisons, formulations
from compare.studies.report.layout import MethodColumn, Row, Table
from compare.studies.store.naming import written_settings
from compare.verdicts import EXIT_STATUS
from problems.errors import counted


def overview(suite: SuiteResults, in_full: bool) -> Iterator[Table]:
    """Those that a terminal shows too."""
    yield standings(suite)
    if in_full and suite.complete:
        yield formulations.table(suite)
    if in_full:
        yield settings(suite)
    if suite.design.baseline:
        yield comparisons.baseline(suite, suite.design.baseline)
    if suite.design.grids:
        yield comparisons.effects(suite)
    if suite.design.holdout:
        yield comparisons.holdout(suite)


def standings(suite: SuiteResults) -> Table:
    shift, runs = suite.results.plan.shift, len(suite.complete) * len(suite.seeds)
    unit = suite.measure.unit
    penalised, geometric = f"PAR2 ({unit})", f"SGM ({unit})"

    def scores(times: statistics.Times) -> Row:
        mean = statistics.shifted_geometric_mean(times, suite.limit, shift)
        return {penalised: statistics.par2(times, suite.limit), geometric: mean}

    rows: list[Row] = [
        {"method": method.title} | {name: int((method.endings == name).sum()) for name in ENDINGS}
        for method in (*suite.ranked, *suite.flagged)
    ]
    if runs and suite.ranked:
        par2 = [method.par2() for method in suite.ranked]
        for row, method, score in zip(rows, suite.ranked, par2, strict=False):
            row |= {"rank": par2.index(score) + 1, **scores(method.times)}
        best = statistics.virtual_best(suite.times)
        solved = int(np.isfinite(best).sum())
        rows.insert(len(suite.ranked), {"method": "virtual best", "solved": solved, **scores(best)})
    return Table(
        "standings",
        f"{suite.name}: {counted(len(suite.complete), 'instance')}, "
        f"{counted(len(suite.seeds), 'seed')}, limit {suite.setup.time_limit:g} s",
        f"How the {counted(runs, 'run')} of each method ended. Ranks are by PAR2, the mean "
        f"with {2 * suite.limit:.4g} {unit} for an unsolved run. SGM is the geometric mean shifted "
        f"by {shift:g} {unit}, with {suite.limit:.4g} {unit} for an unsolved run.",
        ["method", "rank", *ENDINGS, penalised, geometric],
        rows,
        methods=suite.titles,
        best={"solved": max, penalised: min, geometric: min},
        apart=range(len(suite.ranked), len(rows)),
    )


def groups(suite: SuiteResults) -> Table:
    """Who wins where."""
    rows: list[Row] = []
    for group, chosen in suite.groups.items():
        par2 = {method.name: method.par2(chosen) for method in suite.ranked}
        solvers = [method.name for method in suite.ranked if method.solved[chosen].any()]
        best = min(solvers, key=par2.__getitem__, default=None)
        rows.append({"group": group, "instances": len(chosen), "best": best})
        rows[-1] |= {MethodColumn(name): seconds for name, seconds in par2.items()}
    return Table(
        "groups",
        f"{suite.name}: PAR2 by family and size",
        f"In {suite.measure.axis}, with the best in bold; {2 * suite.limit:.4g} means that "
        "no run was solved.",
        ["group", "instances", "best", *map(MethodColumn, suite.titles)],
        rows,
        methods=suite.titles,
        only_in_csv=["best"],
    )


def settings(suite: SuiteResults) -> Table:
    rows: list[Row] = [
        {
            "method": suite.methods[each.method].title,
            "ran as": None if each.ran == each.method else each.ran,
            "engine": each.engine or None,
            "switches": written_settings(each.switches),
            "solver parameters": written_settings(each.parameters),
        }
        for each in suite.settings
    ]
    caption = "The settings in effect, presets included. All others have the solver's defaults."
    columns = ["method", "ran as", "engine", "switches", "solver parameters"]
    return Table("settings", f"{suite.name}: settings", caption, columns, rows, suite.titles)


def methods(suite: SuiteResults) -> Table:
    fixed = suite.results.measures.fixed
    rows: list[Row] = []
    for name, method in suite.methods.items():
        runs = method.runs[method.runs.ending != "skipped"]
        sizes = {key: fixed[key][runs.id].dropna() for key in ("variables", "constraints")}
        rows.append(
            {
                "method": method.title,
                "digest of its code": suite.setups[name].fingerprint or None,
                **{key: median_low(known) if len(known) else None for key, known in sizes.items()},
                "peak MB": max(runs.peak_mb, default=None),
                "kept runs": method.kept,
            }
        )
    caption = (
        f"Median model sizes and the highest memory of any run. Each run had "
        f"{suite.setup.time_limit:g} s, "
        f"{suite.setup.memory_mb:g} MB and {counted(suite.setup.workers, 'worker')}."
    )
    if any(row["kept runs"] for row in rows):
        caption += " Kept runs were made with earlier code."
    return Table(
        "methods", f"{suite.name}: code and memory", caption, list(rows[0]), rows, suite.titles
    )


def verdicts(results: Results) -> Table:
    rows: list[Row] = []
    for suite in results.suites:
        tally = Counter(finding.verdict for finding in suite.findings)
        rows.append(
            {
                "suite": suite.name,
                "instances": len(suite.members),
                **{verdict: tally[verdict] for verdict in EXIT_STATUS},
                "flagged methods": ", ".join(method.title for method in suite.flagged) or None,
                "partly proved": sum(finding.is_partly_proved for finding in suite.findings),
            }
        )
    return Table(
        "verdicts",
        "Verdicts",
        "Every answer was checked. An instance counts as agreed when every run that took it "
        "proved the same answer, and as inconclusive when nothing is amiss but a proof is lacking. "
        "Partly proved are the inconclusive ones that some runs proved and others did not.",
        ["suite", "instances", *reversed(EXIT_STATUS), "flagged methods", "partly proved"],
        rows,
    )


def hosts(results: Results) -> Table:
    runs = results.distinct_runs
    software: dict[str, dict[str, None]] = defaultdict(dict)
    for setup, host in sorted(set(zip(runs.setup, runs.host, strict=True))):
        for name, version in results.versions(setup, host).items():
            software[name][version] = None
    listed = ", ".join(f"{name} {' and '.join(found)}" for name, found in software.items())
    columns = ["host", "processor", "system", "cores", "GB", "runs at once", "runs"]
    keys = {"host": "name", "GB": "memory_gb", "runs at once": "jobs"}
    described = [{**results.hosts[host], "runs": n} for host, n in Counter(runs.host).items()]
    return Table(
        "hosts",
        "Machines and software",
        f"Times are wall seconds to build and solve, unless they say CPU. Software: {listed}.",
        columns,
        [{column: host[keys.get(column, column)] for column in columns} for host in described],
    )
