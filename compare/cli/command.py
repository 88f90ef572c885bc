"""What all commands do alike: shared flags, refusals, exit statuses and `--help`."""

import inspect
import os
import sys
from collections.abc import Callable, Mapping
from typing import Any

from typer import Exit
from typer.core import TyperCommand

from compare.catalogue.flags import EXAMPLES, PROBLEM_FLAGS
from compare.display.terminal import note

# A flag that is not here is one of the command's own options.
HEADINGS = {
    "Methods": "--method --exec --exec-format --all",
    "Generated boards": "--random --sweep --family --size --vary",
    "Reading files": "--format --header --weight --directed --encoding",
    "Rules and variants": f"--rule --option {PROBLEM_FLAGS}",
    "Limits": "--time-limit --memory-limit --workers --seed --jobs --search-time --shrink-time",
    "Output": "--out --force --save --coverage --picture --verbose --no-witness --judge --json",
}
_ELSEWHERE = {
    "report format": "Output",
    "report figure_width": "Output",
    "generate seed": "Generated boards",
    "generate count": "Generated boards",
}


class Command(TyperCommand):
    def parse_args(self, context: Any, words: list[str]) -> list[str]:
        given = self.make_parser(context).parse_args(list(words))[2]
        for flag in given:
            is_switch = getattr(flag, "is_flag", False) and not flag.secondary_opts
            if given.count(flag) > 1 and not (flag.multiple or is_switch):
                context.fail(f"{'/'.join(flag.opts + flag.secondary_opts)} may be given only once")
        return super().parse_args(context, words)

    def invoke(self, context: Any) -> None:
        """Turn what can go wrong outside our code into a message and an exit status."""
        from problems import InputError

        try:
            if context.params.get("json") and context.params.get("judge"):
                raise InputError("choose --json or --judge, not both")
            try:
                super().invoke(context)
            finally:
                sys.stdout.flush()
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            raise Exit(141) from None  # as if by SIGPIPE; 1 would mean a wrong answer
        except InputError as error:
            note(f"error: {error}")
            raise Exit(2) from None
        except OSError as error:
            note(f"error: {error.filename or 'output'}: {error.strerror or error}")
            raise Exit(2) from None

    def format_options(self, context: Any, formatter: Any) -> None:
        sections: dict[str, list[Any]] = {name: [] for name in ["Arguments", *HEADINGS, "Options"]}
        for parameter in self.get_params(context):
            if parameter.param_type_name == "argument":
                sections["Arguments"].append((parameter.metavar, vars(parameter)["help"]))
            elif record := parameter.get_help_record(context):
                sections[self._heading(parameter)].append(record)
        for heading, records in sections.items():
            if records:
                with formatter.section(heading):
                    formatter.write_dl(records)
        with formatter.section("Examples"):
            for example in EXAMPLES[str(self.name)]:
                formatter.write(f"  solvetwice {self.name} {example}\n")

    def _heading(self, parameter: Any) -> str:
        flags = set(parameter.opts)
        usual = next((h for h in HEADINGS if flags.intersection(HEADINGS[h].split())), "Options")
        return _ELSEWHERE.get(f"{self.name} {parameter.name}", usual)


def with_groups(
    command: Callable[..., Any], groups: Mapping[str, Callable[..., Any]]
) -> Callable[..., Any]:
    """A parameter that has the name of a group becomes that group's flags, and gets its result."""
    parts: dict[str, Callable[..., Any]] = {}
    flags: list[inspect.Parameter] = []
    for name, parameter in inspect.signature(command).parameters.items():
        if name in groups:
            parts[name] = with_groups(groups[name], groups)
            flags += inspect.signature(parts[name]).parameters.values()
        else:
            written = parameter.annotation
            annotation = eval(written, command.__globals__) if isinstance(written, str) else written
            flags.append(parameter.replace(annotation=annotation, kind=parameter.KEYWORD_ONLY))

    def run(**given: Any) -> Any:
        for name, part in parts.items():
            given[name] = part(**{key: given.pop(key) for key in part.__annotations__})
        return command(**given)

    run.__name__, run.__doc__ = command.__name__, command.__doc__
    run.__annotations__ = {flag.name: flag.annotation for flag in flags}
    run.__signature__ = inspect.Signature(flags)  # type: ignore[attr-defined]
    return run
