"""Every flag and argument is obeyed or refused. A new one needs a row here."""

import inspect
import json
import shlex

import numpy as np
import pandas as pd
import pytest
from typer.main import get_command

import solvetwice
from compare import api
from compare.cli import app, options
from compare.workers.supervisor import Worker
from solvetwice import Cut, Domination, InputError, Tiling

OWN = """
from dataclasses import dataclass
from solvetwice import Problem

@dataclass(frozen=True)
class Own(Problem):
    items: tuple[int, ...]
    families = {"ones": lambda cls, rng, rows, columns: cls((1,) * rows)}

    def check(self, witness):
        return 0
"""
SCRIPT = """
from ortools.sat.python.cp_model import CpModel

def loose(top=3):
    (model := CpModel()).minimize(model.new_int_var(0, top, "x"))
    return model

def tight(top=3):
    return loose(top // 2)
"""
FILES = {
    "script.py": SCRIPT,
    "top.json": '{"top": 3}',
    "one.txt": "1 0\n",
    "row.txt": ".....\n",
    "cut.txt": "2 1\n1 2\n",
    "bend.txt": "#.\n..\n",
    "path.edges": "a b\nb c\n",
    "nodes.json": json.dumps({"nodes": [{"id": 1, "cost": 5}], "links": []}),
    "latin.edges": "é a\n".encode("cp1252"),
    "own.py": OWN,
    "solves.py": "from ortools.sat.python.cp_model import *\n"
    "(model := CpModel()).new_int_var(0, 2, 'x')\nCpSolver().solve(model)\n",
    "theirs.svg": "theirs",
    "theirs.txt": "theirs",
}
READERS = "check solve count verify export"
ONE = "domination one.txt"
WRONG = "domination row.txt --exec 'echo 9' --exec-format picture"
EDIT = "script.py:loose script.py:tight"
TINY = "domination --random 2"

