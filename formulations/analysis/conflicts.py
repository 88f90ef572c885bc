"""Why a model has no solution, or rejects a given one: a minimal set of lines and constraints."""

import ast
import linecache
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from types import FrameType
from typing import Any, NamedTuple

from formulations.analysis.blame import CheckedModel
from formulations.analysis.encoding import Encoding, attempted
from formulations.analysis.traced import Group, TracedModel
from formulations.engines.cpsat.session import Session
from formulations.engines.formulation import Formulation
from problems import Budget, Problem

_LONGEST_TEXT = 200


class Cited(NamedTuple):
    group: Group
    loops: dict[str, str]  # the values of the loop variables
    constraint: str


class Acceptance(NamedTuple):
    """`accepts` is None if that cannot be told."""

    accepts: bool | None
    conflict: tuple[Cited, ...] = ()
    remark: str = ""


def acceptance(
    method: Formulation,
    instance: Problem,
    budget: Budget,
    witness: Any,
    follows: Callable[[str], bool],
) -> Acceptance:
    checked = CheckedModel(method, instance, follows, loop_values)
    whole, budget = checked.traced, budget.within(0.8 * budget.remaining())
    encoding = Encoding(whole, checked.decode, instance)
    encoded = encoding.of(witness, budget.within(budget.remaining() / 2))
    held = whole.given(fixed=encoded.values) if encoded else whole
    response = held.solve(budget.within(budget.remaining() / 2))
    if response.status == "unknown":
        return Acceptance(None, remark="the time was too short")
    if response.status == "infeasible":
        if encoded is None or encoded.is_only:
            return refusal(held, budget)
        if whole.solve(budget.within(budget.remaining() / 2)).status == "infeasible":
            return refusal(whole, budget)
        remark = "it may have several encodings, and the one that was tried is rejected"
        return refusal(held, budget)._replace(accepts=None, remark=remark)
    decoded = attempted(lambda: checked.decode(response.solver))
    if (encoded and encoded.is_only) or encoding.is_same(decoded, witness):
        return Acceptance(True)
    return Acceptance(None, remark="no values of the variables were found that decode to it")


def refusal(model: TracedModel, budget: Budget) -> Acceptance:
    """Of a model that is infeasible. No line of the conflict can be spared, and no constraint."""
    found = _members(model, budget)
    for line in model.lines():
        kept = {group for group in model.groups if any(group[:2] == each[:2] for each in found)}
        if len(rest := [group for group in kept if group[:2] != line]) == len(kept) or not rest:
            continue
        if (fewer := model.only(rest)).solve(budget).status == "infeasible":
            found = _members(fewer, budget)
    remark = "the time was too short to make this minimal" if budget.expired() else ""
    if not found:
        remark = "a Boolean variable would have to be neither 0 nor 1"
    return Acceptance(False, tuple(_cited(model, each) for each in sorted(found)), remark)


def _members(model: TracedModel, budget: Budget) -> list[Group]:
    if model.engine.side != "cpsat":
        return model.only(model.core(budget)).split().core(budget)
    from formulations.analysis.difference.parts import Part

    # The rest of the work is on a small model. Its notes are the indices in the whole one.
    indexed = {group: {index: index for index in each} for group, each in model.groups.items()}
    part = Part.of(replace(model, groups=indexed))
    rows, domains = _assumed_core(model, budget), model.query.domains
    read = sorted(set().union(*map(part.reads, rows), model.query.fixed))
    small = part.remainder(rows, read, [])
    fixed = {small.index_of[index]: value for index, value in model.query.fixed.items()}
    wider = {small.index_of[index]: domains[index] for index in read if index in domains}
    traced = small.traced.given(fixed=fixed, domains=wider)
    if traced.solve(budget).status != "infeasible":  # it rests on an interval that is absent
        return model.only(model.core(budget)).split().core(budget)
    singles = traced.only(traced.core(budget)).split()
    return [g._replace(member=i) for g in singles.core(budget) for i in singles.groups[g].values()]


def _assumed_core(model: TracedModel, budget: Budget) -> list[int]:
    """Constraints that suffice, from one solve in which each is enforced by an assumption."""
    copy, rows, assumed = model.engine.changed(model.model, model.query), [], {}
    constraints = copy.proto.constraints
    for row in sorted(set(range(model.engine.constraints(model.model))) - {*model.query.dropped}):
        each = constraints[row]
        if each.has_linear() or each.has_bool_or() or each.has_bool_and():
            literal = copy.new_bool_var("").index
            each.enforcement_literal.append(literal)
            assumed[literal] = row
        else:  # not every kind takes an enforcement literal
            rows.append(row)
    copy.proto.assumptions.extend(list(assumed))
    session = Session(budget.within(budget.remaining() / 2), {"cp_model_presolve": False}, {})
    if (
        response := session.solve(copy, cp_model_probing_level=0, symmetry_level=0)
    ).status != "infeasible":
        return [*rows, *assumed.values()]
    return rows + [assumed[i] for i in response.solver.sufficient_assumptions_for_infeasibility()]


def _cited(model: TracedModel, group: Group) -> Cited:
    engine, index = model.engine, group.member
    assert index is not None
    if group.kind == "constraint":
        text = engine.constraint_text(model.model, index)
    else:
        low, high = engine.domain(model.model, index)
        bound = f">= {low:.15g}" if group.kind == "lower bound" else f"<= {high:.15g}"
        text = f"{engine.variable_name(model.model, index)} {bound}"
    if len(text) > _LONGEST_TEXT:
        text = f"{text[: _LONGEST_TEXT // 2]} ... {text[-_LONGEST_TEXT // 2 :]}"
    return Cited(group, model.groups[group._replace(member=None)][index] or {}, text)


def loop_values(frame: FrameType) -> dict[str, str]:
    """A note for a tracer. It leaves out what is no plain value, such as a row of variables."""
    code, variables = frame.f_code, frame.f_locals
    if code.co_name.endswith(("comp>", "genexpr>")) and frame.f_back:
        outer, names = loop_values(frame.f_back), code.co_varnames + code.co_cellvars
    else:
        outer, names = {}, _loop_names(code.co_filename, frame.f_lineno)
    return outer | {name: repr(variables[name]) for name in names if _is_plain(variables.get(name))}


def _is_plain(value: Any) -> bool:
    return (
        all(map(_is_plain, value)) if type(value) is tuple else isinstance(value, int | float | str)
    )


@cache
def _loop_names(file: str, line: int) -> tuple[str, ...]:
    loops = (each for each in _loops(file) if each.lineno <= line <= (each.end_lineno or line))
    return tuple(n.id for each in loops for n in ast.walk(each.target) if isinstance(n, ast.Name))


@cache
def _loops(file: str) -> list[ast.For]:
    try:
        tree = ast.parse("".join(linecache.getlines(file)))
    except SyntaxError:  # a notebook's cell may hold more than Python
        return []
    return [node for node in ast.walk(tree) if isinstance(node, ast.For)]
