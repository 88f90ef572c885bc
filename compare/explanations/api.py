"""The public function `explain`. The command calls the same code, a step lower down."""

from collections.abc import Iterable, Sequence
from typing import Any

from compare.api import instances_in
from compare.display.terminal import progress
from compare.explanations.report import Explanation, Row, implication
from compare.explanations.survey import Survey
from compare.explanations.witness import by_line, constraints
from compare.methods.plugins.scripts import stop_if_importing
from compare.methods.specs import MethodLike
from compare.runs import DEFAULT_MEMORY_MB, DEFAULT_SECONDS, Limits
from compare.scripts.capture import capture
from compare.scripts.jobs import in_worker
from compare.scripts.script import Script, ScriptLike, parse
from compare.search.request import SEARCH_SECONDS, Request
from compare.workers.jobs import Unfinished
from formulations.analysis.conflicts import Acceptance, loop_values
from formulations.analysis.scripts import ScriptLines, script_lines
from problems import Budget, InputError, Problem
from problems.arguments import sequence
from problems.variants import Variant


def explain(
    instances: Any,
    model: MethodLike | None = None,
    *,
    rules: Iterable[str] = (),
    arguments: Sequence[str] = (),
    time_limit: float = DEFAULT_SECONDS,
    memory_limit: float | str = DEFAULT_MEMORY_MB,
    workers: int = 1,
    seed: int = 0,
    search_time: float | None = None,
) -> Explanation:
    """Give each line of a model its role: needed, implied, prunes, wrong or unknown.

    The result is a sequence of rows with `file`, `line`, `role` and `evidence`.

    Args:
        instances: A problem's class or samples, as for `crosscheck`; or a script, as for `diff`.
        model: Named as for `solve`. A script needs none.
        rules: Rules to add to each instance's own.
        arguments: A script's command line.
        time_limit: Seconds for each run, or for all the work on a script.
        memory_limit: For each run: megabytes, or text such as "2GB".
        workers: The number of threads that a solver may use.
        seed: Seeds the solvers and the search.
        search_time: Seconds for the search and the measurements together; by default 30.

    >>> def script():
    ...     from ortools.sat.python.cp_model import CpModel
    ...     x = (model := CpModel()).new_int_var(0, 5, "x")
    ...     model.add(x <= 7)
    ...     return model
    >>> [row.role for row in explain(script)]
    ['needed', 'implied']
    """
    stop_if_importing()
    limits = Limits.parse(time_limit, memory_limit, workers, seed)
    if model is None:
        if isinstance(instances, type | Problem | list | tuple):
            raise InputError("name the model to explain: explain(instances, model)")
        if rules or search_time is not None:
            raise InputError("a script has one model, so it takes no rules and no search_time")
        return explain_script(instances, arguments, limits)
    if arguments:
        raise InputError("arguments are for a script")
    problem, given, drawn = instances_in(instances, seed)
    variant = Variant([rules] if isinstance(rules, str) else sequence(rules, "rules"))
    seconds = SEARCH_SECONDS if search_time is None else search_time
    request = Request(problem, limits, variant, given, drawn=drawn, search_seconds=seconds)
    return Survey(request, model).explanation()


def explain_script(script: ScriptLike, arguments: Sequence[str], limits: Limits) -> Explanation:
    try:
        jobs = (in_worker(limits, _script_lines, each) for each in [parse(script, arguments)])
        (found,) = progress(jobs, None, "explaining")
    except Unfinished as failure:
        return Explanation((), (f"{failure}.",), 4 if failure.run.status == "crashed" else 3)
    if isinstance(found, Acceptance):
        rows = [
            Row(
                *line,
                "wrong",
                "\n".join(["part of the conflict", *map(str.strip, constraints(cited))]),
            )
            for line, cited in by_line(found).items()
        ]
        why = found.remark or "these constraints conflict, and none of them can be spared"
        return Explanation(tuple(rows), (f"The model is infeasible: {why}.",), 1)
    rows = [
        Row(*line, each.role, each.text or implication(line, found.implying))
        for line, each in found.roles.items()
    ]
    return Explanation(tuple(rows), ("This holds for the script's own data, at its first solve.",))


def _script_lines(budget: Budget, script: Script) -> ScriptLines | Acceptance:
    return script_lines(capture(script, budget.seed, note=loop_values).traced, budget)
