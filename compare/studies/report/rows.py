"""The runs one by one: as CSV rows, as JSON lines and as a DataFrame."""

from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
import pandas as pd

from compare.studies.analysis.measures import COUNTS, PRESOLVED, REAL
from compare.studies.analysis.results import Results
from compare.studies.analysis.suspects import suspects
from compare.studies.report.formats import csv_text
from compare.studies.store.database import PathLike
from compare.studies.store.records import read_store
from compare.studies.store.schema import storable

_SECONDS = ("seconds", "build_seconds", "solve_seconds", "check_seconds", "cpu_seconds")
FLAT_COLUMNS = (
    *("instance", "method", "seed", "status", "value", "bound", "suite", "group", "size"),
    *("solved", "verdict", "flag", "problem", "ran", *_SECONDS),
    *("deterministic_time", "peak_mb", "variables", "constraints"),
    *("time_limit", "memory_limit_mb", "workers", "setup", "host", "finished", "fault", "note"),
    *("nonzeros", "nodes", "conflicts", "root_bound", "root_gap", "first_solution_seconds", "gap"),
    *("best_known_gap", *PRESOLVED, "global_constraints"),
)
_NESTED = ("current", "parameters", "versions", "course", "witness", "instance_json")
_WHOLE = ("value", "bound", "size", *COUNTS, *PRESOLVED)


def runs_csv(results: Results) -> str:
    """A row for each instance, method and seed."""
    frame = _flat(results.runs, results)
    return csv_text(frame.columns, frame.astype(object).where(frame.notna(), None).to_numpy())


def load_results(db: PathLike, *, superseded: bool = False) -> pd.DataFrame:
    """A row for each instance, method and seed of the study as it was last benched.

    Args:
        db: The path of the store.
        superseded: Add the store's other runs, with False in the column `current`.

    >>> _ = bench({"suite": [{"problem": "cut", "sizes": [3]}]}, "runs.db")
    >>> list(load_results("runs.db").method)
    ['classic', 'cpsat']
    """
    with read_store(db) as store:
        results = Results(store)
        instances = {number: store.instance(number) for number in results.digests}
        runs = results.runs.astype({"size": object})
        if superseded and len(old := results.superseded):  # they are in no suite, and not judged
            names = [instances[number][0] for number in old.instance_id]
            methods = [results.setups[number].method for number in old.setup]
            old = old.assign(instance=names, method=methods, finding=None, size=None)
            runs = pd.concat([runs, old], ignore_index=True)
        frame, nested = _flat(runs, results), []
        for row in runs.itertuples():
            run, text = store.whole_run(row), instances[row.instance_id][1]
            described = run.details.get("parameters"), results.versions(row.setup, row.host)
            nested.append(
                (row.finding is not None, *described, list(run.course), run.witness, text)
            )
    for column in (*_WHOLE, *frame.columns[len(FLAT_COLUMNS) :]):
        if all(type(cell) is int and abs(cell) < 2**63 for cell in frame[column].dropna()):
            frame[column] = frame[column].astype("Int64")
    frame["finished"] = pd.to_datetime(frame["finished"], utc=True)
    frame = frame.join(pd.DataFrame(nested, columns=_NESTED, dtype=object))
    return frame.astype(dict.fromkeys(REAL, float)).infer_objects()


def json_lines(results: Results) -> Iterator[dict[str, Any]]:
    """A line an instance, with the keys of `check --json`."""
    store = results.store
    evidence = {suspect.run.id: suspect.evidence(store) for suspect in suspects(results)}
    for suite in results.suites:
        by_member: list[list[Any]] = [[] for _ in suite.members]
        for row in suite.runs.itertuples():
            by_member[row.member].append(row)
        for member, finding, rows in zip(suite.members, suite.findings, by_member, strict=True):
            found = next((evidence[row.id] for row in rows if row.id in evidence), {})
            yield {
                "instance": member.name,
                "suite": suite.name,
                "verdict": finding.verdict,
                "blamed": list(dict.fromkeys(r.method for r in rows if r.claim in finding.blamed)),
                "reason": finding.reason or None,
                "runs": [
                    {**store.whole_run(r).to_json(member.name), "name": r.method, "seed": r.seed}
                    for r in rows
                ],
                "best_known": finding.best_known,
                "record": finding.record and finding.record.checked,
                "referee": None,
                "counterexample": {k: v for k, v in found.items() if k != "panels"} or None,
            }


def _flat(runs: pd.DataFrame, results: Results) -> pd.DataFrame:
    def fields(objects: Iterable[Any], **names: str) -> dict[str, np.ndarray]:
        """As objects, or a gap in a column would turn its large integers into floats."""
        items = list(objects)
        return {k: np.array([getattr(x, name) for x in items], object) for k, name in names.items()}

    setups = map(results.setups.__getitem__, runs.setup)
    finished = (runs.finished.to_numpy(float) * 1000).astype("datetime64[ms]")
    frame = runs.round({**dict.fromkeys(_SECONDS, 6), "peak_mb": 2}).assign(
        **fields(runs.claim, status="status", value="value", bound="bound"),
        **fields(runs.claim, ran="method", fault="fault", note="note"),
        **fields(
            setups,
            problem="problem",
            time_limit="time_limit",
            memory_limit_mb="memory_mb",
            workers="workers",
        ),
        solved=runs.ending == "solved",
        verdict=[finding and finding.verdict for finding in runs.finding],
        host=[results.hosts[number]["name"] for number in runs.host],
        finished=np.char.add(np.datetime_as_string(finished), "+00:00"),
    )
    others = results.measures.others.loc[runs.id].dropna(axis="columns", how="all")
    own = _own_columns(others.columns)
    others = others[list(own)].rename(columns=own).set_axis(runs.index)
    return frame.join(results.measures.fixed, on="id")[list(FLAT_COLUMNS)].join(others)


def _own_columns(keys: Iterable[str]) -> dict[str, str]:
    """The column of each further key of `details`: the key, with a prefix if that is taken."""
    fixed = {"", *FLAT_COLUMNS, *_NESTED}
    taken, columns = {*fixed, *keys}, {}
    for key in sorted(keys):
        column = storable(key) or ""
        while column in (fixed if column == key else taken):
            column = f"details.{column}"
        taken.add(column)
        columns[key] = column
    return columns
