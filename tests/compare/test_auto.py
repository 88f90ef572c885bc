"""`auto`: its plan, its two stages at work, and its answer when no kernel is compiled."""

import json
import math
import os
import time

import networkx as nx
import psutil
import pytest

from compare import catalogue
from compare.methods.auto import Auto
from problems.contract.method import Stage
from solvetwice import Cut, Domination, Result, Tiling, algorithm, crosscheck, solve

BOARD, ROW = Domination.from_grid(3, 3), [(1, 0), (1, 1), (1, 2)]


def blocked_in_ten(side, tenths, **options):
    cells = [(r, c) for r in range(side) for c in range(side) if (r + 3 * c) % 10 < tenths]
    return Domination.from_grid(side, side, cells, **options)


INSTANCES = [
    *(blocked_in_ten(side, tenths) for side in (1, 31, 200) for tenths in (0, 3, 5)),
    blocked_in_ten(8, 5, piece="queen", rules=["independent"]),
    blocked_in_ten(31, 5, rules=["total"]),
    blocked_in_ten(31, 5, rules=["connected"]),
    blocked_in_ten(31, 5, distance=2),
    Domination.from_grid(1, 2, weights=[[3, 4]]),
    Domination.from_graph(nx.path_graph(5000, nx.DiGraph)),
    Tiling.from_grid(900, 900),
    Tiling.deficient(14, (0, 0)),
    Cut.from_grid([[1, 1]], ["path"]),
]


@pytest.mark.parametrize("seconds", [0.01, 1, 60, math.inf])
def test_every_stage_takes_the_instance(seconds):
    for board in INSTANCES:
        stages = catalogue.stages(board, seconds)
        assert stages
        assert all(0 <= stage.share < 1 and not stage.method.refusal(board) for stage in stages)


@pytest.mark.parametrize(
    ("board", "seconds"), [(blocked_in_ten(31, 1), 60), (blocked_in_ten(200, 3), 1)]
)
def test_a_model_without_a_chance_takes_no_time_from_the_leader(board, seconds):
    assert catalogue.stages(board, seconds)[1].share == 0


def staged(*functions):
    stages = [Stage(f"stage{i}", algorithm(f), 0.5) for i, f in enumerate(functions)]
    return Auto(function=lambda instance, seconds: stages)


def test_auto_keeps_its_answer_when_a_later_stage_is_killed():
    found = Result("feasible", 3, 2, ROW)
    run = solve(BOARD, staged(lambda b: found, lambda b: time.sleep(60)), time_limit=0.05)
    assert (run.status, run.value, run.bound) == ("feasible", 3, 2)


@pytest.mark.parametrize(
    "answers",
    [
        (Result("feasible", 3, None, ROW), Result("infeasible")),
        (Result("feasible", 3, None, ROW), Result("optimal", 4, 4, [*ROW, (0, 0)])),
        (Result("unknown", bound=4), Result("optimal", 3, 3, ROW)),
    ],
)
def test_a_clash_between_stages_is_reported(answers):
    method = staged(lambda board: answers[0], lambda board: answers[1])
    run = crosscheck(BOARD, method, shrink_time=0).outcomes[0].runs[0]
    assert "own valid witness" in run.fault and "stages clash" in run.note


def until_stopped(*notes):
    def stage(board, budget):
        budget.note(*notes)
        while not budget.expired():
            time.sleep(0.001)
        value, bound, witness = notes
        return Result("unknown" if value is None else "feasible", value, bound, witness)

    return stage


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("order", [1, -1])
def test_one_stages_solution_meets_the_others_bound(order, workers):
    stages = [until_stopped(3, None, ROW), until_stopped(None, 3, None)][::order]
    run = solve(BOARD, staged(*stages), time_limit=math.inf, workers=workers)
    assert (run.status, run.value, run.witness) == ("optimal", 3, ROW)


def test_the_rival_keeps_its_work_between_turns_and_rests_in_the_leaders(tmp_path):
    def leader(board, budget):
        states = set()
        while not budget.expired():
            time.sleep(0.02)
            states |= {child.status() for child in psutil.Process().children()}
        (tmp_path / "states").write_text(" ".join(states))
        return Result("unknown")

    def rival(board):
        with (tmp_path / "starts").open("a") as starts:
            starts.write("x")
        for _ in range(100):
            time.sleep(0.01)
        return ROW

    assert solve(BOARD, staged(leader, rival)).status == "optimal"
    assert (tmp_path / "starts").read_text() == "x"
    assert psutil.STATUS_STOPPED in (tmp_path / "states").read_text()


@pytest.mark.parametrize("fate", [lambda board: os._exit(9), lambda board: 1 / 0])
def test_a_rivals_crash_loses_nothing(fate):
    run = solve(BOARD, staged(until_stopped(3, 2, ROW), fate), time_limit=0.6)
    assert (run.status, run.value, run.bound) == ("feasible", 3, 2)


def test_a_graphs_own_labels_come_back_from_the_rival():
    board = Domination.from_graph(nx.path_graph([object() for _ in range(3)]))
    run = solve(board, staged(until_stopped(None, 0, None), lambda it: [it.nodes[1]]))
    assert run.witness == [board.nodes[1]]


def test_with_no_kernels_a_small_board_is_answered_without_compiling(python, write, tmp_path):
    board = write("a.txt", "2 2\n1 1\n1 1\n")
    cold = {**os.environ, "NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    run = json.loads(python("-m", "solvetwice", "solve", "cut", board, "--json", env=cold).stdout)
    assert (run["value"], run["method"].partition(".")[0]) == (2, "cpsat")
    assert not list(tmp_path.rglob("*.nbc"))
