"""Programs on files of several cases, and several programs at once."""

import shlex
import sys
from pathlib import Path

import pytest

from solvetwice import Domination, crosscheck, read

PROGRAM = """
import sys
slip = sys.argv[1]
numbers, blocked, answers = map(int, sys.stdin.read().split()), set(), []
def near(r, c): return {(r, c), (r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)}
def best(bare):
    if not bare: return 0
    return min((1 + best(bare - near(*v)) for v in near(*min(bare)) & cells - blocked), default=99)
for n in numbers:
    if slip != "stale": blocked = set()
    blocked |= {(next(numbers), next(numbers)) for _ in range(next(numbers))}
    cells = {(r, c) for r in range(1, n + 1) for c in range(1, n + 1)}
    fewest = best(cells) + {"high": n > 1, "low": -(n > 1)}.get(slip, 0)
    answers.append(fewest if fewest < 90 else -1)
    if slip == "first": break
print(*(answers[::-1] if slip == "reversed" else answers), sep="\\n")
"""
MODES = ["--search-time 0.5 --size 3", "--sweep 4", "--random 12 --size 3", "cases.txt"]


@pytest.fixture
def program(write):
    write("cases.txt", "3 3\n1 1\n1 2\n2 1\n3 0\n2 1\n2 2\n")
    return lambda slip: shlex.join([sys.executable, "-IS", str(write("p.py", PROGRAM)), slip])


@pytest.mark.parametrize("mode", MODES)
@pytest.mark.parametrize(("slip", "status"), [("first", 4), ("stale", 1)])
def test_a_failure_between_cases_is_shrunk_and_reproduced(cli, program, mode, slip, status):
    found = cli("check", "domination", "--exec", program(slip), *mode.split(), "--save=-out")
    assert found.exit_code == status
    [saved] = Path("-out").iterdir()
    assert [board.size <= 4 for board in read(Domination, saved)] == [True, True]
    assert saved.read_text() in found.stdout
    command = next(line for line in found.stdout.splitlines() if "solvetwice check" in line)
    assert cli(*shlex.split(command)[1:]).exit_code == status


@pytest.mark.parametrize("mode", MODES)
def test_a_right_program_agrees(cli, program, mode):
    assert cli("check", "domination", "--exec", program("none"), *mode.split()).exit_code == 0


def test_every_answer_in_a_file_is_held_to_its_own_case(program):
    boards = [Domination.from_grid(side, side) for side in (1, 2, 1, 1)]
    report = crosscheck(boards, f"exec:{program('reversed')}")
    assert report.exit_status == 1
    replayed = eval(report.counterexamples[0].replay, {"crosscheck": crosscheck, **globals()})
    assert replayed.exit_status == 1


def test_files_of_one_case_are_not_joined(cli, write, program):
    files = [write(f"{side}.txt", f"{side} 0\n") for side in (1, 2)]
    assert cli("check", "domination", *files, "--exec", program("first")).exit_code == 0


def test_several_programs_each_meet_classic_and_the_summary_names_the_failures(program):
    right, high, low = (f"exec:{program(slip)}" for slip in ("none", "high", "low"))
    report = crosscheck(Domination.from_grid(2, 2), [right, high, low])
    assert report.outcomes[0].runs[-1].engine == "classic"
    assert f"Refuted: {high}." in report.summary
    assert f"Disputed: {low}." in report.summary
    assert right not in report.summary


@pytest.mark.parametrize("mode", MODES)
def test_each_of_several_programs_is_tried_in_full(cli, program, mode):
    slips = ("none", "high", "first")
    flags = [f"--exec={program(slip)}" for slip in slips]
    shown = cli("check", "domination", *flags, *mode.split()).stdout
    assert f"Refuted: exec:{program('high')}.\nCrashed: exec:{program('first')}.\n" in shown
