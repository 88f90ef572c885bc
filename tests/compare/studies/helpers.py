"""Small studies of plug-ins that need no solver, and stores of invented runs."""

import math
import sqlite3
import time
from contextlib import closing

from compare.runs import Run
from compare.studies.analysis.results import Results
from compare.studies.run import local
from compare.studies.store import database
from compare.studies.store.records import Design, Member, Plan, PlannedSuite, Store
from compare.studies.store.setups import Setup
from problems import Domination
from problems.instance_json import json_text

PLUGINS = """
import os, time
from itertools import combinations
from pathlib import Path
from problems import Domination, Result, Skip

def _first(board, sizes):
    for size in sizes:
        for chosen in combinations(board.allowed, size):
            if all(v in chosen or set(board.neighbors(v)) & set(chosen) for v in board.nodes):
                return chosen

def brute(board: Domination, *, pause=0.0, flavour=0):
    time.sleep(pause)
    return _first(board, range(board.size + 1))

def again(board: Domination):
    return _first(board, [0, *range(1, board.size + 1)])

def lavish(board: Domination):
    return _first(board, range(2, board.size + 1))

def boastful(board: Domination):
    return 0

def crash(board: Domination):
    raise ValueError("oops")

def skip(board: Domination):
    raise Skip("not today")

def hang(board: Domination):
    if folder := os.environ.get("MARKS"):
        Path(folder, str(os.getpid())).touch()
    time.sleep(600)
"""
HEAD = '[[suite]]\nproblem = "domination"\nfamily = "random"\n'


def study_text(*methods, sizes=(2, 3), count=2, top=""):
    names = [f"m.py:{method}" for method in methods]
    return f"{top}\n{HEAD}sizes = {list(sizes)}\ncount = {count}\nmethods = {names}\n"


def query(db, sql):
    with closing(sqlite3.connect(db)) as connection, connection:
        return connection.execute(sql).fetchall()


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.005)


def stored_runs(db):
    return query(db, "SELECT count(*) FROM runs")[0][0] if db.exists() else 0


def timed(name, seconds, value=1, **fields):
    """A checked proof after so many seconds; infinity stands for a time-out."""
    if math.isinf(seconds):
        return Run(name, "timeout", seconds=_seconds(11.0), identity=name)
    proof = {"status": "optimal", "value": value, "bound": value, "checked": value, **fields}
    return Run(name, seconds=_seconds(seconds), identity=name, **proof)


def invent(db, runs, *, limit=10.0, name="suite", boards=None, ortools="9.15", **design):
    """A store of one seed. `runs` gives each method's runs, or just its seconds, by instance."""
    count = len(next(iter(runs.values())))
    names = boards or [f"board {i}" for i in range(count)]
    instances = [Domination.from_grid(1, i + 2) for i in range(count)]
    with database.writing(db) as connection:
        store = Store(connection)
        ids = store.add_instances(zip(names, map(json_text, instances), strict=True))
        members = [Member(names[i], f"group {i // 2}", i + 2, ids[i]) for i in range(count)]
        known, setups = store.setups().items(), {}
        for method in runs:
            setup = Setup("domination", method, "", limit, 4096.0, 1, {"ortools": ortools})
            setups[method] = next((n for n, s in known if s == setup), 0) or store.add_setup(setup)
        suites = [PlannedSuite(name, members, setups, [0])]
        store.set_plan(Plan(name, 1.0, suites, {name: Design(**design)}))
        for method, each in runs.items():
            for number, run in zip(ids, each, strict=True):
                if run is not None:
                    run = run if isinstance(run, Run) else timed(method, run)
                    host = local.description(jobs=1)
                    store.add_run((number, setups[method], 0), run, host)
    return db


def read_results(db):
    """From a copy of the store, which stays open."""
    with database.reading(db) as connection:
        connection.backup(copy := sqlite3.connect(":memory:"))
    return Results(Store(copy))


def suite_of(db, runs, **keys):
    return read_results(invent(db, runs, **keys)).suites[0]


def named(table):
    """Its rows, each with every column."""
    columns, rows = table.data()
    return [dict(zip(columns, row, strict=True)) for row in rows]


def _seconds(wall):
    return {"build": 0.0, "solve": wall, "check": 0.0, "cpu": wall}
