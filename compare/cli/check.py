"""`solvetwice check`."""

from __future__ import annotations

import shlex
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Exit, Option

from compare.cli import options as o
from compare.cli.output import console, note, progress, show, show_json

if TYPE_CHECKING:
    from collections.abc import Sequence

    from compare.checking import Checker
    from compare.outcomes import Counterexample, Outcome
    from compare.runs import Limits
    from problems import Problem
    from problems.files import Case


def check(
    problem: Annotated[str | None, Argument(metavar="PROBLEM", help=o.PROBLEM_HELP)] = None,
    files: o.Files = None,
    method: o.Methods = None,
    commands: Annotated[
        list[str] | None,
        Option("--exec", metavar="COMMAND", help="A program that speaks the judge's format."),
    ] = None,
    everything: Annotated[bool, Option("--all", help="Every method that applies.")] = False,
    rule: o.Rules = None,
    random: Annotated[int | None, Option(metavar="N", min=1, help="N generated boards.")] = None,
    size: Annotated[int | None, Option(metavar="SIDE", help="Their longest side [5 or 6].")] = None,
    family: o.Family = None,
    seed: o.Seed = 0,
    sweep: Annotated[
        int | None, Option(metavar="CELLS", help="Every tiny board up to so many cells.")
    ] = None,
    count: Annotated[bool, Option("--count", help="Compare the numbers of optima too.")] = False,
    format: o.Format = None,
    piece: o.Pieces = None,
    tolerance: o.Tolerance = None,
    no_rotations: o.NoRotations = False,
    no_reflections: o.NoReflections = False,
    time_limit: o.TimeLimit = 60,
    memory_limit: o.MemoryLimit = "4GB",
    workers: o.Workers = 1,
    shrink_time: Annotated[
        float, Option(metavar="SECONDS", min=0, help="For each kind of failure.")
    ] = 10,
    save: Annotated[
        Path | None, Option(metavar="DIR", help="Where counterexamples go [here; none if --json].")
    ] = None,
    verbose: Annotated[bool, Option("--verbose", "-v", help="List every board.")] = False,
    no_witness: o.NoWitness = False,
    json: o.Json = False,
) -> None:
    """Cross-check methods, and shrink any disagreement.

    With no problem, take the tour. With no files, search for a counterexample. Exits 0 on
    agreement, 1 on a wrong answer or a disagreement, 3 if inconclusive and 4 on a crash.
    """
    from dataclasses import replace

    from compare import catalogue, checking, searching
    from compare.display.tables import print_report
    from compare.runs import Limits
    from compare.trials import assemble
    from problems import InputError

    limits = Limits.parse(time_limit, memory_limit, workers, seed)
    variant = o.Variant(rule, piece, tolerance, no_rotations, no_reflections)
    named = [*(method or ()), *(f"exec:{command}" for command in commands or ())]
    if problem is None:
        if any([named, everything, random, size, family, sweep, count, *vars(variant).values()]):
            raise InputError(f"name a problem first: {', '.join(catalogue.PROBLEMS)}")
        raise Exit(_tour(limits, json))
    if files and not random and (size or family):
        raise InputError("--size and --family describe generated boards; add --random N")
    kind = catalogue.problem_named(problem)
    kind.valid_rules(rule or ())
    cases = variant.read(kind, files, format) if files else []
    panel = assemble(kind, named, limits, everything=everything, counts=count)
    is_search = not (files or random or sweep)
    if is_search:
        cases = variant.apply(searching.search(kind, panel, size=size, family=family))
    if sweep is not None:
        cases += variant.apply(searching.swept(kind, sweep))
    if random:
        cases += variant.apply(searching.drawn(kind, panel, random, size=size, family=family))
    checker = checking.Checker(replace(panel, keep_witness=json and not no_witness), shrink_time)
    report = checker.report(_outcomes(checker, cases, json, is_search))

    flags = [f"--method={name}" for name in named] + ["--all"] * everything + ["--count"] * count
    changed = {
        "time-limit": (time_limit, 60),
        "workers": (workers, 1),
        "seed": (seed, 0),
        "memory-limit": (memory_limit, "4GB"),
    }
    flags += [f"--{flag}={value}" for flag, (value, usual) in changed.items() if value != usual]

    def advice(found: Counterexample) -> str:
        return _saved(found, save or Path(), problem, flags)

    if not json:
        print_report(console(), report, verbose, advice)
    else:
        for line in [*map(advice, report.counterexamples if save else ()), *report.notes]:
            note(line)
    raise Exit(report.exit_status)


def _outcomes(
    checker: Checker, cases: Sequence[Case[Problem]], json: bool, is_search: bool = False
) -> list[Outcome]:
    outcomes = []
    checked = checker.search(cases) if is_search else map(checker.check, cases)
    for outcome in progress(checked, len(cases), "checking"):
        if json:
            show_json(outcome.to_json())
        outcomes.append(outcome.without_witnesses())
    return outcomes


def _saved(found: Counterexample, folder: Path, problem: str, flags: list[str]) -> str:
    """Write the counterexample under a name that only this content has, and say how to rerun it."""
    from hashlib import sha256

    from problems.files import file_text

    text, suffix = file_text(found.instance)
    path = (
        folder
        / f"counterexample-{found.instance.name}-{sha256(text.encode()).hexdigest()[:6]}{suffix}"
    )
    try:
        folder.mkdir(parents=True, exist_ok=True)
        path.write_text(text, encoding="utf-8")
    except OSError as error:
        return f"Could not save it as {path} ({error.strerror}). The file would be:\n{text}"
    rules = [f"--rule={rule}" for rule in sorted(found.instance.rules)]
    command = shlex.join(["solvetwice", "check", problem, str(path), *flags, *rules])
    return f"Saved as {path}. To reproduce:\n  {command}"


def _tour(limits: Limits, json: bool) -> int:
    from rich.text import Text

    from compare.catalogue.tour import tour
    from compare.checking import Checker
    from compare.display.tables import board_rows, print_lines, print_report, runs_table
    from compare.outcomes import Report
    from compare.trials import assemble

    everything: list[Outcome] = []
    for stop in tour():
        panel = assemble(type(stop.cases[0].instance), stop.methods, limits)
        outcomes = _outcomes(Checker(panel), stop.cases, json)
        everything += outcomes
        if json:
            continue
        print_lines(console(), [Text(stop.title, "bold cyan")])
        if all(outcome.verdict == "agree" for outcome in outcomes):
            print_lines(
                console(),
                runs_table(console(), [row for each in outcomes for row in board_rows(each)]),
            )
        else:
            print_report(console(), Report(tuple(outcomes)))
        show()
    report = Report(tuple(everything))
    if not json:
        show(report.summary)
        show("Next: `solvetwice audit` shows where the three published programs go wrong.")
    return report.exit_status
