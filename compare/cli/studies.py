"""The commands `bench` and `report`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from compare.cli.options import Force, Json
from compare.display.terminal import console, note, show, show_json

if TYPE_CHECKING:
    from compare.studies.analysis.measures import Measures
    from compare.studies.analysis.results import Results
    from compare.studies.store.records import Store

_INSTEAD = "For each run, instead of what the study says."
_KEEP = "Count this method's stored runs although code has changed. Repeat it, or use *."
_REDO = "Run this method again although nothing is known to have changed. Likewise."


def bench(
    study: Annotated[Path, Argument(metavar="STUDY.toml", help="Instances, methods and seeds.")],
    db: Annotated[Path, Option("--db", metavar="FILE", help="The store; it is made if missing.")],
    jobs: Annotated[int, Option("--jobs", "-j", metavar="N", help="Runs side by side.")] = 1,
    scheduler: Annotated[
        str | None, Option("--scheduler", metavar="ADDRESS", help="Run on this Dask cluster.")
    ] = None,
    time_limit: Annotated[
        float | None, Option("--time-limit", metavar="SECONDS", help=_INSTEAD)
    ] = None,
    memory_limit: Annotated[
        str | None, Option("--memory-limit", metavar="SIZE", help=_INSTEAD)
    ] = None,
    workers: Annotated[
        int | None, Option("--workers", metavar="N", help="CP-SAT's search threads, likewise.")
    ] = None,
    keep: Annotated[list[str] | None, Option("--keep", metavar="NAME", help=_KEEP)] = None,
    redo: Annotated[list[str] | None, Option("--redo", metavar="NAME", help=_REDO)] = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Run a study, or what is still missing of it.

    Its plug-ins and commands are code: run only a study that you trust.
    """
    from compare.studies.plan.study import read_study
    from compare.studies.run.benching import complete
    from compare.studies.store.records import read_store
    from compare.verdicts import EXIT_STATUS

    given = {"time_limit": time_limit, "memory_limit": memory_limit, "workers": workers}
    overrides = {key: value for key, value in given.items() if value is not None}
    try:
        results, ran = complete(
            read_study(study, overrides), db, jobs, scheduler, keep or (), redo or (), force
        )
    except KeyboardInterrupt:
        command = "the same command without --redo" if redo else "the same command"
        note(f"Interrupted. Finished runs are stored, and {command} does the rest.")
        raise
    note(f"{ran:,} runs done now; {len(results.distinct_runs) - ran:,} were already in {db}.")
    if json:
        with read_store(db) as store:
            _show_json(results, store)
    else:
        _show_tables(results)
    _show_caveats(results)
    raise Exit(EXIT_STATUS[results.verdict])


def report(
    db: Annotated[Path, Argument(metavar="FILE", help="A store that bench has written.")],
    out: Annotated[
        Path | None, Option("--out", metavar="DIR", help="Write a page, figures and tables here.")
    ] = None,
    format: Annotated[
        str | None,
        Option("--format", metavar="NAME", help="What to print: table, or csv for every run."),
    ] = None,
    against: Annotated[
        Path | None, Option("--against", metavar="OLD", help="Show what changed since this store.")
    ] = None,
    force: Force = False,
    json: Json = False,
) -> None:
    """Turn a study's runs into tables, figures and a web page."""
    from compare.studies.analysis.measures import measure
    from compare.studies.analysis.results import Results, read_results
    from compare.studies.report import formats, rows
    from compare.studies.report.public import read_public_store
    from compare.studies.store.records import read_store
    from problems.errors import InputError, unknown

    if format not in (None, "table", "csv"):
        raise unknown("format", format, ("table", "csv"))
    if json and format:
        raise InputError(f"choose --json or --format {format}, not both")
    if against and not out and (json or format == "csv"):
        raise InputError("--against shows in the tables or under --out, not in a list of runs")
    if force and not out:
        raise InputError("--force is for the files of --out")
    old = read_results(against) if against else None
    if out:
        from compare.studies.report.reporting import write_report

        note(f"Wrote {write_report(db, out, against=against, force=force)}")
    with (read_public_store if format == "csv" else read_store)(db) as store:
        results = Results(store)
        measures = measure(results, store)
        if json:
            _show_json(results, store)
    if format == "csv":
        formats.write_csv(sys.stdout, *rows.flat_table(results, measures))
    elif not json:
        _show_tables(results, measures, old)
    _show_caveats(results)


def _show_tables(
    results: Results, measures: Measures | None = None, old: Results | None = None
) -> None:
    from compare.studies.analysis.changes import compare
    from compare.studies.report import comparisons, formats, notes, tables

    shown = [table for suite in results.suites for table in tables.overview(suite, measures)]
    shown += [comparisons.changes(compare(results, old))] if old else []
    for table in shown:
        console().print(formats.terminal(table, console().width), crop=False)
        show()
    show("\n".join(notes.summary(results)))


def _show_json(results: Results, store: Store) -> None:
    from compare.studies.report.rows import json_lines

    for line in json_lines(results, store):
        show_json(line)


def _show_caveats(results: Results) -> None:
    from compare.studies.report.notes import caveats

    for remark in caveats(results):
        note(remark)
