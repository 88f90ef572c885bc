"""`solvetwice check`."""

from __future__ import annotations

from json import dumps
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Exit, Option

from compare.catalogue.flags import PROBLEM_HELP
from compare.cli import options as o
from compare.cli.command import HEADINGS

_FOR_THE_TOUR = ("--time-limit", "--memory-limit", "--workers", "--seed", "--json", "--no-witness")


def check(
    context: Context,
    problem: Annotated[str | None, Argument(metavar="PROBLEM", help=PROBLEM_HELP)] = None,
    files: o.Files = None,
    method: o.Methods = None,
    commands: o.Commands = None,
    exec_format: o.ExecFormat = None,
    everything: Annotated[bool, Option("--all", help="Every method that applies.")] = False,
    random: Annotated[int | None, Option(metavar="N", min=1, help="N generated boards.")] = None,
    size: Annotated[
        int | None, Option(metavar="SIDE", help="The longest side; a graph has up to SIDE^2 nodes.")
    ] = None,
    family: o.Family = None,
    sweep: Annotated[
        int | None, Option(metavar="CELLS", help="Every tiny board up to so many cells.")
    ] = None,
    count: Annotated[bool, Option("--count", help="Compare the numbers of optima too.")] = False,
    *,
    reading: o.ReadOptions,
    variant: o.Variant,
    limits: o.Limits,
    shrink_time: Annotated[
        float, Option(metavar="SECONDS", min=0, help="For each kind of failure.")
    ] = 10,
    search_time: Annotated[
        float | None,
        Option(metavar="SECONDS", help="For a search [30]; with files, search from them."),
    ] = None,
    jobs: Annotated[
        int | None,
        Option(
            "--jobs", "-j", metavar="N", help="Boards at once [all cores; 1 if timings are shown]."
        ),
    ] = None,
    coverage: Annotated[
        Path | None, Option(metavar="FILE.json", help="Write what each method was tried on.")
    ] = None,
    save: Annotated[
        Path | None, Option(metavar="DIR", help="Where counterexamples go [here; none if --json].")
    ] = None,
    force: o.Force = False,
    verbose: Annotated[bool, Option("--verbose", "-v", help="List every board.")] = False,
    no_witness: o.NoWitness = False,
    json: o.Json = False,
) -> None:
    """Cross-check methods, and shrink any disagreement.

    With no problem, take the tour. With no files, search for a counterexample. Exits 0 on
    agreement, 1 on a wrong answer or a disagreement, 3 if inconclusive and 4 on a crash.
    """
    from compare import catalogue
    from compare.api import run_check
    from compare.cli.checking import Presenter, tour
    from compare.methods.specs import problem_named
    from compare.reports import Interrupted
    from compare.search.request import Request

    named = o.named(method, commands, exec_format)
    if not json:
        o.refuse(context, "--no-witness", "is for --json")
    if problem is None:
        others = " ".join(set(o.typed(context)).difference(_FOR_THE_TOUR))
        choices = ", ".join(catalogue.PROBLEMS)
        o.refuse(context, others, f"is not for the tour; name a problem first: {choices}")
        raise Exit(tour(limits, json, keep_witness=not no_witness))
    if (files or sweep is not None) and not random:
        o.refuse(context, "--size --family", "describes random boards; add --random N")
    if not files:
        o.refuse(
            context, HEADINGS["Reading files"], "and its like say how files are read; name one"
        )
    kind = problem_named(problem)
    given = o.read(kind, files, reading, variant) if files else []
    output = o.output(force, problem, named, files or (), variant)
    if coverage:
        o.require(coverage.parent.is_dir(), f"{coverage}: there is no such folder")
        output.require(coverage)
    if save:
        output.require(save / "counterexample-*")
    request = Request(
        kind,
        limits,
        variant.checked(kind),
        given,
        sweep,
        random,
        size,
        family,
        everything=everything,
        counts=count,
        shrink_seconds=shrink_time,
        search_seconds=search_time,
        jobs=1 if verbose and jobs is None else jobs,
        keep_witness=json and not no_witness,
    )
    presenter = Presenter(problem, named, request, save, json, verbose, output)
    try:
        report = run_check(request, named, presenter.observe)
        status = report.exit_status
    except Interrupted as interruption:
        report, status = interruption.report, 130
    presenter.conclude(report)
    if coverage:
        output.write({coverage: dumps(report.coverage, indent=2) + "\n"})
    raise Exit(status)
