"""`solvetwice solve` and `solvetwice count`."""

from __future__ import annotations

import sys
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Context, Exit, Option

from compare.cli import options as o
from compare.display.terminal import console, note, progress, show, show_json

if TYPE_CHECKING:
    from compare.runs import Run
    from problems import Problem
    from problems.files.instances import Case


def solve(
    context: Context,
    problem: o.ProblemName,
    files: o.Files = None,
    method: o.Methods = None,
    *,
    reading: o.ReadOptions,
    variant: o.Variant,
    limits: o.Limits,
    commands: o.Commands = None,
    exec_format: o.ExecFormat = None,
    picture: Annotated[
        Path | None, Option(metavar="OUT", help="Draw it as .svg or .png; several get numbers.")
    ] = None,
    force: o.Force = False,
    no_witness: o.NoWitness = False,
    judge: o.Judge = False,
    json: o.Json = False,
) -> None:
    """Solve instances by one method, by default auto.

    Exits 0 on a proven answer, 3 on an unproven one or a skip, 4 on a crash and 1 if the checker
    rejects the answer.
    """
    from compare.api import run_method
    from compare.methods.specs import problem_named
    from compare.verdicts import EXIT_STATUS, standing, worst
    from compare.workers.pool import prepare
    from problems.drawing.picture import MOST_CELLS_SHOWN
    from problems.hooks import size_of

    if judge:
        o.refuse(context, "--no-witness", "cannot go with --judge, which prints a fixed format")
    if not picture:
        o.refuse(context, "--force", "is for --picture")
    first, *others = o.named(method, commands, exec_format) or ["auto"]
    o.require(not others, "solve takes one method; `check` compares several")
    kind = problem_named(problem)
    cases = o.read(kind, files, reading, variant)
    output = o.output(force, problem, [first], files or ["-"], variant)
    pictures = _numbered(picture, len(cases)) if picture else []
    if picture:
        from problems.boards.rectangles import extent
        from problems.drawing.figure import require_drawable

        for case in cases:
            require_drawable(size_of(case.instance), bool(extent(case.instance)), picture)
        output.require(*pictures)
    spec = prepare(first, kind)
    verdicts, answers = [], _JudgeAnswers()
    for number, case in enumerate(progress(cases, len(cases), "solving")):
        is_shown = not no_witness and (json or size_of(case.instance) <= MOST_CELLS_SHOWN)
        run = run_method(case.instance, spec, limits, bool(picture) or judge or is_shown)
        if run.fault:
            run = replace(run, status="unknown", value=None, bound=None, witness=None)
        if picture:
            path = pictures[number]
            output.write({path: _drawn(case, run, path.suffix[1:].lower())})
            note(f"wrote {path}")
        if no_witness:
            run = replace(run, witness=None)
        if json:
            show_json(run.to_json(case.name, streamed=True))
        elif judge:
            answers.add(_lines_for_judge(case, run))
        else:
            _print_for_people(case, run, no_witness)
        verdicts.append(standing(run))
    raise Exit(EXIT_STATUS[worst(verdicts)])


