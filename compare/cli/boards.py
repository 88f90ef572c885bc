"""The commands that solve nothing: `verify`, `generate`, `methods` and `export`."""

from __future__ import annotations

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Context, Exit, Option

from compare.cli import options as o
from compare.display.terminal import console, note, show, show_json

_EXPORTED = (
    "CP-SAT: .pbtxt, or binary .pb, with the parameters in FILE.params. MIP: .mps or .lp. MaxSAT: "
    ".wcnf or .cnf. CPMpy: .txt, .opb, .fzn and others. By default, text on standard output."
)


def verify(
    context: Context,
    problem: o.ProblemName,
    file: Annotated[str, Argument(metavar="FILE", help="The instance.")],
    witness: Annotated[
        str, Argument(metavar="WITNESS", help="From solve --json, or text; by default stdin.")
    ] = "-",
    method: Annotated[
        str | None, Option("--method", "-m", metavar="MODEL", help="Put it to this model too.")
    ] = None,
    *,
    reading: o.ReadOptions,
    variant: o.Variant,
    unseeded_limits: o.Limits,
    judge: Annotated[bool, Option("--judge", help="Print only OK or WA.")] = False,
    json: o.Json = False,
) -> None:
    """Check that a solution is valid, though not that it is optimal. Exits 1 if it is not.

    With a model, it also exits 1 if that rejects the solution, and 3 if this cannot be told.
    """
    from compare.methods.plugins.user_code import explain
    from compare.methods.specs import problem_named
    from problems import InputError, InvalidWitness
    from problems.files.witnesses import read_witnesses

    if method is None:
        o.refuse(context, "--time-limit --memory-limit --workers", "is for a model; add -m MODEL")
    else:
        from compare.explanations.witness import as_json, as_text, put_to
        from compare.workers.pool import prepare

        o.refuse(context, "--judge", "cannot say what a model makes of it")
    if file == witness == "-":
        raise InputError("the instance and the witness cannot both be on standard input")
    cases = o.read(problem_named(problem), [file], reading, variant)
    claims = read_witnesses(witness, [case.instance for case in cases])
    valid, answers = True, set()
    model = None if method is None else prepare(method, type(cases[0].instance))
    for case, (offered, claimed) in zip(cases, claims, strict=True):
        value = fault = None
        try:
            value = case.instance.check(offered)
        except InvalidWitness as error:
            fault = str(error)
        except Exception as error:  # the checker of the user's own problem
            raise InputError(f"the checker failed: {explain(error)}") from None
        if fault is None and claimed not in (None, value):
            fault = f"it claims {claimed}, but the witness is worth {value}"
        valid &= fault is None
        if found := model and put_to(model, case.instance, offered, unseeded_limits):
            answers.add(found.accepts)
        if json:
            record = {"instance": case.name, "valid": not fault, "value": value, "fault": fault}
            show_json(record | as_json(found) if found else record)
        elif judge:
            show("WA" if fault else "OK")
        elif fault:
            show(f"{case.name}: invalid: {fault}")
        else:
            show(f"{case.name}: valid" + ("" if value is None else f", value {value}"))
        if model and found and not json:
            show(as_text(model, found))
    raise Exit(1 if False in (valid, *answers) else 3 if None in answers else 0)


def generate(
    context: Context,
    problem: o.ProblemName,
    family: o.Family = None,
    size: Annotated[int, Option(metavar="SIDE", help="The boards' side.")] = 6,
    count: Annotated[int, Option(metavar="N", min=1, help="How many.")] = 1,
    vary: Annotated[bool, Option("--vary", help="Any shape up to that side.")] = False,
    seed: o.Seed = 0,
    rule: o.Rules = None,
    out: Annotated[Path | None, Option(metavar="DIR", help="Write a file for each.")] = None,
    force: o.Force = False,
    judge: Annotated[bool, Option("--judge", help="The judge's format, or an error.")] = False,
    json: o.Json = False,
) -> None:
    """Write seeded instances, in the plainest format that holds them."""
    from itertools import islice

    from compare.methods.specs import problem_named
    from problems.files.exchange import judge_of
    from problems.files.instances import file_text, text_in
    from problems.generating import random_cases
    from problems.instance_json import json_text

    if judge:
        o.refuse(context, "--rule", "cannot go with --judge, whose format holds no rules")
    if not out:
        o.refuse(context, "--force", "is for --out")
    kind = problem_named(problem)
    endless = random_cases(kind, size=size, family=family, seed=seed, rules=rule or (), vary=vary)
    if judge:
        endless = (case for case in islice(endless, 50 * count) if text_in(case.instance, "judge"))
    cases = list(islice(endless, count))
    o.require(len(cases) == count, "the judge's format cannot express these boards")
    in_a_row = judge_of(kind).cases_repeat and all(
        text_in(case.instance, "judge") for case in cases
    )
    json = json or (not judge and (bool(rule) or not (out or count == 1 or in_a_row)))
    files: dict[Path, str | bytes] = {}
    for case in cases:
        text, suffix = (json_text(case.instance), ".json") if json else file_text(case.instance)
        if out:
            files[out / f"{case.name}{suffix}"] = text
        else:
            sys.stdout.write(text)
    if out:
        o.output(force, problem).write(files)
        note(f"wrote {count} to {out}")


