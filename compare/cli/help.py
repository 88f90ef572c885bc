"""`--help` for a command: its flags under headings, and examples."""

from typing import Any

from typer.core import TyperCommand

from compare.catalogue.flags import EXAMPLES, PROBLEM_FLAGS

# A flag that is not here is one of the command's own options.
_HEADINGS = {
    "Methods": "--method --exec --exec-format --all",
    "Generated boards": "--random --sweep --family --size --vary",
    "Reading files": "--format --header --weight --directed --encoding",
    "Rules and variants": f"--rule --option {PROBLEM_FLAGS}",
    "Limits": "--time-limit --memory-limit --workers --seed --jobs --search-time --shrink-time",
    "Output": "--out --force --save --coverage --picture --verbose --no-witness --judge --json",
}
_ELSEWHERE = {
    "report format": "Output",
    "generate seed": "Generated boards",
    "generate count": "Generated boards",
}


class Command(TyperCommand):
    def format_options(self, context: Any, formatter: Any) -> None:
        sections: dict[str, list[Any]] = {name: [] for name in ["Arguments", *_HEADINGS, "Options"]}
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
        usual = next((h for h in _HEADINGS if flags.intersection(_HEADINGS[h].split())), "Options")
        return _ELSEWHERE.get(f"{self.name} {parameter.name}", usual)
