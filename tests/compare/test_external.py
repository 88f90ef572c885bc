import json
import shlex
import sys

import psutil
import pytest

from compare import solve
from problems import Cut, Domination, Tiling

BOARD = Domination.from_grid(3, 3)

# Brute force for `independent`, in the judge's format: the published program's mistake.
INDEPENDENT = """
import sys
numbers = map(int, sys.stdin.read().split())
def near(r, c): return {(r, c), (r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)}
def best(bare):
    if not bare: return 0
    return min((1 + best(bare - near(*v)) for v in near(*min(bare)) & bare - blocked), default=999)
for n in numbers:
    blocked = {(next(numbers), next(numbers)) for _ in range(next(numbers))}
    fewest = best({(r, c) for r in range(1, n + 1) for c in range(1, n + 1)})
    print(fewest if fewest < 999 else -1)
"""


def shell(script):
    return "exec:" + shlex.join(["sh", "-c", script])


def test_a_program_is_caught_shrunk_reproduced_and_cleared_under_its_own_rule(cli, write):
    program = shlex.join([sys.executable, "-IS", str(write("p.py", INDEPENDENT))])
    search = ["check", "domination", "--exec", program, "--random", 30, "--size", 4]
    caught = cli(*search)
    assert caught.exit_code == 1
    assert "Counterexample: 2x2 domination" in caught.stdout
    assert "behaves like `independent`" in caught.stdout
    command = next(line for line in caught.stdout.splitlines() if "solvetwice check" in line)
    again = cli(*shlex.split(command)[1:], "--json")
    assert (again.exit_code, json.loads(again.stdout)["counterexample"]["cells"]) == (1, 4)
    assert cli(*search, "--rule", "independent").exit_code == 0


@pytest.mark.parametrize(
    ("script", "status", "words"),
    [
        ("echo three", "crashed", "printed 'three'"),
        ("echo 3 4", "crashed", "expected one number: the optimum, or -1"),
        ("true", "crashed", "printed nothing"),
        ("echo 3; echo oops >&2; exit 5", "crashed", "exited with status 5: 'oops'"),
        ("kill -SEGV $$", "crashed", "signal 11"),
        ("yes", "crashed", "printed more than"),
        ("sleep 60", "timeout", "time limit"),
    ],
)
def test_rubbish_is_an_error_that_quotes_it(script, status, words):
    run = solve(BOARD, shell(script), time_limit=0.2 if status == "timeout" else 60)
    assert run.status == status
    assert words in run.note


def test_children_left_behind_are_ended(tmp_path):
    run = solve(BOARD, shell(f"sleep 60 & echo $! > {tmp_path}/pid; echo 3"))
    assert run.value == 3
    assert not psutil.pid_exists(int((tmp_path / "pid").read_text()))


def test_there_is_no_shell():
    assert "'3 ; echo $HOME'" in solve(BOARD, "exec:echo 3 ; echo $HOME").note


def test_each_judge_has_its_own_way_to_say_no():
    assert solve(Cut.from_grid([[1, 2]]), "exec:echo 0").status == "infeasible"
    assert solve(BOARD, "exec:echo -1").status == "infeasible"
    assert solve(Tiling.deficient(1, (0, 0)), shell("echo 0 1; echo 1 1")).checked == 0


def test_boards_that_the_format_cannot_express_are_skipped():
    for board in (Domination.from_grid(2, 3), Cut.from_grid([[1, 2]], tolerance=1)):
        assert solve(board, "exec:echo 1").status == "skipped"
