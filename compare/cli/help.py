"""A command that refuses a repeated flag, and whose `--help` has headings and examples."""

from typing import Any

from typer.core import TyperCommand

from compare.catalogue.flags import EXAMPLES, PROBLEM_FLAGS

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
