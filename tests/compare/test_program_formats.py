"""Programs with other conventions than the articles', and models of plain domination."""

import json
import re
import shlex
import sys
from dataclasses import dataclass
from pathlib import Path

import networkx as nx
import pytest

from problems import Problem
from solvetwice import Cut, Domination, Tiling, cpsat, crosscheck, read, solve

ROOT = Path(__file__).parents[2]
PATH = Domination.from_graph(nx.path_graph("abcd"))
BOARDS = [Tiling.deficient(k, hole) for k, hole in [(0, (0, 0)), (1, (0, 1)), (3, (5, 2))]]


def program(name, *arguments):
    return shlex.join([sys.executable, "-IS", str(ROOT / "tests/data/programs" / name), *arguments])


def printing(text, format=""):
    return f"exec{format}:" + shlex.join(["printf", "%s", text])


def verdict(instances, method):
    return crosscheck(instances, [method, "classic"], shrink_time=0).verdict


@pytest.mark.parametrize("style", ["grid", "elbows", "minus", "from-0", "star", "last"])
def test_a_right_tiling_is_right_however_it_is_printed(style):
    assert verdict(BOARDS, "exec:" + program("carpet.py", style)) == "agree"


@pytest.mark.parametrize(
    ("style", "expected"),
    [
        ("elbows-turned", "wrong"),
        ("elbows-short", "wrong"),
        ("elbows-from-0", "error"),
        ("prompt", "error"),
    ],
)
def test_a_wrong_tiling_is_told_from_a_wrong_shape(style, expected):
    assert verdict(BOARDS[-1], "exec:" + program("carpet.py", style)) == expected


@pytest.mark.parametrize("grid", ["1 1\n1 1", "1 -1\n1 1", "-1 1\n1 2", "7 7\n1 1"])
def test_a_holes_own_mark_excuses_no_wrong_tiling(grid):
    assert verdict(Tiling.deficient(1, (0, 0)), printing(grid)) == "wrong"


def test_an_error_shows_what_was_sent_expected_and_printed():
    note = solve(BOARDS[1], "exec:" + program("carpet.py", "prompt")).note
    for words in (r"'1\n1 2\n'", "a 2x2 grid of labels", r"'Size and hole?\n1 0\n1 1'", "wrapper"):
        assert words in note


def test_the_manuals_wrapper_mends_a_prompt(write):
    page = (ROOT / "docs/programs.md").read_text()
    wrapper = write("wrap.py", re.search(r"```py\n(.*?)```", page, re.S)[1])
    command = f"exec:{shlex.join([sys.executable, str(wrapper)])} {program('carpet.py', 'prompt')}"
    assert verdict(BOARDS, command) == "agree"


@pytest.mark.parametrize(
    ("output", "expected"),
    [
        ("2\n2\n3\n", "agree"),
        ("c hello\n2 1 4\nc bye", "agree"),
        ("3\n1\n2\n3", "wrong"),
        ("2\n1\n2", "wrong"),
        ("2\n2\n2", "wrong"),
        ("-1", "wrong"),
        ("2", "error"),
        ("2\n0\n3", "error"),
        ("2\nb\nc", "error"),
        ("", "error"),
    ],
)
def test_a_graph_goes_in_paces_format_and_the_set_is_checked(output, expected):
    assert verdict(PATH, printing(output)) == expected


def test_a_pace_solver_takes_named_nodes_and_unblocked_boards():
    solver = program("dominate.py")
    assert solve(PATH, f"exec:{solver}").witness == ["a", "c"]
    assert solve(Domination.from_grid(3, 3, piece="king"), f"exec.pace:{solver}").witness == [
        (1, 1)
    ]
    for board in (Domination.from_grid(2, 2, [(0, 0)]), PATH.with_options(distance=2)):
        assert solve(board, f"exec.pace:{solver}").status == "skipped"


def test_one_command_stress_tests_a_pace_solver(cli):
    flags = ["--exec", program("dominate.py", "greedily"), "--exec-format", "pace"]
    caught = cli("check", "domination", *flags, "--shrink-time", 3)
    assert caught.exit_code == 1
    (saved,) = Path().glob("counterexample-*.gr")
    assert read(Domination, saved)[0].size <= 12
    command = next(line for line in caught.stdout.splitlines() if "solvetwice check" in line)
    assert cli(*shlex.split(command)[1:], "--shrink-time", 0).exit_code == 1


def test_a_sweep_in_paces_format_has_every_small_graph(cli):
    flags = ["--exec", program("dominate.py"), "--exec-format", "pace"]
    swept = cli("check", "domination", *flags, "--sweep", 4)
    assert "18 boards: 18 agree" in swept.stdout  # 1 + 2 + 4 + 11, by OEIS A000088
    assert (
        "5 boards: 5 agree" in cli("check", "domination", *flags, "--random", 5, "--size", 3).stdout
    )


