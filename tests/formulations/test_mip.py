import math
import random

import pytest
from ortools.linear_solver import pywraplp
from ortools.linear_solver.python import model_builder

from formulations.cut.mip import flow
from formulations.domination.mip import cover
from formulations.engines.interface import InvalidModel
from formulations.engines.mip.driver import mip
from formulations.tiling.mip import placements
from problems import Budget, Cut, Domination, Skip, Tiling
from problems.errors import MethodFailed
from tests.formulations.programs import exported

CASES = [
    (placements, Tiling.deficient(2, (0, 1))),
    (flow, Cut.from_grid([[1, 1], [1, 3]])),
    (cover, Domination.from_grid(4, 4)),
]


@pytest.mark.parametrize(("method", "instance"), CASES)
def test_an_exported_model_is_the_one_solved_and_nothing_is_printed(method, instance, capfd):
    result = method.solve(instance, Budget(60))
    model, solver = model_builder.Model(), model_builder.Solver("scip")
    assert model.import_from_mps_string(exported(method, instance, "mps"))
    assert model.num_variables == result.details["variables"]
    assert model.num_constraints == result.details["constraints"]
    assert solver.solve(model) == model_builder.SolveStatus.OPTIMAL
    assert round(solver.objective_value) == (result.value or 0)
    assert "Subject to" in exported(method, instance, "lp")
    assert capfd.readouterr() == ("", "")


def test_an_unknown_format_is_refused():
    with pytest.raises(Skip, match="mps"):
        exported(cover, Domination.from_grid(1, 1), "xml")


def test_values_too_large_for_floating_point_are_skipped():
    assert "floating point" in flow.refusal(Cut.from_grid([[10**9, 10**9 + 2]]))
    assert "floating point" in cover.refusal(Domination.from_grid(1, 1, weights=[[10**9]]))


def test_the_largest_safe_values_are_told_apart():
    big = 2_499_990
    assert flow.solve(Cut.from_grid([[big, big], [big, big + 2]]), Budget()).status == "infeasible"
    assert flow.solve(Cut.from_grid([[big, big + 1], [big + 1, big + 2]]), Budget()).value is None
    assert flow.solve(Cut.from_grid([[big, big + 2], [big + 1, big + 1]]), Budget()).value == 2


@pytest.mark.parametrize("seconds", [0, 0.3])
def test_a_time_limit_gives_no_proof(seconds):
    board = Domination.from_grid(25, 25)
    result = cover.solve(board, Budget(seconds))
    assert result.status in ("feasible", "unknown")
    if result.witness:
        assert (result.bound or 0) <= 141 <= result.value == board.check(result.witness)


def changed(change):
    """The covering model, with a change made to it and its first variable."""

    def model_of(board, model):
        decode = cover(board, model)
        change(model, model.var_from_index(0))
        return decode

    return mip(supports=cover.supports)(model_of)


def endless(model):
    return model.new_int_var(0, math.inf, "endless")


def market_split(model, x):
    """Equations that SCIP neither satisfies nor refutes for a long time."""
    rng, chosen = random.Random(0), [model.new_bool_var("") for _ in range(50)]
    for _ in range(6):
        weights = [rng.randrange(100) for _ in chosen]
        model.add(sum(w * c for w, c in zip(weights, chosen, strict=True)) == sum(weights) // 2)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda model, x: model.maximize(x), "maximises"),
        (lambda model, x: model.minimize(0.5 * x), "floating"),
        (lambda model, x: model.minimize(x + 0.5), "floating"),
        (lambda model, x: model.minimize(model.new_num_var(0.5, 1, "y")), "takes the value 0.5"),
        (lambda model, x: model.minimize(-endless(model)), "unbounded"),
        (lambda model, x: (market_split(model, x), model.minimize(-endless(model))), None),
        (lambda model, x: model.add(math.nan * x >= 1), "rejects the model.*nan"),
        (lambda model, x: model.add(1e25 * x >= 1), "rejects the model.*infinite"),
    ],
)
def test_an_invalid_model_is_an_error(change, message):
    method, board = changed(change), Domination.from_grid(3, 3)
    if message is None:  # it is infeasible or unbounded, and there is no time to tell which
        assert method.solve(board, Budget(0.1)).status == "unknown"
    else:
        with pytest.raises(InvalidModel, match=message):
            method.solve(board, Budget(60))


def test_a_missing_objective_is_told_from_one_that_is_zero():
    def aimless(board, model):
        model.add(model.new_bool_var("x") >= 1)
        return lambda solver: []

    with pytest.raises(InvalidModel, match="no objective"):
        mip()(aimless).solve(Domination.from_grid(1, 1), Budget())
    zero = changed(lambda model, x: model.minimize(0))
    assert zero.solve(Domination.from_grid(1, 1), Budget()).value == 0
    assert cover.solve(Domination.from_grid(1, 1, [(0, 0)]), Budget()).status == "infeasible"


@pytest.mark.parametrize("status", ["ABNORMAL", "NOT_SOLVED"])
@pytest.mark.parametrize("seconds", [60, math.inf])
def test_a_failure_of_the_solver_is_not_a_time_out(status, seconds, monkeypatch):
    monkeypatch.setattr(pywraplp.Solver, "Solve", lambda solver: getattr(solver, status))
    with pytest.raises(MethodFailed, match="SCIP failed"):
        cover.solve(Domination.from_grid(2, 2), Budget(seconds))


def test_without_a_solution_no_bound_is_made_up():
    method = changed(lambda model, x: (market_split(model, x), model.minimize(x - 5)))
    result = method.solve(Domination.from_grid(2, 2), Budget(0.1))
    assert (result.status, result.bound) == ("unknown", None)


def test_indicator_constraints_are_solved_and_checked():
    method = changed(lambda model, x: model.add_enforced(x >= 1, x, False))
    result = method.solve(Domination.from_grid(1, 3), Budget())
    assert result.value == 2 and (0, 0) in result.witness


def test_continuous_variables_may_carry_the_objective_and_be_decoded():
    @mip
    def shares(board, model):
        decode, total = cover(board, model), model.new_num_var(0, math.inf, "total")
        thirds = [model.new_num_var(0, 99, "") for _ in range(3)]
        for third in thirds:
            model.add(3 * third >= model.objective_expression())
        model.add(total >= sum(thirds))
        model.minimize(total)
        return lambda solver: decode(solver)[: solver.value(sum(thirds))]

    result = shares.solve(Domination.from_grid(4, 4), Budget())
    assert (result.status, result.value, len(result.witness)) == ("optimal", 4, 4)