def methods(
    problem: Annotated[str | None, Argument(metavar="PROBLEM", help="By default all.")] = None,
    json: o.Json = False,
) -> None:
    """List the catalogue: each method with its rules, features and switches."""
    from compare import catalogue
    from compare.display.tables import print_lines, table
    from compare.methods.specs import problem_named
    from problems.problem import name_of

    kinds = [problem_named(problem)] if problem else list(catalogue.PROBLEMS.values())
    rows = []
    for kind in kinds:
        for name, method in catalogue.methods(kind).items():
            takes = {*method.supports, *method.requires}
            record = {
                "problem": name_of(kind),
                "name": name,
                "rules": [rule for rule in kind.known_rules if rule in takes],
                "summary": method.summary,
                "requires": list(method.requires),
                "features": sorted(takes.difference(kind.known_rules)),
                "tasks": sorted(method.tasks),
                "options": method.options,
                "install": method.missing,
            }
            if json:
                show_json(record)
                continue
            words = [f"{w} (always)" if w in method.requires else w for w in sorted(takes)]
            rows.append([name_of(kind), name, method.summary])
            if method.missing:
                rows.append(["", "", f"  not installed: {method.missing}"])
            if words:
                rows.append(["", "", f"  takes: {', '.join(words)}"])
            if switches := [f"{key}={str(value).lower()}" for key, value in method.options.items()]:
                rows.append(["", "", f"  switches: {', '.join(switches)}"])
    if not json:
        print_lines(console(), table(rows, ("problem", "method", "summary")))


def export(
    context: Context,
    problem: o.ProblemName,
    file: Annotated[str, Argument(metavar="FILE", help="One instance; by default stdin.")] = "-",
    method: Annotated[str, Option("--method", "-m", metavar="NAME", help="A model.")] = "cpsat",
    out: Annotated[Path | None, Option("--out", "-o", metavar="FILE", help=_EXPORTED)] = None,
    force: o.Force = False,
    *,
    reading: o.ReadOptions,
    variant: o.Variant,
    limits: o.Limits,
) -> None:
    """Write the model that a method builds for an instance."""
    from compare.methods.specs import problem_named
    from compare.workers.jobs import Inspect, Unfinished
    from compare.workers.pool import execute, prepare
    from formulations.engines.cpsat.protos import BINARY, TEXT
    from formulations.engines.formulation import Formulation

    if not out:
        o.refuse(context, "--force", "is for --out")
    kind = problem_named(problem)
    cases = o.read(kind, [file], reading, variant)
    o.require(len(cases) == 1, f"{file} holds {len(cases)} instances; export takes one")
    suffix = out.suffix.lower() if out else None
    output, parameters = o.output(force, problem, [method], [file], variant), Path(f"{out}.params")
    if out:
        output.require(*([out, parameters] if suffix in (*TEXT, *BINARY) else [out]))
    job = Inspect(prepare(method, kind), cases[0].instance, limits, Formulation.exported, (suffix,))
    try:
        name, files = execute(job)
    except Unfinished as failure:
        run = failure.run
        o.require(run.status != "skipped", f"cannot export {run.method}: {run.note}")
        note(str(failure))
        raise Exit(4 if run.status == "crashed" else 3) from None
    if not (out and files.parameters):
        why = "has no effect here: it goes only into the FILE.params of a CP-SAT model"
        o.refuse(context, "--workers --seed", why)
    if out is None:
        sys.stdout.buffer.write(files.model)
        return
    written = {out: files.model}
    if files.parameters:
        written[parameters] = files.parameters.encode()
    output.write(written)
    note(f"wrote {' and '.join(map(str, written))} ({name})")
