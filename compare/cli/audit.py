"""`solvetwice audit`."""

from typing import Annotated

from typer import Argument, Option

from compare.cli import options as o
from compare.display.terminal import console, progress, show, show_json


def audit(
    problem: Annotated[str | None, Argument(metavar="PROBLEM", help="By default all.")] = None,
    boards: Annotated[int, Option(metavar="N", min=1, help="For each size and family.")] = 50,
    seed: o.Seed = 0,
    time_limit: o.TimeLimit = 60,
    json: o.Json = False,
) -> None:
    """Catch the three published programs, and measure how often each is wrong.

    They run with their defects intact; `-m published` names them in the other commands.
    """
    from rich.text import Text

    from compare.audit import error_rate, evidence
    from compare.catalogue.published import AUDITS
    from compare.display.tables import counterexample_lines, print_lines, table
    from compare.methods.specs import problem_named
    from compare.runs import Limits
    from problems.problem import name_of

    limits = Limits.parse(time_limit, seed=seed)
    wanted = problem_named(problem) if problem else None
    subjects = [each for each in AUDITS if wanted in (None, each.problem)]
    o.require(subjects, f"{problem} has no published program to audit")
    for subject in subjects:
        name = name_of(subject.problem)
        report = evidence(subject.problem, limits)
        settings = [(family, size) for size in subject.sizes for family in subject.families]
        rates = {
            (family, size): error_rate(subject.problem, family, size, boards, limits)
            for family, size in progress(settings, len(settings), name)
        }
        if json:
            show_json(
                {
                    "problem": name,
                    "defect": subject.defect,
                    "counterexamples": [found.to_json() for found in report.counterexamples],
                    "notes": list(report.notes),
                    "rates": [
                        {"family": family, "size": size, "wrong": wrong, "boards": decided}
                        for (family, size), (wrong, decided) in rates.items()
                    ],
                }
            )
            continue
        print_lines(
            console(), [Text(f"The published {name} program: {subject.defect}.", "bold cyan")]
        )
        for found in report.counterexamples[:2]:
            print_lines(console(), [*counterexample_lines(console(), found), Text()])
        for line in report.notes:
            show(f"{line}.")
        show("Wrong answers, by board size and generator family:")
        rows = [
            [f"{size}x{size}", *(_share(*rates[family, size]) for family in subject.families)]
            for size in subject.sizes
        ]
        print_lines(console(), [*table(rows, ("size", *subject.families)), Text()])


def _share(wrong: int, boards: int) -> str:
    return f"{wrong}/{boards} ({wrong / boards:.0%})" if boards else "undecided"
