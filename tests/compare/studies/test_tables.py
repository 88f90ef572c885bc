from dataclasses import dataclass, replace
from math import inf, sqrt

import pytest
from pytest import approx

from compare import bench, load_results
from compare.runs import Run
from compare.studies.analysis import changes
from compare.studies.report import comparisons, instances, notes, tables
from problems import InputError, Problem
from tests.compare.studies.helpers import invent, named, read_results, suite_of, timed


def keyed(table, column=0):
    return {row[table.columns[column]]: row for row in named(table)}


def test_standings_worked_out_by_hand(db):
    runs = {
        "never": [inf, Run("never", "crashed"), Run("never", "memout")],
        "b": [3, 1, 7.5],  # the last proof comes in the grace after the limit
        "a": [1, 3, 7],
    }
    rows = keyed(tables.standings(suite_of(db, runs, limit=7)))
    assert list(rows) == ["a", "b", "never", "virtual best"]
    scores = [
        [row[key] for key in ("rank", "solved", "PAR2 (s)", "SGM (s)")] for row in rows.values()
    ]
    assert scores[:3] == [approx(each) for each in ([1, 3, 11 / 3, 3], [2, 2, 6, 3], [3, 0, 14, 7])]
    assert scores[3] == [None, 3, 3, approx(32 ** (1 / 3) - 1)]
    assert [rows["never"][key] for key in ("time-out", "crashed", "memory")] == [1, 1, 1]
    assert rows["b"]["time-out"] == 1


def test_a_refuted_method_is_flagged_everywhere_and_never_fast(db):
    suite = suite_of(db, {"cheat": [0.01, timed("cheat", 0.01, 2)], "a": [1, 2], "b": [2, 1]})
    rows = keyed(tables.standings(suite))
    assert list(rows)[-1] == "cheat (refuted)" and rows["virtual best"]["PAR2 (s)"] == 1
    assert [rows["cheat (refuted)"][key] for key in ("rank", "wrong", "PAR2 (s)")] == [
        None,
        1,
        None,
    ]
    assert rows["a"]["rank"] == rows["b"]["rank"] == 1
    made = [make(suite) for make in (comparisons.ratios, tables.groups, instances.outcomes)]
    for table in [*made, tables.methods(suite), tables.verdicts(suite.results)]:
        columns, rows = table.data()
        cells = [*columns, *(cell for row in rows for cell in row)]
        assert "cheat (refuted)" in cells and 0.01 not in cells


@pytest.mark.parametrize(("backed", "flags"), [(True, ["", ""]), (False, ["disputed", ""])])
def test_a_dispute_flags_the_side_that_nobody_backs(db, backed, flags):
    runs = {"low": [timed("low", 1, 0, checked=None)], "a": [1], "b": [1 if backed else inf]}
    suite = suite_of(db, runs)
    assert [method.flag for method in suite.methods.values()] == ["disputed", *flags]
    assert suite.results.verdict == "disagree"


def test_a_skip_is_unsolved_but_no_pair(db):
    suite = suite_of(db, {"a": [1, 1, 1], "b": [4, inf, Run("b", "skipped")]})
    assert keyed(tables.standings(suite))["b"]["PAR2 (s)"] == approx(44 / 3)
    row = keyed(comparisons.ratios(suite))["a"]
    assert (row["ratio"], row["instances"], row["B unsolved"]) == (approx(sqrt(40)), 2, 1)
    assert sorted(row["b"] for row in named(instances.outcomes(suite))[:2]) == [
        "skipped",
        "time-out",
    ]


def test_who_wins_where(db):
    rows = keyed(tables.groups(suite_of(db, {"a": [1, 1, 5, inf, inf], "b": [2, 2, 6, 6, inf]})))
    assert [row["best"] for row in rows.values()] == ["a", "b", None]


def test_an_unfinished_instance_favours_nobody(db):
    suite = suite_of(db, {"a": [1, 9], "b": [2, None]})
    assert keyed(tables.standings(suite))["a"]["PAR2 (s)"] == 1
    assert "1 of 4 runs are missing" in next(notes.caveats(suite.results))
    assert suite.results.verdict == "inconclusive"


def test_one_method_kept_and_run_afresh_is_no_second_opinion(db):
    runs = {
        name: [replace(timed(name, 1), identity=f"cpsat|{origin}")]
        for name, origin in (("tree[border=true]", "old"), ("tree[border=false]", "new"))
    }
    assert suite_of(db, runs).verdict == "inconclusive"


def test_equal_json_of_two_problems_is_judged_apart(db):
    @dataclass(frozen=True)
    class Least(Problem):
        problem: str  # it takes the place of the problem's name in the JSON
        rules: int

        def check(self, witness):
            return witness[0]

    @dataclass(frozen=True)
    class Dearer(Least):
        def check(self, witness):
            return witness[0] + 5

    methods = {"first": lambda task: [task.rules], "second": lambda task: [task.rules + 0]}
    named_methods = [{"method": method, "name": name} for name, method in methods.items()]
    suites = [
        {"problem": kind, "instances": [kind("p", 3)], "methods": named_methods}
        for kind in (Least, Dearer)
    ]
    bench({"suite": suites}, db)
    runs = load_results(db)
    assert runs.value.tolist() == [3, 3, 8, 8] and runs.solved.all()


def test_a_method_may_have_the_name_of_a_column(db):
    columns, rows = instances.outcomes(suite_of(db, {"size": [1.5], "answer": [2.5]})).data()
    assert columns[-2:] == ["size", "answer"]
    assert rows == [["board 0", 2, "agree", 1, "2 proved", 1.5, 2.5]]


def test_two_stores_are_compared_under_the_lower_limit(tmp_path):
    old = {"a": [8, inf], "b": [1, 1], "gone": [1, 1]}
    new = {"a": [2, 2.5], "b": [15, timed("b", 1, 0, checked=None)], "fresh": [1, 1]}
    before = read_results(invent(tmp_path / "old.db", old, ortools="9.14"))
    now = read_results(invent(tmp_path / "new.db", new, limit=20.0))
    rows = keyed(comparisons.changes(changes.compare(now, before)), 1)
    a, b = rows["a"], rows["b (disputed)"]
    assert (a["solved before"], a["solved now"], a["speed-up"]) == (1, 2, approx(4))
    assert a["what differs"] == "time limit 10 s to 20 s, ortools 9.14 to 9.15"
    assert (b["solved now"], b["conflicts"], b["speed-up"]) == (0, 1, None)
    assert rows["gone"]["what differs"] == "not in the new store"
    assert rows["fresh"]["what differs"] == "no such runs in the old store"
    with pytest.raises(InputError, match="no run of the same"):
        changes.compare(now, read_results(invent(tmp_path / "other.db", {"z": [1]})))
