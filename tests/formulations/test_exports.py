"""An exported file holds the very model that was built."""

import math
import operator
import re

import pytest
from google.protobuf import text_format
from ortools.linear_solver.python import model_builder
from ortools.sat.cp_model_pb2 import CpModelProto

from formulations.cut.mip import flow
from formulations.engines.cpsat.driver import cpsat
from formulations.engines.interface import InvalidModel
from formulations.engines.mip.driver import mip
from problems import Budget, Cut, Tiling
from tests.formulations.programs import exported

INF = math.inf
RELATIONS = {"<=": operator.le, "=": operator.eq, ">=": operator.ge}
BOARD = Tiling.deficient(1, (0, 0))
NAMES = ["x", "x", "x_1", "", "", "a b\n", "(0, 1)", "1st", "e5", "inf", "End", "名", "y" * 999]
DOMAINS = [(0, 1), (-INF, INF), (-INF, -1234567), (0, INF), (-0.1, 1 / 3), (2**53 - 1, 2**53 - 1)]
LIMITS = [
    (1000001, 1000001),
    (-INF, 1e-9 / 3),
    (12345678.9, INF),
    (-1000001, 1000003),
    (-1e16, 0.1),  # its width is not a double
    (2, 1),
    (-INF, INF),
]


def awkward(board, model):
    x = [model.new_var(*DOMAINS[i % 6], i % 4 < 2, name) for i, name in enumerate(NAMES * 3)]
    for i, (low, high) in enumerate(LIMITS):
        total = sum((-1) ** j * (1000001 + j + i / 7) * v for j, v in enumerate(x[i:-1]))
        model.add_linear_constraint(total, low, high, NAMES[i])
    model.add(False)
    model.add(x[0] - x[0] >= 1)
    model.maximize(123456789 * x[0] - x[1] / 3 + 7654321.5)
    return lambda solver: None


def conditional(board, model):
    switch, amount = model.new_bool_var("switch"), model.new_int_var(0, 10**7, "amount")
    model.add_enforced(amount >= 1234567, switch, True)
    model.add_enforced(amount <= 7654321, switch, False)
    model.minimize(amount)
    return lambda solver: None


def no_variables(board, model):
    model.add(False)
    return lambda solver: None


def read_mps(text):
    model = model_builder.Model()
    assert model.import_from_mps_string(text)
    return model


def read_lp(text):
    """OR-Tools reads another dialect, so this follows CPLEX's description of the format."""
    headings = "Minimize|Maximize|Subject to|Bounds|Binaries|Generals|End"
    _, *parts = re.split(rf"^({headings})$", text, flags=re.M)
    sections = dict(zip(parts[::2], parts[1::2], strict=True))
    assert max(map(len, text.splitlines())) <= 510 and parts[-2] == "End"
    integers = f"{sections.get('Binaries', '')} {sections.get('Generals', '')}".split()
    model, x = model_builder.Model(), {}
    for low, name, high in re.findall(r"(\S+) <= (\S+) <= (\S+)", sections["Bounds"]):
        assert name not in x and re.fullmatch(r"(?!inf|e\d|end$)[a-z_]\w{0,254}", name, re.I | re.A)
        x[name] = model.new_var(float(low), float(high), name in integers, name)

    def total(terms):
        words = terms.split()
        assert words
        return sum(float(w) * x[name] for w, name in zip(words[::2], words[1::2], strict=True))

    row = r"\w+:(?: (\w+) = ([01]) ->)?([^:]*?) ([<>]?=) (\S+)\n"
    for switch, value, terms, sense, limit in re.findall(row, sections["Subject to"]):
        relation = RELATIONS[sense](total(terms), float(limit))
        if switch:
            model.add_enforced(relation, x[switch], value == "1")
        else:
            model.add(relation)
    objective = total(parts[1].partition(":")[2])
    if "Constant" in x:
        assert x["Constant"].lower_bound == x["Constant"].upper_bound == 1
    (model.maximize if parts[0] == "Maximize" else model.minimize)(objective)
    return model


def meaning(model):
    """All but the names, with each row as its inequalities."""
    proto = model.export_to_proto()
    columns = [
        (v.lower_bound, v.upper_bound, v.is_integer, v.objective_coefficient)
        for v in proto.variable
    ]
    offset = proto.objective_offset
    if columns and proto.variable[-1].name == "Constant":
        offset += columns.pop()[-1]
    indicators = [general.indicator_constraint for general in proto.general_constraint]
    rows = [(row, ()) for row in proto.constraint]
    rows += [(each.constraint, (each.var_index, each.var_value)) for each in indicators]
    inequalities = [
        (sorted(t for t in zip(row.var_index, row.coefficient, strict=True) if t[1]), when, *side)
        for row, when in rows
        for side in ((">=", row.lower_bound), ("<=", row.upper_bound))
        if math.isfinite(side[1])
    ]
    return proto.maximize, offset, columns, sorted(inequalities)


FORMATS = pytest.mark.parametrize(("form", "read"), [("lp", read_lp), ("mps", read_mps)])


@FORMATS
@pytest.mark.parametrize("function", [awkward, conditional, no_variables])
def test_a_mip_reads_back_exactly(function, form, read):
    method = mip()(function)
    assert meaning(read(exported(method, BOARD, form))) == meaning(method.build(BOARD)[0])


@FORMATS
def test_an_infeasible_model_stays_infeasible(form, read):
    def empty_domain(board, model):
        model.new_int_var(0, -1, "x")
        return lambda solver: None

    seven_digits = Cut.from_grid([[1000001, 1000003]])
    for text in (exported(flow, seven_digits, form), exported(mip()(empty_domain), BOARD, form)):
        solver = model_builder.Solver("scip")
        solver.set_solver_specific_parameters("numerics/feastol=1e-8")  # seven digits need it
        assert solver.solve(read(text)).name == "INFEASIBLE"


@pytest.mark.parametrize("form", ["lp", "mps"])
def test_a_coefficient_that_is_no_number_is_not_written(form):
    def broken(board, model):
        model.add(math.nan * model.new_bool_var("x") >= 1)
        return lambda solver: None

    with pytest.raises(InvalidModel, match="not a number"):
        exported(mip()(broken), BOARD, form)


def test_a_cpsat_model_reads_back_exactly():
    big = 2**53 + 1

    @cpsat
    def method(board, model):
        x = [model.new_int_var(-big, big + i, name) for i, name in enumerate([*NAMES, '"\\#\0'])]
        model.add_linear_constraint(1000001 * x[0] - big * x[1], -big, big + 2)
        model.minimize((1 / 3) * x[0] + 123456789.125)
        return lambda solver: None

    binary = CpModelProto.FromString(method.exported(BOARD, Budget(), ".pb").model)
    assert text_format.Parse(exported(method, BOARD), CpModelProto()) == binary
    assert [v.name for v in binary.variables] == [*NAMES, '"\\#\0']
    assert binary.variables[2].domain == [-big, big + 2]
    linear, objective = binary.constraints[0].linear, binary.floating_point_objective
    assert (linear.coeffs, linear.domain) == ([1000001, -big], [-big, big + 2])
    assert (objective.coeffs, objective.offset) == ([1 / 3], 123456789.125)
