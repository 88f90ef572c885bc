"""Published values are claims. The boards are rows of 3 and 6 cells, with the optima 1 and 2."""

import json

import pytest

from compare import bench, load_results
from compare.studies.plan.best_known import read_best_known
from compare.studies.report import instances
from compare.verdicts import Finding, published
from problems import InputError
from tests.compare.studies.helpers import named, read_results, timed

NAMES = ["data/a3.txt", "data/a6.txt.gz", "more/a3.dat"]


@pytest.fixture
def judged(cli, study, write, db):
    study()
    write("row3.txt", "...")
    write("row10.txt", "......")

    def run(best_known, *flags, methods=("m.py:brute", "m.py:again")):
        text = f'[[suite]]\nproblem = "domination"\nfiles = "*.txt"\nmethods = {list(methods)}\n'
        return cli("bench", write("s.toml", f"{text}best_known = {best_known}"), "--db", db, *flags)

    return run


@pytest.mark.parametrize(
    ("value", "status"),
    [("2", 0), ("1", 1), ("3", 1), ("[1, 2]", 0), ("[0, 1]", 1), ("{ lower = 2.5 }", 1)],
)
def test_a_contradiction_fails_and_refutes_nobody(judged, db, value, status):
    done = judged(f"{{ row10 = {value} }}")
    assert done.exit_code == status and "New record" not in done.stdout
    assert ("how the instance is read" in done.stderr) == bool(status)
    assert "refuted" not in set(load_results(db).flag)


def test_a_published_optimum_is_a_second_opinion(judged):
    alone = judged("{ row10 = 2 }", methods=["m.py:brute"])
    assert alone.exit_code == 3 and "row3.txt: only one method gave a proof" in alone.stderr
    assert judged("{ row10 = 2, row3 = 1 }", methods=["m.py:brute"]).exit_code == 0


def test_a_record_is_shown_as_one(judged, write, db):
    write("best.csv", "Instance;Lower bound;Upper bound;source\nrow10.txt;;4;mine\n\nrow3;1;1;\n")
    done = judged('"best.csv"')
    assert done.exit_code == 0 and "New record on row10.txt" in done.stdout
    assert json.loads(judged('"best.csv"', "--json").stdout.splitlines()[0])["record"] == 2
    rows = named(instances.results(read_results(db).suites[0]))
    shown = ["instance", "best known", "new record", "m.py:brute value", "m.py:brute to best (%)"]
    assert [[row[key] for key in shown] for row in rows] == [
        ["row3", 1, None, 1, 0],
        ["row10", 4, 2, 2, -50],
    ]


def test_the_sides_swap_when_more_is_better():
    run = timed("a", 1, 9, sense=-1)
    findings = [Finding([run], 0, [published(*pair, -1)]) for pair in ((7, 12), (10, 12), (7, 8))]
    assert [(each.verdict, each.record) for each in findings] == [
        ("inconclusive", run),
        ("disagree", None),
        ("disagree", None),
    ]


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ({"a7": 1}, "unknown instance in best_known 'a7'"),
        ({"a3": 1}, "may mean data/a3.txt or more/a3.dat"),
        ({"a6": 1, "a6.txt.gz": 1}, "twice"),
        ({"a6": 1.5}, "no whole number fits"),
        ({"a6": [3, 2]}, "no whole number fits"),
        ({"a6": True}, "expected an optimum"),
        ({"a6": {"best": 3}}, "unknown key"),
        ("bare.csv", "needs a header"),
        ("wide.csv", "more cells than the header"),
        ("none.csv", "No such file"),
        ([1], "a table by name"),
    ],
)
def test_mistakes_are_named(given, cause, write, tmp_path):
    write("bare.csv", "a6,3")
    write("wide.csv", "name,optimum\na6,7,542")
    with pytest.raises(InputError, match=cause):
        read_best_known(given, NAMES, tmp_path)


def test_a_decision_problem_has_none(db):
    suite = {"problem": "tiling", "sizes": 2, "best_known": {"x": 1}}
    with pytest.raises(InputError, match="no objective"):
        bench({"suite": [suite]}, db)
