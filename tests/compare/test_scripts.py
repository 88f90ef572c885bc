"""A script with no `__main__` guard as a plug-in: all its definitions, and none of its work."""

import pytest

from solvetwice import Domination, InputError, solve

HEAD = """
from __future__ import annotations
import os, subprocess, sys, time
from pathlib import Path
import solvetwice
from solvetwice import Domination, bench, crosscheck, load_results, solve, write_report

os.chdir(Path(__file__).parent)
BOARD, TABLE = Domination.from_grid(1, 1), {"answer": 1}

def mine(board: Domination):
    return TABLE["answer"]
"""
CHECK = "report = crosscheck(BOARD, mine)\n"
LATER = "def mine(board: Domination):\n    return 7\n"


def answer(write, tail):
    return solve(Domination.from_grid(1, 1), f"{write('script.py', HEAD + tail)}:mine").value


@pytest.mark.parametrize(
    "tail",
    [
        CHECK + LATER,
        CHECK + "TABLE['answer'] = 7",
        CHECK + "for step in range(6):\n    TABLE['answer'] += 1",
        CHECK + "import math\nif math.pi:\n    mine = lambda board: 7",
        CHECK + "print(report)\nreport.raise_on_failure()\nsys.exit(report.exit_status)\n" + LATER,
        "for board in [BOARD]:\n    assert crosscheck(board, mine).verdict == 'agree'\n" + LATER,
        CHECK + "run = solve(BOARD)\nassert run.value == 1\nsys.exit(2)\n" + LATER,
        "TABLE['answer'] = solve(BOARD, 'cpsat').value + 6\n" + CHECK,
    ],
)
def test_the_method_is_the_one_that_python_would_import(write, tail):
    assert answer(write, tail) == 7


@pytest.mark.parametrize(
    "tail",
    [
        CHECK + "with open('kept.txt', 'w') as file:\n    file.write(str(report))",
        CHECK + "Path('kept.txt').write_text('done')\nPath('new').mkdir()\nos.remove('kept.txt')",
        CHECK + "subprocess.run(['touch', 'new'])\nos.system('touch new')\ninput()",
        CHECK + "import signal\nsignal.pause()",
        "print(solvetwice.crosscheck(BOARD, mine), file=open('kept.txt', 'w'))",
        "def main():\n    open('kept.txt', 'w').write(str(crosscheck(BOARD, mine)))\nmain()",
        "bench({}, 'new.db')\nrows = load_results('new.db')\nwrite_report('new.db', 'new')",
        "run = solve(BOARD, 'cpsat')\nPath('kept.txt').write_text(str(run.value))",
    ],
)
def test_its_own_work_is_not_repeated(write, tmp_path, tail):
    kept = write("kept.txt", "results")
    assert answer(write, f"{tail}\n{LATER}") == 7
    assert kept.read_text() == "results"
    assert {file.name for file in tmp_path.iterdir()} == {"kept.txt", "script.py"}


@pytest.mark.parametrize(
    "tail",
    [
        CHECK + "TABLE = {'answer': len(report.outcomes)}",
        "if crosscheck(BOARD, mine).verdict == 'agree':\n    mine = lambda board: 7",
        CHECK + "@misspelt\n" + LATER,
    ],
)
def test_an_earlier_definition_never_stands_in_for_one_that_was_left_out(write, tail):
    with pytest.raises(InputError, match=r"mine needs `\w+` of line 1[34], which was left out"):
        answer(write, tail)