def count(
    problem: o.ProblemName,
    files: o.Files = None,
    method: o.Methods = None,
    *,
    reading: o.ReadOptions,
    variant: o.Variant,
    unseeded_limits: o.Limits,
    judge: Annotated[bool, Option("--judge", help="Print only the numbers.")] = False,
    json: o.Json = False,
) -> None:
    """Count tilings, optimal cuts or minimum dominating sets.

    The default method is classic; several are cross-checked. Exits 1 if they differ, 3 if one is
    cut short or skips, and 4 on a crash.
    """
    from compare.api import run_counts
    from compare.methods.specs import problem_named
    from compare.verdicts import EXIT_STATUS, standing, worst
    from compare.workers.pool import prepare

    kind = problem_named(problem)
    cases = o.read(kind, files, reading, variant)
    specs = [prepare(name, kind) for name in method or ["classic"]]
    verdicts, answers = [], _JudgeAnswers()
    for case in progress(cases, len(cases), "counting"):
        runs, judgement = run_counts(case.instance, specs, unseeded_limits)
        verdicts.append(judgement.verdict if judgement.refutes else worst(map(standing, runs)))
        finished = [run for run in runs if run.count is not None]
        total = finished[0].count if finished and not judgement.refutes else None
        names = [run.method for run in finished or runs]
        if judgement.refutes:
            note(f"{case.name}: {judgement.reason}")
        for run in runs:
            if run.count is None and not run.fault:
                note(f"{case.name}: no count from {run.method} ({run.status}): {run.note}")
        if json:
            counts = {run.method: run.count for run in runs}
            show_json({"instance": case.name, "method": names[0], "count": total, "counts": counts})
        elif judge:
            answers.add(None if total is None else [str(total)])
        elif total is not None:
            show(f"{case.name}: {total} ({', '.join(names)})")
    raise Exit(EXIT_STATUS[worst(verdicts)])


def _headline(case: Case[Problem], run: Run) -> str:
    if run.fault:
        return f"{case.name}: the answer of {run.method} is wrong: {run.fault}"
    if run.status == "optimal":
        answer = "solved" if run.value is None else f"{run.value}, optimal"
    elif run.status == "feasible":
        answer = f"{run.value}, not proved optimal"
    else:
        answer = "no solution exists" if run.status == "infeasible" else run.status
    if not run.proved and run.bound is not None:
        answer += f"; the optimum is at {'least' if run.sense > 0 else 'most'} {run.bound}"
    spent = "" if run.status == "skipped" else f", {run.wall:.3f} s"
    return f"{case.name}: {answer} ({run.method}{spent})" + (f": {run.note}" if run.note else "")


class _JudgeAnswers:
    """A missing answer is a `?` if another follows, so that each line keeps to its own case."""

    def __init__(self) -> None:
        self._missing = 0

    def add(self, lines: Iterable[str] | None) -> None:
        if lines is None:
            self._missing += 1
            return
        for line in chain(["?"] * self._missing, lines):
            print(line)
        sys.stdout.flush()
        self._missing = 0


def _lines_for_judge(case: Case[Problem], run: Run) -> Iterable[str] | None:
    from problems.files.exchange import judge_of

    judge = judge_of(case.instance)
    if not run.proved:
        note(_headline(case, run))
        return None
    if run.status == "infeasible":
        return [str(judge.no_solution)]
    if (lines := judge.lines(run.value, run.witness, case.format)) is None:
        note(f"{case.name}: {run.method} shows no solution to print")
    return lines


def _print_for_people(case: Case[Problem], run: Run, no_witness: bool) -> None:
    from compare.display.tables import print_lines
    from problems.drawing.text import drawing
    from problems.problem import small_picture

    show(_headline(case, run))
    if no_witness or run.checked is None or run.fault:
        return
    screen = console()
    lines = drawing(
        small_picture(case.instance, run.witness), screen.width, screen.options.ascii_only
    )
    if lines:
        print_lines(screen, lines)
    else:
        fits = isinstance(run.witness, list | tuple | set | frozenset) and len(run.witness) <= 200
        show(str(run.witness) if fits else "Too large to show here; try --picture or --json.")


def _numbered(path: Path, count: int) -> list[Path]:
    numbered = (path.parent / f"{path.stem}-{i + 1}{path.suffix}" for i in range(count))
    return [path] if count == 1 else list(numbered)


def _drawn(case: Case[Problem], run: Run, format: str) -> bytes:
    from problems import InputError
    from problems.drawing.figure import rendered
    from problems.problem import name_of, picture_of

    picture = picture_of(case.instance, run.witness)
    if picture is None:
        raise InputError(f"{name_of(case.instance)} has no picture")
    return rendered(picture, f"{Path(case.name).name}: {run.answer}", format)
