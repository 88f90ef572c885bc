"""The commands `bench` and `report`."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Exit, Option

from compare.cli import options as o
from compare.display.terminal import console, note, show, show_json

if TYPE_CHECKING:
    from compare.studies.analysis.changes import Change
    from compare.studies.analysis.results import Results

_INSTEAD = "For each run, instead of what the study says."
_KEEP = "Count this method's stored runs although code has changed. Repeat it, or use *."
_REDO = "Run this method again although nothing is known to have changed. Likewise."
_ONLY = "Show only this method. Repeat it, or use *. The others still check its answers."
_SLOWDOWN = "With --against, also exit 1 on a greater slowdown, or an instance no longer solved."
_NO_RANKS = "--measure is for tables and figures; a list of runs has every measure"


def bench(
    study: Annotated[Path, Argument(metavar="STUDY.toml", help="Instances, methods and seeds.")],
    db: Annotated[Path, Option(metavar="FILE", help="The store; it is made if missing.")],
    jobs: Annotated[int, Option("--jobs", "-j", metavar="N", help="Runs side by side.")] = 1,
    scheduler: Annotated[
        str | None, Option(metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    time_limit: Annotated[float | None, Option(metavar="SECONDS", help=_INSTEAD)] = None,
    memory_limit: Annotated[str | None, Option(metavar="SIZE", help=_INSTEAD)] = None,
    workers: Annotated[
        int | None, Option(metavar="N", help="CP-SAT's search threads, likewise.")
    ] = None,
    keep: Annotated[list[str] | None, Option(metavar="NAME", help=_KEEP)] = None,
    redo: Annotated[list[str] | None, Option(metavar="NAME", help=_REDO)] = None,
    force: o.Force = False,
    json: o.Json = False,
) -> None:
    """Run a study, or what is still missing of it.

    Its plug-ins and commands are code: run only a study that you trust.
    """
    from compare.studies.analysis.results import Results
    from compare.studies.plan.study import read_study
    from compare.studies.report.notes import why_not_agreed
    from compare.studies.run.benching import complete
    from compare.studies.store.records import read_store
    from compare.verdicts import EXIT_STATUS

    given = {"time_limit": time_limit, "memory_limit": memory_limit, "workers": workers}
    overrides = {key: value for key, value in given.items() if value is not None}
    whole = read_study(study, overrides, keep or (), redo or ())
    try:
        results, ran = complete(whole, db, jobs, scheduler, force)
    except KeyboardInterrupt:
        command = "the same command without --redo" if redo else "the same command"
        note(f"Interrupted. Finished runs are stored, and {command} does the rest.")
        raise
    note(f"{ran:,} runs done now; {len(results.distinct_runs) - ran:,} were already in {db}.")
    with read_store(db) as store:
        results = Results(store, measure=None)
        _show(results, json)
    _show_caveats(results)
    if status := EXIT_STATUS[results.verdict]:
        note(f"Exit status {status}, {results.verdict}: {why_not_agreed(results)}")
    raise Exit(status)


def report(
    db: Annotated[Path, Argument(metavar="FILE", help="A store that bench has written.")],
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Write a page, figures and tables here.")
    ] = None,
    format: Annotated[
        str | None,
        Option(metavar="NAME", help="What to print: table, or csv for every run."),
    ] = None,
    against: Annotated[
        Path | None, Option(metavar="OLD", help="Show what changed since this store.")
    ] = None,
    max_slowdown: Annotated[float | None, Option(metavar="FACTOR", help=_SLOWDOWN)] = None,
    measure: Annotated[
        str | None, Option(metavar="NAME", help="Rank by time, cpu or work.")
    ] = None,
    only: Annotated[list[str] | None, Option(metavar="NAME", help=_ONLY)] = None,
    figure_width: Annotated[float | None, Option(metavar="INCHES", help="By default 6.4.")] = None,
    force: o.Force = False,
    json: o.Json = False,
) -> None:
    """Turn a study's runs into tables, figures and a web page.

    With --against, the exit status is 1 if an answer has changed.
    """
    from compare.studies.analysis import changes
    from compare.studies.analysis.results import Results
    from compare.studies.report import comparisons, rows
    from compare.studies.report.public import PublicStore
    from compare.studies.store.records import Store, read_store
    from problems.errors import InputError, unknown

    if format not in (None, "table", "csv"):
        raise unknown("format", format, ("table", "csv"))
    o.require(not (json and format), "choose --json or --format, not both")
    if not out:
        o.require(not force and figure_width is None, "--force and --figure-width need --out")
        o.require(not (against and format == "csv"), "--against does not show in a list of runs")
        o.require(against or not (measure and (json or format == "csv")), _NO_RANKS)
    if max_slowdown is not None:
        o.require(against, "--max-slowdown needs --against OLD")
        o.require(max_slowdown >= 1, "--max-slowdown is 1 or more")
    view = PublicStore if format == "csv" else Store
    with read_store(db, view) as store:
        results, found = Results(store, measure, only or ()), []
        if max_slowdown and len(results.missing):
            raise InputError(f"{db} is unfinished, so it cannot pass; run its bench again")
        if against:
            with read_store(against, view) as old:
                found = changes.compare(results, results.counterpart(old))
        if out:
            from compare.studies.report import canvas, reporting

            width = canvas.WIDTH if figure_width is None else figure_width
            asked: Any = {"measure": measure, "only": only or (), "figure_width": width}
            note(f"Wrote {reporting.write_report(db, out, against=against, force=force, **asked)}")
        if json and against:
            for line in comparisons.change_lines(found, max_slowdown):
                show_json(line)
        elif format == "csv":
            sys.stdout.write(rows.runs_csv(results))
        else:
            _show(results, json, in_full=True, found=found)
    _show_caveats(results)
    failures = [(change, cause) for change in found for cause in change.failures(max_slowdown)]
    for change, cause in failures:
        note(f"Exit status 1: {change.suite}, {change.title}: {cause}.")
    raise Exit(1 if failures else 0)


def _show(
    results: Results, json: bool, in_full: bool = False, found: Sequence[Change] = ()
) -> None:
    from compare.studies.report import comparisons, formats, notes, rows, tables

    if json:
        for line in rows.json_lines(results):
            show_json(line)
        return
    shown = [table for suite in results.suites for table in tables.overview(suite, in_full)]
    for table in shown + comparisons.of_changes(found):
        console().print(formats.terminal(table, console().width), crop=False)
        show()
    show("\n".join(notes.summary(results)))


def _show_caveats(results: Results) -> None:
    from compare.studies.report.notes import caveats

    for remark in caveats(results):
        note(remark)
