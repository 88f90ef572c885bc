"""The arguments that several commands share, and the instances that they describe."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Option

if TYPE_CHECKING:
    from problems import Problem
    from problems.files import Case

PROBLEM_HELP = "tiling, cut, domination, or your own as file.py:Class."
METHOD_HELP = "classic, cpsat, mip, auto, cpsat.tree[border=off], file.py:name, exec:COMMAND..."

ProblemName = Annotated[str, Argument(metavar="PROBLEM", help=PROBLEM_HELP)]
Files = Annotated[list[str] | None, Argument(metavar="FILE", help="Instances; - is stdin.")]
Methods = Annotated[list[str] | None, Option("--method", "-m", metavar="NAME", help=METHOD_HELP)]
Rules = Annotated[
    list[str] | None,
    Option("--rule", metavar="RULE", help="split-rest, path or independent. Repeatable."),
]
Format = Annotated[
    str | None, Option("--format", metavar="NAME", help="The files' format, if not as detected.")
]
Pieces = Annotated[
    list[str] | None,
    Option(
        "--piece",
        metavar="NAME",
        help="Domination: king, knight, queen or rook. Tiling, repeatable: dominoes, T4, "
        "pentominoes:1 (one of each), or a file of drawings.",
    ),
]
Tolerance = Annotated[
    int | None, Option("--tolerance", metavar="N", help="Cut: how far the two sums may differ.")
]
NoRotations = Annotated[bool, Option("--no-rotations", help="Tiling: pieces are not turned.")]
NoReflections = Annotated[bool, Option("--no-reflections", help="Tiling: pieces are not flipped.")]
TimeLimit = Annotated[float, Option("--time-limit", metavar="SECONDS", help="For each run.")]
MemoryLimit = Annotated[
    str, Option("--memory-limit", metavar="SIZE", help="For each run; MB if there is no unit.")
]
Workers = Annotated[int, Option("--workers", metavar="N", help="CP-SAT's search threads.")]
Seed = Annotated[int, Option("--seed", metavar="S", help="Seeds generators and solvers.")]
Family = Annotated[
    str | None,
    Option("--family", metavar="NAME", help="One generator family; see docs/formats.md."),
]
Json = Annotated[bool, Option("--json", help="Print one JSON object a line.")]
Judge = Annotated[bool, Option("--judge", help="Print only what a contest judge expects.")]
NoWitness = Annotated[bool, Option("--no-witness", help="Check the solution, but do not show it.")]


@dataclass(frozen=True)
class Variant:
    """The rules and options that the command line lays over every instance."""

    rules: list[str] | None
    pieces: list[str] | None
    tolerance: int | None
    no_rotations: bool
    no_reflections: bool

    def apply(self, cases: Iterable[Case[Problem]]) -> list[Case[Problem]]:
        given: dict[str, Any] = {
            "piece": self.pieces or None,
            "tolerance": self.tolerance,
            "rotations": False if self.no_rotations else None,
            "reflections": False if self.no_reflections else None,
        }
        options = {key: value for key, value in given.items() if value is not None}

        def varied(instance: Problem) -> Problem:
            ruled = instance.with_rules([*instance.rules, *(self.rules or ())])
            return ruled.with_options(**options) if options else ruled

        return [replace(case, instance=varied(case.instance)) for case in cases]

    def read(
        self, problem: type[Problem], files: list[str] | None, format: str | None
    ) -> list[Case[Problem]]:
        """Every file is read before any is solved; none means standard input."""
        import sys

        from compare.cli.output import note
        from problems.files import STANDARD_INPUT, read_cases

        if not files and sys.stdin.isatty():
            note("Reading standard input; end it with Ctrl-D.")
        paths = files or [STANDARD_INPUT]
        return self.apply(case for p in paths for case in read_cases(problem, p, format=format))


def require_one_style(json: bool, judge: bool) -> None:
    from problems import InputError

    if json and judge:
        raise InputError("choose --json or --judge, not both")
