import csv
import io
import json
import threading
import time
from collections import Counter
from dataclasses import dataclass

import pytest

from compare import bench, load_results
from compare.runs import Run
from compare.studies.plan import planning, software
from compare.studies.run import local
from compare.workers import pool
from formulations import cpsat
from problems import Domination, InputError, InvalidWitness, Problem, Result, Tiling, algorithm
from tests.compare.studies.helpers import PLUGINS, query


def test_a_study_runs_once_and_is_listed(cli, study, db):
    path = study("brute", "again", top="seeds = [0, 1]", sizes=[3], count=3)
    first, second = (cli("bench", path, "--db", db, "--jobs", 2) for _ in range(2))
    assert (first.exit_code, second.exit_code) == (0, 0)
    assert "12 runs done now" in first.stderr and "0 runs done now" in second.stderr
    assert "3 instances: 3 agree" in first.stdout and "virtual best" in first.stdout
    rows = list(csv.DictReader(io.StringIO(cli("report", db, "--format", "csv").stdout)))
    assert len({(row["instance"], row["method"], row["seed"]) for row in rows}) == len(rows) == 12
    assert {row["status"] for row in rows} <= {"optimal", "infeasible"}
    assert sorted(file.name for file in db.parent.glob("runs.db*")) == ["runs.db"]


def test_all_that_a_run_is_stored_with(db):
    @cpsat
    def cover(board: Domination, model):
        piece = {v: model.new_bool_var("") for v in board.allowed}
        for v in board.nodes:
            model.add_bool_or([piece[u] for u in (v, *board.neighbors(v))])
        model.minimize(sum(piece.values()))
        return lambda solver: {v for v in piece if solver.value(piece[v])}

    board = Domination.from_grid(4, 4)
    grid = {"method": cover, "grid": {"linearization_level": [0, 2]}}
    suite = {"problem": "domination", "instances": {"four": board}, "methods": [grid]}
    done = bench({"seeds": [7], "time_limit": 30, "memory_limit": "1GB", "suite": [suite]}, db)
    assert (done.ran, done.reused, done.verdict) == (2, 0, "inconclusive")  # one function
    row = load_results(db).iloc[1]
    assert (row.instance, row.method, row.value) == ("four", "cover[linearization_level=2]", 4)
    assert (row.time_limit, row.memory_limit_mb, row.variables, row.constraints) == (
        30,
        1024,
        16,
        16,
    )
    assert (row.parameters["random_seed"], row.parameters["linearization_level"]) == (7, 2)
    assert (
        board.check(row.witness) == 4 and json.loads(row.instance_json)["problem"] == "domination"
    )
    assert row.solved and row.seconds > 0 and row.cpu_seconds > 0 and row.deterministic_time > 0
    assert row.course and row.host and row.peak_mb >= 0 and "ortools" in row.versions


def test_each_change_makes_new_runs_and_reports_never_mix_them(cli, study, db, write, monkeypatch):
    path = study("brute", "again", sizes=[3], count=1)
    assert bench(path, db).ran == 2
    assert bench(study("brute[flavour=1]", "again", sizes=[3], count=1), db).ran == 1
    assert bench(study("brute", "again", sizes=[3], count=2), db).ran == 2
    assert bench(study("brute", "again", sizes=[3], count=1, top="time_limit = 9"), db).ran == 2
    write("m.py", PLUGINS + "# edited\n")
    assert bench(path, db).ran == 2
    real = software._version
    for changed in ("ortools", "source of formulations"):
        monkeypatch.setattr(software, "_version", lambda n, c=changed: "99" if n == c else real(n))
        assert bench(path, db).ran == 2
    assert len(load_results(db)) == 2
    assert load_results(db, superseded=True)["current"].tolist() == [True] * 2 + [False] * 11
    said = cli("report", db, "--format", "csv").stderr
    assert "11 superseded runs" in said and "time limit 60 s to 9 s" in said
    assert "plug-in or program" in said and "source of formulations" in said
    monkeypatch.setattr(software, "_version", real)
    assert bench(path, db).ran == 0


def test_each_method_comes_in_each_place_equally_often(study, db):
    bench(study("brute", "again", "skip", sizes=[3], count=3, top="seeds = [0, 1]"), db)
    order = [setup for (setup,) in query(db, "SELECT setup FROM runs ORDER BY id")]
    assert set(Counter((i % 3, setup) for i, setup in enumerate(order)).values()) == {2}


