"""The arguments that several commands share, and the instances that they describe."""

from __future__ import annotations

import sys
from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Option

from compare.catalogue.flags import PROBLEM_HELP, RULES_HELP, short_options
from compare.display.terminal import note

if TYPE_CHECKING:
    from compare.output import Output
    from compare.runs import Limits
    from problems import Problem
    from problems.files.instances import Case
    from problems.files.source import ReadOptions
    from problems.variants import Variant

METHOD_HELP = "Such as classic, cpsat, mip, cpsat.tree[border=off] or file.py:name."

ProblemName = Annotated[str, Argument(metavar="PROBLEM", help=PROBLEM_HELP)]
Files = Annotated[list[str] | None, Argument(metavar="FILE", help="Instances; - is stdin.")]
Methods = Annotated[list[str] | None, Option("--method", "-m", metavar="NAME", help=METHOD_HELP)]
Commands = Annotated[
    list[str] | None,
    Option("--exec", metavar="COMMAND", help="A program that reads an instance and answers."),
]
ExecFormat = Annotated[
    str | None,
    Option(
        "--exec-format",
        metavar="NAME",
        help="What a program reads: judge, pace, picture or json [judge; pace for a graph].",
    ),
]
Rules = Annotated[list[str] | None, Option("--rule", metavar="RULE", help=RULES_HELP)]
TimeLimit = Annotated[float, Option("--time-limit", metavar="SECONDS", help="For each run.")]
MemoryLimit = Annotated[
    str, Option("--memory-limit", metavar="SIZE", help="For each run; MB if there is no unit.")
]
Workers = Annotated[int, Option("--workers", metavar="N", help="The cores that one run may use.")]
Seed = Annotated[int, Option("--seed", metavar="S", help="Seeds generators and solvers.")]
Family = Annotated[
    str | None,
    Option("--family", metavar="NAME", help="One generator family; see docs/formats.md."),
]
Json = Annotated[bool, Option("--json", help="Print one JSON object a line.")]
Judge = Annotated[bool, Option("--judge", help="Print only what a contest judge expects.")]
Force = Annotated[bool, Option("--force", help="Replace files that solvetwice did not write.")]
NoWitness = Annotated[bool, Option("--no-witness", help="Check the solution, but do not show it.")]


def reading(
    format: Annotated[
        str | None,
        Option(
            metavar="NAME", help="The files' format, if their opening and suffix do not give it."
        ),
    ] = None,
    weight: Annotated[
        str | None,
        Option(metavar="ATTRIBUTE", help="Graphs: the node attribute with the values or costs."),
    ] = None,
    directed: Annotated[
        bool, Option("--directed", help="Graphs: `u v` is an arc, if the file does not say.")
    ] = False,
    header: Annotated[
        bool | None,
        Option(
            "--header/--no-header",
            help="Whether a first line is column names or counts.",
            show_default=False,
        ),
    ] = None,
    encoding: Annotated[
        str | None, Option(metavar="NAME", help="Of the text, such as cp1250, if not as detected.")
    ] = None,
) -> ReadOptions:
    from problems.files.source import ReadOptions

    return ReadOptions(format, weight, directed, header, encoding)


def variant(
    short_options: dict[str, Any],
    rule: Rules = None,
    option: Annotated[
        list[str] | None, Option(metavar="KEY=VALUE", help="An option of the problem. Repeatable.")
    ] = None,
) -> Variant:
    from compare.methods.specs import parse_setting
    from problems.variants import Variant

    values: dict[str, list[Any]] = {}
    for key, value in map(parse_setting, option or ()):
        values.setdefault(key, []).append(value)
    options = {key: each if len(each) > 1 else each[0] for key, each in values.items()}
    for key in options:
        require(key not in short_options, f"{key} is set twice: by its own flag, and by --option")
    return Variant(rule or (), {**options, **short_options})


def unseeded_limits(
    time_limit: TimeLimit = 60, memory_limit: MemoryLimit = "4GB", workers: Workers = 1
) -> Limits:
    from compare.runs import Limits

    return Limits.parse(time_limit, memory_limit, workers)


def limits(unseeded_limits: Limits, seed: Seed = 0) -> Limits:
    return replace(unseeded_limits, seed=unseeded_limits.parse(seed=seed).seed)


GROUPS: dict[str, Any] = {
    f.__name__: f for f in (reading, short_options, variant, unseeded_limits, limits)
}


def read(
    problem: type[Problem], files: list[str] | None, reading: ReadOptions, variant: Variant
) -> list[Case[Problem]]:
    """Every file is read before any is solved; none means standard input."""
    from problems.files.instances import read_cases
    from problems.files.loading import STANDARD_INPUT
    from problems.files.summaries import summaries

    variant = variant.checked(problem)
    if not files and sys.stdin.isatty():
        note("Reading standard input; end it with Ctrl-D.")
    require((files or []).count(STANDARD_INPUT) < 2, "standard input can be read only once")
    by_file = [read_cases(problem, path, reading) for path in files or [STANDARD_INPUT]]
    for line in summaries(by_file):
        note(line)
    return [case.under(variant) for cases in by_file for case in cases]


def named(methods: list[str] | None, commands: list[str] | None, format: str | None) -> list[str]:
    from compare.methods.specs import in_format

    return in_format([*(methods or ()), *(f"exec:{each}" for each in commands or ())], format)


def output(
    force: bool,
    problem: str,
    methods: Sequence[str] = (),
    files: Sequence[str] = (),
    variant: Variant | None = None,
) -> Output:
    """It protects whatever these arguments name. An option, such as a piece, may be a file."""
    from compare.methods.specs import files_behind, listed
    from compare.output import Output

    options = variant.options.values() if variant else ()
    values = [str(each) for value in options for each in listed(value)]
    return Output([*files, *values, *files_behind(problem, methods)], force)


def typed(context: Context) -> list[str]:
    """The long names of the flags that were given, even with their default values."""
    return [
        next(name for name in flag.opts if name.startswith("--"))
        for flag in context.command.params
        if flag.param_type_name == "option"
        and getattr(context.get_parameter_source(str(flag.name)), "name", "") == "COMMANDLINE"
    ]


def refuse(context: Context, flags: str, why: str) -> None:
    """For flags that would have no effect."""
    for flag in typed(context):
        require(flag not in flags.split(), f"{flag} {why}")


def require(condition: object, cause: str) -> None:
    """Otherwise the command ends as for bad usage."""
    from problems import InputError

    if not condition:
        raise InputError(cause)
