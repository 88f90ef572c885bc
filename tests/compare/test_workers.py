"""Limits and faults: whatever a method does, the other runs go on and nothing is left behind."""

import ctypes
import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

from compare import count, solutions, solve
from compare.workers import supervisor
from problems import Domination, InputError, LimitReached, Result, Tiling, algorithm

ROW = Domination.from_grid(1, 3)


def hangs(board):
    while True:
        pass


def eats(board):
    hoard = []
    while True:
        hoard.append(bytearray(b"x") * 2**24)


def spikes(board):
    return len(bytearray(b"x") * 150 * 2**20) and 1


def segfaults(board):
    ctypes.string_at(0)


def exits(board):
    sys.exit(7)


def vanishes(board):
    os._exit(9)


def recurses(board):
    return recurses(board)


@pytest.mark.parametrize(
    ("method", "status", "words"),
    [
        (hangs, "timeout", "test_workers.py, line"),
        (eats, "memout", "the limit is 100"),
        (spikes, "memout", "the limit is 100"),
        (segfaults, "crashed", "test_workers.py, line"),
        (exits, "crashed", "exit(7)"),
        (vanishes, "crashed", "exited with status 9"),
        (recurses, "crashed", "RecursionError"),
    ],
)
def test_a_fault_is_recorded_and_the_next_run_goes_on(method, status, words):
    run = solve(ROW, method, time_limit=0.1 if method is hangs else 60, memory_limit="100MB")
    assert run.status == status
    assert words in run.note
    assert solve(ROW, lambda board: 1).value == 1


def test_a_method_may_hand_in_its_best_when_the_time_is_up():
    def patient(board, budget):
        while not budget.expired():
            time.sleep(0.01)
        return Result("feasible", bound=1, witness=[(0, 0), (0, 2)])

    run = solve(ROW, patient, time_limit=0.05)
    assert (run.status, run.value, run.bound) == ("feasible", 2, 1)


def test_warm_up_does_not_count_against_the_limit():
    slow_start = algorithm(lambda board: 1, warm_up=lambda: time.sleep(1.3))
    assert solve(ROW, slow_start, time_limit=0.1).status == "optimal"


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("x = 1\nimport no_such_module", r"ModuleNotFoundError.*mine.py, line 2"),
        ("def mine(:", r"SyntaxError.*mine.py, line 1"),
        ("raise SystemExit(3)", r"exit\(3\).*mine.py, line 1"),
        ("x = 1\nwhile True: pass", r"still loading.*mine.py, line 2"),
        ("def mind(board): pass", "did you mean 'mind'"),
        ("mine = 3", "not a method"),
        ("def mine(board, model): pass", "needs the decorator @cpsat"),
        ("from problems import Cut\ndef mine(board: Cut): pass", "solves cut, not domination"),
    ],
)
def test_a_plugin_that_does_not_load_points_into_its_file(write, monkeypatch, source, words):
    monkeypatch.setattr(supervisor, "IMPORT_SECONDS", 0.5 if "while" in source else 60)
    with pytest.raises(InputError, match=words):
        solve(ROW, f"{write('mine.py', source)}:mine")


def test_an_edited_plugin_is_loaded_afresh_with_its_helpers(write):
    for answer in (1, 2):
        write("helper.py", f"ANSWER = {answer}")
        path = write("mine.py", "import helper\ndef mine(board): return helper.ANSWER")
        assert solve(ROW, f"{path}:mine").value == answer


def test_solutions_stream_and_can_be_abandoned():
    assert sorted(solutions(Domination.from_grid(1, 2))) == [[(0, 0)], [(0, 1)]]
    board = Tiling.from_grid(12, 12)
    endless = solutions(board)
    assert board.parts(next(endless)) != board.parts(next(endless))
    endless.close()
    assert count(Tiling.from_grid(4, 3), ["classic", "cpsat"]) == 4


def test_a_count_that_is_cut_short_is_not_a_number():
    with pytest.raises(LimitReached):
        count(Tiling.from_grid(12, 12), "cpsat", time_limit=0.2)


def test_many_runs_leave_no_processes_or_files_behind():
    me = psutil.Process()

    def holdings():
        return len(me.children(recursive=True)), me.num_fds(), me.num_threads()

    solve(ROW, "classic")
    before = holdings()
    for _ in range(500):
        solve(ROW, "classic")
    assert holdings() == before


STUCK = """
import os, subprocess, sys
def stuck(board):
    child = subprocess.Popen(["sleep", "60"])
    print(os.getpid(), child.pid, file=sys.stderr, flush=True)
    return 10 ** 10 ** 10  # holds the GIL
"""


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGKILL])
def test_no_worker_outlives_its_parent(write, ending):
    arguments = ["solve", "tiling", write("a.txt", "1\n1 1"), "-m", f"{write('a.py', STUCK)}:stuck"]
    with subprocess.Popen(
        [sys.executable, "-m", "solvetwice", *arguments],
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as parent:
        assert "judge format" in parent.stderr.readline()
        assert len(parent.stderr.readline().split()) == 2
        parent.send_signal(ending)
        # The worker and its child hold this pipe too, so it closes only when they are gone.
        assert "Traceback" not in parent.communicate(timeout=30)[1]
    assert parent.returncode in (130, -signal.SIGKILL)
