import pytest
from ortools.linear_solver.python import model_builder

from formulations.cut.mip import flow
from formulations.domination.mip import cover
from formulations.tiling.mip import placements
from problems import Budget, Cut, Domination, InputError, Tiling

CASES = [
    (placements, Tiling.deficient(2, (0, 1))),
    (flow, Cut.from_grid([[1, 1], [1, 3]])),
    (cover, Domination.from_grid(4, 4)),
]


@pytest.mark.parametrize(("method", "instance"), CASES)
def test_an_exported_model_is_the_one_solved_and_nothing_is_printed(method, instance, capfd):
    result = method.solve(instance, Budget(60))
    model, solver = model_builder.Model(), model_builder.Solver("scip")
    assert model.import_from_mps_string(method.export(instance, "mps"))
    assert model.num_variables == result.details["variables"]
    assert model.num_constraints == result.details["constraints"]
    assert solver.solve(model) == model_builder.SolveStatus.OPTIMAL
    assert round(solver.objective_value) == (result.value or 0)
    assert "Subject to" in method.export(instance, "lp")
    assert capfd.readouterr() == ("", "")


def test_an_unknown_format_is_refused():
    with pytest.raises(InputError, match="mps"):
        cover.export(Domination.from_grid(1, 1), "xml")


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
