"""No method gets round the clock or the memory limit, harms a rival, or loses what it handed in."""

import ctypes
import os
import signal
import subprocess
import sys
import time

import numpy as np
import psutil
import pytest

from solvetwice import (
    Domination,
    InputError,
    LimitReached,
    Result,
    Tiling,
    algorithm,
    crosscheck,
    read,
    solutions,
    solve,
)

BOARD = Domination.from_grid(3, 3)
ROW = [(1, 0), (1, 1), (1, 2)]


def slow_cells():
    time.sleep(0.2)
    yield from ROW


class LazySequence:
    def __iter__(self):
        return slow_cells()


@pytest.mark.parametrize(
    "method",
    [
        lambda board: slow_cells(),
        lambda board: map(tuple, slow_cells()),
        lambda board: [*ROW[:2], (time.sleep(0.1) or x for x in ROW[2])],
        lambda board: Result("optimal", witness=LazySequence()),
        algorithm(lambda board: ROW, reach=lambda board: time.sleep(0.2)),
    ],
)
def test_work_that_is_put_off_or_done_early_is_on_the_clock(method):
    run = solve(BOARD, method)
    assert (run.value, run.wall >= 0.2) == (3, True)


def test_lazy_work_and_reach_are_under_the_limits():
    def hungry(board):
        yield from ROW[: len(np.ones(30_000_000))]

    assert solve(BOARD, hungry, memory_limit=100).status == "memout"
    stuck = algorithm(lambda board: ROW, reach=lambda board: time.sleep(60))
    assert solve(BOARD, stuck, time_limit=0.05).status == "timeout"


PARALLEL = """
import multiprocessing, os, threading
from concurrent.futures import ProcessPoolExecutor
OFFSET = None
def start(): global OFFSET; OFFSET = 1
def cell(c): return OFFSET, c
def pooled(board, *, how="spawn"):
    with multiprocessing.get_context(how).Pool(1, start) as pool:
        return pool.map(cell, range(3))
POOL = ProcessPoolExecutor(1, initializer=start)
def keeps_a_pool(board):
    open("pid", "w").write(str(os.getpid()))
    return POOL.map(cell, range(3))
def leaves_a_thread(board):
    threading.Thread(target=lambda: all(iter(lambda: 1, 0)), daemon=True).start()
    return 3
"""


@pytest.mark.parametrize("how", ["fork", "spawn", "forkserver"])
def test_a_plugin_may_use_any_start_method(write, how):
    name = f"{write('parallel.py', PARALLEL)}:pooled[how={how}]"
    assert [solve(BOARD, name).witness for _ in range(2)] == [ROW, ROW]


def test_so_may_a_function_in_a_script(python, write):
    last = "import solvetwice as s\nprint(s.solve(s.Domination.from_grid(3, 3), pooled).value)"
    assert python(write("script.py", PARALLEL + last)).stdout == "3\n"


def test_a_pool_is_kept_for_its_plugin_and_frozen_while_others_run(write, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    name, workers = f"{write('parallel.py', PARALLEL)}:keeps_a_pool", set()
    for _ in range(3):
        assert solve(BOARD, name).witness == ROW
        workers.add(int((tmp_path / "pid").read_text()))
        assert solve(BOARD, lambda board: os.getpid()).value not in workers
    assert psutil.Process(workers.pop()).status() == psutil.STATUS_STOPPED


def test_a_busy_thread_ends_with_its_run(write):
    assert solve(BOARD, f"{write('parallel.py', PARALLEL)}:leaves_a_thread").value == 3
    spinning = solve(BOARD, lambda board: (time.sleep(0.1), 3)[1]).seconds["cpu"]
    assert spinning < 0.05


def raises():
    raise LimitReached("no more")


@pytest.mark.parametrize(
    ("ending", "status"),
    [
        (lambda: time.sleep(60), "feasible"),
        (lambda: np.ones(30_000_000).sum(), "feasible"),
        (raises, "feasible"),
        (lambda: ctypes.string_at(0), "crashed"),
    ],
)
def test_what_was_handed_in_survives(ending, status):
    def doomed(board, budget):
        budget.note(value=3, bound=2, witness=ROW)
        ending()

    run = solve(BOARD, doomed, time_limit=0.05, memory_limit=100)
    assert (run.status, run.value, run.bound, run.witness) == (status, 3, 2, ROW)


def test_a_bound_is_refuted_even_after_its_methods_death():
    def doomed(board, budget):
        budget.note(bound=4)
        os._exit(1)

    (outcome,) = crosscheck(BOARD, doomed, shrink_time=0).outcomes
    assert (outcome.verdict, outcome.blamed) == ("wrong", ("doomed",))


@pytest.mark.parametrize("method", ["classic", "cpsat"])
def test_the_consumers_time_is_not_the_methods(method):
    listed = solutions(Tiling.from_grid(4, 3), method, time_limit=0.3)
    assert len([time.sleep(0.35) for _ in listed]) == 4


def test_every_worker_has_the_same_hash_seed(python):
    script = "from solvetwice import *\n"
    script += "print(solve(Domination.from_grid(1, 1), lambda board: hash('a')).value)"
    seeds = ({**os.environ, "PYTHONHASHSEED": seed} for seed in "12")
    assert len({int(python("-c", script, env=env).stdout) for env in seeds}) == 1


def test_a_deleted_current_folder(python):
    script = """
import os, solvetwice as s
os.mkdir("gone"); os.chdir("gone"); os.rmdir("../gone")
print(s.solve(s.Domination.from_grid(1, 1), lambda board: 1).value)
s.solve(s.Domination.from_grid(1, 1), "mine.py:model")
"""
    result = python("-c", script)
    assert result.stdout == "1\n" and "InputError: the current folder" in result.stderr


def test_a_name_in_place_of_a_problem():
    with pytest.raises(InputError, match="a class such as Cut"):
        read("cut", "board.txt")


@pytest.mark.parametrize("presses", [1, 200])
def test_ctrl_c_shows_what_was_checked_and_never_a_traceback(write, presses):
    source = "import sys\ndef slow(board):\n if board.size > 1:\n  print(file=sys.stderr)\n"
    source += "  __import__('time').sleep(60)\n return 1"
    files = write("a.txt", "1 0\n2 0"), "-m", f"{write('slow.py', source)}:slow"
    with subprocess.Popen(
        [sys.executable, "-m", "solvetwice", "check", "domination", *files],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while process.stderr.readline().strip():
            pass
        for _ in range(presses):
            process.send_signal(signal.SIGINT)
            time.sleep(0.002)
        printed, errors = process.communicate(timeout=30)
    assert process.returncode in (130, -signal.SIGINT)  # the same to a shell
    assert "Traceback" not in errors
    if presses == 1:
        assert (process.returncode, "1 board: 1 agree." in printed) == (130, True)
        assert "Interrupted" in printed
