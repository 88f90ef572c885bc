"""`solvetwice explain`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

from typer import Argument, Context, Exit, Option

from compare.catalogue.flags import PROBLEM_HELP
from compare.cli import options as o
from compare.display.terminal import note, show, show_json

if TYPE_CHECKING:
    from compare.runs import Limits
    from problems.files.source import ReadOptions
    from problems.variants import Variant

_FOR_SCRIPTS = {"--time-limit", "--memory-limit", "--workers", "--seed", "--json"}


def explain(
    context: Context,
    problem: Annotated[str, Argument(metavar="PROBLEM", help=f"{PROBLEM_HELP} Or script.py.")],
    files: o.Files = None,
    method: Annotated[
        str | None, Option("--method", "-m", metavar="MODEL", help=o.METHOD_HELP)
    ] = None,
    *,
    reading: ReadOptions,
    variant: Variant,
    limits: Limits,
    search_time: Annotated[
        float, Option(metavar="SECONDS", help="For the search and the measurements.")
    ] = 30,
    json: o.Json = False,
) -> None:
    """Give each line of a model its role: needed, implied, prunes, wrong or unknown.

    Without -m, it takes a CP-SAT script as diff does, and words after -- go to that. Exits 1 if
    the model is wrong or the script infeasible, 3 if nothing can be told and 4 on a crash.
    """
    from compare.explanations.api import explain_script
    from compare.explanations.survey import Survey
    from compare.methods.specs import problem_named
    from compare.search.request import Request
    from problems import InputError

    if method is None:
        if files or (".py" not in problem and ".ipynb" not in problem):
            raise InputError("name the model to explain, with -m MODEL")
        others = " ".join(set(o.typed(context)) - _FOR_SCRIPTS)
        o.refuse(context, others, "is for a problem and a model, not for a script")
        found = explain_script(problem, context.obj, limits)
    else:
        if context.obj:
            raise InputError("words after -- are for a script")
        if not files and reading != type(reading)():
            raise InputError("flags such as --format say how files are read; name a file")
        kind = problem_named(problem)
        given = o.read(kind, files, reading, variant) if files else []
        request = Request(kind, limits, variant.checked(kind), given, search_seconds=search_time)
        found = Survey(request, method).explanation()
    if json:
        for row in found:
            show_json(vars(row))
        for each in found.notes:
            note(each)
    else:
        show(str(found))
    raise Exit(found.exit_status)
