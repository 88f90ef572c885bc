"""What goes into the store and what comes out of it."""

import functools
import hashlib
import json
import re
import sqlite3
import time
import uuid
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, field, replace
from itertools import product
from typing import Any, NamedTuple

from pandas import DataFrame, read_sql_query

from compare.runs import Run
from compare.studies.store import database
from compare.studies.store.schema import loaded, packed, storable, unpacked, whole
from compare.studies.store.setups import Setup
from problems.schema import plain

RunKey = tuple[int, int, int]  # instance, setup, seed
LARGEST = 1e300  # of the numbers that a report computes with
_PARTS = ("build", "solve", "check", "cpu")
_COURSE_POINTS = 2000
_FIRST_INCUMBENT = re.compile(r"\[([\d.e+-]+), -?\d")  # in the JSON of a trace


class Member(NamedTuple):
    name: str
    group: str
    size: int
    instance: int


@dataclass(frozen=True)
class PlannedSuite:
    """`methods` gives the setup behind each name. `best_known` has a lower and an upper bound by
    the name of a member, and `switches` each method's options, by the name that it runs as."""

    name: str
    members: list[Member]
    methods: dict[str, int]
    seeds: list[int]
    size_name: str = "size"
    best_known: dict[str, Any] = field(default_factory=dict)
    switches: dict[str, dict[str, Any]] = field(default_factory=dict)


class Grid(NamedTuple):
    """`methods` has a name for each combination of the values, with the last axis fastest."""

    name: str
    axes: dict[str, list[str]]
    methods: list[str]


class Design(NamedTuple):
    """The comparisons that a suite asks for. `holdout` is a share of its instances."""

    baseline: str | None = None
    holdout: float | None = None
    grids: Sequence[Grid] = ()

    def among(self, methods: Container[str]) -> "Design":
        """Without the comparisons that need another method."""
        grids = [grid for grid in self.grids if all(name in methods for name in grid.methods)]
        return Design(self.baseline if self.baseline in methods else None, self.holdout, grids)

    def held_out_of(self, instances: int) -> int:
        return int(instances * (self.holdout or 0) + 0.5)


@dataclass
class Plan:
    """The study as it was last benched. It says which of the stored runs a report is about.

    `designs` are by the name of the suite. `earlier` has the store's other setups, the most
    recently benched first. `kept` gives, for a setup, those whose runs count where it has none.
    `rechecked` has, by checker, the superseded runs whose solutions have passed it anew.
    """

    title: str
    shift: float
    suites: list[PlannedSuite]
    designs: dict[str, Design] = field(default_factory=dict)
    earlier: list[int] = field(default_factory=list)
    kept: dict[int, list[int]] = field(default_factory=dict)
    rechecked: dict[str, list[int]] = field(default_factory=dict)
    measure: str = "time"

    @functools.cached_property
    def names(self) -> dict[int, str]:
        """A name for each of its setups."""
        return {number: name for suite in self.suites for name, number in suite.methods.items()}

    def run_keys(self) -> Iterator[RunKey]:
        """Those of all its runs."""
        for suite in self.suites:
            instances = (member.instance for member in suite.members)
            yield from product(instances, suite.methods.values(), suite.seeds)

    def run_for(self, key: RunKey, stored: Mapping[RunKey, int]) -> int:
        """The id of the stored run that counts for a planned one, or else 0."""
        instance, setup, seed = key
        for number in (setup, *self.kept.get(setup, ())):
            if run := stored.get((instance, number, seed)):
                return run
        return 0


