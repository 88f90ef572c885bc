"""CP-SAT models as data: changed copies, the values of expressions, and files."""

import re
from collections.abc import Iterable, Mapping
from numbers import Integral
from typing import Any

from formulations.engines.interface import Export, Lookup, Query, inequality, sum_text
from formulations.solver_types import CpModel

TEXT, BINARY = (".pbtxt", ".txt", ".textproto"), (".pb", ".bin")
_LINEAR = ("linear", "bool_or", "bool_and", "at_most_one", "exactly_one", "interval")
_VARIABLE_FIELD = re.compile(
    r"^ +(vars|(active_)?literals|enforcement_literal|f_direct|f_inverse|([xy]_)?intervals):",
    re.MULTILINE,
)


def changed(model: CpModel, query: Query) -> CpModel:
    copy = model.clone()
    constraints = copy.proto.constraints

    def require(variables: Iterable[int], weights: Iterable[int], low: int, high: int) -> None:
        linear = constraints.add().linear
        linear.vars.extend(variables)
        linear.coeffs.extend(weights)
        linear.domain.extend([low, high])

    nothing = constraints.add()
    for index in query.dropped:
        if constraints[index].has_interval():  # other constraints refer to it, so it must stay
            constraints[index].enforcement_literal.clear()
            constraints[index].enforcement_literal.append(copy.new_constant(0).index)
        else:
            constraints[index].copy_from(nothing)
    for index, value in query.fixed.items():
        require([index], [1], value, value)
    for index, ends in query.domains.items():
        copy.proto.variables[index].domain.clear()
        copy.proto.variables[index].domain.extend(map(int, ends))
    for values in query.excluded:
        forbid(copy, values)
    for a, b, is_strict in query.ordered:
        require([a, b], [-1, 1], int(is_strict), 2**63 - 1)
    if query.sense and query.cost_range:  # the terms are those of the cost, whatever the sense
        objective = copy.proto.objective
        low, high = (end - int(objective.offset) for end in query.cost_range)
        require(objective.vars, objective.coeffs, low, high)
    if query.costs or not query.goal:
        copy.clear_objective()
    if query.costs:
        copy.proto.objective.vars.extend(list(query.costs))
        copy.proto.objective.coeffs.extend(list(query.costs.values()))
    return copy


def forbid(model: CpModel, values: Mapping[int, int]) -> None:
    """At least one of these variables must take another value."""
    changes = []
    for index, value in values.items():
        variable = model.get_int_var_from_proto_index(index)
        if variable.is_boolean:
            changes.append(~variable if value else variable)
        else:
            changes.append(model.new_bool_var("changed"))
            model.add(variable != value).only_enforce_if(changes[-1])
            model.add(variable == value).only_enforce_if(~changes[-1])
    model.add_bool_or(changes)


def evaluate(expression: Any, lookup: Lookup) -> int:
    if isinstance(expression, Integral):
        return int(expression)
    if (index := getattr(expression, "index", None)) is not None:  # a literal or a variable
        return lookup(index) if index >= 0 else 1 - lookup(~index)
    from ortools.sat.python.cp_model import FlatIntExpr

    flat = FlatIntExpr(expression)
    terms = zip(flat.vars, flat.coeffs, strict=True)
    return flat.offset + sum(weight * lookup(variable.index) for variable, weight in terms)


def literal_text(model: CpModel, index: int) -> str:
    """A variable with no name goes by its number."""
    if index < 0:
        return f"not {literal_text(model, ~index)}"
    variable = model.proto.variables[index]
    return variable.name or (
        f"#{index}" if len(set(variable.domain)) > 1 else str(variable.domain[0])
    )


def constraint_text(model: CpModel, index: int) -> str:
    """A linear one as an inequality; any other as its kind and its arguments."""
    from google.protobuf import text_format
    from ortools.sat.cp_model_pb2 import ConstraintProto

    def terms(linear: Any) -> Iterable[tuple[int, str]]:
        return zip(linear.coeffs, (literal_text(model, i) for i in linear.vars), strict=True)

    def shown(field: str, value: Any) -> str:
        if isinstance(value, Iterable):
            return f"[{', '.join(shown(field, each) for each in value)}]"
        if hasattr(value, "coeffs"):
            return sum_text(terms(value), value.offset)
        if field.endswith("intervals"):
            return model.proto.constraints[value].name or constraint_text(model, value)
        return literal_text(model, value) if _VARIABLE_FIELD.match(f" {field}:") else str(value)

    constraint = text_format.Parse(str(model.proto.constraints[index]), ConstraintProto())
    body = getattr(constraint, kind := constraint.WhichOneof("constraint"))
    if kind == "linear":
        text = inequality(terms(body), body.domain)
    else:
        arguments = (f"{f.name}={shown(f.name, value)}" for f, value in body.ListFields())
        text = f"{kind}({', '.join(arguments)})"
    conditions = [literal_text(model, each) for each in constraint.enforcement_literal]
    return f"{text} if {' and '.join(conditions)}" if conditions else text


def parts(model: CpModel) -> list[str]:
    """The text of each variable, each constraint and the objective, all kinds alike."""
    return re.split(r"\n(?=\w)", str(model.proto))


def nonzeros(model: CpModel) -> int:
    """How often a variable occurs in a constraint, as an enforcement literal too."""
    constraints = (part for part in parts(model) if part.startswith("constraints"))
    return sum(len(_VARIABLE_FIELD.findall(part)) for part in constraints)


def global_constraints(model: CpModel) -> int:
    """Those that are no linear constraints or clauses, and so are relaxed in part at most."""
    kinds = re.findall(r"^constraints {\n(?:  \w+: .*\n)*  (\w+) {", str(model.proto), re.MULTILINE)
    return sum(kind not in _LINEAR for kind in kinds)


def exported(model: CpModel, suffix: str, parameters: str) -> Export:
    text = str(model.proto)
    if suffix in TEXT:
        comments = "".join(f"# {line}\n" for line in parameters.splitlines())
        return Export(f"# parameters\n{comments}{text}\n".encode(), parameters)
    from google.protobuf import text_format
    from ortools.sat.cp_model_pb2 import CpModelProto

    return Export(text_format.Parse(text, CpModelProto()).SerializeToString(), parameters)
