"""Why a model has no solution, or rejects a given one: a minimal set of lines and constraints."""

import ast
import linecache
from collections.abc import Callable
from contextlib import closing
from functools import cache, partial
from types import FrameType
from typing import Any, NamedTuple

from formulations.analysis.checked import CheckedModel, Follows
from formulations.analysis.encoding import Encoding
from formulations.analysis.traced import Group, TracedModel, share
from formulations.engines.cpsat.session import Session
from formulations.engines.formulation import Formulation
from problems import Budget, LimitReached, Problem, Skip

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
    method: Formulation, instance: Problem, budget: Budget, witness: Any, follows: Follows
) -> Acceptance:
    checked = CheckedModel(method, instance, follows, loop_values)
    whole, budget = checked.traced.confirming(), share(budget, 1.25)
    encoding = Encoding(checked)
    encoded = encoding.of(witness, share(budget, 2))
    held = encoded.held(whole) if encoded else whole
    if (response := held.solve(share(budget, 2))).status == "unknown":
        return Acceptance(None, remark="the time was too short")
    if not response.is_solved and (encoded is None or encoded.is_only):
        return refusal(held, budget)
    is_wanted = partial(encoding.is_same, witness)
    is_exact = encoded and encoded.is_only and encoded.values
    if response.is_solved and (is_exact or is_wanted(checked.witness(response))):
        return Acceptance(True)
    cost = checked.cost(witness) if instance.optimises else None
    for costs in dict.fromkeys([None if cost is None else (cost, cost), None]):
        is_listed = _is_listed(checked, costs, is_wanted, share(budget, 3))
        if is_listed is not False:
            break
    if is_listed:
        return Acceptance(True)
    if response.is_solved:  # the decoder may give this solution in another form
        none = "no solution was found that" if is_listed is None else "none of its solutions"
        return Acceptance(None, remark=f"{none} decodes to it, as it is written")
    if is_listed is False:
        return refusal(held, budget)._replace(
            remark="none of its encodings is a solution, and this rules out one"
        )
    remark = "it may have several encodings, and the one that was tried is rejected"
    return refusal(held, budget)._replace(accepts=None, remark=remark)


def _is_listed(
    checked: CheckedModel, costs: Any, is_wanted: Callable[[Any], bool], budget: Budget
) -> bool | None:
    """Whether one of the model's witnesses in a range of costs is; None if they are too many."""

    def emit(witness: Any) -> None:
        if is_wanted(witness):
            raise StopIteration

    engine, query = checked.traced.engine, checked.traced.given(cost_range=costs).query
    try:
        with closing(engine.load(engine.changed(checked.traced.model, query), 0, budget)) as search:
            search.list_optima(checked.decode, emit)
    except (StopIteration, LimitReached, Skip) as stop:
        return isinstance(stop, StopIteration) or None
    return False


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
    from formulations.analysis.cpsat.parts import Part

    # The rest of the work is on a small model. Its notes are the indices in the whole one.
    indexed = {group: {index: index for index in each} for group, each in model.groups.items()}
    changed = TracedModel(model.engine, model.engine.changed(model.model, model.query), indexed)
    part, rows = Part.of(changed), _assumed_core(changed.model, budget)
    traced = part.remainder(rows, sorted(set().union(*map(part.reads, rows))), []).traced
    if traced.solve(budget).status != "infeasible":  # it rests on an interval that is absent
        return model.only(model.core(budget)).split().core(budget)
    singles = traced.only(traced.core(budget)).split()
    return [g._replace(member=i) for g in singles.core(budget) for i in singles.groups[g].values()]


def _assumed_core(model: Any, budget: Budget) -> list[int]:
    """Constraints that suffice, from one solve in which each is enforced by an assumption."""
    copy, rows, assumed = model.clone(), [], {}
    for row, each in enumerate(copy.proto.constraints):
        if each.has_linear() or each.has_bool_or() or each.has_bool_and():
            literal = copy.new_bool_var("").index
            each.enforcement_literal.append(literal)
            assumed[literal] = row
        else:  # not every kind takes an enforcement literal
            rows.append(row)
    copy.proto.assumptions.extend(list(assumed))
    session = Session(share(budget, 2), {"cp_model_presolve": False}, {})
    response = session.solve(copy, cp_model_probing_level=0, symmetry_level=0)
    if response.status != "infeasible":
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