class Store:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    # Writing. Instances and setups are committed together with the plan that names them.

    def add_instances(self, named_texts: Iterable[tuple[str, str]]) -> list[int]:
        known = dict(self._db.execute("SELECT digest, id FROM instances"))
        ids = []
        for name, text in named_texts:
            digest = hashlib.sha256(text.encode()).hexdigest()
            if digest not in known:
                known[digest] = self._insert("instances", digest, storable(name), packed(text))
            ids.append(known[digest])
        return ids

    def add_setup(self, setup: Setup) -> int:
        """Equal setups may differ in their inputs, so no digest tells them apart."""
        return self._insert("setups", uuid.uuid4().hex, json.dumps(vars(setup)))

    def set_plan(self, plan: Plan) -> None:
        document = packed(json.dumps(asdict(plan)))
        with self._db:
            self._db.execute("DELETE FROM plan")
            self._db.execute("INSERT INTO plan VALUES (?)", [document])

    def add_run(self, key: RunKey, run: Run, host: Mapping[str, Any]) -> None:
        step = len(run.course) // _COURSE_POINTS + 1
        course = run.course if step == 1 else _thinned(run, step)
        with self._db:
            if run.inputs:
                self._add_inputs(key[1], run.inputs)
            self._insert(
                "runs",
                *(*key, self._host(host), time.time()),
                *map(storable, (run.method, run.identity, run.status)),
                *map(whole, (run.value, run.bound, run.checked)),
                *(storable(text and str(text)) or None for text in (run.fault, run.note)),
                *(run.seconds[part] for part in _PARTS),
                *(None, run.peak_mb, None, None),  # the measures are read from the details
                *(packed(json.dumps(plain(bulk))) for bulk in (run.details, course, run.witness)),
            )

    def add_counterexample(self, run: int, document: Mapping[str, Any]) -> None:
        with self._db:
            text = packed(json.dumps(document))
            self._db.execute("INSERT INTO counterexamples VALUES (?, ?)", [run, text])

    def _add_inputs(self, number: int, inputs: Mapping[str, str]) -> None:
        (text,) = self._db.execute("SELECT document FROM setups WHERE id = ?", [number]).fetchone()
        if (now := json.dumps(vars(Setup(**loaded(text)).having_read(inputs)))) != text:
            self._db.execute("UPDATE setups SET document = ? WHERE id = ?", [now, number])

    def _host(self, host: Mapping[str, Any]) -> int:
        text = json.dumps(host)
        self._db.execute("INSERT OR IGNORE INTO hosts VALUES (NULL, ?)", [text])
        return self._db.execute("SELECT id FROM hosts WHERE document = ?", [text]).fetchone()[0]

    def _insert(self, table: str, *values: Any) -> int:
        marks = ", ?" * len(values)
        return self._db.execute(f"INSERT INTO {table} VALUES (NULL{marks})", values).lastrowid or 0

    # Reading

    def plan(self) -> Plan:
        plan = self._plan_document()
        suites = [
            PlannedSuite(**{**suite, "members": list(map(Member._make, suite["members"]))})
            for suite in plan["suites"]
        ]
        designs = {
            name: Design(baseline, holdout, list(map(Grid._make, grids)))
            for name, (baseline, holdout, grids) in plan.get("designs", {}).items()
        }
        kept = {int(number): earlier for number, earlier in plan.get("kept", {}).items()}
        return replace(Plan(**plan), suites=suites, designs=designs, kept=kept)

    def _plan_document(self) -> dict[str, Any]:
        """A store has none if its first bench was killed at the very start."""
        return next(iter(self._documents("plan").values()), asdict(Plan("Study", 1.0, [])))

    def run_ids(self) -> dict[RunKey, int]:
        rows = self._db.execute("SELECT instance, setup, seed, id FROM runs")
        return {row[:3]: row[3] for row in rows}

    def setups(self) -> dict[int, Setup]:
        return {number: Setup(**fields) for number, fields in self._documents("setups").items()}

    def hosts(self) -> dict[int, dict[str, Any]]:
        return self._documents("hosts")

    def counterexamples(self) -> dict[int, dict[str, Any]]:
        return self._documents("counterexamples")

    def digests(self) -> dict[int, str]:
        return dict(self._db.execute("SELECT id, digest FROM instances"))

    def instance(self, number: int) -> tuple[str, str]:
        """The name that it first had, and its JSON text."""
        query = "SELECT name, document FROM instances WHERE id = ?"
        name, document = self._db.execute(query, [number]).fetchone()
        return name, unpacked(document)

    def runs(self) -> DataFrame:
        """Without their bulky parts, which `whole_run` adds.

        `claim` is what a run said, without what it cost. Runs that said the same share one
        object, so that a large store loads quickly and each claim is judged once.
        """
        runs = read_sql_query(
            "SELECT id, instance AS instance_id, setup, seed, host, finished, peak_mb, "
            "build_seconds + solve_seconds AS seconds, "
            "build_seconds, solve_seconds, check_seconds, cpu_seconds FROM runs ORDER BY id",
            self._db,
        )
        said = self._db.execute(
            "SELECT setup, method, identity, status, value, bound, checked, fault, note "
            "FROM runs ORDER BY id"
        )
        claim, setups = functools.cache(_claim), self.setups()
        return runs.assign(claim=[claim(setups[row[0]].sense, *row[1:]) for row in said])

    def numbers(self) -> dict[int, dict[str, float]]:
        """The finite numbers in each run's details. The trace stands in for a first solution."""
        rows = self._db.execute("SELECT id, details, course FROM runs")
        return {number: _numbers(loaded(details), course) for number, details, course in rows}

    def whole_run(self, row: Any) -> Run:
        """From its row in `runs`."""
        query = "SELECT details, course, witness FROM runs WHERE id = ?"
        details, course, witness = map(loaded, self._db.execute(query, [row.id]).fetchone())
        return replace(
            row.claim,
            seconds={part: getattr(row, f"{part}_seconds") for part in _PARTS},
            peak_mb=row.peak_mb,
            details=details,
            course=tuple(course),
            witness=witness,
        )

    def _documents(self, table: str) -> dict[int, Any]:
        rows = self._db.execute(f"SELECT rowid, document FROM {table} ORDER BY rowid")
        return {number: loaded(document) for number, document in rows}


@contextmanager
def read_store(path: database.PathLike, view: type[Store] = Store) -> Iterator[Store]:
    with database.reading(path) as connection:
        yield view(connection)


def _claim(sense: int, method: str, identity: str, status: Any, *rest: Any) -> Run:
    *numbers, fault, note = rest
    value, bound, checked = (number and int(number) for number in numbers)
    said = {"fault": fault, "note": note, "checked": checked, "identity": identity}
    return Run(method, status, value, bound, sense=sense, **said)


def _numbers(details: dict[str, Any], course: str | bytes) -> dict[str, float]:
    numbers = {
        key: value
        for key, value in details.items()
        if type(value) in (int, float) and abs(value) <= LARGEST
    }
    # A trace may be long, so it is searched and not parsed.
    if "first_solution_seconds" not in numbers and (
        first := _FIRST_INCUMBENT.search(unpacked(course))
    ):
        numbers["first_solution_seconds"] = round(float(first[1]), 6)
    return numbers


def _thinned(run: Run, step: int) -> list[tuple[float, int | None, int | None]]:
    """Where the incumbent and the bound stood at every `step`th point, at the last, and at the
    first solution."""
    value = bound = None
    points = []
    for i, (seconds, new_value, new_bound) in enumerate(run.course, start=1):
        is_first = value is None and new_value is not None
        value = value if new_value is None else new_value
        bound = bound if new_bound is None else new_bound
        if is_first or i % step == 0 or i == len(run.course):
            points.append((seconds, value, bound))
    return points