# The commands, their arguments, a flag, and what is seen only with that flag.
OBEYED = [
    (READERS, "cut one.txt", "--format grid", '"grid": [[1, 0]]'),
    (READERS, "domination nodes.json", "--weight cost", '"weights": [5]'),
    (READERS, "domination path.edges", "--directed", '"directed": true'),
    (READERS, "domination path.edges", "--header", '"nodes": ["b", "c"]'),
    (READERS, "domination latin.edges", "--encoding cp1253", r"\u03b9"),
    (READERS, ONE, "--rule independent", '"rules": ["independent"]'),
    (READERS, ONE, "--option piece=king", '"piece": "king"'),
    (READERS, ONE, "--piece rook", '"piece": "rook"'),
    (READERS, ONE, "--distance 2", '"distance": 2'),
    (READERS, "cut cut.txt", "--tolerance 1", '"tolerance": 1'),
    (READERS, "tiling bend.txt", "--no-rotations", '"rotations": false'),
    (READERS, "tiling bend.txt", "--no-reflections", '"reflections": false'),
    ("check solve count export", ONE, "--method mip", "job of mip"),
    ("check solve count export", ONE, "--time-limit 7", "seconds=7.0"),
    ("check solve count export", ONE, "--memory-limit 2GB", "memory_mb=2048"),
    ("check solve count", ONE, "--workers 2", "workers=2"),
    ("check solve", ONE, "--seed 5", "seed=5"),
    ("export", f"{ONE} -o m.pb", "--workers 2", "num_workers: 2"),
    ("export", f"{ONE} -o m.pb", "--seed 5", "random_seed: 5"),
    ("export", ONE, "--out m.pb", "file m.pb.params"),
    ("export", f"{ONE} -o theirs.txt", "--force", "wrote theirs"),
    ("check solve", ONE, "--exec 'echo 1'", "job of exec:echo 1"),
    ("check solve", f"{ONE} --exec 'echo 1'", "--exec-format json", "job of exec.json"),
    ("check solve", f"{ONE} --json", "--no-witness", '"witness": null'),
    ("check solve count verify", ONE, "--json", '{"instance"'),
    ("solve count", ONE, "--judge", "out: 1\n"),
    ("solve", ONE, "--picture b.svg", "file b.svg"),
    ("solve", f"{ONE} --picture theirs.svg", "--force", "wrote theirs"),
    ("verify", ONE, "--judge", "out: OK"),
    ("verify", ONE, "--method mip", "mip accepts it"),
    ("verify", f"{ONE} -m mip", "--time-limit 7", "seconds=7.0"),
    ("verify", f"{ONE} -m mip", "--memory-limit 2GB", "memory_mb=2048"),
    ("verify", f"{ONE} -m mip", "--workers 2", "workers=2"),
    ("explain", "solves.py", "--json", '{"file"'),
    ("explain", "solves.py", "--time-limit 7", "seconds=7.0"),
    ("explain", "solves.py", "--memory-limit 2GB", "memory_mb=2048"),
    ("explain", "solves.py", "--workers 2", "workers=2"),
    ("explain", "solves.py", "--seed 5", "seed=5"),
    ("check", ONE, "--all", "job of maxsat"),
    ("check", ONE, "--count", "Count job"),
    ("check", ONE, "--random 2", "3 boards"),
    ("check", ONE, "--sweep 1", "3 boards"),
    ("check", ONE, "--search-time 0.1", "Searched for"),
    ("check", ONE, "--jobs 2", "jobs=2"),
    ("check", ONE, "--coverage c.json", "file c.json"),
    ("check", f"{ONE} --coverage theirs.txt", "--force", "1 agree"),
    ("check", TINY, "--size 2", "planted-2-0-0"),
    ("check", f"{TINY} --size 2", "--family dense", "dense-2-0-0"),
    ("check", f"{TINY} --size 2", "--seed 3", "planted-2-3-0"),
    ("check", "domination --sweep 1", "--verbose", "sweep-1"),
    ("check", "domination --sweep 1", "--rule total", "Every board had: total"),
    ("check", "domination --sweep 1", "--distance 2", "Every board had: distance=2"),
    ("check", WRONG, "--shrink-time 0", "Counterexample: 1x5"),
    ("check", f"{WRONG} --json", "--save kept", "file kept/counterexample"),
    ("generate", "domination --json", "--family weighted", '"weights": [['),
    ("generate", "domination", "--size 2", "out: 2 "),
    ("generate", "domination --out d", "--count 2", "-6-0-1.txt"),
    ("generate", "domination --out d", "--seed 4", "-6-4-0.txt"),
    ("generate", "domination --count 9 --json", "--vary", '"rows": 5'),
    ("generate", "domination", "--rule total", '"rules": ["total"]'),
    ("generate", "domination", "--out d", "file d/planted"),
    ("generate", "domination", "--json", '"version"'),
    ("generate", "cut --count 2 --size 2", "--judge", "out: 2 2"),
    ("diff", EDIT, "--prunes", "keeps the optimum"),
    ("diff", EDIT, "--json", '"relation": "subset"'),
    ("diff", EDIT, "--time-limit 7", "seconds=7.0"),
    ("diff", EDIT, "--memory-limit 2GB", "memory_mb=2048"),
    ("diff", EDIT, "--workers 2", "workers=2"),
    ("diff", EDIT, "--seed 5", "seed=5"),
    ("methods", "cut", "--json", '{"problem"'),
    ("audit", "tiling --boards 1", "--json", '"rates"'),
    ("audit", "tiling --boards 1", "--seed 5", "seed=5"),
    ("audit", "tiling --boards 1", "--time-limit 7", "seconds=7.0"),
]
# The commands, their arguments, and flags that are each refused there.
REFUSED = [
    ("check", "domination --sweep 2", "--size 3, --family dense, --search-time 1, --format grid"),
    ("check", TINY, "--format judge, --weight w, --directed, --no-header, --encoding utf-8"),
    ("check", "domination", "--format judge, --header, --no-witness, --exec-format pace"),
    ("check", ONE, "--size 3, --family dense, --no-witness, --shrink-time nan, --save one.txt"),
    ("check", f"{ONE} --search-time 1", "--size 3, --family dense"),
    ("check", "", "-m cpsat, --all, --jobs 1, --save d, --shrink-time 10, --verbose, --directed"),
    ("check", "", "--search-time 30, --no-witness, --force, --count, --size 0, --distance 2"),
    ("check solve", f"{ONE} --exec 'echo 1'", "--workers 2"),
    ("solve", f"{ONE} --exec 'echo 1'", "--seed 2, -m cpsat"),
    ("solve", f"{ONE} --judge", "--no-witness, --json, --force"),
    ("explain", "solves.py", "--rule total, --distance 2, --header, --search-time 1, one.txt"),
    ("explain", "domination -m mip", "--format judge, -m cpsat, -- --days 7, --search-time 0"),
    ("explain", "domination", "--json, -m classic"),
    ("verify", ONE, "--time-limit 7, --memory-limit 2GB, --workers 2, -m classic"),
    ("verify", f"{ONE} -m mip", "--judge, -m cpsat"),
    ("export", ONE, "--workers 2, --seed 2, --force"),
    ("export", f"{ONE} -m mip -o m.lp", "--workers 2, --seed 2, -m cpsat, -o other.lp"),
    ("generate", "domination --judge", "--rule total, --json, --force"),
    ("generate", "own.py:Own", "--size 1000000000, --judge, --rule total"),
    ("audit", "tiling --boards 1", "--boards 2"),
    ("diff", EDIT, "--search-time 1, --time-limit 0, --workers 0, --seed 1 --seed 2"),
    ("diff", f"{EDIT} top.json", "--search-time 0, --search-time nan"),
    (READERS, f"{ONE} --distance 2", "--option distance=3, --distance 3"),
    (READERS, f"{ONE} --option distance=2", "--option distance=3"),
    (READERS, f"{ONE} --piece king", "--option piece=rook, --piece rook"),
    (READERS, "tiling bend.txt --no-rotations", "--option rotations=on"),
    (READERS, "domination path.edges --header", "--no-header"),
    (READERS, ONE, "--tolerance 1, --no-rotations, --weight w, --option size=1, --rule path"),
    ("check solve count", ONE, "-m cpsat.cover[symmetry=on,symmetry=off]"),
]
# Flags whose effect has a test of its own: in test_output.py, and below.
ELSEWHERE = {("generate", "--force"), ("audit", "--boards"), ("diff", "--search-time")}
ELSEWHERE |= {("explain", flag.split()[0]) for names, _, flag, _ in OBEYED if names == READERS}
ELSEWHERE |= {("explain", "--method"), ("explain", "--search-time")}