@pytest.mark.parametrize(("workers", "most"), [(1, 4), (2, 2), (3, 1), (9, 1)])
def test_jobs_never_oversubscribe_the_cores(study, db, monkeypatch, workers, most):
    path = study("brute", top=f"workers = {workers}\nseeds = [0, 1, 2, 3]", count=1)
    busy, seen, together, real = [], [], threading.Barrier(most), pool.execute

    def execute(job):
        if job.instance is None:
            return real(job)
        busy.append(job)
        together.wait(30)
        time.sleep(0.005)
        seen.append(len(busy))
        busy.pop()
        return Run("m", "unknown")

    monkeypatch.setattr(local, "usable_cores", lambda: 4)
    monkeypatch.setattr(pool, "execute", execute)
    bench(path, db, jobs=16)
    assert max(seen) == most


def test_a_run_killed_from_outside_gets_another_chance(study, db, monkeypatch):
    killed, real = (
        [Run("m", "crashed", details={"return_code": -9})],
        pool.execute,
    )
    monkeypatch.setattr(
        local.pool, "execute", lambda j: killed.pop() if j.instance and killed else real(j)
    )
    assert bench(study("brute", "again"), db).verdict == "agree" and not killed


@pytest.mark.parametrize(("third", "status"), [("crash", 4), ("skip", 3), ("boastful", 1)])
def test_the_exit_status_is_the_worst_verdict(cli, study, db, third, status):
    assert cli("bench", study("brute", "again", third), "--db", db).exit_code == status
    flagged = load_results(db).query("flag != ''")
    assert set(flagged.method) == ({"m.py:boastful"} if third == "boastful" else set())


def test_limits_hold_and_a_late_proof_is_censored(study, db):
    bench(study("hang", "brute[pause=0.1]", sizes=[2], count=1, top="time_limit = 0.05"), db)
    runs = load_results(db)
    assert runs.status[0] == "timeout" and not runs.solved.any()


def test_a_wrong_method_is_shrunk_once_and_reported_without_its_code(cli, study, db, tmp_path):
    path = study("lavish", "brute", sizes=[2, 1], count=3)
    lines = cli("bench", path, "--db", db, "--json").stdout.splitlines()
    assert (
        bench(path, db).verdict == "wrong" and len(query(db, "SELECT * FROM counterexamples")) == 1
    )
    found = next(line for line in map(json.loads, lines) if line["counterexample"])
    assert found["blamed"] == ["m.py:lavish"] and found["counterexample"]["cells"] == 1
    assert [run["name"] for run in found["runs"]] == ["m.py:lavish", "m.py:brute"]
    (tmp_path / "m.py").unlink()
    assert cli("report", db, "--json").stdout.splitlines() == lines


def test_a_fourth_problem(db):
    @dataclass(frozen=True)
    class Root(Problem):
        square: int

        def check(self, witness):
            if witness[0] ** 2 < self.square:
                raise InvalidWitness("too small")
            return witness[0]

    def upward(root: Root):
        return [next(i for i in range(99) if i * i >= root.square)]

    def wild(root: Root):
        return Result("optimal", 10**30, details={"variables": "many"})

    suite = {"problem": Root, "instances": [Root(10), Root(17)], "methods": [upward, wild]}
    assert [bench({"suite": [suite]}, db).ran for _ in range(2)] == [4, 0]
    runs = load_results(db)
    assert (
        runs.value.tolist() == [4, 10**30, 5, 10**30] and runs.flag.tolist() == ["", "refuted"] * 2
    )


def test_a_huge_witness_is_checked_but_not_stored(db, monkeypatch):
    @algorithm
    def bricks(board: Tiling):
        pieces = ([(0, 0), (1, 0), (0, 1)], [(1, 1), (0, 2), (1, 2)])
        return [[(r, c + x) for r, c in p] for x in range(0, board.columns, 3) for p in pieces]

    monkeypatch.setattr(planning, "MAX_WITNESS_CELLS", 3000)
    boards = [Tiling.from_grid(2, 1500), Tiling.from_grid(2, 1503)]
    bench({"suite": [{"problem": "tiling", "instances": boards, "methods": bricks}]}, db)
    runs = load_results(db)
    boards[0].check(runs.witness[0])
    assert runs.witness[1] is None and runs.solved.all()
    assert query(db, "SELECT typeof(witness) FROM runs WHERE instance = 1") == [("blob",)]


def test_bad_arguments_make_no_file(study, db):
    path = study("brute")
    for arguments in ({"jobs": 0}, {"jobs": 2, "scheduler": "tcp://127.0.0.1:1"}):
        with pytest.raises(InputError, match="jobs"):
            bench(path, db, **arguments)
    with pytest.raises(InputError, match="suite 1: unknown key 'problme'"):
        bench({"suite": [{"problme": "cut"}]}, db)
    assert not db.exists()
