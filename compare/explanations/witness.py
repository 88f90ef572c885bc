"""Whether a model accepts a given witness, in words and as JSON."""

from typing import Any

from compare.methods.plugins.user_code import is_users_file
from compare.methods.specs import Spec
from compare.quoting import indented, quoted
from compare.runs import Limits
from compare.workers.jobs import Inspect, Unfinished
from compare.workers.pool import execute
from formulations.analysis.conflicts import Acceptance, Cited, acceptance
from problems import InputError, Problem

_WORDS = {True: "accepts it", False: "rejects it", None: "may or may not accept it"}


def put_to(model: Spec, instance: Problem, witness: Any, limits: Limits) -> Acceptance:
    try:
        return execute(Inspect(model, instance, limits, acceptance, (witness, is_users_file))).found
    except Unfinished as failure:
        if failure.run.status in ("skipped", "crashed"):
            raise InputError(f"cannot ask {failure.run.method}: {failure.run.note}") from None
        return Acceptance(None, remark=failure.run.note or failure.run.status)


def as_text(model: Spec, found: Acceptance) -> str:
    lines = [
        f"{model.label} {_WORDS[found.accepts]}" + (f": {found.remark}" if found.remark else "")
    ]
    for cited in by_line(found).values():
        lines += [f"  {each}" for each in (quoted(cited[0].group), *constraints(cited))]
    return "\n".join(lines)


def as_json(found: Acceptance) -> dict[str, Any]:
    conflict = [
        {"file": group.file, "line": group.line, "loops": loops, "constraint": constraint}
        for group, loops, constraint in found.conflict
    ]
    return {"accepted": found.accepts, "conflict": conflict, "remark": found.remark or None}


def by_line(found: Acceptance) -> dict[tuple[str, int], list[Cited]]:
    lines: dict[tuple[str, int], list[Cited]] = {}
    for each in found.conflict:
        lines.setdefault(each.group[:2], []).append(each)
    return lines


def constraints(cited: list[Cited]) -> list[str]:
    """Each after the values of its loop variables, as in `d=3: x3 <= 1`."""
    loops = ((", ".join(map("=".join, each.loops.items())), each.constraint) for each in cited)
    return indented(": ".join(filter(None, each)) for each in loops)
