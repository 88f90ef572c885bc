"""The columns that come from a run's details and trace. Each gap is worked out by hand."""

import csv
import io
import shutil
from math import inf, nan
from pathlib import Path

import pytest
from pytest import approx

from compare import load_results
from compare.runs import Run
from compare.studies.analysis.measures import relative_gap
from tests.compare.studies.helpers import invent, timed

MEASURES = ["nonzeros", "nodes", "conflicts", "root_bound", "root_gap", "first_solution_seconds"]


def listed(cli, db):
    return list(csv.DictReader(io.StringIO(cli("report", db, "--format", "csv").stdout)))


@pytest.mark.parametrize(
    ("value", "bound", "gap"),
    [
        (10, 7.5, 0.25),
        (-6, -8, 0.25),
        (0, 0, 0),
        (0, -3, 1),
        (3, 0, 1),
        (2, -5, 1),
        (0, -1e-9, 0),
        (10**9, 10**9 + 1e-3, 0),
        (10**9, 10**9 - 1, 1e-9),
        (10, 10.5, None),
        (10, None, None),
        (None, 3, None),
        (10**400, 1.5, None),
    ],
)
def test_a_gap_is_the_same_for_a_cost_and_for_its_negation(value, bound, gap):
    assert relative_gap(value, bound, 1) == gap
    assert relative_gap(value and -value, bound and -bound, -1) == gap


def test_each_measure_has_its_column_and_is_empty_where_unknown(cli, db):
    details = {"nonzeros": 40, "nodes": 7, "conflicts": 0, "root_bound": 7.5}
    course = ((1e-05, None, 3), (0.25, 14, None), (0.5, 12, 9))
    open_ended = {"status": "feasible", "bound": 9, "course": course}
    runs = {
        "proves": [timed("a", 1, 10, details={**details, "first_solution_seconds": 0.125})],
        "stops": [timed("b", 10, 12, **open_ended, details={"root_bound": 5})],
        "silent": [inf],
    }
    rows = listed(cli, invent(db, runs))
    assert [[row[column] for column in [*MEASURES, "gap"]] for row in rows] == [
        ["40", "7", "0", "7.5", "0.25", "0.125", "0.0"],
        ["", "", "", "5", "0.5", "0.25", "0.25"],
        [""] * 7,
    ]
    frame = load_results(db)
    assert frame[MEASURES].dtypes.astype(str).tolist() == ["Int64"] * 3 + ["float64"] * 3
    assert frame.gap.tolist() == approx([0, 0.25, nan], nan_ok=True)


def test_the_root_gap_rests_on_no_false_claim(db):
    rooted = timed("a", 10, 12, status="feasible", bound=6, details={"root_bound": 6})
    invalid = timed("b", 1, 7, checked=None, fault="it is no solution")
    unchecked = timed("c", 10, 8, status="feasible", bound=None, checked=None)
    invent(db, {"a": [rooted], "b": [invalid], "c": [unchecked]})
    assert load_results(db).root_gap[0] == 0.5
    invent(db, {"longer": [timed("longer", 50, 8, status="feasible", bound=7)]}, limit=60.0)
    invent(db, {"a": [None]})
    assert load_results(db).root_gap.tolist() == [0.25]


def test_every_number_in_details_is_a_column_and_overwrites_none(cli, db):
    clashing = {"seconds": 5, "details.seconds": 6, "gap": 0.5, "witness": 7, "": 8}
    others = {"cuts": 2**60 + 1, "=1+1": -1.5, "flag?": True, "text": "x", "nan": nan}
    runs = {"a": [timed("a", 1, details=clashing | others)], "b": [2]}
    first, second = listed(cli, invent(db, runs))
    added = dict(list(first.items())[list(first).index("global_constraints") + 1 :])
    assert added == {
        "details.": "8",
        "'=1+1": "-1.5",
        "cuts": str(2**60 + 1),
        "details.seconds": "6",
        "details.gap": "0.5",
        "details.details.seconds": "5",
        "details.witness": "7",
    }
    assert (first["seconds"], first["gap"], second["cuts"]) == ("1.0", "0.0", "")
    frame = load_results(db)
    assert frame.columns.is_unique and frame.cuts[0] == 2**60 + 1
    assert (frame["=1+1"][0], frame["details.witness"][0]) == (-1.5, 7)


def test_thinning_a_trace_keeps_its_first_solution(db):
    course = tuple((i / 1e4, -i if i >= 4321 else None, -(10**5) + i) for i in range(9001))
    run = Run("a", "unknown", course=course)
    assert load_results(invent(db, {"a": [run]})).first_solution_seconds[0] == 0.4321


def test_a_store_of_the_first_version_has_the_derived_measures(db):
    shutil.copy(Path(__file__).parents[2] / "data" / "store-v1.db", db)
    runs = load_results(db).query("method == 'cpsat.tree'")
    assert runs.first_solution_seconds.between(1e-3, 1).all() and (runs.gap == 0).all()
    assert runs.nodes.isna().all()