@pytest.fixture
def seen(cli, write, tmp_path, monkeypatch):
    """All that a command shows: its output, its files, what it read, and what workers were sent."""
    log = []

    def spy(owner, name, describe):
        real = getattr(owner, name)

        def spying(*arguments):
            result = real(*arguments)
            log.append(describe(result, *arguments))
            return result

        monkeypatch.setattr(owner, name, spying)

    spy(options, "read", lambda cases, *_: json.dumps(cases[0].instance.to_json()))
    spy(Worker, "perform", lambda _, __, j: f"{type(j).__name__} job of {j.spec.name} {j.limits}")
    spy(api, "run_check", lambda _, request, *__: f"jobs={request.jobs}")
    for name, content in FILES.items():
        write(name, content)

    def run(line):
        log.clear()
        result = cli(*shlex.split(line), stdin="[[0, 0]]")
        files = [f"file {path.relative_to(tmp_path)}" for path in tmp_path.rglob("*")]
        files += [path.read_text() for path in tmp_path.glob("*.params")]
        return "\n".join([f"out: {result.stdout}", result.stderr, *files, *log]), result.exit_code

    return run


def test_every_flag_has_a_row():
    rows = {(name, flag.split()[0]) for names, _, flag, _ in OBEYED for name in names.split()}
    flags = {
        (name, flag.opts[0])
        for name in [*READERS.split(), "generate", "methods", "audit", "diff", "explain"]
        for flag in get_command(app).commands[name].params
        if flag.param_type_name == "option"
    }
    assert flags == rows | ELSEWHERE


@pytest.mark.parametrize(("commands", "arguments", "flag", "effect"), OBEYED)
def test_a_flag_is_obeyed(seen, commands, arguments, flag, effect):
    first, *others = commands.split()
    assert effect not in seen(f"{first} {arguments}")[0]
    for command in [first, *others]:
        assert effect in seen(f"{command} {arguments} {flag}")[0], command


@pytest.mark.parametrize(("commands", "arguments", "flags"), REFUSED)
def test_a_flag_is_refused(seen, commands, arguments, flags):
    for command in commands.split():
        for flag in flags.split(", "):
            shown, status = seen(f"{command} {arguments} {flag}")
            assert (status, shown[:6]) == (2, "out: \n"), (command, flag)
            assert "No such option" not in shown


def test_explain_passes_on_the_flags_of_a_search(seen, monkeypatch):
    from compare.explanations import survey

    def stop(_, request, model):
        raise InputError(f"{model} for {request.search_seconds} s, {request.variant.rules}")

    monkeypatch.setattr(survey.Survey, "__init__", stop)
    assert "mip for 7.0 s" in seen(f"explain {ONE} -m mip --search-time 7")[0]
    for commands, arguments, flag, effect in OBEYED:
        if commands == READERS:
            assert effect in seen(f"explain {arguments} -m mip {flag}")[0]