@pytest.mark.parametrize(
    ("board", "format", "sent"),
    [
        (Domination.from_grid(2, 3, [(0, 1)]), "picture", ".#.\n...\n"),
        (Tiling.from_grid(1, 3, [(0, 2)]), "picture", "..#\n"),
        (Cut.from_grid([[1, None], [2, 3]]), "picture", "1 #\n2 3\n"),
        (PATH, "pace", "p ds 4 3\n1 2\n2 3\n3 4\n"),
    ],
)
def test_what_is_sent(board, format, sent, tmp_path):
    solve(board, f"exec.{format}:tee {tmp_path}/sent")
    assert (tmp_path / "sent").read_text() == sent


def test_json_carries_any_instance(tmp_path):
    board = Domination.from_grid(1, 3, weights=[[1, 5, 1]], rules=["independent"])
    solve(board, f"exec.json:tee {tmp_path}/sent.json")
    assert read(Domination, tmp_path / "sent.json") == [board]
    for answer, expected in [
        (2, "agree"),
        ([[0, 0], [0, 2]], "agree"),
        ({"value": 2, "witness": [[0, 0], [0, 2]]}, "agree"),
        ({"value": 1, "witness": [[0, 0], [0, 2]]}, "wrong"),
        ([[0, 1]], "wrong"),
        (None, "wrong"),
        ([[1, 1], [1, 3]], "error"),
        ({"answer": 2}, "error"),
        ({"status": "timeout", "value": None}, "error"),
    ]:
        assert verdict(board, printing(json.dumps(answer), ".json")) == expected, answer


def test_a_skip_names_a_format_that_would_do():
    assert (
        "--exec-format picture" in solve(Domination.from_grid(2, 3, [(0, 0)]), printing("1")).note
    )


def test_another_judges_word_for_no_is_an_error():
    assert verdict(Cut.from_grid([[1, 2]]), printing("-1")) == "error"


@pytest.mark.parametrize(
    ("flags", "words"),
    [(["--exec-format", "pace"], "name one"), (["--exec=true", "--exec-format=pac"], "'pace'")],
)
def test_a_format_is_checked(cli, flags, words):
    assert words in cli("check", "domination", *flags).stderr


def plain_model(slip=None, reach=lambda board: "blocked" if board.blocked else None):
    @cpsat(reach=reach)
    def cover(board: Domination, model):
        x = {v: model.new_bool_var("") for v in board.nodes}
        for v in board.nodes:
            model.add_bool_or([x[v], *(x[u] for u in board.neighbors(v))])
        if slip == "degree four":
            model.add(5 * sum(x.values()) >= board.size)
        if slip == "grids alone":
            assert board.shape
        model.minimize(sum(x.values()))
        return lambda solver: [v for v in x if solver.value(x[v])]

    return cover


def test_a_model_that_declines_blocked_nodes_is_searched_on_graphs_too():
    found = crosscheck(Domination, plain_model("degree four"), shrink_time=3).counterexamples[0]
    assert (found.instance.shape, found.instance.blocked) == (None, frozenset())


def test_a_plain_model_for_grids_gets_no_graphs():
    report = crosscheck(Domination, plain_model("grids alone"), search_time=1)
    assert report.verdict == "agree"
    assert "no blocked nodes" in "".join(report.statement)


IGNORES_BLOCKED_CELLS = """
from itertools import combinations
from solvetwice import Domination, algorithm

@algorithm
def first(board: Domination):
    if board.size > 5:
        return board.nodes
    sets = (each for size in range(6) for each in combinations(board.nodes, size))
    return next(s for s in sets if all({v, *board.neighbors(v)} & set(s) for v in board.nodes))
"""


def test_a_family_without_blocked_cells_shrinks_to_a_board_without_any(cli, write):
    method = f"{write('p.py', IGNORES_BLOCKED_CELLS)}:first"
    caught = cli("check", "domination", "-m", method, "--family", "empty", "--shrink-time", 2)
    assert re.search("Counterexample: (1x6|6x1|2x3|3x2) domination", caught.stdout)


def test_a_json_answer_for_an_own_problem_has_the_types_of_its_instance():
    @dataclass(frozen=True)
    class Pairs(Problem):
        costs: dict[tuple[int, int], int]

        def check(self, witness):
            return sum(self.costs[pair] for pair in witness)

    run = solve(Pairs({(1, 2): 3}), "exec.json:echo [[1,2]]")
    assert (run.value, list(run.witness)) == (3, [(1, 2)])