def test_the_audit_tries_so_many_boards(cli):
    rates = json.loads(cli("audit", "tiling", "--boards", 2, "--json").stdout)["rates"]
    assert {rate["boards"] for rate in rates} == {2}


def test_diff_searches_for_so_long(seen):
    shown, status = seen(f"diff {EDIT} top.json --prunes --search-time 1e-9")
    assert status == 0 and "on 0 other sets of data" in shown


def test_an_own_problem_has_large_instances_and_no_audit(cli, write):
    write("own.py", OWN)
    assert len(json.loads(cli("generate", "own.py:Own", "--size", 3000).stdout)["items"]) == 3000
    assert cli("audit", "own.py:Own").exit_code == 2


@pytest.mark.parametrize("command", ["solve", "count"])
def test_the_lines_for_a_judge_keep_to_their_cases(cli, write, command):
    files = [write(name, FILES[name]) for name in ("path.edges", "one.txt", "path.edges")]
    result = cli(command, "domination", *files, "-m", "cpsat.automaton", "--judge")
    assert (result.stdout, result.exit_code) == ("?\n1\n", 3)


BOARD = Domination.from_grid(1, 1)
CALLS = {
    solvetwice.solve: {"instance": BOARD},
    solvetwice.count: {"instance": BOARD},
    solvetwice.solutions: {"instance": BOARD},
    solvetwice.crosscheck: {"instances": BOARD},
    solvetwice.explain: {"instances": BOARD, "model": "mip"},
    solvetwice.read: {"problem": Domination, "path": "path.edges"},
    solvetwice.generate: {"problem": Domination, "size": 2},
    solvetwice.sweep: {"problem": Domination, "cells": 1},
    Domination.from_grid: {"rows": 2, "columns": 2},
    Tiling.from_grid: {"rows": 2, "columns": 2},
    Cut.from_grid: {"values": [[1, 1]]},
}


@pytest.mark.parametrize("function", CALLS)
def test_no_argument_of_a_function_is_ignored(function, write, monkeypatch):
    """One that is never looked at, or only for its truth, would let nonsense pass."""
    monkeypatch.chdir(write("path.edges", FILES["path.edges"]).parent)

    def passes(**nonsense):
        try:
            result = function(**CALLS[function] | nonsense)
            return [*result, True] if inspect.isgenerator(result) else True
        except InputError:
            return False

    names = inspect.signature(function).parameters
    assert [name for name in names if passes(**{name: "no"}) or passes(**{name: -1.5})] == []


@pytest.mark.parametrize(
    "call",
    [
        lambda: solvetwice.read(Domination, "edges.csv", header=0),
        lambda: solvetwice.generate(Domination, size=2, seed=None),
        lambda: solvetwice.solve(BOARD, "exec:echo 1", workers=2),
        lambda: solvetwice.solve(BOARD, "exec:echo 1", seed=2),
        lambda: solvetwice.crosscheck(BOARD, "exec:echo 1", workers=2),
    ],
)
def test_an_argument_that_would_be_misread_or_unused_is_refused(call):
    with pytest.raises(InputError, match=r"must be|a program"):
        call()


@pytest.mark.parametrize("form", [list, np.array, pd.DataFrame, lambda m: np.array(m, float)])
@pytest.mark.parametrize("mask", [[[0, 1], [0, 0], [1, 0]], [[0, 0], [1, 1]], [[0, 0], [0, 0]]])
@pytest.mark.parametrize("problem", [Domination, Tiling])
def test_a_two_column_mask_is_not_taken_for_coordinates(problem, mask, form):
    with pytest.raises(InputError, match=r"as a mask, .* or as coordinates, .*astype.*tuples"):
        problem.from_grid(len(mask), 2, form(mask))


def test_either_reading_of_a_mask_can_be_chosen_and_saved(write):
    assert Domination.from_grid(2, 2, np.array([[0, 0], [1, 1]], bool)).blocked == {(1, 0), (1, 1)}
    assert Domination.from_grid(2, 2, [[0, 1], [1, 0]]).blocked == {(0, 1), (1, 0)}  # both agree
    for problem in (Domination, Tiling):
        board = problem.from_grid(2, 2, [(0, 0), (1, 1)])
        assert solvetwice.read(problem, write("a.json", json.dumps(board.to_json()))) == [board]
    mask = {"rows": 3, "columns": 2, "blocked": [[0, 1], [0, 0], [0, 0]]}
    with pytest.raises(InputError, match="as a mask"):
        solvetwice.read(Domination, write("mask.json", json.dumps(mask)))
